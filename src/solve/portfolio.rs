//! The workers that `auto` sets on a model. Each is built when its first turn comes, on the model as it takes it.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use super::scheduler::{self, Member, Share, Turn, Worker};
use super::scoreboard::Scoreboard;
use super::tuning::{CHEAP_COPY_VALUES, COMPILING_WORK, SECOND_FORMULA_MENTIONS};
use super::{Options, Solver, lazy, local, neighbourhoods, optimize, relaxed};
use crate::backend::SatBackend;
use crate::check::Answer;
use crate::compile::{Compiled, Recipe, Subject};
use crate::encode::Tuning;
use crate::error::{Error, Result};
use crate::model::{Model, Takes};

/// One kind of worker.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    /// In answers and notes.
    pub name: &'static str,
    pub share: Share,
    pub takes: Takes,
    /// The options have a seed of its own.
    pub start: for<'c> fn(Scoreboard<'c>, Options) -> Result<Box<dyn Worker + 'c>>,
}

const SAT: Entry = Entry {
    name: SatBackend::DEFAULT.name,
    share: Share::Complete((1, 2)),
    takes: Takes::NOTHING,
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

const LCG: Entry =
    Entry { name: "lcg", share: Share::Complete((1, 2)), takes: lazy::TAKES, start: lazy::start };

const NEIGHBOURHOODS: Entry =
    Entry { name: "neighbourhoods", share: Share::Heuristic((1, 5)), start: neighbourhoods::start, ..LCG };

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
        let counts =
            model.objective().is_some_and(|goal| goal.terms.iter().all(|term| term.0.unsigned_abs() == 1));
        let handicap = match model.variables.integers() {
            // It is at its best where Booleans are counted, if need be through one integer.
            integers if integers <= 1 && counts => (1, 1),
            // Its sums are far slower than the engine's, so it seldom wins where integers are to be optimised.
            1.. if has_objective => (3, 7),
            _ => (1, 2),
        };
        entries.extend(has_sat.then_some(Entry { share: Share::Complete(handicap), ..SAT }));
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
    let mut forms: Vec<Form<'_>> = Vec::new();
    for entry in &entries {
        if !forms.iter().any(|form| form.serves(entry.takes)) {
            let recipe = Recipe { takes: entry.takes, ..recipe };
            forms.push(Form {
                written: &written,
                recipe,
                is_claimed: false.into(),
                compiled: OnceLock::new(),
            });
        }
    }
    let (scoreboard, control) = (Scoreboard::new(&written, options)?, options.control.child());
    let values = model.listed_values();
    let copy_rent = values.saturating_mul(values / CHEAP_COPY_VALUES);
    let members = entries.iter().enumerate().map(|(position, &entry)| {
        let twins = entries[..position].iter().filter(|other| other.name == entry.name).count();
        let options = Options { seed: Some(run.seed.wrapping_add(twins as u64)), ..options.clone() }
            .control(control.clone());
        let form = forms.iter().find(|form| form.serves(entry.takes)).expect("each entry has a form");
        let follows_engine = entries[..position].iter().any(|other| other.name == LCG.name);
        let worker = Pending {
            entry,
            form,
            scoreboard: scoreboard.by(entry.name),
            options,
            has_paid: position == 0,
            rent: if follows_engine { copy_rent } else { 0 },
            worker: None,
        };
        Member { name: entry.name, share: entry.share, worker: Box::new(worker) }
    });
    let ending = scheduler::run(members.collect(), run.threads, &control);
    scoreboard.answer(ending)
}

/// The model, decomposed and simplified for the workers that take the same parts of it whole.
struct Form<'c> {
    written: &'c Compiled<'c>,
    recipe: Recipe,
    is_claimed: AtomicBool,
    compiled: OnceLock<Result<Compiled<'c>>>,
}

impl Form<'_> {
    /// A decomposition makes wholes of its own, so it is not enough to agree on those that were written.
    fn serves(&self, takes: Takes) -> bool {
        let is_untouched = |takes: Takes| self.written.model().wholes().all(|whole| takes.includes(whole));
        std::ptr::fn_addr_eq(takes.0, self.recipe.takes.0)
            || is_untouched(takes) && is_untouched(self.recipe.takes)
    }
}

/// A worker from before it is built.
struct Pending<'c> {
    entry: Entry,
    form: &'c Form<'c>,
    scoreboard: Scoreboard<'c>,
    options: Options,
    /// For compiling its form, which cannot be cut short.
    has_paid: bool,
    /// Work that it owes for holding one more copy of the model, so that a huge one is copied only in a long run.
    rent: u64,
    worker: Option<Box<dyn Worker + 'c>>,
}

impl Worker for Pending<'_> {
    fn step(&mut self, budget: u64) -> Result<Turn> {
        let Form { written, recipe, is_claimed, compiled } = self.form;
        let worker = match &mut self.worker {
            Some(worker) => worker,
            // Paid at once, it would not hold back a thread that has nothing else to do.
            None if self.rent > 0 => {
                self.rent = self.rent.saturating_sub(budget);
                return Ok(Turn::Waiting);
            }
            None if compiled.get().is_none() && !std::mem::replace(&mut self.has_paid, true) => {
                return Ok(Turn::Worked(
                    COMPILING_WORK.saturating_mul(written.model().decomposed_size(recipe.takes)?),
                ));
            }
            None if compiled.get().is_none() && is_claimed.swap(true, Ordering::Relaxed) => {
                return Ok(Turn::Waiting);
            }
            empty => {
                let compiled = compiled.get_or_init(|| written.recompiled(*recipe, &self.options.control));
                let compiled = compiled.as_ref().map_err(|error| Error::new(error.kind(), error))?;
                empty.insert((self.entry.start)(self.scoreboard.on(compiled)?, self.options.clone())?)
            }
        };
        self.scoreboard.judge(|| worker.step(budget))
    }
}
