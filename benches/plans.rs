//! Twelve planning problems of realistic size against CP-SAT, by the objective that each side reaches in the same time.
//!
//! queenc has two threads. CP-SAT has the eight workers of its whole portfolio, so hold both to two cores. `$SEED`
//! chooses the data.

mod common;

use common::{measure, python_peer, queenc, selected};
use itertools::Itertools;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/models/plans");

/// How many seconds each side gets.
const LIMIT: &str = "10";

fn main() {
    let seed = std::env::var("SEED").unwrap_or("1".to_owned());
    let data = tempfile::Builder::new().suffix(".json").tempfile().expect("a temporary file");
    let data = data.path().to_str().expect("a plain path");
    let models = std::fs::read_dir(FOLDER).expect("the models").map(|entry| entry.expect("a model").path());
    let mut excesses = Vec::new();
    for model in models.sorted() {
        let case = model.file_stem().and_then(|stem| stem.to_str()).expect("a plain name");
        if !selected(case) {
            continue;
        }
        let numbers = measure(&mut python_peer("plan_data.py", [case, &seed]), &[0]).stdout;
        std::fs::write(data, numbers).expect("room for the data");
        let mut own = queenc(["solve", "-d", data, "--json", "--threads", "2", "--time-limit", LIMIT]);
        own.arg(&model);
        let [ours, theirs] = [own, python_peer("plans.py", [case, data, LIMIT, "8"])].map(|mut command| {
            let answer: serde_json::Value =
                serde_json::from_str(&measure(&mut command, &[0, 3]).stdout).expect("an answer in JSON");
            answer["objective"].as_f64()
        });
        let is_maximum = std::fs::read_to_string(&model).expect("a model").contains("\nmaximize");
        let excess = match (ours, theirs) {
            (Some(ours), Some(theirs)) => {
                (if is_maximum { theirs - ours } else { ours - theirs })
                    / ours.abs().max(theirs.abs()).max(1.0)
            }
            _ => f64::from(u8::from(ours.is_none())),
        };
        println!("{case}: queenc {ours:?}; CP-SAT {theirs:?}; {:+.2}%", 100.0 * excess);
        excesses.push(excess);
    }
    let level = excesses.iter().filter(|&&excess| excess <= 0.0).count();
    let worst = excesses.iter().copied().fold(0.0, f64::max);
    println!("as good as CP-SAT on {level} of {}, and at most {:.2}% worse", excesses.len(), 100.0 * worst);
}
