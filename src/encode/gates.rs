//! Clauses and gates over [`Bit`]s, for every formula.

use super::{Formula, Meaning};
use crate::error::Result;
use crate::model::{Bit, Lit};

impl dyn Formula + '_ {
    /// Adds a clause, with its constants folded.
    pub(crate) fn require_any(&mut self, bits: &[Bit]) -> Result<()> {
        let (mut short, mut long) = ([Lit::positive(0); 4], Vec::new());
        if bits.len() > short.len() {
            long.resize(bits.len(), short[0]);
        }
        let (lits, mut len) = (if long.is_empty() { &mut short[..] } else { &mut long[..] }, 0);
        for &bit in bits {
            match bit {
                Bit::Constant(true) => return Ok(()),
                Bit::Constant(false) => {}
                Bit::Lit(lit) => (lits[len], len) = (lit, len + 1),
            }
        }
        if len == 0 { self.refute(None) } else { self.add(&lits[..len]) }
    }

    pub(crate) fn require_same(&mut self, a: Bit, b: Bit, when: Bit) -> Result<()> {
        if a == b {
            return Ok(());
        }
        self.require_any(&[!when, !a, b])?;
        self.require_any(&[!when, a, !b])
    }

    /// Makes `output` true exactly when all of `inputs` are.
    pub(crate) fn define_all(&mut self, output: Bit, inputs: &[Bit]) -> Result<()> {
        inputs.iter().try_for_each(|&input| self.require_any(&[!output, input]))?;
        self.require_any(&inputs.iter().map(|&input| !input).chain([output]).collect::<Vec<_>>())
    }

    /// A bit that is true exactly when one of `lits` is.
    pub(crate) fn any(&mut self, lits: impl IntoIterator<Item = Lit>) -> Result<Bit> {
        let lits = Vec::from_iter(lits);
        let negated: Vec<Bit> = lits.iter().map(|&lit| (!lit).into()).collect();
        match negated[..] {
            [] => Ok(Bit::FALSE),
            [only] => Ok(!only),
            _ => {
                let any = Bit::Lit(self.fresh_for(Meaning::AtLeast(1, &lits)));
                self.define_all(!any, &negated).map(|()| any)
            }
        }
    }
}
