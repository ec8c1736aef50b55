//! Arcs that make round trips from a depot.

use itertools::Itertools;

use super::{Context, Decomposition, Map};
use crate::error::Result;
use crate::model::{Builder, Comparison, Condition, IntSet, Label, Sum};

/// Every node but the depot, which is node 0, has one taken arc in and one out, and each cycle passes the depot. A
/// node whose arc to itself is taken is not visited.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Routes<T> {
    pub nodes: usize,
    /// From, to, and 1 if it is taken, else 0.
    pub arcs: Vec<(usize, usize, T)>,
}

impl<T> Routes<T> {
    pub(super) fn try_map<U, E>(&self, f: Map<'_, T, U, E>) -> Result<Routes<U>, E> {
        let arcs = self.arcs.iter().map(|(from, to, is_taken)| Ok((*from, *to, f(is_taken)?)));
        Ok(Routes { nodes: self.nodes, arcs: arcs.try_collect()? })
    }
}

impl Routes<i64> {
    pub(super) fn holds(&self) -> bool {
        let (mut next, mut entries) = (vec![Vec::new(); self.nodes], vec![0; self.nodes]);
        for &(from, to, _) in self.arcs.iter().filter(|arc| arc.2 != 0) {
            next[from].push(to);
            entries[to] += 1;
        }
        let route = |&start: &usize| {
            std::iter::successors(Some(start), |&node| next[node].first().copied())
                .take_while(|&node| node != 0)
                .count()
        };
        let skipped = (1..self.nodes).filter(|&node| next[node] == [node]).count();
        self.arcs.iter().all(|arc| matches!(arc.2, 0 | 1))
            && (1..self.nodes).all(|node| next[node].len() == 1 && entries[node] == 1)
            && next
                .first()
                .is_none_or(|starts| starts.iter().map(route).sum::<usize>() + skipped == self.nodes - 1)
    }
}

impl Routes<Sum> {
    /// The degrees, and whether each arc is taken.
    fn degrees(&self, builder: &mut Builder) -> Result<(Condition, Vec<Condition>)> {
        let (mut parts, mut taken) = (Vec::new(), Vec::new());
        let mut degrees = vec![[Sum::default(), Sum::default()]; self.nodes];
        for (from, to, arc) in &self.arcs {
            parts.push(builder.member(arc, &IntSet::range(0, 1))?);
            taken.push(builder.has_value(arc, 1)?);
            for (side, node) in [*from, *to].into_iter().enumerate() {
                degrees[node][side] = std::mem::take(&mut degrees[node][side]).plus(1, arc)?;
            }
        }
        for degree in degrees.iter().skip(1).flatten() {
            parts.push(builder.compare(degree, Comparison::Equal, &Sum::constant(1))?);
        }
        Ok((Condition::all(parts), taken))
    }
}

impl Decomposition for Routes<Sum> {
    /// Spreads out from the depot, one arc a round.
    fn condition(&self, builder: &mut Builder, _: Context) -> Result<Condition> {
        builder.budget.foresee(4 * (self.nodes * self.arcs.len()) as u64)?;
        let (degrees, taken) = self.degrees(builder)?;
        let mut is_settled = (0..self.nodes).map(|node| Condition::Constant(node == 0)).collect_vec();
        for _ in 1..self.nodes {
            let mut ways = is_settled.iter().map(|before| vec![before.clone()]).collect_vec();
            for (&(from, to, _), is_taken) in self.arcs.iter().zip(&taken) {
                let source = if from == to { Condition::Constant(true) } else { is_settled[from].clone() };
                ways[to].push(Condition::all([source, is_taken.clone()]));
            }
            is_settled = ways
                .into_iter()
                .map(|ways| builder.name(Condition::any(ways), Context::Mixed))
                .try_collect()?;
        }
        Ok(Condition::all(is_settled.into_iter().chain([degrees])))
    }

    /// Positions grow along every arc that avoids the depot (Miller, Tucker and Zemlin, 1960).
    fn require(&self, builder: &mut Builder, label: Label<'_>) -> Result<()> {
        let (degrees, taken) = self.degrees(builder)?;
        builder.require(label, degrees)?;
        let range = IntSet::range(1, self.nodes as i64 - 1);
        let positions: Vec<Sum> = (1..self.nodes).map(|_| builder.fresh_in(&range)).try_collect()?;
        for (&(from, to, _), is_taken) in
            self.arcs.iter().zip(taken).filter(|(arc, _)| arc.0 != arc.1 && arc.0.min(arc.1) > 0)
        {
            let grows = builder.compare(&positions[from - 1], Comparison::Less, &positions[to - 1])?;
            builder.require(label, is_taken.implies(grows))?;
        }
        Ok(())
    }
}
