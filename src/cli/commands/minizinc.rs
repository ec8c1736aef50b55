//! `queenc minizinc`

use std::io::Write;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use clap::{Args, Subcommand};
use queenc::control::{Event, Stats};
use queenc::{FlatZinc, Options, Outcome, Result, Solution};

use crate::cli::args::IfGiven;
use crate::cli::problem::read_flatzinc;
use crate::cli::session::{self, locked};
use crate::cli::show::SOLUTION_END;
use crate::cli::{Exit, bad_input, note};

const COMPLETE: &str = "==========";
const UNSATISFIABLE: &str = "=====UNSATISFIABLE=====";
const UNKNOWN: &str = "=====UNKNOWN=====";

/// Make queenc a solver for MiniZinc
#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  queenc minizinc install
  minizinc --solver queenc model.mzn data.dzn")]
pub(in crate::cli) struct Minizinc {
    #[command(subcommand)]
    action: Action,
}

#[derive(Debug, Subcommand)]
enum Action {
    /// Write queenc.msc and its library
    Install {
        /// The folder to write them to [default: ~/.minizinc/solvers, where MiniZinc looks]
        #[arg(long)]
        dir: Option<PathBuf>,
    },
    Run(Run),
}

/// Solve FlatZinc with the standard flags and output; this is what MiniZinc calls
#[derive(Debug, Args)]
struct Run {
    /// The FlatZinc file
    file: PathBuf,
    /// Print every solution; with an objective, every improving one
    #[arg(short)]
    all: bool,
    /// Print every improving solution
    #[arg(short)]
    intermediate: bool,
    /// With no objective, print at most this many solutions; 0 is all
    #[arg(short, value_name = "K")]
    number: Option<u64>,
    /// Search freely, as queenc always does
    #[arg(short)]
    free: bool,
    /// The most threads to use
    #[arg(short, value_name = "N", default_value_t = 1)]
    parallel: u16,
    /// Shuffle the formula with this seed
    #[arg(short, value_name = "SEED", allow_negative_numbers = true)]
    random: Option<i128>,
    /// Print statistics
    #[arg(short)]
    statistics: bool,
    /// Stop after this many milliseconds; 0 is never
    // MiniZinc passes on the time that flattening has left, even if that is less than none.
    #[arg(short, value_name = "MS", allow_negative_numbers = true)]
    time: Option<i64>,
    /// As --verbose
    #[arg(short = 'v')]
    tells: bool,
}

impl Minizinc {
    pub fn run(self) -> Result<Exit> {
        match self.action {
            Action::Install { dir } => install(dir),
            // MiniZinc reads the outcome from the output, and takes any other exit code for a crash.
            Action::Run(run) => run.run().map(|()| Exit::Done),
        }
    }
}

fn install(dir: Option<PathBuf>) -> Result<Exit> {
    let usual = std::env::home_dir().map(|home| home.join(".minizinc").join("solvers"));
    let folder = dir
        .or(usual.clone())
        .ok_or_else(|| bad_input("there is no home folder; name a folder with --dir"))?;
    let configuration = FlatZinc::install_solver(&folder, &crate::cli::program()?)?;
    note(format!("wrote {}", configuration.display()));
    if Some(&folder) != usual.as_ref() {
        note("note: give that file to `minizinc --solver`, or add its folder to MZN_SOLVER_PATH");
    }
    Ok(Exit::Done)
}

/// What MiniZinc is told. The search and the thread that abandons it both write through this.
struct Transcript {
    start: Instant,
    wants_statistics: bool,
    solutions: u64,
    objective: Option<i64>,
    bound: Option<i64>,
    work: Stats,
    /// The best solution, if it is to be printed only at the end.
    held: Option<Solution>,
}

impl Run {
    fn run(self) -> Result<()> {
        session::VERBOSE.fetch_or(self.tells, Ordering::Relaxed);
        let transcript = Arc::new(Mutex::new(Transcript {
            start: Instant::now(),
            wants_statistics: self.statistics,
            solutions: 0,
            objective: None,
            bound: None,
            work: Stats::default(),
            held: None,
        }));
        let abandoned = Arc::clone(&transcript);
        session::if_abandoned(move || {
            let mut transcript = locked(&abandoned);
            let closed = transcript.close(false);
            // Keeping the lock stops the search from starting another solution.
            std::mem::forget(transcript);
            closed.map(|()| Exit::Done)
        });
        let limit = self.time.filter(|&time| time != 0).map(|time| Duration::from_millis(time.max(0) as u64));
        let mut control = session::start(limit);
        let model = read_flatzinc(&self.file)?;
        if self.statistics {
            let (transcript, is_exact) = (Arc::clone(&transcript), model.assumption().is_none());
            control = control.with_listener(move |event| match event {
                Event::Bound(bound) if is_exact => locked(&transcript).bound = Some(bound),
                Event::Stats(work) => locked(&transcript).count(work),
                _ => {}
            });
        }
        let options = Options::new().control(control).threads(self.parallel.into());
        let options = options.if_given(self.random.map(|seed| seed as u64), Options::seed);

        let limit = self.number.or(self.all.then_some(0)).filter(|&limit| limit != 1);
        let is_complete = match limit {
            Some(limit) if !queenc::Subject::from(&model).has_objective() => {
                list(&model, &options, limit, &transcript)
            }
            _ => solve(&model, options, self.all || self.intermediate, &transcript),
        };
        session::finish();
        let mut transcript = locked(&transcript);
        // A solution that was found before a failure is still worth having.
        transcript.release()?;
        transcript.close(is_complete?)
    }
}

/// Returns whether the search was complete.
fn solve(
    model: &FlatZinc,
    options: Options,
    is_eager: bool,
    transcript: &Arc<Mutex<Transcript>>,
) -> Result<bool> {
    let improved = Arc::clone(transcript);
    // If the output is closed, the last lines fail too, and that is reported.
    let options = options.on_improvement(move |better| {
        session::guard_result();
        drop(locked(&improved).add(better, is_eager));
        if session::VERBOSE.load(Ordering::Relaxed) {
            note(format!("found objective {}", better.objective().unwrap_or_default()));
        }
    });
    let answer = queenc::solve(model, &options)?;
    let mut transcript = locked(transcript);
    if let Some(best) = answer.solution()
        && (transcript.solutions == 0 || best.objective() != transcript.objective)
    {
        transcript.add(best, false)?;
    }
    if let Outcome::Optimal(best) = answer.outcome() {
        transcript.bound = best.objective();
    }
    Ok(matches!(answer.outcome(), Outcome::Optimal(_) | Outcome::Infeasible))
}

/// Returns whether the search was complete.
fn list(model: &FlatZinc, options: &Options, limit: u64, transcript: &Mutex<Transcript>) -> Result<bool> {
    let mut written = Ok(());
    let count = queenc::for_each_solution(model, options, |answer| {
        let mut transcript = locked(transcript);
        written = answer.solution().map_or(Ok(()), |solution| transcript.add(solution, true));
        if written.is_err() || transcript.solutions == limit {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    })?;
    written.map(|()| count.is_complete())
}

impl Transcript {
    fn count(&mut self, work: Stats) {
        self.work = self.work + work;
    }

    fn add(&mut self, solution: &Solution, is_eager: bool) -> Result<()> {
        (self.solutions, self.objective) = (self.solutions + 1, solution.objective());
        self.held = Some(solution.clone());
        if is_eager { self.release() } else { Ok(()) }
    }

    fn release(&mut self) -> Result<()> {
        self.held.take().map_or(Ok(()), |solution| say(&format!("{}{SOLUTION_END}\n", solution.to_dzn())))
    }

    fn close(&mut self, is_complete: bool) -> Result<()> {
        self.release()?;
        let mut text = match (is_complete, self.solutions) {
            (true, 0) => format!("{UNSATISFIABLE}\n"),
            (true, _) => format!("{COMPLETE}\n"),
            (false, 0) => format!("{UNKNOWN}\n"),
            (false, _) => String::new(),
        };
        if self.wants_statistics {
            let counts = [
                ("nSolutions", Some(self.solutions)),
                ("nodes", self.work.decisions),
                ("failures", self.work.conflicts),
                ("propagations", self.work.propagations),
            ];
            let counts = counts.map(|(name, count)| (name, count.map(i128::from)));
            let values = [("objective", self.objective), ("objectiveBound", self.bound)];
            let values = values.map(|(name, value)| (name, value.map(i128::from)));
            for (name, value) in counts.into_iter().chain(values) {
                text.extend(value.map(|value| format!("%%%mzn-stat: {name}={value}\n")));
            }
            text += &format!(
                "%%%mzn-stat: solveTime={:.3}\n%%%mzn-stat-end\n",
                self.start.elapsed().as_secs_f64()
            );
        }
        say(&text)
    }
}

/// Whole lines, at once: MiniZinc may kill the process at any moment after its time limit.
fn say(lines: &str) -> Result<()> {
    let mut out = std::io::stdout().lock();
    out.write_all(lines.as_bytes())?;
    Ok(out.flush()?)
}
