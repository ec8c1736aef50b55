//! Large neighbourhood search (Shaw, 1998): keeps most of a solution, and has a copy of the engine search the rest.
//!
//! It learns apart how to choose what is freed, how to keep the rest, and whether to search near the solution.

mod graph;
mod learning;
mod repair;
mod selection;
mod shape;

use std::sync::Arc;

use itertools::iproduct;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::Options;
use super::scheduler::{Turn, Worker};
use super::scoreboard::Scoreboard;
use super::tuning::{NEIGHBOURHOOD_WORK, STALLED};
use crate::control::Control;
use crate::engine::{Focus, Optimizer};
use crate::error::Result;
use crate::model::{Assignment, Operand};
use graph::Graph;
use learning::{Bandit, Size};
use repair::{Progress, Repair};
use selection::{Draft, Selection};
use shape::{Keeping, Shape, having};

struct Neighbourhoods<'c> {
    scoreboard: Scoreboard<'c>,
    control: Control,
    /// It searches nothing but a hint, and is copied for each neighbourhood.
    original: Optimizer,
    repair: Option<Repair>,
    shape: Shape,
    /// That of all constraints, and that of the current solution.
    graphs: [Option<Graph>; 2],
    selections: Bandit<Selection>,
    keepings: Bandit<Keeping>,
    stays_near: Bandit<bool>,
    sizes: Vec<(Keeping, Selection, Size)>,
    /// It may have wandered off from the best.
    current: Option<(i64, Arc<Assignment>)>,
    best_cost: i64,
    /// The work of copying the engine, and of leading it to a whole solution.
    copying: u64,
    propagating: u64,
    /// The neighbourhoods and the work since the best solution last improved.
    stalled: (u32, u64),
    /// The size of recent gains.
    usual_gain: f64,
    rng: Xoshiro256PlusPlus,
}

pub(super) fn start<'c>(scoreboard: Scoreboard<'c>, options: Options) -> Result<Box<dyn Worker + 'c>> {
    let (model, seed) = (scoreboard.model(), options.run().seed);
    let (mut original, shape) =
        (Optimizer::new(model, Focus::Solutions, seed, &options.control)?, Shape::of(model)?);
    let has_integers = shape.decisions.iter().any(|decision| matches!(decision, Operand::Int(_)));
    let selections =
        Selection::ALL.into_iter().filter(|selection| has_integers || !selection.needs_integers());
    let sizes = iproduct!(shape.keepings(), selections.clone(), [Size::first(shape.decisions.len())]);
    let hint = scoreboard.hint();
    Ok(Box::new(Neighbourhoods {
        repair: (!hint.is_empty()).then(|| Repair::new(hint, &mut original.lowering)),
        copying: 20 + original.work() / 8,
        sizes: sizes.collect(),
        selections: Bandit::new(selections),
        keepings: Bandit::new(shape.keepings()),
        stays_near: Bandit::new([true, false]),
        scoreboard,
        control: options.control,
        original,
        shape,
        graphs: [None, None],
        current: None,
        best_cost: i64::MAX,
        propagating: 0,
        stalled: (0, 0),
        usual_gain: 1.0,
        rng: Xoshiro256PlusPlus::seed_from_u64(seed),
    }))
}

impl Worker for Neighbourhoods<'_> {
    fn step(&mut self, budget: u64) -> Result<Turn> {
        if self.repair.is_some() {
            return self.repair(budget).map(Turn::Worked);
        } else if self.scoreboard.model().objective().is_none() || self.shape.decisions.len() < 2 {
            return Ok(Turn::Left);
        }
        let mut work = 0;
        if self.scoreboard.best_cost().is_some_and(|cost| cost < self.best_cost) {
            work += self.scoreboard.best().map_or(0, |(cost, best)| self.move_to(cost, best));
        }
        let mut best = None;
        while let Some((cost, solution)) =
            self.current.clone().filter(|_| work < budget && !self.control.is_due())
        {
            let known = self.best_cost;
            work += self.search(cost, &solution)?;
            best = self.current.clone().filter(|_| self.best_cost < known).or(best);
        }
        best.map(|(_, best)| self.scoreboard.offer(Arc::unwrap_or_clone(best))).transpose()?;
        Ok(if self.current.is_some() { Turn::Worked(work) } else { Turn::Waiting })
    }
}

impl Neighbourhoods<'_> {
    fn repair(&mut self, budget: u64) -> Result<u64> {
        let before = self.original.work();
        while let Some(repair) = self.repair.as_mut().filter(|_| self.original.work() - before < budget) {
            self.control.proceed()?;
            match repair.advance(&mut self.original.lowering, &mut self.rng)? {
                Progress::Going => continue,
                Progress::Repaired(solution) => _ = self.scoreboard.offer(solution)?,
                Progress::Spent => {}
            }
            self.repair = None;
            self.original.lowering.solver.backjump(0);
        }
        Ok(self.original.work() - before)
    }

    /// Returns the work that it took.
    fn move_to(&mut self, cost: i64, solution: Arc<Assignment>) -> u64 {
        let before = self.original.work();
        self.original.lowering.guide(&solution);
        if cost < self.best_cost {
            (self.best_cost, self.stalled) = (cost, (0, 0));
        }
        (self.current, self.graphs[1], self.propagating) =
            (Some((cost, solution)), None, self.original.work() - before);
        self.propagating
    }

    /// Searches one neighbourhood of the current solution, and returns the work that it took.
    fn search(&mut self, cost: i64, solution: &Assignment) -> Result<u64> {
        let (keeping, selection, stays_near) =
            (self.keepings.next(), self.selections.next(), self.stays_near.next());
        let candidates = self.shape.candidates(keeping, solution);
        let (is_free, choosing) = self.choose(keeping, selection, &candidates, solution);
        let mut engine = self.original.clone();
        let is_wandering = self.stalled.0 > STALLED && self.rng.random_ratio(1, 3);
        let ceiling = if is_wandering {
            let freed = candidates.into_iter().filter(|&decision| is_free[self.shape.slot(decision)]);
            self.wander(cost, solution, freed.collect(), &mut engine)
        } else {
            cost
        };
        self.shape.keep(keeping, solution, is_free, &mut engine.lowering)?;
        engine.demand_below(ceiling);
        if !stays_near {
            engine.lowering.solver.roam();
        }
        let (least, most) = NEIGHBOURHOOD_WORK;
        let allowed = 3 * self.propagating + self.copying + (self.stalled.1 / 300).clamp(least, most);
        let found = match engine.step(allowed) {
            Err(error) if error.is_stop() => None,
            found => found?,
        };
        let searched = engine.work() - self.original.work();
        let needed = (engine.bound() == i64::MAX)
            .then(|| searched.saturating_sub(self.propagating) as f64 / allowed as f64);
        for (_, kind, size) in self.sizes.iter_mut().filter(|size| size.0 == keeping && !is_wandering) {
            size.learn(needed, *kind == selection);
        }

        let (mut work, mut gain) = (choosing + self.copying + searched, 0.0);
        self.stalled = (self.stalled.0 + 1, self.stalled.1 + work);
        if let (Some(found), Some(objective)) = (found, self.scoreboard.model().objective()) {
            let new_cost = objective.sign() * (objective.constant + found.sum(&objective.terms) as i64);
            gain = (self.best_cost as f64 - new_cost as f64).max(0.0);
            if gain > 0.0 {
                self.usual_gain = 0.7 * self.usual_gain.min(4.0 * gain) + 0.3 * gain;
            }
            work += self.move_to(new_cost, Arc::new(found));
        }
        // Early gains are large whoever makes them, so each is measured against its like.
        let (gain, effort) = ((gain / self.usual_gain).sqrt(), work as f64);
        self.keepings.reward(keeping, gain, effort);
        self.selections.reward(selection, gain, effort);
        self.stays_near.reward(stays_near, gain, effort);
        Ok(work)
    }

    /// Whether each slot is free, and the work that it took to choose.
    fn choose(
        &mut self,
        keeping: Keeping,
        selection: Selection,
        candidates: &[Operand],
        solution: &Assignment,
    ) -> (Vec<bool>, u64) {
        let (model, shape) = (self.scoreboard.model(), &self.shape);
        let mut steps = shape.slots() as u64 / 8 + 4 * shape.decisions.len() as u64;
        let graph = self.graphs[usize::from(selection.follows_solution())].get_or_insert_with(|| {
            let graph = Graph::of(model, shape, selection.follows_solution().then_some(solution));
            steps += 4 * graph.size;
            graph
        });
        let size = self.sizes.iter().find(|size| (size.0, size.1) == (keeping, selection));
        let count =
            size.map_or(0.0, |size| size.2.share()) * candidates.len() as f64 + self.rng.random::<f64>();
        let draft = Draft { model, shape, solution, candidates, rng: &mut self.rng, steps: &mut steps };
        (draft.select(selection, count.max(2.0) as usize, graph), steps / 100)
    }

    /// Once no neighbourhood has a better solution, another that is as good, or later nearly, may have one that
    /// does. Rules out the value of one of the `freed` decisions, and returns the cost to stay below.
    fn wander(
        &mut self,
        cost: i64,
        solution: &Assignment,
        mut freed: Vec<Operand>,
        engine: &mut Optimizer,
    ) -> i64 {
        freed.retain(|&decision| matches!(decision, Operand::Int(_)) || solution.value(decision) == 1);
        if let Some(&changed) = freed.choose(&mut self.rng) {
            let same = having(&mut engine.lowering, changed, solution.value(changed));
            engine.lowering.solver.clause(&same.map(|bound| !bound));
        }
        let heat = if self.stalled.0 > 8 * STALLED { self.usual_gain } else { 0.0 };
        let slack = -self.rng.random::<f64>().max(0.01).ln() * heat;
        cost.max(self.best_cost.saturating_add(slack as i64)).saturating_add(1)
    }
}
