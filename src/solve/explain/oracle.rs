//! Says whether some of a problem's parts are solvable by themselves.
//!
//! A board's questions go to [`board`], and a model's to [`Groups`].

use std::ops::RangeInclusive;

use itertools::Itertools;

use super::board;
use super::conflict::Core;
use super::groups::{Groups, SELECTORS};
use crate::board::{Numbering, Part, Placement, Problem};
use crate::check::{Answer, Evidence, Outcome, Solution, verify};
use crate::compile::Subject;
use crate::error::{Error, Result};
use crate::model::{Label, Model};
use crate::queens::whole_model;
use crate::solve::{Options, dispatch};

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

    /// What the `answer` to a problem of only `members` says of them.
    pub fn on(members: &[usize], answer: Answer) -> Result<Self> {
        let word = Word::of(&answer);
        Ok(decided(answer)?.map_or_else(|| Self::Refuted(members.to_vec(), word), Self::solved))
    }
}

impl Word {
    pub fn of(answer: &Answer) -> Self {
        Self { solver: answer.solver().to_owned(), evidence: answer.evidence() }
    }
}

impl<'a> Oracle<'a> {
    pub fn new(subject: Subject<'a>, options: &'a Options) -> Result<Self> {
        let mut parts = subject.front_end().board().into_iter().flat_map(Problem::parts).collect_vec();
        if let Some(problem) = subject.queens() {
            return Ok(Self { parts, options, subject, source: Source::Board(problem) });
        }
        let model = subject.front_end().model_for_explaining(&options.control)?;
        model.replay(&mut |label, _| {
            parts.extend(subject.part(label).filter(|part| parts.last() != Some(part)));
            Ok(())
        })?;
        parts.sort();
        parts.dedup();
        let groups = Groups::new(model, |label| member_of(subject, &parts, label), options.clone())?;
        Ok(Self { parts, options, subject, source: Source::Model(Box::new(groups)) })
    }

    pub fn queens(&self) -> Option<&'a Problem> {
        if let Source::Board(problem) = self.source { Some(problem) } else { None }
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
        board::decide(&board, self.options)?
            .map_or(Ok(Verdict::Solvable(None)), |answer| Verdict::on(members, answer))
    }

    /// A solution of the subject under only `members`, which include every named constraint, from the one that
    /// [`Self::ask`] or [`Self::lift_fewest`] `found`. It need not be optimal.
    pub fn witness(&self, members: &[usize], found: Option<Solution>) -> Result<Option<Solution>> {
        let Some(board) = self.subject.front_end().board().map(|board| self.board(board, members)) else {
            return Ok(found);
        };
        let Some(found) = found else {
            return Ok(verify(&board, Placement::new(board.n(), board.pins().iter().copied())?).ok());
        };
        let Some(arrays) = found.arrays() else { return Ok(Some(found)) };
        let arrays = arrays.iter().filter(|array| array.name != SELECTORS).cloned().collect();
        self.subject.on_board(board).subject().front_end().check(&[], arrays).map(Some)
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
        let left =
            self.subject.front_end().board().map(|board| self.subject.on_board(self.board(board, members)));
        decided(dispatch(left.as_ref().map_or(self.subject, Subject::from), self.options)?)
    }

    /// Drops the members that are plainly not needed, or that a solver soon finds it can do without.
    pub fn trim(&mut self, core: &mut Core) -> Result<()> {
        match self.source {
            Source::Model(ref mut groups) => {
                groups.trim(core)?;
            }
            Source::Board(problem) => {
                if let Some(parts) = board::plain_core(&self.board(problem, &core.members)) {
                    core.members =
                        parts.iter().filter_map(|part| self.parts.binary_search(part).ok()).collect();
                }
            }
        }
        Ok(())
    }

    pub fn plain_reason(&self, members: &[usize]) -> Option<String> {
        board::plain_reason(&self.board(self.queens()?, members))
    }

    fn board(&self, board: &Problem, members: &[usize]) -> Problem {
        board.with_only(members.iter().map(|&member| self.parts[member].clone()))
    }
}

/// A board's lines are among no `parts`, and so always hold.
fn member_of(subject: Subject<'_>, parts: &[Part], label: Label<'_>) -> Option<usize> {
    parts.binary_search(&subject.part(label)?).ok()
}

/// The solution, or `None` if there is none. An open question stops the explanation.
pub(super) fn decided(answer: Answer) -> Result<Option<Solution>> {
    match answer.outcome {
        Outcome::Solved(solution) | Outcome::Optimal(solution) => Ok(Some(solution)),
        Outcome::Infeasible => Ok(None),
        Outcome::Unknown(_) | Outcome::Exhausted => Err(Error::stopped()),
    }
}
