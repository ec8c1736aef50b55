//! Dictionary order.

use super::{Context, Decomposition, Map, each};
use crate::error::Result;
use crate::model::{Builder, Comparison, Condition, Sum};

/// `left` is before `right` in a dictionary, or equal to it unless `is_strict`.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Lex<T> {
    pub left: Vec<T>,
    pub right: Vec<T>,
    pub is_strict: bool,
}

impl<T> Lex<T> {
    pub(super) fn try_map<U, E>(&self, f: Map<'_, T, U, E>) -> Result<Lex<U>, E> {
        Ok(Lex { left: each(&self.left, f)?, right: each(&self.right, f)?, is_strict: self.is_strict })
    }
}

impl Lex<i64> {
    pub(super) fn holds(&self) -> bool {
        if self.is_strict { self.left < self.right } else { self.left <= self.right }
    }
}

impl Decomposition for Lex<Sum> {
    fn condition(&self, builder: &mut Builder, context: Context) -> Result<Condition> {
        let mut rest = Condition::Constant(self.left.len() + usize::from(self.is_strict) <= self.right.len());
        for (left, right) in self.left.iter().zip(&self.right).rev() {
            let decided = Condition::any([
                builder.compare(left, Comparison::Less, right)?,
                builder.name(rest, context)?,
            ]);
            rest = Condition::all([builder.compare(left, Comparison::AtMost, right)?, decided]);
        }
        Ok(rest)
    }
}
