//! How the modeller would search. It is only advice.

use super::Sum;

/// Variables that are all fixed before those of the next phase.
#[derive(Debug, Clone)]
pub(crate) struct Phase {
    /// Each has one term.
    pub variables: Vec<Sum>,
    pub next: VariableChoice,
    pub value: ValueChoice,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum VariableChoice {
    InOrder,
    /// The one with the fewest values left,
    FirstFail,
    /// or the most.
    AntiFirstFail,
    /// The one that can be least,
    Smallest,
    /// or greatest.
    Largest,
    /// The one that has been in the most conflicts.
    Active,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ValueChoice {
    Min,
    Max,
    Median,
    Random,
    LowerHalf,
    UpperHalf,
}

impl Phase {
    /// The same advice for another model. A variable that is no longer one term is left out.
    pub fn mapped(&self, image: impl FnMut(&Sum) -> Option<Sum>) -> Self {
        let variables = self.variables.iter().filter_map(image).filter(|sum| sum.terms.len() == 1).collect();
        Self { variables, ..*self }
    }
}
