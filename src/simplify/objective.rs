//! The passes on the objective.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::propagate::{self, Watches};
use super::state::{DEFINITION, State};
use super::{Halt, Keep, Pass};
use crate::model::{Claim, Int, Lit, Operand, Relation, Rule, Sum, fit};

/// The most mentions of variables in a model whose bound is shaved, as each try may propagate through them all.
const SHAVED_SIZE: usize = 300_000;
/// Each name that is replaced leaves its bounds as rules on all the terms below it, so a running total would grow
/// quadratically.
const DEEPEST: u32 = 6;

/// Where an integer of the objective is there only to name a sum, puts the sum in its place. Cores and groups are
/// then found among its terms.
pub(super) fn substitute(state: &mut State<'_>, keep: Keep) -> Pass {
    let variables = &state.original.variables;
    let mut must_stay = FxHashSet::default();
    if keep == Keep::Solutions {
        for shown in variables.shown() {
            must_stay.extend(state.resolved(&Sum::of(shown))?.terms.into_iter().map(|term| term.1));
        }
    }
    let watches = Watches::of(state);
    let values: FxHashMap<Lit, Int> = state
        .rules
        .iter()
        .filter_map(|(_, rule)| match rule {
            Rule::Atom(atom) if matches!(atom.claim, Claim::Equals(_)) => Some((atom.lit, atom.int)),
            _ => None,
        })
        .collect();
    let mut spent = FxHashSet::default();
    let mut open = state.cost.terms.iter().map(|term| (term.1, 0)).collect_vec();
    while let Some((operand, depth)) = open.pop() {
        // A name that several sums use would be written out in each.
        let (Operand::Int(int), ..DEEPEST, rules @ ([_] | [_, _])) =
            (operand, depth, watches.rules_with(state.slot(operand)))
        else {
            continue;
        };
        let Ok(&position) = rules.iter().filter(|&rule| !spent.contains(rule)).exactly_one() else {
            continue;
        };
        let (tag, Rule::Linear { terms, relation: Relation::Exactly, bound, when: None }) =
            &state.rules[position as usize]
        else {
            continue;
        };
        let (own, rest): (Vec<_>, Vec<_>) = terms.iter().partition(|term| term.1 == operand);
        let ([(sign @ (1 | -1), _)], false) = (&own[..], must_stay.contains(&operand)) else { continue };
        let (tag, sum) = (*tag, Sum { terms: rest, constant: -bound }.times(-sign)?);
        let Some(rules) = domain_of(state, int, &sum, &values)? else { continue };
        spent.insert(position);
        open.extend(sum.terms.iter().map(|term| (term.1, depth + 1)));
        state.facts.news.extend(sum.terms.iter().map(|term| term.1));
        state.rules.extend(rules.into_iter().map(|rule| (tag, rule)));
        state.replace(int, sum);
    }
    let mut positions = 0..;
    state.rules.retain(|_| positions.next().is_some_and(|position| !spent.contains(&position)));
    super::rewrite::refresh(state)
}

/// Rules that keep `sum` among the values of `int`, if they are simple.
fn domain_of(
    state: &State<'_>,
    int: Int,
    sum: &Sum,
    value_lits: &FxHashMap<Lit, Int>,
) -> Pass<Option<Vec<Rule>>> {
    let values = state.facts.values(int);
    // The literals may be the values of an index, and the sum what a table has for it.
    let as_value = |&(weight, operand): &(i64, Operand)| match operand {
        Operand::Lit(lit) => {
            [lit, !lit].into_iter().find_map(|own| Some((*value_lits.get(&own)?, own, weight, own == lit)))
        }
        Operand::Int(_) => None,
    };
    if let Some(entries) = sum.terms.iter().map(as_value).collect::<Option<Vec<_>>>()
        && entries.iter().map(|entry| entry.0).all_equal()
    {
        let base = sum.constant + entries.iter().filter(|entry| !entry.3).map(|entry| entry.2).sum::<i64>();
        let is_excluded = |&&(_, _, weight, is_same): &&(Int, Lit, i64, bool)| {
            !values.contains(base + if is_same { weight } else { -weight })
        };
        let excluded = entries.iter().filter(is_excluded).map(|entry| Rule::Clause(vec![!entry.1]));
        let any =
            (!values.contains(base)).then(|| Rule::Clause(entries.iter().map(|entry| entry.1).collect()));
        return Ok(Some(excluded.chain(any).collect()));
    }
    let (min, max) = values.bounds();
    // Terms that cancel each other, as in `x - 5 * q`, would make a narrow objective wide, and its bound weak.
    let (least, most) = state.facts.range(&sum.terms);
    let (slack, is_minimised) =
        (i128::from(max - min) / 2, state.cost.terms.iter().all(|term| term.1 != int.into() || term.0 > 0));
    let excess = if is_minimised {
        i128::from(min - sum.constant) - least
    } else {
        most - i128::from(max - sum.constant)
    };
    if excess > slack
        || sum.terms.iter().map(|&term| state.facts.reach(term)).any(|(low, high)| high - low > 8 * slack + 8)
    {
        return Ok(None);
    }
    let side = |relation, end: i64| {
        Pass::Ok(Rule::Linear {
            terms: sum.terms.clone(),
            relation,
            bound: fit(i128::from(end) - i128::from(sum.constant))?,
            when: None,
        })
    };
    (!values.has_gaps())
        .then(|| Ok(vec![side(Relation::AtLeast, min)?, side(Relation::AtMost, max)?]))
        .transpose()
}

/// Where the objective is one integer, rules out by bisection the best values that propagation alone refutes.
pub(super) fn shave(state: &mut State<'_>) -> Pass {
    let [(factor, Operand::Int(int))] = state.cost.terms[..] else { return Ok(()) };
    let watches = Watches::of(state);
    if watches.mentions() > SHAVED_SIZE {
        return Ok(());
    }
    let term = (factor.signum(), int.into());
    let (mut least, mut unrefuted) = state.facts.reach(term);
    // Most bounds cannot be raised at all, which one try shows.
    let mut target = least;
    while least < unrefuted {
        state.control.proceed()?;
        let mut facts = state.facts.clone();
        facts.news.clear();
        match facts.cap(term, target).and_then(|()| watches.run(state, &mut facts)) {
            Err(Halt::Contradiction) => least = target + 1,
            result => unrefuted = result.map(|()| target)?,
        }
        target = least + (unrefuted - least) / 2;
    }
    state.facts.cap((-term.0, term.1), -least)
}

/// Propagates bounds on the cost, which it leaves to the solver to enforce.
pub(super) fn confine(state: &mut State<'_>, least: i64, most: Option<i64>) -> Pass {
    let (Sum { terms, constant }, before) = (state.cost.clone(), state.rules.len());
    for (relation, bound) in
        [(Relation::AtLeast, least)].into_iter().chain(most.map(|most| (Relation::AtMost, most)))
    {
        state.rules.push((
            DEFINITION,
            Rule::Linear { terms: terms.clone(), relation, bound: bound - constant, when: None },
        ));
    }
    propagate::propagate(state)?;
    state.rules.truncate(before);
    Ok(())
}
