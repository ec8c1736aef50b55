//! Selectors against models that are built anew, and instances and repairs against brute force.

use std::cell::RefCell;

use itertools::{Itertools, iproduct};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Rng;

use super::Argument;
use super::groups::Groups;
use super::oracle::Verdict;
use crate::board::{Line, Square};
use crate::explanation::{Conflict, Explanation, Part};
use crate::model::{Label, Model};
use crate::{Condition, Control, Data, Instance, Options, Problem, Program, Solver};

fn conflict_of<'s>(subject: impl Into<crate::Subject<'s>>, options: &Options) -> Conflict {
    match crate::explain(subject, options).unwrap() {
        Explanation::Conflict(conflict) => conflict,
        other => panic!("{other:?}"),
    }
}

/// Five constraints, named by their numbers, which between them use every kind that a model has.
fn random_model(rng: &mut Rng) -> Model {
    let mut model = crate::Model::new();
    let (x, b) = (model.integers("x", 4, 0..=3).unwrap(), model.booleans("b", 3).unwrap());
    for name in 0..5 {
        let [i, j, k] = [4, 4, 3].map(|end| rng.random_range(0..end));
        let condition = match rng.random_range(0..9) {
            0 => Condition::circuit(&x),
            1 => Condition::circuit(&x[..3]),
            2 => Condition::all_different(&x[k..]),
            3 => Condition::all_different([x[0] + 0, x[1] + 1, x[j] - 1]),
            4 => x[i].equals(j as i64) & x[j].equals(i as i64),
            5 => b[k].iff((x[i] + x[j]).at_most(2)),
            6 => b[k].implies((x[i] + x[j] + x[k]).differs_from(4)) & (b[0] + b[1] + b[2]).equals(2),
            7 => x[i].one_of([0, 3]) & !b[k],
            _ => (x[i] * x[j]).equals(k as i64 + 1) | b[k] & x[k].equals(1),
        };
        model.require(&name.to_string(), condition).unwrap();
    }
    model.ground(&Control::new()).unwrap().into_owned()
}

#[test]
fn selectors_give_the_verdicts_of_the_constraints_alone() {
    let group_of = |label: Label<'_>| label.name.parse::<usize>().ok();
    for (seed, solver) in (0..30).zip([Solver::Cadical, Solver::Varisat].into_iter().cycle()) {
        let model = random_model(&mut Rng::seed_from_u64(seed));
        let is_solvable = |members: &[usize]| {
            let alone = model.filtered(|label| group_of(label).is_none_or(|group| members.contains(&group)));
            let answer =
                crate::solve(&crate::Model::of(alone.unwrap()), &Options::new().solver(Solver::Cadical));
            answer.unwrap().solution().is_some()
        };
        let mut groups = Groups::new(model.clone(), group_of, Options::new().solver(solver)).unwrap();
        for members in (0..5).powerset() {
            let agrees = match groups.ask(&members).unwrap() {
                Verdict::Solvable(_) => is_solvable(&members),
                Verdict::Refuted(core, _) => {
                    core.iter().all(|group| members.contains(group)) && !is_solvable(&core)
                }
            };
            assert!(agrees, "seed {seed}, {members:?}");
        }
    }
}

#[test]
fn every_solver_names_a_minimal_set_of_instances() {
    const SOURCE: &str = "param edge = [[0]]\nvar x[1..6]: bool\n\
        constraint apart: forall(a, b in 1..6 where edge[a, b] == 1) not (x[a] and x[b])\n\
        constraint some: forall(a in {1, 3, 5}) x[a] or x[a + 1]";
    let mut refuted = 0;
    for (seed, solver) in (0..24).zip([Solver::Auto, Solver::Varisat, Solver::Microlp].into_iter().cycle()) {
        let rng = &mut Rng::seed_from_u64(seed);
        let edges = (0..6).map(|a| (0..6).map(|b| u8::from(a < b && rng.random_bool(0.7))).collect_vec());
        let mut data = Data::new();
        data.define(&format!("edge={:?}", edges.collect_vec())).unwrap();
        let instance = Instance::new(Program::parse("pairs", SOURCE).unwrap(), data).unwrap();
        let Explanation::Conflict(conflict) =
            crate::explain(&instance, &Options::new().solver(solver)).unwrap()
        else {
            continue;
        };
        let is_solvable_without = |spared: Option<usize>| {
            (0..128).any(|set: i64| {
                let is_on = |at: i64| set >> at & 1 == 1;
                conflict.instances.iter().enumerate().all(|(at, instance)| match instance.index[..] {
                    _ if Some(at) == spared => true,
                    [a, b] => !(is_on(a) && is_on(b)),
                    _ => is_on(instance.index[0]) || is_on(instance.index[0] + 1),
                })
            })
        };
        assert_eq!(conflict.parts, ["apart", "some"].map(|name| Part::Constraint(name.to_owned())));
        assert!(conflict.are_instances_minimal && !is_solvable_without(None), "seed {seed}");
        assert!((0..conflict.instances.len()).all(|at| is_solvable_without(Some(at))), "seed {seed}");
        refuted += 1;
    }
    assert!(refuted >= 10, "{refuted}");
}

#[test]
fn a_model_has_the_repairs_of_the_same_board() {
    let mut data = Data::new();
    data.define("n=6").unwrap();
    let queens = Instance::new(Program::builtin("queens").unwrap(), data).unwrap();
    for (seed, solver) in (0..12).zip([Solver::Auto, Solver::Varisat, Solver::Backtrack].into_iter().cycle())
    {
        let rng = &mut Rng::seed_from_u64(seed);
        let pins =
            iproduct!(1..=6, 1..=6).filter(|&square| square == (1, 1) || rng.random_bool(0.12)).collect_vec();
        let options = Options::new().solver(solver);
        let board = conflict_of(&Problem::new(6).unwrap().with_pins(pins.clone()).unwrap(), &options);
        let model = conflict_of(&queens.clone().with_pins(pins).unwrap(), &options).repair.unwrap();
        assert_eq!(model.lifted.len(), board.repair.unwrap().lifted.len(), "seed {seed}");
        assert_eq!(model.solution.queens().count(), 6);
    }
}

#[test]
fn a_repair_that_is_cut_short_is_kept_apart_from_the_fewest() {
    let problem = Problem::new(12).unwrap().with_pins((1..=8).map(|line| (line, line))).unwrap();
    let (control, first) = (Control::new(), RefCell::new(None));
    let stopped = crate::explanation::explain_with_progress(
        &problem,
        &Options::new().control(control.clone()),
        |so_far| {
            if let Explanation::Conflict(Conflict { repair_so_far: Some(repair), .. }) = so_far {
                first.replace(Some(repair.lifted));
                control.cancel();
            }
        },
    );
    let Explanation::Conflict(conflict) = stopped.unwrap() else { panic!("the pins attack each other") };
    assert!(conflict.is_minimal && conflict.was_stopped && conflict.repair.is_none());
    let repair = conflict.repair_so_far.unwrap();
    assert_eq!(Some(&repair.lifted), first.borrow().as_ref());
    let mut kept = problem.pins().iter().filter(|&&pin| !repair.lifted.contains(&Part::Pin(pin)));
    assert!(kept.all(|pin| repair.solution.queens().contains(pin)) && repair.solution.queens().count() == 12);
    let finished = conflict_of(&problem, &Options::new());
    assert_eq!((finished.repair.unwrap().lifted.len(), finished.repair_so_far.is_none()), (7, true));
}

#[test]
fn a_large_board_gets_the_fewest_by_hitting_sets() {
    // Two corners of the rectangle must go, and one of the last pair.
    let pins = [(1, 5), (1, 1), (9, 1), (9, 5), (20, 33), (20, 47)];
    let repair = conflict_of(&Problem::new(70).unwrap().with_pins(pins).unwrap(), &Options::new()).repair;
    assert_eq!(repair.unwrap().lifted.len(), 3);
}

#[test]
fn a_global_is_narrowed_to_the_tasks_at_fault() {
    let source = "let length = [1, 4, 1, 4, 1]  var start[1..5]: 0..9\n\
        constraint machine: disjunctive(start, length)  constraint early: start[2] + start[4] <= 3";
    let instance = Instance::new(Program::parse("tasks", source).unwrap(), Data::new()).unwrap();
    let conflict = conflict_of(&instance, &Options::new());
    let [blamed] = &conflict.members[..] else { panic!("{conflict:?}") };
    assert_eq!((&blamed.instance.name[..], blamed.kind), ("machine", "task"));
    assert_eq!(blamed.members, ["start[2]", "start[4]"]);
}

#[test]
fn every_step_of_an_argument_holds() {
    fn assert_holds(argument: &Argument, problem: &Problem, mut queens: Vec<Square>) {
        let free = |line: Line, queens: &[Square]| {
            assert!(queens.iter().all(|queen| !Line::through(*queen).contains(&line)));
            let is_free =
                |square: &Square| queens.iter().all(|&queen| Line::shared_by(queen, *square).is_none());
            line.squares(problem.n()).into_iter().filter(is_free).collect_vec()
        };
        for forced in &argument.forced {
            assert_eq!(free(forced.line, &queens), [forced.square]);
            queens.push(forced.square);
        }
        assert_eq!(free(argument.line, &queens), argument.cases.iter().map(|case| case.square).collect_vec());
        for case in &argument.cases {
            assert_holds(&case.argument, problem, [&queens[..], &[case.square]].concat());
        }
    }
    let mut argued = 0;
    for (n, row, col) in iproduct!(4..=7, 2..=4, 1..=4) {
        let problem = Problem::new(n).unwrap().with_pins([(1, 1), (row, col)]).unwrap();
        if let Some(argument) = super::argument::find(&problem) {
            assert_holds(&argument, &problem, problem.pins().to_vec());
            argued += 1;
        }
    }
    assert!(argued >= 10, "{argued}");
}
