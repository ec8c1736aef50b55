//! Sweeps, statistics, summaries, given formulas and figures.

use itertools::Itertools;
use serde_json::{Value, json};

use crate::common::{Sandbox, run};
use crate::{rows, stand_in};

const QUICK: &str = "--amo pairwise --solver cadical --repeats 1";

fn column(rows: &[Value], key: &str) -> Value {
    rows.iter().map(|row| row[key].clone()).collect()
}

#[test]
fn a_sweep_is_a_problem_for_each_value() {
    let rows = rows(&format!("domination --sweep n=3..4,6 {QUICK}"));
    assert_eq!(column(&rows, "value"), json!([3, 4, 6]));
    assert_eq!(column(&rows, "parameter"), json!(["n", "n", "n"]));
    // OEIS A075458.
    assert_eq!(column(&rows, "objective"), json!([1, 2, 3]));
}

#[test]
fn a_bad_sweep_is_refused_with_its_cause() {
    run("compare queens --sweep m=4..6").exits(2).complains("no parameter `m`");
    run("compare 8 --sweep n=4..6").exits(2).complains("no parameter `n`");
    run("compare queens --sweep n=6..4").exits(2).complains("6..4");
    run("compare queens --sweep n=4,,5").exits(2).complains("whole number");
    run("compare queens --sweep n=4..6 -D n=5").exits(2).complains("both");
}

#[test]
fn sizes_include_the_objectives_encoding() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "weights.qc",
        "var x[1..12]: bool\nconstraint few: sum(i in 1..12) x[i] <= 5\nmaximize sum(i in 1..12) (i * i + 3) * x[i]",
    );
    let rows = sandbox.run("compare weights.qc --pb adder,bdd,gte --sizes-only --json").exits(0).json();
    assert_eq!(rows.as_array().unwrap().iter().map(|row| &row["clauses"]).unique().count(), 3);
}

#[test]
fn statistics_are_told_or_left_blank() {
    let talks =
        stand_in("echo c Version 9.9; echo c conflicts: 17; echo c decisions: 23; echo s UNSATISFIABLE");
    let rows = rows(&format!("6 --pin 1,1 --no-presolve {QUICK} --solver backtrack {talks}"));
    assert!(rows[0]["conflicts"].as_u64().unwrap() > 0);
    assert_eq!(column(&rows, "conflicts_are_learned_clauses"), json!([true, null, false]));
    assert_eq!((&rows[2]["conflicts"], &rows[2]["solver_version"]), (&json!(17), &json!("9.9")));
    assert_eq!(column(&rows, "decisions"), json!([null, null, 23]));
    assert_eq!(column(&rows, "propagations"), json!([null, null, null]));
}

#[test]
#[ignore = "needs cadical, minisat, picosat, cryptominisat5 and clasp"]
fn real_solvers_tell_their_conflicts() {
    let commands = [
        "cadical {cnf}",
        "minisat {cnf} {answer}",
        "picosat -v {cnf}",
        "cryptominisat5 {cnf}",
        "clasp --stats {cnf}",
    ];
    let solvers = commands.map(|command| format!("--solver-cmd '{command}'")).join(" ");
    for row in rows(&format!("6 --pin 1,1 --no-presolve --amo pairwise --repeats 1 {solvers}")) {
        assert!(
            row["status"] == "infeasible"
                && row["conflicts"].as_u64().unwrap() > 0
                && row["decisions"].is_u64(),
            "{row}"
        );
    }
}

#[test]
fn export_writes_the_very_formula_that_was_timed() {
    let body = |dimacs: &str| dimacs.lines().filter(|line| !line.starts_with('c')).join("\n");
    for problem in ["9 --pin 1,2", "queens-permutation -D n=5 --int order"] {
        let sandbox = Sandbox::new();
        let keeps = stand_in("cp $0 timed.cnf; echo s UNKNOWN");
        sandbox.run(&format!("compare {problem} --amo ladder --seed 6 --repeats 2 {keeps}")).exits(0);
        let exported = |seed| {
            body(&run(&format!("export {problem} --amo ladder --presolve --seed {seed}")).exits(0).stdout)
        };
        assert_eq!(body(&sandbox.read("timed.cnf")), exported(7));
        assert!((1..7).any(|seed| exported(seed) != exported(7)));
    }
}

#[test]
fn a_given_formula_is_a_row() {
    let sandbox = Sandbox::new();
    let clean = "p cnf 3 3\n1 2 0\n-1 3 0\n-3 0\n";
    sandbox.write("clean.cnf", clean);
    sandbox.write(
        "saved.CNF",
        "\u{feff}c by hand\r\np  cnf\t3 3 \r\n\r\n 1\t2\r\n0 -1 3 0\r\nc more\r\n-3 0\r\n%\r\n0\r\n",
    );
    sandbox.write("unsat.cnf", "p cnf 1 2\n1 1 0\n-1 0");
    let rows =
        sandbox.run(&format!("compare 5 clean.cnf saved.CNF unsat.cnf {QUICK} --json")).exits(0).json();
    let rows = rows.as_array().unwrap();
    assert_eq!(column(rows, "status"), json!(["solved", "solved", "solved", "infeasible"]));
    for row in &rows[1..3] {
        assert_eq!(
            json!([row["variables"], row["clauses"], row["literals"], row["amo"]]),
            json!([3, 3, 5, null])
        );
    }
    assert_eq!(rows[1]["file_bytes"], clean.len());

    let damaged = [
        ("1 2 0\n", "p cnf"),
        ("p cnf 2 1\n1 3 0\n", "line 2: `3`"),
        ("p cnf 2 2\n1 2 0\n", "promises 2 clauses"),
        ("p cnf 2 1\n1 2", "cut short"),
    ];
    for (text, cause) in damaged {
        sandbox.write("bad.cnf", text);
        sandbox.run("compare bad.cnf").exits(2).complains("bad.cnf").complains(cause);
    }
    sandbox.run("compare clean.cnf --pin 1,1").exits(2).complains("as it is");
}

#[test]
fn the_virtual_best_takes_the_best_of_each_problem() {
    let only = |n| stand_in(&format!("grep -q 'board of {n}' $0 && echo s UNSATISFIABLE || echo s UNKNOWN"));
    let arguments = format!(
        "compare 2 3 --no-presolve --amo pairwise --repeats 1 --time-limit 50 {} {}",
        only(2),
        only(3)
    );
    let summary = run(&format!("{arguments} --summary -")).exits(0).stdout;
    let scores: Vec<(String, bool, u32, u32, u32, f64)> =
        csv::Reader::from_reader(summary.as_bytes()).deserialize().try_collect().unwrap();
    assert_eq!(
        scores.iter().map(|score| (score.1, score.4)).collect_vec(),
        [(false, 1), (false, 1), (true, 2)]
    );
    // One time-out of 100 s and one quick run, over two problems.
    assert!((50.0..75.0).contains(&scores[0].5) && scores[2].5 < 50.0, "{summary}");
}

#[test]
fn the_data_choose_the_plots() {
    let sandbox = Sandbox::new();
    let figures = |arguments: &str, folder: &str| {
        sandbox
            .run(&format!(
                "compare {arguments} --solver cadical --repeats 1 --figures {folder} --html r.html"
            ))
            .exits(0);
        let files = sandbox.path(folder).read_dir().unwrap();
        files
            .map(|file| file.unwrap().file_name().into_string().unwrap().replace(".svg", ""))
            .sorted()
            .join(" ")
    };
    assert_eq!(
        figures("queens --sweep n=5,6 --amo pairwise,ladder", "a"),
        "cactus clauses conflicts scatter time variables"
    );
    assert!(sandbox.read("a/time.svg").contains("Solve time against n"));
    assert_eq!(figures("6 --amo pairwise,ladder,binary", "b"), "clauses conflicts time variables");
    assert!(!sandbox.read("b/time.svg").contains("against") && sandbox.read("b/time.svg").contains("ladder"));
    let page = sandbox.read("r.html");
    assert!(
        page.contains("queenc compare 6")
            && page.contains("Processor")
            && page.contains(env!("CARGO_PKG_VERSION"))
    );
}

#[test]
fn users_text_stays_text_in_latex_and_plots() {
    let sandbox = Sandbox::new();
    let name = "[a]_b&50%\\input{x}$<i>.cnf";
    sandbox.write(name, "p cnf 1 1\n1 0\n");
    sandbox.run(&format!("compare 5 '{name}' {QUICK} -o t.tex --figures plots")).exits(0);
    assert!(sandbox.read("t.tex").contains(r"{}[a]\_b\&50\%\textbackslash{}"));
    assert!(sandbox.read("plots/time.svg").contains("&lt;i&gt;"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_report_that_cannot_be_written_does_not_lose_the_rows() {
    run(&format!("compare 5 {QUICK} --csv /dev/full")).exits(4).complains("/dev/full").prints("solved");
}

#[test]
fn the_time_limit_covers_grounding() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "slow.qc",
        "var x[1..9]: bool\nconstraint slow: forall(i in 1..9000, j in 1..9000 where (i * j) mod 1000003 == 7) x[1 + i mod 9]",
    );
    let rows = sandbox.run(&format!("compare slow.qc {QUICK} --time-limit 0.05 --json")).exits(0).json();
    assert_eq!((&rows[0]["mark"], &rows[0]["clauses"]), (&json!("timeout"), &Value::Null));
}
