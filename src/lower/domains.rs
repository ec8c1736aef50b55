//! What both lowerings must know about the integers before they write a constraint.

use crate::error::Result;
use crate::model::{Atom, Constraint, Int, IntSet, Model};

/// The [`Constraint::Within`] and [`Constraint::Atom`] of a model, by integer.
#[derive(Debug)]
pub(crate) struct Domains {
    /// None is empty.
    pub values: Vec<IntSet>,
    atoms: Vec<Vec<Atom>>,
    /// Whether one would be empty, so that there is no solution.
    pub is_contradictory: bool,
}

impl Domains {
    pub fn of(model: &Model) -> Result<Self> {
        let declared = (0..model.variables.integers()).map(|int| model.variables.bounds(Int(int).into()));
        let values: Vec<IntSet> = declared.map(|(min, max)| IntSet::range(min, max)).collect();
        let mut domains = Self { atoms: vec![Vec::new(); values.len()], values, is_contradictory: false };
        if domains.values.is_empty() {
            return Ok(domains);
        }
        model.replay(&mut |_, constraint| {
            match constraint {
                Constraint::Atom(atom) => domains.atoms[atom.int.0 as usize].push(atom),
                Constraint::Within(int, allowed) => match domains.values(int).intersection(allowed) {
                    left if left.is_empty() => domains.is_contradictory = true,
                    left => domains.values[int.0 as usize] = left,
                },
                _ => {}
            }
            Ok(())
        })?;
        Ok(domains)
    }

    pub fn integers(&self) -> impl Iterator<Item = Int> + use<> {
        (0..self.values.len() as u32).map(Int)
    }

    pub fn values(&self, int: Int) -> &IntSet {
        &self.values[int.0 as usize]
    }

    pub fn atoms(&self, int: Int) -> &[Atom] {
        &self.atoms[int.0 as usize]
    }
}
