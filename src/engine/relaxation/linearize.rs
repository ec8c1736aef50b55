//! A model to rows over the solver's variables. What has no useful rows is left to the propagators.

use std::collections::BTreeMap;

use itertools::Itertools;
use lcg::{Bound, Signed, Status};
use rustc_hash::FxHashMap;

use super::cuts::{Cliques, Tour};
use super::program::Program;
use super::propagator::Relaxation;
use super::row::{Combination, Range, Row, Term, indicator};
use crate::control::Control;
use crate::engine::Lowering;
use crate::error::Result;
use crate::lower::Domains;
use crate::model::Relation::{AtLeast, AtMost, Exactly};
use crate::model::{Claim, Constraint, Int, IntSet, Lit, Model, Objective, Operand, Relation, Sum};

/// Once the rows have this many terms, no integer gets a literal for each of its values,
const TERMS: usize = 400_000;
/// and none ever does that has more values than this.
const VALUES: u64 = 1_024;

/// The work of propagating between two looks at the limits.
const SLICE: u64 = 10_000;

/// A sum of the solver's variables, which may come twice, and a constant.
#[derive(Clone, Default)]
pub(super) struct Affine {
    terms: Vec<Term<i128>>,
    constant: i128,
}

/// The values that something can take, each with the literal that says so.
pub(super) type Cases = Vec<(i64, Bound)>;

/// A literal, and the value of the model's variable that it stands for.
pub(super) type Meaning = (Bound, Operand, i64);

pub(super) struct Linearizer<'l> {
    lowering: &'l mut Lowering,
    domains: &'l Domains,
    /// By the model's integer.
    claims: Vec<BTreeMap<Claim, Bound>>,
    /// The literals that say that a wide integer is in a relation to a number.
    thresholds: FxHashMap<Lit, (Int, Relation, i64)>,
    /// Each sum is in its relation to 0 when its literal holds.
    drafts: Vec<(Affine, Relation, Bound)>,
    terms: usize,
    cliques: Cliques,
    pub tours: Vec<Tour>,
}

impl Affine {
    pub fn constant(constant: impl Into<i128>) -> Self {
        Self { terms: Vec::new(), constant: constant.into() }
    }

    /// The sum of the weights of the literals that hold.
    pub fn weighing(literals: impl IntoIterator<Item = (i64, Bound)>) -> Self {
        let mut sum = Self::default();
        for (weight, literal) in literals {
            let (variable, coefficient, constant) = indicator(literal);
            sum.terms.push((variable, i128::from(weight) * i128::from(coefficient)));
            sum.constant += i128::from(weight) * i128::from(constant);
        }
        sum
    }

    pub fn plus(mut self, factor: impl Into<i128>, other: &Self) -> Self {
        let factor = factor.into();
        self.terms.extend(other.terms.iter().map(|term| (term.0, factor * term.1)));
        self.constant += factor * other.constant;
        self
    }
}

/// `None` if there are no rows. It comes with the meaning of each Boolean that a row may have.
pub(super) fn relax(
    model: &Model,
    lowering: &mut Lowering,
    control: &Control,
) -> Result<Option<(Relaxation, Vec<Meaning>)>> {
    let domains = Domains::of(model)?;
    let (claims, thresholds, drafts, cliques, tours) = Default::default();
    let mut linearizer =
        Linearizer { lowering, domains: &domains, claims, thresholds, drafts, terms: 0, cliques, tours };
    for int in domains.integers() {
        let claims =
            domains.atoms(int).iter().map(|atom| (atom.claim, linearizer.literal(atom.lit))).collect();
        linearizer.claims.push(claims);
        for atom in domains
            .atoms(int)
            .iter()
            .filter(|_| domains.values(int).len() > 4 * domains.atoms(int).len() as u64)
        {
            let (lit, least) = match (atom.claim, domains.values(int).bounds()) {
                (Claim::AtLeast(least), _) => (atom.lit, least),
                (Claim::Equals(value), (min, _)) if value == min => (!atom.lit, min + 1),
                (Claim::Equals(value), (_, max)) if value == max => (atom.lit, max),
                _ => continue,
            };
            linearizer
                .thresholds
                .extend([(lit, (int, AtLeast, least)), (!lit, (int, AtMost, least.saturating_sub(1)))]);
        }
    }
    let mut polled = 0;
    model.replay(&mut |_, constraint| {
        linearizer.add(constraint);
        if linearizer.terms > polled + 10_000 {
            polled = linearizer.terms;
            control.proceed()?;
        }
        Ok(())
    })?;
    let objective = linearizer.affine(&model.objective().map_or(Ok(Sum::default()), Objective::cost)?);
    let lits = (0..model.variables.booleans()).map(Lit::positive);
    let mut meanings = lits.map(|lit| (linearizer.literal(lit), lit.into(), 1)).collect_vec();
    for (int, claims) in domains.integers().zip(&linearizer.claims) {
        meanings.extend(claims.iter().filter_map(|(claim, &literal)| match *claim {
            Claim::Equals(value) => Some((literal, int.into(), value)),
            Claim::AtLeast(_) => None,
        }));
    }
    linearizer.tie_claims(&objective);
    while linearizer.lowering.solver.propagate(SLICE) == Status::Paused {
        control.proceed()?;
    }
    Ok(linearizer.finish(objective).map(|relaxation| (relaxation, meanings)))
}

impl Linearizer<'_> {
    pub fn affine(&mut self, sum: &Sum) -> Affine {
        self.terms_of(&sum.terms).plus(1, &Affine::constant(sum.constant))
    }

    fn terms_of(&mut self, terms: &[crate::model::Term]) -> Affine {
        let mut sum = Affine::default();
        for &(weight, operand) in terms {
            let (variable, coefficient, constant) = match operand {
                Operand::Lit(lit) => indicator(self.literal(lit)),
                Operand::Int(_) => indicator(self.lowering.signed(operand).at_least(1)),
            };
            sum.terms.push((variable, i128::from(weight) * i128::from(coefficient)));
            sum.constant += i128::from(weight) * i128::from(constant);
        }
        sum
    }

    /// As a bound on a Boolean.
    pub fn literal(&mut self, lit: Lit) -> Bound {
        let bound = self.lowering.bound(lit);
        if self.lowering.solver.trail().is_boolean(bound.of) && bound == bound.of.is_true() {
            return bound;
        }
        let is_true = self.lowering.signed(lit.into()).at_least(1);
        if lit.is_positive() { is_true } else { !is_true }
    }

    /// The least and the greatest value of a sum.
    pub fn range(&self, sum: &Affine) -> (i128, i128) {
        let trail = self.lowering.solver.trail();
        sum.terms.iter().fold((sum.constant, sum.constant), |(least, most), &(variable, coefficient)| {
            let of = Signed::positive(variable);
            let [a, b] = [trail.lower(of), trail.upper(of)].map(|end| coefficient * i128::from(end));
            (least + a.min(b), most + a.max(b))
        })
    }

    /// `None` unless the sum has at most one term, and few values.
    pub fn cases(&mut self, sum: &Sum) -> Option<Cases> {
        match sum.terms[..] {
            [] => Some(vec![(sum.constant, Bound::TRUE)]),
            [(factor, Operand::Lit(lit))] => {
                Some(vec![(sum.constant, !self.literal(lit)), (sum.constant + factor, self.literal(lit))])
            }
            [(factor, Operand::Int(int))]
                if self.domains.values(int).len() <= VALUES && self.terms < TERMS =>
            {
                let (of, claims) = (self.lowering.signed(int.into()), &mut self.claims[int.0 as usize]);
                let values = self.domains.values(int);
                self.terms += values.len() as usize;
                let mut equals = |value| {
                    *claims
                        .entry(Claim::Equals(value))
                        .or_insert_with(|| self.lowering.solver.equals(of, value))
                };
                Some(values.iter().map(|value| (sum.constant + factor * value, equals(value))).collect())
            }
            _ => None,
        }
    }

    pub fn compare(&mut self, left: Affine, relation: Relation, right: &Affine) {
        self.compare_when(left, relation, right, Bound::TRUE);
    }

    pub fn compare_when(&mut self, left: Affine, relation: Relation, right: &Affine, when: Bound) {
        self.terms += left.terms.len() + right.terms.len();
        self.drafts.push((left.plus(-1, right), relation, when));
    }

    pub fn count(&mut self, literals: Vec<Bound>, relation: Relation, bound: i64) {
        // A constant is no literal of a clique, and 0 is its variable.
        let open = || literals.iter().map(|literal| literal.of).filter(|of| of.variable() > 0);
        if relation.bounds_above() && bound == 1 {
            self.cliques.add(open().collect());
        } else if relation.bounds_below() && bound + 1 == literals.len() as i64 {
            self.cliques.add(open().map(|of| -of).collect());
        }
        let count = Affine::weighing(literals.into_iter().map(|literal| (1, literal)));
        self.compare(count, relation, &Affine::constant(bound));
    }

    fn add(&mut self, constraint: Constraint<'_>) {
        match constraint {
            // A Boolean that implies a bound is a variable bound, and needs no column for the threshold.
            Constraint::Clause(&[a, b])
                if let Ok((bounded, other)) = [(a, b), (b, a)]
                    .into_iter()
                    .filter(|pair| self.thresholds.contains_key(&pair.0))
                    .exactly_one() =>
            {
                let (int, relation, bound) = self.thresholds[&bounded];
                self.add(Constraint::Linear {
                    terms: &[(1, int.into())],
                    relation,
                    bound,
                    when: Some(!other),
                });
            }
            Constraint::Clause(lits) => self.add(Constraint::Count { lits, relation: AtLeast, bound: 1 }),
            Constraint::Count { lits, relation, bound } => {
                let literals = lits.iter().map(|&lit| self.literal(lit)).collect();
                self.count(literals, relation, bound);
            }
            Constraint::Linear { terms, relation, bound, when } => {
                let (sum, when) = (self.terms_of(terms), when.map_or(Bound::TRUE, |lit| self.literal(lit)));
                self.compare_when(sum, relation, &Affine::constant(bound), when);
            }
            Constraint::AllDifferent(shifted) => {
                let sums = shifted.iter().map(|&(int, constant)| Sum { constant, ..Sum::of(int) });
                _ = self.all_different(&sums.collect_vec());
            }
            Constraint::Global(global) => _ = self.global(global),
            Constraint::Defined(definition) => _ = self.definition(definition),
            Constraint::Differs { .. }
            | Constraint::Atom(_)
            | Constraint::Within(..)
            | Constraint::OneCycle(_) => {}
        }
    }

    /// Ties the literals about an integer to each other, and to the integer if a row has it.
    fn tie_claims(&mut self, objective: &Affine) {
        let mut is_used = vec![false; self.lowering.solver.trail().variables()];
        self.drafts.iter().for_each(|draft| is_used[draft.2.of.variable()] = true);
        let sums = self.drafts.iter().map(|draft| &draft.0).chain([objective]);
        sums.flat_map(|sum| &sum.terms).for_each(|term| is_used[term.0] = true);
        for (int, claims) in self.domains.integers().zip(std::mem::take(&mut self.claims)) {
            let (domain, own) = (self.domains.values(int), self.affine(&Sum::of(int)));
            if claims.is_empty() {
                continue;
            }
            let ((min, max), is_in_row) = (domain.bounds(), own.terms.iter().any(|term| is_used[term.0]));
            let (mut values, mut steps) = (Cases::new(), vec![(min, Bound::TRUE)]);
            let is_full = claims.len() as u64 >= domain.len();
            for (claim, literal) in
                claims.into_iter().filter(|claim| is_full || is_used[claim.1.of.variable()])
            {
                match claim {
                    Claim::Equals(value) if domain.contains(value) => values.push((value, literal)),
                    Claim::AtLeast(least) if min < least && least <= max => steps.push((least, literal)),
                    _ => {}
                }
            }
            steps.push((max + 1, Bound::FALSE));
            // Between two thresholds, the integer has one of the values with a literal, or some other.
            let (mut least, mut most, mut rest) = (Affine::default(), Affine::default(), &values[..]);
            for &[(first, reaches), (next, passes)] in steps.array_windows() {
                let within = rest.split_off(..rest.partition_point(|case| case.0 < next)).unwrap_or_default();
                let named = within.iter().map(|case| case.0).collect();
                let others = domain.intersection(&IntSet::range(first, next - 1)).difference(&named);
                let literals = within.iter().map(|case| case.1).chain([!reaches, passes]).collect_vec();
                if !others.is_empty() {
                    let is_other = Affine::weighing(
                        literals.iter().map(|&literal| (-1, literal)).chain([(1, Bound::TRUE)]),
                    );
                    (least, most) =
                        (least.plus(others.bounds().0, &is_other), most.plus(others.bounds().1, &is_other));
                }
                self.count(literals, if others.is_empty() { Exactly } else { AtMost }, 1);
            }
            let own = own.plus(-1, &Affine::weighing(values.iter().copied()));
            if is_in_row && values.len() as u64 == domain.len() {
                self.compare(own, Exactly, &least);
            } else if is_in_row {
                self.compare(own.clone(), AtLeast, &least);
                self.compare(own, AtMost, &most);
            }
        }
    }

    fn finish(self, objective: Affine) -> Option<Relaxation> {
        let (solver, cost) = (&mut self.lowering.solver, self.lowering.cost);
        (solver.propagate(SLICE) == Status::Stable).then_some(())?;
        let variables = (0..solver.trail().variables()).map(Signed::positive);
        let ranges: Vec<Range> =
            variables.map(|of| (solver.trail().lower(of), solver.trail().upper(of))).collect();
        let mut combination = Combination::new(ranges.len());
        let mut merged = |sum: &Affine| {
            sum.terms.iter().for_each(|term| combination.add_term(term.0, term.1));
            combination.drain().collect_vec()
        };
        let mut rows = Vec::new();
        for (sum, relation, when) in &self.drafts {
            let sides = |sum: &Affine, relation: Relation| {
                [relation.bounds_below(), relation.bounds_above()]
                    .map(|is_bounded| is_bounded.then_some(-sum.constant))
            };
            if solver.trail().holds(*when) {
                rows.extend(Row::new(merged(sum), sides(sum, *relation), &ranges));
                continue;
            }
            // Where the literal is false, a big M makes room for the most that the sum can be.
            for (sign, _) in [(1, relation.bounds_above()), (-1, relation.bounds_below())]
                .into_iter()
                .filter(|side| side.1)
            {
                let sum = Affine::default().plus(sign, sum);
                let excess = self.cliques.greatest(&merged(&sum), &ranges) + sum.constant;
                let sum = sum.plus(-excess, &Affine::weighing([(1, !*when)]));
                rows.extend(
                    (excess > 0).then(|| Row::new(merged(&sum), sides(&sum, AtMost), &ranges)).flatten(),
                );
            }
        }
        let terms = merged(&objective).into_iter().map(|term| (term.0, term.1 as i64)).collect();
        let program = Program::new(ranges, terms, objective.constant as i64 - cost.offset, rows);
        (program.nonzeros() > 0).then(|| Relaxation::new(program, cost.of, self.cliques, self.tours))
    }
}
