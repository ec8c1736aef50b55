//! The integer functions that are not linear, and the variables that they define.

use std::convert::Infallible;
use std::sync::Arc;

use super::Sum;
use super::global::{Map, each};

/// Wherever `function` has a value, `result` is that value. Elsewhere it is free, so a definition rules nothing out.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Definition {
    pub result: Sum,
    pub function: Arc<Function>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum Function<T = Sum> {
    Absolute(T),
    /// `test` is 0 or 1.
    Choice {
        test: T,
        then: T,
        otherwise: T,
    },
    /// It has no value if the divisor is 0.
    Division {
        dividend: T,
        divisor: T,
        rounding: Rounding,
        is_remainder: bool,
    },
    /// The item that the subscripts name, the last of them running fastest. It has no value if one is out of range.
    Element {
        subscripts: Vec<Subscript<T>>,
        items: Vec<T>,
    },
    /// Likewise, of constants.
    Lookup {
        subscripts: Vec<Subscript<T>>,
        items: Arc<[i64]>,
    },
    /// Of at least one.
    Maximum(Vec<T>),
    Product([T; 2]),
}

/// Which way a quotient is rounded.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Rounding {
    /// So that the remainder is never negative.
    Euclidean,
    /// So that the remainder has the sign of the dividend.
    TowardZero,
}

/// An index, with the inclusive range that the array has for it.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Subscript<T = Sum> {
    pub index: T,
    pub first: i64,
    pub last: i64,
}

impl Definition {
    pub fn try_map<E>(&self, f: Map<'_, Sum, Sum, E>) -> Result<Self, E> {
        Ok(Self { result: f(&self.result)?, function: Arc::new(self.function.try_map(f)?) })
    }
}

impl<T> Function<T> {
    pub fn try_map<U, E>(&self, f: Map<'_, T, U, E>) -> Result<Function<U>, E> {
        let mut indices = |subscripts: &[Subscript<T>]| {
            each(subscripts, &mut |&Subscript { ref index, first, last }| {
                Ok(Subscript { index: f(index)?, first, last })
            })
        };
        Ok(match self {
            Self::Absolute(argument) => Function::Absolute(f(argument)?),
            Self::Choice { test, then, otherwise } => {
                Function::Choice { test: f(test)?, then: f(then)?, otherwise: f(otherwise)? }
            }
            &Self::Division { ref dividend, ref divisor, rounding, is_remainder } => {
                Function::Division { dividend: f(dividend)?, divisor: f(divisor)?, rounding, is_remainder }
            }
            Self::Element { subscripts, items } => {
                Function::Element { subscripts: indices(subscripts)?, items: each(items, f)? }
            }
            Self::Lookup { subscripts, items } => {
                Function::Lookup { subscripts: indices(subscripts)?, items: Arc::clone(items) }
            }
            Self::Maximum(items) => Function::Maximum(each(items, f)?),
            Self::Product([left, right]) => Function::Product([f(left)?, f(right)?]),
        })
    }

    pub fn map<U>(&self, mut f: impl FnMut(&T) -> U) -> Function<U> {
        let Ok(mapped) = self.try_map::<U, Infallible>(&mut |argument| Ok(f(argument)));
        mapped
    }
}

impl Function<i64> {
    pub fn value(&self) -> Option<i128> {
        match *self {
            Self::Absolute(argument) => Some(i128::from(argument).abs()),
            Self::Choice { test, then, otherwise } => Some(if test == 1 { then } else { otherwise }.into()),
            Self::Division { dividend, divisor, rounding, is_remainder } => {
                let quotient = rounding.divide(dividend, divisor)?;
                Some(if is_remainder {
                    i128::from(dividend) - quotient * i128::from(divisor)
                } else {
                    quotient
                })
            }
            Self::Element { ref subscripts, ref items } => {
                Some(items[position(subscripts, |&index| Some(index))?].into())
            }
            Self::Lookup { ref subscripts, ref items } => {
                Some(items[position(subscripts, |&index| Some(index))?].into())
            }
            Self::Maximum(ref items) => items.iter().max().map(|&greatest| greatest.into()),
            Self::Product([left, right]) => Some(i128::from(left) * i128::from(right)),
        }
    }
}

impl Function {
    /// Its value as a sum, if enough of its arguments are constants for that.
    pub fn as_sum(&self) -> Option<Sum> {
        match self {
            Self::Choice { test, then, otherwise } => {
                Some(if test.as_constant()? == 1 { then } else { otherwise }.clone())
            }
            Self::Element { subscripts, items } => {
                Some(items[position(subscripts, Sum::as_constant)?].clone())
            }
            Self::Product([left, right]) if let Some(factor) = left.as_constant() => right.times(factor).ok(),
            Self::Product([left, right]) => left.times(right.as_constant()?).ok(),
            _ => {
                let constants = self.try_map(&mut |argument| argument.as_constant().ok_or(())).ok()?;
                constants.value()?.try_into().ok().map(Sum::constant)
            }
        }
    }
}

impl Rounding {
    pub fn divide(self, dividend: i64, divisor: i64) -> Option<i128> {
        match self {
            Self::Euclidean => i128::from(dividend).checked_div_euclid(divisor.into()),
            Self::TowardZero => i128::from(dividend).checked_div(divisor.into()),
        }
    }
}

impl<T> Subscript<T> {
    pub fn width(&self) -> usize {
        self.last.abs_diff(self.first) as usize + 1
    }
}

/// Where the item is that the subscripts name, if each has a `value` in its range.
pub(crate) fn position<T>(subscripts: &[Subscript<T>], value: impl Fn(&T) -> Option<i64>) -> Option<usize> {
    subscripts.iter().try_fold(0, |position, subscript| {
        let index =
            value(&subscript.index).filter(|index| (subscript.first..=subscript.last).contains(index))?;
        Some(position * subscript.width() + index.abs_diff(subscript.first) as usize)
    })
}
