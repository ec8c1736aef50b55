//! One measurement: a formula's sizes, or a solver's time on it.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use serde_json::Number;

use super::Mark;
use super::run::Digest;
use crate::check::{Dimacs, Outcome};
use crate::compile::Subject;
use crate::control::{Control, Event, Stats};
use crate::encode::{Encoding, Size};
use crate::error::{Error, ErrorKind, Result};
use crate::format::export::{Export, Format};
use crate::lang::Decimal;
use crate::os::process::processor_time;
use crate::solve::{Options, Solver, Strategy, measure};

/// Where a problem comes from.
#[derive(Debug, Clone)]
pub(super) enum Source<'s> {
    Subject(Subject<'s>),
    /// A DIMACS file. It is read for each job, so that an experiment can hold many.
    Formula(PathBuf),
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) enum Contender {
    Embedded(Solver),
    /// The command of an outside solver.
    Outside(String),
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Job {
    pub contender: Contender,
    pub encoding: Encoding,
    pub presolve: bool,
    pub threads: usize,
    pub time_limit: Duration,
    /// A decimal, in the units of the model.
    pub bound: Option<String>,
    pub strategy: Option<Strategy>,
    pub task: Task,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(super) enum Task {
    Measure,
    Solve { seed: Option<u64> },
}

/// What a job has found out. Each is sent at once, since the job may be killed before the next.
#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Message {
    Sized(Size),
    Written { bytes: u64, time: Option<Duration>, formula: Option<String> },
    Decided { status: String, objective: Option<Number>, time: Duration, processor: Option<Duration> },
    Searched(Stats),
    Version(String),
    PeakMemory(u64),
    Marked(Mark, Option<String>),
}

type Outbox<'a> = &'a mut dyn FnMut(Message);

impl Contender {
    pub fn options(&self) -> Result<Options> {
        Ok(match self {
            Self::Embedded(solver) => Options::new().solver(*solver),
            Self::Outside(command) => Options::new().outside_solver(command.parse()?),
        })
    }

    pub fn name(&self) -> String {
        match self {
            Self::Embedded(solver) => solver.to_string(),
            Self::Outside(command) => command.clone(),
        }
    }
}

impl Job {
    pub fn options(&self, control: Control) -> Result<Options> {
        let options = self.contender.options()?.encoding(self.encoding).presolve(self.presolve);
        let options = self.strategy.into_iter().fold(options, Options::strategy);
        Ok(options.threads(self.threads).control(control))
    }

    /// The time limit covers all of it, grounding too.
    pub fn run(&self, source: &Source<'_>, control: &Control, send: Outbox<'_>) {
        let (start, control) = (Instant::now(), control.clone().with_time_limit(self.time_limit));
        let mut on = |subject: Subject<'_>, file| match self.task {
            Task::Measure => self.measure(subject, file, &control, send),
            Task::Solve { seed } => self.solve(subject, seed, start, &control, send),
        };
        let done = match source {
            Source::Subject(subject) => on(*subject, None),
            Source::Formula(path) => Dimacs::read(path).and_then(|formula| on((&formula).into(), Some(path))),
        };
        if let Err(error) = done {
            send(marked(&error));
        }
    }

    fn measure(
        &self,
        subject: Subject<'_>,
        file: Option<&Path>,
        control: &Control,
        send: Outbox<'_>,
    ) -> Result<()> {
        let (options, bound) = (self.options(control.clone())?, self.bound(subject)?);
        let Some(format) = options.formula_format(subject.has_objective() && bound.is_none()) else {
            return Ok(());
        };
        let export = (bound.into_iter().fold(Export::new(format), Export::bound))
            .encoding(options.tuned_encoding())
            .presolve(self.presolve)
            .break_symmetry(subject.has_objective())
            .control(control.clone());
        let mut size = export.size(subject)?;
        // A MaxSAT solver gets the objective as it is, and a SAT solver gets it encoded.
        if format == Format::Wcnf && options.formula_format(false) == Some(Format::Dimacs) {
            size = measure::size_with_objective(subject, &options, size)?;
        }
        send(Message::Sized(size));
        send(match file.filter(|_| format == Format::Dimacs) {
            Some(file) => Message::Written { bytes: file.metadata()?.len(), time: None, formula: None },
            None => {
                let (mut written, start) = (Tally::default(), Instant::now());
                export.write(subject, &mut written)?;
                let time = Some(start.elapsed().saturating_sub(written.own_time));
                written
                    .clauses
                    .extend([size.variables, size.clauses, size.literals].map(u64::to_le_bytes).concat());
                let formula = format.has_clauses().then(|| written.clauses.to_string());
                Message::Written { bytes: written.bytes, time, formula }
            }
        });
        Ok(())
    }

    /// On the objective as solvers see it.
    fn bound(&self, subject: Subject<'_>) -> Result<Option<i64>> {
        self.bound.as_ref().map(|bound| subject.scale().limit(bound.parse::<Decimal>()?)).transpose()
    }

    fn solve(
        &self,
        subject: Subject<'_>,
        seed: Option<u64>,
        start: Instant,
        control: &Control,
        send: Outbox<'_>,
    ) -> Result<()> {
        let (sender, heard) = mpsc::channel();
        let control = control.clone().with_listener(move |event| match event {
            Event::Stats(stats) => drop(sender.send(Message::Searched(stats))),
            Event::Version(version) => drop(sender.send(Message::Version(version.to_owned()))),
            _ => {}
        });
        let options = seed.into_iter().fold(self.options(control)?, Options::seed);
        let clocks = || (Instant::now(), processor_time());
        let mut before = clocks();
        let answer = measure::solve(subject, &options, self.bound(subject)?, || before = clocks())?;
        let (time, processor) = (before.0.elapsed(), processor_time().zip(before.1));
        let is_late = |slack: f64| start.elapsed() >= self.time_limit.mul_f64(slack);
        send(match answer.outcome() {
            // A solver that keeps its own clock may stop a moment early.
            Outcome::Unknown(_) if is_late(0.95) => Message::Marked(Mark::Timeout, None),
            Outcome::Unknown(_) => Message::Marked(Mark::GaveUp, answer.reason().map(str::to_owned)),
            _ if is_late(1.0) => Message::Marked(Mark::Timeout, None),
            outcome => Message::Decided {
                status: outcome.name().to_owned(),
                objective: match outcome {
                    Outcome::Optimal(best) => {
                        best.objectives().first().and_then(|own| own.to_string().parse().ok())
                    }
                    _ => None,
                },
                time,
                processor: processor.map(|(after, before)| after.saturating_sub(before)),
            },
        });
        let mut total = Stats::default();
        for message in heard.try_iter() {
            match message {
                Message::Searched(stats) => total = total + stats,
                other => send(other),
            }
        }
        send(Message::Searched(total));
        Ok(())
    }
}

pub(super) fn marked(error: &Error) -> Message {
    match error.kind() {
        ErrorKind::Stopped => Message::Marked(Mark::Timeout, None),
        ErrorKind::TooLarge => Message::Marked(Mark::Memory, Some(error.to_string())),
        _ => Message::Marked(Mark::Failed, Some(error.to_string())),
    }
}

/// Takes an export in place of a file.
#[derive(Default)]
struct Tally {
    bytes: u64,
    /// Of all but the comments, which name the encoding that was asked for.
    clauses: Digest,
    /// None at the start of a line.
    is_comment: Option<bool>,
    own_time: Duration,
}

impl Write for Tally {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let start = Instant::now();
        for line in bytes.split_inclusive(|&byte| byte == b'\n') {
            if !*self.is_comment.get_or_insert(line[0] == b'c') {
                self.clauses.extend(line.iter().copied());
            }
            self.is_comment.take_if(|_| line.ends_with(b"\n"));
        }
        self.bytes += bytes.len() as u64;
        self.own_time += start.elapsed();
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
