//! Masking, with what a syntax tree adds to it.

#[path = "../../examples/planting/forms.rs"]
mod forms;

use dowse_secrets::{MASK, mask_file, mask_parsed};

use crate::support::parse;

fn masked(path: &str, text: &str) -> String {
    mask_parsed(path, text, &parse(path, text).outline.sensitive).into_string()
}

/// In `marked`, `«` and `»` enclose what must be masked.
#[track_caller]
fn check(path: &str, marked: &str) {
    let pieces = marked.split(['«', '»']).enumerate();
    let expected = String::from_iter(pieces.map(|(at, p)| if at % 2 == 1 { MASK } else { p }));
    assert_eq!(masked(path, &marked.replace(['«', '»'], "")), expected);
    assert_eq!(masked(path, &expected), expected, "masking twice changes nothing");
}

#[test]
fn only_the_known_forms_of_the_benchmark_leak() {
    let mut leaks = Vec::new();
    for form in forms::parse(include_str!("../../examples/planting/forms.txt")) {
        let (mut rng, mut leaked) = (fastrand::Rng::with_seed(form.template.len() as u64), 0);
        for planted in (0..6).map(|_| form.fill(&mut rng)) {
            let masked = masked(form.file, &(planted.text + "\n"));
            assert_eq!(*mask_file(form.file, &masked), masked);
            leaked += usize::from(form.leaks(&planted.value, &masked));
        }
        // Now and then, a generated value reads like words.
        leaks.extend((leaked > 1).then_some(form.template));
    }
    insta::assert_snapshot!(leaks.join("\n"));
}

#[test]
fn only_the_contents_of_a_secret_are_hidden() {
    check("a.py", "secret = (\n    b'«correct»'  # first\n    b'«horse»'\n)\nuser = 'ann'\n");
    check("a.rb", "SECRET = dedent(<<~TEXT)\n  «correct»\n  «horse»\nTEXT\nUSER = 'ann'\n");
    check(
        "a.go",
        "package a\nvar user, host = \"ann\", \"db1\"\nvar secret = wrap(\"«hunter2»\")\n",
    );
    check("a.ts", "const password = live ? read('vault') : '«swordfish»';\n");
}

#[test]
fn a_rewritten_file_is_masked_at_its_own_offsets() {
    check("A.razor", "<h1>Größe</h1>\n@code {\n    string Secret => Wrap(\"«hunter2»\");\n}\n");
    check("a.js", "// @flow\nhook useA(a: number) {}\nconst secret = wrap('«hunter2»');\n");
}

#[test]
fn a_word_without_quotes_is_a_value_only_in_prose() {
    check(
        "a.py",
        "def f():\n    '''Try\n    password: «hunter2»\n    '''\n    password: hunter2\n",
    );
}

#[test]
fn plain_words_are_a_password_where_a_call_takes_one() {
    check("a.py", "db.connect('localhost', 'annabel', '«walrus»', 'orders')\n");
    check("a.py", "jwt.encode(claims, '«walrus lantern»')\njwt.decode(given, 'strict')\n");
    check(
        "a.js",
        "page.locator('#password').fill('«walrus»');\npage.locator('#user').fill('annabel');\n",
    );
    check("a.c", "void f() { setopt(h, OPT_PASSWORD, \"«walrus»\"); }\n");
    check("a.js", "login(page, 'annabel');\npassport.authenticate('mastodon');\n");
}

#[test]
fn literals_near_a_secret_stay() {
    for code in [
        "const password = form.get('user');",
        "const password = data['field1'];",
        "const secret = Buffer.from(given, 'base64');",
        "const password = mode === 'admin1' ? a : b;",
        "const labels = { password: t('label.password'), user: 'ann2' };",
        "function resetPassword() { notify('step2'); }",
        "const token = 'Bearer ' + given;",
        "const token = open('admin2');",
        "const tokens = { root: [['tmXBTickEndF', Name], ['abs', Name]] };",
    ] {
        check("a.js", code);
    }
    check("a.rs", "fn f() { ask(|password| password); println!(\"Server found\"); }");
    check("a.rb", "password = config['google']['key']");
}
