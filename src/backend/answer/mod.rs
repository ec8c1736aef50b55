//! Reads what outside solvers print or save, and maps it back through an export's header.

mod cbc;
mod claim;
mod cplex;
mod glpk;
mod gurobi;
mod highs;
mod literals;
mod log;
mod lp_solve;
mod relaxation;
mod sat;
mod scip;
mod values;

use std::io::{BufRead, Read};
use std::path::Path;

pub(crate) use claim::{Claim, Verdict, advised, refuse_parse_failure};
pub(crate) use log::answer_in;

use crate::check::{Answer, Dimacs, Evidence, Outcome};
use crate::compile::Loaded;
use crate::control::Control;
use crate::error::{Error, ErrorKind, Result};
use crate::format::export::{Export, Format, Manifest, require_bound};
use crate::text;
use values::Values;

/// Reads an outside solver's `answer` to a file that queenc `exported`, and checks it.
///
/// A solution is held against the problem in the export's header. "No solution" and "optimal" come
/// back as [`Evidence::Claimed`]. An answer that breaks the problem is an [`ErrorKind::Invalid`].
///
/// ```
/// use queenc::{Export, Format, Problem};
///
/// let mut file = Vec::new();
/// Export::new(Format::Dimacs).write(&Problem::new(4)?, &mut file)?;
/// let answer = queenc::decode(&file[..], "s SATISFIABLE\nv 2 8 9 15 0")?;
/// assert_eq!(answer.solution().map(|board| board.queens().count()), Some(4));
/// # Ok::<(), queenc::Error>(())
/// ```
pub fn decode(exported: impl BufRead, answer: &str) -> Result<Answer> {
    Ok(decode_named(exported, "the export", answer, "the answer")?.1)
}

/// [`decode`] for two files, with the problem too. Either may be compressed, or be `-`, for standard input.
pub fn decode_files(exported: impl AsRef<Path>, answer: impl AsRef<Path>) -> Result<(Loaded, Answer)> {
    let (exported, answer) = (exported.as_ref(), answer.as_ref());
    if text::is_stdin(exported) && text::is_stdin(answer) {
        return Err(Error::input("standard input can be read only once"));
    }
    decode_named(
        text::open(exported)?,
        &text::name_of(exported),
        &text::load(answer)?,
        &text::name_of(answer),
    )
}

impl Dimacs {
    /// If this is an export: its problem, and the "no solution" of `solver` on the evidence of a DRAT or LRAT `proof`.
    /// A proof that does not refute it is an [`ErrorKind::Invalid`].
    pub fn decode_proof(
        &self,
        proof: impl AsRef<Path>,
        solver: &str,
        control: &Control,
    ) -> Result<(Loaded, Answer)> {
        let within = |error: Error| error.within(self.name());
        let (manifest, _) = Manifest::read(&mut self.text().as_bytes()).map_err(within)?;
        let loaded = manifest.problem.load().map_err(within)?;
        self.check_proof_file(proof, control)?;
        let answer = match manifest.clauses {
            Some(written) if written != self.clauses().len() as u64 => {
                Answer::new(Outcome::Unknown(None), solver, Evidence::Proof).because(format!(
                    "the proof refutes the file, but that no longer has the {written} clauses of the problem"
                ))
            }
            _ => infeasible(&manifest, &loaded, solver, Evidence::Proof),
        };
        let answer = answer.despite(loaded.subject().assumption());
        Ok((loaded, answer))
    }
}

fn infeasible(manifest: &Manifest<'_>, loaded: &Loaded, solver: &str, evidence: Evidence) -> Answer {
    let bound = manifest.bound.map(|bound| loaded.subject().scale().value(bound));
    let reason = bound.map(|bound| format!("none has the objective {bound} or better"));
    Answer { reason, ..Answer::new(Outcome::Infeasible, solver, evidence) }
}

fn decode_named(
    mut exported: impl BufRead,
    export_name: &str,
    answer: &str,
    answer_name: &str,
) -> Result<(Loaded, Answer)> {
    let (manifest, start_of_body) =
        Manifest::read(&mut exported).map_err(|error| error.within(export_name))?;
    let loaded = manifest.problem.load().map_err(|error| error.within(export_name))?;
    let claim = Claim::parse(answer, manifest.format).map_err(|error| error.within(answer_name))?;
    let answer = judge(&claim, &manifest, &loaded, start_of_body.as_slice().chain(exported))
        .map_err(|error| error.within(answer_name))?;
    let rounding = may_round(&claim, &manifest, &loaded)?
        .then_some("the program's numbers are so large that floating point may have misled the solver");
    let answer = answer.despite(loaded.subject().assumption().or(rounding));
    Ok((loaded, answer))
}

/// Whether a solver that works in floating point was given numbers past its limits.
fn may_round(claim: &Claim, manifest: &Manifest<'_>, loaded: &Loaded) -> Result<bool> {
    let is_floating = manifest.format.names_columns() || claim.solver == "scip";
    if let (false, _) | (_, Some(_)) = (is_floating, manifest.is_modest) {
        return Ok(is_floating && manifest.is_modest == Some(false));
    }
    let again = Export::new(Format::Lp);
    Ok(manifest.bound.into_iter().fold(again, Export::bound).warning(loaded)?.is_some())
}

fn judge(claim: &Claim, manifest: &Manifest<'_>, loaded: &Loaded, body: impl BufRead) -> Result<Answer> {
    if manifest.is_relaxed {
        return relaxation::judge(claim, manifest, body);
    }
    let says = |outcome| Answer::new(outcome, claim.solver, Evidence::Claimed);
    let checked = claim.solution(manifest, body, &Control::new(), |mut arrays| {
        arrays.retain(|array| !array.name.is_empty());
        let solution = loaded.subject().front_end().check(&manifest.fixed, arrays);
        let solution =
            solution.map_err(|fault| fault.within("it breaks the problem").with_kind(ErrorKind::Invalid))?;
        require_bound(&solution, manifest.bound, manifest.maximize)?;
        Ok((solution.objective().filter(|_| manifest.bound.is_none()), solution))
    })?;
    let answer = match (claim.verdict, checked) {
        (Verdict::Infeasible, _) => infeasible(manifest, loaded, claim.solver, Evidence::Claimed),
        (_, Some((solution, _))) if let Some((bound, value)) = manifest.bound.zip(solution.objective()) => {
            let [value, bound] = [value, bound].map(|integer| solution.scale().value(integer));
            says(Outcome::Solved(solution)).because(format!("the objective {value} meets the bound {bound}"))
        }
        // clasp says "unknown" of a file that it cannot read, and complains only on standard error.
        (_, None) if matches!(manifest.format, Format::Wcnf | Format::Opb) => says(Outcome::Unknown(None))
            .because(format!(
                "the solver gave no verdict; if it could not read the file: {}",
                claim::remedy(manifest.format)
            )),
        (_, None) => says(Outcome::Unknown(None)).because("the solver gave no verdict"),
        (_, Some((best, Some(doubt)))) if !best.fills_its_board() => {
            Answer { bound: doubt.bound, ..says(Outcome::Unknown(Some(best))).because(doubt.reason) }
        }
        (Verdict::Optimal, Some((best, _))) if best.objective().is_some() => says(Outcome::Optimal(best)),
        (_, Some((solution, _))) => Answer::found(solution, claim.solver, Evidence::Claimed),
    };
    Ok(match (claim.is_relaxation, answer.solution()) {
        (true, Some(_)) if answer.reason().is_none() => {
            answer.because("the file holds the LP relaxation, whose values are whole here")
        }
        (true, None) if answer.reason().is_none() || claim.verdict == Verdict::Unknown => {
            answer.because("the file holds the LP relaxation, with no solution")
        }
        _ => answer,
    })
}

/// The rest of the first line that starts with `label`.
fn field<'t>(text: &'t str, label: &str) -> Option<&'t str> {
    text.lines().find_map(|line| line.strip_prefix(label)).map(str::trim)
}

fn numeric_field(text: &str, label: &str) -> Option<f64> {
    field(text, label)?.parse().ok()
}

/// Lines that each start with a column's name and value.
fn named_columns<'t>(lines: impl Iterator<Item = &'t str>) -> Result<Values> {
    lines.map(|line| column(line.split_whitespace(), line)).collect::<Result<_>>().map(Values::Named)
}

/// A name and a value, from the next two of the `words` of `line`.
fn column<'t>(mut words: impl Iterator<Item = &'t str>, line: &str) -> Result<(String, f64)> {
    Ok((words.next().unwrap_or_default().to_owned(), number(words.next(), line)?))
}

fn number(word: Option<&str>, line: &str) -> Result<f64> {
    let number = word.and_then(|word| word.parse().ok());
    number.ok_or_else(|| {
        Error::input(format!(
            "expected a number in the line `{:.80}`",
            line.trim().escape_debug().to_string()
        ))
    })
}

fn cut_short() -> Error {
    Error::input("it is cut short")
}
