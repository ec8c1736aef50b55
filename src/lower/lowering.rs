//! Turns constraints into clauses, and remembers what later ones can share.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::addend::Addend;
use super::survey::{Mix, Survey};
use super::views::Views;
use super::{Layout, cycle};
use crate::encode::binary::Adders;
use crate::encode::{Encoding, Formula, Node, PartialSums};
use crate::error::Result;
use crate::model::different;
use crate::model::{Assignment, Bit, Constraint, Edge, Int};
#[cfg(test)]
use crate::model::{Lit, Operand};

#[derive(Debug)]
pub(crate) struct Lowering {
    pub(super) encoding: Encoding,
    pub(super) survey: Arc<Survey>,
    pub(super) views: Vec<Views>,
    pub(super) adders: Adders,
    pub(super) addends: FxHashMap<Addend, Node>,
    pub sums: PartialSums,
    /// The cycles whose subtours are left for the solver to cut off.
    pub cycles: Vec<Vec<Edge>>,
    booleans: usize,
}

impl Lowering {
    /// Defines the integers and their atoms.
    pub(super) fn new(
        formula: &mut dyn Formula,
        survey: Arc<Survey>,
        layout: &Layout,
        encoding: Encoding,
    ) -> Result<Self> {
        let domains = &survey.domains;
        if domains.is_contradictory {
            formula.refute(None)?;
        }
        let mut views = Vec::new();
        for int in domains.integers() {
            survey.control.proceed()?;
            formula.uses(|used| used.int = true);
            let pattern = layout.integers().get(int.0 as usize).copied();
            views.push(Views::new(
                formula,
                &encoding,
                (int, domains.values(int)),
                survey.primary(int),
                pattern,
                domains.atoms(int),
            )?);
        }
        Ok(Self {
            encoding,
            survey,
            views,
            adders: Adders::default(),
            addends: FxHashMap::default(),
            sums: PartialSums::default(),
            cycles: Vec::new(),
            booleans: layout.booleans(),
        })
    }

    /// Its literals may be any of the formula's.
    #[inline]
    pub fn add(&mut self, formula: &mut impl Formula, constraint: Constraint<'_>) -> Result<()> {
        match constraint {
            Constraint::Clause([]) => formula.refute(None),
            Constraint::Clause(lits) => formula.add(lits),
            Constraint::Count { lits, relation, bound } => {
                self.encoding.count(formula, lits, relation, bound, None)
            }
            _ => self.add_other(formula, constraint),
        }
    }

    fn add_other(&mut self, mut formula: &mut dyn Formula, constraint: Constraint<'_>) -> Result<()> {
        match constraint {
            Constraint::Clause(_) | Constraint::Count { .. } => self.add(&mut formula, constraint),
            Constraint::Linear { terms, relation, bound, when } => {
                self.linear(formula, terms, relation, bound, when)
            }
            Constraint::Differs { terms, value, when } => self.differs(formula, terms, value, when),
            Constraint::AllDifferent(shifted) if self.survey.is_narrow(shifted) => {
                self.all_different(formula, shifted)
            }
            Constraint::AllDifferent(shifted) => different::for_each_pair(shifted, |pair| {
                self.survey.control.proceed()?;
                self.add_other(formula, pair)
            }),
            Constraint::Atom(atom) => self.views(atom.int).define(formula, atom),
            Constraint::Within(int, allowed) => {
                let excluded = self.survey.domains.values(int).difference(allowed);
                excluded.runs().try_for_each(|run| {
                    let reached = self.views(int).at_least(formula, *run.start())?;
                    let passed = self.views(int).at_least(formula, run.end() + 1)?;
                    formula.require_any(&[!reached, passed])
                })
            }
            Constraint::Global(_) | Constraint::Defined(_) => unreachable!("the model is decomposed"),
            Constraint::OneCycle(edges) => {
                self.cycles.push(edges.to_vec());
                cycle::short_cuts(edges).iter().try_for_each(|clause| formula.add(clause))
            }
        }
    }

    fn all_different(&mut self, mut formula: &mut dyn Formula, shifted: &[(Int, i64)]) -> Result<()> {
        shifted.iter().try_for_each(|&(int, _)| self.views(int).choices(formula).map(drop))?;
        different::for_each_value(shifted, &Arc::clone(&self.survey).domains.values, |takers, relation| {
            let (mut lits, mut bound) = (Vec::with_capacity(takers.len()), 1);
            for &(int, value) in takers {
                match self.views(int).equals(formula, value)? {
                    Bit::Lit(lit) => lits.push(lit),
                    Bit::Constant(is_taken) => bound -= i64::from(is_taken),
                }
            }
            self.encoding.count(&mut formula, &lits, relation, bound, None)
        })
    }

    pub fn mix(&self) -> Mix {
        self.survey.mix
    }

    pub(super) fn views(&mut self, int: Int) -> &mut Views {
        &mut self.views[int.0 as usize]
    }

    /// The literals to assume so that a variable has `value`, or `None` if it cannot.
    #[cfg(test)]
    pub fn fixing(&self, variable: Operand, value: i64) -> Option<Vec<Lit>> {
        let bits = match variable {
            Operand::Lit(lit) => vec![lit.signed(value == 1).into()],
            Operand::Int(int) => self.views[int.0 as usize].fixing(value),
        };
        let lit = |bit| if let Bit::Lit(lit) = bit { Some(lit) } else { None };
        bits.into_iter().filter(|&bit| bit != Bit::TRUE).map(lit).collect()
    }

    /// The model's values, from those of all the formula's variables.
    pub fn decode(&self, values: &[bool]) -> Assignment {
        let integers = self.views.iter().map(|views| views.read(values)).collect_vec();
        Assignment { booleans: values[..self.booleans].to_vec(), integers }
    }
}
