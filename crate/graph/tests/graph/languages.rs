//! Every call and link of one project a language, against what its file in `cases/` says.

use crate::{annotation, project};

fn check(case: &str) {
    let files = annotation::files(case);
    let facts = project::parse(&files);
    for facts in &facts {
        assert_eq!(facts.outline.fallback, None);
    }
    let actual = annotation::annotate(&files, &project::link(&files, &facts));
    let wrong = case.lines().zip(actual.lines()).filter(|(expected, actual)| expected != actual);
    let wrong: Vec<_> =
        wrong.map(|(expected, actual)| format!("- {expected}\n+ {actual}")).collect();
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

macro_rules! cases {
    ($($name:ident)*) => {$(
        #[test]
        fn $name() {
            check(include_str!(concat!("cases/", stringify!($name), ".txt")));
        }
    )*};
}

cases! {
    bash c cpp csharp dart elixir gleam go haskell java javascript kotlin lua php python razor ruby
    rust scala swift typescript zig
}
