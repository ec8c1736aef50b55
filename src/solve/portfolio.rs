//! The workers that `auto` sets on a model.

use super::pending::{Forms, Pending};
use super::scheduler::{self, Member, Share, Worker};
use super::scoreboard::Scoreboard;
use super::tuning::{CHEAP_COPY_VALUES, SECOND_FORMULA_MENTIONS};
use super::{Options, Solver, lazy, local, neighbourhoods, optimize, relaxed};
use crate::backend::SatBackend;
use crate::check::Answer;
use crate::compile::{Compiled, Recipe, Subject};
use crate::encode::Tuning;
use crate::error::Result;
use crate::model::{Model, Takes};

/// One kind of worker.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    /// In answers and notes.
    pub name: &'static str,
    pub share: Share,
    pub takes: Takes,
    /// The work for which it waits, given the model's listed values and whether there is a solution.
    pub wait: fn(u64, bool) -> u64,
    pub start: Start,
}

/// The options have a seed of the worker's own.
pub(super) type Start = for<'c> fn(Scoreboard<'c>, Options) -> Result<Box<dyn Worker + 'c>>;

/// For a further worker that has a literal for each listed value, and so copies a huge model only in a long run.
pub(super) fn until_long_run(values: u64, _: bool) -> u64 {
    values.saturating_mul(values / CHEAP_COPY_VALUES)
}

const SAT: Entry = Entry {
    name: SatBackend::DEFAULT.name,
    share: Share::Complete((1, 2)),
    takes: Takes::NOTHING,
    wait: until_long_run,
    start: |scoreboard, options| optimize::sat(scoreboard, options.solver(Solver::SAT)),
};

/// With more sums in binary, and the opposite first assignment.
const COMPACT_SAT: Entry = Entry {
    share: Share::Complete((4, 12)),
    start: |scoreboard, mut options| {
        options.encoding.tuning = Tuning::Compact;
        optimize::sat(scoreboard, options.solver(Solver::SAT))
    },
    ..SAT
};

const LCG: Entry = Entry {
    name: "lcg",
    share: Share::Complete((1, 2)),
    takes: lazy::TAKES,
    // Loading takes about a unit for each value. Local search has a head start, and a longer one if it has found something.
    wait: |values, is_solved| {
        if values > CHEAP_COPY_VALUES { values * if is_solved { 3 } else { 1 } } else { 0 }
    },
    start: lazy::start,
};

const NEIGHBOURHOODS: Entry = Entry {
    name: "neighbourhoods",
    share: Share::Heuristic((1, 5)),
    takes: lazy::TAKES,
    wait: until_long_run,
    start: neighbourhoods::start,
};

/// In the order of their first turns.
fn entries(model: &Model, has_hint: bool, threads: usize) -> Result<Vec<Entry>> {
    let has_sat = SatBackend::DEFAULT.start_resumable.is_some();
    let has_objective = model.objective().is_some();
    // Among Booleans alone, with nothing to add up, the engine would only be a slower SAT solver.
    let is_formula = has_sat && model.is_propositional() && !has_objective;
    let mut entries = Vec::from_iter(has_hint.then_some(NEIGHBOURHOODS));
    entries.extend(is_formula.then_some(SAT));
    entries.extend(local::entries(model)?);
    if !is_formula {
        entries.extend([LCG, relaxed::ENTRY]);
        entries.extend((has_objective && !has_hint).then_some(NEIGHBOURHOODS));
        entries.extend(has_sat.then_some(SAT));
    }
    // A large formula would be in memory twice.
    entries.extend(
        (has_sat
            && threads > 2 - usize::from(is_formula)
            && (!is_formula || model.mentions()? <= SECOND_FORMULA_MENTIONS))
            .then_some(COMPACT_SAT),
    );
    // Each further thread searches neighbourhoods of its own, or the whole from another seed.
    let more = if has_objective { &[NEIGHBOURHOODS, NEIGHBOURHOODS, LCG][..] } else { &[LCG] };
    let steady = entries.iter().filter(|entry| matches!(entry.share, Share::Complete(_))).count();
    entries.extend(more.iter().cycle().take(threads.saturating_sub(steady + usize::from(has_objective))));
    Ok(entries)
}

pub(super) fn solve(subject: Subject<'_>, options: &Options) -> Result<Answer> {
    let recipe = options.recipe_for_one(subject);
    let as_written = Recipe { presolve: false, takes: Takes::EVERYTHING, shuffle: None, ..recipe };
    let written = Compiled::new(subject, as_written, &options.control)?;
    let (run, model) = (options.run(), written.model());
    let entries = entries(model, !(model.hint.is_empty() && options.hint.is_empty()), run.threads)?;
    let forms = Forms::new(&written, recipe, entries.iter().map(|entry| entry.takes))?;
    let (scoreboard, control) = (Scoreboard::new(&written, options)?, options.control.child());
    let members = entries.iter().enumerate().map(|(position, &entry)| {
        let twins = entries[..position].iter().filter(|other| other.name == entry.name).count();
        let options = Options { seed: Some(run.seed.wrapping_add(twins as u64)), ..options.clone() }
            .control(control.clone());
        let worker = Pending::new(entry, &forms, scoreboard.by(entry.name), options);
        Member { name: entry.name, share: entry.share, worker: Box::new(worker) }
    });
    let ending = scheduler::run(members.collect(), run.threads, &control);
    scoreboard.answer(ending)
}
