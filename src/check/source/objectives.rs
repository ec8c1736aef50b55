//! What a solution is worth: its objectives, and the soft constraints that it breaks.

use std::fmt;

use serde::Serialize;

use super::evaluate::Interpreter;
use crate::error::Error;
use crate::syntax::{Decimal, Field, Goal, Located};

/// An instance of a soft constraint that does not hold.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Broken {
    /// The constraint's name.
    pub name: String,
    /// The indices of the `forall`s that it begins with.
    pub index: Vec<Field>,
    /// Its weight.
    pub cost: Decimal,
}

/// As in `day_off (Ana, Mon)`.
impl fmt::Display for Broken {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Field::write_instance(&self.name, &self.index, f)
    }
}

impl Interpreter<'_> {
    pub(super) fn objectives(&mut self) -> Located<Vec<Decimal>> {
        let goals = &self.tree.goals;
        let value = |goal: &Goal| match self.amount(&goal.value) {
            Err(_) if self.is_undefined => Err(Error::solver("the objective is undefined").into()),
            value => value,
        };
        goals.iter().map(value).collect()
    }

    pub(super) fn broken(&mut self) -> Located<Option<Vec<Broken>>> {
        let mut broken = Vec::new();
        for soft in &self.tree.softs {
            self.all_choices(&soft.binders, &mut |this| {
                if !this.holds(&soft.condition)? {
                    let index = this.choice(&soft.binders).into_iter().map(Field::from).collect();
                    broken.push(Broken { name: soft.name.clone(), index, cost: this.amount(&soft.weight)? });
                }
                Ok(true)
            })?;
        }
        Ok((!self.tree.softs.is_empty()).then_some(broken))
    }
}
