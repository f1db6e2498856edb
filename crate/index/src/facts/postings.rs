//! A segment's keyword index: sorted terms, and for each the chunks that have it.

use std::ops::Range;

use dowse_types::words::identifiers;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::terms::{self, Terms};
use crate::Result;
use crate::error::check;
use crate::store::codec;

/// Where a term stands in a chunk. For a file's own chunk, `name` is the file's and `owner` its
/// folders'.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Occurrences {
    pub name: bool,
    pub owner: bool,
    /// At most 3.
    pub signature: u8,
    /// At most 3.
    pub doc: u8,
    /// In all of the chunk's own lines, with signature and doc.
    pub body: u8,
}

/// How many words a chunk's fields have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lengths {
    pub name: u32,
    pub doc: u32,
    pub body: u32,
}

/// The most that two bits count. As a body's count, it means that a byte with the real one follows.
const MANY: u8 = 3;

impl Occurrences {
    fn write(self, bytes: &mut Vec<u8>) {
        let counts = [self.signature, self.doc, self.body].map(|count| count.min(MANY));
        let flags = u8::from(self.name) | u8::from(self.owner) << 1;
        bytes.push(flags | counts[0] << 2 | counts[1] << 4 | counts[2] << 6);
        if self.body >= MANY {
            bytes.push(self.body);
        }
    }

    fn read(bytes: &mut &[u8]) -> Option<Self> {
        let packed = *bytes.split_off_first()?;
        Some(Self {
            name: packed & 1 != 0,
            owner: packed & 2 != 0,
            signature: packed >> 2 & MANY,
            doc: packed >> 4 & MANY,
            body: if packed >> 6 == MANY { *bytes.split_off_first()? } else { packed >> 6 },
        })
    }
}

/// The chunks that have one term, ascending.
pub(crate) struct Postings<'a> {
    bytes: &'a [u8],
    chunk: u32,
}

impl<'a> Postings<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, chunk: 0 }
    }
}

impl Iterator for Postings<'_> {
    type Item = (u32, Occurrences);

    fn next(&mut self) -> Option<Self::Item> {
        let gap;
        (gap, self.bytes) = postcard::take_from_bytes::<u32>(self.bytes).ok()?;
        self.chunk = self.chunk.checked_add(gap)?;
        Some((self.chunk, Occurrences::read(&mut self.bytes)?))
    }
}

pub(crate) struct Dictionary {
    /// The sorted terms, each followed by a line end.
    text: String,
    /// Where each term and its postings start, and after the last, where they end.
    starts: Vec<(u32, u32)>,
}

impl Dictionary {
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        let (text, sizes): (String, Vec<u32>) = codec::unpack(bytes)?;
        let mut starts = Vec::with_capacity(sizes.len() + 1);
        let mut postings_end = 0u32;
        starts.push((0, 0));
        for (line_end, size) in memchr::memchr_iter(b'\n', text.as_bytes()).zip(&sizes) {
            postings_end = postings_end.saturating_add(*size);
            starts.push((line_end as u32 + 1, postings_end));
        }
        check(starts.len() == sizes.len() + 1, "a term is missing")?;
        Ok(Self { text, starts })
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn term(&self, at: usize) -> &str {
        &self.text[self.starts[at].0 as usize..self.starts[at + 1].0 as usize - 1]
    }

    pub fn postings_range(&self, at: usize) -> Range<usize> {
        self.starts[at].1 as usize..self.starts[at + 1].1 as usize
    }

    pub fn find(&self, term: &str) -> Option<usize> {
        self.starting_with(term).next().filter(|&at| self.term(at) == term)
    }

    pub fn starting_with(&self, prefix: &str) -> impl Iterator<Item = usize> {
        let starts = &self.starts[..self.starts.len() - 1];
        let from = |start: u32| &self.text.as_bytes()[start as usize..];
        let is_before = |start: u32| {
            let term = from(start).iter().take_while(|&&byte| byte != b'\n');
            term.lt(prefix.as_bytes())
        };
        let first = starts.partition_point(|&(start, _)| is_before(start));
        (first..starts.len()).take_while(move |&at| self.term(at).starts_with(prefix))
    }

    pub fn containing(&self, part: &str) -> impl Iterator<Item = usize> {
        let end = self.starts[self.starts.len() - 1].0 as usize;
        memchr::memmem::find_iter(&self.text.as_bytes()[..end], part)
            .filter(move |&offset| offset < end)
            .map(|offset| self.starts.partition_point(|&(start, _)| start as usize <= offset) - 1)
    }
}

pub(super) struct Fields<'a> {
    /// The chunk's name, if that is a symbol of the program.
    pub symbol: Option<&'a str>,
    pub name: &'a str,
    pub owner: &'a str,
    pub signature: &'a str,
    pub doc: &'a str,
    pub body: &'a str,
}

#[derive(Default)]
pub(super) struct PostingsWriter {
    /// The terms of each identifier, and how many are its parts. Stemming is the costly step.
    known: FxHashMap<Box<str>, (Box<[u32]>, u32)>,
    numbers: FxHashMap<String, u32>,
    lists: Vec<List>,
    /// The terms of the chunk being added.
    touched: Vec<u32>,
    next_chunk: u32,
}

#[derive(Default)]
struct List {
    bytes: Vec<u8>,
    last_chunk: u32,
    current: Occurrences,
}

impl PostingsWriter {
    pub fn add(&mut self, fields: Fields) -> Lengths {
        if let Some(symbol) = fields.symbol.filter(|symbol| !symbol.contains('\n')) {
            let term = self.number(terms::of_symbol(symbol));
            self.lists[term as usize].current.name = true;
            self.touched.push(term);
        }
        self.count(fields.owner, |at| at.owner = true);
        self.count(fields.signature, |at| at.signature = at.signature.saturating_add(1));
        let lengths = Lengths {
            name: self.count(fields.name, |at| at.name = true),
            doc: self.count(fields.doc, |at| at.doc = at.doc.saturating_add(1)),
            body: self.count(fields.body, |at| at.body = at.body.saturating_add(1)),
        };
        for term in self.touched.drain(..) {
            let list = &mut self.lists[term as usize];
            let mut gap = [0; 5];
            let gap = postcard::to_slice(&(self.next_chunk - list.last_chunk), &mut gap);
            list.bytes.extend_from_slice(gap.expect("five bytes hold any u32"));
            std::mem::take(&mut list.current).write(&mut list.bytes);
            list.last_chunk = self.next_chunk;
        }
        self.next_chunk += 1;
        lengths
    }

    /// The dictionary, and all postings in its order.
    pub fn finish(self) -> (Vec<u8>, Vec<u8>) {
        let mut terms: Vec<(String, u32)> = self.numbers.into_iter().collect();
        terms.sort_unstable();
        let (mut text, mut sizes, mut postings) = (String::new(), Vec::new(), Vec::new());
        for (term, number) in &terms {
            let bytes = &self.lists[*number as usize].bytes;
            text.extend([term, "\n"]);
            sizes.push(bytes.len() as u32);
            postings.extend_from_slice(bytes);
        }
        (codec::pack(&(text, sizes)), postings)
    }

    /// Calls `mark` for each term in `text`, and returns the number of its words.
    fn count(&mut self, text: &str, mark: impl Fn(&mut Occurrences)) -> u32 {
        let mut length = 0;
        for identifier in identifiers(text) {
            let (terms, parts) = match self.known.get(identifier) {
                Some(known) => known,
                None => {
                    let Terms { parts, whole } = Terms::of(identifier);
                    let count = parts.len() as u32;
                    let terms = parts.into_iter().chain(whole).map(|t| self.number(t)).collect();
                    self.known.entry(identifier.into()).or_insert((terms, count))
                }
            };
            length += parts;
            for &term in terms {
                let current = &mut self.lists[term as usize].current;
                if *current == Occurrences::default() {
                    self.touched.push(term);
                }
                mark(current);
            }
        }
        length
    }

    fn number(&mut self, term: String) -> u32 {
        *self.numbers.entry(term).or_insert_with(|| {
            self.lists.push(List::default());
            self.lists.len() as u32 - 1
        })
    }
}
