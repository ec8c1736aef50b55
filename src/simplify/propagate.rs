//! Narrows domains and fixes literals until no constraint has more to say.

use std::collections::VecDeque;

use itertools::Itertools;

use super::facts::Facts;
use super::state::State;
use super::{Halt, Pass};
use crate::model::{Claim, Int, IntSet, Lit, Operand, Relation, Rule, Term};

/// Bounds can creep round a cycle for as many steps as they are wide, so a run looks at each rule only about
/// this many times,
const VISITS: usize = 20;
/// or at this many terms in all if that is more.
const LEAST_EFFORT: usize = 200_000;

/// For each variable, the rules that mention it.
pub(super) struct Watches {
    starts: Vec<usize>,
    rules: Vec<u32>,
    sizes: Vec<u32>,
}

pub(super) fn propagate(state: &mut State<'_>) -> Pass {
    if !state.facts.has_news() {
        return Ok(());
    }
    // What is found about a variable that has just been replaced would be lost.
    super::rewrite::refresh(state)?;
    let mut facts = std::mem::take(&mut state.facts);
    let result = Watches::of(state).run(state, &mut facts);
    state.facts = facts;
    result
}

impl Watches {
    pub fn of(state: &State<'_>) -> Self {
        let (mut starts, mut sizes) = (vec![0; state.slots() + 1], vec![0; state.rules.len()]);
        for ((_, rule), size) in state.rules.iter().zip(&mut sizes) {
            rule.as_constraint().for_each_operand(|operand| {
                starts[state.slot(operand)] += 1;
                *size += 1;
            });
        }
        (1..starts.len()).for_each(|slot| starts[slot] += starts[slot - 1]);
        let mut rules = vec![0; starts[state.slots()]];
        for (position, (_, rule)) in state.rules.iter().enumerate().rev() {
            rule.as_constraint().for_each_operand(|operand| {
                starts[state.slot(operand)] -= 1;
                rules[starts[state.slot(operand)]] = position as u32;
            });
        }
        Self { starts, rules, sizes }
    }

    pub fn mentions(&self) -> usize {
        self.rules.len()
    }

    pub fn rules_with(&self, slot: usize) -> &[u32] {
        &self.rules[self.starts[slot]..self.starts[slot + 1]]
    }

    /// Follows up the news of `facts`, which stand in for the state's own.
    pub fn run(&self, state: &State<'_>, facts: &mut Facts) -> Pass {
        let (mut queue, mut is_queued) = (VecDeque::new(), vec![false; state.rules.len()]);
        let (mut heard, mut effort) = (0, LEAST_EFFORT.max(VISITS * self.rules.len()) as i64);
        while effort > 0 {
            for &rule in
                facts.news[heard..].iter().flat_map(|&variable| self.rules_with(state.slot(variable)))
            {
                effort -= 1;
                if !std::mem::replace(&mut is_queued[rule as usize], true) {
                    queue.push_back(rule as usize);
                }
            }
            heard = facts.news.len();
            let Some(rule) = queue.pop_front() else { break };
            state.poll(rule)?;
            is_queued[rule] = false;
            effort -= i64::from(self.sizes[rule]);
            narrow(&state.rules[rule].1, facts)?;
        }
        Ok(())
    }
}

pub(super) fn narrow(rule: &Rule, facts: &mut Facts) -> Pass {
    match *rule {
        Rule::Clause(ref lits) => {
            match lits.iter().filter(|&&lit| facts.value(lit) != Some(false)).at_most_one() {
                Ok(None) => Err(Halt::Contradiction),
                Ok(Some(&last)) => facts.fix(last),
                Err(_) => Ok(()),
            }
        }
        Rule::Count { ref lits, relation, bound } => {
            linear(lits.iter().map(|&lit| (1, lit.into())), relation, bound, None, facts)
        }
        Rule::Linear { ref terms, relation, bound, when } => {
            linear(terms.iter().copied(), relation, bound, when, facts)
        }
        Rule::Differs { ref terms, value, when } => differs(terms, value, when, facts),
        Rule::AllDifferent(ref shifted) => all_different(shifted, facts),
        Rule::Atom(atom) => match (facts.value(atom.lit), facts.decides(atom.int, atom.claim)) {
            (Some(holds), _) => facts.assert(atom.int, atom.claim, holds),
            (None, Some(holds)) => facts.fix(atom.lit.signed(holds)),
            (None, None) => Ok(()),
        },
        Rule::Within(int, ref values) => facts.keep_only(int, values),
        // Whoever takes these whole propagates them too.
        Rule::OneCycle(_) | Rule::Global(_) | Rule::Defined(_) => Ok(()),
    }
}

fn linear(
    terms: impl Iterator<Item = Term> + Clone,
    relation: Relation,
    bound: i64,
    when: Option<Lit>,
    facts: &mut Facts,
) -> Pass {
    let holds = when.map_or(Some(true), |when| facts.value(when));
    let signs = [(1, relation.bounds_above()), (-1, relation.bounds_below())];
    for (sign, _) in signs.into_iter().filter(|&(_, is_bounded)| is_bounded && holds != Some(false)) {
        let terms = terms.clone().map(|(factor, operand)| (sign * factor, operand));
        let (least, widest) = terms
            .clone()
            .map(|term| facts.reach(term))
            .fold((0, 0), |(least, widest), (low, high)| (least + low, widest.max(high - low)));
        let slack = i128::from(sign * bound) - least;
        if slack < 0 {
            return facts.refute(when);
        } else if holds.is_some() && slack < widest {
            for term in terms {
                facts.cap(term, facts.reach(term).0 + slack)?;
            }
        }
    }
    Ok(())
}

fn differs(terms: &[Term], value: i64, when: Option<Lit>, facts: &mut Facts) -> Pass {
    let is_open = |term: &&Term| facts.reach(**term).0 < facts.reach(**term).1;
    match terms.iter().filter(is_open).at_most_one().map_err(drop) {
        Ok(None) if facts.range(terms).0 == value.into() => facts.refute(when),
        Ok(Some(&(factor, Operand::Int(int)))) if when.is_none_or(|when| facts.value(when) == Some(true)) => {
            let rest = i128::from(value) - facts.range(terms).0 + facts.reach((factor, int.into())).0;
            match i64::try_from(rest / i128::from(factor)) {
                Ok(hit) if rest % i128::from(factor) == 0 => facts.assert(int, Claim::Equals(hit), false),
                _ => Ok(()),
            }
        }
        _ => Ok(()),
    }
}

/// Takes each fixed value from the others, and counts the values that are left.
fn all_different(shifted: &[(Int, i64)], facts: &mut Facts) -> Pass {
    let taken =
        shifted.iter().filter_map(|&(int, offset)| Some(facts.values(int).single()? + offset)).collect_vec();
    let open = shifted.iter().filter(|(int, _)| facts.values(*int).single().is_none()).copied().collect_vec();
    let (count, taken) = (taken.len() as u64, IntSet::from_iter(taken));
    if taken.len() < count {
        return Err(Halt::Contradiction);
    }
    for &(int, offset) in open.iter().filter(|_| count > 0) {
        facts.remove(int, &taken.shifted(-offset))?;
    }
    if open.iter().all(|&(int, _)| facts.values(int).len() < open.len() as u64) {
        let runs = |&(int, offset): &(Int, i64)| {
            facts.values(int).runs().map(move |run| run.start() + offset..=run.end() + offset)
        };
        if IntSet::of_runs(open.iter().flat_map(runs)).len() < open.len() as u64 {
            return Err(Halt::Contradiction);
        }
    }
    Ok(())
}
