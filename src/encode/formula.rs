//! Where encodings put their clauses.

use serde::{Deserialize, Serialize};

use super::Meaning;
use crate::error::Result;
use crate::limits;
use crate::model::{Label, Lit};

/// A growing CNF formula: a file, a solver or a tally.
pub(crate) trait Formula {
    fn add(&mut self, clause: &[Lit]) -> Result<()>;

    /// A variable that nothing has used.
    fn fresh(&mut self) -> Lit;

    /// [`Self::fresh`], for a formula that people may read.
    #[inline]
    fn fresh_for(&mut self, _meaning: Meaning<'_>) -> Lit {
        self.fresh()
    }

    /// Tells which choice of an encoding the next clauses follow from.
    #[inline]
    fn uses(&mut self, _mark: fn(&mut Used)) {}

    /// Tells which constraint the next clauses and variables belong to.
    #[inline]
    fn begin(&mut self, _label: Label<'_>) {}

    /// Makes `condition` false, or with none, the formula. The proof checker `rate` crashes on an empty clause,
    /// so two units stand in for that.
    fn refute(&mut self, condition: Option<Lit>) -> Result<()> {
        let lit = condition.unwrap_or_else(|| self.fresh_for(Meaning::Part("a contradiction")));
        condition.map_or_else(|| self.add(&[lit]), |_| Ok(()))?;
        self.add(&[!lit])
    }

    /// Adds `!a | !b` for every pair. Sinks override it to avoid quadratic work.
    #[inline]
    fn forbid_pairs(&mut self, lits: &[Lit]) -> Result<()> {
        for (position, &a) in lits.iter().enumerate() {
            for &b in &lits[position + 1..] {
                self.add(&[!a, !b])?;
            }
        }
        Ok(())
    }
}

impl<F: Formula + ?Sized> Formula for &mut F {
    fn add(&mut self, clause: &[Lit]) -> Result<()> {
        (**self).add(clause)
    }

    fn fresh(&mut self) -> Lit {
        (**self).fresh()
    }

    fn fresh_for(&mut self, meaning: Meaning<'_>) -> Lit {
        (**self).fresh_for(meaning)
    }

    fn uses(&mut self, mark: fn(&mut Used)) {
        (**self).uses(mark);
    }

    fn begin(&mut self, label: Label<'_>) {
        (**self).begin(label);
    }

    fn forbid_pairs(&mut self, lits: &[Lit]) -> Result<()> {
        (**self).forbid_pairs(lits)
    }
}

/// The size of a CNF formula, or of an integer program with rows for clauses.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Size {
    /// All variables, the auxiliary ones included.
    pub variables: u64,
    /// The variables that the problem does not name.
    pub auxiliary: u64,
    /// Clauses or rows.
    pub clauses: u64,
    /// Occurrences of literals, or nonzero coefficients.
    pub literals: u64,
    #[serde(default)]
    pub(crate) used: Used,
}

/// For each choice of an [`Encoding`](super::Encoding), whether a constraint consulted it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
pub(crate) struct Used {
    pub amo: bool,
    pub diagonal_amo: bool,
    pub group_size: bool,
    pub card: bool,
    pub pb: bool,
    pub int: bool,
}

impl Size {
    pub(crate) fn over(variables: u32) -> Self {
        Self { variables: variables.into(), ..Self::default() }
    }
}

/// Counts what it is given.
impl Formula for Size {
    #[inline]
    fn add(&mut self, clause: &[Lit]) -> Result<()> {
        self.clauses += 1;
        self.literals += clause.len() as u64;
        Ok(())
    }

    #[inline]
    fn fresh(&mut self) -> Lit {
        self.variables += 1;
        self.auxiliary += 1;
        // Past the limit only the count matters, and it leads to a refusal.
        Lit::positive(self.variables.min(limits::VARIABLES) as u32 - 1)
    }

    #[inline]
    fn uses(&mut self, mark: fn(&mut Used)) {
        mark(&mut self.used);
    }

    #[inline]
    fn forbid_pairs(&mut self, lits: &[Lit]) -> Result<()> {
        let pairs = lits.len() as u64 * lits.len().saturating_sub(1) as u64 / 2;
        self.clauses += pairs;
        self.literals += 2 * pairs;
        Ok(())
    }
}

/// A formula kept in memory.
#[cfg(test)]
#[derive(Debug, Clone, Default)]
pub(crate) struct Clauses {
    pub variables: u32,
    pub clauses: Vec<Vec<Lit>>,
}

#[cfg(test)]
impl Clauses {
    pub fn over(variables: u32) -> Self {
        Self { variables, clauses: Vec::new() }
    }
}

#[cfg(test)]
impl Formula for Clauses {
    fn add(&mut self, clause: &[Lit]) -> Result<()> {
        self.clauses.push(clause.to_vec());
        Ok(())
    }

    fn fresh(&mut self) -> Lit {
        self.variables += 1;
        Lit::positive(self.variables - 1)
    }
}

/// Makes any encoding hold only when a literal is true.
///
/// A clause in which one of the encoding's own variables is positive goes through unchanged,
/// since making all of those true satisfies it. Counters thus keep counting, and can refute the
/// condition by propagation.
pub(super) struct Conditional<'f> {
    formula: &'f mut dyn Formula,
    when: Lit,
    first_own: Option<Lit>,
    buffer: Vec<Lit>,
}

impl<'f> Conditional<'f> {
    pub fn new(formula: &'f mut dyn Formula, when: Lit) -> Self {
        Self { formula, when, first_own: None, buffer: Vec::new() }
    }
}

impl Formula for Conditional<'_> {
    fn add(&mut self, clause: &[Lit]) -> Result<()> {
        if self.first_own.is_some_and(|first| clause.iter().any(|&lit| lit >= first)) {
            return self.formula.add(clause);
        }
        self.buffer.clear();
        self.buffer.push(!self.when);
        self.buffer.extend(clause);
        self.formula.add(&self.buffer)
    }

    fn fresh(&mut self) -> Lit {
        self.fresh_for(Meaning::Part("a variable of the encoding"))
    }

    fn fresh_for(&mut self, meaning: Meaning<'_>) -> Lit {
        let lit = self.formula.fresh_for(meaning);
        self.first_own.get_or_insert(lit);
        lit
    }

    fn uses(&mut self, mark: fn(&mut Used)) {
        self.formula.uses(mark);
    }
}
