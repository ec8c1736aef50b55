//! Values of variables: by number as solvers give them, and by name as users read them.

use super::{Domain, Indices, Model, Operand, Role, Sum, Term, Variables};

/// A value for every variable of a model, by number.
#[derive(Debug, Clone, Default)]
pub(crate) struct Assignment {
    pub booleans: Vec<bool>,
    pub integers: Vec<i64>,
}

/// The values of one declared name.
#[derive(Debug, Clone)]
pub(crate) struct Array {
    pub name: String,
    pub domain: Domain,
    pub indices: Indices,
    /// In the order of `indices`; a Boolean is 0 or 1.
    pub values: Vec<i64>,
}

impl Assignment {
    /// For a model with no integers, the Booleans numbered in `on` true and all others false.
    pub fn with_only(model: &Model, on: &[u32]) -> Self {
        let mut booleans = vec![false; model.variables.booleans() as usize];
        on.iter().for_each(|&number| booleans[number as usize] = true);
        Self { booleans, integers: Vec::new() }
    }

    /// Drops the values of the variables that a lowering or a search has added to `variables`.
    pub fn truncate(&mut self, variables: &Variables) {
        self.booleans.truncate(variables.booleans() as usize);
        self.integers.truncate(variables.integers() as usize);
    }

    pub fn value(&self, operand: Operand) -> i64 {
        match operand {
            Operand::Lit(lit) => lit.holds_in(&self.booleans).into(),
            Operand::Int(int) => self.integers[int.0 as usize],
        }
    }

    pub fn sum(&self, terms: &[Term]) -> i128 {
        let product =
            |&(coefficient, operand): &Term| i128::from(coefficient) * i128::from(self.value(operand));
        terms.iter().map(product).sum()
    }

    /// The value of a sum that a model has accepted, which cannot overflow.
    pub fn of(&self, sum: &Sum) -> i64 {
        (i128::from(sum.constant) + self.sum(&sum.terms)) as i64
    }

    /// The values of every declared name, helpers included.
    pub fn arrays(&self, variables: &Variables) -> Vec<Array> {
        let declared = variables.blocks().filter(|block| block.role != Role::Internal);
        declared
            .map(|block| Array {
                name: block.name.clone(),
                domain: block.domain,
                indices: block.indices.clone(),
                values: block.operands().map(|operand| self.value(operand)).collect(),
            })
            .collect()
    }
}
