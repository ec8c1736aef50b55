//! Values for a model's variables, and how far each constraint is from holding, kept up to date.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::error::Result;
use crate::model::{Assignment, Claim, Constraint, Int, IntSet, Lit, Model, Operand, Relation, Sum, Term};

/// The most values of all integers together.
const VALUES: u64 = 2_000_000;

/// A Boolean, or after those an integer.
pub(super) type Variable = usize;

pub(super) struct Violations {
    booleans: usize,
    variables: Vec<Entry>,
    rows: Vec<Row>,
    /// The rows that do not hold, in any order.
    broken: Vec<usize>,
    /// The sum of each row's weight times its violation.
    penalty: i128,
    updates: u64,
}

#[derive(Clone, Default)]
struct Entry {
    value: i64,
    values: Vec<i64>,
    /// Its rows, each with its factor or its offset.
    rows: Vec<(usize, i64)>,
    /// The Booleans that follow this integer, and the integer that this Boolean follows.
    atoms: Vec<(Claim, Lit)>,
    source: Option<Variable>,
    /// The first row in which it must differ from others, or of whose Booleans exactly one is true.
    home: Option<(usize, i64)>,
}

struct Row {
    kind: Kind,
    /// Each variable with its factor or its offset. The factor of a condition is 0.
    terms: Vec<(i64, Variable)>,
    weight: i64,
    violation: i64,
    /// Where it is in `broken`, if it is.
    position: usize,
}

enum Kind {
    /// `excess` is the sum less its bound. `relation` is `None` if that must not be 0.
    Sum {
        excess: i64,
        relation: Option<Relation>,
        when: Option<Lit>,
    },
    AllDifferent {
        takers: FxHashMap<i64, Vec<Variable>>,
        collisions: i64,
    },
}

impl Violations {
    /// With every variable at its least value. `None` if the model has a cycle, or too many values.
    pub fn of(model: &Model) -> Result<Option<Self>> {
        let (booleans, integers) = (model.variables.booleans() as usize, model.variables.integers());
        let bounds = (0..integers).map(|int| model.variables.bounds(Int(int).into()));
        let mut domains = bounds.map(|(min, max)| IntSet::range(min, max)).collect_vec();
        let (mut atoms, mut suits) = (Vec::new(), true);
        model.replay(&mut |_, constraint| {
            match constraint {
                Constraint::Within(int, values) => {
                    domains[int.0 as usize] = domains[int.0 as usize].intersection(values)
                }
                Constraint::Atom(atom) => atoms.push(atom),
                Constraint::OneCycle(_) => suits = false,
                _ => {}
            }
            Ok(())
        })?;
        let values = domains.iter().map(IntSet::len).fold(0, u64::saturating_add);
        if !suits || values > VALUES || domains.iter().any(IntSet::is_empty) {
            return Ok(None);
        }
        let entry = |values: Vec<i64>| Entry { value: values[0], values, ..Entry::default() };
        let variables = std::iter::repeat_n(entry(vec![0, 1]), booleans)
            .chain(domains.iter().map(|set| entry(set.iter().collect())));
        let mut state = Self {
            booleans,
            variables: variables.collect(),
            rows: Vec::new(),
            broken: Vec::new(),
            penalty: 0,
            updates: 0,
        };
        let mut ties = Vec::new();
        for atom in atoms {
            let (int, mut lit) = (state.variable(atom.int.into()), atom.lit);
            // A literal that is an atom twice follows only one integer, and must equal a twin that follows the other.
            if state.variables[lit.index()].source.is_some() {
                state.variables.push(entry(vec![0, 1]));
                lit = Lit::positive(state.variables.len() as u32 - 1);
                ties.push([(1, atom.lit.into()), (-1, lit.into())]);
            }
            state.variables[lit.index()].value =
                (atom.claim.holds(state.value(int)) == lit.is_positive()).into();
            state.variables[lit.index()].source = Some(int);
            state.variables[int].atoms.push((atom.claim, lit));
        }
        ties.iter().try_for_each(|tie| state.add_sum(tie, Some(Relation::Exactly), 0, None))?;
        model.replay(&mut |_, constraint| state.add(constraint))?;
        Ok(Some(state))
    }

    fn add(&mut self, constraint: Constraint<'_>) -> Result<()> {
        let counting = |lits: &[Lit]| lits.iter().map(|&lit| (1, lit.into())).collect_vec();
        match constraint {
            Constraint::Clause(lits) => self.add_sum(&counting(lits), Some(Relation::AtLeast), 1, None),
            Constraint::Count { lits, relation, bound } => {
                for lit in
                    lits.iter().filter(|lit| (relation, bound) == (Relation::Exactly, 1) && lit.is_positive())
                {
                    self.variables[lit.index()].home.get_or_insert((self.rows.len(), 0));
                }
                self.add_sum(&counting(lits), Some(relation), bound, None)
            }
            Constraint::Linear { terms, relation, bound, when } => {
                self.add_sum(terms, Some(relation), bound, when)
            }
            Constraint::Differs { terms, value, when } => self.add_sum(terms, None, value, when),
            Constraint::AllDifferent(shifted) => {
                let terms =
                    shifted.iter().map(|&(int, offset)| (offset, self.variable(int.into()))).collect_vec();
                let mut takers = FxHashMap::<i64, Vec<Variable>>::default();
                for &(offset, variable) in &terms {
                    takers.entry(self.value(variable) + offset).or_default().push(variable);
                    self.variables[variable].home.get_or_insert((self.rows.len(), offset));
                }
                self.add_row(
                    Kind::AllDifferent { collisions: (terms.len() - takers.len()) as i64, takers },
                    terms,
                );
                Ok(())
            }
            Constraint::Global(_) | Constraint::Defined(_) => unreachable!("the model is decomposed"),
            Constraint::Atom(_) | Constraint::Within(..) | Constraint::OneCycle(_) => Ok(()),
        }
    }

    fn add_sum(
        &mut self,
        terms: &[Term],
        relation: Option<Relation>,
        bound: i64,
        when: Option<Lit>,
    ) -> Result<()> {
        let sum = Sum { terms: terms.to_vec(), constant: -bound }.merged()?;
        let terms = sum.terms.into_iter().chain(when.map(|when| (0, when.into())));
        let terms = terms.map(|(factor, operand)| (factor, self.variable(operand))).collect_vec();
        let excess =
            terms.iter().map(|&(factor, variable)| factor * self.value(variable)).sum::<i64>() + sum.constant;
        self.add_row(Kind::Sum { excess, relation, when }, terms);
        Ok(())
    }

    fn add_row(&mut self, kind: Kind, terms: Vec<(i64, Variable)>) {
        terms
            .iter()
            .for_each(|&(factor, variable)| self.variables[variable].rows.push((self.rows.len(), factor)));
        self.rows.push(Row { kind, terms, weight: 1, violation: 0, position: 0 });
        self.measure(self.rows.len() - 1);
    }

    fn variable(&self, operand: Operand) -> Variable {
        match operand {
            Operand::Lit(lit) => lit.index(),
            Operand::Int(int) => self.booleans + int.0 as usize,
        }
    }

    pub fn integers(&self) -> Vec<Variable> {
        (self.booleans..self.variables.len()).filter(|&variable| self.source(variable) == variable).collect()
    }

    pub fn value(&self, variable: Variable) -> i64 {
        self.variables[variable].value
    }

    pub fn values(&self, variable: Variable) -> &[i64] {
        &self.variables[variable].values
    }

    /// The variable to change so as to change this one.
    pub fn source(&self, variable: Variable) -> Variable {
        self.variables[variable].source.unwrap_or(variable)
    }

    pub fn terms(&self, row: usize) -> &[(i64, Variable)] {
        &self.rows[row].terms
    }

    pub fn broken(&self) -> &[usize] {
        &self.broken
    }

    pub fn penalty(&self) -> i128 {
        self.penalty
    }

    pub fn take_updates(&mut self) -> u64 {
        std::mem::take(&mut self.updates)
    }

    /// The value, in place of `own`, with which a variable of this `factor` brings the sum of `row` to its bound.
    pub fn mending(&self, row: usize, factor: i64, own: i64) -> Option<i64> {
        let Kind::Sum { excess, .. } = self.rows[row].kind else { return None };
        Some(own - excess.checked_div(factor)?)
    }

    /// Another variable that stands in the way of `variable` taking `value`.
    pub fn holder(&self, variable: Variable, value: i64) -> Option<Variable> {
        let (row, offset) = self.variables[variable].home?;
        let is_other = |other: &Variable| *other != variable;
        match &self.rows[row].kind {
            Kind::AllDifferent { takers, .. } => {
                takers.get(&(value + offset))?.iter().copied().find(is_other)
            }
            Kind::Sum { .. } => {
                let mut line = self.terms(row).iter().map(|term| term.1).filter(is_other);
                line.find(|&other| value == 1 && self.value(other) == 1 && self.source(other) == other)
            }
        }
    }

    /// The holder of `value`, with the value that `variable` would leave to it.
    pub fn trade(&self, variable: Variable, value: i64) -> Option<(Variable, i64)> {
        let other = self.holder(variable, value)?;
        let left = self.value(other) + self.value(variable) - value;
        self.values(other).binary_search(&left).is_ok().then_some((other, left))
    }

    /// Returns the value that it had.
    pub fn set(&mut self, variable: Variable, value: i64) -> i64 {
        let old = std::mem::replace(&mut self.variables[variable].value, value);
        self.updates +=
            1 + (self.variables[variable].rows.len() + self.variables[variable].atoms.len() / 4) as u64;
        for position in 0..self.variables[variable].rows.len() {
            let (row, factor) = self.variables[variable].rows[position];
            match &mut self.rows[row].kind {
                Kind::Sum { excess, .. } => *excess += factor * (value - old),
                Kind::AllDifferent { takers, collisions } => {
                    let left = takers.entry(old + factor).or_default();
                    left.iter().position(|&taker| taker == variable).map(|at| left.swap_remove(at));
                    *collisions -= i64::from(!left.is_empty());
                    let joined = takers.entry(value + factor).or_default();
                    *collisions += i64::from(!joined.is_empty());
                    joined.push(variable);
                }
            }
            self.measure(row);
        }
        for position in 0..self.variables[variable].atoms.len() {
            let (claim, lit) = self.variables[variable].atoms[position];
            if claim.holds(old) != claim.holds(value) {
                self.set(lit.index(), (claim.holds(value) == lit.is_positive()).into());
            }
        }
        old
    }

    pub fn weigh_more(&mut self, row: usize) {
        self.rows[row].weight += 1;
        self.penalty += i128::from(self.rows[row].violation);
    }

    fn measure(&mut self, row: usize) {
        let violation = match self.rows[row].kind {
            Kind::Sum { when: Some(when), .. } if (self.value(when.index()) == 1) != when.is_positive() => 0,
            Kind::Sum { excess, relation: Some(relation), .. } => {
                excess.abs() * i64::from(!relation.holds(excess, 0))
            }
            Kind::Sum { excess, relation: None, .. } => (excess == 0).into(),
            Kind::AllDifferent { collisions, .. } => collisions,
        };
        let before = std::mem::replace(&mut self.rows[row].violation, violation);
        self.penalty += i128::from(self.rows[row].weight) * i128::from(violation - before);
        if before == 0 && violation > 0 {
            self.rows[row].position = self.broken.len();
            self.broken.push(row);
        } else if before > 0 && violation == 0 {
            let position = self.rows[row].position;
            self.broken.swap_remove(position);
            self.broken.get(position).into_iter().for_each(|&moved| self.rows[moved].position = position);
        }
    }

    pub fn assignment(&self) -> Assignment {
        Assignment {
            booleans: (0..self.booleans).map(|variable| self.value(variable) == 1).collect(),
            integers: self.integers().into_iter().map(|variable| self.value(variable)).collect(),
        }
    }
}
