//! Global constraints, with MiniZinc's meanings.
//!
//! Each is one file with a struct over its arguments `T`, and three things for it: `try_map`, which reaches the
//! arguments; `holds`, its meaning on values, which only the checkers and searches use; and its [`Decomposition`].

mod all_different;
mod bin_packing;
mod cardinality;
mod circuit;
pub(super) mod cumulative;
mod disjunctive;
mod inverse;
mod lex;
mod rectangles;
pub(super) mod regular;
mod routes;
pub(super) mod table;

use std::convert::Infallible;

use super::{Builder, Condition, Label, Sum};
use crate::error::Result;

macro_rules! globals {
    ($($file:ident::$Global:ident,)+) => {
        $(pub(crate) use $file::$Global;)+

        #[derive(Debug, Clone, PartialEq, Eq, Hash)]
        pub(crate) enum Global<T = Sum> {
            $($Global($Global<T>),)+
        }

        $(impl<T> From<$Global<T>> for Global<T> {
            fn from(global: $Global<T>) -> Self {
                Self::$Global(global)
            }
        })+

        impl<T> Global<T> {
            pub fn try_map<U, E>(&self, f: Map<'_, T, U, E>) -> Result<Global<U>, E> {
                match self {
                    $(Self::$Global(global) => global.try_map(f).map(Global::$Global),)+
                }
            }
        }

        impl Global<i64> {
            pub fn holds(&self) -> bool {
                match self {
                    $(Self::$Global(global) => global.holds(),)+
                }
            }
        }

        impl Global {
            pub(super) fn decomposition(&self) -> &dyn Decomposition {
                match self {
                    $(Self::$Global(global) => global,)+
                }
            }
        }
    };
}

globals! {
    all_different::AllDifferent,
    bin_packing::BinPacking,
    cardinality::Cardinality,
    circuit::Circuit,
    cumulative::Cumulative,
    disjunctive::Disjunctive,
    inverse::Inverse,
    lex::Lex,
    rectangles::Rectangles,
    regular::Regular,
    routes::Routes,
    table::Table,
}

/// What becomes of each argument.
pub(crate) type Map<'f, T, U, E> = &'f mut dyn FnMut(&T) -> Result<U, E>;

pub(super) fn each<T, U, E>(items: &[T], f: Map<'_, T, U, E>) -> Result<Vec<U>, E> {
    items.iter().map(f).collect()
}

impl<T> Global<T> {
    pub fn map<U>(&self, mut f: impl FnMut(&T) -> U) -> Global<U> {
        let Ok(mapped) = self.try_map::<U, Infallible>(&mut |argument| Ok(f(argument)));
        mapped
    }
}

/// A global constraint in simpler terms.
pub(super) trait Decomposition {
    /// Whether it holds.
    fn condition(&self, builder: &mut Builder, context: Context) -> Result<Condition>;

    /// What must hold often has a stronger encoding than what may be negated.
    fn require(&self, builder: &mut Builder, label: Label<'_>) -> Result<()> {
        let condition = self.condition(builder, Context::Required)?;
        builder.require(label, condition)
    }
}

/// What may be assumed of a condition that is being built.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Context {
    /// It is about to be required, so its parts need only imply what they stand for.
    Required,
    /// It may be negated.
    Mixed,
}

/// `value` counted from `first`, if it is among `count` such numbers.
fn position(value: i64, first: i64, count: usize) -> Option<usize> {
    usize::try_from(value.checked_sub(first)?).ok().filter(|&position| position < count)
}
