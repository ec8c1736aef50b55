//! The sets of literals of which a model lets at most one be true. A sum counts each as one addend, which makes
//! its encoding smaller and its bounds tighter.

use std::cmp::Reverse;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::addend::Addend;
use super::domains::Domains;
use crate::error::Result;
use crate::model::{Claim, Constraint, Lit, Model, Operand, Relation, Term};

/// A group of which one must be true is taken whole by a sum that has at least this share of it.
const COMPLETED: usize = 4;

#[derive(Debug, Clone, Default)]
pub(crate) struct Groups {
    /// Each with whether one of its literals must be true.
    members: Vec<(Vec<Lit>, bool)>,
    /// For each Boolean that is in a sum, its groups and the sign that it has in each.
    containing: Vec<Vec<(u32, bool)>>,
}

/// A sum as addends and a constant.
#[derive(Debug)]
pub(crate) struct Partition {
    pub addends: Vec<Addend>,
    pub constant: i64,
    /// The groups that it uses, sorted.
    pub groups: Vec<u32>,
}

/// A group, and where its members are among the terms of a sum, with their signs.
type Candidate = (u32, Vec<(usize, bool)>);

impl Groups {
    /// Only those that meet the Booleans that are `summed`.
    pub fn of(model: &Model, domains: &Domains, summed: &[bool]) -> Result<Self> {
        let mut groups = Self::default();
        if !summed.contains(&true) {
            return Ok(groups);
        }
        groups.containing.resize(summed.len(), Vec::new());
        for int in domains.integers() {
            let is_value =
                |claim: Claim| matches!(claim, Claim::Equals(value) if domains.values(int).contains(value));
            let atoms =
                domains.atoms(int).iter().filter(|atom| is_value(atom.claim)).unique_by(|atom| atom.claim);
            let lits = atoms.map(|atom| atom.lit).collect_vec();
            groups.add(&lits, lits.len() as u64 == domains.values(int).len(), summed);
        }
        model.replay(&mut |_, constraint| {
            if let Constraint::Count {
                lits,
                relation: relation @ (Relation::AtMost | Relation::Exactly),
                bound: 1,
            } = constraint
            {
                groups.add(lits, relation == Relation::Exactly, summed);
            }
            Ok(())
        })?;
        Ok(groups)
    }

    fn add(&mut self, lits: &[Lit], is_total: bool, summed: &[bool]) {
        let wanted = || lits.iter().filter(|lit| summed[lit.index()]);
        if wanted().count() > 1
            && lits.iter().map(|lit| lit.index()).sorted_unstable().dedup().count() == lits.len()
        {
            wanted().for_each(|lit| {
                self.containing[lit.index()].push((self.members.len() as u32, lit.is_positive()))
            });
            self.members.push((lits.to_vec(), is_total));
        }
    }

    /// Cuts `terms`, which are merged, into few addends, with none of the groups in `avoided`.
    pub fn partition(&self, terms: &[Term], avoided: &[u32]) -> Partition {
        let mut found = FxHashMap::<u32, Vec<(usize, bool)>>::default();
        for (position, term) in terms.iter().enumerate() {
            let Operand::Lit(lit) = term.1 else { continue };
            for &(group, sign) in self.containing.get(lit.index()).into_iter().flatten() {
                found.entry(group).or_default().push((position, sign));
            }
        }
        let is_useful =
            |(group, members): &Candidate| members.len() > 1 && avoided.binary_search(group).is_err();
        let mut candidates = found.into_iter().filter(is_useful).sorted_unstable().collect_vec();
        // A model tends to state one family of disjoint groups, such as the rows, before the next.
        let in_order = self.take(terms, &candidates);
        if candidates.len() <= 1 {
            return in_order;
        }
        candidates.sort_by_key(|(_, members)| Reverse(members.len()));
        std::cmp::min_by_key(in_order, self.take(terms, &candidates), |partition| partition.addends.len())
    }

    /// Takes the candidates that are still whole, then what is left of the others.
    fn take(&self, terms: &[Term], candidates: &[Candidate]) -> Partition {
        let (mut is_taken, mut placed) = (vec![false; terms.len()], Vec::new());
        let mut partition = Partition { addends: Vec::new(), constant: 0, groups: Vec::new() };
        for (must_be_whole, (group, members)) in [true, false].into_iter().cartesian_product(candidates) {
            let free = members.iter().filter(|member| !is_taken[member.0]).collect_vec();
            if free.len() < if must_be_whole { members.len() } else { 2 } {
                continue;
            }
            let mut weighted = Vec::new();
            for &&(position, sign) in &free {
                is_taken[position] = true;
                if let (weight, Operand::Lit(lit)) = terms[position] {
                    partition.constant += if sign { 0 } else { weight };
                    weighted.push((if sign { weight } else { -weight }, lit.signed(sign)));
                }
            }
            placed.push((free[0].0, self.addend(*group, weighted)));
            partition.groups.push(*group);
        }
        let alone = terms.iter().enumerate().filter(|&(position, _)| !is_taken[position]);
        placed.extend(alone.map(|(position, &(weight, operand))| match operand {
            Operand::Lit(lit) => (position, Addend::literal(weight, lit)),
            Operand::Int(int) => (position, Addend::Int(weight, int)),
        }));
        placed.sort_by_key(|placed| placed.0);
        partition.addends = placed.into_iter().map(|placed| placed.1).collect();
        partition.groups.sort_unstable();
        partition
    }

    /// `members` are sorted by variable.
    fn addend(&self, group: u32, mut members: Vec<(i64, Lit)>) -> Addend {
        let (lits, is_total) = &self.members[group as usize];
        let is_total = *is_total && members.len() * COMPLETED >= lits.len();
        if is_total {
            let is_missing =
                |lit: &&Lit| members.binary_search_by_key(&lit.index(), |member| member.1.index()).is_err();
            let missing = lits.iter().filter(is_missing).map(|&lit| (0, lit)).collect_vec();
            members.extend(missing);
        }
        members.sort_unstable();
        Addend::Group { members, is_total }
    }
}
