//! Tasks that share a resource.
//!
//! The two decompositions are those of Schutt, Feydy, Stuckey and Wallace, "Why cumulative decomposition is not as
//! bad as it sounds" (2009).

use itertools::Itertools;

use super::{Context, Decomposition, Map};
use crate::error::Result;
use crate::model::{Builder, Comparison, Condition, IntSet, Sum};

/// The load is bounded at every time while the tasks can run at no more times than this in all,
const TASK_TIMES: u64 = 150_000;
/// and at no more than this many times for each pair of tasks. Else it is bounded at each task's start.
const TIMES_PER_PAIR: u64 = 30;

/// At no time do the running tasks demand more than the capacity. No duration or demand is negative.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Cumulative<T> {
    pub tasks: Vec<Task<T>>,
    pub capacity: T,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Task<T = Sum> {
    pub start: T,
    pub duration: T,
    pub demand: T,
}

/// A task that may need some of the resource, with short sums.
struct Interval {
    start: Sum,
    end: Sum,
    demand: Sum,
    /// The times at which it can run.
    window: IntSet,
}

impl<T> Cumulative<T> {
    pub(super) fn try_map<U, E>(&self, f: Map<'_, T, U, E>) -> Result<Cumulative<U>, E> {
        let task = |task: &Task<T>| {
            Ok(Task { start: f(&task.start)?, duration: f(&task.duration)?, demand: f(&task.demand)? })
        };
        Ok(Cumulative { tasks: self.tasks.iter().map(task).try_collect()?, capacity: f(&self.capacity)? })
    }
}

impl Cumulative<i64> {
    pub(super) fn holds(&self) -> bool {
        let changes = self.tasks.iter().flat_map(|task| {
            let [start, duration, demand] = [task.start, task.duration, task.demand].map(i128::from);
            [(start, demand), (start + duration, -demand)]
        });
        // At any one time, the tasks that end come before those that start.
        let mut load = 0;
        self.tasks.iter().all(|task| task.duration >= 0 && task.demand >= 0)
            && changes.sorted_unstable().all(|(_, change)| {
                load += change;
                load <= self.capacity.into()
            })
    }
}

impl Decomposition for Cumulative<Sum> {
    fn condition(&self, builder: &mut Builder, context: Context) -> Result<Condition> {
        let capacity = builder.short(&self.capacity)?;
        let (mut parts, mut intervals) = (Vec::new(), Vec::new());
        for task in &self.tasks {
            for amount in [&task.duration, &task.demand, &capacity] {
                parts.push(builder.compare_with_zero(amount.clone(), Comparison::AtLeast)?);
            }
            if builder.bounds(&task.duration)?.1 > 0 && builder.bounds(&task.demand)?.1 > 0 {
                let (start, end) = builder.span(&task.start, &task.duration)?;
                let window = IntSet::range(builder.bounds(&start)?.0, builder.bounds(&end)?.1 - 1);
                intervals.push(Interval { start, end, demand: builder.short(&task.demand)?, window });
            }
        }
        let parts = parts.into_iter().unique().collect_vec();
        let task_times = intervals.iter().map(|task| task.window.len()).fold(0, u64::saturating_add);
        let pairs = (intervals.len() as u64).pow(2);
        let times = if task_times <= (TIMES_PER_PAIR * pairs).min(TASK_TIMES.max(pairs)) {
            let starts: Vec<IntSet> =
                intervals.iter().map(|task| builder.reach(&task.start)).try_collect()?;
            let windows = IntSet::of_runs(intervals.iter().flat_map(|task| task.window.runs()));
            let starts = IntSet::of_runs(starts.iter().flat_map(IntSet::runs));
            starts.intersection(&windows).iter().map(Sum::constant).collect()
        } else {
            builder.budget.foresee(8 * pairs)?;
            intervals.iter().map(|task| task.start.clone()).collect_vec()
        };
        let loads = times.iter().map(|time| {
            let load = load(builder, &intervals, time, context)?;
            builder.compare(&load, Comparison::AtMost, &capacity)
        });
        loads.process_results(|loads| Condition::all(parts.into_iter().chain(loads)))
    }
}

fn load(builder: &mut Builder, tasks: &[Interval], time: &Sum, context: Context) -> Result<Sum> {
    let (earliest, latest) = builder.bounds(time)?;
    let may_run = |task: &&Interval| task.window.bounds().0 <= latest && earliest <= task.window.bounds().1;
    let mut load = Sum::default();
    for task in tasks.iter().filter(may_run) {
        let is_idle = Condition::any([
            builder.compare(time, Comparison::Less, &task.start)?,
            builder.compare(time, Comparison::AtLeast, &task.end)?,
        ]);
        let is_running = !builder.name(is_idle, context)?;
        load = load.plus(1, &builder.gated(is_running, &task.demand)?)?;
    }
    Ok(load)
}
