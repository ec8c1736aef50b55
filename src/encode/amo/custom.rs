//! An encoding that a library user brings.

use std::fmt;
use std::panic::{AssertUnwindSafe, RefUnwindSafe};

use serde::{Serialize, Serializer};

use crate::encode::{Encoding, Formula};
use crate::error::{Error, Result};
use crate::model::Lit;

/// Where an encoding given to [`Encoding::custom_amo`] puts its clauses. Literals are as in DIMACS.
#[derive(Debug)]
pub struct AmoClauses {
    variables: i32,
    clauses: Vec<Vec<i32>>,
}

#[derive(Clone, Copy)]
pub(crate) struct CustomAmo {
    pub name: &'static str,
    encode: &'static (dyn Fn(&[i32], &mut AmoClauses) + Send + Sync + RefUnwindSafe),
}

impl AmoClauses {
    /// A new auxiliary variable.
    pub fn fresh(&mut self) -> i32 {
        self.variables += 1;
        self.variables
    }

    /// Adds a clause over the given literals and the fresh variables.
    pub fn add(&mut self, clause: impl IntoIterator<Item = i32>) {
        self.clauses.push(clause.into_iter().collect());
    }
}

impl Encoding {
    /// An encoding of "at most one" of your own, in place of [`Self::amo`].
    ///
    /// `encode` gets two literals or more, and must add the same clauses whenever it gets as many.
    /// Solutions are still checked, but "no solution" is only as sound as `encode` is. Encodings with
    /// the same `name` count as equal. What a closure holds is never freed, so that an encoding can be copied.
    ///
    /// ```
    /// use queenc::{AmoClauses, Encoding, Options, Problem, Solver};
    ///
    /// fn chain(lits: &[i32], clauses: &mut AmoClauses) {
    ///     let mut seen = lits[0];
    ///     for &lit in &lits[1..] {
    ///         let next = clauses.fresh();
    ///         clauses.add([-seen, -lit]);
    ///         clauses.add([-seen, next]);
    ///         clauses.add([-lit, next]);
    ///         seen = next;
    ///     }
    /// }
    /// let options = Options::new().solver(Solver::Varisat).encoding(Encoding::new().custom_amo("chain", chain));
    /// assert_eq!(queenc::count(&Problem::new(6)?, &options)?.exact(), Some(4));
    /// # Ok::<(), queenc::Error>(())
    /// ```
    pub fn custom_amo(
        self,
        name: &'static str,
        encode: impl Fn(&[i32], &mut AmoClauses) + Send + Sync + 'static,
    ) -> Self {
        let encode = AssertUnwindSafe(encode);
        let encode =
            Box::leak(Box::new(move |lits: &[i32], clauses: &mut AmoClauses| (*encode)(lits, clauses)));
        Self { custom_amo: Some(CustomAmo { name, encode }), ..self.amo(super::Amo::Auto) }
    }
}

impl CustomAmo {
    /// The user's code numbers `lits` from 1, so it cannot reach any other variable of the formula.
    pub(super) fn encode(self, formula: &mut impl Formula, lits: &[Lit]) -> Result<()> {
        let given = lits.len() as i32;
        let mut made = AmoClauses { variables: given, clauses: Vec::new() };
        (self.encode)(&Vec::from_iter(1..=given), &mut made);
        let known: Vec<Lit> =
            lits.iter().copied().chain((given..made.variables).map(|_| formula.fresh())).collect();
        let translate = |&number: &i32| match known.get((number.unsigned_abs() as usize).wrapping_sub(1)) {
            Some(lit) => Ok(if number > 0 { *lit } else { !*lit }),
            None => Err(Error::input(format!(
                "the encoding `{}` used the literal {number}, which is neither given nor fresh",
                self.name
            ))),
        };
        made.clauses
            .iter()
            .try_for_each(|clause| formula.add(&clause.iter().map(translate).collect::<Result<Vec<_>>>()?))
    }
}

/// A function's address is no identity.
impl PartialEq for CustomAmo {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for CustomAmo {}

impl fmt::Debug for CustomAmo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

impl Serialize for CustomAmo {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name)
    }
}
