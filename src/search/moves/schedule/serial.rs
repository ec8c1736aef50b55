//! The serial generation scheme: each activity in turn starts as soon as its predecessors and resources allow.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::super::parts::HUGE;
use super::project::{Activity, Project};

/// The load on a resource from each time on.
type Profile = Vec<(i64, i64)>;

#[derive(Default)]
pub(super) struct Serial {
    profiles: Vec<Profile>,
    pub visits: u64,
}

impl Serial {
    /// The starts, where of the activities whose predecessors are placed, that with the least of `keys` goes next.
    ///
    /// With a `deadline`, time runs backward from there.
    pub fn generate(&mut self, project: &Project, keys: &[i64], deadline: Option<i64>) -> Vec<i64> {
        let (activities, is_backward) = (&project.activities, deadline.is_some());
        let (behind, ahead) = (usize::from(is_backward), usize::from(!is_backward));
        self.profiles.resize(project.capacities.len(), Vec::new());
        self.profiles.iter_mut().for_each(|profile| profile.splice(.., [(i64::MIN, 0)]).for_each(drop));
        let release = |activity: &Activity| match deadline {
            Some(deadline) => -(deadline - activity.length).clamp(activity.window.0, activity.window.1),
            None => activity.window.0,
        };
        let mut times: Vec<i64> = activities.iter().map(release).collect();
        let mut waiting: Vec<usize> =
            activities.iter().map(|activity| activity.neighbours[behind].len()).collect();
        let entry = |next: usize| {
            Reverse((if activities[next].start.is_some() { keys[next] } else { i64::MIN }, next))
        };
        let mut eligible: BinaryHeap<_> =
            (0..keys.len()).filter(|&next| waiting[next] == 0).map(entry).collect();
        for _ in 0..keys.len() {
            // Precedences that go round, such as a greatest lag, are broken where the order has it.
            let forced = || (0..keys.len()).filter(|&next| waiting[next] != usize::MAX).map(entry).max();
            let Some(Reverse((_, next))) = eligible.pop().or_else(forced) else { break };
            waiting[next] = usize::MAX;
            times[next] = self.place(project, &activities[next], times[next], is_backward);
            for &(other, lag) in &activities[next].neighbours[ahead] {
                if waiting[other] != usize::MAX {
                    times[other] = times[other].max(times[next].saturating_add(lag).min(HUGE));
                    waiting[other] -= 1;
                    eligible.extend((waiting[other] == 0).then(|| entry(other)));
                }
            }
            self.visits += 4 + activities[next].neighbours[ahead].len() as u64;
        }
        times.iter_mut().filter(|_| is_backward).for_each(|time| *time = -*time);
        times
    }

    /// Books the first time from `time` on at which all its tasks fit.
    fn place(&mut self, project: &Project, activity: &Activity, mut time: i64, is_backward: bool) -> i64 {
        let tasks =
            activity.tasks.iter().filter(|task| task.is_present()).map(|task| {
                (task, if is_backward { -task.offset - task.duration.value } else { task.offset })
            });
        let (mut fitting, count) = (0, tasks.clone().count());
        for (task, offset) in
            tasks.clone().cycle().take(if activity.start.is_some() { usize::MAX } else { 0 })
        {
            let (profile, room) = (
                &self.profiles[task.resource],
                (project.capacities[task.resource].value - task.demand.value).max(0),
            );
            let mut start = time + offset;
            let first = profile.partition_point(|step| step.0 <= start) - 1;
            let mut step = first;
            while step + 1 < profile.len() && profile[step].0 < start + task.duration.value {
                if profile[step].1 > room {
                    start = profile[step + 1].0;
                }
                step += 1;
            }
            self.visits += 2 + (step - first) as u64 / 4;
            (fitting, time) = (if start == time + offset { fitting + 1 } else { 1 }, start - offset);
            if fitting == count {
                break;
            }
        }
        time = time.min(HUGE);
        for (task, offset) in tasks {
            let profile = &mut self.profiles[task.resource];
            let [from, to] = [time + offset, time + offset + task.duration.value].map(|time| {
                let after = profile.partition_point(|step| step.0 <= time);
                if profile[after - 1].0 == time {
                    return after - 1;
                }
                profile.insert(after, (time, profile[after - 1].1));
                after
            });
            profile[from..to].iter_mut().for_each(|step| step.1 = step.1.saturating_add(task.demand.value));
            self.visits += 4 + (profile.len() - from) as u64 / 32;
        }
        time
    }

    /// Shifts all activities as late as they go, and then as early, which closes gaps (Valls, Ballestín and
    /// Quintanilla, 2005).
    pub fn justify(&mut self, project: &Project, starts: &[i64]) -> Vec<i64> {
        let ends: Vec<i64> = starts
            .iter()
            .zip(&project.activities)
            .map(|(start, activity)| -start - activity.length)
            .collect();
        let late = self.generate(project, &ends, Some(project.span(starts)));
        self.generate(project, &late, None)
    }
}
