//! Checks values against FlatZinc as it was read.
//!
//! It shares the reader with the translation, and nothing else.

mod builtin;

use super::Solution;
use crate::error::{Error, Location, Result};
use crate::model::{Array, Domain, Indices};
use crate::syntax::flatzinc::{Call, Flat, Form, INFINITY, Scalar};
use crate::syntax::{Source, Span};

/// A value for each variable.
struct Values(Vec<i64>);

/// Each of the `arrays` is indexed by the positions of variables in the file, from 1. A defined variable
/// that is in none is worked out. Then every domain and every constraint is checked.
pub(crate) fn check(flat: &Flat, source: Source<'_>, arrays: &[Array]) -> Result<Solution> {
    let name = |variable: usize| {
        &source.text[flat.variables[variable].name.start..flat.variables[variable].name.end]
    };
    let broken = |call: &Call| {
        let Span { start, end } = call.span;
        let line = Location::new(source.name, source.text, start..end).line;
        Error::solver(format!("the constraint `{}` on line {line} is broken", &source.text[start..end]))
    };
    let mut values = Values(vec![0; flat.variables.len()]);
    let mut is_known = vec![false; flat.variables.len()];
    let assign = |values: &mut Values, variable: usize, value: i128| {
        let domain = &flat.variables[variable].domain;
        values.0[variable] = i64::try_from(value)
            .ok()
            .filter(|&value| domain.contains(value))
            .ok_or_else(|| Error::solver(format!("`{}` is {value}, outside its domain", name(variable))))?;
        Ok::<_, Error>(())
    };

    let mut index = Vec::new();
    for array in arrays {
        for (position, &value) in (0..).zip(&array.values) {
            array.indices.read(position, &mut index);
            let variable = match index[..] {
                [number] if (1..=is_known.len() as i64).contains(&number) => number as usize - 1,
                _ => return Err(Error::solver("a value is for no variable of the file")),
            };
            assign(&mut values, variable, value.into())?;
            is_known[variable] = true;
        }
    }
    for call in flat.definitions.iter().map(|&position| &flat.calls[position]) {
        if let Some(variable) = call.defines.filter(|&variable| !is_known[variable]) {
            let value = values.defined_by(call, variable).ok_or_else(|| broken(call))?;
            assign(&mut values, variable, value)?;
            is_known[variable] = true;
        }
    }
    if let Some(variable) = is_known.iter().position(|&is_known| !is_known) {
        return Err(Error::solver(format!("`{}` has no value", name(variable))));
    }
    if let Some(call) = flat.calls.iter().find(|call| !values.satisfy(call)) {
        return Err(broken(call));
    }

    let outputs = flat.outputs.iter().map(|output| Array {
        name: output.name.clone(),
        domain: if output.is_boolean {
            Domain::Boolean
        } else {
            Domain::Integer { min: -INFINITY, max: INFINITY }
        },
        indices: Indices::Grid(output.ranges.clone()),
        values: values.all(&output.items),
    });
    let objective = flat.goal.map(|goal| values.of(goal.value));
    Ok(Solution { arrays: Some(outputs.collect()), objective, ..Solution::EMPTY })
}

impl Values {
    fn of(&self, scalar: Scalar) -> i64 {
        match scalar {
            Scalar::Constant(value) => value,
            Scalar::Variable(variable) => self.0[variable],
        }
    }

    fn all(&self, scalars: &[Scalar]) -> Vec<i64> {
        scalars.iter().map(|&scalar| self.of(scalar)).collect()
    }

    fn satisfy(&self, call: &Call) -> bool {
        match call.form {
            Form::Required => self.holds(call),
            Form::Reified(control) => (self.of(control) == 1) == self.holds(call),
            Form::Implied(control) => self.of(control) == 0 || self.holds(call),
        }
    }
}
