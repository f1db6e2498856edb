//! Replaces a quantized BERT encoder in tract's graph with our own operators.
//!
//! The new graph takes several texts as one row of tokens, without padding. That is only sound if
//! no operator mixes the texts, so the whole encoder is recognised or nothing is changed.

mod bert;
mod operators;
mod pattern;

use dowse_kernels::Kernel;
use tract_onnx::tract_hir::internal::*;

use bert::Encoder;
use operators::{Operation, Operator, Projection};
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

        let project = |linear| Projection { linear, kernel };
        let Encoder { embeddings, norm, layers } = self.encoder;
        let embedded = wire(&mut patch, embeddings, &[ids, positions])?;
        let mut state = wire(&mut patch, norm, &[embedded])?;
        for layer in layers {
            let joint = wire(&mut patch, project(layer.query_key_value), &[state])?;
            let context = wire(&mut patch, layer.attention, &[joint, positions])?;
            let attended = wire(&mut patch, project(layer.attention_output), &[context])?;
            state = wire(&mut patch, layer.attention_norm, &[attended, state])?;
            let hidden = wire(&mut patch, project(layer.expand), &[state])?;
            let fed = wire(&mut patch, project(layer.contract), &[hidden])?;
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
