//! The state graph.

use super::{CostScale, Interpreter, Layout, Packed, slot_layout};
use crate::diagnostic::Diagnostic;
use crate::reference::Instance;
use crate::search::{Cost, Edge, Fault, Space};
use std::sync::Arc;

pub(crate) struct Program {
    pub instance: Arc<Instance>,
    pub costs: CostScale,
    pub layout: Layout,
}

impl Program {
    pub fn interpreted(instance: &Arc<Instance>) -> Result<Self, Diagnostic> {
        Ok(Self { layout: slot_layout(instance)?, costs: CostScale::new(instance), instance: Arc::clone(instance) })
    }
}

pub(crate) struct StateGraph<'p, const W: usize>(pub &'p Program);

impl<const W: usize> petgraph::visit::GraphBase for StateGraph<'_, W> {
    type NodeId = Packed<W>;
    type EdgeId = (Packed<W>, u32);
}

impl<const W: usize> Space for StateGraph<'_, W> {
    type Scratch<'a>
        = Interpreter<'a>
    where
        Self: 'a;

    fn scratch(&self) -> Interpreter<'_> {
        Interpreter::new(&self.0.instance, &self.0.layout, &self.0.costs)
    }

    fn start(&self) -> Packed<W> {
        self.0.layout.pack(&self.0.instance, &self.0.instance.start)
    }

    fn expand<'a>(
        &'a self,
        node: Packed<W>,
        scratch: &mut Interpreter<'a>,
        edges: &mut Vec<Edge<Packed<W>>>,
    ) -> Result<(), Fault> {
        scratch.each_move(&node, |target, cost, action, _| edges.push(Edge { target, cost, label: action as u32 }))
    }

    fn score<'a>(&'a self, node: Packed<W>, scratch: &mut Interpreter<'a>) -> Result<Option<i64>, Fault> {
        scratch.score(&node)
    }

    fn ranks_goals(&self) -> bool {
        self.0.instance.rules.maximize.is_some()
    }

    fn overflow_bits(&self) -> Cost {
        self.0.costs.overflow_bits
    }
}
