//! Verdicts against brute force, on right formulas and on ones with a clause dropped or changed.

use std::collections::BTreeSet;

use itertools::Itertools;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Rng;

use super::*;
use crate::encode::Card;
use crate::{Data, Instance, Problem, Program};

fn formula(clauses: &[Vec<i32>], shown: &[i32]) -> Dimacs {
    let variables = clauses.iter().flatten().chain(shown).map(|lit| lit.abs()).max().unwrap_or(0);
    let lines = clauses.iter().map(|clause| format!("{} 0\n", clause.iter().join(" "))).join("");
    let text = format!("c p show {} 0\np cnf {variables} {}\n{lines}", shown.iter().join(" "), clauses.len());
    Dimacs::parse("mine.cnf", text).unwrap()
}

/// The true variables among `shown` in each model, by splitting on the shortest clause once those are all set.
fn models(clauses: &[Vec<i32>], shown: &[i32]) -> BTreeSet<Vec<i32>> {
    let assume = |lit: i32| {
        let unmet = clauses.iter().filter(|clause| !clause.contains(&lit));
        unmet.map(|clause| clause.iter().copied().filter(|&other| other != -lit).collect()).collect_vec()
    };
    match (clauses.iter().min_by_key(|clause| clause.len()).map(|clause| &clause[..]), shown) {
        (Some([]), _) => BTreeSet::new(),
        (Some(&[unit]), _) if !shown.contains(&unit.abs()) => models(&assume(unit), shown),
        (_, [rest @ .., last]) => {
            let with = models(&assume(*last), rest).into_iter().map(|on| [on, vec![*last]].concat());
            with.chain(models(&assume(-last), rest)).collect()
        }
        (Some(&[lit, ..]), []) => [lit, -lit]
            .iter()
            .map(|&lit| models(&assume(lit), &[]))
            .find(|found| !found.is_empty())
            .unwrap_or_default(),
        (None, []) => BTreeSet::from([Vec::new()]),
    }
}

fn assert_marks_mutants(subject: Subject<'_>, encodings: &[Encoding]) {
    let mut verdicts = Vec::new();
    for (seed, &encoding) in (0..32).zip(encodings.iter().cycle()) {
        let rng = &mut Rng::seed_from_u64(seed);
        let Listing { shown, constraints, .. } =
            Export::new(Format::Dimacs).encoding(encoding).listing(subject).unwrap();
        let mut clauses = constraints.into_iter().flat_map(|constraint| constraint.clauses).collect_vec();
        let right = models(&clauses, &shown);
        for _ in 0..[0, 1, 2, 12][rng.random_range(0..4)] {
            let position = rng.random_range(0..clauses.len());
            match rng.random_range(0..8) {
                0 => clauses[position][0] *= -1,
                _ => drop(clauses.swap_remove(position)),
            }
        }
        let own = models(&clauses, &shown);
        let marking =
            mark(&formula(&clauses, &shown), subject, Convention::default(), &Control::new()).unwrap();
        let example = marking.counterexample.unwrap_or_default();
        let is_true = match marking.verdict {
            Verdict::Right => own == right,
            Verdict::AllowsTooMuch => own.contains(&example.variables) && !right.contains(&example.variables),
            _ => {
                let values =
                    shown.iter().map(|&lit| vec![if example.variables.contains(&lit) { lit } else { -lit }]);
                let blamed = example.clauses.iter().map(|clause| clauses[clause.line - 3].clone());
                right.contains(&example.variables)
                    && models(&blamed.chain(values).collect_vec(), &shown).is_empty()
            }
        };
        assert!(is_true, "seed {seed}: {}", marking.verdict);
        verdicts.push(marking.verdict);
    }
    assert_eq!(verdicts.iter().unique().count(), 3);
}

#[test]
fn a_board_is_marked_as_brute_force_would() {
    let board = Problem::new(4).unwrap().with_blocked([(1, 1)]).unwrap();
    assert_marks_mutants(
        (&board).into(),
        &Amo::ALL.iter().map(|&amo| Encoding::new().amo(amo)).collect_vec(),
    );
}

#[test]
fn a_model_is_marked_as_brute_force_would() {
    let source = "var b[1..9]: bool  var x: 2..4  constraint some: (sum(i in 1..9) b[i]) == x";
    let model = Instance::new(Program::parse("counted", source).unwrap(), Data::new()).unwrap();
    let encodings =
        [Card::Sequential, Card::Totalizer].map(|card| Encoding::new().card(card).int(IntEncoding::Direct));
    assert_marks_mutants((&model).into(), &encodings);
}

/// Its rows have at most one queen only by counting.
#[test]
fn the_textbook_formula_is_right_at_a_size_that_search_cannot_show() {
    let board = Problem::new(20).unwrap();
    let listing =
        Export::new(Format::Dimacs).encoding(Encoding::new().amo(Amo::Pairwise)).listing(&board).unwrap();
    let clauses = listing.constraints.iter().flat_map(|line| match line.name.split(' ').next() {
        Some("row") => &line.clauses[..1],
        Some("col") => &line.clauses[1..],
        _ => &line.clauses,
    });
    let textbook = formula(&clauses.cloned().collect_vec(), &listing.shown);
    assert_eq!(
        mark(&textbook, &board, Convention::default(), &Control::new()).unwrap().verdict,
        Verdict::Right
    );
    let stopped = Control::new();
    stopped.cancel();
    assert_eq!(mark(&textbook, &board, Convention::default(), &stopped).unwrap().verdict, Verdict::Unknown);
}
