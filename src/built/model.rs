//! The methods with which library users fill a model. Each checks what it is given.

use std::ops::RangeInclusive;

use itertools::Itertools;

use super::tree::{Fold, Op, Tree};
use super::{Condition, Expr, Int, Lit, Operand, Owner};
use crate::board::Diagonal;
use crate::error::{Error, Result, counted};
use crate::model::{self, Constraint, Domain, Indices, IntSet, Label, Objective, Relation, Role, Term};

/// Variables, named constraints on them and, optionally, an objective.
///
/// ```
/// use queenc::{Condition, Expr, Model, Options};
///
/// let mut model = Model::new();
/// let sides = model.integers("side", 3, 1..=20)?;
/// let [a, b, c] = [sides[0], sides[1], sides[2]];
/// model.require("right angle", (a * a + b * b).equals(c * c))?;
/// model.require("shape", a.less_than(b) & (b + 1).differs_from(c))?;
/// model.minimize_expr(sides.iter().sum::<Expr>())?;
///
/// let answer = queenc::solve(&model, &Options::new())?;
/// let best = answer.solution().expect("6, 8 and 10 will do");
/// assert_eq!((best.value(c), best.evaluate(a * b / 2)), (Some(10), Some(24)));
/// # Ok::<(), queenc::Error>(())
/// ```
///
/// [`require`](Self::require) takes any [`Condition`]. Clauses, counts and linear sums have methods of their
/// own too, which keep them in less memory:
///
/// ```
/// use queenc::{Model, Options, Relation};
///
/// let mut model = Model::new();
/// let take = model.booleans("take", 3)?;
/// let weights = [(4, take[0]), (3, take[1]), (2, take[2])];
/// model.linear("capacity", weights, Relation::AtMost, 5)?;
/// model.maximize([(5, take[0]), (4, take[1]), (2, take[2])])?;
///
/// let answer = queenc::solve(&model, &Options::new())?;
/// assert_eq!(answer.solution().and_then(|best| best.objective()), Some(6));
/// # Ok::<(), queenc::Error>(())
/// ```
///
/// A variable of another model is an error. A clone shares the variables that were declared before it.
#[derive(Debug, Clone, Default)]
pub struct Model {
    /// The variables, and the constraints and the objective that need no translation.
    pub(crate) plain: model::Model,
    pub(crate) owner: Owner,
    /// The integers whose values have gaps.
    pub(crate) sparse: Vec<(model::Int, IntSet)>,
    pub(crate) required: Vec<(String, Tree)>,
    /// Whether to maximise, and what. `plain` has no objective beside it.
    pub(crate) goal: Option<(bool, Tree)>,
}

impl Model {
    /// A model with nothing in it.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes a subject of a model that queenc built for itself.
    pub(crate) fn of(plain: model::Model) -> Self {
        Self { plain, ..Self::default() }
    }

    /// A new Boolean variable. Its name must be new to the model.
    pub fn boolean(&mut self, name: &str) -> Result<Lit> {
        let number = self.declare(name, Domain::Boolean, vec![])?;
        Ok(Lit(model::Lit::positive(number), self.owner.stamp()))
    }

    /// `count` new Boolean variables, called `name[1]` and so on.
    pub fn booleans(&mut self, name: &str, count: u32) -> Result<Vec<Lit>> {
        let first = self.declare(name, Domain::Boolean, vec![(1, count.into())])?;
        let stamp = self.owner.stamp();
        Ok((first..first + count).map(|number| Lit(model::Lit::positive(number), stamp)).collect())
    }

    /// A new Boolean variable that is no part of a solution, so that it never inflates a count.
    pub fn helper(&mut self) -> Result<Lit> {
        Ok(Lit(self.plain.variables.fresh()?, self.owner.stamp()))
    }

    /// A new integer variable.
    pub fn integer(&mut self, name: &str, range: RangeInclusive<i64>) -> Result<Int> {
        let (min, max) = range.into_inner();
        let number = self.declare(name, Domain::Integer { min, max }, vec![])?;
        Ok(Int(model::Int(number), self.owner.stamp()))
    }

    /// `count` new integer variables, called `name[1]` and so on.
    pub fn integers(&mut self, name: &str, count: u32, range: RangeInclusive<i64>) -> Result<Vec<Int>> {
        let (min, max) = range.into_inner();
        let first = self.declare(name, Domain::Integer { min, max }, vec![(1, count.into())])?;
        let stamp = self.owner.stamp();
        Ok((first..first + count).map(|number| Int(model::Int(number), stamp)).collect())
    }

    /// A new integer variable that takes one of `values`, which may have gaps.
    pub fn integer_among(&mut self, name: &str, values: impl IntoIterator<Item = i64>) -> Result<Int> {
        let values: IntSet = values.into_iter().collect();
        if values.is_empty() {
            return Err(Error::input(format!("`{name}` has no value to take")));
        }
        let (min, max) = values.bounds();
        let int = self.integer(name, min..=max)?;
        self.sparse.extend(values.has_gaps().then_some((int.0, values)));
        Ok(int)
    }

    /// Requires `condition` to hold. Constraints may share a name, which [`explain`](crate::explain) uses.
    pub fn require(&mut self, name: &str, condition: impl Into<Condition>) -> Result<()> {
        let (label, Condition(tree)) = (label(name)?, condition.into());
        self.vet(&tree).map_err(|error| error.within(format!("the constraint `{name}`")))?;
        self.required.push((label.name.to_owned(), tree));
        Ok(())
    }

    /// Requires one of `lits` to be true. Constraints may share a name.
    pub fn clause(&mut self, name: &str, lits: &[Lit]) -> Result<()> {
        self.plain.add(label(name)?, Constraint::Clause(&self.own_lits(lits)?))
    }

    /// Allows at most `k` of `lits` to be true. A repeated literal counts each time.
    pub fn at_most(&mut self, name: &str, lits: &[Lit], k: u32) -> Result<()> {
        self.count(name, lits, Relation::AtMost, k)
    }

    /// Requires at least `k` of `lits` to be true.
    pub fn at_least(&mut self, name: &str, lits: &[Lit], k: u32) -> Result<()> {
        self.count(name, lits, Relation::AtLeast, k)
    }

    /// Requires exactly `k` of `lits` to be true.
    pub fn exactly(&mut self, name: &str, lits: &[Lit], k: u32) -> Result<()> {
        self.count(name, lits, Relation::Exactly, k)
    }

    /// Compares a sum of `(coefficient, variable)` terms with `bound`.
    pub fn linear(
        &mut self,
        name: &str,
        terms: impl IntoIterator<Item = (i64, impl Into<Operand>)>,
        relation: Relation,
        bound: i64,
    ) -> Result<()> {
        let terms = &self.own_terms(terms)?;
        self.plain.add(label(name)?, Constraint::Linear { terms, relation, bound, when: None })
    }

    /// Requires the values of `variable + offset` to differ, over all `(variable, offset)` pairs.
    pub fn all_different(&mut self, name: &str, shifted: &[(Int, i64)]) -> Result<()> {
        let shifted: Vec<_> = shifted
            .iter()
            .map(|&(int, offset)| self.owner.int(int).map(|int| (int, offset)))
            .try_collect()?;
        self.plain.add(label(name)?, Constraint::AllDifferent(&shifted))
    }

    /// Asks for the least sum of `(coefficient, variable)` terms, replacing any other objective.
    pub fn minimize(&mut self, terms: impl IntoIterator<Item = (i64, impl Into<Operand>)>) -> Result<()> {
        self.optimize(false, self.own_terms(terms)?)
    }

    /// Asks for the greatest sum of `(coefficient, variable)` terms, replacing any other objective.
    pub fn maximize(&mut self, terms: impl IntoIterator<Item = (i64, impl Into<Operand>)>) -> Result<()> {
        self.optimize(true, self.own_terms(terms)?)
    }

    /// Asks for the least value of `expr`, replacing any other objective. It has a value in every solution.
    pub fn minimize_expr(&mut self, expr: impl Into<Expr>) -> Result<()> {
        self.optimize_expr(false, expr.into())
    }

    /// Asks for the greatest value of `expr`, replacing any other objective. It has a value in every solution.
    pub fn maximize_expr(&mut self, expr: impl Into<Expr>) -> Result<()> {
        self.optimize_expr(true, expr.into())
    }

    pub(crate) fn has_objective(&self) -> bool {
        self.goal.is_some() || self.plain.objective().is_some()
    }

    fn optimize(&mut self, maximize: bool, terms: Vec<Term>) -> Result<()> {
        self.plain.set_objective(Objective { maximize, terms, constant: 0 })?;
        self.goal = None;
        Ok(())
    }

    fn optimize_expr(&mut self, maximize: bool, Expr(tree): Expr) -> Result<()> {
        self.vet(&tree).map_err(|error| error.within("the objective"))?;
        self.plain = std::mem::take(&mut self.plain).without_objective();
        self.goal = Some((maximize, tree));
        Ok(())
    }

    fn count(&mut self, name: &str, lits: &[Lit], relation: Relation, k: u32) -> Result<()> {
        let lits = &self.own_lits(lits)?;
        self.plain.add(label(name)?, Constraint::Count { lits, relation, bound: k.into() })
    }

    fn declare(&mut self, name: &str, domain: Domain, ranges: Vec<(i64, i64)>) -> Result<u32> {
        if name.is_empty() || self.plain.variables.is_declared(name) {
            return Err(Error::input(format!("a variable needs a name of its own, not `{name}`")));
        }
        self.plain.variables.declare(name, Role::Shown, domain, Indices::Grid(ranges))
    }

    fn own_lits(&self, lits: &[Lit]) -> Result<Vec<model::Lit>> {
        lits.iter().map(|&lit| self.owner.lit(lit)).collect()
    }

    fn own_terms(&self, terms: impl IntoIterator<Item = (i64, impl Into<Operand>)>) -> Result<Vec<Term>> {
        terms.into_iter().map(|(coefficient, operand)| Ok((coefficient, self.owner.open(operand)?))).collect()
    }

    /// Refuses what the types could not.
    fn vet(&self, tree: &Tree) -> Result<()> {
        Fold::new().over(tree, |op, arguments: Vec<()>| match op {
            Op::Variable(variable) => self.owner.open(*variable).map(drop),
            Op::Minimum | Op::Maximum if arguments.is_empty() => {
                Err(Error::input("`min_of` and `max_of` need at least one item"))
            }
            Op::Global(global)
                if let model::Global::Table(table) = &**global
                    && let Some(row) = table.rows.iter().find(|row| row.len() != arguments.len()) =>
            {
                let (found, wanted) = (counted(row.len(), "value"), arguments.len());
                Err(Error::input(format!("a row of its table has {found}, but the tuple has {wanted}")))
            }
            _ => Ok(()),
        })
    }
}

pub(super) fn label(name: &str) -> Result<Label<'_>> {
    if name.is_empty() {
        return Err(Error::input("a constraint needs a name"));
    }
    Ok(Label::named(name).on_diagonal(Diagonal::is_named_by(name)))
}
