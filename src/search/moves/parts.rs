//! A model in the few forms that a graph is made of.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::control::Control;
use crate::error::Result;
use crate::model::global::{AllDifferent, BinPacking, Circuit, Regular};
use crate::model::{
    Automaton, Claim, Constraint, Function, Global, Int, IntSet, Lit, Model, Operand, Relation, Sum, Takes,
    Term,
};

/// A Boolean, or after those an integer.
pub(super) type Var = usize;

/// No value of a function is past this.
pub(super) const HUGE: i64 = 1 << 61;

/// Those that are decomposed get a weight for each of their pieces. A large one would take long to spell out.
const TAKES: Takes = Takes(|constraint| match constraint {
    Constraint::Global(Global::Lex(_)) => false,
    Constraint::Global(Global::Rectangles(rectangles)) => rectangles.starts[0].len() > 200,
    _ => true,
});

pub(super) struct Parts {
    pub booleans: usize,
    /// Each result of a function or of a tally is a new integer, after the model's.
    pub domains: Vec<IntSet>,
    pub parts: Vec<Part>,
    pub cost: Sum,
    pub decisions: Vec<Operand>,
}

pub(super) enum Part {
    Linear(Linear),
    Function(Var, Arc<Function>),
    /// Members with their amounts, and values, each with the total amount of the members that have it.
    Tally(Vec<(Sum, i64)>, Vec<(i64, Var)>),
    /// Of a circuit it requires only that there is at most one cycle, loops aside.
    Global(Box<Global>),
}

/// A merged sum against 0, `when` a literal is true.
pub(super) struct Linear {
    pub sum: Sum,
    pub sense: Sense,
    pub when: Option<Lit>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Sense {
    AtMost,
    Exactly,
    Differs,
}

impl Linear {
    /// Its terms as literals, with the bound on how many are true, if it only counts.
    pub fn as_count(&self) -> Option<(impl Iterator<Item = Lit> + Clone, i64)> {
        let lit = |term: &Term| match *term {
            (sign @ (1 | -1), Operand::Lit(lit)) => Some(lit.signed(sign > 0)),
            _ => None,
        };
        let Sum { terms, constant } = &self.sum;
        (self.when.is_none() && self.sense != Sense::Differs && terms.iter().all(|term| lit(term).is_some()))
            .then(|| {
                (
                    terms.iter().filter_map(lit),
                    terms.iter().filter(|term| term.0 < 0).count() as i64 - constant,
                )
            })
    }

    /// The two integers, if it says that the first is no later than some time before the second.
    pub fn as_precedence(&self) -> Option<[Operand; 2]> {
        match (&self.sum.terms[..], self.sense) {
            (_, Sense::Differs) | ([(_, Operand::Lit(_)), ..], _) => None,
            (&[(1, before), (-1, after)] | &[(-1, after), (1, before)], _) => Some([before, after]),
            _ => None,
        }
    }

    /// The literals that must not all be true, if that is all it says.
    pub fn as_nogood(&self) -> Option<impl Iterator<Item = Lit> + Clone> {
        let (lits, bound) = self.as_count()?;
        (self.sense == Sense::AtMost && bound + 1 == self.sum.terms.len() as i64).then_some(lits)
    }
}

impl Parts {
    /// `None` if a variable has no value.
    pub fn of(model: &Model, control: &Control) -> Result<Option<Self>> {
        let decomposed = model.decomposed(TAKES, control)?;
        let model = decomposed.as_ref().unwrap_or(model);
        let domains = model.variables.blocks().flat_map(|block| {
            let (min, max) = block.domain.bounds();
            std::iter::repeat_n(IntSet::range(min, max), block.len() as usize)
        });
        let mut parts = Self {
            booleans: model.variables.booleans() as usize,
            domains: domains.collect(),
            parts: Vec::new(),
            cost: model.objective().map_or(Ok(Sum::default()), |objective| objective.cost())?,
            decisions: model.decisions(),
        };
        let mut polls = (0..1024).cycle();
        model.replay(&mut |_, constraint| {
            if polls.next() == Some(0) {
                control.proceed()?;
            }
            parts.add(constraint)
        })?;
        parts.add_searches()?;
        Ok(Some(parts).filter(|parts| !parts.domains.iter().any(IntSet::is_empty)))
    }

    pub fn var(&self, operand: Operand) -> Var {
        match operand {
            Operand::Lit(lit) => lit.index(),
            Operand::Int(int) => self.booleans + int.0 as usize,
        }
    }

    pub fn is_result(&self, var: Var) -> bool {
        self.domains[var].bounds().1 == HUGE
    }

    pub fn globals(&self) -> impl Iterator<Item = &Global> {
        self.parts
            .iter()
            .filter_map(|part| if let Part::Global(global) = part { Some(&**global) } else { None })
    }

    /// For each literal, the rows that must hold if it is true, by their condition or by one clause more.
    pub fn consequences(&self) -> FxHashMap<Lit, Vec<&Linear>> {
        let mut direct = FxHashMap::<Lit, Vec<&Linear>>::default();
        self.linears()
            .for_each(|row| row.when.into_iter().for_each(|when| direct.entry(when).or_default().push(row)));
        let mut all = direct.clone();
        for [a, b] in self.linears().filter_map(|row| row.as_nogood()?.collect_array()) {
            for (cause, effect) in [(a, !b), (b, !a)] {
                direct
                    .get(&effect)
                    .into_iter()
                    .for_each(|rows| all.entry(cause).or_default().extend(rows.iter().take(4)));
            }
        }
        all
    }

    pub fn linears(&self) -> impl Iterator<Item = &Linear> {
        self.parts.iter().filter_map(|part| if let Part::Linear(linear) = part { Some(linear) } else { None })
    }

    /// The variables that a part reads, some perhaps twice.
    pub fn inputs(&self, part: &Part) -> Vec<Var> {
        let mut inputs = Vec::new();
        let mut note = |sum: &Sum| inputs.extend(sum.terms.iter().map(|term| self.var(term.1)));
        match part {
            Part::Linear(Linear { sum, when, .. }) => {
                note(sum);
                inputs.extend(when.map(Lit::index));
            }
            Part::Function(_, function) => drop(function.map(note)),
            Part::Tally(members, _) => members.iter().for_each(|member| note(&member.0)),
            Part::Global(global) => drop(global.map(note)),
        }
        inputs
    }

    fn add(&mut self, constraint: Constraint<'_>) -> Result<()> {
        let counting = |lits: &[Lit]| lits.iter().map(|&lit| (1, lit.into())).collect_vec();
        let less = |terms: Vec<Term>, bound: i64| Sum { terms, constant: -bound };
        match constraint {
            Constraint::Clause(lits) => self.compare(less(counting(lits), 1), Relation::AtLeast, None),
            Constraint::Count { lits, relation, bound } => {
                self.compare(less(counting(lits), bound), relation, None)
            }
            Constraint::Linear { terms, relation, bound, when } => {
                self.compare(less(terms.to_vec(), bound), relation, when)
            }
            Constraint::Differs { terms, value, when } => {
                self.linear(less(terms.to_vec(), value), Sense::Differs, when)
            }
            Constraint::AllDifferent(shifted) => self.all_different(
                shifted.iter().map(|&(int, constant)| Sum { constant, ..Sum::of(int) }).collect(),
            ),
            Constraint::Atom(atom) => {
                let above = |value| less(vec![(1, atom.int.into())], value);
                match atom.claim {
                    Claim::Equals(value) => {
                        self.linear(above(value), Sense::Exactly, Some(atom.lit))?;
                        self.linear(above(value), Sense::Differs, Some(!atom.lit))
                    }
                    Claim::AtLeast(value) => {
                        self.compare(above(value), Relation::AtLeast, Some(atom.lit))?;
                        self.compare(above(value - 1), Relation::AtMost, Some(!atom.lit))
                    }
                }
            }
            Constraint::Within(int, values) => {
                let var = self.var(int.into());
                self.domains[var] = self.domains[var].intersection(values);
                Ok(())
            }
            Constraint::OneCycle(edges) => {
                let nodes = edges.iter().map(|edge| edge.from.max(edge.to) as usize + 1).max().unwrap_or(0);
                let arcs = edges.iter().map(|edge| (edge.from as usize, edge.to as usize, Sum::of(edge.lit)));
                self.one_cycle((0..nodes).collect(), arcs)
            }
            Constraint::Defined(definition) => {
                let result = self.result(&definition.result, Sense::Exactly)?;
                self.parts.push(Part::Function(result, Arc::clone(&definition.function)));
                Ok(())
            }
            Constraint::Global(global) => self.global(global),
        }
    }

    /// Where the items all differ, the index at which an array has a given value follows from them.
    fn add_searches(&mut self) -> Result<()> {
        let distinct = self
            .globals()
            .filter_map(|global| if let Global::AllDifferent(all) = global { Some(&all.0) } else { None });
        let distinct: FxHashSet<Term> =
            distinct.flatten().flat_map(|member| member.terms.iter().copied()).collect();
        for position in 1..self.parts.len() {
            if let [Part::Linear(link), Part::Function(_, function)] = &self.parts[position - 1..=position]
                && let (&[_], Function::Element { subscripts, items }) =
                    (&link.sum.terms[..], &*Arc::clone(function))
                && let [only] = &subscripts[..]
                && items.iter().flat_map(|item| &item.terms).all(|term| distinct.contains(term))
            {
                let (value, place) =
                    (-link.sum.constant, Sum::constant(1 - only.first).plus(1, &only.index)?);
                self.tally(items.iter().cloned().zip(1..), [(value, &place)].into_iter(), Sense::Exactly)?;
            }
        }
        Ok(())
    }

    fn global(&mut self, global: &Global) -> Result<()> {
        match global {
            Global::AllDifferent(AllDifferent(members)) => return self.all_different(members.clone()),
            Global::BinPacking(packing)
                if packing.weights.iter().map(|&weight| i128::from(weight).abs()).sum::<i128>()
                    < HUGE.into() =>
            {
                let BinPacking { bins, weights, limits, first, is_exact } = packing;
                bins.iter().try_for_each(|bin| self.between(bin, *first, first + limits.len() as i64 - 1))?;
                let sense = if *is_exact { Sense::Exactly } else { Sense::AtMost };
                return self.tally(
                    bins.iter().cloned().zip(weights.iter().copied()),
                    (*first..).zip(limits),
                    sense,
                );
            }
            Global::Cardinality(counted) => {
                let members = counted.items.iter().map(|item| (item.clone(), 1));
                return self.tally(
                    members,
                    counted.values.iter().copied().zip(&counted.counts),
                    Sense::Exactly,
                );
            }
            Global::Inverse(inverse) => {
                // One side follows from the other, which is that of the decisions.
                let is_decided = |sum: &Sum| sum.terms.iter().any(|term| self.decisions.contains(&term.1));
                let decided = inverse.sides.each_ref().map(|side| side.iter().take(4).any(is_decided));
                let own = usize::from(decided == [false, true]);
                let (members, results) = (&inverse.sides[own], &inverse.sides[1 - own]);
                self.between(
                    &Sum::constant(members.len() as i64),
                    results.len() as i64,
                    results.len() as i64,
                )?;
                self.permutation(members, inverse.firsts[1 - own])?;
                let members = members.iter().cloned().zip(inverse.firsts[own]..);
                return self.tally(members, (inverse.firsts[1 - own]..).zip(results), Sense::Exactly);
            }
            Global::Routes(routes) => {
                let mut degrees = vec![[Sum::constant(-1), Sum::constant(-1)]; routes.nodes];
                for (from, to, arc) in &routes.arcs {
                    self.between(arc, 0, 1)?;
                    for (side, &node) in [from, to].into_iter().enumerate() {
                        degrees[node][side] = std::mem::take(&mut degrees[node][side]).plus(1, arc)?;
                    }
                }
                for degree in degrees.into_iter().skip(1).flatten() {
                    self.linear(degree, Sense::Exactly, None)?;
                }
                // The depot and one more node make the only cycle, into which all routes lead.
                let idle = [routes.nodes].into_iter().chain(1..routes.nodes).chain([0]).collect();
                return self.one_cycle(idle, routes.arcs.iter().filter(|arc| arc.0 != 0).cloned());
            }
            Global::Circuit(Circuit { successors, first, may_skip }) => {
                self.permutation(successors, *first)?;
                for (own, successor) in (*first..).zip(successors).filter(|_| !may_skip) {
                    self.linear(Sum::constant(-own).plus(1, successor)?, Sense::Differs, None)?;
                }
            }
            Global::Cumulative(cumulative) => {
                for task in &cumulative.tasks {
                    for amount in [&task.duration, &task.demand, &cumulative.capacity] {
                        self.compare(amount.clone(), Relation::AtLeast, None)?;
                    }
                }
            }
            Global::Disjunctive(disjunctive) => {
                for duration in &disjunctive.durations {
                    self.compare(duration.clone(), Relation::AtLeast, None)?;
                }
            }
            Global::Regular(Regular { word, automaton }) => {
                let transitions =
                    automaton.transitions.iter().copied().sorted_by_key(|step| (step.from, step.letter));
                let automaton = Automaton {
                    transitions: transitions.collect(),
                    accepting: automaton.accepting.clone(),
                    ..**automaton
                };
                self.parts.push(Part::Global(Box::new(
                    Regular { word: word.clone(), automaton: automaton.into() }.into(),
                )));
                return Ok(());
            }
            _ => {}
        }
        self.parts.push(Part::Global(global.clone().into()));
        Ok(())
    }

    /// A node with no arc taken leads to the one that `idle` has for it.
    fn one_cycle(&mut self, idle: Vec<usize>, arcs: impl Iterator<Item = (usize, usize, Sum)>) -> Result<()> {
        let mut successors = idle.iter().map(|&to| Sum::constant(to as i64)).collect_vec();
        for (from, to, is_taken) in arcs {
            successors[from] =
                std::mem::take(&mut successors[from]).plus(to as i64 - idle[from] as i64, &is_taken)?;
        }
        let successors = successors.into_iter().map(Sum::merged).try_collect()?;
        self.parts.push(Part::Global(Box::new(Circuit { successors, first: 0, may_skip: true }.into())));
        Ok(())
    }

    fn permutation(&mut self, members: &[Sum], first: i64) -> Result<()> {
        members
            .iter()
            .try_for_each(|member| self.between(member, first, first + members.len() as i64 - 1))?;
        self.all_different(members.to_vec())
    }

    fn all_different(&mut self, members: Vec<Sum>) -> Result<()> {
        if let [a, b] = &members[..] {
            return self.linear(a.clone().plus(-1, b)?, Sense::Differs, None);
        }
        self.parts.push(Part::Global(Box::new(AllDifferent(members).into())));
        Ok(())
    }

    fn tally<'s>(
        &mut self,
        members: impl Iterator<Item = (Sum, i64)>,
        results: impl Iterator<Item = (i64, &'s Sum)>,
        sense: Sense,
    ) -> Result<()> {
        let cells =
            results.map(|(value, result)| Ok((value, self.result(result, sense)?))).collect::<Result<_>>()?;
        self.parts.push(Part::Tally(members.collect(), cells));
        Ok(())
    }

    /// A new variable that is `sum`, or at most that.
    fn result(&mut self, sum: &Sum, sense: Sense) -> Result<Var> {
        let int = Int((self.domains.len() - self.booleans) as u32);
        self.domains.push(IntSet::range(-HUGE, HUGE));
        let sum = Sum::of(int).plus(-1, sum)?.merged()?;
        self.parts.push(Part::Linear(Linear { sum, sense, when: None }));
        Ok(self.domains.len() - 1)
    }

    fn between(&mut self, sum: &Sum, min: i64, max: i64) -> Result<()> {
        self.compare(Sum::constant(-min).plus(1, sum)?, Relation::AtLeast, None)?;
        self.compare(Sum::constant(-max).plus(1, sum)?, Relation::AtMost, None)
    }

    fn compare(&mut self, sum: Sum, relation: Relation, when: Option<Lit>) -> Result<()> {
        match relation {
            Relation::AtMost => self.linear(sum, Sense::AtMost, when),
            Relation::AtLeast => self.linear(sum.times(-1)?, Sense::AtMost, when),
            Relation::Exactly => self.linear(sum, Sense::Exactly, when),
        }
    }

    fn linear(&mut self, sum: Sum, sense: Sense, when: Option<Lit>) -> Result<()> {
        let sum = sum.merged()?;
        match (&sum.terms[..], when) {
            ([], _) if sense == Sense::AtMost && sum.constant <= 0 => {}
            (&[(sign @ (1 | -1), operand)], None) => {
                let (var, root) = (self.var(operand), -sign * sum.constant);
                let (domain, only) = (&self.domains[var], IntSet::range(root, root));
                self.domains[var] = match sense {
                    Sense::AtMost if sign > 0 => domain.intersection(&IntSet::range(-HUGE, root)),
                    Sense::AtMost => domain.intersection(&IntSet::range(root, HUGE)),
                    Sense::Exactly => domain.intersection(&only),
                    Sense::Differs => domain.difference(&only),
                };
            }
            _ => self.parts.push(Part::Linear(Linear { sum, sense, when })),
        }
        Ok(())
    }
}
