//! No subtours: the arc that would close a path too early is ruled out (Francis and Stuckey, 2014).

use crate::bound::{Bound, Signed};
use crate::propagator::Propagator;
use crate::shared::Shared;
use crate::solver::Solver;
use crate::trail::{Conflict, Past, Trail};

const NONE: u32 = u32::MAX;
/// A hint from this on names a node of the closed cycle. A lower one is an arc that would close a path.
const CLOSED: u32 = 1 << 31;

#[derive(Clone)]
struct Circuit {
    /// Sorted, and without the loops.
    arcs: Shared<Vec<(u32, u32, Bound)>>,
    /// By node, that it is skipped.
    loops: Vec<Bound>,
    may_skip: bool,
    nodes: Vec<Node>,
    /// The arcs that were taken since it last ran.
    pending: Vec<u32>,
    /// What to restore: a level, a node, and how it was before.
    changes: Vec<(usize, u32, Node)>,
}

#[derive(Clone, Copy)]
struct Node {
    /// The arc that leaves it.
    out: u32,
    is_entered: bool,
    /// At either end of a path, the other end and the number of nodes.
    other_end: u32,
    len: u32,
}

impl Solver {
    /// The arcs that are taken make one cycle at most, and with one, each node that is not on it takes its loop.
    /// Other constraints must let no two arcs leave a node, or enter it.
    pub fn circuit(&mut self, nodes: usize, mut arcs: Vec<(u32, u32, Bound)>) {
        self.backjump(0);
        let mut loops = vec![Bound::FALSE; nodes];
        arcs.retain(|arc| !self.trail.holds(!arc.2));
        arcs.extract_if(.., |arc| arc.0 == arc.1).for_each(|arc| loops[arc.0 as usize] = arc.2);
        arcs.sort_unstable();
        let may_skip = loops.iter().any(|&skips| skips != Bound::FALSE);
        let pending = (0..arcs.len() as u32).filter(|&arc| self.trail.holds(arcs[arc as usize].2)).collect();
        let alone = |node| Node { out: NONE, is_entered: false, other_end: node, len: 1 };
        let nodes = (0..nodes as u32).map(alone).collect();
        self.add(Circuit { arcs: arcs.into(), loops, may_skip, nodes, pending, changes: Vec::new() });
    }
}

impl Circuit {
    fn change(&mut self, node: u32, trail: &Trail) -> &mut Node {
        self.changes.push((trail.level(), node, self.nodes[node as usize]));
        &mut self.nodes[node as usize]
    }

    /// The arcs from `start` to `end`, or once round if those are the same.
    fn walk(&self, start: u32, end: u32) -> impl Iterator<Item = (u32, u32, Bound)> {
        let leaving = |node: u32| self.arcs[self.nodes[node as usize].out as usize];
        std::iter::successors(Some(leaving(start)), move |arc| (arc.1 != end).then(|| leaving(arc.1)))
    }

    /// The loops of the nodes that are not on that walk.
    fn outside(&self, start: u32, end: u32) -> impl Iterator<Item = Bound> {
        let mut is_outside = vec![true; self.nodes.len()];
        self.walk(start, end)
            .flat_map(|arc| [arc.0, arc.1])
            .for_each(|node| is_outside[node as usize] = false);
        self.loops.iter().zip(is_outside).filter(|node| node.1).map(|node| *node.0)
    }

    fn take(&mut self, arc: u32, trail: &mut Trail) -> Result<(), Conflict> {
        let (from, to, _) = self.arcs[arc as usize];
        let (tail, head) = (self.nodes[from as usize], self.nodes[to as usize]);
        if tail.out != NONE || head.is_entered {
            return Ok(());
        }
        self.change(from, trail).out = arc;
        self.change(to, trail).is_entered = true;
        let (start, end, len) = (tail.other_end, head.other_end, tail.len + head.len);
        trail.spend(150 + if self.may_skip || start == to { 4 * self.nodes.len() } else { 0 });
        if start == to {
            return self.outside(to, to).try_for_each(|skips| trail.imply_lazily(skips, CLOSED + to));
        }
        for (node, other_end) in [(start, end), (end, start)] {
            let node = self.change(node, trail);
            (node.other_end, node.len) = (other_end, len);
        }
        if (len as usize) < self.nodes.len()
            && (!self.may_skip || self.outside(start, end).any(|skips| trail.holds(!skips)))
        {
            let first = self.arcs.partition_point(|arc| (arc.0, arc.1) < (end, start));
            let closing =
                (first..).zip(&self.arcs[first..]).take_while(|(_, arc)| (arc.0, arc.1) == (end, start));
            for (number, arc) in closing {
                trail.imply_lazily(!arc.2, number as u32)?;
            }
        }
        Ok(())
    }
}

impl Propagator for Circuit {
    fn subscriptions(&self) -> Vec<(Signed, u32)> {
        self.arcs.iter().map(|arc| arc.2.of).zip(0..).collect()
    }

    fn notify(&mut self, arc: u32, trail: &Trail) -> bool {
        self.pending.extend(trail.holds(self.arcs[arc as usize].2).then_some(arc));
        true
    }

    fn propagate(&mut self, trail: &mut Trail) -> Result<(), Conflict> {
        while let Some(arc) = self.pending.pop() {
            self.take(arc, trail)?;
        }
        Ok(())
    }

    fn explain(&mut self, _: Bound, hint: u32, past: Past<'_>, reason: &mut Vec<Bound>) {
        let (end, start, _) = match hint.checked_sub(CLOSED) {
            Some(node) => (node, node, Bound::TRUE),
            None => self.arcs[hint as usize],
        };
        reason.extend(self.walk(start, end).map(|arc| arc.2));
        if self.may_skip && hint < CLOSED {
            let visited = self.outside(start, end).map(|skips| !skips).filter(|&visits| past.holds(visits));
            reason.extend(visited.min_by_key(|&visits| past.trail.cause(visits)));
        }
    }

    fn backjump(&mut self, trail: &Trail) {
        self.pending.clear();
        while let Some((_, node, before)) = self.changes.pop_if(|change| change.0 > trail.level()) {
            self.nodes[node as usize] = before;
        }
    }
}
