//! Jump points, for many queries on one map: only the turns of [canonical](super::move_order) paths
//! are searched.
//!
//! Most arcs of one action have the same actions after them. An arc with an unusual follower, as
//! at the corner of a wall, is a **jump point**. Each is joined, once for all queries, to the jump
//! points that a canonical path can come to next. A query joins its start and its goal to them in
//! the same way.
//!
//! Every canonical path is a chain of such joins, and every join is a real path, so the optimum is
//! unchanged. That holds whichever arcs are chosen as jump points: the choice only affects speed.

use super::move_order::CanonicalMap;
use super::survey::{closure, ranges, unusual_arcs};
use crate::search::{
    Cost, Edge, Ending, Fault, Inspected, Progress, Searched, Space, Stop, Stored, Watch,
};
use crate::solve::plan::Run;
use crate::solve::techniques::landmarks::Differential;
use crate::space::Move;
use crate::task::Task;
use petgraph::csr::Csr;
use petgraph::visit::{EdgeRef, IntoEdges};
use rustc_hash::FxHashMap;
use std::collections::{VecDeque, hash_map::Entry};
use std::ops::Range;

/// The most arcs that are scanned or stored in joining the jump points, for each arc of the map.
const MOST_WORK: usize = 64;
/// About how many arcs a scan meets.
const USUAL_SCAN: usize = 1 << 8;
/// In place of the number of an arc or of a jump point.
const NO_ARC: u32 = u32::MAX;

pub(super) struct Network {
    map: CanonicalMap,
    /// The arc of each jump point, and for each arc its number as one, or `NO_ARC`.
    points: Vec<u32>,
    numbers: Vec<u32>,
    /// For each arc, whether a canonical path that takes it can come to a jump point.
    leads_on: Vec<bool>,
    /// For each arc, whether a canonical path can come to it from a jump point.
    is_led_to: Vec<bool>,
    /// For each place, the most that a canonical path from it costs without a jump point.
    ranges: Vec<Cost>,
    joins: Csr<(), Join>,
    /// The arcs of all the joins.
    routes: Vec<u32>,
}

/// The arcs after one jump point, up to and including another.
#[derive(Clone)]
pub(super) struct Join {
    cost: Cost,
    route: Range<u32>,
}

/// How a scan came to an arc: the cost of all its arcs, and the arc that it came by.
#[derive(Clone, Copy)]
struct Visit {
    cost: Cost,
    by: u32,
}

/// Canonical paths that end at their first jump points.
#[derive(Default)]
struct Scan {
    visits: FxHashMap<u32, Visit>,
    /// The arcs of the jump points that were met, sorted.
    ends: Vec<u32>,
}

impl Scan {
    /// The arcs from one that was met back to where the scan began.
    fn trace(&self, arc: u32) -> impl Iterator<Item = u32> {
        let by = |arc: &u32| Some(self.visits[arc].by).filter(|&by| by != NO_ARC);
        std::iter::successors(Some(arc), by)
    }
}

impl Network {
    /// Nothing unless the task is a map on which jump points are few, and quick to join.
    pub fn new(task: &Task, watch: &mut dyn Watch) -> Result<Option<Self>, Stop> {
        let Some(map) = CanonicalMap::new(task) else {
            return Ok(None);
        };
        let points = unusual_arcs(&map);
        let mut numbers = vec![NO_ARC; map.arcs.len()];
        for (number, &arc) in (0..).zip(&points) {
            numbers[arc as usize] = number;
        }
        let mut built = Self {
            leads_on: closure(&map, &points, |arc| map.before(arc)),
            is_led_to: closure(&map, &points, |arc| map.after(arc)),
            ranges: ranges(&map, &points),
            joins: Csr::new(),
            routes: Vec::new(),
            map,
            points,
            numbers,
        };
        Ok(built.join_points(watch)?.then_some(built))
    }

    /// Says whether it could be done with the work allowed.
    fn join_points(&mut self, watch: &mut dyn Watch) -> Result<bool, Stop> {
        let mut joins = Vec::new();
        let mut scanned = 0;
        let mut scan = Scan::default();
        for source in 0..self.points.len() as u32 {
            self.scan_forwards(self.map.after(self.points[source as usize]), &mut scan);
            for &end in &scan.ends {
                let first = self.routes.len();
                self.routes.extend(scan.trace(end));
                self.routes[first..].reverse();
                let join = Join {
                    cost: scan.visits[&end].cost,
                    route: first as u32..self.routes.len() as u32,
                };
                joins.push((source, self.numbers[end as usize], join));
            }
            scanned += scan.visits.len();
            if scanned + self.routes.len() > MOST_WORK * self.map.arcs.len() {
                return Ok(false);
            }
            watch.check(&Progress {
                bytes: self.bytes() + size_of_val(&joins[..]),
                ..Progress::default()
            })?;
        }
        let Ok(graph) = Csr::from_sorted_edges(&joins) else {
            return Ok(false);
        };
        self.joins = graph;
        while self.joins.node_count() < self.points.len() {
            self.joins.add_node(());
        }
        Ok(true)
    }

    fn scan_forwards(&self, firsts: impl Iterator<Item = u32>, scan: &mut Scan) {
        let leads_on = |arc: &u32| self.leads_on[*arc as usize];
        let next = |arc| self.map.after(arc).filter(leads_on);
        self.scan(firsts.filter(leads_on), next, scan);
    }

    /// Follows `next` from each of `firsts` as far as the jump points. Canonical paths seldom meet,
    /// so it goes breadth first, and again through an arc that it reaches more cheaply.
    fn scan<I: Iterator<Item = u32>>(
        &self,
        firsts: impl Iterator<Item = u32>,
        next: impl Fn(u32) -> I,
        scan: &mut Scan,
    ) {
        scan.visits.clear();
        scan.visits.reserve(USUAL_SCAN);
        scan.ends.clear();
        let beginning = Visit {
            cost: 0,
            by: NO_ARC,
        };
        let mut pending: VecDeque<_> = firsts.map(|arc| (arc, beginning)).collect();
        while let Some((arc, mut visit)) = pending.pop_front() {
            visit.cost = visit.cost.saturating_add(self.map.arc(arc).cost);
            let entry = scan.visits.entry(arc);
            let is_new = match &entry {
                Entry::Occupied(old) if old.get().cost <= visit.cost => continue,
                Entry::Occupied(_) => false,
                Entry::Vacant(_) => true,
            };
            entry.insert_entry(visit);
            if self.numbers[arc as usize] == NO_ARC {
                next(arc).for_each(|later| pending.push_back((later, Visit { by: arc, ..visit })));
            } else if is_new {
                scan.ends.push(arc);
            }
        }
        scan.ends.sort_unstable();
    }

    /// The cheapest moves between two different places.
    pub fn search(
        &self,
        distances: &Differential,
        [start, target]: [u32; 2],
        run: &mut Run,
    ) -> Searched<Move> {
        let mut query = Query {
            jumps: self,
            distances,
            start,
            target,
            from_start: Scan::default(),
            to_target: Scan::default(),
        };
        self.scan_forwards(self.map.out_of(start), &mut query.from_start);
        // The way to a target out of range passes a jump point, so only arcs after one matter.
        let least = distances.between(start, target);
        let is_in_range = least.is_some_and(|least| least <= self.ranges[start as usize]);
        let matters = |arc: &u32| is_in_range || self.is_led_to[*arc as usize];
        let earlier = |arc| self.map.before(arc).filter(matters);
        self.scan(
            self.map.arcs_into(target).filter(matters),
            earlier,
            &mut query.to_target,
        );
        let Run { watch, audit, .. } = run;
        let mut inspect =
            |stored: &Stored<_>, watch: &mut dyn Watch| audit.stored_apart(&query, stored, watch);
        let (ending, progress) = Inspected(&mut inspect).a_star(&query, None, *watch);
        if let Ending::Found(path) = &ending {
            audit.solution(&query, path);
        }
        (ending.map(|path| query.moves(&path)), progress)
    }

    pub fn bytes(&self) -> usize {
        let joins = self.joins.edge_count() * (size_of::<Join>() + 4);
        self.map.bytes()
            + self.numbers.len() * 6
            + size_of_val(&self.ranges[..])
            + self.routes.len() * 4
            + joins
    }
}

/// The graph of jump points, with two more nodes after them: the start, then the goal.
struct Query<'a> {
    jumps: &'a Network,
    distances: &'a Differential,
    start: u32,
    target: u32,
    from_start: Scan,
    to_target: Scan,
}

impl Query<'_> {
    fn goal(&self) -> u32 {
        self.start() + 1
    }

    /// The cheapest way from the start that the scan back from the goal has found: its cost, and
    /// its first arc.
    fn direct(&self) -> Option<(Cost, u32)> {
        let cost = |arc| Some((self.to_target.visits.get(&arc)?.cost, arc));
        self.jumps.map.out_of(self.start).filter_map(cost).min()
    }

    fn moves(&self, path: &[u32]) -> Vec<Move> {
        let Network {
            map,
            points,
            joins,
            routes,
            ..
        } = self.jumps;
        let mut arcs: Vec<u32> = Vec::new();
        for pair in path.windows(2) {
            match [pair[0], pair[1]].map(|node| points.get(node as usize)) {
                [None, None] => {
                    let first = self.direct().into_iter();
                    arcs.extend(first.flat_map(|(_, arc)| self.to_target.trace(arc)));
                }
                [None, Some(&point)] => {
                    arcs.extend(self.from_start.trace(point));
                    arcs.reverse();
                }
                [Some(&point), None] => arcs.extend(self.to_target.trace(point).skip(1)),
                [Some(_), Some(_)] => {
                    for join in joins.edges(pair[0]).filter(|join| join.target() == pair[1]) {
                        let route = &join.weight().route;
                        arcs.extend(&routes[route.start as usize..route.end as usize]);
                    }
                }
            }
        }
        let step = |arc| Move {
            label: map.arc(arc).operator,
            cost: map.arc(arc).cost,
        };
        arcs.into_iter().map(step).collect()
    }
}

impl<'j> Space for Query<'j> {
    type Node = u32;
    type Scratch<'a>
        = ()
    where
        Self: 'a;

    fn scratch(&self) {}

    fn start(&self) -> u32 {
        self.jumps.points.len() as u32
    }

    fn score(&self, node: u32, (): &mut ()) -> Result<Option<i64>, Fault> {
        Ok((node == self.goal()).then_some(0))
    }

    fn expand(&self, node: u32, (): &mut (), edges: &mut Vec<Edge<u32>>) -> Result<(), Fault> {
        let mut add = |target, cost| {
            edges.push(Edge {
                target,
                cost,
                label: 0,
            })
        };
        let to_goal = if let Some(&point) = self.jumps.points.get(node as usize) {
            for join in IntoEdges::edges(&self.jumps.joins, node) {
                add(join.target(), join.weight().cost);
            }
            let visit = self.to_target.visits.get(&point);
            visit.map(|visit| visit.cost - self.jumps.map.arc(point).cost)
        } else {
            for end in &self.from_start.ends {
                add(
                    self.jumps.numbers[*end as usize],
                    self.from_start.visits[end].cost,
                );
            }
            self.direct().map(|(cost, _)| cost)
        };
        if let Some(cost) = to_goal {
            add(self.goal(), cost);
        }
        Ok(())
    }

    fn heuristic(
        &self,
        nodes: impl Iterator<Item = u32> + Clone,
        (): &mut (),
        estimates: &mut Vec<Option<Cost>>,
    ) {
        let place = |node: u32| match self.jumps.points.get(node as usize) {
            Some(&point) => self.jumps.map.arc(point).to,
            None if node == self.goal() => self.target,
            None => self.start,
        };
        estimates.extend(nodes.map(|node| self.distances.between(place(node), self.target)));
    }

    fn dense_size(&self) -> Option<usize> {
        Some(self.goal() as usize + 1)
    }

    fn number(&self, node: u32) -> u32 {
        node
    }

    fn numbered(&self, number: u32) -> u32 {
        number
    }
}
