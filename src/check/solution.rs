//! The type that only a passed check produces.

use super::built::Values;
use crate::board::{Placement, Square};
use crate::built::tree::Fold;
use crate::built::{Expr, Operand};
use crate::model::Array;

/// An answer that the checker has held against its problem. There is no other way to get one.
#[derive(Debug, Clone)]
pub struct Solution {
    pub(super) placement: Option<Placement>,
    /// The variables that make up a model's solution, without its helpers.
    pub(super) arrays: Option<Vec<Array>>,
    pub(super) assignment: Option<Values>,
    pub(super) objective: Option<i64>,
}

impl Solution {
    pub(super) const EMPTY: Self = Self { placement: None, arrays: None, assignment: None, objective: None };

    /// The queens, row by row. A model has queens only if it says how it is drawn on a board.
    pub fn queens(&self) -> impl Iterator<Item = Square> + '_ {
        self.placement.iter().flat_map(Placement::queens)
    }

    /// The queens with their board.
    pub fn placement(&self) -> Option<&Placement> {
        self.placement.as_ref()
    }

    /// The value of the objective, if there is one.
    pub fn objective(&self) -> Option<i64> {
        self.objective
    }

    /// The value of a variable of the [`Model`](crate::Model) that was solved; a literal is 0 or 1. A variable
    /// of any other model has none.
    pub fn value(&self, variable: impl Into<Operand>) -> Option<i64> {
        self.assignment.as_ref()?.of(variable.into()).ok()
    }

    /// The value of an expression on that model's variables, if it has one; a condition is 0 or 1.
    pub fn evaluate(&self, expr: impl Into<Expr>) -> Option<i64> {
        let Expr(tree) = expr.into();
        self.assignment.as_ref()?.evaluate(&tree, &mut Fold::new()).ok()??.try_into().ok()
    }

    /// Each index of the model's variable `name` with its value; a Boolean is 0 or 1.
    pub fn values(&self, name: &str) -> Option<impl Iterator<Item = (Vec<i64>, i64)> + use<'_>> {
        let array = self.arrays()?.iter().find(|array| array.name == name)?;
        Some((0..).zip(&array.values).map(|(position, &value)| (array.indices.tuple(position), value)))
    }

    /// Whether it has the n queens that no placement on a plain board can beat.
    pub(crate) fn fills_its_board(&self) -> bool {
        self.arrays.is_none()
            && self.placement.as_ref().is_some_and(|board| self.objective == Some(board.n().into()))
    }

    pub(crate) fn arrays(&self) -> Option<&[Array]> {
        self.arrays.as_deref()
    }
}
