//! Drops the definitions that nothing uses, such as that of `abs(a - b)` once `!=` has looked inside it.

use super::{Constraint, Definition, Int, Model, Objective, Operand, Rule, Sum};
use crate::error::Result;

impl Model {
    /// `None` if every definition is in use. Only internal integers get other numbers.
    pub(crate) fn pruned(&self) -> Result<Option<Self>> {
        if self.stored.definitions.is_empty() {
            return Ok(None);
        }
        let defined = |definition: &Definition| definition.result.as_shifted().map(|(int, _)| int.0 as usize);
        let mut mentions = vec![0u64; self.variables.integers() as usize];
        let mut mention = |operand| {
            if let Operand::Int(int) = operand {
                mentions[int.0 as usize] += 1;
            }
        };
        self.replay(&mut |_, constraint| {
            constraint.for_each_operand(&mut mention);
            Ok(())
        })?;
        let searched = self.search.iter().flat_map(|phase| &phase.variables).flat_map(|sum| &sum.terms);
        let terms = self.objective.iter().flat_map(|objective| &objective.terms).chain(searched);
        terms.map(|term| term.1).chain(self.decisions.iter().copied()).for_each(mention);
        let mut is_kept = vec![true; mentions.len()];
        self.stored.definitions.iter().filter_map(defined).for_each(|int| is_kept[int] = mentions[int] > 1);
        if !is_kept.contains(&false) {
            return Ok(None);
        }

        let mut pruned = Self::over(self.variables.clone());
        let numbers = pruned.variables.retain_integers(&is_kept)?;
        let (same, new_int) = (|lit| lit, |int: Int| numbers[int.0 as usize]);
        self.replay(&mut |label, constraint| match constraint {
            Constraint::Defined(definition) if defined(definition).is_some_and(|int| !is_kept[int]) => Ok(()),
            _ => {
                let mut rule = Rule::from(constraint);
                rule.rename(same, new_int);
                pruned.add(label, rule.as_constraint())
            }
        })?;
        pruned.objective = self.objective.clone().map(|objective| {
            let terms = Sum { terms: objective.terms, constant: 0 }.renamed(same, new_int).terms;
            Objective { terms, ..objective }
        });
        pruned.decisions = self.decisions.iter().map(|decision| decision.renamed(same, new_int)).collect();
        pruned.search =
            self.search.iter().map(|phase| phase.mapped(|sum| Some(sum.renamed(same, new_int)))).collect();
        pruned.hint = self.hint.clone();
        Ok(Some(pruned))
    }
}
