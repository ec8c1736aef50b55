//! Breaking symmetry keeps one solution of each orbit, and a false symmetry is refused.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::exhaustive::Search;
use super::{builtin, instance, random};
use crate::control::Control;
use crate::lang::Instance;

fn count(instance: &Instance, break_symmetry: bool) -> usize {
    let model = instance.ground(break_symmetry, &Control::new()).unwrap();
    Search::new(&model, |_| true).solutions().len()
}

fn refusal(source: &str) -> String {
    instance(source).ground(true, &Control::new()).unwrap_err().to_string()
}

#[test]
fn one_solution_of_each_orbit_remains() {
    for (n, orbits) in [(1, 1), (4, 1), (5, 2)] {
        assert_eq!(count(&builtin("queens-permutation", n), true), orbits);
    }
    // Necklaces of six beads in two colours, then bracelets, then with the colours exchanged too.
    let mut source = "var b[0..5]: bool".to_owned();
    for (moves, orbits) in [("b[(i + 1) mod 6]", 14), ("b[5 - i]", 13), ("not b[i]", 8)] {
        source += &format!("\nsymmetry s(i in 0..5): b[i] -> {moves}");
        assert_eq!((count(&instance(&source), false), count(&instance(&source), true)), (64, orbits));
    }
    let with_pairs = source.replace(": bool", ": bool  helper same[i in 0..5] = b[i] iff b[(i + 1) mod 6]");
    assert_eq!((count(&instance(&with_pairs), false), count(&instance(&with_pairs), true)), (64, 8));
    let multisets = "var x[1..3]: 1..4
        symmetry swap: x[1] -> x[2], x[2] -> x[1]
        symmetry turn(i in 1..3): x[i] -> x[i mod 3 + 1]";
    assert_eq!(count(&instance(multisets), true), 20);
}

#[test]
fn pins_and_blocked_squares_leave_a_subgroup() {
    let queens = || builtin("queens-permutation", 5);
    let corner = queens().with_pins([(1, 1)]).unwrap();
    assert_eq!((count(&corner, false), count(&corner, true)), (2, 1));
    let lopsided = queens().with_pins([(1, 2)]).unwrap();
    assert_eq!((count(&lopsided, false), count(&lopsided, true)), (2, 2));
    let centre = queens().with_blocked([(3, 3)]).unwrap();
    assert_eq!((count(&centre, false), count(&centre, true)), (8, 1));
}

#[test]
fn a_false_symmetry_is_refused() {
    let declarations = "var b[1..3]: bool  helper h: bool  symmetry flip(i in 1..3): b[i] -> b[4 - i]\n";
    for (rest, upset) in [
        ("constraint first: b[1] or b[2]", "the constraint `first`"),
        ("constraint any: b[1] or h  constraint other: b[3] or not h  constraint on: h", "the constraint"),
        ("maximize 2 * b[1] + b[3]", "the objective"),
    ] {
        let message = refusal(&format!("{declarations}{rest}"));
        assert!(message.contains("`flip` is not a symmetry") && message.contains(upset), "{message}");
    }
    assert!(refusal("var b[1..2]: bool  symmetry s: b[1] -> b[2]").contains("moves two things to one place"));
    assert!(refusal("var b[1..2]: bool  symmetry s(i in 1..2): b[1] -> b[i]").contains("two places"));
    let mixed = "var x: 1..2  var y: 1..2  symmetry s: x == 1 -> y == 1, y == 1 -> x == 1";
    assert!(refusal(mixed).contains("the values that a variable can take"));
}

/// Exchanging `x` and `y` turns the one circuit into two cycles, though each node keeps its literals.
#[test]
fn edges_that_share_a_literal_are_told_apart() {
    let source =
        "var x: {1, 3}  var y: {1, 3}  constraint tour: circuit([2, x, 4, y])  symmetry s: x -> y, y -> x";
    assert!(refusal(source).contains("the constraint `tour`"));
}

/// The symmetry exchanges `b[1]` with `b[3]`, and `x[1]` with `x[3]`.
#[test]
fn a_symmetry_that_is_accepted_is_true() {
    let (mut accepted, mut refused) = (0, 0);
    for seed in 0..400 {
        let source = random::program(&random::LINEAR, seed)
            + "\nsymmetry s(i in {1, 3}): b[i] -> b[4 - i], x[i] -> x[4 - i]";
        let Some(instance) = super::random_instance(&source) else { continue };
        let solutions = |break_symmetry| {
            let model = instance.ground(break_symmetry, &Control::new()).ok()?;
            let shown = |values: Vec<i64>| [values[0], values[1], values[2], values[4], values[5]];
            Some(Search::new(&model, |_| true).solutions().into_keys().map(shown).collect::<BTreeSet<_>>())
        };
        let Some(all) = solutions(false) else { continue };
        let Some(leaders) = solutions(true) else {
            refused += 1;
            continue;
        };
        let orbits = leaders
            .iter()
            .flat_map(|&[a, b, c, x, y]| [[a, b, c, x, y], [c, b, a, y, x]].into_iter().dedup());
        assert_eq!(orbits.sorted().collect_vec(), all.into_iter().collect_vec(), "seed {seed}:\n{source}");
        accepted += 1;
    }
    assert!(accepted > 50 && refused > 50, "{accepted} accepted, {refused} refused");
}
