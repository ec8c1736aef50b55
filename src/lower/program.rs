//! A model as an integer program.

use itertools::Itertools;

use super::equality::{compared_for_equality, for_each_value};
use crate::encode::Size;
use crate::error::{Error, Result};
use crate::model::{
    Assignment, Constraint, Int, Label, Lit, Model, Objective, Operand, Relation, Term, require_variables,
};

/// The columns are the model's Booleans, then its integers, then a 0/1 indicator for each value
/// of each integer that is compared for equality.
#[derive(Debug)]
pub(crate) struct Program<'m> {
    pub model: &'m Model,
    booleans: u32,
    /// For each integer that has indicators, the column of the first.
    indicators: Vec<Option<u32>>,
    pub columns: u32,
}

/// One row. No column repeats, no coefficient is 0, and there may be no terms at all.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Row<'a> {
    pub label: Label<'a>,
    /// Coefficients with their columns.
    pub terms: &'a [(i64, u32)],
    pub relation: Relation,
    pub bound: i64,
}

/// A linear expression being gathered.
#[derive(Debug, Default)]
pub(crate) struct Expression {
    pub terms: Vec<(i64, u32)>,
    pub constant: i64,
}

/// The most values of an integer that may each get an indicator.
const INDICATORS: u64 = 1_000_000;

impl<'m> Program<'m> {
    pub fn new(model: &'m Model) -> Result<Self> {
        let booleans = model.variables.booleans();
        let mut columns = u64::from(booleans) + u64::from(model.variables.integers());
        let mut indicators = Vec::new();
        for (int, is_compared) in (0..).map(Int).zip(compared_for_equality(model)?) {
            indicators.push(is_compared.then_some(columns as u32));
            if is_compared {
                let (min, max) = model.variables.bounds(int.into());
                if max.abs_diff(min) >= INDICATORS {
                    return Err(Error::too_large(format!(
                        "an integer in {min}..{max} is compared for equality, which an integer program \
                         allows up to {INDICATORS} values; use a SAT solver"
                    )));
                }
                columns += max.abs_diff(min) + 1;
            }
        }
        require_variables(columns)?;
        Ok(Self { model, booleans, indicators, columns: columns as u32 })
    }

    /// The integer that a column stands for. Every other column is 0 or 1.
    pub fn integer_at(&self, column: u32) -> Option<Int> {
        column.checked_sub(self.booleans).filter(|&int| (int as usize) < self.indicators.len()).map(Int)
    }

    pub fn bounds(&self, column: u32) -> (i64, i64) {
        self.integer_at(column).map_or((0, 1), |int| self.model.variables.bounds(int.into()))
    }

    pub fn objective(&self) -> Option<(&Objective, Expression)> {
        let objective = self.model.objective()?;
        let mut expression = Expression { terms: Vec::new(), constant: objective.constant };
        self.gather(&mut expression, &objective.terms);
        Some((objective, expression))
    }

    pub fn size(&self) -> Result<Size> {
        let mut size = Size::over(self.columns);
        size.auxiliary = u64::from(self.columns - self.booleans) - self.indicators.len() as u64;
        self.rows(&mut |row| {
            size.clauses += 1;
            size.literals += row.terms.len() as u64;
            Ok(())
        })?;
        Ok(size)
    }

    /// Refuses numbers that solvers working in floating point would get wrong. They take a value
    /// within 10⁻⁶ of a whole number for whole, and a larger coefficient makes that a whole unit.
    pub fn require_small_numbers(&self) -> Result<()> {
        let below = |power: u32, what: &'static str| {
            move |number: i64| match number.unsigned_abs() <= 10u64.pow(power) {
                true => Ok(()),
                false => Err(Error::too_large(format!(
                    "the integer program has the {what} {number}, and past 10^{power} its solvers can round \
                     to a wrong answer; narrow the ranges, or use a SAT solver"
                ))),
            }
        };
        self.model
            .variables
            .blocks()
            .flat_map(|block| <[i64; 2]>::from(block.domain.bounds()))
            .try_for_each(below(9, "bound"))?;
        let modest =
            |terms: &[(i64, u32)]| terms.iter().map(|term| term.0).try_for_each(below(5, "coefficient"));
        self.objective().iter().try_for_each(|(_, sum)| modest(&sum.terms))?;
        self.rows(&mut |row| modest(row.terms))
    }

    /// The model's values, from those of the columns.
    pub fn decode(&self, values: &[i64]) -> Assignment {
        let (booleans, rest) = values.split_at(self.booleans as usize);
        Assignment {
            booleans: booleans.iter().map(|&value| value == 1).collect(),
            integers: rest[..self.indicators.len()].to_vec(),
        }
    }

    /// Sends every row to `sink`, in the same order every time.
    pub fn rows(&self, sink: &mut dyn FnMut(Row<'_>) -> Result<()>) -> Result<()> {
        let mut sum = Expression::default();
        // A row that is empty and true is dropped, and the expression is cleared for the next.
        let mut send = |label: Label<'_>, sum: &mut Expression, relation: Relation, bound: i64| {
            sum.merge();
            let bound = bound - std::mem::take(&mut sum.constant);
            if !sum.terms.is_empty() || !relation.holds(0, bound) {
                sink(Row { label, terms: &sum.terms, relation, bound })?;
            }
            sum.terms.clear();
            Ok(())
        };
        for int in (0..self.indicators.len() as u32).map(Int) {
            let (min, max) = self.model.variables.bounds(int.into());
            if let Some(first) = self.indicators[int.0 as usize] {
                sum.terms.extend((min..=max).zip(first..).map(|(_, column)| (1, column)));
                send(Label::DEFINITION, &mut sum, Relation::Exactly, 1)?;
                sum.terms.push((-1, self.booleans + int.0));
                sum.terms.extend((0..=max - min).zip(first..));
                send(Label::DEFINITION, &mut sum, Relation::Exactly, -min)?;
            }
        }
        self.model.replay(&mut |label, constraint| match constraint {
            Constraint::Clause(lits) => send(label, sum.count(lits), Relation::AtLeast, 1),
            Constraint::Count { lits, relation, bound } => send(label, sum.count(lits), relation, bound),
            Constraint::Linear { terms, relation, bound, when: None } => {
                send(label, self.gather(&mut sum, terms), relation, bound)
            }
            Constraint::Linear { terms, relation, bound, when: Some(when) } => {
                // When the condition is false, the bound moves just far enough to allow anything.
                let (least, most) = self.model.variables.range(terms);
                let label = Label::named(label.name);
                if relation.bounds_above() && most > bound.into() {
                    self.gather(&mut sum, terms).push(bound - most as i64, !when);
                    send(label, &mut sum, Relation::AtMost, bound)?;
                }
                if relation.bounds_below() && least < bound.into() {
                    self.gather(&mut sum, terms).push(bound - least as i64, !when);
                    send(label, &mut sum, Relation::AtLeast, bound)?;
                }
                Ok(())
            }
            Constraint::AllDifferent(shifted) => {
                let bounds = |int: Int| self.model.variables.bounds(int.into());
                for_each_value(shifted, bounds, |takers, relation| {
                    sum.terms.extend(
                        takers.iter().filter_map(|&(int, value)| Some((1, self.indicator(int, value)?))),
                    );
                    send(Label::named(label.name), &mut sum, relation, 1)
                })
            }
            Constraint::Equals { lit, int, value } => {
                sum.count(&[lit]).terms.extend(self.indicator(int, value).map(|column| (-1, column)));
                send(label, &mut sum, Relation::Exactly, 0)
            }
        })
    }

    fn indicator(&self, int: Int, value: i64) -> Option<u32> {
        let (min, max) = self.model.variables.bounds(int.into());
        let first = self.indicators[int.0 as usize]?;
        (min..=max).contains(&value).then(|| first + (value - min) as u32)
    }

    fn gather<'e>(&self, sum: &'e mut Expression, terms: &[Term]) -> &'e mut Expression {
        for &(coefficient, operand) in terms {
            match operand {
                Operand::Lit(lit) => sum.push(coefficient, lit),
                Operand::Int(int) => sum.terms.push((coefficient, self.booleans + int.0)),
            }
        }
        sum.merge();
        sum
    }
}

impl Expression {
    fn count(&mut self, lits: &[Lit]) -> &mut Self {
        lits.iter().for_each(|&lit| self.push(1, lit));
        self
    }

    /// A negated variable is 1 less the variable.
    #[inline]
    fn push(&mut self, coefficient: i64, lit: Lit) {
        if lit.is_positive() {
            self.terms.push((coefficient, lit.index() as u32));
        } else {
            self.terms.push((-coefficient, lit.index() as u32));
            self.constant += coefficient;
        }
    }

    fn merge(&mut self) {
        if !self.terms.is_sorted_by(|a, b| a.1 < b.1) {
            let sorted = self.terms.drain(..).sorted_unstable_by_key(|&(_, column)| column);
            self.terms
                .extend(sorted.coalesce(|a, b| if a.1 == b.1 { Ok((a.0 + b.0, a.1)) } else { Err((a, b)) }));
        }
        self.terms.retain(|&(coefficient, _)| coefficient != 0);
    }
}
