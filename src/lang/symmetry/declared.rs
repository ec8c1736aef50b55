//! A `symmetry` statement as a permutation of facts.

use itertools::Itertools;

use super::facts::{Claim, Facts, Permutation};
use crate::lang::eval::Walk;
use crate::lang::ground::Grounder;
use crate::model::Operand;
use crate::syntax::{Fact, Located, Node, Symmetry};

/// Whatever the statement does not move stays where it is.
pub(super) fn permutation<'a>(
    symmetry: &'a Symmetry,
    facts: &Facts,
    grounder: &mut Grounder<'a>,
) -> Located<Permutation> {
    let mut images = vec![None; facts.shown];
    let mut walk = Walk::new(&symmetry.binders, &symmetry.moves);
    while let Some((from, to)) = walk.next(&mut grounder.eval)? {
        let (sources, targets) = (claims(from, facts, grounder)?, claims(to, facts, grounder)?);
        if sources.len() != targets.len() {
            return Err(grounder
                .eval
                .flaw(&to.subject, "the two sides of `->` have different numbers of values"));
        }
        grounder.eval.budget.spend(sources.len() as u64)?;
        for (source, target) in sources.into_iter().zip(targets) {
            let image = target.denied_if(source.is_denial());
            if *images[source.fact()].get_or_insert(image) != image {
                return Err(grounder.eval.flaw(&from.subject, "this is moved to two places"));
            }
        }
    }
    let images =
        images.into_iter().enumerate().map(|(fact, image)| image.unwrap_or(Claim::of(fact))).collect_vec();
    if !images.iter().map(|image| image.fact()).all_unique() {
        let name = &symmetry.name;
        return Err(symmetry.span.flaw(format!(
            "`{name}` moves two things to one place, or one to a place that it does not empty"
        )));
    }
    Ok(Permutation(images))
}

/// An integer without a value stands for each of its values in turn.
fn claims<'a>(fact: &'a Fact, facts: &Facts, grounder: &mut Grounder<'a>) -> Located<Vec<Claim>> {
    let Node::Variable(variable, indices) = &fact.subject.node else { unreachable!("the parser checks it") };
    match (grounder.element(&fact.subject, *variable, indices)?, &fact.value) {
        (Operand::Lit(lit), _) => Ok(vec![facts.literal(lit).denied_if(fact.negated)]),
        (Operand::Int(int), None) => Ok(facts.values(int).map(|(_, claim)| claim).collect()),
        (Operand::Int(int), Some(expr)) => {
            let value = grounder.eval.integer(expr)?;
            let claim = facts.value(int, value).map(|claim| vec![claim]);
            claim.ok_or_else(|| {
                grounder.eval.flaw(expr, format!("this is {value}, which the variable cannot be"))
            })
        }
    }
}
