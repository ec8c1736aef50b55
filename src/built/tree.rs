//! Expressions as they were written.
//!
//! A loop can make a tree of any depth, and use a part of it many times. So nothing here recurses, and a
//! shared part is visited once.

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Operand;
use crate::error::Result;
use crate::model::{Comparison, Global, IntSet, Rounding};

#[derive(Clone)]
pub(crate) struct Tree(Arc<Node>);

struct Node {
    op: Op,
    arguments: Vec<Tree>,
}

/// What is done with the arguments. A condition among numbers counts as 0 or 1.
#[derive(Debug)]
pub(crate) enum Op {
    Constant(i64),
    Variable(Operand),
    Sum,
    Product,
    Quotient(Rounding),
    Remainder(Rounding),
    Absolute,
    Minimum,
    Maximum,
    /// A condition, and the values if it holds and if it does not.
    Choice,
    /// An index from 0, then the items.
    Element,
    Not,
    All,
    Any,
    Iff,
    Compare(Comparison),
    Member(IntSet),
    /// With the position of each argument.
    Global(Box<Global<usize>>),
}

impl Tree {
    pub(super) fn new(op: Op, arguments: impl IntoIterator<Item = Self>) -> Self {
        Self(Arc::new(Node { op, arguments: arguments.into_iter().collect() }))
    }

    /// A sum, conjunction or disjunction of the two. One that grows in a loop stays flat.
    pub(super) fn joined(mut self, op: Op, other: Self) -> Self {
        match Arc::get_mut(&mut self.0) {
            Some(node) if std::mem::discriminant(&node.op) == std::mem::discriminant(&op) => {
                node.arguments.push(other);
                self
            }
            _ => Self::new(op, [self, other]),
        }
    }

    pub fn op(&self) -> &Op {
        &self.0.op
    }

    pub fn arguments(&self) -> &[Self] {
        &self.0.arguments
    }

    /// The same for two trees only if one is a clone of the other.
    pub(super) fn address(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }
}

/// Works out a value for each node from those of its arguments, and keeps the values of shared nodes.
pub(crate) struct Fold<'t, T> {
    shared: FxHashMap<usize, T>,
    /// Addresses name nodes only while the trees live.
    trees: PhantomData<&'t Tree>,
}

impl<'t, T: Clone> Fold<'t, T> {
    pub fn new() -> Self {
        Self { shared: FxHashMap::default(), trees: PhantomData }
    }

    pub fn over(&mut self, root: &'t Tree, mut apply: impl FnMut(&Op, Vec<T>) -> Result<T>) -> Result<T> {
        let (mut pending, mut values) = (vec![(root, false)], Vec::new());
        while let Some((tree, is_ready)) = pending.pop() {
            let arguments = tree.arguments();
            if is_ready || arguments.is_empty() {
                let value = apply(tree.op(), values.split_off(values.len() - arguments.len()))?;
                if is_ready && Arc::strong_count(&tree.0) > 1 {
                    self.shared.insert(tree.address(), value.clone());
                }
                values.push(value);
            } else if let Some(value) = self.shared.get(&tree.address()) {
                values.push(value.clone());
            } else {
                pending.push((tree, true));
                pending.extend(arguments.iter().rev().map(|argument| (argument, false)));
            }
        }
        Ok(values.swap_remove(0))
    }
}

impl Drop for Node {
    fn drop(&mut self) {
        while let Some(argument) = self.arguments.pop() {
            if let Some(mut node) = Arc::into_inner(argument.0) {
                self.arguments.append(&mut node.arguments);
            }
        }
    }
}

/// Only the root, as the whole may be vast.
impl fmt::Debug for Tree {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.arguments().len() {
            0 => self.op().fmt(f),
            count => write!(f, "{:?} of {count}", self.op()),
        }
    }
}
