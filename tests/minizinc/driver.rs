//! The flags and the output that MiniZinc expects.

use std::io::{BufRead, BufReader, Read};

use itertools::Itertools;

use crate::common::Sandbox;
use crate::{BEST_LOAD, installed, with_samples};

/// Too hard to close: as few collisions as possible among 40 pigeons in 13 holes.
fn pigeons() -> String {
    let pairs = (0..40).array_combinations().map(|[a, b]| (a, b)).collect_vec();
    let mut text: String = (0..40).map(|pigeon| format!("var 1..13: p{pigeon};\n")).collect();
    text.extend(pairs.iter().map(|(a, b)| format!("var bool: s{a}_{b};\n")));
    text += "var int: cost :: output_var;\n";
    text.extend(pairs.iter().map(|(a, b)| format!("constraint int_eq_reif(p{a}, p{b}, s{a}_{b});\n")));
    let (ones, names) = (vec![1; pairs.len()], pairs.iter().map(|(a, b)| format!("s{a}_{b}")).join(","));
    text + &format!(
        "constraint bool_lin_eq({ones:?}, [{names}], cost) :: defines_var(cost);\nsolve minimize cost;"
    )
}

#[test]
fn markers_tell_what_is_known() {
    let sandbox = with_samples();
    let run = |arguments: &str| sandbox.run(&format!("minizinc run {arguments}")).exits(0).stdout;
    let tally = |arguments: &str| {
        let printed = run(arguments);
        (printed.matches("----------\n").count(), printed.ends_with("==========\n"))
    };
    assert_eq!(tally("queens.fzn"), (1, false));
    assert_eq!(tally("-i -f -r -5 -p 2 -v queens.fzn"), (1, false));
    assert_eq!(tally("-a queens.fzn"), (4, true));
    assert_eq!(tally("-n 3 queens.fzn"), (3, false));
    assert_eq!(tally("-n 9 queens.fzn"), (4, true));
    assert_eq!(run("knapsack.fzn"), format!("{BEST_LOAD}==========\n"));
    assert!(run("-a knapsack.fzn").ends_with(&format!("{BEST_LOAD}==========\n")));
    let statistics = run("-s knapsack.fzn");
    assert!(statistics.contains("%%%mzn-stat: objective=90\n") && statistics.ends_with("%%%mzn-stat-end\n"));
    assert_eq!(run("-t -3 knapsack.fzn"), "=====UNKNOWN=====\n");
    sandbox.write("none.fzn", "var 1..0: x; solve satisfy;");
    assert_eq!(run("none.fzn"), "=====UNSATISFIABLE=====\n");
    sandbox.write("pigeons.fzn", &pigeons());
    assert!(!run("-t 100 pigeons.fzn").contains("=========="));
}

#[test]
fn solutions_come_as_they_are_found_and_sigterm_ends_the_search() {
    let sandbox = Sandbox::new();
    sandbox.write("pigeons.fzn", &pigeons());
    for flag in ["-i", "-v"] {
        let mut child =
            sandbox.command(&format!("minizinc run {flag} -s -t 60000 pigeons.fzn")).spawn().unwrap();
        let mut out = BufReader::new(child.stdout.take().unwrap());
        let mut printed = String::new();
        if flag == "-i" {
            out.read_line(&mut printed).unwrap();
        } else {
            let mut notes = BufReader::new(child.stderr.as_mut().unwrap()).lines();
            assert!(notes.any(|line| line.unwrap().contains("found objective")));
        }
        sandbox.outside(&format!("sh -c 'kill -TERM {}'", child.id())).exits(0);
        out.read_to_string(&mut printed).unwrap();
        child.wait().unwrap();
        assert!(printed.starts_with("cost = ") && printed.contains("----------\n%%%mzn-stat"), "{printed}");
    }
}

#[test]
fn the_whole_library_is_installed_where_minizinc_looks() {
    let sandbox = Sandbox::new();
    assert!(sandbox.command("minizinc install").env("HOME", sandbox.path("")).status().unwrap().success());
    let configuration: serde_json::Value =
        serde_json::from_str(&sandbox.read(".minizinc/solvers/queenc.msc")).unwrap();
    let names = |folder: std::path::PathBuf| {
        folder.read_dir().unwrap().map(|file| file.unwrap().file_name()).sorted().collect_vec()
    };
    assert_eq!(
        names(sandbox.path(".minizinc/solvers").join(configuration["mznlib"].as_str().unwrap())),
        names(concat!(env!("CARGO_MANIFEST_DIR"), "/minizinc").into())
    );
}

#[test]
#[ignore = "needs minizinc"]
fn minizinc_finds_the_solver_and_reads_its_answers() {
    let sandbox = installed();
    sandbox.write(
        "golomb.mzn",
        r#"include "all_different.mzn";
        int: n;
        array[1..n] of var 0..n * n: mark;
        constraint mark[1] = 0 /\ forall(i in 2..n)(mark[i - 1] < mark[i]);
        constraint all_different([mark[j] - mark[i] | i, j in 1..n where i < j]);
        solve :: int_search(mark, input_order, indomain_min) minimize mark[n];
        output ["length \(mark[n])\n"];"#,
    );
    let minizinc =
        |arguments: &str| sandbox.outside(&format!("env MZN_SOLVER_PATH=. minizinc {arguments}")).exits(0);
    minizinc("--solver queenc -i -f -p 2 -r 1 -s golomb.mzn -D n=6")
        .prints("length 17\n----------\n==========\n");
    assert!(!minizinc("--solver queenc -t 1000 golomb.mzn -D n=14").stdout.contains("=========="));

    minizinc("--solver queenc -c golomb.mzn -D n=4");
    sandbox.run("export golomb.fzn --bound 6 -o golomb.cnf").exits(0);
    sandbox.write("answer", &sandbox.outside("cadical golomb.cnf").stdout);
    sandbox.write("decoded", &sandbox.run("decode golomb.cnf answer").stdout);
    sandbox.outside("sh -c 'minizinc --ozn-file golomb.ozn < decoded'").exits(0).prints("length 6\n");

    sandbox.write("float.mzn", "array[1..3] of var 0.0..1.0: f; solve maximize max(f);");
    sandbox
        .outside("minizinc --solver queenc.msc float.mzn")
        .prints("=====ERROR=====")
        .complains("is a float");
}
