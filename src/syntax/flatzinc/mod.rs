//! FlatZinc as it was read, with names resolved and arguments checked against their predicates.

mod annotations;
mod definitions;
mod global;
mod grammar;
mod json;
mod names;
mod predicate;
mod resolve;

use std::sync::Arc;

use rustc_hash::FxHashMap;

pub(crate) use predicate::{Form, Function, Global, Predicate};
pub(crate) use resolve::read;

use super::Span;
use crate::model::{IntSet, ValueChoice, VariableChoice};

/// Where a set has no end. It is past every number that a file may hold.
pub(crate) const INFINITY: i64 = 1 << 62;

#[derive(Debug, Default)]
pub(crate) struct Flat {
    pub variables: Vec<Variable>,
    pub calls: Vec<Call>,
    /// The positions of the calls that define a variable, each after those that define its arguments.
    pub definitions: Vec<usize>,
    pub outputs: Vec<Output>,
    pub goal: Option<Goal>,
    pub search: Vec<Search>,
    /// Variables with the values to start from.
    pub warm_start: Vec<(usize, i64)>,
    /// By the position of the call.
    pub origins: FxHashMap<usize, Origin>,
}

#[derive(Debug)]
pub(crate) struct Search {
    pub variables: Vec<usize>,
    pub next: VariableChoice,
    pub value: ValueChoice,
}

/// Which constraint of the model a call is part of: the strings of its annotations.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Origin {
    name: Option<Span>,
    path: Option<Span>,
}

#[derive(Debug)]
pub(crate) struct Variable {
    pub name: Span,
    pub is_boolean: bool,
    pub domain: IntSet,
}

/// An integer, or a Boolean as 0 or 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scalar {
    Constant(i64),
    Variable(usize),
}

#[derive(Debug, Clone)]
pub(crate) enum Argument {
    Scalar(Scalar),
    Array(Arc<[Scalar]>),
    Set(Arc<IntSet>),
}

/// A constraint.
#[derive(Debug)]
pub(crate) struct Call {
    /// Without the ending that names its form.
    pub name: &'static str,
    pub span: Span,
    pub predicate: Predicate,
    pub form: Form,
    /// They fit the predicate. A function's result is the last; the Boolean of the form is not here.
    pub arguments: Vec<Argument>,
    /// A variable that can be worked out from the others, and that no other call defines.
    pub defines: Option<usize>,
}

#[derive(Debug)]
pub(crate) struct Output {
    pub name: String,
    pub is_boolean: bool,
    /// None for a single variable.
    pub ranges: Vec<(i64, i64)>,
    pub items: Arc<[Scalar]>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Goal {
    pub maximize: bool,
    pub value: Scalar,
}

impl Span {
    /// `part` is a slice of `text`.
    fn within(text: &str, part: &str) -> Self {
        let start = part.as_ptr().addr() - text.as_ptr().addr();
        Self { start, end: start + part.len() }
    }
}

impl Scalar {
    pub fn variable(self) -> Option<usize> {
        match self {
            Self::Variable(variable) => Some(variable),
            Self::Constant(_) => None,
        }
    }

    pub fn constant(self) -> Option<i64> {
        match self {
            Self::Constant(value) => Some(value),
            Self::Variable(_) => None,
        }
    }
}

impl Argument {
    pub fn scalars(&self) -> &[Scalar] {
        match self {
            Self::Scalar(scalar) => std::slice::from_ref(scalar),
            Self::Array(items) => items,
            Self::Set(_) => &[],
        }
    }
}

/// The accessors take a position, and panic if the predicate's signature has something else there.
impl Call {
    pub fn array(&self, at: usize) -> &[Scalar] {
        self.arguments[at].scalars()
    }

    pub fn scalar(&self, at: usize) -> Scalar {
        self.array(at)[0]
    }

    pub fn constants(&self, at: usize) -> impl Iterator<Item = i64> {
        self.array(at).iter().map(|item| item.constant().expect("the signature asks for constants"))
    }

    pub fn constant(&self, at: usize) -> i64 {
        self.scalar(at).constant().expect("the signature asks for a constant")
    }

    pub fn set(&self, at: usize) -> &IntSet {
        let Argument::Set(set) = &self.arguments[at] else { panic!("the signature asks for a set") };
        set
    }

    pub fn last(&self) -> Scalar {
        self.scalar(self.arguments.len() - 1)
    }

    /// What is in all the arguments.
    pub fn scalars(&self) -> impl Iterator<Item = Scalar> {
        self.arguments.iter().flat_map(Argument::scalars).copied()
    }

    /// What is in all the arguments but the last.
    pub fn inputs(&self) -> impl Iterator<Item = Scalar> {
        self.arguments[..self.arguments.len() - 1].iter().flat_map(Argument::scalars).copied()
    }

    /// Each mention of a variable, that of the form included.
    pub fn variables(&self) -> impl Iterator<Item = usize> {
        self.scalars().chain(self.form.control()).filter_map(Scalar::variable)
    }

    /// For a comparison, plain or linear: its left side less its right, as coefficients and scalars.
    pub fn difference(&self) -> impl Iterator<Item = (i64, Scalar)> {
        let (coefficients, left) = match self.predicate {
            Predicate::Linear(_) => (self.array(0), self.array(1)),
            _ => (&[Scalar::Constant(1)][..], self.array(0)),
        };
        let coefficients = coefficients.iter().filter_map(|coefficient| coefficient.constant());
        coefficients.zip(left.iter().copied()).chain([(-1, self.last())])
    }
}
