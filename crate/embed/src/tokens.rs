//! From text to token ids.

use tokenizers::TruncationParams;

use crate::Error;

/// The length at which a text is cut, special tokens included.
pub const MAX_TOKENS: usize = 256;

/// Far more than [`MAX_TOKENS`] take up, so that a huge text costs no more than a long one.
const MAX_BYTES: usize = 32 * MAX_TOKENS;

pub(crate) struct Tokenizer(tokenizers::Tokenizer);

impl Tokenizer {
    pub fn load(json: &[u8]) -> Result<Self, Error> {
        let json = json.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(json);
        let mut tokenizer = tokenizers::Tokenizer::from_bytes(json).map_err(explain)?;
        // The file's own settings pad and cut every text to one length.
        let truncation = TruncationParams { max_length: MAX_TOKENS, ..Default::default() };
        tokenizer.with_padding(None).with_truncation(Some(truncation)).map_err(explain)?;
        Ok(Self(tokenizer))
    }

    pub fn encode(&self, text: &str) -> Result<Vec<u32>, Error> {
        let text = &text[..text.floor_char_boundary(MAX_BYTES)];
        Ok(self.0.encode_fast(text, true).map_err(explain)?.get_ids().to_vec())
    }
}

fn explain(error: tokenizers::Error) -> Error {
    Error::Tokenizer(error.to_string())
}
