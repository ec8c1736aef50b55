//! The steps of the dual simplex method.

use std::mem::take;

use crate::program::{NONBASIC, Simplex, Variable, add_column};
use crate::ratio::{self, Breakpoint, DUAL_TOLERANCE};
use crate::vector::TINY;

/// A value may be out of bounds by this much.
const PRIMAL_TOLERANCE: f64 = 1e-7;
const LEAST_PIVOT: f64 = 1e-9;
/// The pivot is worked out by row and by column, and they may differ by this part.
const PIVOT_ERROR: f64 = 1e-7;
const MOST_UPDATES: usize = 200;
const LEAST_WEIGHT: f64 = 1e-4;

/// How a solve ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    /// The values are within all bounds, and none cost less.
    Optimal,
    /// No values are within all bounds, as [`Simplex::ray`] shows.
    Infeasible,
    /// None cost as little as the cutoff, as [`Simplex::duals`] show.
    Cutoff,
    /// The budget is spent. The next solve goes on from here.
    Unfinished,
}

impl Simplex {
    /// Pivots until it has an answer, the objective is above `cutoff`, or `budget` units of work are spent.
    pub fn solve(&mut self, cutoff: f64, budget: u64) -> Status {
        let end = self.work().saturating_add(budget);
        // It follows the perturbed costs, so the true objective is asked before it is believed.
        let mut estimate = f64::INFINITY;
        let mut has_stepped = false;
        loop {
            if !self.is_current {
                self.rebuild();
            }
            self.follow_moves();
            if estimate > cutoff {
                self.ticks += self.columns.len() as u64;
                estimate = self.objective();
                if estimate > cutoff {
                    return Status::Cutoff;
                }
            }
            let Some(leaving) = self.choose_leaving() else { return Status::Optimal };
            if std::mem::replace(&mut has_stepped, true) && self.work() >= end {
                return Status::Unfinished;
            }
            let Some(gain) = self.step(leaving) else { return Status::Infeasible };
            estimate += gain * self.cost_scale;
        }
    }

    /// Factorises, and works out the reduced costs and the values afresh.
    fn rebuild(&mut self) {
        let (before, size) = (self.ticks + self.factors.ticks, self.rows.len());
        self.basic.iter().for_each(|&variable| self.variables[variable as usize].position = NONBASIC);
        self.elimination.factorise(&mut self.basic, &self.columns, size, &mut self.factors);
        for (position, &variable) in self.basic.iter().enumerate() {
            self.variables[variable as usize].position = position as u32;
        }
        self.solve_for_duals(true);
        self.price();
        let costs = self.perturbed.iter().chain(std::iter::repeat(&0.0));
        self.variables.iter_mut().zip(costs).for_each(|(variable, &cost)| variable.reduced_cost = cost);
        self.pivot_row.iter().for_each(|&(at, price)| self.variables[at as usize].reduced_cost -= price);
        self.moved.reset(size);
        self.suspects.clear();
        for (at, variable) in self.variables.iter_mut().enumerate() {
            variable.is_suspect = variable.position != NONBASIC;
            if variable.is_suspect {
                (variable.value, variable.reduced_cost, variable.freedom) = (0.0, 0.0, 0.0);
                self.suspects.push(at as u32);
                continue;
            }
            let is_tied = variable.reduced_cost.abs() < 10.0 * DUAL_TOLERANCE;
            variable.rest(if is_tied {
                variable.value >= variable.upper
            } else {
                variable.reduced_cost < 0.0
            });
            if variable.value != 0.0 {
                self.ticks += add_column(&mut self.moved, &self.columns, at as u32, variable.value);
            }
        }
        self.ticks += 200 + 6 * self.variables.len() as u64;
        (self.rebuilding, self.wear, self.is_current) = (self.ticks + self.factors.ticks - before, 0, true);
    }

    /// Leaves them in `inverse_row`.
    pub(crate) fn solve_for_duals(&mut self, is_perturbed: bool) {
        let costs = if is_perturbed { &self.perturbed } else { &self.costs };
        self.inverse_row.reset(self.rows.len());
        for (position, &variable) in self.basic.iter().enumerate() {
            if let Some(&cost) = costs.get(variable as usize).filter(|&&cost| cost != 0.0) {
                self.inverse_row.add(position as u32, cost);
            }
        }
        self.ticks += 2 * self.rows.len() as u64;
        self.factors.solve_transposed(&mut self.inverse_row, false);
    }

    pub(crate) fn invert_row(&mut self, position: u32) {
        self.inverse_row.reset(self.rows.len());
        self.inverse_row.add(position, 1.0);
        self.factors.solve_transposed(&mut self.inverse_row, true);
    }

    /// Moves the basic variables so that the rows hold again.
    fn follow_moves(&mut self) {
        if !self.moved.indices.is_empty() {
            let mut moved = take(&mut self.moved);
            self.factors.solve(&mut moved, false);
            moved.entries().for_each(|(position, distance)| self.shift(position, -distance));
            self.ticks += 5 * moved.indices.len() as u64;
            moved.reset(self.rows.len());
            self.moved = moved;
        }
    }

    #[inline]
    fn shift(&mut self, position: u32, distance: f64) {
        let variable = self.basic[position as usize];
        self.variables[variable as usize].value += distance;
        self.suspect(variable);
    }

    #[inline]
    pub(crate) fn suspect(&mut self, at: u32) {
        let variable = &mut self.variables[at as usize];
        if !variable.is_suspect && variable.infeasibility() > PRIMAL_TOLERANCE {
            variable.is_suspect = true;
            self.suspects.push(at);
        }
    }

    /// The one with the steepest edge. Its row of the inverse is left in `inverse_row`.
    fn choose_leaving(&mut self) -> Option<u32> {
        loop {
            let (mut best, mut steepest) = (None, 0.0);
            self.ticks += 3 * self.suspects.len() as u64;
            self.suspects.retain(|&at| {
                let variable = &mut self.variables[at as usize];
                let infeasibility = variable.infeasibility();
                variable.is_suspect = infeasibility > PRIMAL_TOLERANCE;
                if variable.is_suspect && infeasibility * infeasibility > steepest * variable.weight {
                    (best, steepest) = (Some(at), infeasibility * infeasibility / variable.weight);
                }
                variable.is_suspect
            });
            self.invert_row(self.variables[best? as usize].position);
            let weight =
                self.inverse_row.entries().map(|entry| entry.1 * entry.1).sum::<f64>().max(LEAST_WEIGHT);
            let estimate = std::mem::replace(&mut self.variables[best? as usize].weight, weight);
            // It only looked steep if its weight was far too low.
            if weight <= 4.0 * estimate {
                return best;
            }
        }
    }

    /// Multiplies `inverse_row` by the matrix, into `pivot_row`.
    fn price(&mut self) {
        let count = self.columns.len();
        let entries: usize = self.inverse_row.indices.iter().map(|&row| self.rows[row as usize].len()).sum();
        self.prices.reset(count);
        let (prices, row) = (&mut self.prices, &mut self.pivot_row);
        row.clear();
        if 3 * entries < count {
            self.inverse_row
                .entries()
                .for_each(|(at, factor)| prices.add_multiple(factor, &self.rows[at as usize]));
            let taken = prices.indices.drain(..).map(|at| (at, take(&mut prices.values[at as usize])));
            row.extend(taken.filter(|entry| entry.1.abs() > TINY));
            self.ticks += 4 * entries as u64;
        } else {
            let prices = &mut prices.values[..];
            for (at, factor) in self.inverse_row.entries() {
                self.rows[at as usize]
                    .iter()
                    .for_each(|&(column, value)| prices[column as usize] += factor * value);
            }
            // Writing each and counting only the nonzeros saves a branch that cannot be predicted.
            row.resize(count, (0, 0.0));
            let mut length = 0;
            for (column, price) in prices.iter_mut().map(take).enumerate() {
                row[length] = (column as u32, price);
                length += usize::from(price.abs() > TINY);
            }
            row.truncate(length);
            self.ticks += (entries + count) as u64;
        }
        row.extend(self.inverse_row.entries().map(|(at, value)| (count as u32 + at, value)));
        self.ticks += 8 * self.inverse_row.indices.len() as u64;
    }

    /// Takes `leaving` to the bound that it is past. Gives about the gain in the objective, or `None` if nothing can.
    fn step(&mut self, leaving: u32) -> Option<f64> {
        let Variable { value, upper, position, .. } = self.variables[leaving as usize];
        let infeasibility = self.variables[leaving as usize].infeasibility();
        let sign = if value > upper { 1.0 } else { -1.0 };
        self.price();
        let Some(entering) = self.choose_entering(sign, infeasibility - PRIMAL_TOLERANCE) else {
            self.inverse_row.indices.iter().for_each(|&row| self.inverse_row.values[row as usize] *= sign);
            return None;
        };
        self.column.reset(self.rows.len());
        self.ticks += add_column(&mut self.column, &self.columns, entering.variable, 1.0);
        self.factors.solve(&mut self.column, true);
        let pivot = self.column.values[position as usize];
        let by_row = entering.rate * sign * self.variables[entering.variable as usize].freedom;
        let is_accurate = (pivot - by_row).abs() <= PIVOT_ERROR * entering.rate;
        if !is_accurate && self.factors.updates() > 0 {
            self.is_current = false;
            return Some(0.0);
        }
        let pivot = if is_accurate { pivot } else { by_row };

        let step = entering.step.max(0.0);
        for &(at, value) in &self.pivot_row {
            self.variables[at as usize].reduced_cost -= sign * step * value;
        }
        self.variables[leaving as usize].reduced_cost = -sign * step;
        for flipped in &self.breakpoints {
            let variable = &mut self.variables[flipped.variable as usize];
            let distance = variable.rest(variable.freedom > 0.0);
            self.ticks += add_column(&mut self.moved, &self.columns, flipped.variable, distance);
        }
        self.follow_moves();
        self.exchange(leaving, entering.variable, pivot, sign > 0.0);
        self.wear += self.factors.fill;
        self.is_current = is_accurate && self.factors.updates() < MOST_UPDATES && self.wear < self.rebuilding;
        self.iterations += 1;
        Some(step * infeasibility)
    }

    /// Leaves those that flip in `breakpoints`.
    fn choose_entering(&mut self, sign: f64, infeasibility: f64) -> Option<Breakpoint> {
        self.breakpoints.clear();
        for &(at, value) in &self.pivot_row {
            let variable = &self.variables[at as usize];
            let rate = sign * value * variable.freedom;
            if rate > LEAST_PIVOT {
                let (room, reciprocal) = (variable.reduced_cost * variable.freedom, rate.recip());
                let (step, limit) = (room * reciprocal, (room.max(0.0) + DUAL_TOLERANCE) * reciprocal);
                let relief = rate * (variable.upper - variable.lower);
                self.breakpoints.push(Breakpoint { variable: at, rate, step, limit, relief });
            }
        }
        self.ticks += 100 + 4 * (self.pivot_row.len() + self.breakpoints.len()) as u64;
        ratio::choose(&mut self.breakpoints, infeasibility, &mut self.ticks)
    }

    /// Updates the values, the weights (Forrest and Goldfarb, 1992) and the factors.
    fn exchange(&mut self, leaving: u32, entering: u32, pivot: f64, is_at_upper: bool) {
        let Variable { value, lower, upper, position, weight, .. } = self.variables[leaving as usize];
        let distance = (value - if is_at_upper { upper } else { lower }) / pivot;
        self.factors.solve(&mut self.inverse_row, false);
        let column = take(&mut self.column);
        for (other, entry) in column.entries() {
            let (ratio, product) = (entry / pivot, self.inverse_row.values[other as usize]);
            let own = &mut self.variables[self.basic[other as usize] as usize].weight;
            *own = (*own + ratio * (ratio * weight - 2.0 * product)).max(LEAST_WEIGHT);
            self.shift(other, -distance * entry);
        }
        self.ticks += 8 * column.indices.len() as u64;
        self.column = column;
        self.factors.update(position, pivot);
        self.basic[position as usize] = entering;
        self.variables[leaving as usize].position = NONBASIC;
        self.variables[leaving as usize].rest(is_at_upper);
        let variable = &mut self.variables[entering as usize];
        (variable.position, variable.reduced_cost, variable.freedom) = (position, 0.0, 0.0);
        variable.weight = (weight / (pivot * pivot)).max(LEAST_WEIGHT);
        self.shift(position, distance);
    }
}
