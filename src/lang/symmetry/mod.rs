//! Proves the symmetries that a model declares, and breaks them.
//!
//! Breaking a symmetry that a model does not have would lose solutions without a trace. So each
//! one must first be shown to map the ground constraints onto themselves.

mod declared;
mod facts;
mod inequalities;
mod proof;

use std::collections::BTreeSet;

use super::ground::Grounder;
use crate::model::{Constraint, Label, Lit};
use crate::syntax::Located;
use facts::{Facts, Permutation};
use inequalities::Inequalities;

/// The largest group. Each element costs a constraint as long as a solution.
const ORDER: usize = 10_000;

/// It is a keyword, so no constraint of the model has this name.
const LABEL: Label<'static> = Label::named("symmetry");

/// A group of symmetries, without the identity.
#[derive(Default)]
pub(super) struct Group(Vec<Permutation>);

impl Group {
    /// What the declared symmetries generate. One that the model so far does not have is an error.
    pub fn declared(grounder: &mut Grounder<'_>) -> Located<Self> {
        let symmetries = &grounder.eval.tree.symmetries;
        let Some(first) = symmetries.first() else { return Ok(Self::default()) };
        let mut prove_and_close = || {
            let facts = Facts::of(&grounder.model, &mut grounder.eval.budget)?;
            let inequalities = Inequalities::of(&grounder.model, &facts, &mut grounder.eval.budget)?;
            let mut generators = Vec::new();
            for symmetry in symmetries {
                let generator = declared::permutation(symmetry, &facts, grounder)?;
                if let Some(upset) =
                    proof::find_upset(&inequalities, &generator, &grounder.eval.budget.control)?
                {
                    let name = &symmetry.name;
                    return Err(symmetry.span.flaw(format!(
                        "`{name}` is not a symmetry of the model as it is written: it changes {upset}"
                    )));
                }
                generators.push(generator);
            }
            Self::generated_by(&generators, grounder)
        };
        prove_and_close().map_err(|flaw| flaw.or_at(first.span))
    }

    fn generated_by(generators: &[Permutation], grounder: &mut Grounder<'_>) -> Located<Self> {
        let mut elements = BTreeSet::new();
        let mut unvisited = generators.to_vec();
        while let Some(element) = unvisited.pop() {
            if elements.contains(&element) {
                continue;
            }
            grounder.eval.budget.spend((element.facts() * generators.len()) as u64)?;
            unvisited.extend(generators.iter().map(|generator| element.then(generator)));
            elements.insert(element);
            if elements.len() > ORDER {
                let message =
                    format!("together the symmetries make a group past the limit of {ORDER} elements");
                return Err(crate::Error::too_large(message).into());
            }
        }
        Ok(Self(elements.into_iter().filter(|element| !element.is_identity()).collect()))
    }

    /// Drops the elements that the model has lost since, to its pins and blocked squares.
    pub fn restrict(&mut self, grounder: &mut Grounder<'_>) -> Located<()> {
        if self.0.is_empty() {
            return Ok(());
        }
        let facts = Facts::of(&grounder.model, &mut grounder.eval.budget)?;
        let inequalities = Inequalities::of(&grounder.model, &facts, &mut grounder.eval.budget)?;
        for element in std::mem::take(&mut self.0) {
            if proof::find_upset(&inequalities, &element, &grounder.eval.budget.control)?.is_none() {
                self.0.push(element);
            }
        }
        Ok(())
    }

    /// Keeps of each orbit the solution whose facts are lexicographically greatest (Crawford,
    /// Ginsberg, Luks and Roy, 1996).
    pub fn keep_leaders(&self, grounder: &mut Grounder<'_>) -> Located<()> {
        if self.0.is_empty() {
            return Ok(());
        }
        let lits = facts::shown_literals(grounder)?;
        self.0.iter().try_for_each(|element| require_ordered(&element.deciding_pairs(&lits), grounder))
    }
}

/// At the first pair that differs, the first literal is the true one.
fn require_ordered(pairs: &[(Lit, Lit)], grounder: &mut Grounder<'_>) -> Located<()> {
    // False if all earlier pairs are equal; at the first pair they always are.
    let mut decided = None;
    for (position, &(own, image)) in pairs.iter().enumerate() {
        let is_last = position + 1 == pairs.len();
        let next = if is_last { None } else { Some(!grounder.model.variables.fresh()?) };
        let onward = next.into_iter().flat_map(|next| [[own, !next], [!image, !next]]);
        for pair in std::iter::once([own, !image]).chain(onward) {
            let clause: Vec<Lit> = decided.into_iter().chain(pair).collect();
            grounder.keep(LABEL, Constraint::Clause(&clause))?;
        }
        decided = next;
    }
    Ok(())
}
