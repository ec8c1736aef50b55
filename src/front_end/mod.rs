//! What the rest of queenc asks of a front end. Only these answers tell it that a problem has queens.

mod built;
mod dimacs;

use std::borrow::Cow;

use crate::board::{Numbering, Picture, Problem, Square, Symmetry};
use crate::check::Solution;
use crate::control::Control;
use crate::error::Result;
use crate::model::{Array, Assignment, Model};
use crate::syntax::{Field, Scale};

/// A variable's name, its index and its value.
pub(crate) type NamedValue = (String, Vec<i64>, i64);

/// How a model is wanted. A front end passes over what it has no way to do.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Wishes {
    pub presolve: bool,
    pub numbering: Numbering,
    pub break_symmetry: bool,
}

/// What a front end makes of a problem.
#[derive(Debug)]
pub(crate) struct Ground<'s> {
    pub model: Cow<'s, Model>,
    /// The squares that presolve filled, which have no variable.
    pub fixed: Vec<Square>,
    /// Why there is no solution, if presolve saw it. The model has none either.
    pub contradiction: Option<String>,
}

impl From<Model> for Ground<'_> {
    fn from(model: Model) -> Self {
        Self { model: Cow::Owned(model), fixed: Vec::new(), contradiction: None }
    }
}

pub(crate) trait FrontEnd {
    /// A few words that say what is asked.
    fn title(&self) -> String;

    fn model(&self, wishes: Wishes, control: &Control) -> Result<Ground<'_>>;

    /// A model whose labels are the constraints as the user knows them.
    fn model_for_explaining(&self, control: &Control) -> Result<Model> {
        Ok(self.model(Wishes::default(), control)?.model.into_owned())
    }

    /// Holds the values of the declared variables, and what presolve `fixed`, against the problem as it was given.
    fn check(&self, fixed: &[Square], arrays: Vec<Array>) -> Result<Solution>;

    /// Likewise for the values of all the variables of `ground`.
    fn check_assignment(&self, ground: &Ground<'_>, assignment: Assignment) -> Result<Solution> {
        self.check(&ground.fixed, assignment.arrays(&ground.model.variables))
    }

    fn has_objective(&self) -> bool;

    fn scale(&self) -> Scale {
        Scale::default()
    }

    /// What a search takes for granted, so that its end proves nothing.
    fn assumption(&self) -> Option<&str> {
        None
    }

    /// Whether it has a presolve of its own. Its model is then streamed, and never stored for the simplifier.
    fn presolves(&self) -> bool {
        false
    }

    /// Whether its constraints only bound counts of Booleans by one, and its best solutions have equally many true.
    fn is_packing(&self) -> bool {
        false
    }

    /// Why there is no solution, if that shows without a model.
    fn clash(&self) -> Option<String> {
        None
    }

    /// The symmetries of its board that its model does not break when it is asked to.
    fn symmetries(&self) -> Vec<Symmetry> {
        Vec::new()
    }

    /// Values as a solution gives them, for the variables as its model declares them.
    fn declared_values<'v>(&self, named: &'v [NamedValue]) -> Cow<'v, [NamedValue]> {
        named.into()
    }

    /// The `index` of an instance of the constraint `name`, with names where its indices have them.
    fn instance_names(&self, _name: &str, index: &[i64]) -> Vec<Field> {
        index.iter().map(|&value| Field::Number(value.into())).collect()
    }

    /// The one square board on which its solutions stand, with what is pinned, blocked and excluded there.
    fn board(&self) -> Option<&Problem> {
        None
    }

    /// The square that a declared variable stands for, by its index.
    fn square(&self, _index: &[i64]) -> Option<Square> {
        None
    }

    fn has_drawing(&self) -> bool {
        false
    }

    /// Whether a solution is one army of queens on its board.
    fn has_placement(&self) -> bool {
        self.board().is_some()
    }

    /// A picture of each layer of a solution, or without one, of all that is known beforehand.
    fn pictures(&self, _solution: Option<&Solution>) -> Result<Vec<Picture>> {
        Ok(Vec::new())
    }
}
