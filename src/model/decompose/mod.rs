//! The one pass that spells out the global constraints and the definitions that a back end does not take.

mod arithmetic;
mod element;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use super::{Builder, Constraint, Definition, Function, Global, Model};
use crate::control::Control;
use crate::error::Result;

/// Which global constraints and definitions a back end takes whole.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Takes(pub fn(Constraint<'_>) -> bool);

impl Takes {
    pub const EVERYTHING: Self = Self(|_| true);
    pub const NOTHING: Self = Self(|_| false);

    pub fn includes(self, constraint: Constraint<'_>) -> bool {
        self.0(constraint)
    }
}

impl Default for Takes {
    fn default() -> Self {
        Self::NOTHING
    }
}

impl Model {
    /// Its global constraints and its definitions.
    pub(crate) fn wholes(&self) -> impl Iterator<Item = Constraint<'_>> {
        let globals = self.stored.globals.iter().map(Constraint::Global);
        globals.chain(self.stored.definitions.iter().map(Constraint::Defined))
    }

    /// About the work of decomposing and simplifying it, which is one unit for each mention of a variable.
    pub(crate) fn decomposed_size(&self, takes: Takes) -> Result<u64> {
        let size = |whole| {
            let mut widths = Vec::new();
            Constraint::for_each_argument(whole, &mut |sum| {
                widths.push(sum.bounds(&self.variables).map_or(0, |(min, max)| max.abs_diff(min)))
            });
            let count = widths.len() as u64;
            match whole {
                Constraint::Defined(definition)
                    if let Function::Lookup { items, .. } = &*definition.function =>
                {
                    8 * items.len() as u64
                }
                Constraint::Global(Global::Table(table)) => table.rows.len() as u64 * count,
                Constraint::Global(Global::Regular(regular)) => {
                    regular.automaton.transitions.len() as u64 * count / 8
                }
                Constraint::Global(Global::Rectangles(_)) => count * count,
                // The others go value by value, or pair by pair.
                Constraint::Global(_) => widths.into_iter().map(|width| 8 * width.min(count)).sum(),
                _ => 8 * count,
            }
        };
        Ok(self.mentions()? + self.wholes().filter(|&whole| !takes.includes(whole)).map(size).sum::<u64>())
    }

    /// The arcs of its circuits and the constants of its lookups, for each of which even the engine has a literal.
    pub(crate) fn listed_values(&self) -> u64 {
        let listed = |whole| match whole {
            Constraint::Global(Global::Circuit(circuit)) => circuit.successors.len().pow(2),
            Constraint::Defined(definition) if let Function::Lookup { items, .. } = &*definition.function => {
                items.len()
            }
            _ => 0,
        };
        self.wholes().map(listed).sum::<usize>() as u64
    }

    /// A model with the same solutions and only what is taken, unless this is one. New variables come after these.
    pub(crate) fn decomposed(&self, takes: Takes, control: &Control) -> Result<Option<Self>> {
        if self.wholes().all(|whole| takes.includes(whole)) {
            return Ok(None);
        }
        let mut builder = Builder::new(Default::default(), control);
        (builder.model, builder.takes) = (self.without_constraints(), takes);
        self.replay(&mut |_, constraint| {
            match constraint {
                Constraint::Atom(atom) => _ = builder.atoms.insert((atom.int, atom.claim), atom.lit),
                Constraint::Within(int, values) => {
                    let values = builder.values(int).intersection(values);
                    builder.sparse.extend((!values.is_empty()).then_some((int, values)));
                }
                Constraint::Defined(Definition { result, function }) => {
                    builder.applied.insert(Arc::clone(function), result.clone());
                }
                _ => {}
            }
            Ok(())
        })?;
        self.replay(&mut |label, constraint| {
            match constraint {
                Constraint::Global(global) => builder.require_global(label, global),
                Constraint::Defined(definition) => builder.add_definition(definition),
                _ => builder.keep(label, constraint),
            }
            .map_err(|error| error.in_constraint(label.name))
        })?;
        Ok(Some(builder.model))
    }

    /// Itself, with nothing left whole.
    pub(crate) fn into_decomposed(self, control: &Control) -> Result<Self> {
        Ok(self.decomposed(Takes::NOTHING, control)?.unwrap_or(self))
    }
}

impl Builder {
    pub(super) fn decompose(&mut self, Definition { result, function }: &Definition) -> Result<()> {
        match &**function {
            Function::Absolute(argument) => self.define_absolute(result, argument),
            Function::Choice { test, then, otherwise } => self.define_choice(result, test, then, otherwise),
            &Function::Division { ref dividend, ref divisor, rounding, is_remainder } => {
                self.define_division(result, dividend, divisor, rounding, is_remainder)
            }
            Function::Element { subscripts, items } => {
                self.define_element(result, subscripts, |at| items[at].clone())
            }
            Function::Lookup { subscripts, items } => self.define_lookup(result, subscripts, items),
            Function::Maximum(items) => self.define_maximum(result, items),
            Function::Product(factors) => self.define_product(result, factors),
        }
    }
}
