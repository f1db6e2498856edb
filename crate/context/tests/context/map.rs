use dowse_context::{MapRequest, project_map};
use dowse_index::Writer;
use dowse_search::{Searcher, Viewpoint};

use crate::project::*;

#[test]
fn the_map_has_the_purpose_entry_points_modules_and_signatures() {
    let map = project_map(shop(), &MapRequest::default()).unwrap().text;
    for expected in [
        "sends its receipts by mail",
        "program shop/main.py:5",
        "shop/outbox.py: 29 lines; calls shop/mailer.py",
        "class Outbox",
    ] {
        assert!(map.contains(expected), "{expected} in {map}");
    }
    let of_web =
        project_map(shop(), &MapRequest { path: Some("web".into()), budget: None }).unwrap();
    assert!(of_web.text.contains("addItem") && !of_web.text.contains("Outbox"));
}

#[test]
fn an_empty_index_has_no_map() {
    assert!(project_map(Searcher::new(&Writer::default()), &MapRequest::default()).is_err());
}

#[test]
fn a_folder_may_be_relative_or_absolute() {
    let code = "def show():\n    pass\n";
    let index = index_of(&[("api/app.py", code), ("app.py", code), ("web/[sku]/app.py", code)]);
    let viewpoint = Viewpoint { roots: vec!["/home/shop".into()], folder: "api".into() };
    for (folder, shown) in [
        (".", "app.py"),
        ("../web", "../web/[sku]/app.py"),
        ("web/[sku]/", "../web/[sku]/app.py"),
        ("/home/shop/web/[sku]", "../web/[sku]/app.py"),
    ] {
        let request = MapRequest { path: Some(folder.into()), budget: None };
        let map = project_map(Searcher::new(&index).seen_from(&viewpoint), &request).unwrap().text;
        assert!(map.contains("1 file,") && map.contains(&format!("\n{shown}:")), "{map}");
    }
}
