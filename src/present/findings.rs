//! Someone's queens, held against a board or a model.

use itertools::{Itertools, iproduct};

use crate::board::{Placement, Problem, Square};
use crate::check::{Fault, verify, verify_partial};
use crate::compile::Subject;
use crate::error::{Error, Hint, Note, Result};
use crate::lang::Instance;
use crate::solve::{Options, broken_constraints, solve};

/// What is wrong with a placement, in words. Unlike [`verify`], it takes a model too.
///
/// ```
/// use queenc::board::Placement;
/// use queenc::present::Findings;
/// use queenc::Problem;
///
/// let queens = Placement::new(4, [(1, 1), (2, 2)])?;
/// let findings = Findings::of_partial(&Problem::new(4)?, &queens)?;
/// assert!(findings.first()[0].text.contains("attack each other"));
/// # Ok::<(), queenc::Error>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct Findings {
    first: Vec<Note>,
    total: u64,
    pub(super) squares: Vec<Square>,
    pub(super) objective: Option<i64>,
}

impl Findings {
    /// Why `placement` is not a solution of `subject`.
    pub fn of<'s>(subject: impl Into<Subject<'s>>, placement: &Placement) -> Result<Self> {
        Self::new(subject.into(), placement, false)
    }

    /// As [`Self::of`], but more queens may yet be added.
    pub fn of_partial<'s>(subject: impl Into<Subject<'s>>, placement: &Placement) -> Result<Self> {
        Self::new(subject.into(), placement, true)
    }

    /// The first few faults.
    pub fn first(&self) -> &[Note] {
        &self.first
    }

    /// How many faults there are in all: 0 if the placement is valid.
    pub fn total(&self) -> u64 {
        self.total
    }

    /// The objective of a saved answer that keeps its model's rules, with the best values for what it omits.
    pub fn objective(&self) -> Option<i64> {
        self.objective
    }

    pub(super) fn add(&mut self, fault: String) {
        /// How many faults are kept.
        const KEPT: usize = 20;
        self.total += 1;
        self.first.extend((self.first.len() < KEPT).then(|| Note::new(fault, None)));
    }

    fn new(subject: Subject<'_>, placement: &Placement, is_partial: bool) -> Result<Self> {
        if let Some(problem) = subject.queens() {
            return Ok(Self::on_board(problem, placement, is_partial));
        }
        match (subject, subject.board_size().filter(|_| subject.has_placement())) {
            (_, Some(n)) if n != placement.n() => {
                Ok(Self::on_board(&Problem::new(n)?, placement, is_partial))
            }
            (Subject::Instance(instance), Some(_)) => {
                let first = in_model(instance, placement, is_partial)?;
                let first = first.into_iter().map(|text| Note::new(text, None)).collect_vec();
                Ok(Self { total: first.len() as u64, first, ..Self::default() })
            }
            _ => Err(Error::input("this model's answer is not one army of queens on one board")),
        }
    }

    fn on_board(problem: &Problem, placement: &Placement, is_partial: bool) -> Self {
        let faults = match is_partial {
            true => verify_partial(problem, placement).err(),
            false => verify(problem, placement.clone()).err(),
        };
        let faults = faults.unwrap_or_default();
        let describe = |fault: &Fault| {
            Note::new(fault.describe(problem), matches!(fault, Fault::TooFew(_)).then_some(Hint::Partial))
        };
        let squares = faults.first().iter().flat_map(|fault| match *fault {
            Fault::Attack(a, b) => vec![a, b],
            Fault::MissingPin(square) | Fault::OnBlocked(square) | Fault::OnExcluded(square, _) => {
                vec![square]
            }
            _ => vec![],
        });
        Self {
            first: faults.first().iter().map(describe).collect(),
            total: faults.total(),
            squares: squares.collect(),
            objective: None,
        }
    }
}

/// A model may have variables that the board does not show, so a solver looks for their values.
fn in_model(instance: &Instance, placement: &Placement, is_partial: bool) -> Result<Vec<String>> {
    let n = placement.n();
    let queens = placement.queens().collect_vec();
    let has_queen = |square: &Square| queens.binary_search(square).is_ok();
    let missing = instance.pins().iter().filter(|pin| !is_partial && !has_queen(pin));
    let on_blocked = instance.blocked().iter().filter(|square| has_queen(square));
    let misplaced =
        missing.map(|&pin| Fault::MissingPin(pin)).chain(on_blocked.map(|&square| Fault::OnBlocked(square)));
    let board = Problem::new(n)?;
    let named = misplaced.map(|fault| fault.describe(&board)).collect_vec();
    if !named.is_empty() {
        return Ok(named);
    }
    let empty = iproduct!(1..=n, 1..=n).map(Square::from).filter(|square| !is_partial && !has_queen(square));
    let fixed = instance.clone().with_blocked(empty)?.with_pins(queens.iter().copied())?;
    if solve(&fixed, &Options::new())?.solution().is_some() {
        return Ok(Vec::new());
    }
    let broken = broken_constraints(&fixed, &Options::new())?;
    let named = broken.iter().map(|name| format!("the constraint `{name}` is broken"));
    Ok(named
        .pad_using(1, |_| "the model's constraints cannot all hold with these queens".to_owned())
        .collect())
}
