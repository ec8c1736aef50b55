//! The search for any model. Rows may break, and grow heavier while they stay broken.
//!
//! It seeks a solution by greedy moves under those weights, as in feasibility jump (Luteberget and Sartor, 2023) and
//! violation search (Davies, Didier and Perron, 2024). With an objective, it takes turns between that, with the cost
//! as a row that tightens, and annealing.

use itertools::Itertools;
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

use super::chain::{Change, SINGLE, Wish};
use super::graph::{Graph, Id, Mark};
use super::parts::Parts;
use super::stage::Stage;
use super::thermostat::Thermostat;
use super::{Method, NOISE, Rng, infer};
use crate::control::Control;
use crate::error::Result;

/// The moves that a step of weighting chooses from, or half as many chains.
const CANDIDATES: usize = 24;
/// The most links of a chain that may make things worse.
const LINKS: usize = 4;
/// In annealing, the factor on the weight of a row that a move fails to mend,
const TIGHTENING: f64 = 1.05;
/// and on that of a row that bars a cheaper state.
const LOOSENING: f64 = 0.98;

struct Violation {
    /// The weight of a unit of cost, and by how much it grows.
    price: f64,
    unit: f64,
    /// The steps that are left of this stint of weighting, and how many it had.
    steps: u64,
    stint: u64,
    /// Whether this stint makes chains. Single moves are far better on some models, and useless on others.
    has_chains: bool,
    thermostat: Thermostat,
    best: Vec<Change>,
}

pub(super) fn start(parts: &Parts, seed: u64, control: &Control) -> Result<(Stage, Box<dyn Method>)> {
    let mut stage = Stage::new(infer::graph(parts, &[], control)?, seed);
    scatter(&mut stage);
    let unit = typical_rise(&mut stage).recip();
    let stint = 1000 + 5 * stage.graph.free.len() as u64;
    let thermostat = Thermostat::new((0.3, 0.0003), 20 * stint);
    let violation = Violation {
        price: unit / 16.0,
        unit,
        steps: stint,
        stint,
        has_chains: false,
        thermostat,
        best: Vec::new(),
    };
    Ok((stage, Box::new(violation)))
}

/// Gives the members of each family different values, and makes each cycle whole, as far as their domains allow.
fn scatter(stage: &mut Stage) {
    let Stage { graph, chain, .. } = stage;
    let mut is_placed = vec![false; graph.sources.len()];
    for family in (0..graph.families.len()).sorted_by_key(|&family| graph.families[family].first.is_none()) {
        let (mut members, first) = (graph.families[family].members.clone(), graph.families[family].first);
        let mut taken = rustc_hash::FxHashSet::default();
        if first.is_none() {
            members.shuffle(&mut chain.rng);
        }
        for (position, &member) in members.iter().enumerate() {
            if let Some(domain) = graph.domain(member.node).filter(|_| !is_placed[member.node]) {
                let start = match first {
                    Some(first) => member.inverse(first + ((position + 1) % members.len()) as i64),
                    None => domain.draw(&mut chain.rng),
                };
                let onward = std::iter::successors(Some(domain.nearest(start)), |&value| {
                    Some(domain.reaching(value + 1, true)).filter(|&next| next > value)
                });
                let value = onward.chain(domain.values()).find(|&value| !taken.contains(&member.at(value)));
                graph.set(member.node, value.unwrap_or(domain.nearest(start)));
                is_placed[member.node] = true;
            }
            taken.insert(member.at(graph.state.nodes[member.node].total));
        }
    }
    stage.record();
}

/// By how much a move changes the cost, if it does.
fn typical_rise(stage: &mut Stage) -> f64 {
    let Stage { graph, chain, .. } = stage;
    let before = graph.cost();
    let rise = |_| {
        let rise = chain.make(graph, (graph.cost.node, Wish::Other), SINGLE, |graph| {
            graph.cost().abs_diff(before) as f64
        });
        graph.undo(Mark::default());
        rise.filter(|&rise| rise > 0.0)
    };
    let rises = (0..32).filter_map(rise).sorted_by(f64::total_cmp).collect_vec();
    rises.get(rises.len() / 2).copied().unwrap_or(1.0)
}

fn cheaper(graph: &Graph) -> (Id, Wish) {
    (graph.cost.node, Wish::By(-graph.cost.factor.signum()))
}

/// How long a chain may be, and whether it is patient.
fn length(rng: &mut Rng) -> (usize, bool) {
    (rng.random_range(1..=LINKS), rng.random_ratio(1, 4))
}

impl Method for Violation {
    fn advance(&mut self, stage: &mut Stage) -> bool {
        let best = stage.best;
        if self.steps == 0 {
            self.anneal(stage);
            if self.thermostat.tick() {
                self.restart(stage);
                self.start_stint();
            }
        } else {
            self.weigh(stage);
            self.steps = if stage.best == best { self.steps - 1 } else { self.steps.max(self.stint / 4) };
            match (self.steps, best) {
                (0, None) => self.start_stint(),
                (0, Some(_)) => self.restart(stage),
                _ => {}
            }
        }
        !stage.graph.free.is_empty()
    }

    fn adopt(&mut self, _: &mut Stage) {}
}

impl Violation {
    fn start_stint(&mut self) {
        self.stint += self.stint / 3;
        (self.steps, self.has_chains) = (self.stint, !self.has_chains);
    }

    fn restart(&mut self, stage: &mut Stage) {
        stage.return_to_best();
        let Graph { rows, state, .. } = &mut stage.graph;
        rows.iter().for_each(|&(row, weight)| state.nodes[row].weight = weight);
        self.price = self.unit / 10.0;
    }

    /// Makes the best of some moves for one broken row, or else makes that row heavier. The cost is one more row.
    fn weigh(&mut self, stage: &mut Stage) {
        let Stage { graph, chain, .. } = stage;
        let goal = stage.best.map_or(i64::MIN, |best| best - 1);
        let (before, price, broken) = (graph.cost().max(goal), self.price, &graph.state.broken);
        let choices = broken.len() + usize::from(stage.best.is_some() && before > goal);
        let row = broken.get(chain.rng.random_range(0..choices.max(1))).copied();
        let aim = row.map_or(cheaper(graph), |row| (row, Wish::Other));
        let score = |graph: &Graph| graph.state.penalty + price * (graph.cost().max(goal) - before) as f64;
        let mut least = f64::INFINITY;
        for _ in 0..if self.has_chains { CANDIDATES / 2 } else { CANDIDATES } {
            let length = if self.has_chains { length(&mut chain.rng) } else { SINGLE };
            if let Some(score) = chain.make(graph, aim, length, score).filter(|&score| score < least) {
                least = score;
                self.best.clone_from(&chain.changes);
            }
            graph.undo(Mark::default());
        }
        if least < -NOISE || least < NOISE && chain.rng.random() {
            self.best.iter().for_each(|change| graph.set(change.node, change.new));
            stage.record();
        } else if let Some(row) = row {
            graph.state.nodes[row].weight += graph.rows[graph.rows.partition_point(|entry| entry.0 < row)].1;
        } else {
            self.price += self.unit;
        }
    }

    /// Tries one chain: for a broken row, for the cost, or from any variable.
    fn anneal(&mut self, stage: &mut Stage) {
        let Stage { graph, chain, .. } = stage;
        let row = graph.state.broken.choose(&mut chain.rng).copied().filter(|_| chain.rng.random_ratio(1, 3));
        let aim = match (row, graph.free.choose(&mut chain.rng)) {
            (Some(row), _) => (row, Wish::Other),
            (None, Some(&node)) if chain.rng.random() => (node, Wish::Other),
            _ => cheaper(graph),
        };
        let (before, price, length) = (graph.cost(), self.price, length(&mut chain.rng));
        let score = |graph: &Graph| graph.state.penalty / price + (graph.cost() - before) as f64;
        if chain
            .make(graph, aim, length, score)
            .is_some_and(|rise| self.thermostat.allows(rise, &mut chain.rng))
        {
            return stage.record();
        }
        let obstacle = || (graph.cost() < before).then(|| Some((chain.worst_row(graph)?, LOOSENING)))?;
        if let Some((row, factor)) = row.map(|row| (row, TIGHTENING)).or_else(obstacle) {
            let weight = &mut graph.state.nodes[row].weight;
            *weight = (*weight * factor).min(1e12);
        }
        graph.undo(Mark::default());
    }
}
