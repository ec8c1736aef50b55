//! A constraint that owns its parts, for the passes that change them.

use super::{Atom, Constraint, Definition, Edge, Global, Int, IntSet, Lit, Operand, Relation, Sum, Term};

/// [`Constraint`] says what each kind means.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum Rule {
    Clause(Vec<Lit>),
    Count { lits: Vec<Lit>, relation: Relation, bound: i64 },
    Linear { terms: Vec<Term>, relation: Relation, bound: i64, when: Option<Lit> },
    Differs { terms: Vec<Term>, value: i64, when: Option<Lit> },
    AllDifferent(Vec<(Int, i64)>),
    Atom(Atom),
    Within(Int, IntSet),
    OneCycle(Vec<Edge>),
    Global(Box<Global>),
    Defined(Definition),
}

impl Rule {
    pub fn as_constraint(&self) -> Constraint<'_> {
        match *self {
            Self::Clause(ref lits) => Constraint::Clause(lits),
            Self::Count { ref lits, relation, bound } => Constraint::Count { lits, relation, bound },
            Self::Linear { ref terms, relation, bound, when } => {
                Constraint::Linear { terms, relation, bound, when }
            }
            Self::Differs { ref terms, value, when } => Constraint::Differs { terms, value, when },
            Self::AllDifferent(ref shifted) => Constraint::AllDifferent(shifted),
            Self::Atom(atom) => Constraint::Atom(atom),
            Self::Within(int, ref values) => Constraint::Within(int, values),
            Self::OneCycle(ref edges) => Constraint::OneCycle(edges),
            Self::Global(ref global) => Constraint::Global(global),
            Self::Defined(ref definition) => Constraint::Defined(definition),
        }
    }

    /// Gives its variables other numbers.
    pub fn rename(&mut self, new_lit: impl Fn(Lit) -> Lit, new_int: impl Fn(Int) -> Int) {
        match self {
            Self::Clause(lits) | Self::Count { lits, .. } => {
                lits.iter_mut().for_each(|lit| *lit = new_lit(*lit))
            }
            Self::Linear { terms, when, .. } | Self::Differs { terms, when, .. } => {
                *when = when.map(&new_lit);
                terms.iter_mut().for_each(|(_, operand)| *operand = operand.renamed(&new_lit, &new_int));
            }
            Self::AllDifferent(shifted) => shifted.iter_mut().for_each(|(int, _)| *int = new_int(*int)),
            Self::Atom(atom) => (atom.lit, atom.int) = (new_lit(atom.lit), new_int(atom.int)),
            Self::Within(int, _) => *int = new_int(*int),
            Self::OneCycle(edges) => edges.iter_mut().for_each(|edge| edge.lit = new_lit(edge.lit)),
            Self::Global(global) => **global = global.map(|sum| sum.renamed(&new_lit, &new_int)),
            Self::Defined(Definition { result, function }) => {
                *result = result.renamed(&new_lit, &new_int);
                *function = function.map(|sum| sum.renamed(&new_lit, &new_int)).into();
            }
        }
    }
}

impl From<Constraint<'_>> for Rule {
    fn from(constraint: Constraint<'_>) -> Self {
        match constraint {
            Constraint::Clause(lits) => Self::Clause(lits.to_vec()),
            Constraint::Count { lits, relation, bound } => {
                Self::Count { lits: lits.to_vec(), relation, bound }
            }
            Constraint::Linear { terms, relation, bound, when } => {
                Self::Linear { terms: terms.to_vec(), relation, bound, when }
            }
            Constraint::Differs { terms, value, when } => {
                Self::Differs { terms: terms.to_vec(), value, when }
            }
            Constraint::AllDifferent(shifted) => Self::AllDifferent(shifted.to_vec()),
            Constraint::Atom(atom) => Self::Atom(atom),
            Constraint::Within(int, values) => Self::Within(int, values.clone()),
            Constraint::OneCycle(edges) => Self::OneCycle(edges.to_vec()),
            Constraint::Global(global) => Self::Global(global.clone().into()),
            Constraint::Defined(definition) => Self::Defined(definition.clone()),
        }
    }
}

impl Constraint<'_> {
    /// Calls `visit` for each mention of a variable.
    pub fn for_each_operand(self, mut visit: impl FnMut(Operand)) {
        match self {
            Self::Clause(lits) | Self::Count { lits, .. } => lits.iter().for_each(|&lit| visit(lit.into())),
            Self::Linear { terms, when, .. } | Self::Differs { terms, when, .. } => {
                terms.iter().map(|term| term.1).chain(when.map(Operand::Lit)).for_each(visit);
            }
            Self::AllDifferent(shifted) => shifted.iter().for_each(|&(int, _)| visit(int.into())),
            Self::Atom(Atom { int, lit, .. }) => [int.into(), lit.into()].into_iter().for_each(visit),
            Self::Within(int, _) => visit(int.into()),
            Self::OneCycle(edges) => edges.iter().for_each(|edge| visit(edge.lit.into())),
            Self::Global(_) | Self::Defined(_) => {
                self.for_each_argument(&mut |sum| sum.terms.iter().for_each(|term| visit(term.1)))
            }
        }
    }

    /// Calls `visit` for each argument of a global constraint, or of a definition, whose result comes first.
    pub fn for_each_argument(self, visit: &mut dyn FnMut(&Sum)) {
        match self {
            Self::Global(global) => drop(global.map(visit)),
            Self::Defined(definition) => {
                visit(&definition.result);
                definition.function.map(visit);
            }
            _ => {}
        }
    }
}

impl Sum {
    pub(crate) fn renamed(&self, new_lit: impl Fn(Lit) -> Lit, new_int: impl Fn(Int) -> Int) -> Self {
        let terms = self.terms.iter().map(|&(factor, operand)| (factor, operand.renamed(&new_lit, &new_int)));
        Self { terms: terms.collect(), constant: self.constant }
    }
}

impl Operand {
    pub(crate) fn renamed(self, new_lit: impl Fn(Lit) -> Lit, new_int: impl Fn(Int) -> Int) -> Self {
        match self {
            Self::Lit(lit) => new_lit(lit).into(),
            Self::Int(int) => new_int(int).into(),
        }
    }
}
