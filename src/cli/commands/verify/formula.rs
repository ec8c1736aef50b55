//! `queenc verify`, of formulas and of proofs.

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use itertools::Itertools;
use queenc::check::Dimacs;
use queenc::encode::IntEncoding;
use queenc::format::Numbering;
use queenc::lang::Decimal;
use queenc::marking::{Convention, Counterexample, Marking, Verdict, mark};
use queenc::{Control, ErrorKind, Result, Subject};
use serde_json::{Value, json};

use crate::cli::Exit;
use crate::cli::args::{named, seconds};
use crate::cli::destination::Destination;
use crate::cli::show::{PRINTED_SIZE, print_drawing};
use crate::wording::counted;

/// More clauses than this are listed only in JSON.
const LISTED: usize = 20;

#[derive(Debug, Args)]
#[command(next_help_heading = "Marking a formula")]
pub(super) struct MarkArgs {
    /// The order of its square variables [default: row]
    #[arg(long, value_name = "ORDER", value_parser = named!(Numbering))]
    numbering: Option<Numbering>,
    /// How its variables stand for a model's integers [default: direct]
    #[arg(long, value_name = "NAME", value_parser = named!(IntEncoding))]
    int: Option<IntEncoding>,
    /// Its solutions are to be those with an objective of K or better
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    bound: Option<Decimal>,
    /// After this long on a formula, say how much was checked
    #[arg(long, value_name = "SECONDS", default_value = "20", value_parser = seconds)]
    time_limit: Duration,
}

impl MarkArgs {
    pub fn mark(&self, formula: &Dimacs, subject: Subject<'_>) -> Result<Marking> {
        let mut convention = Convention::default();
        (convention.numbering, convention.int) = (self.numbering, self.int);
        convention.bound = self.bound.map(|bound| subject.scale().limit(bound)).transpose()?;
        mark(formula, subject, convention, &Control::new().with_time_limit(self.time_limit))
    }

    /// A line for each file. One that cannot be read is no right one, and does not end the marking.
    pub fn table(&self, files: &[PathBuf], subject: Subject<'_>, is_json: bool) -> Result<Exit> {
        let names =
            files.iter().map(|file| file.display().to_string().replace(char::is_control, " ")).collect_vec();
        let (width, mut exits) =
            (names.iter().map(|name| name.chars().count()).max().unwrap_or(0), Vec::new());
        for (file, name) in files.iter().zip(&names) {
            let (exit, mut report, line) =
                match Dimacs::read(file).and_then(|formula| self.mark(&formula, subject)) {
                    Ok(marking) => {
                        (exit_of(&marking), report(&marking), format!("{marking}{}", first_reason(&marking)))
                    }
                    // A hint is for the command, and so for every file.
                    Err(error)
                        if matches!(error.kind(), ErrorKind::Input | ErrorKind::TooLarge)
                            && error.hint().is_none() =>
                    {
                        let reason = error.to_string().replacen(&format!("{name}: "), "", 1);
                        (
                            Exit::BadInput,
                            json!({"verdict": "unreadable", "reason": reason}),
                            format!("unreadable: {reason}"),
                        )
                    }
                    Err(error) => return Err(error),
                };
            report["file"] = json!(file.to_string_lossy());
            Destination::stdout().write_all_with(|out| match is_json {
                true => out.write_json(&report),
                false => Ok(writeln!(out, "{name:width$}  {line}")?),
            })?;
            exits.push(exit);
        }
        Ok([Exit::NoSolution, Exit::BadInput, Exit::Unknown]
            .into_iter()
            .find(|exit| exits.contains(exit))
            .unwrap_or(Exit::Done))
    }
}

pub(super) fn exit_of(marking: &Marking) -> Exit {
    match marking.verdict {
        Verdict::Right => Exit::Done,
        Verdict::Unknown => Exit::Unknown,
        _ => Exit::NoSolution,
    }
}

pub(super) fn print(
    marking: &Marking,
    subject: Subject<'_>,
    is_json: bool,
    out: &mut Destination,
) -> Result<()> {
    if is_json {
        return out.write_json(&report(marking));
    }
    if let Some(Counterexample { drawing, names, faults, clauses, .. }) = &marking.counterexample {
        if drawing.is_empty() || subject.board_size().is_some_and(|n| n > PRINTED_SIZE) {
            writeln!(
                out,
                "true: {}",
                if names.is_empty() { "nothing".to_owned() } else { names.join(", ") }
            )?;
        } else {
            print_drawing(drawing, out)?;
        }
        faults.iter().try_for_each(|fault| writeln!(out, "{fault}"))?;
        if !clauses.is_empty() {
            writeln!(out, "This solution is ruled out by {}:", counted(clauses.len(), "clause"))?;
        }
        for clause in clauses.iter().take(LISTED) {
            let literals = clause.literals.iter().chain(&[0]).join(" ");
            writeln!(out, "  line {}: {literals}  ({})", clause.line, clause.text)?;
        }
        if clauses.len() > LISTED {
            writeln!(out, "  and {} more, which --json lists", clauses.len() - LISTED)?;
        }
    }
    Ok(writeln!(out, "{marking}")?)
}

fn report(marking: &Marking) -> Value {
    let mut report = json!(marking);
    report["valid"] =
        json!((marking.verdict != Verdict::Unknown).then_some(marking.verdict == Verdict::Right));
    report
}

fn first_reason(marking: &Marking) -> String {
    let reason = marking.counterexample.as_ref().and_then(|example| {
        example
            .faults
            .first()
            .cloned()
            .or(example.clauses.first().map(|clause| format!("see line {}", clause.line)))
    });
    reason.map(|reason| format!(" ({reason})")).unwrap_or_default()
}

pub(super) fn check_proof(formula: &Dimacs, proof: &std::path::Path, is_json: bool) -> Result<Exit> {
    let (exit, report, line) = match formula.check_proof_file(proof, &Control::new()) {
        Ok(format) => (
            Exit::Done,
            json!({"valid": true, "status": "infeasible", "evidence": "proof", "format": format}),
            format!(
                "valid: the {} proof shows that {} has no solution",
                format.name().to_uppercase(),
                formula.name()
            ),
        ),
        Err(fault) if fault.kind() == ErrorKind::Invalid => (
            Exit::NoSolution,
            json!({"valid": false, "faults": [fault.to_string()], "total": 1}),
            format!("invalid: {fault}"),
        ),
        Err(error) => return Err(error),
    };
    Destination::stdout()
        .write_all_with(|out| if is_json { out.write_json(&report) } else { Ok(writeln!(out, "{line}")?) })?;
    Ok(exit)
}
