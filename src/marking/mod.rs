//! Marks someone's formula: has it exactly the solutions of a problem?

mod inclusion;
mod side;
#[cfg(test)]
mod tests;
mod verdict;

use itertools::Itertools;

pub use verdict::{Blamed, Counterexample, Coverage, Marking, Verdict};

use crate::board::{Numbering, Placement, Problem};
use crate::check::Dimacs;
use crate::compile::Subject;
use crate::control::Control;
use crate::encode::{Amo, Encoding, IntEncoding};
use crate::error::{Error, Result};
use crate::format::export::{Export, Format, Listing, Manifest};
use crate::model::{Indices, Lit};
use crate::present::{Drawing, Findings};
use crate::wording::counted;
use inclusion::{Family, Inclusion};
use side::Side;

/// The most faults of a model that are named.
const FAULTS: usize = 20;

/// How a formula stands for a problem.
///
/// The problem's variables are the formula's first, or those of its `c p show` line in that order: a board's squares,
/// or a model's Booleans as they are declared and then its integers. What is not set here is taken from the header of
/// an export, and else is row by row, with a Boolean for each value of an integer.
#[derive(Debug, Clone, Copy, Default)]
#[non_exhaustive]
pub struct Convention {
    /// The order of a board's squares.
    pub numbering: Option<Numbering>,
    /// The Booleans of an integer.
    pub int: Option<IntEncoding>,
    /// For a problem with an objective, that which a solution must reach.
    pub bound: Option<i64>,
}

/// Decides whether `formula` has exactly the solutions of `subject`, whatever auxiliary variables it uses.
///
/// That can take as long as listing them. When `control` falls due, the verdict is unknown.
///
/// ```
/// use queenc::check::Dimacs;
/// use queenc::marking::{Convention, Verdict, mark};
///
/// let no_diagonals = Dimacs::parse("mine.cnf", "p cnf 4 4 \n 1 2 0  3 4 0  -1 -3 0  -2 -4 0")?;
/// let marking = mark(&no_diagonals, &queenc::Problem::new(2)?, Convention::default(), &queenc::Control::new())?;
/// assert_eq!(marking.verdict, Verdict::AllowsTooMuch);
/// assert!(marking.counterexample.unwrap().faults[0].contains("attack each other"));
/// # Ok::<(), queenc::Error>(())
/// ```
pub fn mark<'s>(
    formula: &Dimacs,
    subject: impl Into<Subject<'s>>,
    convention: Convention,
    control: &Control,
) -> Result<Marking> {
    let subject = subject.into();
    let board = subject.queens();
    if let Some(assumption) = subject.assumption() {
        return Err(Error::input(format!("the problem's solutions are not all known, since {assumption}")));
    }
    let header = Manifest::read(&mut formula.text().as_bytes()).ok();
    let blocks =
        || header.iter().flat_map(|(manifest, _)| &manifest.blocks).filter(|block| block.name.is_some());
    let is_by_column = blocks().any(|block| matches!(block.indices, Indices::ByColumn(_)));
    let numbering =
        convention.numbering.unwrap_or(if is_by_column { Numbering::Column } else { Numbering::Row });
    let int = convention.int.unwrap_or_else(|| {
        match blocks().filter_map(|block| block.encoding).all_equal_value() {
            Ok(int) => int,
            Err(_) if header.is_some() => IntEncoding::Auto,
            Err(_) => IntEncoding::Direct,
        }
    });
    let marked = |numbering| {
        // Pairwise clauses have no auxiliary variable, so each can be confirmed by itself.
        let export = Export::new(Format::Dimacs).encoding(Encoding::new().amo(Amo::Pairwise).int(int));
        let export = convention.bound.into_iter().fold(export.numbering(numbering), Export::bound);
        Pair::new(formula, subject, board, export)?.mark(control)
    };
    let mut marking = marked(numbering)?;
    if marking.counterexample.is_some() && board.is_some_and(|board| !board.is_empty_board()) {
        let other = if numbering == Numbering::Row { Numbering::Column } else { Numbering::Row };
        marking.right_with = (marked(other)?.verdict == Verdict::Right).then_some(other);
    }
    Ok(marking)
}

/// A formula, and queenc's own for the problem.
struct Pair<'a> {
    formula: &'a Dimacs,
    subject: Subject<'a>,
    /// The subject, if its variables are squares.
    board: Option<&'a Problem>,
    export: Export,
    listing: Listing,
    /// The formula's variables that stand for the problem's.
    shared: Vec<Lit>,
    given: Side,
    reference: Side,
}

impl<'a> Pair<'a> {
    fn new(
        formula: &'a Dimacs,
        subject: Subject<'a>,
        board: Option<&'a Problem>,
        export: Export,
    ) -> Result<Self> {
        let listing = export.listing(subject)?;
        let count = listing.shown.len();
        let shared = match formula.shown() {
            Some(shown) if shown.len() == count => shown.to_vec(),
            None if formula.variables() as usize >= count => (0..count as u32).map(Lit::positive).collect(),
            shown => {
                let (verb, own) =
                    shown.map_or(("has", formula.variables() as usize), |shown| ("shows", shown.len()));
                let own = counted(own, "variable");
                return Err(Error::input(format!(
                    "{}: it {verb} {own}, and the problem has {count}",
                    formula.name()
                )));
            }
        };
        let clauses = listing.constraints.iter().flat_map(|constraint| &constraint.clauses);
        crate::limits::require_memory(
            250 * (clauses.clone().count() + formula.clauses().len()) as u64,
            "marking",
        )?;
        let lits = |numbers: &Vec<i32>| numbers.iter().copied().map(Lit::from_dimacs).collect_vec();
        let reference = Side::new(listing.variables.len(), &lits(&listing.shown), clauses.map(lits));
        let given = Side::new(formula.variables() as usize, &shared, formula.clauses().map(<[Lit]>::to_vec));
        Ok(Self { formula, subject, board, export, listing, shared, given, reference })
    }

    fn mark(&self, control: &Control) -> Result<Marking> {
        let half = control
            .time_left()
            .into_iter()
            .fold(control.clone(), |control, left| control.with_time_limit(left / 2));
        let mut soundness = Inclusion::new(&self.given, &self.reference, half);
        let mut completeness = Inclusion::new(&self.reference, &self.given, control.clone());
        let mut is_whole = true;
        let mut unless_stopped = |excess: Result<Option<Vec<bool>>>| match excess {
            Err(error) if error.is_stop() => {
                is_whole = false;
                Ok(None)
            }
            excess => excess,
        };
        let (families, infer) = self.families();
        let (verdict, counterexample) =
            if let Some(values) = unless_stopped(soundness.excess(families, infer))? {
                (Verdict::AllowsTooMuch, Some(self.allowed(&values)?))
            } else if let Some(values) =
                unless_stopped(completeness.excess(vec![(0..self.given.clauses.len()).collect()], |_| {}))?
            {
                (Verdict::ForbidsTooMuch, Some(self.forbidden(&values)?))
            } else {
                (if is_whole { Verdict::Right } else { Verdict::Unknown }, None)
            };
        Ok(Marking {
            verdict,
            counterexample,
            soundness: soundness.coverage,
            completeness: completeness.coverage,
            right_with: None,
        })
    }

    /// The reference's clauses by their kind, and what follows from some kinds for the others.
    fn families(&self) -> (Vec<Family>, fn(&mut [Family])) {
        let Some(problem) = self.board else {
            let kinds = self.owners().map(|name| name.split(' ').next()).zip(0..).into_group_map();
            return (kinds.into_values().sorted_unstable().map(Family::from).collect(), |_| {});
        };
        let mut families = vec![Family::new(); 5];
        for (position, (name, clause)) in self.owners().zip(&self.reference.clauses).enumerate() {
            let direction = ["row ", "col "].iter().position(|start| name.starts_with(start));
            families[direction.map_or(4, |direction| 2 * direction + usize::from(!clause[0].is_positive()))]
                .push_back(position);
        }
        // A queen in each row, and at most one in each column, make exactly one in both. So say most textbooks, and a
        // SAT solver would take exponential time to see it.
        let pigeonhole = |families: &mut [Family]| {
            if [[0, 3], [2, 1]].iter().any(|both| both.iter().all(|&kind| families[kind].is_empty())) {
                families[..4].fill(Family::new());
            }
        };
        (families, if problem.is_maximizing() { |_| {} } else { pigeonhole })
    }

    /// The constraint of each of the reference's clauses.
    fn owners(&self) -> impl Iterator<Item = &str> {
        self.listing
            .constraints
            .iter()
            .flat_map(|constraint| constraint.clauses.iter().map(|_| &constraint.name[..]))
    }

    fn allowed(&self, values: &[bool]) -> Result<Counterexample> {
        let mut example = self.counterexample(values);
        if let (Some(problem), Some(queens)) = (self.board, &example.queens) {
            let placement = Placement::new(problem.n(), queens.iter().copied())?;
            let findings = Findings::of(problem, &placement)?;
            example.faults = findings.first().iter().map(ToString::to_string).collect();
            example.drawing = Drawing::of_findings(problem, &placement, &findings)?;
        } else if let Subject::Instance(instance) = self.subject {
            let on =
                self.listing.shown.iter().zip(values).filter(|(_, is_on)| **is_on).map(|(&number, _)| number);
            // An integer with no value, or with two, may leave nothing to draw.
            let pictures = instance.pictures_of(&self.export.values(self.subject, &on.collect_vec())?);
            example.drawing = Drawing::of_pictures(pictures.unwrap_or_default());
        }
        if example.faults.is_empty() {
            let owners = self.owners().collect_vec();
            let blamed =
                self.reference.blame(values, &Control::new())?.into_iter().map(|position| owners[position]);
            let (definitions, named): (Vec<_>, Vec<_>) =
                blamed.unique().partition(|&name| name == Listing::DEFINITIONS);
            example.faults =
                named.iter().take(FAULTS).map(|name| format!("the constraint `{name}` is broken")).collect();
            if named.is_empty() {
                example.faults.extend(
                    definitions.iter().map(|_| "an integer has no value in its range, or several".to_owned()),
                );
            }
        }
        (!example.faults.is_empty())
            .then_some(example)
            .ok_or_else(|| Error::solver("the counterexample is a solution after all"))
    }

    fn forbidden(&self, values: &[bool]) -> Result<Counterexample> {
        let on =
            self.reference.renamed.iter().positions(|lit| lit.holds_in(values)).map(|index| index as i32 + 1);
        let solution = self.export.solution(self.subject, &on.collect_vec());
        let solution = solution
            .map_err(|fault| Error::solver(format!("the counterexample failed its check: {fault}")))?;
        let blamed = self.given.blame(values, &Control::new())?;
        if blamed.is_empty() {
            return Err(Error::solver("the formula allows the counterexample after all"));
        }
        // The reference's literal, where there is one.
        let shown = |lit: &Lit| Some(self.listing.shown.get(lit.index())? * lit.to_dimacs().signum());
        let clause = |&position: &usize| {
            let literals = self.formula.clause(position).iter().map(|lit| lit.to_dimacs()).collect_vec();
            let spelled = |(lit, number): (&Lit, &i32)| match shown(lit) {
                Some(shown) => self.listing.spell(&[shown]),
                None => format!("{}aux{}", if *number < 0 { "not " } else { "" }, number.abs()),
            };
            let text = self.given.clauses[position].iter().zip(&literals).map(spelled).join(" or ");
            Blamed { line: self.formula.line_of(position), literals, text }
        };
        let mentioned =
            blamed.iter().flat_map(|&position| &self.given.clauses[position]).filter_map(shown).collect_vec();
        let drawing =
            Drawing::of_solution(self.subject, &solution)?.with_faults(self.listing.squares(&mentioned));
        Ok(Counterexample {
            clauses: blamed.iter().map(clause).collect(),
            drawing,
            ..self.counterexample(values)
        })
    }

    fn counterexample(&self, values: &[bool]) -> Counterexample {
        let on = || values[..self.shared.len()].iter().positions(|&is_on| is_on);
        let shown = on().map(|position| self.listing.shown[position]).collect_vec();
        Counterexample {
            variables: on().map(|position| self.shared[position].to_dimacs()).collect(),
            names: shown.iter().map(|&number| self.listing.spell(&[number])).collect(),
            queens: self.board.map(|_| self.listing.squares(&shown).into_iter().sorted().collect()),
            ..Counterexample::default()
        }
    }
}
