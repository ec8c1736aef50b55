//! The exact rows, and the simplex method's copy of those that matter now.

use itertools::Itertools;
use lcg::Bound;
use simplex::{Column, Simplex};

use super::row::{Combination, MULTIPLIERS, Range, Row, Term, indicator};
use crate::model::gcd;

/// A value this near a whole number passes for whole.
pub(super) const WHOLE: f64 = 1e-5;
/// A tick is about one term of a row.
const TICKS_PER_WORK: u64 = 500;
/// A row that is found slack this many times running goes back to the pool,
const IDLE: u32 = 4;
/// and a cut that waits there this long is forgotten.
const FORGOTTEN: u32 = 60;
/// How many rows may come in from the pool at once, beside half as many as are in.
const BATCH: usize = 300;

#[derive(Clone)]
pub(super) struct Program {
    /// By variable: its range at the root, its value in the last solution, and its column.
    pub ranges: Vec<Range>,
    pub values: Vec<f64>,
    columns: Vec<Option<u32>>,
    /// By column.
    pub variables: Vec<usize>,
    /// The cost is their sum plus `offset`.
    pub objective: Vec<Term>,
    pub offset: i64,
    /// Any two costs differ by a multiple of this.
    pub step: i64,
    /// That of the last solution.
    pub cost: f64,
    /// Those in `simplex`, in its order, and those that wait until a solution breaks them.
    pub rows: Vec<Row>,
    pub pool: Vec<Row>,
    pub simplex: Simplex,
    pub combination: Combination,
    pub ticks: u64,
}

impl Program {
    pub fn new(ranges: Vec<Range>, objective: Vec<Term>, offset: i64, rows: Vec<Row>) -> Self {
        let (rows, pool) = rows.into_iter().partition(|row| row.lower == row.upper);
        let mut program = Self {
            values: Vec::new(),
            columns: Vec::new(),
            variables: Vec::new(),
            combination: Combination::new(ranges.len()),
            ranges,
            objective,
            offset,
            step: 1,
            cost: 0.0,
            rows,
            pool,
            simplex: Simplex::default(),
            ticks: 0,
        };
        program.compact();
        program
    }

    pub fn compact_if_due(&mut self) {
        let fixed =
            self.variables.iter().filter(|&&variable| self.ranges[variable].0 == self.ranges[variable].1);
        if 4 * fixed.count() > self.variables.len() {
            self.compact();
        }
    }

    /// Drops all cuts if they have more terms than half the other rows.
    pub fn drop_heavy_cuts(&mut self) {
        let terms = |is_cut| {
            self.rows.iter().filter(|row| row.is_cut == is_cut).map(|row| row.terms.len()).sum::<usize>()
        };
        if 2 * terms(true) > terms(false) {
            [&mut self.rows, &mut self.pool].into_iter().for_each(|rows| rows.retain(|row| !row.is_cut));
            self.compact();
        }
    }

    /// Starts afresh, without the variables that are fixed at the root and the rows that they settle.
    fn compact(&mut self) {
        let ranges = &self.ranges;
        self.ticks += TICKS_PER_WORK * self.simplex.work() + 30 * self.nonzeros() + 5 * ranges.len() as u64;
        for rows in [&mut self.rows, &mut self.pool] {
            *rows = rows.iter().filter_map(|row| row.narrowed(ranges)).collect();
        }
        let fixed = self.objective.extract_if(.., |term| ranges[term.0].0 == ranges[term.0].1);
        self.offset += fixed.map(|(variable, cost)| cost * ranges[variable].0).sum::<i64>();
        self.step =
            self.objective.iter().fold(0, |step, term| gcd(step, term.1.unsigned_abs().into())).max(1) as i64;
        self.columns = vec![None; ranges.len()];
        let terms = self.rows.iter().chain(&self.pool).flat_map(|row| &row.terms).chain(&self.objective);
        terms.for_each(|term| self.columns[term.0] = Some(0));
        self.variables = self.columns.iter().positions(Option::is_some).collect();
        let mut columns = Vec::new();
        for &variable in &self.variables {
            self.columns[variable] = Some(columns.len() as u32);
            columns.push(Column {
                cost: 0.0,
                lower: ranges[variable].0 as f64,
                upper: ranges[variable].1 as f64,
            });
        }
        for &(variable, cost) in &self.objective {
            self.column(variable).into_iter().for_each(|column| columns[column].cost = cost as f64);
        }
        self.values = ranges.iter().map(|range| range.0 as f64).collect();
        self.simplex = Simplex::new(&columns);
        std::mem::take(&mut self.rows).into_iter().for_each(|row| self.add(row));
    }

    pub fn column(&self, variable: usize) -> Option<usize> {
        self.columns.get(variable).copied().flatten().map(|column| column as usize)
    }

    pub fn nonzeros(&self) -> u64 {
        self.rows.iter().chain(&self.pool).map(|row| row.terms.len() as u64).sum()
    }

    pub fn work(&self) -> u64 {
        self.ticks / TICKS_PER_WORK + self.simplex.work()
    }

    /// A row with a variable that has no column is left out.
    pub fn add(&mut self, row: Row) {
        let terms: Option<Vec<_>> =
            row.terms.iter().map(|term| Some((self.column(term.0)?, term.1 as f64))).collect();
        if let Some(terms) = terms {
            self.simplex.add_row(terms, row.lower as f64, row.upper as f64);
            self.rows.push(Row { idle: 0, ..row });
        }
    }

    pub fn read_values(&mut self) {
        for (column, &variable) in self.variables.iter().enumerate() {
            self.values[variable] = self.simplex.value(column);
        }
        self.cost = self.simplex.objective() + self.offset as f64;
        self.ticks += 4 * self.variables.len() as u64;
    }

    /// How true a literal is in the last solution.
    pub fn value_of(&self, literal: Bound) -> f64 {
        let (variable, coefficient, constant) = indicator(literal);
        coefficient as f64 * self.values[variable] + constant as f64
    }

    /// The variables whose values are not whole.
    pub fn fractional(&self) -> impl Iterator<Item = usize> {
        // A cast is much quicker than `round` on the plainest processors.
        let is_fractional = |value: f64| (WHOLE..1.0 - WHOLE).contains(&(value - value as i64 as f64).abs());
        self.variables.iter().copied().filter(move |&variable| is_fractional(self.values[variable]))
    }

    /// Brings in the rows of the pool that the values break most, and tells whether there are any.
    pub fn admit_broken(&mut self) -> bool {
        self.pool.retain_mut(|row| {
            row.idle += u32::from(row.is_cut);
            row.idle < FORGOTTEN
        });
        self.ticks += self.pool.iter().map(|row| 10 + row.terms.len() as u64).sum::<u64>();
        let efficacies = self.pool.iter().map(|row| row.efficacy(&self.values)).enumerate();
        let broken =
            efficacies.filter(|&(at, efficacy)| efficacy > if self.pool[at].is_cut { 1e-2 } else { 1e-6 });
        let worst = broken.k_largest_relaxed_by(BATCH + self.rows.len() / 2, |a, b| a.1.total_cmp(&b.1));
        let worst = worst.map(|broken| broken.0).sorted_unstable().collect_vec();
        for &at in worst.iter().rev() {
            let row = self.pool.swap_remove(at);
            self.add(row);
        }
        !worst.is_empty()
    }

    /// Ages the slack rows, and sends the old ones back to the pool once there are enough of them.
    pub fn retire_idle(&mut self) {
        for (at, row) in self.rows.iter_mut().enumerate() {
            row.idle = if self.simplex.is_tight(at) || row.lower == row.upper { 0 } else { row.idle + 1 };
        }
        self.ticks += 4 * self.rows.len() as u64;
        let keep = self.rows.iter().map(|row| row.idle < IDLE).collect_vec();
        if 10 * keep.iter().filter(|&&keep| !keep).count() > keep.len() {
            self.simplex.retain_rows(&keep);
            self.pool.extend(self.rows.extract_if(.., |row| row.idle >= IDLE));
        }
    }

    /// Leaves in `combination` the terms of a row `sum <= side` that every solution meets, and gives that side.
    ///
    /// It is `weight` times the cost less the multiples of the rows, all scaled by the factor that is also given, and
    /// with the cost's own variable left out. Rounding the multipliers can only weaken it.
    pub fn combine(&mut self, weight: f64, multipliers: &[(usize, f64)]) -> (i128, i64) {
        let total = multipliers.iter().fold(weight, |total, multiplier| total + multiplier.1.abs());
        let scale = if total.is_normal() { (MULTIPLIERS / 2.0 / total).floor() } else { 0.0 };
        let factor = (weight * scale) as i64;
        self.combination.add(factor, &self.objective);
        let mut side = -i128::from(factor) * i128::from(self.offset);
        for &(row, multiplier) in multipliers {
            let (row, multiplier) = (&self.rows[row], -(multiplier * scale) as i64);
            self.combination.add(multiplier, &row.terms);
            side += i128::from(multiplier) * i128::from(if multiplier > 0 { row.upper } else { row.lower });
            self.ticks += 5 + 2 * row.terms.len() as u64;
        }
        self.ticks += 8 * self.objective.len() as u64;
        (side, factor)
    }
}
