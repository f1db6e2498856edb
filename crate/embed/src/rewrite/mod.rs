//! Replaces a quantized BERT encoder in tract's graph with our own operators.
//!
//! The new graph takes several texts as one row of tokens, without padding. That is only sound if
//! no operator mixes the texts, so the whole encoder is recognised or nothing is changed.

mod bert;
mod operators;
mod pattern;

use dowse_kernels::Kernel;
use tract_onnx::tract_hir::internal::*;

use bert::{Encoder, Layer};
use operators::{FeedForward, Operation, Operator, SelfAttention};
pub(crate) use pattern::Graph;

/// An encoder that was found in a graph, with its weights packed.
pub(crate) struct Rewrite {
    encoder: Encoder,
    output: OutletId,
}

impl Rewrite {
    /// Looks for an encoder that leads from the graph's inputs to `output`.
    pub fn find(graph: &Graph, output: OutletId) -> Option<Self> {
        Some(Self { encoder: Encoder::recognise(graph.value(output))?, output })
    }

    /// Afterwards `model` takes token ids and their positions, both of shape `[1, tokens]`.
    /// Position zero starts a new text.
    pub fn apply(self, model: &mut InferenceModel, kernel: Kernel) -> TractResult<()> {
        let fact: InferenceFact = i64::fact([1.to_dim(), model.sym("tokens").to_dim()]).into();
        let inputs = [
            model.add_source("packed_ids", fact.clone())?,
            model.add_source("packed_positions", fact)?,
        ];
        let mut patch = InferenceModelPatch::new("packed int8 encoder");
        let ids = patch.tap_model(model, inputs[0])?;
        let positions = patch.tap_model(model, inputs[1])?;

        let Encoder { embeddings, norm, layers } = self.encoder;
        let embedded = wire(&mut patch, embeddings, &[ids, positions])?;
        let mut state = wire(&mut patch, norm, &[embedded])?;
        for layer in layers {
            let Layer {
                query_key_value,
                attention,
                attention_output: output,
                expand,
                contract,
                ..
            } = layer;
            let attention = SelfAttention { query_key_value, attention, output, kernel };
            let attended = wire(&mut patch, attention, &[state, positions])?;
            state = wire(&mut patch, layer.attention_norm, &[attended, state])?;
            let fed = wire(&mut patch, FeedForward { expand, contract, kernel }, &[state])?;
            state = wire(&mut patch, layer.output_norm, &[fed, state])?;
        }
        patch.shunt_outside(model, self.output, state)?;
        patch.apply(model)?;
        model.set_input_outlets(&inputs)?;
        model.compact()
    }
}

fn wire(
    patch: &mut InferenceModelPatch,
    operation: impl Operation,
    inputs: &[OutletId],
) -> TractResult<OutletId> {
    let name = format!("{}.{}", operation.name(), patch.nodes().len());
    Ok(patch.wire_node(name, Operator::new(operation), inputs)?[0])
}
