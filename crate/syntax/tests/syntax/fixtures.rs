//! Each language's `fixture.*` gives the chunks in its `chunks.snap`.
//!
//! After a change of rules, run with `INSTA_UPDATE=always` and read the difference.

use dowse_types::{Chunk, ChunkKind, Outline};

use crate::support::*;

fn describe(outline: &Outline) -> String {
    let line_of = |chunk: &Chunk| {
        let parent = |at: &u32| outline.chunks[*at as usize].parent;
        let indent = "  ".repeat(std::iter::successors(chunk.parent, parent).count());
        let mut fields = vec![format!("{}-{}", chunk.lines.start, chunk.lines.end)];
        if chunk.kind.is_definition() {
            fields.push(format!("{:?}", chunk.visibility).to_lowercase());
        }
        fields.extend([chunk.kind.as_str().to_owned(), chunk.qualified_name.clone()]);
        fields.extend((!chunk.signature.is_empty()).then(|| format!("`{}`", chunk.signature)));
        fields.extend((!chunk.doc.is_empty()).then(|| format!("{:?}", chunk.doc)));
        fields.retain(|field| !field.is_empty());
        format!("{indent}{}\n", fields.join(" "))
    };
    outline.chunks.iter().map(line_of).collect()
}

#[test]
fn each_gives_its_chunks() {
    for Fixture { folder, name, text } in FIXTURES.iter() {
        let outline = parse(name, text).outline;
        // A query that does not fit its grammar shows here.
        assert_eq!(outline.fallback, None, "{name}");
        insta::with_settings!(
            { snapshot_path => folder, prepend_module_to_snapshot => false, omit_expression => true },
            { insta::assert_snapshot!("chunks", describe(&outline)) }
        );
    }
}

#[test]
fn each_grammar_has_one() {
    for grammar in dowse_grammars::GRAMMARS {
        let has_it = FIXTURES.iter().any(|fixture| fixture.folder.ends_with(grammar.name));
        assert!(has_it, "{}", grammar.name);
    }
}

#[test]
fn the_way_a_file_is_saved_changes_no_symbol_and_no_line() {
    let members = |name: &str, text: &str| {
        let chunks = parse(name, text).outline.chunks;
        let named = chunks.into_iter().filter(|c| c.kind != ChunkKind::File && !c.name.is_empty());
        Vec::from_iter(named.map(|chunk| (chunk.qualified_name, chunk.name_line, chunk.lines.end)))
    };
    let with_capital_ending = |name: &str| name.to_uppercase().replace("FIXTURE", "fixture");
    for Fixture { name, text, .. } in FIXTURES.iter() {
        let clean = members(name, text);
        for (how, name, text) in [
            ("no final newline", name.clone(), text.trim_end().to_owned()),
            ("form feeds", name.clone(), text.replace("\n\n", "\n\x0c\n")),
            ("trailing spaces", name.clone(), text.replace("\n\n", "  \n \t\n")),
            ("emoji", name.clone(), text.replace("The ", "🛒 ").replace("Holds", "👩‍💻")),
            ("another path", format!("мой код/{}", with_capital_ending(name)), text.clone()),
        ] {
            let mut found = members(&name, &text);
            found.iter_mut().for_each(|member| member.0 = member.0.replace('🛒', "The"));
            assert_eq!(found, clean, "{name} with {how}");
        }
    }
}
