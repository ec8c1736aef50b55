//! When to give up a formula, and all that was learned on it, for one with narrower integers.

use super::Sat;
use crate::error::Result;
use crate::lower::Mix;
use crate::model::Model;
use crate::simplify;
use crate::solve::Options;
use crate::solve::scoreboard::Scoreboard;
use crate::solve::tuning::CLAUSES_PER_WORK;

pub(super) struct Reencoding {
    /// The work that one look at the model takes.
    price: u64,
    /// The solver's work and the gap at the last look.
    looked: (u64, i64),
    /// Whether that found a better formula, but one that cost too much to load.
    is_saving: bool,
}

impl Reencoding {
    pub fn new(model: &Model) -> Result<Self> {
        Ok(Self { price: model.mentions()?, looked: (0, i64::MAX), is_saving: true })
    }

    /// The narrowed model, if half of the binary constraints can now be unary, and the solver has worked for as
    /// long as it will take to load them.
    pub fn consider(
        &mut self,
        sat: &Sat,
        scoreboard: &Scoreboard<'_>,
        options: &Options,
    ) -> Result<Option<Model>> {
        let (work, binary, best) = (sat.solver.work(), sat.lowering.mix().binary, scoreboard.best_cost());
        let gap = best.map_or(i64::MAX, |best| best - scoreboard.bound());
        let has_changed =
            gap < self.looked.1 - self.looked.1 / 4 || self.is_saving && work > 2 * self.looked.0;
        if binary == 0 || gap <= 0 || !has_changed || work < self.looked.0 + self.price {
            return Ok(None);
        }
        let narrowed = simplify::narrowed(
            scoreboard.model(),
            scoreboard.bound(),
            best.map(|best| best - 1),
            &options.control,
        )?;
        let mix = Mix::of(&narrowed, options.tuned_encoding(), &options.control)?;
        let (is_better, is_affordable) =
            (mix.binary <= binary / 2, mix.unary_clauses <= CLAUSES_PER_WORK * work);
        (self.looked, self.is_saving) =
            ((if is_better && is_affordable { 0 } else { work }, gap), is_better && !is_affordable);
        Ok((is_better && is_affordable).then_some(narrowed))
    }
}
