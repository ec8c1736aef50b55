//! Tabu search on a critical path, for the makespan of activities that each take one machine at most.
//!
//! An activity moves within its block (Zhang, Li, Guan and Rao, 2007) or to another machine (Mastrolilli and
//! Gambardella, 2000), and the move is judged by the longest path through what it shifts (Balas and Vazacopoulos, 1998).

use itertools::Itertools;
use rand::RngExt;
use rand::seq::IteratorRandom;
use rustc_hash::FxHashMap;

use super::super::graph::{Graph, Id, Mark};
use super::super::stage::Stage;
use super::super::{Method, Rng};
use super::Support;
use super::project::{Activity, Project, Task};

/// The moves without a gain after which it returns to the best solution.
const PATIENCE: u64 = 4000;
/// The most values of a mode that are tried.
const MODES: usize = 64;
/// The new bests in a row that the model may refuse, before this gives up.
const REFUSALS: u32 = 64;

pub(super) struct Shop {
    project: Project,
    /// For each activity, the other ways to do it.
    modes: Vec<Vec<Mode>>,
    sequences: Vec<Vec<usize>>,
    /// Each activity's machine, and its position there.
    places: Vec<Option<(usize, usize)>>,
    /// The longest paths up to each activity's start, and on from there.
    paths: [Vec<i64>; 2],
    span: i64,
    least: i64,
    /// Until when an activity may not come before another, or go on a machine, which is numbered after them.
    tabu: FxHashMap<(usize, usize), u64>,
    time: u64,
    /// When the search last improved or went back to the best.
    since: u64,
    refusals: u32,
    /// The least time for which a move is tabu. It is drawn anew at each return.
    tenure: u64,
}

#[derive(Clone, Copy)]
struct Mode {
    node: Id,
    value: i64,
    machine: usize,
    duration: i64,
}

/// An activity goes to a position of the sequence that is left without it, or of the mode's.
#[derive(Clone, Copy)]
struct Move {
    activity: usize,
    position: usize,
    mode: Option<Mode>,
}

/// What each value of `node` makes of an activity.
fn modes(activity: &Activity, node: Id, graph: &mut Graph) -> Vec<Mode> {
    let values = graph.domain(node).into_iter().flat_map(|domain| domain.values()).take(MODES).collect_vec();
    let mode = |value| {
        graph.set(node, value);
        graph.propagate();
        let tasks = activity.tasks.iter().filter(|task| graph.sum(&task.demand.sum) > 0);
        let modes = tasks.map(|task| Mode {
            node,
            value,
            machine: task.resource,
            duration: graph.sum(&task.duration.sum),
        });
        let mode = modes.filter(|mode| mode.duration > 0).exactly_one().ok();
        graph.undo(Mark::default());
        mode
    };
    values.into_iter().filter_map(mode).collect()
}

impl Shop {
    /// `None` unless the project is a shop.
    pub fn new(project: Project, supports: &[Support], stage: &mut Stage) -> Option<Self> {
        let (graph, count) = (&mut stage.graph, project.activities.len());
        let support = |activity: &Activity| {
            activity
                .operands()
                .fold(Support::None, |support, operand| support.and(supports[graph.image(operand).node]))
        };
        let nodes = project
            .activities
            .iter()
            .map(|activity| if let Support::Mode(node) = support(activity) { Some(node) } else { None })
            .collect_vec();
        let users = nodes.iter().flatten().counts();
        let is_alone =
            |task: &Task| task.offset == 0 && 2 * task.demand.value > project.capacities[task.resource].value;
        let takes_one = |activity: &Activity| {
            activity
                .tasks
                .iter()
                .filter(|task| task.is_present())
                .at_most_one()
                .is_ok_and(|task| task.is_none_or(is_alone))
        };
        if !project.activities.iter().all(takes_one) {
            return None;
        }
        let watched = project
            .activities
            .iter()
            .flat_map(Activity::operands)
            .map(|operand| graph.image(operand).node)
            .collect_vec();
        let modes = graph.watching(&watched, |graph| {
            let own = nodes.iter().map(|node| node.filter(|node| users[node] == 1));
            project
                .activities
                .iter()
                .zip(own)
                .map(|(activity, node)| node.map_or(Vec::new(), |node| modes(activity, node, graph)))
                .collect()
        });
        let (sequences, places, paths, tabu) =
            (Vec::new(), vec![None; count], [vec![0; count], vec![0; count]], FxHashMap::default());

        let mut shop = Self {
            project,
            modes,
            sequences,
            places,
            paths,
            span: 0,
            least: i64::MAX,
            tabu,
            time: 0,
            since: 0,
            refusals: 0,
            tenure: 5,
        };
        shop.adopt(stage);
        Some(shop)
    }

    fn duration(&self, activity: usize) -> i64 {
        self.project.activities[activity].length
    }

    /// The activity before this one on its machine, or after it.
    fn beside(&self, activity: usize, side: usize) -> Option<usize> {
        let (machine, position) = self.places[activity]?;
        self.sequences[machine].get(if side == 0 { position.checked_sub(1)? } else { position + 1 }).copied()
    }

    /// The longest path up to an activity's start or on from it, by precedences alone.
    fn by_precedence(&self, activity: usize, side: usize) -> i64 {
        let Activity { window, length, neighbours, .. } = &self.project.activities[activity];
        neighbours[side].iter().fold([window.0, *length][side], |longest, &(other, lag)| {
            longest.max(self.paths[side][other] + lag)
        })
    }

    /// Works out the paths, and tells whether the order has no cycle.
    fn measure(&mut self, graph: &mut Graph) -> bool {
        let count = self.places.len();
        let degree = |activity: usize| {
            self.project.activities[activity].neighbours[0].len()
                + usize::from(self.beside(activity, 0).is_some())
        };
        let mut waiting = (0..count).map(degree).collect_vec();
        let mut order = Vec::with_capacity(count);
        order.extend(waiting.iter().positions(|&waiting| waiting == 0));
        for done in 0..count {
            let Some(&activity) = order.get(done) else { return false };
            let machine = self
                .beside(activity, 0)
                .map_or(i64::MIN, |other| self.paths[0][other] + self.duration(other));
            self.paths[0][activity] = self.by_precedence(activity, 0).max(machine).min(1 << 60);
            for next in self.project.activities[activity].neighbours[1]
                .iter()
                .map(|arc| arc.0)
                .chain(self.beside(activity, 1))
            {
                waiting[next] -= 1;
                order.extend((waiting[next] == 0).then_some(next));
            }
        }
        self.span = i64::MIN;
        for &activity in order.iter().rev() {
            let machine =
                self.beside(activity, 1).map_or(0, |other| self.paths[1][other] + self.duration(activity));
            self.paths[1][activity] = self.by_precedence(activity, 1).max(machine).min(1 << 60);
            self.span = self.span.max(self.paths[0][activity] + self.paths[1][activity]);
        }
        graph.state.visits += 3 * count as u64;
        true
    }

    /// A longest path, from its end back.
    fn critical_path(&self, rng: &mut Rng) -> Vec<usize> {
        let starts = &self.paths[0];
        let last = (0..starts.len())
            .filter(|&activity| starts[activity] + self.duration(activity) == self.span)
            .choose(rng);
        let earlier = |&activity: &usize| {
            let machine = self.beside(activity, 0).map(|other| (other, self.duration(other)));
            let arcs = self.project.activities[activity].neighbours[0].iter().copied().chain(machine);
            arcs.filter(|&(other, lag)| starts[other] + lag == starts[activity]).map(|arc| arc.0).choose(rng)
        };
        std::iter::successors(last, earlier).take(starts.len()).collect()
    }

    /// Whether no cycle can come of putting `other` on this side of `activity`.
    fn may_flank(&self, activity: usize, other: usize, side: usize) -> bool {
        self.project.activities[activity].neighbours[1 - side].iter().all(|&(bound, _)| {
            let (from, to) = if side == 0 { (bound, other) } else { (other, bound) };
            let is_unreachable = self.paths[0][to] < self.paths[0][from] + self.duration(from)
                || self.paths[1][from] < self.paths[1][to] + self.duration(from);
            from != to && is_unreachable
        })
    }

    /// The longest path through the activities of `run`, if they stand in that order between the two others.
    fn estimate(
        &self,
        before: Option<&usize>,
        run: impl Iterator<Item = (usize, i64)>,
        after: Option<&usize>,
    ) -> i64 {
        let (mut time, mut longest) =
            (before.map_or(i64::MIN, |&other| self.paths[0][other] + self.duration(other)), i64::MIN);
        for (activity, duration) in run {
            time = time.max(self.by_precedence(activity, 0)) + duration;
            longest = longest.max(time + self.by_precedence(activity, 1) - self.duration(activity));
        }
        longest.max(time + after.map_or(0, |&other| self.paths[1][other]))
    }

    /// Shows `visit` each move, with its estimate and whether it is tabu.
    fn for_each_move(&self, path: &[usize], mut visit: impl FnMut(Move, i64, bool)) {
        let is_tabu = |pair: (usize, usize)| self.tabu.get(&pair).is_some_and(|&until| until > self.time);
        let timed = |&activity: &usize| (activity, self.duration(activity));
        for block in path.chunk_by(|&later, &earlier| self.beside(later, 0) == Some(earlier)) {
            let Some((machine, last)) = self.places[block[0]] else { continue };
            let (sequence, first) = (&self.sequences[machine], last + 1 - block.len());
            let ends = (first + 1..=last)
                .take(32)
                .map(|to| (first, to))
                .chain((first + 1..last).rev().take(32).map(|from| (from, last)));
            for (low, high) in ends {
                let (before, after) = (sequence[..low].last(), sequence.get(high + 1));
                let (activity, passed) = (sequence[low], &sequence[low + 1..=high]);
                if self.may_flank(activity, sequence[high], 0) {
                    let estimate = self.estimate(before, passed.iter().chain([&activity]).map(timed), after);
                    visit(
                        Move { activity, position: high, mode: None },
                        estimate,
                        passed.iter().any(|&other| is_tabu((other, activity))),
                    );
                }
                let (activity, passed) = (sequence[high], &sequence[low..high]);
                if passed.len() > 1 && self.may_flank(activity, sequence[low], 1) {
                    let estimate =
                        self.estimate(before, [&activity].into_iter().chain(passed).map(timed), after);
                    visit(
                        Move { activity, position: low, mode: None },
                        estimate,
                        passed.iter().any(|&other| is_tabu((activity, other))),
                    );
                }
            }
            for (&activity, &mode) in block
                .iter()
                .flat_map(|activity| self.modes[*activity].iter().map(move |mode| (activity, mode)))
                .filter(|pair| pair.1.machine != machine)
            {
                let (sequence, ready) = (&self.sequences[mode.machine], self.by_precedence(activity, 0));
                let first =
                    sequence.partition_point(|&other| self.paths[0][other] + self.duration(other) <= ready);
                let is_tabu = is_tabu((activity, self.places.len() + mode.machine));
                for position in (first..=sequence.len()).take(32) {
                    let (before, after) = (sequence[..position].last(), sequence.get(position));
                    if before.is_some_and(|&other| !self.may_flank(activity, other, 0)) {
                        break;
                    } else if after.is_none_or(|&other| self.may_flank(activity, other, 1)) {
                        let estimate = self.estimate(before, [(activity, mode.duration)].into_iter(), after);
                        visit(Move { activity, position, mode: Some(mode) }, estimate, is_tabu);
                    }
                }
            }
        }
    }

    fn make(&mut self, Move { activity, position, mode }: Move, until: u64, graph: &mut Graph) {
        let Some((machine, old)) = self.places[activity] else { return };
        let sequence = &mut self.sequences[machine];
        sequence.remove(old);
        if let Some(mode) = mode {
            self.tabu.insert((activity, self.places.len() + machine), until);
            graph.set(mode.node, mode.value);
            graph.commit();
            self.project.read(graph);
        } else {
            let pair =
                |&other: &usize| (if old < position { (activity, other) } else { (other, activity) }, until);
            self.tabu.extend(sequence[old.min(position)..old.max(position)].iter().map(pair));
        }
        let target = mode.map_or(machine, |mode| mode.machine);
        self.sequences[target].insert(position, activity);
        [machine, target].into_iter().dedup().for_each(|machine| self.number(machine));
    }

    fn number(&mut self, machine: usize) {
        self.sequences[machine]
            .iter()
            .enumerate()
            .for_each(|(position, &activity)| self.places[activity] = Some((machine, position)));
    }
}

impl Method for Shop {
    fn advance(&mut self, stage: &mut Stage) -> bool {
        let rng = &mut stage.chain.rng;
        let (path, mut best, mut visits) = (self.critical_path(rng), None, 0);
        // The first moves after a return to the best are made at random.
        let is_blind = self.time < self.since;
        self.for_each_move(&path, |candidate, estimate, is_tabu| {
            let rank = (
                if is_blind || is_tabu && estimate >= self.least { i64::MAX } else { estimate },
                rng.random::<u32>(),
            );
            if best.is_none_or(|(least, _)| rank < least) {
                best = Some((rank, candidate));
            }
            visits += 6;
        });
        stage.graph.state.visits += visits + 3 * path.len() as u64;
        self.time += 1;
        let until = self.time + self.tenure + rng.random_range(0..=self.tenure);
        best.into_iter().for_each(|(_, chosen)| self.make(chosen, until, &mut stage.graph));
        let is_sound = self.measure(&mut stage.graph);
        if is_sound && self.span < self.least {
            self.project.show(&self.paths[0], &mut stage.graph);
            stage.complete();
            let before = stage.best;
            stage.record();
            self.project.read(&mut stage.graph);
            self.refusals = if stage.best == before && stage.rival.is_none() { self.refusals + 1 } else { 0 };
            (self.least, self.since) = (self.span, self.time);
        } else if !is_sound || best.is_none() || self.time > self.since + PATIENCE {
            self.refusals += u32::from(!is_sound || best.is_none());
            stage.return_to_best();
            self.adopt(stage);
            self.since = self.time + stage.chain.rng.random_range(0..16);
            self.tenure = stage.chain.rng.random_range(3..=8);
        }
        self.refusals < REFUSALS
    }

    fn adopt(&mut self, stage: &mut Stage) {
        self.project.read(&mut stage.graph);
        let starts = self.project.starts(&stage.graph);
        self.sequences = vec![Vec::new(); self.project.capacities.len()];
        for activity in (0..starts.len()).sorted_by_key(|&activity| starts[activity]) {
            let task = self.project.activities[activity].tasks.iter().find(|task| task.is_present());
            task.into_iter().for_each(|task| self.sequences[task.resource].push(activity));
        }
        self.places.fill(None);
        (0..self.sequences.len()).for_each(|machine| self.number(machine));
        self.tabu.clear();
        if !self.measure(&mut stage.graph) {
            self.span = i64::MAX;
        } else if stage.graph.is_feasible() {
            self.least = self.least.min(self.project.span(&starts));
        }
    }
}
