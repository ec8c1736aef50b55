//! What rows are called and counted on, and how a table is chosen from them.

use itertools::Itertools;
use serde_json::{Value, json};

use crate::common::{Sandbox, run};
use crate::{rows, stand_in};

#[test]
fn one_formula_is_one_row_named_by_what_made_it() {
    let ran = run("compare 12 --card sequential,totalizer --pb gte,bdd --sizes-only --json").exits(0);
    let all = ran.complains("--card made no part").json();
    assert_eq!(
        json!([all[0]["amo"], all[0]["card"], all[0]["pb"], all[1]]),
        json!(["auto", null, null, null])
    );
    let alike = rows("6 --amo auto,pairwise,ladder --sizes-only");
    let names = alike.iter().map(|row| json!([row["amo"], row["same_formula"]]));
    assert_eq!(Value::from_iter(names), json!([["pairwise", "auto"], ["ladder", null]]));
    run("compare 6 --amo ladder --solver auto --repeats 1").exits(0).complains("--amo made no part");

    let (sandbox, counts) = (Sandbox::new(), stand_in("echo >> calls; echo s UNSATISFIABLE"));
    let all =
        sandbox.run(&format!("compare 3 --no-presolve --pb gte,bdd --repeats 2 --json {counts}")).json();
    assert_eq!((&all[0]["runs"], sandbox.read("calls").lines().count()), (&json!(2), 2));
}

#[test]
fn auxiliary_variables_are_those_of_the_map() {
    let (sandbox, problem) = (Sandbox::new(), "queens-permutation -D n=6 --int order");
    sandbox.run(&format!("export {problem} --presolve -o f.cnf --map map.csv")).exits(0);
    assert_eq!(
        rows(&format!("{problem} --sizes-only"))[0]["auxiliary"],
        sandbox.read("map.csv").matches(",auxiliary,").count()
    );
}

#[test]
fn a_bound_or_a_strategy_fixes_the_question() {
    let study = |rest: &str| rows(&format!("domination -D n=5 --card totalizer --repeats 1 {rest}"));
    for (bound, status) in [(2, "infeasible"), (3, "solved"), (9, "solved")] {
        let rows = study(&format!("--bound {bound} --solver cadical,varisat,lcg,microlp"));
        assert!(rows.iter().all(|row| row["status"] == status && row["objective"].is_null()), "{rows:?}");
        assert!(rows.iter().all(|row| row["processor_seconds"].is_f64()));
        let export =
            format!("export domination -D n=5 --card totalizer --bound {bound} --presolve --break-symmetry");
        run(&export).prints(&format!("p cnf {} {}\n", rows[0]["variables"], rows[0]["clauses"]));
    }
    for strategy in ["descent", "ascent", "cores"] {
        assert!(study(&format!("--strategy {strategy}")).iter().all(|row| row["objective"] == 3));
    }
    run("compare 8 --bound 3").exits(2).complains("no objective");
    run("compare domination -D n=5 --bound 3 --solver auto").exits(2).complains("cannot be asked");
}

/// A runs file of boards 1 to `boards`, whose seconds and clauses are given by each run's board, solver and encoding.
pub fn study(
    boards: u32,
    solvers: &[&str],
    amos: &[&str],
    figure: impl Fn(u32, usize, usize) -> Option<u64>,
) -> String {
    let sample: Value =
        serde_json::from_str(include_str!("../data/version-1/runs.jsonl").lines().next().unwrap()).unwrap();
    let mut lines = String::new();
    for (n, solver, amo) in itertools::iproduct!(1..=boards, 0..solvers.len(), 0..amos.len()) {
        let (Some(figure), mut run) = (figure(n, solver, amo), sample.clone()) else { continue };
        (run["n"], run["value"], run["solver"], run["amo"]) =
            (json!(n), json!(n), json!(solvers[solver]), json!(amos[amo]));
        (run["seconds"], run["clauses"]) = (json!((figure % 1000) as f64 / 100.0), json!(figure));
        lines += &format!("{run}\n");
    }
    lines
}

#[test]
fn a_partial_summary_ranks_on_the_runs_that_all_have() {
    // `ladder` is the slower, but has only the easy board.
    let seconds = |n, _, amo| [[Some(100), Some(200)], [Some(900), None]][n as usize - 1][amo];
    let runs = study(2, &["cadical"], &["pairwise", "ladder"], seconds);
    let summary = Sandbox::new().feed("compare --runs - --summary -", &runs).exits(0).stdout;
    assert_eq!(
        summary.lines().skip(1).collect_vec(),
        [
            "cadical with pairwise,false,1,1,1,1.0",
            "cadical with ladder,false,1,1,1,2.0",
            "virtual best,true,1,1,1,1.0"
        ]
    );
}

#[test]
fn rows_and_columns_are_chosen_and_pivoted() {
    let figure =
        |n, solver, amo| Some(u64::from(n) * 100 + solver as u64 * 10 + (amo as u64 + u64::from(n)) % 2);
    let runs = study(3, &["cadical", "varisat"], &["pairwise", "ladder"], figure);
    let report = |arguments: &str| Sandbox::new().feed(&format!("compare --runs - {arguments}"), &runs);
    let chosen = "--where solver=varisat --where n=1,2 --pivot encoding --columns clauses";
    assert_eq!(
        report(&format!("{chosen} --csv -")).exits(0).stdout,
        "problem,solver,pairwise,ladder\ndomination n=1,varisat,111,110\ndomination n=2,varisat,210,211\n"
    );
    report(&format!("{chosen} --markdown")).prints("| 111 | **110** |").prints("| **210** | 211 |");
    report("--pivot problem --latex")
        .prints(r"{}cadical & ladder & \textbf{1.00 s} & 2.01 s & \textbf{3.00 s} \\");
    report("--where colour=red").exits(2).complains("no `colour`");
    report("--where n=7").exits(2).complains("no run has");
    report("--pivot clauses").exits(2).complains("pivoted by");
}

#[test]
fn a_file_of_format_version_2_opens() {
    let rows =
        Sandbox::new().feed("compare --runs - --json", include_str!("../data/runs-2.jsonl")).exits(0).json();
    assert_eq!(
        json!([rows[0]["status"], rows[0]["card"], rows[0]["pb"]]),
        json!(["solved", "totalizer", "auto"])
    );
}
