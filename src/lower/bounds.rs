//! A model as clauses of bounds and linear inequalities, whose size does not depend on how wide the integers are.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::addend::{Addend, classes};
use super::cycle;
use super::domains::Domains;
use super::groups::{Groups, Partition};
use crate::control::Control;
use crate::encode::bound::{Bound, BoundFormula, LARGEST, Signed};
use crate::error::{Error, Result};
use crate::model::{
    Assignment, Claim, Constraint, Edge, Int, IntSet, Lit, Model, Operand, Relation, Sum, Term, different,
};

/// An integer with up to this many values gets a Boolean for each that it may have to avoid.
const FEW_VALUES: u64 = 128;

pub(crate) struct BoundLowering<F> {
    pub formula: F,
    /// The cycles whose subtours are left for the solver to cut off.
    pub cycles: Vec<Vec<Edge>>,
    booleans: Vec<Signed>,
    integers: Vec<Signed>,
    equalities: FxHashMap<(Int, i64), Lit>,
    /// The variable that has the weight of a group's true literal.
    weights: FxHashMap<Addend, Signed>,
    domains: Domains,
    groups: Groups,
    control: Control,
}

impl<F: BoundFormula> BoundLowering<F> {
    pub fn new(model: &Model, formula: F, control: &Control) -> Result<Self> {
        let domains = Domains::of(model)?;
        let mut lowering = Self {
            formula,
            cycles: Vec::new(),
            booleans: Vec::new(),
            integers: Vec::new(),
            equalities: FxHashMap::default(),
            weights: FxHashMap::default(),
            groups: Groups::of(model, &domains, &vec![true; model.variables.booleans() as usize])?,
            domains,
            control: control.clone(),
        };
        (0..model.variables.booleans()).for_each(|_| _ = lowering.fresh());
        for int in lowering.domains.integers() {
            let variable = lowering.variable(&lowering.domains.values(int).clone())?;
            lowering.integers.push(variable);
            for atom in lowering.domains.atoms(int).to_vec() {
                lowering.add(Constraint::Atom(atom))?;
            }
        }
        if lowering.domains.is_contradictory {
            lowering.formula.clause(&[]);
        }
        let mut sent = 0u64;
        model.replay(&mut |label, constraint| {
            sent += 1;
            if sent.is_multiple_of(256) {
                control.proceed()?;
            }
            match constraint {
                Constraint::Atom(_) | Constraint::Within(..) => Ok(()),
                _ => lowering.add(constraint).map_err(|error| error.in_constraint(label.name)),
            }
        })?;
        Ok(lowering)
    }

    pub fn fresh(&mut self) -> Lit {
        self.booleans.push(self.formula.variable(0, 1));
        Lit::positive(self.booleans.len() as u32 - 1)
    }

    pub fn bound(&self, lit: Lit) -> Bound {
        let is_true = self.booleans[lit.index()].at_least(1);
        if lit.is_positive() { is_true } else { !is_true }
    }

    /// The variable of an integer or of a literal's Boolean.
    pub fn signed(&self, operand: Operand) -> Signed {
        match operand {
            Operand::Lit(lit) => self.booleans[lit.index()],
            Operand::Int(int) => self.integers[int.0 as usize],
        }
    }

    pub fn add(&mut self, constraint: Constraint<'_>) -> Result<()> {
        match constraint {
            Constraint::Clause(lits) => self.clause(lits.iter().copied(), []),
            Constraint::Count { lits, relation, bound } => self.count(lits, relation, bound)?,
            Constraint::Linear { terms, relation, bound, when } => {
                let (terms, constant) = self.grouped(terms)?;
                self.compare(&terms, relation, bound - constant, when);
            }
            Constraint::Differs { terms, value, when } => self.differs(terms, value, when)?,
            Constraint::AllDifferent(shifted) => self.all_different(shifted)?,
            Constraint::Atom(atom) => self.define(atom.int, atom.claim, atom.lit),
            Constraint::Within(int, allowed) => self.confine(self.signed(int.into()), allowed),
            Constraint::Global(_) | Constraint::Defined(_) => unreachable!("the model is decomposed"),
            Constraint::OneCycle(edges) => {
                self.cycles.push(edges.to_vec());
                cycle::short_cuts(edges).into_iter().for_each(|cut| self.clause(cut, []));
            }
        }
        Ok(())
    }

    /// A variable that is at least `sum`, and its least value.
    pub fn ceiling(&mut self, sum: &Sum) -> Result<(Signed, i64)> {
        let Partition { addends, constant, .. } = self.groups.partition(&sum.terms, &[]);
        let extents = addends.iter().map(|addend| addend.extent(&self.domains));
        let start = sum.constant + constant;
        let (min, max) =
            extents.fold((start, start), |(min, max), extent| (min + extent.min, max + extent.max));
        let ceiling = self.variable(&IntSet::range(min, max))?;
        let (mut terms, constant) = self.grouped(&sum.terms)?;
        terms.push((-1, ceiling));
        self.compare(&terms, Relation::AtMost, -sum.constant - constant, None);
        Ok((ceiling, min))
    }

    pub fn equals(&mut self, int: Int, value: i64) -> Lit {
        self.equalities.get(&(int, value)).copied().unwrap_or_else(|| {
            let lit = self.fresh();
            self.define(int, Claim::Equals(value), lit);
            lit
        })
    }

    /// The values of the model's variables and of the fresh ones, from that of each of the formula's.
    pub fn decode(&self, value: impl Fn(Signed) -> i64) -> Assignment {
        Assignment {
            booleans: self.booleans.iter().map(|&variable| value(variable) == 1).collect(),
            integers: self.integers.iter().map(|&variable| value(variable)).collect(),
        }
    }

    /// The other way round, for the variables that `assignment` settles.
    pub fn encode(&self, assignment: &Assignment) -> Vec<(Signed, i64)> {
        let booleans =
            self.booleans.iter().copied().zip(assignment.booleans.iter().map(|&holds| holds.into()));
        let equalities =
            (self.equalities.iter().filter(|(_, lit)| lit.is_positive())).map(|(&(int, value), &lit)| {
                (self.signed(lit.into()), (assignment.value(int.into()) == value).into())
            });
        let integers = self.integers.iter().copied().zip(assignment.integers.iter().copied());
        booleans.chain(equalities).chain(integers).collect()
    }

    fn variable(&mut self, values: &IntSet) -> Result<Signed> {
        let (min, max) = values.bounds();
        if min < -LARGEST || max > LARGEST {
            return Err(Error::too_large(
                "`lcg` takes no integer, weight or objective past 2^30; a SAT solver does",
            ));
        }
        let variable = self.formula.variable(min as i32, max as i32);
        self.confine(variable, values);
        Ok(variable)
    }

    fn confine(&mut self, variable: Signed, values: &IntSet) {
        self.clause([], [variable.at_least(values.bounds().0)]);
        self.clause([], [variable.at_most(values.bounds().1)]);
        for gap in values.gaps() {
            self.clause([], [variable.at_most(gap.start() - 1), variable.at_least(gap.end() + 1)]);
        }
    }

    fn clause<const N: usize>(&mut self, lits: impl IntoIterator<Item = Lit>, bounds: [Bound; N]) {
        let clause = lits.into_iter().map(|lit| self.bound(lit)).chain(bounds).collect_vec();
        self.formula.clause(&clause);
    }

    fn define(&mut self, int: Int, claim: Claim, lit: Lit) {
        let variable = self.signed(int.into());
        match claim {
            Claim::AtLeast(least) => {
                self.clause([!lit], [variable.at_least(least)]);
                self.clause([lit], [!variable.at_least(least)]);
            }
            Claim::Equals(value) => {
                self.equalities.entry((int, value)).or_insert(lit);
                self.define_value(variable, value, &[lit]);
            }
        }
    }

    /// `variable` has `value` exactly when one of `lits` is true.
    fn define_value(&mut self, variable: Signed, value: i64, lits: &[Lit]) {
        let sides = [variable.at_least(value), variable.at_most(value)];
        lits.iter().cartesian_product(sides).for_each(|(&lit, side)| self.clause([!lit], [side]));
        self.clause(lits.iter().copied(), sides.map(|side| !side));
    }

    /// `terms` over the formula's variables, and a constant.
    fn grouped(&mut self, terms: &[Term]) -> Result<(Vec<(i64, Signed)>, i64)> {
        let sum = Sum { terms: terms.to_vec(), constant: 0 }.merged()?;
        let Partition { addends, constant, .. } = self.groups.partition(&sum.terms, &[]);
        let term = |addend| match addend {
            Addend::Int(factor, int) => Ok((factor, self.signed(int.into()))),
            Addend::Group { members, is_total: false } if let [(weight, lit)] = members[..] => {
                Ok((weight, self.signed(lit.into())))
            }
            Addend::Group { members, is_total } => self.weight(members, is_total).map(|weight| (1, weight)),
        };
        Ok((addends.into_iter().map(term).try_collect()?, sum.constant + constant))
    }

    fn weight(&mut self, members: Vec<(i64, Lit)>, is_total: bool) -> Result<Signed> {
        let classes = classes(&members, is_total);
        let group = Addend::Group { members, is_total };
        if let Some(&known) = self.weights.get(&group) {
            return Ok(known);
        }
        let weight = self.variable(&classes.iter().map(|class| class.0).collect())?;
        for (value, lits) in classes.iter().filter(|class| !class.1.is_empty()) {
            self.define_value(weight, *value, lits);
        }
        self.weights.insert(group, weight);
        Ok(weight)
    }

    fn compare(&mut self, terms: &[(i64, Signed)], relation: Relation, bound: i64, when: Option<Lit>) {
        let when = when.map_or(Bound::TRUE, |lit| self.bound(lit));
        for (sign, _) in
            [(1, relation.bounds_above()), (-1, relation.bounds_below())].iter().filter(|side| side.1)
        {
            let positive =
                |&(factor, of): &(i64, Signed)| (factor.abs(), if sign * factor < 0 { -of } else { of });
            self.formula.inequality(&terms.iter().map(positive).collect_vec(), sign * bound, when);
        }
    }

    /// Without groups, since it may be what makes one.
    fn count(&mut self, lits: &[Lit], mut relation: Relation, bound: i64) -> Result<()> {
        if bound == 1 && relation == Relation::Exactly {
            self.clause(lits.iter().copied(), []);
            relation = Relation::AtMost;
        }
        let sum = Sum { terms: lits.iter().map(|&lit| (1, lit.into())).collect(), constant: 0 }.merged()?;
        let terms = sum.terms.iter().map(|&(weight, lit)| (weight, self.signed(lit))).collect_vec();
        self.compare(&terms, relation, bound - sum.constant, None);
        Ok(())
    }

    fn differs(&mut self, terms: &[Term], value: i64, when: Option<Lit>) -> Result<()> {
        let unless = when.map(|when| !when);
        if let [(a, Operand::Int(x)), (b, Operand::Int(y))] = *terms
            && b != 0
            && [x, y].iter().all(|&int| self.domains.values(int).len() <= FEW_VALUES)
        {
            for own in self.domains.values(x).clone().iter() {
                let rest = value - a * own;
                if rest % b == 0 && self.domains.values(y).contains(rest / b) {
                    let hits = [self.equals(x, own), self.equals(y, rest / b)];
                    self.clause(hits.map(|hit| !hit).into_iter().chain(unless), []);
                }
            }
            return Ok(());
        }
        let ((terms, constant), below) = (self.grouped(terms)?, self.fresh());
        let above = if when.is_some() { self.fresh() } else { !below };
        self.clause([below, above].into_iter().chain(unless), []);
        self.compare(&terms, Relation::AtMost, value - constant - 1, Some(below));
        self.compare(&terms, Relation::AtLeast, value - constant + 1, Some(above));
        Ok(())
    }

    fn all_different(&mut self, shifted: &[(Int, i64)]) -> Result<()> {
        if !different::is_narrow(shifted, &self.domains.values, FEW_VALUES) {
            return different::for_each_pair(shifted, |pair| {
                self.control.proceed().and_then(|()| self.add(pair))
            });
        }
        let mut values = Vec::new();
        different::for_each_value(shifted, &self.domains.values, |takers, relation| {
            values.push((takers.to_vec(), relation));
            Ok(())
        })?;
        values.into_iter().try_for_each(|(takers, relation)| {
            let lits = takers.into_iter().map(|(int, value)| self.equals(int, value)).collect_vec();
            self.count(&lits, relation, 1)
        })
    }
}
