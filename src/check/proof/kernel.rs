//! The checker of LRAT: Cruz-Filipe, Heule, Hunt, Kaufmann and Schneider-Kamp, "Efficient certified RAT
//! verification" (2017). It searches for nothing, since each step names the clauses that it follows from.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::model::Lit;

#[derive(Default)]
pub(super) struct Kernel {
    clauses: FxHashMap<i64, Box<[Lit]>>,
    /// The clauses that have had each literal. It is made for the first RAT step, as most proofs have none.
    occurrences: Option<FxHashMap<Lit, Vec<i64>>>,
    values: Values,
    is_refuted: bool,
}

#[derive(Default)]
struct Values {
    of_variables: Vec<Option<bool>>,
    trail: Vec<Lit>,
}

impl Kernel {
    pub fn new<'c>(formula: impl Iterator<Item = &'c [Lit]>) -> Self {
        let mut kernel = Self::default();
        (1..).zip(formula).for_each(|(id, clause)| kernel.keep(id, clause));
        kernel
    }

    pub fn is_refuted(&self) -> bool {
        self.is_refuted
    }

    /// Adds `clause` if the `hints` show that it keeps a satisfiable formula satisfiable.
    pub fn add(&mut self, id: i64, clause: &[Lit], hints: &[i64]) -> bool {
        let (units, cases) = hints.split_at(hints.iter().position(|&hint| hint < 0).unwrap_or(hints.len()));
        let follows = self.values.conflicts(clause.iter().copied(), units, &self.clauses)
            || clause.first().is_some_and(|&pivot| self.every_resolvent_follows(pivot, cases));
        self.values.undo_to(0);
        if follows {
            self.keep(id, clause);
        }
        follows
    }

    pub fn delete(&mut self, id: i64) {
        self.clauses.remove(&id);
    }

    /// The clauses that have `lit`, ascending.
    pub fn clauses_with(&mut self, lit: Lit) -> Vec<i64> {
        let all = || self.clauses.iter().flat_map(|(&id, clause)| clause.iter().map(move |&lit| (lit, id)));
        let ids = self
            .occurrences
            .get_or_insert_with(|| all().into_group_map().into_iter().collect())
            .entry(lit)
            .or_default();
        ids.retain(|id| self.clauses.get(id).is_some_and(|clause| clause.contains(&lit)));
        ids.iter().copied().sorted_unstable().dedup().collect()
    }

    pub fn clause(&self, id: i64) -> &[Lit] {
        &self.clauses[&id]
    }

    /// Each of the `cases` is a negated clause number, and then the hints for the resolvent with that clause.
    fn every_resolvent_follows(&mut self, pivot: Lit, cases: &[i64]) -> bool {
        let cases: FxHashMap<i64, &[i64]> =
            cases.chunk_by(|_, &next| next > 0).map(|case| (case[0], &case[1..])).collect();
        let assumed = self.values.trail.len();
        self.clauses_with(!pivot).into_iter().all(|id| {
            let rest = self.clauses[&id].iter().copied().filter(|&lit| lit != !pivot);
            let follows =
                self.values.conflicts(rest, cases.get(&-id).copied().unwrap_or_default(), &self.clauses);
            self.values.undo_to(assumed);
            follows
        })
    }

    fn keep(&mut self, id: i64, clause: &[Lit]) {
        self.is_refuted |= clause.is_empty();
        self.clauses.insert(id, clause.into());
        if let Some(occurrences) = &mut self.occurrences {
            clause.iter().for_each(|&lit| occurrences.entry(lit).or_default().push(id));
        }
    }
}

impl Values {
    /// Whether making `falsified` false, and then propagating the `hints` in turn, breaks a clause.
    fn conflicts(
        &mut self,
        mut falsified: impl Iterator<Item = Lit>,
        hints: &[i64],
        clauses: &FxHashMap<i64, Box<[Lit]>>,
    ) -> bool {
        if falsified.any(|lit| !self.assign(!lit)) {
            return true;
        }
        for hint in hints {
            let Some(clause) = clauses.get(hint) else { return false };
            let mut open = clause.iter().copied().filter(|&lit| !self.is_false(lit));
            match open.next() {
                None => return true,
                Some(unit) if open.all(|lit| lit == unit) => self.assign(unit),
                Some(_) => return false,
            };
        }
        false
    }

    fn is_false(&self, lit: Lit) -> bool {
        self.of_variables.get(lit.index()) == Some(&Some(!lit.is_positive()))
    }

    /// Makes `lit` true, unless it is false.
    fn assign(&mut self, lit: Lit) -> bool {
        self.of_variables.resize(self.of_variables.len().max(lit.index() + 1), None);
        let value = self.of_variables[lit.index()].get_or_insert_with(|| {
            self.trail.push(lit);
            lit.is_positive()
        });
        *value == lit.is_positive()
    }

    fn undo_to(&mut self, length: usize) {
        self.trail.drain(length..).for_each(|lit| self.of_variables[lit.index()] = None);
    }
}
