//! Questions about a loaded graph, each answered with `None` where the graph has another shape.

use tract_onnx::pb::{AttributeProto, ModelProto, NodeProto};
use tract_onnx::tract_core::ops::konst::Const;
use tract_onnx::tract_hir::internal::*;

/// tract's graph, and the ONNX description of each node, whose attributes tract keeps private.
pub(crate) struct Graph<'a> {
    model: &'a InferenceModel,
    descriptions: HashMap<usize, &'a NodeProto>,
}

/// One output of one node.
#[derive(Clone, Copy)]
pub(super) struct Value<'a> {
    graph: &'a Graph<'a>,
    outlet: OutletId,
}

impl<'a> Graph<'a> {
    pub fn new(model: &'a InferenceModel, proto: &'a ModelProto) -> Self {
        let nodes = proto.graph.iter().flat_map(|graph| &graph.node);
        let by_output: HashMap<_, _> =
            nodes.filter_map(|node| Some((node.output.first()?, node))).collect();
        let labels = model.outlet_labels.iter();
        let descriptions =
            labels.filter_map(|(outlet, label)| Some((outlet.node, *by_output.get(label)?)));
        Self { model, descriptions: descriptions.collect() }
    }

    pub(super) fn value(&'a self, outlet: OutletId) -> Value<'a> {
        Value { graph: self, outlet }
    }
}

impl<'a> Value<'a> {
    /// ONNX lists a node after its inputs, which rules out a cycle.
    pub fn precedes(self, other: Self) -> bool {
        self.outlet.node < other.outlet.node
    }

    /// The inputs of the node, if it is an ONNX `operator` and this is its first output.
    pub fn inputs_of(self, operator: &str) -> Option<Vec<Self>> {
        require(self.outlet.slot == 0 && self.description()?.op_type == operator)?;
        Some(self.node().inputs.iter().map(|&outlet| self.graph.value(outlet)).collect())
    }

    /// Like [`Self::inputs_of`], where their number is known.
    pub fn of<const N: usize>(self, operator: &str) -> Option<[Self; N]> {
        self.inputs_of(operator)?.try_into().ok()
    }

    /// Tries `pattern` on the two inputs of a commutative `operator`, in either order.
    pub fn either<T>(self, operator: &str, pattern: impl Fn(Self, Self) -> Option<T>) -> Option<T> {
        let [a, b] = self.of(operator)?;
        pattern(a, b).or_else(|| pattern(b, a))
    }

    /// The other input of a commutative `operator` with a constant input, and that constant.
    pub fn with_floats(self, operator: &str) -> Option<(Self, &'a [f32])> {
        self.either(operator, |input, constant| Some((input, constant.values()?)))
    }

    /// Like [`Self::with_floats`], for a single number.
    pub fn with_number(self, operator: &str) -> Option<(Self, f32)> {
        self.either(operator, |input, constant| Some((input, constant.number()?)))
    }

    /// Another output of the same node.
    pub fn sibling(self, slot: usize) -> Self {
        self.graph.value(OutletId::new(self.outlet.node, slot))
    }

    pub fn is_input(self, name: &str) -> bool {
        self.graph.model.inputs.contains(&self.outlet) && self.node().name == name
    }

    pub fn tensor(self) -> Option<&'a Arc<Tensor>> {
        Some(self.node().op_as::<Const>()?.val())
    }

    pub fn values<T: Datum>(self) -> Option<&'a [T]> {
        self.tensor()?.as_plain_ram()?.as_slice().ok()
    }

    /// The value of a constant that has just one.
    pub fn number(self) -> Option<f32> {
        let tensor = self.tensor().filter(|tensor| tensor.len() == 1)?;
        tensor.cast_to_scalar().ok()
    }

    pub fn integer(self, attribute: &str) -> Option<i64> {
        Some(self.attribute(attribute)?.i)
    }

    pub fn integers(self, attribute: &str) -> Option<&'a [i64]> {
        Some(&self.attribute(attribute)?.ints)
    }

    fn attribute(self, name: &str) -> Option<&'a AttributeProto> {
        self.description()?.attribute.iter().find(|attribute| attribute.name == name)
    }

    fn description(self) -> Option<&'a NodeProto> {
        self.graph.descriptions.get(&self.outlet.node).copied()
    }

    fn node(self) -> &'a InferenceNode {
        self.graph.model.node(self.outlet.node)
    }
}

impl PartialEq for Value<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.outlet == other.outlet
    }
}

pub(super) fn require(condition: bool) -> Option<()> {
    condition.then_some(())
}
