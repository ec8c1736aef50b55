//! Finds the activities, precedences and resources of a model.
//!
//! Durations, demands and lags may depend on other variables, such as the choice of a machine. They are read from the
//! graph.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::super::graph::Graph;
use super::super::parts::{Linear, Parts, Sense, Var};
use crate::model::{Global, Lit, Operand, Sum};

#[derive(Default)]
pub(super) struct Project {
    pub activities: Vec<Activity>,
    pub capacities: Vec<Amount>,
    precedences: Vec<Precedence>,
    numbers: FxHashMap<Operand, usize>,
}

#[derive(Default)]
pub(super) struct Activity {
    /// If there is none, it starts at 0.
    pub start: Option<Operand>,
    pub window: (i64, i64),
    pub tasks: Vec<Task>,
    /// When its last task ends, after its start.
    pub length: i64,
    /// Its predecessors and its successors, each with the least time between the two starts.
    pub neighbours: [Vec<(usize, i64)>; 2],
}

pub(super) struct Task {
    pub resource: usize,
    /// When it starts, after its activity.
    pub offset: i64,
    pub duration: Amount,
    pub demand: Amount,
}

pub(super) struct Amount {
    pub sum: Sum,
    pub value: i64,
}

struct Precedence {
    ends: [usize; 2],
    lag: Sum,
    when: Option<Lit>,
}

impl From<Sum> for Amount {
    fn from(sum: Sum) -> Self {
        Self { sum, value: 0 }
    }
}

impl Activity {
    /// What its durations and demands depend on.
    pub fn operands(&self) -> impl Iterator<Item = Operand> {
        self.tasks
            .iter()
            .flat_map(|task| [&task.duration, &task.demand])
            .flat_map(|amount| &amount.sum.terms)
            .map(|term| term.1)
    }
}

impl Task {
    pub fn is_present(&self) -> bool {
        self.duration.value > 0 && self.demand.value > 0
    }
}

impl Project {
    /// `None` if it has no resource, or a start is not just an integer and a constant.
    pub fn of(parts: &Parts) -> Option<Self> {
        let (mut project, one) = (Self::default(), Sum::constant(1));
        for global in parts.globals() {
            match global {
                Global::Cumulative(cumulative) => {
                    let tasks =
                        cumulative.tasks.iter().map(|task| [&task.start, &task.duration, &task.demand]);
                    project.add_resource(parts, &cumulative.capacity, tasks)?;
                }
                Global::Disjunctive(disjunctive) => {
                    let tasks = disjunctive.starts.iter().zip(&disjunctive.durations);
                    project.add_resource(
                        parts,
                        &one,
                        tasks.map(|(start, duration)| [start, duration, &one]),
                    )?;
                }
                _ => {}
            }
        }
        // "One ends before the other starts, or the other way round" is a machine for two.
        let consequences = parts.consequences();
        let orders = |lit: Lit| {
            consequences
                .get(&lit)
                .into_iter()
                .flatten()
                .filter(|row| row.sense == Sense::AtMost && row.sum.constant > 0)
                .filter_map(|row| Some((row.as_precedence()?, row.sum.constant)))
                .take(4)
        };
        let mut pairs = Vec::new();
        for lit in consequences.keys().copied().filter(|lit| lit.is_positive()).sorted() {
            for (([a, b], first), (reverse, second)) in
                orders(lit).flat_map(|order| orders(!lit).map(move |other| (order, other)))
            {
                pairs.extend((reverse == [b, a]).then_some(if a < b {
                    [(a, first), (b, second)]
                } else {
                    [(b, second), (a, first)]
                }));
            }
        }
        for pair in pairs.into_iter().unique() {
            let tasks = pair.map(|(start, duration)| (Sum::of(start), Sum::constant(duration)));
            project.add_resource(
                parts,
                &one,
                tasks.iter().map(|(start, duration)| [start, duration, &one]),
            )?;
        }
        project.add_precedences(parts);
        (!project.numbers.is_empty()).then_some(project)
    }

    fn activity(&mut self, parts: &Parts, start: Option<Operand>) -> usize {
        start.and_then(|start| self.numbers.get(&start).copied()).unwrap_or_else(|| {
            let window = start.map_or((0, 0), |start| parts.domains[parts.var(start)].bounds());
            self.numbers.extend(start.map(|start| (start, self.activities.len())));
            self.activities.push(Activity { start, window, ..Activity::default() });
            self.activities.len() - 1
        })
    }

    fn add_resource<'s>(
        &mut self,
        parts: &Parts,
        capacity: &Sum,
        tasks: impl Iterator<Item = [&'s Sum; 3]>,
    ) -> Option<()> {
        let resource = self.capacities.len();
        self.capacities.push(capacity.clone().into());
        for [start, duration, demand] in tasks {
            let (variable, offset) = match start.terms[..] {
                [] => (None, start.constant),
                [(1, operand)] => (Some(operand), start.constant),
                [(_, Operand::Lit(_))] => continue,
                _ => return None,
            };
            let activity = self.activity(parts, variable);
            self.activities[activity].tasks.push(Task {
                resource,
                offset,
                duration: duration.clone().into(),
                demand: demand.clone().into(),
            });
        }
        Some(())
    }

    /// Whatever must come before an activity is one too. What only comes after, such as a makespan, the graph computes.
    fn add_precedences(&mut self, parts: &Parts) {
        let mut rows = FxHashMap::<Operand, Vec<(&Linear, i64)>>::default();
        for row in parts.linears().filter(|row| row.sense != Sense::Differs) {
            for &(factor, operand) in
                row.sum.terms.iter().filter(|term| term.0 == -1 || term.0 == 1 && row.sense == Sense::Exactly)
            {
                rows.entry(operand).or_default().push((row, -factor));
            }
        }
        let width = |operand: &Operand| parts.domains[parts.var(*operand)].len();
        let mut after = 0;
        while let Some(activity) = self.activities.get(after) {
            let start = activity.start;
            for &(row, sign) in start
                .and_then(|start| rows.get(&start))
                .into_iter()
                .flatten()
                .filter(|row| row.0.sum.terms.len() < 64)
            {
                let earlier = row
                    .sum
                    .terms
                    .iter()
                    .filter(|term| term.0 == sign && matches!(term.1, Operand::Int(_)))
                    .map(|term| term.1);
                let Some(before) =
                    earlier.max_by_key(|operand| (self.numbers.contains_key(operand), width(operand)))
                else {
                    continue;
                };
                let rest = row.sum.terms.iter().filter(|term| term.1 != before && Some(term.1) != start);
                let lag = Sum {
                    terms: rest.map(|&(factor, operand)| (sign * factor, operand)).collect(),
                    constant: sign * row.sum.constant,
                };
                // An equation is read in the direction in which time goes on.
                let is_backward = row.sense == Sense::Exactly
                    && (lag.terms.iter().any(|term| term.0 < 0) && lag.constant <= 0
                        || lag.terms.is_empty() && lag.constant < 0);
                if !is_backward
                    && !parts.is_result(parts.var(before))
                    && !lag.terms.iter().any(|term| self.numbers.contains_key(&term.1))
                {
                    let ends = [self.activity(parts, Some(before)), after];
                    self.precedences.push(Precedence { ends, lag, when: row.when });
                }
            }
            after += 1;
        }
    }

    pub fn variables(&self, parts: &Parts) -> Vec<Var> {
        self.activities.iter().filter_map(|activity| Some(parts.var(activity.start?))).collect()
    }

    /// Drops the precedences that follow from the starts themselves, which are those that `is_timed` picks out.
    pub fn drop_precedences(&mut self, is_timed: impl Fn(Operand) -> bool) {
        self.precedences.retain(|precedence| {
            !precedence
                .lag
                .terms
                .iter()
                .map(|term| term.1)
                .chain(precedence.when.map(Operand::Lit))
                .any(&is_timed)
        });
    }

    /// Reads all amounts and lags.
    pub fn read(&mut self, graph: &mut Graph) {
        let read = |amount: &mut Amount| amount.value = graph.sum(&amount.sum);
        self.capacities.iter_mut().for_each(read);
        let mut visits = 2 * self.precedences.len();
        for activity in &mut self.activities {
            activity.tasks.iter_mut().flat_map(|task| [&mut task.duration, &mut task.demand]).for_each(read);
            let ends = activity
                .tasks
                .iter()
                .filter(|task| task.is_present())
                .map(|task| task.offset + task.duration.value);
            activity.length = ends.max().unwrap_or(0);
            activity.neighbours.iter_mut().for_each(Vec::clear);
            visits += 1 + activity.tasks.len();
        }
        for &Precedence { ends: [before, after], ref lag, when } in &self.precedences {
            if when.is_none_or(|when| graph.value(graph.image(when.into())) == 1) {
                self.activities[after].neighbours[0].push((before, graph.sum(lag)));
                self.activities[before].neighbours[1].push((after, graph.sum(lag)));
            }
        }
        graph.state.visits += visits as u64;
    }

    /// The starts that the graph has.
    pub fn starts(&self, graph: &Graph) -> Vec<i64> {
        self.activities
            .iter()
            .map(|activity| activity.start.map_or(0, |start| graph.value(graph.image(start))))
            .collect()
    }

    pub fn show(&self, starts: &[i64], graph: &mut Graph) {
        for (activity, &time) in self.activities.iter().zip(starts) {
            activity.start.into_iter().for_each(|start| graph.suggest(graph.image(start), time));
        }
        graph.state.visits += starts.len() as u64;
    }

    /// When the last task ends.
    pub fn span(&self, starts: &[i64]) -> i64 {
        let ends = self.activities.iter().zip(starts).filter(|(activity, _)| activity.start.is_some());
        ends.map(|(activity, start)| start + activity.length).max().unwrap_or(0)
    }
}
