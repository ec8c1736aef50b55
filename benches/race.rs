//! Sixty problems of the MiniZinc Challenge on one thread, against the best of other MiniZinc solvers on each.
//!
//! `$CHALLENGE` is a checkout of MiniZinc/mzn-challenge, and `$PEERS` has the peers' names or `.msc` files, with
//! commas between them. Flattening is timed too.

mod common;

use std::process::Command;

use common::{measure, queenc, selected};
use itertools::Itertools;

/// A model, its data if it has any, its goal, the best answer of any entrant, and whether that was proved.
const INSTANCES: &str = include_str!("models/race.tsv");

/// How many seconds a side gets.
const LIMIT: u32 = 20;

struct Instance {
    files: Vec<String>,
    /// What makes a smaller objective the better one.
    sign: i64,
    /// `sat`, `unsat` or an objective.
    best: &'static str,
    is_proved: bool,
}

#[derive(Debug, Clone, Copy)]
struct Run {
    /// How much worse the answer is than the best known, and that as a part of the larger of the two.
    shortfall: Option<(i64, f64)>,
    is_closed: bool,
    seconds: f64,
}

fn main() {
    let [root, peers] =
        ["CHALLENGE", "PEERS"].map(|name| std::env::var(name).unwrap_or_else(|_| panic!("set ${name}")));
    let folder = tempfile::tempdir().expect("a temporary folder");
    measure(queenc(["minizinc", "install", "--dir"]).arg(folder.path()), &[0]);
    let own = folder.path().join("queenc.msc").display().to_string();
    let mut rows = Vec::new();
    for line in INSTANCES.lines().filter(|line| selected(line)) {
        let [model, data, goal, best, proved] = line.split('\t').collect_array().expect("five fields");
        let files = [model, data].into_iter().filter(|file| !file.is_empty());
        let instance = Instance {
            files: files.map(|file| format!("{root}/{file}")).collect(),
            sign: if goal == "max" { -1 } else { 1 },
            best,
            is_proved: proved == "yes",
        };
        let ours = instance.run(&own);
        let rival = peers.split(',').map(|peer| instance.run(peer));
        let rival = rival.reduce(|a, b| if a.points(b) >= 0.5 { a } else { b }).expect("a peer");
        println!("{model}: queenc {ours:?}; the rival {rival:?}");
        rows.push([ours, rival]);
    }
    for (side, name) in ["queenc", "the rival"].into_iter().enumerate() {
        let closed = rows.iter().filter(|runs| runs[side].is_closed).count();
        let gaps: f64 = rows.iter().map(|runs| runs[side].shortfall.map_or(1.0, |(_, gap)| gap)).sum();
        let points: f64 = rows.iter().map(|runs| runs[side].points(runs[1 - side])).sum();
        println!("{name}: {closed} closed, mean gap {:.3}, {points:.1} points", gaps / rows.len() as f64);
    }
}

impl Instance {
    fn run(&self, solver: &str) -> Run {
        let mut command = Command::new("minizinc");
        command.args(["--solver", solver, "-f", "--time-limit", &(1000 * LIMIT).to_string()]);
        command.args(["--output-mode", "dzn", "--output-objective"]).args(&self.files);
        let run = measure(&mut command, &[0, 1]);
        // A solver that is killed at the limit may count as having failed.
        assert!(run.code == 0 || run.seconds >= LIMIT.into(), "{command:?} failed");
        let says = |text| run.stdout.contains(text);
        let (shortfall, is_closed) = match run.stdout.rsplit_once("_objective = ") {
            _ if !says("----------") && !says("=====UNSATISFIABLE=====") => (None, false),
            Some((_, last)) => {
                let number = |text: &str| text.parse::<i64>().expect("an objective");
                let (found, best) = (number(last.split(';').next().unwrap_or(last)), number(self.best));
                let (worse, is_closed) = (self.sign * (found - best), says("=========="));
                assert!(!(is_closed && worse > 0 || self.is_proved && worse < 0), "{command:?} is wrong");
                let gap = worse as f64 / found.abs().max(best.abs()).max(1) as f64;
                (Some((worse, gap.clamp(0.0, 1.0))), is_closed)
            }
            None => {
                assert_eq!(says("----------"), self.best != "unsat", "{command:?} is wrong");
                (Some((0, 0.0)), true)
            }
        };
        Run { shortfall, is_closed, seconds: run.seconds }
    }
}

impl Run {
    /// As in the Challenge: the better solution wins, then the proof, and two proofs share by their times.
    fn points(self, other: Self) -> f64 {
        let [rank, other_rank] =
            [self, other].map(|run| (run.shortfall.map(|(worse, _)| -worse), run.is_closed));
        let [time, other_time] = [self, other].map(|run| run.seconds.max(0.1));
        match rank {
            _ if rank != other_rank => f64::from(u8::from(rank > other_rank)),
            (_, true) => other_time / (time + other_time),
            (Some(_), false) => 0.5,
            (None, false) => 0.0,
        }
    }
}
