//! Clauses for a caller's own solver, with no file in between.

use super::{Export, require_bound};
use crate::check::Solution;
use crate::compile::{Compiled, Subject};
use crate::encode::{Formula, Size};
use crate::error::{Error, ErrorKind, Hint, Result};
use crate::lower::Cnf;
use crate::model::{Array, Assignment, Lit, Model};

impl Export {
    /// Calls `sink` with each clause that a DIMACS file would hold, as its numbers without the 0. An
    /// error from `sink` ends the work. An objective is refused.
    pub fn for_each_clause<'s>(
        &self,
        subject: impl Into<Subject<'s>>,
        sink: impl FnMut(&[i32]) -> Result<()>,
    ) -> Result<Size> {
        let compiled = self.compile(subject.into())?;
        let question = self.question(&compiled)?;
        let cnf = self.plain_cnf(&question)?;
        cnf.write(&mut Sink { sink, variables: cnf.layout.variables(), clause: Vec::new() }, &self.control)?;
        Ok(cnf.size)
    }

    /// The clauses of [`Self::for_each_clause`], in memory.
    ///
    /// ```
    /// use queenc::{Export, Format, Problem};
    ///
    /// let (board, export) = (Problem::new(4)?, Export::new(Format::Dimacs));
    /// assert_eq!(export.clauses(&board)?[0], [1, 2, 3, 4]);
    /// // Your solver's model goes back through the checker.
    /// assert_eq!(export.solution(&board, &[2, 8, 9, 15])?.queens().count(), 4);
    /// assert!(export.solution(&board, &[1, 8, 9, 15]).is_err());
    /// # Ok::<(), queenc::Error>(())
    /// ```
    pub fn clauses<'s>(&self, subject: impl Into<Subject<'s>>) -> Result<Vec<Vec<i32>>> {
        let mut clauses = Vec::new();
        self.for_each_clause(subject, |clause| {
            clauses.try_reserve(1).map_err(Error::too_large)?;
            clauses.push(clause.to_vec());
            Ok(())
        })?;
        Ok(clauses)
    }

    /// Checks a `model` of the clauses against `subject`. Variables that it leaves out are false. One
    /// that is no solution is an [`ErrorKind::Invalid`].
    pub fn solution<'s>(&self, subject: impl Into<Subject<'s>>, model: &[i32]) -> Result<Solution> {
        let compiled = self.compile(subject.into())?;
        let solution = compiled
            .check(&self.assignment(&compiled, model)?)
            .map_err(|fault| fault.with_kind(ErrorKind::Invalid))?;
        let maximize = compiled.model().objective().map(|objective| objective.maximize);
        require_bound(&solution, self.bound, maximize).map(|()| solution)
    }

    /// The values that `model` gives, unchecked, under an export with no presolve and no shuffle.
    pub(crate) fn values(&self, subject: Subject<'_>, model: &[i32]) -> Result<Vec<Array>> {
        let compiled = self.compile(subject)?;
        Ok(self.assignment(&compiled, model)?.arrays(compiled.declared()))
    }

    fn assignment(&self, compiled: &Compiled<'_>, model: &[i32]) -> Result<Assignment> {
        let question = self.question(compiled)?;
        let cnf = self.plain_cnf(&question)?;
        let mut values = vec![false; cnf.size.variables as usize];
        for &lit in model {
            let value = values.get_mut((lit.unsigned_abs() as usize).wrapping_sub(1));
            *value.ok_or_else(|| Error::input(format!("the formula has no literal {lit}")))? = lit > 0;
        }
        Ok(cnf.layout.decode(values))
    }

    pub(super) fn plain_cnf<'m>(&self, model: &'m Model) -> Result<Cnf<'m>> {
        if !self.format.has_clauses() {
            return Err(Error::input(format!("{} is no list of clauses", self.format)));
        }
        if model.objective().is_some() {
            return Err(Error::input("clauses cannot hold an objective; bound it").with_hint(Hint::Bound));
        }
        Cnf::new(model, self.encoding, &self.control, |_| Ok(()))
    }
}

struct Sink<F> {
    sink: F,
    variables: u32,
    clause: Vec<i32>,
}

impl<F: FnMut(&[i32]) -> Result<()>> Formula for Sink<F> {
    fn add(&mut self, clause: &[Lit]) -> Result<()> {
        self.clause.clear();
        self.clause.extend(clause.iter().map(|lit| lit.to_dimacs()));
        (self.sink)(&self.clause)
    }

    fn fresh(&mut self) -> Lit {
        self.variables += 1;
        Lit::positive(self.variables - 1)
    }
}
