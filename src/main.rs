//! The `queenc` program. It uses the library as any other program would.

mod cli;
mod wording;

fn main() -> std::process::ExitCode {
    // SAFETY: No other thread runs yet.
    unsafe { cli::main(None, std::env::args_os()) }.into()
}
