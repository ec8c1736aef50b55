//! The values of a model's parameters.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::program::Program;
use crate::error::{Error, Note, Result};
use crate::read::{self, Input, Source, quoted};
use crate::syntax::Datum;

/// Values for the parameters of a [`Program`](crate::Program). A later value replaces an earlier.
///
/// ```
/// use queenc::Data;
///
/// let mut built = Data::new();
/// built.set_integer("n", 8).set_table("cost", [[1, 2], [3, 4]]);
///
/// let mut typed = Data::new();
/// typed.define("n=8")?.define("cost=[[1, 2], [3, 4]]")?;
/// assert_eq!(built, typed);
/// # Ok::<(), queenc::Error>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Data {
    pub(super) values: BTreeMap<String, Datum>,
}

impl Data {
    /// No values, which leaves every parameter at its default.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives an integer.
    pub fn set_integer(&mut self, name: &str, value: i64) -> &mut Self {
        self.set(name, Datum::Integer(value))
    }

    /// Gives a set of integers, or a table with one index.
    pub fn set_list(&mut self, name: &str, values: impl IntoIterator<Item = i64>) -> &mut Self {
        self.set(name, Datum::list(values))
    }

    /// Gives a table row by row, or a set tuple by tuple.
    pub fn set_table(
        &mut self,
        name: &str,
        rows: impl IntoIterator<Item = impl IntoIterator<Item = i64>>,
    ) -> &mut Self {
        self.set(name, Datum::List(rows.into_iter().map(Datum::list).collect()))
    }

    /// Gives a value as it is typed: `n=8`, `rows=1..4`, `edges={(1, 2), (2, 3)}` or `cost=[3, 1.5]`.
    pub fn define(&mut self, definition: &str) -> Result<&mut Self> {
        let parts = definition.split_once('=').map(|(name, value)| (name.trim(), value.trim()));
        let Some((name, value)) = parts.filter(|(name, _)| !name.is_empty()) else {
            let fix = "write NAME=VALUE, as in n=8";
            return Err(Error::input(format!("{} is not a definition; {fix}", quoted(definition))));
        };
        let input = Input::text(quoted(name), value);
        Ok(self.set(name, Source::read(input, &mut Vec::new(), |source| read::data::typed(source, name))?))
    }

    /// Gives the values in a file that names them, as `-d` does. What `program` declares decides how
    /// each is read. The notes tell what was passed over.
    pub fn load(&mut self, program: &Program, input: Input) -> Result<Vec<Note>> {
        let mut notes = Vec::new();
        self.values
            .extend(Source::read(input, &mut notes, |source| read::data::all(source, program.tree()))?);
        Ok(notes)
    }

    /// Gives the parameter `name` what a file holds, or only its column or key `part`, as `-D NAME=@FILE:PART` does.
    pub fn load_value(
        &mut self,
        program: &Program,
        name: &str,
        part: Option<&str>,
        input: Input,
    ) -> Result<Vec<Note>> {
        let (tree, mut notes) = (program.tree(), Vec::new());
        self.values
            .extend(Source::read(input, &mut notes, |source| read::data::one(source, tree, name, part))?);
        Ok(notes)
    }

    fn set(&mut self, name: &str, datum: Datum) -> &mut Self {
        self.values.insert(name.to_owned(), datum);
        self
    }
}
