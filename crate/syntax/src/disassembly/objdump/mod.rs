//! The output of `objdump -d`, from GNU or LLVM, in either syntax.

mod boundaries;
mod lines;

use dowse_types::{Addresses, Lines, Source};

use self::lines::{Block, Dump, Instruction};
use super::{Routine, mnemonics::Flow};

pub(super) fn routines(source: &Source) -> Vec<Routine> {
    let dump = Dump::read(source);
    let starts = boundaries::evident_starts(&dump.blocks);
    let mut found: Vec<(Routine, &[Instruction<'_>])> = Vec::new();
    for block in &dump.blocks {
        let functions = match block.is_stripped() {
            true => boundaries::functions(&block.instructions, &starts),
            false => vec![&block.instructions[..]],
        };
        found.extend(functions.into_iter().filter_map(|code| Some((routine(block, code)?, code))));
    }

    let mut by_address: Vec<(Addresses, String)> = found
        .iter()
        .filter_map(|(routine, _)| Some((routine.addresses?, routine.name.clone())))
        .collect();
    by_address.sort_by_key(|(addresses, _)| addresses.start);
    let name_at = |address: u64| {
        let before = by_address.partition_point(|(addresses, _)| addresses.start <= address);
        let (addresses, name) = &by_address[before.checked_sub(1)?];
        addresses.contains(address).then_some((addresses.start, name.as_str()))
    };
    let finish = |(mut routine, code): (Routine, &[Instruction<'_>])| {
        for instruction in code {
            let callee = callee(instruction, &routine, name_at);
            routine.calls.extend(callee.map(|callee| (instruction.line, callee)));
            routine.strings.extend(instruction.data.and_then(|address| dump.string_at(address)));
        }
        routine
    };
    found.into_iter().map(finish).collect()
}

fn routine(block: &Block<'_>, code: &[Instruction<'_>]) -> Option<Routine> {
    let (first, last) = (code.first()?, code.last()?);
    let has_label = first.line == block.instructions[0].line;
    let name = match has_label && block.names_a_function() {
        true => bare_name(block.label).to_owned(),
        false => format!("sub_{:x}", first.address),
    };
    let name_line = if has_label { block.line } else { first.line };
    Some(Routine {
        name,
        lines: Lines::new(name_line, last.last_line),
        name_line,
        addresses: Some(Addresses { start: first.address, end: last.end().max(first.address) }),
        is_stub: block.is_stub,
        ..Routine::default()
    })
}

/// The function that `instruction` calls, or leaves `caller` for.
fn callee<'a>(
    instruction: &Instruction<'_>,
    caller: &Routine,
    name_at: impl Fn(u64) -> Option<(u64, &'a str)>,
) -> Option<String> {
    let is_call = instruction.flow == Flow::Call;
    if !is_call && !matches!(instruction.flow, Flow::Jump | Flow::Branch) {
        return None;
    }
    if let Some(symbol) = instruction.symbol.map(bare_name).filter(|name| !name.starts_with('.')) {
        return (is_call || symbol != caller.name).then(|| symbol.to_owned());
    }
    let target = instruction.target?;
    match name_at(target) {
        // A call that is not yet linked points into its own function, and is no recursion.
        Some((start, name)) if start == target && (is_call || name != caller.name) => {
            Some(name.to_owned())
        }
        None if is_call && !caller.addresses?.contains(target.saturating_sub(1)) => {
            Some(format!("sub_{target:x}"))
        }
        _ => None,
    }
}

/// `puts` for `puts@plt`, and `open` for the demangled `io::File::open(char const*)`.
fn bare_name(symbol: &str) -> &str {
    let symbol = symbol.strip_prefix("(anonymous namespace)::").unwrap_or(symbol);
    let head = symbol.split(['@', '(']).next().unwrap_or(symbol);
    let last = head.rsplit_once(">::").map_or(head, |(_, last)| last);
    let last = last.split('<').next().unwrap_or(last);
    last.rsplit([':', ' ']).next().filter(|name| !name.is_empty()).unwrap_or(symbol)
}
