//! Gives the constants their values and the variables their numbers.

use std::sync::Arc;

use itertools::Itertools;

use crate::control::Control;
use crate::lang::Data;
use crate::lang::eval::{Evaluator, Set, Value, Walk};
use crate::model::{Array, Domain, Indices, IntSet, Role, Variables};
use crate::syntax::{Constant, Expr, Located, Node, Origin, Tree, Variable};

/// What a model and its data settle before any constraint is looked at.
#[derive(Debug)]
pub(crate) struct Declarations {
    pub constants: Vec<Value>,
    pub variables: Variables,
    /// One for each variable of the tree.
    pub layouts: Vec<Layout>,
    /// The rows and columns of the drawing, if it is a single picture.
    pub board: Option<(Set, Set)>,
}

#[derive(Debug)]
pub(crate) struct Layout {
    pub domain: Domain,
    pub indices: Indices,
    pub first: u32,
    /// The values within the domain that its elements can take: one set for all, or one for each.
    values: Vec<IntSet>,
}

impl Layout {
    /// The values of each element in turn.
    pub fn values(&self) -> impl Iterator<Item = &IntSet> {
        self.values.iter().cycle().take(self.indices.len() as usize)
    }
}

impl Declarations {
    pub fn new(tree: &Tree, data: &Data) -> Located<Self> {
        let mut eval = Evaluator::new(tree, &[], &Control::new());
        for constant in &tree.constants {
            let value = value_of(constant, data, &mut eval).map_err(|flaw| flaw.or_at(constant.span))?;
            eval.constants.to_mut().push(value);
        }
        let mut variables = Variables::default();
        let mut layouts = Vec::new();
        for variable in &tree.variables {
            layouts.push(
                declare(variable, &mut variables, &mut eval).map_err(|flaw| flaw.or_at(variable.span))?,
            );
        }
        let board = match &tree.drawing {
            Some(drawing) if drawing.layers.is_empty() => {
                Some((eval.set_of(1, &drawing.row.set)?, eval.set_of(1, &drawing.column.set)?))
            }
            _ => None,
        };
        Ok(Self { constants: eval.constants.into_owned(), variables, layouts, board })
    }

    /// Every variable of a solution at its least value.
    pub fn least_values(&self, tree: &Tree) -> Vec<Array> {
        let shown = tree.variables.iter().zip(&self.layouts).filter(|(variable, _)| variable.is_shown());
        shown
            .map(|(variable, layout)| Array {
                name: variable.name.clone(),
                domain: layout.domain,
                indices: layout.indices.clone(),
                values: layout.values().map(|values| values.bounds().0).collect(),
            })
            .collect()
    }
}

fn value_of<'a>(constant: &'a Constant, data: &Data, eval: &mut Evaluator<'a>) -> Located<Value> {
    let Constant { name, span, origin, value, .. } = constant;
    if let Some(datum) = constant.datum(&data.values) {
        return Value::of(datum, constant)
            .map_err(|fault| span.flaw(format!("the value given for `{name}` {fault}")));
    }
    let expr = value.as_ref().expect("the parser asks for data where there is no default");
    eval.foresee([expr])?;
    match (origin, eval.value(expr)?) {
        (Origin::Requirement(message), Value::Integer(0)) => {
            let mentioned = constants_in(expr).into_iter().unique();
            let named = |number: usize| {
                let Constant { name, unit, .. } = &eval.tree.constants[number];
                match &eval.constants[number] {
                    &Value::Integer(value) => (name.as_str(), unit.datum(value).to_string()),
                    other => (name.as_str(), other.to_string()),
                }
            };
            Err(span.flaw(message).with_values(mentioned.map(named)))
        }
        (_, value) => Ok(value),
    }
}

fn constants_in(expr: &Expr) -> Vec<usize> {
    match expr.node {
        Node::Constant(number) => vec![number],
        _ => expr.node.parts().into_iter().flat_map(constants_in).collect(),
    }
}

fn declare<'a>(
    variable: &'a Variable,
    variables: &mut Variables,
    eval: &mut Evaluator<'a>,
) -> Located<Layout> {
    eval.foresee(&variable.indices)?;
    let factors: Vec<Set> = variable.indices.iter().map(|set| eval.set(set)).try_collect()?;
    let indices = product(&factors, eval)?;
    let (domain, values) = match &variable.range {
        None => (Domain::Boolean, vec![IntSet::range(0, 1)]),
        Some(range) => integer_domain(variable, range, eval)?,
    };
    let role = if variable.is_shown() { Role::Shown } else { Role::Helper };
    let first = variables.declare(&variable.name, role, domain, indices.clone())?;
    Ok(Layout { domain, indices, first, values })
}

fn integer_domain<'a>(
    variable: &'a Variable,
    range: &'a Expr,
    eval: &mut Evaluator<'a>,
) -> Located<(Domain, Vec<IntSet>)> {
    let binders = if range.slots == 0 { &[] } else { &variable.binders[..] };
    let (mut values, mut walk) = (Vec::new(), Walk::new(binders, std::slice::from_ref(range)));
    while walk.next(eval)?.is_some() {
        match eval.set_of(1, range)? {
            Set::Range(min, max) if min > max => {
                return Err(eval.flaw(range, format!("`{}` has the empty range {min}..{max}", variable.name)));
            }
            set => {
                eval.budget.spend(set.pieces())?;
                values.push(set.integers());
            }
        }
    }
    let hull = values.iter().map(IntSet::bounds).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
    let (min, max) = hull.unwrap_or_default();
    Ok((Domain::Integer { min, max }, values))
}

fn product(factors: &[Set], eval: &mut Evaluator<'_>) -> Located<Indices> {
    let count = factors.iter().map(Set::len).fold(1, u64::saturating_mul);
    eval.budget.spend(count)?;
    let as_range = |factor: &Set| match *factor {
        Set::Range(first, last) => Some((first, last)),
        _ => None,
    };
    if let Some(ranges) = factors.iter().map(as_range).collect() {
        return Ok(Indices::Grid(ranges));
    }
    let arity = factors.iter().map(Set::arity).sum();
    eval.budget.spend(count.saturating_mul(arity as u64))?;
    let mut tuples = Vec::new();
    for position in 0..count {
        let mut stride = count;
        for factor in factors {
            stride /= factor.len();
            factor.append(position / stride % factor.len(), &mut tuples);
        }
    }
    Ok(Indices::Listed { arity, tuples: Arc::new(tuples) })
}
