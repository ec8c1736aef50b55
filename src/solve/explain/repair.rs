//! The fewest parts to lift.
//!
//! A greedy repair comes first, so that there is one to give if the search is cut short.

use itertools::Itertools;

use super::conflict::Core;
use super::oracle::{Oracle, Verdict, decided};
use super::{Part, Repair, groups};
use crate::built::{Condition, Expr, Model};
use crate::check::Solution;
use crate::error::Result;
use crate::solve::{Options, Solver, dispatch};

const STEP: &str = "seeking the fewest to lift (Ctrl-C gives the best so far)";

struct Search<'s, 'a> {
    oracle: &'s mut Oracle<'a>,
    /// Only the members below this may be lifted.
    liftable: usize,
    /// The sorted members of the best repair so far.
    best: Vec<usize>,
    on_better: &'s mut dyn FnMut(Repair),
}

/// Tells `on_better` of ever smaller repairs. Unless it is stopped, the last is the smallest, and has an optimal
/// solution if the subject `has_objective`. `first` is a minimal conflict.
pub(super) fn fewest(
    oracle: &mut Oracle<'_>,
    first: &[usize],
    has_objective: bool,
    on_better: &mut dyn FnMut(Repair),
) -> Result<()> {
    let pins = oracle.parts.partition_point(|part| matches!(part, Part::Pin(_)));
    let on_the_board = oracle.parts.partition_point(|part| !matches!(part, Part::Constraint(_)));
    for liftable in [pins, on_the_board].into_iter().dedup() {
        let mut search = Search { oracle, liftable, best: Vec::new(), on_better };
        if search.lift_enough(first)? {
            search.put_back()?;
            search.close_the_gap(first)?;
            if has_objective {
                let optimum = search.oracle.optimum(&search.without(&search.best))?;
                search.announce(optimum);
            }
            break;
        }
    }
    Ok(())
}

impl Search<'_, '_> {
    /// Lifts members of conflicts, twice as many each time, until the rest is solvable. False if it never is.
    fn lift_enough(&mut self, first: &[usize]) -> Result<bool> {
        let (mut lifted, mut conflict, mut count) = (Vec::new(), self.liftable_of(first), 1usize);
        while !conflict.is_empty() {
            lifted.extend(conflict.iter().take(count));
            lifted.sort_unstable();
            let Some(mut core) = self.try_lifting(&lifted)? else { return Ok(true) };
            self.oracle.trim(&mut core)?;
            (conflict, count) = (self.liftable_of(&core.members), count.saturating_mul(2));
        }
        Ok(false)
    }

    /// Puts back each member that the repair can do without.
    fn put_back(&mut self) -> Result<()> {
        let lifted = self.best.clone();
        for (tried, &member) in (0..).zip(&lifted) {
            self.oracle.options.control.report(STEP, tried, lifted.len() as u64);
            if self.best.len() > 1 {
                self.try_lifting(&self.best.iter().copied().filter(|&other| other != member).collect_vec())?;
            }
        }
        Ok(())
    }

    /// Goes on until no repair can be smaller than the best.
    fn close_the_gap(&mut self, first: &[usize]) -> Result<()> {
        let first = self.liftable_of(first);
        // One is often enough, and trying each costs less than finding another conflict.
        for (tried, &member) in (0..).zip(&first) {
            self.oracle.options.control.report(STEP, tried, first.len() as u64);
            if self.best.len() > 1 {
                self.try_lifting(&[member])?;
            }
        }
        if self.best.len() <= 2 {
            return Ok(());
        }
        match self.oracle.lift_fewest(self.liftable, 2..=self.best.len() - 1)? {
            Some(answer) => {
                if let Some(found) = answer.solution() {
                    self.offer(&groups::dropped(found), Some(found.clone()))?;
                }
                decided(answer).map(drop)
            }
            None => self.hit_every_conflict(first),
        }
    }

    /// The lower bound is a smallest set that meets every conflict, where conflicts are found only as they get in
    /// the way.
    fn hit_every_conflict(&mut self, first: Vec<usize>) -> Result<()> {
        let (mut conflicts, mut least, options) = (vec![first], 2, self.oracle.options);
        while least < self.best.len() {
            let mut lifted = hitting_set(&conflicts, self.liftable, least, options)?;
            least = lifted.len();
            // Gathering several conflicts that share nothing saves rounds.
            while least < self.best.len()
                && let Some(mut core) = self.try_lifting(&lifted)?
            {
                self.oracle.trim(&mut core)?;
                core.shrink(|members| self.oracle.ask(members), (&options.control, STEP), |_| {})?;
                let conflict = self.liftable_of(&core.members);
                lifted = lifted.into_iter().merge(conflict.iter().copied()).collect();
                conflicts.push(conflict);
            }
        }
        Ok(())
    }

    /// What is still in conflict without `lifted`. If nothing is, that is a repair, and may be the best.
    fn try_lifting(&mut self, lifted: &[usize]) -> Result<Option<Core>> {
        match self.oracle.ask(&self.without(lifted))? {
            Verdict::Refuted(members, word) => Ok(Some(Core { members, word })),
            Verdict::Solvable(found) => self.offer(lifted, found).map(|()| None),
        }
    }

    fn offer(&mut self, lifted: &[usize], found: Option<Solution>) -> Result<()> {
        if self.best.is_empty() || lifted.len() < self.best.len() {
            lifted.clone_into(&mut self.best);
            self.announce(self.oracle.witness(&self.without(lifted), found)?);
        }
        Ok(())
    }

    fn announce(&mut self, solution: Option<Solution>) {
        if let Some(solution) = solution {
            (self.on_better)(Repair { lifted: self.oracle.parts_at(&self.best), solution });
        }
    }

    fn liftable_of(&self, conflict: &[usize]) -> Vec<usize> {
        conflict.iter().copied().filter(|&member| member < self.liftable).collect()
    }

    fn without(&self, lifted: &[usize]) -> Vec<usize> {
        (0..self.oracle.parts.len()).filter(|member| lifted.binary_search(member).is_err()).collect()
    }
}

/// A smallest set of at least `least` members that meets every conflict.
fn hitting_set(
    conflicts: &[Vec<usize>],
    liftable: usize,
    least: usize,
    options: &Options,
) -> Result<Vec<usize>> {
    let mut model = Model::new();
    let lift = model.booleans("lift", liftable as u32)?;
    for conflict in conflicts {
        model.require("meet", Condition::any(conflict.iter().map(|&member| lift[member])))?;
    }
    let lifted: Expr = lift.iter().sum();
    model.require("known", lifted.clone().at_least(least as i64))?;
    model.minimize_expr(lifted)?;
    let options = Options::new().solver(Solver::Microlp).control(options.control.clone());
    let best = decided(dispatch((&model).into(), &options)?)?;
    Ok(lift.iter().positions(|&lit| best.as_ref().is_none_or(|best| best.value(lit) == Some(1))).collect())
}
