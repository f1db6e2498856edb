//! Arithmetic on paths with `/`. It looks at no disk, and so knows nothing of links.

/// On Unix or on Windows.
pub fn is_absolute(path: &str) -> bool {
    matches!(path.as_bytes(), [b'/', ..] | [b'A'..=b'Z' | b'a'..=b'z', b':', b'/', ..])
}

/// Whether `path` is `folder` or lies in it.
pub fn is_within(path: &str, folder: &str) -> bool {
    folder.is_empty()
        || path.strip_prefix(folder).is_some_and(|r| r.is_empty() || r.starts_with('/'))
}

/// Where `path` leads from `folder`, with no `.`, and with `..` only at the start.
pub fn resolve(folder: &str, path: &str) -> String {
    let folder = if is_absolute(path) { "" } else { folder };
    let start = if folder.starts_with('/') || path.starts_with('/') { "/" } else { "" };
    let mut names = Vec::new();
    for name in folder.split('/').chain(path.split('/')) {
        match name {
            "" | "." => {}
            ".." if names.last().is_some_and(|last| *last != "..") => drop(names.pop()),
            _ => names.push(name),
        }
    }
    format!("{start}{}", names.join("/"))
}

/// The way from `folder` to `path`, which both start at the same place. A final `/` stays.
pub fn relative(folder: &str, path: &str) -> String {
    let mut rest = path;
    let mut names = folder.split('/').filter(|name| !name.is_empty()).peekable();
    while let Some((first, after)) = rest.split_once('/')
        && names.next_if_eq(&first).is_some()
    {
        rest = after;
    }
    "../".repeat(names.count()) + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_relative_path_leads_back() {
        for (folder, path, way) in [
            ("", "a/b.py", "a/b.py"),
            ("a", "a/b.py", "b.py"),
            ("a", "ab/c.py", "../ab/c.py"),
            ("a/b/c", "a/d.py", "../../d.py"),
        ] {
            assert_eq!(relative(folder, path), way);
            assert_eq!(resolve(folder, way), path);
        }
        assert_eq!(resolve("a", "../../b/./c/"), "../b/c");
        assert_eq!(resolve("a", "/b/../c"), "/c");
        assert_eq!(resolve("C:/a", "../b"), "C:/b");
    }
}
