use dowse_search::{CallNode, CallStep, Certainty, Searcher, Via};

use crate::project::*;

const APP: &str = r#"import requests
from flask import Flask
from store import Store

app = Flask(__name__)


@app.post("/orders/<int:number>")
def pay(number, store: Store):
    announce(number, store)
    store.save()
    return spell(number)


def announce(number, store: Store):
    store.save()
    requests.post("https://bank.example", number)


def spell(number):
    return spell(number - 1)
"#;

const STORE: &str = r#"class Store:
    def save(self):
        raise NotImplementedError


class SqlStore(Store):
    def save(self):
        # self.cursor.execute(old)
        self.cursor.execute(new)
"#;

const CLIENT: &str =
    "export function submit() {\n  return fetch('/orders/7', { method: 'POST' });\n}\n";

fn drawn(files: &[(&str, &str)], target: &str) -> String {
    fn draw(node: &CallNode, indent: &str) -> String {
        let mut text = format!("{indent}{} {:?}", node.symbol.qualified_name, node.reaches);
        text.extend((node.via != Via::Call).then(|| format!(" {:?}", node.via)));
        text.extend((node.confidence == Certainty::Possible).then_some(" possible"));
        text += if node.is_repeat { " repeated\n" } else { "\n" };
        text.extend(node.steps.iter().map(|step| match step {
            CallStep::Call { node } => draw(node, &format!("{indent}  ")),
            CallStep::Access { resource, line, .. } => {
                format!("{indent}  {resource:?} at {line}\n")
            }
        }));
        text
    }
    let tree = Searcher::new(&index_of(files)).call_tree(target).unwrap();
    tree.roots.iter().map(|root| draw(root, "")).chain(tree.notes.clone()).collect()
}

#[test]
fn a_route_leads_down_to_the_database_and_the_network() {
    let files = [("app.py", APP), ("client.js", CLIENT), ("store.py", STORE)];
    let expected = "\
pay [Database, Network]
  announce [Database, Network]
    Store.save [Database] repeated
    Network at 17
  Store.save [Database]
    SqlStore.save [Database] Override possible
      Database at 9
  spell []
";
    assert_eq!(drawn(&files, "POST /orders/{number}"), expected);
    assert!(drawn(&files, "submit").contains("\n  pay [Database, Network] Request\n"));
}

#[test]
fn a_method_that_a_library_implements_is_a_query() {
    let service = "class Shop {\n  Books books;\n  void sell() {\n    books.remove();\n  }\n}\n";
    let files = [
        ("Books.java", "@Mapper\ninterface Books {\n  void remove();\n}\n"),
        ("Shop.java", service),
    ];
    assert_eq!(
        drawn(&files, "Shop.sell"),
        "Shop.sell [Database]\n  Books.remove [Database]\n    Database at 3\n"
    );
}

#[test]
fn a_chained_query_is_one_step_and_a_doc_is_none() {
    let code = r#"def newest():
    """
    Like Book.objects.first(), but safe.
    """
    return (Book.objects.filter(sold=False)
        .order_by("year"))
"#;
    let tree = Searcher::new(&index_of(&[("books.py", code)])).call_tree("newest").unwrap();
    let [CallStep::Access { text, .. }] = &tree.roots[0].steps[..] else { panic!("{tree:?}") };
    assert_eq!(text, r#"return (Book.objects.filter(sold=False).order_by("year"))"#);
}

#[test]
fn what_is_not_followed_is_named() {
    let chain = String::from_iter((0..410).map(|n| format!("def f{n}():\n    f{}()\n", n + 1)));
    assert!(drawn(&[("chain.py", &chain)], "f0").contains("were not followed"));
    let twins = "class A:\n    def ship(self): pass\nclass B:\n    def ship(self): pass\ndef go(it):\n    it.ship()\n";
    assert!(drawn(&[("twins.py", twins)], "go").ends_with("were not followed: ship."));
    let urls = "from django.urls import path\nfrom other import view\n\nurlpatterns = [path('a/', view)]\n";
    assert!(
        drawn(&[("urls.py", urls)], "ANY /a/").starts_with("The handler of this route was not")
    );
}
