//! The language servers that the languages name.

pub static SERVERS: &[Server] = generated!("servers.rs");

#[derive(Debug)]
pub struct Server {
    pub name: &'static str,
    pub program: &'static str,
    pub arguments: &'static [&'static str],
    /// The endings of the files that it is asked about, each with the protocol's language id.
    pub endings: &'static [(&'static str, &'static str)],
    /// How to get the program.
    pub install: &'static str,
}

impl Server {
    /// The protocol's language id for this file, if the server is asked about it.
    pub fn language_of(&self, path: &str) -> Option<&'static str> {
        let (_, ending) = path.rsplit_once('.')?;
        self.endings.iter().find(|known| known.0.eq_ignore_ascii_case(ending)).map(|known| known.1)
    }
}
