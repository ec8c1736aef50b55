//! Whether every solution of one formula is a solution of another, on the variables that they share.
//!
//! A plain clause of the other, which has only such variables, must follow from the first. The rest falls into
//! components, such as the counter of one row, each of which must accept every pattern that the first allows on
//! its few shared variables. Only a component with too many patterns needs the solutions themselves.

use std::collections::VecDeque;

use itertools::Itertools;

use super::Coverage;
use super::side::{Part, Side};
use crate::backend::Verdict;
use crate::check::Propagator;
use crate::control::Control;
use crate::error::{Error, Result};
use crate::model::Lit;

/// The conflicts for a clause in the first round. Each round has four times those of the last.
const FIRST_BUDGET: u32 = 4_000;
/// A component is tried by itself on this many patterns, and on four more for each of its shared variables.
const PATTERNS: u64 = 200;

/// Clauses of the outer formula that are alike, by their positions.
pub(super) type Family = VecDeque<usize>;

pub(super) struct Inclusion<'a> {
    inner: &'a Side,
    outer: &'a Side,
    control: Control,
    /// All of `inner`, loaded when it is first needed.
    whole: Option<Part>,
    pub coverage: Coverage,
}

impl<'a> Inclusion<'a> {
    pub fn new(inner: &'a Side, outer: &'a Side, control: Control) -> Self {
        let coverage = Coverage { clauses: outer.clauses.len() as u64, ..Coverage::default() };
        Self { inner, outer, control, whole: None, coverage }
    }

    /// Values of all the variables of `inner` that `outer` rules out, if there are any.
    ///
    /// The `families` hold all the clauses of `outer`. From those that are confirmed, `infer` may empty others.
    pub fn excess(
        &mut self,
        mut families: Vec<Family>,
        infer: fn(&mut [Family]),
    ) -> Result<Option<Vec<bool>>> {
        families.iter_mut().for_each(|family| family.retain(|&position| self.outer.is_plain(position)));
        let plain = families.iter().map(Family::len).sum::<usize>();
        self.drop_propagated(&mut families)?;
        let mut budget = FIRST_BUDGET;
        loop {
            infer(&mut families);
            self.coverage.confirmed = (plain - families.iter().map(Family::len).sum::<usize>()) as u64;
            // A mistake leaves few clauses open, and what only counting shows leaves many.
            let open = families
                .iter_mut()
                .filter(|family| !family.is_empty())
                .sorted_by_key(|family| family.len())
                .collect_vec();
            if open.is_empty() {
                break;
            }
            for family in open {
                if self.is_broken(family, budget)? {
                    return self.found();
                }
            }
            budget = budget.saturating_mul(4);
        }

        let by_first =
            self.inner.clauses.iter().filter(|clause| clause.iter().all(|lit| self.inner.is_shared(lit)));
        let by_first = by_first.filter_map(|clause| Some((clause.first()?.index(), clause))).into_group_map();
        let mut rest = Vec::new();
        for component in self.outer.components() {
            let support = self.support(&component);
            let is_within =
                |clause: &&Vec<Lit>| clause.iter().all(|lit| support.binary_search(&lit.index()).is_ok());
            let near = support
                .iter()
                .filter_map(|variable| by_first.get(variable))
                .flatten()
                .copied()
                .filter(is_within);
            match self.accepts(
                &component,
                Part::of(near, &self.control)?,
                Some(PATTERNS + 4 * support.len() as u64),
            )? {
                Some(true) => self.coverage.confirmed += component.len() as u64,
                Some(false) => return self.found(),
                None => rest.extend(component),
            }
        }
        if !rest.is_empty()
            && self.accepts(&rest, Part::of(&self.inner.clauses, &self.control)?, None)? == Some(false)
        {
            return self.found();
        }
        self.coverage.confirmed = self.coverage.clauses;
        Ok(None)
    }

    /// Drops the clauses that follow by unit propagation. Those that start alike share the first step.
    fn drop_propagated(&self, families: &mut [Family]) -> Result<()> {
        let (mut propagator, clauses) = (Propagator::default(), &self.outer.clauses);
        self.inner.clauses.iter().for_each(|clause| _ = propagator.add(clause));
        let (units, mut follows) = (propagator.trail().len(), vec![false; clauses.len()]);
        let start = |position: usize| &clauses[position][..clauses[position].len().min(1)];
        let sorted = families
            .iter()
            .flatten()
            .copied()
            .sorted_unstable_by_key(|&position| start(position))
            .collect_vec();
        for alike in sorted.chunk_by(|&a, &b| start(a) == start(b)) {
            self.control.proceed()?;
            let (is_refuted, started) =
                (propagator.falsify(start(alike[0])).is_err(), propagator.trail().len());
            for &position in alike {
                follows[position] = is_refuted || propagator.falsify(&clauses[position]).is_err();
                propagator.undo_to(started);
            }
            propagator.undo_to(units);
        }
        families.iter_mut().for_each(|family| family.retain(|&position| !follows[position]));
        Ok(())
    }

    /// Drops the clauses that follow, until one is broken, or is too hard for now and goes to the back.
    fn is_broken(&mut self, family: &mut Family, budget: u32) -> Result<bool> {
        while let Some(&position) = family.front() {
            let negation = self.outer.clauses[position].iter().map(|&lit| !lit).collect_vec();
            match self.whole()?.solve(&negation, Some(budget))? {
                Verdict::Satisfiable(()) => return Ok(true),
                Verdict::Unsatisfiable(core) if core.is_empty() => family.clear(),
                Verdict::Unsatisfiable(_) => drop(family.pop_front()),
                Verdict::Undecided => {
                    family.rotate_left(1);
                    break;
                }
            }
        }
        Ok(false)
    }

    /// Whether the clauses at `positions` accept all that `inner` allows, unless that takes over `most` patterns.
    /// The `proposer` allows at least as much.
    fn accepts(
        &mut self,
        positions: &[usize],
        mut proposer: Part,
        most: Option<u64>,
    ) -> Result<Option<bool>> {
        let support = self.support(positions);
        let mut judge =
            Part::of(positions.iter().map(|&position| &self.outer.clauses[position]), &self.control)?;
        for _ in 0..most.unwrap_or(u64::MAX) {
            let Verdict::Satisfiable(()) = proposer.solve(&[], None)? else { return Ok(Some(true)) };
            let variables = support.iter().map(|&index| Lit::positive(index as u32));
            let mut pattern = variables.map(|lit| lit.signed(proposer.holds(lit))).collect_vec();
            if let Verdict::Unsatisfiable(rejected) = judge.solve(&pattern, None)? {
                let Verdict::Unsatisfiable(impossible) = self.whole()?.solve(&rejected, None)? else {
                    return Ok(Some(false));
                };
                pattern = impossible;
            }
            self.coverage.solutions += u64::from(most.is_none());
            proposer.add(&pattern.into_iter().map(|lit| !lit).collect_vec())?;
        }
        Ok(None)
    }

    /// The shared variables of the clauses at `positions`, sorted.
    fn support(&self, positions: &[usize]) -> Vec<usize> {
        let lits = positions.iter().flat_map(|&position| &self.outer.clauses[position]);
        lits.filter(|lit| self.outer.is_shared(lit))
            .map(|lit| lit.index())
            .sorted_unstable()
            .dedup()
            .collect()
    }

    fn whole(&mut self) -> Result<&mut Part> {
        let whole = self.whole.take().map_or_else(|| Part::of(&self.inner.clauses, &self.control), Ok)?;
        Ok(self.whole.insert(whole))
    }

    /// The last model of `inner`, held against its clauses.
    fn found(&mut self) -> Result<Option<Vec<bool>>> {
        let (inner, whole) = (self.inner, self.whole()?);
        let values = (0..inner.shared + inner.renamed.len())
            .map(|index| whole.holds(Lit::positive(index as u32)))
            .collect_vec();
        match inner.clauses.iter().all(|clause| clause.iter().any(|lit| lit.holds_in(&values))) {
            true => Ok(Some(values)),
            false => Err(Error::solver("the solver's counterexample failed its check")),
        }
    }
}
