//! The simplifier: small passes from a model to a smaller one with the same solutions, and the map back.
//!
//! | Pass | What it does |
//! |---|---|
//! | [`propagate`] | narrows domains and fixes literals, to a fixed point |
//! | [`rewrite`] | puts each constraint in its normal form, under what is known |
//! | [`unify`] | replaces a variable that is a copy of another |
//! | [`share`] | merges constraints that say the same about one sum |
//! | [`objective`] | puts its definition in place of the objective's variable, and raises its bound |
//! | [`cliques`] | gathers pairs that exclude each other into one constraint |
//! | [`totals`] | adds up the instances of a constraint, where that says something short |
//! | [`products`] | finds the at-most-one groups among conjunctions |
//! | [`dissolve`] | turns a model of nothing but `all_different` into Booleans |

mod cliques;
mod dissolve;
mod emit;
mod facts;
mod objective;
mod products;
mod propagate;
mod rewrite;
mod share;
mod state;
#[cfg(test)]
mod tests;
mod totals;
mod unify;

use itertools::Itertools;

use crate::control::Control;
use crate::error::{Error, ErrorKind, Result};
use crate::model::{Assignment, Bit, Constraint, Label, Model, Operand, Sum, Term};
use state::State;

/// Later rounds find too little to pay for a pass over the model.
const ROUNDS: u64 = 8;
/// A large model gets fewer, so that they pass over about this many mentions of variables.
const BUDGET: u64 = 2_000_000;

/// What must survive. Less leaves more to gain.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(crate) enum Keep {
    /// Every declared variable, in its place, as a file needs.
    #[default]
    Declared,
    /// Each solution, told apart from every other.
    Solutions,
    /// A solution if there is one, and an optimal one.
    Optimum,
}

#[derive(Debug)]
pub(crate) struct Simplified {
    pub model: Model,
    /// Each of the original's variables, in terms of those of `model`.
    booleans: Vec<Bit>,
    integers: Vec<Sum>,
}

/// Why a pass did not finish.
#[derive(Debug)]
enum Halt {
    /// The model has no solution.
    Contradiction,
    Failed(Error),
}

type Pass<T = ()> = std::result::Result<T, Halt>;

impl<E: Into<Error>> From<E> for Halt {
    fn from(error: E) -> Self {
        Self::Failed(error.into())
    }
}

/// `None` if the model must stay as it is, since its numbers would pass the limits once rearranged.
pub(crate) fn simplify(
    model: &Model,
    keep: Keep,
    may_dissolve: bool,
    control: &Control,
) -> Result<Option<Simplified>> {
    let run = || {
        let mut state = State::of(model, control)?;
        let before = state.census();
        let rounds = (BUDGET / (1 + model.mentions()?)).clamp(2, ROUNDS);
        run_passes(&mut state, keep, may_dissolve, rounds as usize)?;
        control.note(|| format!("simplified {before} to {}", state.census()));
        emit::renumbered(state, keep)
    };
    match run() {
        Ok(simplified) => Ok(Some(simplified)),
        Err(Halt::Contradiction) => {
            control.note(|| "simplified to a contradiction".to_owned());
            Ok(Some(emit::refuted(model, keep)?))
        }
        // Sums overflow as bad input, and pass the limits as too large.
        Err(Halt::Failed(error)) if matches!(error.kind(), ErrorKind::Input | ErrorKind::TooLarge) => {
            control.note(|| format!("not simplified: {error}"));
            Ok(None)
        }
        Err(Halt::Failed(error)) => Err(error),
    }
}

/// The `rounds` may run out, so no pass can count on a fixed point.
fn run_passes(state: &mut State<'_>, keep: Keep, may_dissolve: bool, rounds: usize) -> Pass {
    approach_fixed_point(state, rounds)?;
    objective::substitute(state, keep)?;
    cliques::gather(state);
    totals::add_totals(state)?;
    objective::shave(state)?;
    approach_fixed_point(state, rounds)?;
    products::find_groups(state);
    if may_dissolve && keep != Keep::Declared {
        dissolve::dissolve(state)?;
    }
    Ok(())
}

fn approach_fixed_point(state: &mut State<'_>, rounds: usize) -> Pass {
    for _ in 0..rounds {
        state.control.proceed()?;
        propagate::propagate(state)?;
        rewrite::rewrite(state)?;
        rewrite::refresh(state)?;
        share::share(state)?;
        unify::unify(state)?;
        if !state.facts.has_news() {
            break;
        }
    }
    rewrite::refresh(state)
}

/// A model with the variables of `model`, and perhaps more, that has all of its solutions whose cost is between
/// the bounds. Its integers are as narrow as propagation can make them.
pub(crate) fn narrowed(model: &Model, least: i64, most: Option<i64>, control: &Control) -> Result<Model> {
    let run = || {
        let mut state = State::of(model, control)?;
        objective::confine(&mut state, least, most)?;
        rewrite::rewrite(&mut state)?;
        rewrite::refresh(&mut state)?;
        emit::in_place(state)
    };
    match run() {
        Ok(narrowed) => Ok(narrowed),
        Err(Halt::Contradiction) => {
            let mut refuted = model.without_constraints();
            refuted.add(Label::DEFINITION, Constraint::Clause(&[])).map(|()| refuted)
        }
        Err(Halt::Failed(error)) => Err(error),
    }
}

impl Simplified {
    /// The original's values, from those of [`Self::model`].
    pub fn restore(&self, simplified: &Assignment) -> Assignment {
        Assignment {
            booleans: self.booleans.iter().map(|bit| bit.holds_in(&simplified.booleans)).collect(),
            integers: self.integers.iter().map(|sum| simplified.of(sum)).collect(),
        }
    }

    /// A sum of the original's variables, in terms of those of [`Self::model`].
    pub fn image(&self, original: &Sum) -> Result<Sum> {
        let add = |image: Sum, &(factor, operand): &Term| match operand {
            Operand::Int(int) => image.plus(factor, &self.integers[int.0 as usize]),
            Operand::Lit(lit) => match self.booleans[lit.index()].signed(lit.is_positive()) {
                Bit::Constant(holds) => image.plus(factor, &Sum::constant(holds.into())),
                Bit::Lit(lit) => image.plus(factor, &Sum::of(lit)),
            },
        };
        original.terms.iter().try_fold(Sum::constant(original.constant), add)?.merged()
    }

    /// The variables of [`Self::model`] on which the `originals` depend, each once.
    pub fn standing_for(&self, originals: impl IntoIterator<Item = Operand>) -> Vec<Operand> {
        let mut found = Vec::new();
        for original in originals {
            match original {
                Operand::Lit(lit) if let Bit::Lit(image) = self.booleans[lit.index()] => {
                    found.push(image.into())
                }
                Operand::Lit(_) => {}
                Operand::Int(int) => {
                    found.extend(self.integers[int.0 as usize].terms.iter().map(|term| term.1))
                }
            }
        }
        found.into_iter().map(Operand::variable).unique().collect()
    }
}
