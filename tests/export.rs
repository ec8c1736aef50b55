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
    let shown =
        by_row.lines().filter_map(|line| line.strip_prefix("c p show ")?.strip_suffix(" 0")).join(" ");
    assert_eq!(shown, (1..=64).join(" "));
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
    sandbox.write("newer.cnf", &sandbox.read("q.cnf").replace("format version 1", "format version 2"));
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

#[test]
fn a_failed_export_leaves_the_earlier_file_and_no_other() {
    let sandbox = Sandbox::new();
    sandbox.write("q.cnf", "earlier");
    sandbox.run("export 8 --maximize -o q.cnf").exits(2).complains("wcnf");
    sandbox.run("export 3000 --amo pairwise -o q.cnf").exits(2).complains("--amo product");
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
