//! Formulas to constraints, with an internal variable only where a formula nests too deep for one.
//!
//! Nothing here depends on the order of a formula's parts, so a symmetric model stays symmetric.

use super::sum::Sum;
use super::{Formula, Grounder};
use crate::model::{Constraint, Int, Label, Lit, Operand, Relation, Term};
use crate::syntax::Located;

/// The most literals that are copied into every part of a conjunction, rather than named.
const COPIED: usize = 3;

impl Grounder<'_> {
    /// Requires `formula`, unless one of the literals of `unless` is true.
    pub(super) fn post(&mut self, label: Label<'_>, unless: &[Lit], formula: Formula) -> Located<()> {
        match formula {
            Formula::Constant(true) => Ok(()),
            Formula::Constant(false) => self.keep(label, Constraint::Clause(unless)),
            Formula::Lit(lit) => self.keep(label, Constraint::Clause(&[unless, &[lit]].concat())),
            Formula::Any(parts) => self.post_any(label, unless, parts),
            Formula::All(parts) if unless.len() <= COPIED => {
                parts.into_iter().try_for_each(|part| self.post(label, unless, part))
            }
            Formula::Linear(terms, relation, bound) if unless.len() <= 1 => {
                let when = unless.first().map(|&lit| !lit);
                match counted(&terms).filter(|_| when.is_none()) {
                    Some(lits) => self.keep(label, Constraint::Count { lits: &lits, relation, bound }),
                    None => self.keep(label, Constraint::Linear { terms: &terms, relation, bound, when }),
                }
            }
            Formula::Differs(terms, value) => match terms[..] {
                [(1, Operand::Int(a)), (-1, Operand::Int(b))]
                | [(-1, Operand::Int(b)), (1, Operand::Int(a))]
                    if unless.is_empty() =>
                {
                    self.keep(label, Constraint::AllDifferent(&[(a, 0), (b, value)]))
                }
                _ => {
                    let below = !Formula::Linear(terms.clone(), Relation::AtLeast, value);
                    let above = !Formula::Linear(terms, Relation::AtMost, value);
                    self.post_any(label, unless, vec![below, above])
                }
            },
            Formula::All(_) | Formula::Linear(..) => {
                let lit = self.implying_literal(formula)?;
                self.post(label, unless, Formula::Lit(lit))
            }
        }
    }

    fn post_any(&mut self, label: Label<'_>, unless: &[Lit], mut parts: Vec<Formula>) -> Located<()> {
        let mut clause = unless.to_vec();
        clause.extend(parts.iter().filter_map(Formula::literal));
        parts.retain(|part| part.literal().is_none());
        if parts.len() == 1 {
            return self.post(label, &clause, parts.remove(0));
        }
        for part in parts {
            clause.push(self.implying_literal(part)?);
        }
        self.keep(label, Constraint::Clause(&clause))
    }

    pub(super) fn post_equivalence(
        &mut self,
        label: Label<'_>,
        left: Formula,
        right: Formula,
    ) -> Located<()> {
        let (lit, formula) = match (left, right) {
            (Formula::Constant(holds), other) | (other, Formula::Constant(holds)) => {
                return self.post(label, &[], if holds { other } else { !other });
            }
            (Formula::Lit(lit), other) | (other, Formula::Lit(lit)) => (lit, other),
            (left, right) => {
                let lit = self.equivalent_literal(left)?;
                (lit, Formula::Lit(self.equivalent_literal(right)?))
            }
        };
        self.post(label, &[!lit], formula.clone())?;
        self.post(label, &[lit], !formula)
    }

    pub(super) fn post_all_different(&mut self, label: Label<'_>, sums: Vec<Sum>) -> Located<()> {
        let shifted = sums.into_iter().map(|sum| self.shifted_integer(sum)).collect::<Located<Vec<_>>>()?;
        if shifted.len() < 2 { Ok(()) } else { self.keep(label, Constraint::AllDifferent(&shifted)) }
    }

    /// A literal that is true exactly when `formula` is.
    pub(super) fn equivalent_literal(&mut self, formula: Formula) -> Located<Lit> {
        if let Some(lit) = formula.literal() {
            return Ok(lit);
        }
        let lit = self.model.variables.fresh()?;
        self.post_equivalence(Label::DEFINITION, Formula::Lit(lit), formula)?;
        Ok(lit)
    }

    /// A literal that can be true only when `formula` is, which is all that a clause needs.
    fn implying_literal(&mut self, formula: Formula) -> Located<Lit> {
        let lit = self.model.variables.fresh()?;
        self.post(Label::DEFINITION, &[!lit], formula)?;
        Ok(lit)
    }

    /// The literal that says `int` has `value`.
    pub fn equality(&mut self, int: Int, value: i64) -> Located<Lit> {
        if let Some(&lit) = self.equalities.get(&(int, value)) {
            return Ok(lit);
        }
        let lit = self.model.variables.fresh()?;
        self.equalities.insert((int, value), lit);
        self.keep(Label::DEFINITION, Constraint::Equals { lit, int, value })?;
        Ok(lit)
    }

    pub fn keep(&mut self, label: Label<'_>, constraint: Constraint<'_>) -> Located<()> {
        self.eval.budget.spend(1)?;
        Ok(self.model.add(label, constraint)?)
    }
}

/// The literals of a sum that only counts them.
pub(super) fn counted(terms: &[Term]) -> Option<Vec<Lit>> {
    let literal = |term: &Term| match *term {
        (1, Operand::Lit(lit)) => Some(lit),
        _ => None,
    };
    terms.iter().map(literal).collect()
}
