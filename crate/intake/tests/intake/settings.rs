use dowse_intake::parse_settings;
use dowse_types::{ChunkMode, Settings};

#[test]
fn a_mark_comments_and_trailing_commas_are_fine() {
    let text = "\u{feff}{\r\n// all of it\r\n\"chunk_mode\": \"full\", /* not */ \"exclude\": [\"a\",],\r\n}";
    let expected = Settings {
        chunk_mode: Some(ChunkMode::Full),
        exclude: vec!["a".into()],
        ..Settings::default()
    };
    assert_eq!(parse_settings(text.as_bytes()), Ok(expected.clone()));
    let wide: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(parse_settings(&wide), Ok(expected));
    assert_eq!(parse_settings(b""), Ok(Settings::default()));
}

#[test]
fn what_is_wrong_is_named() {
    for (text, named) in [
        (r#"{"chunkMode": "full"}"#, r#"unknown key "chunkMode""#),
        (
            r#"{"chunk_mode": "fast"}"#,
            r#""chunk_mode": expected "signature" or "full", found "fast""#,
        ),
        (r#"{"include": [3]}"#, r#""include": expected patterns such as "src/**", found 3"#),
        (r#"{"exclude": ["[a"]}"#, r#""exclude": "[a" is not a pattern"#),
        (
            r#"{"languages": {".tpl": "smarty"}}"#,
            r#"language "smarty" for ".tpl"; the languages are"#,
        ),
        (r#"{"languages": {"php": [".tpl"]}}"#, "markdown, objdump, php, "),
        (r#"{"languages": {"src/*.tpl": "php"}}"#, r#"expected one ending such as ".tpl""#),
        (r#"{"languages": {"*": "php"}}"#, r#"expected one ending such as ".tpl""#),
        (r#"{"languages": {"*.h": "c", "H": "c++"}}"#, "is given both c and cpp"),
        (r#"{"languages": [".tpl"]}"#, r#""languages": expected an object such as"#),
        ("[]", "expected an object"),
        ("{\n\"include\": }", "line 2"),
    ] {
        let message = parse_settings(text.as_bytes()).unwrap_err().to_string();
        assert!(message.starts_with(".dowse.json: ") && message.contains(named), "{message}");
    }
}

#[test]
fn the_longest_ending_gives_a_file_its_language() {
    let text = r#"{"languages": {".tpl": "php", "*.JS.tpl": "JS", "h": "C++", "Tiltfile": "py"}}"#;
    let settings = parse_settings(text.as_bytes()).unwrap();
    for (path, language) in [
        ("views/Home.TPL", Some("php")),
        ("app.min.js.tpl", Some("javascript")),
        ("ajs.tpl", Some("php")),
        ("a.h", Some("cpp")),
        ("deploy/Tiltfile", Some("python")),
        ("a.tpl/notes", None),
        ("a.xtpl", None),
    ] {
        assert_eq!(settings.language_of(path).map(String::as_str), language, "{path}");
    }
}

#[test]
fn deep_nesting_and_many_braces_end_quickly() {
    assert!(parse_settings("[".repeat(100_000).as_bytes()).is_err());
    let parse =
        |pattern: String| parse_settings(format!(r#"{{"include": "{pattern}"}}"#).as_bytes());
    assert!(parse("{a,b}".repeat(8)).is_ok());
    assert!(parse("{a,b}".repeat(40)).unwrap_err().to_string().contains("more than 256 patterns"));
    assert!(parse("a".repeat(5000)).unwrap_err().to_string().contains("longer than 4096 bytes"));
}
