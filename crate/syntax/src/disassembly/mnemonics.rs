//! What an instruction of x86 or AArch64 does to the flow of control.

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Flow {
    Call,
    Jump,
    /// A jump with a condition.
    Branch,
    /// Never goes on to the next instruction.
    Stop,
    /// Fills the space between functions.
    Padding,
    /// Marks where an indirect call may land.
    Entry,
    Other,
}

const PREFIXES: &[&str] =
    &["bnd", "notrack", "rep", "repz", "lock", "data16", "cs", "ds", "addr32"];

/// The mnemonic and the operands of an instruction, without its prefixes.
pub(super) fn split(mut instruction: &str) -> (&str, &str) {
    loop {
        instruction = instruction.trim_start();
        let (word, rest) = instruction.split_once([' ', '\t']).unwrap_or((instruction, ""));
        if !PREFIXES.contains(&word) {
            return (word, rest.trim());
        }
        instruction = rest;
    }
}

/// `mnemonic` is in lower case.
pub(super) fn flow(mnemonic: &str, operands: &str) -> Flow {
    match mnemonic {
        "call" | "callq" | "calll" | "bl" | "blr" | "blx" => Flow::Call,
        "jmp" | "jmpq" | "b" | "br" => Flow::Jump,
        "cbz" | "cbnz" | "tbz" | "tbnz" => Flow::Branch,
        "ret" | "retq" | "retl" | "retn" | "retaa" | "hlt" | "ud2" | "brk" => Flow::Stop,
        "int3" | "udf" => Flow::Padding,
        "xchg" if matches!(operands, "%ax,%ax" | "ax,ax") => Flow::Padding,
        "endbr64" | "endbr32" | "paciasp" => Flow::Entry,
        "bti" if operands == "c" => Flow::Entry,
        _ if mnemonic.starts_with("nop") => Flow::Padding,
        _ if mnemonic.starts_with('j') || mnemonic.starts_with("b.") => Flow::Branch,
        _ => Flow::Other,
    }
}
