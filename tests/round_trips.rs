//! Export, a real outside solver, and decode. `.ci/run` installs the solvers; without one, its test fails.

mod common;

use common::{NAUCK, Sandbox, columns};
use queenc::Amo;

/// Exports `problem` to `file`, runs `solver` on it, and decodes what it saved or else printed.
fn round_trip(problem: &str, file: &str, solver: &str) -> common::Ran {
    let sandbox = Sandbox::new();
    let header = if solver.starts_with("clasp") { "--short-header" } else { "" };
    sandbox.run(&format!("export {problem} -o {file} {header}")).exits(0);
    let printed = sandbox.outside(solver).stdout;
    if !sandbox.path("answer").exists() {
        sandbox.write("answer", &printed);
    }
    sandbox.run(&format!("decode {file} answer --json"))
}

fn assert_decides(file: &str, solver: &str) {
    for options in
        ["", "--presolve", "--numbering column", "--presolve --numbering column", "--seed 3 --annotate"]
    {
        let nauck = round_trip(&format!("8 --pin b4 --pin d5 {options}"), file, solver).exits(0).json();
        assert!(NAUCK.iter().any(|board| columns(&nauck) == board), "{solver} {options}");
        round_trip(&format!("1 {options}"), file, solver).exits(0);
        for unsolvable in ["6 --pin 1,1", "8 --pin a1 --pin b2", "2"] {
            assert_eq!(
                round_trip(&format!("{unsolvable} {options}"), file, solver).exits(1).json()["evidence"],
                "claimed"
            );
        }
    }
    for options in ["", "--seed 3"] {
        let permutation = round_trip(&format!("queens-permutation -D n=6 {options}"), file, solver);
        assert_eq!(columns(&permutation.exits(0).json()).len(), 6);
    }
    round_trip("domination -D n=5 --bound 3", file, solver).exits(0);
    round_trip("domination -D n=5 --bound 2", file, solver).exits(1);
}

fn assert_optimises(file: &str, solver: &str) {
    for (problem, optimum) in [
        ("6 --pin 1,1 --maximize", 5),
        ("6 --pin 1,1 --maximize --presolve", 5),
        ("domination -D n=5", 3),
        ("peaceable -D n=4", 2),
        ("peaceable -D n=4 --seed 2", 2),
    ] {
        let best = round_trip(problem, file, solver).exits(0).json();
        assert!(best["status"] == "optimal" && best["objective"] == optimum, "{solver} on {problem}: {best}");
    }
}

#[test]
#[ignore = "needs cadical, minisat, picosat and cryptominisat5"]
fn sat_solvers() {
    for solver in ["cadical q.cnf", "minisat q.cnf answer", "picosat q.cnf", "cryptominisat5 q.cnf"] {
        assert_decides("q.cnf", solver);
    }
    for amo in Amo::ALL {
        round_trip(&format!("20 --amo {amo}"), "q.cnf", "cadical q.cnf").exits(0);
    }
}

#[test]
#[ignore = "needs glpsol and cbc"]
fn integer_programming_solvers() {
    let solvers = [
        ("q.lp", "glpsol --lp q.lp -w answer"),
        ("q.lp", "glpsol --lp q.lp -o answer"),
        ("q.mps", "glpsol --freemps q.mps -w answer"),
        ("q.lp", "cbc q.lp solve solution answer"),
        ("q.mps", "cbc q.mps solve solution answer"),
    ];
    for (file, solver) in solvers {
        assert_decides(file, solver);
        assert_optimises(file, solver);
    }
}

#[test]
#[ignore = "needs glpsol, cbc and lp_solve"]
fn relaxations() {
    let solvers = [
        ("q.lp", "glpsol --lp q.lp -w answer"),
        ("q.mps", "glpsol --freemps q.mps -o answer"),
        ("q.lp", "cbc q.lp solve solution answer"),
        ("q.mps", "cbc q.mps solve solution answer"),
        ("q.mps", "lp_solve -fmps q.mps"),
    ];
    for (file, solver) in solvers {
        // Six queens with one in the corner are impossible, but not in fractions.
        for options in ["", "--presolve", "--seed 1"] {
            let corner = round_trip(&format!("6 --pin 1,1 --maximize --relax {options}"), file, solver)
                .exits(3)
                .json();
            let fractions = corner["relaxation"]["values"]["q"].as_array().unwrap().iter();
            let total: f64 = fractions.map(|entry| entry["value"].as_f64().unwrap()).sum();
            assert!(corner["bound"] == 6 && (total - 6.0).abs() < 1e-3, "{solver}: {corner}");
        }
        // The centre of a board of 3 attacks every square.
        assert_eq!(round_trip("domination -D n=3 --relax", file, solver).exits(3).json()["bound"], 1);
    }
}

#[test]
#[ignore = "needs lp_solve"]
fn lp_solve() {
    assert_decides("q.mps", "lp_solve -fmps q.mps");
    assert_optimises("q.mps", "lp_solve -fmps q.mps");
    common::run("solve 6 --pin 1,1 --no-presolve --solver-cmd 'lp_solve -fmps {mps}'").exits(1);
}

#[test]
#[ignore = "needs Python with pyganak"]
fn a_model_counter_counts_the_shown_variables() {
    let count = "
import pyganak
counter = pyganak.Counter()
for words in map(str.split, open('q.cnf')):
    if words[:3] == ['c', 'p', 'show']: shown = list(map(int, words[3:-1]))
    elif words[0] not in 'cp': counter.add_clause(list(map(int, words[:-1])))
counter.set_sampling_set(shown)
print('count', counter.count(), end='.')";
    let sandbox = Sandbox::new();
    for problem in ["6 --amo sequential", "queens-permutation -D n=6"] {
        sandbox.run(&format!("export {problem} -o q.cnf")).exits(0);
        sandbox.outside(&format!("python3 -c {}", shell_words::quote(count))).exits(0).prints("count 4.");
    }
}

#[test]
#[ignore = "needs clasp"]
fn a_solver_that_cannot_parse_the_export_has_failed() {
    common::run("solve 4 --solver-cmd 'clasp {wcnf}'").exits(4).complains("could not parse");
}

#[test]
#[ignore = "needs cbc"]
fn a_long_header_does_not_upset_cbc() {
    let sandbox = Sandbox::new();
    sandbox.run("generate completion 20000 --queens 19980 -o pins.toml").exits(0);
    sandbox.run("solve pins.toml --solver-cmd 'cbc {lp} solve solution {answer}'").exits(0);
}

#[test]
#[ignore = "needs clasp"]
fn pseudo_boolean_solvers() {
    assert_decides("q.opb", "clasp q.opb");
    assert_optimises("q.opb", "clasp q.opb");
}

#[test]
#[ignore = "needs rc2.py from PySAT"]
fn maxsat_solvers() {
    assert_optimises("q.wcnf", "rc2.py -vv q.wcnf");
    assert_optimises("q.wcnf", "rc2.py -vv --vnew q.wcnf");
    round_trip("8 --pin a1 --pin b2 --maximize", "q.wcnf", "rc2.py -vv q.wcnf").exits(1);
}

#[test]
#[ignore = "needs cadical"]
fn an_outside_proof_is_checked() {
    let sandbox = Sandbox::new();
    sandbox.run("export 6 --pin 1,1 -o corner.cnf").exits(0);
    for style in ["", "--no-binary"] {
        sandbox.write("answer", &sandbox.outside(&format!("cadical {style} corner.cnf p.drat")).stdout);
        sandbox.run("verify p.drat --against corner.cnf").exits(0);
        assert_eq!(
            sandbox.run("decode corner.cnf answer --proof p.drat --json").exits(1).json()["evidence"],
            "proof"
        );
    }
    let solve = |problem: &str| {
        sandbox.run(&format!("solve {problem} --solver-cmd 'cadical {{cnf}} {{proof}}' --json"))
    };
    assert_eq!(solve("6 --pin 1,1").exits(1).json()["evidence"], "proof");
    assert_eq!(solve("6").exits(0).json()["evidence"], "checked");
    solve("domination -D n=4 --proof p.lrat").exits(0);
    sandbox.run("verify p.lrat --against p.lrat.cnf").exits(0).prints("LRAT");
}

#[test]
#[ignore = "needs clasp"]
fn clasp_reads_the_old_wcnf() {
    assert_eq!(
        round_trip("domination -D n=5 --old-wcnf", "q.wcnf", "clasp q.wcnf").exits(0).json()["objective"],
        3
    );
    round_trip("domination -D n=5", "q.wcnf", "clasp q.wcnf").exits(3).prints("--old-wcnf");
    let solve = |file| Sandbox::new().run(&format!("solve domination -D n=5 --solver-cmd 'clasp {file}'"));
    solve("{wcnf}").exits(4).complains("{old-wcnf}");
    solve("{old-wcnf}").exits(0).prints("objective 3");
}

#[test]
#[ignore = "needs glpsol"]
fn glpk_is_not_taken_for_highs() {
    assert_eq!(
        round_trip("6 --pin 1,1", "q.mps", "glpsol --freemps q.mps -w answer").exits(1).json()["solver"],
        "glpk"
    );
}

#[test]
#[ignore = "needs rate"]
fn an_outside_checker_accepts_proofs_and_rejects_a_truncated_one() {
    let sandbox = Sandbox::new();
    let problems = [
        "2",
        "8 --pin a1 --pin b2",
        "6 --pin 1,1",
        "5 --pin 2,1 --pin 3,5",
        "8 --pin b4 --maximize --no-presolve",
        "8 --pin 1,1 --pin 2,3 --maximize",
        "domination -D n=6",
        "8 --pin 1,1 --pin 2,3 --no-presolve",
    ];
    // Backtracking refutes this one long before CaDiCaL does.
    sandbox.run("generate diagonals 18 --diagonals 16 --seed 2 -o hard.toml").exits(0);
    for problem in ["hard.toml", "hard.toml --no-presolve --amo ladder --seed 1"] {
        let answer = sandbox.run(&format!("solve {problem} --proof p.drat --threads 1 --json")).json();
        assert_eq!([&answer["solver"], &answer["evidence"]], ["backtrack", "proof"]);
        sandbox.outside("rate --skip-unit-deletions p.drat.cnf p.drat").exits(0).prints("s VERIFIED");
    }
    for problem in problems {
        assert_eq!(
            sandbox.run(&format!("solve {problem} --proof p.drat --json")).json()["evidence"],
            "proof"
        );
        sandbox.outside("rate --skip-unit-deletions p.drat.cnf p.drat").exits(0).prints("s VERIFIED");
    }
    let proof = sandbox.read("p.drat");
    let start: Vec<&str> = proof.lines().take(proof.lines().count() / 4).chain(["0\n"]).collect();
    sandbox.write("cut.drat", &start.join("\n"));
    sandbox.outside("rate --skip-unit-deletions p.drat.cnf cut.drat").exits(1).prints("s NOT VERIFIED");
}
