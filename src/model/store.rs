//! Constraints kept end to end in a few arrays, with no allocation for each.

use super::{Atom, Constraint, Definition, Edge, Global, Int, IntSet, Label, Lit, Relation, Sink, Term};
use crate::error::Result;

#[derive(Debug, Clone, Default)]
pub(super) struct Store {
    entries: Vec<Entry>,
    /// The label of the last constraint.
    name: String,
    index: Vec<i64>,
    is_diagonal: bool,
    indices: Vec<i64>,
    lits: Vec<Lit>,
    terms: Vec<Term>,
    shifted: Vec<(Int, i64)>,
    atoms: Vec<Atom>,
    sets: Vec<IntSet>,
    edges: Vec<Edge>,
    pub globals: Vec<Global>,
    pub definitions: Vec<Definition>,
}

/// A part of the label for the entries after it, or a constraint with the length of its slice.
#[derive(Debug, Clone)]
enum Entry {
    Name(Box<str>, bool),
    Index(u32),
    Clause(u32),
    Count(u32, Relation, i64),
    Linear(u32, Relation, i64, Option<Lit>),
    Differs(u32, i64, Option<Lit>),
    AllDifferent(u32),
    Atom,
    Within(Int),
    OneCycle(u32),
    Global,
    Defined,
}

impl Store {
    pub fn push(&mut self, label: Label<'_>, constraint: Constraint<'_>) {
        fn keep<T: Copy>(array: &mut Vec<T>, items: &[T]) -> u32 {
            array.extend_from_slice(items);
            items.len() as u32
        }
        if label.name != self.name || label.is_diagonal != self.is_diagonal {
            label.name.clone_into(&mut self.name);
            self.is_diagonal = label.is_diagonal;
            self.entries.push(Entry::Name(label.name.into(), label.is_diagonal));
        }
        if label.index != self.index {
            label.index.clone_into(&mut self.index);
            self.entries.push(Entry::Index(keep(&mut self.indices, label.index)));
        }
        self.entries.push(match constraint {
            Constraint::Clause(lits) => Entry::Clause(keep(&mut self.lits, lits)),
            Constraint::Count { lits, relation, bound } => {
                Entry::Count(keep(&mut self.lits, lits), relation, bound)
            }
            Constraint::Linear { terms, relation, bound, when } => {
                Entry::Linear(keep(&mut self.terms, terms), relation, bound, when)
            }
            Constraint::Differs { terms, value, when } => {
                Entry::Differs(keep(&mut self.terms, terms), value, when)
            }
            Constraint::AllDifferent(shifted) => Entry::AllDifferent(keep(&mut self.shifted, shifted)),
            Constraint::Atom(atom) => {
                self.atoms.push(atom);
                Entry::Atom
            }
            Constraint::Within(int, values) => {
                self.sets.push(values.clone());
                Entry::Within(int)
            }
            Constraint::OneCycle(edges) => Entry::OneCycle(keep(&mut self.edges, edges)),
            Constraint::Global(global) => {
                self.globals.push(global.clone());
                Entry::Global
            }
            Constraint::Defined(definition) => {
                self.definitions.push(definition.clone());
                Entry::Defined
            }
        });
    }

    pub fn is_propositional(&self) -> bool {
        self.terms.is_empty()
            && self.edges.is_empty()
            && self.globals.is_empty()
            && self.definitions.is_empty()
    }

    pub fn replay(&self, sink: Sink<'_>) -> Result<()> {
        fn take<'a, T>(array: &mut &'a [T], len: u32) -> &'a [T] {
            let (taken, rest) = array.split_at(len as usize);
            *array = rest;
            taken
        }
        let (mut lits, mut terms, mut shifted) = (&self.lits[..], &self.terms[..], &self.shifted[..]);
        let (mut atoms, mut sets, mut edges) = (&self.atoms[..], &self.sets[..], &self.edges[..]);
        let (mut globals, mut definitions) = (&self.globals[..], &self.definitions[..]);
        let (mut label, mut indices) = (Label::DEFINITION, &self.indices[..]);
        for entry in &self.entries {
            let constraint = match *entry {
                Entry::Name(ref name, is_diagonal) => {
                    label = Label { name, is_diagonal, ..label };
                    continue;
                }
                Entry::Index(len) => {
                    label.index = take(&mut indices, len);
                    continue;
                }
                Entry::Clause(len) => Constraint::Clause(take(&mut lits, len)),
                Entry::Count(len, relation, bound) => {
                    Constraint::Count { lits: take(&mut lits, len), relation, bound }
                }
                Entry::Linear(len, relation, bound, when) => {
                    Constraint::Linear { terms: take(&mut terms, len), relation, bound, when }
                }
                Entry::Differs(len, value, when) => {
                    Constraint::Differs { terms: take(&mut terms, len), value, when }
                }
                Entry::AllDifferent(len) => Constraint::AllDifferent(take(&mut shifted, len)),
                Entry::Atom => Constraint::Atom(take(&mut atoms, 1)[0]),
                Entry::Within(int) => Constraint::Within(int, &take(&mut sets, 1)[0]),
                Entry::OneCycle(len) => Constraint::OneCycle(take(&mut edges, len)),
                Entry::Global => Constraint::Global(&take(&mut globals, 1)[0]),
                Entry::Defined => Constraint::Defined(&take(&mut definitions, 1)[0]),
            };
            sink(label, constraint)?;
        }
        Ok(())
    }
}
