//! Where a total is maximised, finds moves that add to it and lead back to where they began.
//!
//! There is then no greatest total. Such a cycle makes the states endless, so a search that ends has
//! met none, and only a long one need look. It leaves the total out of the states, and looks for an
//! edge that adds to it within a strongly connected component.

use crate::diagnostic::{Code, Diagnostic};
use crate::search::finding::Successors;
use crate::search::{Progress, Registry, Stop, Watch};
use crate::solve::plan::Plan;
use crate::solve::technique::{
    Context, Improvement, Property, Setback, Situation, Technique, Work,
};
use crate::space::CompiledLevel;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;

/// It explores one state for so many that the search has expanded, and tries again after so many times the work.
const SHARE: Work = 4;
const STATES_PER_CHECK: usize = 1 << 8;

pub(super) struct GainingCycles;

/// The nearest states, without the total.
struct Explored {
    states: Registry<()>,
    /// Each edge has what it adds.
    graph: DiGraph<(), u64>,
    is_whole: bool,
}

impl Technique for GainingCycles {
    fn name(&self) -> &'static str {
        "gaining cycles"
    }

    fn requires(&self) -> &'static [Property] {
        &[Property::OnVm]
    }

    fn price(&self, _: &Plan, situation: &Situation) -> Option<Work> {
        let reward = situation.instance.rules.reward;
        reward.map(|_| situation.work_of(situation.tuning.moves_before_error_proof))
    }

    fn apply(&mut self, plan: &Plan, context: &mut Context) -> Result<Improvement, Setback> {
        let Situation { work, tuning, .. } = *context.situation;
        Ok(
            match rule_out_gaining_cycles(
                plan.level(),
                work / SHARE + tuning.first_cycle_search,
                context.monitor,
            )? {
                true => Improvement::Fact,
                false => Improvement::Later(work * SHARE),
            },
        )
    }
}

/// Says whether so many states were enough to show that there is none.
pub(crate) fn rule_out_gaining_cycles(
    level: &CompiledLevel,
    states: Work,
    watch: &mut dyn Watch,
) -> Result<bool, Setback> {
    let Some(reward) = level.instance.rules.reward else {
        return Ok(true);
    };
    let explored = Explored::new(level, reward, states, watch)?;
    match explored.gain_in_a_cycle() {
        Some((state, gain)) => Err(report(level, reward, state, gain).into()),
        None => Ok(explored.is_whole),
    }
}

impl Explored {
    fn new(
        level: &CompiledLevel,
        reward: usize,
        most: Work,
        watch: &mut dyn Watch,
    ) -> Result<Self, Stop> {
        let total = level.layout().variables[level.instance.arrays[reward].slots.start].field;
        let (mut states, mut graph) = (Registry::default(), DiGraph::new());
        states.insert(&level.start, ());
        let (mut successors, mut state) = (Successors::default(), Vec::new());
        let (mut next, mut checked) = (0, Ok(()));
        level.explore(&mut |explorer, _| {
            while next < states.count() && (next as Work) < most && checked.is_ok() {
                if next % STATES_PER_CHECK == 0 {
                    let bytes = states.bytes() + 48 * graph.edge_count();
                    checked = watch.check(&Progress {
                        bytes,
                        ..Progress::default()
                    });
                }
                let source = next as u32;
                next += 1;
                if explorer
                    .expand(states.node(source), &mut successors)
                    .is_err()
                {
                    continue;
                }
                for (target, _) in successors.iter() {
                    target.clone_into(&mut state);
                    total.write(&mut state, 0);
                    graph.extend_with_edges([(
                        source,
                        states.insert(&state, ()).0,
                        total.read(target),
                    )]);
                }
            }
        });
        let is_whole = next == states.count();
        checked.map(|()| Self {
            states,
            graph,
            is_whole,
        })
    }

    /// The first state with a move that gains and can be undone, and what that adds.
    fn gain_in_a_cycle(&self) -> Option<(&[u64], u64)> {
        let mut components = vec![0; self.graph.node_count()];
        for (number, members) in petgraph::algo::kosaraju_scc(&self.graph).iter().enumerate() {
            members
                .iter()
                .for_each(|member| components[member.index()] = number);
        }
        let component = |node: NodeIndex| components[node.index()];
        let mut edges = self.graph.edge_references();
        let edge = edges.find(|edge| {
            *edge.weight() > 0 && component(edge.source()) == component(edge.target())
        })?;
        Some((
            self.states.node(edge.source().index() as u32),
            *edge.weight(),
        ))
    }
}

fn report(level: &CompiledLevel, reward: usize, words: &[u64], gain: u64) -> Diagnostic {
    let (instance, mut state) = (&level.instance, level.instance.start.clone());
    level.layout().unpack_words(instance, words, &mut state);
    let total = &instance.rules.variables[reward];
    let place = format!(
        "in level `{}`, a move adds {gain}, and play can then come back to\n{}",
        instance.level.name,
        instance.picture(&state)
    );
    Diagnostic::new(
        Code::EndlessLoop,
        format!("`{}` can grow without end", total.name),
    )
    .label(total.span, "there is no greatest value")
    .note(place.trim_end())
    .help("let each gain be had only once, or limit the moves with a `var`")
}
