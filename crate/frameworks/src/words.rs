//! Lists of words, and the words that name HTTP methods.

/// The method of a route that takes all.
pub const ANY: &str = "ANY";

const METHODS: [&str; 9] =
    ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "TRACE", "CONNECT"];

/// A text that lists words, with spaces between them.
pub trait Words {
    fn words(&self) -> impl Iterator<Item = &str>;

    fn lists(&self, word: &str) -> bool {
        self.words().any(|own| own == word)
    }
}

impl Words for str {
    fn words(&self) -> impl Iterator<Item = &str> {
        self.split_ascii_whitespace()
    }
}

/// The method that a name such as `post`, `MapGet` or `DeleteMapping` holds.
pub fn method_in(name: &str) -> Option<&'static str> {
    let name = name.to_ascii_uppercase();
    let method = METHODS.into_iter().find(|method| name.contains(method));
    method.or((name == "DEL").then_some("DELETE"))
}
