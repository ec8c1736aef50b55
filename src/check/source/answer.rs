//! Matches the values of an answer with the variables that the source declares.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use itertools::Itertools;

use super::evaluate::Interpreter;
use super::value::Members;
use crate::error::Error;
use crate::model::{Array, Domain, Indices};
use crate::syntax::{Located, Variable};

/// The values of one variable.
pub(super) struct Assigned {
    /// The sets whose product indexes it.
    factors: Vec<Members>,
    /// In the order of that product.
    values: Vec<i64>,
    /// As they came, under the declared domain.
    array: Array,
    /// The values by their indices, once a row has been asked for.
    sorted: OnceCell<BTreeMap<Vec<i64>, i64>>,
}

impl Assigned {
    pub fn get(&self, tuple: &[i64]) -> Option<i64> {
        Some(self.values[position(&self.factors, tuple)?])
    }

    /// The other indices and the value of each element whose first indices are `prefix`.
    pub fn under(&self, prefix: &[i64]) -> impl Iterator<Item = (&[i64], i64)> {
        let indices = (0..).map(|position| self.array.indices.tuple(position));
        let by_index =
            || self.array.values.iter().zip(indices).map(|(&value, tuple)| (tuple, value)).collect();
        let rest = self.sorted.get_or_init(by_index).range(prefix.to_vec()..);
        rest.map_while(move |(tuple, &value)| Some((tuple.strip_prefix(prefix)?, value)))
    }

    /// The last index and the value of each element whose other indices are `prefix`.
    pub fn row(&self, prefix: &[i64]) -> Option<Vec<(i64, i64)>> {
        self.under(prefix)
            .map(|(rest, value)| if let [last] = *rest { Some((last, value)) } else { None })
            .collect()
    }
}

impl Interpreter<'_> {
    /// Takes the values of the `wanted` variables from `arrays`, which nothing vouches for.
    pub fn assign(&mut self, arrays: &[Array], wanted: fn(&Variable) -> bool) -> Located<()> {
        for variable in &self.tree.variables {
            let assigned = wanted(variable).then(|| self.assigned(variable, arrays)).transpose()?;
            self.variables.push(assigned);
        }
        Ok(())
    }

    pub fn into_shown(self) -> Vec<Array> {
        let shown =
            self.variables.into_iter().zip(&self.tree.variables).filter(|(_, variable)| variable.is_shown());
        shown.filter_map(|(assigned, _)| Some(assigned?.array)).collect()
    }

    /// Like [`Self::into_shown`], but with the elements of each array in the order of its declaration.
    pub fn into_sorted(self) -> Vec<Array> {
        let sorted = |Assigned { values, array, .. }| {
            let tuples =
                (0..values.len() as u32).map(|position| array.indices.tuple(position)).sorted().collect_vec();
            let indices = match tuples.first().map_or(0, Vec::len) {
                0 => array.indices,
                arity => Indices::Listed { arity, tuples: tuples.concat().into() },
            };
            Array { indices, values, ..array }
        };
        self.variables.into_iter().flatten().map(sorted).collect()
    }

    fn assigned(&mut self, variable: &Variable, arrays: &[Array]) -> Located<Assigned> {
        let name = &variable.name;
        let factors: Vec<Members> = variable.indices.iter().map(|set| self.members(set)).try_collect()?;
        let shared = variable.range.as_ref().filter(|range| range.slots == 0);
        let shared = shared.map(|range| self.members(range)).transpose()?;

        let Ok(array) = arrays.iter().filter(|array| array.name == *name).exactly_one() else {
            return Err(
                Error::solver(format!("the answer does not have one list of values for `{name}`")).into()
            );
        };
        let expected = factors.iter().map(Members::count).fold(1, usize::saturating_mul);
        if array.values.len() != expected || array.indices.len() != expected as u64 {
            let found = array.values.len();
            return Err(Error::solver(format!("`{name}` has {found} values, and needs {expected}")).into());
        }

        let (mut min, mut max) = (i64::MAX, i64::MIN);
        let (mut values, mut is_set) = (vec![0; expected], vec![false; expected]);
        let mut tuple = Vec::new();
        for (given, &value) in (0..).zip(&array.values) {
            array.indices.read(given, &mut tuple);
            let fault = match position(&factors, &tuple) {
                None => "is not a variable of the model".to_owned(),
                Some(position) if is_set[position] => "has two values".to_owned(),
                Some(position) => {
                    let allowed = match (&shared, &variable.range) {
                        (Some(allowed), _) => allowed.clone(),
                        (None, None) => Members::Between(0, 1),
                        (None, Some(range)) => {
                            self.slots[..tuple.len()].copy_from_slice(&tuple);
                            self.members(range)?
                        }
                    };
                    match (allowed.rank(&[value]), allowed.ends()) {
                        (Some(_), (least, greatest)) => {
                            (min, max) = (min.min(least), max.max(greatest));
                            (values[position], is_set[position]) = (value, true);
                            continue;
                        }
                        (None, (least, greatest))
                            if variable.unit.names.is_none() && !(least..=greatest).contains(&value) =>
                        {
                            format!("is {value}, outside {least}..{greatest}")
                        }
                        (None, _) => {
                            format!("is {}, which is not among its values", variable.unit.datum(value))
                        }
                    }
                }
            };
            let index = if tuple.is_empty() {
                String::new()
            } else {
                format!("[{}]", variable.unit.indices(&tuple).iter().format(", "))
            };
            return Err(Error::solver(format!("`{name}{index}` {fault}")).into());
        }
        let domain = if variable.range.is_some() { Domain::Integer { min, max } } else { Domain::Boolean };
        Ok(Assigned { factors, values, array: Array { domain, ..array.clone() }, sorted: OnceCell::new() })
    }
}

fn position(factors: &[Members], mut tuple: &[i64]) -> Option<usize> {
    let mut position = 0usize;
    for factor in factors {
        let (own, rest) = tuple.split_at_checked(factor.width())?;
        position = position.checked_mul(factor.count())?.checked_add(factor.rank(own)?)?;
        tuple = rest;
    }
    tuple.is_empty().then_some(position)
}
