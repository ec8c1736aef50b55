//! Every reason, learned clause, solution and core is held against brute force. `QUEENC_CASES` lengthens the runs.

mod rules;

use itertools::Itertools;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::trail::Reason;
use crate::{Bound, Dive, Phase, Signed, Solver, Status, Task, ValueChoice, VariableChoice, Verdict};
use rules::{KINDS, Maker, Meaning, holds, value};

fn cases(usual: u64) -> std::ops::Range<u64> {
    let Ok(cases) = std::env::var("QUEENC_CASES") else { return 0..usual };
    let (first, end) = cases.split_once("..").unwrap_or(("0", &cases));
    first.parse().unwrap()..end.parse().unwrap()
}

fn maker(seed: u64) -> Maker {
    let (mut solver, mut random) = (Solver::new(seed), Xoshiro256PlusPlus::seed_from_u64(seed));
    let mut ranges = vec![(0, 1); 2];
    let widths: &[i64] = [&[3, 3, 3, 3, 3][..], &[4, 4, 5, 4], &[2, 5, 22]][seed as usize / KINDS % 3];
    ranges.extend(
        widths
            .iter()
            .map(|width| (random.random_range(-2..=1), width))
            .map(|(min, width)| (min, min + width)),
    );
    let variables = ranges.into_iter().map(|(min, max)| (solver.variable(min, max), min, max)).collect();
    Maker { solver, random, variables, equalities: Vec::new() }
}

/// A value for each variable whose meaning the test knows, and else [`i64::MAX`].
fn solutions(maker: &Maker, meanings: &[Meaning]) -> Vec<Vec<i64>> {
    let points = maker.variables.iter().map(|&(_, min, max)| min..=max).multi_cartesian_product();
    let complete = |point: Vec<i64>| {
        let mut values = [vec![0], point].concat();
        values.resize(maker.solver.trail().variables(), i64::MAX);
        for &(bound, term, wanted) in &maker.equalities {
            values[bound.of.variable()] = (value(&values, term) == wanted).into();
        }
        values
    };
    points.map(complete).filter(|values| meanings.iter().all(|meaning| meaning(values))).collect()
}

/// The solver's own Booleans, such as those for orders, get the values that it finds for each solution.
fn completed(maker: &Maker, solutions: Vec<Vec<i64>>) -> Vec<Vec<i64>> {
    let mut solver = maker.solver.clone();
    let complete = |mut values: Vec<i64>| {
        assert_eq!(
            solver.solve(&fixing(maker, &values), u64::MAX),
            Verdict::Satisfiable,
            "it loses {values:?}"
        );
        for (variable, value) in values.iter_mut().enumerate().filter(|entry| *entry.1 == i64::MAX) {
            *value = solver.trail().lower(Signed::positive(variable));
        }
        values
    };
    solutions.into_iter().map(complete).collect()
}

fn fixing(maker: &Maker, values: &[i64]) -> Vec<Bound> {
    let sides = maker.variables.iter().flat_map(|&(of, ..)| [of, -of]);
    sides.map(|of| of.at_least(value(values, of))).collect()
}

fn assert_implied(clause: &[Bound], solutions: &[Vec<i64>], seed: u64) {
    let broken = solutions.iter().find(|values| !clause.iter().any(|&bound| holds(values, bound)));
    assert!(broken.is_none(), "seed {seed}: {clause:?} rules out {broken:?}");
}

#[test]
fn every_reason_follows_from_its_constraint_alone() {
    let mut checked = [0; KINDS];
    for seed in cases(520) {
        let (mut maker, kind) = (maker(seed), seed as usize % KINDS);
        let meaning = [maker.post(kind)];
        let decisions = (0..60).map(|_| maker.bound()).collect_vec();
        let solutions = completed(&maker, solutions(&maker, &meaning));
        let Maker { solver, random, .. } = &mut maker;
        if solver.settle(u64::MAX).ok() != Some(Status::Stable) {
            assert!(solutions.is_empty(), "seed {seed}");
            continue;
        }
        for decision in decisions {
            if !solver.trail.is_open(decision) {
                solver.backjump(random.random_range(0..=2 * solver.trail.level()));
                continue;
            }
            solver.decide(decision);
            let first = solver.trail.events.len();
            let has_failed = solver.settle(u64::MAX).is_err();
            let events = solver.trail.events[first..].iter().map(|event| {
                (event.of.at_least(random.random_range(event.previous + 1..=event.least)), event.reason)
            });
            let failure = solver.trail.failure.filter(|_| has_failed);
            for (position, (bound, reason)) in (first..).zip(events.chain(failure).collect_vec()) {
                assert_ne!(reason, Reason::Decision);
                solver.explain(bound, reason, position);
                let because = std::mem::take(&mut solver.analysis.antecedents);
                assert!(
                    because.iter().all(|&cause| solver.trail.before(position).holds(cause)),
                    "seed {seed}"
                );
                assert_implied(
                    &because.into_iter().map(|cause| !cause).chain([bound]).collect_vec(),
                    &solutions,
                    seed,
                );
                checked[kind] += 1;
            }
            if has_failed {
                solver.backjump(random.random_range(0..solver.trail.level()));
            }
        }
    }
    assert!(checked.iter().all(|&count| count > 100), "{checked:?}");
}

fn random_phase(maker: &mut Maker) -> Phase {
    use {ValueChoice as Value, VariableChoice::*};
    let variables = [InOrder, FirstFail, AntiFirstFail, Smallest, Largest, Shuffled, Weighted];
    let values =
        [Value::Least, Value::Greatest, Value::Median, Value::Random, Value::LowerHalf, Value::UpperHalf];
    Phase {
        variables: maker.variables.iter().map(|variable| variable.0).collect(),
        variable: *variables.choose(&mut maker.random).unwrap(),
        value: *values.choose(&mut maker.random).unwrap(),
    }
}

#[test]
fn searches_agree_with_brute_force() {
    let mut learned = 0;
    for seed in cases(300) {
        let mut maker = maker(seed);
        let kinds = (0..2 + seed % 3).map(|_| maker.random.random_range(0..KINDS)).collect_vec();
        let meanings = kinds.into_iter().map(|kind| maker.post(kind)).collect_vec();
        let questions =
            (0..30).map(|round| (0..round % 5).map(|_| maker.bound()).collect_vec()).collect_vec();
        let mut solutions = completed(&maker, solutions(&maker, &meanings));
        for assumptions in questions {
            let dives = (0..seed % 2)
                .map(|_| Dive { phases: vec![random_phase(&mut maker)], share: 2.0, is_hopeful: false })
                .collect();
            maker.solver.follow(dives);
            let attempts = std::iter::repeat_with(|| maker.solver.solve(&assumptions, seed % 3));
            let verdict = { attempts }.find(|verdict| *verdict != Verdict::Paused).unwrap();
            for clause in maker.solver.analysis.learned.drain(..) {
                assert_implied(&clause, &solutions, seed);
                learned += 1;
            }
            if let Verdict::Unsatisfiable(core) = verdict {
                let is_weaker = |&(place, bound): &(usize, Bound)| {
                    bound.of == assumptions[place].of && bound <= assumptions[place]
                };
                assert!(core.iter().all(is_weaker), "seed {seed}");
                assert_implied(&core.iter().map(|member| !member.1).collect_vec(), &solutions, seed);
                continue;
            }
            let trail = maker.solver.trail();
            assert!(assumptions.iter().all(|&assumption| trail.holds(assumption)), "seed {seed}");
            let is_found =
                |values: &mut Vec<i64>| fixing(&maker, values).iter().all(|&bound| trail.holds(bound));
            let found = solutions.extract_if(.., is_found).collect_array::<1>();
            let [found] = found.expect("it is a solution");
            let other = fixing(&maker, &found).into_iter().map(|bound| !bound).collect_vec();
            maker.solver.clause(&other);
            if maker.solver.propagate(u64::MAX) == Status::Stable {
                maker.solver.clauses.reduce(&mut maker.solver.trail, seed);
            }
        }
    }
    assert!(learned > 300, "{learned}");
}

#[test]
fn what_one_solver_passes_to_another_rules_out_no_solution() {
    let mut passed = 0;
    for seed in cases(300) {
        let mut maker = maker(seed);
        let meanings = [seed as usize % KINDS, 0, 3].map(|kind| maker.post(kind));
        let bounds = (0..8).map(|_| maker.bound()).collect_vec();
        let solutions = completed(&maker, solutions(&maker, &meanings));
        let (mut other, mut shared) =
            (maker.solver.clone(), vec![i64::MIN; 2 * maker.solver.trail().variables()]);
        for bound in bounds {
            for narrowed in maker.solver.consequences(bound, u64::MAX).into_iter().flatten() {
                assert_implied(&[!bound, narrowed], &solutions, seed);
            }
        }
        maker.solver.exchange(&mut shared);
        passed += usize::from(other.exchange(&mut shared));
        for of in (0..shared.len() as u32).map(Signed) {
            assert_implied(&[of.at_least(other.trail().root(of))], &solutions, seed);
            assert!(
                other.is_refuted || other.trail().root(of) >= maker.solver.trail().root(of),
                "seed {seed}"
            );
        }
    }
    assert!(passed > 50, "{passed}");
}

/// The shortest rulers with 8 and 9 marks are 34 and 44 long (OEIS A003022). That takes restarts and reductions.
#[test]
fn finds_the_shortest_golomb_rulers() {
    for (count, shortest) in [(8, 34), (9, 44)] {
        let mut solver = Solver::new(0);
        let marks = (0..count).map(|mark| solver.variable(0, 100 * mark.min(1))).collect_vec();
        let mut distances = Vec::new();
        for [&low, &high] in marks.iter().array_combinations() {
            let distance = solver.variable(1, 100);
            for sign in [1, -1] {
                solver.inequality(&[(sign, low), (sign, distance), (-sign, high)], 0, Bound::TRUE);
            }
            distances.push(distance.into());
        }
        solver.hall_intervals(&distances, false);
        let (last, mut length) = (marks[marks.len() - 1], 0);
        while solver.solve(&[], u64::MAX) == Verdict::Satisfiable {
            length = solver.trail().lower(last);
            solver.clause(&[last.at_most(length - 1)]);
        }
        assert_eq!(length, shortest);
    }
}

#[test]
fn tasks_with_more_energy_than_there_is_room_for_are_refuted_without_search() {
    for (last_start, status) in [(96, Status::Refuted), (97, Status::Stable)] {
        let mut solver = Solver::new(0);
        let [duration, demand] = [3, 2].map(|size| Signed::ZERO + size);
        let task = |_| Task {
            start: solver.variable(0, last_start).into(),
            duration,
            demand,
            is_present: Bound::TRUE,
        };
        let tasks = (0..100).map(task).collect_vec();
        solver.cumulative(&tasks, Signed::ZERO + 6);
        assert_eq!(solver.propagate(u64::MAX), status);
    }
}

#[test]
fn bounds_do_not_creep_round_a_cycle() {
    let mut solver = Solver::new(0);
    let [x, y, z] = [(); 3].map(|()| solver.variable(0, 1 << 50));
    let (gap, when) = (solver.variable(1, 9), solver.boolean());
    solver.inequality(&[(1, x), (-1, y)], 0, when);
    solver.inequality(&[(1, y), (1, gap), (-1, z)], 0, Bound::TRUE);
    solver.inequality(&[(1, z), (-1, x)], 0, Bound::TRUE);
    assert_eq!(solver.solve(&[when], 100_000), Verdict::Unsatisfiable(vec![(0, when)]));
}

#[test]
fn a_chain_of_precedences_takes_linear_work() {
    let mut solver = Solver::new(0);
    let starts = (0..10_000).map(|_| solver.variable(0, 1 << 40)).collect_vec();
    starts.array_windows().for_each(|&[early, late]| solver.at_most(early + 3, late.into(), Bound::TRUE));
    assert_eq!(solver.solve(&[], 20_000), Verdict::Satisfiable);
    assert_eq!(solver.trail().lower(starts[9_999]), 29_997);
}
