//! Lower bounds from unsatisfiable cores, on integer sums (Gange, Berg, Demirović and Stuckey, 2020), with strata,
//! hardening, and new sums put off while there are other cores.

use std::cmp::Reverse;

use itertools::Itertools;
use lcg::{Bound, Shifted, Signed, Solver};
use rustc_hash::FxHashSet;

use super::{Answer, Question, exclusions};

/// What it is worth to drop a member from a core, to raise the least value of a sum, and at first to find a core.
const SHRINK_CONFLICTS: u64 = 20;
const RAISE_CONFLICTS: u64 = 200;
const CORE_CONFLICTS: u64 = 2_000;
/// The work that may go into shrinking and raising, beyond that which went into the rest.
const FIRST_CREDIT: i64 = 100_000;

/// The cost of any solution is the constant, plus the terms and the pending ones.
#[derive(Clone)]
pub(super) struct Cores {
    pub question: Question,
    task: Task,
    cost: Shifted,
    constant: i64,
    terms: Vec<(i64, Signed)>,
    pending: Vec<(i64, Signed)>,
    /// Only the terms of at least this weight are assumed to be least.
    stratum: i64,
    conflicts: u64,
    credit: i64,
}

#[derive(Clone)]
enum Task {
    Find,
    /// The first so many members are known to be needed.
    Shrink(Vec<Bound>, usize),
    /// Whether a sum can be within so much of its lower bound.
    Raise(Signed, i64),
}

impl Cores {
    pub fn new(cost: Shifted, (terms, constant): (Vec<(i64, Signed)>, i64), solver: &mut Solver) -> Self {
        let mut cores = Self {
            question: Question::default(),
            task: Task::Find,
            cost,
            constant,
            terms,
            pending: Vec::new(),
            stratum: i64::MAX,
            conflicts: CORE_CONFLICTS,
            credit: FIRST_CREDIT,
        };
        for (weight, members) in exclusions::extract_cliques(&mut cores.terms, solver) {
            cores.terms.push((weight, total(&members, members.len() as i64 - 1, solver)));
        }
        cores.widen();
        cores.begin(Task::Find, solver);
        cores
    }

    /// No solution that the solver allows costs less.
    pub fn floor(&self, solver: &Solver) -> i64 {
        let terms = self.terms.iter().chain(&self.pending);
        self.constant + terms.map(|&(weight, of)| weight * solver.trail().root(of)).sum::<i64>()
    }

    pub fn charge(&mut self, work: u64) {
        self.credit += if matches!(self.task, Task::Find) { work as i64 } else { -(work as i64) };
    }

    pub fn answered(&mut self, answer: Answer, solver: &mut Solver) {
        let core = match answer {
            Answer::Refuted(ref core) => {
                Some(core.iter().sorted_unstable().map(|member| member.1).collect_vec())
            }
            _ => None,
        };
        let next = match (std::mem::replace(&mut self.task, Task::Find), core) {
            (Task::Find, Some(core)) => self.shrink(core, 0, solver),
            (Task::Find, None) => {
                self.conflicts *= if matches!(answer, Answer::TooHard) && self.assumes_all() { 2 } else { 1 };
                self.widen();
                Task::Find
            }
            (Task::Shrink(old, needed), Some(core)) => {
                let needed =
                    core.iter().filter(|new| old[..needed].iter().any(|old| old.of == new.of)).count();
                self.shrink(core, needed, solver)
            }
            (Task::Shrink(mut core, needed), None) => {
                core[needed..].rotate_right(1);
                self.shrink(core, needed + 1, solver)
            }
            (Task::Raise(sum, stride), Some(core)) => {
                solver.clause(&core.into_iter().map(|bound| !bound).collect_vec());
                Task::Raise(sum, (2 * stride + 1).min(solver.trail().width(sum) / 2))
            }
            (Task::Raise(sum, stride @ 1..), None) => Task::Raise(sum, stride / 4),
            (Task::Raise(..), None) => Task::Find,
        };
        self.begin(next, solver);
    }

    fn begin(&mut self, mut task: Task, solver: &mut Solver) {
        solver.backjump(0);
        if matches!(task, Task::Raise(sum, 0) if self.credit <= 0 || solver.trail().width(sum) == 0) {
            task = Task::Find;
        }
        let (assumptions, conflicts) = match task {
            Task::Find => {
                self.harden(solver);
                let trail = solver.trail();
                let heavy =
                    self.terms.iter().filter(|&&(weight, of)| weight >= self.stratum && trail.width(of) > 0);
                (
                    heavy
                        .sorted_by_key(|term| Reverse(term.0))
                        .map(|&(_, of)| of.at_most(trail.root(of)))
                        .collect(),
                    if self.assumes_all() { self.conflicts } else { self.conflicts / 4 },
                )
            }
            Task::Shrink(ref core, _) => (core[..core.len() - 1].to_vec(), SHRINK_CONFLICTS),
            Task::Raise(sum, stride) => {
                (vec![sum.at_most(solver.trail().root(sum) + stride)], RAISE_CONFLICTS)
            }
        };
        (self.task, self.question) = (task, Question { assumptions, conflicts: Some(conflicts) });
    }

    /// The lightest members are last, and the first to go.
    fn shrink(&mut self, core: Vec<Bound>, needed: usize, solver: &mut Solver) -> Task {
        if core.len() > 1 && needed < core.len() && self.credit > 0 {
            return Task::Shrink(core, needed);
        }
        solver.clause(&core.iter().map(|&bound| !bound).collect_vec());
        let trail = solver.trail();
        let rise = core.iter().map(|&bound| (!bound).least - trail.root(-bound.of)).min();
        match (&core[..], rise) {
            ([only], _) => Task::Raise(-only.of, 0),
            (_, Some(rise @ 1..)) => Task::Raise(self.merge(&core, rise, solver), 0),
            _ => Task::Find,
        }
    }

    /// The terms of a core sum to `rise` more than their lower bounds. Their common weight moves to that sum.
    fn merge(&mut self, core: &[Bound], rise: i64, solver: &mut Solver) -> Signed {
        let mut unmatched: FxHashSet<Signed> = core.iter().map(|bound| -bound.of).collect();
        let members = self
            .terms
            .iter_mut()
            .filter(|term| term.0 >= self.stratum && unmatched.remove(&term.1))
            .collect_vec();
        let weight = members.iter().map(|member| member.0).min().expect("a core has members");
        let sum = total(&members.iter().map(|member| member.1).collect_vec(), rise, solver);
        members.into_iter().for_each(|member| member.0 -= weight);
        self.terms.retain(|term| term.0 > 0);
        self.pending.push((weight, sum));
        sum
    }

    /// Until it does, a question is worth less: more assumptions make easier cores.
    fn assumes_all(&self) -> bool {
        self.pending.is_empty() && self.terms.iter().all(|term| term.0 >= self.stratum)
    }

    /// Assumes more: the pending sums, or else lighter terms.
    fn widen(&mut self) {
        if self.pending.is_empty() {
            let lighter = self.terms.iter().map(|term| term.0).filter(|&weight| weight < self.stratum);
            self.stratum = lighter.max().map_or(1, |weight| weight / 2 + 1);
        } else {
            self.terms.append(&mut self.pending);
        }
    }

    /// No term may rise by more than the gap that is left.
    fn harden(&mut self, solver: &mut Solver) {
        let floor = self.floor(solver);
        solver.clause(&[self.cost.at_least(floor)]);
        let gap = solver.trail().upper(self.cost) - floor;
        for &(weight, of) in self.terms.iter().chain(&self.pending).filter(|_| gap >= 0) {
            if weight * solver.trail().width(of) > gap {
                solver.clause(&[of.at_most(solver.trail().lower(of) + gap / weight)]);
            }
        }
    }
}

/// A variable that is never below the sum of the members, which is at least `rise` above that of their lower bounds.
fn total(members: &[Signed], rise: i64, solver: &mut Solver) -> Signed {
    let trail = solver.trail();
    let (least, most) =
        members.iter().fold((rise, 0), |sum, &of| (sum.0 + trail.lower(of), sum.1 + trail.upper(of)));
    let sum = solver.variable(least, most.max(least));
    let row = members.iter().map(|&member| (1, member)).chain([(-1, sum)]);
    solver.inequality(&row.collect_vec(), 0, Bound::TRUE);
    sum
}
