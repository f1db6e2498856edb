use super::*;

/// In `marked`, `«` and `»` enclose what must be masked.
#[track_caller]
fn check(path: &str, marked: &str) {
    let pieces = marked.split(['«', '»']).enumerate();
    let expected: String =
        pieces.map(|(at, piece)| if at % 2 == 1 { MASK } else { piece }).collect();
    assert_eq!(*mask_file(path, &marked.replace(['«', '»'], "")), expected);
    assert_eq!(*mask_file(path, &expected), expected, "masking twice changes nothing");
}

#[test]
fn masks_the_keys_of_known_services_wherever_they_stand() {
    // Put together here, so that no scanner takes this file for a leak.
    let tail = "a1B2c3D4e5F6g7H8i9J0";
    for prefix in
        ["sk-", "sk-ant-api03-", "ghp_", "github_pat_", "xoxb-", "AIza", "sk_live_", "hf_"]
    {
        check("a.py", &format!("connect('«{prefix}{tail}»')  # «{prefix}{tail}»"));
    }
    check("a.py", &format!("id = «AKIA{}»", "A1".repeat(8)));
    check("a.py", &format!("use(«eyJ{tail}.eyJ{tail}.{tail}»)"));
    check("a.py", &format!("headers = ['Authorization: Bearer «{tail}»']"));
}

#[test]
fn masks_values_by_their_names() {
    for marked in [
        r#"password = "«hunter2»""#,
        r#"DB_PASSWORD: str = '«correct horse»'  # rotate"#,
        r#"const API_KEY: &str = "«abc»";"#,
        r#"{"client_secret": "«s3\"cret»", "user": "ann"}"#,
        r#"config['SECRET_KEY'] = b'«dev»'"#,
        r#"var adminPassword string = `«pässwörd»`"#,
        r#"'password' => '«hunter2»',"#,
        r#"connect(user="ann", passwd="«hunter2»", port=1)"#,
        r#"if password == "«hunter2»":"#,
        r#"os.getenv("DB_PASSWORD", "«hunter2»")"#,
        r#"process.env.JWT_SECRET || '«hunter2»'"#,
        r#"source.setPassword("«hunter2»");"#,
        r#"#define WIFI_PASSWORD "«hunter2»""#,
        r#"body = "{\"password\": \"«hunter2»\"}""#,
        r#"<add key="DbPassword" value="«hunter2»"/>"#,
        r#"token = "«9f86d081884c7d659a2f»""#,
        r#""Server=db;Password=«hunter»;Pooling=true""#,
        r#"let password = String::from("«hunter2»");"#,
        r##"let password = r#"«hunter2»"#;"##,
        r#"jwtSecret := []byte("«hunter2»")"#,
        "<password>«hunter2»</password>",
        "<password>«hun>ter2»</password>",
        "const password =\n  '«hunter2»';",
        "# PGPASSWORD=«hunter2» psql",
        "postgres://ann:«p@ss:w0rd»@db.example/app",
        "redis://:«hunter2»@cache",
        "mailto://ann:«hunter»@mail.example?to=bob@example.com",
        "amqp://ann:«9wJa/lr+XU=»@queue/jobs",
        "https://api.example/v1?api_key=«abcdef»&page=2",
    ] {
        check("a.py", marked);
    }
}

#[test]
fn masks_words_without_quotes_only_in_settings() {
    check("compose.yml", "db:\n  password: «hunter»\n  secret: ${SECRET}\n  use_password: true\n");
    check("Dockerfile", "FROM a\nENV DB_PASSWORD «hunter»\nRUN echo password needed");
    check("app.properties.example", "spring.datasource.password=«hunter»");
    check("a.py", "def login(password: str):\n    send(password=password, secret=given)");
}

#[test]
fn masks_all_of_a_value_without_quotes() {
    check("a.yml", "db:\n  - password: «correct horse, it's me» # rotate\n  - user: ann\n");
    check("a.yml", "db: {password: «hunter», user: ann}");
    check("a.ini", "passphrase = «correct horse»\nuser = ann");
    check("a.sh", "PASSWORD=«hunter» ./start now");
    check("a.sh", &format!("API_KEY=«{}» ./start", "a1".repeat(400)));
}

#[test]
fn masks_every_line_of_a_value() {
    check("a.py", "PASSWORD = \"\"\"«correct»\n  «horse»\r\n\n«staple»\"\"\"\nuser = 'ann'");
    check("a.ts", "const secret = `\n  «correct»\n  «horse»\n`;\nconst user = `ann`;");
    check("a.ts", "const secret = `«never closed»\nconst user = ann;");
    check(
        "a.yml",
        "- password: |- # rotate\r\n    «correct»\r\n\r\n    «horse»\r\n  user: ann\r\n",
    );
    check("a.yml", "token: >\n  «9f86d081884c7d659a2f»\nkey: |\n  a plain sentence\n");
}

#[test]
fn masks_the_ordinary_forms_without_a_syntax_tree() {
    check(
        "pod.yml",
        "env:\n  - name: DB_PASSWORD\n    value: «swordfish»\n  - name: A\n    value: b",
    );
    check("Makefile", "DB_PASSWORD := «swordfish»\nUSER := ann");
    check("a.js", "const given = process.env.DB_PASSWORD || '«swordfish»';");
    check("a.py", "given = env('DB_PASSWORD', default='«swordfish»')");
    check("build.gradle", "storePassword '«swordfish»'\nkeyAlias 'upload'");
    check("a.tf", "variable \"db_password\" {\n  type = string\n  default = \"«swordfish»\"\n}");
    check("a.go", "sql.Open(\"mysql\", \"ann:«swordfish»@tcp(db:3306)/app\")");
    check("a.xml", "<property name=\"connection.password\">«swordfish»</property>");
    check("a.xml", "<property name=\"db.password\" value=\"«swordfish»\"/>");
    check("a.yml", "password:\n  «swordfish»\nuser: ann");
    check("a.sql", "CREATE USER ann IDENTIFIED BY '«swordfish»';");
    check("a.sh", "backup --password «swordfish» --all");
    check("a.php", "define('DB_PASSWORD', '«swordfish»');");
    check("a.rb", "SECRET = <<~TEXT\n  «swordfish»\nTEXT\nUSER = 'ann'");
    check("A.java", "String secret = \"«sword»\" +\n  \"«fish»\";");
}

#[test]
fn masks_an_argument_by_its_look_and_the_words_near_it() {
    check("a.py", "create_user(\n    'ann',\n    '«falcon42»',\n)\nopen('report42')");
    check("a.py", "invite('ann@example.com', '«falcon42»')");
    check("a.py", "start('«Tr0ub4dor!3»', '«aDq9zgsCpRbO9ixJIIAX»')");
    check("a.py", "login(name='falcon42', row=rows['falcon43'], client_id='aDq9zgsCpRbO9ixJIIAX')");
    check("a.py", "set_author('falcon42')");
    check("tests/a.py", "expect('bDq9zgsCpRbO9ixJIIAY')\nlogin('«aDq9zgsCpRbO9ixJIIAX»')");
}

#[test]
fn tells_a_password_of_plain_words_from_a_name() {
    check("a.js", "form.append('password', '«walrus-lantern»')");
    check("a.js", "form.only('password', 'email'); pick('password', 'firstname')");
    check("a.gradle", "release { storePassword '«walrus»' }");
    check("a.pl", "DBI->connect($dsn, 'annabel', '«walrus»');");
    check("a.php", "$controlpass = '«walrus»';");
    check("a.ps1", "Connect-Server -Password «walrus» -Secret options");
}

#[test]
fn masks_an_argument_that_no_word_gives_away() {
    check("a.cs", "users.Add(admin, \"«Falcon42»\"); users.Add(admin, \"field42\");");
    check("a.sh", "net user ann «falcon42»\napt install libfalcon42");
    let key = "9f86d081884c7d659a2feaa0c55ad015";
    check("a.js", &format!("search('shop', '«{key}»')"));
    check("a.rb", &format!("provider :github, client_id, '«{key}»'"));
    check("a.js", &format!("checkout(commit, '{key}')"));
    check("a.js", &format!("add('{key}');\n").repeat(4));
}

#[test]
fn a_name_in_encoded_data_names_nothing() {
    let line = r"%&h%fiQZ8u_]qW&1s:U1U<P:Lgj.;t;J&Xsp680$<J8^q6?pwd=«D4hste7sTPY9P6Ou5ogCQY9»";
    check("a.ps", line);
    check("a.ps", &format!("{line}\n").replace(['«', '»'], "").repeat(8));
    check("a.sh", &format!("PASSWORD_1='«{}»'\n", "a1B!c2D#e3F%g4H^".repeat(4) + "&*+~").repeat(8));
}

#[test]
fn masks_a_password_wherever_its_file_repeats_it() {
    check("a.py", "password = '«hunter2»'\nsend(p='«hunter2»', q='hunter25')");
    check("a.py", "password = '«admin»'\nrole = 'admin'");
    check("a.py", &format!("password = '«layer42»'{}", "\ndraw('layer42')".repeat(12)));
}

#[test]
fn leaves_the_labels_of_a_translation_alone() {
    check("locales/pl.json", r#"{"password": "Haslo", "token": "Token uwierzytelniania"}"#);
    check("locales/pl.json", r#"{"password": "«hunter2»"}"#);
    check("lang/pl/auth.php", "['password' => 'Haslo']");
    check("src/messages/sender.php", "['password' => '«Haslo»']");
    check("sync-locales.json", r#"{"password": "«Haslo»"}"#);
}

#[test]
fn a_span_outside_the_text_is_ignored() {
    let secrets = [0..1, 2..99, 3..5].map(dowse_types::Span::new).to_vec();
    let parsed = Sensitive { prose: secrets.clone(), secrets };
    assert_eq!(*mask_parsed("a.py", "ä abc", &parsed), format!("ä {MASK}c"));
}

/// Read to its end from every name, one of these would take long.
#[test]
fn what_is_never_closed_is_not_read_again_and_again() {
    for (path, piece) in [
        ("a.xml", "<key>"),
        ("a.sh", "pwd=<<A\n"),
        ("a.yml", "pwd: |\n "),
        ("a.sh", "curl --user a:b "),
    ] {
        let text = piece.repeat(100_000 / piece.len());
        assert_eq!(mask_file(path, &text).lines().count(), text.lines().count());
    }
}

#[test]
fn leaves_ordinary_code_alone() {
    for code in [
        r#"token = "identifier""#,
        "labels = {password: 'label.password'}",
        "theme = {forgotPasswordColor: '#909fa7', password: 'L\\u00F6senord'}",
        "rename('access_tokens', 'FK_368A420919EB6921')",
        r#"places = {"PW": "\u30d1\u30e9\u30aa", "PW-150": "Koror"}"#,
        "token = 'django.contrib.auth.PBKDF2Hasher'",
        "name = 'Forms, PublicKeyToken=b77a5c561934e089'",
        "route('/users/:secret' => 'hooks#receive')",
        "key = element.getAttribute('data-i18n-html')",
        r#"<label for="password" data-v42-id="hint">"#,
        "token = 'token-1'",
        "token = r'0[xX][0-9a-fA-F]+[LlUu]*'",
        "names = ['abs', 'ceil', 'decrypt', 'exp', 'floor', 'hosttonet16']",
        "bypass = 'walrus'",
        "require('io.jsonwebtoken:jjwt-impl:0.12.6')",
        "# {{ .Values.secret | b64enc }}",
        "check(typeof apiKey === 'function')",
        r#"key = "Content-Type""#,
        r#"PASSWORD = "password""#,
        r#"password_field = "login-password""#,
        r#"password = getpass("Password: ") + other("x")"#,
        r#"print("password: " + shown + "!")"#,
        r#"fields = ["password", "email"]"#,
        r#"password = "" if missing else read("file")"#,
        r#"url = f"postgres://{user}:{password}@{host}""#,
        r#"class="sk-spinner-double-bounce task-0123456789abcdefgh""#,
        "see http://localhost:8080/a@b, with Basic authentication",
        "class Secret:\n    \"\"\"Hides a value.\n\n    Never printed.\"\"\"",
        "let token = Base64Url::decode(sha256sum);",
        "if line == \"-----BEGIN PRIVATE KEY-----\" {\n    parse(rest)\n}",
    ] {
        check("a.py", code);
    }
}

#[test]
fn masks_a_private_key_line_by_line() {
    let (begin, end) = ("-----BEGIN RSA PRIVATE KEY-----", "-----END RSA PRIVATE KEY-----");
    let line = "MIIEow+/".repeat(8);
    check("a.py", &format!("KEY = '''{begin}\n«{line}»\n«{line}»\n«Ab1=»\n{end}'''\nafter = 1"));
    check("a.json", &format!(r#"{{"private_key": "{begin}\n«{line}»\n«Ab1=»\n{end}\n"}}"#));
    check("A.java", &format!("\"{begin}\\n\" +\n  \"«{line}»\\n\" +\n  \"{end}\";"));
    check("a.py", &format!("KEY = '{begin} «{line}»…"));
}
