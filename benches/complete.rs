//! The complete searches against their peers, on generated instances.
//!
//! | Case | Peer |
//! |---|---|
//! | `blocked` | the `cadical` program, on a pairwise formula over the open squares |
//! | `diagonals-21` | a three-mask search that goes row by row |
//! | `diagonals-25` | a minute for each instance; name another size, such as `diagonals-30`, to try it |
//! | `count-17` | the textbook three-mask recursion with mirror symmetry |

mod common;

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use common::{Measured, measure, median, queenc, report, selected};
use itertools::{Itertools, iproduct};
use queenc::board::Diagonal;
use queenc::{Problem, Square, generate};

/// The sizes of CSPLib's blocked queens instances, with their numbers of blocked squares.
const BLOCKED_SIZES: [(u32, u64); 4] = [(28, 595), (48, 1962), (50, 2142), (56, 2734)];

fn main() {
    let arguments = std::env::args().skip(1).collect_vec();
    if let [flag, peer, n, seed] = &arguments[..]
        && flag == "--peer"
    {
        return run_peer(peer, n.parse().unwrap(), seed.parse().unwrap());
    }
    let folder = tempfile::tempdir().unwrap();
    if selected("blocked") {
        blocked(folder.path());
    }
    if selected("diagonals-21") {
        diagonals_against_rows(21, folder.path());
    }
    let named = arguments.iter().filter_map(|word| word.strip_prefix("diagonals-")?.parse().ok());
    for n in selected("diagonals-25").then_some(25).into_iter().chain(named.filter(|&n| n > 21)).unique() {
        diagonals_within_a_minute(n, folder.path());
    }
    if selected("count-17") {
        count(17);
    }
}

fn blocked(folder: &Path) {
    let mut totals = Totals::default();
    for ((n, squares), seed) in iproduct!(BLOCKED_SIZES, 1..=3) {
        let formula = folder.join("formula.cnf");
        std::fs::write(&formula, pairwise_formula(&generate::blocked(n, squares, seed).unwrap())).unwrap();
        let theirs = measure(Command::new("cadical").args(["-q", "-n"]).arg(formula), &[10, 20]);
        totals.add(
            &generated(&format!("blocked {n} --squares {squares} --seed {seed}"), folder),
            theirs.code == 10,
            theirs,
        );
    }
    totals.report("blocked", "cadical");
}

fn diagonals_against_rows(n: u32, folder: &Path) {
    let mut totals = Totals::default();
    for seed in 1..=24 {
        let theirs = measure(&mut peer("rows", n, seed), &[0]);
        totals.add(&generated_diagonals(n, seed, folder), theirs.stdout.trim() == "true", theirs);
    }
    totals.report(&format!("diagonals-{n}"), "row by row");
}

fn diagonals_within_a_minute(n: u32, folder: &Path) {
    let solve = |seed| {
        measure(queenc(["solve", "--time-limit", "60"]).arg(generated_diagonals(n, seed, folder)), &[0, 1, 3])
    };
    let runs = (1..=20).map(solve).collect_vec();
    let [solved, infeasible, undecided] =
        [0, 1, 3].map(|code| runs.iter().filter(|run| run.code == code).count());
    let slowest = runs.iter().map(|run| run.seconds).fold(0.0, f64::max);
    println!(
        "diagonals-{n}: {solved} solved, {infeasible} infeasible, {undecided} undecided; the slowest took {slowest:.3} s, 1/{:.1} of a minute",
        60.0 / slowest
    );
}

fn count(n: u32) {
    let theirs = measure(&mut peer("textbook", n, 0), &[0]);
    for threads in ["1", "2"] {
        let ours = median(3, || {
            measure(&mut queenc(["count", &n.to_string(), "--json", "--threads", threads]), &[0])
        });
        let answer: serde_json::Value = serde_json::from_str(&ours.stdout).unwrap();
        assert_eq!(answer["count"].to_string(), theirs.stdout.trim());
        report(&format!("count-{n}, --threads {threads}"), &ours, "textbook", &theirs);
    }
}

/// The runs on a set of instances: by queenc on one thread, by queenc without flags, and by the peer.
#[derive(Default)]
struct Totals([Vec<Measured>; 3]);

impl Totals {
    fn add(&mut self, file: &Path, is_solvable: bool, theirs: Measured) {
        let solve =
            |flags: &[&str]| measure(queenc(["solve"]).arg(file).args(flags), &[i32::from(!is_solvable)]);
        let runs = [solve(&["--threads", "1"]), solve(&[]), theirs];
        self.0.iter_mut().zip(runs).for_each(|(all, run)| all.push(run));
    }

    fn report(self, case: &str, peer: &str) {
        let (solved, instances) = (self.0[0].iter().filter(|run| run.code == 0).count(), self.0[0].len());
        let add = |a: Measured, b: Measured| Measured {
            seconds: a.seconds + b.seconds,
            peak_mib: a.peak_mib.max(b.peak_mib),
            ..a
        };
        let [one_thread, no_flags, theirs] = self.0.map(|runs| runs.into_iter().reduce(add).unwrap());
        let case = format!("{case}, {solved} of {instances} solvable");
        report(&format!("{case}, --threads 1"), &one_thread, peer, &theirs);
        report(&case, &no_flags, peer, &theirs);
    }
}

fn generated(arguments: &str, folder: &Path) -> PathBuf {
    let file = folder.join("problem.toml");
    measure(queenc(["generate"]).args(arguments.split(' ')).arg("-o").arg(&file), &[0]);
    file
}

fn generated_diagonals(n: u32, seed: u64, folder: &Path) -> PathBuf {
    generated(&format!("diagonals {n} --diagonals {} --seed {seed}", n - 2), folder)
}

fn open_squares(problem: &Problem) -> impl Iterator<Item = Square> {
    let all = iproduct!(1..=problem.n(), 1..=problem.n()).map(Square::from);
    all.filter(|square| {
        let (row, col) = (i64::from(square.row), i64::from(square.col));
        let is_excluded = |diagonal| problem.excluded_diagonals().contains(diagonal);
        !problem.blocked().contains(square)
            && ![Diagonal::Sum(row + col), Diagonal::Difference(row - col)].iter().any(is_excluded)
    })
}

/// What a careful user writes: open squares only, and a clause for each pair that attack each other.
fn pairwise_formula(problem: &Problem) -> String {
    let mut lines = BTreeMap::<_, Vec<i64>>::new();
    let squares = open_squares(problem).collect_vec();
    for (variable, &Square { row, col }) in (1..).zip(&squares) {
        for line in [row, col, row + col, row + problem.n() - col].into_iter().enumerate() {
            lines.entry(line).or_default().push(variable);
        }
    }
    let at_least_one =
        lines.iter().filter(|((direction, _), _)| *direction < 2).map(|(_, line)| line.clone());
    let at_most_one = lines.values().flat_map(|line| line.iter().map(|variable| -variable).combinations(2));
    let clauses = at_least_one.chain(at_most_one).collect_vec();
    let mut text = format!("p cnf {} {}\n", squares.len(), clauses.len());
    for clause in clauses {
        writeln!(text, "{} 0", clause.iter().format(" ")).unwrap();
    }
    text
}

/// This program as one of the peers below, so that they are measured as queenc is.
fn peer(name: &str, n: u32, seed: u64) -> Command {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(["--peer", name, &n.to_string(), &seed.to_string()]);
    command
}

fn run_peer(name: &str, n: u32, seed: u64) {
    if name == "textbook" {
        let all = (1 << n) - 1;
        let starting_at = |column: u32| count_by_rows(all, 1 << column, 2 << column, 1 << column >> 1);
        println!(
            "{}",
            2 * (0..n / 2).map(starting_at).sum::<u64>()
                + (n / 2..n.div_ceil(2)).map(starting_at).sum::<u64>()
        );
    } else {
        let mut rows = vec![0; n as usize];
        for square in open_squares(&generate::diagonals(n, (n - 2).into(), seed).unwrap()) {
            rows[square.row as usize - 1] |= 1 << (square.col - 1);
        }
        println!("{}", solve_by_rows(&rows, 0, 0, 0));
    }
}

fn count_by_rows(all: u32, columns: u32, left: u32, right: u32) -> u64 {
    if columns == all {
        return 1;
    }
    let (mut free, mut count) = (all & !(columns | left | right), 0);
    while free != 0 {
        let queen = free & free.wrapping_neg();
        free ^= queen;
        count += count_by_rows(all, columns | queen, (left | queen) << 1, (right | queen) >> 1);
    }
    count
}

fn solve_by_rows(rows: &[u32], columns: u32, left: u32, right: u32) -> bool {
    let Some((open, below)) = rows.split_first() else {
        return true;
    };
    let mut free = open & !(columns | left | right);
    while free != 0 {
        let queen = free & free.wrapping_neg();
        free ^= queen;
        if solve_by_rows(below, columns | queen, (left | queen) << 1, (right | queen) >> 1) {
            return true;
        }
    }
    false
}
