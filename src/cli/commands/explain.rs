//! `queenc explain`

use std::io::Write;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use clap::Args;
use itertools::Itertools;
use queenc::explanation::Members;
use queenc::explanation::{Conflict, Explanation, Freedom, Part, Repair};
use queenc::present::Drawing;
use queenc::{Answer, Evidence, Result, Subject};
use serde_json::{Value, json};

use crate::cli::args::{OutputArgs, SolverArgs};
use crate::cli::bad_input;
use crate::cli::destination::Destination;
use crate::cli::problem::{PROBLEM_HELP, ProblemArgs};
use crate::cli::session::{self, locked};
use crate::cli::show::{Form, Presenter, print_drawing};
use crate::cli::{Exit, note};
use crate::wording::counted;

/// Say why there is no solution or, if there is one, whether it is unique
///
/// It finds pins, blocked squares, diagonals or constraints that cannot hold together, none of which can
/// be left out, then the instances of those constraints that are to blame, and the fewest to lift. On a
/// solvable problem it draws which squares hold a queen in every solution, in some, and in none.
#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  queenc explain 8 --pin 1,1 --pin 2,3 --pin 8,4
  queenc explain 8 --pin b4 --pin d5 -o squares.svg
  queenc explain regions -D region=@puzzle.txt")]
pub(in crate::cli) struct Explain {
    #[arg(help = PROBLEM_HELP, allow_negative_numbers = true)]
    problem: PathBuf,
    #[command(flatten)]
    given: ProblemArgs,
    #[command(flatten)]
    solving: SolverArgs,
    #[command(flatten)]
    output: OutputArgs,
}

struct ExplanationPrinter {
    presenter: Presenter,
    /// The answer if there is no verdict.
    unknown: Answer,
    /// How much of a conflict is already on standard output.
    printed: Stage,
}

/// The sections of the text on a conflict, each of which is printed as soon as it is known.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Stage {
    Nothing,
    Parts,
    Instances,
    Repair,
}

/// More instances than this are listed only in JSON.
const LISTED_INSTANCES: usize = 100;

impl Explain {
    pub fn run(self) -> Result<Exit> {
        let options = self.solving.options(session::start(self.solving.time_limit));
        let loaded = self.given.load(&self.problem)?;
        let presenter = Presenter::new(
            loaded.clone(),
            self.given.notation(),
            &self.output,
            &self.given.files(&self.problem),
        )?;
        if presenter.file.as_ref().is_some_and(|file| matches!(file.form, Form::Board(_))) {
            return Err(bad_input("an explanation is more than a board; save it as .json, .svg or .tex"));
        }
        let unknown = Answer::abandoned(&options, None, None);
        let printer =
            Arc::new(Mutex::new(ExplanationPrinter { presenter, unknown, printed: Stage::Nothing }));
        let so_far = |explanation: Explanation| {
            let explanation = Arc::new(explanation);
            let (fallback, last) = (Arc::clone(&printer), Arc::clone(&explanation));
            session::if_abandoned(move || locked(&fallback).conclude(Some(&last)));
            // A write that fails here fails again at the end, where it is reported.
            drop(locked(&printer).print_early(&explanation));
        };
        let abandoned = Arc::clone(&printer);
        session::if_abandoned(move || locked(&abandoned).conclude(None));
        let explanation = queenc::explanation::explain_with_progress(&loaded, &options, so_far)?;
        session::finish();
        locked(&printer).conclude(Some(&explanation))
    }
}

impl ExplanationPrinter {
    /// Prints the sections that can no longer change.
    fn print_early(&mut self, explanation: &Explanation) -> Result<()> {
        let is_text =
            !self.presenter.json && !self.presenter.file.as_ref().is_some_and(|file| file.is_stdout);
        let Explanation::Conflict(conflict @ Conflict { is_minimal: true, .. }) = explanation else {
            return Ok(());
        };
        let known = if conflict.instances.is_empty() { Stage::Parts } else { Stage::Instances };
        if is_text && self.printed < known {
            session::without_progress(|| {
                Destination::stdout()
                    .write_all_with(|out| self.print_conflict(explanation, conflict, known, out))
            })?;
            self.printed = known;
        }
        Ok(())
    }

    /// There is no explanation if the work was abandoned before a verdict.
    fn conclude(&mut self, explanation: Option<&Explanation>) -> Result<Exit> {
        let file = self.presenter.file.take();
        let is_silent = file.as_ref().is_some_and(|file| file.is_stdout);
        let saved = file.map_or(Ok(()), |file| match file.form {
            Form::Json => file.out.write_all_with(|out| out.write_json(&self.json(explanation))),
            _ => match explanation.map(|explanation| self.draw(explanation)).transpose()? {
                Some(drawing) if !drawing.is_empty() => file.out.write_all_with(|out| out.draw(&drawing)),
                _ => {
                    note("note: there is no board to draw, so the file was not written");
                    Ok(())
                }
            },
        });
        Destination::stdout().write_all_with(|out| match explanation {
            _ if is_silent => Ok(()),
            _ if self.presenter.json => out.write_json(&self.json(explanation)),
            Some(whole @ Explanation::Conflict(conflict)) => {
                self.print_conflict(whole, conflict, Stage::Repair, out)
            }
            Some(whole @ Explanation::Solvable(freedom)) => self.print_freedom(whole, freedom, out),
            _ => Ok(writeln!(out, "unknown: the search was stopped before a verdict")?),
        })?;
        saved?;
        Ok(match explanation {
            Some(
                Explanation::Conflict(Conflict { was_stopped: false, .. })
                | Explanation::Solvable(Freedom { was_stopped: false, .. }),
            ) => Exit::Done,
            _ => Exit::Unknown,
        })
    }

    fn json(&self, explanation: Option<&Explanation>) -> Value {
        let (head, body) = match explanation {
            Some(Explanation::Conflict(conflict)) => {
                let mended = |repair: &Repair| joined([parts_json(&repair.lifted), json!(repair.solution)]);
                let head = json!({
                    "status": "infeasible",
                    "solver": conflict.solver,
                    "evidence": conflict.evidence,
                    "minimal": conflict.is_minimal,
                    "instances": conflict.instances,
                    "instances_minimal": conflict.are_instances_minimal,
                    "members": conflict.members,
                    "reason": conflict.reason,
                    "argument": conflict.argument,
                    "argued_on_all": conflict.argument.as_ref().map(|_| conflict.is_argued_on_all),
                    "repair": conflict.repair.as_ref().map(mended),
                    "repair_so_far": conflict.repair_so_far.as_ref().map(mended),
                });
                (head, parts_json(&conflict.parts))
            }
            Some(Explanation::Solvable(Freedom {
                solution, solver, is_unique, always, sometimes, ..
            })) => {
                let (status, evidence) = if solution.objective().is_some() {
                    ("optimal", self.unknown.evidence())
                } else {
                    ("solved", Evidence::Checked)
                };
                (
                    json!({"status": status, "solver": solver, "evidence": evidence, "unique": is_unique, "always": always, "sometimes": sometimes}),
                    json!(solution),
                )
            }
            _ => (
                json!({"status": "unknown", "solver": self.unknown.solver(), "minimal": false}),
                parts_json(&[]),
            ),
        };
        joined([head, json!({"n": self.presenter.subject().board_size()}), body])
    }

    fn draw(&self, explanation: &Explanation) -> Result<Drawing> {
        Ok(Drawing::of_explanation(self.presenter.subject(), explanation)?.notation(self.presenter.notation))
    }

    /// The sections after those already printed, up to `last`.
    fn print_conflict(
        &self,
        whole: &Explanation,
        conflict: &Conflict,
        last: Stage,
        out: &mut dyn Write,
    ) -> Result<()> {
        let is_due = |stage| self.printed < stage && stage <= last;
        if is_due(Stage::Parts) {
            self.print_core(whole, conflict, out)?;
        }
        if is_due(Stage::Instances) {
            print_instances(conflict, out)?;
            for Members { instance, kind, members, .. } in &conflict.members {
                writeln!(
                    out,
                    "In {instance}, it takes only {}: {}",
                    counted(members.len(), kind),
                    members.join(", ")
                )?;
            }
        }
        if is_due(Stage::Repair) {
            self.print_repair(conflict, out)?;
        }
        Ok(())
    }

    fn print_core(&self, whole: &Explanation, conflict: &Conflict, out: &mut dyn Write) -> Result<()> {
        if self.presenter.is_printable() {
            let drawing = self.draw(whole)?;
            if drawing.has_regions() || has_squares(conflict) || conflict.argument.is_some() {
                print_drawing(&drawing, out)?;
            }
        }
        match conflict.parts.len() {
            0 => writeln!(out, "No solution, even with nothing pinned, blocked or excluded.")?,
            1 => writeln!(out, "No solution. This alone rules one out:")?,
            count => writeln!(out, "No solution. These {count} cannot hold together:")?,
        }
        self.print_parts(&conflict.parts, out)?;
        if !conflict.is_minimal {
            writeln!(out, "The search was stopped, so this conflict may not be minimal.")?;
        } else if conflict.parts.len() > 1 {
            writeln!(out, "The conflict is minimal: without any one of them, the others can.")?;
        }
        match (&conflict.argument, &conflict.reason, self.presenter.subject()) {
            (Some(argument), _, Subject::Board(problem)) => {
                let from = if conflict.is_argued_on_all { ", from all that is given" } else { "" };
                write!(out, "Why{from}: {}", argument.describe(problem))?
            }
            (_, Some(reason), _) => writeln!(out, "Why: {reason}.")?,
            _ => {}
        }
        Ok(())
    }

    fn print_repair(&self, conflict: &Conflict, out: &mut dyn Write) -> Result<()> {
        let (repair, heading) = match (&conflict.repair, &conflict.repair_so_far) {
            (Some(repair), _) => (repair, "The fewest to lift is"),
            (None, Some(repair)) => {
                (repair, "The search was stopped, so fewer may do. The best repair so far lifts")
            }
            (None, None) if conflict.is_minimal && conflict.was_stopped && has_squares(conflict) => {
                return Ok(writeln!(out, "The search was stopped before it found the fewest to lift.")?);
            }
            (None, None) => return Ok(()),
        };
        writeln!(out, "\n{heading} {}:", repair.lifted.len())?;
        self.print_parts(&repair.lifted, out)?;
        if self.presenter.is_printable() {
            let repaired = Drawing::of_repair(self.presenter.subject(), repair)?;
            print_drawing(&repaired.notation(self.presenter.notation), out)?;
        }
        Ok(())
    }

    fn print_parts(&self, parts: &[Part], out: &mut dyn Write) -> Result<()> {
        let kind = |part: &&Part| match part {
            Part::Pin(_) => ("pin", " "),
            Part::Blocked(_) => ("blocked square", " "),
            Part::Diagonal(_) => ("excluded diagonal", "; "),
            _ => ("constraint", ", "),
        };
        for ((noun, separator), group) in &parts.iter().chunk_by(kind) {
            let names = group
                .map(|part| part.describe(self.presenter.subject(), self.presenter.notation))
                .collect_vec();
            writeln!(out, "  {}: {}", counted(names.len(), noun), names.join(separator))?;
        }
        Ok(())
    }

    fn print_freedom(&self, whole: &Explanation, freedom: &Freedom, out: &mut dyn Write) -> Result<()> {
        match (self.presenter.is_printable(), &freedom.sometimes) {
            (true, Some(_)) => print_drawing(&self.draw(whole)?, out)?,
            (true, None) => self.presenter.print_solution(&freedom.solution, out)?,
            (false, _) => {}
        }
        let solution = if freedom.solution.objective().is_some() { "optimal solution" } else { "solution" };
        match freedom.is_unique {
            Some(true) => writeln!(out, "Solvable, and the {solution} is unique.")?,
            Some(false) => writeln!(out, "Solvable, and the {solution} is not unique.")?,
            None => writeln!(
                out,
                "Solvable. The search was stopped before it could tell whether the {solution} is unique."
            )?,
        }
        match (freedom.is_unique, &freedom.always, &freedom.sometimes) {
            (Some(false), Some(always), Some(sometimes)) => writeln!(
                out,
                "Squares with a queen in every {solution}: {}; in only some: {}; the others in none.",
                always.len(),
                sometimes.len()
            )?,
            (Some(false), ..) if freedom.was_stopped => {
                writeln!(out, "The search was stopped before it had tried every square.")?
            }
            (Some(false), ..) if freedom.solution.placement().is_some() => {
                writeln!(out, "There are too many open squares to try each.")?
            }
            _ => {}
        }
        Ok(())
    }
}

fn has_squares(conflict: &Conflict) -> bool {
    conflict.parts.iter().any(|part| !matches!(part, Part::Constraint(_)))
}

/// Nothing if they say no more than the names did.
fn print_instances(conflict: &Conflict, out: &mut dyn Write) -> Result<()> {
    let instances = &conflict.instances;
    if instances.iter().all(|instance| instance.index.is_empty()) {
        return Ok(());
    }
    let mut names = instances.iter().take(LISTED_INSTANCES).map(ToString::to_string).collect_vec();
    if instances.len() > LISTED_INSTANCES {
        names.push(format!("{} more, which --json lists", instances.len() - LISTED_INSTANCES));
    }
    let last = names.pop().unwrap_or_default();
    let list = if names.is_empty() { last } else { format!("{} and {last}", names.join(", ")) };
    let caveat = if conflict.are_instances_minimal { "" } else { ", though fewer may do" };
    Ok(writeln!(
        out,
        "It comes down to {} of the constraints{caveat}:\n  {list}",
        counted(instances.len(), "instance")
    )?)
}

fn parts_json(parts: &[Part]) -> Value {
    let mut lists: [Vec<Value>; 4] = Default::default();
    for part in parts {
        match part {
            Part::Pin(square) => lists[0].push(json!(square)),
            Part::Blocked(square) => lists[1].push(json!(square)),
            Part::Diagonal(diagonal) => lists[2].push(json!(diagonal)),
            Part::Constraint(name) => lists[3].push(json!(name)),
            _ => {}
        }
    }
    let [pins, blocked, diagonals, constraints] = lists;
    json!({"pins": pins, "blocked": blocked, "diagonals": diagonals, "constraints": constraints})
}

/// The keys of several objects in one, leaving out those that are null.
fn joined<const N: usize>(objects: [Value; N]) -> Value {
    let entries = objects
        .into_iter()
        .filter_map(|object| if let Value::Object(entries) = object { Some(entries) } else { None });
    entries.flatten().filter(|(_, value)| !value.is_null()).collect()
}
