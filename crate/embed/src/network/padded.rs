//! Any sentence model, on tract as it comes: texts of like length, padded to one.

use tract_onnx::pb::ModelProto;
use tract_onnx::tract_hir::internal::*;

use super::mean;

/// How many tokens run at once, padding included.
const BATCH_TOKENS: usize = 512;

pub(crate) struct Padded {
    plan: Arc<TypedSimplePlan>,
    inputs: Vec<(Input, DatumType)>,
    /// One quantization range serves a whole batch, so texts must run alone to be independent.
    runs_alone: bool,
}

/// What a sentence model is fed.
#[derive(Clone, Copy, PartialEq)]
enum Input {
    Ids,
    Mask,
    Types,
    Positions,
}

impl Padded {
    pub fn new(mut model: InferenceModel, proto: &ModelProto) -> TractResult<Self> {
        let mut nodes = proto.graph.iter().flat_map(|graph| &graph.node);
        let runs_alone = nodes.any(|node| node.op_type == "DynamicQuantizeLinear");
        let shape = [model.sym("batch").to_dim(), model.sym("tokens").to_dim()];
        let mut inputs = Vec::new();
        for (index, outlet) in model.inputs.clone().into_iter().enumerate() {
            let kind = model.outlet_fact(outlet)?.datum_type().unwrap_or(DatumType::I64);
            inputs.push((Input::named(&model.node(outlet.node).name)?, kind));
            model.set_input_fact(index, kind.fact(&shape).into())?;
        }
        ensure!(inputs.iter().any(|(input, _)| *input == Input::Ids), "it takes no `input_ids`");
        let runs_alone = runs_alone || inputs.iter().all(|(input, _)| *input != Input::Mask);
        Ok(Self { plan: TypedSimplePlan::new(model.into_optimized()?)?, inputs, runs_alone })
    }

    pub fn run(&self, sequences: &[Vec<u32>]) -> TractResult<Vec<Vec<f32>>> {
        let mut order: Vec<usize> = (0..sequences.len()).collect();
        order.sort_by_key(|&index| std::cmp::Reverse(sequences[index].len()));
        let mut vectors = vec![Vec::new(); sequences.len()];
        let mut rest = &order[..];
        while let Some(&longest) = rest.first() {
            let width = sequences[longest].len().max(1);
            let size = if self.runs_alone { 1 } else { BATCH_TOKENS / width };
            let batch = rest.split_off(..size.min(rest.len())).unwrap_or_default();
            let rows: Vec<&[u32]> = batch.iter().map(|&index| &sequences[index][..]).collect();
            for (&index, vector) in batch.iter().zip(self.run_batch(&rows, width)?) {
                vectors[index] = vector;
            }
        }
        Ok(vectors)
    }

    fn run_batch(&self, rows: &[&[u32]], width: usize) -> TractResult<Vec<Vec<f32>>> {
        let inputs = self.inputs.iter().map(|&(input, kind)| {
            let values = rows.iter().flat_map(|row| (0..width).map(move |at| input.value(row, at)));
            let tensor = Tensor::from_shape(&[rows.len(), width], &values.collect::<Vec<_>>())?;
            Ok(tensor.cast_to_dt(kind)?.into_owned().into_tvalue())
        });
        let outputs = self.plan.run(inputs.collect::<TractResult<_>>()?)?;
        let output = outputs[0].cast_to::<f32>()?;
        let values = output.try_as_plain_ram()?.as_slice::<f32>()?;
        match *output.shape() {
            [count, size @ (1..)] if count == rows.len() => {
                Ok(values.chunks(size).map(<[f32]>::to_vec).collect())
            }
            [count, tokens, size @ (1..)] if (count, tokens) == (rows.len(), width) => {
                let texts = values.chunks(width * size).zip(rows);
                Ok(texts.map(|(states, row)| mean(&states[..row.len() * size], size)).collect())
            }
            ref shape => bail!("its output, of shape {shape:?}, is not a vector a text or token"),
        }
    }
}

impl Input {
    fn named(name: &str) -> TractResult<Self> {
        Ok(match name {
            "input_ids" => Self::Ids,
            "attention_mask" => Self::Mask,
            "token_type_ids" => Self::Types,
            "position_ids" => Self::Positions,
            _ => bail!("it takes an input called `{name}`"),
        })
    }

    fn value(self, row: &[u32], at: usize) -> i64 {
        match self {
            Self::Ids => row.get(at).map_or(0, |&id| id.into()),
            Self::Mask => (at < row.len()).into(),
            Self::Types => 0,
            Self::Positions => at as i64,
        }
    }
}
