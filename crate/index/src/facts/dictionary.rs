//! A segment's sorted terms, in pages. A lookup reads one page of them, and that term's postings.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::postings::Postings;
use crate::error::check;
use crate::store::{BlobReader, Bytes, codec};
use crate::{Error, Result};

/// Enough to compress well, and few enough to inflate in a tenth of a millisecond.
const PAGE_TERMS: usize = 1_024;

pub(crate) struct Dictionary {
    blob: Arc<BlobReader>,
    /// A section for each page of terms starts here. One for each page's postings follows those.
    first_section: usize,
    first_terms: Arc<[String]>,
    pages: Vec<OnceLock<Page>>,
}

#[derive(Default)]
struct Page {
    /// The terms, each followed by a line end.
    text: String,
    /// Where each term and its postings end.
    ends: Vec<(u32, u32)>,
}

#[derive(Clone, Copy)]
pub(crate) struct Term<'a> {
    pub text: &'a str,
    page: usize,
    at: usize,
}

impl Dictionary {
    /// The first term of each page, and the sections. `terms` are sorted, each with its postings.
    pub(super) fn write(terms: &[(String, Vec<u8>)]) -> (Vec<String>, Vec<Vec<u8>>) {
        let pages = terms.chunks(PAGE_TERMS);
        let packed = pages.clone().map(|page| {
            let text: String = page.iter().flat_map(|(term, _)| [term, "\n"]).collect();
            let sizes: Vec<u32> = page.iter().map(|(_, postings)| postings.len() as u32).collect();
            codec::pack(&(text, sizes))
        });
        let postings = pages.clone().map(|page| {
            page.iter().map(|(_, postings)| &postings[..]).collect::<Vec<_>>().concat()
        });
        (pages.map(|page| page[0].0.clone()).collect(), packed.chain(postings).collect())
    }

    pub(super) fn open(
        blob: Arc<BlobReader>,
        first_section: usize,
        first_terms: Arc<[String]>,
    ) -> Self {
        let pages = first_terms.iter().map(|_| OnceLock::new()).collect();
        Self { blob, first_section, first_terms, pages }
    }

    /// Reads every page, so that a bad one is a fault now.
    pub(super) fn verify(&self) {
        (0..self.pages.len()).for_each(|page| _ = self.page(page));
    }

    pub fn find(&self, text: &str) -> Option<Term<'_>> {
        let page = self.pages_up_to(text).checked_sub(1)?;
        let terms = self.page(page);
        let at = terms.count_before(text);
        (at < terms.ends.len()).then(|| terms.term(page, at)).filter(|term| term.text == text)
    }

    pub fn starting_with(&self, prefix: &str) -> impl Iterator<Item = Term<'_>> {
        let later = self.pages_up_to(prefix);
        let matching = self.first_terms[later..].partition_point(|term| term.starts_with(prefix));
        (later.saturating_sub(1)..later + matching).flat_map(move |page| {
            let terms = self.page(page);
            let rest =
                (terms.count_before(prefix)..terms.ends.len()).map(move |at| terms.term(page, at));
            rest.take_while(move |term| term.text.starts_with(prefix))
        })
    }

    /// A term comes once for each time that it has `part`.
    pub fn containing(&self, part: &str) -> Vec<Term<'_>> {
        let (finder, mut found) = (memchr::memmem::Finder::new(part), Vec::new());
        for page in 0..self.pages.len() {
            let terms = self.page(page);
            let around = |offset| terms.ends.partition_point(|&(end, _)| end as usize <= offset);
            let places = finder.find_iter(terms.text.as_bytes()).map(around);
            found.extend(places.filter(|&at| at < terms.ends.len()).map(|at| terms.term(page, at)));
        }
        found
    }

    /// They number chunks through the segment.
    pub fn postings(&self, Term { page, at, .. }: Term) -> Postings<Bytes> {
        let bytes = self.blob.part(self.postings_section(page), self.page(page).postings(at));
        Postings::new(self.blob.state.or_fault(bytes).unwrap_or_default())
    }

    /// Visits every term in order, with its postings.
    pub fn for_each(&self, mut visit: impl FnMut(&str, Postings<&[u8]>)) {
        for page in 0..self.pages.len() {
            let (terms, end) = (self.page(page), self.postings_section(self.pages.len()));
            let read = self.blob.section_in_series(self.postings_section(page), end);
            let Some(postings) = self.blob.state.or_fault(read) else { return };
            for at in 0..terms.ends.len() {
                visit(terms.term(page, at).text, Postings::new(&postings[terms.postings(at)]));
            }
        }
    }

    /// How many pages start with `text` or before it.
    fn pages_up_to(&self, text: &str) -> usize {
        self.first_terms.partition_point(|first| first.as_str() <= text)
    }

    fn postings_section(&self, page: usize) -> usize {
        self.first_section + self.pages.len() + page
    }

    fn page(&self, at: usize) -> &Page {
        self.pages[at]
            .get_or_init(|| self.blob.state.or_fault(self.read_page(at)).unwrap_or_default())
    }

    fn read_page(&self, at: usize) -> Result<Page> {
        let packed =
            self.blob.section_in_series(self.first_section + at, self.postings_section(0))?;
        let (text, sizes): (String, Vec<u32>) =
            codec::decode(&self.blob.state.inflate_to_keep(&packed)?)?;
        let (mut ends, mut end) = (Vec::with_capacity(sizes.len()), 0u32);
        for (line_end, size) in memchr::memchr_iter(b'\n', text.as_bytes()).zip(&sizes) {
            end = end.checked_add(*size).ok_or_else(|| Error::damaged("postings are too long"))?;
            ends.push((line_end as u32 + 1, end));
        }
        let has_postings = end as usize == self.blob.section_size(self.postings_section(at))?;
        check(ends.len() == sizes.len() && has_postings, "a term is missing")?;
        Ok(Page { text, ends })
    }
}

impl Page {
    fn starts(&self, at: usize) -> (u32, u32) {
        at.checked_sub(1).map_or((0, 0), |before| self.ends[before])
    }

    fn text_range(&self, at: usize) -> Range<usize> {
        self.starts(at).0 as usize..self.ends[at].0 as usize - 1
    }

    fn term(&self, page: usize, at: usize) -> Term<'_> {
        Term { text: &self.text[self.text_range(at)], page, at }
    }

    fn postings(&self, at: usize) -> Range<usize> {
        self.starts(at).1 as usize..self.ends[at].1 as usize
    }

    /// How many terms sort before `text`.
    fn count_before(&self, text: &str) -> usize {
        let (mut low, mut high) = (0, self.ends.len());
        while low < high {
            let middle = low.midpoint(high);
            if self.text.as_bytes()[self.text_range(middle)] < *text.as_bytes() {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        low
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::Blob;

    #[test]
    fn lookups_across_pages_agree_with_a_scan() {
        let mut all: Vec<String> = (0..3 * PAGE_TERMS + 5).map(|n| (n * 3).to_string()).collect();
        all.sort();
        // One posting each, whose chunk tells the term.
        let posting = |term: &str| [codec::encode(&term.parse::<u32>().unwrap()), vec![1]].concat();
        let terms: Vec<_> = all.iter().map(|term| (term.clone(), posting(term))).collect();
        let (first_terms, sections) = Dictionary::write(&terms);
        let blob = BlobReader::new(Blob::join(sections.iter().map(Vec::as_slice)));
        let dictionary = Dictionary::open(blob, 0, first_terms.clone().into());

        for number in 0..9_300 {
            let found = dictionary.find(&number.to_string());
            let chunk = found.map(|term| dictionary.postings(term).next().unwrap().0);
            assert_eq!(chunk, all.binary_search(&number.to_string()).is_ok().then_some(number));
        }
        let others = ["", "!", "1", "37", "9", "z"].map(String::from);
        for part in first_terms.iter().chain(&others).map(String::as_str) {
            let those =
                |has: fn(&str, &str) -> bool| all.iter().filter(move |term| has(term, part));
            let starting = dictionary.starting_with(part).map(|term| term.text);
            assert!(starting.eq(those(|term, part| term.starts_with(part))), "{part}");
            let mut containing: Vec<_> =
                dictionary.containing(part).iter().map(|t| t.text).collect();
            containing.dedup();
            assert!(containing.into_iter().eq(those(|term, part| term.contains(part))), "{part}");
        }
    }
}
