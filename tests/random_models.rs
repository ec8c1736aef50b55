//! Seeded random models built in code, on which brute force, SAT and ILP agree.

use std::cmp::Ordering::{Equal, Greater, Less};

use itertools::Itertools;
use queenc::built::Operand;
use queenc::encode::{Card, IntEncoding, Pb};
use queenc::explanation::{Explanation, Part};
use queenc::{Amo, Condition, Encoding, Expr, Model, Options, Solver};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Rng;

const BOOLEANS: usize = 4;
const INTEGERS: usize = 2;

/// A variable, negated or not, with its coefficient.
type Term = (i64, usize, bool);

struct Case {
    model: Model,
    variables: Vec<Operand>,
    /// The values of every solution, or of every optimal one.
    expected: Vec<Vec<i64>>,
}

fn sum(terms: &[Term], values: &[i64]) -> i64 {
    terms
        .iter()
        .map(|&(coefficient, at, negated)| coefficient * if negated { 1 - values[at] } else { values[at] })
        .sum()
}

fn random_terms(rng: &mut Rng, among: usize, largest: i64) -> Vec<Term> {
    let term = |rng: &mut Rng| {
        let at = rng.random_range(0..among);
        (
            if largest == 1 { 1 } else { rng.random_range(-largest..=largest) },
            at,
            at < BOOLEANS && rng.random(),
        )
    };
    (0..rng.random_range(0..7)).map(|_| term(rng)).collect()
}

fn random_case(rng: &mut Rng) -> Case {
    let mut model = Model::new();
    let lits = model.booleans("b", BOOLEANS as u32).unwrap();
    let ranges = [(); INTEGERS]
        .map(|()| (rng.random_range(-4..3), rng.random_range(0..6)))
        .map(|(min, steps)| min..=min + steps);
    let ints = ["x", "free"]
        .iter()
        .zip(&ranges)
        .map(|(name, range)| model.integer(name, range.clone()).unwrap())
        .collect_vec();
    let variables =
        lits.iter().map(|&lit| Operand::from(lit)).chain(ints.iter().map(|&int| int.into())).collect_vec();
    let mut expected =
        vec![0..=1; BOOLEANS].into_iter().chain(ranges).multi_cartesian_product().collect_vec();
    let expr = |terms: &[Term]| -> Expr {
        let term = |&(coefficient, at, negated): &Term| {
            coefficient * Expr::from(if negated { (!lits[at]).into() } else { variables[at] })
        };
        terms.iter().map(term).sum()
    };

    for _ in 0..rng.random_range(0..5) {
        let side = *[Less, Less, Greater, Greater, Equal].choose(rng).unwrap();
        let terms = match rng.random_range(0..5) {
            0 | 1 => random_terms(rng, BOOLEANS, 1),
            2 | 3 => random_terms(rng, variables.len(), 6),
            // A count held against an integer has a lowering of its own.
            _ => [random_terms(rng, BOOLEANS, 1), vec![(-1, BOOLEANS, false)]].concat(),
        };
        let bound =
            expected.choose(rng).map_or(0, |values| sum(&terms, values)) + i64::from(rng.random_ratio(1, 4));
        let condition = match side {
            Less => expr(&terms).at_most(bound),
            Greater => expr(&terms).at_least(bound),
            Equal => expr(&terms).equals(bound),
        };
        model.require("sum", condition).unwrap();
        expected.retain(|values| [side, Equal].contains(&sum(&terms, values).cmp(&bound)));
    }
    if rng.random() {
        let shifted = (0..rng.random_range(0..5))
            .map(|_| (rng.random_range(0..INTEGERS), rng.random_range(-2..3i64)))
            .collect_vec();
        model
            .require(
                "differ",
                Condition::all_different(shifted.iter().map(|&(at, offset)| ints[at] + offset)),
            )
            .unwrap();
        expected
            .retain(|values| shifted.iter().map(|&(at, offset)| values[BOOLEANS + at] + offset).all_unique());
    }
    if rng.random() {
        let terms = if rng.random() {
            random_terms(rng, BOOLEANS, 1)
        } else {
            random_terms(rng, variables.len(), 30)
        };
        let sign = if rng.random() { 1 } else { -1 };
        if sign == 1 { model.minimize_expr(expr(&terms)) } else { model.maximize_expr(expr(&terms)) }
            .unwrap();
        expected = expected.into_iter().min_set_by_key(|values| sign * sum(&terms, values));
    }
    Case { model, variables, expected }
}

fn random_encoding(rng: &mut Rng) -> Encoding {
    let encoding = Encoding::new().amo(*Amo::ALL.choose(rng).unwrap()).card(*Card::ALL.choose(rng).unwrap());
    encoding.pb(*Pb::ALL.choose(rng).unwrap()).int(*IntEncoding::ALL.choose(rng).unwrap())
}

fn assert_agrees(case: &Case, options: &Options, most_counted: usize) {
    let text = format!("{:?}\n{options:?}", case.model);
    let values = |options: &Options| {
        let answer = queenc::solve(&case.model, options).expect(&text);
        assert_ne!(answer.outcome().name(), "unknown", "{text}");
        answer
            .solution()
            .map(|found| case.variables.iter().map(|&variable| found.value(variable).unwrap()).collect_vec())
    };
    assert!(
        values(options).map_or(case.expected.is_empty(), |found| case.expected.contains(&found)),
        "{text}"
    );
    if case.expected.len() <= most_counted {
        assert_eq!(
            queenc::count(&case.model, options).expect(&text).exact(),
            Some(case.expected.len() as u128),
            "{text}"
        );
        let true_first = |values: &&Vec<i64>| {
            values
                .iter()
                .enumerate()
                .map(|(at, &value)| if at < BOOLEANS { -value } else { value })
                .collect_vec()
        };
        assert_eq!(
            values(&options.clone().lex_first(true)).as_ref(),
            case.expected.iter().min_by_key(true_first),
            "{text}"
        );
    }
}

#[test]
fn sat_and_ilp_agree_with_brute_force() {
    for seed in 0..500 {
        let rng = &mut Rng::seed_from_u64(seed);
        let case = random_case(rng);
        assert_agrees(&case, &Options::new().solver(Solver::Cadical).encoding(random_encoding(rng)), 100);
        assert_agrees(
            &case,
            &Options::new().solver(Solver::Varisat).encoding(random_encoding(rng)).seed(seed),
            100,
        );
        assert_agrees(&case, &Options::new().solver(Solver::Microlp), 8);
    }
}

#[test]
#[ignore = "needs cadical, glpsol, cbc and clasp"]
fn outside_solvers_agree_with_brute_force() {
    let commands = [
        "cadical -q {cnf}",
        "glpsol --lp {lp} -w {answer}",
        "glpsol --freemps {mps} -w {answer}",
        "cbc {lp} solve solution {answer}",
        "cbc {mps} solve solution {answer}",
        "clasp {opb}",
    ];
    for (seed, command) in (0..300).zip(commands.iter().cycle()) {
        let rng = &mut Rng::seed_from_u64(seed);
        assert_agrees(
            &random_case(rng),
            &Options::new().outside_solver(command.parse().unwrap()).encoding(random_encoding(rng)),
            3,
        );
    }
}

#[test]
fn helpers_never_inflate_a_count() {
    let mut model = Model::new();
    let shown = model.booleans("shown", 2).unwrap();
    let helpers = [model.helper().unwrap(), model.helper().unwrap()];
    model.require("one", (shown[0] + shown[1]).equals(1)).unwrap();
    model.require("other", !helpers[0] | !helpers[1]).unwrap();
    for solver in [Solver::Auto, Solver::Cadical, Solver::Varisat, Solver::Microlp, Solver::Backtrack] {
        assert_eq!(
            queenc::count(&model, &Options::new().solver(solver)).unwrap().exact(),
            Some(2),
            "{solver}"
        );
    }
}

#[test]
fn a_conflict_is_told_by_the_names_of_its_constraints() {
    let mut model = Model::new();
    let lits = model.booleans("x", 3).unwrap();
    model.require("many", lits.iter().sum::<Expr>().at_least(2)).unwrap();
    model.require("harmless", Condition::any(&lits)).unwrap();
    model.require("few", lits.iter().sum::<Expr>().at_most(1)).unwrap();
    let Explanation::Conflict(conflict) = queenc::explain(&model, &Options::new()).unwrap() else {
        panic!("it is unsolvable")
    };
    assert_eq!(conflict.parts, ["few", "many"].map(|name| Part::Constraint(name.to_owned())));
}

#[test]
fn misuse_is_an_error() {
    let (mut model, mut other) = (Model::new(), Model::new());
    let foreign = other.booleans("x", 5).unwrap();
    model.integer("x", 0..=1 << 40).unwrap();
    assert!(model.require("stray", foreign[0]).is_err());
    assert!(model.boolean("x").is_err());
    assert!(model.integer("empty", std::ops::RangeInclusive::new(1, 0)).is_err());
    let direct = Options::new().presolve(false).encoding(Encoding::new().int(IntEncoding::Direct));
    assert!(queenc::solve(&model, &direct).is_err());
    assert!(queenc::solve(&other, &Options::new().encoding(Encoding::new().group_size(1))).is_err());
}
