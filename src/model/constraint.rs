//! The kinds of constraint, as borrowed views, and the sink that receives them.

use super::{Int, Lit, Operand};
use crate::error::Result;

/// How a sum compares with its bound.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Relation {
    /// `sum <= bound`
    AtMost,
    /// `sum >= bound`
    AtLeast,
    /// `sum == bound`
    Exactly,
}

/// A coefficient and what it multiplies.
pub(crate) type Term = (i64, Operand);

/// One constraint. Literals and terms may repeat or oppose each other.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Constraint<'a> {
    Clause(&'a [Lit]),
    /// The number of true literals, against a bound.
    Count {
        lits: &'a [Lit],
        relation: Relation,
        bound: i64,
    },
    /// A weighted sum against a bound, required only `when` a literal is true, if there is one.
    Linear {
        terms: &'a [Term],
        relation: Relation,
        bound: i64,
        when: Option<Lit>,
    },
    /// The values of `int + offset` all differ.
    AllDifferent(&'a [(Int, i64)]),
    /// `lit` is true exactly when `int` has `value`.
    Equals {
        lit: Lit,
        int: Int,
        value: i64,
    },
}

/// What a constraint is called in exports and explanations.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Label<'a> {
    /// Many constraints may share a name. It is empty for a definition.
    pub name: &'a str,
    /// Tells it from all others of its name, where the front end knows a telling number.
    pub index: Option<i64>,
}

/// What is optimised: `constant` plus the sum of the terms.
#[derive(Debug, Clone)]
pub(crate) struct Objective {
    pub maximize: bool,
    pub terms: Vec<Term>,
    pub constant: i64,
}

/// Receives a model's constraints one by one. An error ends the replay.
pub(crate) type Sink<'s> = &'s mut dyn FnMut(Label<'_>, Constraint<'_>) -> Result<()>;

/// Constraints that are cheaper to work out again than to keep.
pub(crate) trait Generator: std::fmt::Debug + Send + Sync {
    /// Sends the same constraints in the same order every time.
    fn replay(&self, sink: Sink<'_>) -> Result<()>;
}

impl Relation {
    pub(crate) fn holds<T: Ord>(self, sum: T, bound: T) -> bool {
        match self {
            Self::AtMost => sum <= bound,
            Self::AtLeast => sum >= bound,
            Self::Exactly => sum == bound,
        }
    }

    /// The relation after negating both sides.
    pub(crate) fn reversed(self) -> Self {
        match self {
            Self::AtMost => Self::AtLeast,
            Self::AtLeast => Self::AtMost,
            Self::Exactly => Self::Exactly,
        }
    }

    pub(crate) fn bounds_above(self) -> bool {
        self != Self::AtLeast
    }

    pub(crate) fn bounds_below(self) -> bool {
        self != Self::AtMost
    }
}

impl Objective {
    /// The value `steps` better than `value`.
    pub fn improved(&self, value: i64, steps: i64) -> i64 {
        if self.maximize { value + steps } else { value - steps }
    }
}

impl<'a> Label<'a> {
    /// Gives an internal variable its meaning. It rules out no solution, so it is never to blame.
    pub const DEFINITION: Self = Self::named("");
    /// The name of a constraint that pins a queen; its index is the pin's position in the problem.
    pub const PIN: &'static str = "pin";
    /// Likewise for a blocked square.
    pub const BLOCKED: &'static str = "blocked";
    /// Likewise for an excluded diagonal.
    pub const EXCLUDED: &'static str = "excluded";

    /// Whether the encoding for diagonals applies.
    pub fn is_diagonal(self) -> bool {
        self.name.contains("diagonal") || matches!(self.name, "diag" | "anti")
    }

    pub const fn named(name: &'a str) -> Self {
        Self { name, index: None }
    }

    pub const fn indexed(name: &'a str, index: i64) -> Self {
        Self { name, index: Some(index) }
    }
}
