//! Says whether some groups of a model's constraints can hold together.
//!
//! A SAT solver gets the model once, with a selector literal for each group, and its cores name the groups to
//! blame. Any other solver gets a new model for each question, and so does `auto` where globals would make that
//! formula large.

use std::ops::RangeInclusive;

use itertools::Itertools;

use super::conflict::Core;
use super::guard;
use super::oracle::{Verdict, Word};
use crate::backend::{Reply, SatBackend};
use crate::built;
use crate::check::{Answer, Evidence, Solution, check_model};
use crate::compile::{Compiled, Recipe};
use crate::error::{Error, Result};
use crate::model::{Builder, Constraint, Label, Lit, Model, Objective, Relation};
use crate::simplify::Keep;
use crate::solve::engine::Engine;
use crate::solve::sat::Sat;
use crate::solve::{Method, Options, dispatch};

/// The conflicts that a core may take, where it is only wanted if it comes cheaply.
const CHEAP_CONFLICTS: u32 = 2_000;

/// The most values that the arguments of all globals may have, for one formula with selectors.
const GUARDED_VALUES: u64 = 5_000;

/// No model can declare this name.
pub(super) const SELECTORS: &str = "#selector";

pub(super) struct Groups {
    pub model: Model,
    /// For each constraint, in order. One in no group always holds.
    group_of: Vec<Option<usize>>,
    has_large_globals: bool,
    options: Options,
    selected: Option<Selected>,
}

/// A solver in which each group holds only while its selector is assumed.
struct Selected {
    solver: Sat,
    guarded: built::Model,
    /// Ascending.
    selectors: Vec<Lit>,
    word: Word,
}

impl Groups {
    /// The groups are numbered from 0.
    pub fn new(
        model: Model,
        group_of: impl Fn(Label<'_>) -> Option<usize>,
        options: Options,
    ) -> Result<Self> {
        let (mut groups, mut values) = (Vec::new(), 0u64);
        model.replay(&mut |label, constraint| {
            groups.push(group_of(label));
            if let Constraint::Global(_) = constraint {
                constraint.for_each_operand(|operand| {
                    let (min, max) = model.variables.bounds(operand);
                    values = values.saturating_add(max.abs_diff(min));
                });
            }
            Ok(())
        })?;
        Ok(Self {
            model,
            group_of: groups,
            has_large_globals: values > GUARDED_VALUES,
            options,
            selected: None,
        })
    }

    /// `members` are sorted.
    pub fn ask(&mut self, members: &[usize]) -> Result<Verdict> {
        if let Some(selected) = self.selected()? {
            return selected.ask(members, None)?.ok_or_else(Error::stopped);
        }
        let (mut model, mut groups) = (Model::over(self.model.variables.clone()), self.group_of.iter());
        self.model.replay(&mut |label, constraint| match groups.next() {
            Some(Some(group)) if members.binary_search(group).is_err() => Ok(()),
            _ => model.add(label, constraint),
        })?;
        Verdict::on(members, dispatch((&built::Model::of(model)).into(), &self.options)?)
    }

    /// Drops the members that a solver with cores soon finds it can do without.
    pub fn trim(&mut self, core: &mut Core) -> Result<()> {
        if let Some(selected) = self.selected()?
            && let Some(verdict) = selected.ask(&core.members, Some(CHEAP_CONFLICTS))?
        {
            core.accept(verdict);
        }
        Ok(())
    }

    /// Minimises how many of the first `count` groups are dropped, where that is known to be within `range`.
    pub fn drop_fewest(&self, count: usize, range: RangeInclusive<usize>) -> Result<Answer> {
        let (mut model, selectors) = self.guarded(count)?;
        let lits = &selectors.iter().map(|&selector| !selector).collect_vec();
        for (relation, &bound) in [(Relation::AtLeast, range.start()), (Relation::AtMost, range.end())] {
            model.add(Label::named("known"), Constraint::Count { lits, relation, bound: bound as i64 })?;
        }
        let terms = lits.iter().map(|&lit| (1, lit.into())).collect();
        model.set_objective(Objective { maximize: false, terms, constant: 0 })?;
        let mut options = self.options.clone();
        // It cannot optimise.
        if let Method::Backtrack = options.method {
            options.method = Method::Auto;
        }
        dispatch((&built::Model::of(model)).into(), &options)
    }

    /// The solver, loaded when it is first needed, if the method has cores.
    fn selected(&mut self) -> Result<Option<&mut Selected>> {
        let backend = match self.options.method {
            Method::Auto if self.has_large_globals => return Ok(None),
            Method::Auto => SatBackend::DEFAULT,
            Method::Sat(backend) => backend,
            Method::Backtrack
            | Method::Lcg
            | Method::Ilp(_)
            | Method::Outside(_)
            | Method::Direct(_)
            | Method::Missing(_) => {
                return Ok(None);
            }
        };
        if self.selected.is_none() {
            let count = self.group_of.iter().flatten().max().map_or(0, |last| last + 1);
            let (guarded, selectors) = self.guarded(count)?;
            let guarded = built::Model::of(guarded);
            // Without the simplifier, which would be free to drop the selectors.
            let recipe = Recipe { presolve: false, keep: Keep::Solutions, ..Recipe::default() };
            let compiled = Compiled::new((&guarded).into(), recipe, &self.options.control)?;
            let solver = Sat::new(backend, &compiled, compiled.model(), &self.options)?;
            let word = Word { solver: backend.name.to_owned(), evidence: Evidence::Solver };
            self.selected = Some(Selected { solver, guarded, selectors, word });
        }
        Ok(self.selected.as_mut())
    }

    /// The model with a selector for each of the first `count` groups. The others always hold.
    fn guarded(&self, count: usize) -> Result<(Model, Vec<Lit>)> {
        // A label tells the group of each constraint that a global becomes.
        let (mut numbered, mut groups) = (Model::over(self.model.variables.clone()), self.group_of.iter());
        self.model.replay(&mut |label, constraint| match groups.next() {
            Some(&Some(group)) if group < count => {
                numbered.add(Label::indexed(SELECTORS, &[group as i64]), constraint)
            }
            _ => numbered.add(label, constraint),
        })?;
        let numbered = numbered.into_decomposed(&self.options.control)?;
        let mut builder = Builder::new(numbered.variables.clone(), &self.options.control);
        let selectors = builder.model.booleans(SELECTORS, count as u32)?;
        numbered.replay(&mut |label, constraint| match (label.name, label.index) {
            (SELECTORS, &[group, ..]) => {
                guard::add(&mut builder, label, constraint, selectors[group as usize])
            }
            _ => builder.keep(label, constraint),
        })?;
        Ok((builder.model, selectors))
    }
}

/// The groups that a solution from [`Groups::drop_fewest`] does without.
pub(super) fn dropped(solution: &Solution) -> Vec<usize> {
    solution.values(SELECTORS).into_iter().flatten().positions(|(_, value)| value == 0).collect()
}

impl Selected {
    fn ask(&mut self, members: &[usize], conflicts: Option<u32>) -> Result<Option<Verdict>> {
        // A group past the last selector has no constraint.
        let assumptions =
            members.iter().filter_map(|&member| self.selectors.get(member).copied()).collect_vec();
        Ok(match self.solver.solve_within(&assumptions, conflicts)? {
            Some(Reply::Solved(assignment)) => {
                Some(Verdict::solved(check_model(&self.guarded.plain, assignment)?))
            }
            Some(Reply::Infeasible) => {
                let core = self.solver.core().iter().filter_map(|lit| self.selectors.binary_search(lit).ok());
                Some(Verdict::Refuted(core.sorted().dedup().collect(), self.word.clone()))
            }
            _ => None,
        })
    }
}
