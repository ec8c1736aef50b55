//! A solution as text.

use std::fmt;

use itertools::Itertools;

use crate::check::Solution;
use crate::model::{Array, Domain, Indices};

impl Solution {
    /// A model's values as MiniZinc data, a line for each name. A FlatZinc solver prints this.
    pub fn to_dzn(&self) -> String {
        let line = |array: &Array| {
            let values = array.values.iter().format_with(", ", |&value, write| match array.domain {
                Domain::Boolean => write(&(value == 1)),
                Domain::Integer { .. } => write(&value),
            });
            let ranges = match &array.indices {
                Indices::Grid(ranges) if ranges.is_empty() => return format!("{} = {values};\n", array.name),
                Indices::Grid(ranges) => ranges.clone(),
                _ => vec![(1, array.values.len() as i64)],
            };
            let sets = ranges.iter().map(|(first, last)| format!("{first}..{last}")).join(", ");
            format!("{} = array{}d({sets}, [{values}]);\n", array.name, ranges.len())
        };
        self.arrays().unwrap_or_default().iter().map(line).collect()
    }
}

/// A model's values, with a row as in `x[2, 1..3] = 4 0 7` and a matrix below its indices, or a board's queens.
impl fmt::Display for Solution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.arrays().is_none() {
            return self.placement().map_or(Ok(()), |placement| fmt::Display::fmt(placement, f));
        }
        self.with_units().try_for_each(|(array, unit)| super::arrays::write(array, unit, f))
    }
}
