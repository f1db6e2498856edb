//! Calls that pass through libraries, wrappers and build settings, in the format of `calls.txt`.

use crate::{annotation, project};

fn check(case: &str) {
    let files = annotation::files(case);
    let actual = annotation::annotate(
        &files,
        &project::link(&files, &project::parse(&files)),
        annotation::calls,
    );
    let wrong = case.lines().zip(actual.lines()).filter(|(expected, actual)| expected != actual);
    let wrong: Vec<_> =
        wrong.map(|(expected, actual)| format!("- {expected}\n+ {actual}")).collect();
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

#[test]
fn a_library_may_hand_back_the_projects_types() {
    check(include_str!("frameworks/libraries.txt"));
}

#[test]
fn wrappers_and_stores_call_the_functions_in_them() {
    check(include_str!("frameworks/wrappers.txt"));
}

#[test]
fn imports_follow_manifests_and_bundlers() {
    check(include_str!("frameworks/imports.txt"));
}

#[test]
fn rust_values_are_followed_through_the_standard_library() {
    check(include_str!("frameworks/rust.txt"));
}

#[test]
fn a_call_to_a_kotlin_class_reaches_the_invoke_of_its_companion() {
    let text = "class Route(val id: Int) {
        companion object { operator fun invoke(path: String): Route = cached }
    }
    fun home() = Route(path)";
    let files = [("Route.kt".to_owned(), text.to_owned())];
    let graph = project::link(&files, &project::parse(&files));
    let invoke = graph.symbols_named("invoke").next().unwrap();
    let lines = Vec::from_iter(graph.callers(invoke.id).iter().map(|call| call.link.line));
    assert_eq!(lines, [4]);
}
