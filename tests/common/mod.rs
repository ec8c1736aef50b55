//! Runs the real program, and solves small boards by brute force.

#![allow(dead_code, reason = "each test file uses a part of this")]

use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use queenc::board::Diagonal;
use queenc::{Problem, Square};
use rand::RngExt;
use serde_json::Value;

pub const NAUCK: [[u32; 8]; 2] = [[5, 1, 8, 4, 2, 7, 3, 6], [5, 7, 1, 4, 2, 8, 6, 3]];

/// An empty folder in which to run the program.
pub struct Sandbox(tempfile::TempDir);

#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        std::fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn files(&self) -> Vec<String> {
        let mut names: Vec<_> = self
            .0
            .path()
            .read_dir()
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    /// Any program, with its words split as a shell would. Its temporary files go here too.
    pub fn program(&self, line: &str) -> Command {
        let words = shell_words::split(line).unwrap();
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).current_dir(self.0.path()).env("TMPDIR", self.0.path());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn command(&self, arguments: &str) -> Command {
        self.program(&format!("{} {arguments}", shell_words::quote(env!("CARGO_BIN_EXE_queenc"))))
    }

    pub fn run(&self, arguments: &str) -> Ran {
        self.feed(arguments, "")
    }

    pub fn feed(&self, arguments: &str, input: &str) -> Ran {
        finish(self.command(arguments), input)
    }

    /// Runs another program, which has to be installed.
    pub fn outside(&self, line: &str) -> Ran {
        finish(self.program(line), "")
    }
}

fn finish(mut command: Command, input: &str) -> Ran {
    let mut child = command.spawn().unwrap_or_else(|cause| panic!("cannot run {command:?}: {cause}"));
    // The program may rightly end without reading.
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    child.wait_with_output().unwrap().into()
}

pub fn run(arguments: &str) -> Ran {
    Sandbox::new().run(arguments)
}

impl From<std::process::Output> for Ran {
    fn from(output: std::process::Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self {
            code: output.status.code().unwrap_or(-1),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }
}

impl Ran {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(self.stdout.contains(text), "no {text:?} in {self:#?}");
        self
    }

    #[track_caller]
    pub fn complains(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "no {text:?} in {self:#?}");
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|cause| panic!("{cause} in {self:#?}"))
    }

    pub fn json_lines(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

/// Each queen's column, from a JSON answer.
pub fn columns(answer: &Value) -> Vec<u32> {
    answer["queens"].as_array().unwrap().iter().map(|queen| queen[1].as_u64().unwrap() as u32).collect()
}

pub fn attacks(a: Square, b: Square) -> bool {
    a.row == b.row || a.col == b.col || a.row.abs_diff(b.row) == a.col.abs_diff(b.col)
}

/// Every solution in lexicographic order; when maximising, every one with the most queens.
pub fn brute_force(problem: &Problem) -> Vec<Vec<Square>> {
    let most_empty = if problem.is_maximizing() { problem.n() } else { 0 };
    let with_empty_rows = |empty| {
        let mut found = Vec::new();
        extend(problem, 1, empty, &mut Vec::new(), &mut found);
        found
    };
    (0..=most_empty).map(with_empty_rows).find(|found| !found.is_empty()).unwrap_or_default()
}

fn extend(problem: &Problem, row: u32, empty: u32, queens: &mut Vec<Square>, found: &mut Vec<Vec<Square>>) {
    if row > problem.n() {
        found.push(queens.clone());
        return;
    }
    for square in (1..=problem.n()).map(|col| Square::new(row, col)) {
        let (row, col) = (i64::from(row), i64::from(square.col));
        let is_excluded = [Diagonal::Sum(row + col), Diagonal::Difference(row - col)]
            .iter()
            .any(|line| problem.excluded_diagonals().contains(line));
        let is_attacked =
            queens.iter().chain(problem.pins()).any(|&other| other != square && attacks(other, square));
        if !is_excluded && !is_attacked && !problem.blocked().contains(&square) {
            queens.push(square);
            extend(problem, square.row + 1, empty, queens, found);
            queens.pop();
        }
    }
    if empty > 0 && problem.pins().iter().all(|pin| pin.row != row) {
        extend(problem, row + 1, empty - 1, queens, found);
    }
}

/// A board of up to `largest` with a few pins, which seldom attack, blocked squares and diagonals.
pub fn random_problem(rng: &mut impl RngExt, largest: u32) -> Problem {
    let n = rng.random_range(1..=largest);
    let counts = [n / 3 + 1, n * n / 4, n / 2]
        .map(|most| rng.random_range(0..=most) * u32::from(rng.random_ratio(2, 3)));
    let may_attack = rng.random_ratio(1, 10);
    let mut square = || Square::new(rng.random_range(1..=n), rng.random_range(1..=n));
    let mut pins: Vec<Square> = Vec::new();
    for pin in (0..counts[0]).map(|_| square()).collect::<Vec<_>>() {
        if may_attack || !pins.iter().any(|&other| attacks(other, pin)) {
            pins.push(pin);
        }
    }
    let blocked: Vec<Square> =
        (0..counts[1]).map(|_| square()).filter(|square| may_attack || !pins.contains(square)).collect();
    let diagonals = (0..counts[2]).map(|turn| {
        let Square { row, col } = square();
        if turn % 2 == 0 {
            Diagonal::Sum((row + col).into())
        } else {
            Diagonal::Difference(i64::from(row) - i64::from(col))
        }
    });
    Problem::new(n)
        .unwrap()
        .with_pins(pins)
        .unwrap()
        .with_blocked(blocked)
        .unwrap()
        .with_excluded_diagonals(diagonals)
        .unwrap()
}
