//! The language servers that `--lsp` knows. One more is one more row.

use std::{env, path::PathBuf};

pub struct Server {
    pub name: &'static str,
    pub program: &'static str,
    pub arguments: &'static [&'static str],
    /// The endings of the files that it is asked about, each with the protocol's language id.
    pub endings: &'static [(&'static str, &'static str)],
    pub install: &'static str,
}

pub const SERVERS: &[Server] = &[
    Server {
        name: "gleam",
        program: "gleam",
        arguments: &["lsp"],
        endings: &[("gleam", "gleam")],
        install: "it comes with Gleam",
    },
    Server {
        name: "pyright",
        program: "pyright-langserver",
        arguments: &["--stdio"],
        endings: &[("py", "python"), ("pyi", "python")],
        install: "npm install --global pyright",
    },
    Server {
        name: "typescript",
        program: "typescript-language-server",
        arguments: &["--stdio"],
        endings: &[
            ("ts", "typescript"),
            ("mts", "typescript"),
            ("tsx", "typescriptreact"),
            ("js", "javascript"),
            ("mjs", "javascript"),
            ("cjs", "javascript"),
            ("jsx", "javascriptreact"),
        ],
        install: "npm install --global typescript-language-server typescript",
    },
    Server {
        name: "rust-analyzer",
        program: "rust-analyzer",
        arguments: &[],
        endings: &[("rs", "rust")],
        install: "rustup component add rust-analyzer",
    },
    Server {
        name: "gopls",
        program: "gopls",
        arguments: &[],
        endings: &[("go", "go")],
        install: "go install golang.org/x/tools/gopls@latest",
    },
];

impl Server {
    pub fn language_of(&self, path: &str) -> Option<&'static str> {
        let (_, ending) = path.rsplit_once('.')?;
        self.endings.iter().find(|known| known.0.eq_ignore_ascii_case(ending)).map(|known| known.1)
    }

    /// Where the program is. A relative entry of `PATH` would let the project supply it.
    pub fn find(&self) -> Option<PathBuf> {
        let suffixes: &[&str] = if cfg!(windows) { &[".exe", ".cmd"] } else { &[""] };
        let path = env::var_os("PATH")?;
        env::split_paths(&path).filter(|folder| folder.is_absolute()).find_map(|folder| {
            let mut places =
                suffixes.iter().map(|suffix| folder.join(format!("{}{suffix}", self.program)));
            places.find(|place| place.is_file())
        })
    }
}
