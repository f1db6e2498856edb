//! The names by which a filter or a setting may call a language.

/// Each language, with the other names that people call it by. A test of the parser checks that
/// these are the ones that it reads.
pub const LANGUAGES: &[(&str, &[&str])] = &[
    ("asciidoc", &[]),
    ("assembly", &[]),
    ("astro", &[]),
    ("bash", &["sh", "shell", "zsh"]),
    ("c", &[]),
    ("cmake", &[]),
    ("cpp", &["c++", "cxx", "cc"]),
    ("csharp", &["c#", "cs", "c-sharp", "c_sharp"]),
    ("css", &[]),
    ("dart", &[]),
    ("dockerfile", &[]),
    ("elixir", &["ex", "exs"]),
    ("gleam", &[]),
    ("go", &["golang"]),
    ("graphql", &[]),
    ("haskell", &["hs"]),
    ("hcl", &[]),
    ("html", &[]),
    ("ida", &[]),
    ("ini", &[]),
    ("java", &[]),
    ("javascript", &["js"]),
    ("json", &[]),
    ("kotlin", &["kt"]),
    ("lua", &[]),
    ("make", &[]),
    ("markdown", &["md"]),
    ("objdump", &[]),
    ("php", &[]),
    ("protobuf", &[]),
    ("python", &["py"]),
    ("razor", &["blazor", "cshtml"]),
    ("rst", &[]),
    ("ruby", &["rb"]),
    ("rust", &["rs"]),
    ("scala", &[]),
    ("sql", &[]),
    ("svelte", &[]),
    ("swift", &[]),
    ("text", &["txt"]),
    ("toml", &[]),
    ("typescript", &["ts"]),
    ("vue", &[]),
    ("xml", &[]),
    ("yaml", &["yml"]),
    ("zig", &[]),
];

/// The usual name of the language that `name` stands for.
pub fn language_named(name: &str) -> Option<&'static str> {
    let known = LANGUAGES.iter().find(|(usual, others)| *usual == name || others.contains(&name));
    known.map(|(usual, _)| *usual)
}
