//! What a solver says, and how far its own printout bears that out.

use super::values::Values;
use super::{cbc, cplex, glpk, gurobi, highs, lp_solve, sat, scip};
use crate::error::{Error, Result};
use crate::format::export::{Format, Manifest};
use crate::text;

/// What a solver says, before anything is checked.
#[derive(Debug)]
pub(crate) struct Claim {
    /// Who seems to have written it.
    pub solver: &'static str,
    pub verdict: Verdict,
    pub(super) objective: Option<f64>,
    pub(super) values: Option<Values>,
    pub(super) gap: Gap,
    pub(super) rounding: Option<Rounding>,
    /// Whether the file says that integrality was dropped. Most do not say.
    pub(super) is_relaxation: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Verdict {
    /// The values are a solution.
    Feasible,
    Optimal,
    Infeasible,
    /// It stopped; any values may or may not be a solution.
    Unknown,
}

/// How much better than an "optimal" answer another may still be.
#[derive(Debug, Clone, Copy)]
pub(super) enum Gap {
    Closed,
    /// The file states the best objective that was not ruled out.
    Bound(f64),
    /// The file does not say, and by default the solver stops within this share of the objective.
    Relative(f64),
    /// The file says only that the solver stopped at its gap.
    Open,
}

/// A style of output that prints few digits of each value.
#[derive(Debug, Clone, Copy)]
pub(super) struct Rounding {
    pub digits: i32,
    /// How to get all of them.
    pub remedy: &'static str,
}

/// Why an "optimal" answer may not be.
pub(crate) struct Doubt {
    pub reason: String,
    /// No solution has a better objective.
    pub bound: Option<i64>,
}

/// Reads one solver's form of answer, or gives `None` for any other.
type Reader = fn(&str) -> Option<Result<Claim>>;

const COLUMN_READERS: [Reader; 10] = [
    glpk::read_raw,
    glpk::read_report,
    highs::read_raw,
    highs::read_pretty,
    cbc::read,
    scip::read,
    cplex::read,
    gurobi::read_sol,
    gurobi::read_json,
    lp_solve::read,
];

/// Every style prints at least ten digits of the objective.
const EXACT_OBJECTIVE: f64 = 1e10;

impl Claim {
    pub(super) fn new(solver: &'static str, verdict: Verdict) -> Self {
        let (objective, values, rounding) = (None, None, None);
        Self { solver, verdict, objective, values, gap: Gap::Closed, rounding, is_relaxation: false }
    }

    /// Reads an answer to a file of `format`.
    pub fn parse(text: &str, format: Format) -> Result<Self> {
        let text = text::plain(text);
        let text = text.trim();
        let as_columns = || COLUMN_READERS.iter().find_map(|read| read(text));
        let (claim, expected) = if format.names_columns() {
            (as_columns(), "a solution of CBC, CPLEX, GLPK, Gurobi, HiGHS, lp_solve or SCIP")
        } else {
            let expected = "a solver's output, with an `s` line and `v` lines, or a list of literals";
            (sat::read(text, format).or_else(as_columns), expected)
        };
        if !matches!(&claim, Some(Ok(claim)) if claim.verdict != Verdict::Unknown) {
            refuse_parse_failure(text, format)?;
        }
        let claim = claim.ok_or_else(|| {
            advised(
                Error::input(format!("it is no answer to an export as {format}; expected {expected}")),
                format,
            )
        })??;
        if matches!(claim.verdict, Verdict::Feasible | Verdict::Optimal) && claim.values.is_none() {
            return Err(Error::input(
                "it claims a solution but gives no values; have the solver print or save them",
            ));
        }
        Ok(claim)
    }

    /// The error to give if the values are no solution, where the printout may be to blame.
    pub fn lost_digits(&self) -> Option<Error> {
        let Rounding { digits, remedy } = self.rounding?;
        let Some(Values::Named(columns)) = &self.values else { return None };
        let (name, value) = columns.iter().find(|(_, value)| value.abs() >= 10f64.powi(digits))?;
        Some(Error::too_large(format!(
            "`{}` is printed as {value:e}, and {digits} digits are too few to tell its value; {remedy}",
            name.escape_debug()
        )))
    }

    /// Holds the stated objective against `objective`, which the values have in the problem.
    pub fn confirm(&self, objective: i64, manifest: &Manifest<'_>) -> Result<Option<Doubt>> {
        // Whether a solver prints a maximum negated depends on the format and on its version.
        let in_file = (i128::from(objective) - manifest.objective_offset).abs() as f64;
        let error = self.objective.map(|stated| (stated.abs() - in_file).abs());
        if let Some(lost) = self.lost_digits()
            && !(error.is_some_and(|error| error < 0.5) && in_file < EXACT_OBJECTIVE)
        {
            return Err(lost);
        }
        if self.verdict != Verdict::Optimal {
            return Ok(None);
        }
        if error.is_some_and(|error| error >= (10.0 * in_file / EXACT_OBJECTIVE).max(0.5)) {
            return Err(Error::input(
                "its objective is not that of its values; is it cut short, or for another export?",
            ));
        }
        Ok(self.doubt(objective, in_file, manifest.maximize))
    }

    /// Objectives are whole numbers, so a gap below 1 hides nothing.
    fn doubt(&self, objective: i64, in_file: f64, maximize: Option<bool>) -> Option<Doubt> {
        let says = |how: String| format!("{} calls it optimal only within {how}", self.solver);
        match (self.gap, self.objective) {
            (Gap::Bound(bound), Some(stated)) => {
                let gap = ((bound - stated).abs() + 1e-6).floor() as i64;
                let step = maximize.map(|maximize| if maximize { gap } else { -gap });
                (gap > 0).then(|| Doubt {
                    reason: says(format!("a gap of {gap}; run it with a gap of 0")),
                    bound: step.and_then(|step| objective.checked_add(step)),
                })
            }
            (Gap::Relative(share), _) if share * in_file >= 1.0 => {
                let reason = says(format!("its relative gap of {share:e}, which could hide a better answer"));
                Some(Doubt { reason, bound: None })
            }
            (Gap::Open, _) => {
                Some(Doubt { reason: says("its gap; run it with a gap of 0".to_owned()), bound: None })
            }
            _ => None,
        }
    }
}

/// What helps the solvers that are known to reject a file of `format`.
pub(super) fn remedy(format: Format) -> &'static str {
    match format {
        Format::Dimacs => "Sat4j needs an export without --annotate",
        Format::Wcnf => "clasp and Sat4j need an export with --old-wcnf, which is {old-wcnf} in --solver-cmd",
        Format::Opb => "clasp needs an export with --short-header",
        Format::Mps => "this is free MPS, for `glpsol --freemps` and `lp_solve -fmps`",
        Format::Lp => "this is CPLEX LP, for `glpsol --lp`; lp_solve needs --format mps, and -fmps",
    }
}

pub(crate) fn advised(error: Error, format: Format) -> Error {
    let message = format!("{error}\nif the solver could not read the file: {}", remedy(format));
    error.reworded(message)
}

/// Some solvers answer "unknown" to a file that they cannot read.
pub(crate) fn refuse_parse_failure(output: &str, format: Format) -> Result<()> {
    let is_complaint = |line: &&str| {
        let line = line.to_ascii_lowercase();
        line == "s unsupported" || ["parse error", "parsing error"].iter().any(|sign| line.contains(sign))
    };
    match output.lines().map(str::trim).find(is_complaint) {
        Some(line) => Err(Error::solver(format!(
            "the solver could not parse the export: `{:.120}`; {}",
            line.escape_debug().to_string(),
            remedy(format)
        ))),
        None => Ok(()),
    }
}
