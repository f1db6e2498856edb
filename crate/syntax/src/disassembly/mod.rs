//! Reads what disassemblers and decompilers make of a binary.

mod decompiled;
mod ida;
mod mnemonics;
mod objdump;

use dowse_types::{
    Addresses, ChunkKind, DisassembledFunction, Lines, References, Source, closes_block,
};
use rustc_hash::FxHashMap;

pub(crate) use self::decompiled::annotate as annotate_decompiled;
use crate::{
    cards,
    layout::{Piece, Sketch},
    text,
};

/// A function of the binary.
#[derive(Default)]
struct Routine {
    name: String,
    lines: Lines,
    name_line: u32,
    addresses: Option<Addresses>,
    /// The line of each call or tail jump, and the name that it goes to.
    calls: Vec<(u32, String)>,
    strings: Vec<String>,
    /// It only jumps on to an imported function.
    is_stub: bool,
}

pub(crate) fn objdump(source: &Source) -> (Sketch, References) {
    assemble(objdump::routines(source), source)
}

pub(crate) fn ida(source: &Source) -> (Sketch, References) {
    assemble(ida::routines(source), source)
}

fn assemble(routines: Vec<Routine>, source: &Source) -> (Sketch, References) {
    let mut pieces: Vec<Piece> = Vec::new();
    for (routine, card) in routines.iter().zip(cards(&routines)) {
        let Routine { lines, name_line, addresses, .. } = *routine;
        if routine.is_stub {
            add_stub(&mut pieces, routine);
            continue;
        }
        let mut piece = Piece::named(ChunkKind::Function, lines, &routine.name);
        let chunk = &mut piece.chunk;
        (chunk.name_line, chunk.declaration) = (name_line, Lines::new(name_line, name_line));
        let end = lines.end - u32::from(closes_block(source.line(lines.end)));
        chunk.body = Some(Lines::new(name_line + 1, end));
        chunk.signature = match addresses {
            Some(Addresses { start, end }) => format!("{} at {start:#x}-{end:#x}", routine.name),
            None => routine.name.clone(),
        };
        (chunk.addresses, chunk.card) = (addresses, card);
        pieces.push(piece);
    }
    let functions = routines.into_iter().filter(|routine| !routine.is_stub).map(|routine| {
        DisassembledFunction { name: routine.name, line: routine.name_line, calls: routine.calls }
    });
    let all = Lines::new(1, source.line_count());
    let sketch =
        Sketch { pieces, cuts: text::cuts(source, all), prose: vec![all], ..Sketch::default() };
    (sketch, References::of_disassembly(&functions.collect::<Vec<_>>()))
}

/// Stubs in a row make one import chunk.
fn add_stub(pieces: &mut Vec<Piece>, stub: &Routine) {
    match pieces
        .last_mut()
        .map(|last| &mut last.chunk)
        .filter(|last| last.kind == ChunkKind::Import)
    {
        Some(imports) => {
            imports.lines.end = stub.lines.end;
            if let (Some(all), Some(added)) = (&mut imports.addresses, stub.addresses) {
                all.end = all.end.max(added.end);
            }
        }
        None => {
            let mut imports = Piece::unnamed(ChunkKind::Import, stub.lines);
            imports.chunk.addresses = stub.addresses;
            pieces.push(imports);
        }
    }
}

fn cards(routines: &[Routine]) -> Vec<String> {
    let defined = routines.iter().filter(|routine| !routine.is_stub);
    let mut callers: FxHashMap<&str, Vec<&str>> =
        defined.clone().map(|routine| (routine.name.as_str(), Vec::new())).collect();
    for caller in defined {
        for (_, callee) in caller.calls.iter().filter(|(_, callee)| *callee != caller.name) {
            if let Some(callers) = callers.get_mut(callee.as_str()) {
                callers.push(&caller.name);
            }
        }
    }
    // Thousands of a binary's functions may share one name, and so all of its callers.
    for names in callers.values_mut() {
        *names = cards::shortlist(names);
    }
    let card = |routine: &Routine| {
        let called = routine.calls.iter().map(|(_, name)| name.as_str());
        let (callees, imports): (Vec<_>, Vec<_>) =
            called.partition(|name| callers.contains_key(name) || Addresses::parse(name).is_some());
        let callers = callers.get(routine.name.as_str()).map_or(&[][..], Vec::as_slice);
        cards::routine_card(&routine.name, &routine.strings, &imports, &callees, callers)
    };
    routines.iter().map(card).collect()
}

/// Where a disassembly gives only starts, a function reaches up to the one that follows it.
fn extend_to_next(routines: &mut [Routine]) {
    for at in 1..routines.len() {
        if let Some(next) = routines[at].addresses
            && let Some(previous) = &mut routines[at - 1].addresses
            && previous.end < next.start
        {
            previous.end = next.start - 1;
        }
    }
}

/// The texts between double quotes in `line`.
fn quoted(line: &str) -> Vec<String> {
    let mut strings = Vec::new();
    let mut open = None;
    let mut bytes = line.bytes().enumerate();
    while let Some((at, byte)) = bytes.next() {
        match (byte, open) {
            (b'\\', _) => _ = bytes.next(),
            (b'"', None) => open = Some(at + 1),
            (b'"', Some(start)) => {
                strings.push(line[start..at].to_owned());
                open = None;
            }
            _ => {}
        }
    }
    strings
}

/// The range from a name such as `sub_401000` to the last label such as `loc_401020` in `text`.
fn addresses_by_labels(start: Option<u64>, text: &str) -> Option<Addresses> {
    let labels = text.lines().filter_map(|line| line.trim_start().split_once(':'));
    let labels = labels.filter(|(label, _)| label.contains('_'));
    let labels: Vec<u64> = labels.filter_map(|(label, _)| Addresses::parse(label)).collect();
    let start = start.or(labels.iter().copied().min())?;
    Some(Addresses { start, end: labels.into_iter().fold(start, u64::max) })
}
