//! Integer expressions.

use std::iter;

use super::tree::{Op, Tree};
use super::{Condition, Int, Lit, Operand};
use crate::model::{Comparison, Rounding};

/// An integer that depends on the variables of a [`Model`](crate::Model).
///
/// `+`, `-`, `*`, `/`, `%` and [`Iterator::sum`] make one from expressions, references to them, variables
/// and `i64`s. `/` and `%` round toward zero, as they do in Rust. A literal or a [`Condition`] counts 1 when
/// it holds. A clone is cheap.
///
/// An expression has no value where a divisor is 0 or an index is out of range. The nearest condition
/// around it is then false, as in MiniZinc: `(x / y).equals(2)` is false for `y = 0`, and its negation true.
#[derive(Debug, Clone)]
#[must_use]
pub struct Expr(pub(crate) Tree);

pub(super) fn trees(items: impl IntoIterator<Item = impl Into<Expr>>) -> impl Iterator<Item = Tree> {
    items.into_iter().map(|item| item.into().0)
}

impl Expr {
    /// The least of `items`. A model refuses it if there are none.
    pub fn min_of(items: impl IntoIterator<Item = impl Into<Self>>) -> Self {
        Self(Tree::new(Op::Minimum, trees(items)))
    }

    /// The greatest of `items`. A model refuses it if there are none.
    pub fn max_of(items: impl IntoIterator<Item = impl Into<Self>>) -> Self {
        Self(Tree::new(Op::Maximum, trees(items)))
    }

    /// `items[index]`, counted from 0. Only that item needs a value.
    pub fn element(items: impl IntoIterator<Item = impl Into<Self>>, index: impl Into<Self>) -> Self {
        Self(Tree::new(Op::Element, iter::once(index.into().0).chain(trees(items))))
    }

    /// `then` if `condition` holds, else `otherwise`. Only that one needs a value.
    pub fn if_then_else(
        condition: impl Into<Condition>,
        then: impl Into<Self>,
        otherwise: impl Into<Self>,
    ) -> Self {
        Self(Tree::new(Op::Choice, [condition.into().0, then.into().0, otherwise.into().0]))
    }

    pub(super) fn with(self, op: Op, other: impl Into<Self>) -> Tree {
        Tree::new(op, [self.0, other.into().0])
    }
}

/// The methods of an expression, which an integer variable has too.
macro_rules! methods {
    ($($type:ty),*) => {$(
        impl $type {
            /// `self == other`
            pub fn equals(&self, other: impl Into<Expr>) -> Condition {
                Condition(Expr::from(self).with(Op::Compare(Comparison::Equal), other))
            }

            /// `self != other`
            pub fn differs_from(&self, other: impl Into<Expr>) -> Condition {
                Condition(Expr::from(self).with(Op::Compare(Comparison::Unequal), other))
            }

            /// `self < other`
            pub fn less_than(&self, other: impl Into<Expr>) -> Condition {
                Condition(Expr::from(self).with(Op::Compare(Comparison::Less), other))
            }

            /// `self <= other`
            pub fn at_most(&self, other: impl Into<Expr>) -> Condition {
                Condition(Expr::from(self).with(Op::Compare(Comparison::AtMost), other))
            }

            /// `self > other`
            pub fn greater_than(&self, other: impl Into<Expr>) -> Condition {
                Condition(Expr::from(self).with(Op::Compare(Comparison::Greater), other))
            }

            /// `self >= other`
            pub fn at_least(&self, other: impl Into<Expr>) -> Condition {
                Condition(Expr::from(self).with(Op::Compare(Comparison::AtLeast), other))
            }

            /// Whether it is among `values`.
            pub fn one_of(&self, values: impl IntoIterator<Item = i64>) -> Condition {
                Condition(Tree::new(Op::Member(values.into_iter().collect()), trees([self])))
            }

            /// Its absolute value.
            pub fn abs(&self) -> Expr {
                Expr(Tree::new(Op::Absolute, trees([self])))
            }

            /// The quotient of [`i64::div_euclid`], which is `div` in the modelling language.
            pub fn div_euclid(&self, divisor: impl Into<Expr>) -> Expr {
                Expr(Expr::from(self).with(Op::Quotient(Rounding::Euclidean), divisor))
            }

            /// The remainder of [`i64::rem_euclid`], which is never negative.
            pub fn rem_euclid(&self, divisor: impl Into<Expr>) -> Expr {
                Expr(Expr::from(self).with(Op::Remainder(Rounding::Euclidean), divisor))
            }
        }
    )*};
}

methods!(Expr, Int);

impl From<i64> for Expr {
    fn from(value: i64) -> Self {
        Self(Tree::new(Op::Constant(value), []))
    }
}

impl From<Operand> for Expr {
    fn from(variable: Operand) -> Self {
        Self(Tree::new(Op::Variable(variable), []))
    }
}

impl From<Int> for Expr {
    fn from(int: Int) -> Self {
        Operand::Int(int).into()
    }
}

impl From<Lit> for Expr {
    fn from(lit: Lit) -> Self {
        Operand::Lit(lit).into()
    }
}

impl From<Condition> for Expr {
    fn from(condition: Condition) -> Self {
        Self(condition.0)
    }
}

impl<T: Into<Self>> iter::Sum<T> for Expr {
    fn sum<I: Iterator<Item = T>>(items: I) -> Self {
        Self(Tree::new(Op::Sum, trees(items)))
    }
}
