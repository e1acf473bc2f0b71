//! The work of a breadth-first search on batches of nodes: expanding them, storing the children that
//! are new, and looking among those for goals.
//!
//! A *wave* is some consecutive batches of one layer. Threads share each of its stages, and the
//! batches come out as they would from one thread that took them in turn.

use super::pool::ThreadPool;
use super::prefault::Lead;
use super::table::{Candidates, Claim};
use super::visited::Visited;
use super::{Nodes, Space};
use std::sync::{Mutex, MutexGuard, PoisonError, RwLock, RwLockWriteGuard};

/// Some consecutive nodes of one layer, and where they lead.
pub(super) struct Batch<N> {
    pub parents: Nodes<N>,
    /// Once they are stored, only those that were new.
    pub children: Nodes<N>,
    /// How many children there were, new or not.
    pub generated: usize,
    /// The place among the parents of one that could not be expanded.
    pub faulty: Option<usize>,
    /// The score and the place of the first of the best goals among the children.
    pub best: Option<(i64, usize)>,
    /// The place of the first child that could not be scored.
    pub unscored: Option<usize>,
    hashes: Vec<u32>,
    claims: Vec<Claim>,
    /// While a wave is stored: the index of its first new child, and room for the new children.
    first_index: usize,
    spare: Vec<N>,
}

impl<N: Copy + Eq + std::hash::Hash> Batch<N> {
    pub fn new() -> Self {
        Self {
            parents: Nodes::new(Vec::new()),
            children: Nodes::new(Vec::new()),
            generated: 0,
            faulty: None,
            best: None,
            unscored: None,
            hashes: Vec::new(),
            claims: Vec::new(),
            first_index: 0,
            spare: Vec::new(),
        }
    }

    pub fn expand<'a, S: Space<Node = N>>(&mut self, space: &'a S, scratch: &mut S::Scratch<'a>) {
        self.children.clear();
        self.faulty = space
            .successors(&self.parents, scratch, &mut self.children)
            .err();
        self.generated = self.children.nodes.len();
    }

    /// Stores the children that are new, and looks among them for goals.
    pub fn store<'a, S: Space<Node = N>>(
        &mut self,
        visited: &mut Visited<N>,
        space: &'a S,
        scratch: &mut S::Scratch<'a>,
    ) {
        visited.drop_known(space, &mut self.children);
        visited.admit(space, &mut self.children, &mut self.hashes);
        self.score(space, scratch);
    }

    /// Both of those at once, in a plain maze.
    pub fn spread<'a, S: Space<Node = N>>(
        &mut self,
        (visited, strides): (&mut Visited<N>, &[u32]),
        space: &'a S,
        scratch: &mut S::Scratch<'a>,
    ) {
        visited.spread(
            space,
            strides,
            &self.parents.nodes,
            &mut self.children.nodes,
        );
        self.generated = self.parents.nodes.len() * strides.len();
        self.score(space, scratch);
    }

    fn score<'a, S: Space<Node = N>>(&mut self, space: &'a S, scratch: &mut S::Scratch<'a>) {
        (self.best, self.unscored) = (None, None);
        if !space.may_hold_goal(&self.children.nodes, scratch) {
            return;
        }
        for (place, &child) in self.children.nodes.iter().enumerate() {
            match space.score(child, scratch) {
                Err(_) => _ = self.unscored.get_or_insert(place),
                Ok(Some(score)) if self.best.is_none_or(|(best, _)| score > best) => {
                    self.best = Some((score, place));
                    if score >= space.top_score() {
                        return;
                    }
                }
                Ok(_) => {}
            }
        }
    }
}

/// All that the threads read and write during a wave.
pub(super) struct Wave<N> {
    visited: Visited<N>,
    batches: Vec<Mutex<Batch<N>>>,
    stage: Stage,
    /// The children of the batches, while they are put in a hash table.
    candidates: Option<Candidates<N>>,
    /// Ahead of the nodes of a hash table.
    lead: Lead,
}

#[derive(Clone, Copy)]
enum Stage {
    Expand,
    Grow,
    Claim,
    /// Claims are confirmed, if there are any, and the new children are scored.
    Score,
}

impl<N> Default for Wave<N> {
    fn default() -> Self {
        Self {
            visited: Visited::default(),
            batches: Vec::new(),
            stage: Stage::Expand,
            candidates: None,
            lead: Lead::default(),
        }
    }
}

impl<N: Copy + Eq + std::hash::Hash> Wave<N> {
    /// Batches are numbered from the last, as that is how a pool hands out parts. Claims are then
    /// seldom ousted.
    fn batch(&self, part: usize) -> (usize, MutexGuard<'_, Batch<N>>) {
        let number = self.batches.len() - 1 - part;
        let batch = self.batches[number].lock();
        (number, batch.unwrap_or_else(PoisonError::into_inner))
    }

    fn do_part<'a, S: Space<Node = N>>(
        &self,
        part: usize,
        space: &'a S,
        scratch: &mut S::Scratch<'a>,
    ) {
        let hashing = match &self.visited {
            Visited::Hashed(table) => self.candidates.as_ref().map(|all| (table, all)),
            Visited::Flat { .. } => None,
        };
        if let (Stage::Grow, Some((table, _))) = (self.stage, hashing) {
            return table.refile(part);
        }
        let (number, mut batch) = self.batch(part);
        let batch = &mut *batch;
        match (self.stage, hashing) {
            (Stage::Expand, _) => {
                // The leader has read the other list, and a write there would wait for its cache.
                std::mem::swap(&mut batch.children.nodes, &mut batch.spare);
                batch.expand(space, scratch);
                self.visited.drop_known(space, &mut batch.children);
            }
            (Stage::Claim, Some((table, all))) => {
                table.claim((all, number), &mut batch.hashes, &mut batch.claims);
            }
            (_, Some((table, all))) => {
                let Nodes { nodes, hints } = &mut batch.children;
                table.confirm((all, number), &batch.claims, batch.first_index, |place| {
                    if !hints.is_empty() {
                        hints[nodes.len()] = hints[place];
                    }
                    nodes.push(all.list(number)[place]);
                });
                hints.truncate(nodes.len());
                batch.score(space, scratch);
            }
            (_, None) => batch.score(space, scratch),
        }
    }

    /// Readies the children to be claimed, and gives the number of parts in which the table must first grow.
    /// Where threads cannot share that, it stores them and gives nothing.
    fn offer(&mut self, space: &impl Space<Node = N>) -> Option<usize> {
        let Visited::Hashed(table) = &mut self.visited else {
            for batch in unlocked(&mut self.batches) {
                self.visited
                    .admit(space, &mut batch.children, &mut batch.hashes);
            }
            return None;
        };
        let lend = |batch: &mut Batch<N>| {
            batch.spare.clear();
            std::mem::replace(&mut batch.children.nodes, std::mem::take(&mut batch.spare))
        };
        let (candidates, parts) = table.candidates(unlocked(&mut self.batches).map(lend).collect());
        self.candidates = Some(candidates);
        Some(parts)
    }

    /// Tells each batch where its new children belong, once all claims have been made.
    fn number_children(&mut self) {
        let mut index = self.visited.count();
        for (number, batch) in unlocked(&mut self.batches).enumerate() {
            batch.first_index = index;
            index += self.candidates.as_ref().map_or(0, |all| all.new_in(number));
        }
    }

    /// Appends the children whose claims have been confirmed to the table.
    fn append_children(&mut self) {
        if let (Visited::Hashed(table), Some(all)) = (&mut self.visited, self.candidates.take()) {
            for (batch, list) in unlocked(&mut self.batches).zip(all.into_lists()) {
                table.nodes.extend(&batch.children.nodes);
                batch.spare = list;
            }
        }
    }
}

fn unlocked<T>(locks: &mut [Mutex<T>]) -> impl Iterator<Item = &mut T> {
    let locks = locks.iter_mut();
    locks.map(|lock| lock.get_mut().unwrap_or_else(PoisonError::into_inner))
}

/// The thread that leads a search, and the helpers that it can call on.
pub(super) struct Team<'scope, 'env, S: Space> {
    pub space: &'env S,
    pub pool: ThreadPool<'scope, 'env>,
    pub wave: &'env RwLock<Wave<S::Node>>,
}

impl<'env, S: Space> Team<'_, 'env, S> {
    /// Expands some batches and, if there is a `visited`, stores their children in it.
    pub fn run(
        &mut self,
        batches: Vec<Batch<S::Node>>,
        mut visited: Option<&mut Visited<S::Node>>,
        (helpers, scratch): (usize, &mut S::Scratch<'env>),
    ) -> impl Iterator<Item = Batch<S::Node>> + use<S> {
        let parts = batches.len();
        self.wave().batches = batches.into_iter().map(Mutex::new).collect();
        if let Some(visited) = &mut visited {
            std::mem::swap(*visited, &mut self.wave().visited);
        }
        self.share(Stage::Expand, parts, helpers, scratch);
        if let Some(visited) = visited {
            let growth = self.wave().offer(self.space);
            if let Some(growth) = growth {
                self.share(Stage::Grow, growth, helpers, scratch);
                self.share(Stage::Claim, parts, helpers, scratch);
                self.wave().number_children();
            }
            self.share(Stage::Score, parts, helpers, scratch);
            self.wave().append_children();
            std::mem::swap(visited, &mut self.wave().visited);
            if let Visited::Hashed(table) = visited {
                for page in self.wave().lead.advance(&mut table.nodes) {
                    self.pool.leave_errand(|| page.prefault());
                }
            }
        }
        let batches = std::mem::take(&mut self.wave().batches).into_iter();
        batches.map(|batch| batch.into_inner().unwrap_or_else(PoisonError::into_inner))
    }

    fn wave(&self) -> RwLockWriteGuard<'env, Wave<S::Node>> {
        self.wave.write().unwrap_or_else(PoisonError::into_inner)
    }

    fn share(
        &mut self,
        stage: Stage,
        parts: usize,
        helpers: usize,
        scratch: &mut S::Scratch<'env>,
    ) {
        self.wave().stage = stage;
        let (space, wave) = (self.space, self.wave);
        let work = move |part: usize, scratch: &mut S::Scratch<'env>| {
            let wave = wave.read().unwrap_or_else(PoisonError::into_inner);
            wave.do_part(part, space, scratch);
        };
        let spawn = || {
            let mut scratch = space.scratch();
            move |part| work(part, &mut scratch)
        };
        self.pool
            .share(parts, helpers, spawn, |part| work(part, scratch));
    }
}
