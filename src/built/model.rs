//! The methods with which library users fill a model. Each checks what it is given.

use std::ops::RangeInclusive;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::tree::{Fold, Op, Tree};
use super::{Condition, Expr, Int, Lit, Operand, Owner, Shape};
use crate::error::{Error, Result};
use crate::model::{self, Domain, Global, Indices, IntSet, Role};
use crate::syntax::Scale;
use crate::wording::counted;

/// With the expression and the object that Python makes of it.
const BYTES_PER_HANDLE: u64 = 160;

/// Variables, named constraints on them and, optionally, objectives.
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
/// Solving only borrows a model, so it can be changed and solved again. A variable of another model is an error.
/// A clone shares the variables that were declared before it.
#[derive(Debug, Clone, Default)]
pub struct Model {
    /// The variables. A model that queenc makes for itself has all of it here, ground already.
    pub(crate) plain: model::Model,
    pub(crate) owner: Owner,
    /// The integers whose values have gaps.
    pub(crate) sparse: Vec<(model::Int, IntSet)>,
    pub(crate) required: Vec<Named>,
    /// The soft constraints, and what it costs to break each.
    pub(crate) preferred: Vec<(Named, i64)>,
    /// The objectives in order, which come after that cost.
    pub(crate) goals: Vec<Goal>,
}

type Named = (Arc<str>, Tree);

#[derive(Debug, Clone)]
pub(crate) struct Goal {
    pub maximize: bool,
    pub tree: Tree,
    range: (i64, i64),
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
        self.booleans(name, ())
    }

    /// An array of new Boolean variables, of any [`Shape`].
    pub fn booleans<S: Shape>(&mut self, name: &str, shape: S) -> Result<S::Of<Lit>> {
        let (first, stamp) = (self.declare(name, Domain::Boolean, &shape)?, self.owner.stamp());
        Ok(shape.fill(&mut (first..).map(|number| Lit(model::Lit::positive(number), stamp))))
    }

    /// A new Boolean variable that is no part of a solution, so that it never inflates a count.
    pub fn helper(&mut self) -> Result<Lit> {
        Ok(Lit(self.plain.variables.fresh()?, self.owner.stamp()))
    }

    /// Likewise an integer.
    pub fn helper_integer(&mut self, range: RangeInclusive<i64>) -> Result<Int> {
        Ok(Int(self.plain.variables.fresh_integer(*range.start(), *range.end())?, self.owner.stamp()))
    }

    /// A new integer variable.
    pub fn integer(&mut self, name: &str, range: RangeInclusive<i64>) -> Result<Int> {
        self.integers(name, (), range)
    }

    /// An array of new integer variables, of any [`Shape`].
    pub fn integers<S: Shape>(
        &mut self,
        name: &str,
        shape: S,
        range: RangeInclusive<i64>,
    ) -> Result<S::Of<Int>> {
        let (min, max) = range.into_inner();
        let (first, stamp) = (self.declare(name, Domain::Integer { min, max }, &shape)?, self.owner.stamp());
        Ok(shape.fill(&mut (first..).map(|number| Int(model::Int(number), stamp))))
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

    /// Requires `condition` to hold. Constraints may share a name; [`explain`](crate::explain) then tells them
    /// apart by their order, from 0.
    ///
    /// Rust's comparisons can only give a `bool`, so variables and expressions have none:
    ///
    /// ```
    /// # let mut model = queenc::Model::new();
    /// # let (a, b) = (model.integer("a", 0..=3)?, model.integer("b", 0..=3)?);
    /// model.require("apart", a.differs_from(b))?;
    /// # Ok::<(), queenc::Error>(())
    /// ```
    /// ```compile_fail,E0369
    /// # let mut model = queenc::Model::new();
    /// # let (a, b) = (model.integer("a", 0..=3)?, model.integer("b", 0..=3)?);
    /// model.require("apart", a != b)?;
    /// # Ok::<(), queenc::Error>(())
    /// ```
    /// ```compile_fail,E0369
    /// # let mut model = queenc::Model::new();
    /// # let (a, b) = (model.integer("a", 0..=3)?, model.integer("b", 0..=3)?);
    /// model.require("ordered", a < b)?;
    /// # Ok::<(), queenc::Error>(())
    /// ```
    /// ```compile_fail,E0369
    /// # let mut model = queenc::Model::new();
    /// # let (p, q) = (model.boolean("p")?, model.boolean("q")?);
    /// model.require("alike", p == q)?;
    /// # Ok::<(), queenc::Error>(())
    /// ```
    pub fn require(&mut self, name: &str, condition: impl Into<Condition>) -> Result<()> {
        let constraint = self.constraint(name, condition.into())?;
        self.required.push(constraint);
        Ok(())
    }

    /// A soft constraint: breaking it costs `weight`. The sum of such costs is the first objective, and
    /// [`Solution::broken`](crate::Solution::broken) lists them.
    pub fn prefer(&mut self, name: &str, condition: impl Into<Condition>, weight: i64) -> Result<()> {
        if weight < 0 {
            return Err(Error::input(format!("the constraint `{name}` has the negative weight {weight}")));
        }
        let constraint = self.constraint(name, condition.into())?;
        self.preferred.push((constraint, weight));
        Ok(())
    }

    /// Takes back every constraint that has this name.
    pub fn remove(&mut self, name: &str) -> Result<()> {
        let hard = self.required.extract_if(.., |(own, _)| **own == *name).count();
        match hard + self.preferred.extract_if(.., |((own, _), _)| **own == *name).count() {
            0 => Err(Error::input(format!("the model has no constraint `{name}`"))),
            _ => Ok(()),
        }
    }

    /// Asks for the least value of `expr`, replacing any other objective. It has a value in every solution.
    pub fn minimize_expr(&mut self, expr: impl Into<Expr>) -> Result<()> {
        self.optimize(0, false, expr.into())
    }

    /// Asks for the greatest value of `expr`, replacing any other objective. It has a value in every solution.
    pub fn maximize_expr(&mut self, expr: impl Into<Expr>) -> Result<()> {
        self.optimize(0, true, expr.into())
    }

    /// Asks for the least value of `expr` among the solutions that are best by the objectives so far.
    /// [`Solution::objectives`](crate::Solution::objectives) gives the value of each.
    pub fn then_minimize(&mut self, expr: impl Into<Expr>) -> Result<()> {
        self.optimize(self.goals.len(), false, expr.into())
    }

    /// Likewise the greatest.
    pub fn then_maximize(&mut self, expr: impl Into<Expr>) -> Result<()> {
        self.optimize(self.goals.len(), true, expr.into())
    }

    /// Where the search starts, in place of any earlier hint. The values may be partial, or break constraints.
    /// An earlier solution gives them by [`Solution::value`](crate::Solution::value).
    pub fn hint(&mut self, values: impl IntoIterator<Item = (impl Into<Operand>, i64)>) -> Result<()> {
        let open = |(variable, value): (_, i64)| {
            Ok(match self.owner.open(variable)? {
                model::Operand::Lit(lit) if !lit.is_positive() => ((!lit).into(), i64::from(value == 0)),
                variable => (variable, value),
            })
        };
        self.plain.hint = values.into_iter().map(open).collect::<Result<_>>()?;
        Ok(())
    }

    pub(crate) fn has_objective(&self) -> bool {
        !self.goals.is_empty() || !self.preferred.is_empty() || self.plain.objective().is_some()
    }

    /// An error says that its objectives cannot be ranked by one integer.
    pub(crate) fn scale(&self) -> Result<Scale> {
        let costs = self.preferred.iter().map(|&(_, weight)| weight).reduce(i64::saturating_add);
        let goals = self.goals.iter().map(|goal| (goal.maximize, 0, goal.range));
        Scale::fitting(&costs.map(|most| (false, 0, (0, most))).into_iter().chain(goals).collect_vec())
    }

    fn optimize(&mut self, rank: usize, maximize: bool, Expr(tree): Expr) -> Result<()> {
        let range = self.vet(&tree).and_then(|()| self.range(&tree));
        let range = range.map_err(|error| error.within("the objective"))?;
        self.goals.truncate(rank);
        self.goals.push(Goal { maximize, tree, range });
        Ok(())
    }

    fn declare(&mut self, name: &str, domain: Domain, shape: &impl Shape) -> Result<u32> {
        if name.is_empty() || self.plain.variables.is_declared(name) {
            return Err(Error::input(format!("a variable needs a name of its own, not `{name}`")));
        }
        let lengths = shape.lengths();
        // Even an array with no items can have many rows.
        let handles =
            lengths.iter().fold(1, |count: u64, &length| count.saturating_mul(length.max(1).into()));
        crate::limits::require_memory(handles.saturating_mul(BYTES_PER_HANDLE), format_args!("`{name}`"))?;
        let ranges = lengths.into_iter().map(|length| (1, length.into())).collect();
        self.plain.variables.declare(name, Role::Shown, domain, Indices::Grid(ranges))
    }

    fn constraint(&self, name: &str, Condition(tree): Condition) -> Result<Named> {
        if name.is_empty() {
            return Err(Error::input("a constraint needs a name"));
        }
        self.vet(&tree).map_err(|error| error.within(format!("the constraint `{name}`")))?;
        let last = self.required.last().map(|(last, _)| last).filter(|last| ***last == *name);
        Ok((last.map_or_else(|| name.into(), Arc::clone), tree))
    }

    /// Refuses what the types could not.
    fn vet(&self, tree: &Tree) -> Result<()> {
        Fold::new().over(tree, |op, arguments: Vec<()>| match op {
            Op::Variable(variable) => self.owner.open(*variable).map(drop),
            Op::Minimum | Op::Maximum if arguments.is_empty() => {
                Err(Error::input("a minimum or maximum needs at least one item"))
            }
            Op::Global(global) => match &**global {
                Global::Table(table)
                    if let Some(row) = table.rows.iter().find(|row| row.len() != arguments.len()) =>
                {
                    let (found, wanted) = (counted(row.len(), "value"), arguments.len());
                    Err(Error::input(format!("a row of its table has {found}, but the tuple has {wanted}")))
                }
                Global::Routes(routes) if routes.nodes > routes.arcs.len() + 1 => Err(Error::input(
                    "its nodes must be numbered from 0, and each needs an arc in and one out",
                )),
                _ => Ok(()),
            },
            _ => Ok(()),
        })
    }
}

/// The position of each name among those that equal it, unless it is the only one.
pub(crate) fn instances<'n>(names: impl Iterator<Item = &'n Arc<str>> + Clone) -> Vec<Option<i64>> {
    let mut last = FxHashMap::<&str, i64>::default();
    let positions =
        names.clone().map(|name| *last.entry(name).and_modify(|at| *at += 1).or_insert(0)).collect_vec();
    names.zip(positions).map(|(name, position)| (last[&**name] > 0).then_some(position)).collect()
}
