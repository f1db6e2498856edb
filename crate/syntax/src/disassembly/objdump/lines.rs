//! The lines of a dump: labels, instructions, relocations and the bytes of `objdump -s`.

use std::collections::BTreeMap;

use dowse_types::Source;
use rustc_hash::FxHashMap;

use crate::disassembly::mnemonics::{self, Flow};

const MAX_STRING_BYTES: usize = 200;

#[derive(Default)]
pub(super) struct Dump<'a> {
    pub blocks: Vec<Block<'a>>,
    /// The rows of the read-only sections, by address.
    constants: BTreeMap<u64, Vec<u8>>,
}

/// A label and the instructions under it.
pub(super) struct Block<'a> {
    pub label: &'a str,
    pub line: u32,
    pub instructions: Vec<Instruction<'a>>,
    pub is_stub: bool,
    is_code: bool,
}

pub(super) struct Instruction<'a> {
    pub line: u32,
    /// A long encoding or a relocation takes further lines.
    pub last_line: u32,
    pub address: u64,
    size: u64,
    pub flow: Flow,
    /// Where a direct call or jump goes.
    pub target: Option<u64>,
    /// The symbol that it names exactly, without an offset.
    pub symbol: Option<&'a str>,
    /// The address that it loads.
    pub data: Option<u64>,
}

impl Block<'_> {
    /// Without symbols, objdump labels a whole section, or all that follows an exported function.
    pub fn is_stripped(&self) -> bool {
        !self.is_stub && (!self.names_a_function() || self.label.contains("@@"))
    }

    pub fn names_a_function(&self) -> bool {
        !self.label.starts_with('.') && !has_offset(self.label) && self.label != "__text"
    }
}

impl Instruction<'_> {
    /// The address of its last byte.
    pub fn end(&self) -> u64 {
        self.address.saturating_add(self.size.saturating_sub(1))
    }
}

impl<'a> Dump<'a> {
    pub fn read(source: &'a Source) -> Self {
        let mut dump = Self::default();
        let (mut section, mut is_contents) = ("", false);
        // AArch64 loads an address in two steps, the page first.
        let mut pages = FxHashMap::default();
        for (text, line) in source.text().lines().zip(1..) {
            if let Some(name) = text.strip_prefix("Disassembly of section ") {
                (section, is_contents) = (name.trim_end_matches(':'), false);
            } else if let Some(name) = text.strip_prefix("Contents of section ") {
                (section, is_contents) = (name, true);
            } else if is_contents {
                if ["rodata", "rdata", "cstring"].iter().any(|name| section.contains(name)) {
                    dump.constants.extend(row_of_bytes(text));
                }
            } else if let Some(label) = label(text) {
                let is_stub = section.contains("plt") || section.contains("stubs");
                let is_code =
                    is_stub || section.contains("text") || matches!(section, ".init" | ".fini");
                dump.blocks.push(Block { label, line, instructions: Vec::new(), is_stub, is_code });
            } else if let Some(block) = dump.blocks.last_mut() {
                add_line(&mut block.instructions, text, line, &mut pages);
            }
        }
        // `objdump -D` disassembles data too. A raw binary has nothing but a `.data`.
        if dump.blocks.iter().any(|block| block.is_code) {
            dump.blocks.retain(|block| block.is_code);
        }
        dump
    }

    pub fn string_at(&self, address: u64) -> Option<String> {
        let (&start, row) = self.constants.range(..=address).next_back()?;
        let skipped =
            usize::try_from(address - start).ok().filter(|&skipped| skipped < row.len())?;
        let bytes = self.constants.range(start..).flat_map(|(_, row)| row).skip(skipped).copied();
        let bytes = bytes.take_while(|&byte| byte != 0).take(MAX_STRING_BYTES).collect();
        let string = String::from_utf8(bytes).ok()?;
        let is_text = string.chars().all(|c| !c.is_control() || c.is_whitespace());
        (is_text && string.len() > 2).then_some(string)
    }
}

/// The name in `0000000000001139 <main>:`.
fn label(text: &str) -> Option<&str> {
    let (address, name) = text.strip_suffix(">:")?.split_once(" <")?;
    hex(address).map(|_| name)
}

/// ` 2000 01000200 68656c6c  ....hell`
fn row_of_bytes(text: &str) -> Option<(u64, Vec<u8>)> {
    let (address, rest) = text.trim_start().split_once(' ')?;
    let digits = rest.split("  ").next()?.replace(' ', "");
    let byte = |at: usize| u8::from_str_radix(digits.get(at..at + 2)?, 16).ok();
    Some((hex(address)?, (0..digits.len()).step_by(2).map(byte).collect::<Option<_>>()?))
}

fn add_line<'a>(
    instructions: &mut Vec<Instruction<'a>>,
    text: &'a str,
    line: u32,
    pages: &mut FxHashMap<&'a str, u64>,
) -> Option<()> {
    let (address, mut rest) = text.trim_start().split_once(':')?;
    let address = hex(address).filter(|_| rest.starts_with([' ', '\t']))?;
    let mut size = 0;
    while let Some(bytes) = rest.split_whitespace().next()
        && matches!(bytes.len(), 2 | 8)
        && hex(bytes).is_some()
    {
        size += bytes.len() as u64 / 2;
        rest = &rest.trim_start()[bytes.len()..];
    }
    let (mnemonic, operands) = mnemonics::split(rest);
    if mnemonic.is_empty() || mnemonic.starts_with("R_") {
        let previous = instructions.last_mut()?;
        (previous.last_line, previous.size) = (line, previous.size + size);
        if !mnemonic.is_empty() {
            previous.symbol = operands.split(['-', '+']).next();
        }
        return Some(());
    }

    let flow = mnemonics::flow(mnemonic, operands);
    // `1030 <puts@plt>` ends either the operands or, after `#`, a comment on them.
    let (plain, annotation) = operands.split_once(" <").unwrap_or((operands, ""));
    let annotated = plain.rsplit([' ', '\t', ',']).next().and_then(hex);
    let symbol =
        annotation.rsplit_once('>').map(|(symbol, _)| symbol).filter(|name| !has_offset(name));
    let is_commented = plain.contains("# ");
    let leaves = matches!(flow, Flow::Call | Flow::Jump | Flow::Branch);
    let target = annotated.filter(|_| leaves && !is_commented);

    let mut parts = plain.split("//").next()?.split(',').map(str::trim);
    let data = match mnemonic {
        _ if leaves => None,
        "adrp" => {
            pages.insert(parts.next()?, annotated.unwrap_or_default());
            None
        }
        "add" if !is_commented => parts
            .nth(1)
            .and_then(|register| pages.get(register))
            .and_then(|page| page.checked_add(hex(parts.next()?.strip_prefix('#')?)?)),
        "adr" => annotated,
        _ if is_commented => annotated.filter(|_| mnemonic.starts_with("lea")),
        _ if mnemonic.starts_with("mov") || mnemonic.starts_with("push") => {
            parts.find_map(|part| hex(part.trim_start_matches('$').strip_prefix("0x")?))
        }
        _ => None,
    };
    instructions.push(Instruction {
        line,
        last_line: line,
        address,
        size,
        flow,
        target,
        symbol,
        data,
    });
    Some(())
}

fn has_offset(symbol: &str) -> bool {
    symbol.contains("+0x") || symbol.contains("-0x")
}

fn hex(digits: &str) -> Option<u64> {
    u64::from_str_radix(digits.strip_prefix("0x").unwrap_or(digits), 16).ok()
}
