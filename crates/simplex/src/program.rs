//! The linear program and its basis, as a caller changes and reads them.

use crate::elimination::Elimination;
use crate::factors::Factors;
use crate::ratio::Breakpoint;
use crate::vector::{Entries, Scattered, reset_lists};

/// Costs are moved by about this part, so that ties are rare.
const PERTURBATION: f64 = 2e-7;
/// A tick is about one multiplication with its reads of memory.
pub(crate) const TICKS_PER_WORK: u64 = 600;
pub(crate) const NONBASIC: u32 = u32::MAX;

/// A variable of the program.
#[derive(Debug, Clone, Copy)]
pub struct Column {
    /// Its coefficient in the sum that is minimised.
    pub cost: f64,
    /// Its least value, which is finite.
    pub lower: f64,
    /// Its greatest value, likewise.
    pub upper: f64,
}

/// A column, or after all columns the slack of a row, which is minus the row's sum. Its numbers are scaled.
#[derive(Clone, Copy)]
pub(crate) struct Variable {
    pub lower: f64,
    pub upper: f64,
    pub value: f64,
    /// By the perturbed costs.
    pub reduced_cost: f64,
    /// The way in which a nonbasic variable can move: 1, -1, or 0 if it is fixed or basic.
    pub freedom: f64,
    /// If it is basic, about the squared norm of its row of the inverse.
    pub weight: f64,
    /// The caller's units in one of its own: a power of two.
    pub scale: f64,
    pub position: u32,
    /// Whether it is among the suspects.
    pub is_suspect: bool,
}

/// A basis to come back to, as long as the rows stay the same.
#[derive(Clone)]
pub struct Basis(Vec<(u32, f64)>);

/// A linear program, and the state of its solution.
#[derive(Clone, Default)]
pub struct Simplex {
    pub(crate) variables: Vec<Variable>,
    pub(crate) columns: Vec<Entries>,
    pub(crate) rows: Vec<Entries>,
    /// By column, and in units of `cost_scale`.
    pub(crate) costs: Vec<f64>,
    pub(crate) perturbed: Vec<f64>,
    pub(crate) cost_scale: f64,
    /// The variable at each position.
    pub(crate) basic: Vec<u32>,
    pub(crate) factors: Factors,
    pub(crate) elimination: Elimination,
    /// Whether the factors, the basic values and the reduced costs belong to this basis.
    pub(crate) is_current: bool,
    /// The sum of the columns of nonbasic variables, times the moves that the basic ones have yet to follow.
    pub(crate) moved: Scattered,
    /// All basic variables that are out of bounds, and perhaps others.
    pub(crate) suspects: Vec<u32>,
    /// The leaving row of the inverse, the same of the tableau, and a column of the tableau.
    pub(crate) inverse_row: Scattered,
    pub(crate) pivot_row: Entries,
    pub(crate) column: Scattered,
    pub(crate) prices: Scattered,
    pub(crate) breakpoints: Vec<Breakpoint>,
    /// The ticks that the last factorisation took, and those that updates have cost since.
    pub(crate) rebuilding: u64,
    pub(crate) wear: u64,
    pub(crate) iterations: u64,
    pub(crate) ticks: u64,
}

impl Variable {
    fn new(lower: f64, upper: f64, scale: f64) -> Self {
        let (lower, upper, position) = (lower / scale, upper / scale, NONBASIC);
        Self {
            lower,
            upper,
            value: lower,
            reduced_cost: 0.0,
            freedom: 0.0,
            weight: 1.0,
            scale,
            position,
            is_suspect: false,
        }
    }

    /// Puts a nonbasic variable at one of its bounds, and tells how far it moved.
    pub fn rest(&mut self, is_at_upper: bool) -> f64 {
        let (value, freedom) = if is_at_upper { (self.upper, -1.0) } else { (self.lower, 1.0) };
        self.freedom = if self.lower < self.upper { freedom } else { 0.0 };
        value - std::mem::replace(&mut self.value, value)
    }

    /// Positive if it is out of bounds.
    pub fn infeasibility(&self) -> f64 {
        let (below, above) = (self.lower - self.value, self.value - self.upper);
        if below > above { below } else { above }
    }
}

impl Simplex {
    /// A program with no rows yet.
    pub fn new(columns: &[Column]) -> Self {
        // Rows come and go, so a column is scaled by its range alone: halfway to a range of 1.
        let scaled =
            |c: &Column| Variable::new(c.lower, c.upper, power_of_two((c.upper - c.lower).max(1.0).sqrt()));
        let variables: Vec<_> = columns.iter().map(scaled).collect();
        let costs = || columns.iter().zip(&variables).map(|(column, variable)| column.cost * variable.scale);
        let exponents: Vec<_> =
            costs().filter(|&cost| cost != 0.0).map(|cost| exponent(cost.abs())).collect();
        let cost_scale = 2f64.powi((exponents.iter().sum::<i64>() / exponents.len().max(1) as i64) as i32);
        let costs: Vec<_> = costs().map(|cost| cost / cost_scale).collect();
        let perturb = |(column, &cost): (usize, &f64)| {
            let hash = (column as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            let spread = 1.0 + ((hash ^ hash >> 29).wrapping_mul(hash | 1) >> 40) as f64 / f64::from(1 << 24);
            cost + (PERTURBATION * spread * (1.0 + cost.abs())).copysign(cost)
        };
        let perturbed = costs.iter().enumerate().map(perturb).collect();
        Self {
            variables,
            columns: vec![Vec::new(); columns.len()],
            costs,
            perturbed,
            cost_scale,
            ..Self::default()
        }
    }

    /// Requires a sum, in which no column comes twice, to lie between finite bounds. Rows are numbered from 0.
    pub fn add_row(&mut self, terms: impl IntoIterator<Item = (usize, f64)>, lower: f64, upper: f64) {
        let scaled = |(column, value): (usize, f64)| (column as u32, value * self.variables[column].scale);
        let mut entries: Entries = terms.into_iter().map(scaled).collect();
        let scale = power_of_two(entries.iter().map(|entry| entry.1.abs()).reduce(f64::max).unwrap_or(1.0));
        let row = self.rows.len() as u32;
        for (column, value) in &mut entries {
            *value /= scale;
            self.columns[*column as usize].push((row, *value));
        }
        self.ticks += 100 + 10 * entries.len() as u64;
        self.basic.push(self.variables.len() as u32);
        self.variables.push(Variable { position: row, ..Variable::new(-upper, -lower, scale) });
        self.rows.push(entries);
        self.is_current = false;
    }

    /// Drops the rows whose flag is false, none of which may be [tight](Self::is_tight). The others keep their order.
    pub fn retain_rows(&mut self, keep: &[bool]) {
        assert!((0..self.rows.len()).all(|row| keep[row] || !self.is_tight(row)));
        let (count, mut flags) = (self.columns.len(), keep.iter());
        self.rows.retain(|_| flags.next() == Some(&true));
        let mut flags = std::iter::repeat_n(&true, count).chain(keep);
        self.variables.retain(|_| flags.next() == Some(&true));
        reset_lists(&mut self.columns, count);
        for (row, entries) in self.rows.iter().enumerate() {
            entries
                .iter()
                .for_each(|&(column, value)| self.columns[column as usize].push((row as u32, value)));
            self.ticks += 4 * entries.len() as u64;
        }
        self.basic.clear();
        self.basic.extend(
            (0..self.variables.len() as u32).filter(|&at| self.variables[at as usize].position != NONBASIC),
        );
        self.is_current = false;
    }

    /// Changes the bounds of a column.
    pub fn set_bounds(&mut self, column: usize, lower: f64, upper: f64) {
        let variable = &mut self.variables[column];
        (variable.lower, variable.upper) = (lower / variable.scale, upper / variable.scale);
        self.ticks += 10;
        if variable.position != NONBASIC {
            return self.suspect(column as u32);
        }
        let distance = variable.rest(variable.reduced_cost < 0.0);
        if self.is_current && distance != 0.0 {
            self.ticks += add_column(&mut self.moved, &self.columns, column as u32, distance);
        }
    }

    /// The current basis.
    pub fn basis(&self) -> Basis {
        Basis(
            self.basic.iter().map(|&variable| (variable, self.variables[variable as usize].weight)).collect(),
        )
    }

    /// Starts the next solve from an earlier basis of the same rows.
    pub fn restore(&mut self, basis: &Basis) {
        assert_eq!(basis.0.len(), self.rows.len());
        self.basic.drain(..).for_each(|variable| self.variables[variable as usize].position = NONBASIC);
        for (position, &(variable, weight)) in basis.0.iter().enumerate() {
            self.basic.push(variable);
            let variable = &mut self.variables[variable as usize];
            (variable.position, variable.weight) = (position as u32, weight);
        }
        self.is_current = false;
    }

    /// The value of a column after the last solve.
    pub fn value(&self, column: usize) -> f64 {
        self.variables[column].value * self.variables[column].scale
    }

    /// The cost of the values. Even after an unfinished solve it is about a lower bound.
    pub fn objective(&self) -> f64 {
        self.costs.iter().zip(&self.variables).map(|(cost, variable)| cost * variable.value).sum::<f64>()
            * self.cost_scale
    }

    /// Whether the basis holds a row at one of its bounds.
    pub fn is_tight(&self, row: usize) -> bool {
        self.variables[self.columns.len() + row].position == NONBASIC
    }

    /// After a solve, the multiples of the rows that, taken from the costs, leave the reduced costs.
    pub fn duals(&mut self) -> impl Iterator<Item = (usize, f64)> {
        self.solve_for_duals(false);
        self.multipliers(self.cost_scale)
    }

    /// After [`Status::Infeasible`](crate::Status::Infeasible), multiples of the rows whose sum is less, for all values of
    /// the columns, than the rows' bounds allow.
    pub fn ray(&self) -> impl Iterator<Item = (usize, f64)> {
        self.multipliers(1.0)
    }

    /// After a solve, the multiples of the rows in whose sum a basic column has the coefficient 1, and the others 0.
    pub fn tableau_row(&mut self, column: usize) -> Option<impl Iterator<Item = (usize, f64)>> {
        let Variable { position, scale, .. } = self.variables[column];
        (position != NONBASIC).then(|| {
            self.invert_row(position);
            self.multipliers(scale)
        })
    }

    fn multipliers(&self, factor: f64) -> impl Iterator<Item = (usize, f64)> {
        let slacks = &self.variables[self.columns.len()..];
        self.inverse_row
            .entries()
            .map(move |(row, value)| (row as usize, factor * value / slacks[row as usize].scale))
    }

    /// All its work so far. A unit is about a microsecond.
    pub fn work(&self) -> u64 {
        (self.ticks + self.factors.ticks) / TICKS_PER_WORK
    }

    /// All its pivots so far.
    pub fn iterations(&self) -> u64 {
        self.iterations
    }
}

/// Adds a multiple of a variable's column to `vector`, and gives the ticks.
pub(crate) fn add_column(vector: &mut Scattered, columns: &[Entries], variable: u32, factor: f64) -> u64 {
    let slack = [(variable.wrapping_sub(columns.len() as u32), 1.0)];
    let entries = columns.get(variable as usize).map_or(&slack[..], Vec::as_slice);
    vector.add_multiple(factor, entries);
    5 + 2 * entries.len() as u64
}

fn exponent(size: f64) -> i64 {
    (size.to_bits() >> 52) as i64 - 1023
}

/// The greatest that is at most `size`. Scaling by it loses no digits.
fn power_of_two(size: f64) -> f64 {
    2f64.powi(exponent(size) as i32)
}
