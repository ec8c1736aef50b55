//! The search: assumptions, decisions, restarts, and whose turn it is to branch.

use crate::bound::Bound;
use crate::propagation::Status;
use crate::solver::Solver;
use crate::trail::Reason;

/// The conflicts between restarts are this times Luby's sequence.
const RESTART_UNIT: u64 = 100;
/// The conflicts before the first reduction of the learned clauses, and how many more before each later one.
const REDUCTIONS: (u64, u64) = (2_000, 300);

/// How a search ended.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Verdict {
    /// The trail has the values until the solver is next changed.
    Satisfiable,
    /// The assumptions that cannot hold together: the position of each, and as much of it as is to blame.
    Unsatisfiable(Vec<(usize, Bound)>),
    /// The budget is spent. The next call with the same assumptions goes on from here.
    Paused,
    /// See [`Status::Overwhelmed`].
    Overwhelmed,
}

#[derive(Clone, Default)]
pub(crate) struct Search {
    /// They all stand on level 1, so a restart keeps them and they add little to a clause's glue.
    assumptions: Vec<Bound>,
    /// How many of them hold.
    pub assumed: usize,
    pub conflicts: u64,
    /// The conflicts at the last restart and at the last reduction.
    restarted: u64,
    reduced: u64,
    reductions: u64,
    /// Search by activity, and then each dive.
    turns: Vec<Turns>,
    /// The work at the start of this turn.
    started: u64,
    is_proving: bool,
}

#[derive(Clone, Default)]
struct Turns {
    restarts: u64,
    work: u64,
}

impl Search {
    pub fn share_among(&mut self, dives: usize) {
        self.turns.clear();
        self.turns.resize(1 + dives, Turns::default());
    }

    fn is_reduction_due(&self) -> bool {
        self.conflicts >= self.reduced + REDUCTIONS.0 + REDUCTIONS.1 * self.reductions
    }
}

impl Solver {
    /// The conflicts so far.
    pub fn conflicts(&self) -> u64 {
        self.search.conflicts
    }

    /// Looks for a solution that meets the assumptions, for about `budget` units of work at most.
    pub fn solve(&mut self, assumptions: &[Bound], budget: u64) -> Verdict {
        let deadline = self.deadline(budget);
        self.trail.spend(assumptions.len());
        if assumptions != self.search.assumptions {
            self.backjump(0);
            assumptions.clone_into(&mut self.search.assumptions);
        }
        if self.trail.level() == 0 {
            self.next_turn();
        }
        let floor = usize::from(!assumptions.is_empty());
        loop {
            match self.settle(deadline) {
                Ok(Status::Stable) => {}
                Ok(Status::Refuted) => return Verdict::Unsatisfiable(Vec::new()),
                Ok(Status::Paused) => return Verdict::Paused,
                Ok(Status::Overwhelmed) => return Verdict::Overwhelmed,
                Err(_) => {
                    match self.mark_conflict() {
                        None => self.is_refuted = true,
                        Some(latest) if self.trail.events[latest].level as usize > floor => {
                            self.learn_from(latest)
                        }
                        Some(_) => return self.refute(None),
                    }
                    continue;
                }
            }
            if self.trail.level() == 0 {
                self.reduce();
            }
            if self.trail.level() < floor {
                self.open_level();
            }
            if let Some(&assumption) = assumptions.get(self.search.assumed) {
                if self.trail.holds(!assumption) {
                    return self.refute(Some(assumption));
                } else if !self.trail.holds(assumption) {
                    self.trail.narrow(assumption, Reason::Assumed(self.search.assumed as u32));
                }
                self.search.assumed += 1;
            } else if self.is_restart_due() {
                let turn = self.turn();
                self.search.turns[turn].restarts += 1;
                self.search.restarted = self.search.conflicts;
                self.backjump(if self.search.is_reduction_due() { 0 } else { floor });
                self.next_turn();
            } else {
                let Some(decision) = self.next_decision() else { return Verdict::Satisfiable };
                self.decide(decision);
            }
        }
    }

    /// For a caller that makes the decisions: undoes them all, and drops old clauses when that is due.
    pub fn restart(&mut self, budget: u64) -> Status {
        self.backjump(0);
        let status = self.propagate(budget);
        if status == Status::Stable {
            self.reduce();
        }
        status
    }

    /// After a conflict among the assumptions, or with one that is `false` already.
    fn refute(&mut self, false_one: Option<Bound>) -> Verdict {
        self.analysis.antecedents.extend(false_one.map(|bound| !bound));
        let mut core = self.failed_assumptions();
        core.extend(false_one.map(|bound| (self.search.assumed, bound)));
        self.backjump(0);
        Verdict::Unsatisfiable(core)
    }

    /// At the settled root.
    fn reduce(&mut self) {
        if self.search.is_reduction_due() {
            self.clauses.reduce(&mut self.trail, self.search.conflicts);
            self.search.reductions += 1;
            self.search.reduced = self.search.conflicts;
        }
    }

    fn turn(&self) -> usize {
        self.branching.dive.map_or(0, |dive| dive + 1)
    }

    fn is_restart_due(&self) -> bool {
        let restarts = self.search.turns[self.turn()].restarts;
        self.search.conflicts >= self.search.restarted + RESTART_UNIT * luby(restarts + 1)
    }

    /// The turn goes to whoever is furthest behind its share.
    fn next_turn(&mut self) {
        let (turn, now) = (self.turn(), self.trail.nanoseconds);
        let Search { turns, started, is_proving, .. } = &mut self.search;
        turns.resize(turns.len().max(1), Turns::default());
        turns[turn].work += if *started == 0 { 0 } else { now - *started };
        *started = if *is_proving { 0 } else { now };
        let dives = self.branching.dives.iter().enumerate().filter(|_| !*is_proving);
        let spent = dives.map(|(number, dive)| (turns[number + 1].work as f64 / dive.share, Some(number)));
        // The first turn is a dive's, unless there is a solution to search near.
        let free = turns[0].work as f64 + if self.branching.is_guided() { -1.0 } else { 1.0 };
        let next = spent.chain([(free, None)]).min_by(|a, b| a.0.total_cmp(&b.0));
        self.begin_dive(next.and_then(|next| next.1));
    }

    /// Says whether a refutation is hoped for. Dives then get no turns.
    pub fn expect_refutation(&mut self, is_proving: bool) {
        self.search.is_proving = is_proving;
    }
}

/// 1, 1, 2, 1, 1, 2, 4, …, counted from 1.
fn luby(position: u64) -> u64 {
    let half = 1 << position.ilog2();
    if position == 2 * half - 1 { half } else { luby(position - half + 1) }
}
