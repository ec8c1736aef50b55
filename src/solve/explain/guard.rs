//! Makes constraints conditional on selector literals.
//!
//! It is done on the model, not on its clauses, since lowering lets each constraint rely on the others.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::error::Result;
use crate::model::{Builder, Comparison, Condition, Constraint, Edge, Int, Label, Lit, Relation, Sum, Term};

/// An `all_different` whose integers have more values than this in all is stated pair by pair.
const LISTED_VALUES: u64 = 100_000;

/// Adds `constraint`, to hold only while `selector` is true.
pub(super) fn add(
    builder: &mut Builder,
    label: Label<'_>,
    constraint: Constraint<'_>,
    selector: Lit,
) -> Result<()> {
    match constraint {
        Constraint::Clause(lits) => builder.keep(label, Constraint::Clause(&[lits, &[!selector]].concat())),
        Constraint::Count { lits, relation, bound } => {
            let terms: &Vec<Term> = &lits.iter().map(|&lit| (1, lit.into())).collect();
            builder.keep(label, Constraint::Linear { terms, relation, bound, when: Some(selector) })
        }
        Constraint::Linear { terms, relation, bound, when } => {
            let when = Some(both(builder, selector, when)?);
            builder.keep(label, Constraint::Linear { terms, relation, bound, when })
        }
        Constraint::Differs { terms, value, when } => {
            let when = Some(both(builder, selector, when)?);
            builder.keep(label, Constraint::Differs { terms, value, when })
        }
        Constraint::AllDifferent(shifted) => all_different(builder, label, shifted, selector),
        Constraint::Atom(atom) => {
            let claim = builder.atom(atom.int, atom.claim)?;
            let agree = builder.equivalence(claim.into(), atom.lit.into())?;
            builder.post(label, &[!selector], agree)
        }
        Constraint::Within(int, values) => {
            let is_within = builder.member(&Sum::of(int), values)?;
            builder.post(label, &[!selector], is_within)
        }
        Constraint::Global(_) | Constraint::Defined(_) => unreachable!("the model is decomposed"),
        Constraint::OneCycle(edges) => one_cycle(builder, label, edges, selector),
    }
}

/// A literal that is true if `selector` and `when` are.
fn both(builder: &mut Builder, selector: Lit, when: Option<Lit>) -> Result<Lit> {
    let Some(when) = when else { return Ok(selector) };
    Ok(!builder.implying_literal(Condition::any([(!selector).into(), (!when).into()]))?)
}

/// At most one integer takes each value. A permutation takes them all, which spares the solver a count.
fn all_different(
    builder: &mut Builder,
    label: Label<'_>,
    shifted: &[(Int, i64)],
    selector: Lit,
) -> Result<()> {
    let sums = shifted.iter().map(|&(int, constant)| Sum { constant, ..Sum::of(int) }).collect_vec();
    let listed = shifted.iter().map(|&(int, _)| builder.values(int).len()).fold(0, u64::saturating_add);
    if sums.len() == 2 || listed > LISTED_VALUES {
        return sums.iter().array_combinations().try_for_each(|[a, b]| {
            let differ = builder.compare(a, Comparison::Unequal, b)?;
            builder.post(label, &[!selector], differ)
        });
    }
    let mut takers = BTreeMap::<i64, Vec<Lit>>::new();
    for sum in &sums {
        for value in builder.reach(sum)?.iter() {
            let takes = builder.has_value(sum, value)?;
            takers.entry(value).or_default().push(builder.literal(takes)?);
        }
    }
    if takers.len() < sums.len() {
        return builder.keep(label, Constraint::Clause(&[!selector]));
    }
    let relation = if takers.len() == sums.len() { Relation::Exactly } else { Relation::AtMost };
    takers
        .values()
        .try_for_each(|lits| add(builder, label, Constraint::Count { lits, relation, bound: 1 }, selector))
}

/// Without the selector every node loops, so each still has one edge in and one out.
fn one_cycle(builder: &mut Builder, label: Label<'_>, edges: &[Edge], selector: Lit) -> Result<()> {
    let nodes = edges.iter().map(|edge| edge.from.max(edge.to) + 1).max().unwrap_or(0);
    let mut taken: BTreeMap<_, _> =
        (0..nodes).map(|node| ((node, node), Condition::from(!selector))).collect();
    for &Edge { from, to, lit } in edges {
        let join = if from == to { Condition::any } else { Condition::all };
        taken.insert((from, to), join([lit.into(), selector.signed(from != to).into()]));
    }
    let edges =
        taken.into_iter().map(|((from, to), taken)| Ok(Edge { from, to, lit: builder.literal(taken)? }));
    let edges = edges.collect::<Result<Vec<_>>>()?;
    builder.keep(label, Constraint::OneCycle(&edges))
}
