//! A model as an integer program.

use std::borrow::Cow;

use itertools::Itertools;

use super::cycle;
use super::domains::Domains;
use super::linearize::Linearizer;
use crate::encode::Size;
use crate::error::Result;
use crate::model::{
    Assignment, Atom, Claim, Constraint, Edge, Int, Label, Lit, Model, Objective, Operand, Relation, Term,
    require_variables,
};

/// The columns are the Booleans of its model, then the integers.
#[derive(Debug)]
pub(crate) struct Program<'m> {
    /// The model that was given, made linear. Its variables come after those of the same kind that were given.
    pub model: Cow<'m, Model>,
    pub columns: u32,
    /// What some of the Booleans say about the integers.
    pub atoms: Vec<Atom>,
    /// The cycles whose subtours are left for the solver to cut off.
    pub cycles: Vec<Vec<Edge>>,
    /// Clauses that were added since.
    pub cuts: Vec<Vec<Lit>>,
    booleans: u32,
    /// The number of columns that stand for variables which were given.
    given: u32,
    /// The least and the greatest value of each integer.
    ranges: Vec<(i64, i64)>,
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

impl<'m> Program<'m> {
    /// A program that says everything.
    pub fn new(model: &'m Model) -> Result<Self> {
        Self::of(model, cycle::with_positions(model, Relation::AtLeast)?)
    }

    /// A program without the [`Self::cycles`].
    pub fn awaiting_cuts(model: &'m Model) -> Result<Self> {
        Ok(Self { cycles: cycle::of(model)?, ..Self::of(model, Cow::Borrowed(model))? })
    }

    fn of(given: &Model, mut model: Cow<'m, Model>) -> Result<Self> {
        let domains = Domains::of(&model)?;
        let mut atoms = domains.integers().flat_map(|int| domains.atoms(int)).copied().collect_vec();
        if let Some(linear) = Linearizer::of(&model, &domains)? {
            let indicators = linear.indicators.into_iter().sorted_unstable();
            atoms.extend(indicators.map(|((int, value), lit)| Atom {
                int,
                claim: Claim::Equals(value),
                lit,
            }));
            model = Cow::Owned(linear.model);
        }
        let booleans = model.variables.booleans();
        let columns = u64::from(booleans) + u64::from(model.variables.integers());
        require_variables(columns)?;
        Ok(Self {
            model,
            columns: columns as u32,
            atoms,
            cycles: Vec::new(),
            cuts: Vec::new(),
            booleans,
            given: given.variables.booleans() + given.variables.integers(),
            ranges: domains.integers().map(|int| domains.values(int).bounds()).collect(),
        })
    }

    /// The integer that a column stands for. Every other column is 0 or 1.
    pub fn integer_at(&self, column: u32) -> Option<Int> {
        column.checked_sub(self.booleans).filter(|_| column < self.columns).map(Int)
    }

    pub fn bounds(&self, column: u32) -> (i64, i64) {
        self.integer_at(column).map_or((0, 1), |int| self.ranges[int.0 as usize])
    }

    pub fn objective(&self) -> Option<(&Objective, Expression)> {
        let objective = self.model.objective()?;
        let mut expression = Expression { terms: Vec::new(), constant: objective.constant };
        self.gather(&mut expression, &objective.terms);
        Some((objective, expression))
    }

    pub fn size(&self) -> Result<Size> {
        let mut size = Size::over(self.columns);
        size.auxiliary = (self.columns - self.given).into();
        self.rows(&mut |row| {
            size.clauses += 1;
            size.literals += row.terms.len() as u64;
            Ok(())
        })?;
        Ok(size)
    }

    /// The model's values, from those of the columns.
    pub fn decode(&self, values: &[i64]) -> Assignment {
        let (booleans, rest) = values.split_at(self.booleans as usize);
        Assignment {
            booleans: booleans.iter().map(|&value| value == 1).collect(),
            integers: rest[..self.ranges.len()].to_vec(),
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
        self.cuts.iter().try_for_each(|cut| send(Label::DEFINITION, sum.count(cut), Relation::AtLeast, 1))?;
        self.model.replay(&mut |label, constraint| match constraint {
            Constraint::Clause(lits) => send(label, sum.count(lits), Relation::AtLeast, 1),
            Constraint::Count { lits, relation, bound } => send(label, sum.count(lits), relation, bound),
            Constraint::Linear { terms, relation, bound, when: None } => {
                send(label, self.gather(&mut sum, terms), relation, bound)
            }
            Constraint::Linear { terms, relation, bound, when: Some(when) } => {
                // When the condition is false, the bound moves just far enough to allow anything.
                let (least, most) = self.range(self.gather(&mut Expression::default(), terms));
                if relation.bounds_above() && most > bound {
                    self.gather(&mut sum, terms).push(bound - most, !when);
                    send(label, &mut sum, Relation::AtMost, bound)?;
                }
                if relation.bounds_below() && least < bound {
                    self.gather(&mut sum, terms).push(bound - least, !when);
                    send(label, &mut sum, Relation::AtLeast, bound)?;
                }
                Ok(())
            }
            _ => unreachable!("the model is linear"),
        })
    }

    fn range(&self, sum: &Expression) -> (i64, i64) {
        sum.terms.iter().fold((sum.constant, sum.constant), |(least, most), &(coefficient, column)| {
            let [a, b] = <[i64; 2]>::from(self.bounds(column)).map(|end| coefficient * end);
            (least + a.min(b), most + a.max(b))
        })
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
