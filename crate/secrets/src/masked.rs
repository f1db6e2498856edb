use std::{fmt, ops::Deref};

use dowse_types::{Lines, Source};
use serde::Serialize;

use crate::mask_secrets;

/// Text whose secrets are hidden. Whatever sends text to a model, an agent or an endpoint takes no
/// other type.
///
/// Masking makes one. It can be cut, and joined with others, with literals and with numbers, but
/// with no other text:
///
/// ```compile_fail
/// let unmasked = String::from("hunter2");
/// dowse_secrets::masked!["password: ", unmasked.as_str()];
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(transparent)]
pub struct Masked(pub(crate) String);

/// Joins [`MaskedPart`]s.
///
/// ```
/// let line = dowse_secrets::mask_secrets("x = 1");
/// assert_eq!(dowse_secrets::masked![12_u32, "|", &line], "12|x = 1");
/// ```
#[macro_export]
macro_rules! masked {
    ($($part:expr),+ $(,)?) => {{
        let mut joined = $crate::Masked::default();
        $(joined.push($part);)+
        joined
    }};
}

/// What can be added to [`Masked`] text: more of it, a literal of the program, or a number.
pub trait MaskedPart: fmt::Display + sealed::Sealed {}

mod sealed {
    pub trait Sealed {}
}

macro_rules! masked_parts {
    ($($part:ty),+) => {$(
        impl sealed::Sealed for $part {}
        impl MaskedPart for $part {}
    )+};
}

masked_parts!(Masked, &Masked, &'static str, u32, usize);

impl Masked {
    pub fn push(&mut self, part: impl MaskedPart) {
        fmt::Write::write_fmt(&mut self.0, format_args!("{part}"))
            .expect("a string takes any text");
    }

    /// The stretch of it that `choose` picks, as in `text.slice(str::trim)`.
    pub fn slice(&self, choose: impl FnOnce(&str) -> &str) -> Self {
        Self(choose(&self.0).to_owned())
    }

    /// Vouches for `text`, which is this text respaced, or with parts left out or replaced by `…`.
    /// Anything else is masked on its own.
    pub fn abridged(&self, text: &str) -> Self {
        let mut own = self.chars();
        let mut wanted = text.chars().filter(|&c| !c.is_whitespace() && c != '…');
        match wanted.all(|wanted| own.any(|c| c == wanted)) {
            true => Self(text.to_owned()),
            false => mask_secrets(text),
        }
    }

    pub fn into_lines(self) -> MaskedLines {
        MaskedLines(Source::new(self.0))
    }

    pub fn into_string(self) -> String {
        self.0
    }
}

/// [`Masked`] text that is read by line numbers.
pub struct MaskedLines(Source);

impl MaskedLines {
    pub fn line(&self, line: u32) -> Masked {
        Masked(self.0.line(line).to_owned())
    }

    /// Those of `lines` that exist, without the last line end.
    pub fn lines(&self, lines: Lines) -> Masked {
        Masked(self.0.lines(lines).to_owned())
    }

    /// For looking at the text without copying it.
    pub fn source(&self) -> &Source {
        &self.0
    }
}

impl Deref for Masked {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Masked {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl PartialEq<&str> for Masked {
    fn eq(&self, other: &&str) -> bool {
        self.0 == *other
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_abridgement_escapes_masking() {
        let assignment = r#"password = "hunter2-swordfish""#;
        let vouched_for = Masked(format!("  {assignment}  # why\n"));
        assert_eq!(vouched_for.abridged(assignment), assignment);
        assert_eq!(vouched_for.abridged("password …"), "password …");
        assert_eq!(mask_secrets(assignment).abridged(assignment), r#"password = "[REDACTED]""#);
    }
}
