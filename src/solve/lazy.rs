//! The main engine, as the other tasks and the scoreboard see it.

use std::collections::HashMap;

use itertools::Itertools;

use super::Options;
use super::engine::Engine;
use super::scheduler::{Turn, Worker};
use super::scoreboard::Scoreboard;
use crate::backend::Reply;
use crate::control::{Control, Event, Stats};
pub(super) use crate::engine::TAKES;
use crate::engine::{Answer, Focus, Lowering, Optimizer, Question};
use crate::error::Result;
use crate::model::{Constraint, Int, Lit, Model};

pub(super) fn start<'c>(scoreboard: Scoreboard<'c>, options: Options) -> Result<Box<dyn Worker + 'c>> {
    let (seed, control) = (options.run().seed, options.control);
    let mut optimizer = Optimizer::new(scoreboard.model(), Focus::Both, seed, &control)?;
    control.note(|| format!("encoded for lcg: {}", optimizer.lowering.solver));
    let (mut work, mut told) = (0, 0);
    Ok(Box::new(move |budget| {
        scoreboard.best().into_iter().for_each(|(cost, best)| optimizer.adopt(cost, &best));
        if let Some(solution) = optimizer.step(budget)? {
            scoreboard.offer(solution)?;
        }
        scoreboard.share_units(|units| optimizer.lowering.exchange(units));
        scoreboard.raise(optimizer.bound());
        tell_conflicts(&optimizer.lowering, &mut told, &control);
        Ok(Turn::Worked(optimizer.work() - std::mem::replace(&mut work, optimizer.work())))
    }))
}

/// Those that the control has not been `told` of.
fn tell_conflicts(Lowering { solver, .. }: &Lowering, told: &mut u64, control: &Control) {
    let conflicts = Some(solver.conflicts() - std::mem::replace(told, solver.conflicts()));
    control.send(Event::Stats(Stats { conflicts, ..Stats::default() }));
}

pub(super) struct Lazy {
    lowering: Lowering,
    core: Vec<Lit>,
    equalities: HashMap<(Int, i64), Lit>,
    told: u64,
    control: Control,
}

impl Lazy {
    pub fn new(model: &Model, Options { control, .. }: &Options) -> Result<Self> {
        let lowering = Lowering::new(model, control)?;
        control.note(|| format!("encoded for lcg: {}", lowering.solver));
        let (core, equalities, told) = Default::default();
        Ok(Self { lowering, core, equalities, told, control: control.clone() })
    }
}

impl Engine for Lazy {
    fn fresh(&mut self) -> Result<Lit> {
        Ok(self.lowering.fresh())
    }

    fn add(&mut self, constraint: Constraint<'_>) -> Result<()> {
        self.lowering.solver.backjump(0);
        self.lowering.add(constraint)
    }

    fn limit_cost(&mut self, bound: i64, when: Option<Lit>) -> Result<()> {
        let unless = when.map(|when| self.lowering.bound(!when));
        self.lowering
            .solver
            .clause(&unless.into_iter().chain([self.lowering.cost.at_most(bound)]).collect_vec());
        Ok(())
    }

    fn least_cost(&self) -> i64 {
        self.lowering.solver.trail().root(self.lowering.cost.of) + self.lowering.cost.offset
    }

    fn solve_within(&mut self, assumptions: &[Lit], conflicts: Option<u32>) -> Result<Option<Reply>> {
        let bounds = assumptions.iter().map(|&lit| self.lowering.bound(lit)).collect();
        let mut question = Question { assumptions: bounds, conflicts: conflicts.map(u64::from) };
        loop {
            self.control.proceed()?;
            let answer = question.pursue(&mut self.lowering.solver)?;
            tell_conflicts(&self.lowering, &mut self.told, &self.control);
            return Ok(match answer {
                None => continue,
                Some(Answer::Found) => Some(Reply::Solved(self.lowering.decode())),
                Some(Answer::Refuted(core)) => {
                    self.core = core.into_iter().map(|(place, _)| assumptions[place]).collect();
                    Some(Reply::Infeasible)
                }
                Some(Answer::TooHard) => None,
            });
        }
    }

    fn core(&self) -> &[Lit] {
        &self.core
    }

    fn equalities(&mut self) -> &mut HashMap<(Int, i64), Lit> {
        &mut self.equalities
    }
}
