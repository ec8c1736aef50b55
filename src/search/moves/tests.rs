use super::*;
use crate::check::check_model;
use crate::lang::{Data, Instance, Program};
use crate::model::{Int, random};
use crate::simplify::{Keep, simplify};
use crate::{Options, Outcome, Solver};

fn ground(source: &str) -> Model {
    let instance = Instance::new(Program::parse("test.qc", source).unwrap(), Data::new()).unwrap();
    instance.ground(false, &Control::new()).unwrap()
}

/// The objective of the last solution within `work`, or 0 if there is none to have. Each is checked.
fn best_of(search: &mut LocalSearch, model: &Model, mut work: u64, enough: Option<i64>) -> Option<i64> {
    let mut best = None;
    while work > 0 && !search.is_spent() && (best.is_none() || best != enough) {
        let (done, found) = search.run(work.min(500), &Control::new());
        work = work.saturating_sub(done.max(1));
        best = found.map(|found| check_model(model, found).unwrap().objective().unwrap_or(0)).or(best);
    }
    best
}

fn start(moves: Moves, model: &Model, seed: u64) -> Option<LocalSearch> {
    LocalSearch::new(moves, model, seed, &Control::new()).unwrap()
}

#[test]
fn all_that_is_found_is_a_solution_and_nearly_all_optima_are_found() {
    let (mut solvable, mut missed) = (0, Vec::new());
    for seed in random::seeds(300) {
        for model in [random::model(seed, seed % 2 == 0), random::whole_model(seed)] {
            let sign = model.objective().map_or(1, |objective| objective.sign());
            let optimum = random::solutions(&model)
                .into_values()
                .map(|value| value.unwrap_or(0))
                .min_by_key(|value| sign * value);
            let found = Moves::ALL.map(|moves| {
                let work = if moves == Moves::Violation && optimum.is_some() { 3000 } else { 100 };
                best_of(&mut start(moves, &model, seed)?, &model, work, optimum)
            });
            solvable += usize::from(optimum.is_some());
            missed.extend((found[3] != optimum).then_some(seed));
        }
    }
    assert!(20 * missed.len() <= solvable, "{missed:?} of {solvable}");
}

#[test]
fn it_fills_a_magic_square() {
    let model = ground(
        "var x[1..5, 1..5]: 1..25
        constraint distinct: all_different(r, c in 1..5) x[r, c]
        constraint sums: forall(i in 1..5) sum(j in 1..5) x[i, j] == 65 and sum(j in 1..5) x[j, i] == 65",
    );
    assert_eq!(
        best_of(&mut start(Moves::Violation, &model, 0).unwrap(), &model, 1_000_000, Some(0)),
        Some(0)
    );
}

/// Irregular data for `n` towns or tasks.
const DATA: &str = "
    let N = 1..n
    let x = list(t in N) t * t * 79 mod 101
    let y = list(t in N) t * t * t mod 97
    let far = list(a in N) list(b in N) abs(x[a] - x[b]) + abs(y[a] - y[b])
    let size = list(t in N) 1 + t * t * 37 mod 11
    let due = list(t in N) 250 + t * t * 53 mod 41 * n
";

const TOURS: [&str; 6] = [
    "var next[N]: N
    constraint tour: circuit(next)
    minimize sum(t in N) far[t, next[t]]",
    "var next[N]: N
    constraint tour: subcircuit(next) and next[1] != 1
    maximize sum(t in N) (9 * size[t] * (next[t] != t) - far[t, next[t]])",
    "var next[N]: N
    var time[t in N]: 0..due[t]
    constraint tour: circuit(next)
    constraint timed: forall(t in N) next[t] != 1 implies time[next[t]] >= time[t] + far[t, next[t]]
    minimize sum(t in N) time[t]",
    "var arc[a, b in N where a != b]: bool
    var room[t in 2..n]: 0..20 - size[t]
    constraint rounds: routes(arc, 1)
    constraint loaded: forall(a, b in 2..n where a != b) arc[a, b] implies room[b] <= room[a] - size[b]
    minimize sum(a, b in N where a != b) far[a, b] * arc[a, b]",
    "var arc[a, b in N where a != b]: bool
    var turn[2..n]: 2..n
    constraint degrees: forall(a in N) sum(b in N where b != a) arc[a, b] == 1 and sum(b in N where b != a) arc[b, a] == 1
    constraint onward: forall(a, b in 2..n where a != b) turn[a] - turn[b] + n * arc[a, b] <= n - 1
    minimize sum(a, b in N where a != b) far[a, b] * arc[a, b]",
    "var next[N]: N
    var time[t in N]: 0..due[t]
    constraint tour: circuit(next)
    constraint timed: forall(a in N, b in 2..n where a != b) next[a] == b implies time[b] >= time[a] + far[a, b]
    minimize sum(t in N) far[t, next[t]]",
];

const SCHEDULES: [&str; 4] = [
    "var start[N]: 0..12 * n
    constraint order: forall(t in 4..n where t mod 3 != 0) start[t - 3] + size[t - 3] <= start[t]
    constraint crew: cumulative(start, size, list(t in N) 1 + x[t] mod 4, 5)
    minimize max(t in N) (start[t] + size[t])",
    "var start[N]: 0..12 * n
    var late[N]: 0..12 * n
    constraint apart: forall(a, b in N where a < b) start[a] + size[a] <= start[b] or start[b] + size[b] <= start[a]
    constraint lateness: forall(t in N) late[t] >= start[t] + size[t] - y[t] * n div 30
    minimize sum(t in N) (1 + x[t] mod 5) * late[t]",
    "var start[N]: 0..12 * n
    var end[N]: 0..12 * n
    var is_fast[N]: bool
    constraint lasts: forall(t in N) end[t] == start[t] + size[t] + 4 - 4 * is_fast[t]
    constraint budget: sum(t in N) is_fast[t] <= n div 3
    constraint order: forall(t in 3..n) end[t - 2] <= start[t]
    constraint crew: cumulative(start, list(t in N) size[t] + 4 - 4 * is_fast[t], list(t in N) 2 + is_fast[t], 5)
    minimize max(t in N) end[t]",
    "var start[N]: 0..12 * n
    var on[N, 1..3]: bool
    def takes(t, m) = 1 + (size[t] * m + x[t]) mod 9
    def end(t) = start[t] + sum(m in 1..3) takes(t, m) * on[t, m]
    constraint choice: forall(t in N) sum(m in 1..3) on[t, m] == 1
    constraint order: forall(t in 2..n where t mod 3 != 1) end(t - 1) <= start[t]
    constraint machines: forall(m in 1..3) disjunctive(start, list(t in N) takes(t, m) * on[t, m])
    minimize max(t in N) end(t)",
];

/// Holds `moves` against the optimum that a complete solver proves, on the model as written and as simplified.
fn reaches_optimum(moves: Moves, n: usize, text: &str) {
    let program = Program::parse("test.qc", &format!("let n = {n}{DATA}{text}")).unwrap();
    let instance = Instance::new(program, Data::new()).unwrap();
    let answer = crate::solve(&instance, &Options::new().solver(Solver::Lcg)).unwrap();
    let Outcome::Optimal(optimum) = answer.outcome() else { panic!("{text} has no optimum") };
    let written = instance.ground(false, &Control::new()).unwrap();
    let simplified = simplify(&written, Keep::Optimum, false, &Control::new()).unwrap().unwrap().model;
    let found =
        best_of(&mut start(moves, &simplified, 0).expect(text), &simplified, 50_000, optimum.objective());
    assert_eq!(found, optimum.objective(), "{text}");
    start(moves, &written, 0)
        .into_iter()
        .for_each(|mut search| _ = best_of(&mut search, &written, 500, None));
}

#[test]
fn tours_are_found_however_they_are_written() {
    TOURS.into_iter().for_each(|text| reaches_optimum(Moves::Routes, 7, text));
}

#[test]
fn schedules_are_found_however_they_are_written() {
    SCHEDULES.into_iter().for_each(|text| reaches_optimum(Moves::Schedule, 6, text));
    reaches_optimum(Moves::Shop, 9, SCHEDULES[3]);
}

#[test]
fn a_hint_that_is_no_longer_valid_is_mended_and_mostly_kept() {
    let model = ground(&format!("let n = 40{DATA}{}\nconstraint closed: next[5] != 6", TOURS[0]));
    for moves in [Moves::Routes, Moves::Violation] {
        let mut search = start(moves, &model, 0).unwrap();
        let hinted = |town: u32| i64::from((town + 1) % 40 + 1);
        (search.stage.best, search.stage.is_news) = (None, false);
        search.hint((0..39).map(|town| (Int(town).into(), hinted(town))).collect());
        let found =
            std::iter::repeat_with(|| search.run(100, &Control::new()).1).take(100).flatten().next().unwrap();
        let kept = (0..40).filter(|&town| found.integers[town as usize] == hinted(town)).count();
        check_model(&model, found).unwrap();
        assert!(kept > 30, "{moves:?} keeps {kept}");
    }
}
