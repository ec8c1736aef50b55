//! What the benchmarks share: running a program, measuring it, and printing a ratio.
//!
//! `cargo bench --bench NAME -- WORD` runs only the cases whose name holds WORD. Peers in Python run
//! under `$PYTHON`, or else `python3`. A peer that is missing is a failure.

#![allow(dead_code, reason = "each benchmark uses a part of this")]

use std::ffi::OsStr;
use std::io::{Read, Seek};
use std::process::{Command, Stdio};
use std::time::Instant;

/// One run of a program.
#[derive(Debug, Clone)]
pub struct Measured {
    pub seconds: f64,
    pub peak_mib: f64,
    pub code: i32,
    pub stdout: String,
}

/// Whether the command line asks for this case.
pub fn selected(case: &str) -> bool {
    let mut words = std::env::args().skip(1).filter(|word| !word.starts_with("--")).peekable();
    words.peek().is_none() || words.any(|word| case.contains(&word))
}

/// The program under test, with these arguments.
pub fn queenc(arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_queenc"));
    command.args(arguments);
    command
}

/// A script from `benches/peers`, with these arguments.
pub fn python_peer(script: &str, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command {
    let mut command = Command::new(std::env::var_os("PYTHON").unwrap_or("python3".into()));
    command.arg(peer_file(script)).args(arguments);
    command
}

/// The path of a file in `benches/peers`.
pub fn peer_file(name: &str) -> String {
    format!("{}/benches/peers/{name}", env!("CARGO_MANIFEST_DIR"))
}

/// Runs `command` to its end, and insists on one of the exit `codes`.
#[allow(clippy::zombie_processes, reason = "`wait4` reaps the child")]
pub fn measure(command: &mut Command, codes: &[i32]) -> Measured {
    let [mut stdout, mut stderr] = [(); 2].map(|()| tempfile::tempfile().expect("a temporary file"));
    let handle = |file: &std::fs::File| file.try_clone().expect("a second handle");
    command.stdin(Stdio::null()).stdout(handle(&stdout)).stderr(handle(&stderr));
    let start = Instant::now();
    let child = command.spawn().unwrap_or_else(|cause| panic!("cannot run {command:?}: {cause}"));
    let mut status = 0;
    // SAFETY: all zeros is a valid `rusage`, and `wait4` gets pointers to live values.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::wait4(child.id() as libc::pid_t, &mut status, 0, &mut usage);
        usage
    };
    let seconds = start.elapsed().as_secs_f64();
    let [stdout, stderr] = [&mut stdout, &mut stderr].map(|file| {
        let mut text = String::new();
        file.rewind().and_then(|()| file.read_to_string(&mut text)).expect("the program's output");
        text
    });
    let code = if libc::WIFEXITED(status) { libc::WEXITSTATUS(status) } else { -1 };
    assert!(codes.contains(&code), "{command:?} ended with {code}:\n{stderr}");
    Measured { seconds, peak_mib: usage.ru_maxrss as f64 / 1024.0, code, stdout }
}

/// The run with the median time of `times` runs.
pub fn median(times: usize, mut run: impl FnMut() -> Measured) -> Measured {
    let mut runs: Vec<Measured> = (0..times).map(|_| run()).collect();
    runs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    runs.swap_remove(times / 2)
}

impl Measured {
    /// With the time that a peer printed on its last line, which leaves out its start-up.
    pub fn self_timed(self) -> Self {
        let seconds = self.stdout.lines().last().and_then(|line| line.trim().parse().ok());
        Self { seconds: seconds.expect("seconds on the peer's last line"), ..self }
    }
}

/// Prints both sides of a case, and how many times as fast queenc is.
pub fn report(case: &str, ours: &Measured, peer: &str, theirs: &Measured) {
    println!(
        "{case}: queenc {:.3} s, {:.0} MiB; {peer} {:.3} s, {:.0} MiB; {:.1} times as fast",
        ours.seconds,
        ours.peak_mib,
        theirs.seconds,
        theirs.peak_mib,
        theirs.seconds / ours.seconds
    );
}
