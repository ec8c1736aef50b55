//! The energy of tasks, which is duration times demand, against the room in a window of time: Vilím's overload check
//! (2004 and 2009) and, for tasks that take turns, his detectable precedences.

use super::Task;
use crate::bound::{Bound, LARGEST, Shifted, Signed};
use crate::propagator::{Priority, Propagator, SILENT};
use crate::solver::Solver;
use crate::trail::{Conflict, Trail};

/// With more tasks than this it only checks for overload, since each precedence has a reason of that length.
const MOST_ORDERED: usize = 200;
const NEVER: i64 = i64::MIN / 2;

/// It raises starts, or if it `is_mirrored` it lowers ends.
#[derive(Clone)]
struct Energy {
    tasks: Vec<Task>,
    capacity: Shifted,
    take_turns: bool,
    is_mirrored: bool,
    /// The most that the capacity can be.
    height: i64,
    /// The tasks that may need the resource, by earliest start.
    windows: Vec<Window>,
    /// A complete binary tree over those. For the ones that are in it, each node has the energy, and the end if they
    /// fill the resource as early as they can. Ends are times the height.
    tree: Vec<(i64, i64)>,
    orders: [Vec<(i64, usize)>; 2],
}

/// The part of a task that is sure to run, as it is seen from this side.
#[derive(Clone, Copy)]
struct Window {
    task: usize,
    start: Shifted,
    earliest: i64,
    latest: i64,
    duration: i64,
    demand: i64,
    is_sure: bool,
}

impl Solver {
    /// Adds what the time-table cannot see. If the tasks `take_turns`, their demands and the capacity are 1.
    pub(super) fn weigh_energy(&mut self, tasks: &[Task], capacity: Shifted, take_turns: bool) {
        let trail = &self.trail;
        let reach = |task: &Task| {
            let time = trail.lower(task.start).abs().max(trail.upper(task.start).abs());
            time.saturating_add(trail.upper(task.duration))
                .saturating_mul(trail.upper(capacity).max(trail.upper(task.demand)))
        };
        let fits = take_turns || tasks.iter().map(reach).fold(0, i64::saturating_add) < LARGEST;
        for is_mirrored in
            [false, true].into_iter().take(1 + usize::from(take_turns)).filter(|_| fits && tasks.len() > 2)
        {
            let (windows, tree, orders, height) = Default::default();
            self.add(Energy {
                tasks: tasks.to_vec(),
                capacity,
                take_turns,
                is_mirrored,
                height,
                windows,
                tree,
                orders,
            });
        }
    }
}

impl Energy {
    fn clear(&mut self) {
        self.tree.clear();
        self.tree.resize(2 * self.windows.len().next_power_of_two(), (0, NEVER));
    }

    fn set(&mut self, place: usize, is_in: bool) {
        let (Window { earliest, duration, demand, .. }, mut node) =
            (self.windows[place], self.tree.len() / 2 + place);
        let energy = duration * demand;
        self.tree[node] = if is_in { (energy, earliest * self.height + energy) } else { (0, NEVER) };
        while node > 1 {
            node /= 2;
            let (left, right) = (self.tree[2 * node], self.tree[2 * node + 1]);
            self.tree[node] = (left.0.saturating_add(right.0), right.1.max(left.1.saturating_add(right.0)));
        }
    }

    fn end(&self) -> i64 {
        self.tree[1].1
    }

    /// The fewest last tasks of the tree that cannot end before `end`, and how early they may start for that.
    fn critical(&self, end: i64) -> (Vec<Window>, i64) {
        let (mut critical, mut start) = (Vec::new(), end);
        let leaves = self.windows.iter().zip(&self.tree[self.tree.len() / 2..]);
        for (&window, _) in leaves.rev().filter(|(_, leaf)| leaf.0 > 0) {
            critical.push(window);
            start -= window.duration * window.demand;
            if window.earliest * self.height >= start {
                break;
            }
        }
        (critical, -(-start).div_euclid(self.height))
    }

    /// That a task runs, and starts between two times.
    fn runs(&self, window: &Window, earliest: i64, latest: i64) -> [Bound; 5] {
        let task = &self.tasks[window.task];
        let runs = if window.is_sure { task.is_present } else { Bound::TRUE };
        [
            window.start.at_least(earliest),
            window.start.at_most(latest),
            task.duration.at_least(window.duration),
            task.demand.at_least(window.demand),
            runs,
        ]
    }

    fn check_overload(&mut self, trail: &mut Trail) -> Result<(), Conflict> {
        self.clear();
        self.sort(0, |window| window.latest + window.duration);
        for next in 0..self.windows.len() {
            let (deadline, place) = self.orders[0][next];
            let window = self.windows[place];
            self.set(place, true);
            if self.end() > deadline * self.height {
                let (critical, start) = self.critical(deadline * self.height + 1);
                let because =
                    critical.iter().flat_map(|other| self.runs(other, start, deadline - other.duration));
                trail.imply(
                    if window.is_sure { Bound::FALSE } else { !self.tasks[window.task].is_present },
                    because.chain([self.capacity.at_most(self.height)]),
                )?;
            }
            if !window.is_sure {
                self.set(place, false);
            }
        }
        Ok(())
    }

    /// A task comes after all that must start before it can end.
    fn detect_precedences(&mut self, trail: &mut Trail) -> Result<(), Conflict> {
        self.clear();
        self.sort(0, |window| window.earliest + window.duration);
        self.sort(1, |window| window.latest);
        let mut added = 0;
        for next in 0..self.windows.len() {
            let (end, place) = self.orders[0][next];
            while let Some(&(_, other)) = self.orders[1].get(added).filter(|entry| entry.0 < end) {
                if self.windows[other].is_sure {
                    self.set(other, true);
                }
                added += 1;
            }
            let window = self.windows[place];
            let is_in = window.is_sure && window.latest < end;
            let harmless = if window.is_sure { window.earliest } else { window.latest };
            if self.end() <= harmless || window.is_sure && window.earliest == window.latest {
                continue;
            } else if is_in {
                self.set(place, false);
            }
            if self.end() > harmless {
                let least = self.end().min(window.latest + 1);
                let (critical, start) = self.critical(least);
                let latest = critical.iter().map(|other| other.latest).max().unwrap_or(end);
                let most = if window.is_sure { i64::MAX } else { window.latest };
                let others = critical.iter().flat_map(|other| self.runs(other, start, latest));
                let because = others.chain(self.runs(&window, latest + 1 - window.duration, most));
                let absent = !self.tasks[window.task].is_present;
                trail.imply(if window.is_sure { window.start.at_least(least) } else { absent }, because)?;
            }
            if is_in {
                self.set(place, true);
            }
        }
        Ok(())
    }

    fn sort(&mut self, order: usize, key: impl Fn(&Window) -> i64) {
        self.orders[order].clear();
        self.orders[order].extend(self.windows.iter().map(key).zip(0..));
        self.orders[order].sort_unstable_by_key(|entry| entry.0);
    }
}

impl Propagator for Energy {
    fn subscriptions(&self) -> Vec<(Signed, u32)> {
        self.tasks
            .iter()
            .flat_map(Task::subscriptions)
            .chain([-self.capacity.of])
            .map(|of| (of, SILENT))
            .collect()
    }

    fn priority(&self) -> Priority {
        Priority::Slow
    }

    fn is_redundant(&self) -> bool {
        true
    }

    fn propagate(&mut self, trail: &mut Trail) -> Result<(), Conflict> {
        self.windows.clear();
        self.height = trail.upper(self.capacity).max(1);
        for (number, task) in self.tasks.iter().enumerate() {
            let (duration, demand) = (trail.lower(task.duration), trail.lower(task.demand));
            if duration > 0 && demand > 0 && !trail.holds(!task.is_present) {
                let start = if self.is_mirrored {
                    -(task.start.of + (task.start.offset + duration))
                } else {
                    task.start
                };
                let (earliest, latest, is_sure) =
                    (trail.lower(start), trail.upper(start), trail.holds(task.is_present));
                self.windows.push(Window {
                    task: number,
                    start,
                    earliest,
                    latest,
                    duration,
                    demand,
                    is_sure,
                });
            }
        }
        self.windows.sort_unstable_by_key(|window| window.earliest);
        trail.spend(
            5 * self.tasks.len() + 24 * self.windows.len() * (self.windows.len() + 1).ilog2() as usize,
        );
        if !self.is_mirrored {
            self.check_overload(trail)?;
        }
        if self.take_turns && self.windows.len() <= MOST_ORDERED {
            self.detect_precedences(trail)
        } else {
            Ok(())
        }
    }
}
