//! Short ways to declare variables and to add the commonest constraints.

use super::{Constraint, Domain, Indices, Label, Lit, Model, Relation, Role};
use crate::error::Result;

impl Model {
    /// `count` new Booleans, called `name[1]` and so on.
    pub fn booleans(&mut self, name: &str, count: u32) -> Result<Vec<Lit>> {
        let indices = Indices::Grid(vec![(1, count.into())]);
        let first = self.variables.declare(name, Role::Shown, Domain::Boolean, indices)?;
        Ok((first..first + count).map(Lit::positive).collect())
    }

    pub fn at_most(&mut self, name: &str, lits: &[Lit], k: u32) -> Result<()> {
        self.add(Label::named(name), Constraint::Count { lits, relation: Relation::AtMost, bound: k.into() })
    }

    pub fn exactly(&mut self, name: &str, lits: &[Lit], k: u32) -> Result<()> {
        self.add(Label::named(name), Constraint::Count { lits, relation: Relation::Exactly, bound: k.into() })
    }
}

#[cfg(test)]
impl Model {
    pub fn integer(&mut self, name: &str, range: std::ops::RangeInclusive<i64>) -> Result<super::Int> {
        let domain = Domain::Integer { min: *range.start(), max: *range.end() };
        self.variables.declare(name, Role::Shown, domain, Indices::Grid(vec![])).map(super::Int)
    }

    pub fn clause(&mut self, name: &str, lits: &[Lit]) -> Result<()> {
        self.add(Label::named(name), Constraint::Clause(lits))
    }

    pub fn at_least(&mut self, name: &str, lits: &[Lit], k: u32) -> Result<()> {
        self.add(Label::named(name), Constraint::Count { lits, relation: Relation::AtLeast, bound: k.into() })
    }

    pub fn linear(
        &mut self,
        name: &str,
        terms: impl IntoIterator<Item = (i64, Lit)>,
        relation: Relation,
        bound: i64,
    ) -> Result<()> {
        let terms = &Vec::from_iter(terms.into_iter().map(|(coefficient, lit)| (coefficient, lit.into())));
        self.add(Label::named(name), Constraint::Linear { terms, relation, bound, when: None })
    }
}
