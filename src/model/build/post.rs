//! Conditions to constraints, with an internal variable only where a condition nests too deep for one.
//!
//! Nothing here depends on the order of a condition's parts, so a symmetric model stays symmetric.

use super::Builder;
use crate::error::Result;
use crate::model::{Comparison, Condition, Constraint, Label, Lit, Operand, Relation, Sum, counted};

/// The most literals that are copied into every part of a conjunction, rather than named.
const COPIED: usize = 3;

/// The literal of a condition. Each direction of its definition is posted when it is first needed
/// (Plaisted and Greenbaum, 1986).
#[derive(Debug, Clone, Copy)]
pub(super) struct Reified {
    lit: Lit,
    /// Whether the literal implies the condition, and whether its negation implies the condition's.
    posted: [bool; 2],
}

impl Builder {
    pub fn require(&mut self, label: Label<'_>, condition: Condition) -> Result<()> {
        self.post(label, &[], condition)
    }

    /// Requires `condition`, unless one of the literals of `unless` is true.
    pub fn post(&mut self, label: Label<'_>, unless: &[Lit], condition: Condition) -> Result<()> {
        let condition = if unless.is_empty() { condition } else { self.atomic(condition)? };
        let when = unless.first().map(|&lit| !lit);
        match condition {
            Condition::Constant(true) => Ok(()),
            Condition::Constant(false) => self.keep(label, Constraint::Clause(unless)),
            Condition::Lit(lit) => self.keep(label, Constraint::Clause(&[unless, &[lit]].concat())),
            Condition::Any(parts) => self.post_any(label, unless, parts),
            Condition::All(parts) if unless.len() <= COPIED => {
                parts.into_iter().try_for_each(|part| self.post(label, unless, part))
            }
            Condition::Linear(ref terms, Relation::Exactly, 1)
                if let (Some(_), [(1, Operand::Lit(a)), (1, Operand::Lit(b))]) = (when, &terms[..]) =>
            {
                self.post_opposite(label, unless, *a, *b)
            }
            Condition::Differs(terms, 1) if let [(1, Operand::Lit(a)), (1, Operand::Lit(b))] = terms[..] => {
                self.post_opposite(label, unless, a, !b)
            }
            Condition::Linear(terms, relation, bound) if unless.len() <= 1 => {
                match counted(&terms).filter(|_| when.is_none()) {
                    Some(lits) => self.keep(label, Constraint::Count { lits: &lits, relation, bound }),
                    None => self.keep(label, Constraint::Linear { terms: &terms, relation, bound, when }),
                }
            }
            Condition::Differs(terms, value) if unless.len() <= 1 => match (&terms[..], when) {
                (
                    &[(1, Operand::Int(a)), (-1, Operand::Int(b))]
                    | &[(-1, Operand::Int(b)), (1, Operand::Int(a))],
                    None,
                ) => self.keep(label, Constraint::AllDifferent(&[(a, 0), (b, value)])),
                _ => self.keep(label, Constraint::Differs { terms: &terms, value, when }),
            },
            Condition::All(_) | Condition::Linear(..) | Condition::Differs(..) => {
                let lit = self.implying_literal(condition)?;
                self.post(label, unless, lit.into())
            }
        }
    }

    fn post_opposite(&mut self, label: Label<'_>, unless: &[Lit], a: Lit, b: Lit) -> Result<()> {
        self.keep(label, Constraint::Clause(&[unless, &[a, b]].concat()))?;
        self.keep(label, Constraint::Clause(&[unless, &[!a, !b]].concat()))
    }

    fn post_any(&mut self, label: Label<'_>, unless: &[Lit], parts: Vec<Condition>) -> Result<()> {
        let (mut clause, mut nested) = (unless.to_vec(), Vec::new());
        for part in parts {
            match self.atomic(part)? {
                Condition::Lit(lit) => clause.push(lit),
                part => nested.push(part),
            }
        }
        let is_inequality = |part: &Condition| matches!(part, Condition::Linear(_, relation, _) if *relation != Relation::Exactly);
        match nested.len() {
            1 => self.post(label, &clause, nested.remove(0)),
            // One variable chooses between the two, as for two tasks that share a machine.
            2 if clause.is_empty() && nested.iter().all(is_inequality) => {
                let first = self.fresh()?;
                nested
                    .into_iter()
                    .zip([!first, first])
                    .try_for_each(|(part, other)| self.post(label, &[other], part))
            }
            _ => {
                for part in nested {
                    clause.push(self.implying_literal(part)?);
                }
                self.keep(label, Constraint::Clause(&clause))
            }
        }
    }

    pub fn require_equivalent(&mut self, label: Label<'_>, left: Condition, right: Condition) -> Result<()> {
        let (lit, condition) = match (self.atomic(left)?, self.atomic(right)?) {
            (Condition::Constant(holds), other) | (other, Condition::Constant(holds)) => {
                return self.require(label, other.signed(holds));
            }
            (Condition::Lit(lit), other) | (other, Condition::Lit(lit)) => (lit, other),
            (left, right) => (self.literal(left)?, self.literal(right)?.into()),
        };
        self.post(label, &[!lit], condition.clone())?;
        self.post(label, &[lit], !condition)
    }

    /// Each side appears twice, so it is a literal: nested equivalences would double at each level.
    pub fn equivalence(&mut self, left: Condition, right: Condition) -> Result<Condition> {
        let (left, right) = match (left, right) {
            (Condition::Constant(holds), other) | (other, Condition::Constant(holds)) => {
                return Ok(other.signed(holds));
            }
            (left, right) => (self.literal(left)?, self.literal(right)?),
        };
        let clause = |a: Lit, b: Lit| Condition::any([a.into(), b.into()]);
        Ok(Condition::all([clause(!left, right), clause(left, !right)]))
    }

    /// 1 if `condition` holds, else 0.
    pub fn indicator(&mut self, condition: Condition) -> Result<Sum> {
        match condition {
            Condition::Constant(holds) => Ok(Sum::constant(holds.into())),
            condition => Sum::of(self.literal(condition)?).merged(),
        }
    }

    /// A literal that is true exactly when `condition` is.
    pub fn literal(&mut self, condition: Condition) -> Result<Lit> {
        self.reify(condition, [true, true])
    }

    /// A literal that can be true only when `condition` is, which is all that a clause needs.
    pub fn implying_literal(&mut self, condition: Condition) -> Result<Lit> {
        self.reify(condition, [true, false])
    }

    fn reify(&mut self, condition: Condition, mut wanted: [bool; 2]) -> Result<Lit> {
        let condition = match self.atomic(condition)? {
            Condition::Lit(lit) => return Ok(lit),
            condition => condition.canonical(),
        };
        // A condition and its negation share one entry.
        let is_kept = matches!(
            condition,
            Condition::All(_) | Condition::Linear(_, Relation::AtMost | Relation::Exactly, _)
        );
        let condition = if is_kept { condition } else { (!condition).canonical() };
        wanted.rotate_left(usize::from(!is_kept));

        let Reified { lit, posted } = match self.reified.get(&condition) {
            Some(&known) => known,
            None => Reified { lit: self.fresh()?, posted: [false; 2] },
        };
        for (direction, keep) in [true, false].into_iter().enumerate() {
            if wanted[direction] && !posted[direction] {
                self.post(Label::DEFINITION, &[!lit.signed(keep)], condition.clone().signed(keep))?;
            }
        }
        self.reified.insert(condition, Reified { lit, posted: [0, 1].map(|at| posted[at] || wanted[at]) });
        Ok(lit.signed(is_kept))
    }

    pub(in crate::model) fn define(
        &mut self,
        unless: &[Lit],
        left: &Sum,
        comparison: Comparison,
        right: &Sum,
    ) -> Result<()> {
        let condition = self.compare(left, comparison, right)?;
        self.post(Label::DEFINITION, unless, condition)
    }

    pub(in crate::model) fn define_equal(&mut self, unless: &[Lit], left: &Sum, right: &Sum) -> Result<()> {
        self.define(unless, left, Comparison::Equal, right)
    }
}
