//! Moves. A wish is led down the graph to a free node, whose family makes way for its new value; then a row that this
//! broke is mended in the same way, and so on: an ejection chain.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::graph::{Family, Graph, Id, Kind, Source, View};
use super::{NOISE, Rng};

/// The most changes of a chain that goes on.
const LONGEST: usize = 64;

/// Just one move.
pub(super) const SINGLE: (usize, bool) = (1, false);

/// What a node should do.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Wish {
    /// Change by this much, which is not 0.
    By(i64),
    Other,
}

impl Wish {
    pub fn by(change: i64) -> Self {
        if change == 0 { Self::Other } else { Self::By(change) }
    }

    /// The wish for what `factor` multiplies.
    pub fn divided(self, factor: i64) -> Self {
        let Self::By(change) = self else { return self };
        let size = change.unsigned_abs().div_ceil(factor.unsigned_abs()).min(1 << 62) as i64;
        Self::By(size * change.signum() * factor.signum())
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Change {
    pub node: Id,
    pub old: i64,
    pub new: i64,
}

pub(super) struct Chain {
    pub rng: Rng,
    pub changes: Vec<Change>,
    /// The nodes that must stay as they are, as all must that the chain has changed.
    pub is_fixed: Vec<bool>,
}

impl Chain {
    pub fn new(graph: &Graph, seed: u64) -> Self {
        Self {
            rng: Rng::seed_from_u64(seed),
            changes: Vec::new(),
            is_fixed: vec![false; graph.sources.len()],
        }
    }

    /// Makes some moves, and keeps so many that the `score` is least. It gives that, and does not commit.
    ///
    /// Up to `links` of them may make the violations worse. If it `is_patient`, it first looks for one that does not,
    /// so that variables which only follow others catch up.
    pub fn make(
        &mut self,
        graph: &mut Graph,
        (mut node, mut wish): (Id, Wish),
        (mut links, is_patient): (usize, bool),
        score: impl Fn(&Graph) -> f64,
    ) -> Option<f64> {
        self.changes.clear();
        let (mut best, mut tries) = (None, 0);
        while let Some(change) = self.propose(graph, node, wish) {
            let (mark, penalty, length) = (graph.mark(), graph.state.penalty, self.changes.len());
            self.apply(graph, change);
            let is_free = is_patient && length > 0 && graph.state.penalty <= penalty + NOISE * penalty.abs();
            if !is_free && (tries > 0 || links == 0) {
                self.changes.drain(length..).for_each(|change| self.is_fixed[change.node] = false);
                graph.undo(mark);
                if tries == 0 {
                    break;
                }
                tries -= 1;
                continue;
            }
            (links, tries) = (links - usize::from(!is_free), if is_patient { 2 } else { 0 });
            let score = score(graph);
            if best.is_none_or(|(least, _, _)| score < least) {
                best = Some((score, graph.mark(), self.changes.len()));
            }
            let is_over = links == 0 && !is_patient || self.changes.len() > LONGEST;
            let Some(row) = (!is_over).then(|| self.worst_row(graph)).flatten() else { break };
            (node, wish) = (row, Wish::Other);
        }
        self.changes.iter().for_each(|change| self.is_fixed[change.node] = false);
        let (score, mark, length) = best?;
        graph.undo(mark);
        self.changes.truncate(length);
        Some(score)
    }

    /// The row that the chain has hurt most, give or take.
    pub fn worst_row(&mut self, graph: &Graph) -> Option<Id> {
        let mut worst = (0.0, None);
        for &(row, before) in &graph.state.worsened {
            let node = &graph.state.nodes[row];
            if node.value > before {
                let harm = node.weight * (node.value - before) as f64 * self.rng.random_range(0.1..1.0);
                if harm > worst.0 {
                    worst = (harm, Some(row));
                }
            }
        }
        worst.1
    }

    /// Half of the time it looks a little longer for a change that mirrors the last, which makes the two a swap.
    fn propose(&mut self, graph: &mut Graph, node: Id, wish: Wish) -> Option<Change> {
        let last = self.changes.last().copied().filter(|_| self.rng.random());
        let mut found = None;
        for _ in 0..4 {
            let Some(change) = self.descend(graph, node, wish) else { continue };
            found = Some(change);
            if last.is_none_or(|last| (last.old, last.new) == (change.new, change.old)) {
                break;
            }
        }
        found
    }

    fn descend(&mut self, graph: &mut Graph, mut id: Id, mut wish: Wish) -> Option<Change> {
        loop {
            let node = graph.state.nodes[id];
            wish = match (node.kind, wish) {
                (Kind::Row | Kind::Test, _) if node.total < node.low => Wish::By(node.low - node.total),
                (Kind::Row | Kind::Test, _) if node.total > node.high => Wish::By(node.high - node.total),
                (Kind::Test, _) if node.low == node.high => Wish::Other,
                (Kind::Test, _) => Wish::By(node.high - node.total + 1),
                (_, Wish::By(change)) => Wish::by(
                    node.value.saturating_add(change).clamp(node.low, node.high).saturating_sub(node.total),
                ),
                (_, Wish::Other) => wish,
            };
            let mut visits = 6;
            let next = match &graph.sources[id] {
                Source::Free(_) if self.is_fixed[id] => return None,
                Source::Free(_) => {
                    let new = self.grant(graph, id, wish)?;
                    return (new != node.value).then_some(Change { node: id, old: node.value, new });
                }
                Source::Terms(terms) => self.term(graph, terms, wish, &mut visits),
                &Source::Cell(tally, key) => {
                    let members = &graph.tallies[tally].members;
                    let (before, after) = members.split_at(self.rng.random_range(0..members.len().max(1)));
                    let is_joining = if let Wish::By(change) = wish { change > 0 } else { node.total == 0 };
                    let mut members =
                        after.iter().chain(before).map(|member| member.0).inspect(|_| visits += 1);
                    let member = members.find(|&member| {
                        (graph.value(member) == key) != is_joining
                            && member.node > 0
                            && !self.is_fixed[member.node]
                    });
                    member.map(|member| {
                        (member, if is_joining { Wish::By(key - graph.value(member)) } else { Wish::Other })
                    })
                }
                Source::Formula(formula) => {
                    visits += formula.effort() + 4;
                    formula.blame(graph, node.total, wish, &mut self.rng)
                }
            };
            graph.state.visits += visits;
            let (view, its_wish) = next?;
            (id, wish) = (view.node, its_wish.divided(view.factor));
        }
    }

    /// A term that has room to do as is wished. Sometimes it is asked for less or more than that.
    fn term(
        &mut self,
        graph: &Graph,
        terms: &[(i64, Id)],
        wish: Wish,
        visits: &mut u64,
    ) -> Option<(View, Wish)> {
        (0..2 * terms.len() + 2).find_map(|_| {
            *visits += 1;
            let &(factor, id) = terms.choose(&mut self.rng).filter(|term| !self.is_fixed[term.1])?;
            let Wish::By(change) = wish.divided(factor) else { return Some((View::of(id), wish)) };
            let node = &graph.state.nodes[id];
            let room = if change > 0 { node.bounds().1 - node.value } else { node.value - node.bounds().0 };
            let size = match room {
                0 => return None,
                2.. if self.rng.random_ratio(1, 3) => self.rng.random_range(1..=room),
                _ => room.min(change.abs()),
            };
            Some((View::of(id), Wish::By(size * change.signum())))
        })
    }

    /// A new value for a free node. If any will do, it prefers one that has just been left.
    fn grant(&mut self, graph: &Graph, id: Id, wish: Wish) -> Option<i64> {
        let (domain, own) = (graph.domain(id)?, graph.state.nodes[id].value);
        let (min, max) = domain.bounds();
        let left =
            self.changes.last().map(|change| change.old).filter(|&left| left != own && domain.contains(left));
        let change = match (wish, left) {
            (Wish::By(change), _) => change,
            _ if max - min == 1 => min + max - 2 * own,
            (_, Some(left)) if self.rng.random_ratio(2, 3) => left - own,
            _ if self.rng.random_ratio(3, 4) => {
                (0..3).map(|_| domain.draw(&mut self.rng) - own).find(|&change| change != 0)?
            }
            _ => {
                let reach = (max - min) >> self.rng.random_range(0..=(max - min).ilog2());
                self.rng.random_range(1..=reach)
                    * if own == min || own < max && self.rng.random() { 1 } else { -1 }
            }
        };
        Some(domain.reaching(own + change, change > 0))
    }

    fn apply(&mut self, graph: &mut Graph, change: Change) {
        let start = self.changes.len();
        if let Some(&(family, position)) = graph.homes.get(&change.node) {
            let family = &graph.families[family];
            let visits = family.members.len() as u64 / 4;
            for (position, value) in self.rearranged(graph, family, position, change.new).unwrap_or_default()
            {
                let member = family.members[position];
                let (old, new) = (graph.state.nodes[member.node].value, member.inverse(value));
                if old != new
                    && (self.is_fixed[member.node]
                        || !graph.domain(member.node).is_some_and(|domain| domain.contains(new)))
                {
                    self.changes.truncate(start);
                    break;
                }
                self.changes.extend((old != new).then_some(Change { node: member.node, old, new }));
            }
            graph.state.visits += visits;
        }
        if self.changes.len() == start {
            self.changes.push(change);
        }
        for change in &self.changes[start..] {
            self.is_fixed[change.node] = true;
            graph.set(change.node, change.new);
        }
        graph.propagate();
    }

    /// New values for members of a family, among them `new` for the node of the one at `own`, which keep them apart.
    fn rearranged(
        &mut self,
        graph: &Graph,
        family: &Family,
        own: usize,
        new: i64,
    ) -> Option<Vec<(usize, i64)>> {
        let (members, rng) = (&family.members, &mut self.rng);
        let value = |position: usize| graph.value(members[position]);
        let (old, new) = (value(own), members[own].at(new));
        let holder = (0..members.len()).find(|&other| value(other) == new)?;
        let swap = vec![(own, new), (holder, old)];
        if let Some(first) = family.first {
            // A swap would split the cycle. So a stretch that starts at the new successor moves here.
            let node = |value: i64| usize::try_from(value - first).ok().filter(|&node| node < members.len());
            let stretch = std::iter::successors(node(new), |&at| node(value(at))).take_while(|&at| at != own);
            let length =
                if rng.random() { rng.random_range(1..=3) } else { rng.random_range(1..=members.len()) };
            let end = stretch
                .take(length)
                .last()
                .filter(|&end| end != holder && node(old) != Some(own) && rng.random_ratio(7, 8));
            return Some(end.map_or(swap, |end| vec![(own, new), (end, old), (holder, value(end))]));
        }
        let (low, high, step) = (own.min(holder), own.max(holder), (old - new).signum());
        Some(match rng.random_range(0..16) {
            // As a sequence, the stretch between the two is reversed, or shifted by one place.
            0 => (low..=high).map(|at| (at, value(low + high - at))).collect(),
            1 => (low..=high)
                .map(|at| {
                    (at, if at == own { new } else { value(if own < holder { at - 1 } else { at + 1 }) })
                })
                .collect(),
            // As the places of items, those between the two values shift.
            2 => {
                let between = (0..members.len())
                    .filter(|&at| at != own && (old.min(new)..=old.max(new)).contains(&value(at)));
                between.map(|at| (at, value(at) + step)).chain([(own, new)]).collect()
            }
            _ => swap,
        })
    }
}
