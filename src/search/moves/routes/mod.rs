//! Ruin and recreate: strings of neighbouring stops are taken off a tour and put back where they cost least
//! (Christiaens and Vanden Berghe, 2020), under annealing.

mod arcs;
mod network;
mod tour;

use itertools::Itertools;
use rand::RngExt;
use rand::seq::SliceRandom;
use rustc_hash::{FxHashMap, FxHashSet};

use super::graph::Mark;
use super::parts::{Parts, Sense};
use super::stage::Stage;
use super::thermostat::Thermostat;
use super::{Method, Rng, infer};
use crate::control::Control;
use crate::error::Result;
use crate::model::{Model, Operand};
use arcs::Arcs;
use network::{NO_LAG, Network};
use tour::{Score, Tour};

const NEIGHBOURS: usize = 24;
const LONGEST_STRING: usize = 10;

struct Routes {
    tour: Tour,
    /// The stops that stay on the tour, since routes start or end there.
    anchors: Vec<usize>,
    is_anchor: Vec<bool>,
    neighbours: Vec<Vec<usize>>,
    /// The stops that must be made, and are not.
    missed: Vec<usize>,
    /// The successors that the graph has.
    shown: Vec<usize>,
    /// By how much the model's cost exceeds the tour's, while that has always been the same and no other constraint has
    /// mattered. Until then the graph need see only the best tours.
    offset: Option<f64>,
    is_exact: bool,
    least: f64,
    thermostat: Thermostat,
}

pub(super) fn start(
    model: &Model,
    parts: &Parts,
    seed: u64,
    control: &Control,
) -> Result<Option<(Stage, Box<dyn Method>)>> {
    let Some(arcs) = Arcs::of(model, parts)? else { return Ok(None) };
    let mut network = Network::new(arcs, parts, control)?;
    let (nodes, pinned) = (network.nodes, network.variables(parts));
    let mut stage = Stage::new(infer::graph(parts, &pinned, control)?, seed);
    pinned.iter().for_each(|&var| stage.chain.is_fixed[stage.graph.images[var].node] = true);
    network.price(&mut stage.graph, control)?;
    let anchors = match network.arcs {
        Arcs::Successors(_) => anchors(&network),
        Arcs::Listed { .. } => {
            let (vehicles, are_all_used) = fleet(&network, parts);
            network.costs[0] = if are_all_used { f64::INFINITY } else { 0.0 };
            [0].into_iter().chain(nodes..nodes + vehicles - 1).collect()
        }
    };
    let stops = nodes + anchors.iter().filter(|&&stop| stop >= nodes).count();
    let (tour, mut is_anchor) = (Tour::new(network, stops), vec![false; stops]);
    anchors.iter().for_each(|&stop| is_anchor[stop] = true);
    let nearest = |stop: usize| {
        let others = (0..nodes).filter(|&other| other != stop && !is_anchor[other]);
        let distances = others.map(|other| (tour.cost(stop, other).min(tour.cost(other, stop)), other));
        distances.k_smallest_by(NEIGHBOURS, |a, b| a.0.total_cmp(&b.0)).map(|near| near.1).collect()
    };
    let neighbours = (0..nodes).map(nearest).collect();
    stage.graph.state.visits += 2 * (nodes * nodes) as u64;
    let thermostat = Thermostat::new((0.5, 0.02), 20 * nodes as u64);
    let (missed, shown, least) = (Vec::new(), vec![usize::MAX; stops], f64::INFINITY);
    let mut routes = Routes {
        tour,
        anchors,
        is_anchor,
        neighbours,
        missed,
        shown,
        offset: None,
        is_exact: true,
        least,
        thermostat,
    };
    routes.rebuild(&mut stage, &[]);
    Ok(Some((stage, Box::new(routes))))
}

/// The nodes into which or out of which nothing is carried, or that have a fixed quantity. At least one is needed.
fn anchors(network: &Network) -> Vec<usize> {
    let (nodes, dimensions) = (network.nodes, &network.dimensions);
    let is_cut = |node: usize, arc: &dyn Fn(usize) -> usize| {
        dimensions.iter().all(|dimension| {
            dimension.variables[node].is_none()
                || (0..nodes).all(|other| dimension.lags[arc(other)] == NO_LAG)
        })
    };
    let is_needed = |&node: &usize| network.costs[node * nodes + node].is_infinite();
    let is_anchor = |&node: &usize| {
        !dimensions.is_empty()
            && (is_cut(node, &|from| from * nodes + node) || is_cut(node, &|to| node * nodes + to))
    };
    let anchors = (0..nodes).filter(is_needed).filter(is_anchor).collect_vec();
    if anchors.is_empty() || anchors.len() == nodes {
        vec![(0..nodes).find(is_needed).unwrap_or(0)]
    } else {
        anchors
    }
}

/// The most routes, and whether there must be so many, by a row that counts the arcs at the depot.
fn fleet(network: &Network, parts: &Parts) -> (usize, bool) {
    let limit = |arc: &dyn Fn(usize) -> (usize, usize)| {
        let sums = (1..network.nodes)
            .filter_map(|node| network.arcs.taking(arc(node).0, arc(node).1))
            .map(|arc| arc.0)
            .collect_vec();
        let own: FxHashSet<Operand> =
            sums.iter().flat_map(|sum| &sum.terms).map(|term| term.1.variable()).collect();
        let fixed = sums.iter().filter(|sum| sum.as_constant() == Some(1)).count();
        let counts = parts.linears().filter_map(|row| {
            let (lits, bound) = row.as_count()?;
            let (inside, outside): (Vec<_>, Vec<_>) = lits.partition(|&lit| own.contains(&lit.into()));
            let most = usize::try_from(bound).ok()? + fixed.checked_sub(outside.len())?;
            (inside.len() == own.len() && !own.is_empty())
                .then_some((most.max(1), row.sense == Sense::Exactly))
        });
        counts.min()
    };
    [limit(&|node| (0, node)), limit(&|node| (node, 0)), Some((network.nodes - 1, false))]
        .into_iter()
        .flatten()
        .min()
        .unwrap_or_default()
}

/// For each end of the `pairs`, the least of all that they connect it with.
fn components(pairs: impl Iterator<Item = [Operand; 2]>) -> FxHashMap<Operand, Operand> {
    let neighbours = pairs.flat_map(|[a, b]| [(a, b), (b, a)]).into_group_map();
    let mut roots = FxHashMap::default();
    for &root in neighbours.keys().sorted() {
        let mut open = vec![root];
        while let Some(operand) = open.pop() {
            roots.entry(operand).or_insert_with(|| (root, open.extend(&neighbours[&operand])).0);
        }
    }
    roots
}

impl Method for Routes {
    fn advance(&mut self, stage: &mut Stage) -> bool {
        let removed = self.ruin(&mut stage.chain.rng);
        let missed = self.recreate(removed, &mut stage.chain.rng);
        let (rise, is_whole) = (self.tour.rise(), self.tour.score.faults == 0);
        let is_taken = if self.is_exact || !is_whole || rise.faults < 0 {
            let is_taken = self.thermostat.prefers(
                rise.faults as f64,
                rise.cost,
                self.tour.score.faults == rise.faults,
                &mut stage.chain.rng,
            );
            let is_checked = stage.chain.rng.random_ratio(1, 16 + self.tour.stops as u32);
            if is_taken && is_whole && (self.tour.score.cost < self.least || is_checked || !self.is_exact) {
                self.show(stage);
                self.confirm(stage);
            }
            is_taken
        } else {
            let (before, was_feasible) = (stage.graph.cost(), stage.graph.is_feasible());
            let faults = self.show(stage);
            let is_taken = self.thermostat.prefers(
                faults,
                (stage.graph.cost() - before) as f64,
                was_feasible,
                &mut stage.chain.rng,
            );
            if is_taken {
                self.confirm(stage)
            } else {
                stage.graph.undo(Mark::default())
            }
            is_taken
        };
        if is_taken {
            self.tour.commit();
            self.missed = missed;
        } else {
            self.tour.undo();
        }
        if self.thermostat.tick() && stage.best.is_some() {
            stage.return_to_best();
            self.adopt(stage);
        }
        stage.graph.state.visits += std::mem::take(&mut self.tour.visits);
        true
    }

    fn adopt(&mut self, stage: &mut Stage) {
        let Tour { network, stops, .. } = &self.tour;
        let mut taken = vec![Vec::new(); network.nodes];
        match &network.arcs {
            Arcs::Successors(sums) => {
                taken = sums.iter().map(|sum| vec![stage.graph.sum(sum) as usize]).collect()
            }
            Arcs::Listed { arcs, .. } => {
                for (&(from, to), _) in
                    arcs.iter().filter(|arc| stage.graph.sum(arc.1) == 1).sorted_by_key(|arc| arc.0)
                {
                    network.set(&mut stage.graph, from, to, false);
                    // They are read from the last, so an arc to the depot that has no variable gives way.
                    taken[from].push(to);
                }
                stage.graph.state.visits += 2 * arcs.len() as u64;
            }
        }
        let (mut order, mut depots, mut is_seen) = (Vec::new(), network.nodes..*stops, vec![false; *stops]);
        let mut stop = Some(self.anchors[0]);
        while let Some(here) = stop.filter(|&stop| stop < is_seen.len() && !is_seen[stop]) {
            is_seen[here] = true;
            order.push(here);
            let next = taken[self.tour.node(here)].pop();
            stop = if next.is_none_or(|next| next == 0) && *stops > network.nodes {
                depots.next()
            } else {
                next
            };
        }
        self.shown.fill(usize::MAX);
        self.rebuild(stage, &order);
    }
}

impl Routes {
    /// Starts afresh with the stops of `order` that fit, if it has all anchors, and inserts the others.
    fn rebuild(&mut self, stage: &mut Stage, order: &[usize]) {
        let tour = &mut self.tour;
        tour.clear();
        let mut anchors = order.iter().copied().filter(|&stop| self.is_anchor[stop]).collect_vec();
        let mut others = self.anchors.iter().copied().filter(|stop| !anchors.contains(stop)).collect_vec();
        while !others.is_empty() {
            let cost = |&stop: &usize| anchors.last().map_or(0.0, |&last| tour.cost(last, stop));
            let nearest = others.iter().map(cost).position_min_by(f64::total_cmp).unwrap_or(0);
            anchors.push(others.remove(nearest));
        }
        anchors.iter().fold(anchors[0], |last, &stop| (stop, tour.insert(stop, last)).0);
        let mut last = anchors[0];
        for &stop in order {
            if !tour.has(stop) && tour.fits(last, stop, tour.next(last)) {
                tour.insert(stop, last);
            }
            last = if tour.has(stop) { stop } else { last };
        }
        let is_wanted =
            |&stop: &usize| !tour.has(stop) && (order.len() < 2 || tour.cost(stop, stop).is_infinite());
        let absent = (0..tour.stops).filter(is_wanted).collect();
        self.missed = self.recreate(absent, &mut stage.chain.rng);
        self.tour.commit();
        self.show(stage);
        self.confirm(stage);
    }

    /// Takes off a few strings near one node, and gives their stops with others that are absent.
    fn ruin(&mut self, rng: &mut Rng) -> Vec<usize> {
        let (tour, mut removed) =
            (&mut self.tour, self.missed.iter().copied().take(2 * LONGEST_STRING).collect_vec());
        let seed = rng.random_range(0..tour.network.nodes);
        let (mut strings, longest) = (rng.random_range(1..=3), rng.random_range(1..=LONGEST_STRING));
        for &near in [seed].iter().chain(&self.neighbours[seed]).filter(|&&near| !self.is_anchor[near]) {
            if strings == 0 {
                break;
            } else if !tour.has(near) {
                removed.extend((!removed.contains(&near) && !self.missed.contains(&near)).then_some(near));
                continue;
            }
            let length = rng.random_range(1..=longest);
            let behind = std::iter::successors(Some(near), |&stop| {
                Some(tour.previous(stop)).filter(|&stop| !self.is_anchor[stop])
            });
            let mut stop = behind.take(rng.random_range(1..=length)).last().unwrap_or(near);
            for _ in 0..length {
                if !self.is_anchor[stop] {
                    let next = tour.next(stop);
                    tour.remove(stop);
                    removed.push(std::mem::replace(&mut stop, next));
                }
            }
            strings -= 1;
        }
        removed
    }

    /// Gives the stops that must be made and still are not.
    fn recreate(&mut self, mut stops: Vec<usize>, rng: &mut Rng) -> Vec<usize> {
        let waiting = self
            .missed
            .iter()
            .skip(2 * LONGEST_STRING)
            .filter(|stop| !stops.contains(stop) && !self.tour.has(**stop));
        let mut missed = waiting.copied().collect_vec();
        stops.shuffle(rng);
        if stops.len() <= 4 * LONGEST_STRING && rng.random() {
            let sign = if rng.random_ratio(1, 3) { 1.0 } else { -1.0 };
            let distance = |stop: &usize| sign * self.tour.cost(self.anchors[0], *stop);
            stops.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        }
        // Stops that are each too far to be worth it may be worth it together.
        let is_bold = rng.random_ratio(1, 4);
        for stop in stops {
            let near = self.neighbours[stop].iter().chain(&self.anchors).copied();
            let mut best = self.tour.cheapest(stop, near, rng);
            let is_needed = self.tour.cost(stop, stop).is_infinite();
            let is_lonely = !self.neighbours[stop].iter().any(|&near| self.tour.has(near));
            if is_lonely || is_needed && best.is_none_or(|best| best.0.faults >= 0) {
                best = self.tour.cheapest(stop, 0..self.tour.stops, rng);
            }
            match best {
                Some((rise, from))
                    if rise <= Score::default()
                        || rise.faults == 0 && (is_needed || is_bold && rng.random()) =>
                {
                    self.tour.insert(stop, from)
                }
                _ => missed.extend(is_needed.then_some(stop)),
            }
        }
        missed
    }

    /// Gives the graph the tour, and gives the rise in its violations.
    fn show(&mut self, stage: &mut Stage) -> f64 {
        let (tour, graph) = (&self.tour, &mut stage.graph);
        for is_taken in [false, true] {
            for (stop, &old) in self.shown.iter().enumerate().filter(|&(stop, &old)| old != tour.next(stop)) {
                let to = if is_taken { tour.next(stop) } else { old };
                if to != usize::MAX {
                    tour.network.set(graph, tour.node(stop), tour.node(to), is_taken);
                }
            }
        }
        for (number, dimension) in tour.network.dimensions.iter().enumerate() {
            for (node, variable) in dimension.variables.iter().enumerate() {
                variable
                    .iter()
                    .for_each(|&variable| graph.suggest(graph.image(variable), tour.value(number, node)));
            }
        }
        graph.state.visits += (tour.stops * (1 + tour.network.dimensions.len())) as u64;
        stage.complete()
    }

    /// Commits what was shown.
    fn confirm(&mut self, stage: &mut Stage) {
        stage.record();
        self.shown = (0..self.tour.stops).map(|stop| self.tour.next(stop)).collect();
        if let Score { faults: 0, cost } = self.tour.score {
            let offset = stage.graph.cost() as f64 - cost;
            self.is_exact &= stage.graph.is_feasible() && *self.offset.get_or_insert(offset) == offset;
            self.least = self.least.min(cost);
        }
    }
}
