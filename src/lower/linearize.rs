//! A model to one with only clauses, counts and linear constraints.
//!
//! An integer is cut into segments at its gaps and wherever an atom or a constraint tells its values apart. Each
//! segment gets an indicator, and the rows that tie them to the integer describe its convex hull.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::domains::Domains;
use crate::error::Result;
use crate::model::different;
use crate::model::{Atom, Claim, Constraint, Int, IntSet, Label, Lit, Model, Relation, Sum, Term};

/// An integer with up to this many values has an indicator for each if it must differ from another.
const FEW_VALUES: u64 = 64;

pub(super) struct Linearizer<'d> {
    pub model: Model,
    /// The indicators that say an integer has a value, the model's own among them.
    pub indicators: FxHashMap<(Int, i64), Lit>,
    domains: &'d Domains,
}

/// The least and the greatest value of a segment, and its indicator.
type Segment = (i64, i64, Lit);

impl<'d> Linearizer<'d> {
    /// `None` if `model` is linear as it is. Cycles are left out.
    pub fn of(model: &Model, domains: &'d Domains) -> Result<Option<Self>> {
        if model.is_propositional() {
            return Ok(None);
        }
        let (mut is_linear, mut by_value) = (true, vec![false; model.variables.integers() as usize]);
        model.replay(&mut |_, constraint| {
            is_linear &= matches!(
                constraint,
                Constraint::Clause(_) | Constraint::Count { .. } | Constraint::Linear { .. }
            );
            if let Constraint::AllDifferent(shifted) = constraint
                && is_narrow(shifted, domains)
            {
                shifted.iter().for_each(|(int, _)| by_value[int.0 as usize] = true);
            }
            Ok(())
        })?;
        if is_linear {
            return Ok(None);
        }
        let mut linearizer =
            Self { model: model.without_constraints(), indicators: FxHashMap::default(), domains };
        if domains.is_contradictory {
            linearizer.model.add(Label::DEFINITION, Constraint::Clause(&[]))?;
        }
        domains.integers().try_for_each(|int| linearizer.define(int, by_value[int.0 as usize]))?;
        model.replay(&mut |label, constraint| {
            linearizer.add(label, constraint).map_err(|error| error.in_constraint(label.name))
        })?;
        Ok(Some(linearizer))
    }

    fn add(&mut self, label: Label<'_>, constraint: Constraint<'_>) -> Result<()> {
        match constraint {
            Constraint::Clause(_) | Constraint::Count { .. } | Constraint::Linear { .. } => {
                self.model.add(label, constraint)
            }
            Constraint::Global(_) | Constraint::Defined(_) => unreachable!("the model is decomposed"),
            Constraint::Atom(_) | Constraint::Within(..) | Constraint::OneCycle(_) => Ok(()),
            Constraint::AllDifferent(shifted) if is_narrow(shifted, self.domains) => {
                different::for_each_value(shifted, &self.domains.values, |takers, relation| {
                    let lits =
                        &takers.iter().filter_map(|taker| self.indicators.get(taker).copied()).collect_vec();
                    // An integer with one value has no indicator.
                    let bound = 1 - (takers.len() - lits.len()) as i64;
                    // The row is named after the value that it is about.
                    let taken = takers.first().and_then(|&(taker, value)| {
                        shifted.iter().find(|(int, _)| *int == taker).map(|(_, offset)| value + offset)
                    });
                    let index = &[label.index, taken.as_slice()].concat();
                    self.model.add(Label { index, ..label }, Constraint::Count { lits, relation, bound })
                })
            }
            Constraint::AllDifferent(shifted) => {
                different::for_each_pair(shifted, |pair| self.add(label, pair))
            }
            Constraint::Differs { terms, value, when } => {
                let below = self.model.variables.fresh()?;
                let above = if when.is_some() { self.model.variables.fresh()? } else { !below };
                when.map_or(Ok(()), |when| {
                    self.model.add(label, Constraint::Clause(&[!when, below, above]))
                })?;
                self.model.add(
                    label,
                    Constraint::Linear {
                        terms,
                        relation: Relation::AtMost,
                        bound: value - 1,
                        when: Some(below),
                    },
                )?;
                self.model.add(
                    label,
                    Constraint::Linear {
                        terms,
                        relation: Relation::AtLeast,
                        bound: value + 1,
                        when: Some(above),
                    },
                )
            }
        }
    }

    fn define(&mut self, int: Int, by_value: bool) -> Result<()> {
        let (values, atoms) = (self.domains.values(int), self.domains.atoms(int));
        let segments = self.segments(int, by_value)?;
        let (min, max) = values.bounds();
        if segments.len() > 2 {
            let lits = &segments.iter().map(|segment| segment.2).collect_vec();
            self.model
                .add(Label::DEFINITION, Constraint::Count { lits, relation: Relation::Exactly, bound: 1 })?;
        }
        if !segments.is_empty() {
            let is_exact = segments.iter().all(|segment| segment.0 == segment.1);
            let above_min = |end: fn(&Segment) -> i64| {
                segments.iter().map(move |segment| (min - end(segment), segment.2.into()))
            };
            let relation = if is_exact { Relation::Exactly } else { Relation::AtLeast };
            self.row(above_min(|segment| segment.0).chain([(1, int.into())]), relation, min)?;
            if !is_exact {
                self.row(above_min(|segment| segment.1).chain([(1, int.into())]), Relation::AtMost, min)?;
            }
        } else if (min, max) != self.model.variables.bounds(int.into()) {
            self.row([(1, int.into())], Relation::AtLeast, min)?;
            self.row([(1, int.into())], Relation::AtMost, max)?;
        }
        // A threshold is the next higher one plus the segments between them.
        let mut higher: Option<(i64, Lit)> = None;
        for &Atom { claim, lit, .. } in atoms.iter().sorted().rev() {
            let allowed = values.intersection(&claim.values());
            if allowed.is_empty() || allowed == *values {
                self.model.add(Label::DEFINITION, Constraint::Clause(&[lit.signed(!allowed.is_empty())]))?;
                continue;
            }
            let (first, last) = allowed.bounds();
            let next = if let Claim::AtLeast(_) = claim { higher.replace((first, lit)) } else { None };
            let between = &segments[segments.partition_point(|segment| segment.0 < first)..];
            let between =
                between.iter().take_while(|segment| segment.0 <= next.map_or(last, |next| next.0 - 1));
            let parts = between.map(|segment| segment.2).chain(next.map(|next| next.1));
            self.row(parts.map(|part| (1, part.into())).chain([(-1, lit.into())]), Relation::Exactly, 0)?;
        }
        Ok(())
    }

    /// None if the integer need not be cut.
    fn segments(&mut self, int: Int, by_value: bool) -> Result<Vec<Segment>> {
        let (values, atoms) = (self.domains.values(int), self.domains.atoms(int));
        let cuts = |atom: &Atom| match atom.claim {
            Claim::Equals(value) => [value, value.saturating_add(1)],
            Claim::AtLeast(bound) => [bound; 2],
        };
        let starts =
            values.runs().flat_map(|run| *run.start()..=if by_value { *run.end() } else { *run.start() });
        let starts = starts.chain(atoms.iter().flat_map(cuts)).filter(|&start| values.contains(start));
        let starts = starts.sorted_unstable().dedup().collect_vec();
        let own: FxHashMap<Claim, Lit> = atoms.iter().map(|atom| (atom.claim, atom.lit)).collect();
        let (mut segments, mut runs) = (Vec::<Segment>::new(), values.runs().peekable());
        for (position, &first) in starts.iter().enumerate().filter(|_| starts.len() > 1) {
            while runs.next_if(|run| *run.end() < first).is_some() {}
            let next = starts.get(position + 1);
            let last =
                runs.peek().map_or(first, |run| *run.end()).min(next.map_or(i64::MAX, |next| next - 1));
            let known = match (position, starts.len()) {
                (1, 2) => Some(!segments[0].2),
                _ if first == last && own.contains_key(&Claim::Equals(first)) => {
                    Some(own[&Claim::Equals(first)])
                }
                (0, _) => own.get(&Claim::AtLeast(starts[1])).map(|&lit| !lit),
                _ => own.get(&Claim::AtLeast(first)).copied().filter(|_| next.is_none()),
            };
            let lit = known.map_or_else(|| self.model.variables.fresh(), Ok)?;
            self.indicators.extend((first == last).then_some(((int, first), lit)));
            segments.push((first, last, lit));
        }
        Ok(segments)
    }

    fn row(&mut self, terms: impl IntoIterator<Item = Term>, relation: Relation, bound: i64) -> Result<()> {
        let Sum { terms, constant } = Sum { terms: terms.into_iter().collect(), constant: 0 }.merged()?;
        if terms.is_empty() && relation.holds(constant, bound) {
            return Ok(());
        }
        self.model.add(
            Label::DEFINITION,
            Constraint::Linear { terms: &terms, relation, bound: bound - constant, when: None },
        )
    }
}

fn is_narrow(shifted: &[(Int, i64)], domains: &Domains) -> bool {
    let is_small = |&(int, _): &(Int, i64)| IntSet::len(domains.values(int)) <= FEW_VALUES;
    shifted.iter().all(is_small) || different::is_narrow(shifted, &domains.values, FEW_VALUES)
}
