//! The kernels, as operators that tract can run.

use std::fmt;

use dowse_kernels::{Attention, Kernel, LayerNorm, Linear};
use tract_onnx::tract_hir::internal::*;

/// Makes a row of floats for each token of its first input.
pub(super) trait Operation: Send + Sync + 'static {
    fn name(&self) -> &'static str;
    /// The length of a row.
    fn width(&self) -> usize;
    fn run(&self, inputs: TVec<TValue>) -> TractResult<Tensor>;

    fn blank_output(&self, inputs: &[TValue]) -> TractResult<Tensor> {
        Tensor::zero::<f32>(&[1, inputs[0].shape()[1], self.width()])
    }
}

/// Rows of bytes that stand for floats. Only the rows in use are ever expanded.
pub(super) struct Table {
    bytes: Arc<Tensor>,
    scale: f32,
    zero: f32,
}

impl Table {
    pub fn new(bytes: Arc<Tensor>, scale: f32, zero: f32) -> Option<Self> {
        let fits = bytes.rank() == 2 && bytes.datum_type() == u8::datum_type();
        fits.then_some(Self { bytes, scale, zero })
    }

    pub fn width(&self) -> usize {
        self.bytes.shape()[1]
    }

    fn add_row(&self, index: i64, sums: &mut [f32]) -> TractResult<()> {
        let row = values::<u8>(&self.bytes)?.chunks_exact(sums.len()).nth(index as usize);
        let row = row.with_context(|| format!("it has no embedding number {index}"))?;
        for (sum, &byte) in sums.iter_mut().zip(row) {
            *sum += (f32::from(byte) - self.zero) * self.scale;
        }
        Ok(())
    }
}

/// Takes token ids and positions.
pub(super) struct Embeddings {
    pub words: Table,
    pub types: Table,
    pub positions: Table,
}

impl Embeddings {
    pub fn tables(&self) -> [&Table; 3] {
        [&self.words, &self.types, &self.positions]
    }
}

impl Operation for Embeddings {
    fn name(&self) -> &'static str {
        "Embeddings"
    }

    fn width(&self) -> usize {
        self.words.width()
    }

    fn run(&self, inputs: TVec<TValue>) -> TractResult<Tensor> {
        let mut output = self.blank_output(&inputs)?;
        let tokens = values::<i64>(&inputs[0])?.iter().zip(values::<i64>(&inputs[1])?);
        for (row, (&id, &position)) in floats_mut(&mut output)?.chunks_mut(self.width()).zip(tokens)
        {
            for (table, index) in self.tables().into_iter().zip([id, 0, position]) {
                table.add_row(index, row)?;
            }
        }
        Ok(output)
    }
}

/// Takes the rows, and the positions that tell the texts apart.
pub(super) struct SelfAttention {
    pub query_key_value: Linear,
    pub attention: Attention,
    pub output: Linear,
    pub kernel: Kernel,
}

impl Operation for SelfAttention {
    fn name(&self) -> &'static str {
        "PackedSelfAttention"
    }

    fn width(&self) -> usize {
        self.output.outputs()
    }

    fn run(&self, inputs: TVec<TValue>) -> TractResult<Tensor> {
        let joint = project(&self.query_key_value, self.kernel, values(&inputs[0])?);
        let mut context = vec![0.0; joint.len() / 3];
        let mut start = 0;
        for text in values::<i64>(&inputs[1])?.chunk_by(|_, &next| next != 0) {
            let end = start + text.len() * self.attention.width();
            self.attention.apply(&joint[3 * start..3 * end], &mut context[start..end]);
            start = end;
        }
        let mut output = self.blank_output(&inputs)?;
        self.output.apply(self.kernel, &context, floats_mut(&mut output)?);
        Ok(output)
    }
}

pub(super) struct FeedForward {
    pub expand: Linear,
    pub contract: Linear,
    pub kernel: Kernel,
}

impl Operation for FeedForward {
    fn name(&self) -> &'static str {
        "Int8FeedForward"
    }

    fn width(&self) -> usize {
        self.contract.outputs()
    }

    fn run(&self, inputs: TVec<TValue>) -> TractResult<Tensor> {
        let hidden = project(&self.expand, self.kernel, values(&inputs[0])?);
        let mut output = self.blank_output(&inputs)?;
        self.contract.apply(self.kernel, &hidden, floats_mut(&mut output)?);
        Ok(output)
    }
}

/// Not into a tensor, which tract would clear one value at a time.
fn project(linear: &Linear, kernel: Kernel, input: &[f32]) -> Vec<f32> {
    let mut output = vec![0.0; input.len() / linear.inputs() * linear.outputs()];
    linear.apply(kernel, input, &mut output);
    output
}

/// Takes the rows, and perhaps a residual to add first.
impl Operation for LayerNorm {
    fn name(&self) -> &'static str {
        "AddLayerNorm"
    }

    fn width(&self) -> usize {
        LayerNorm::width(self)
    }

    fn run(&self, mut inputs: TVec<TValue>) -> TractResult<Tensor> {
        let mut rows = inputs.remove(0).into_tensor();
        let residual = inputs.first().map(|residual| values(residual)).transpose()?;
        self.apply(floats_mut(&mut rows)?, residual);
        Ok(rows)
    }
}

fn values<T: Datum>(tensor: &Tensor) -> TractResult<&[T]> {
    tensor.try_as_plain_ram()?.as_slice()
}

fn floats_mut(tensor: &mut Tensor) -> TractResult<&mut [f32]> {
    tensor.to_plain_array_view_mut()?.into_slice().context("a tensor is not contiguous")
}

/// Gives an [`Operation`] the traits that tract asks of a node.
#[derive(Clone)]
pub(super) struct Operator(Arc<dyn Operation>);

impl Operator {
    pub fn new(operation: impl Operation) -> Self {
        Self(Arc::new(operation))
    }
}

impl fmt::Debug for Operator {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.0.name())
    }
}

impl PartialEq for Operator {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Operator {}

impl Op for Operator {
    fn name(&self) -> StaticName {
        self.0.name().into()
    }

    op_as_typed_op!();
}

impl EvalOp for Operator {
    op_out_of_plan!();

    fn eval(&self, _: &EvalContext, inputs: TVec<TValue>) -> TractResult<TVec<TValue>> {
        Ok(tvec![self.0.run(inputs)?.into_tvalue()])
    }
}

impl InferenceRulesOp for Operator {
    fn rules<'r, 'p: 'r, 's: 'r>(
        &'s self,
        solver: &mut Solver<'r>,
        inputs: &'p [TensorProxy],
        outputs: &'p [TensorProxy],
    ) -> InferenceResult {
        solver.equals(&outputs[0].datum_type, f32::datum_type())?;
        solver.equals(&outputs[0].rank, 3)?;
        solver.equals(&outputs[0].shape[0], &inputs[0].shape[0])?;
        solver.equals(&outputs[0].shape[1], &inputs[0].shape[1])?;
        solver.equals(&outputs[0].shape[2], self.0.width().to_dim())
    }

    as_op!();
    to_typed!();
}

impl TypedOp for Operator {
    fn output_facts(&self, inputs: &[&TypedFact]) -> TractResult<TVec<TypedFact>> {
        let tokens = inputs[0].shape[1].clone();
        Ok(tvec![f32::fact([1.to_dim(), tokens, self.0.width().to_dim()])])
    }

    as_op!();
}
