//! The search for any model. Rows may break, and grow heavier while they stay broken.
//!
//! It seeks a solution by greedy moves under those weights, as in feasibility jump (Luteberget and Sartor, 2023) and
//! violation search (Davies, Didier and Perron, 2024). With an objective, it takes turns between that, with the cost
//! as a row that tightens, and annealing.

use itertools::Itertools;
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

use super::chain::{Change, Wish};
use super::graph::{Graph, Id, Mark};
use super::parts::Parts;
use super::stage::Stage;
use super::thermostat::Thermostat;
use super::{Method, infer, knob};
use crate::control::Control;
use crate::error::Result;

struct Violation {
    /// The weight of a unit of cost, and what that starts from.
    price: f64,
    unit: f64,
    /// The steps of weighting that are left before annealing has its turn.
    weighting: u64,
    round: u64,
    thermostat: Thermostat,
    best: Vec<Change>,
    k: [f64; 15],
}

pub(super) fn start(parts: &Parts, seed: u64, control: &Control) -> Result<(Stage, Box<dyn Method>)> {
    let mut stage = Stage::new(infer::graph(parts, &[], control)?, seed);
    scatter(&mut stage);
    let unit = typical_rise(&mut stage).recip();
    let round = 1000 + 10 * stage.graph.free.len() as u64;
    let thermostat = Thermostat::new((0.05, 0.001), 10 * round);
    let k = [
        ("CAND", 12.0),
        ("LINKS", 3.0),
        ("ALINKS", 4.0),
        ("BUMP", 0.1),
        ("DECAY", 0.0005),
        ("MODE", 0.0),
        ("FOCUS", 0.3),
        ("WR", 1.0),
        ("PB", 1.0),
        ("SM", 0.0),
        ("DOWN", 0.0002),
        ("P0", 0.1),
        ("OBJ", 1.0),
        ("MINL", 1.0),
        ("RESET", 1.0),
    ]
    .map(|k| knob(k.0, k.1));
    if knob("SHOW", 0.0) > 0.0 {
        let g = &stage.graph;
        eprintln!(
            "nodes {} free {} rows {} broken {} unit {unit}",
            g.sources.len(),
            g.free.len(),
            g.rows.len(),
            g.state.broken.len()
        );
    }
    Ok((
        stage,
        Box::new(Violation {
            price: unit / 16.0,
            unit,
            weighting: round,
            round,
            thermostat,
            best: Vec::new(),
            k,
        }),
    ))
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
        let rise =
            chain.make(graph, graph.cost.node, Wish::Other, 1, |graph| graph.cost().abs_diff(before) as f64);
        graph.undo(Mark::default());
        rise.filter(|&rise| rise > 0.0)
    };
    let rises = (0..32).filter_map(rise).sorted_by(f64::total_cmp).collect_vec();
    rises.get(rises.len() / 2).copied().unwrap_or(1.0)
}

fn cheaper(graph: &Graph) -> (Id, Wish) {
    (graph.cost.node, Wish::By(-graph.cost.factor.signum()))
}

impl Method for Violation {
    fn advance(&mut self, stage: &mut Stage) -> bool {
        if stage.best.is_none() {
            self.weigh(stage);
        } else if self.weighting > 0 && self.k[5] != 2.0 || self.k[5] == 1.0 {
            self.weigh(stage);
            self.weighting = self.weighting.saturating_sub(1);
            if self.weighting == 0 && self.k[5] != 1.0 {
                self.restart(stage);
            }
        } else {
            self.anneal(stage);
            if self.thermostat.tick() {
                if knob("SHOW", 0.0) > 0.0 {
                    eprintln!(
                        "round ends at {} broken {} best {:?} price {}",
                        stage.graph.cost(),
                        stage.graph.state.broken.len(),
                        stage.best,
                        self.price / self.unit
                    );
                }
                self.round += self.round / 2;
                self.weighting = (self.round as f64 * self.k[7]) as u64;
                self.restart(stage);
            }
        }
        !stage.graph.free.is_empty()
    }

    fn adopt(&mut self, _: &mut Stage) {}
}

impl Violation {
    fn restart(&mut self, stage: &mut Stage) {
        stage.return_to_best();
        let Graph { rows, state, .. } = &mut stage.graph;
        if self.k[14] > 0.0 || self.round < 3000 {
            rows.iter().for_each(|&(row, weight)| state.nodes[row].weight = weight);
            self.price = self.unit * self.k[11];
        }
    }

    /// Makes the best of some moves for one broken row, or else makes that row heavier.
    fn weigh(&mut self, stage: &mut Stage) {
        let Stage { graph, chain, .. } = stage;
        let goal = stage.best.map_or(i64::MIN, |best| best - 1);
        let (before, price, broken) = (graph.cost().max(goal), self.price, &graph.state.broken);
        let choices = broken.len()
            + usize::from(stage.best.is_some() && before > goal && (self.k[12] > 0.0 || broken.is_empty()));
        let row = broken.get(chain.rng.random_range(0..choices.max(1))).copied();
        let (node, wish) = row.map_or(cheaper(graph), |row| (row, Wish::Other));
        let score = |graph: &Graph| graph.state.penalty + price * (graph.cost().max(goal) - before) as f64;
        let mut least = f64::INFINITY;
        for _ in 0..self.k[0] as usize {
            let links = chain.rng.random_range(1..=self.k[1] as usize);
            if let Some(score) = chain.make(graph, node, wish, links, score).filter(|&score| score < least) {
                least = score;
                self.best.clone_from(&chain.changes);
            }
            graph.undo(Mark::default());
        }
        if least < -1e-9 || least < 1e-9 && chain.rng.random() {
            self.best.iter().for_each(|change| graph.set(change.node, change.new));
            stage.record();
        } else if let Some(row) = row {
            let unit = graph.rows[graph.rows.partition_point(|entry| entry.0 < row)].1;
            graph.state.nodes[row].weight += unit + self.k[9] * graph.state.nodes[row].weight;
        } else {
            self.price += self.unit * self.k[8];
        }
    }

    /// Tries one move. A row that it fails to mend gets heavier, and so does the cost while no row is broken.
    fn anneal(&mut self, stage: &mut Stage) {
        let Stage { graph, chain, .. } = stage;
        let row =
            graph.state.broken.choose(&mut chain.rng).copied().filter(|_| chain.rng.random_bool(self.k[6]));
        let (node, wish) = match (row, graph.free.choose(&mut chain.rng)) {
            (Some(row), _) => (row, Wish::Other),
            (None, Some(&node)) if chain.rng.random() => (node, Wish::Other),
            _ => cheaper(graph),
        };
        let (before, price, links) =
            (graph.cost(), self.price, chain.rng.random_range(self.k[13] as usize..=self.k[2] as usize));
        let rise = chain.make(graph, node, wish, links, |graph| {
            graph.state.penalty / price + (graph.cost() - before) as f64
        });
        if rise.is_some_and(|rise| self.thermostat.allows(rise, &mut chain.rng)) {
            stage.record();
        } else {
            graph.undo(Mark::default());
            if let Some(row) = row {
                let weight = &mut graph.state.nodes[row].weight;
                *weight = (*weight * (1.0 + self.k[3])).min(1e200);
            }
        }
        let change = if stage.graph.is_feasible() { self.k[4] } else { -self.k[10] };
        self.price = (self.price * (1.0 + change)).clamp(1e-100, 1e100);
    }
}
