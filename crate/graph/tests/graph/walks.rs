//! The references of a symbol, and what a change to it reaches.

use dowse_graph::{Follow, LinkGraph, SymbolId, SymbolKind};

use crate::{annotation, project};

fn graph(case: &str) -> LinkGraph {
    let files = annotation::files(case);
    project::link(&files, &project::parse(&files))
}

fn symbol(graph: &LinkGraph, name: &str) -> SymbolId {
    let mut ids = graph.symbols().map(|symbol| symbol.id);
    ids.find(|&id| graph.qualified_name(id) == name).expect(name)
}

fn lines(graph: &LinkGraph, name: &str) -> Vec<u32> {
    graph.references(symbol(graph, name)).iter().map(|found| found.link.line).collect()
}

#[test]
fn a_field_has_the_uses_of_the_one_that_it_overrides() {
    let graph = graph(
        "--- Named.cs
interface INamed { string Name { get; } }
class Cat : INamed { public string Name => \"cat\"; }
class Dog : INamed { public string Name { get; set; } }
class Vet {
  string Call(INamed pet) => pet.Name;
  string Pat(Dog dog) => dog.Name;
}",
    );
    assert_eq!((lines(&graph, "Cat.Name"), lines(&graph, "Dog.Name")), (vec![5], vec![5, 6]));
}

#[test]
fn a_method_may_be_used_where_a_field_has_its_name() {
    let graph = graph(
        "--- jobs.py
class Job:
    def finish(self): pass
class Race:
    finish = 0
def later(job):
    return job.finish",
    );
    assert_eq!((lines(&graph, "Job.finish"), lines(&graph, "Race.finish")), (vec![6], vec![6]));
}

#[test]
fn a_scope_of_laravel_is_called_by_its_short_name() {
    let graph = graph(
        "--- Song.php
<?php
class Song extends Model { public function scopeMostPlayed($query) {} }
Song::mostPlayed();
Song::where('year', 1999)->mostPlayed();",
    );
    assert_eq!(lines(&graph, "Song.scopeMostPlayed"), [3, 4]);
}

#[test]
fn an_import_ends_the_walk_and_gives_way_to_any_other_use_in_its_file() {
    let graph = graph(
        "--- limits.py
LIMIT = 3
--- cart.py
from limits import LIMIT
def total():
    return LIMIT
--- script.py
from limits import LIMIT
from cart import total
total()
--- idle.py
from limits import LIMIT
--- far.py
import idle",
    );
    let steps = graph.impact(&[symbol(&graph, "LIMIT")], 5, Follow::Possible);
    let steps = steps.iter().map(|step| (step.link.file, step.link.kind.as_str(), step.hops));
    assert_eq!(Vec::from_iter(steps), [(1, "read", 1), (3, "import", 1), (2, "call", 2)]);
}

#[test]
fn a_key_within_a_function_is_a_symbol_only_if_it_is_used() {
    let graph = graph(
        "--- mail.ts
type Options = { retries: number };
function send(to: string) {
  const letter = { to, body: to, headers: { from: to } };
  return letter.body;
}",
    );
    let fields = graph.symbols().filter(|symbol| symbol.kind == SymbolKind::Field);
    assert_eq!(Vec::from_iter(fields.map(|symbol| symbol.name)), ["retries", "body"]);
}
