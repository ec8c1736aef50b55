//! One of two formulas that are compared, and a solver for a part of it.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::backend::{SatBackend, SatSolver, Setup, Verdict};
use crate::control::Control;
use crate::error::Result;
use crate::model::Lit;

/// Among more clauses than this, each is not tried for whether it is needed.
const MINIMISED: usize = 400;

/// A formula, renumbered so that the variables which it shares with the other come first.
pub(super) struct Side {
    pub clauses: Vec<Vec<Lit>>,
    pub shared: usize,
    /// The new name of each of its own variables.
    pub renamed: Vec<Lit>,
}

/// A solver that numbers its variables as it meets them, so that a small part of a large formula costs little.
pub(super) struct Part {
    solver: Box<dyn SatSolver>,
    numbers: FxHashMap<usize, Lit>,
    model: Vec<bool>,
}

impl Side {
    pub fn new(
        variables: usize,
        shared: &[Lit],
        clauses: impl Iterator<Item: IntoIterator<Item = Lit>>,
    ) -> Self {
        let mut renamed =
            (0..variables).map(|index| Lit::positive((shared.len() + index) as u32)).collect_vec();
        (0..).zip(shared).for_each(|(position, lit)| renamed[lit.index()] = Lit::positive(position));
        let rename = |lit: Lit| renamed[lit.index()].signed(lit.is_positive());
        let clauses = clauses.map(|clause| clause.into_iter().map(rename).collect()).collect();
        Self { clauses, shared: shared.len(), renamed }
    }

    pub fn is_shared(&self, lit: &Lit) -> bool {
        lit.index() < self.shared
    }

    /// Whether the clause at `position` has no auxiliary variable.
    pub fn is_plain(&self, position: usize) -> bool {
        self.clauses[position].iter().all(|lit| self.is_shared(lit))
    }

    /// The other clauses, in groups that have no auxiliary variable in common.
    pub fn components(&self) -> Vec<Vec<usize>> {
        let mut parents = (0..self.shared + self.renamed.len()).collect_vec();
        let root = |parents: &mut [usize], mut node: usize| {
            while parents[node] != node {
                (parents[node], node) = (parents[parents[node]], parents[node]);
            }
            node
        };
        let auxiliaries = |position: usize| {
            self.clauses[position].iter().filter(|lit| !self.is_shared(lit)).map(|lit| lit.index())
        };
        for (a, b) in (0..self.clauses.len()).flat_map(|position| auxiliaries(position).tuple_windows()) {
            let [a, b] = [a, b].map(|node| root(&mut parents, node));
            parents[b] = a;
        }
        let rooted = (0..self.clauses.len())
            .filter_map(|position| Some((root(&mut parents, auxiliaries(position).next()?), position)));
        rooted.into_group_map().into_values().sorted_unstable().collect()
    }

    /// The clauses that rule out these values of the shared variables: each plain one that is broken, or else a
    /// few that cannot hold together. There are none if the values are allowed.
    pub fn blame(&self, values: &[bool], control: &Control) -> Result<Vec<usize>> {
        let is_met = |lit: &Lit| self.is_shared(lit) && lit.holds_in(values);
        let unmet = self.clauses.iter().positions(|clause| !clause.iter().any(is_met));
        let (broken, unmet): (Vec<_>, Vec<_>) = unmet.partition(|&position| self.is_plain(position));
        if !broken.is_empty() {
            return Ok(broken);
        }
        let first = self.shared + self.renamed.len();
        let selector = |&position: &usize| Lit::positive((first + position) as u32);
        let mut part = Part::new(control)?;
        for position in &unmet {
            let auxiliaries = self.clauses[*position].iter().copied().filter(|lit| !self.is_shared(lit));
            part.add(&auxiliaries.chain([!selector(position)]).collect_vec())?;
        }
        let Verdict::Unsatisfiable(mut core) = part.solve(&unmet.iter().map(selector).collect_vec(), None)?
        else {
            return Ok(Vec::new());
        };
        for tried in Some(core.clone()).filter(|core| core.len() <= MINIMISED).into_iter().flatten() {
            let rest = core.iter().copied().filter(|&other| other != tried).collect_vec();
            if let Verdict::Unsatisfiable(smaller) = part.solve(&rest, None)? {
                core = smaller;
            }
        }
        Ok(core.iter().map(|selector| selector.index() - first).collect())
    }
}

impl Part {
    fn new(control: &Control) -> Result<Self> {
        let solver =
            (SatBackend::DEFAULT.start)(Setup { is_incremental: true, ..Setup::default() }, control)?;
        Ok(Self { solver, numbers: FxHashMap::default(), model: Vec::new() })
    }

    pub fn of<'c>(clauses: impl IntoIterator<Item = &'c Vec<Lit>>, control: &Control) -> Result<Self> {
        let mut part = Self::new(control)?;
        clauses.into_iter().try_for_each(|clause| part.add(clause)).map(|()| part)
    }

    pub fn add(&mut self, clause: &[Lit]) -> Result<()> {
        let clause = self.numbered(clause);
        self.solver.add(&clause)
    }

    /// A core keeps the order of the `assumptions`.
    pub fn solve(&mut self, assumptions: &[Lit], conflicts: Option<u32>) -> Result<Verdict<()>> {
        let numbered = self.numbered(assumptions);
        Ok(match self.solver.solve(&numbered, conflicts)? {
            Verdict::Satisfiable(model) => {
                self.model = model;
                Verdict::Satisfiable(())
            }
            Verdict::Unsatisfiable(mut core) => {
                core.sort_unstable();
                let failed =
                    assumptions.iter().zip(numbered).filter(|(_, number)| core.binary_search(number).is_ok());
                Verdict::Unsatisfiable(failed.map(|(&lit, _)| lit).collect())
            }
            Verdict::Undecided => Verdict::Undecided,
        })
    }

    /// In the last model. A variable that it never met is false.
    pub fn holds(&self, lit: Lit) -> bool {
        self.numbers.get(&lit.index()).is_some_and(|number| number.holds_in(&self.model)) == lit.is_positive()
    }

    fn numbered(&mut self, lits: &[Lit]) -> Vec<Lit> {
        let number = |lit: &Lit| {
            self.numbers.entry(lit.index()).or_insert_with(|| self.solver.fresh()).signed(lit.is_positive())
        };
        lits.iter().map(number).collect()
    }
}
