//! Tasks that take turns, with a Boolean for the order of each pair.

use itertools::Itertools;

use super::Task;
use crate::bound::Signed;
use crate::solver::Solver;

impl Solver {
    /// No two tasks overlap, whatever their demands. With `has_orders`, each pair gets a Boolean for which is first,
    /// and even a task of no duration stays out of the others.
    pub fn disjunctive(&mut self, tasks: &[Task], has_orders: bool) {
        let one = Signed::ZERO + 1;
        let tasks = tasks.iter().map(|&task| Task { demand: one, ..task }).collect_vec();
        if has_orders {
            tasks.iter().array_combinations().for_each(|[a, b]| self.order(a, b));
        } else {
            self.time_table(&tasks, one);
        }
        self.weigh_energy(&tasks, one, true);
    }

    fn order(&mut self, a: &Task, b: &Task) {
        let trail = &self.trail;
        let is_before =
            |a: &Task, b: &Task| trail.upper(a.start) + trail.upper(a.duration) <= trail.lower(b.start);
        if is_before(a, b) || is_before(b, a) {
            return;
        }
        let are_sure = trail.holds(a.is_present) && trail.holds(b.is_present);
        let first = self.boolean();
        let second = if are_sure { !first } else { self.boolean() };
        if !are_sure {
            self.clause(&[!a.is_present, !b.is_present, first, second]);
            for order in [first, second] {
                [a, b].into_iter().for_each(|task| self.clause(&[!order, task.is_present]));
            }
        }
        for (early, late, when) in [(a, b, first), (b, a, second)] {
            let most = late.start.offset - early.start.offset - early.duration.offset;
            self.inequality(&[(1, early.start.of), (1, early.duration.of), (-1, late.start.of)], most, when);
        }
    }
}
