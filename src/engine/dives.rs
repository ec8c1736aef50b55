//! The plans that take turns with search by activity: the modeller's, and greedy ones for a first solution.

use std::cmp::Reverse;

use itertools::Itertools;
use lcg::{Phase, Signed, ValueChoice, VariableChoice};

use super::Lowering;
use crate::model::{self, Model};

#[derive(Clone, Default)]
pub(super) struct Dives {
    /// Of all tasks.
    pub starts: Vec<Signed>,
    annotation: Option<Vec<Phase>>,
}

impl Lowering {
    pub(super) fn plan_dives(&mut self, model: &Model) {
        let decisions =
            model.decisions().into_iter().map(|decision| self.operand(decision.variable()).of).collect_vec();
        for &of in decisions.iter().chain(self.cost_terms.0.iter().map(|term| &term.1)) {
            self.solver.prefer(of);
        }
        self.solver.prefer(self.cost.of);
        let annotation = model.search.iter().map(|phase| self.phase(phase)).collect_vec();
        self.dives.annotation =
            annotation.iter().any(|phase| !phase.variables.is_empty()).then_some(annotation);

        let trail = self.solver.trail();
        let least =
            |variables: Vec<Signed>, variable| Phase { variables, variable, value: ValueChoice::Least };
        let integers = decisions.iter().copied().filter(|&of| trail.width(of) > 1).collect_vec();
        let starts = std::mem::take(&mut self.dives.starts).into_iter().unique().collect_vec();
        let by_span =
            self.cost_terms.0.iter().sorted_by_key(|&&(factor, of)| Reverse(factor * trail.width(of)));
        let choices = by_span.map(|term| term.1).filter(|&of| self.solver.is_selected(of)).collect_vec();
        let greedy = [
            least(if starts.is_empty() { integers.clone() } else { starts }, VariableChoice::Smallest),
            least(choices, VariableChoice::InOrder),
            least(integers, VariableChoice::FirstFail),
        ];
        let mut greedy = greedy
            .into_iter()
            .filter(|phase| phase.variables.len() > 1)
            .map(|phase| vec![phase])
            .collect_vec();
        if greedy.len() == 3 && self.cost_terms.0.len() > 1 {
            greedy.swap(0, 1);
        }
        self.solver.lead_with(decisions);
        self.solver.follow(self.dives.annotation.iter().cloned().chain(greedy).collect());
    }

    /// Once there is a solution, that is a better guide than greed.
    pub fn drop_greedy_dives(&mut self) {
        self.solver.follow(self.dives.annotation.iter().cloned().collect());
    }

    fn phase(&mut self, phase: &model::Phase) -> Phase {
        let terms = phase.variables.iter().flat_map(|sum| &sum.terms);
        let signed = |&(factor, operand): &(i64, _)| if factor < 0 { -self.operand(operand) } else { self.operand(operand) }.of;
        Phase {
            variables: terms.map(signed).collect(),
            variable: match phase.next {
                model::VariableChoice::InOrder => VariableChoice::InOrder,
                model::VariableChoice::FirstFail => VariableChoice::FirstFail,
                model::VariableChoice::AntiFirstFail => VariableChoice::AntiFirstFail,
                model::VariableChoice::Smallest => VariableChoice::Smallest,
                model::VariableChoice::Largest => VariableChoice::Largest,
                model::VariableChoice::Active => VariableChoice::Weighted,
            },
            value: match phase.value {
                model::ValueChoice::Min => ValueChoice::Least,
                model::ValueChoice::Max => ValueChoice::Greatest,
                model::ValueChoice::Median => ValueChoice::Median,
                model::ValueChoice::Random => ValueChoice::Random,
                model::ValueChoice::LowerHalf => ValueChoice::LowerHalf,
                model::ValueChoice::UpperHalf => ValueChoice::UpperHalf,
            },
        }
    }
}
