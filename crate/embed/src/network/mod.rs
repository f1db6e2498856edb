//! From token ids to pooled vectors, through tract.

mod packed;
mod padded;

use dowse_kernels::Kernel;
use prost::Message;
use tract_onnx::pb::ModelProto;
use tract_onnx::tract_hir::internal::*;

use crate::rewrite::{Graph, Rewrite};
use packed::Packed;
use padded::Padded;

pub(crate) enum Network {
    Packed(Packed),
    Padded(Padded),
}

impl Network {
    pub fn load(bytes: impl AsRef<[u8]>, kernel: Kernel) -> TractResult<Self> {
        // Wasm memory never shrinks, so each copy of the weights goes before the next is made.
        let mut proto = ModelProto::decode(bytes.as_ref())?;
        drop(bytes);
        let onnx = tract_onnx::onnx().with_ignore_value_info(true).with_ignore_output_shapes(true);
        let mut model = onnx.model_for_proto_model(&proto)?;
        proto.graph.iter_mut().for_each(|graph| graph.initializer.clear());

        let output = model.find_outlet_label("sentence_embedding");
        let output = output.or(model.outputs.first().copied()).context("it has no output")?;
        model.select_output_outlets(&[output])?;
        Ok(match Rewrite::find(&Graph::new(&model, &proto), output) {
            Some(rewrite) => Self::Packed(Packed::new(model, rewrite, kernel)?),
            None => Self::Padded(Padded::new(model, &proto)?),
        })
    }

    pub fn run(&self, sequences: &[Vec<u32>]) -> TractResult<Vec<Vec<f32>>> {
        match self {
            Self::Packed(network) => network.run(sequences),
            Self::Padded(network) => network.run(sequences),
        }
    }
}

fn mean(states: &[f32], size: usize) -> Vec<f32> {
    let mut sums = vec![0.0; size];
    for state in states.chunks(size) {
        sums.iter_mut().zip(state).for_each(|(sum, value)| *sum += value);
    }
    let count = (states.len() / size).max(1) as f32;
    sums.iter().map(|sum| sum / count).collect()
}
