//! The kinds of constraint, as borrowed views, and the sink that receives them.

use super::{Definition, Global, Int, IntSet, Lit, Operand, Sum};
use crate::error::Result;

/// How a sum compares with its bound.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub(crate) enum Relation {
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
    /// The terms do not sum to `value`, under the same kind of condition.
    Differs {
        terms: &'a [Term],
        value: i64,
        when: Option<Lit>,
    },
    /// The values of `int + offset` all differ.
    AllDifferent(&'a [(Int, i64)]),
    Atom(Atom),
    Within(Int, &'a IntSet),
    /// Loops aside, the true edges make at most one cycle. Other constraints must give each node exactly one
    /// true edge out and one in.
    OneCycle(&'a [Edge]),
    /// Only a back end that [takes](super::Takes) these two meets them.
    Global(&'a Global),
    Defined(&'a Definition),
}

/// `lit` is true exactly when the claim about `int` is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Atom {
    pub int: Int,
    pub claim: Claim,
    pub lit: Lit,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Claim {
    Equals(i64),
    AtLeast(i64),
}

/// A directed edge between nodes that are numbered from 0, and whether it is taken.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Edge {
    pub from: u32,
    pub to: u32,
    pub lit: Lit,
}

/// What a constraint is called in exports and explanations.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Label<'a> {
    /// Many constraints may share a name. It is empty for a definition.
    pub name: &'a str,
    /// Tells one instance of a named constraint from the others, where the front end knows how.
    pub index: &'a [i64],
    /// Whether the encoding for diagonals applies.
    pub is_diagonal: bool,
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
    /// Turns a value into a cost, of which less is better, and a cost back into a value.
    pub fn sign(&self) -> i64 {
        if self.maximize { -1 } else { 1 }
    }

    /// The merged sum that is to be made least.
    pub fn cost(&self) -> Result<Sum> {
        Sum { terms: self.terms.clone(), constant: self.constant }.times(self.sign())?.merged()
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
    /// The name of the constraints that hold a model to a saved answer. It is a keyword of the language.
    pub const SHOWN: &'static str = "var";

    pub const fn named(name: &'a str) -> Self {
        Self { name, index: &[], is_diagonal: false }
    }

    pub const fn indexed(name: &'a str, index: &'a [i64]) -> Self {
        Self { name, index, is_diagonal: false }
    }

    pub const fn on_diagonal(self, is_diagonal: bool) -> Self {
        Self { is_diagonal, ..self }
    }
}

/// Its name and its indices, as in `row 3` or `cell 1, 2`.
impl std::fmt::Display for Label<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let space = if self.index.is_empty() { "" } else { " " };
        write!(f, "{}{space}{}", self.name, itertools::Itertools::format(self.index.iter(), ", "))
    }
}

impl Claim {
    pub fn holds(self, value: i64) -> bool {
        match self {
            Self::Equals(own) => value == own,
            Self::AtLeast(least) => value >= least,
        }
    }

    /// The values of which it is true.
    pub fn values(self) -> IntSet {
        match self {
            Self::Equals(value) => IntSet::range(value, value),
            Self::AtLeast(least) => IntSet::range(least, i64::MAX),
        }
    }
}
