//! Holds the grounder against the source checker, with no encoder or solver between them.

mod constructs;
mod exhaustive;
mod random;
mod symmetry;

use std::collections::BTreeMap;

use itertools::Itertools;

use super::{Data, Instance, Program};
use crate::board::{Mark, Square};
use crate::control::Control;
use crate::error::ErrorKind;
use crate::front_end::FrontEnd;
use crate::model::{Array, Constraint, Indices, Relation, Role};
use exhaustive::Search;

fn instance(source: &str) -> Instance {
    Instance::new(Program::parse("test.qc", source).unwrap(), Data::new()).unwrap()
}

/// `None` if its objective has a fixed index out of range, or the like.
fn random_instance(source: &str) -> Option<Instance> {
    let instance = Instance::new(Program::parse("test.qc", source).unwrap(), Data::new());
    instance.inspect_err(|error| assert_eq!(error.kind(), ErrorKind::Input, "{source}")).ok()
}

fn builtin(name: &str, n: i64) -> Instance {
    let mut data = Data::new();
    data.set_integer("n", n);
    Instance::new(Program::builtin(name).unwrap(), data).unwrap()
}

/// The declared values of each solution, with its objective, as the checker sees them.
fn checked_solutions(instance: &Instance, template: &[Array]) -> BTreeMap<Vec<i64>, Option<i64>> {
    let ranges = template.iter().flat_map(|array| {
        let (min, max) = array.domain.bounds();
        std::iter::repeat_n(min..=max, array.values.len())
    });
    let solution = |values: Vec<i64>| {
        let mut rest = values.iter().copied();
        let fill = |array: &Array| Array {
            values: rest.by_ref().take(array.values.len()).collect(),
            ..array.clone()
        };
        match instance.check(template.iter().map(fill).collect()) {
            Ok(solution) => Some((values, solution.objective())),
            Err(error) if error.kind() == ErrorKind::Solver => None,
            Err(error) => panic!("the checker refuses what the grounder took: {error}"),
        }
    };
    ranges.multi_cartesian_product().filter_map(solution).collect()
}

#[test]
fn the_grounder_and_the_checker_agree_on_random_programs() {
    let seeds = crate::model::random::seeds(1500);
    let cases = seeds.end - seeds.start;
    let (mut grounded, mut undecided) = (0, 0);
    for seed in seeds {
        let source = random::program(&random::LINEAR, seed);
        let Some(instance) = random_instance(&source) else { continue };
        let Ok(model) = instance.ground(false, &Control::new()) else { continue };
        let search = Search::new(&model, |_| true);
        if !search.is_small() {
            continue;
        }
        grounded += 1;
        let expected = checked_solutions(&instance, &search.template());
        assert_eq!(search.solutions(), expected, "seed {seed}:\n{source}");

        let everything = Search::new(&model, |label| label.name.is_empty()).solutions().len();
        assert_eq!(
            everything,
            random::LINEAR.assignments,
            "a definition rules something out; seed {seed}:\n{source}"
        );
        undecided += u64::from((1..everything).contains(&expected.len()));
    }
    assert!(
        grounded > cases / 2 && undecided > cases / 4,
        "{grounded} grounded, {undecided} of them telling"
    );
}

#[test]
fn queens_is_the_textbook_model() {
    let model = builtin("queens", 8).ground(false, &Control::new()).unwrap();
    let block = model.variables.blocks().exactly_one().ok().unwrap();
    assert_eq!(
        (block.name.as_str(), block.role, &block.indices),
        ("q", Role::Shown, &Indices::Grid(vec![(1, 8); 2]))
    );
    let mut lines = 0;
    let count_lines = &mut |_: crate::model::Label<'_>, constraint: Constraint<'_>| {
        lines += 1;
        match constraint {
            Constraint::Count { lits, relation: Relation::AtMost | Relation::Exactly, bound: 1 } => {
                assert!(lits.iter().all(|lit| lit.is_positive()));
            }
            Constraint::Clause([a, b]) => assert!(!a.is_positive() && !b.is_positive()),
            other => panic!("{other:?} is no line"),
        }
        Ok(())
    };
    model.replay(count_lines).unwrap();
    assert_eq!(lines, 2 * 8 + 2 * 13);
}

#[test]
fn a_constraint_is_labelled_with_the_indices_around_it() {
    let source = "var b[1..3]: bool
        constraint pair: forall(i in 1..2) b[i] and forall(j in i + 1..3) exists(k in {i, j}) not b[k]
        constraint all: exists(i in 1..3) b[i]";
    let mut labels = Vec::new();
    let model = instance(source).ground(false, &Control::new()).unwrap();
    let note = &mut |label: crate::model::Label<'_>, _: Constraint<'_>| {
        labels.push(label.to_string());
        Ok(())
    };
    model.replay(note).unwrap();
    assert_eq!(labels, ["pair 1", "pair 1, 2", "pair 1, 3", "pair 2", "pair 2, 3", "all"]);
}

#[test]
fn every_built_in_model_grounds() {
    for (name, summary) in Program::builtins() {
        assert!(!summary.is_empty() && !summary.starts_with('#'), "{name}");
        let instance = Instance::new(Program::builtin(name).unwrap(), Data::new()).unwrap();
        instance.ground(true, &Control::new()).unwrap();
    }
}

#[test]
fn the_checker_trusts_nothing_about_an_answer() {
    let instance = instance("var x[1..2]: 0..5  helper h: bool  constraint rising: x[1] < x[2] and h");
    let array = |name: &str, indices, values: &[i64]| Array {
        name: name.to_owned(),
        domain: crate::model::Domain::Integer { min: -9, max: 9 },
        indices,
        values: values.to_vec(),
    };
    let listed = |tuples: &[i64]| Indices::Listed { arity: 1, tuples: tuples.to_vec().into() };
    let check = |x: Array| instance.check(vec![array("h", Indices::Grid(vec![]), &[1]), x]);

    let solution = check(array("x", listed(&[2, 1]), &[4, 3])).unwrap();
    assert!(solution.values("h").is_none() && solution.values("x").is_some());
    for (x, complaint) in [
        (array("x", listed(&[1, 2]), &[4, 3]), "the constraint `rising` is broken"),
        (array("x", listed(&[1, 2]), &[4, 6]), "`x[2]` is 6, outside 0..5"),
        (array("x", listed(&[1, 1]), &[1, 2]), "`x[1]` has two values"),
        (array("x", listed(&[1, 3]), &[1, 2]), "`x[3]` is not a variable"),
        (array("x", listed(&[1]), &[1]), "`x` has 1 values, and needs 2"),
        (array("y", listed(&[1, 2]), &[1, 2]), "values for `x`"),
    ] {
        let error = check(x).unwrap_err();
        assert!(error.kind() == ErrorKind::Solver && error.to_string().contains(complaint), "{error}");
    }
}

/// An answer for a model with one variable.
fn answer(instance: &Instance, values: &[i64]) -> Vec<Array> {
    let model = instance.ground(false, &Control::new()).unwrap();
    let array = Search::new(&model, |_| true).template().remove(0);
    vec![Array { values: values.to_vec(), ..array }]
}

#[test]
fn pins_and_blocked_squares_are_checked_and_drawn() {
    let source = "var x[0..1, 0..1]: 0..2
        draw(r, c in 0..1): queen if x[r, c] == 1, rival if x[r, c] == 2, region = 7 * r";
    let instance = instance(source).with_pins([(1, 2)]).unwrap().with_blocked([(2, 2)]).unwrap();
    let check = |values| instance.check(answer(&instance, values));
    assert!(check(&[0, 2, 0, 0]).unwrap_err().to_string().contains("pinned square 1,2"));
    assert!(check(&[0, 1, 0, 2]).unwrap_err().to_string().contains("blocked square 2,2"));

    let solution = check(&[0, 1, 2, 0]).unwrap();
    assert_eq!(solution.queens().collect_vec(), [Square::new(1, 2)]);
    let cells = instance.pictures(Some(&solution)).unwrap().remove(0).cells;
    let expected =
        [(Mark::Empty, false, 0), (Mark::Queen, true, 0), (Mark::Rival, false, 1), (Mark::Blocked, false, 1)];
    assert_eq!(
        cells.iter().map(|cell| (cell.mark, cell.pinned, cell.region.unwrap())).collect_vec(),
        expected
    );
}

#[test]
fn each_layer_is_a_picture() {
    let instance =
        instance("var x[1..2, 1..2]: 0..9  draw(day in 1..2, r in 1..1, c in 1..2): number = x[day, c]");
    let solution = instance.check(answer(&instance, &[5, 6, 7, 8])).unwrap();
    let [_, second] = &instance.pictures(Some(&solution)).unwrap()[..] else { panic!("there are two days") };
    assert_eq!((second.title.as_deref(), second.rows, second.columns), (Some("day 2"), 1, 2));
    assert_eq!(second.cells[1].mark, Mark::Number(8));
    assert!(solution.placement().is_none() && instance.board().is_none());
}
