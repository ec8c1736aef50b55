//! Checks values by evaluating a model's source on them.
//!
//! The grounder has an evaluator of its own. The two share the syntax tree and nothing else, so
//! that a slip in one is caught by the other.

mod amount;
mod answer;
mod choices;
mod drawing;
mod evaluate;
mod faults;
mod global;
mod listing;
mod objectives;
mod value;

use std::collections::BTreeMap;

use super::Solution;
use super::solution::Terms;
use crate::board::{Mark, Picture, Placement, Square};
use crate::error::{Error, Result};
use crate::model::Array;
use crate::syntax::{Datum, Ink, Listing, Located, Scale, Source, Tree, Variable};
use evaluate::Interpreter;
pub(crate) use listing::Rows;
pub use objectives::Broken;

/// A model with everything that was given for it.
#[derive(Clone, Copy)]
pub(crate) struct Question<'a> {
    pub source: Source<'a>,
    pub tree: &'a Tree,
    pub data: &'a BTreeMap<String, Datum>,
    pub scale: &'a Scale,
    pub pins: &'a [Square],
    pub blocked: &'a [Square],
}

impl<'a> Question<'a> {
    /// Holds the values of all declared variables against the source.
    pub fn check(self, arrays: Vec<Array>) -> Result<Solution> {
        self.solution(&arrays).map_err(|flaw| self.source.report(flaw))
    }

    /// Draws the variables that make up a solution.
    pub fn pictures(self, arrays: &[Array]) -> Result<Vec<Picture>> {
        let mut pictures = self.draw(arrays, Interpreter::pictures)?;
        if let Some(board) = pictures.first_mut() {
            self.pins.iter().for_each(|&pin| board[pin].pinned = true);
            self.blocked.iter().for_each(|&square| board[square].mark = Mark::Blocked);
        }
        Ok(pictures)
    }

    /// What `listing` says of the variables that make up a solution.
    pub fn rows(self, listing: &Listing, arrays: &[Array]) -> Result<Rows> {
        self.shown(arrays, |interpreter| interpreter.rows(listing))
    }

    /// Fails where [`Self::pictures`] or [`Self::rows`] would.
    pub fn rehearse_drawing(self, arrays: &[Array]) -> Result<()> {
        self.tree.listings().try_for_each(|listing| self.rows(listing, arrays).map(drop))?;
        self.draw(arrays, Interpreter::rehearse_drawing)
    }

    fn draw<T: Default>(self, arrays: &[Array], draw: fn(&mut Interpreter<'a>) -> Located<T>) -> Result<T> {
        if self.tree.drawing.is_some() { self.shown(arrays, draw) } else { Ok(T::default()) }
    }

    fn shown<T>(self, arrays: &[Array], draw: impl FnOnce(&mut Interpreter<'a>) -> Located<T>) -> Result<T> {
        let drawn = Interpreter::new(self.tree, self.data).and_then(|mut interpreter| {
            interpreter.assign(arrays, Variable::is_shown)?;
            draw(&mut interpreter)
        });
        drawn.map_err(|flaw| self.source.report(flaw))
    }

    fn solution(self, arrays: &[Array]) -> Located<Solution> {
        let mut interpreter = Interpreter::new(self.tree, self.data)?;
        interpreter.assign(arrays, |_| true)?;
        for rule in &self.tree.rules {
            if !interpreter.holds(&rule.condition)? {
                let noun = if rule.is_definition { "definition of" } else { "constraint" };
                return Err(Error::solver(format!("the {noun} `{}` is broken", rule.name)).into());
            }
        }
        let (objectives, broken) = (interpreter.objectives()?, interpreter.broken()?);
        let objective = self.scale.combined(&objectives)?;
        let placement = self.board(&mut interpreter)?.map(|board| self.placement(&board)).transpose()?;
        let units = self
            .tree
            .variables
            .iter()
            .filter(|variable| variable.is_shown())
            .map(|variable| variable.unit.clone());
        let terms = Terms { objectives, broken, units: units.collect(), scale: self.scale.clone() };
        Ok(Solution {
            placement,
            arrays: Some(interpreter.into_shown()),
            objective,
            terms: Some(terms.into()),
            ..Solution::EMPTY
        })
    }

    /// The picture, if the model draws queens on one square board.
    fn board(self, interpreter: &mut Interpreter<'_>) -> Located<Option<Picture>> {
        match &self.tree.drawing {
            Some(drawing) if drawing.layers.is_empty() && drawing.mark(Ink::Queen).is_some() => {
                Ok(interpreter.pictures()?.pop().filter(|board| board.rows == board.columns))
            }
            _ => Ok(None),
        }
    }

    fn placement(self, board: &Picture) -> Result<Placement> {
        if let Some(pin) = self.pins.iter().find(|&&pin| board[pin].mark != Mark::Queen) {
            return Err(Error::solver(format!("the pinned square {pin} has no queen")));
        }
        let is_taken = |square: &&Square| matches!(board[**square].mark, Mark::Queen | Mark::Rival);
        if let Some(square) = self.blocked.iter().find(is_taken) {
            return Err(Error::solver(format!("the blocked square {square} has a queen")));
        }
        let squares = itertools::iproduct!(1..=board.rows, 1..=board.columns).map(Square::from);
        Placement::new(board.rows, squares.filter(|&square| board[square].mark == Mark::Queen))
    }
}
