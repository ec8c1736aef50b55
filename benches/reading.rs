//! Reading is linear: the time and memory for 1 million and 10 million pins, in each main form.
//!
//! `cargo bench --bench reading -- FORM` runs one form. Each reading runs in a process of its own, so that its
//! peak memory is its own.

mod common;

use std::fmt::Write;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use queenc::{Problem, Square};

const SIZES: [u32; 2] = [1_000_000, 10_000_000];
const REPEATS: usize = 3;

type Writer = fn(&Problem) -> String;

const FORMS: [(&str, Writer); 8] = [
    ("toml", Problem::to_toml),
    ("json", Problem::to_json),
    ("param", |problem| {
        let pins = each_pin(problem, |pin| format!("[{}, {}],\n", pin.row - 1, pin.col - 1));
        format!("letting n = {}\nletting init = [{pins}]\n", problem.n())
    }),
    ("dzn", |problem| {
        format!("n = {};\npins = [|{}];\n", problem.n(), each_pin(problem, |pin| format!(" {pin} |")))
    }),
    ("csv", |problem| {
        format!("n = {}\nrow,col\n{}", problem.n(), each_pin(problem, |pin| format!("{pin}\n")))
    }),
    ("pairs", |problem| format!("n = {}\n{}", problem.n(), each_pin(problem, |pin| format!("{pin}\n")))),
    ("columns", |problem| each_pin(problem, |pin| format!("{}\n", pin.col))),
    ("fen", |problem| {
        let ranks = each_pin(problem, |pin| format!("{}Q{}/", pin.col - 1, problem.n() - pin.col));
        ranks.trim_end_matches('/').to_owned()
    }),
];

fn each_pin(problem: &Problem, written: impl Fn(&Square) -> String) -> String {
    problem.pins().iter().map(written).collect()
}

/// A pin in every row, with the columns scattered.
fn pinned_board(n: u32) -> Problem {
    let pins = (1..=n).map(|row| (row, (u64::from(row) * 7_654_321 % u64::from(n)) as u32 + 1));
    Problem::new(n).and_then(|problem| problem.with_pins(pins)).expect("the pins are on the board")
}

/// Prints the pins read, the seconds taken, and the peak memory in KiB where Linux tells it.
fn read_and_report(path: &str) {
    let start = Instant::now();
    let problem = Problem::read(path).expect("the file reads");
    let seconds = start.elapsed().as_secs_f64();
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak = status.split("VmHWM:").nth(1).and_then(|rest| rest.split_whitespace().next());
    println!("{} {seconds} {}", problem.pins().len(), peak.unwrap_or("NaN"));
}

/// The seconds and peak MiB of the fastest of a few readings.
fn measure(path: &Path, pins: u32) -> (f64, f64) {
    let once = |_| {
        let program = std::env::current_exe().expect("the benchmark has a path");
        let output = Command::new(program).arg("--read").arg(path).output().expect("the benchmark starts");
        let report = String::from_utf8_lossy(&output.stdout);
        let figures: Vec<f64> = report.split_whitespace().flat_map(str::parse).collect();
        assert_eq!(figures.first(), Some(&f64::from(pins)), "{}", String::from_utf8_lossy(&output.stderr));
        (figures[1], figures[2] / 1024.0)
    };
    (0..REPEATS).map(once).min_by(|a, b| a.0.total_cmp(&b.0)).expect("there is a reading")
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    if let [flag, path] = &arguments[..]
        && flag == "--read"
    {
        return read_and_report(path);
    }
    let file = tempfile::NamedTempFile::new().expect("there is a temporary folder");
    let problems = SIZES.map(pinned_board);
    println!("| Form | 1 million pins | 10 million pins | Ratio |\n|---|---|---|---|");
    for (name, write) in FORMS.iter().filter(|(name, _)| common::selected(name)) {
        let mut line = format!("| {name} |");
        let [small, large] = problems.each_ref().map(|problem| {
            let text = write(problem);
            std::fs::write(&file, &text).expect("the file is written");
            let (seconds, peak) = measure(file.path(), problem.n());
            let size = text.len() >> 20;
            write!(line, " {seconds:.3} s, {peak:.0} MiB for a file of {size} MiB |")
                .expect("a string grows");
            seconds
        });
        println!("{line} {:.1} |", large / small);
    }
}
