//! `solve`, `count`, `verify`, `explain` and `generate`, through the real program.

mod common;

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use common::{NAUCK, Sandbox, columns, run};
use itertools::{Itertools, iproduct};
use queenc::Amo;
use serde_json::json;

const COMPLETE: [&str; 5] = ["auto", "cadical", "varisat", "microlp", "backtrack"];

#[test]
fn the_first_command_of_the_readme_draws_a_board_that_reads_back() {
    let sandbox = Sandbox::new();
    let solved =
        sandbox.run("solve 8 --pin b4 --pin d5 --solver cadical").exits(0).prints("a  b  c").prints("[Q]");
    sandbox.feed("verify - --against 8 --pin b4 --pin d5", &solved.stdout).exits(0).prints("valid: 8 queens");
}

#[test]
fn every_solver_finds_both_of_naucks_boards() {
    for (solver, presolve) in iproduct!(COMPLETE, ["--presolve", "--no-presolve"]) {
        let answers =
            run(&format!("solve 8 --pin b4 --pin 4,4 --pin b4 --all --json --solver {solver} {presolve}"))
                .exits(0)
                .json_lines();
        assert_eq!(answers.iter().map(columns).sorted().collect_vec(), NAUCK, "{solver}");
        assert!(answers.iter().all(|answer| answer["status"] == "solved"
            && answer["evidence"] == "checked"
            && answer["n"] == 8));
    }
}

#[test]
fn every_encoding_lists_each_board_once() {
    let encoded =
        iproduct!(["cadical", "varisat"], Amo::ALL).map(|(solver, amo)| format!("{solver} --amo {amo}"));
    let cases = encoded.chain(["backtrack".to_owned()]).map(|solver| (solver, 8, 92));
    // microlp starts afresh for each board.
    for (solver, n, count) in cases.chain([("microlp".to_owned(), 7, 40)]) {
        let boards = run(&format!("solve {n} --all --json --solver {solver}"))
            .exits(0)
            .json_lines()
            .iter()
            .map(columns)
            .collect_vec();
        assert_eq!((boards.len(), boards.iter().unique().count()), (count, count), "{solver}");
    }
}

#[test]
fn a_limit_lists_that_many_different_boards() {
    for n in [8, 300] {
        let boards = run(&format!("solve {n} --limit 5 --json")).exits(0).json_lines();
        assert_eq!(boards.iter().map(columns).unique().count(), 5);
    }
    assert_eq!(run("solve 8 --all --unique --json").exits(0).json_lines().len(), 12);
    assert_eq!(run("solve 3 --all --json").exits(1).stdout, "");
}

#[test]
fn the_smallest_and_the_fully_pinned_boards_work() {
    for solver in COMPLETE {
        assert_eq!(
            run(&format!("solve 1 --json --solver {solver}")).exits(0).json()["queens"],
            json!([[1, 1]])
        );
        assert_eq!(run(&format!("solve 2 --json --solver {solver}")).exits(1).json()["status"], "infeasible");
        run(&format!("solve 4 --pin 1,2 --pin 2,4 --pin 3,1 --pin 4,3 --solver {solver}")).exits(0);
    }
}

#[test]
fn the_published_optima_are_reached() {
    let table = [
        ("2", 1),
        ("3", 2),
        ("3 --pin 2,2", 1),
        ("4 --pin 1,1", 3),
        ("6 --pin 1,1", 5),
        ("6 --pin 1,6 --pin 4,4 --pin 6,3", 5),
        ("8 --pin 1,1 --pin 2,3", 7),
        ("8 --pin 1,1 --pin 2,3 --pin 3,5 --pin 4,2 --pin 5,4", 5),
    ];
    for ((problem, optimum), solver) in iproduct!(table, COMPLETE) {
        let answer = run(&format!("solve {problem} --maximize --json --solver {solver}")).exits(0).json();
        assert_eq!(
            (&answer["status"], &answer["objective"]),
            (&json!("optimal"), &json!(optimum)),
            "{problem} {solver}"
        );
        assert_eq!(columns(&answer).len(), optimum);
    }
}

#[test]
fn the_published_first_solutions_are_reached() {
    for solver in COMPLETE {
        let first = run(&format!("solve 12 --lex-first --json --solver {solver}")).exits(0).json();
        assert_eq!(columns(&first), [1, 3, 5, 8, 10, 12, 6, 11, 2, 7, 9, 4], "{solver}");
    }
    let first = run("solve 20 --lex-first --json").exits(0).json();
    assert_eq!(columns(&first), [1, 3, 5, 2, 4, 13, 15, 12, 18, 20, 17, 9, 16, 19, 8, 10, 7, 14, 6, 11]);
}

#[test]
fn bad_input_is_named() {
    let cases = [
        ("solve 8 --pin 9,1", "9,1"),
        ("solve 8 --pin i4", "i4"),
        ("solve 8 --pin 0,3", "--base 0"),
        ("solve 8 --block queen", "queen"),
        ("solve 0", "size 0"),
        ("solve -3", "size -3"),
        ("solve 99999999999", "limit"),
        ("solve dominaton", "domination"),
        ("solve 8 --amo best", "bimander"),
        ("solve 8 --solver kissat", "varisat"),
        ("solve 8 --time-limit -1", "seconds"),
        ("solve 8 -D n=3", "model"),
        ("solve 8 -o board.png", ".svg"),
        ("solve 8 --all -o boards.fen", ".json"),
        ("solve 8 --all --solver tabu", "cadical"),
        ("solve 7 --start 1,1,2,3,4,5,6", "1"),
        ("solve 7 --trace --solver cadical", "tabu"),
        ("solve 6 --proof p.drat --solver microlp", "varisat"),
        ("solve 1400 --amo pairwise", "clauses"),
        ("solve 100000 --solver cadical", "limit"),
        ("solve 8 --solver-cmd kissat", "{cnf}"),
        ("solve 8 --solver-cmd 'no-such-solver {cnf}'", "no-such-solver"),
        ("count 8 --shard 0/4", "I/N"),
    ];
    for (arguments, named) in cases {
        let sandbox = Sandbox::new();
        assert_eq!(sandbox.run(arguments).exits(2).complains(named).stdout, "");
        assert_eq!(sandbox.files(), [""; 0], "{arguments}");
    }
}

#[test]
fn clashing_pins_are_a_problem_without_a_solution() {
    for options in ["", "--no-presolve", "--maximize", "--solver microlp --no-presolve"] {
        run(&format!("solve 8 --pin a1 --pin 1,8 {options}")).exits(1).prints("1,8 and a1 attack each other");
        run(&format!("solve 8 --pin c2 --block c2 {options}")).exits(1).prints("c2 is on a blocked square");
    }
}

#[test]
fn an_incomplete_method_never_says_no() {
    for (solver, problem) in
        iproduct!(["construct", "min-conflicts", "tabu"], ["3", "6 --pin 1,1", "8 --pin 1,1 --pin 2,3"])
    {
        assert_eq!(
            run(&format!("solve {problem} --solver {solver} --json")).exits(3).json()["status"],
            "unknown"
        );
    }
}

#[test]
fn auto_names_the_method_that_answered() {
    assert_eq!(run("solve 1000 --json").json()["solver"], "construct");
    assert_eq!(run("solve 1000 --pin 1,1 --pin 500,7 --json").json()["solver"], "min-conflicts");
}

#[test]
fn a_time_limit_ends_every_solver_with_unknown() {
    let sandbox = Sandbox::new();
    sandbox.run("generate diagonals 40 --diagonals 39 --seed 2 -o hard.toml").exits(0);
    let solves = ["auto", "cadical", "varisat", "microlp", "backtrack"]
        .map(|solver| format!("solve hard.toml --solver {solver}"));
    let others = [
        "solve 400 --solver microlp",
        "solve 8 --solver-cmd 'sh -c \"sleep 600\" {cnf}'",
        "count 30",
        "explain hard.toml",
    ];
    for command in solves.iter().map(String::as_str).chain(others) {
        let answer = sandbox.run(&format!("{command} --time-limit 0.2 --json")).exits(3).json();
        assert_eq!((&answer["status"], &answer["count"]), (&json!("unknown"), &json!(null)), "{command}");
    }
    let mut lines = sandbox.run("solve 30 --all --json --time-limit 0.2").exits(3).json_lines();
    assert_eq!(lines.pop().unwrap()["status"], "unknown");
    assert!(lines.iter().all(|line| columns(line).len() == 30));
    assert_eq!(sandbox.files(), ["hard.toml"]);
}

#[test]
fn the_library_stops_its_solvers_without_help() {
    let hard = queenc::generate::diagonals(40, 39, 2).unwrap();
    for solver in ["auto", "cadical", "varisat", "backtrack"] {
        let options =
            queenc::Options::new().solver(solver.parse().unwrap()).time_limit(Duration::from_millis(100));
        let start = Instant::now();
        assert_eq!(
            queenc::solve(&hard, &options).unwrap().outcome().name(),
            "unknown",
            "{solver} after {:?}",
            start.elapsed()
        );
    }
}

#[test]
fn one_thread_and_a_seed_repeat_their_answer() {
    for solver in ["auto", "cadical", "varisat", "microlp", "min-conflicts", "tabu", "backtrack"] {
        let board = |seed| {
            run(&format!("solve 14 --pin 1,3 --threads 1 --seed {seed} --solver {solver} --json"))
                .exits(0)
                .stdout
        };
        assert_eq!(board(7), board(7), "{solver}");
    }
}

#[test]
fn the_trace_follows_the_teaching_example() {
    let traced = run("solve 7 --solver tabu --start 4,5,3,6,7,1,2 --trace").exits(0);
    for board in
        ["2 5 3 6 7 1 4", "2 6 3 5 7 1 4", "3 6 2 5 7 1 4", "3 6 2 7 5 1 4", "3 6 2 7 4 1 5", "2 6 3 7 4 1 5"]
    {
        assert!(traced.stdout.contains(board), "{board}");
    }
}

#[test]
fn saved_boards_verify() {
    let sandbox = Sandbox::new();
    for file in ["b.txt", "b.json", "b.csv", "b.fen"] {
        sandbox.run(&format!("solve 8 --pin b4 -o {file}")).exits(0);
        sandbox.run(&format!("verify {file} --against 8 --pin b4")).exits(0);
        sandbox.run(&format!("verify {file} --against 8 --block b4")).exits(1).prints("is a blocked square");
    }
    sandbox.run("solve 300000").exits(0).complains("-o board.txt");
    sandbox.run("solve 300000 --solver min-conflicts -o large.txt").exits(0);
    sandbox.run("verify large.txt").exits(0).prints("300000 queens");
    let kept = sandbox.read("b.txt");
    sandbox.run("solve 3 -o b.txt").exits(1);
    sandbox.run("solve b.txt -o b.txt").exits(2);
    assert_eq!(sandbox.read("b.txt"), kept);
}

#[test]
fn verify_names_attacks_and_counts_them_all() {
    let sandbox = Sandbox::new();
    sandbox
        .feed("verify -", "1 2 3 4 5 6 7 8")
        .exits(1)
        .prints("1,1 and 2,2 attack each other on the diagonal")
        .prints("7 faults");
    sandbox.feed("verify -", "Q...\n....\n.Q..\n....\n").exits(1).prints("--partial");
    sandbox.feed("verify - --partial", "Q...\n....\n.Q..\n....\n").exits(0).prints("2 queens");
}

#[test]
fn verify_holds_a_board_against_a_model() {
    let against = |model: &str, board| Sandbox::new().feed(&format!("verify - --against {model}"), board);
    against("toroidal -D n=5", "1 3 5 2 4").exits(0);
    against("toroidal -D n=4", "2 4 1 3").exits(1);
    against("queens -D n=4", "1 2 3 4").exits(1).prints("`diagonal` is broken").prints("1 fault in all");
    against("queens -D n=4 --pin 1,1", "2 4 1 3").exits(1).prints("1,1");
    against("queens -D n=4 --block 1,2", "2 4 1 3").exits(1).prints("1,2 is a blocked square");
    for other_size in ["queens -D n=5", "queens -D n=3", "domination -D n=12"] {
        against(other_size, ".Q..\n...Q\nQ...\n..Q.\n").exits(1).prints("the board has size 4");
    }
}

#[test]
fn a_letter_among_clues_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("clues.txt", "1xxx\nxx2x\nxxxx\nx3xx\n");
    sandbox.run("solve sudoku -D clue=@clues.txt").exits(2).complains("0 or . for a blank");
    sandbox.write("clues.toml", r#"clue = ["1...", "..x.", "....", "...."]"#);
    sandbox.run("solve sudoku -d clues.toml").exits(2).complains("0 or . for a blank");
}

#[test]
fn a_reading_that_may_surprise_gets_a_note() {
    let sandbox = Sandbox::new();
    for labelled in [
        "  a b c d\n1 . Q . .\n2 . . . .\n3 . . . .\n4 . . . .\n",
        "  1 2 3 4\n4 . Q . .\n3 . . . .\n2 . . . .\n1 . . . .\n",
    ] {
        sandbox.feed("solve -", labelled).exits(0).complains("taken as drawn");
    }
    for printed in ["solve 8 --pin b4", "solve 8 --pin 5,2"] {
        assert!(!sandbox.feed("verify -", &sandbox.run(printed).stdout).exits(0).stderr.contains("as drawn"));
    }
}

#[test]
fn a_pin_keeps_its_own_notation_and_a_start_its_base() {
    let sandbox = Sandbox::new();
    sandbox.run("solve 8 --pin a1 --block 8,1").exits(1).prints("the pin a1 ");
    sandbox.run("solve 8 --pin 8,1 --block a1").exits(1).prints("the pin 8,1 ");
    let start = sandbox.run("solve 4 --base 0 --start 1,3,0,2 --json").exits(0).json();
    assert_eq!(columns(&start), [2, 4, 1, 3]);
}

#[test]
fn counts_match_the_published_ones() {
    for solver in ["auto", "cadical", "varisat"] {
        assert_eq!(run(&format!("count 9 --solver {solver}")).exits(0).stdout, "352\n");
        assert_eq!(run(&format!("count 9 --unique --json --solver {solver}")).exits(0).json()["count"], 46);
        assert_eq!(run(&format!("count 3 --json --solver {solver}")).exits(0).json()["count"], 0);
    }
}

#[test]
fn explain_gives_a_minimal_conflict_and_a_repair() {
    let conflict = run("explain 8 --pin 1,1 --pin 2,3 --pin 8,4 --json").exits(0).json();
    assert_eq!((&conflict["pins"], &conflict["minimal"]), (&json!([[1, 1], [2, 3]]), &json!(true)));
    assert_eq!(columns(&conflict["repair"]).len(), 8);
    run("explain 8 --pin a8 --pin c7 --pin 8,4").exits(0).prints("a8 c7").prints("The fewest to lift is 1");
    run("explain 8 --pin 1,1 --pin 2,3 --pin 3,5 --pin 4,2 --pin 5,4").exits(0);
    run("explain 4 --block 1,2 --block 1,3").exits(0).prints("2 blocked squares");
    run("explain 4 --pin 2,2").exits(0).prints("has no free square");
    let rules = run("explain toroidal -D n=4 --json").exits(0).json();
    assert!(!rules["constraints"].as_array().unwrap().is_empty());
}

#[test]
fn explain_names_instances_and_the_method_that_refuted_them() {
    let sandbox = Sandbox::new();
    sandbox.write("regions.txt", "AACCCC\nBBBBBD\nBBBBDD\nBBBDDD\nFFFFDD\nFFFEEE\n");
    let regions = "explain regions -D region=@regions.txt";
    sandbox.run(regions).exits(0).prints("region 1, region 3 and row 1").prints("1 | .   . | .");
    let json = sandbox.run(&format!("{regions} --json")).exits(0).json();
    assert_eq!((&json["constraints"], &json["solver"]), (&json!(["region", "row"]), &json!("cadical")));
    assert_eq!(json["instances"][2], json!({"name": "row", "index": [1]}));
    sandbox.write("clues.txt", "1 . . 1\n. . . .\n. . . .\n. . . 2\n");
    sandbox.run("explain sudoku -D clue=@clues.txt").exits(0).prints("clues (1, 1), clues (1, 4) and row 1");
    assert_eq!(
        run("explain 200 --pin 1,1 --pin 2,2 --solver varisat --json").exits(0).json()["solver"],
        "presolve"
    );
}

#[test]
fn explain_maps_a_solvable_problem() {
    let freedom = run("explain 8 --pin b4 --pin d5 --json").exits(0).json();
    assert_eq!((&freedom["unique"], &freedom["always"]), (&json!(false), &json!([[1, 5], [4, 4], [5, 2]])));
    assert_eq!(freedom["sometimes"].as_array().unwrap().len(), 10);
    run("explain 4 --pin 1,2").exits(0).prints("is unique");
}

#[test]
fn a_proof_is_written_only_for_a_refutation() {
    let sandbox = Sandbox::new();
    sandbox.run("solve 8 --proof none.drat").exits(0);
    assert_eq!(sandbox.files(), [""; 0]);
    for (problem, code) in [
        ("6 --pin 1,1", 1),
        ("6 --pin 1,1 --no-presolve", 1),
        ("6 --pin 1,1 --solver cadical", 1),
        ("6 --pin 1,1 --solver varisat", 1),
        ("6 --pin 1,1 --maximize", 0),
        ("8 --pin a1 --pin b2", 1),
        ("2", 1),
    ] {
        assert_eq!(
            sandbox.run(&format!("solve {problem} --proof p.drat --json")).exits(code).json()["evidence"],
            "proof"
        );
        assert_refutes(&sandbox.read("p.drat"), &sandbox.read("p.drat.cnf"));
    }
    sandbox.write("twice.qc", "var x[1..2]: 1..3\nconstraint c: all_different(x[1], x[1], x[2])");
    sandbox.run("solve twice.qc --proof p.drat").exits(1).prints("checked proof");
    assert_refutes(&sandbox.read("p.drat"), &sandbox.read("p.drat.cnf"));
}

/// Each clause of the proof follows by unit propagation, and one of them is empty.
fn assert_refutes(proof: &str, formula: &str) {
    let clauses = |text: &str| -> Vec<Vec<i32>> {
        let lines = text.lines().filter(|line| !line.starts_with(['c', 'p', 'd']));
        lines
            .map(|line| line.split(' ').map(|word| word.parse().unwrap()).filter(|&lit| lit != 0).collect())
            .collect()
    };
    let (mut known, lemmas) = (clauses(formula), clauses(proof));
    assert!(lemmas.contains(&Vec::new()), "{proof}");
    for lemma in lemmas {
        let mut falsified: BTreeSet<i32> = lemma.iter().copied().collect();
        loop {
            let unmet = known.iter().filter(|clause| !clause.iter().any(|lit| falsified.contains(&-lit)));
            let open =
                unmet.map(|clause| clause.iter().filter(|lit| !falsified.contains(lit)).copied().collect());
            let shortest: Option<BTreeSet<i32>> = open.min_by_key(BTreeSet::len);
            let Some(unit) = shortest.filter(|open| open.len() <= 1) else {
                panic!("{lemma:?} does not follow")
            };
            let Some(lit) = unit.first() else { break };
            falsified.insert(-lit);
        }
        known.push(lemma);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_cap_on_memory_gives_an_answer_or_a_refusal() {
    let sandbox = Sandbox::new();
    let edges: Vec<String> = (2..=101).map(|leaf| format!("[1, {leaf}]")).collect();
    sandbox.write("star.toml", &format!("edges = [{}]", edges.join(", ")));
    let script = "ulimit -v 500000 && exec \"$0\" solve colouring -d star.toml --json";
    let ran = sandbox.outside(&shell_words::join(["sh", "-c", script, env!("CARGO_BIN_EXE_queenc")]));
    match ran.code {
        0 => assert_eq!(ran.json()["objective"], 2),
        _ => drop(ran.exits(2).complains("memory")),
    }
}

#[test]
fn a_file_is_not_hidden_by_a_model_that_was_added_later() {
    let sandbox = Sandbox::new();
    for name in ["nonogram", "queens"] {
        sandbox.write(name, "n = 5");
    }
    assert_eq!(sandbox.run("solve nonogram --json").exits(0).json()["n"], 5);
    assert_eq!(sandbox.run("solve queens --json").exits(0).json()["n"], 8);
}

#[test]
fn generated_problems_are_repeatable_and_solvable_where_promised() {
    let sandbox = Sandbox::new();
    for kind in ["completion 200 --queens 150", "blocked 12 --squares 40", "diagonals 12 --diagonals 4"] {
        let problem = sandbox.run(&format!("generate {kind} --seed 3")).exits(0).stdout;
        assert_eq!(problem, sandbox.run(&format!("generate {kind} --seed 3")).stdout);
        assert_ne!(problem, sandbox.run(&format!("generate {kind} --seed 4")).stdout);
        sandbox.feed("solve -", &problem).exits(0);
    }
}

#[test]
fn every_command_documents_itself() {
    for command in [
        "solve",
        "export",
        "decode",
        "verify",
        "compare",
        "count",
        "explain",
        "generate",
        "merge",
        "models",
        "completions",
        "man",
    ] {
        run(&format!("{command} --help")).exits(0).prints("Example");
        run("man").exits(0).prints(command);
    }
    run("completions bash").exits(0).prints("--time-limit");
    run("models").exits(0).prints("peaceable");
}

#[test]
fn numbers_that_floating_point_would_round_are_refused() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "large.qc",
        "var x[1..4]: bool
         constraint c: 10000005*x[1] + 10000001*x[2] + 10000007*x[3] + 10000004*x[4] <= 20000012
         maximize 10000007*x[1] + 10000002*x[2] + 10000005*x[3] + 3*x[4]",
    );
    assert_eq!(sandbox.run("solve large.qc --json").exits(0).json()["objective"], 20_000_012);
    sandbox.run("solve large.qc --solver microlp").exits(2).complains("SAT solver");
    sandbox.run("export large.qc --format lp").exits(0).complains("round");
}

#[test]
fn a_repeated_definition_keeps_its_last_value_and_gets_a_note() {
    assert_eq!(run("count queens -D n=5 -D n=6").exits(0).complains("`n` more than once").stdout, "4\n");
}

#[test]
fn what_would_lose_or_misread_something_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.run("solve peaceable -D n=4 -o armies.fen").exits(2).complains("one army");
    sandbox.run("count 8 -o count.csv").exits(2).complains(".json");
    sandbox.run("solve 8 --all --shard 1/2").exits(2);
    sandbox.run("solve 8 --pin a1 --pin b2 --solver-cmd 'no-such-solver {cnf}'").exits(2);
    for table in ["row,col,knd\n5,2,pin\n4,4,blocked", "row,col,value\n5,2,1\n1,1,0"] {
        sandbox.feed("solve 8 --pins -", table).exits(2).complains("kind");
    }
    sandbox.write("kept.svg", "kept");
    sandbox.run("explain 8 --time-limit 0 -o kept.svg").exits(3);
    assert_eq!((sandbox.files().len(), sandbox.read("kept.svg")), (1, "kept".to_owned()));
}

#[test]
fn a_large_board_with_few_open_rows_is_cheap_to_order_and_explain() {
    let sandbox = Sandbox::new();
    sandbox.run("generate completion 40000 --queens 39990 -o pins.toml").exits(0);
    sandbox.run("solve pins.toml --lex-first").exits(0);

    // One pin too many, so that one is also the fewest to lift.
    let solvable = queenc::generate::completion(400, 380, 0).unwrap();
    let unsolvable = iproduct!(1..=400, 1..=400)
        .map(queenc::Square::from)
        .filter(|&square| !solvable.pins().iter().any(|&pin| common::attacks(pin, square)))
        .map(|square| solvable.clone().with_pins([square]).unwrap())
        .find(|problem| !is_solvable(problem))
        .unwrap();
    let queenc::explanation::Explanation::Conflict(conflict) =
        queenc::explain(&unsolvable, &queenc::Options::new()).unwrap()
    else {
        panic!()
    };
    let pins = conflict
        .parts
        .iter()
        .map(|part| if let queenc::explanation::Part::Pin(pin) = part { *pin } else { panic!() })
        .collect_vec();
    let with = |pins: &[queenc::Square]| queenc::Problem::new(400).unwrap().with_pins(pins.to_vec()).unwrap();
    let by_sat =
        queenc::solve(&with(&pins), &queenc::Options::new().solver(queenc::Solver::Cadical)).unwrap();
    assert_eq!(conflict.repair.unwrap().lifted.len(), 1);
    assert!(conflict.is_minimal && by_sat.outcome().name() == "infeasible");
    assert!(
        (0..pins.len())
            .step_by(9)
            .all(|spared| is_solvable(&with(&[&pins[..spared], &pins[spared + 1..]].concat())))
    );
}

fn is_solvable(problem: &queenc::Problem) -> bool {
    queenc::solve(problem, &queenc::Options::new()).unwrap().solution().is_some()
}

#[test]
fn roomy_boards_in_the_greedy_order_are_solved_by_sat() {
    for (solver, seed) in iproduct!(["cadical", "varisat"], ["", "--seed 5"]) {
        assert_eq!(
            columns(
                &run(&format!("solve 90 --pin 1,1 --block 2,3 --solver {solver} {seed} --json"))
                    .exits(0)
                    .json()
            )
            .len(),
            90
        );
    }
}

#[test]
fn pictures_show_sheets_problems_and_attacks() {
    let sandbox = Sandbox::new();
    let count = |file: &str, part: &str| sandbox.read(file).matches(part).count();
    sandbox.run("solve 8 --all --unique -o sheet.svg").exits(0).complains("12 solutions");
    assert_eq!((count("sheet.svg", "translate("), count("sheet.svg", "#queen")), (12, 96));
    sandbox.run("solve 3 --all -o none.svg").exits(1);
    assert!(!sandbox.path("none.svg").exists());

    sandbox.run("draw 8 --pin b4 --pin d5 --block a1 -o board.svg").exits(0);
    assert_eq!((count("board.svg", "#queen"), count("board.svg", "#blocked")), (2, 1));
    sandbox.run("draw regions -o regions.svg").exits(0);
    assert_eq!((count("regions.svg", "#queen"), count("regions.svg", "stroke-opacity")), (0, 25));
    sandbox.run("draw sudoku").exits(0).prints("1 | .   . | .  [4]|");
    sandbox.run("draw colouring").exits(2).complains("draw");
    sandbox.run("draw 8 -o board.png").exits(2).complains(".svg");

    // Neighbours on the long diagonal attack each other. They are more than `verify` names.
    sandbox.feed("verify - -o attacks.svg", &(1..=40).join(" ")).exits(1);
    assert_eq!((count("attacks.svg", "<line"), count("attacks.svg", "#fault")), (39, 40));
    sandbox.feed("verify - -o valid.svg", "2 4 1 3").exits(0);
    assert_eq!((count("valid.svg", "<line"), count("valid.svg", "#queen")), (0, 4));
}

#[test]
fn generated_puzzles_read_back_with_one_solution() {
    let sandbox = Sandbox::new();
    for (kind, file, problem) in [
        ("completion 20 --unique", "p.toml", "p.toml"),
        ("regions 7", "r.txt", "regions -D region=@r.txt"),
        ("regions 6", "r.toml", "regions -d r.toml"),
        ("regions 5", "r.json", "star-battle -d r.json"),
    ] {
        sandbox.run(&format!("generate {kind} -o {file}")).exits(0);
        assert_eq!(sandbox.run(&format!("count {problem} --json")).exits(0).json()["count"], 1);
    }
    sandbox.run("generate completion 8 --unique --queens 2").exits(2);
}

#[test]
fn squares_may_lie_in_no_region_and_vertices_on_no_edge() {
    let sandbox = Sandbox::new();
    // Each region is a row, so these are the two ways to place four kings, less the one that the hole takes.
    for grid in ["A.AA\nBBBB\nCCCC\nDDDD", "A#AA\nBBBB\nCCCC\nDDDD", "1 # 1 1\n2 2 2 2\n3 3 3 3\n4 4 4 4"] {
        assert_eq!(sandbox.feed("count star-battle -D region=@- --json", grid).json()["count"], 1);
    }
    assert_eq!(
        sandbox.feed("count regions -D region=@- --json", "0000\n1111\n2222\n3333").json()["count"],
        2
    );
    sandbox.feed("count regions -D region=@-", "AAAA\nAAAA\nCCCC\nDDDD").exits(2).complains("regions = 3");
    sandbox.feed("solve colouring -d -", "p edge 3 1\ne 1 2").exits(0).prints("colour[1..3]");
}
