//! A rewritten model: texts run end to end in one row, without padding.

use dowse_kernels::Kernel;
use tract_onnx::tract_hir::internal::*;

use super::mean;
use crate::rewrite::Rewrite;

/// A batch ends once it has this many tokens: enough to pay for reading the weights from memory,
/// and few enough for its rows to stay in the cache.
const BATCH_TOKENS: usize = 128;

pub(crate) struct Packed {
    plan: Arc<TypedSimplePlan>,
    pub kernel: Kernel,
}

impl Packed {
    pub fn new(mut model: InferenceModel, rewrite: Rewrite, kernel: Kernel) -> TractResult<Self> {
        rewrite.apply(&mut model, kernel)?;
        Ok(Self { plan: TypedSimplePlan::new(model.into_typed()?)?, kernel })
    }

    pub fn run(&self, sequences: &[Vec<u32>]) -> TractResult<Vec<Vec<f32>>> {
        let mut vectors = Vec::with_capacity(sequences.len());
        let mut tokens = 0;
        for (index, sequence) in sequences.iter().enumerate() {
            tokens += sequence.len();
            if tokens >= BATCH_TOKENS || index + 1 == sequences.len() {
                vectors.extend(self.run_batch(&sequences[vectors.len()..=index])?);
                tokens = 0;
            }
        }
        Ok(vectors)
    }

    fn run_batch(&self, texts: &[Vec<u32>]) -> TractResult<Vec<Vec<f32>>> {
        let ids: Vec<i64> = texts.iter().flatten().map(|&id| id.into()).collect();
        let positions: Vec<i64> = texts.iter().flat_map(|text| 0..text.len() as i64).collect();
        let row = |values: &[i64]| Tensor::from_shape(&[1, values.len()], values).map(TValue::from);
        let outputs = self.plan.run(tvec![row(&ids)?, row(&positions)?])?;
        let size = outputs[0].shape()[2];
        let mut states = outputs[0].try_as_plain_ram()?.as_slice::<f32>()?;
        let mut take = |count: usize| states.split_off(..count * size).unwrap_or_default();
        Ok(texts.iter().map(|text| mean(take(text.len()), size)).collect())
    }
}
