//! Linear constraints. Literals of which at most one is true count as one integer, which has tighter bounds.

use itertools::Itertools;
use lcg::{Bound, Shifted, Signed};

use super::Lowering;
use crate::error::Result;
use crate::lower::Addend;
use crate::model::{IntSet, Lit, Operand, Relation, Sum, Term};

/// Two integers that must differ do so value by value if one has no more values than this.
const FEW_VALUES: u64 = 64;

impl Lowering {
    pub(super) fn define_cost(&mut self, cost: &Sum) -> Result<()> {
        let (terms, constant) = self.grouped(&cost.terms, Relation::AtMost)?;
        let mut terms = terms
            .into_iter()
            .map(|(factor, of)| (factor.abs(), if factor < 0 { -of } else { of }))
            .collect_vec();
        self.cost_terms = (terms.clone(), cost.constant + constant);
        let ceiling = match terms[..] {
            [] => Signed::ZERO,
            [(1, only)] => only,
            _ => {
                let (min, max) = self.range(&terms, 0);
                let ceiling = self.variable(&IntSet::range(min, max))?;
                terms.push((-1, ceiling));
                self.solver.inequality(&terms, 0, Bound::TRUE);
                ceiling
            }
        };
        self.cost = ceiling + self.cost_terms.1;
        Ok(())
    }

    pub(super) fn linear(
        &mut self,
        terms: &[Term],
        relation: Relation,
        bound: i64,
        when: Bound,
    ) -> Result<()> {
        let (terms, constant) = self.grouped(terms, relation)?;
        let bound = bound - constant;
        match (relation, &terms[..]) {
            (Relation::Exactly, &[(factor, of)]) if when != Bound::TRUE && self.solver.has_equalities(of) => {
                let is_equal =
                    if bound % factor == 0 { self.equals(of, bound / factor) } else { Bound::FALSE };
                self.solver.clause(&[!when, is_equal]);
            }
            _ => self.compare(&terms, relation, bound, when),
        }
        Ok(())
    }

    pub(super) fn compare(&mut self, terms: &[(i64, Signed)], relation: Relation, bound: i64, when: Bound) {
        if relation.bounds_above() {
            self.solver.inequality(terms, bound, when);
        }
        if relation.bounds_below() {
            self.solver.inequality(
                &terms.iter().map(|&(factor, of)| (factor, -of)).collect_vec(),
                -bound,
                when,
            );
        }
    }

    /// Without groups, since it may be what makes one.
    pub(super) fn count(&mut self, bounds: &[Bound], relation: Relation, count: i64) {
        if relation.bounds_above() {
            self.at_most(bounds, count);
        }
        if relation.bounds_below() {
            self.at_most(&bounds.iter().map(|&bound| !bound).collect_vec(), bounds.len() as i64 - count);
        }
    }

    fn at_most(&mut self, bounds: &[Bound], count: i64) {
        if count + 1 == bounds.len() as i64 {
            self.solver.clause(&bounds.iter().map(|&bound| !bound).collect_vec());
        } else if count == 1 {
            self.solver.at_most_one(bounds);
        } else {
            let terms = bounds.iter().map(|&bound| self.indicator(bound)).collect_vec();
            let most = count - terms.iter().map(|term| term.offset).sum::<i64>();
            self.solver.inequality(&terms.iter().map(|term| (1, term.of)).collect_vec(), most, Bound::TRUE);
        }
    }

    pub(super) fn differs(&mut self, terms: &[Term], value: i64, when: Bound) -> Result<()> {
        let (mut terms, constant) = self.grouped(terms, Relation::Exactly)?;
        let value = value - constant;
        terms.sort_by_cached_key(|term| self.values(term.1.into()).len());
        if terms.len() == 1 {
            terms.insert(0, (1, Signed::ZERO));
        }
        if let [(a, x), (b, y)] = terms[..]
            && self.values(x.into()).len() <= FEW_VALUES
        {
            for own in self.values(x.into()).iter().filter(|own| (value - a * own) % b == 0) {
                let hit = self.equals(y, (value - a * own) / b);
                if hit != Bound::FALSE {
                    let clause = [!when, !hit, !self.equals(x, own)];
                    self.solver.clause(&clause);
                }
            }
            return Ok(());
        }
        let below = self.solver.boolean();
        let above = if when == Bound::TRUE { !below } else { self.solver.boolean() };
        self.solver.clause(&[!when, below, above]);
        self.compare(&terms, Relation::AtMost, value - 1, below);
        self.compare(&terms, Relation::AtLeast, value + 1, above);
        Ok(())
    }

    pub(super) fn range(&self, terms: &[(i64, Signed)], constant: i64) -> (i64, i64) {
        let trail = self.solver.trail();
        terms.iter().fold((constant, constant), |(min, max), &(factor, of)| {
            let (a, b) = (factor * trail.root(of), -factor * trail.root(-of));
            (min + a.min(b), max + a.max(b))
        })
    }

    /// `terms` over the solver's variables, and a constant, for a comparison by `relation`.
    pub(super) fn grouped(
        &mut self,
        terms: &[Term],
        relation: Relation,
    ) -> Result<(Vec<(i64, Signed)>, i64)> {
        let Sum { terms, mut constant } = Sum { terms: terms.to_vec(), constant: 0 }.merged()?;
        let mut shifted: Vec<(i64, Shifted)> = Vec::with_capacity(terms.len());
        if terms.iter().filter(|term| matches!(term.1, Operand::Lit(_))).count() < 2 {
            shifted.extend(terms.iter().map(|&(factor, operand)| (factor, self.operand(operand))));
        } else {
            let partition = self.groups.partition(&terms, &[]);
            constant += partition.constant;
            for addend in partition.addends {
                match addend {
                    Addend::Int(factor, int) => shifted.push((factor, self.operand(int.into()))),
                    Addend::Group { members, is_total } if is_total || tightens(&members, relation) => {
                        shifted.push((1, self.weight(members, is_total)?.into()));
                    }
                    Addend::Group { members, .. } => {
                        shifted.extend(
                            members.into_iter().map(|(weight, lit)| (weight, self.operand(lit.into()))),
                        );
                    }
                }
            }
        }
        constant += shifted.iter().map(|(factor, term)| factor * term.offset).sum::<i64>();
        Ok((shifted.into_iter().map(|(factor, term)| (factor, term.of)).collect(), constant))
    }

    /// The weight of the member that is true, or 0.
    fn weight(&mut self, members: Vec<(i64, Lit)>, is_total: bool) -> Result<Signed> {
        let mut cases = members.iter().map(|&(weight, lit)| (weight, self.bound(lit))).collect_vec();
        let group = Addend::Group { members, is_total };
        if let Some(&known) = self.weights.get(&group) {
            return Ok(known);
        } else if !is_total {
            cases.push((0, self.solver.boolean()));
        }
        let (min, max) = cases.iter().map(|case| case.0).minmax().into_option().unwrap_or_default();
        let weight = self.variable(&IntSet::range(min, max))?;
        self.solver.selection(weight, &cases);
        self.weights.insert(group, weight);
        Ok(weight)
    }
}

/// Whether several members would help to meet the relation, though only one can.
fn tightens(members: &[(i64, Lit)], relation: Relation) -> bool {
    let several = |sign: i64| members.iter().filter(|member| member.0.signum() == sign).count() > 1;
    relation.bounds_above() && several(-1) || relation.bounds_below() && several(1)
}
