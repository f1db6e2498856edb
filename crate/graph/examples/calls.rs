use std::{path::Path, time::Instant};
use dowse_graph::*;
fn walk(root: &Path, dir: &Path, out: &mut Vec<String>) {
    for e in std::fs::read_dir(dir).unwrap().flatten() {
        let p = e.path();
        if p.is_dir() { if !["node_modules", ".git", "target", "__pycache__"].iter().any(|n| e.file_name() == *n) { walk(root, &p, out) } } else { out.push(p.strip_prefix(root).unwrap().to_string_lossy().into()) }
    }
}
fn main() {
    let args: Vec<String> = std::env::args().collect();
    if args[1] == "tree" {
        let mut p = tree_sitter::Parser::new();
        p.set_language(&dowse_grammars::find(&args[2]).unwrap().into()).unwrap();
        println!("{}", p.parse(std::fs::read_to_string(&args[3]).unwrap(), None).unwrap().root_node().to_sexp());
        return;
    }
    let root = Path::new(&args[2]);
    let mut paths = Vec::new();
    walk(root, root, &mut paths);
    paths.sort();
    let mut parser = dowse_syntax::Parser::new(dowse_grammars::find);
    let t = Instant::now();
    let (mut bytes, mut lines) = (0, 0);
    let mut told = std::collections::HashSet::new();
    let facts: Vec<_> = paths.iter().filter_map(|p| {
        if p.ends_with(".md") || p.ends_with(".map") || p.ends_with(".json") && !p.contains("package.json") && !p.contains("config") { return None }
        let text = std::fs::read_to_string(root.join(p)).ok()?;
        bytes += text.len(); lines += text.lines().count();
        let f = parser.parse(p, &text);
        if let Some(why) = &f.outline.fallback { if told.insert(why.clone()) { eprintln!("{p}: {why}") } }
        Some((p, f))
    }).collect();
    let parse = t.elapsed();
    let files: Vec<_> = facts.iter().map(|(p, f)| SourceFile { path: p, language: &f.outline.language, references: &f.references }).collect();
    let t = Instant::now();
    let g = CallGraph::build(&files);
    let link = t.elapsed();
    let size: usize = files.iter().map(|f| postcard::to_allocvec(f.references).unwrap().len()).sum();
    let mut n = [0; 3];
    let mut out = String::new();
    for c in g.calls() {
        n[c.confidence as usize] += 1;
        let to = |&t: &u32| { let s = g.symbol(t); format!("{{\"path\":{:?},\"line\":{},\"name\":{:?},\"q\":{:?}}}", files[s.file as usize].path, s.line, s.name, g.qualified_name(t)) };
        out += &format!("{{\"path\":{:?},\"line\":{},\"name\":{:?},\"confidence\":{:?},\"n\":{},\"to\":{}}}\n", files[c.file as usize].path, c.line, c.name, c.confidence.as_str(), c.targets.len(), c.targets.first().map_or("null".into(), to));
    }
    print!("{out}");
    eprintln!("{}: {lines} lines parse {parse:.1?} link {link:.1?} refs {}% graph {}% r/p/e {n:?}", root.file_name().unwrap().display(), size * 100 / bytes, postcard::to_allocvec(&g).unwrap().len() * 100 / bytes);
    if std::env::var("TOP").is_ok() { let mut s: Vec<_> = g.symbols().collect(); s.sort_by(|a, b| b.importance.total_cmp(&a.importance)); eprintln!("{:?}", s.iter().take(25).map(|s| if s.name == "" { files[s.file as usize].path.to_string() } else { g.qualified_name(s.id) }).collect::<Vec<_>>()); }
}
