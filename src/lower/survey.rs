//! Looks over a whole model, to choose how each linear constraint is encoded and which view each integer has.

use super::addend::{Addend, Bounded};
use super::domains::Domains;
use super::groups::{Groups, Partition};
use crate::control::Control;
use crate::encode::{Card, Encoding, IntEncoding, Pb, Shape, Tuning};
use crate::error::Result;
use crate::model::different;
use crate::model::{Claim, Constraint, Int, Model, Operand, Relation, Sum, Term, gcd};

/// How large the unary encodings may grow, in clauses. They propagate better than binary ones.
#[derive(Debug, Clone, Copy)]
struct Allowance {
    /// For all constraints together. The largest are the first to go binary.
    total: u64,
    /// For one constraint,
    each: u64,
    /// and for each of the bits that its adders would take, where it has three addends or more.
    per_bit: u64,
    /// The most values of an integer in such a constraint.
    widest: u64,
}

const AUTOMATIC: Allowance =
    Allowance { total: 2_000_000, each: 200_000, per_bit: 400, widest: UNARY_VALUES };
const OPENING: Allowance = Allowance { total: 300_000, widest: 512, ..AUTOMATIC };
const COMPACT: Allowance = Allowance { total: 200_000, each: 20_000, per_bit: 40, widest: 32 };
/// The direct or order encoding was asked for, so it gives way only to keep the formula in memory.
const INSISTING: Allowance =
    Allowance { total: 100_000_000, each: 20_000_000, per_bit: u64::MAX, widest: u64::MAX };

/// An integer with up to this many values can have a literal for each whatever it is used for,
const FEW_VALUES: u64 = 64;
/// and with up to this many where that saves comparing it bit by bit.
const UNARY_VALUES: u64 = 4096;
/// The most pairs of values for which a sum of two integers and a third is listed case by case.
const VALUE_PAIRS: u64 = 2500;

#[derive(Debug)]
pub(super) struct Survey {
    pub domains: Domains,
    pub groups: Groups,
    pub mix: Mix,
    /// For a constraint that is long work by itself.
    pub control: Control,
    encoding: Encoding,
    allowance: Allowance,
    usage: Vec<Usage>,
}

/// How the linear constraints of a model are encoded.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Mix {
    pub binary: usize,
    pub unary: usize,
    /// About how many clauses the unary ones take.
    pub unary_clauses: u64,
}

#[derive(Debug, Clone, Copy, Default)]
struct Usage {
    /// Whether a constraint cares which value it has,
    is_valued: bool,
    /// and whether one cares how large it is.
    is_ordered: bool,
    /// The views that the chosen encodings take.
    takes_values: bool,
    takes_order: bool,
    takes_bits: bool,
}

/// How a linear constraint is encoded.
#[derive(Debug)]
pub(super) enum Method {
    /// It has at most one addend, or its bounds decide it.
    Atoms,
    /// As a sum of literals, in the cardinality or weighted-sum encoding that was asked for.
    Literals,
    /// Case by case over the values of the addends, by partial sums, or both.
    Unary {
        by_value: bool,
        by_order: Option<Shape>,
        cost: u64,
    },
    Binary,
}

impl Survey {
    pub fn of(model: &Model, encoding: Encoding, control: &Control) -> Result<Self> {
        let allowance = match (encoding.int, encoding.tuning) {
            (IntEncoding::Direct | IntEncoding::Order, _) if model.variables.integers() > 0 => INSISTING,
            (_, Tuning::Compact) => COMPACT,
            (_, Tuning::Opening) => OPENING,
            _ => AUTOMATIC,
        };
        let domains = Domains::of(model)?;
        let usage = vec![Usage::default(); model.variables.integers() as usize];
        let mut survey = Self {
            domains,
            groups: Groups::default(),
            mix: Mix::default(),
            control: control.clone(),
            encoding,
            allowance,
            usage,
        };
        if model.is_propositional() && model.objective().is_none() {
            return Ok(survey);
        }
        let summed = survey.note_usage(model)?;
        survey.groups = Groups::of(model, &survey.domains, &summed)?;
        let mut costs = survey.note_methods(model)?;
        costs.sort_unstable();
        let mut total = 0;
        if let Some(&cost) = costs.iter().find(|&&cost| {
            total += cost;
            total > allowance.total
        }) {
            survey.allowance.each = cost - 1;
            survey.note_methods(model)?;
        }
        Ok(survey)
    }

    /// Returns which Booleans are terms of a sum.
    fn note_usage(&mut self, model: &Model) -> Result<Vec<bool>> {
        let mut summed = vec![false; model.variables.booleans() as usize];
        for int in self.domains.integers() {
            let (equalities, thresholds) = self.atoms(int);
            self.usage[int.0 as usize].is_valued = 3 * equalities >= self.domains.values(int).len();
            self.usage[int.0 as usize].is_ordered = thresholds > 0;
        }
        let mut note = |survey: &mut Self, terms: &[Term], is_valued: bool, is_ordered: bool| {
            for term in terms {
                match term.1 {
                    Operand::Lit(lit) => summed[lit.index()] = true,
                    Operand::Int(int) => {
                        let is_small = survey.domains.values(int).len() <= FEW_VALUES;
                        survey.usage[int.0 as usize].is_valued |= is_valued && is_small;
                        survey.usage[int.0 as usize].is_ordered |= is_ordered;
                    }
                }
            }
        };
        model.objective().iter().for_each(|objective| note(self, &objective.terms, false, true));
        if model.is_propositional() {
            return Ok(summed);
        }
        model.replay(&mut |_, constraint| {
            match constraint {
                Constraint::Linear { terms, relation, .. } => {
                    let integers = terms.iter().filter(|term| matches!(term.1, Operand::Int(_))).count();
                    note(self, terms, false, relation != Relation::Exactly || integers > 3);
                }
                Constraint::Differs { terms, .. } => note(self, terms, terms.len() == 2, false),
                Constraint::AllDifferent(shifted) => {
                    for &(int, _) in shifted {
                        note(self, &[(1, int.into())], true, false);
                    }
                    if self.is_narrow(shifted) {
                        shifted.iter().for_each(|(int, _)| self.usage[int.0 as usize].is_valued = true);
                    }
                }
                _ => {}
            }
            Ok(())
        })?;
        Ok(summed)
    }

    /// Returns the cost of each constraint that is unary.
    fn note_methods(&mut self, model: &Model) -> Result<Vec<u64>> {
        let mut costs = Vec::new();
        self.mix = Mix::default();
        for usage in &mut self.usage {
            (usage.takes_values, usage.takes_order, usage.takes_bits) = (false, false, false);
        }
        if model.is_propositional() {
            return Ok(costs);
        }
        model.replay(&mut |label, constraint| {
            self.note_method(constraint, &mut costs).map_err(|error| error.in_constraint(label.name))
        })?;
        if let Some(objective) = model.objective() {
            let (least, most) = model.variables.range(&objective.terms);
            let bound = least.midpoint(most) as i64;
            let halfway =
                Constraint::Linear { terms: &objective.terms, relation: Relation::AtMost, bound, when: None };
            self.note_method(halfway, &mut costs)?;
        }
        Ok(costs)
    }

    fn note_method(&mut self, constraint: Constraint<'_>, costs: &mut Vec<u64>) -> Result<()> {
        let (sum, method) = match constraint {
            Constraint::Linear { terms, relation, bound, .. } => {
                let sum = self.bounded(terms, relation, bound)?;
                let method = self.method(&sum, terms);
                (sum, method)
            }
            Constraint::Differs { terms, value, .. } => {
                let sum = self.bounded(terms, Relation::Exactly, value)?;
                let Some(method) = self.method_to_differ(&sum) else {
                    let below = Constraint::Linear {
                        terms,
                        relation: Relation::AtMost,
                        bound: value - 1,
                        when: None,
                    };
                    return (0..2).try_for_each(|_| self.note_method(below, costs));
                };
                (sum, method)
            }
            Constraint::AllDifferent(shifted) if self.is_narrow(shifted) => {
                shifted.iter().for_each(|(int, _)| self.usage[int.0 as usize].takes_values = true);
                return Ok(());
            }
            Constraint::AllDifferent(shifted) => {
                return different::for_each_pair(shifted, |pair| {
                    self.control.proceed()?;
                    self.note_method(pair, costs)
                });
            }
            _ => return Ok(()),
        };
        for int in sum.integers() {
            let usage = &mut self.usage[int.0 as usize];
            usage.takes_values |= matches!(method, Method::Unary { by_value: true, .. });
            usage.takes_order |= matches!(method, Method::Unary { by_order: Some(_), .. })
                || matches!(method, Method::Literals) && self.encoding.pb == Pb::Auto;
            usage.takes_bits |= matches!(method, Method::Binary);
        }
        if let Method::Unary { cost, .. } = method {
            costs.push(cost);
            self.mix.unary += 1;
            self.mix.unary_clauses += cost;
        }
        self.mix.binary += usize::from(matches!(method, Method::Binary));
        Ok(())
    }

    /// The view from which the others of `int` are derived.
    pub fn primary(&self, int: Int) -> IntEncoding {
        let (usage, values) = (self.usage[int.0 as usize], self.domains.values(int));
        let (equalities, thresholds) = self.atoms(int);
        let is_small =
            values.len() <= FEW_VALUES.max(8 * (equalities + thresholds)).max(4 * values.runs().len() as u64);
        match self.encoding.int {
            IntEncoding::Auto if usage.takes_order || is_small && thresholds > 0 => IntEncoding::Order,
            IntEncoding::Auto if usage.takes_values || is_small && usage.is_valued => IntEncoding::Direct,
            IntEncoding::Auto if is_small && (!usage.takes_bits || values.has_gaps()) => IntEncoding::Order,
            IntEncoding::Auto => IntEncoding::Log,
            chosen => chosen,
        }
    }

    /// The one encoding for a block of integers in a file, where each has a place for all of its range.
    pub fn pattern(&self, block: std::ops::Range<usize>, range: u64) -> IntEncoding {
        let integers = || block.clone().map(|int| Int(int as u32));
        let is_filled = integers().any(|int| range <= UNARY_VALUES.max(2 * self.domains.values(int).len()));
        let is_wanted = |encoding| is_filled && integers().any(|int| self.primary(int) == encoding);
        match self.encoding.int {
            IntEncoding::Auto
                if integers().any(|int| self.primary(int) == IntEncoding::Log) && range > FEW_VALUES =>
            {
                IntEncoding::Log
            }
            IntEncoding::Auto if is_wanted(IntEncoding::Order) => IntEncoding::Order,
            IntEncoding::Auto if is_wanted(IntEncoding::Direct) => IntEncoding::Direct,
            IntEncoding::Auto => IntEncoding::Log,
            chosen => chosen,
        }
    }

    /// The numbers of its equalities and of its thresholds.
    fn atoms(&self, int: Int) -> (u64, u64) {
        let atoms = self.domains.atoms(int);
        let equalities = atoms.iter().filter(|atom| matches!(atom.claim, Claim::Equals(_))).count();
        (equalities as u64, (atoms.len() - equalities) as u64)
    }

    /// Whether an `all_different` is encoded value by value, which takes a literal for each.
    pub fn is_narrow(&self, shifted: &[(Int, i64)]) -> bool {
        let few = if self.encoding.int == IntEncoding::Direct { u64::MAX } else { 8 * FEW_VALUES };
        self.encoding.int != IntEncoding::Log && different::is_narrow(shifted, &self.domains.values, few)
    }

    /// Whether a ladder for `addend` is worth its size, even if nothing else needs one.
    pub fn suits_ladder(&self, addend: &Addend) -> bool {
        addend.int().is_none_or(|int| match self.primary(int) {
            IntEncoding::Log => {
                self.encoding.int == IntEncoding::Auto && self.domains.values(int).len() <= UNARY_VALUES
            }
            _ => true,
        })
    }

    pub fn bounded(&self, terms: &[Term], relation: Relation, bound: i64) -> Result<Bounded> {
        let Sum { mut terms, constant } = Sum { terms: terms.to_vec(), constant: 0 }.merged()?;
        // A sum and its multiples are to share their partial sums.
        let divisor =
            terms.iter().fold(0, |divisor, term| gcd(divisor, term.0.unsigned_abs().into())).max(1) as i64;
        let sign = terms.first().map_or(1, |term| term.0.signum());
        terms.iter_mut().for_each(|term| term.0 = term.0 * sign / divisor);
        let (relation, bound) =
            (if sign < 0 { relation.reversed() } else { relation }, sign * (bound - constant));
        let Partition { addends, constant, .. } = self.groups.partition(&terms, &[]);
        let least = relation.bounds_below().then(|| -(-bound).div_euclid(divisor) - constant);
        let most = relation.bounds_above().then(|| bound.div_euclid(divisor) - constant);
        Ok(Bounded::new(addends, least, most, &self.domains))
    }

    /// For `sum`, which was made of `terms`.
    pub fn method(&self, sum: &Bounded, terms: &[Term]) -> Method {
        let (Encoding { card, pb, int, .. }, Allowance { each, per_bit, .. }) =
            (self.encoding, self.allowance);
        let (addends, integers) = (sum.addends.len(), sum.integers().count());
        // An integer counts as its steps, so a count against one is a count too.
        let is_narrow = |int| self.domains.values(int).len() <= UNARY_VALUES;
        let is_counted = || {
            terms.iter().all(|term| term.0.abs() == 1)
                && integers <= 1
                && terms.len() > 1
                && sum.integers().all(is_narrow)
        };
        if card != Card::Auto && is_counted() || pb != Pb::Auto && (integers == 0 || addends > 2) {
            return Method::Literals;
        }
        if addends <= 1 || sum.is_decided() {
            return Method::Atoms;
        }
        if int == IntEncoding::Log && integers > 0 {
            return Method::Binary;
        }
        let by_value = self.cost_by_value(sum).filter(|&cost| cost <= each);
        let is_ordered = |int: Int| self.usage[int.0 as usize].is_ordered;
        if let Some(cost) = by_value.filter(|_| int == IntEncoding::Direct || !sum.integers().any(is_ordered))
        {
            return Method::Unary { by_value: true, by_order: None, cost };
        }
        let shape = Shape::cheapest(&sum.extents, sum.most.or(sum.least).unwrap_or(0));
        let cost = shape.cost.saturating_mul(sum.sides().count() as u64);
        let bits: u64 =
            sum.addends.iter().zip(&sum.extents).map(|(addend, &extent)| addend.bits(extent)).sum();
        let is_too_wide = sum.integers().any(|int| self.domains.values(int).len() > self.allowance.widest);
        let is_worth_it = !is_too_wide && cost <= bits.saturating_mul(per_bit);
        match by_value {
            _ if is_worth_it && cost.saturating_add(by_value.unwrap_or(0)) <= each => Method::Unary {
                by_value: by_value.is_some(),
                by_order: Some(shape),
                cost: cost + by_value.unwrap_or(0),
            },
            Some(cost) => Method::Unary { by_value: true, by_order: None, cost },
            None => Method::Binary,
        }
    }

    /// What it takes to list the cases of `sum`, if that tells more than its bounds do.
    fn cost_by_value(&self, sum: &Bounded) -> Option<u64> {
        let is_direct = self.encoding.int == IntEncoding::Direct && sum.integers().count() > 0;
        let is_valued = |addend: &Addend| match addend {
            Addend::Int(_, int) => {
                self.encoding.int == IntEncoding::Auto && self.usage[int.0 as usize].is_valued
            }
            Addend::Group { members, .. } => self.encoding.int == IntEncoding::Auto && members.len() > 1,
        };
        if !is_direct && (sum.target.is_none() || !sum.addends.iter().any(is_valued)) {
            return None;
        }
        let pairs = |a: usize, b: usize| sum.extents[a].count.saturating_mul(sum.extents[b].count);
        // Where partial sums keep the bounds, the cases are worth listing only if they are few.
        let is_ordered = sum.integers().any(|int| self.usage[int.0 as usize].is_ordered);
        let most = if is_direct {
            100 * VALUE_PAIRS
        } else if is_ordered {
            VALUE_PAIRS / 10
        } else {
            VALUE_PAIRS.min(self.allowance.widest.pow(2))
        };
        match (&sum.extents[..], sum.target) {
            ([a, b], Some(_)) => {
                Some(a.count + b.count).filter(|_| is_direct || a.count.max(b.count) <= UNARY_VALUES)
            }
            ([_, _], None) => Some(pairs(0, 1)).filter(|&pairs| pairs <= most),
            ([_, _, _], Some(_)) => {
                let cost = [pairs(0, 1), pairs(0, 2), pairs(1, 2)].into_iter().fold(0, u64::saturating_add);
                (cost <= 5 * most).then_some(cost)
            }
            _ => None,
        }
    }

    /// For a sum that must miss its target. `None` stands for choosing a side of it.
    pub fn method_to_differ(&self, sum: &Bounded) -> Option<Method> {
        let widest = match self.encoding.int {
            IntEncoding::Auto => (8 * FEW_VALUES).min(self.allowance.each),
            IntEncoding::Direct => u64::MAX,
            // A clause over the bits of both for each value that they could share (Walsh, 2000).
            IntEncoding::Log if sum.integers().count() == 2 => FEW_VALUES,
            IntEncoding::Order | IntEncoding::Log => 0,
        };
        match sum.extents[..] {
            _ if sum.is_decided() => Some(Method::Atoms),
            [_] if sum.integers().count() == 1 => Some(Method::Atoms),
            [a, b] if a.count.max(b.count) <= widest => {
                Some(Method::Unary { by_value: true, by_order: None, cost: a.count.max(b.count) })
            }
            _ => None,
        }
    }
}
