//! The type that only a passed check produces.

use super::built::Values;
use super::source::Broken;
use crate::board::{Placement, Square};
use crate::built::tree::Fold;
use crate::built::{Expr, Operand};
use crate::model::Array;
use crate::syntax::{Decimal, Field, Scale, Unit};

/// An answer that the checker has held against its problem. There is no other way to get one.
#[derive(Debug, Clone)]
pub struct Solution {
    pub(super) placement: Option<Placement>,
    /// The variables that make up a model's solution, without its helpers.
    pub(super) arrays: Option<Vec<Array>>,
    pub(super) assignment: Option<Values>,
    pub(super) objective: Option<i64>,
    pub(super) terms: Option<Box<Terms>>,
}

/// What a solution means in the terms of a `.qc` model.
#[derive(Debug, Clone)]
pub(super) struct Terms {
    pub objectives: Vec<Decimal>,
    pub scale: Scale,
    /// None if the model has no soft constraint.
    pub broken: Option<Vec<Broken>>,
    /// One for each array.
    pub units: Vec<Unit>,
}

impl Solution {
    pub(super) const EMPTY: Self =
        Self { placement: None, arrays: None, assignment: None, objective: None, terms: None };

    /// The queens, row by row. A model has queens only if it says how it is drawn on a board.
    pub fn queens(&self) -> impl Iterator<Item = Square> + '_ {
        self.placement.iter().flat_map(Placement::queens)
    }

    /// The queens with their board.
    pub fn placement(&self) -> Option<&Placement> {
        self.placement.as_ref()
    }

    /// The integer that was minimised or maximised. It is the model's objective, unless that has decimals or is
    /// one of several: see [`Self::objectives`].
    pub fn objective(&self) -> Option<i64> {
        self.objective
    }

    /// The value of each objective, in the model's order and units.
    pub fn objectives(&self) -> Vec<Decimal> {
        self.terms.as_ref().map_or_else(
            || Vec::from_iter(self.objective.map(Decimal::from)),
            |terms| terms.objectives.clone(),
        )
    }

    /// The instances of soft constraints that it breaks, if the model has any such constraint.
    pub fn broken(&self) -> Option<&[Broken]> {
        self.terms.as_ref()?.broken.as_deref()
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

    /// Like [`Self::values`], with names where the model has them.
    pub fn named_values(&self, name: &str) -> Option<impl Iterator<Item = (Vec<Field>, Field)> + use<'_>> {
        let (array, unit) = self.with_units().find(|(array, _)| array.name == name)?;
        Some((0..).zip(&array.values).map(move |(position, &value)| {
            let indices = unit.indices(&array.indices.tuple(position));
            (indices.into_iter().map(Field::from).collect(), unit.datum(value).into())
        }))
    }

    pub(crate) fn with_units(&self) -> impl Iterator<Item = (&Array, &Unit)> {
        static PLAIN: Unit = Unit { places: 0, names: None, axes: Vec::new() };
        let units = self.terms.iter().flat_map(|terms| &terms.units).chain(std::iter::repeat(&PLAIN));
        self.arrays.iter().flatten().zip(units)
    }

    pub(crate) fn scale(&self) -> Scale {
        self.terms.as_ref().map(|terms| terms.scale.clone()).unwrap_or_default()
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
