//! What an explanation costs next to one solve, and how far `--lex-first` reaches.

mod common;

use common::{measure, median, queenc, selected};

fn main() {
    if selected("explain 16") {
        explain_against_solve();
    }
    if selected("lex-first 30") {
        let run = measure(&mut queenc(["solve", "30", "--lex-first"]), &[0]);
        println!("lex-first 30: {:.2} s", run.seconds);
    }
    if selected("lex-first reach") {
        for n in 31.. {
            let run =
                measure(&mut queenc(["solve", &n.to_string(), "--lex-first", "--time-limit", "60"]), &[0, 3]);
            println!(
                "lex-first reach, {n}: {}",
                if run.code == 0 { format!("{:.1} s", run.seconds) } else { "over a minute".to_owned() }
            );
            if run.code != 0 {
                break;
            }
        }
    }
}

/// On the first five unsolvable boards for each number of pins, none of which attack each other.
fn explain_against_solve() {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let mut files = Vec::new();
    for pins in [6, 7, 8, 10, 12] {
        let unsolvable = (1..).filter_map(|seed| {
            let problem = queenc::generate::random_pins(16, pins, seed).ok()?;
            let file = folder.path().join(format!("{pins}-{seed}.toml"));
            std::fs::write(&file, problem.to_toml()).expect("a temporary file");
            (measure(queenc(["solve"]).arg(&file), &[0, 1]).code == 1).then_some(file)
        });
        files.extend(unsolvable.take(5));
    }
    for solver in ["auto", "cadical", "varisat"] {
        let times = files.iter().map(|file| {
            let solve =
                median(5, || measure(queenc(["solve", "--no-presolve", "--solver", solver]).arg(file), &[1]));
            let explain = median(3, || measure(queenc(["explain", "--solver", solver]).arg(file), &[0]));
            (explain.seconds, solve.seconds)
        });
        let times: Vec<(f64, f64)> = times.collect();
        let worst = times.iter().map(|(explain, solve)| explain / solve).fold(0.0, f64::max);
        let (explain, solve) = times.iter().fold((0.0, 0.0), |sum, time| (sum.0 + time.0, sum.1 + time.1));
        println!(
            "explain 16 by {solver}: {:.1} solves in all, {worst:.1} at worst, over {} boards",
            explain / solve,
            times.len()
        );
    }
}
