//! Finds elements of arrays and tables: one, or all that the open indices could name.

use std::sync::Arc;

use itertools::Itertools;

use super::Grounder;
use super::declarations::Layout;
use crate::lang::eval::{Set, Value, Walk, starting_with, wrong_arity};
use crate::model::{Domain, Indices, Int, Lit, Operand, Partial, Sum};
use crate::syntax::{Expr, Fold, Located, Node, Origin, Type};

/// An index that is fixed, or `None` for one that is open.
type Pattern<'a> = [Option<&'a Expr>];

/// Elements, each after the values of the open indices, in ascending order.
pub(super) type Entries = Vec<(Vec<i64>, Sum)>;

impl Layout {
    #[inline]
    fn operand(&self, position: u64) -> Operand {
        let number = self.first + position as u32;
        match self.domain {
            Domain::Boolean => Operand::Lit(Lit::positive(number)),
            Domain::Integer { .. } => Operand::Int(Int(number)),
        }
    }
}

impl<'a> Grounder<'a> {
    #[inline]
    pub(super) fn are_fixed(&self, indices: &[Expr]) -> bool {
        !indices.iter().any(|index| self.varies(index))
    }

    /// The element of the tree's `variable` that `expr` names with fixed indices.
    #[inline(always)]
    pub fn element(&mut self, expr: &Expr, variable: usize, indices: &'a [Expr]) -> Located<Operand> {
        let (layout, name) = (&self.declarations.layouts[variable], &self.eval.tree.variables[variable].name);
        let position = match &layout.indices {
            Indices::Grid(ranges) if ranges.len() == indices.len() => {
                let mut position = 0u64;
                for (index, &(first, last)) in indices.iter().zip(ranges) {
                    let offset = self.eval.offset(name, index, (first, last))?;
                    // Only a grid that is empty in a later index can wrap, and that index fails.
                    position =
                        position.wrapping_mul(last.abs_diff(first).wrapping_add(1)).wrapping_add(offset);
                }
                position
            }
            declared => self.listed_position(expr, name, declared, indices)?,
        };
        Ok(layout.operand(position))
    }

    /// Where `indices` stand among those `declared`, which are not a grid that they fit.
    #[inline(never)]
    fn listed_position(
        &mut self,
        expr: &Expr,
        name: &str,
        declared: &Indices,
        indices: &'a [Expr],
    ) -> Located<u64> {
        let position = match declared {
            Indices::Listed { arity, tuples } => {
                self.eval.require_arity(expr, name, *arity, indices.len())?;
                let set = Set::Listed { arity: *arity, tuples: Arc::clone(tuples) };
                set.position(&self.eval.integers(indices)?)
            }
            other if other.len() == 0 => None,
            other => {
                self.eval.require_arity(expr, name, other.tuple(0).len(), indices.len()).map(|()| None)?
            }
        };
        let Some(position) = position else {
            let tuple = self.eval.integers(indices)?;
            let tuple =
                indices.iter().zip(tuple).map(|(index, value)| self.eval.spelled(index, value)).join(", ");
            return Err(self.eval.flaw(expr, format!("`{name}` has no element [{tuple}]")));
        };
        Ok(position)
    }

    /// The element of a table or an array that `expr` names, where some of its `indices` vary.
    pub(super) fn varying_element(&mut self, expr: &Expr, indices: &'a [Expr]) -> Located<Partial> {
        let pattern = indices.iter().map(|index| (!self.varies(index)).then_some(index)).collect_vec();
        let open = indices.iter().zip(&pattern).filter(|(_, fixed)| fixed.is_none());
        let open: Vec<Sum> = open.map(|(index, _)| self.open_index(expr, index)).try_collect()?;
        let entries = match expr.node {
            Node::Entry(constant, _) => self.entries(expr, constant, indices)?,
            Node::Variable(variable, _) => self.elements(expr, variable, &pattern)?,
            _ => unreachable!("nothing else has indices"),
        };
        Ok(self.builder.sparse_element(&open, entries)?)
    }

    /// A name that the table lacks is far more often a slip in the data than a way to rule that name out.
    fn open_index(&mut self, element: &Expr, index: &'a Expr) -> Located<Sum> {
        let sum = self.sum(index)?;
        let owner = match element.node {
            Node::Entry(table, _) => &self.eval.tree.constants[table].name,
            Node::Variable(array, _) => &self.eval.tree.variables[array].name,
            _ => unreachable!("nothing else has indices"),
        };
        let least = Some(self.builder.bounds(&sum)?.0).filter(|&least| least < 0);
        match least
            .and_then(|least| self.eval.lacks(&format!("this index varies, and `{owner}`"), index, least))
        {
            Some(fault) => Err(index.span.flaw(fault)),
            None => Ok(sum),
        }
    }

    /// All that an array or a table holds, or the part of it that its first indices name.
    pub(super) fn contents(&mut self, whole: &'a Expr) -> Located<Vec<Sum>> {
        match &whole.node {
            _ if !self.varies(whole) => {
                Ok(self.eval.contents(whole)?.into_iter().map(Sum::constant).collect())
            }
            Node::Variable(variable, prefix) => {
                let declared = &self.declarations.layouts[*variable].indices;
                let arity = if declared.len() > 0 { declared.tuple(0).len() } else { 0 };
                let pattern = prefix.iter().map(Some).pad_using(arity, |_| None).collect_vec();
                Ok(self
                    .elements(whole, *variable, &pattern)?
                    .into_iter()
                    .map(|(_, element)| element)
                    .collect())
            }
            Node::If(parts) => self.eval.branch(parts).and_then(|branch| self.contents(branch)),
            Node::Call(function, arguments) => self.call(function, arguments, Self::contents),
            Node::Binary(_, table, one) if whole.ty == Type::Table => {
                let one = self.eval.integer(one)?;
                Ok(self.contents(table)?.iter().map(|entry| entry.times(one)).try_collect()?)
            }
            Node::Fold(Fold::List, binders, items) => {
                let (mut all, mut walk) = (Vec::new(), Walk::new(binders, items));
                while let Some(item) = walk.next(&mut self.eval)? {
                    all.extend(if item.ty == Type::Table {
                        self.contents(item)?
                    } else {
                        vec![self.sum(item)?]
                    });
                }
                Ok(all)
            }
            _ => unreachable!("types are checked"),
        }
    }

    /// The elements of `variable` whose indices are `prefix` and then `open` more.
    pub(super) fn part(
        &mut self,
        expr: &Expr,
        variable: usize,
        prefix: &'a [Expr],
        open: usize,
    ) -> Located<Entries> {
        let declared = &self.declarations.layouts[variable].indices;
        if declared.len() > 0 && declared.tuple(0).len() != prefix.len() + open {
            return Err(expr.span.flaw(match open {
                1 => "expected a list; leave out just the last index of an array, or write `[a, b]` or `list(i in S) x[i]`",
                _ => "expected arcs; leave out just the last two indices of an array such as `arc[Stops, Stops]`",
            }));
        }
        self.elements(
            expr,
            variable,
            &prefix.iter().map(Some).chain(std::iter::repeat_n(None, open)).collect_vec(),
        )
    }

    fn elements(&mut self, expr: &Expr, variable: usize, pattern: &Pattern<'a>) -> Located<Entries> {
        let (layout, name) = (&self.declarations.layouts[variable], &self.eval.tree.variables[variable].name);
        if layout.indices.len() == 0 {
            return Ok(Entries::new());
        }
        let mut tuple = layout.indices.tuple(0);
        self.eval.require_arity(expr, name, tuple.len(), pattern.len())?;
        let fixed: Vec<Option<i64>> = pattern
            .iter()
            .map(|index| index.map(|index| self.eval.integer(index)).transpose())
            .try_collect()?;
        let candidates = match &layout.indices {
            Indices::Grid(ranges) => {
                let mut positions = vec![0];
                for (index, &(first, last)) in pattern.iter().zip(ranges) {
                    let width = last.abs_diff(first) + 1;
                    let offset =
                        index.map(|index| self.eval.offset(name, index, (first, last))).transpose()?;
                    let offsets = offset.map_or(0..width, |offset| offset..offset + 1);
                    let inner = positions.into_iter().cartesian_product(offsets);
                    positions = inner.map(|(outer, offset)| outer * width + offset).collect();
                }
                positions
            }
            Indices::Listed { arity, tuples } => {
                let prefix = fixed.iter().map_while(|&index| index).collect_vec();
                starting_with(*arity, tuples, &prefix).map(|position| position as u64).collect()
            }
            Indices::ByColumn(_) => unreachable!("only a board is laid out so"),
        };
        self.eval.budget.spend(candidates.len() as u64)?;
        let mut entries = Entries::new();
        for position in candidates {
            layout.indices.read(position as u32, &mut tuple);
            let indices = || tuple.iter().copied().zip(&fixed);
            if indices().all(|(index, fixed)| fixed.is_none_or(|fixed| fixed == index)) {
                let key = indices().filter(|(_, fixed)| fixed.is_none()).map(|(index, _)| index).collect();
                entries.push((key, Sum::of(layout.operand(position))));
            }
        }
        Ok(entries)
    }

    /// A fixed index must be within at least one of the rows that the indices before it can name.
    fn entries(&mut self, expr: &Expr, constant: usize, indices: &'a [Expr]) -> Located<Entries> {
        let (name, whole) = (&self.eval.tree.constants[constant].name, self.eval.constants[constant].clone());
        let Value::Table(table) = &whole else { unreachable!("types are checked") };
        let arity = table.arity();
        let misfit = || wrong_arity(expr, name, arity, indices.len());
        let mut reached = vec![(Vec::new(), whole)];
        for index in indices {
            let as_row =
                |(key, value)| if let Value::Table(row) = value { Ok((key, row)) } else { Err(misfit()) };
            let rows: Vec<(Vec<i64>, _)> = reached.drain(..).map(as_row).try_collect()?;
            let Some(longest) = rows.iter().map(|(_, row)| row.len()).max() else { break };
            if self.eval.tree.constants[constant].origin != Origin::Renaming {
                self.eval.require_one_for_each(name, index, longest)?;
            }
            let fixed = (!self.varies(index))
                .then(|| self.eval.offset(name, index, (1, longest as i64)))
                .transpose()?;
            for (key, row) in rows {
                self.eval.budget.spend(fixed.map_or(row.len() as u64, |_| 1))?;
                match fixed.map(|offset| offset as usize) {
                    Some(offset) => reached.extend((offset < row.len()).then(|| (key, row.item(offset)))),
                    None => reached.extend(
                        (0..row.len())
                            .map(|offset| ([&key[..], &[offset as i64 + 1]].concat(), row.item(offset))),
                    ),
                }
            }
        }
        let as_entry = |(key, value)| match value {
            Value::Integer(entry) => Ok((key, Sum::constant(entry))),
            _ => Err(misfit()),
        };
        reached.into_iter().map(as_entry).collect()
    }
}
