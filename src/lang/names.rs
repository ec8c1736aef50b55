//! Between the integers that a model is grounded in and the names that its user gave them.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;

use super::Instance;
use crate::error::{Error, Result};
use crate::model::{Array, Domain, Indices};
use crate::syntax::{Binder, Datum, Expr, Field, Node, Sort, Unary, Written, spelled};

impl Instance {
    /// The `index` of an instance of the constraint `name`, with names where its indices have them.
    pub(super) fn index_names(&self, name: &str, index: &[i64]) -> Vec<Field> {
        let mut ways = Vec::new();
        for rule in self.tree().rules.iter().filter(|rule| rule.name == name) {
            find_indices(&rule.condition, Vec::new(), index.len(), &mut ways);
        }
        // Where the parts of a constraint disagree, only the number is sure.
        let field = |(part, &value): (usize, &i64)| {
            let sorts = ways.iter().map(|sorts| spelled(&sorts[part], value));
            sorts.dedup().exactly_one().unwrap_or(Datum::Integer(value)).into()
        };
        index.iter().enumerate().map(field).collect()
    }

    /// The values that a saved answer gives. What does not fit the model is an error of the solver's kind.
    pub(crate) fn arrays(&self, answer: &[Written]) -> Result<Vec<Array>> {
        answer.iter().map(|written| self.array(written, &|fault| Err(Error::solver(fault)))).collect()
    }

    /// Those that the model still has a place for.
    pub(crate) fn known(&self, answer: &[Written]) -> Vec<Array> {
        answer.iter().filter_map(|written| self.array(written, &|_| Ok(())).ok()).collect()
    }

    /// An element that `misfit` lets pass is left out.
    fn array(&self, written: &Written, misfit: &dyn Fn(String) -> Result<()>) -> Result<Array> {
        let name = &written.name;
        let mut declared = self.tree().variables.iter().zip(&self.declarations().layouts);
        let Some((variable, layout)) =
            declared.find(|(variable, _)| variable.is_shown() && variable.name == *name)
        else {
            return Err(Error::solver(format!("the model has no `var` called `{name}`")));
        };
        let all = || (0..layout.indices.len() as u32).map(|position| layout.indices.tuple(position));
        let mut elements: BTreeMap<Vec<i64>, Option<i64>> = all().map(|tuple| (tuple, None)).collect();
        for (index, value) in &written.elements {
            let tuple =
                index.iter().enumerate().map(|(axis, index)| position(&variable.unit.axis(axis), index));
            let place = tuple.collect::<Option<Vec<i64>>>().and_then(|tuple| elements.get_mut(&tuple));
            let fault = match (place, position(&variable.unit.names, value)) {
                (None, _) => "is not a variable of the model".to_owned(),
                (_, None) => format!("is {value}, which is not among its values"),
                (Some(Some(_)), _) => "is given twice; keep one answer to a file".to_owned(),
                (Some(place), value) => {
                    *place = value;
                    continue;
                }
            };
            let index =
                if index.is_empty() { String::new() } else { format!("[{}]", index.iter().format(", ")) };
            misfit(format!("`{name}{index}` {fault}"))?;
        }
        let otherwise = (written.is_sparse && layout.domain == Domain::Boolean).then_some(0);
        let (tuples, values): (Vec<_>, Vec<_>) =
            elements.into_iter().filter_map(|(tuple, value)| Some((tuple, value.or(otherwise)?))).unzip();
        let indices = match tuples.first().map(Vec::len) {
            Some(0) => Indices::Grid(Vec::new()),
            arity => Indices::Listed { arity: arity.unwrap_or(1), tuples: Arc::new(tuples.concat()) },
        };
        Ok(Array { name: name.clone(), domain: layout.domain, indices, values })
    }
}

fn position(sort: &Sort, datum: &Datum) -> Option<i64> {
    if let Datum::Name(name) = datum { sort.as_ref()?.position(name) } else { datum.number()?.to_integer() }
}

/// Adds to `ways` the names of each run of `count` indices that nested quantifiers bind, after those `around`.
fn find_indices(condition: &Expr, mut around: Vec<Sort>, count: usize, ways: &mut Vec<Vec<Sort>>) {
    let parts = match &condition.node {
        _ if around.len() >= count => return ways.extend((around.len() == count).then_some(around)),
        Node::Fold(_, binders, items) => {
            around.extend(binders.iter().flat_map(Binder::sorts));
            &items[..]
        }
        Node::Unary(Unary::Not, operand) => std::slice::from_ref(&**operand),
        Node::Call(function, _) => std::slice::from_ref(&function.body),
        Node::If(parts) => &parts[1..],
        _ => &[],
    };
    parts.iter().for_each(|part| find_indices(part, around.clone(), count, ways));
}
