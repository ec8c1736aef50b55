//! The same model with its Booleans and its constraints in a random order.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{Assignment, Domain, Indices, Lit, Model, Objective, Operand, Role, Rule, Sum, Term};
use crate::error::Result;

/// A shuffled model, and the way to and from the original's variables.
///
/// Literals keep their order within a constraint, so every encoding builds the same formula up to
/// the names of variables and the order of clauses.
#[derive(Debug)]
pub(crate) struct Shuffle {
    pub model: Model,
    /// The new name of each original Boolean.
    pub renamed: Vec<Lit>,
}

impl Shuffle {
    pub fn new(original: &Model, seed: u64) -> Result<Self> {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let booleans = original.variables.booleans();
        let mut renamed: Vec<Lit> = (0..booleans).map(Lit::positive).collect();
        renamed.shuffle(&mut rng);
        let mut shuffle = Self { model: Model::new(), renamed };

        let mut model = Model::new();
        model.variables.declare(
            "x",
            Role::Helper,
            Domain::Boolean,
            Indices::Grid(vec![(1, booleans.into())]),
        )?;
        for (position, block) in original.variables.blocks().enumerate() {
            if block.domain != Domain::Boolean {
                model.variables.declare(
                    &format!("y{position}"),
                    Role::Helper,
                    block.domain,
                    block.indices.clone(),
                )?;
            }
        }
        let mut constraints = Vec::new();
        original.replay(&mut |label, constraint| {
            let mut alone = super::Store::default();
            let mut rule = Rule::from(constraint);
            rule.rename(|lit| shuffle.lit(lit), |int| int);
            // Integers keep their numbers, so without this a model of nothing else would hardly change.
            if let Rule::AllDifferent(shifted) = &mut rule {
                shifted.shuffle(&mut rng);
            }
            alone.push(label, rule.as_constraint());
            constraints.push(alone);
            Ok(())
        })?;
        constraints.shuffle(&mut rng);
        for alone in constraints {
            alone.replay(&mut |label, constraint| model.add(label, constraint))?;
        }
        if let Some(objective) = original.objective() {
            model.set_objective(Objective { terms: shuffle.terms(&objective.terms), ..*objective })?;
        }
        model.decisions =
            original.decisions().into_iter().map(|decision| shuffle.operand(decision)).collect();
        let renamed = |sum: &Sum| Some(sum.renamed(|lit| shuffle.lit(lit), |int| int));
        model.search = original.search.iter().map(|phase| phase.mapped(renamed)).collect();
        shuffle.model = model;
        Ok(shuffle)
    }

    pub fn operand(&self, original: Operand) -> Operand {
        match original {
            Operand::Lit(lit) => self.lit(lit).into(),
            int => int,
        }
    }

    /// The original's values, from the shuffled model's.
    pub fn restore(&self, shuffled: Assignment) -> Assignment {
        let booleans = self.renamed.iter().map(|lit| lit.holds_in(&shuffled.booleans)).collect();
        Assignment { booleans, ..shuffled }
    }

    fn lit(&self, original: Lit) -> Lit {
        self.renamed[original.index()].signed(original.is_positive())
    }

    fn terms(&self, terms: &[Term]) -> Vec<Term> {
        terms.iter().map(|&(coefficient, operand)| (coefficient, self.operand(operand))).collect()
    }
}
