//! Anyone's formula as a problem, marking, readable clauses, arguments and proofs, through the program.

mod common;

use common::{Sandbox, run};
use itertools::Itertools;
use serde_json::json;

/// A sandbox with an export as `mine.cnf`, without its header and with the clauses that `edit` leaves.
fn homework(export: &str, edit: impl FnOnce(&mut Vec<String>)) -> Sandbox {
    let (sandbox, text) = (Sandbox::new(), run(&format!("export {export}")).exits(0).stdout);
    let mut clauses = text.lines().filter(|line| !line.starts_with('c')).map(str::to_owned).collect_vec();
    let variables = clauses.remove(0).split(' ').nth(2).unwrap().to_owned();
    edit(&mut clauses);
    sandbox.write("mine.cnf", &format!("p cnf {variables} {}\n{}\n", clauses.len(), clauses.join("\n")));
    sandbox
}

#[test]
fn a_formula_is_solved_and_counted_on_its_projection() {
    let sandbox = Sandbox::new();
    let count = |text: &str| sandbox.feed("count -", text);
    count("p cnf 3 1\n1 2 0").prints("6\n");
    count("c p show 1 0\nc p show 2 0\np cnf 3 1\n1 2 0").prints("3\n");
    count("p cnf 3 1\r\nc ind 3 0\r\n1\t2\r\n0\r\n%\r\n0").prints("2\n");
    count("c p show 0\np cnf 3 1\n1 2 0").prints("1\n");
    count("c ind is a word\np cnf 0 0").prints("1\n");
    count(&run("export 6 --amo sequential").stdout).prints("4\n");
    for (text, cause) in
        [("p cnf 1 1\n2 0", "line 2"), ("p cnf 1 2\n1 0", "promises 2"), ("p cnf 1 1\n1", "cut short")]
    {
        count(text).exits(2).complains(cause);
    }
    sandbox.feed("solve -", "p cnf 2 2\n-1 0\n1 2 0").exits(0).prints("v -1 2 0\n");
    sandbox.feed("solve -", "p cnf 1 1\n0").exits(1);
}

#[test]
fn a_wrong_formula_gets_a_counterexample() {
    let lax = homework("6 --amo pairwise", |clauses| clauses.retain(|clause| clause != "-1 -36 0"));
    let marking = lax.run("verify mine.cnf --against 6 --json").exits(1).json();
    let queens = marking["counterexample"]["queens"].as_array().unwrap();
    assert!(queens.contains(&json!([1, 1])) && queens.contains(&json!([6, 6])), "{marking}");
    lax.run("verify mine.cnf --against queens -D n=6").exits(1).prints("Q").prints("is broken");

    let strict = homework("5 --amo sequential", |clauses| clauses.insert(0, "-1 -8 0".to_owned()));
    strict
        .run("verify mine.cnf --against 5 -o why.tex")
        .exits(1)
        .prints("line 2: -1 -8 0  (not q[1,1] or not q[2,3])");
    assert_eq!(strict.read("why.tex").matches("[queen]").count(), 5);
}

#[test]
fn a_formula_is_marked_in_the_numbering_that_is_stated() {
    let sandbox = homework("6 --pin 1,2 --numbering column", |_| {});
    sandbox.run("verify mine.cnf --against 6 --pin 1,2").exits(1).prints("numbered by column");
    sandbox.run("verify mine.cnf --against 6 --pin 1,2 --numbering column").exits(0);
    for (problem, options) in [
        ("6 --pin 1,2", "--numbering column --seed 1 --no-presolve"),
        ("queens-permutation -D n=5", "--int order"),
        ("domination -D n=4 --bound 2", "--card sequential"),
    ] {
        sandbox.run(&format!("export {problem} {options} -o own.cnf.gz")).exits(0);
        sandbox.run(&format!("verify own.cnf.gz --against {problem}")).exits(0).prints("right");
    }
}

#[test]
fn several_formulas_get_a_table() {
    let sandbox = homework("4", |clauses| clauses.truncate(10));
    sandbox.run("export 4 -o good.cnf").exits(0);
    sandbox.write("small.cnf", "p cnf 9 0");
    let marks = sandbox.run("verify good.cnf mine.cnf small.cnf --against 4 --json").exits(1).json_lines();
    assert_eq!(
        marks.iter().map(|mark| &mark["verdict"]).collect_vec(),
        ["right", "allows-too-much", "unreadable"]
    );
    sandbox.run("verify good.cnf --against 4 --time-limit 0").exits(3).prints("unknown");
}

#[test]
fn a_proof_refutes_an_ordinary_export() {
    let sandbox = Sandbox::new();
    for (problem, solver, export) in [
        ("6 --pin 1,1", "", "--presolve"),
        ("6 --pin 1,1", "--solver varisat --no-presolve", ""),
        ("8 --pin 1,1 --pin 2,2", "", "--presolve"),
        ("domination -D n=4", "", "--bound 1"),
    ] {
        for format in ["drat", "lrat"] {
            sandbox.run(&format!("solve {problem} {solver} --proof p.{format}")).prints("checked proof");
            assert_eq!(
                sandbox.read(&format!("p.{format}.cnf")).split_once('\n').unwrap().1,
                run(&format!("export {problem} {export}")).stdout
            );
            let checked =
                sandbox.run(&format!("verify p.{format} --against p.{format}.cnf --json")).exits(0).json();
            assert_eq!(checked["format"], format);
        }
    }
    assert_eq!(sandbox.run("decode p.lrat.cnf p.lrat --json").exits(1).json()["evidence"], "proof");
    sandbox.run("export domination -D n=4 --bound 2 -o solvable.cnf").exits(0);
    for format in ["drat", "lrat"] {
        sandbox.run(&format!("verify p.{format} --against solvable.cnf")).exits(1);
    }
}

#[test]
fn a_proof_of_an_export_with_more_clauses_says_nothing_of_the_problem() {
    let sandbox = Sandbox::new();
    sandbox.write("q.cnf", &(run("export 4").stdout.replace("p cnf 16 84", "p cnf 16 86") + "1 0\n-1 0\n"));
    sandbox.write("p.drat", "0\n");
    sandbox.run("decode q.cnf p.drat").exits(3);
}

#[test]
fn no_verdict_is_believed_past_the_limits_of_floating_point() {
    let sandbox = Sandbox::new();
    sandbox.write("m.qc", "var x: 0..5  var y: 0..5  constraint a: 1000000002 * x + 1000000007 * y <= 8999999968  maximize x + y");
    sandbox.run("export m.qc -o m.lp").exits(0);
    sandbox
        .write("old.lp", &sandbox.read("m.lp").replace("version 3", "version 2").replace("modest", "unused"));
    for file in ["m.lp", "old.lp"] {
        sandbox
            .feed(&format!("decode {file} -"), "Infeasible - objective value 0")
            .exits(3)
            .prints("floating point");
    }
}

#[test]
fn the_log_encoding_has_only_bits() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "m.qc",
        "var x[1..4]: 0..3  constraint apart: all_different(x)  constraint not_first: x[1] != x[2] + 1",
    );
    sandbox.run("export m.qc --int log").prints("p cnf 8 ");
    sandbox.run("count m.qc --int log").prints("18\n");
}

#[test]
fn an_export_says_how_its_objective_differs() {
    run("export 4 --maximize --format wcnf").prints("is maximised, and is 16 minus the weight");
    run("export 5 --maximize --pin 1,1 --presolve --format lp").prints("the problem's is 1 plus this file's");
    run("export 4 --pin 2,3 --annotate").prints("c constraint pin 2,3\n7 0\n");
}

#[test]
fn flatzinc_is_explained_by_its_constraints() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "m.fzn",
        "var 1..9: x :: output_var;\nvar 1..9: y :: output_var;\nconstraint int_lt(x, y) :: mzn_constraint_name(\"rising\");\n\
         constraint int_ne(x, 5);\nconstraint int_lt(y, x);\nsolve satisfy;",
    );
    assert_eq!(
        sandbox.run("explain m.fzn --json").exits(0).json()["constraints"],
        json!(["int_lt on line 5", "rising"])
    );
}

/// Like those of earlier versions, these files are never to be written again.
#[test]
fn exports_of_format_version_3_still_decode() {
    let decode = |name: &str| {
        let file = format!("{}/tests/data/version-3/{name}", env!("CARGO_MANIFEST_DIR"));
        run(&format!("decode {0} {0}.answer --json", shell_words::quote(&file))).exits(0).json()
    };
    assert_eq!(decode("old-form.wcnf.gz")["objective"], 2);
    assert_eq!(decode("formula.lp")["values"]["x"][1], json!({"index": [2], "value": true}));
}
