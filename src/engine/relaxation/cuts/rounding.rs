//! Mixed-integer rounding of sums of rows (Marchand and Wolsey, 2001). Floating point chooses, and integers derive.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::super::program::{Program, WHOLE};
use super::super::row::{MULTIPLIERS, Range, Row, Term, extent};
use crate::model::gcd;

/// How many coefficients are tried as the divisor.
const DIVISORS: usize = 6;
/// How many rows are added up to get rid of wide integers.
const PATH: usize = 6;
/// A multiple of all small numbers, so that simple fractions in a tableau row become exact.
const DENOMINATOR: f64 = (720_720u64 << 14) as f64;
/// A cut's coefficients are divided down to about this, times the widest distance of a variable from its bound.
const PRECISION: f64 = (1 << 16) as f64;

/// A variable or a row's sum, as its distance from one end of its range: a whole number that is never negative.
#[derive(Clone, Copy)]
struct Distance {
    source: Source,
    range: Range,
    is_from_upper: bool,
    value: f64,
    coefficient: i128,
}

#[derive(Clone, Copy)]
enum Source {
    Variable(usize),
    Row(usize),
}

/// The sum of the distances' terms is `side`.
#[derive(Default)]
struct Equation {
    /// Those that are not 0 in the solution, and the others.
    inner: Vec<Distance>,
    outer: Vec<Distance>,
    side: i128,
}

pub(super) struct Rounder<'p> {
    program: &'p mut Program,
    activities: Vec<f64>,
    norms: Vec<f64>,
}

impl Distance {
    fn end(&self) -> i128 {
        if self.is_from_upper { self.range.1 } else { self.range.0 }.into()
    }

    fn sign(&self) -> i128 {
        if self.is_from_upper { -1 } else { 1 }
    }

    /// Measures from the other end, and gives the change in the equation's side.
    fn turn(&mut self) -> i128 {
        let width = i128::from(self.range.1) - i128::from(self.range.0);
        (self.is_from_upper, self.value, self.coefficient) =
            (!self.is_from_upper, width as f64 - self.value, -self.coefficient);
        self.coefficient * width
    }
}

impl Equation {
    fn push(&mut self, source: Source, range: Range, value: f64, coefficient: i128) {
        let (above, below) = (value - range.0 as f64, range.1 as f64 - value);
        let mut distance =
            Distance { source, range, is_from_upper: below < above, value: above.min(below), coefficient };
        self.side -= coefficient * distance.end();
        distance.coefficient *= distance.sign();
        if range.0 < range.1 {
            if distance.value > WHOLE { &mut self.inner } else { &mut self.outer }.push(distance);
        }
    }

    fn negate(&mut self) {
        self.side = -self.side;
        self.inner.iter_mut().chain(&mut self.outer).for_each(|distance| distance.coefficient *= -1);
    }
}

impl<'p> Rounder<'p> {
    pub fn new(program: &'p mut Program) -> Self {
        let activities = program.rows.iter().map(|row| row.activity(&program.values)).collect();
        program.ticks += 3 * program.rows.iter().map(|row| row.terms.len() as u64).sum::<u64>();
        Self { activities, norms: program.rows.iter().map(Row::norm).collect(), program }
    }

    /// Gomory's cuts, from the tableau rows of the most fractional variables.
    pub fn tableau_cuts(&mut self, budget: u64, cuts: &mut Vec<Row>) {
        let end = self.program.work() + budget;
        let nearness = |&variable: &usize| {
            let distance = (self.program.values[variable].rem_euclid(1.0) - 0.5).abs();
            (self.program.ranges[variable].1 - self.program.ranges[variable].0 > 100, (distance * 1e3) as u32)
        };
        for variable in self.program.fractional().sorted_by_key(nearness).take(100).collect_vec() {
            let (column, is_in_time) = (self.program.column(variable), self.program.work() < end);
            let row =
                column.filter(|_| is_in_time).and_then(|column| self.program.simplex.tableau_row(column));
            let multipliers = row.into_iter().flatten().collect_vec();
            let widest = multipliers.iter().map(|&(row, _)| self.norms[row] as u64).max().unwrap_or(1);
            let mut scale = DENOMINATOR * widest.next_power_of_two() as f64;
            let total: f64 = multipliers.iter().map(|multiplier| multiplier.1.abs()).sum();
            while scale * total.max(1.0) > MULTIPLIERS / 2.0 && total.is_finite() {
                scale /= 2.0;
            }
            let multipliers =
                multipliers.iter().map(|&(row, by)| (row, (by * scale).round() as i64)).collect_vec();
            if scale >= 1.0 && total.is_finite() {
                let equation = self.equation(&multipliers);
                if equation.outer.len() <= super::longest(self.program) {
                    cuts.extend(self.cut(equation, &[scale as i128]));
                }
            }
        }
    }

    /// From each tight row, and from paths of rows along which wide integers cancel. Knapsack and flow covers are such.
    /// `turn` varies the choices.
    pub fn path_cuts(&mut self, budget: u64, turn: usize, cuts: &mut Vec<Row>) {
        let (end, count) = (self.program.work() + budget, self.program.rows.len());
        // A variable bound stands in for its variable, tight or not, if its Boolean is this near to shutting it.
        let opening = [1.0, 0.3, 0.6][turn % 3];
        let mut ways = FxHashMap::<usize, Vec<(bool, usize, i64)>>::default();
        for (at, row) in self.program.rows.iter().enumerate().filter(|(_, row)| !row.is_cut) {
            let is_bound = opening_of(row, self.program).is_some_and(|own| own < opening);
            for &(variable, own) in row.terms.iter().filter(|term| self.is_wide(term.0)) {
                if is_bound || self.is_tight(at) {
                    ways.entry(variable).or_default().push((is_bound, at, own));
                }
            }
        }
        for start in (0..count).map(|at| (at + 7919 * turn) % count) {
            let row = &self.program.rows[start];
            let is_plain = row.terms.iter().all(|term| term.1.abs() == 1 && !self.is_wide(term.0));
            if row.is_cut || is_plain || !self.is_tight(start) || self.program.work() > end {
                continue;
            }
            let (mut multipliers, mut length) = (vec![(start, 1)], 0);
            while length < PATH {
                let equation = self.equation(&multipliers);
                let way = equation.inner.iter().filter_map(|distance| {
                    let Source::Variable(variable) = distance.source else { return None };
                    let new = ways
                        .get(&variable)?
                        .iter()
                        .filter(|way| multipliers.iter().all(|used| used.0 != way.1));
                    let &(is_bound, row, own) =
                        new.min_by_key(|way| (!way.0, self.program.rows[way.1].terms.len()))?;
                    Some((is_bound, distance.value as u64, row, own, distance.sign() * distance.coefficient))
                });
                let way = way.max();
                if way.is_none_or(|way| !way.0) || multipliers.len() > 8 * PATH {
                    let divisors = self.divisors(&equation);
                    cuts.extend(self.cut(equation, &divisors));
                    length += 1;
                }
                let Some((_, _, row, own, summed)) = way else { break };
                let common = gcd(own.unsigned_abs().into(), summed.unsigned_abs()) as i128;
                let (old, new) = (i128::from(own) / common, -summed / common);
                let total: f64 = multipliers.iter().map(|used| used.1.abs() as f64).sum();
                if total * old.abs() as f64 + new.abs() as f64 > MULTIPLIERS / 2.0 {
                    break;
                }
                multipliers.iter_mut().for_each(|used| used.1 *= old as i64);
                multipliers.push((row, new as i64));
            }
        }
    }

    fn is_wide(&self, variable: usize) -> bool {
        self.program.ranges[variable].1 - self.program.ranges[variable].0 > 1
    }

    fn is_tight(&self, at: usize) -> bool {
        let (row, activity) = (&self.program.rows[at], self.activities[at]);
        (activity - row.lower as f64).min(row.upper as f64 - activity) < 1e-3 * self.norms[at]
    }

    /// The multiples of the rows' terms, less the same multiples of the rows' sums, make 0.
    fn equation(&mut self, multipliers: &[Term]) -> Equation {
        let (mut equation, program) = (Equation::default(), &mut *self.program);
        for &(at, multiplier) in multipliers.iter().filter(|multiplier| multiplier.1 != 0) {
            let row = &program.rows[at];
            program.combination.add(multiplier, &row.terms);
            equation.push(
                Source::Row(at),
                (row.lower, row.upper),
                self.activities[at],
                -i128::from(multiplier),
            );
            program.ticks += 20 + 3 * row.terms.len() as u64;
        }
        for (variable, coefficient) in program.combination.drain() {
            equation.push(
                Source::Variable(variable),
                program.ranges[variable],
                program.values[variable],
                coefficient,
            );
        }
        program.ticks += 100 + 12 * (equation.inner.len() + equation.outer.len()) as u64;
        equation
    }

    fn divisors(&self, equation: &Equation) -> Vec<i128> {
        let variables =
            equation.inner.iter().filter(|distance| matches!(distance.source, Source::Variable(_)));
        variables
            .map(|distance| distance.coefficient.abs())
            .filter(|&size| size > 1)
            .unique()
            .take(DIVISORS)
            .collect()
    }

    /// About how far the solution would be outside the cut. Both sides of the equation are times `sign`.
    fn score(&mut self, equation: &Equation, sign: f64, divisor: i128) -> f64 {
        let scale = sign / divisor as f64;
        let fraction = (equation.side.rem_euclid(divisor) as f64 * scale).rem_euclid(1.0);
        if !(0.02..0.995).contains(&fraction) {
            return 0.0;
        }
        let (mut violation, mut squares) = (fraction - equation.side as f64 * scale, 1e-3);
        // Of those at their bounds, a few stand for all.
        let stride = 1 + equation.outer.len() / 16;
        let outer = equation.outer.iter().step_by(stride).map(|distance| (distance, stride as f64));
        for (distance, weight) in equation.inner.iter().map(|distance| (distance, 1.0)).chain(outer) {
            let quotient = distance.coefficient as f64 * scale;
            let rounded =
                quotient.floor() + (quotient - quotient.floor() - fraction).max(0.0) / (1.0 - fraction);
            violation += rounded * distance.value;
            squares += weight
                * (rounded * if let Source::Row(at) = distance.source { self.norms[at] } else { 1.0 })
                    .powi(2);
        }
        self.program.ticks += 30 + 8 * (equation.inner.len() + equation.outer.len() / stride) as u64;
        if violation > 1e-3 { violation / squares.sqrt() } else { 0.0 }
    }

    /// Tries the divisors and their halves, and then measuring from the other end.
    fn cut(&mut self, mut equation: Equation, divisors: &[i128]) -> Option<Row> {
        let (mut best, mut sign, mut divisor) = (0.0, 1.0, 1);
        for (&own, side) in divisors.iter().cartesian_product([1.0, -1.0]) {
            let score = self.score(&equation, side, own);
            if score > best {
                (best, sign, divisor) = (score, side, own);
            }
        }
        if best == 0.0 {
            return None;
        }
        for own in [2, 4, 8].map(|parts| (divisor / parts).max(1)) {
            let score = self.score(&equation, sign, own);
            if score > 1.01 * best {
                (best, divisor) = (score, own);
            }
        }
        for at in 0..equation.inner.len().min(20) {
            if let Source::Variable(_) = equation.inner[at].source {
                equation.side += equation.inner[at].turn();
                match self.score(&equation, sign, divisor) {
                    score if score > 1.01 * best => best = score,
                    _ => equation.side += equation.inner[at].turn(),
                }
            }
        }
        if sign < 0.0 {
            equation.negate();
        }
        self.round(&equation, divisor)
    }

    /// Applies a function that is superadditive and never falls, and whose size is at most that of its argument.
    fn round(&mut self, equation: &Equation, divisor: i128) -> Option<Row> {
        let (program, remainder) = (&mut *self.program, equation.side.rem_euclid(divisor));
        let rounded = |number: i128| {
            let quotient = number.div_euclid(divisor);
            quotient * (divisor - remainder) + (number - quotient * divisor - remainder).max(0)
        };
        let mut side = rounded(equation.side);
        for distance in equation.inner.iter().chain(&equation.outer) {
            let coefficient = distance.sign() * rounded(distance.coefficient);
            side += coefficient * distance.end();
            program.ticks += 60;
            match distance.source {
                Source::Variable(variable) => program.combination.add_term(variable, coefficient),
                Source::Row(at) if coefficient != 0 => {
                    program.combination.add(coefficient as i64, &program.rows[at].terms);
                    program.ticks += 3 * program.rows[at].terms.len() as u64;
                }
                Source::Row(_) => {}
            }
        }
        let terms = program.combination.drain().collect_vec();
        program.ticks += 80 * terms.len() as u64;
        shrunk(terms, side, program)
    }
}

/// `terms <= side` with small coefficients. What rounding them changes is made good from the ends of the ranges.
fn shrunk(mut terms: Vec<Term<i128>>, mut side: i128, program: &Program) -> Option<Row> {
    let distance = |variable: usize| {
        let ((min, max), value) = (program.ranges[variable], program.values[variable]);
        (value - min as f64, max as f64 - value)
    };
    let widest = terms
        .iter()
        .map(|term| distance(term.0))
        .fold(1.0, |widest: f64, ends| widest.max(ends.0.min(ends.1)));
    let largest = terms.iter().map(|term| term.1.abs()).max().unwrap_or(0);
    let common = terms.iter().fold(0, |common, term| gcd(common, term.1.unsigned_abs())) as i128;
    let divisor = common.max((largest as f64 / (PRECISION * widest.min(PRECISION))) as i128).max(1);
    for (variable, coefficient) in &mut terms {
        let ((min, max), (above, below)) = (program.ranges[*variable], distance(*variable));
        let quotient = coefficient.div_euclid(divisor);
        let down = *coefficient - quotient * divisor;
        // Noise is dropped, even from the far end.
        let is_up = down as f64 * (above + 1e-3) > (divisor - down) as f64 * (below + 1e-3);
        let (change, end) = if is_up { (divisor - down, max) } else { (-down, min) };
        side = side.checked_add(change.checked_mul(end.into())?)?;
        *coefficient = quotient + i128::from(is_up);
    }
    Row::new(terms, [None, Some(side.div_euclid(divisor))], &program.ranges)
}

/// If `row` bounds a wide integer by a fractional Boolean, how far that is from the value with the tighter bound.
pub(super) fn opening_of(row: &Row, program: &Program) -> Option<f64> {
    let is_boolean = |term: &&Term| program.ranges[term.0] == (0, 1);
    let terms = Some(&row.terms).filter(|terms| terms.len() == 2 && row.lower < row.upper)?;
    let &(switch, coefficient) = terms.iter().filter(is_boolean).exactly_one().ok()?;
    let is_from_above = extent(terms, &program.ranges).1 > row.upper.into();
    let value = if (coefficient < 0) == is_from_above {
        program.values[switch]
    } else {
        1.0 - program.values[switch]
    };
    (WHOLE..1.0 - WHOLE).contains(&value).then_some(value)
}
