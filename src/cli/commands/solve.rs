//! `queenc solve`

use std::fmt::Display;
use std::fs::File;
use std::io::{Read, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use clap::Args;
use queenc::check::ProofFormat;
use queenc::control::Event;
use queenc::lang::Scale;
use queenc::present::Drawing;
use queenc::read::Input;
use queenc::search::{Shard, TabuSettings};
use queenc::{Answer, Control, Evidence, Options, Result, Solution, Solver, Subject, process};
use serde_json::json;

use crate::cli::args::IfGiven;
use crate::cli::args::{OutputArgs, SolverArgs};
use crate::cli::destination::Destination;
use crate::cli::problem::{PROBLEM_HELP, ProblemArgs};
use crate::cli::session::{self, locked};
use crate::cli::show::{Form, Presenter, distance, objectives};
use crate::cli::{Exit, bad_input, note};
use crate::wording::counted;

/// Find a solution, the best one, or all of them
#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  queenc solve 8 --pin b4 --pin d5 --solver cadical
  queenc solve 8 --all --json
  queenc solve 8 --all --unique -o twelve.svg
  queenc solve 1000000 -o board.txt
  queenc solve 6 --pin 1,1 --proof corner.drat
  queenc solve 30 --solver-cmd 'kissat {cnf}'
  queenc solve domination -D n=8
  queenc solve roster --hint yesterday.json --gap 0.01 -o plan.csv
  queenc solve 7 --solver tabu --start 4,5,3,6,7,1,2 --trace")]
pub(in crate::cli) struct Solve {
    #[arg(help = PROBLEM_HELP, allow_negative_numbers = true)]
    problem: PathBuf,
    /// List every solution; with an objective, every optimal one
    #[arg(long)]
    all: bool,
    /// List at most this many solutions
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u64).range(1..))]
    limit: Option<u64>,
    /// Keep one solution of each class under the problem's symmetries
    #[arg(long)]
    unique: bool,
    /// Find the lexicographically first solution
    #[arg(long, conflicts_with_all = ["all", "limit"])]
    lex_first: bool,
    /// Back "no solution" or "optimal" with a checked proof, in LRAT for .lrat and else in DRAT; its formula goes to FILE.cnf
    #[arg(long, value_name = "FILE", conflicts_with_all = ["all", "limit", "lex_first", "shard", "unique"])]
    proof: Option<PathBuf>,
    /// Start from an earlier --json answer, which may be partial or no longer valid
    #[arg(long, value_name = "FILE", conflicts_with_all = ["all", "limit", "lex_first"])]
    hint: Option<PathBuf>,
    /// Stop once the bound is within this share of the objective, such as 0.01 or 1%
    #[arg(long, value_name = "SHARE", value_parser = share, conflicts_with_all = ["all", "limit", "lex_first", "proof"])]
    gap: Option<f64>,
    /// Search only piece I of N; `merge` joins the pieces' JSON
    #[arg(long, value_name = "I/N", conflicts_with_all = ["all", "limit"])]
    shard: Option<Shard>,
    #[command(flatten)]
    given: ProblemArgs,
    #[command(flatten)]
    solving: SolverArgs,
    #[command(flatten)]
    tabu: TabuArgs,
    #[command(flatten)]
    output: OutputArgs,
}

#[derive(Debug, Default, PartialEq, Args)]
#[command(next_help_heading = "Tabu search")]
struct TabuArgs {
    /// The board to start from, as each row's column
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    start: Option<Vec<u32>>,
    /// How many iterations a swap stays tabu [default: 3]
    #[arg(long, value_name = "K")]
    tenure: Option<u32>,
    /// Forbid a tabu swap even when it beats the best cost so far
    #[arg(long)]
    no_aspiration: bool,
    /// What a swap that does not improve pays for each time it was made [default: 1]
    #[arg(long, value_name = "WEIGHT")]
    penalty: Option<u32>,
    /// Give up after this many iterations
    #[arg(long, value_name = "K")]
    iterations: Option<u64>,
    /// Show each iteration's board, cost, best moves and tabu table
    #[arg(long)]
    trace: bool,
}

impl Solve {
    pub fn run(self) -> Result<Exit> {
        let control = session::start(self.solving.time_limit);
        let options = self.solving.options(control.clone());
        let options = options
            .lex_first(self.lex_first)
            .up_to_symmetry(self.unique)
            .if_given(self.gap, Options::gap)
            .if_given(self.shard, Options::shard);
        let options = self.with_tabu(options)?;
        let is_listing = self.all || self.limit.is_some();
        if self.output.json && !is_listing {
            let options = options.clone();
            session::if_abandoned(move || {
                let answer = Answer::abandoned(&options, None, None);
                Destination::stdout().write_all_with(|out| out.write_json(&answer))?;
                Ok(Exit::Unknown)
            });
        }
        let loaded = self.given.load(&self.problem)?;
        let mut inputs = self.given.files(&self.problem);
        inputs.extend(self.hint.as_deref());
        let hint =
            self.hint.as_ref().map(|file| self.given.read(|reader| reader.hint(&loaded, Input::file(file))));
        let options = options.if_given(hint.transpose()?, Options::hint);
        let presenter = Presenter::new(loaded.clone(), self.given.notation(), &self.output, &inputs)?;
        if is_listing {
            return list(loaded.subject(), options, presenter, self.limit);
        }
        let presenter = Arc::new(Mutex::new(presenter));
        let so_far = Arc::new(Mutex::new(SoFar::new(loaded.subject().scale())));
        let options = reporting(options, control, &so_far);
        let (last_words, known, stopped) = (Arc::clone(&presenter), Arc::clone(&so_far), options.clone());
        session::if_abandoned(move || locked(&last_words).conclude(&locked(&known).answer(&stopped)));
        let others = [&inputs[..], self.output.output.as_deref().as_slice()].concat();
        let mut proof = self.proof.as_deref().map(|path| ProofFiles::create(path, &others)).transpose()?;
        let reached = match &mut proof {
            Some(files) => {
                queenc::prove(&loaded, &options, files.format, &mut files.formula, &mut files.proof)
            }
            None => queenc::solve(&loaded, &options),
        };
        session::finish();
        let (answer, ending) = match reached {
            Ok(answer) => {
                let saved = proof.map_or(Ok(()), |files| files.commit(&answer));
                (answer, saved)
            }
            Err(error) => match (error.answer().cloned(), locked(&so_far)) {
                (Some(answer), _) => (answer, Err(error)),
                (None, so_far) if so_far.best.is_some() => (so_far.answer(&options), Err(error)),
                (None, _) => return Err(error),
            },
        };
        let exit = locked(&presenter).conclude(&answer);
        ending.and(exit)
    }

    fn with_tabu(&self, options: Options) -> Result<Options> {
        let tabu = &self.tabu;
        if *tabu == TabuArgs::default() {
            return Ok(options);
        }
        if self.solving.solver_cmd.is_some() || !matches!(self.solving.solver, Solver::Auto | Solver::Tabu) {
            return Err(bad_input(format!(
                "--start, --tenure, --trace and the like are for `tabu`, not `{}`",
                self.solving.solver_cmd.as_ref().map_or(self.solving.solver.to_string(), ToString::to_string)
            )));
        }
        let from_one = |col: &u32| col.saturating_add(self.given.counts_from_zero().into());
        let mut settings = TabuSettings::default();
        settings.start = tabu.start.as_ref().map(|start| start.iter().map(from_one).collect());
        settings.tenure = tabu.tenure.unwrap_or(settings.tenure);
        settings.aspiration = !tabu.no_aspiration;
        settings.frequency_penalty = tabu.penalty.unwrap_or(settings.frequency_penalty);
        settings.iteration_limit = tabu.iterations;
        let (is_json, has_file) = (self.output.json, self.output.output.is_some());
        let trace = move |iteration: &str| {
            if is_json {
                note(iteration);
            } else if let Err(cause) = writeln!(std::io::stdout(), "{iteration}")
                && !has_file
            {
                process::exit_now(Exit::report(cause.into()) as u8);
            }
        };
        Ok(options
            .solver(Solver::Tabu)
            .tabu(settings)
            .if_given(tabu.trace.then_some(trace), Options::on_tabu_move))
    }
}

fn share(text: &str) -> Result<f64, &'static str> {
    let (number, whole) = text.strip_suffix('%').map_or((text, 1.0), |percent| (percent, 100.0));
    let share = number.trim().parse().map(|number: f64| number / whole);
    share
        .ok()
        .filter(|share| (0.0..1.0).contains(share))
        .ok_or("expected a share below 1, such as 0.01 or 1%")
}

/// How far an optimisation has come, which is also what it has to show if it never returns.
struct SoFar {
    best: Option<Solution>,
    bound: Option<i64>,
    scale: Scale,
    started: Instant,
    /// When the last line of progress was printed.
    told: Duration,
}

impl SoFar {
    fn new(scale: Scale) -> Self {
        Self { best: None, bound: None, scale, started: Instant::now(), told: Duration::ZERO }
    }

    fn answer(&self, options: &Options) -> Answer {
        Answer::abandoned(options, self.best.clone(), self.bound)
    }

    fn line(&mut self, verb: &str) -> Option<String> {
        let best = self.best.as_ref()?;
        self.told = self.started.elapsed();
        let (seconds, distance) = (self.told.as_secs_f64(), distance(&self.scale, best, self.bound));
        Some(format!("{verb} {} after {seconds:.2} s{distance}", objectives(best)))
    }
}

/// Has `options` keep `so_far` up to date, and print its progress.
fn reporting(options: Options, control: Control, so_far: &Arc<Mutex<SoFar>>) -> Options {
    let (bounded, improved) = (Arc::clone(so_far), Arc::clone(so_far));
    let control = control.with_listener(move |event| {
        let Event::Bound(bound) = event else { return };
        let mut so_far = locked(&bounded);
        so_far.bound = Some(bound);
        if session::VERBOSE.load(Ordering::Relaxed) {
            let seconds = so_far.started.elapsed().as_secs_f64();
            note(format!("[{seconds:7.3} s] no objective is better than {}", so_far.scale.value(bound)));
        }
        // A bound may creep up in thousands of steps.
        let is_due = so_far.started.elapsed() > so_far.told + Duration::from_secs(1);
        let line = is_due.then(|| so_far.line("still")).flatten();
        drop(so_far);
        line.into_iter().for_each(note);
    });
    options.control(control).on_improvement(move |better| {
        session::guard_result();
        locked(&improved).best = Some(better.clone());
        let line = locked(&improved).line("found");
        line.into_iter().for_each(note);
    })
}

/// The file of `--proof`, and the one beside it for the formula.
struct ProofFiles {
    proof: Destination,
    formula: Destination,
    format: ProofFormat,
    names: String,
}

impl ProofFiles {
    fn create(path: &Path, others: &[&Path]) -> Result<Self> {
        let formula_path = path.with_added_extension("cnf");
        // The command does not name this file, so it may replace only the formula of an earlier proof.
        let (mark, mut start) = ("c the formula of a proof by queenc\n", Vec::new());
        if formula_path.exists()
            && File::open(&formula_path)
                .and_then(|file| file.take(mark.len() as u64).read_to_end(&mut start))
                .is_ok()
            && start != mark.as_bytes()
        {
            let formula = formula_path.display();
            return Err(bad_input(format!(
                "the proof's formula would replace {formula}; remove that, or choose another name"
            )));
        }
        let mut formula = Destination::create(&formula_path, others)?;
        formula.write_all(mark.as_bytes())?;
        Ok(Self {
            proof: Destination::create(path, others)?,
            formula,
            format: ProofFormat::of_path(path).unwrap_or(ProofFormat::Drat),
            names: format!("{} refutes {}", path.display(), formula_path.display()),
        })
    }

    fn commit(mut self, answer: &Answer) -> Result<()> {
        if answer.evidence() != Evidence::Proof {
            note("note: nothing was refuted, so no proof was written");
            return Ok(());
        }
        self.formula.commit()?;
        self.proof.commit()?;
        note(format!("note: {}", self.names));
        Ok(())
    }
}

/// A sheet takes no more boards once it has this many squares: 4096 boards of 8, or one of the largest.
const SHEET_SQUARES: usize = 1 << 18;

/// Prints solutions as they come, whole ones only, even if the search has to be abandoned.
struct Listing {
    presenter: Presenter,
    out: Destination,
    listed: u64,
    /// The solutions so far, if they go to one picture.
    sheet: Option<Vec<Drawing>>,
    squares: usize,
}

impl Listing {
    fn add(&mut self, answer: &Answer) -> Result<()> {
        if let (Some(sheet), Some(solution)) = (&mut self.sheet, answer.solution()) {
            self.listed += 1;
            let drawing = self.presenter.draw(solution)?;
            self.squares += drawing.squares();
            sheet.push(drawing);
            return Ok(());
        }
        if self.listed > 0 && !self.presenter.json {
            writeln!(self.out)?;
        }
        self.presenter.print(answer, &mut self.out)?;
        self.listed += 1;
        // The first solutions may be far apart, and someone is waiting for them.
        if self.listed <= 1000 {
            session::without_progress(|| self.out.flush())?;
        }
        Ok(())
    }

    fn is_sheet_full(&self) -> bool {
        self.squares >= SHEET_SQUARES
    }

    /// Ends a list that holds all that was asked for.
    fn close(&mut self, ending: &str, exit: Exit) -> Result<Exit> {
        if self.write_sheet("")? {
            self.out.commit()?;
        }
        note(format!("{}{ending}", counted(self.listed, "solution")));
        Ok(exit)
    }

    /// Ends a list that lacks solutions. Its last line says so, and it replaces no file.
    fn cut_short(&mut self, reason: impl Display, exit: Exit) -> Result<Exit> {
        let ending = format!("{} so far; {reason}", counted(self.listed, "solution"));
        match self.sheet {
            Some(_) => {}
            None if self.presenter.json => {
                self.out.write_json(&json!({"status": "unknown", "reason": ending}))?
            }
            None => writeln!(self.out, "\n{}unknown: {ending}", self.presenter.comment_mark())?,
        }
        if self.write_sheet(", cut short")?
            && let Some(path) = self.out.commit_part()?
        {
            note(format!("note: the file that was there is kept, and this part is in {}", path.display()));
        }
        note(ending);
        Ok(exit)
    }

    /// Whether there is anything to save.
    fn write_sheet(&mut self, last_words: &str) -> Result<bool> {
        let Some(boards) = self.sheet.take() else { return Ok(true) };
        let mut sheet = Drawing::default();
        for (number, board) in (1..).zip(boards) {
            sheet.append(format!("{number}{}", if number == self.listed { last_words } else { "" }), board);
        }
        if sheet.is_empty() {
            note("note: there is no board to save, so the file was not written");
            return Ok(false);
        }
        self.out.draw(&sheet).map(|()| true)
    }
}

fn list(
    subject: Subject<'_>,
    options: Options,
    mut presenter: Presenter,
    limit: Option<u64>,
) -> Result<Exit> {
    let sheet = presenter.file.as_ref().filter(|file| file.form == Form::Picture).map(|_| Vec::new());
    let out = match presenter.file.take() {
        None => Destination::stdout(),
        Some(file) if sheet.is_some() && !Drawing::is_chart(subject) => file.out,
        Some(file) if file.form == Form::Json => {
            presenter.json = true;
            file.out.or_stdout()
        }
        Some(_) => {
            return Err(bad_input(
                "that format holds one solution; save several as .json, one a line, or boards as .svg",
            ));
        }
    };
    if sheet.is_none() && !presenter.json && !presenter.is_printable() {
        note("note: the boards are too large to print; add --json, or save them with -o boards.json");
    }
    let listing = Arc::new(Mutex::new(Listing { presenter, out, listed: 0, sheet, squares: 0 }));
    let (abandoned, stopped) = (Arc::clone(&listing), options.clone());
    session::if_abandoned(move || {
        let mut listing = locked(&abandoned);
        let answer = Answer::abandoned(&stopped, None, None);
        let exit = listing.cut_short(answer.reason().unwrap_or_default(), Exit::Unknown);
        // Keeping the lock stops the search from starting another line.
        std::mem::forget(listing);
        exit
    });
    let mut written = Ok(());
    let count = queenc::for_each_solution(subject, &options, |answer| {
        let mut listing = locked(&listing);
        written = listing.add(&answer);
        if written.is_err() || Some(listing.listed) == limit || listing.is_sheet_full() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    });
    session::finish();
    written?;
    let mut listing = locked(&listing);
    if let Err(error) = &count
        && listing.listed > 0
    {
        listing.cut_short(error, Exit::Failure)?;
    }
    let count = count?;
    let reason = count.reason().map(|reason| format!("; {reason}")).unwrap_or_default();
    match count.exact() {
        Some(0) => listing.close(&reason, Exit::NoSolution),
        Some(_) => listing.close("", Exit::Done),
        None if Some(listing.listed) == limit => listing.close(", the limit asked for", Exit::Done),
        None if listing.is_sheet_full() => listing.cut_short("the sheet holds no more", Exit::Unknown),
        None => listing.cut_short(count.reason().unwrap_or("the search was stopped"), Exit::Unknown),
    }
}
