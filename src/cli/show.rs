//! Prints and saves answers.

use std::io::Write;
use std::path::Path;

use itertools::Itertools;

use super::args::OutputArgs;
use super::destination::{Destination, is_stdout, unless_closed};
use super::json::{self, Report};
use super::shard::Piece;
use super::{Exit, note};
use crate::board::{Notation, Picture};
use crate::check::{Answer, Evidence, Outcome, Solution};
use crate::compile::{Loaded, Subject};
use crate::error::{Error, Result, counted};
use crate::format::draw::{self, BoardFormat};
use crate::model::Domain;

/// The largest board that is printed, and the largest that is drawn as a picture.
pub(super) const PRINTED_SIZE: u32 = 64;
const DRAWN_SIZE: u32 = 512;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Form {
    Json,
    Svg,
    Board(BoardFormat),
}

/// How answers about one subject are told.
pub(super) struct Presenter {
    pub loaded: Loaded,
    pub notation: Notation,
    pub json: bool,
    pub piece: Option<Piece>,
    pub file: Option<Saved>,
}

/// The file of `-o`.
pub(super) struct Saved {
    pub form: Form,
    pub out: Destination,
    /// Nothing else may then be printed.
    pub is_stdout: bool,
}

impl Saved {
    pub fn open(args: &OutputArgs, inputs: &[&Path]) -> Result<Option<Self>> {
        let Some(path) = &args.output else { return Ok(None) };
        let form =
            match path.extension().map(|extension| extension.to_string_lossy().to_lowercase()).as_deref() {
                Some("json") => Form::Json,
                None if args.json => Form::Json,
                Some("txt") | None => Form::Board(BoardFormat::Txt),
                Some("csv") => Form::Board(BoardFormat::Csv),
                Some("fen") => Form::Board(BoardFormat::Fen),
                Some("svg") => Form::Svg,
                Some(other) => {
                    return Err(Error::input(format!(
                        "cannot save an answer as .{other}; use .txt, .json, .csv, .fen or .svg"
                    )));
                }
            };
        Ok(Some(Self { form, out: Destination::create(path, inputs)?, is_stdout: is_stdout(path) }))
    }
}

impl Presenter {
    /// `notation` is for a model; a board knows its own.
    pub fn new(loaded: Loaded, notation: Notation, args: &OutputArgs, inputs: &[&Path]) -> Result<Self> {
        let notation = match &loaded {
            Loaded::Board(problem) if !problem.is_empty_board() => problem.notation(),
            _ => notation,
        };
        let file = Saved::open(args, inputs)?;
        match (file.as_ref().map(|file| file.form), loaded.subject().board_size()) {
            (Some(Form::Svg), Some(n)) if n > DRAWN_SIZE => {
                return Err(Error::too_large(format!(
                    "a picture holds a board of up to {DRAWN_SIZE}; save this one as .txt"
                )));
            }
            (Some(Form::Board(_)), n) if n.is_none() || loaded.has_two_armies() => {
                return Err(not_one_board());
            }
            _ => {}
        }
        Ok(Self { loaded, notation, json: args.json, piece: None, file })
    }

    pub fn subject(&self) -> Subject<'_> {
        self.loaded.subject()
    }

    pub fn report<'a>(&'a self, answer: &'a Answer) -> Report<'a> {
        Report { shard: self.piece.as_ref(), ..Report::new(answer, self.subject().board_size()) }
    }

    /// Saves and prints the one answer of a command. It is printed even if it cannot be saved.
    pub fn conclude(&mut self, answer: &Answer) -> Result<Exit> {
        let file = self.file.take();
        let (is_saved, is_silent) = (file.is_some(), file.as_ref().is_some_and(|file| file.is_stdout));
        let saved = file.map_or(Ok(()), |file| unless_closed(self.save(answer, file)));
        if !is_silent {
            Destination::stdout().write_all_with(|out| self.print(answer, out))?;
        }
        saved?;
        if answer.solution().is_some() && !self.json && !is_saved && !self.is_printable() {
            note("note: the board is too large to print; save it with -o board.txt, or add --json");
        }
        Ok(Exit::of(answer.outcome()))
    }

    pub fn print(&self, answer: &Answer, out: &mut Destination) -> Result<()> {
        if self.json {
            return json::write_line(&self.report(answer), out);
        }
        if let Some(solution) = answer.solution().filter(|_| self.is_printable()) {
            self.print_solution(solution, out)?;
        }
        Ok(writeln!(out, "{}", self.status_line(answer))?)
    }

    pub fn is_printable(&self) -> bool {
        self.subject().board_size().is_none_or(|n| n <= PRINTED_SIZE)
    }

    pub fn print_solution(&self, solution: &Solution, out: &mut dyn Write) -> Result<()> {
        let pictures = self.pictures(solution)?;
        if pictures.is_empty() {
            return print_values(solution, out);
        }
        print_pictures(&pictures, self.notation, out)
    }

    pub fn pictures(&self, solution: &Solution) -> Result<Vec<Picture>> {
        match &self.loaded {
            Loaded::Board(problem) => Ok(vec![Picture::of(problem, solution.queens())]),
            Loaded::Instance(instance) => instance.pictures(solution),
        }
    }

    fn save(&self, answer: &Answer, Saved { form, mut out, .. }: Saved) -> Result<()> {
        match (form, answer.solution()) {
            (Form::Json, _) => json::write_line(&self.report(answer), &mut out)?,
            (_, None) => {
                note("note: there is no board to save, so the file was not written");
                return Ok(());
            }
            (Form::Board(format), Some(solution)) => {
                draw::board(solution.placement().ok_or_else(not_one_board)?, format, &mut out)?
            }
            (Form::Svg, Some(solution)) => match &self.pictures(solution)?[..] {
                [] => {
                    return Err(Error::input(
                        "this model does not say how it is drawn; save its answer as .json",
                    ));
                }
                pictures => draw::svg(pictures, self.notation, &mut out)?,
            },
        }
        out.commit()
    }

    fn status_line(&self, answer: &Answer) -> String {
        let (solver, reason) = (answer.solver(), answer.reason());
        let worth = |solution: &Solution| match (&self.loaded, solution.objective()) {
            (Loaded::Board(_), Some(queens)) => counted(queens, "queen"),
            (_, objective) => format!("objective {}", objective.unwrap_or_default()),
        };
        let basis = match answer.evidence() {
            Evidence::Checked => format!("by {solver}, checked"),
            Evidence::Proof => format!("by {solver}, with a checked proof"),
            Evidence::Solver => format!("according to {solver}"),
            Evidence::Claimed => format!("as claimed by {solver}, which queenc has not confirmed"),
        };
        match (answer.outcome(), reason) {
            (Outcome::Solved(_), _) => {
                let size = self.subject().board_size().filter(|_| !self.is_printable());
                let size = size.map(|n| format!(": a board of {n},")).unwrap_or_default();
                format!("solved{size} {basis}{}", reason.map(|how| format!(" ({how})")).unwrap_or_default())
            }
            (Outcome::Optimal(best), _) if answer.evidence() == Evidence::Checked => {
                format!("optimal: {}, {basis}", worth(best))
            }
            (Outcome::Optimal(best), _) => format!("optimal: {}, checked; none better, {basis}", worth(best)),
            (Outcome::Infeasible, Some(reason)) if answer.evidence() == Evidence::Solver => {
                format!("no solution: {reason}")
            }
            (Outcome::Infeasible, Some(reason)) => format!("no solution, {basis}: {reason}"),
            (Outcome::Infeasible, None) => format!("no solution, {basis}"),
            (Outcome::Exhausted, _) => {
                "exhausted: this shard holds none of the solutions; `merge` tells about the whole".to_owned()
            }
            (Outcome::Unknown(best), _) => {
                let best =
                    best.as_ref().map(|best| format!("; the best so far has {}, checked", worth(best)));
                format!("unknown: {}{}", reason.unwrap_or("there is no verdict"), best.unwrap_or_default())
            }
        }
    }
}

pub(super) fn print_pictures(pictures: &[Picture], notation: Notation, out: &mut dyn Write) -> Result<()> {
    let colour = anstream::AutoStream::choice(&std::io::stdout()) != anstream::ColorChoice::Never;
    for picture in pictures {
        writeln!(out, "{}", draw::text(picture, notation, colour).trim_end())?;
    }
    Ok(pictures.iter().filter_map(draw::legend).unique().try_for_each(|legend| writeln!(out, "{legend}"))?)
}

fn print_values(solution: &Solution, out: &mut dyn Write) -> Result<()> {
    for array in solution.arrays().unwrap_or_default() {
        for (position, &value) in (0..).zip(&array.values) {
            let index = array.indices.tuple(position);
            let index =
                if index.is_empty() { String::new() } else { format!("[{}]", index.iter().join(", ")) };
            let value =
                if array.domain == Domain::Boolean { (value == 1).to_string() } else { value.to_string() };
            writeln!(out, "{}{index} = {value}", array.name)?;
        }
    }
    Ok(())
}

fn not_one_board() -> Error {
    Error::input(
        "this model's answer is not one army of queens on one board, so that format cannot hold it; use .json or .svg",
    )
}
