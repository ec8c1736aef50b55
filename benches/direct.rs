//! The direct methods on large boards, checking included.
//!
//! The baseline is min-conflicts written plainly from its published description. It runs as a second
//! copy of this program, so that its memory is measured like queenc's.

mod common;

use std::collections::VecDeque;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use common::{Measured, measure, median, queenc, report, selected};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

const HUNDRED_MILLION: u32 = 100_000_000;
const BILLION: u32 = 1_000_000_000;

/// The argument that makes this program the baseline.
const BASELINE: &str = "--baseline";

fn main() {
    if std::env::args().any(|argument| argument == BASELINE) {
        return run_baseline(HUNDRED_MILLION as usize);
    }
    let cases = [
        ("min-conflicts 10^8", against_the_baseline as fn(&str)),
        ("min-conflicts 10^9", ten_times_the_queens),
        ("construct 10^9", construction),
        ("completion 10^6", completion),
        ("tabu 10^4", tabu),
    ];
    for (name, run) in cases.into_iter().filter(|(name, _)| selected(name)) {
        run(name);
    }
}

fn solve_empty(n: u32, solver: &str, seed: u64) -> Measured {
    let (n, seed) = (n.to_string(), seed.to_string());
    measure(&mut queenc(["solve", &n, "--solver", solver, "--seed", &seed, "--threads", "1"]), &[0])
}

fn min_conflicts(n: u32) -> Measured {
    median(3, || solve_empty(n, "min-conflicts", 0))
}

fn against_the_baseline(case: &str) {
    let itself = std::env::current_exe().expect("the path of this program");
    let theirs = median(3, || measure(Command::new(&itself).arg(BASELINE), &[0]).self_timed());
    report(case, &min_conflicts(HUNDRED_MILLION), "the plain start and check", &theirs);
    println!("  target: 5 times as fast, in 600 MiB");
}

fn ten_times_the_queens(case: &str) {
    let (small, large) = (min_conflicts(HUNDRED_MILLION), min_conflicts(BILLION));
    report_multiple(case, &large, "10^8", &small);
    println!("  target: at most 12 times as long, in 5120 MiB");
}

fn construction(case: &str) {
    report(
        case,
        &median(3, || solve_empty(BILLION, "construct", 0)),
        "min-conflicts",
        &min_conflicts(BILLION),
    );
    println!("  target: faster, in 1024 MiB");
}

fn completion(case: &str) {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let (problem, board) = (folder.path().join("problem.toml"), folder.path().join("board.txt"));
    let on = |command: &str, file: &Path| {
        let mut program = queenc([command]);
        program.arg(file);
        program
    };
    for (share, pins) in [("50%", "500000"), ("99%", "990000"), ("99.99%", "999900")] {
        let mut generate =
            queenc(["generate", "completion", "1000000", "--queens", pins, "--seed", "1", "-o"]);
        measure(generate.arg(&problem), &[0]);
        let solved = median(3, || measure(on("solve", &problem).arg("-o").arg(&board), &[0]));
        let verified = median(3, || measure(&mut on("verify", &board), &[0]));
        report_multiple(&format!("{case}, {share} pinned"), &solved, "verify", &verified);
    }
    println!("  target: at most 3 times as long, or 1 s");
}

fn tabu(case: &str) {
    let runs = (1..=10).map(|seed| solve_empty(10_000, "tabu", seed));
    let slowest = runs.max_by(|a, b| a.seconds.total_cmp(&b.seconds)).expect("ten runs");
    println!("{case}: the slowest of ten seeds {:.3} s, {:.0} MiB", slowest.seconds, slowest.peak_mib);
    println!("  target: 10 s");
}

fn report_multiple(case: &str, ours: &Measured, yardstick: &str, theirs: &Measured) {
    println!(
        "{case}: {:.3} s, {:.0} MiB; {yardstick} {:.3} s, {:.0} MiB; {:.1} times as long",
        ours.seconds,
        ours.peak_mib,
        theirs.seconds,
        theirs.peak_mib,
        ours.seconds / theirs.seconds
    );
}

/// Prints the time of the start and the check. The repair is left out, in the baseline's favour: its
/// few steps each scan the board, and their number is a matter of luck.
fn run_baseline(n: usize) {
    let start = Instant::now();
    let mut board = PlainBoard::new(n);
    let waiting = board.greedy_start();
    let starting = start.elapsed();

    board.repair(waiting);

    let start = Instant::now();
    assert!(is_solution(&board.into_columns()));
    println!("{}", (starting + start.elapsed()).as_secs_f64());
}

/// A queue of free columns, and a counter for each line.
struct PlainBoard {
    n: usize,
    queue: VecDeque<u32>,
    columns: Vec<u32>,
    in_column: Vec<u8>,
    on_sum: Vec<u8>,
    on_difference: Vec<u8>,
}

impl PlainBoard {
    const ATTEMPTS: usize = 50;
    const REPAIR_STEPS: usize = 10_000;
    const EMPTY: u32 = u32::MAX;

    fn new(n: usize) -> Self {
        Self {
            n,
            queue: (0..n as u32).collect(),
            columns: vec![Self::EMPTY; n],
            in_column: vec![0; n],
            on_sum: vec![0; 2 * n],
            on_difference: vec![0; 2 * n],
        }
    }

    fn into_columns(self) -> Vec<u32> {
        self.columns
    }

    fn conflicts(&self, row: usize, col: usize) -> u8 {
        self.in_column[col] + self.on_sum[row + col] + self.on_difference[row + self.n - col]
    }

    fn count(&mut self, row: usize, col: usize, queens: u8) {
        self.in_column[col] = queens;
        self.on_sum[row + col] = queens;
        self.on_difference[row + self.n - col] = queens;
    }

    fn place(&mut self, row: usize, col: usize) {
        self.columns[row] = col as u32;
        self.count(row, col, 1);
    }

    /// Returns the rows that are left without a queen.
    fn greedy_start(&mut self) -> Vec<usize> {
        let mut waiting = Vec::new();
        'rows: for row in 0..self.n {
            for _ in 0..Self::ATTEMPTS {
                let col = self.queue.pop_front().expect("a column for each row");
                if self.conflicts(row, col as usize) == 0 {
                    self.place(row, col as usize);
                    continue 'rows;
                }
                self.queue.push_back(col);
            }
            waiting.push(row);
        }
        waiting
    }

    fn repair(&mut self, mut waiting: Vec<usize>) {
        let (n, mut rng) = (self.n, Xoshiro256PlusPlus::seed_from_u64(0));
        for _ in 0..Self::REPAIR_STEPS {
            if waiting.is_empty() {
                return;
            }
            let row = waiting.swap_remove(rng.random_range(0..waiting.len()));
            let first = rng.random_range(0..n);
            let with =
                |conflicts| (first..n).chain(0..first).find(|&col| self.conflicts(row, col) == conflicts);
            let free = self.queue.iter().map(|&col| col as usize).find(|&col| self.conflicts(row, col) == 0);
            let col = free.or_else(|| (1..=3).find_map(with)).expect("at most three conflicts");
            for other in 0..n {
                let held = self.columns[other];
                let across = col.abs_diff(held as usize);
                if held != Self::EMPTY && (across == 0 || across == row.abs_diff(other)) {
                    self.count(other, held as usize, 0);
                    self.columns[other] = Self::EMPTY;
                    self.queue.push_back(held);
                    waiting.push(other);
                }
            }
            self.queue.retain(|&free| free as usize != col);
            self.place(row, col);
        }
    }
}

fn is_solution(columns: &[u32]) -> bool {
    let n = columns.len();
    let [mut in_column, mut on_sum, mut on_difference] = [n, 2 * n, 2 * n].map(|lines| vec![0u8; lines]);
    columns.iter().map(|&col| col as usize).enumerate().all(|(row, col)| {
        let tallies = [&mut in_column[col], &mut on_sum[row + col], &mut on_difference[row + n - col]];
        tallies.into_iter().all(|tally| std::mem::replace(tally, 1) == 0)
    })
}
