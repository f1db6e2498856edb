//! Finds where the functions of a stripped binary start.

use std::collections::BTreeSet;

use super::lines::{Block, Instruction};
use crate::disassembly::mnemonics::Flow;

/// The addresses that something calls, points to or marks as an entry, and those that a jump
/// reaches from beyond such an address.
pub(super) fn evident_starts(blocks: &[Block<'_>]) -> BTreeSet<u64> {
    let all = || blocks.iter().flat_map(|block| &block.instructions);
    // Only these cannot be reached by running on from the instruction before.
    let mut possible = BTreeSet::new();
    let mut starts = BTreeSet::new();
    for block in blocks {
        starts.extend(block.instructions.first().map(|first| first.address));
        let mut previous = Flow::Stop;
        for instruction in block.instructions.iter().filter(|next| next.flow != Flow::Padding) {
            // The call before it may be to a function that does not return.
            if matches!(previous, Flow::Stop | Flow::Jump | Flow::Call) {
                possible.insert(instruction.address);
            }
            if instruction.flow == Flow::Entry && matches!(previous, Flow::Stop | Flow::Jump) {
                starts.insert(instruction.address);
            }
            previous = instruction.flow;
        }
    }
    starts.extend(all().filter(|call| call.flow == Flow::Call).filter_map(|call| call.target));
    starts.extend(all().filter_map(|load| load.data).filter(|data| possible.contains(data)));

    let leaves_function = |jump: &Instruction<'_>| {
        let target = jump.target.filter(|to| jump.flow == Flow::Jump && possible.contains(to))?;
        let (low, high) = (jump.address.min(target), jump.address.max(target));
        starts.range(low..=high).any(|&start| start > low).then_some(target)
    };
    let tail_called: Vec<u64> = all().filter_map(leaves_function).collect();
    starts.extend(tail_called);
    starts
}

/// Cuts `code` at the evident starts, and wherever no jump ties one stretch to the next.
pub(super) fn functions<'a, 'text>(
    code: &'a [Instruction<'text>],
    starts: &BTreeSet<u64>,
) -> Vec<&'a [Instruction<'text>]> {
    code.chunk_by(|_, next| !starts.contains(&next.address)).flat_map(untied).collect()
}

fn untied<'a, 'text>(mut code: &'a [Instruction<'text>]) -> Vec<&'a [Instruction<'text>]> {
    // The targets of a jump through a table are not in the disassembly.
    if code
        .iter()
        .any(|jump| jump.flow == Flow::Jump && jump.target.is_none() && jump.symbol.is_none())
    {
        return vec![code];
    }
    // For each instruction, how many more jumps pass over its start than over the one before.
    let mut ties = vec![0_i32; code.len() + 1];
    for (from, jump) in code.iter().enumerate() {
        let target = jump.target.filter(|_| matches!(jump.flow, Flow::Jump | Flow::Branch));
        let to = target.and_then(|target| code.binary_search_by_key(&target, |to| to.address).ok());
        // A jump back to the very start may be a tail call from the next function.
        if let Some(to) = to.filter(|&to| to > 0) {
            ties[from.min(to) + 1] += 1;
            ties[from.max(to) + 1] -= 1;
        }
    }
    let mut lengths = Vec::new();
    let (mut passing, mut has_ended, mut start) = (0, false, 0);
    for (at, instruction) in code.iter().enumerate() {
        passing += ties[at];
        if instruction.flow != Flow::Padding {
            if has_ended && passing == 0 {
                lengths.push(at - std::mem::replace(&mut start, at));
            }
            has_ended = matches!(instruction.flow, Flow::Stop | Flow::Jump);
        }
    }
    lengths.push(code.len() - start);
    lengths.into_iter().filter_map(|length| code.split_off(..length)).collect()
}
