//! What the fitted ranker must get right, whatever its weights.

use dowse_index::Writer;
use dowse_search::rank::{self, Ranked, Ranking, Reason, Request};
use dowse_search::{QueryKind, SearchRequest, Searcher, Using};
use dowse_types::{FileRole, Vector};

use crate::project::{hits, index_of, request, search, shop};

const STORE: [(&str, &str); 5] = [
    (
        "store/basket.py",
        "class Basket:
    def add_line(self, product, quantity):
        line = Line(product, quantity)
        self.lines.append(line)

    def total(self):
        amounts = [line.price * line.quantity for line in self.lines]
        return sum(amounts)
",
    ),
    (
        "store/auth.py",
        "def throttle_login(user, attempts):
    if attempts > MAX_FAILED:
        raise Lockout(f'Account {user.name} is locked until further notice')

def hash_password(password, salt):
    digest = scrypt(password, salt)
    return digest.hex()
",
    ),
    (
        "store/media.py",
        "def make_thumbnail(image, width, height):
    resized = image.resize(width, height)
    return resized.crop()

def split(text):
    pieces = text.partition(',')
    return pieces
",
    ),
    (
        "store/jobs.py",
        "def prune_expired(sessions, cutoff):
    for session in sessions:
        if session.age > cutoff:
            session.delete()

def chunked(items, size):
    for start in range(0, len(items), size):
        yield items[start:start + size]
",
    ),
    (
        "tests/test_basket.py",
        "def test_basket_total():
    basket = Basket()
    assert basket.total() == 0
",
    ),
];

/// Words of a report that are about no code.
const CHATTER: &str = "I have been using this for a while and it was fine, but since the last \
    upgrade it is not. I tried it on my laptop and on the one that we have at the office, and I \
    would be glad if you can have a look when you have the time. Thanks for all that you do.";

fn ranking(index: &Writer, text: &str, using: Using, vector: Option<&Vector>) -> Ranking {
    rank::rank(index, &Request { text, vector, using, top: 10, filter: None })
}

fn ranked(index: &Writer, text: &str) -> Vec<Ranked> {
    ranking(index, text, Using::Instant, None).hits
}

fn place(index: &Writer, hit: &Ranked) -> String {
    let chunk = index.chunk(hit.chunk);
    format!("{}:{}", chunk.file.path(), chunk.name)
}

fn first(index: &Writer, text: &str) -> String {
    search(Searcher::new(index), text).hits.remove(0).symbol.qualified_name
}

/// Gives each card the direction that `direction` says, as an embedder would.
fn embedded(files: &[(&str, &str)], direction: impl Fn(&str) -> [f32; 2]) -> Writer {
    let mut index = index_of(files);
    let texts = index.take_texts(usize::MAX);
    let keys: Vec<_> = texts.iter().map(|text| text.key).collect();
    let cards = index.read_texts(&texts).unwrap();
    let vectors: Vec<_> = cards.iter().map(|card| Vector::quantize(&direction(card))).collect();
    index.add_vectors(&index.embedder().clone(), &keys, &vectors).unwrap();
    index
}

#[test]
fn the_word_table_finds_what_shares_no_word_and_keywords_do_not() {
    let index = index_of(&STORE);
    for (query, name) in [
        ("shrink uploaded pictures", "make_thumbnail"),
        ("stop brute force guessing", "throttle_login"),
        ("put goods into the shopping cart", "Basket.add_line"),
    ] {
        assert_eq!(first(&index, query), name, "{query}");
        assert_eq!(ranking(&index, query, Using::Keyword, None).hits, [], "{query}");
    }
}

#[test]
fn only_a_search_that_uses_the_model_asks_for_a_vector() {
    let wants = |using| shop().search_wants(&SearchRequest { using, ..request("send mail") });
    let all = [Using::Hybrid, Using::Vector, Using::Instant, Using::Keyword];
    assert_eq!(all.map(|using| wants(using).is_some()), [true, true, false, false]);
}

#[test]
fn the_model_decides_between_equals() {
    let code = "def zorb(lease):\n    return lease\n\ndef blick(lease):\n    return lease\n";
    for name in ["zorb", "blick"] {
        let is_near = |card: &str| card.contains(&format!("Function {name}"));
        let index =
            embedded(&[("a.py", code)], |card| [if is_near(card) { 1.0 } else { 0.1 }, 1.2]);
        for using in [Using::Hybrid, Using::Vector] {
            let hits =
                ranking(&index, "get the lease", using, Some(&Vector::quantize(&[1.0, 0.0]))).hits;
            assert_eq!(index.chunk(hits[0].chunk).name, name);
        }
    }
}

#[test]
fn more_of_the_words_in_text_name_or_path_rank_higher() {
    let body = "def run():\n    return billing + lease\n";
    let cases: [(&[(&str, &str)], _, _); _] = [
        (
            &[(
                "a.py",
                "def one():\n    return lease + rent\n\ndef two():\n    return lease + expiry\n",
            )],
            "lease expiry",
            "a.py:two",
        ),
        (
            &[("a.py", "def other(renew, lease): pass\n\ndef renew_lease(one, two): pass\n")],
            "lease renew",
            "a.py:renew_lease",
        ),
        (
            &[("a.py", "def load_user(): pass\n\ndef load_cfg(): pass\n")],
            "load configuration",
            "a.py:load_cfg",
        ),
        (&[("a/b.py", body), ("billing/b.py", body)], "billing of a lease", "billing/b.py:run"),
    ];
    for (files, query, expected) in cases {
        let index = index_of(files);
        for using in [Using::Keyword, Using::Instant] {
            assert_eq!(place(&index, &ranking(&index, query, using, None).hits[0]), expected);
        }
    }
}

#[test]
fn tests_rank_lower_unless_they_are_asked_for() {
    let index = index_of(&STORE);
    let lowered = Reason::Lowered(FileRole::Test);
    let is_test = |hit: &&Ranked| place(&index, hit) == "tests/test_basket.py:test_basket_total";

    let hits = ranked(&index, "compute the basket total");
    assert_eq!(place(&index, &hits[0]), "store/basket.py:total");
    assert!(hits.iter().find(is_test).unwrap().reasons.contains(&lowered));

    let hits = ranked(&index, "test that covers the basket total");
    assert!(is_test(&&hits[0]) && !hits[0].reasons.contains(&lowered));
}

#[test]
fn a_known_name_comes_first_alone_or_in_a_question() {
    let many: String = (0..30)
        .map(|n| format!("def test_channel_notify_retries_{n}():\n    Channel().notify()\n\n"))
        .collect();
    let index = index_of(&[
        ("app/channel.py", "class Channel:\n    def notify(self): pass\n\ndef zIp(): pass\n"),
        (
            "app/other.py",
            "class Other:\n    def notify(self): pass\n\ndef channel(): pass\n\ndef aclose(): pass\n",
        ),
        ("app/notify_retries.py", &many.replace("test_", "")),
        ("app/list.rb", "class List\n  def empty?\n  end\n  def <<(item)\n  end\nend\n"),
        ("tests/test_notify.py", &many),
    ]);
    for (query, name) in [
        ("Channel", "Channel"),
        ("channel", "channel"),
        ("Other.notify", "Other.notify"),
        ("Other::notify()", "Other.notify"),
        ("empty?", "List.empty?"),
        ("<<", "List.<<"),
        ("How does Channel.notify work?", "Channel.notify"),
        ("where is channel defined", "channel"),
        ("what does empty? do", "List.empty?"),
        ("why are notify retries slow in zIp?", "zIp"),
        ("zIp retries", "zIp"),
        ("zIp makes notify retries slow on a busy channel", "zIp"),
        ("why is aclose slow in notify retries?", "aclose"),
    ] {
        let hit = search(Searcher::new(&index), query).hits.remove(0);
        assert_eq!((&*hit.symbol.qualified_name, &*hit.reasons[0]), (name, "defines the symbol"));
    }
}

#[test]
fn what_a_statement_or_a_report_names_is_among_the_first_ten() {
    let many: String = (0..30).map(|n| format!("def retry_upload_{n}(): pass\n\n")).collect();
    let index = index_of(&[("retry/upload.py", &many), ("tests/b.py", "def zIp(): pass\n")]);
    let report = format!("Uploads are not retried\n{CHATTER} It may be `zIp`.");
    for text in ["retry the failed upload again with zIp", &report] {
        assert!(ranked(&index, text).iter().any(|hit| place(&index, hit) == "tests/b.py:zIp"));
    }
}

#[test]
fn a_report_is_not_taken_for_filters_a_pattern_or_a_diff_of_other_files() {
    let index = index_of(&STORE);
    let patch = "--- a/expected.txt\n+++ b/actual.txt\n@@ -1 +1 @@\n-one\n+two\n";
    for report in [
        format!("Expired sessions are not pruned. Mine are in path:/var/opt and {CHATTER}"),
        format!("/sessions does not prune expired sessions. {CHATTER} See /sessions/"),
        format!("Expired sessions are not pruned\n{CHATTER}\n{patch}"),
    ] {
        assert!(hits(Searcher::new(&index), &report).contains(&"prune_expired".into()), "{report}");
    }
}

#[test]
fn what_is_no_valid_filter_is_text_in_a_paste_and_refused_in_a_question() {
    let index = index_of(&STORE);
    let searcher = Searcher::new(&index);
    let title = "Expired sessions are not pruned";
    let trace = "Traceback (most recent call last):\n  \
        File \"/srv/store/jobs.py\", line 3, in prune_expired\nValueError: unknown";
    for bad in ["lang:de", "-kind:Pod", "lang:", &format!("path:{}", "a".repeat(600))] {
        for (text, filters) in [
            (format!("{title}\n{CHATTER} {bad}"), 0),
            (format!("{title} {} {bad}", "again ".repeat(40)), 0),
            (format!("lang:py {title}\n{CHATTER} path:media {bad} path:jobs"), 2),
            (format!("{trace} {bad}"), 0),
        ] {
            let found = search(searcher, &text);
            assert_eq!(found.filters.len(), filters, "{text}");
            assert_eq!(found.hits[0].symbol.name, "prune_expired", "{text}");
        }
        assert!(searcher.search(&request(&format!("{title} {bad}")), None).is_err(), "{bad}");
    }
    let opening = search(searcher, &format!("kind:bug {title}\n{CHATTER}"));
    assert_eq!(opening.hits[0].symbol.name, "prune_expired");
}

#[test]
fn the_english_model_does_not_overrule_a_match_in_another_script() {
    let code = "def pay():\n    # 支付失败后重试\n    pass\n\ndef greet(): pass\n";
    let index =
        embedded(&[("a.py", code)], |card| [f32::from(card.contains("Function greet")), 0.1]);
    let hits = ranking(&index, "失败", Using::Hybrid, Some(&Vector::quantize(&[1.0, 0.0]))).hits;
    assert_eq!(place(&index, &hits[0]), "a.py:pay");
}

#[test]
fn the_application_outranks_a_script_that_has_the_same_name() {
    let index = index_of(&[
        ("bin/release.sh", "publish() { :; }\npublish\n"),
        ("src/Feed.java", "class Feed {\n    void publish() {}\n}\n"),
    ]);
    assert_eq!(hits(Searcher::new(&index), "publish")[..2], ["Feed.publish", "publish"]);
}

#[test]
fn an_everyday_word_is_not_taken_for_a_name() {
    let code = "class GitHub: pass\n\ndef refresh_github_token(token):\n    return renew(token)\n";
    let index = index_of(&[("a.py", code)]);
    assert_eq!(first(&index, "where is the GitHub token refreshed?"), "refresh_github_token");
}

#[test]
fn the_name_of_the_project_is_not_taken_for_the_subject() {
    let parts = ["zorbly", "mail", "cache", "login", "search", "export"];
    let file = |part| (format!("{part}.py"), format!("import zorbly\n\ndef {part}(): pass\n"));
    let files = parts.map(file);
    let index = index_of(&files.each_ref().map(|(path, code)| (&**path, &**code)));
    assert_eq!(first(&index, "how does zorbly send mail?"), "mail");
}

#[test]
fn parts_slips_codes_and_other_scripts_are_found() {
    let code = "def reconnect(): pass\n\ndef fail():\n    raise Error('ECONN4012')\n\n\
        def pay():\n    # 支付失败后重试\n    pass\n\ndef log_in():\n    # 사용자인증을 확인\n    pass\n\n\
        def résumé(): pass\n";
    let index = index_of(&[("a.py", code)]);
    for (query, name) in [
        ("connec", "reconnect"),
        ("reconenct", "reconnect"),
        ("4012", "fail"),
        ("失败", "pay"),
        ("인증", "log_in"),
        ("resume", "résumé"),
    ] {
        assert_eq!(hits(Searcher::new(&index), query)[0], name, "{query}");
    }
    assert_eq!(ranked(&index, "connec")[0].reasons[0], Reason::Contains("connec".into()));
    assert_eq!(ranked(&index, "reconenct")[0].reasons[0], Reason::Resembles("reconnect".into()));
}

#[test]
fn a_reason_is_true_of_its_hit() {
    let index = index_of(&STORE);
    let all = ranked(&index, "password salt for the basket");
    assert!(all.iter().all(|hit| !hit.reasons.contains(&Reason::AllWords)));
    assert!(all[0].reasons.contains(&Reason::SomeWords));
    assert!(ranked(&index, "scrypt digest salt")[0].reasons.contains(&Reason::AllWords));
    assert_eq!(ranked(&index, "shrink uploaded pictures")[0].reasons, [Reason::Meaning]);
}

#[test]
fn a_report_is_read_to_its_end() {
    let index = index_of(&STORE);
    let padding = [CHATTER; 30].join("\n");
    let trace = "Traceback (most recent call last):\n  \
        File \"/srv/store/jobs.py\", line 3, in prune_expired\nTypeError: unorderable";
    for (clue, name, reason) in [
        (
            "It says \"Account ada is locked until further notice\".",
            "throttle_login",
            Reason::Quoted,
        ),
        ("My guess is `hash_password`.", "hash_password", Reason::Mentioned),
        (trace, "prune_expired", Reason::Frame),
    ] {
        let report = format!("Something is broken\n\n{padding}\n{clue}");
        assert_eq!(search(Searcher::new(&index), &report).kind, QueryKind::Words);
        let hit = ranked(&index, &report).remove(0);
        assert_eq!(index.chunk(hit.chunk).name, name);
        assert!(hit.reasons.contains(&reason), "{:?}", hit.reasons);
    }
    let alone = format!("Why does this fail?\n{trace}");
    assert_eq!(search(Searcher::new(&index), &alone).kind, QueryKind::StackTrace);
}

#[test]
fn a_title_counts_for_more_than_the_same_words_below_it() {
    let index = index_of(&STORE);
    let (one, other) = ("Thumbnail is cropped", "Expired sessions are pruned");
    let report = |title, rest| format!("{title}\n\n{CHATTER} {rest}.");
    assert_eq!(first(&index, &report(one, other)), "make_thumbnail");
    assert_eq!(first(&index, &report(other, one)), "prune_expired");
    assert_eq!(Searcher::new(&index).search_wants(&request(&report(one, other))).unwrap(), one);
}

#[test]
fn a_query_without_an_answer_is_told_so() {
    let index = index_of(&STORE);
    let notes = |query| search(Searcher::new(&index), query).notes.join(" ");
    assert_eq!(notes("xqzvt blorptang wubbleflex"), "Nothing relevant was found.");
    for query in ["hash the password", "how do old sessions get cleaned up?"] {
        assert_eq!(notes(query), "", "{query}");
    }
    for query in ["graphql resolver", "how is the orbit of a satellite predicted?"] {
        assert!(notes(query).contains("weak matches") || notes(query).contains("Nothing relevant"));
    }
}

#[test]
fn only_for_a_report_does_a_files_best_chunk_gain_from_its_others() {
    let index = index_of(&STORE);
    let title = "The total of the lines is wrong";
    // The probabilities of all candidates add up to one, unless some were pooled.
    let total = |text: &str| {
        let request = Request { text, vector: None, using: Using::Instant, top: 100, filter: None };
        rank::rank(&index, &request).hits.iter().map(|hit| hit.score).sum::<f32>()
    };
    assert!((total(title) - 1.0).abs() < 1e-4, "{}", total(title));
    assert!((1.002..1.3).contains(&total(&format!("{title}\n{CHATTER}"))));
}
