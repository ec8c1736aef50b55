//! Proves the symmetries that a model declares, and breaks them.
//!
//! Breaking a symmetry that a model does not have would lose solutions without a trace. So each
//! one must first be shown to map the ground constraints onto themselves.

mod declared;
mod facts;
mod inequalities;
mod proof;

use std::collections::HashSet;

use super::ground::Grounder;
use crate::error::{Error, Result};
use crate::model::{Budget, Constraint, Label, Lit};
use crate::syntax::{Flaw, Located};
use facts::{Claim, Facts, Permutation};
use inequalities::Inequalities;
use proof::Verdict;

/// The largest group. Each element costs a constraint as long as a solution.
const ORDER: usize = 10_000;

/// It is a keyword, so no constraint of the model has this name.
const LABEL: Label<'static> = Label::named("symmetry");

/// A group of symmetries, without the identity.
#[derive(Default)]
pub(super) struct Group {
    elements: Vec<Permutation>,
    /// How many facts a solution has. The elements may move those of defined helpers too.
    shown: usize,
}

impl Group {
    /// What the declared symmetries generate. One that the model so far does not have is an error.
    pub fn declared(grounder: &mut Grounder<'_>) -> Located<Self> {
        let Some(first) = grounder.eval.tree.symmetries.first() else { return Ok(Self::default()) };
        let mut generate = || {
            let (facts, inequalities) = spelled_out(grounder)?;
            let generators = proved_generators(&facts, &inequalities, grounder)?;
            let elements = closure(&generators, facts.shown, &mut grounder.eval.budget)?;
            Ok(Self { elements, shown: facts.shown })
        };
        generate().map_err(|flaw: Flaw| flaw.or_at(first.span))
    }

    /// Drops the elements that the model has lost since, to its pins and blocked squares.
    pub fn restrict(&mut self, grounder: &mut Grounder<'_>) -> Result<()> {
        if self.elements.is_empty() {
            return Ok(());
        }
        let (_, inequalities) = spelled_out(grounder)?;
        for element in std::mem::take(&mut self.elements) {
            if let Verdict::Kept(_) = proof::examine(&inequalities, &element, &grounder.eval.budget.control)?
            {
                self.elements.push(element);
            }
        }
        Ok(())
    }

    /// Keeps of each orbit the solution whose facts are lexicographically greatest (Crawford,
    /// Ginsberg, Luks and Roy, 1996).
    ///
    /// Defined helpers come first in that order. A solver reasons about which lines hold a queen
    /// long before it knows the squares, so an order on lines prunes far more.
    pub fn keep_leaders(&self, grounder: &mut Grounder<'_>) -> Located<()> {
        if self.elements.is_empty() {
            return Ok(());
        }
        let lits = facts::determined_literals(grounder)?;
        self.elements.iter().try_for_each(|element| {
            let order = (self.shown..element.facts()).chain(0..self.shown);
            require_ordered(&element.deciding_pairs(order, &lits), grounder)
        })
    }
}

/// The model so far, decomposed, as inequalities on facts.
fn spelled_out(grounder: &mut Grounder<'_>) -> Result<(Facts, Inequalities)> {
    let written = &grounder.builder.model;
    let model = written
        .pruned()?
        .unwrap_or_else(|| written.clone())
        .into_decomposed(&grounder.eval.budget.control)?;
    let facts = Facts::of(&model, grounder)?;
    Inequalities::of(&model, &facts, &mut grounder.eval.budget).map(|inequalities| (facts, inequalities))
}

fn proved_generators(
    facts: &Facts,
    inequalities: &Inequalities,
    grounder: &mut Grounder<'_>,
) -> Located<Vec<Permutation>> {
    let mut generators = Vec::new();
    for symmetry in &grounder.eval.tree.symmetries {
        let declared = declared::permutation(symmetry, facts, grounder)?;
        match proof::examine(inequalities, &declared, &grounder.eval.budget.control)? {
            Verdict::Kept(generator) => generators.push(generator),
            Verdict::Upset(upset) => {
                let name = &symmetry.name;
                let message =
                    format!("`{name}` is not a symmetry of the model as it is written: it changes {upset}");
                return Err(symmetry.span.flaw(message));
            }
        }
    }
    let keeps_defined = generators.iter().all(|generator| generator.is_closed_on(facts.determined));
    let ordered = if keeps_defined { facts.determined } else { facts.shown };
    generators.iter_mut().for_each(|generator| generator.0.truncate(ordered));
    Ok(generators)
}

/// Every product of the generators that moves one of the `shown` facts, once for each way to.
fn closure(generators: &[Permutation], shown: usize, budget: &mut Budget) -> Result<Vec<Permutation>> {
    let mut seen = HashSet::from([(0..shown).map(Claim::of).collect::<Vec<_>>()]);
    let (mut elements, mut unvisited) = (Vec::new(), generators.to_vec());
    while let Some(element) = unvisited.pop() {
        if !seen.insert(element.0[..shown].to_vec()) {
            continue;
        }
        if seen.len() > ORDER {
            return Err(Error::too_large(format!(
                "the symmetries make a group past the limit of {ORDER} elements"
            )));
        }
        budget.spend((element.facts() * generators.len()) as u64)?;
        unvisited.extend(generators.iter().map(|generator| element.then(generator)));
        elements.push(element);
    }
    Ok(elements)
}

/// At the first pair that differs, the first literal is the true one.
fn require_ordered(pairs: &[(Lit, Lit)], grounder: &mut Grounder<'_>) -> Located<()> {
    // False if all earlier pairs are equal; at the first pair they always are.
    let mut decided = None;
    for (position, &(own, image)) in pairs.iter().enumerate() {
        let is_last = position + 1 == pairs.len();
        let next = if is_last { None } else { Some(!grounder.builder.model.variables.fresh()?) };
        let onward = next.into_iter().flat_map(|next| [[own, !next], [!image, !next]]);
        for pair in std::iter::once([own, !image]).chain(onward) {
            let clause: Vec<Lit> = decided.into_iter().chain(pair).collect();
            grounder.builder.keep(LABEL, Constraint::Clause(&clause))?;
        }
        decided = next;
    }
    Ok(())
}
