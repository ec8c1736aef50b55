//! Puts each constraint in its normal form, under what is known.
//!
//! No rule then mentions a fixed variable or one twice, none is always true, and each is of the simplest kind that
//! can say it: a comparison of one integer is an atom, a sum of equal weights is a count, and so on. Equal atoms
//! are one literal.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::state::{DEFINITION, State, Tag};
use super::{Halt, Pass};
use crate::limits::MAGNITUDE;
use crate::model::{
    Atom, Bit, Claim, Edge, Int, IntSet, Lit, Operand, Relation, Rule, Sum, Term, counted, fit, reduce,
};

struct Rewriter<'s, 'm> {
    state: &'s mut State<'m>,
    tag: Tag,
    atoms: FxHashMap<(Int, Claim), Lit>,
    /// The other way round, by variable.
    meanings: FxHashMap<usize, Atom>,
}

/// Rewrites the rules whose variables have changed.
pub(super) fn rewrite(state: &mut State<'_>) -> Pass {
    let (booleans, mut has_changed) = (state.booleans(), vec![false; state.slots()]);
    std::mem::take(&mut state.facts.news)
        .into_iter()
        .for_each(|variable| has_changed[state.slot(variable)] = true);
    state.is_stale = false;
    state.cost = state.resolved(&state.cost.clone())?;
    let mut rules = std::mem::take(&mut state.rules);
    let atoms = rules.extract_if(.., |(_, rule)| matches!(rule, Rule::Atom(_))).collect_vec();
    let mut rewriter =
        Rewriter { state, tag: DEFINITION, atoms: FxHashMap::default(), meanings: FxHashMap::default() };
    for (position, (tag, rule)) in atoms.into_iter().chain(rules).enumerate() {
        rewriter.state.poll(position)?;
        let (mut mentions, mut is_affected) = (0, matches!(rule, Rule::Atom(_)));
        rule.as_constraint().for_each_operand(|operand| {
            mentions += 1;
            is_affected |= match operand {
                Operand::Lit(lit) => has_changed[lit.index()],
                Operand::Int(int) => has_changed[booleans + int.0 as usize],
            };
        });
        rewriter.tag = tag;
        if is_affected || mentions == 0 { rewriter.rule(rule)? } else { rewriter.keep(rule) }
    }
    Ok(())
}

/// Rewrites until no rule mentions a variable that was replaced. What it finds on the way stays news.
pub(super) fn refresh(state: &mut State<'_>) -> Pass {
    let mut news = Vec::new();
    while state.is_stale {
        news.extend(state.facts.news.clone());
        rewrite(state)?;
    }
    for variable in news {
        let standing = state.resolved(&Sum::of(variable))?.terms;
        state.facts.news.extend(standing.into_iter().map(|term| term.1));
    }
    Ok(())
}

impl Rewriter<'_, '_> {
    fn keep(&mut self, rule: Rule) {
        self.state.rules.push((self.tag, rule));
    }

    fn rule(&mut self, rule: Rule) -> Pass {
        match rule {
            Rule::Clause(lits) => self.clause(lits.into_iter().map(Bit::Lit)),
            Rule::Count { lits, relation, bound } => {
                self.linear(lits.into_iter().map(|lit| (1, lit.into())).collect(), relation, bound, None)
            }
            Rule::Linear { terms, relation, bound, when } => self.linear(terms, relation, bound, when),
            Rule::Differs { terms, value, when } => self.differs(terms, value, when),
            Rule::AllDifferent(shifted) => self.all_different(&shifted),
            Rule::Atom(atom) => self.atom(atom),
            Rule::Within(..) => unreachable!("domains are facts"),
            Rule::Global(global) => {
                let global = global.try_map(&mut |sum| self.state.resolved(sum))?;
                match global.try_map(&mut |sum| sum.as_constant().ok_or(())) {
                    Ok(fixed) => self.clause([Bit::Constant(fixed.holds())])?,
                    Err(()) => self.keep(Rule::Global(global.into())),
                }
                Ok(())
            }
            Rule::Defined(definition) => {
                let definition = definition.try_map(&mut |sum| self.state.resolved(sum))?;
                let Some(value) = definition.function.as_sum() else {
                    self.keep(Rule::Defined(definition));
                    return Ok(());
                };
                let Sum { terms, constant } = value.plus(-1, &definition.result)?;
                self.linear(terms, Relation::Exactly, -constant, None)
            }
            Rule::OneCycle(edges) => {
                let rooted = edges
                    .into_iter()
                    .map(|edge| Edge { lit: self.state.root(edge.lit), ..edge })
                    .collect_vec();
                let open = rooted
                    .into_iter()
                    .filter(|edge| self.state.facts.value(edge.lit) != Some(false))
                    .collect_vec();
                if !open.is_empty() {
                    self.keep(Rule::OneCycle(open));
                }
                Ok(())
            }
        }
    }

    fn clause(&mut self, bits: impl IntoIterator<Item = Bit>) -> Pass {
        let mut lits = Vec::new();
        for bit in bits {
            match if let Bit::Lit(lit) = bit { self.state.bit(lit) } else { bit } {
                Bit::Constant(true) => return Ok(()),
                Bit::Constant(false) => {}
                Bit::Lit(lit) => lits.push(lit),
            }
        }
        lits.sort_unstable_by_key(|&lit| (lit.index(), lit));
        lits.dedup();
        if lits.windows(2).any(|pair| pair[0] == !pair[1]) {
            return Ok(());
        }
        match lits[..] {
            [] => Err(Halt::Contradiction),
            [unit] => self.state.facts.fix(unit),
            _ if let Some((int, excluded)) = self.excluded_by(&lits) => {
                self.state.facts.remove(int, &excluded)
            }
            _ => {
                self.keep(Rule::Clause(lits));
                Ok(())
            }
        }
    }

    /// The values that break a clause, if all its literals are about one integer.
    fn excluded_by(&self, lits: &[Lit]) -> Option<(Int, IntSet)> {
        let int = lits
            .iter()
            .map(|lit| self.meanings.get(&lit.index()).map(|atom| atom.int))
            .all_equal_value()
            .ok()??;
        let values = self.state.facts.values(int);
        let allowed = lits.iter().flat_map(|&lit| {
            let atom = self.meanings[&lit.index()];
            let allowed =
                if atom.lit == lit { atom.claim.values() } else { values.difference(&atom.claim.values()) };
            allowed.intersection(values).runs().collect_vec()
        });
        Some((int, values.difference(&IntSet::of_runs(allowed))))
    }

    fn atom(&mut self, Atom { int, claim, lit }: Atom) -> Pass {
        let Sum { terms, constant } = self.state.resolved(&Sum::of(int))?;
        let (relation, bound) = match claim {
            Claim::Equals(value) => (Relation::Exactly, value),
            Claim::AtLeast(bound) => (Relation::AtLeast, bound),
        };
        let bit = self.compare_short(
            terms.first().copied(),
            relation,
            i128::from(bound) - i128::from(constant),
            Some(lit),
        )?;
        self.state.equate(lit.into(), bit)
    }

    /// A comparison of at most one term as a bit. If that takes a new atom, its literal is `own` if one is given.
    fn compare_short(
        &mut self,
        term: Option<Term>,
        relation: Relation,
        bound: i128,
        own: Option<Lit>,
    ) -> Pass<Bit> {
        let (factor, int) = match term {
            None => return Ok(Bit::Constant(relation.holds(0, bound))),
            Some((factor, Operand::Lit(lit))) => {
                let [if_false, if_true] = [0, factor].map(|value| relation.holds(value.into(), bound));
                return Ok(if if_false == if_true {
                    Bit::Constant(if_true)
                } else {
                    lit.signed(if_true).into()
                });
            }
            Some((factor, Operand::Int(int))) => (factor, int),
        };
        let Some((relation, bound)) = reduce(&mut [(factor, int.into())], relation, bound) else {
            return Ok(Bit::FALSE);
        };
        let bound = bound.clamp((-2 * MAGNITUDE).into(), (2 * MAGNITUDE).into()) as i64;
        let (claim, sign) = match relation {
            Relation::Exactly => (Claim::Equals(bound), true),
            Relation::AtLeast => (Claim::AtLeast(bound), true),
            Relation::AtMost => (Claim::AtLeast(bound + 1), false),
        };
        if let Some(holds) = self.state.facts.decides(int, claim) {
            return Ok(Bit::Constant(holds == sign));
        }
        let (claim, is_same) = canonical(claim, self.state.facts.values(int));
        let sign = sign == is_same;
        if let Some(&known) = self.atoms.get(&(int, claim)) {
            return Ok(known.signed(sign).into());
        }
        let lit = match own.map(|own| self.state.bit(own.signed(sign))) {
            Some(Bit::Lit(lit)) => lit,
            Some(Bit::Constant(holds)) => {
                return self.state.facts.assert(int, claim, holds).map(|()| Bit::Constant(holds == sign));
            }
            None => self.state.fresh()?,
        };
        let atom = Atom { int, claim, lit };
        self.atoms.insert((int, claim), lit);
        self.meanings.insert(lit.index(), atom);
        self.state.rules.push((DEFINITION, Rule::Atom(atom)));
        Ok(lit.signed(sign).into())
    }

    /// The condition, unless it is false, and the terms with the constant that they leave.
    fn resolve(&mut self, terms: Vec<Term>, when: Option<Lit>) -> Pass<Option<(Option<Lit>, Sum)>> {
        let when = match when.map_or(Bit::TRUE, |when| self.state.bit(when)) {
            Bit::Constant(false) => return Ok(None),
            Bit::Constant(true) => None,
            Bit::Lit(lit) => Some(lit),
        };
        Ok(Some((when, self.state.resolved(&Sum { terms, constant: 0 })?)))
    }

    fn linear(&mut self, terms: Vec<Term>, relation: Relation, bound: i64, when: Option<Lit>) -> Pass {
        let Some((when, Sum { mut terms, constant })) = self.resolve(terms, when)? else { return Ok(()) };
        let unless = !Bit::from(when);
        let Some((relation, bound)) = reduce(&mut terms, relation, i128::from(bound) - i128::from(constant))
        else {
            return self.clause([unless]);
        };
        let (least, most) = self.state.facts.range(&terms);
        let relation = match relation {
            _ if relation.holds(least, bound) && relation.holds(most, bound) => return Ok(()),
            _ if relation.bounds_above() && bound < least || relation.bounds_below() && bound > most => {
                return self.clause([unless]);
            }
            Relation::Exactly if bound == least => Relation::AtMost,
            Relation::Exactly if bound == most => Relation::AtLeast,
            _ => relation,
        };
        match (&terms[..], when) {
            (&[term], None) => super::propagate::narrow(
                &Rule::Linear { terms: vec![term], relation, bound: fit(bound)?, when },
                &mut self.state.facts,
            ),
            (&[term], _) => {
                let holds = self.compare_short(Some(term), relation, bound, None)?;
                self.clause([unless, holds])
            }
            (&[(weight, Operand::Lit(lit)), term], _) => [false, true].into_iter().try_for_each(|case| {
                let holds = self.compare_short(
                    Some(term),
                    relation,
                    bound - i128::from(weight * i64::from(case)),
                    None,
                )?;
                self.clause([unless, lit.signed(!case).into(), holds])
            }),
            ([.., (_, Operand::Lit(_))], _) => self.pseudo_boolean(terms, relation, fit(bound)?, when),
            // A literal that can switch the whole constraint off is its condition, written with a big M.
            ([(weight, Operand::Lit(lit)), rest @ ..], None)
                if let Some(off) = self.switch(*weight, rest, relation, bound) =>
            {
                let bound = fit(bound - i128::from(weight * i64::from(!off)))?;
                self.linear(rest.to_vec(), relation, bound, Some(lit.signed(!off)))
            }
            _ => {
                self.keep(Rule::Linear { terms, relation, bound: fit(bound)?, when });
                Ok(())
            }
        }
    }

    /// The value of a literal of this `weight` for which an inequality holds whatever the `rest`, all integers, are.
    fn switch(&self, weight: i64, rest: &[Term], relation: Relation, bound: i128) -> Option<bool> {
        let (least, most) = self.state.facts.range(rest);
        let is_off = |&case: &bool| {
            [least, most].iter().all(|end| relation.holds(end + i128::from(weight * i64::from(case)), bound))
        };
        [false, true].into_iter().find(is_off).filter(|_| matches!(rest, [(_, Operand::Int(_)), ..]))
    }

    /// The weights are positive.
    fn pseudo_boolean(
        &mut self,
        mut terms: Vec<Term>,
        relation: Relation,
        bound: i64,
        when: Option<Lit>,
    ) -> Pass {
        if relation != Relation::Exactly {
            // Any weight that meets the need alone is as good as one that just does.
            let total = fit(terms.iter().map(|term| i128::from(term.0)).sum())?;
            let need = if relation == Relation::AtLeast { bound } else { total - bound };
            let cut: i64 = terms.iter().map(|term| (term.0 - need).max(0)).sum();
            if cut > 0 {
                terms.iter_mut().for_each(|term| term.0 = term.0.min(need));
                return self.linear(
                    terms,
                    relation,
                    if relation == Relation::AtLeast { bound } else { bound - cut },
                    when,
                );
            }
        }
        let Some(lits) = counted(&terms) else {
            self.keep(Rule::Linear { terms, relation, bound, when });
            return Ok(());
        };
        let (len, unless) = (lits.len() as i64, !Bit::from(when));
        // Whichever of the true and the false literals are fewer are the ones that are counted.
        let (lits, relation, bound) = if 2 * bound > len {
            (lits.into_iter().map(|lit| !lit).collect(), relation.reversed(), len - bound)
        } else {
            (lits, relation, bound)
        };
        match (relation, bound, when) {
            (Relation::AtMost, 0, _) => {
                lits.into_iter().try_for_each(|lit| self.clause([unless, (!lit).into()]))
            }
            (Relation::AtLeast, 1, _) => self.clause(lits.into_iter().map(Bit::Lit).chain([unless])),
            (_, _, None) => {
                self.keep(Rule::Count { lits, relation, bound });
                Ok(())
            }
            _ => {
                self.keep(Rule::Linear {
                    terms: lits.into_iter().map(|lit| (1, lit.into())).collect(),
                    relation,
                    bound,
                    when,
                });
                Ok(())
            }
        }
    }

    fn differs(&mut self, terms: Vec<Term>, value: i64, when: Option<Lit>) -> Pass {
        let Some((when, Sum { mut terms, constant })) = self.resolve(terms, when)? else { return Ok(()) };
        let Some((_, value)) =
            reduce(&mut terms, Relation::Exactly, i128::from(value) - i128::from(constant))
        else {
            return Ok(());
        };
        let (least, most) = self.state.facts.range(&terms);
        if !(least..=most).contains(&value) {
            return Ok(());
        }
        let (unless, wide, value) = (!Bit::from(when), value, fit(value)?);
        match (&terms[..], when) {
            _ if wide == least => self.linear(terms, Relation::AtLeast, value + 1, when),
            _ if wide == most => self.linear(terms, Relation::AtMost, value - 1, when),
            (&[term], _) => {
                let is_hit = self.compare_short(Some(term), Relation::Exactly, wide, None)?;
                self.clause([unless, !is_hit])
            }
            (&[(weight, Operand::Lit(lit)), term], _) => [false, true].into_iter().try_for_each(|case| {
                let is_hit = self.compare_short(
                    Some(term),
                    Relation::Exactly,
                    wide - i128::from(weight * i64::from(case)),
                    None,
                )?;
                self.clause([unless, lit.signed(!case).into(), !is_hit])
            }),
            (&[(sign @ (1 | -1), Operand::Int(a)), (other, Operand::Int(b))], None) if other == -sign => {
                self.all_different(&[(a, 0), (b, sign * value)])
            }
            _ => {
                self.keep(Rule::Differs { terms, value, when });
                Ok(())
            }
        }
    }

    fn all_different(&mut self, shifted: &[(Int, i64)]) -> Pass {
        let (mut open, mut taken) = (Vec::new(), Vec::new());
        for &(int, offset) in shifted {
            let sum = self.state.resolved(&Sum { constant: offset, ..Sum::of(int) })?;
            match (sum.as_shifted(), sum.as_constant()) {
                (Some(shifted), _) => open.push(shifted),
                (_, Some(value)) => taken.push(value),
                _ if shifted.len() == 2 => {
                    let terms = vec![(1, shifted[0].0.into()), (-1, shifted[1].0.into())];
                    return self.differs(terms, shifted[1].1 - shifted[0].1, None);
                }
                _ => unreachable!("only a shifted copy replaces an integer that must differ from several"),
            }
        }
        if !taken.iter().all_unique() || !open.iter().all_unique() {
            return Err(Halt::Contradiction);
        }
        let taken = IntSet::from_iter(taken);
        for &(int, offset) in open.iter().filter(|_| !taken.is_empty()) {
            self.state.facts.remove(int, &taken.shifted(-offset))?;
        }
        let values = |(int, offset)| self.state.facts.values(int).shifted(offset);
        match open[..] {
            [] | [_] => {}
            [a, b] if a.0 == b.0 || values(a).intersection(&values(b)).is_empty() => {}
            _ => self.keep(Rule::AllDifferent(open)),
        }
        Ok(())
    }
}

/// One spelling for all the claims that are true of the same `values`, or of the others. It is open.
fn canonical(claim: Claim, values: &IntSet) -> (Claim, bool) {
    let (min, max) = values.bounds();
    let second = values.ceiling(min + 1).unwrap_or(max);
    match claim {
        Claim::Equals(value) if value == min && second == max => (Claim::Equals(max), false),
        Claim::Equals(_) => (claim, true),
        Claim::AtLeast(bound) => match values.ceiling(bound).unwrap_or(max) {
            least if least == max => (Claim::Equals(max), true),
            least if least == second => (Claim::Equals(min), false),
            least => (Claim::AtLeast(least), true),
        },
    }
}
