//! The plans that take turns with search by activity: the modeller's, and greedy ones for a first solution.

use std::cmp::Reverse;

use itertools::Itertools;
use lcg::{Dive, Phase, Signed, ValueChoice, VariableChoice};

use super::Lowering;
use crate::model::{self, Model};

/// The work that a dive gets, where search by activity gets 1.
const ANNOTATION_SHARE: f64 = 0.7;
const COST_SHARE: f64 = 0.3;
const GREEDY_SHARE: f64 = 0.12;

#[derive(Clone, Default)]
pub(super) struct Dives {
    /// Of all tasks.
    pub starts: Vec<Signed>,
    annotation: Option<Dive>,
}

impl Lowering {
    pub(super) fn plan_dives(&mut self, model: &Model) {
        let decisions =
            model.decisions().into_iter().map(|decision| self.operand(decision.variable()).of).collect_vec();
        self.cost_terms.0.iter().for_each(|term| self.solver.hope_for(term.1));
        self.solver.prefer(self.cost.of);
        let phases = model.search.iter().map(|phase| self.phase(phase)).collect_vec();
        if phases.iter().any(|phase| !phase.variables.is_empty()) {
            self.dives.annotation = Some(Dive { phases, share: ANNOTATION_SHARE, is_hopeful: false });
        }

        let trail = self.solver.trail();
        let (integers, booleans): (Vec<_>, Vec<_>) = decisions.iter().partition(|&&of| trail.width(of) > 1);
        let starts = std::mem::take(&mut self.dives.starts).into_iter().unique().collect_vec();
        let by_span =
            self.cost_terms.0.iter().sorted_by_key(|&&(factor, of)| Reverse(factor * trail.width(of)));
        let choices = by_span.map(|term| term.1).filter(|&of| self.solver.is_selected(of)).collect_vec();
        let greedy = [
            (starts, VariableChoice::Smallest, ValueChoice::Least),
            (choices, VariableChoice::InOrder, ValueChoice::Least),
            (integers.clone(), VariableChoice::FirstFail, ValueChoice::Least),
            (integers.clone(), VariableChoice::Smallest, ValueChoice::Least),
            (booleans, VariableChoice::Shuffled, ValueChoice::Greatest),
            (decisions.clone(), VariableChoice::Shuffled, ValueChoice::Random),
        ];
        let greedy =
            greedy.into_iter().filter(|plan| plan.0.len() > 1).map(|(variables, variable, value)| Dive {
                phases: vec![Phase { variables, variable, value }],
                share: GREEDY_SHARE,
                is_hopeful: false,
            });
        self.solver.lead_with(decisions);
        self.solver.follow(self.dives.annotation.iter().cloned().chain(greedy).collect());
    }

    /// Once there is a solution, the dives try to make many terms of the cost least at once, so that it does not creep.
    pub fn dive_for_cost(&mut self) {
        let variables = self.cost_terms.0.iter().map(|term| term.1).collect_vec();
        let phases = vec![Phase { variables, variable: VariableChoice::Shuffled, value: ValueChoice::Least }];
        let by_cost =
            [(phases, false), (Vec::new(), true)].into_iter().filter(|_| self.cost_terms.0.len() > 1);
        let by_cost = by_cost.map(|(phases, is_hopeful)| Dive { phases, share: COST_SHARE, is_hopeful });
        self.solver.follow(self.dives.annotation.iter().cloned().chain(by_cost).collect());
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
