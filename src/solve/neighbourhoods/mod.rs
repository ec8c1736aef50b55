//! Large neighbourhood search (Shaw, 1998): keeps most of a solution, and has a copy of the engine search the rest.
//!
//! Each kind of neighbourhood learns the size that can just be searched to its end, and gets work by what it has
//! gained lately (Ropke and Pisinger, 2006).

mod graph;
mod repair;
mod selection;
mod shape;

use std::sync::Arc;

use itertools::{Itertools, iproduct};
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
use repair::{Progress, Repair};
use selection::{Draft, Selection};
use shape::{Keeping, Shape, having};

/// A kind of neighbourhood, and what has been learned of it.
#[derive(Debug, Clone, Copy)]
struct Kind {
    keeping: Keeping,
    selection: Selection,
    /// The part of the decisions that it frees.
    share: f64,
    tries: u32,
    /// Its gains and its work, both fading.
    gain: f64,
    work: f64,
    /// Its work, weighted against it by how little it gains. The least goes next.
    clock: f64,
}

struct Neighbourhoods<'c> {
    scoreboard: Scoreboard<'c>,
    control: Control,
    /// It searches nothing but a hint, and is copied for each neighbourhood.
    original: Optimizer,
    repair: Option<Repair>,
    shape: Shape,
    /// That of all constraints, and that of the current solution.
    graphs: [Option<Graph>; 2],
    kinds: Vec<Kind>,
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
    let kinds = iproduct!(Selection::ALL, shape.keepings())
        .filter(|(selection, _)| has_integers || !selection.needs_integers());
    let share = (30.0 / shape.decisions.len() as f64).clamp(0.02, 0.2);
    let kinds = kinds.map(|(selection, keeping)| Kind {
        keeping,
        selection,
        share,
        tries: 0,
        gain: 0.0,
        work: 1.0,
        clock: 0.0,
    });
    let hint = scoreboard.hint();
    Ok(Box::new(Neighbourhoods {
        repair: (!hint.is_empty()).then(|| Repair::new(hint, &mut original.lowering)),
        copying: 20 + original.work() / 8,
        kinds: kinds.collect(),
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
        let Some(before) = self.current.as_ref().map(|_| self.best_cost) else { return Ok(Turn::Waiting) };
        let mut best = None;
        while work < budget && !self.control.is_due() {
            let known = self.best_cost;
            work += self.search()?;
            best = self.current.clone().filter(|_| self.best_cost < known).or(best);
        }
        if let Some((_, best)) = best.filter(|best| best.0 < before) {
            self.scoreboard.offer(Arc::unwrap_or_clone(best))?;
        }
        Ok(Turn::Worked(work))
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

    /// Searches one neighbourhood, and returns the work that it took.
    fn search(&mut self) -> Result<u64> {
        let (Some((cost, solution)), Some(next)) =
            (self.current.clone(), self.kinds.iter().position_min_by(|a, b| a.clock.total_cmp(&b.clock)))
        else {
            return Ok(u64::MAX / 2);
        };
        let (Kind { keeping, selection, share, .. }, model, shape) =
            (self.kinds[next], self.scoreboard.model(), &self.shape);
        let (candidates, mut steps) = (
            &shape.candidates(keeping, &solution),
            shape.slots() as u64 / 8 + 4 * shape.decisions.len() as u64,
        );
        let graph = self.graphs[usize::from(selection.follows_solution())].get_or_insert_with(|| {
            let graph = Graph::of(model, shape, selection.follows_solution().then_some(&solution));
            steps += 4 * graph.size;
            graph
        });
        let count = (share * candidates.len() as f64 + self.rng.random::<f64>()).max(2.0) as usize;
        let draft =
            Draft { model, shape, solution: &solution, candidates, rng: &mut self.rng, steps: &mut steps };
        let is_free = draft.select(selection, count, graph);

        let mut engine = self.original.clone();
        // Once no neighbourhood has a better solution, another that is as good, or nearly, may have one that does.
        let is_wandering = self.stalled.0 > STALLED && self.rng.random_ratio(1, 3);
        let mut ceiling = cost;
        if is_wandering {
            let is_telling =
                |&&decision: &&Operand| !matches!(decision, Operand::Lit(_)) || solution.value(decision) == 1;
            let freed = candidates
                .iter()
                .filter(is_telling)
                .filter(|&&decision| is_free[shape.slot(decision)])
                .collect_vec();
            if let Some(&&changed) = freed.choose(&mut self.rng) {
                let same = having(&mut engine.lowering, changed, solution.value(changed));
                engine.lowering.solver.clause(&same.map(|bound| !bound));
            }
            let slack = if self.stalled.0 > 8 * STALLED {
                -self.rng.random::<f64>().max(0.01).ln() * self.usual_gain
            } else {
                0.0
            };
            ceiling = cost.max(self.best_cost.saturating_add(slack as i64)).saturating_add(1);
        }
        shape.keep(keeping, &solution, is_free, &mut engine.lowering)?;
        engine.demand_below(ceiling);
        let (least, most) = NEIGHBOURHOOD_WORK;
        let found =
            engine.step(3 * self.propagating + self.copying + (self.stalled.1 / 300).clamp(least, most));
        let (is_exhausted, mut work) =
            (engine.bound() == i64::MAX, engine.work() - self.original.work() + self.copying + steps / 100);
        let found = match found {
            Err(error) if error.is_stop() => None,
            found => found?,
        };
        self.stalled = (self.stalled.0 + 1, self.stalled.1 + work);
        let mut gain = 0.0;
        if let (Some(found), Some(objective)) = (found, model.objective()) {
            let new_cost = objective.sign() * (objective.constant + found.sum(&objective.terms) as i64);
            gain = (self.best_cost as f64 - new_cost as f64).max(0.0);
            if gain > 0.0 {
                self.usual_gain = 0.7 * self.usual_gain.min(4.0 * gain) + 0.3 * gain;
            }
            work += self.move_to(new_cost, Arc::new(found));
        }
        self.learn(next, gain, work as f64, (!is_wandering).then_some(is_exhausted));
        Ok(work)
    }

    fn learn(&mut self, position: usize, gain: f64, work: f64, is_exhausted: Option<bool>) {
        let kind = &mut self.kinds[position];
        kind.tries += 1;
        if let Some(is_exhausted) = is_exhausted {
            let factor = 1.0 + (0.8 / f64::from(kind.tries).sqrt()).max(0.1);
            kind.share =
                if is_exhausted { kind.share * factor } else { kind.share / factor }.clamp(1e-4, 0.95);
        }
        // Early gains are large whoever makes them, so each is measured against its like.
        (kind.gain, kind.work) =
            (0.95 * kind.gain + (gain / self.usual_gain).sqrt(), 0.95 * kind.work + work);
        let best_rate = self.kinds.iter().map(|kind| kind.gain / kind.work).fold(f64::MIN_POSITIVE, f64::max);
        let kind = &mut self.kinds[position];
        kind.clock += work / (0.1 + kind.gain / kind.work / best_rate);
    }
}
