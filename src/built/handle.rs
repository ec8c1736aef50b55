//! Handles on variables, each of which only its own model accepts.
//!
//! They cannot be compared, or `a != b` would pass for a constraint.

use std::fmt;
use std::ops::Not;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::error::{Error, Result};
use crate::model;

/// A Boolean variable or its negation, `!lit`.
#[derive(Clone, Copy)]
pub struct Lit(pub(super) model::Lit, pub(super) Stamp);

/// A bounded integer variable.
#[derive(Clone, Copy)]
pub struct Int(pub(super) model::Int, pub(super) Stamp);

/// A variable of either kind.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub enum Operand {
    /// A literal, as 0 or 1.
    Lit(Lit),
    /// An integer variable.
    Int(Int),
}

/// Tells one declaration from every other in the process.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Stamp(u64);

/// The stamps of a model's declarations, ascending. A clone has those that were made before it.
#[derive(Clone, Default)]
pub(crate) struct Owner(Arc<Vec<Stamp>>);

impl Owner {
    pub(super) fn stamp(&mut self) -> Stamp {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        let stamp = Stamp(NEXT.fetch_add(1, Ordering::Relaxed));
        Arc::make_mut(&mut self.0).push(stamp);
        stamp
    }

    /// The variable behind a handle, if it is the model's own.
    pub fn open(&self, handle: impl Into<Operand>) -> Result<model::Operand> {
        let (variable, stamp) = match handle.into() {
            Operand::Lit(Lit(lit, stamp)) => (lit.into(), stamp),
            Operand::Int(Int(int, stamp)) => (int.into(), stamp),
        };
        self.0.binary_search(&stamp).map_err(|_| Error::input("a variable belongs to another model"))?;
        Ok(variable)
    }
}

impl Lit {
    /// The signed number of this literal in a DIMACS export of its model.
    #[inline]
    pub fn to_dimacs(self) -> i32 {
        self.0.to_dimacs()
    }
}

impl Not for Lit {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(!self.0, self.1)
    }
}

impl From<Lit> for Operand {
    fn from(lit: Lit) -> Self {
        Self::Lit(lit)
    }
}

impl From<Int> for Operand {
    fn from(int: Int) -> Self {
        Self::Int(int)
    }
}

// Stamps are not shown, as they depend on what else the process has built.

impl fmt::Debug for Lit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Debug for Int {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Debug for Owner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Owner").finish_non_exhaustive()
    }
}
