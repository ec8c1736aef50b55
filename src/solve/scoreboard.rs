//! The best solution of a model so far and the best bound, which all who work on it share.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use super::Options;
use super::scheduler::Turn;
use super::tuning::WORTHY_RISE;
use crate::check::{Answer, Outcome, Solution};
use crate::compile::Compiled;
use crate::control::Event;
use crate::error::{Error, ErrorKind, Result};
use crate::model::{Assignment, Model, Objective, Operand};

/// A solution, after its cost.
type Costed = (i64, Arc<Assignment>);

/// One worker's hold on the scoreboard. It speaks in the variables of that worker's form of the model.
///
/// Objectives are costs here: less is better, and every solution of a model with no objective costs 0.
#[derive(Clone)]
pub(crate) struct Scoreboard<'c> {
    pub compiled: &'c Compiled<'c>,
    /// The model as it was written.
    pub written: &'c Model,
    options: &'c Options,
    author: &'c str,
    /// How often this worker has had news.
    gains: Arc<AtomicU64>,
    /// The best solution, when it was last put in this form's variables.
    seen: Arc<Mutex<Option<Costed>>>,
    state: Arc<Mutex<State<'c>>>,
    /// By the address of a form, the bounds that the engines on it have found to hold in every better solution.
    units: Arc<Mutex<FxHashMap<usize, Vec<i64>>>>,
}

struct State<'c> {
    best: Option<Incumbent>,
    /// No solution costs less. It is `i64::MAX` if there is none.
    bound: i64,
    /// The bound when it last counted as a gain.
    credited: i64,
    /// Who found the best solution, or closed the gap.
    author: &'c str,
    /// Why a solver gave up.
    reason: Option<String>,
}

struct Incumbent {
    cost: i64,
    /// In the variables of the model as it was written.
    assignment: Arc<Assignment>,
    solution: Solution,
}

impl State<'_> {
    fn is_proved(&self) -> bool {
        self.bound >= self.best.as_ref().map_or(i64::MAX, |best| best.cost)
    }
}

impl<'c> Scoreboard<'c> {
    pub fn new(compiled: &'c Compiled<'c>, options: &'c Options) -> Result<Self> {
        let author = options.method.name();
        let state = Arc::new(Mutex::new(State {
            best: None,
            bound: i64::MIN,
            credited: i64::MIN,
            author,
            reason: None,
        }));
        let (gains, seen, units) = Default::default();
        Self { compiled, written: compiled.model(), options, author, gains, seen, state, units }.on(compiled)
    }

    /// For another worker.
    pub fn by(&self, author: &'c str) -> Self {
        Self { author, gains: Arc::default(), ..self.clone() }
    }

    /// For another form of the same model.
    pub fn on(&self, compiled: &'c Compiled<'c>) -> Result<Self> {
        let model = compiled.model();
        let least = model
            .objective()
            .map_or(Ok(0), |goal| Ok::<_, Error>(goal.cost()?.bounds(&model.variables)?.0))?;
        self.raise(least);
        Ok(Self { compiled, seen: Arc::default(), ..self.clone() })
    }

    pub fn model(&self) -> &'c Model {
        self.compiled.model()
    }

    pub fn author(&self) -> &'c str {
        self.author
    }

    fn state(&self) -> MutexGuard<'_, State<'c>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Only for a worker that has offered all its solutions, since its bounds rule those out.
    pub fn share_units<T>(&self, exchange: impl FnOnce(&mut Vec<i64>) -> T) -> T {
        let mut units = self.units.lock().unwrap_or_else(PoisonError::into_inner);
        exchange(units.entry(std::ptr::from_ref(self.compiled).addr()).or_default())
    }

    fn sign(&self) -> i64 {
        self.model().objective().map_or(1, Objective::sign)
    }

    /// Whether the bound has met the best solution, or come as near as was asked.
    pub fn is_closed(&self) -> bool {
        let state = self.state();
        state.is_proved() || self.is_within_gap(&state)
    }

    fn is_within_gap(&self, state: &State<'_>) -> bool {
        let (Some(gap), Some(best), None) =
            (self.options.gap, &state.best, self.compiled.subject.assumption())
        else {
            return false;
        };
        self.compiled.subject.scale().gap(self.sign() * best.cost, self.sign() * state.bound) <= gap
    }

    pub fn bound(&self) -> i64 {
        self.state().bound
    }

    /// The cost of the best solution, and its values. Where another form of the model found it, the values of the
    /// variables that a decomposition added are only guesses.
    pub fn best(&self) -> Option<Costed> {
        let (cost, written) =
            self.state().best.as_ref().map(|best| (best.cost, Arc::clone(&best.assignment)))?;
        let mut seen = self.seen.lock().unwrap_or_else(PoisonError::into_inner);
        seen.take_if(|seen| seen.0 != cost);
        Some(seen.get_or_insert_with(|| (cost, Arc::new(self.compiled.carry_over(&written)))).clone())
    }

    pub fn best_cost(&self) -> Option<i64> {
        self.state().best.as_ref().map(|best| best.cost)
    }

    /// The values to start from, which need be no solution, nor part of one. Each is within its variable's bounds.
    pub fn hint(&self) -> Vec<(Operand, i64)> {
        self.compiled.hint(&self.options.hint)
    }

    /// Checks and keeps a solution if it is the best so far, and tells whether it is.
    pub fn offer(&self, mut assignment: Assignment) -> Result<bool> {
        let (model, author) = (self.model(), self.author);
        assignment.truncate(&model.variables);
        let value = model.objective().map(|goal| goal.constant + assignment.sum(&goal.terms) as i64);
        let cost = self.sign() * value.unwrap_or(0);
        if self.best_cost().is_some_and(|best| best <= cost) {
            return Ok(false);
        }
        let written = self.compiled.restore(&assignment);
        let solution = self.compiled.check_written(written.clone()).map_err(|error| error.within(author))?;
        if solution.objective() != value {
            return Err(Error::solver(format!("{author}'s objective is not the one that the checker finds")));
        }
        let mut state = self.state();
        if state.best.as_ref().is_some_and(|best| best.cost <= cost) {
            return Ok(false);
        }
        if cost < state.bound {
            return Err(Error::solver(format!("{author} found a solution that was thought impossible")));
        }
        if let Some(value) = value {
            self.options.control.note(|| format!("{author} found {value}"));
            self.options.on_improvement.iter().for_each(|listener| listener.0(&solution));
        }
        (state.best, state.author) =
            (Some(Incumbent { cost, assignment: Arc::new(written), solution }), author);
        drop(state);
        *self.seen.lock().unwrap_or_else(PoisonError::into_inner) = Some((cost, Arc::new(assignment)));
        self.gains.fetch_add(1, Ordering::Relaxed);
        Ok(true)
    }

    /// Records that no solution better than the best one costs less than `bound`, and tells whether that is news.
    pub fn raise(&self, bound: i64) -> bool {
        let mut state = self.state();
        let bound = state.best.as_ref().map_or(bound, |best| bound.min(best.cost));
        if bound <= state.bound {
            return false;
        }
        state.bound = bound;
        // A bound that creeps up a wide gap earns no more time.
        let gap = state.best.as_ref().map_or(u64::MAX, |best| best.cost.abs_diff(bound));
        if bound.abs_diff(state.credited) >= gap / WORTHY_RISE {
            state.credited = bound;
            self.gains.fetch_add(1, Ordering::Relaxed);
        }
        if state.is_proved() {
            state.author = self.author;
        } else if self.model().objective().is_some() && self.compiled.subject.assumption().is_none() {
            // A bound that rests on an assumption is kept quiet.
            self.options.control.send(Event::Bound(self.sign() * bound));
        }
        true
    }

    /// Records that there is no solution, or no better one.
    pub fn exhaust(&self) {
        self.raise(i64::MAX);
    }

    pub fn give_up(&self, reason: String) {
        self.state().reason = Some(reason);
    }

    /// Takes a step of this worker, and tells what it meant for the question.
    pub fn judge(&self, step: impl FnOnce() -> Result<Turn>) -> Result<Turn> {
        let before = self.gains.load(Ordering::Relaxed);
        Ok(match if self.is_closed() { Turn::Decided } else { step()? } {
            _ if self.is_closed() => Turn::Decided,
            Turn::Worked(work) if self.gains.load(Ordering::Relaxed) > before => Turn::Gained(work),
            turn => turn,
        })
    }

    /// The answer, once the work has come to this `ending`.
    pub fn answer(&self, ending: Result<()>) -> Result<Answer> {
        match ending {
            // Memory that runs out late costs the proof, but not the best solution.
            Err(error) if error.kind() == ErrorKind::TooLarge && self.best_cost().is_some() => {
                self.give_up(error.to_string())
            }
            Err(error) if !error.is_stop() => return Err(error),
            _ => {}
        }
        let mut state = self.state();
        let (is_proved, is_near, author) = (state.is_proved(), self.is_within_gap(&state), state.author);
        let says = |outcome| Answer::new(outcome, author, self.options.method.evidence());
        let bound = self.model().objective().map(|objective| objective.sign() * state.bound);
        Ok(match state.best.take().map(|best| best.solution) {
            None if is_proved => says(Outcome::Infeasible),
            Some(best) if bound.is_none() => says(Outcome::Solved(best)),
            Some(best) if is_proved || best.fills_its_board() => says(Outcome::Optimal(best)),
            Some(best) if is_near => Answer { bound, ..says(Outcome::Solved(best)) },
            best => {
                let reason = state.reason.as_deref().unwrap_or(self.options.control.reason_for_stopping());
                Answer { bound, ..says(Outcome::Unknown(best)).because(reason) }
            }
        })
    }
}
