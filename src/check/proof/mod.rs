//! Checks a DRAT or an LRAT proof, with no code of the solver that wrote it.
//!
//! Only the [`Kernel`] has to be trusted. It checks LRAT, and DRAT is turned into that on the way.

mod elaborate;
mod kernel;
mod propagator;
mod steps;
#[cfg(test)]
mod tests;

use std::io::{BufRead, Write};
use std::path::Path;

pub(crate) use propagator::Propagator;

use super::Dimacs;
use crate::control::Control;
use crate::error::{Error, ErrorKind, Result};
use crate::registry::registry;
use crate::text;
use elaborate::Elaborator;
use kernel::Kernel;
use steps::Steps;

registry! {
    /// A format for a proof that a formula has no solution.
    pub enum ProofFormat, called "proof format" {
        /// The clauses that were derived and deleted.
        Drat = "drat",
        /// With each clause, those that it follows from, so that a simple checker can be quick.
        Lrat = "lrat",
    }
}

impl ProofFormat {
    /// The format that the extension of `path` names, before any `.gz`.
    pub fn of_path(path: &Path) -> Option<Self> {
        path.to_str()?.trim_end_matches(".gz").rsplit_once('.')?.1.parse().ok()
    }
}

impl Dimacs {
    /// Confirms that `proof`, as text or binary, refutes this formula, and returns its format. One that does not is an
    /// [`ErrorKind::Invalid`].
    ///
    /// ```
    /// use queenc::check::{Dimacs, ProofFormat};
    ///
    /// let formula = Dimacs::parse("all.cnf", "p cnf 2 4  \n 1 2 0  1 -2 0  -1 2 0  -1 -2 0")?;
    /// let check = |proof: &str| formula.check_proof(proof.as_bytes(), &queenc::Control::new());
    /// assert_eq!(check("1 0\n0")?, ProofFormat::Drat);
    /// assert_eq!(check("5 1 0 1 2 0\n6 0 5 3 4 0")?, ProofFormat::Lrat);
    /// assert!(check("0").is_err());
    /// # Ok::<(), queenc::Error>(())
    /// ```
    pub fn check_proof(&self, proof: impl BufRead, control: &Control) -> Result<ProofFormat> {
        self.elaborate(proof, None, control)
    }

    /// [`Self::check_proof`] for a file, which is unpacked if its name ends in `.gz`. `-` is standard input.
    pub fn check_proof_file(&self, path: impl AsRef<Path>, control: &Control) -> Result<ProofFormat> {
        let path = path.as_ref();
        self.check_proof(text::open(path)?, control).map_err(|error| error.within(text::name_of(path)))
    }

    /// [`Self::check_proof`], which also writes the proof as `lrat`.
    pub(crate) fn elaborate(
        &self,
        proof: impl BufRead,
        lrat: Option<&mut dyn Write>,
        control: &Control,
    ) -> Result<ProofFormat> {
        let bytes = 200 * self.clauses().len() as u64 + 100 * u64::from(self.variables());
        crate::limits::require_memory(bytes, "checking a proof")?;
        let mut steps = Steps::new(proof, self.variables())?;
        let mut checked =
            Checked { kernel: Kernel::new(self.clauses()), lrat, last: self.clauses().len() as i64 };
        let mut elaborator = match steps.format {
            ProofFormat::Drat => Some(Elaborator::new(self.clauses(), &mut checked)?),
            ProofFormat::Lrat => None,
        };
        while !checked.kernel.is_refuted() {
            control.proceed()?;
            let Some(step) = steps.next()? else {
                return Err(Error::new(ErrorKind::Invalid, "it ends before it has derived the empty clause"));
            };
            let follows = match (&mut elaborator, step.is_deletion) {
                (Some(elaborator), true) => elaborator.delete(&step.clause, &mut checked).map(|()| true),
                (Some(elaborator), false) => elaborator.add(&step.clause, &mut checked),
                (None, true) => step.hints.iter().try_for_each(|&id| checked.delete(id)).map(|()| true),
                (None, false) => checked.add(step.id, &step.clause, &step.hints),
            };
            if !follows? {
                return Err(Error::new(ErrorKind::Invalid, format!("{} does not follow", steps.place())));
            }
        }
        Ok(steps.format)
    }
}

impl Error {
    /// A bad proof is the failure of the solver that queenc ran for it.
    pub(crate) fn of_a_solvers_proof(self) -> Self {
        match self.kind() {
            ErrorKind::Input | ErrorKind::Invalid => {
                self.within("the proof failed its check").with_kind(ErrorKind::Solver)
            }
            _ => self,
        }
    }
}

/// The kernel, and where the steps that it accepts are written.
struct Checked<'w> {
    kernel: Kernel,
    lrat: Option<&'w mut dyn Write>,
    /// The number of the last clause.
    last: i64,
}

impl Checked<'_> {
    fn add(&mut self, id: i64, clause: &[crate::model::Lit], hints: &[i64]) -> Result<bool> {
        if !self.kernel.add(id, clause, hints) {
            return Ok(false);
        }
        self.last = id;
        let Some(out) = &mut self.lrat else { return Ok(true) };
        let lits = clause.iter().map(|lit| lit.to_dimacs().into());
        for number in [id].into_iter().chain(lits).chain([0]).chain(hints.iter().copied()) {
            out.write_all(itoa::Buffer::new().format(number).as_bytes())?;
            out.write_all(b" ")?;
        }
        out.write_all(b"0\n")?;
        Ok(true)
    }

    fn delete(&mut self, id: i64) -> Result<()> {
        self.kernel.delete(id);
        Ok(self.lrat.iter_mut().try_for_each(|out| writeln!(out, "{} d {id} 0", self.last))?)
    }
}
