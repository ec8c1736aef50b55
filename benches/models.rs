//! The modelling language: proofs of optimality against CP-SAT and HiGHS, and the cost of grounding.
//!
//! OR-Tools and highspy do not always install together, so HiGHS runs under `$PYTHON_HIGHS` if set.

mod common;

use std::process::Command;

use common::{Measured, measure, median, peer_file, python_peer, queenc, report, selected};

/// How many seconds a peer gets.
const PATIENCE: &str = "30";

/// Each model and size with its published optimum.
const OPTIMA: [(&str, u32, i64); 4] =
    [("domination", 12, 6), ("domination", 13, 7), ("peaceable", 7, 7), ("peaceable", 8, 9)];

fn main() {
    for (model, n, optimum) in OPTIMA {
        let case = format!("{model} {n}");
        if selected(&case) {
            prove(&case, model, n, optimum);
        }
    }
    if selected("grounding") {
        [250, 500, 1000].into_iter().for_each(ground);
    }
}

fn prove(case: &str, model: &str, n: u32, optimum: i64) {
    let ours = median(3, || measure(&mut queenc(["solve", model, "-D", &format!("n={n}"), "--json"]), &[0]));
    let answer: serde_json::Value = serde_json::from_str(&ours.stdout).expect("an answer in JSON");
    assert_eq!((answer["status"].as_str(), answer["objective"].as_i64()), (Some("optimal"), Some(optimum)));

    let runs = ["cp-sat", "highs"].map(|solver| (solver, peer(solver, model, n)));
    let proofs = runs.iter().filter(|(_, run)| !run.stdout.starts_with("unknown"));
    let Some((solver, best)) = proofs.min_by(|(_, a), (_, b)| a.seconds.total_cmp(&b.seconds)) else {
        return println!("{case}: queenc {:.3} s; neither peer proves it in {PATIENCE} s", ours.seconds);
    };
    assert_eq!(best.stdout.lines().next(), Some(optimum.to_string().as_str()), "{solver} on {case}");
    report(case, &ours, solver, best);
}

fn peer(solver: &str, model: &str, n: u32) -> Measured {
    let arguments = [solver, model, &n.to_string(), PATIENCE];
    let mut command = python_peer("models.py", arguments);
    if let Some(python) = std::env::var_os("PYTHON_HIGHS").filter(|_| solver == "highs") {
        command = Command::new(python);
        command.arg(peer_file("models.py")).args(arguments);
    }
    measure(&mut command, &[0]).self_timed()
}

/// The same board exported through the language and through the built-in front end.
fn ground(n: u32) {
    let export = |problem: &[&str]| {
        let mut command = queenc(["export"]);
        command.args(problem).args(["-o", "/dev/null"]);
        measure(&mut command, &[0]).seconds
    };
    // In turns, so that a slow spell of the machine falls on both.
    let turn = |_| (export(&["queens", "-D", &format!("n={n}")]), export(&[&n.to_string()]));
    let mut turns: Vec<(f64, f64)> = (0..21).map(turn).collect();
    turns.sort_by(|a, b| (a.0 / a.1).total_cmp(&(b.0 / b.1)));
    let (model, built_in) = turns[turns.len() / 2];
    let ratio = model / built_in;
    println!(
        "grounding {n}: the model {model:.3} s; the built-in front end {built_in:.3} s; {ratio:.1} times as long"
    );
}
