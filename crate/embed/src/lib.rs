//! From text to vector.
//!
//! `tokenizers` cuts the text, and tract loads and runs the ONNX graph, with our own operators
//! where `rewrite` recognises it. This crate does no I/O and starts no threads: a host that has
//! several cores shares one [`Embedder`] between them.

mod network;
mod rewrite;
mod tokens;

pub use dowse_kernels::Kernel;
use dowse_types::Vector;

use network::Network;
pub use tokens::MAX_TOKENS;
use tokens::Tokenizer;

/// A sentence model and its tokenizer, ready to run.
pub struct Embedder {
    tokenizer: Tokenizer,
    network: Network,
    dimensions: usize,
}

/// Why a model cannot be used. Each message is complete without a chain of causes.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the model's tokenizer.json cannot be used: {0}")]
    Tokenizer(String),
    #[error("the model file is corrupt or not an ONNX sentence model: {0}")]
    Load(String),
    #[error("the model failed to run: {0}")]
    Run(String),
}

impl Embedder {
    /// Loads an ONNX sentence model. Given by value, its bytes are freed as early as can be.
    pub fn load(model: impl AsRef<[u8]>, tokenizer_json: impl AsRef<[u8]>) -> Result<Self, Error> {
        Self::load_with(model, tokenizer_json, Kernel::fastest())
    }

    /// Like [`Self::load`], with a chosen kernel. All kernels give the same vectors.
    pub fn load_with(
        model: impl AsRef<[u8]>,
        tokenizer_json: impl AsRef<[u8]>,
        kernel: Kernel,
    ) -> Result<Self, Error> {
        let network = Network::load(model, kernel);
        let network = network.map_err(|error| Error::Load(format!("{error:#}")))?;
        let tokenizer = Tokenizer::load(tokenizer_json.as_ref())?;
        let mut embedder = Self { tokenizer, network, dimensions: 0 };
        // A trial run also refuses a model that loads but does not work.
        embedder.dimensions = embedder.embed_floats(&["a"])?[0].len();
        Ok(embedder)
    }

    /// How many values a vector has.
    pub fn dimensions(&self) -> usize {
        self.dimensions
    }

    /// The name of the kernel that does the arithmetic, or `tract` if the graph runs unchanged.
    pub fn kernel(&self) -> &'static str {
        match &self.network {
            Network::Packed(network) => network.kernel.name(),
            Network::Padded(_) => "tract",
        }
    }

    /// One vector for each text, in order. A text is cut at [`MAX_TOKENS`], and its vector does
    /// not depend on the other texts.
    pub fn embed(&self, texts: &[impl AsRef<str>]) -> Result<Vec<Vector>, Error> {
        Ok(self.embed_floats(texts)?.iter().map(|floats| Vector::quantize(floats)).collect())
    }

    /// Like [`Self::embed`], before the vectors are scaled to length one and rounded.
    pub fn embed_floats(&self, texts: &[impl AsRef<str>]) -> Result<Vec<Vec<f32>>, Error> {
        let sequences = texts.iter().map(|text| self.tokenizer.encode(text.as_ref()));
        let sequences = sequences.collect::<Result<Vec<_>, _>>()?;
        self.network.run(&sequences).map_err(|error| Error::Run(format!("{error:#}")))
    }
}
