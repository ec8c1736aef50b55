//! The same models through a current MiniZinc, which `.ci/minizinc` installs in `npm/`.
//!
//! It cannot start a solver, so it only flattens, in turn to text and to JSON. Each model shows all its variables in
//! one array of integers, which both solvers print alike.

use std::collections::BTreeSet;

use itertools::Itertools;
use serde_json::{Value, json};

use crate::cases::{BUILT_INS, GLOBALS, REIFIABLE, for_gecode, lines, mentioned, model};
use crate::installed;

const BATCH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/minizinc/npm/batch.mjs");
const FLATTEN: &str = "-c --output-fzn-to-stdout --no-output-ozn";

fn showing_all(constraint: &str) -> String {
    let parts = mentioned(constraint).map(|(name, domain)| match domain {
        _ if domain.contains("set") => format!("[i in {name} | i in 0..4]"),
        _ if domain.contains("opt") => format!("[item default -1 | item in {name}]"),
        _ if domain.contains("array") => format!("[item | item in {name}]"),
        _ => format!("[{name}]"),
    });
    format!(
        "{}array[int] of var int: all = [] ++ {};
        array[index_set(all)] of var -9..9: shown :: add_to_output;
        constraint forall (i in index_set(all)) (shown[i] = all[i]);",
        model(constraint),
        parts.format(" ++ ")
    )
}

/// What is in the brackets of each solution.
fn solutions(printed: &str) -> BTreeSet<&str> {
    assert!(printed.ends_with("=====\n") && !printed.contains("UNKNOWN"), "{printed}");
    printed.lines().filter_map(|line| line.strip_prefix("shown = ")?.split(['[', ']']).nth(1)).collect()
}

/// Gecode solves the second constraint of each pair, and queenc the first.
fn agree(pairs: impl Iterator<Item = (String, String)>) {
    let (sandbox, pairs, mut runs) = (installed(), pairs.collect_vec(), Vec::new());
    for (number, (own, reference)) in pairs.iter().enumerate() {
        sandbox.write(&format!("own{number}.mzn"), &showing_all(own));
        sandbox.write(&format!("reference{number}.mzn"), &showing_all(&for_gecode(reference)));
        let form = ["fzn", "json"][number % 2];
        runs.push(format!("{FLATTEN} --solver gecode -G std reference{number}.mzn"));
        runs.push(format!("{FLATTEN} --solver queenc.msc --fzn-format {form} own{number}.mzn"));
    }
    sandbox
        .write("runs", &json!(runs.iter().map(|run| run.split(' ').collect_vec()).collect_vec()).to_string());
    let Value::Array(endings) = sandbox.outside(&format!("node {BATCH} runs")).exits(0).json() else {
        panic!()
    };
    let mut faults = Vec::new();
    for ((own, _), (for_gecode, for_queenc)) in pairs.iter().zip_eq(endings.iter().tuples()) {
        for (file, ending) in [("gecode.fzn", for_gecode), ("queenc.fzn", for_queenc)] {
            sandbox.write(file, ending["stdout"].as_str().unwrap_or_else(|| panic!("{own}: {ending}")));
        }
        let wanted = sandbox.outside("fzn-gecode -a gecode.fzn").exits(0).stdout;
        let listed = sandbox.run("minizinc run -a queenc.fzn").exits(0).stdout;
        let (wanted, listed) = (solutions(&wanted), solutions(&listed));
        faults.extend(wanted.symmetric_difference(&listed).next().map(|odd| format!("{own}: {odd}")));
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

fn in_forms(list: &str, forms: &[&str]) -> impl Iterator<Item = (String, String)> {
    lines(list)
        .cartesian_product(forms)
        .map(|(case, form)| (format!("{form}({case})"), format!("{form}({case})")))
}

#[test]
#[ignore = "needs a current MiniZinc"]
fn built_ins() {
    agree(in_forms(BUILT_INS, &["", "flag <-> ", "flag -> "]));
}

#[test]
#[ignore = "needs a current MiniZinc"]
fn globals() {
    agree(in_forms(GLOBALS, &[""]).chain(in_forms(REIFIABLE, &["", "flag <-> ", "not "])));
}

/// MiniZinc's own library refuses these or gets them wrong, so they are held against what they mean.
#[test]
#[ignore = "needs a current MiniZinc"]
fn corners() {
    let pairs = [
        (r"n > 0 <-> p /\ table([], array2d(1..0, 1..0, []))", r"n = 0 /\ (p \/ not p)"),
        ("p -> table([], array2d(1..2, 1..0, []))", r"p \/ not p"),
        (r"n > 0 /\ table([], array2d(1..0, 1..0, []))", r"n > 0 /\ false"),
        ("p <-> table([q, r], [| true, false | false, true |])", "p <-> q != r"),
        (r"s subset {} /\ (p <-> s <= t)", r"s = {} /\ p /\ card(t) >= 0"),
    ];
    agree(pairs.into_iter().map(|(own, reference)| (own.to_owned(), reference.to_owned())));
}
