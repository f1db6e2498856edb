//! Recognises BERT as PyTorch exports it and ONNX Runtime quantizes it, from the output backwards.
//!
//! Each function takes the value that a piece of the model yields, and returns the value that
//! goes into that piece, with the piece's weights.

use std::f32::consts::SQRT_2;

use dowse_kernels::{Activation, Attention, LayerNorm, Linear, Weights};
use tract_onnx::pb::tensor_proto::DataType;

use super::operators::{Embeddings, Table};
use super::pattern::{Value, require};

pub(super) struct Encoder {
    pub embeddings: Embeddings,
    pub norm: LayerNorm,
    pub layers: Vec<Layer>,
}

pub(super) struct Layer {
    pub query_key_value: Linear,
    pub attention: Attention,
    pub attention_output: Linear,
    pub attention_norm: LayerNorm,
    pub expand: Linear,
    pub contract: Linear,
    pub output_norm: LayerNorm,
}

impl Encoder {
    pub fn recognise(output: Value) -> Option<Self> {
        let (mut state, mut layers) = (output, Vec::new());
        while let Some((input, layer)) = layer(state) {
            require(input.precedes(state))?;
            layers.push(layer);
            state = input;
        }
        layers.reverse();
        let (sum, norm) = layer_norm(state)?;
        let embeddings = embeddings(sum)?;
        let width = norm.width();
        require(embeddings.tables().iter().all(|table| table.width() == width))?;
        require(layers.iter().all(|layer| layer.output_norm.width() == width))?;
        Some(Self { embeddings, norm, layers })
    }
}

fn layer(output: Value) -> Option<(Value, Layer)> {
    let (sum, output_norm) = layer_norm(output)?;
    let (middle, hidden, contract) = linear_plus_residual(sum)?;
    let (expand_input, expand) = linear(gelu(hidden)?)?;
    let (sum, attention_norm) = layer_norm(middle)?;
    let (input, context, attention_output) = linear_plus_residual(sum)?;
    let (projected, attention) = attention(context)?;
    let [query, key, value] = projected.map(linear);
    let joint = [query?, key?, value?];
    require(expand_input == middle && joint.iter().all(|(from, _)| *from == input))?;

    let (width, inner) = (output_norm.width(), attention.width());
    require(joint.iter().all(|(_, weights)| weights.bias.len() == inner))?;
    require(attention_norm.width() == width)?;
    require(attention_output.bias.len() == width && contract.bias.len() == width)?;
    let layer = Layer {
        query_key_value: Linear::new(width, &joint.map(|(_, weights)| weights), Activation::None)?,
        attention,
        attention_output: Linear::new(inner, &[attention_output], Activation::None)?,
        attention_norm,
        expand: Linear::new(width, &[expand], Activation::Gelu)?,
        contract: Linear::new(expand.bias.len(), &[contract], Activation::None)?,
        output_norm,
    };
    Some((input, layer))
}

/// The residual, the linear layer's input, and its weights.
fn linear_plus_residual(sum: Value) -> Option<(Value, Value, Weights)> {
    sum.either("Add", |output, residual| {
        linear(output).map(|(input, weights)| (residual, input, weights))
    })
}

fn linear(output: Value) -> Option<(Value, Weights)> {
    let (scaled, bias) = output.with_floats("Add")?;
    scaled.either("Mul", |cast, scale| {
        let [bytes, matrix, zero, matrix_zeros] = as_floats(cast)?.of("MatMulInteger")?;
        let [input] = bytes.of("DynamicQuantizeLinear")?;
        let (step, scales) = scale.with_floats("Mul")?;
        require(step == bytes.sibling(1) && zero == bytes.sibling(2))?;
        require(matrix_zeros.values::<i8>()?.iter().all(|&zero| zero == 0))?;
        require(matrix.tensor()?.shape().get(1..)? == [scales.len()])?;
        Some((input, Weights { values: matrix.values()?, scales, bias }))
    })
}

fn as_floats(cast: Value) -> Option<Value> {
    let [input] = cast.of("Cast")?;
    (cast.integer("to")? == DataType::Float as i64).then_some(input)
}

/// `x * (erf(x / sqrt(2)) + 1) * 0.5`
fn gelu(output: Value) -> Option<Value> {
    let (product, half) = output.with_number("Mul")?;
    product.either("Mul", |input, gate| {
        let (erf, one) = gate.with_number("Add")?;
        let [divided, root] = erf.of::<1>("Erf")?[0].of("Div")?;
        let constants = (half, one, root.number()?) == (0.5, 1.0, SQRT_2);
        (constants && divided == input).then_some(input)
    })
}

/// `(x - mean(x)) / sqrt(mean((x - mean(x))^2) + epsilon) * scale + shift`
fn layer_norm(output: Value) -> Option<(Value, LayerNorm)> {
    let (scaled, shift) = output.with_floats("Add")?;
    let (normalized, scale) = scaled.with_floats("Mul")?;
    let [centred, deviation] = normalized.of("Div")?;
    let [input, mean] = centred.of("Sub")?;
    let (variance, epsilon) = deviation.of::<1>("Sqrt")?[0].with_number("Add")?;
    let [base, power] = row_mean(variance)?.of("Pow")?;
    require(row_mean(mean)? == input && base == centred && power.number()? == 2.0)?;
    Some((input, LayerNorm::new(scale, shift, epsilon)?))
}

fn row_mean(mean: Value) -> Option<Value> {
    let [input] = mean.of("ReduceMean")?;
    (mean.integers("axes")? == [-1] && mean.integer("keepdims") != Some(0)).then_some(input)
}

/// Returns the queries, keys and values.
fn attention(output: Value) -> Option<([Value; 3], Attention)> {
    let (merged, [width]) = reshaped(output)?;
    let [weights, values] = transposed(merged, [0, 2, 1, 3])?.of("MatMul")?;
    let [masked] = weights.of("Softmax")?;
    require(matches!(weights.integer("axis")?, 3 | -1))?;
    let scaled = masked.either("Add", |scores, mask| padding_mask(mask).map(|()| scores))?;
    let [scores, divisor] = scaled.of("Div")?;
    let [queries, keys] = scores.of("MatMul")?;

    let (queries, shape @ [heads, head_width]) = reshaped(transposed(queries, [0, 2, 1, 3])?)?;
    let (keys, key_shape) = reshaped(transposed(keys, [0, 2, 3, 1])?)?;
    let (values, value_shape) = reshaped(transposed(values, [0, 2, 1, 3])?)?;
    let attention = Attention::new(heads, head_width, divisor.number()?.recip())?;
    require(key_shape == shape && value_shape == shape && attention.width() == width)?;
    Some(([queries, keys, values], attention))
}

fn transposed(output: Value, order: [i64; 4]) -> Option<Value> {
    let [input] = output.of("Transpose")?;
    (output.integers("perm")? == order).then_some(input)
}

/// A reshape that keeps the axes of texts and tokens. Returns the lengths of the others.
fn reshaped<const N: usize>(output: Value) -> Option<(Value, [usize; N])> {
    let [input, shape] = output.of("Reshape")?;
    let parts = shape.inputs_of("Concat")?;
    let [texts, tokens, rest @ ..] = &parts[..] else { return None };
    require(axis_length(*texts, 0)? == input && axis_length(*tokens, 1)? == input)?;
    let lengths: Option<Vec<_>> = rest.iter().map(|part| Some(part.number()? as usize)).collect();
    Some((input, lengths?.try_into().ok()?))
}

/// The tensor that `length` is the length of, along `axis`.
fn axis_length(length: Value, axis: u8) -> Option<Value> {
    let [shape, index] = unsqueezed(length, 0)?.of("Gather")?;
    require(index.number()? == f32::from(axis))?;
    Some(shape.of::<1>("Shape")?[0])
}

fn unsqueezed(output: Value, axis: i64) -> Option<Value> {
    // The axes were an attribute until version 13 of the operator set.
    let (input, axes) = match output.of("Unsqueeze") {
        Some([input, axes]) => (input, axes.values()?),
        None => (output.of::<1>("Unsqueeze")?[0], output.integers("axes")?),
    };
    (axes == [axis]).then_some(input)
}

/// `(1 - attention_mask) * -huge`, which hides padding and nothing else.
fn padding_mask(mask: Value) -> Option<()> {
    let (hidden, penalty) = mask.with_number("Mul")?;
    let [one, shown] = hidden.of("Sub")?;
    let input = unsqueezed(unsqueezed(as_floats(shown)?, 2)?, 1)?;
    require(penalty <= -1e4 && one.number()? == 1.0 && input.is_input("attention_mask"))
}

fn embeddings(sum: Value) -> Option<Embeddings> {
    sum.either("Add", |partial, positions| {
        let (indices, positions) = table(positions)?;
        let [counting, start, end, axis, step] = indices.of("Slice")?;
        require([start, axis, step].map(Value::number) == [0.0, 1.0, 1.0].map(Some))?;
        require(counting.values::<i64>()?.iter().zip(0..).all(|(&found, count)| found == count))?;
        require(axis_length(end, 1)?.is_input("input_ids"))?;
        let (words, types) = partial.either("Add", |words, types| {
            let ((word_ids, words), (type_ids, types)) = (table(words)?, table(types)?);
            require(word_ids.is_input("input_ids") && type_ids.is_input("token_type_ids"))?;
            Some((words, types))
        })?;
        Some(Embeddings { words, types, positions })
    })
}

fn table(rows: Value) -> Option<(Value, Table)> {
    let [gathered, scale, zero] = rows.of("DequantizeLinear")?;
    let [bytes, indices] = gathered.of("Gather")?;
    require(gathered.integer("axis").unwrap_or(0) == 0)?;
    Some((indices, Table::new(bytes.tensor()?.clone(), scale.number()?, zero.number()?)?))
}
