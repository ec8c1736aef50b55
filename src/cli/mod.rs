//! Arguments and terminal output.

mod args;
mod commands;
mod destination;
mod hint;
mod problem;
mod range;
mod session;
mod show;

use std::ffi::OsString;
use std::fmt::Display;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::OnceLock;

use anstyle::AnsiColor;
use clap::Parser;
use queenc::{Error, ErrorKind, Outcome, process};

/// The exit codes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Exit {
    Done = 0,
    NoSolution = 1,
    BadInput = 2,
    Unknown = 3,
    Failure = 4,
    /// What shells expect after Ctrl-C.
    Interrupted = 130,
}

/// What starts this program again, where that is not the current executable.
static PROGRAM: OnceLock<PathBuf> = OnceLock::new();

/// Runs the command line, and gives its exit code. The Python package compiles this module too.
///
/// # Safety
///
/// No other thread may run yet, since this changes the environment.
pub unsafe fn main(program: Option<PathBuf>, arguments: impl IntoIterator<Item = OsString>) -> u8 {
    for (name, _) in std::env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"CADICAL_"))
    {
        // SAFETY: No other thread runs. CaDiCaL would let these change its search.
        unsafe { std::env::remove_var(name) };
    }
    program.map(|program| PROGRAM.set(program));
    process::tame_fatal_signals();
    std::panic::set_hook(Box::new(|panic| {
        note(format!("error: queenc has a bug: {panic}"));
        process::exit_now(Exit::Failure as u8)
    }));
    let cli = commands::Cli::parse_from(arguments);
    session::VERBOSE.store(cli.verbose, std::sync::atomic::Ordering::Relaxed);
    let exit = cli.command.run().unwrap_or_else(Exit::report);
    session::final_code(exit) as u8
}

fn program() -> io::Result<PathBuf> {
    PROGRAM.get().cloned().map_or_else(std::env::current_exe, Ok)
}

impl Exit {
    fn of(outcome: &Outcome) -> Self {
        match outcome {
            Outcome::Solved(_) | Outcome::Optimal(_) | Outcome::Exhausted => Self::Done,
            Outcome::Infeasible => Self::NoSolution,
            _ => Self::Unknown,
        }
    }

    fn report(error: Error) -> Self {
        let exit = match error.kind() {
            // Whoever closed the pipe has all that they want.
            ErrorKind::Io(io::ErrorKind::BrokenPipe) => return Self::Done,
            ErrorKind::Input | ErrorKind::TooLarge => Self::BadInput,
            ErrorKind::Invalid => Self::NoSolution,
            ErrorKind::Stopped => Self::Unknown,
            _ => Self::Failure,
        };
        let style = AnsiColor::Red.on_default().bold();
        note(format!("{style}error:{style:#} {}", hint::advised(&error, error.hint())));
        exit
    }
}

fn bad_input(message: impl Display) -> Error {
    Error::new(ErrorKind::Input, message)
}

/// Writes a line to standard error. If that is closed, the work still goes on.
fn note(line: impl Display) {
    session::without_progress(|| drop(writeln!(anstream::stderr(), "{line}")));
}
