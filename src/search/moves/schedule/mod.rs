//! Schedules: annealing over the order in which activities are placed, and over their modes.

mod project;
mod serial;
mod shop;

use itertools::Itertools;
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::chain::{SINGLE, Wish};
use super::graph::{Edge, Graph, Id, Mark};
use super::parts::Parts;
use super::stage::Stage;
use super::thermostat::Thermostat;
use super::{Method, NOISE, infer};
use crate::control::Control;
use crate::error::Result;
use project::Project;
use serial::Serial;

struct Orders {
    project: Project,
    serial: Serial,
    /// The free nodes that are not starts.
    modes: Vec<Id>,
    starts: Vec<i64>,
    span: i64,
    /// How much more often the cost has gone with the makespan than against it. Justification suits only a makespan.
    agreement: i64,
    thermostat: Thermostat,
}

/// The free nodes on which a node depends.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Support {
    None,
    Mode(Id),
    Modes,
    /// A start, and perhaps more.
    Time,
}

pub(super) fn start(
    parts: &Parts,
    is_shop: bool,
    seed: u64,
    control: &Control,
) -> Result<Option<(Stage, Box<dyn Method>)>> {
    let Some(mut project) = Project::of(parts) else { return Ok(None) };
    let pinned = project.variables(parts);
    let mut stage = Stage::new(infer::graph(parts, &pinned, control)?, seed);
    pinned.iter().for_each(|&var| stage.chain.is_fixed[stage.graph.images[var].node] = true);
    let supports = supports(&stage);
    project.drop_precedences(|operand| supports[stage.graph.image(operand).node] == Support::Time);
    project.read(&mut stage.graph);
    // The first order is by the latest start that the precedences allow.
    let capacities = project
        .capacities
        .iter_mut()
        .map(|capacity| std::mem::replace(&mut capacity.value, i64::MAX / 2))
        .collect_vec();
    let (mut serial, zeros) = (Serial::default(), vec![0; project.activities.len()]);
    let early = serial.generate(&project, &zeros, None);
    let late = serial.generate(&project, &zeros, Some(project.span(&early)));
    project.capacities.iter_mut().zip(capacities).for_each(|(capacity, value)| capacity.value = value);
    let starts = serial.generate(&project, &late, None);
    project.show(&starts, &mut stage.graph);
    stage.complete();
    stage.record();
    if is_shop {
        let shop = shop::Shop::new(project, &supports, &mut stage);
        return Ok(shop.map(|shop| (stage, Box::new(shop) as _)));
    }
    let modes = stage.graph.free.iter().copied().filter(|&id| !stage.chain.is_fixed[id]).collect();
    let thermostat = Thermostat::new((0.3, 0.005), 20 * starts.len() as u64);
    let orders =
        Orders { span: project.span(&starts), project, serial, modes, starts, agreement: 8, thermostat };
    Ok(Some((stage, Box::new(orders))))
}

fn supports(stage: &Stage) -> Vec<Support> {
    let Graph { edges, tallies, free, .. } = &stage.graph;
    let mut supports = vec![Support::None; edges.len()];
    free.iter().for_each(|&id| {
        supports[id] = if stage.chain.is_fixed[id] { Support::Time } else { Support::Mode(id) }
    });
    for id in 1..edges.len() {
        let own = supports[id];
        let mut pass = |to: Id| supports[to] = supports[to].and(own);
        for edge in &edges[id] {
            match *edge {
                Edge::Term { node, .. } => pass(node as Id),
                Edge::Member { tally, .. } => {
                    tallies[tally as usize].cells.values().copied().for_each(&mut pass)
                }
            }
        }
    }
    supports
}

impl Support {
    fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::None, only) | (only, Self::None) => only,
            (Self::Time, _) | (_, Self::Time) => Self::Time,
            _ if self == other => self,
            _ => Self::Modes,
        }
    }
}

impl Method for Orders {
    fn advance(&mut self, stage: &mut Stage) -> bool {
        let Stage { graph, chain, .. } = stage;
        let (before, was_feasible, count) = (graph.cost(), graph.is_feasible(), self.starts.len());
        let mut keys = self
            .starts
            .iter()
            .map(|start| start.saturating_mul(4).saturating_add(chain.rng.random_range(0..4)))
            .collect_vec();
        for _ in 0..1 + chain.rng.random::<u8>().trailing_zeros() {
            let mode = self
                .modes
                .choose(&mut chain.rng)
                .filter(|_| chain.rng.random_range(0..count + self.modes.len()) >= count);
            if let Some(&mode) = mode {
                chain.make(graph, (mode, Wish::Other), SINGLE, |_| 0.0);
            } else {
                // An activity takes the turn of another, mostly of one that is near in time.
                let own = chain.rng.random_range(0..count);
                let others = (0..1 + chain.rng.random_range(0..count.min(64)) / 8)
                    .map(|_| keys[chain.rng.random_range(0..count)]);
                let key = others.min_by_key(|key| key.abs_diff(keys[own])).unwrap_or(0);
                keys[own] = if key <= keys[own] { key.saturating_sub(4) } else { key.saturating_add(4) };
            }
        }
        if !self.modes.is_empty() {
            self.project.read(graph);
        }
        let mut starts = self.serial.generate(&self.project, &keys, None);
        if self.agreement > 0 && (was_feasible || chain.rng.random()) {
            starts = self.serial.justify(&self.project, &starts);
        }
        graph.state.visits += std::mem::take(&mut self.serial.visits);
        self.project.show(&starts, graph);
        let (faults, span) = (stage.complete(), self.project.span(&starts));
        let rise = stage.graph.cost() - before;
        if was_feasible && faults.abs() < NOISE && (rise != 0 || span != self.span) {
            self.agreement = (self.agreement
                + if rise.signum() == (span - self.span).signum() { 1 } else { -2 })
            .clamp(-32, 32);
        }
        if self.thermostat.prefers(faults, rise as f64, was_feasible, &mut stage.chain.rng) {
            stage.record();
            (self.starts, self.span) = (starts, span);
        } else {
            stage.graph.undo(Mark::default());
        }
        if self.thermostat.tick() {
            stage.return_to_best();
            self.adopt(stage);
        }
        true
    }

    fn adopt(&mut self, stage: &mut Stage) {
        self.project.read(&mut stage.graph);
        self.starts = self.project.starts(&stage.graph);
        self.span = self.project.span(&self.starts);
    }
}
