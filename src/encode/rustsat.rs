//! Lets RustSAT's encodings write into a [`Formula`].

use rustsat::OutOfMemory;
use rustsat::encodings::CollectClauses;
use rustsat::instances::{BasicVarManager, ManageVars};
use rustsat::types::{Clause, Lit as TheirLit, Var};

use super::{Formula, Meaning};
use crate::error::{Error, Result};
use crate::model::Lit;

/// RustSAT sees the inputs as distinct variables 0, 1, 2 and so on, so repeated and opposite
/// literals cannot confuse it. This maps its variables to ours.
#[derive(Debug)]
pub(super) struct Bridge {
    ours: Vec<Lit>,
}

pub(super) struct Collector<'a> {
    bridge: &'a mut Bridge,
    formula: &'a mut dyn Formula,
    clauses: usize,
    failure: Option<Error>,
}

impl Bridge {
    pub fn new(inputs: impl IntoIterator<Item = Lit>) -> Self {
        Self { ours: inputs.into_iter().collect() }
    }

    /// RustSAT's names for the inputs, if nothing was encoded yet.
    pub fn inputs(&self) -> impl Iterator<Item = TheirLit> + use<> {
        (0..self.ours.len() as u32).map(TheirLit::positive)
    }

    /// Runs `encode`, and returns the literals that it says enforce its bound.
    pub fn run(
        &mut self,
        formula: &mut dyn Formula,
        encode: impl FnOnce(&mut Collector<'_>, &mut dyn ManageVars) -> Option<Vec<TheirLit>>,
    ) -> Result<Vec<Lit>> {
        let mut variables = BasicVarManager::from_next_free(Var::new(self.ours.len() as u32));
        let mut collector = Collector { bridge: self, formula, clauses: 0, failure: None };
        let enforcing = encode(&mut collector, &mut variables);
        if let Some(last) = variables.max_var() {
            collector.translate(last.pos_lit());
        }
        match (collector.failure.take(), enforcing) {
            (Some(failure), _) => Err(failure),
            (None, None) => Err(Error::solver("RustSAT could not encode a bound")),
            (None, Some(lits)) => Ok(lits.into_iter().map(|lit| collector.translate(lit)).collect()),
        }
    }
}

impl Collector<'_> {
    fn translate(&mut self, lit: TheirLit) -> Lit {
        let ours = &mut self.bridge.ours;
        while ours.len() <= lit.vidx() {
            ours.push(
                self.formula.fresh_for(Meaning::Part("a unary digit of a partial count in the totalizer")),
            );
        }
        ours[lit.vidx()].signed(lit.is_pos())
    }
}

impl CollectClauses for Collector<'_> {
    fn n_clauses(&self) -> usize {
        self.clauses
    }

    fn extend_clauses<T: IntoIterator<Item = Clause>>(&mut self, clauses: T) -> Result<(), OutOfMemory> {
        let mut buffer = Vec::new();
        for clause in clauses {
            buffer.clear();
            buffer.extend(clause.iter().map(|&lit| self.translate(lit)));
            self.clauses += 1;
            if let Err(failure) = self.formula.add(&buffer) {
                // This is the only error that RustSAT lets a collector raise.
                self.failure = Some(failure);
                return Err(OutOfMemory::ExternalApi);
            }
        }
        Ok(())
    }
}
