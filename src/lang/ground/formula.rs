//! Ground conditions, in negation normal form with the constants folded away.

use std::ops::Not;

use crate::model::{Lit, Relation, Term};

#[derive(Debug, Clone)]
pub(super) enum Formula {
    Constant(bool),
    Lit(Lit),
    /// Two or more parts, none of them a constant or another of this kind.
    All(Vec<Formula>),
    /// Likewise.
    Any(Vec<Formula>),
    /// The bound is within the reach of the terms.
    Linear(Vec<Term>, Relation, i64),
    /// The terms do not sum to this value.
    Differs(Vec<Term>, i64),
}

impl Formula {
    /// The disjunction of `parts` if `any`, else their conjunction.
    pub fn join(any: bool, parts: impl IntoIterator<Item = Self>) -> Self {
        let mut flat = Vec::new();
        for part in parts {
            match part {
                Self::Constant(holds) if holds == any => return part,
                Self::Constant(_) => {}
                Self::Any(inner) if any => flat.extend(inner),
                Self::All(inner) if !any => flat.extend(inner),
                _ => flat.push(part),
            }
        }
        match flat.len() {
            0 | 1 => flat.pop().unwrap_or(Self::Constant(!any)),
            _ if any => Self::Any(flat),
            _ => Self::All(flat),
        }
    }

    pub fn literal(&self) -> Option<Lit> {
        match *self {
            Self::Lit(lit) => Some(lit),
            _ => None,
        }
    }
}

impl Not for Formula {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Constant(holds) => Self::Constant(!holds),
            Self::Lit(lit) => Self::Lit(!lit),
            Self::All(parts) => Self::Any(parts.into_iter().map(Not::not).collect()),
            Self::Any(parts) => Self::All(parts.into_iter().map(Not::not).collect()),
            Self::Linear(terms, Relation::AtMost, bound) => Self::Linear(terms, Relation::AtLeast, bound + 1),
            Self::Linear(terms, Relation::AtLeast, bound) => Self::Linear(terms, Relation::AtMost, bound - 1),
            Self::Linear(terms, Relation::Exactly, value) => Self::Differs(terms, value),
            Self::Differs(terms, value) => Self::Linear(terms, Relation::Exactly, value),
        }
    }
}
