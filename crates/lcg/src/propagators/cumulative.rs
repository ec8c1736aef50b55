//! Tasks that share a resource, by the time-table of the parts that they must run in, with the pointwise reasons of
//! Schutt, Feydy, Stuckey and Wallace (2011).

use std::cmp::Reverse;

use super::Notes;
use crate::bound::{Bound, Shifted, Signed};
use crate::propagator::{Priority, Propagator};
use crate::solver::Solver;
use crate::trail::{Conflict, Past, Trail};

/// A task crosses a full stretch point by point, for better reasons, unless that takes more steps than this.
const MOST_STEPS: i64 = 4;

/// Something that takes time. Neither its duration nor its demand may be negative.
#[derive(Debug, Clone, Copy)]
pub struct Task {
    /// When it starts.
    pub start: Shifted,
    /// How long it runs.
    pub duration: Shifted,
    /// How much of the resource it needs meanwhile.
    pub demand: Shifted,
    /// Unless this holds, it needs nothing.
    pub is_present: Bound,
}

#[derive(Clone)]
struct TimeTable {
    tasks: Vec<Task>,
    capacity: Shifted,
    /// By task, its part in the profile: from when, until when, and how much.
    parts: Vec<(i64, i64, i64)>,
    /// Where a part begins or ends, in order, with the change in load.
    changes: Vec<(i64, i64)>,
    /// Each of those times, and the load from then on. The last load is 0.
    profile: Vec<(i64, i64)>,
    /// The tasks that have changed since it last ran, or all if the profile has.
    is_stale: Vec<bool>,
    stale: Vec<u32>,
    must_check_all: bool,
    notes: Notes<(Inference, u32, i64)>,
    covering: Vec<(i64, u32)>,
}

/// What follows for a task from the load at a time.
#[derive(Clone, Copy)]
enum Inference {
    Capacity,
    Later,
    Earlier,
    Demand,
    Absent,
}

impl Solver {
    /// At no time do the running tasks demand more than the capacity.
    pub fn cumulative(&mut self, tasks: &[Task], capacity: Shifted) {
        self.time_table(tasks, capacity);
        self.weigh_energy(tasks, capacity, false);
    }

    pub(super) fn time_table(&mut self, tasks: &[Task], capacity: Shifted) {
        self.clause(&[capacity.at_least(0)]);
        let trail = &self.trail;
        let matters = |task: &&Task| {
            trail.upper(task.duration) > 0 && trail.upper(task.demand) > 0 && !trail.holds(!task.is_present)
        };
        let tasks: Vec<Task> = tasks.iter().filter(matters).copied().collect();
        for task in &tasks {
            if self.trail.lower(task.duration) > 0 {
                self.at_most(task.demand, capacity, task.is_present);
            }
        }
        self.add(TimeTable {
            capacity,
            parts: vec![(0, 0, 0); tasks.len()],
            changes: Vec::new(),
            profile: Vec::new(),
            is_stale: vec![false; tasks.len()],
            stale: Vec::new(),
            must_check_all: true,
            notes: Notes(Vec::new()),
            covering: Vec::new(),
            tasks,
        });
    }
}

impl TimeTable {
    /// Brings a task's part up to date, and tells whether it has changed.
    fn update(&mut self, number: usize, trail: &Trail) -> bool {
        let task = &self.tasks[number];
        let (from, until) = (trail.upper(task.start), trail.lower(task.start) + trail.lower(task.duration));
        let runs = from < until && trail.holds(task.is_present) && trail.lower(task.demand) > 0;
        let part = if runs { (from, until, trail.lower(task.demand)) } else { (0, 0, 0) };
        let old = std::mem::replace(&mut self.parts[number], part);
        if old != part {
            for change in [(old.0, old.2), (old.1, -old.2)].into_iter().filter(|_| old.2 > 0) {
                self.changes.remove(self.changes.partition_point(|&known| known < change));
            }
            for change in [(part.0, part.2), (part.1, -part.2)].into_iter().filter(|_| runs) {
                self.changes.insert(self.changes.partition_point(|&known| known < change), change);
            }
        }
        old != part
    }

    fn rebuild_profile(&mut self) {
        self.profile.clear();
        let mut load = 0;
        for changes in self.changes.chunk_by(|a, b| a.0 == b.0) {
            load += changes.iter().map(|change| change.1).sum::<i64>();
            self.profile.push((changes[0].0, load));
        }
    }

    fn infer(
        &mut self,
        bound: Bound,
        note: (Inference, u32, i64),
        trail: &mut Trail,
    ) -> Result<(), Conflict> {
        if trail.holds(bound) { Ok(()) } else { trail.imply_lazily(bound, self.notes.add(note, trail)) }
    }

    /// The stretch of the profile at `place`: from when, until when, and the load of all tasks but one.
    fn stretch(&self, place: usize, but: u32) -> (i64, i64, i64) {
        let ((from, load), (until, _)) = (self.profile[place], self.profile[place + 1]);
        (from, until, load - self.share(but, from))
    }

    fn share(&self, number: u32, time: i64) -> i64 {
        let (from, until, demand) = self.parts[number as usize];
        if (from..until).contains(&time) { demand } else { 0 }
    }

    /// The stretch that has `time`, or the first.
    fn place(&self, time: i64) -> usize {
        self.profile.partition_point(|step| step.0 <= time).saturating_sub(1)
    }

    fn narrow(&mut self, number: u32, peak: i64, trail: &mut Trail) -> Result<(), Conflict> {
        let Task { start, duration, demand, is_present } = self.tasks[number as usize];
        let (capacity, duration) = (trail.upper(self.capacity), trail.lower(duration));
        let (mut earliest, mut latest, room) =
            (trail.lower(start), trail.upper(start), capacity - trail.lower(demand));
        let (is_sure, last) = (trail.holds(is_present), self.profile.len() - 1);
        if peak + trail.upper(demand) <= capacity || duration == 0 || trail.holds(!is_present) {
            return Ok(());
        }
        if latest < earliest + duration && (!is_sure || trail.width(demand.of) > 0) {
            let within = (self.place(latest)..last).map(|place| self.stretch(place, number));
            let within = within.take_while(|stretch| stretch.0 < earliest + duration);
            if let Some((from, _, load)) =
                within.filter(|stretch| stretch.1 > latest).max_by_key(|stretch| stretch.2)
            {
                trail.spend(60);
                if is_sure {
                    self.infer(
                        demand.at_most(capacity - load),
                        (Inference::Demand, number, from.max(latest)),
                        trail,
                    )?;
                } else if load > room {
                    self.infer(!is_present, (Inference::Absent, number, from.max(latest)), trail)?;
                }
            }
        }
        if !is_sure || earliest == latest || peak <= room {
            return Ok(());
        }
        trail.spend(70);
        let mut place = self.place(earliest);
        while place < last && self.profile[place].0 < earliest + duration {
            let (_, until, load) = self.stretch(place, number);
            while load > room && earliest < until {
                let time = until.min(earliest + duration) - 1;
                earliest = if (until - earliest) / MOST_STEPS > duration { until } else { time + 1 };
                self.infer(start.at_least(earliest), (Inference::Later, number, time), trail)?;
            }
            place += 1;
            trail.spend(4);
        }
        let mut place = last.min(self.place(latest + duration - 1) + 1);
        while place > 0 && self.profile[place].0 > latest {
            place -= 1;
            let (from, _, load) = self.stretch(place, number);
            while load > room && latest + duration > from {
                let time = from.max(latest);
                latest = if (latest - from) / MOST_STEPS > duration { from } else { time } - duration;
                self.infer(start.at_most(latest), (Inference::Earlier, number, time), trail)?;
            }
            trail.spend(4);
        }
        Ok(())
    }

    /// Adds why the tasks `but` one need at least `load` from `first` to `last`. It returns how much more they need.
    fn cover(
        &mut self,
        (first, last): (i64, i64),
        but: u32,
        load: i64,
        past: Past<'_>,
        reason: &mut Vec<Bound>,
    ) -> i64 {
        self.covering.clear();
        for (number, task) in (0..).zip(&self.tasks).filter(|task| task.0 != but) {
            if past.holds(task.start.at_most(first))
                && past.lower(task.start) + past.lower(task.duration) > last
                && past.holds(task.is_present)
            {
                self.covering.push((past.lower(task.demand), number));
            }
        }
        self.covering.sort_unstable_by_key(|&entry| Reverse(entry));
        let mut missing = load;
        for &(demand, number) in &self.covering {
            if missing <= 0 {
                break;
            }
            let task = &self.tasks[number as usize];
            task.explain_running(first, last, past, reason);
            reason.extend([task.is_present, task.demand.at_least(demand)]);
            missing -= demand;
        }
        debug_assert!(missing <= 0);
        -missing
    }
}

impl Task {
    fn explain_running(&self, first: i64, last: i64, past: Past<'_>, reason: &mut Vec<Bound>) {
        let duration = past.lower(self.duration);
        reason.extend([self.start.at_most(first), self.start.at_least(last + 1 - duration)]);
        reason.push(self.duration.at_least(duration));
    }

    pub(super) fn subscriptions(&self) -> [Signed; 5] {
        [self.start.of, -self.start.of, self.duration.of, self.demand.of, self.is_present.of]
    }
}

impl Propagator for TimeTable {
    fn subscriptions(&self) -> Vec<(Signed, u32)> {
        let tasks =
            self.tasks.iter().zip(0..).flat_map(|(task, number)| task.subscriptions().map(|of| (of, number)));
        tasks.chain([(-self.capacity.of, self.tasks.len() as u32)]).collect()
    }

    fn priority(&self) -> Priority {
        Priority::Slow
    }

    fn notify(&mut self, task: u32, _: &Trail) -> bool {
        match self.is_stale.get_mut(task as usize) {
            Some(is_stale) => self.stale.extend((!std::mem::replace(is_stale, true)).then_some(task)),
            None => self.must_check_all = true,
        }
        true
    }

    fn propagate(&mut self, trail: &mut Trail) -> Result<(), Conflict> {
        let mut stale = std::mem::take(&mut self.stale);
        stale.iter().for_each(|&task| self.is_stale[task as usize] = false);
        let everyone = 0..self.tasks.len() as u32;
        let mut has_changed = std::mem::take(&mut self.must_check_all);
        if has_changed {
            stale.clear();
            stale.extend(everyone.clone());
        }
        for &task in &stale {
            let is_new = self.update(task as usize, trail);
            trail.spend(if is_new { 80 } else { 6 });
            has_changed |= is_new;
        }
        if has_changed {
            self.rebuild_profile();
            stale.clear();
            stale.extend(everyone);
        }
        trail.spend(16 * stale.len() + self.profile.len());
        if let Some(&(time, peak)) = self.profile.iter().max_by_key(|step| step.1) {
            self.infer(self.capacity.at_least(peak), (Inference::Capacity, u32::MAX, time), trail)?;
            stale.iter().try_for_each(|&task| self.narrow(task, peak, trail))?;
        }
        stale.clear();
        self.stale = stale;
        Ok(())
    }

    fn explain(&mut self, bound: Bound, hint: u32, past: Past<'_>, reason: &mut Vec<Bound>) {
        let (inference, number, time) = self.notes.get(hint);
        let Some(&task) = self.tasks.get(number as usize) else {
            self.cover((time, time), number, bound.least + self.capacity.offset, past, reason);
            return;
        };
        let (duration, mut demand, mut times) =
            (past.lower(task.duration), past.lower(task.demand), (time, time));
        match inference {
            Inference::Later => {
                times.1 = time.max(bound.least + task.start.offset - 1);
                reason.extend([task.start.at_least(time + 1 - duration), task.duration.at_least(duration)]);
            }
            Inference::Earlier => {
                times.0 = time.min(task.start.offset - bound.least + duration);
                reason.extend([task.start.at_most(time), task.duration.at_least(duration)]);
            }
            _ => task.explain_running(time, time, past, reason),
        }
        match inference {
            Inference::Demand => demand = task.demand.offset - bound.least + 1,
            _ => reason.push(task.demand.at_least(demand)),
        }
        reason.extend((!matches!(inference, Inference::Absent)).then_some(task.is_present));
        let capacity = past.upper(self.capacity);
        let excess = self.cover(times, number, capacity + 1 - demand, past, reason);
        reason.push(self.capacity.at_most(capacity + excess));
    }

    fn backjump(&mut self, trail: &Trail) {
        self.notes.backjump(trail);
        self.must_check_all = true;
    }
}
