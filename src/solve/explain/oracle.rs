//! Says whether some of a problem's parts are solvable by themselves.
//!
//! On a board each question is a problem of its own. Presolve then keeps it as small as its open rows, where
//! one formula for all questions would need a variable for every square. A model's questions go to [`Groups`].

use std::ops::RangeInclusive;

use itertools::Itertools;

use super::Part;
use super::conflict::Core;
use super::cover::sufficient_pins;
use super::groups::Groups;
use crate::board::{Placement, Problem, Square};
use crate::check::{Answer, Evidence, Outcome, Solution, verify};
use crate::compile::{Loaded, Recipe, Subject};
use crate::error::{Error, Result};
use crate::model::{Label, Model};
use crate::queens::{Contradiction, Frame, Numbering, Reduced, whole_model};
use crate::solve::{Method, Options, Solver, auto, direct, dispatch, tuning};

/// The largest board whose repair is sought in one formula, with a variable for every square.
const WHOLE_BOARD: u32 = 128;

pub(super) struct Oracle<'a> {
    /// Sorted, so the pins come first. Other types refer to a part by its position here, as a member.
    pub parts: Vec<Part>,
    pub options: &'a Options,
    pub subject: Subject<'a>,
    source: Source<'a>,
}

enum Source<'a> {
    Board(&'a Problem),
    /// Each part is a group.
    Model(Box<Groups>),
}

pub(super) enum Verdict {
    /// With a solution of what the solver was given, unless none was needed.
    Solvable(Option<Solution>),
    /// The sorted members that are enough to rule a solution out.
    Refuted(Vec<usize>, Word),
}

/// The method that reached an answer, and what that rests on.
#[derive(Clone)]
pub(super) struct Word {
    pub solver: String,
    pub evidence: Evidence,
}

impl Verdict {
    pub fn solved(solution: Solution) -> Self {
        Self::Solvable(Some(solution))
    }
}

impl Word {
    pub fn of(answer: &Answer) -> Self {
        Self { solver: answer.solver().to_owned(), evidence: answer.evidence() }
    }
}

impl<'a> Oracle<'a> {
    pub fn new(subject: Subject<'a>, options: &'a Options) -> Result<Self> {
        let (pins, blocked) = subject.squares();
        let mut parts = pins
            .iter()
            .copied()
            .map(Part::Pin)
            .chain(blocked.iter().copied().map(Part::Blocked))
            .collect_vec();
        if let Subject::Board(problem) = subject {
            parts.extend(problem.excluded_diagonals().iter().copied().map(Part::Diagonal));
            return Ok(Self {
                parts: parts.into_iter().sorted().dedup().collect(),
                options,
                subject,
                source: Source::Board(problem),
            });
        }
        let model = match subject {
            Subject::FlatZinc(model) => model.translate_for_explaining(&options.control)?,
            _ => subject.ground(Recipe::default(), &options.control)?.into_owned(),
        };
        model.replay(&mut |label, _| {
            parts.extend(part_of(subject, label).filter(|part| parts.last() != Some(part)));
            Ok(())
        })?;
        parts.sort();
        parts.dedup();
        let groups = Groups::new(model, |label| member_of(subject, &parts, label), options.clone())?;
        Ok(Self { parts, options, subject, source: Source::Model(Box::new(groups)) })
    }

    pub fn parts_at(&self, members: &[usize]) -> Vec<Part> {
        members.iter().map(|&member| self.parts[member].clone()).collect()
    }

    pub fn member_of(&self, label: Label<'_>) -> Option<usize> {
        member_of(self.subject, &self.parts, label)
    }

    /// The constraints of `members` and the definitions, unless the subject is a board.
    pub fn model_of(&self, members: &[usize]) -> Result<Option<Model>> {
        let Source::Model(groups) = &self.source else { return Ok(None) };
        let is_kept = |member| members.binary_search(&member).is_ok();
        groups.model.filtered(|label| self.member_of(label).is_none_or(is_kept)).map(Some)
    }

    /// Whether the sorted `members` can hold together.
    pub fn ask(&mut self, members: &[usize]) -> Result<Verdict> {
        let board = match self.source {
            Source::Model(ref mut groups) => return groups.ask(members),
            Source::Board(problem) => self.board(problem, members),
        };
        let answer = match board.is_maximizing().then(|| Frame::new(&board)) {
            // Where any number of queens will do, only the pins themselves can clash.
            Some(Ok(_)) => return Ok(Verdict::Solvable(None)),
            Some(Err(clash)) => direct::refuted(&board, &clash),
            None => self.decide(&board)?,
        };
        let word = Word::of(&answer);
        Ok(decided(answer)?.map_or_else(|| Verdict::Refuted(members.to_vec(), word), Verdict::solved))
    }

    /// A solution of the subject under only `members`, which include every named constraint, from the one that
    /// [`Self::ask`] or [`Self::lift_fewest`] `found`. It need not be optimal.
    pub fn witness(&self, members: &[usize], found: Option<Solution>) -> Result<Option<Solution>> {
        Ok(match (self.subject, found) {
            (Subject::Board(problem), None) => {
                let board = self.board(problem, members);
                verify(&board, Placement::new(board.n(), board.pins().iter().copied())?).ok()
            }
            (Subject::Board(problem), Some(ref found)) if let Some([squares, ..]) = found.arrays() => {
                Some(Subject::Board(&self.board(problem, members)).check(&[], vec![squares.clone()])?)
            }
            (Subject::Instance(_), Some(found)) => Some(
                self.instance(members)?.subject().check(&[], found.arrays().unwrap_or_default().to_vec())?,
            ),
            (_, found) => found,
        })
    }

    /// Minimises how many of the first `liftable` parts are lifted, in one formula, unless the board is too
    /// large for that. The number is known to be within `range`.
    pub fn lift_fewest(&self, liftable: usize, range: RangeInclusive<usize>) -> Result<Option<Answer>> {
        match self.source {
            Source::Model(ref groups) => groups.drop_fewest(liftable, range).map(Some),
            Source::Board(problem) if problem.n() <= WHOLE_BOARD => {
                let model = whole_model(problem, Numbering::Row)?;
                let groups = Groups::new(model, |label| self.member_of(label), self.options.clone())?;
                groups.drop_fewest(liftable, range).map(Some)
            }
            Source::Board(_) => Ok(None),
        }
    }

    /// An optimal solution under only `members`, which include every named constraint.
    pub fn optimum(&self, members: &[usize]) -> Result<Option<Solution>> {
        decided(match self.subject {
            Subject::Board(problem) => dispatch((&self.board(problem, members)).into(), self.options)?,
            Subject::Instance(_) => dispatch(self.instance(members)?.subject(), self.options)?,
            model => dispatch(model, self.options)?,
        })
    }

    /// Drops the members that are plainly not needed, or that a solver soon finds it can do without.
    pub fn trim(&mut self, core: &mut Core) -> Result<()> {
        match self.source {
            Source::Model(ref mut groups) => {
                groups.trim(core)?;
            }
            Source::Board(problem) => {
                if let Some(members) = self.plain_core(problem, &core.members) {
                    core.members = members;
                }
            }
        }
        Ok(())
    }

    fn plain_core(&self, problem: &Problem, members: &[usize]) -> Option<Vec<usize>> {
        let board = self.board(problem, members);
        let Err(contradiction) = Frame::new(&board) else {
            let pins = sufficient_pins(&board)?.into_iter().map(|position| members[position]);
            return Some(pins.chain(members[board.pins().len()..].iter().copied()).collect());
        };
        let clash = match contradiction {
            Contradiction::PinsAttack(a, b, _) => [Part::Pin(a), Part::Pin(b)],
            Contradiction::PinBlocked(pin) => [Part::Pin(pin), Part::Blocked(pin)],
            Contradiction::PinExcluded(pin, diagonal) => [Part::Pin(pin), Part::Diagonal(diagonal)],
            Contradiction::NoFreeSquare(..) => return None,
        };
        clash.iter().sorted().map(|part| self.parts.binary_search(part).ok()).collect()
    }

    pub fn plain_reason(&self, members: &[usize]) -> Option<String> {
        let Subject::Board(problem) = self.subject else { return None };
        let board = self.board(problem, members);
        // Presolve is quadratic in the open rows, and with many of them it finds no more than this.
        let contradiction = match Frame::new(&board) {
            Err(contradiction) => contradiction,
            Ok(frame) if frame.open_count() <= 3000 => Reduced::within(&frame).ok()?.err()?,
            Ok(_) => return None,
        };
        Some(contradiction.describe(problem))
    }

    fn decide(&self, board: &Problem) -> Result<Answer> {
        // With many pins gone, the formula of a chosen solver would be too large to build.
        let is_large = board.n().saturating_sub(board.pins().len() as u32) >= tuning::LARGE;
        if is_large || matches!(self.options.method, Method::Auto) {
            return dispatch(board.into(), &self.options.clone().solver(Solver::Auto));
        }
        // A solution is checked whoever finds it, so only a "no" has to come from the chosen solver.
        if let Ok(frame) = Frame::new(board)
            && let Some(answer) = auto::brief_search(&frame, self.options)?
        {
            return Ok(answer);
        }
        dispatch(board.into(), self.options)
    }

    fn board(&self, problem: &Problem, members: &[usize]) -> Problem {
        let (pins, blocked) = self.squares(members);
        let diagonals = members.iter().filter_map(|&member| match self.parts[member] {
            Part::Diagonal(diagonal) => Some(diagonal),
            _ => None,
        });
        problem.with_only(pins, blocked, diagonals.collect())
    }

    fn instance(&self, members: &[usize]) -> Result<Loaded> {
        let (pins, blocked) = self.squares(members);
        self.subject.with_squares(pins, blocked)
    }

    fn squares(&self, members: &[usize]) -> (Vec<Square>, Vec<Square>) {
        let (mut pins, mut blocked) = (Vec::with_capacity(members.len()), Vec::new());
        for &member in members {
            match self.parts[member] {
                Part::Pin(square) => pins.push(square),
                Part::Blocked(square) => blocked.push(square),
                _ => {}
            }
        }
        (pins, blocked)
    }
}

fn member_of(subject: Subject<'_>, parts: &[Part], label: Label<'_>) -> Option<usize> {
    parts.binary_search(&part_of(subject, label)?).ok()
}

/// The part that a constraint belongs to. A definition or a board's line belongs to none, and always holds.
fn part_of(subject: Subject<'_>, label: Label<'_>) -> Option<Part> {
    let (pins, blocked) = subject.squares();
    match (subject, label.name, label.index) {
        (Subject::Board(_) | Subject::Instance(_), Label::PIN, &[at]) => Some(Part::Pin(pins[at as usize])),
        (Subject::Board(_) | Subject::Instance(_), Label::BLOCKED, &[at]) => {
            Some(Part::Blocked(blocked[at as usize]))
        }
        (Subject::Board(problem), Label::EXCLUDED, &[at]) => {
            Some(Part::Diagonal(problem.excluded_diagonals()[at as usize]))
        }
        (Subject::Board(_), ..) | (_, "", _) => None,
        (_, name, _) => Some(Part::Constraint(name.to_owned())),
    }
}

/// The solution, or `None` if there is none. An open question stops the explanation.
pub(super) fn decided(answer: Answer) -> Result<Option<Solution>> {
    match answer.outcome {
        Outcome::Solved(solution) | Outcome::Optimal(solution) => Ok(Some(solution)),
        Outcome::Infeasible => Ok(None),
        Outcome::Unknown(_) | Outcome::Exhausted => Err(Error::stopped()),
    }
}
