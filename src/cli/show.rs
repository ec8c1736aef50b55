//! Prints and saves answers.

use std::io::Write;
use std::path::Path;

use itertools::Itertools;
use queenc::board::Notation;
use queenc::check::Dimacs;
use queenc::format::BoardFormat;
use queenc::format::PictureFormat;
use queenc::lang::Scale;
use queenc::present::Table;
use queenc::present::{Drawing, Report};
use queenc::{Answer, Error, Evidence, Loaded, Outcome, Result, Solution, Subject};

use super::args::OutputArgs;
use super::bad_input;
use super::destination::{Destination, is_stdout, unless_closed};
use super::{Exit, note};
use crate::wording::counted;

/// The largest board that is printed.
pub(super) const PRINTED_SIZE: u32 = 64;

/// Follows each solution of FlatZinc.
pub(super) const SOLUTION_END: &str = "----------";

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Form {
    Json,
    Picture,
    Table,
    Board(BoardFormat),
}

/// How answers about one subject are told.
pub(super) struct Presenter {
    pub loaded: Loaded,
    pub notation: Notation,
    pub json: bool,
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
                Some("svg" | "tex") => Form::Picture,
                Some(other) => {
                    return Err(bad_input(format!(
                        "cannot save an answer as .{other}; use .txt, .json, .csv, .fen, .svg or .tex"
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
        let (mut file, subject) = (Saved::open(args, inputs)?, loaded.subject());
        if let Some(Saved { form: form @ Form::Board(BoardFormat::Csv), .. }) = &mut file
            && (Table::is_stated(subject) || !subject.has_placement())
        {
            *form = Form::Table;
        }
        match file.as_ref().map(|file| (file.form, file.out.picture_format())) {
            Some((Form::Picture, PictureFormat::Svg)) if Drawing::is_chart(subject) => {}
            Some((Form::Picture, _)) if !subject.has_drawing() => return Err(no_drawing()),
            Some((Form::Picture, _)) => Drawing::require_fit(&loaded)?,
            Some((Form::Board(_), _)) if !subject.has_placement() => return Err(not_one_board()),
            _ => {}
        }
        Ok(Self { loaded, notation, json: args.json, file })
    }

    pub fn subject(&self) -> Subject<'_> {
        self.loaded.subject()
    }

    pub fn report<'a>(&self, answer: &'a Answer) -> Report<'a> {
        Report::of_answer(self.subject(), answer)
    }

    /// Saves and prints the one answer of a command. It is printed even if it cannot be saved.
    pub fn conclude(&mut self, answer: &Answer) -> Result<Exit> {
        let file = self.file.take();
        let (is_saved, is_silent) = (file.is_some(), file.as_ref().is_some_and(|file| file.is_stdout));
        let saved = file.map_or(Ok(()), |file| unless_closed(self.save(answer, file)));
        // A board that is too large to print would be lost.
        self.json |= saved.is_err() && !self.is_printable();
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
            return out.write_json(&self.report(answer));
        }
        if let Some(solution) = answer.solution().filter(|_| self.is_printable()) {
            self.print_solution(solution, out)?;
        }
        answer.relaxation().map_or(Ok(()), |fractions| write!(out, "{fractions}"))?;
        Ok(writeln!(out, "{}{}", self.comment_mark(), self.status_line(answer))?)
    }

    /// As a comment, a status leaves output that MiniZinc, or a reader of SAT solvers' answers, can take.
    pub fn comment_mark(&self) -> &'static str {
        match self.loaded {
            Loaded::FlatZinc(_) => "% ",
            Loaded::Dimacs(_) => "c ",
            _ => "",
        }
    }

    pub fn is_printable(&self) -> bool {
        self.subject().board_size().is_none_or(|n| n <= PRINTED_SIZE)
    }

    pub fn print_solution(&self, solution: &Solution, out: &mut dyn Write) -> Result<()> {
        match &self.loaded {
            Loaded::FlatZinc(_) => return Ok(writeln!(out, "{}{SOLUTION_END}", solution.to_dzn())?),
            Loaded::Dimacs(_) => return Ok(writeln!(out, "{}", Dimacs::line_of_values(solution))?),
            _ => {}
        }
        let board = if Drawing::is_chart(self.subject()) { Drawing::default() } else { self.draw(solution)? };
        print_drawing(&board, out)?;
        let table = Table::is_stated(self.subject()).then(|| Table::of(self.subject(), solution));
        match &table {
            Some(Ok(table)) => write!(out, "{table}")?,
            _ if board.is_empty() => write!(out, "{solution}")?,
            _ => {}
        }
        if let Some(broken) = Table::of_broken(solution) {
            // As comments, they leave values that `verify` reads back.
            let mark = if table.is_some() { "" } else { "# " };
            writeln!(out, "\n{}", broken.to_string().lines().map(|line| format!("{mark}{line}")).join("\n"))?;
        }
        table.transpose().map(drop)
    }

    pub fn draw(&self, solution: &Solution) -> Result<Drawing> {
        Ok(Drawing::of_solution(self.subject(), solution)?.notation(self.notation))
    }

    fn save(&self, answer: &Answer, Saved { form, mut out, .. }: Saved) -> Result<()> {
        match (form, answer.solution()) {
            (Form::Json, _) => out.write_json(&self.report(answer))?,
            (_, None) => {
                note("note: there is no solution to save, so the file was not written");
                return Ok(());
            }
            (Form::Board(format), Some(solution)) => {
                solution.placement().ok_or_else(not_one_board)?.write(format, &mut out)?
            }
            (Form::Table, Some(solution)) => Table::of(self.subject(), solution)?.write_csv(&mut out)?,
            (Form::Picture, Some(solution)) => out.draw(&self.draw(solution)?)?,
        }
        out.commit()
    }

    fn status_line(&self, answer: &Answer) -> String {
        let (solver, reason, scale) = (answer.solver(), answer.reason(), self.subject().scale());
        let worth = |solution: &Solution| match (&self.loaded, solution.objective()) {
            (Loaded::Board(_), Some(queens)) => counted(queens, "queen"),
            _ => objectives(solution),
        };
        let basis = match answer.evidence() {
            Evidence::Checked => format!("by {solver}, checked"),
            Evidence::Proof => format!("by {solver}, with a checked proof"),
            Evidence::Claimed => format!("as claimed by {solver}, which queenc has not confirmed"),
            _ => format!("according to {solver}"),
        };
        match (answer.outcome(), reason) {
            (Outcome::Solved(best), _) if answer.bound().is_some() => {
                format!("solved: {}{}, {basis}", worth(best), distance(&scale, best, answer.bound()))
            }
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
            _ => {
                let bound = answer.bound().map(|bound| {
                    let gap =
                        answer.solution().and_then(Solution::objective).map(|found| scale.gap(found, bound));
                    let gap = gap.map(|gap| format!(", a gap of {}", percent(gap))).unwrap_or_default();
                    format!("; none is better than {}{gap}", scale.value(bound))
                });
                let best = answer.solution().map(|best| match best.objective() {
                    Some(_) => format!("; the best so far has {}, checked", worth(best)),
                    None => "; this solution is checked, but may not be the first".to_owned(),
                });
                format!(
                    "unknown: {}{}{}",
                    reason.unwrap_or("there is no verdict"),
                    best.unwrap_or_default(),
                    bound.unwrap_or_default()
                )
            }
        }
    }
}

pub(super) fn objectives(solution: &Solution) -> String {
    let objectives = solution.objectives();
    format!("objective{} {}", if objectives.len() > 1 { "s" } else { "" }, objectives.iter().format(", "))
}

/// The bound and the gap, as they follow the objective of `best`.
pub(super) fn distance(scale: &Scale, best: &Solution, bound: Option<i64>) -> String {
    let words = |(found, bound)| {
        let is_later = found != bound && scale.value(found) == scale.value(bound);
        let place = if is_later { " in a later objective" } else { "" };
        format!(", bound {}, gap {}{place}", scale.value(bound), percent(scale.gap(found, bound)))
    };
    best.objective().zip(bound).map(words).unwrap_or_default()
}

/// Rounded up, so that a gap never seems closed.
fn percent(share: f64) -> String {
    format!("{:.2}%", (share * 1e4 - 1e-9).ceil().max(0.0) / 1e2)
}

pub(super) fn print_drawing(drawing: &Drawing, out: &mut dyn Write) -> Result<()> {
    let colour = anstream::AutoStream::choice(&std::io::stdout()) != anstream::ColorChoice::Never;
    Ok(out.write_all(drawing.to_text(colour).as_bytes())?)
}

fn no_drawing() -> Error {
    bad_input("this model does not say how it is drawn in that format; save its answer as .csv or .json")
}

/// The file of a command whose `-o` only draws.
pub(super) fn svg_file(path: &Path, inputs: &[&Path]) -> Result<Destination> {
    match path
        .extension()
        .filter(|extension| !["svg", "tex"].iter().any(|known| extension.eq_ignore_ascii_case(known)))
    {
        Some(other) => {
            Err(bad_input(format!("cannot save a picture as .{}; use .svg or .tex", other.display())))
        }
        None => Destination::create(path, inputs),
    }
}

fn not_one_board() -> Error {
    bad_input(
        "this model's answer is not one army of queens on one board, so that format cannot hold it; use .csv, .json or .svg",
    )
}
