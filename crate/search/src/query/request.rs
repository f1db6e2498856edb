//! An HTTP request, as people type it or copy it from a browser or a log.

use std::sync::LazyLock;

use regex::Regex;

use crate::fixed_regex;

#[derive(Debug, PartialEq)]
pub struct Request<'t> {
    /// In upper case.
    pub method: Option<String>,
    /// Without the query string and the fragment.
    pub path: &'t str,
}

impl<'t> Request<'t> {
    /// Reads `POST /api/users/42`, `/api/users`, `https://host/a?b=1` and `GET /a HTTP/1.1`.
    pub fn parse(text: &'t str) -> Option<Self> {
        static REQUEST: LazyLock<Regex> = LazyLock::new(|| {
            fixed_regex(
                r"(?xi-u) ^
                (?: (?<method> get | post | put | patch | delete | head | options | any ) \s+ )?
                (?<host> https?://[\w.:@\[\]-]+ | localhost (?::\d+)? | [\w.-]+:\d+ | [\w-]+ (?:\.[\w-]+)+ )?
                (?u: (?<path> /[^\s?\#]* )? (?: [?\#]\S* )? )
                (?: \s+ http/[\d.]+ )? $",
            )
        });
        let parts = REQUEST.captures(text.trim())?;
        let is_url = parts.name("host").is_some_and(|host| host.as_str().contains("://"));
        let path = parts.name("path").map(|path| path.as_str()).or(is_url.then_some("/"))?;
        let method = parts.name("method").map(|method| method.as_str().to_ascii_uppercase());
        Some(Self { method: method.filter(|method| method != "ANY"), path })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_request_is_read_in_its_usual_forms() {
        for (text, method, path) in [
            ("post /api/users/42", Some("POST"), "/api/users/42"),
            ("GET /a/:id HTTP/1.1", Some("GET"), "/a/:id"),
            ("ANY /größe", None, "/größe"),
            ("https://shop.example:8443/cart/?page=2#top", None, "/cart/"),
            ("localhost:3000/cart", None, "/cart"),
            ("shop.example/cart", None, "/cart"),
            ("http://[::1]:80", None, "/"),
        ] {
            let method = method.map(str::to_owned);
            assert_eq!(Request::parse(text), Some(Request { method, path }), "{text}");
        }
    }

    #[test]
    fn words_names_and_places_are_no_request() {
        for text in ["get users", "Outbox.send", "app.py:12", "src/app.py", "get /a and /b", ""] {
            assert_eq!(Request::parse(text), None, "{text}");
        }
    }
}
