use dowse_search::{EntryPointKind, Overview, ReferencesRequest, Searcher};

use crate::project::*;

fn overview_of(files: &[(&str, &str)]) -> Overview {
    Searcher::new(&index_of(files)).overview().unwrap()
}

fn entries(overview: &Overview) -> Vec<(EntryPointKind, &str)> {
    overview.entry_points.iter().map(|entry| (entry.kind, &*entry.name)).collect()
}

#[test]
fn a_monorepo_is_told_by_its_readme_and_manifests() {
    let code = "export function work() {}\n";
    let overview = overview_of(&[
        ("README.md", "# Shop\n\n![CI](ci.svg)\n\nShop sells **books** by post.\n"),
        (
            "api/pyproject.toml",
            "[project]\ndescription = \"No flask\"\ndependencies = [\"Django>=5\"]\n",
        ),
        ("api/orders.py", "def order():\n    total = 1\n    return total\n"),
        ("web/README.md", "The pages that buyers see. More.\n"),
        (
            "web/package.json",
            "{\n\"scripts\": { \"a\": \"next\" },\n\"dependencies\": { \"vue\": \"3\", \"koa\": \"2\" }\n}",
        ),
        ("web/basket.js", code),
        ("web/fixture.js", "require('express')().get('/a', function a() {});\n"),
        ("examples/demo/package.json", "{ \"dependencies\": { \"react\": \"19\" } }"),
        ("examples/demo/demo.js", code),
    ]);
    assert_eq!(overview.description.unwrap().text, "Shop sells books by post.");
    let frameworks = overview.frameworks.iter().map(|it| (&*it.name, it.source.line));
    assert_eq!(Vec::from_iter(frameworks), [("Django", 3), ("Koa", 3), ("Vue", 3)]);
    let parts =
        overview.parts.iter().map(|it| (&*it.path, it.frameworks.len(), it.summary.as_deref()));
    assert_eq!(
        Vec::from_iter(parts),
        [("api/", 1, None), ("web/", 2, Some("The pages that buyers see."))]
    );
}

#[test]
fn entry_points_are_what_runs_the_product_and_no_helper_or_script() {
    let main = "def main():\n    pass\n";
    let overview = overview_of(&[
        ("Procfile", "worker: python shop/consume.py\n"),
        ("manage.py", main),
        ("scripts/main.py", main),
        ("shop/consume.py", main),
        ("shop/try_it.py", main),
        ("tests/main.py", main),
        ("data/fixture.go", "package main\n\nfunc main() {}\n"),
        ("shop/management/commands/restock.py", "class Command(BaseCommand):\n    pass\n"),
        ("shop/tasks.py", "@shared_task\ndef remind():\n    '''\n    @shared_task\n    '''\n"),
        (
            "shop/urls.py",
            "from django.urls import path\nfrom shop import views\n\nurlpatterns = [path('basket/', views.basket), path('ping/', views.ping)]\n",
        ),
        (
            "shop/views.py",
            "def basket(request):\n    return render(request, 'basket.html')\n\ndef ping(request):\n    pass\n",
        ),
        ("templates/basket.html", "<p>{{ total }}</p>\n"),
    ]);
    use EntryPointKind::*;
    assert_eq!(
        entries(&overview),
        [
            (Program, "shop/consume.py"),
            (Program, "manage.py"),
            (Page, "/basket/"),
            (Job, "remind"),
            (Command, "restock")
        ]
    );
    assert_eq!((overview.route_count, overview.main_routes.len()), (2, 2));
}

#[test]
fn each_ecosystem_has_its_own_ways_in() {
    use EntryPointKind::*;
    let npm = r#"{"scripts": {"start": "npm run serve", "serve": "node lib/boot.js"}}"#;
    let go =
        "package main\n\nvar serve = &cobra.Command{\n\tUse: \"serve\",\n}\n\nfunc main() {}\n";
    let check = |files: &[(&str, &str)], expected: &[(EntryPointKind, &str)]| {
        assert_eq!(entries(&overview_of(files)), expected);
    };
    check(&[("package.json", npm), ("lib/boot.js", "listen();\n")], &[(Program, "lib/boot.js")]);
    check(&[("cmd/shop/run.go", go)], &[(Program, "cmd/shop/run.go"), (Command, "serve")]);
    check(
        &[("src/lib.rs", "pub fn add() {}\n"), ("build.rs", "fn main() {}\n")],
        &[(Library, "src/lib.rs")],
    );
    check(
        &[
            ("app/jobs/application_job.rb", "class ApplicationJob < ActiveJob::Base\nend\n"),
            ("app/jobs/mail_job.rb", "class MailJob < ApplicationJob\nend\n"),
        ],
        &[(Job, "MailJob")],
    );
    check(
        &[("Sweeper.java", "class Sweeper {\n  @Scheduled(cron = \"x\")\n  void sweep() {}\n}\n")],
        &[(Job, "sweep")],
    );
}

/// Every view logs and formats, and only some of them handle orders.
fn busy_shop() -> dowse_index::Writer {
    let view = |n: usize| {
        let order = if n < 3 { "    Order().pay()\n" } else { "" };
        let imports = "from shop.models import Order\nfrom shop.output import Logger\nfrom shop.utils import pad\n";
        let code = format!("{imports}\ndef view{n}():\n    Logger().write(pad(1))\n{order}");
        (format!("shop/view{n}.py"), code)
    };
    let views = Vec::from_iter((0..12).map(view));
    let mut files = vec![
        ("shop/models.py", "class Order:\n    def pay(self):\n        pass\n"),
        ("shop/legacy.py", "class Order:\n    pass\n"),
        ("shop/output.py", "class Logger:\n    def write(self, text):\n        pass\n"),
        ("shop/utils.py", "def pad(text):\n    return text\n"),
        ("tests/base.py", "from shop.models import Order\n\nclass OrderCase:\n    order: Order\n"),
    ];
    files.extend(views.iter().map(|(path, code)| (&**path, &**code)));
    index_of(&files)
}

#[test]
fn the_domain_is_more_central_than_what_is_called_most() {
    let index = busy_shop();
    let searcher = Searcher::new(&index);
    let central = searcher.overview().unwrap().central;
    assert_eq!((&*central[0].symbol.name, &*central[0].symbol.path), ("Order", "shop/models.py"));
    for central in central {
        let target = format!("{}:{}", central.symbol.path, central.symbol.line);
        let listed = searcher.references(&ReferencesRequest { target, mentions: false }).unwrap();
        assert_eq!(central.uses, Some(listed.references.len()));
    }
}

#[test]
fn a_question_finds_the_code_that_it_names_before_any_namesake() {
    let index = busy_shop();
    let searcher = Searcher::new(&index);
    let questions = searcher.overview().unwrap().questions;
    assert_eq!(questions[1], "What is `models.Order` responsible for?");
    for question in &questions[1..] {
        let meant = searcher.definition(question.split('`').nth(1).unwrap()).unwrap().symbols;
        let first = &search(searcher, question).hits[0].symbol;
        assert_eq!((&first.path, first.line), (&meant[0].path, meant[0].line), "{question}");
    }
}
