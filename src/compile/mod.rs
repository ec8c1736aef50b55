//! Runs the right front end, and leads a solver's values back through the checker.

mod carry;
mod subject;

use std::borrow::Cow;

pub(crate) use subject::Statement;
pub use subject::{Loaded, Subject};

use crate::board::Numbering;
use crate::check::Solution;
use crate::control::Control;
use crate::error::{ErrorKind, Result};
use crate::front_end::{Ground, Wishes};
use crate::model::{Assignment, Model, Operand, Shuffle, Takes};
use crate::simplify::{Keep, Simplified, simplify};

/// How to compile.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Recipe {
    pub presolve: bool,
    pub numbering: Numbering,
    pub break_symmetry: bool,
    /// What the back end takes whole.
    pub takes: Takes,
    /// What the simplifier must keep of a model.
    pub keep: Keep,
    /// Whether it may turn integers into a Boolean for each value.
    pub may_dissolve_integers: bool,
    /// Puts variables and constraints in the random order of this seed.
    pub shuffle: Option<u64>,
}

/// A subject as a model.
#[derive(Debug)]
pub(crate) struct Compiled<'s> {
    pub subject: Subject<'s>,
    /// Whether a solver is to get the very formula that a file would hold.
    pub is_as_exported: bool,
    /// As the front end made it. Each of the later stages, if it is there, rewrites the one before.
    pub ground: Ground<'s>,
    decomposed: Option<Model>,
    simplified: Option<Simplified>,
    shuffle: Option<Shuffle>,
}

impl<'s> Compiled<'s> {
    pub fn new(subject: Subject<'s>, recipe: Recipe, control: &Control) -> Result<Self> {
        let Recipe { presolve, numbering, break_symmetry, .. } = recipe;
        let ground = subject.front_end().model(Wishes { presolve, numbering, break_symmetry }, control)?;
        Self::plain(subject, ground).rewritten(recipe, control)
    }

    /// The same model for another back end, without grounding it again.
    pub fn recompiled(&'s self, recipe: Recipe, control: &Control) -> Result<Self> {
        let Ground { model, fixed, .. } = &self.ground;
        Self::plain(
            self.subject,
            Ground { model: Cow::Borrowed(model), fixed: fixed.clone(), contradiction: None },
        )
        .rewritten(recipe, control)
    }

    fn rewritten(mut self, recipe: Recipe, control: &Control) -> Result<Self> {
        self.decomposed = self.ground.model.decomposed(recipe.takes, control)?;
        if recipe.presolve && !self.subject.front_end().presolves() {
            self.simplified =
                simplify(self.unshuffled(), recipe.keep, recipe.may_dissolve_integers, control)?;
            self.decomposed.take_if(|_| self.simplified.is_some());
        }
        let shuffle = recipe.shuffle.map(|seed| Shuffle::new(self.unshuffled(), seed)).transpose()?;
        Ok(Self { shuffle, is_as_exported: recipe.keep == Keep::Declared, ..self })
    }

    /// With no later stage.
    pub fn plain(subject: Subject<'s>, ground: Ground<'s>) -> Self {
        Self { subject, is_as_exported: false, ground, decomposed: None, simplified: None, shuffle: None }
    }

    pub fn model(&self) -> &Model {
        self.shuffle.as_ref().map_or(self.unshuffled(), |shuffle| &shuffle.model)
    }

    fn unshuffled(&self) -> &Model {
        self.simplified
            .as_ref()
            .map(|simplified| &simplified.model)
            .or(self.decomposed.as_ref())
            .unwrap_or(&self.ground.model)
    }

    /// The variables of [`Self::model`] that make up a solution, in the order they were declared.
    pub fn shown(&self) -> Vec<Operand> {
        let declared = self.ground.model.variables.shown();
        let shown = match &self.simplified {
            Some(simplified) => simplified.standing_for(declared),
            None => declared.collect(),
        };
        shown
            .into_iter()
            .map(|operand| self.shuffle.as_ref().map_or(operand, |shuffle| shuffle.operand(operand)))
            .collect()
    }

    /// The variables with their names, in their order before any shuffle.
    pub fn declared(&self) -> &crate::model::Variables {
        &self.unshuffled().variables
    }

    /// Where the shuffle, if there is one, has put each Boolean.
    pub fn shuffled_booleans(&self) -> Option<Vec<u32>> {
        Some(self.shuffle.as_ref()?.renamed.iter().map(|lit| lit.index() as u32).collect())
    }

    /// Whether two assignments can stand for one solution.
    pub fn has_helpers(&self) -> bool {
        let variables = &self.model().variables;
        self.shown().len() as u64 != u64::from(variables.booleans()) + u64::from(variables.integers())
    }

    /// Holds a solver's values against the subject as it was given.
    pub fn check(&self, assignment: &Assignment) -> Result<Solution> {
        self.check_written(self.restore(assignment))
    }

    /// The values of the model as it was written, from those of [`Self::model`].
    pub fn restore(&self, assignment: &Assignment) -> Assignment {
        let mut assignment = assignment.clone();
        assignment.truncate(&self.model().variables);
        if let Some(shuffle) = &self.shuffle {
            assignment = shuffle.restore(assignment);
        }
        if let Some(simplified) = &self.simplified {
            assignment = simplified.restore(&assignment);
        }
        assignment.truncate(&self.ground.model.variables);
        assignment
    }

    pub fn check_written(&self, assignment: Assignment) -> Result<Solution> {
        self.subject.front_end().check_assignment(&self.ground, assignment).map_err(|fault| {
            fault.within("the solver's answer failed its check").with_kind(ErrorKind::Solver)
        })
    }
}
