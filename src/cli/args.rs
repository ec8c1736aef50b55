//! The groups of options that several commands share.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{ArgAction, Args};
use queenc::backend::OutsideSolver;
use queenc::encode::{Card, IntEncoding, Pb};
use queenc::{Amo, Control, Encoding, Options, Solver};

/// Parses a registry's names, and lists them in `--help` and in errors.
macro_rules! named {
    ($Registry:ty) => {
        $crate::cli::args::one_of::<$Registry>(<$Registry>::ALL.iter().map(|variant| variant.name()))
    };
}
pub(super) use named;

pub(super) fn one_of<T>(names: impl Iterator<Item = &'static str>) -> impl TypedValueParser<Value = T>
where
    T: std::str::FromStr<Err = queenc::Error> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(names).try_map(|name| name.parse::<T>())
}

pub(super) fn seconds(text: &str) -> Result<Duration, &'static str> {
    const TEN_YEARS: f64 = 3.2e8;
    let seconds = text.parse::<f64>().ok().filter(|seconds| *seconds >= 0.0 && seconds.is_finite());
    seconds
        .map(|seconds| Duration::from_secs_f64(seconds.min(TEN_YEARS)))
        .ok_or("expected a number of seconds, such as 10 or 0.5")
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Encoding")]
pub(super) struct EncodingArgs {
    /// How "at most one" becomes clauses
    #[arg(long, value_name = "NAME", default_value = "auto", value_parser = named!(Amo))]
    amo: Amo,
    /// Another such encoding for the diagonals
    #[arg(long, value_name = "NAME", value_parser = named!(Amo), hide_possible_values = true)]
    diagonal_amo: Option<Amo>,
    /// The size of the groups in nested, commander, product and bimander
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u32).range(2..))]
    group_size: Option<u32>,
    /// How "at most k" and "at least k" become clauses
    #[arg(long, value_name = "NAME", default_value = "auto", value_parser = named!(Card))]
    card: Card,
    /// How weighted sums become clauses
    #[arg(long, value_name = "NAME", default_value = "auto", value_parser = named!(Pb))]
    pb: Pb,
    /// How a model's integers become Booleans
    #[arg(long, value_name = "NAME", default_value = "auto", value_parser = named!(IntEncoding))]
    int: IntEncoding,
}

impl EncodingArgs {
    pub fn encoding(&self) -> Encoding {
        encoding((self.amo, self.diagonal_amo, self.group_size, self.card, self.pb, self.int))
    }
}

pub(super) fn encoding(
    (amo, diagonal_amo, group_size, card, pb, int): (Amo, Option<Amo>, Option<u32>, Card, Pb, IntEncoding),
) -> Encoding {
    let encoding = Encoding::new().amo(amo).card(card).pb(pb).int(int);
    encoding.if_given(diagonal_amo, Encoding::diagonal_amo).if_given(group_size, Encoding::group_size)
}

/// Calls a builder's setter only for a flag that was given.
pub(super) trait IfGiven: Sized {
    fn if_given<T>(self, flag: Option<T>, set: impl FnOnce(Self, T) -> Self) -> Self {
        match flag {
            Some(value) => set(self, value),
            None => self,
        }
    }
}

impl<Builder> IfGiven for Builder {}

#[derive(Debug, Args)]
pub(super) struct PresolveArgs {
    /// Give pinned and attacked squares no variable [default, except in export]
    #[arg(long, action = ArgAction::SetTrue, overrides_with = "no_presolve")]
    presolve: bool,
    /// Give every square a variable, as the textbook does
    #[arg(long)]
    no_presolve: bool,
}

impl PresolveArgs {
    pub fn or(&self, default: bool) -> bool {
        self.presolve || default && !self.no_presolve
    }
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Solving")]
pub(super) struct SolverArgs {
    /// The method
    #[arg(long, value_name = "NAME", default_value = "auto", value_parser = named!(Solver))]
    pub solver: Solver,
    /// An outside program, run without a shell, such as 'kissat {cnf}'
    ///
    /// {cnf}, {lp}, {mps}, {opb} or {wcnf} is the exported file. The answer is read from the file
    /// {answer}, if the program writes it, and otherwise from its standard output. With {proof},
    /// "no solution" counts only if the proof in that file passes its check.
    #[arg(long, value_name = "COMMAND", conflicts_with = "solver")]
    pub solver_cmd: Option<OutsideSolver>,
    /// Give up with "unknown" after this long
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    pub time_limit: Option<Duration>,
    /// Seeds local search, and shuffles the formula for SAT and ILP solvers
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The most threads to use; with 1, an answer is repeatable [default: every core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    #[command(flatten)]
    presolve: PresolveArgs,
    #[command(flatten)]
    encoding: EncodingArgs,
}

impl SolverArgs {
    pub fn options(&self, control: Control) -> Options {
        if !self.solver.takes_clauses() && self.encoding.encoding() != Encoding::new() {
            super::note(format!(
                "note: {} takes no clauses, so the choice of encoding changes nothing",
                self.solver
            ));
        }
        Options::new()
            .solver(self.solver)
            .encoding(self.encoding.encoding())
            .presolve(self.presolve.or(true))
            .control(control)
            .if_given(self.solver_cmd.clone(), Options::outside_solver)
            .if_given(self.seed, Options::seed)
            .if_given(self.threads.map(usize::from), Options::threads)
    }
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Output")]
pub(super) struct OutputArgs {
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    /// Save the answer, in the form that the extension names: .txt, .json, .csv, .fen, .svg or .tex
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
}
