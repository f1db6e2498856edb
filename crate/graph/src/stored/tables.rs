//! The section with the tables.

use crate::columns::{Decoder, Encoder};
use crate::{Copies, Table};

pub(super) fn encode(tables: &[Table]) -> Vec<u8> {
    let all = || tables.iter().flat_map(|table| std::iter::once(&table.own).chain(&table.columns));
    let mut section = Encoder::default();
    section.column(tables.iter().map(|table| table.columns.len() as u32));
    let lengths = all().flat_map(|it| [it.names.len(), it.schema.len(), it.models.len()]);
    section.column(lengths.map(|length| length as u32));
    section.texts(all().flat_map(|it| &it.names).map(String::as_str));
    section.gaps(all().flat_map(Copies::all));
    section.0
}

pub(super) fn decode(bytes: &[u8]) -> Vec<Table> {
    let mut section = Decoder(bytes);
    let (column_counts, lengths) = (section.column(), section.column());
    let (texts, mut symbols) = (section.texts(), section.gaps().into_iter());
    let mut names = (0..).map(|at| texts.get(at).to_owned());
    let mut all = lengths.chunks_exact(3).map(|lengths| Copies {
        names: names.by_ref().take(lengths[0] as usize).collect(),
        schema: symbols.by_ref().take(lengths[1] as usize).collect(),
        models: symbols.by_ref().take(lengths[2] as usize).collect(),
    });
    let table = |count: u32| Table {
        own: all.next().unwrap_or_default(),
        columns: all.by_ref().take(count as usize).collect(),
    };
    column_counts.into_iter().map(table).collect()
}
