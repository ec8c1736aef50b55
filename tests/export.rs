//! `export` and `decode`, through the real program and the saved answers of real solvers.

mod common;

use std::io::Read;

use common::{Sandbox, columns, run};
use itertools::{Itertools, iproduct};
use queenc::{Amo, Format};
use serde_json::json;

fn clauses(dimacs: &str) -> Vec<Vec<i64>> {
    let lines = dimacs.lines().filter(|line| !line.starts_with(['c', 'p']));
    lines
        .map(|line| line.split(' ').map(|word| word.parse().unwrap()).take_while(|&lit| lit != 0).collect())
        .collect()
}

fn data(name: &str) -> String {
    format!("{}/tests/data/{name}", env!("CARGO_MANIFEST_DIR"))
}

#[test]
fn the_header_matches_the_body() {
    for (amo, options) in iproduct!(Amo::ALL, ["", "--presolve", "--numbering column --diagonal-amo ladder"])
    {
        let dimacs = run(&format!("export 23 --pin 2,3 --block 9,9 --amo {amo} {options}")).exits(0).stdout;
        let clauses = clauses(&dimacs);
        let variables = clauses.iter().flatten().map(|lit| lit.abs()).max().unwrap();
        assert!(dimacs.contains(&format!("\np cnf {variables} {}\n", clauses.len())), "{amo} {options}");
    }
}

#[test]
fn squares_are_numbered_as_published_and_shown_to_counters() {
    let by_row = run("export 8 --pin 2,3 --amo sequential").stdout;
    assert!(clauses(&by_row).contains(&vec![11]));
    assert!(clauses(&run("export 8 --pin 2,3 --numbering column").stdout).contains(&vec![18]));
    let shown = by_row.lines().filter(|line| line.starts_with("c p show")).collect_vec();
    assert_eq!(shown, [format!("c p show {} 0", (1..=64).join(" "))]);
}

#[test]
fn every_format_gives_the_same_short_lines_every_time() {
    let sandbox = Sandbox::new();
    sandbox.run("generate completion 300 --queens 280 -o pins.toml").exits(0);
    for (format, problem) in
        iproduct!(Format::ALL, ["pins.toml --presolve", "queens-permutation -D n=6 --pb gte"])
    {
        let export = || sandbox.run(&format!("export {problem} --format {format}")).exits(0).stdout;
        assert_eq!(export(), export());
        assert!(!matches!(format, Format::Lp | Format::Mps) || export().lines().all(|line| line.len() < 255));
    }
}

#[test]
fn the_map_has_a_line_for_every_variable() {
    let sandbox = Sandbox::new();
    for problem in
        ["9 --amo commander", "9 --pin 1,1 --presolve --amo ladder", "queens-permutation -D n=5 --int log"]
    {
        let dimacs = sandbox.run(&format!("export {problem} --map map.csv")).exits(0).stdout;
        let numbers = sandbox
            .read("map.csv")
            .lines()
            .skip(1)
            .map(|line| line.split(',').next().unwrap().parse::<usize>().unwrap())
            .collect_vec();
        assert_eq!(numbers, (1..=numbers.len()).collect_vec());
        assert!(dimacs.contains(&format!("p cnf {} ", numbers.len())), "{problem}");
    }
    sandbox.run("export 3 --numbering column --map map.csv").exits(0);
    assert!(sandbox.read("map.csv").contains("\n2,square,2,1,"));
}

#[test]
fn the_answers_of_real_solvers_are_read() {
    let sandbox = Sandbox::new();
    for export in ["6 -o q.cnf", "6 -o q.lp", "6 -o q.mps", "6 --maximize -o max.lp", "8 -o q8.lp"] {
        sandbox.run(&format!("export {export}")).exits(0);
    }
    let names = std::fs::read_dir(data("answers"))
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let names = names.filter(|name| name != "README.txt").collect_vec();
    assert_eq!(names.len(), 37);
    for name in names {
        let exports: &[&str] = match () {
            () if name.ends_with(".stdout") || name.ends_with(".result") => &["q.cnf"],
            () if name.contains("max") => &["max.lp"],
            () if name.contains("queens8") => &["q8.lp"],
            () => &["q.lp", "q.mps"],
        };
        let (code, status) = match () {
            () if name.contains("time") || name.starts_with("scip_infeasible") => (3, "unknown"),
            () if name.contains("unsat") || name.contains("infeasible") => (1, "infeasible"),
            () => (0, "solved"),
        };
        for export in exports {
            let answer = sandbox
                .run(&format!("decode {export} {} --json", data(&format!("answers/{name}"))))
                .exits(code)
                .json();
            assert_eq!(answer["status"], status, "{name}");
            assert_eq!(answer["evidence"] == "claimed", code == 1, "{name}");
            assert_eq!(answer["objective"] == 1, name.contains("incumbent"), "{name}");
        }
    }
}

#[test]
fn printouts_are_believed_no_further_than_they_go() {
    let sandbox = Sandbox::new();
    for export in [
        "8 -o q8.cnf",
        "6 -o q6.cnf",
        "6 -o q6.mps",
        "6 --pin 1,1 -o corner.lp",
        "6 --pin 1,1 --maximize -o corner.opb",
    ] {
        sandbox.run(&format!("export {export}")).exits(0);
    }
    for entry in std::fs::read_dir(data("printouts")).unwrap().map(Result::unwrap) {
        std::fs::copy(entry.path(), sandbox.path(entry.file_name().to_str().unwrap())).unwrap();
    }
    let cases = [
        ("big.lp glpsol-o-rounded.txt", 2, "`glpsol -w`"),
        ("big.lp highs-pretty-rounded.sol", 2, "6 digits"),
        ("big9.lp cbc-rounded.sol", 2, "8 digits"),
        ("big9.lp gurobi.json", 0, "optimal: objective 123456789"),
        ("knap.lp highs-default-gap.sol", 3, "a gap of 43"),
        ("knap.lp highs-glpsol-raw-default-gap.sol", 3, "gap of 1e-4"),
        ("knap.lp cplex-default-gap.sol", 3, "its gap"),
        ("knap.lp cbc-gap.sol", 3, "its gap"),
        ("knap.lp cplex-relaxation.sol", 2, "LP relaxation"),
        ("knap.lp glpsol-w-relaxation.txt", 2, "LP relaxation"),
        ("knap.lp glpsol-o-relaxation.txt", 2, "LP relaxation"),
        ("helper.cnf cryptominisat-shown-only.stdout", 0, "x[1..3] = 0 1 0"),
        ("q8.cnf glucose.result", 0, "solved"),
        ("q6.cnf pysat-model.txt", 0, "solved"),
        ("q6.mps gurobi.sol", 0, "solved by gurobi"),
        ("q6.mps cplex.sol", 0, "solved by cplex"),
        ("q6.mps lp_solve.stdout", 0, "solved by lp_solve"),
        ("corner.lp highs-glpsol-raw-infeasible.sol", 1, "claimed by highs"),
        ("corner.lp highs-glpsol-pretty-infeasible.sol", 1, "claimed by highs"),
        ("corner.opb scip-opb.sol", 3, "5 queens"),
    ];
    for (files, code, named) in cases {
        let ran = sandbox.run(&format!("decode {files}")).exits(code);
        assert!(ran.stdout.contains(named) || ran.stderr.contains(named), "{files}: {ran:?}");
    }
    sandbox.feed("decode corner.opb -", "s TIMELIMIT").exits(3);
    sandbox.feed("decode corner.opb -", "s UNSUPPORTED").exits(4).complains("could not parse");
    sandbox.feed("decode q6.cnf -", "*** ERROR: (clasp): parse error in line 1\ns UNKNOWN").exits(4);
}

#[test]
fn a_large_value_counts_if_the_objective_confirms_it() {
    let sandbox = Sandbox::new();
    sandbox.write("big.qc", "var x: 0..999999999\nconstraint floor: x >= 1200000\nminimize x");
    sandbox.write("exact.qc", "var x: 0..999999999\nconstraint is: x >= 1234567 and x <= 1234567");
    let printed = |objective, value| {
        format!("Value of objective function: {objective}\n\nActual values of the variables:\nx_1 {value}")
    };
    sandbox.run("export big.qc -o big.mps").exits(0);
    sandbox.run("export exact.qc -o exact.mps").exits(0);
    sandbox
        .feed("decode big.mps -", &printed(1_200_000, "1.2e+06"))
        .exits(0)
        .prints("optimal: objective 1200000");
    sandbox.feed("decode big.mps -", &printed(1_200_001, "1.2e+06")).exits(2).complains("digits");
    sandbox.feed("decode exact.mps -", &printed(0, "1.23457e+06")).exits(2).complains("digits");
}

#[test]
fn helpers_that_an_answer_leaves_out_are_worked_out() {
    let sandbox = Sandbox::new();
    let model = "var x[1..3]: bool\nhelper count: 2..3\nconstraint tally: count == sum(i in 1..3) x[i]";
    sandbox.write("tally.qc", model);
    sandbox.run("export tally.qc -o tally.cnf").exits(0);
    for (values, code) in [("1 2 3", 0), ("1 -2 3", 0), ("1 3", 0), ("1 -2 -3", 1), ("1", 1)] {
        sandbox.feed("decode tally.cnf -", &format!("s SATISFIABLE\nv {values} 0")).exits(code);
    }
}

#[test]
fn opb_has_the_competitions_header_and_lp_no_name_like_a_number() {
    let opb = run("export 8 --format opb").stdout;
    assert_eq!(opb.lines().next(), Some("* #variable= 64 #constraint= 42 #equal= 16 intsize= 4"));
    let sandbox = Sandbox::new();
    sandbox
        .write("e.qc", "var e1[1..2]: bool\nvar eel: bool\nconstraint c: 2 * e1[1] + 3 * eel + e1[2] <= 3");
    sandbox.run("export e.qc --format lp").exits(0).prints("2 _e1_1 + _e1_2 + 3 _eel_1 <= 3");
}

#[test]
#[cfg(target_os = "linux")]
fn a_result_that_cannot_be_saved_is_printed() {
    let sandbox = Sandbox::new();
    for name in ["full.json", "full.txt", "full.drat"] {
        std::os::unix::fs::symlink("/dev/full", sandbox.path(name)).unwrap();
    }
    let unsaved = |arguments: &str| sandbox.run(arguments).exits(4).complains("cannot write full.");
    unsaved("count 8 -o full.json").prints("92");
    assert_eq!(columns(&unsaved("solve 100 -o full.txt").json()).len(), 100);
    assert_eq!(unsaved("solve 8 --all -o full.json").json_lines().len(), 92);
    unsaved("solve 6 --pin 1,1 --maximize --proof full.drat").prints("optimal: 5 queens");

    let after = |setup: &str, arguments: &str| {
        sandbox
            .outside(&format!("sh -c '{setup}; exec \"$0\" {arguments}' {}", env!("CARGO_BIN_EXE_queenc")))
            .exits(4)
    };
    assert_eq!(
        after("ulimit -f 8", "solve 8 --all -o all.json").complains("all.json").json_lines().len(),
        92
    );
    after("export TMPDIR=missing", "solve 6 --pin 1,1 --proof p.drat")
        .complains("missing")
        .prints("no solution");
    sandbox.write("plain.qc", "var x: bool");
    sandbox.run("solve plain.qc -o plain.svg").exits(2).complains("drawn");
    assert_eq!(sandbox.files(), ["full.drat", "full.json", "full.txt", "plain.qc"]);
}

#[test]
#[cfg(unix)]
fn an_export_that_is_ended_leaves_nothing() {
    let sandbox = Sandbox::new();
    sandbox.outside("mkfifo map").exits(0);
    let mut export = sandbox.command("export 300 -o q.cnf --map map").spawn().unwrap();
    // Once the map starts to come, the export's own file is open, and the full pipe holds it up.
    let mut map = std::fs::File::open(sandbox.path("map")).unwrap();
    map.read_exact(&mut [0]).unwrap();
    sandbox.outside(&format!("sh -c 'kill -TERM {}'", export.id())).exits(0);
    export.wait().unwrap();
    assert_eq!(sandbox.files(), ["map"]);
}

#[test]
fn split_and_early_values_are_read() {
    let sandbox = Sandbox::new();
    sandbox.run("export 4 -o q.cnf").exits(0);
    for answer in ["v 2 8\nc noise\nv 9 15\nv 0\ns SATISFIABLE\n", "\u{feff}SAT\r\n-1 2 8 9 15 0\r\n"] {
        assert_eq!(columns(&sandbox.feed("decode q.cnf - --json", answer).exits(0).json()), [2, 4, 1, 3]);
    }
    sandbox.run("export 1 -o one.cnf --presolve").exits(0);
    assert_eq!(
        sandbox.feed("decode one.cnf - --json", "s SATISFIABLE\nv 0\n").exits(0).json()["queens"],
        json!([[1, 1]])
    );
}

#[test]
fn answers_that_do_not_fit_are_rejected() {
    let sandbox = Sandbox::new();
    for export in ["4 -o q.cnf", "4 --pin 1,3 -o pinned.cnf", "4 -o q.lp", "4 --maximize -o max.lp"] {
        sandbox.run(&format!("export {export}")).exits(0);
    }
    sandbox.write("added.cnf", &(sandbox.read("q.cnf") + "-2 -8 0\n"));
    sandbox.write("newer.cnf", &sandbox.read("q.cnf").replace("format version 3", "format version 4"));
    sandbox.write("bare.cnf", "p cnf 16 0\n");
    let good = "s SATISFIABLE\nv 2 8 9 15 0";
    let scip = |first: &str| format!("objective value: 0\n{first}\nq_2_4 1\nq_3_1 1\nq_4_3 1");
    let cases = [
        ("q.cnf", "s SATISFIABLE\nv 1 6 11 16 0", 1, "attack each other"),
        ("q.cnf", "s SATISFIABLE\nv 2 8 9 0", 1, "only 3"),
        ("pinned.cnf", good, 1, "1,3"),
        ("added.cnf", good, 1, "-2 -8 0"),
        ("q.cnf", "s SATISFIABLE\nv 2 8 9 15 17 0", 2, "17"),
        ("q.cnf", "s SATISFIABLE\nv 2 -2 8 9 15 0", 2, "both true and false"),
        ("q.cnf", "s SATISFIABLE\nv 2 8 9 15", 2, "cut short"),
        ("q.cnf", "s SATISFIABLE", 2, "no values"),
        ("q.cnf", "s SATISFIABLE\ns UNSATISFIABLE", 2, "more than one"),
        ("q.cnf", "Segmentation fault", 2, "no answer"),
        ("q.lp", good, 2, "no answer"),
        ("q.lp", &scip("q_1_2 0.5"), 2, "0.5"),
        ("q.lp", &scip("q_1_2 nan"), 2, "NaN"),
        ("q.lp", &scip("q_1_5 1"), 2, "q_1_5"),
        ("max.lp", "Optimal - objective value 4\n 1 q_1_2 1 0", 2, "objective"),
        ("newer.cnf", good, 2, "version"),
        ("bare.cnf", good, 2, "header"),
    ];
    for (export, answer, code, named) in cases {
        sandbox.feed(&format!("decode {export} -"), answer).exits(code).complains(named);
    }
    sandbox.feed("decode q.lp -", &scip("q_1_2 0.9999991")).exits(0);
}

/// These files were written by the first release, and are never to be written again.
#[test]
fn exports_of_format_version_1_still_decode() {
    let decode = |name: &str| {
        run(&format!("decode {0}/{name} {0}/{name}.answer --json", data("version-1"))).exits(0).json()
    };
    assert!(common::NAUCK.iter().any(|board| columns(&decode("nauck.cnf")) == board));
    assert_eq!(decode("corner.lp")["objective"], 5);
    assert_eq!(columns(&decode("permutation.opb")).len(), 5);
}

/// Like those of version 1, these files are never to be written again.
#[test]
fn exports_of_format_version_2_still_decode() {
    let decode = |name: &str| run(&format!("decode {0}/{name} {0}/{name}.answer --json", data("version-2")));
    assert_eq!(decode("shuffled-bound.cnf").exits(0).json()["objective"], 2);
    assert_eq!(columns(&decode("permutation.lp").exits(0).json()), [2, 4, 1, 3]);
    assert_eq!(decode("relaxed.mps").exits(3).json()["bound"], 3);
}

/// The assignments of the first `variables` that satisfy `clauses`, which have no others.
fn models(clauses: &[Vec<i64>], variables: i64) -> Vec<String> {
    let holds = |bits: &u32, lit: i64| (bits >> (lit.abs() - 1) & 1 == 1) == (lit > 0);
    let satisfying = (0..1 << variables)
        .filter(|bits| clauses.iter().all(|clause| clause.iter().any(|&lit| holds(bits, lit))));
    satisfying
        .map(|bits| format!("v {} 0", (1..=variables).filter(|&lit| holds(&bits, lit)).join(" ")))
        .collect()
}

#[test]
fn a_shuffle_decodes_and_is_mapped() {
    let sandbox = Sandbox::new();
    sandbox.run("export 4 --seed 7 --amo pairwise -o q.cnf --map map.csv").exits(0);
    let answers = models(&clauses(&sandbox.read("q.cnf")), 16);
    assert_ne!(answers, models(&clauses(&run("export 4 --amo pairwise").stdout), 16));
    let mut boards = Vec::new();
    for answer in answers {
        let board = columns(&sandbox.feed("decode q.cnf - --json", &answer).exits(0).json());
        let map = sandbox.read("map.csv");
        let first = map.lines().find(|line| line.contains(&format!(",square,1,{},", board[0]))).unwrap();
        assert!(answer.split(' ').contains(first.split(',').next().unwrap()), "{first} in {answer}");
        boards.push(board);
    }
    assert_eq!(boards.into_iter().sorted().collect_vec(), [[2, 4, 1, 3], [3, 1, 4, 2]]);
}

#[test]
#[cfg(unix)]
fn a_seed_gives_the_formula_that_compare_timed() {
    let sandbox = Sandbox::new();
    sandbox.write("keep.sh", "cp $1 $2; echo s UNKNOWN");
    for (problem, format) in
        [("9 --pin 2,3", "cnf"), ("queens-permutation -D n=5", "cnf"), ("domination -D n=4", "wcnf")]
    {
        let keep = format!("sh keep.sh {{{format}}} {}", sandbox.path("timed").display());
        sandbox.run(&format!("compare {problem} --amo ladder --seed 5 --repeats 1 --solver-cmd '{keep}'"));
        sandbox.run(&format!("export {problem} --amo ladder --seed 5 -o exported.{format}")).exits(0);
        assert_eq!(sandbox.read("timed"), sandbox.read(&format!("exported.{format}")), "{problem}");
    }
}

#[test]
fn a_bound_makes_a_decision_problem() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "pick.qc",
        "var x[1..3]: bool\nconstraint one: x[1] or x[2]\nminimize 10 + x[1] + x[2] + x[3]",
    );
    for (problem, bound, variables, is_met) in [
        ("3 --maximize", 2, 9, true),
        ("3 --maximize", 3, 9, false),
        ("pick.qc", 11, 3, true),
        ("pick.qc", 10, 3, false),
    ] {
        let dimacs = sandbox.run(&format!("export {problem} --bound {bound} --amo pairwise")).exits(0).stdout;
        let clauses = clauses(&dimacs);
        let mut solver: cadical::Solver = cadical::Solver::new();
        clauses.iter().for_each(|clause| solver.add_clause(clause.iter().map(|&lit| lit as i32)));
        assert_eq!(solver.solve(), Some(is_met), "{problem} {bound}");
        sandbox.write("bound.cnf", &dimacs);
        if is_met {
            let values = (1..=variables).filter(|&variable| solver.value(variable) == Some(true)).join(" ");
            let answer = sandbox.feed("decode bound.cnf - --json", &format!("v {values} 0")).exits(0).json();
            assert_eq!((&answer["status"], &answer["objective"]), (&json!("solved"), &json!(bound)));
        }
    }
    sandbox.feed("decode bound.cnf -", "s UNSATISFIABLE").exits(1).prints("10 or better");
    sandbox.run("export pick.qc --bound 11 -o bound.lp").exits(0);
    sandbox.feed("decode bound.lp -", "objective value: 0\nx_1 1\nx_3 1").exits(1).complains("11 or better");
    sandbox.run("export 8 --bound 3").exits(2).complains("no objective");
}

#[test]
fn a_range_or_a_sweep_fills_a_folder() {
    let sandbox = Sandbox::new();
    sandbox.run("export 4..8:4 -o boards").exits(0).complains("2 files");
    assert_eq!(sandbox.read("boards/queens-8.cnf"), run("export 8").stdout);
    sandbox.run("export domination --sweep n=3,5 --format lp -o cover").exits(0);
    assert_eq!(sandbox.read("cover/domination-n5.lp"), run("export domination -D n=5 --format lp").stdout);
    sandbox.run("export domination --sweep size=3..5 -o none").exits(2).complains("size");
    sandbox.run("export 4..8 -o none.cnf").exits(2).complains("folder");
    assert_eq!(sandbox.files(), ["boards", "cover"]);
}

#[test]
fn annotations_name_the_clauses_and_change_none() {
    for problem in
        ["4 --pin 1,2", "queens-permutation -D n=4", "4 --maximize --format wcnf", "4 --format opb"]
    {
        let [plain, annotated] =
            ["", "--annotate"].map(|flag| run(&format!("export {problem} {flag}")).exits(0).stdout);
        let body = |file: &str| file.lines().filter(|line| !line.starts_with(['c', '*'])).join("\n");
        assert!(body(&plain) == body(&annotated) && annotated.len() > plain.len(), "{problem}");
    }
    run("export 4 --annotate").prints("\nc constraint row 2\n5 6 7 8 0\n-5 -6 0\n");
}

#[test]
fn a_models_lp_reads_like_a_boards() {
    let sandbox = Sandbox::new();
    let model = "var q[1..2]: bool\nvar x[1..2]: 1..3\nconstraint not_both: not q[1] or not q[2]\n\
                 constraint differ: all_different(x[1], x[2])";
    sandbox.write("small.qc", model);
    let lp = sandbox.run("export small.qc --format lp").exits(0).prints(" not_both_r1: q_1 + q_2 <= 1\n");
    let lp = lp.prints(" differ_2: x_1_is_2 + x_2_is_2 <= 1\n").stdout;
    assert!(!lp.contains("aux_") && lp.find("Generals") < lp.find("queenc|"), "{lp}");
    sandbox.write("cut.lp", &lp[..lp.find("Bounds").unwrap()]);
    sandbox.feed("decode cut.lp -", "no solution available").exits(2).complains("cut short");
}

#[test]
fn a_relaxed_answer_is_a_bound_and_never_a_solution() {
    let sandbox = Sandbox::new();
    sandbox.run("export 2 --maximize --relax -o two.lp").exits(0);
    assert!(
        !sandbox.read("two.lp").contains("Binaries") && sandbox.read("two.lp").contains("0 <= q_2_2 <= 1")
    );
    let halves = "Optimal - objective value 1.5\n0 q_1_1 0.5\n1 q_1_2 0.5\n2 q_2_1 0.5";
    sandbox.feed("decode two.lp -", halves).exits(3).prints("  2  0.5    .\n").prints("optimum 1.5");
    let whole =
        sandbox.feed("decode two.lp - --json", "Optimal - objective value 1\n0 q_1_1 1").exits(3).json();
    assert!(whole["status"] == "unknown" && whole["bound"] == 1 && whole.get("queens").is_none(), "{whole}");
    assert_eq!(whole["relaxation"]["values"]["q"], json!([{"index": [1, 1], "value": 1.0}]));
    sandbox.run("export 4 --relax -o q.cnf").exits(2).complains("lp or mps");
}

#[test]
fn a_failed_export_leaves_the_earlier_file_and_no_other() {
    let sandbox = Sandbox::new();
    sandbox.write("q.cnf", "earlier");
    sandbox.run("export 8 --maximize -o q.cnf").exits(2).complains("wcnf");
    sandbox.run("export 1400 --amo pairwise -o q.cnf").exits(2).complains("--amo product");
    sandbox.run("export 8 -o q.cnf --map q.cnf").exits(2);
    sandbox.run("export 900 --amo pairwise -o q.cnf --time-limit 0.05").exits(3);
    sandbox.run("export 8 -o missing/q.cnf").exits(4).complains("missing/q.cnf");
    if cfg!(unix) {
        let limited =
            format!("sh -c 'ulimit -f 8; exec \"$0\" export 100 -o q.cnf' {}", env!("CARGO_BIN_EXE_queenc"));
        sandbox.outside(&limited).exits(4).complains("q.cnf");
    }
    assert_eq!((sandbox.files(), sandbox.read("q.cnf")), (vec!["q.cnf".to_owned()], "earlier".to_owned()));
}

#[test]
#[cfg(unix)]
fn pipes_and_links_are_written_through() {
    let sandbox = Sandbox::new();
    sandbox.outside("mkfifo pipe").exits(0);
    let writer = sandbox.command("export 8 -o pipe").spawn().unwrap();
    assert_eq!(sandbox.read("pipe"), run("export 8").stdout);
    assert!(writer.wait_with_output().unwrap().status.success() && !sandbox.path("pipe").is_file());

    std::os::unix::fs::symlink("target.cnf", sandbox.path("link.cnf")).unwrap();
    sandbox.run("export 8 -o link.cnf").exits(0);
    assert!(sandbox.path("link.cnf").is_symlink() && sandbox.read("target.cnf").contains("p cnf"));
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    for arguments in ["export 300", "solve 30 --all", "solve 3000000 --json"] {
        let mut child = Sandbox::new().command(arguments).current_dir(".").spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
        assert_eq!(common::Ran::from(child.wait_with_output().unwrap()).exits(0).stderr, "");
    }
}

#[test]
fn a_closed_pipe_changes_no_verdict_and_loses_no_file() {
    let sandbox = Sandbox::new();
    for (arguments, code) in [
        ("solve 3", 1),
        ("export 200 --map map.csv", 0),
        ("export 200 -o q.cnf --map -", 0),
        ("solve 300 --trace -o q.txt", 0),
    ] {
        let (_, closed) = std::io::pipe().map(|(reader, writer)| (drop(reader), writer)).unwrap();
        assert_eq!(
            sandbox.command(arguments).stdout(closed).output().unwrap().status.code(),
            Some(code),
            "{arguments}"
        );
    }
    assert_eq!(sandbox.files(), ["map.csv", "q.cnf", "q.txt"]);
}

#[test]
fn a_stalled_pipe_does_not_outlast_the_time_limit() {
    let (_unread, writer) = std::io::pipe().unwrap();
    let sandbox = Sandbox::new();
    assert_eq!(
        sandbox.command("solve 14 --all --time-limit 0.3").stdout(writer).output().unwrap().status.code(),
        Some(3)
    );
}
