//! A formula in DIMACS CNF.

use itertools::Itertools;

use super::{FrontEnd, Ground, Wishes};
use crate::board::Square;
use crate::check::{Dimacs, Solution};
use crate::control::Control;
use crate::error::Result;
use crate::model::{Array, Constraint, Domain, Indices, Label, Model};

impl FrontEnd for Dimacs {
    fn title(&self) -> String {
        format!("the formula {}", self.name())
    }

    /// Variables keep their numbers, and clauses their order.
    fn model(&self, _: Wishes, _: &Control) -> Result<Ground<'_>> {
        let mut model = Model::new();
        for (count, role) in self.roles().into_iter().dedup_with_count() {
            let first = i64::from(model.variables.booleans()) + 1;
            let indices = Indices::Grid(vec![(first, first + count as i64 - 1)]);
            model.variables.declare(Self::VARIABLES, role, Domain::Boolean, indices)?;
        }
        for (number, clause) in (1..).zip(self.clauses()) {
            model.add(Label::indexed("clause", &[number]), Constraint::Clause(clause))?;
        }
        Ok(model.into())
    }

    fn check(&self, _: &[Square], arrays: Vec<Array>) -> Result<Solution> {
        self.check_values(&arrays)
    }

    fn has_objective(&self) -> bool {
        false
    }
}
