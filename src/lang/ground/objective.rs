//! The objectives as one sum.

use super::{Declarations, Grounder, Tag, at};
use crate::control::Control;
use crate::model::{Label, Sum};
use crate::syntax::{Flaw, Goal, Located, Scale, Tree};

impl<'a> Grounder<'a> {
    /// The ranges of the objectives decide their weights. One alone needs none.
    pub fn scale(tree: &'a Tree, declarations: &'a Declarations) -> Located<Scale> {
        let mut levels: Vec<_> =
            tree.goals.iter().map(|goal| (goal.maximize, goal.value.unit.places, (0, 0))).collect();
        let [_, .., last] = &tree.goals[..] else { return Ok(Scale::fitting(&levels)?) };
        let mut grounder = Self::new(tree, declarations, &Control::new());
        grounder.eval.foresee(tree.goals.iter().map(|goal| &goal.value))?;
        grounder.ground_domains()?;
        for (goal, (.., range)) in tree.goals.iter().zip(&mut levels) {
            let sum = grounder.goal(goal)?;
            *range =
                grounder.builder.bounds(&sum).map_err(|error| Flaw::from(error).or_at(goal.value.span))?;
        }
        Scale::fitting(&levels).map_err(|error| Flaw::from(error).or_at(last.value.span))
    }

    pub(super) fn optimize(&mut self, scale: &Scale) -> Located<()> {
        let goals = &self.eval.tree.goals;
        let Some(first) = goals.first() else { return Ok(()) };
        let sums: Vec<Sum> = goals.iter().map(|goal| self.goal(goal)).collect::<Located<_>>()?;
        let set = scale.objective(&sums).and_then(|objective| self.builder.model.set_objective(objective));
        at(first.value.span, set.map_err(Flaw::from))
    }

    fn goal(&mut self, goal: &'a Goal) -> Located<Sum> {
        let sum = self.sum(&goal.value).map_err(|flaw| flaw.or_at(goal.value.span))?;
        // These are keywords, so no constraint of the model has such a name.
        let label = Label::named(if goal.maximize { "maximize" } else { "minimize" });
        at(goal.value.span, self.require_provisos(Tag::Whole(label))).map(|()| sum)
    }
}
