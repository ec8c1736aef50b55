//! Linear constraints as clauses, by the method that the survey chose.

use itertools::Itertools;

use super::Lowering;
use super::addend::{Addend, Bounded, classes};
use super::survey::Method;
use crate::encode::binary::{self, Word};
use crate::encode::{Formula, IntEncoding, Ladder, Meaning, Node, Pb, Shape, WeightedSum};
use crate::error::Result;
use crate::model::{Bit, Int, Lit, Operand, Relation, Term};

/// The values of an addend, ascending, each with the bit that says it is taken.
type Choices = Vec<(i64, Bit)>;

/// One side of a comparison of binary numbers.
#[derive(Default)]
struct Side {
    terms: Vec<(u128, Word)>,
    max: u128,
}

impl Lowering {
    pub(super) fn linear(
        &mut self,
        mut formula: &mut dyn Formula,
        terms: &[Term],
        relation: Relation,
        bound: i64,
        when: Option<Lit>,
    ) -> Result<()> {
        let sum = self.survey.bounded(terms, relation, bound)?;
        match self.survey.method(&sum, terms) {
            Method::Literals => {
                self.encoding.sum(&mut formula, &self.weighted(terms), relation, bound.into(), when)
            }
            method => self.bounded(formula, &sum, method, when.into()),
        }
    }

    pub(super) fn bounded(
        &mut self,
        formula: &mut dyn Formula,
        sum: &Bounded,
        method: Method,
        when: Bit,
    ) -> Result<()> {
        if matches!(method, Method::Unary { .. } | Method::Binary) && self.encoding.pb == Pb::Auto {
            formula.uses(|used| used.pb = true);
        }
        match method {
            _ if sum.is_decided() => formula.require_any(&[!when, Bit::Constant(!sum.is_impossible)]),
            Method::Atoms => self.by_atoms(formula, sum, when),
            Method::Unary { by_value, by_order, .. } => {
                by_order.map_or(Ok(()), |shape| self.by_order(formula, sum, &shape, when))?;
                if by_value { self.by_value(formula, sum, when) } else { Ok(()) }
            }
            Method::Binary | Method::Literals => self.by_bits(formula, sum, when),
        }
    }

    pub(super) fn differs(
        &mut self,
        formula: &mut dyn Formula,
        terms: &[Term],
        value: i64,
        when: Option<Lit>,
    ) -> Result<()> {
        let (sum, condition) = (self.survey.bounded(terms, Relation::Exactly, value)?, Bit::from(when));
        match (self.survey.method_to_differ(&sum), &sum.addends[..], sum.target) {
            _ if sum.is_decided() => formula.require_any(&[!condition, Bit::Constant(sum.is_impossible)]),
            (Some(_), &[Addend::Int(factor, int)], Some(target)) => {
                let is_hit = self.has_value(formula, int, target / factor)?;
                forbid(formula, is_hit.into_iter().chain([condition]))
            }
            (Some(_), &[Addend::Int(own_factor, own), Addend::Int(factor, other)], Some(target))
                if self.encoding.int == IntEncoding::Log =>
            {
                for value in self.survey.domains.values(own).clone().iter() {
                    let rest = target - own_factor * value;
                    if rest % factor == 0 {
                        let both = [
                            self.has_value(formula, own, value)?,
                            self.has_value(formula, other, rest / factor)?,
                        ];
                        forbid(formula, both.into_iter().flatten().chain([condition]))?;
                    }
                }
                Ok(())
            }
            (Some(_), [a, b], Some(target)) => {
                let (own, others) = (self.choices(formula, a)?, self.choices(formula, b)?);
                own.iter().try_for_each(|&(value, bit)| {
                    formula.require_any(&[!condition, !bit, !taken(&others, target - value)])
                })
            }
            _ => {
                let below = formula.fresh_for(Meaning::Part("whether the left side is the less"));
                let above = when.map_or(!below, |_| {
                    formula.fresh_for(Meaning::Part("whether the left side is the greater"))
                });
                when.map_or(Ok(()), |when| formula.add(&[!when, below, above]))?;
                self.linear(formula, terms, Relation::AtMost, value - 1, Some(below))?;
                self.linear(formula, terms, Relation::AtLeast, value + 1, Some(above))
            }
        }
    }

    /// Bits that are all true exactly when `int` has `value`. The log encoding has no literal for that.
    fn has_value(&mut self, formula: &mut dyn Formula, int: Int, value: i64) -> Result<Vec<Bit>> {
        match self.encoding.int {
            IntEncoding::Log => Ok(self.views(int).bits_of(value)),
            _ => Ok(vec![self.views(int).equals(formula, value)?]),
        }
    }

    fn by_atoms(&mut self, formula: &mut dyn Formula, sum: &Bounded, when: Bit) -> Result<()> {
        let addend = &sum.addends[0];
        if let (&Addend::Int(factor, int), Some(target)) = (addend, sum.target) {
            let is_hit = self.has_value(formula, int, target / factor)?;
            return is_hit.into_iter().try_for_each(|bit| formula.require_any(&[!when, bit]));
        }
        for (sign, most) in sum.sides() {
            let is_past = self.exceeds(formula, addend, sign, most)?;
            formula.require_any(&[!when, !is_past])?;
        }
        Ok(())
    }

    /// Whether `sign` times `addend` is more than `bound`.
    fn exceeds(&mut self, formula: &mut dyn Formula, addend: &Addend, sign: i64, bound: i64) -> Result<Bit> {
        match *addend {
            Addend::Int(factor, int) => match sign * factor {
                factor @ 1.. => self.views(int).at_least(formula, bound.div_euclid(factor) + 1),
                factor => Ok(!self.views(int).at_least(formula, -bound.div_euclid(-factor))?),
            },
            Addend::Group { .. } => {
                let node = self.node(formula, addend)?;
                self.sums.at_least(formula, sign, node, bound + 1)
            }
        }
    }

    fn by_order(&mut self, formula: &mut dyn Formula, sum: &Bounded, shape: &Shape, when: Bit) -> Result<()> {
        let nodes = sum.addends.iter().map(|addend| self.node(formula, addend)).try_collect()?;
        let halves = self.sums.halves(nodes, shape);
        sum.sides().try_for_each(|(sign, most)| self.sums.require_at_most(formula, sign, halves, most, when))
    }

    pub(super) fn node(&mut self, formula: &mut dyn Formula, addend: &Addend) -> Result<Node> {
        if let Some(&node) = self.addends.get(addend) {
            return Ok(node);
        }
        let ladder = match *addend {
            Addend::Int(factor, int) => self.views(int).ladder(formula)?.times(factor),
            Addend::Group { ref members, is_total } => {
                Ladder::of_classes(formula, &classes(members, is_total), |formula, value| {
                    formula.fresh_for(Meaning::PartialSum(value))
                })?
            }
        };
        let node = self.sums.addend(ladder);
        self.addends.insert(addend.clone(), node);
        Ok(node)
    }

    /// The support encoding (Gent, 2002): values for all addends but one imply a value that suits for that one.
    fn by_value(&mut self, formula: &mut dyn Formula, sum: &Bounded, when: Bit) -> Result<()> {
        let mut choices: Vec<Choices> =
            sum.addends.iter().map(|addend| self.choices(formula, addend)).try_collect()?;
        let (least, most) = (sum.least.unwrap_or(i64::MIN), sum.most.unwrap_or(i64::MAX));
        for _ in 0..choices.len() {
            match (&choices[..], sum.target) {
                ([a, b, last], Some(target)) => {
                    for (&(a, is_a), &(b, is_b)) in a.iter().cartesian_product(b) {
                        formula.require_any(&[!when, !is_a, !is_b, taken(last, target - a - b)])?;
                    }
                }
                ([a, last], Some(target)) => {
                    a.iter().try_for_each(|&(a, is_a)| {
                        formula.require_any(&[!when, !is_a, taken(last, target - a)])
                    })?;
                }
                (both, _) => {
                    for &(a, is_a) in &both[0] {
                        let supports = both[1].iter().filter(|(b, _)| (least..=most).contains(&(a + b)));
                        let clause = supports.map(|support| support.1).chain([!when, !is_a]).collect_vec();
                        if clause.len() < both[1].len() + 2 {
                            formula.require_any(&clause)?;
                        }
                    }
                }
            }
            choices.rotate_left(1);
        }
        Ok(())
    }

    fn choices(&mut self, formula: &mut dyn Formula, addend: &Addend) -> Result<Choices> {
        let mut choices = Vec::new();
        match *addend {
            Addend::Int(factor, int) => {
                choices.extend(
                    self.views(int).choices(formula)?.into_iter().map(|(value, bit)| (factor * value, bit)),
                );
                choices.sort_unstable();
            }
            Addend::Group { ref members, is_total } => {
                for (value, lits) in classes(members, is_total) {
                    let is_none = lits.is_empty();
                    let lits = if is_none { members.iter().map(|member| member.1).collect() } else { lits };
                    choices.push((value, formula.any(lits)?.signed(!is_none)));
                }
            }
        }
        Ok(choices)
    }

    /// What has a positive weight is added up on one side, what has a negative one on the other.
    fn by_bits(&mut self, formula: &mut dyn Formula, sum: &Bounded, when: Bit) -> Result<()> {
        let (mut sides, mut offset) = ([Side::default(), Side::default()], 0);
        for addend in &sum.addends {
            offset += self.add_to_sides(formula, addend, &mut sides)?;
        }
        let [left, right] =
            sides.map(|side| self.adders.sum(formula, &side.terms, side.max).map(|word| (word, side.max)));
        let (left, right) = (left?, right?);
        let mut shifted = |formula: &mut dyn Formula, (word, max): &(Word, u128), shift: i128| match shift {
            ..=0 => Ok(word.clone()),
            _ => self.adders.sum(
                formula,
                &[(1, word.clone()), (1, binary::constant(shift as u128))],
                max + shift as u128,
            ),
        };
        for (sign, most) in sum.sides() {
            let excess = i128::from(sign * most) - offset;
            let words = [shifted(formula, &left, -excess)?, shifted(formula, &right, excess)?];
            match (sum.target, sign) {
                (Some(_), _) => return binary::require_equal(formula, &words[0], &words[1], when),
                (None, 1) => binary::require_at_most(formula, &words[0], &words[1], when)?,
                (None, _) => binary::require_at_most(formula, &words[1], &words[0], when)?,
            }
        }
        Ok(())
    }

    /// Returns the constant that is left over.
    fn add_to_sides(
        &mut self,
        formula: &mut dyn Formula,
        addend: &Addend,
        sides: &mut [Side; 2],
    ) -> Result<i128> {
        match *addend {
            Addend::Int(factor, int) => {
                let (word, base) = self.views(int).word(formula)?;
                let (side, size) = (&mut sides[usize::from(factor < 0)], u128::from(factor.unsigned_abs()));
                side.max += size * u128::from(self.survey.domains.values(int).bounds().1.abs_diff(base));
                side.terms.push((size, word));
                Ok(i128::from(factor) * i128::from(base))
            }
            Addend::Group { ref members, is_total } => {
                let base = if is_total { members[0].0.max(members[members.len() - 1].0.min(0)) } else { 0 };
                for (side, sign) in sides.iter_mut().zip([1, -1]) {
                    let sizes = || {
                        members.iter().map(|&(weight, lit)| ((sign * (weight - base)).max(0) as u128, lit))
                    };
                    let max = sizes().map(|(size, _)| size).max().unwrap_or(0);
                    let bit = |place| {
                        formula.any(sizes().filter(|(size, _)| size >> place & 1 == 1).map(|member| member.1))
                    };
                    side.terms.push((1, (0..binary::width(max)).map(bit).try_collect()?));
                    side.max += max;
                }
                Ok(base.into())
            }
        }
    }

    /// `terms` over the literals of the primary views.
    pub(super) fn weighted(&self, terms: &[Term]) -> WeightedSum {
        let (mut constant, mut weighted) = (0, Vec::with_capacity(terms.len()));
        for &(factor, operand) in terms {
            let (base, parts) = match operand {
                Operand::Lit(lit) => (0, vec![(1, lit)]),
                Operand::Int(int) => self.views[int.0 as usize].weighted(),
            };
            constant += i128::from(factor) * i128::from(base);
            weighted.extend(
                parts.into_iter().map(|(weight, lit)| (i128::from(factor) * i128::from(weight), lit)),
            );
        }
        WeightedSum::new(constant, weighted)
    }
}

fn forbid(formula: &mut dyn Formula, together: impl Iterator<Item = Bit>) -> Result<()> {
    formula.require_any(&together.map(|bit| !bit).collect_vec())
}

fn taken(choices: &Choices, value: i64) -> Bit {
    choices.binary_search_by_key(&value, |choice| choice.0).map_or(Bit::FALSE, |position| choices[position].1)
}
