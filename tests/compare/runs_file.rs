//! `compare --runs`: resuming, sharding, and reporting again.

use std::time::Duration;

use itertools::Itertools;
use serde_json::json;

use crate::common::Sandbox;
use crate::stand_in;

const FOUR_RUNS: &str = "compare 5 6 --amo pairwise --solver cadical --repeats 2";

#[test]
fn a_killed_experiment_goes_on_where_it_was() {
    let sandbox = Sandbox::new();
    let third_hangs = stand_in(
        "echo >> calls; [ $(wc -l < calls) = 3 ] && touch hung && exec sleep 600; echo s UNSATISFIABLE",
    );
    let arguments = format!(
        "compare 3 --amo pairwise --no-presolve --repeats 4 --time-limit 600 --runs r.jsonl --json {third_hangs}"
    );
    let mut child = sandbox.command(&arguments).spawn().unwrap();
    let hung = (0..6000).any(|_| {
        std::thread::sleep(Duration::from_millis(10));
        sandbox.path("hung").exists()
    });
    child.kill().and_then(|()| child.wait()).unwrap();
    let before = sandbox.read("r.jsonl");
    assert!(hung && before.lines().count() == 2);

    let rows = sandbox.run(&arguments).exits(0).json();
    assert_eq!((&rows[0]["runs"], &rows[0]["unsolved"]), (&json!(4), &json!(0)));
    assert!(sandbox.read("r.jsonl").starts_with(&before));
    assert_eq!(sandbox.run(&arguments).exits(0).json(), rows);
    assert_eq!(sandbox.run("compare --runs r.jsonl --json").exits(0).json(), rows);
    assert_eq!(sandbox.read("calls").lines().count(), 5);
}

#[test]
fn only_a_last_line_that_was_cut_short_is_dropped() {
    let sandbox = Sandbox::new();
    let resume = || sandbox.run(&format!("{FOUR_RUNS} --runs r.jsonl"));
    resume().exits(0);
    let whole = sandbox.read("r.jsonl");
    let lines = whole.lines().collect_vec();
    let three = lines[..3].join("\n");
    for end in ["", "\n{", &format!("\n{}", &lines[3][..200])] {
        sandbox.write("r.jsonl", &format!("{three}{end}"));
        resume().exits(0);
        assert!(sandbox.read("r.jsonl").starts_with(&three));
        assert_eq!(sandbox.run("compare --runs r.jsonl").exits(0).stderr, "");
    }
    let damaged = [
        (format!("{}\n{}\n", &lines[0][..200], lines[1]), "line 1"),
        (format!("{three}\n{}\n", &lines[3][..200]), "line 4"),
        (whole.replacen("\"solved\"", "\"unknown\"", 1), "line 1"),
        (whole.replace("\"version\":2", "\"version\":99"), "newer"),
        ("my notes".to_owned(), "line 1"),
    ];
    for (text, cause) in damaged {
        sandbox.write("r.jsonl", &text);
        resume().exits(2).complains("r.jsonl").complains(cause);
        assert_eq!(sandbox.read("r.jsonl"), text);
    }
}

#[test]
fn another_experiment_is_not_mixed_in() {
    let sandbox = Sandbox::new();
    sandbox.write("p.toml", "n = 5");
    let experiment = "compare p.toml --amo pairwise --solver cadical --runs r.jsonl --repeats";
    sandbox.run(&format!("{experiment} 1")).exits(0);
    let first = sandbox.read("r.jsonl");
    let refused = sandbox
        .run(&format!("{experiment} 1 --time-limit 5"))
        .exits(2)
        .complains("time_limit_seconds is 10.0, not 5.0");
    assert_eq!(refused.stdout, "");
    sandbox.run(&format!("{experiment} 1 --pin 1,1")).exits(2).complains("other contents");
    sandbox.run(&format!("{experiment} 1 --csv r.jsonl")).exits(2).complains("already uses");
    sandbox.write("old.jsonl", &first.replace(env!("CARGO_PKG_VERSION"), "0.0.9"));
    sandbox.run(&format!("{} 1", experiment.replace("r.jsonl", "old.jsonl"))).exits(2).complains("release");
    sandbox.run("compare --runs r.jsonl --runs old.jsonl").exits(2).complains("release");
    sandbox.run("compare --runs r.jsonl --solver varisat").exits(2).complains("PROBLEM");
    // A larger experiment takes over the runs of a smaller one.
    sandbox.run(&format!("{experiment} 2")).exits(0);
    assert_eq!(sandbox.read("r.jsonl").strip_prefix(&first).unwrap().lines().count(), 1);
}

#[test]
fn shards_add_up_to_the_experiment() {
    let sandbox = Sandbox::new();
    for index in 1..=3 {
        sandbox.run(&format!("{FOUR_RUNS} --shard {index}/3 --runs {index}.jsonl")).exits(0);
    }
    let joined = sandbox.feed(
        "compare --runs - --json",
        &["3", "2", "1"].map(|index| sandbox.read(&format!("{index}.jsonl"))).concat(),
    );
    let rows = joined.json();
    assert_eq!(
        json!([rows[0]["n"], rows[0]["runs"], rows[1]["n"], rows[1]["runs"], joined.stderr]),
        json!([5, 2, 6, 2, ""])
    );
    sandbox.run("compare --runs 1.jsonl --runs 2.jsonl").exits(0).complains("lacks 1 run");
}

#[test]
fn a_file_of_format_version_1_opens() {
    let rows = Sandbox::new()
        .feed("compare --runs - --json", include_str!("../data/version-1/runs.jsonl"))
        .exits(0)
        .json();
    assert_eq!(json!([rows[0]["value"], rows[0]["objective"], rows[0]["runs"]]), json!([4, 2, 2]));
}

#[test]
fn a_file_of_format_version_2_opens() {
    let ran = Sandbox::new().feed("compare --runs - --json", include_str!("../data/version-2/runs.jsonl"));
    let rows = ran.exits(0).json();
    assert_eq!(json!([rows[0]["card"], rows[0]["clauses"]]), json!(["totalizer", 1228]));
}
