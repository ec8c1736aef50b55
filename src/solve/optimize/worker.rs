//! The default SAT solver as a worker.

use super::Search;
use super::reencode::Reencoding;
use crate::backend::{Resumable, SatBackend, Start};
use crate::encode::Tuning;
use crate::error::{Error, Result};
use crate::solve::Options;
use crate::solve::sat::Counted;
use crate::solve::scheduler::{Turn, Worker};
use crate::solve::scoreboard::Scoreboard;
use crate::solve::tuning::{BLOAT, CLAUSES_PER_WORK, SAT_WEIGHT, SAT_WEIGHT_WITHOUT_OBJECTIVE};

const BACKEND: &SatBackend = SatBackend::DEFAULT;

struct SatWorker<'c> {
    scoreboard: Scoreboard<'c>,
    options: Options,
    /// For a small first formula. It starts again on a stronger one when the bounds have narrowed the integers.
    opening: Options,
    reencoding: Option<Reencoding>,
    start: Start<Resumable>,
    stage: Stage<'c>,
    weight: f64,
}

/// Loading cannot be cut short, so it is paid for in a turn of its own, and the others go first.
enum Stage<'c> {
    Unloaded,
    Paid(Box<Counted<'c>>),
    Loaded(Box<Search<'c>>),
}

pub(in crate::solve) fn sat<'c>(
    scoreboard: Scoreboard<'c>,
    options: Options,
) -> Result<Box<dyn Worker + 'c>> {
    let (compiled, model) = (scoreboard.compiled, scoreboard.model());
    let start =
        BACKEND.start_resumable.ok_or_else(|| Error::input(format!("{} cannot take turns", BACKEND.name)))?;
    let may_reencode = model.objective().is_some()
        && !compiled.is_as_exported
        && options.presolve
        && options.encoding.tuning == Tuning::Cadical;
    let mut opening = options.clone();
    if may_reencode {
        opening.encoding.tuning = Tuning::Opening;
    }
    let reencoding = may_reencode.then(|| Reencoding::new(model)).transpose()?;
    Ok(Box::new(SatWorker {
        scoreboard,
        options,
        opening,
        reencoding,
        start,
        stage: Stage::Unloaded,
        weight: 1.0,
    }))
}

impl Worker for SatWorker<'_> {
    fn step(&mut self, budget: u64) -> Result<Turn> {
        let Self { scoreboard, options, opening, reencoding, start, stage, weight } = self;
        let (compiled, model) = (scoreboard.compiled, scoreboard.model());
        let new_search = |sat| Box::new(Search::new(sat, scoreboard.clone(), options));
        let mut search = match std::mem::replace(stage, Stage::Unloaded) {
            Stage::Unloaded => {
                let counted = Counted::new(BACKEND, compiled, model, opening)?;
                let clauses = counted.clauses();
                *weight = weight_of(clauses, scoreboard)?;
                *stage = Stage::Paid(Box::new(counted));
                return Ok(Turn::Worked(clauses / CLAUSES_PER_WORK));
            }
            Stage::Paid(counted) if model.objective().is_some() => new_search(counted.load(*start, opening)?),
            Stage::Paid(counted) => new_search(counted.load_for_one(*start, opening)?),
            Stage::Loaded(search) => search,
        };
        let mut work = search.turn(budget)?;
        if let Some(reencoding) = reencoding
            && let Some(narrowed) = reencoding.consider(&search.engine, scoreboard, options)?
        {
            // The old solver's memory is needed first.
            drop(search);
            search = new_search(Counted::new(BACKEND, compiled, &narrowed, options)?.load(*start, options)?);
            work += search.engine.solver.work();
        }
        *stage = Stage::Loaded(search);
        Ok(Turn::Worked(work))
    }

    fn weight(&self) -> f64 {
        self.weight
    }
}

fn weight_of(clauses: u64, scoreboard: &Scoreboard<'_>) -> Result<f64> {
    if scoreboard.model().objective().is_none() {
        return Ok(SAT_WEIGHT_WITHOUT_OBJECTIVE);
    }
    let lean = BLOAT.0 * scoreboard.written.mentions()? as f64 + BLOAT.1;
    Ok((clauses as f64 / lean).clamp(SAT_WEIGHT.0, SAT_WEIGHT.1))
}
