//! IDA's `.asm` files, and its `.lst` files, which put an address before each line.

use dowse_types::{Addresses, Lines, Source};
use rustc_hash::FxHashSet;

use super::{
    Routine, addresses_by_labels, extend_to_next,
    mnemonics::{self, Flow},
    quoted,
};

const BANNER: &str = "R O U T I N E";
/// What may stand between a call's mnemonic and its target.
const QUALIFIERS: &[&str] = &["short", "near", "far", "ptr", "large", "dword", "qword"];
const IMPORT_PREFIXES: &[&str] = &["cs:", "ds:", "__imp_", "."];

struct Row<'a> {
    address: Option<u64>,
    code: &'a str,
    comment: &'a str,
}

pub(super) fn routines(source: &Source) -> Vec<Routine> {
    let mut routines = Vec::new();
    let mut open = None::<Routine>;
    for (text, line) in source.text().lines().zip(1..) {
        let row = Row::read(text);
        let mut words = row.code.split_whitespace();
        let (first, second) = (words.next().unwrap_or(""), words.next().unwrap_or(""));
        let is_proc = second.eq_ignore_ascii_case("proc");
        let is_waiting = open.as_ref().is_some_and(|routine| routine.name.is_empty());
        if row.comment.contains(BANNER) || (is_proc && !is_waiting) {
            let new = Routine { lines: Lines::new(line, line), ..Routine::default() };
            routines.extend(open.replace(new));
        }
        let Some(routine) = &mut open else { continue };
        routine.add(&row, line);
        if !routine.name.is_empty() {
            routine.calls.extend(target(row.code).map(|name| (line, name.to_owned())));
        } else if is_proc || (!first.is_empty() && second.is_empty()) {
            // Only x86 has `proc`; elsewhere the name stands alone after the banner.
            (routine.name, routine.name_line) = (first.trim_end_matches(':').to_owned(), line);
        }
        if second.eq_ignore_ascii_case("endp") || row.comment.trim().starts_with("End of function")
        {
            routines.extend(open.take());
        }
    }
    routines.extend(open);
    routines.retain(|routine| !routine.name.is_empty());
    if routines.iter().all(|routine| routine.addresses.is_none()) {
        for routine in &mut routines {
            let start = Addresses::parse(&routine.name);
            routine.addresses = addresses_by_labels(start, source.lines(routine.lines));
        }
        extend_to_next(&mut routines);
    }
    keep_calls_of_functions(&mut routines, source);
    routines
}

impl<'a> Row<'a> {
    fn read(text: &'a str) -> Self {
        // `.text:00401000 push ebp`
        let (first, rest) = text.split_once([' ', '\t']).unwrap_or((text, ""));
        let digits =
            first.rsplit_once(':').map(|(_, digits)| digits).filter(|digits| digits.len() >= 4);
        let address = digits.and_then(|digits| u64::from_str_radix(digits, 16).ok());
        let mut text = if address.is_some() { rest } else { text };
        // A disassembly may show each instruction's bytes.
        while address.is_some()
            && let Some((byte, rest)) = text.split_once([' ', '+'])
            && byte.len() == 2
            && u8::from_str_radix(byte, 16).is_ok()
        {
            text = rest;
        }
        let (code, comment) = text.split_once(';').unwrap_or((text, ""));
        Self { address, code, comment }
    }
}

impl Routine {
    fn add(&mut self, row: &Row<'_>, line: u32) {
        if !(row.code.trim().is_empty() && row.comment.is_empty()) {
            self.lines.end = line;
        }
        if let Some(address) = row.address {
            let addresses =
                self.addresses.get_or_insert(Addresses { start: address, end: address });
            addresses.end = addresses.end.max(address);
        }
        self.is_stub |= row.comment.contains("Attributes:") && row.comment.contains("thunk");
        if !row.code.trim().is_empty() {
            self.strings.extend(quoted(row.comment));
        }
    }
}

/// The name that a call or jump goes to.
fn target(code: &str) -> Option<&str> {
    let (mnemonic, operands) = mnemonics::split(code);
    let flow = mnemonics::flow(&mnemonic.to_ascii_lowercase(), operands);
    let operand = operands.rsplit(',').next()?;
    let operand = operand.split_whitespace().find(|word| !QUALIFIERS.contains(word))?;
    let name = IMPORT_PREFIXES.iter().fold(operand, |name, prefix| name.trim_start_matches(prefix));
    let is_name = !name.contains(['[', '+', '*']) && !name.starts_with('$') && !is_register(name);
    (matches!(flow, Flow::Call | Flow::Jump | Flow::Branch) && is_name).then_some(name)
}

fn is_register(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let Some(rest) = name.strip_prefix(['e', 'r', 'x']) else { return name == "lr" };
    ["ax", "bx", "cx", "dx", "si", "di", "bp"].contains(&rest) || rest.parse::<u8>().is_ok()
}

/// Drops the jumps to labels, and names a call to a thunk after the import behind it.
fn keep_calls_of_functions(routines: &mut [Routine], source: &Source) {
    let is_label = |name: &str| {
        ["loc_", "locret_", "def_", "off_", "dword_", "qword_"].iter().any(|p| name.starts_with(p))
    };
    let stubs = routines.iter().filter(|routine| routine.is_stub);
    let stubs: FxHashSet<String> = stubs.map(|stub| stub.name.clone()).collect();
    for routine in routines {
        let rows = source.lines(routine.lines).lines().map(Row::read);
        let labels: FxHashSet<&str> =
            rows.filter_map(|row| row.code.trim().strip_suffix(':')).collect();
        routine.calls.retain(|(_, name)| !is_label(name) && !labels.contains(name.as_str()));
        for (_, name) in routine.calls.iter_mut().filter(|(_, name)| stubs.contains(name)) {
            *name = name.strip_prefix("j_").or(name.strip_prefix('_')).unwrap_or(name).to_owned();
        }
    }
}
