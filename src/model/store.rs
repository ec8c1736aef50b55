//! Constraints kept end to end in a few arrays, with no allocation for each.

use super::{Constraint, Int, Label, Lit, Relation, Sink, Term};
use crate::error::Result;

#[derive(Debug, Clone, Default)]
pub(super) struct Store {
    entries: Vec<Entry>,
    last_name: String,
    lits: Vec<Lit>,
    terms: Vec<Term>,
    shifted: Vec<(Int, i64)>,
}

/// A label for the entries after it, or a constraint with the length of its slice.
#[derive(Debug, Clone)]
enum Entry {
    Name(Box<str>),
    /// Applies to the next constraint alone.
    Index(i64),
    Clause(u32),
    Count(u32, Relation, i64),
    Linear(u32, Relation, i64, Option<Lit>),
    AllDifferent(u32),
    Equals(Lit, Int, i64),
}

impl Store {
    pub fn push(&mut self, label: Label<'_>, constraint: Constraint<'_>) {
        fn keep<T: Copy>(array: &mut Vec<T>, items: &[T]) -> u32 {
            array.extend_from_slice(items);
            items.len() as u32
        }
        if label.name != self.last_name {
            label.name.clone_into(&mut self.last_name);
            self.entries.push(Entry::Name(label.name.into()));
        }
        self.entries.extend(label.index.map(Entry::Index));
        self.entries.push(match constraint {
            Constraint::Clause(lits) => Entry::Clause(keep(&mut self.lits, lits)),
            Constraint::Count { lits, relation, bound } => {
                Entry::Count(keep(&mut self.lits, lits), relation, bound)
            }
            Constraint::Linear { terms, relation, bound, when } => {
                Entry::Linear(keep(&mut self.terms, terms), relation, bound, when)
            }
            Constraint::AllDifferent(shifted) => Entry::AllDifferent(keep(&mut self.shifted, shifted)),
            Constraint::Equals { lit, int, value } => Entry::Equals(lit, int, value),
        });
    }

    pub fn replay(&self, sink: Sink<'_>) -> Result<()> {
        fn take<'a, T>(array: &mut &'a [T], len: u32) -> &'a [T] {
            let (taken, rest) = array.split_at(len as usize);
            *array = rest;
            taken
        }
        let (mut lits, mut terms, mut shifted) = (&self.lits[..], &self.terms[..], &self.shifted[..]);
        let mut label = Label::DEFINITION;
        for entry in &self.entries {
            let constraint = match *entry {
                Entry::Name(ref name) => {
                    label.name = name;
                    continue;
                }
                Entry::Index(index) => {
                    label.index = Some(index);
                    continue;
                }
                Entry::Clause(len) => Constraint::Clause(take(&mut lits, len)),
                Entry::Count(len, relation, bound) => {
                    Constraint::Count { lits: take(&mut lits, len), relation, bound }
                }
                Entry::Linear(len, relation, bound, when) => {
                    Constraint::Linear { terms: take(&mut terms, len), relation, bound, when }
                }
                Entry::AllDifferent(len) => Constraint::AllDifferent(take(&mut shifted, len)),
                Entry::Equals(lit, int, value) => Constraint::Equals { lit, int, value },
            };
            sink(label, constraint)?;
            label.index = None;
        }
        Ok(())
    }
}
