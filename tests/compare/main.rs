//! `compare` and `--solver-cmd`, with shell commands standing in for outside solvers.
#![cfg(unix)]

#[path = "../common/mod.rs"]
mod common;
mod experiments;
mod latex;
mod runs_file;
mod tables;

use std::time::Duration;

use common::{Sandbox, run};
use itertools::Itertools;
use serde_json::{Value, json};

fn stand_in(script: &str) -> String {
    format!("--solver-cmd {}", shell_words::quote(&format!("sh -c {} {{cnf}}", shell_words::quote(script))))
}

fn rows(arguments: &str) -> Vec<Value> {
    run(&format!("compare {arguments} --json")).exits(0).json().as_array().unwrap().clone()
}

#[test]
fn problems_are_crossed_with_encodings_and_solvers() {
    let rows = rows("3 6..10:4 --amo pairwise,sequential --solver cadical,microlp,backtrack --repeats 2");
    assert_eq!(rows.len(), 3 * 4);
    assert!(
        rows.iter()
            .all(|row| row["status"] == if row["n"] == 3 { "infeasible" } else { "solved" }
                && row["runs"] == 2)
    );
    assert!(rows.iter().all(|row| row["peak_bytes"].as_u64().unwrap() > 0
        && row["solve_seconds"].as_f64() <= row["solve_seconds_max"].as_f64()));
}

#[test]
fn sizes_are_those_of_the_export() {
    for row in rows("12 --sizes-only --no-presolve") {
        let dimacs = run(&format!("export 12 --amo {}", row["amo"].as_str().unwrap())).stdout;
        assert!(dimacs.contains(&format!("p cnf {} {}\n", row["variables"], row["clauses"])));
        assert_eq!((&row["file_bytes"], &row["runs"]), (&json!(dimacs.len()), &json!(0)));
        assert_eq!(row["variables"].as_u64().unwrap() - row["auxiliary"].as_u64().unwrap(), 144);
    }
}

#[test]
fn integer_encodings_are_a_dimension() {
    let rows = rows("queens-permutation -D n=6 --int direct,order,log --solver varisat --repeats 1");
    assert_eq!(rows.iter().map(|row| (&row["variables"], &row["clauses"])).unique().count(), 3);
}

#[test]
fn a_hang_or_a_crash_is_a_marked_row() {
    let solvers = [stand_in("sleep 600"), stand_in("kill -SEGV $$"), stand_in("echo nonsense")].join(" ");
    let rows = rows(&format!("6 --amo pairwise --repeats 1 --time-limit 2 {solvers}"));
    assert_eq!(rows.iter().map(|row| &row["mark"]).collect_vec(), ["timeout", "failed", "failed"]);
    assert!(rows.iter().all(|row| row["status"] == "unknown" && row["par2_seconds"] == 4.0));
    assert_eq!(
        self::rows("400 --solver varisat --card auto --repeats 1 --memory-limit 32")[0]["mark"],
        "memory"
    );
}

#[test]
fn verdicts_that_disagree_fail_loudly() {
    run(&format!(
        "compare 6 --amo pairwise --solver cadical --repeats 1 {}",
        stand_in("echo s UNSATISFIABLE")
    ))
    .exits(4)
    .complains("DISAGREE");
}

#[test]
fn an_outside_solver_is_never_taken_at_its_word() {
    let claim = run(&format!("solve 6 --json {}", stand_in("echo s UNSATISFIABLE"))).exits(1).json();
    assert_eq!(claim["evidence"], "claimed");
    run(&format!("solve 6 {}", stand_in("echo s UNSATISFIABLE; exit 1"))).exits(4);
    run(&format!("solve 4 {}", stand_in("echo s SATISFIABLE; echo v 1 2 3 4 0")))
        .exits(4)
        .complains("attack");
    run(&format!("solve 6 {}", stand_in("echo out of cheese >&2; exit 7")))
        .exits(4)
        .complains("7")
        .complains("out of cheese");
}

#[test]
fn bad_requests_are_refused_before_any_work() {
    run("compare 8 1400 --amo pairwise").exits(2).complains("clauses");
    run("compare 9..4").exits(2).complains("9..4");
    run("compare 8 --solver-cmd 'no-such-solver {cnf}'").exits(2).complains("no-such-solver");
    run("compare 8 --html missing/report.html").exits(4).complains("missing/report.html");
}

#[test]
fn file_names_stay_text() {
    let sandbox = Sandbox::new();
    let name = "=1+1,<script>alert(\"|\").toml";
    sandbox.write(name, "n = 5");
    sandbox
        .run(&format!(
            "compare '{name}' 6 --amo ladder --repeats 1 --csv r.csv --html r.html --markdown r.md"
        ))
        .exits(0);
    let first = csv::Reader::from_path(sandbox.path("r.csv")).unwrap().records().next().unwrap().unwrap();
    assert_eq!(first[0], format!("'{name}"));
    let page = sandbox.read("r.html");
    assert!(!page.contains("<script") && page.contains("&lt;script&gt;") && page.contains("Cactus"));
    assert!(sandbox.read("r.md").contains(r#"\<script\>alert("\|")"#));
}

#[test]
fn an_interrupt_keeps_the_finished_rows_and_leaves_nothing_behind() {
    let sandbox = Sandbox::new();
    let hangs = stand_in("echo $$ > starting; mv starting pid; exec sleep 600");
    let child = sandbox
        .command(&format!("compare 6 --amo ladder --solver varisat --time-limit 600 --json {hangs}"))
        .spawn()
        .unwrap();
    let started = (0..6000).any(|_| {
        std::thread::sleep(Duration::from_millis(10));
        sandbox.path("pid").exists()
    });
    sandbox.outside(&format!("sh -c 'kill -INT {}'", child.id())).exits(0);
    let rows = common::Ran::from(child.wait_with_output().unwrap()).exits(130).json();
    assert!(started && rows.as_array().unwrap().len() == 1);
    assert_eq!(sandbox.files(), ["pid"]);
    // A killed process that nobody has collected yet shows as a zombie.
    let state = sandbox.outside(&format!("ps -o stat= -p {}", sandbox.read("pid").trim())).stdout;
    assert!(state.trim().is_empty() || state.trim().starts_with('Z'), "{state}");
}
