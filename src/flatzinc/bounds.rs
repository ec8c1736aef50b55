//! Bounds for the integers that were declared without: inferred where possible, and else assumed.

use itertools::Itertools;

use crate::limits::MAGNITUDE;
use crate::model::{Comparison, IntSet};
use crate::syntax::flatzinc::{Call, Flat, Form, Function, Global, Predicate, Scalar};
use crate::wording::counted;

/// The bound that is assumed, unless the file has larger numbers or the integers are multiplied too often.
const ASSUMED: i128 = 1_000_000;
/// The greatest, however large the numbers in the file are. Products are also kept within it.
const MOST_ASSUMED: i128 = 1 << 50;
/// Stands for no bound. Sums and products saturate, and what is past the limit of 2^60 is no bound either.
const ENDLESS: i128 = i128::MAX;

/// The least and the greatest value.
type Interval = (i128, i128);

#[derive(Clone)]
struct Bounds(Vec<Interval>);

/// The domain of each variable, and the assumption in words if one was needed.
pub(super) fn finite_domains(flat: &Flat, text: &str) -> (Vec<IntSet>, Option<String>) {
    let mut inferred = Bounds::declared(flat);
    inferred.infer(flat);
    if inferred.open_ends() == 0 {
        return (inferred.domains(flat), None);
    }
    let roomy = inferred.size_to_assume(flat);
    let sizes = std::iter::successors(Some(roomy), |size| (*size >= 10).then_some(size / 10));
    let mut attempts = sizes.map(|size| inferred.assuming(flat, size));
    let (bounds, assumed) = attempts
        .find(|(bounds, _)| flat.calls.iter().all(|call| !bounds.overflows(call, &inferred)))
        .unwrap_or_else(|| inferred.assuming(flat, roomy));
    let Some(&(first, _)) = assumed.first() else { return (bounds.domains(flat), None) };
    let name = flat.variables[first].name;
    let subject = match assumed.len() - 1 {
        0 => "lacks a bound, and was".to_owned(),
        others => format!("and {} lack a bound, and were", counted(others, "other integer")),
    };
    let size = size(hull(assumed.iter().map(|&(_, interval)| interval)));
    let assumption =
        format!("`{}` {subject} assumed to be within -{size}..{size}", &text[name.start..name.end]);
    (bounds.domains(flat), Some(assumption))
}

/// The domains in the solutions whose objective beats `objective`, unless one is still endless.
pub(super) fn domains_beating(flat: &Flat, objective: i64) -> Option<Vec<IntSet>> {
    let (mut bounds, goal, objective) = (Bounds::declared(flat), flat.goal?, i128::from(objective));
    let none = || vec![IntSet::default(); flat.variables.len()];
    if goal.value.constant().is_some() {
        return Some(none());
    }
    bounds
        .narrow(goal.value, if goal.maximize { (objective + 1, ENDLESS) } else { (-ENDLESS, objective - 1) });
    bounds.infer(flat);
    if bounds.0.iter().any(|(min, max)| min > max) {
        return Some(none());
    }
    (bounds.open_ends() == 0).then(|| bounds.domains(flat))
}

fn interval(set: &IntSet) -> Interval {
    let (min, max) = set.bounds();
    widened((min.into(), max.into()))
}

fn widened((min, max): Interval) -> Interval {
    let is_finite = |end: i128| end.unsigned_abs() <= MAGNITUDE as u128;
    (if is_finite(min) { min } else { -ENDLESS }, if is_finite(max) { max } else { ENDLESS })
}

fn product(a: Interval, b: Interval) -> Interval {
    let corners = [(a.0, b.0), (a.0, b.1), (a.1, b.0), (a.1, b.1)].map(|(a, b)| a.saturating_mul(b));
    widened(hull(corners.map(|corner| (corner, corner))))
}

fn hull(intervals: impl IntoIterator<Item = Interval>) -> Interval {
    intervals.into_iter().reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((0, 0))
}

fn size((min, max): Interval) -> i128 {
    min.abs().max(max.abs())
}

impl Bounds {
    fn declared(flat: &Flat) -> Self {
        Self(flat.variables.iter().map(|variable| interval(&variable.domain)).collect())
    }

    fn domains(&self, flat: &Flat) -> Vec<IntSet> {
        let finite = |end: i128| end.clamp((-MAGNITUDE).into(), MAGNITUDE.into()) as i64;
        let domains = flat.variables.iter().zip(&self.0).map(|(variable, &(min, max))| match min <= max {
            true => variable.domain.intersection(&IntSet::range(finite(min), finite(max))),
            false => IntSet::default(),
        });
        domains.collect()
    }

    /// The bounds if a missing one is `size` away from 0, and the variables that needed this with what they got.
    fn assuming(&self, flat: &Flat, size: i128) -> (Self, Vec<(usize, Interval)>) {
        let (mut bounds, mut assumed) = (self.clone(), Vec::new());
        let mut is_defined = vec![false; flat.variables.len()];
        flat.calls.iter().filter_map(|call| call.defines).for_each(|variable| is_defined[variable] = true);
        // What is defined mostly follows from the rest, and may then be larger.
        for defined in [false, true] {
            for variable in is_defined.iter().positions(|&is_defined| is_defined == defined) {
                let (min, max) = bounds.0[variable];
                let least = if min == -ENDLESS { (-size).min(max.saturating_sub(size / 2)) } else { min };
                let most = if max == ENDLESS { size.max(min.saturating_add(size / 2)) } else { max };
                assumed.extend(bounds.is_open(variable).then_some((variable, (least, most))));
                bounds.0[variable] = (least, most);
            }
            bounds.infer(flat);
        }
        (bounds, assumed)
    }

    /// Whether a factor that had no bound `before` makes a product too large.
    fn overflows(&self, call: &Call, before: &Self) -> bool {
        let factor = |at| size(self.of(call.scalar(at)));
        let product = match call.predicate {
            Predicate::Function(Function::Times) => factor(0).saturating_mul(factor(1)),
            Predicate::Power if let Some(degree @ 2..64) = call.scalar(1).constant() => {
                factor(0).saturating_pow(degree as u32)
            }
            _ => return false,
        };
        product > MOST_ASSUMED && call.inputs().any(|input| size(before.of(input)) == ENDLESS)
    }

    fn of(&self, scalar: Scalar) -> Interval {
        match scalar {
            Scalar::Constant(value) => (value.into(), value.into()),
            Scalar::Variable(variable) => self.0[variable],
        }
    }

    fn is_open(&self, variable: usize) -> bool {
        size(self.0[variable]) == ENDLESS
    }

    fn open_ends(&self) -> usize {
        self.0.iter().flat_map(|&(min, max)| [-min, max]).filter(|&end| end == ENDLESS).count()
    }

    /// Roomy enough for the numbers that the file mentions.
    fn size_to_assume(&self, flat: &Flat) -> i128 {
        let mentioned = flat
            .calls
            .iter()
            .flat_map(Call::scalars)
            .map(|scalar| self.of(scalar))
            .chain(self.0.iter().copied());
        let ends = mentioned.flat_map(|(min, max)| [min.abs(), max.abs()]).filter(|&end| end != ENDLESS);
        (2 * ends.max().unwrap_or(0)).clamp(ASSUMED, MOST_ASSUMED)
    }

    /// Goes on only while new bounds appear. Making them tight is the simplifier's job.
    fn infer(&mut self, flat: &Flat) {
        let definitions = flat.definitions.iter().map(|&position| &flat.calls[position]);
        let mut calls =
            definitions.chain(&flat.calls).filter(|call| call.form == Form::Required).collect_vec();
        loop {
            calls.retain(|call| call.variables().any(|variable| self.is_open(variable)));
            let before = self.open_ends();
            calls.iter().chain(calls.iter().rev()).for_each(|call| self.propagate(call));
            if self.open_ends() == before {
                return;
            }
        }
    }

    fn narrow(&mut self, scalar: Scalar, to: Interval) {
        if let Scalar::Variable(variable) = scalar {
            let ((min, max), to) = (self.0[variable], widened(to));
            self.0[variable] = (min.max(to.0), max.min(to.1));
        }
    }

    fn narrow_all(&mut self, scalars: &[Scalar], to: Interval) {
        scalars.iter().for_each(|&scalar| self.narrow(scalar, to));
    }

    fn propagate(&mut self, call: &Call) {
        let indices =
            |at: usize, first: i64| (first.into(), i128::from(first) + call.array(at).len() as i128 - 1);
        let loads = |at: usize| {
            let total = |part: fn(i64, i64) -> i64| {
                call.constants(at).map(|weight| i128::from(part(weight, 0))).sum()
            };
            (total(i64::min), total(i64::max))
        };
        match call.predicate {
            Predicate::Compare(comparison) | Predicate::Linear(comparison) => {
                self.compare(&call.difference().collect_vec(), comparison);
            }
            Predicate::Member => self.narrow(call.scalar(0), interval(call.set(1))),
            Predicate::Power => {
                let (base, exponent) = (size(self.of(call.scalar(0))), self.of(call.scalar(1)).1);
                let most = base.max(1).saturating_pow(exponent.clamp(0, 128) as u32);
                self.narrow(call.last(), (-most, most));
            }
            Predicate::Count(Comparison::Equal) => self.narrow(call.last(), (0, call.array(0).len() as i128)),
            Predicate::Load(Comparison::Equal) => self.narrow(call.last(), loads(1)),
            Predicate::Function(function) => self.function(function, call),
            Predicate::Global(Global::Circuit { .. }) => {
                self.narrow_all(call.array(0), indices(0, call.constant(1)))
            }
            Predicate::Global(Global::Cardinality) => {
                self.narrow_all(call.array(2), (0, call.array(0).len() as i128))
            }
            Predicate::Global(Global::BinPacking { is_exact }) => {
                self.narrow_all(call.array(2), indices(0, call.constant(1)));
                if is_exact {
                    self.narrow_all(call.array(0), loads(3));
                }
            }
            Predicate::Global(Global::Inverse) => {
                self.narrow_all(call.array(0), indices(2, call.constant(3)));
                self.narrow_all(call.array(2), indices(0, call.constant(1)));
            }
            Predicate::Global(Global::Regular) => self.narrow_all(call.array(0), interval(call.set(1))),
            Predicate::Global(Global::Table) => {
                for (column, &scalar) in call.array(0).iter().enumerate() {
                    let cells = call.array(1).iter().skip(column).step_by(call.array(0).len());
                    self.narrow(scalar, hull(cells.map(|&cell| self.of(cell))));
                }
            }
            _ => {}
        }
    }

    fn function(&mut self, function: Function, call: &Call) {
        let (first, result) = (self.of(call.scalar(0)), self.of(call.last()));
        let around_zero = |size: i128| (-size, size);
        let inputs = call.inputs().map(|scalar| self.of(scalar));
        let reach = match function {
            Function::Plus => {
                let terms = [1, 1, -1].into_iter().zip(call.scalars()).collect_vec();
                return self.compare(&terms, Comparison::Equal);
            }
            Function::Times => {
                // A factor is no larger than the product, unless the other is 0.
                for (factor, other) in [(0, 1), (1, 0)].map(|(a, b)| (call.scalar(a), call.scalar(b))) {
                    let is_nonzero = |(min, max): Interval| min > 0 || max < 0;
                    if is_nonzero(self.of(other)) || is_nonzero(result) || factor == other {
                        self.narrow(factor, around_zero(size(result)));
                    }
                }
                product(first, self.of(call.scalar(1)))
            }
            Function::Quotient => {
                let most = size(result).saturating_add(1).saturating_mul(size(self.of(call.scalar(1))));
                self.narrow(call.scalar(0), around_zero(most));
                around_zero(size(first))
            }
            Function::Remainder => around_zero(size(first).min(size(self.of(call.scalar(1))))),
            Function::Absolute => {
                self.narrow(call.scalar(0), around_zero(size(result)));
                (0, size(first))
            }
            Function::Maximum => {
                let reach = inputs.fold((-ENDLESS, -ENDLESS), |a, b| (a.0.max(b.0), a.1.max(b.1)));
                call.inputs().for_each(|input| self.narrow(input, (-ENDLESS, result.1)));
                reach
            }
            Function::Minimum => {
                let reach = inputs.fold((ENDLESS, ENDLESS), |a, b| (a.0.min(b.0), a.1.min(b.1)));
                call.inputs().for_each(|input| self.narrow(input, (result.0, ENDLESS)));
                reach
            }
            Function::Choice => hull(inputs.skip(1)),
            Function::Element => {
                self.narrow(call.scalar(0), (1, call.array(1).len() as i128));
                hull(call.array(1).iter().map(|&item| self.of(item)))
            }
            Function::Element2d => {
                (0..2).for_each(|axis| self.narrow(call.scalar(axis), interval(call.set(2 + axis))));
                hull(call.array(4).iter().map(|&item| self.of(item)))
            }
        };
        self.narrow(call.last(), reach);
    }

    /// The sum of `terms` compares so with 0.
    fn compare(&mut self, terms: &[(i64, Scalar)], comparison: Comparison) {
        let sides: &[(i128, i128)] = match comparison {
            Comparison::Equal => &[(1, 0), (-1, 0)],
            Comparison::Unequal => &[],
            Comparison::AtMost => &[(1, 0)],
            Comparison::Less => &[(1, -1)],
            Comparison::AtLeast => &[(-1, 0)],
            Comparison::Greater => &[(-1, -1)],
        };
        for &(sign, bound) in sides {
            let terms = terms.iter().filter(|term| term.0 != 0).map(|&(factor, scalar)| {
                let (factor, (min, max)) = (sign * i128::from(factor), self.of(scalar));
                let end = if factor > 0 { min } else { max };
                (factor, scalar, (end.abs() != ENDLESS).then(|| factor * end))
            });
            let terms = terms.collect_vec();
            let slack = bound - terms.iter().filter_map(|term| term.2).sum::<i128>();
            let endless = terms.iter().filter(|term| term.2.is_none()).count();
            for (factor, scalar, least) in terms {
                if endless == usize::from(least.is_none()) {
                    let most = (slack + least.unwrap_or(0)).div_euclid(factor.abs());
                    self.narrow(scalar, if factor > 0 { (-ENDLESS, most) } else { (-most, ENDLESS) });
                }
            }
        }
    }
}
