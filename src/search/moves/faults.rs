//! What is wrong with the values of a global constraint.

use itertools::Itertools;

use super::chain::Wish;
use super::graph::{State, View};
use crate::model::Global;
use crate::model::global::{AllDifferent, Circuit, Cumulative, Disjunctive, Regular, Table};

/// Tells `fault` of each fault's size, and of an argument to blame with what it might do. The sizes add up to 0 just
/// if the constraint holds, given the simple rules that stand beside it among the [parts](super::parts).
pub(super) fn for_each_fault(
    global: &Global<View>,
    state: &State,
    mut fault: impl FnMut(i64, Option<View>, Wish),
) {
    let value = |view: View| state.value(view);
    match global {
        Global::AllDifferent(AllDifferent(members)) => {
            let sorted = members.iter().copied().sorted_unstable_by_key(|&member| value(member));
            for (a, b) in sorted.tuple_windows().filter(|&(a, b)| value(a) == value(b)) {
                fault(1, Some(a), Wish::Other);
                fault(0, Some(b), Wish::Other);
            }
        }
        Global::Circuit(Circuit { successors, first, .. }) => {
            let next = |node: usize| {
                usize::try_from(value(successors[node]) - first)
                    .ok()
                    .filter(|&to| to < successors.len() && to != node)
            };
            let (mut walks, mut cycles) = (vec![usize::MAX; successors.len()], 0);
            for start in 0..successors.len() {
                let mut node = Some(start);
                while let Some(new) = node.filter(|&node| walks[node] == usize::MAX) {
                    walks[new] = start;
                    node = next(new);
                }
                if let Some(again) = node.filter(|&node| walks[node] == start) {
                    cycles += 1;
                    (2..=cycles).take(1).for_each(|_| fault(1, Some(successors[again]), Wish::Other));
                }
            }
        }
        Global::Disjunctive(Disjunctive { starts, durations, is_strict }) => {
            let tasks = starts
                .iter()
                .zip(durations)
                .map(|(&start, &duration)| (value(start), value(duration), start, duration));
            let mut latest: Option<(i64, View, View)> = None;
            for (time, length, start, duration) in
                tasks.filter(|task| *is_strict || task.1 > 0).sorted_unstable_by_key(|task| (task.0, task.1))
            {
                if let Some((end, other, its_duration)) = latest.filter(|latest| latest.0 > time) {
                    fault((end - time).min(length.max(1)), Some(start), Wish::By(end - time));
                    fault(0, Some(other), Wish::By(time - end));
                    fault(0, Some(other), Wish::by(time + length - value(other)));
                    [duration, its_duration]
                        .into_iter()
                        .filter(|view| view.node > 0)
                        .for_each(|view| fault(0, Some(view), Wish::by(-value(view))));
                }
                if latest.is_none_or(|latest| latest.0 < time + length) {
                    latest = Some((time + length, start, duration));
                }
            }
        }
        Global::Cumulative(Cumulative { tasks, capacity }) => {
            let busy = tasks.iter().filter(|task| value(task.duration) > 0 && value(task.demand) > 0);
            let events = busy.flat_map(|task| {
                let (start, demand) = (value(task.start), value(task.demand));
                [(start, demand, task), (start + value(task.duration), -demand, task)]
            });
            let mut excess = -value(*capacity).max(0);
            for ((time, change, task), (next, next_change, other)) in
                events.sorted_unstable_by_key(|event| (event.0, event.1)).tuple_windows()
            {
                excess = excess.saturating_add(change);
                if excess > 0 && next > time {
                    fault(excess.saturating_mul(next - time), Some(task.start), Wish::By(next - time));
                    fault(
                        0,
                        Some(other.start),
                        if next_change < 0 { Wish::By(time - next) } else { Wish::Other },
                    );
                    let amounts =
                        [(task.duration, -value(task.duration)), (task.demand, -excess), (*capacity, excess)];
                    amounts
                        .into_iter()
                        .filter(|amount| amount.0.node > 0)
                        .for_each(|(view, change)| fault(0, Some(view), Wish::by(change)));
                }
            }
        }
        Global::Table(Table { tuple, rows }) => {
            let values = tuple.iter().map(|&cell| value(cell)).collect_vec();
            let misses = |row: &&Vec<i64>| row.iter().zip(&values).filter(|(a, b)| a != b).count();
            let Some(nearest) = rows.iter().min_by_key(misses) else { return fault(1, None, Wish::Other) };
            for (&cell, &wanted) in
                tuple.iter().zip(nearest).filter(|&(&cell, &wanted)| value(cell) != wanted)
            {
                fault(1, Some(cell), Wish::By(wanted.saturating_sub(value(cell))));
            }
        }
        Global::Regular(Regular { word, automaton }) => {
            // A letter that leads nowhere is read as any other. The transitions are sorted.
            let steps = |from: i64| {
                let start = automaton.transitions.partition_point(|step| step.from < from);
                automaton.transitions[start..].iter().take_while(move |step| step.from == from)
            };
            let (mut states, mut next) = (vec![automaton.start], Vec::new());
            for (position, &letter) in word.iter().enumerate() {
                let open = || states.iter().flat_map(|&from| steps(from));
                next.extend(open().filter(|step| step.letter == value(letter)).map(|step| step.to));
                if next.is_empty() {
                    fault(1, Some(letter), Wish::Other);
                    fault(0, Some(word[position.saturating_sub(1)]), Wish::Other);
                    next.extend(open().map(|step| step.to));
                }
                next.sort_unstable();
                next.dedup();
                states.clear();
                std::mem::swap(&mut states, &mut next);
            }
            if !states.iter().any(|state| automaton.accepting.contains(state)) {
                fault(1, None, Wish::Other);
            }
        }
        _ if global.map(|&argument| value(argument)).holds() => {}
        _ => fault(1, None, Wish::Other),
    }
}
