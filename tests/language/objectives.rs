//! Objectives in order, decimals and soft constraints, against brute force.

use itertools::{Itertools, iproduct};
use queenc::lang::Decimal;
use queenc::{Data, ErrorKind, Instance, Options, Program, Solver, Subject};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::json;

use super::assert_says;
use super::common::Sandbox;

fn instance(source: &str) -> queenc::Result<Instance> {
    Instance::new(Program::parse("test.qc", source)?, Data::new())
}

fn hundredths(digits: i64) -> Decimal {
    format!("{digits}e-2").parse().unwrap()
}

#[test]
fn each_objective_is_the_best_that_the_earlier_ones_allow() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    for _ in 0..12 {
        let goals: [(bool, [i64; 3]); 3] =
            std::array::from_fn(|_| (rng.random(), std::array::from_fn(|_| 50 * rng.random_range(-2..=2))));
        let statements = goals.map(|(maximize, weights)| {
            let terms = (1..).zip(weights).map(|(i, weight)| format!("{} * x[{i}]", hundredths(weight)));
            format!("{} {}", if maximize { "maximize" } else { "minimize" }, terms.format(" + "))
        });
        let source = format!(
            "var x[1..3]: -2..2  constraint c: sum(x) != 0 and x[1] <= x[2]  {}",
            statements.join("  ")
        );
        let solutions = iproduct!(-2..=2, -2..=2, -2..=2).filter(|(a, b, c)| a + b + c != 0 && a <= b);
        let values = solutions
            .map(|(a, b, c)| goals.map(|(_, weights)| a * weights[0] + b * weights[1] + c * weights[2]));
        let best = values.min_set_by_key(|values| {
            [0, 1, 2].map(|rank| if goals[rank].0 { -values[rank] } else { values[rank] })
        });

        let instance = instance(&source).unwrap();
        for solver in [Solver::Auto, Solver::Varisat, Solver::Microlp] {
            let answer = queenc::solve(&instance, &Options::new().solver(solver)).unwrap();
            assert_eq!(answer.solution().unwrap().objectives(), best[0].map(hundredths), "{source}");
        }
        assert_eq!(
            queenc::count(&instance, &Options::new()).unwrap().exact(),
            Some(best.len() as u128),
            "{source}"
        );
    }
}

#[test]
fn a_bound_and_a_gap_are_in_the_units_of_the_first_open_objective() {
    for (sense, sign) in [("minimize", 1), ("maximize", -1)] {
        let instance = instance(&format!("var x: 0..9  var y: 1..5  {sense} 0.5 * x  maximize y")).unwrap();
        let scale = Subject::from(&instance).scale();
        let worst = scale.limit(hundredths(200)).unwrap();
        assert_eq!(
            [worst, worst - 4 * sign, worst + sign].map(|integer| scale.value(integer)),
            [200, 200, 200 + 10 * sign].map(hundredths)
        );
        assert_eq!(scale.limit(hundredths(200 + 9 * sign)).unwrap(), worst);
        // These differ only in y, which is 2 and 3.
        assert_eq!(scale.gap(worst - sign, worst - 2 * sign), 0.5);
        assert_eq!(scale.gap(worst - 4 * sign, worst - 5 * sign), 0.05);
    }
}

#[test]
fn objectives_that_do_not_fit_one_integer_are_refused() {
    let error = instance("var x[1..2]: 0..2_000_000_000  minimize x[1]  minimize x[2]").unwrap_err();
    assert_eq!(error.kind(), ErrorKind::TooLarge);
    assert_says(&error, &["2^60", "narrow"]);
}

#[test]
fn broken_instances_are_listed_with_their_cost() {
    let model = r#"let Days = {"Mon", "Tue", "Wed"}  var on[Days]: bool
        constraint busy: sum(on) >= 2
        constraint off weight 0.5 * (4 - d): forall(d in Days) not on[d]"#;
    let sandbox = Sandbox::new();
    for (goals, objectives) in [
        ("", json!([1.5])),
        ("maximize sum(on)", json!([1.5, 2])),
        ("minimize sum(on)  minimize 10 + penalty", json!([2, 11.5])),
    ] {
        sandbox.write("m.qc", &format!("{model}  {goals}"));
        let answer = sandbox.run("solve m.qc --json").exits(0).json();
        assert_eq!((&answer["objective"], &answer["objectives"]), (&objectives[0], &objectives));
        let broken = json!([{"name": "off", "index": ["Tue"], "cost": 1}, {"name": "off", "index": ["Wed"], "cost": 0.5}]);
        assert_eq!(answer["broken"], broken);
    }
}

#[test]
fn json_has_every_digit_of_a_decimal() {
    let sandbox = Sandbox::new();
    sandbox.write("m.qc", "param rate = 1  var x: 3..4  minimize rate * x");
    sandbox.run("solve m.qc -D rate=0.1 --json").exits(0).prints(r#""objective":0.3,"#);
    sandbox.run("solve m.qc -D rate=1234567.8901234567 --json").prints(r#""objective":3703703.6703703701,"#);
    sandbox.write("whole.qc", "param n: int  var x: bool");
    sandbox.run("solve whole.qc -D n=2.5").exits(2).complains("must be an integer, not 2.5");
}
