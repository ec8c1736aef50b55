//! `queenc verify`

mod formula;

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::Args;
use itertools::Itertools;
use queenc::board::Placement;
use queenc::check::Dimacs;
use queenc::present::{Drawing, Findings};
use queenc::read::Input;
use queenc::{Instance, Loaded, Problem, Result, Subject};
use serde_json::json;

use crate::cli::destination::{Destination, is_stdout};
use crate::cli::hint::advised;
use crate::cli::problem::ProblemArgs;
use crate::cli::show::{PRINTED_SIZE, print_drawing, svg_file};
use crate::cli::{Exit, bad_input, note, session};
use crate::wording::counted;

/// Check a board, a model's answer, a formula or a proof, and name what is wrong with it
#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  queenc verify board.txt
  echo 2 4 1 3 | queenc verify -
  queenc verify board.fen --against models/nauck.toml
  queenc solve sudoku | queenc verify - --against sudoku
  echo 1 3 2 4 | queenc verify - -o attacks.svg
  queenc verify mine.cnf --against 8
  queenc verify homework/*.cnf --against 8 --pin b4
  queenc verify corner.lrat --against corner.cnf")]
pub(in crate::cli) struct Verify {
    /// A board in any form that queenc reads, a model's answer as it was printed, a proof, or one formula or more in
    /// DIMACS; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The problem whose size, squares and rules also count, or the formula that a proof refutes
    #[arg(long, value_name = "PROBLEM")]
    against: Option<PathBuf>,
    /// Allow fewer than n queens
    #[arg(long)]
    partial: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Also draw the board and its attacks in this .svg or .tex file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    given: ProblemArgs,
    #[command(flatten)]
    marking: formula::MarkArgs,
}

enum Submitted {
    Formula(Dimacs),
    Answer(Input),
}

impl Submitted {
    fn read(path: &Path) -> Result<Self> {
        /// A board in a larger file is streamed from it.
        const HELD: u64 = 1 << 20;
        let input = Input::file(path);
        if !Dimacs::is_named(path) && path.metadata().is_ok_and(|file| file.len() > HELD) {
            return Ok(Self::Answer(input));
        }
        let (name, text) = (input.name(), input.into_string()?);
        match Dimacs::is_named(path) || Dimacs::starts(&text) {
            true => Dimacs::parse(&name, text).map(Self::Formula),
            false => Ok(Self::Answer(Input::text(name, text))),
        }
    }
}

impl Verify {
    pub fn run(self) -> Result<Exit> {
        session::exit_on_interrupt();
        let inputs =
            self.files.iter().chain(&self.against).flat_map(|file| self.given.files(file)).collect_vec();
        let file = self.output.as_deref().map(|path| svg_file(path, &inputs)).transpose()?;
        let against = self.against.as_deref().map(|problem| self.given.load(problem)).transpose()?;
        let first = &*self.files[0];
        match (&against, &self.files[..]) {
            (None, [_, _, ..]) => {
                return Err(bad_input("several files are formulas to mark; name the problem with --against"));
            }
            (Some(_), [_, _, ..]) if file.is_some() => {
                return Err(bad_input("--output draws for one formula, not for several"));
            }
            (Some(problem), [_, _, ..]) => {
                return self.marking.table(&self.files, problem.subject(), self.json);
            }
            (Some(Loaded::Dimacs(formula)), _) if !Dimacs::is_named(first) => {
                return formula::check_proof(formula, first, self.json);
            }
            _ => {}
        }
        let input = match (Submitted::read(first)?, &against) {
            (Submitted::Formula(given), Some(problem)) => return self.mark(&given, problem.subject(), file),
            (Submitted::Formula(given), None) => {
                return Err(bad_input(format!(
                    "{} is a formula; name the problem with --against",
                    given.name()
                )));
            }
            (Submitted::Answer(input), _) => input,
        };
        let size = against.as_ref().and_then(|loaded| loaded.subject().board_size());
        if let Some(Loaded::Instance(instance)) =
            against.as_ref().filter(|loaded| !loaded.subject().has_placement())
        {
            return self.check_answer(instance, input);
        }
        let (placement, own) = self.given.read(|reader| reader.board(input, size))?;
        let board = match &against {
            _ if let Some(n) = size.filter(|&n| n != own.n()) => Problem::new(n)?,
            Some(Loaded::Board(problem)) => own.with_all_of(problem)?,
            Some(_) => own,
            None => self.given.board(own)?,
        };
        let subject = match &against {
            Some(Loaded::Instance(instance)) => Subject::Instance(instance),
            _ => Subject::Board(&board),
        };
        let findings = if self.partial {
            Findings::of_partial(subject, &placement)
        } else {
            Findings::of(subject, &placement)
        }?;
        if !self.output.as_deref().is_some_and(is_stdout) {
            Destination::stdout()
                .write_all_with(|out| self.print(subject, &board, &placement, &findings, out))?;
        }
        if let Some(file) = file {
            match Drawing::of_findings(subject, &placement, &findings)?.notation(board.notation()) {
                drawing if drawing.is_empty() => {
                    note("note: the board has the wrong size, so it was not drawn")
                }
                drawing => file.write_all_with(|out| out.draw(&drawing))?,
            }
        }
        Ok(if findings.total() == 0 { Exit::Done } else { Exit::NoSolution })
    }

    fn mark(&self, given: &Dimacs, subject: Subject<'_>, file: Option<Destination>) -> Result<Exit> {
        let marking = self.marking.mark(given, subject)?;
        if !self.output.as_deref().is_some_and(is_stdout) {
            Destination::stdout().write_all_with(|out| formula::print(&marking, subject, self.json, out))?;
        }
        match (file, marking.counterexample.as_ref().filter(|example| !example.drawing.is_empty())) {
            (Some(file), Some(example)) => file.write_all_with(|out| out.draw(&example.drawing))?,
            (Some(_), None) => note("note: there is no board to draw, so the file was not written"),
            (None, _) => {}
        }
        Ok(formula::exit_of(&marking))
    }

    fn check_answer(&self, instance: &Instance, input: Input) -> Result<Exit> {
        if self.partial || self.output.is_some() {
            return Err(bad_input(
                "--partial and --output take a model only if its answer is one army of queens on one board",
            ));
        }
        let answer = self.given.read(|reader| reader.answer(input))?;
        let findings = Findings::of_answer(instance, &answer)?;
        let (faults, total) =
            (findings.first().iter().map(ToString::to_string).collect_vec(), findings.total());
        let objective = findings.objective().map(|integer| Subject::from(instance).scale().value(integer));
        Destination::stdout().write_all_with(|out| {
            if self.json {
                let mut report = json!({"valid": total == 0, "faults": faults, "total": total});
                objective.into_iter().for_each(|objective| report["objective"] = json!(objective));
                return out.write_json(&report);
            }
            faults.iter().try_for_each(|fault| writeln!(out, "{fault}"))?;
            Ok(match (total, objective) {
                (0, None) => writeln!(out, "valid: a solution"),
                (0, Some(objective)) => writeln!(out, "valid: a solution with objective {objective}"),
                _ => writeln!(out, "invalid: {} in all", counted(total, "fault")),
            }?)
        })?;
        Ok(if total == 0 { Exit::Done } else { Exit::NoSolution })
    }

    fn print(
        &self,
        subject: Subject<'_>,
        problem: &Problem,
        placement: &Placement,
        findings: &Findings,
        out: &mut Destination,
    ) -> Result<()> {
        let n = placement.n();
        let faults = findings.first().iter().map(|fault| advised(fault, fault.hint.as_ref())).collect_vec();
        if self.json {
            return out.write_json(
                &json!({"valid": findings.total() == 0, "n": n, "faults": faults, "total": findings.total()}),
            );
        }
        if findings.total() == 0 {
            let queens = if self.partial || problem.is_maximizing() || n <= PRINTED_SIZE {
                placement.queens().count()
            } else {
                n as usize
            };
            return Ok(writeln!(out, "valid: {} on a board of {n}", counted(queens, "queen"))?);
        }
        if n <= PRINTED_SIZE && n == problem.n() {
            print_drawing(
                &Drawing::of_findings(subject, placement, findings)?.notation(problem.notation()),
                out,
            )?;
        }
        faults.iter().try_for_each(|fault| writeln!(out, "{fault}"))?;
        Ok(writeln!(out, "invalid: {} in all", counted(findings.total(), "fault"))?)
    }
}
