//! `queenc explain`

use std::io::Write;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use clap::Args;
use itertools::Itertools;
use serde_json::{Value, json};

use crate::board::{Line, Mark, Picture, Problem, Square};
use crate::cli::args::{OutputArgs, SolverArgs};
use crate::cli::destination::Destination;
use crate::cli::json::{self, Contents};
use crate::cli::problem::{PROBLEM_HELP, ProblemArgs};
use crate::cli::session::{self, locked};
use crate::cli::show::{Form, Presenter, print_pictures};
use crate::cli::{Exit, note};
use crate::compile::Loaded;
use crate::error::{Error, Result, counted};
use crate::format::draw;
use crate::solve::{Conflict, Explanation, Freedom, Part, explain_aloud};

/// Say why there is no solution or, if there is one, whether it is unique
///
/// It finds pins, blocked squares, diagonals or constraints that cannot hold together, none of which can
/// be left out, and the fewest to lift. On a solvable problem it draws which squares hold a queen in
/// every solution, in some, and in none.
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

struct Teller {
    presenter: Presenter,
    solver: String,
    evidence: crate::Evidence,
}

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
            return Err(Error::input("an explanation is more than a board; save it as .json or .svg"));
        }
        let evidence =
            if options.outside.is_some() { crate::Evidence::Claimed } else { crate::Evidence::Solver };
        let teller =
            Arc::new(Mutex::new(Teller { presenter, solver: options.solver_name().to_owned(), evidence }));
        let so_far = |explanation: Explanation| {
            let teller = Arc::clone(&teller);
            session::if_abandoned(move || locked(&teller).tell(&explanation));
        };
        so_far(Explanation::Unknown {});
        let explanation = explain_aloud(loaded.subject(), &options, &so_far)?;
        session::finish();
        locked(&teller).tell(&explanation)
    }
}

impl Teller {
    fn tell(&mut self, explanation: &Explanation) -> Result<Exit> {
        let file = self.presenter.file.take();
        let is_silent = file.as_ref().is_some_and(|file| file.is_stdout);
        match file {
            Some(file) if file.form == Form::Json => {
                file.out.write_all_with(|out| json::write_line(&self.json(explanation), out))?
            }
            Some(file) => match &self.pictures(explanation)?[..] {
                [] => note("note: there is no board to draw, so the file was not written"),
                pictures => {
                    file.out.write_all_with(|out| draw::svg(pictures, self.presenter.notation, out))?
                }
            },
            None => {}
        }
        Destination::stdout().write_all_with(|out| match explanation {
            _ if is_silent => Ok(()),
            _ if self.presenter.json => json::write_line(&self.json(explanation), out),
            Explanation::Unknown {} => Ok(writeln!(out, "unknown: the search was stopped before a verdict")?),
            Explanation::Conflict(conflict) => self.print_conflict(conflict, out),
            Explanation::Solvable(freedom) => self.print_freedom(freedom, out),
        })?;
        Ok(match explanation {
            Explanation::Conflict(Conflict { was_stopped: false, .. })
            | Explanation::Solvable(Freedom { was_stopped: false, .. }) => Exit::Done,
            _ => Exit::Unknown,
        })
    }

    fn json(&self, explanation: &Explanation) -> Value {
        let (head, body) = match explanation {
            Explanation::Unknown {} => (json!({"status": "unknown", "minimal": false}), parts_json(&[])),
            Explanation::Conflict(conflict) => {
                let repair = conflict
                    .repair
                    .as_ref()
                    .map(|repair| joined([parts_json(&repair.lifted), json!(Contents(&repair.solution))]));
                let Conflict { is_minimal, reason, .. } = conflict;
                let head = json!({"status": "infeasible", "evidence": self.evidence, "minimal": is_minimal, "reason": reason, "repair": repair});
                (head, parts_json(&conflict.parts))
            }
            Explanation::Solvable(Freedom { solution, is_unique, always, sometimes, .. }) => {
                let (status, evidence) = if solution.objective().is_some() {
                    ("optimal", self.evidence)
                } else {
                    ("solved", crate::Evidence::Checked)
                };
                (
                    json!({"status": status, "evidence": evidence, "unique": is_unique, "always": always, "sometimes": sometimes}),
                    json!(Contents(solution)),
                )
            }
        };
        joined([head, json!({"n": self.presenter.subject().board_size(), "solver": self.solver}), body])
    }

    fn pictures(&self, explanation: &Explanation) -> Result<Vec<Picture>> {
        match explanation {
            Explanation::Unknown {} => Ok(Vec::new()),
            Explanation::Conflict(conflict) => Ok(self.conflict_picture(conflict)?.into_iter().collect()),
            Explanation::Solvable(freedom) => self.freedom_pictures(freedom),
        }
    }

    /// The board as it was given, or what a model has of one.
    fn board(&self) -> Result<Option<Problem>> {
        match &self.presenter.loaded {
            Loaded::Board(problem) => Ok(Some(problem.clone())),
            Loaded::Instance(instance) => {
                let board = |n| {
                    Problem::new(n)?
                        .with_pins(instance.pins().to_vec())?
                        .with_blocked(instance.blocked().to_vec())
                };
                instance.board_size().map(board).transpose()
            }
        }
    }

    fn conflict_picture(&self, conflict: &Conflict) -> Result<Option<Picture>> {
        let Some(board) = self.board()? else { return Ok(None) };
        let mut picture = Picture::of(&board, []);
        for part in &conflict.parts {
            match *part {
                Part::Pin(square) | Part::Blocked(square) => picture[square].at_fault = true,
                Part::Diagonal(diagonal) => {
                    diagonal.squares(board.n()).for_each(|square| picture[square].at_fault = true)
                }
                Part::Constraint(_) => {}
            }
        }
        Ok(Some(picture))
    }

    fn freedom_pictures(&self, freedom: &Freedom) -> Result<Vec<Picture>> {
        let mut pictures = self.presenter.pictures(&freedom.solution)?;
        if let ([picture], Some(sometimes)) = (&mut pictures[..], &freedom.sometimes) {
            sometimes.iter().for_each(|&square| picture[square].mark = Mark::Possible);
        }
        Ok(pictures)
    }

    fn print_conflict(&self, conflict: &Conflict, out: &mut dyn Write) -> Result<()> {
        let is_on_board = conflict.parts.iter().any(|part| !matches!(part, Part::Constraint(_)));
        if self.presenter.is_printable() && is_on_board {
            print_pictures(self.conflict_picture(conflict)?.as_slice(), self.presenter.notation, out)?;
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
        conflict.reason.iter().try_for_each(|reason| writeln!(out, "Why: {reason}."))?;
        match &conflict.repair {
            Some(repair) => {
                writeln!(out, "\nThe fewest to lift is {}:", repair.lifted.len())?;
                self.print_parts(&repair.lifted, out)?;
                if self.presenter.is_printable() {
                    print_pictures(
                        &self.repaired_pictures(&repair.lifted, &repair.solution)?,
                        self.presenter.notation,
                        out,
                    )?;
                }
            }
            None if conflict.is_minimal && conflict.was_stopped => {
                writeln!(out, "The search was stopped before it found the fewest to lift.")?
            }
            None => {}
        }
        Ok(())
    }

    fn repaired_pictures(&self, lifted: &[Part], solution: &crate::Solution) -> Result<Vec<Picture>> {
        let Some(board) = self.board()? else { return Ok(Vec::new()) };
        let kept = |squares: &[Square], part: fn(Square) -> Part| {
            squares.iter().copied().filter(|&square| !lifted.contains(&part(square))).collect_vec()
        };
        let (pins, blocked) = (kept(board.pins(), Part::Pin), kept(board.blocked(), Part::Blocked));
        match &self.presenter.loaded {
            Loaded::Board(_) => {
                let diagonals = board
                    .excluded_diagonals()
                    .iter()
                    .copied()
                    .filter(|&diagonal| !lifted.contains(&Part::Diagonal(diagonal)));
                Ok(vec![Picture::of(&board.with_only(pins, blocked, diagonals.collect()), solution.queens())])
            }
            Loaded::Instance(instance) => {
                let bare = crate::Instance::new(instance.program().clone(), instance.data().clone())?;
                bare.with_pins(pins)?.with_blocked(blocked)?.pictures(solution)
            }
        }
    }

    fn print_parts(&self, parts: &[Part], out: &mut dyn Write) -> Result<()> {
        let (n, notation) = (self.presenter.subject().board_size().unwrap_or(0), self.presenter.notation);
        let square = |square: Square| match &self.presenter.loaded {
            Loaded::Board(problem) => problem.name_of(square),
            Loaded::Instance(_) => square.written(notation, n),
        };
        let named = parts.iter().map(|part| match part {
            Part::Pin(pin) => (("pin", " "), square(*pin)),
            Part::Blocked(blocked) => (("blocked square", " "), square(*blocked)),
            Part::Diagonal(diagonal) => {
                (("excluded diagonal", "; "), Line::Diagonal(*diagonal).written(notation, n))
            }
            Part::Constraint(name) => (("constraint", ", "), name.clone()),
        });
        for ((noun, separator), group) in &named.chunk_by(|(kind, _)| *kind) {
            let names = group.map(|(_, name)| name).collect_vec();
            writeln!(out, "  {}: {}", counted(names.len(), noun), names.join(separator))?;
        }
        Ok(())
    }

    fn print_freedom(&self, freedom: &Freedom, out: &mut dyn Write) -> Result<()> {
        match (self.presenter.is_printable(), &freedom.sometimes) {
            (true, Some(_)) => {
                print_pictures(&self.freedom_pictures(freedom)?, self.presenter.notation, out)?
            }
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

fn parts_json(parts: &[Part]) -> Value {
    let mut lists: [Vec<Value>; 4] = Default::default();
    for part in parts {
        match part {
            Part::Pin(square) => lists[0].push(json!(square)),
            Part::Blocked(square) => lists[1].push(json!(square)),
            Part::Diagonal(diagonal) => lists[2].push(json!(diagonal)),
            Part::Constraint(name) => lists[3].push(json!(name)),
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
