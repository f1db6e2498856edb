//! Values in the column that a name heads: in SQL's `INSERT`, in CSV and in Markdown's tables.

use std::ops::Range;

use super::{Secrets, Site};
use crate::{
    dialect::Dialect,
    judge::Look,
    literal::{self, shifted},
    run, tail,
};

impl Site<'_> {
    pub fn in_column(&self, at: usize) -> Secrets {
        let before = tail(&self.reader.text[..self.name.start], 400);
        let is_cell = |marks: &[char]| {
            let lead = before.trim_end_matches([' ', '"', '`']);
            let rest = self.reader.near(self.name.end).trim_start_matches([' ', '"', '`']);
            (lead.ends_with(marks) || lead.ends_with('\n') || lead.is_empty())
                && (rest.starts_with(marks) || rest.starts_with('\n'))
        };
        if is_cell(&[',', '(', ')'])
            && let Some((statement, columns)) = before.rsplit_once('(')
            && tail(statement, 80).to_lowercase().contains("insert into")
            && !columns.contains(')')
        {
            return self.in_tuples(columns.matches(',').count());
        }
        let separator = ['|', ',', '\t'].into_iter().find(|&mark| is_cell(&[mark]));
        let is_header = |&mark: &char| match mark {
            '|' => self.reader.near(at).lines().nth(1).is_some_and(|rule| rule.contains("--")),
            _ => self.line.lead.len() == self.name.start,
        };
        match separator.filter(|_| self.dialect == Dialect::Prose).filter(is_header) {
            Some(mark) => self.in_rows(at, mark, self.line.lead.matches(mark).count()),
            None => Vec::new(),
        }
    }

    fn in_tuples(&self, column: usize) -> Secrets {
        let near = self.reader.near(self.name.end).to_ascii_lowercase();
        let Some(start) = near.find("values").map(|at| self.name.end + at + 6) else {
            return Vec::new();
        };
        let far = self.reader.far(start);
        let (mut secrets, mut at, mut depth, mut index) = (Vec::new(), 0, 0, 0);
        while let Some(c) = far[at..].chars().next() {
            match c {
                '(' => (depth, index) = (depth + 1, if depth == 0 { 0 } else { index }),
                ')' if depth > 0 => depth -= 1,
                ',' => index += usize::from(depth == 1),
                '\'' if depth > 0 => {
                    let length = run(&far[at + 1..], |c| c != '\'');
                    if index == column {
                        let least = if depth == 1 { Look::Words } else { Look::Password };
                        let value = shifted(at + 1..at + 1 + length, start);
                        secrets.extend(self.at_least(least).judged(value));
                    }
                    at = (at + length + 2).min(far.len());
                    continue;
                }
                _ if depth == 0 && !c.is_whitespace() => break,
                _ => {}
            }
            at += c.len_utf8();
        }
        self.reader.spend(at);
        secrets
    }

    fn in_rows(&self, at: usize, mark: char, column: usize) -> Secrets {
        let far = self.reader.far(at);
        let rows = literal::lines(far, run(far, |c| c != '\n')..far.len());
        let site = self.at_least(if mark == '|' { Look::Password } else { Look::Words });
        let cell = |row: Range<usize>| {
            self.reader.spend(row.len());
            let mut cells = far[row.clone()].split(mark);
            let start: usize = cells.by_ref().take(column).map(|cell| cell.len() + 1).sum();
            let cell = cells.next()?;
            let margin = [' ', '"', '`'];
            let start = at + row.start + start + cell.len() - cell.trim_start_matches(margin).len();
            Some(start..start + cell.trim_matches(margin).len())
        };
        // A second rule belongs to the next table.
        let is_rule = |row: &Range<usize>| far[row.clone()].chars().all(|c| "|-: ".contains(c));
        let rows = rows.skip(usize::from(mark == '|'));
        let rows = rows.take_while(|row| far[row.clone()].contains(mark) && !is_rule(row));
        rows.filter_map(cell).flat_map(|cell| site.judged(cell)).collect()
    }
}
