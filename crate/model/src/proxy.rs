//! Which proxy a request goes through, by curl's conventions. ureq's own choice takes any of the
//! variables for any scheme, and reads `no_proxy` differently.

use std::net::IpAddr;

use ipnet::IpNet;
use ureq::http::Uri;

/// `variable` looks one up in the environment. A request to this machine never takes a proxy.
pub fn proxy_for(url: &Uri, variable: impl Fn(&str) -> Option<String>) -> Option<String> {
    let first_of = |names: &[&str]| {
        names.iter().find_map(|name| variable(name).filter(|value| !value.is_empty()))
    };
    let host = url.host()?.trim_matches(['[', ']']).trim_end_matches('.').to_ascii_lowercase();
    let exceptions = first_of(&["no_proxy", "NO_PROXY"]).unwrap_or_default().to_ascii_lowercase();
    let own = ["localhost", "127.0.0.0/8", "0.0.0.0", "::1", "::"];
    if exceptions.split([',', ' ']).chain(own).any(|pattern| covers(pattern, &host)) {
        return None;
    }
    match url.scheme_str()? {
        "https" => first_of(&["https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"]),
        // Not HTTP_PROXY, which a client of a CGI program can set.
        _ => first_of(&["http_proxy", "all_proxy", "ALL_PROXY"]),
    }
}

fn covers(pattern: &str, host: &str) -> bool {
    match host.parse::<IpAddr>().map(|address| address.to_canonical()) {
        _ if pattern == "*" => true,
        Ok(address) => {
            pattern.parse() == Ok(address)
                || pattern.parse::<IpNet>().is_ok_and(|network| network.contains(&address))
        }
        Err(_) => {
            let domain = pattern.trim_start_matches('*').trim_matches('.');
            let rest = host.strip_suffix(domain).filter(|_| !domain.is_empty());
            rest.is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn proxy(url: &str, environment: &[(&str, &str)]) -> Option<String> {
        let variable =
            |name: &str| Some(environment.iter().find(|pair| pair.0 == name)?.1.to_owned());
        proxy_for(&url.parse().unwrap(), variable)
    }

    #[test]
    fn each_scheme_has_its_own_variable() {
        let environment = [("HTTPS_PROXY", "secure"), ("HTTP_PROXY", "unsafe")];
        assert_eq!(proxy("https://a.example", &environment).unwrap(), "secure");
        assert_eq!(proxy("http://a.example", &environment), None);
        assert_eq!(
            proxy("http://a.example", &[("ALL_PROXY", "any"), ("http_proxy", "own")]).unwrap(),
            "own"
        );
    }

    #[test]
    fn this_machine_and_the_exceptions_are_reached_directly() {
        let environment = [("ALL_PROXY", "any"), ("NO_PROXY", "Corp.example, 10.0.0.0/8")];
        for host in [
            "localhost:1",
            "a.localhost",
            "127.0.0.2",
            "[::1]",
            "[::ffff:127.0.0.1]",
            "corp.example",
            "a.corp.example",
            "10.1.2.3",
        ] {
            assert_eq!(proxy(&format!("http://{host}"), &environment), None, "{host}");
        }
        for host in ["localhost.example", "notcorp.example", "11.1.2.3"] {
            assert!(proxy(&format!("http://{host}"), &environment).is_some(), "{host}");
        }
    }
}
