//! What a model says of each arc: its cost, and how it delays a time or adds to a load.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::super::graph::{Graph, Mark};
use super::super::parts::{HUGE, Linear, Part, Parts, Sense, Var};
use super::arcs::Arcs;
use crate::control::Control;
use crate::error::Result;
use crate::model::{Function, Int, Lit, Operand, Sum};

/// The lag of an arc along which nothing is carried.
pub(super) const NO_LAG: i64 = -2 * HUGE;

pub(super) struct Network {
    pub arcs: Arcs,
    pub nodes: usize,
    /// For each pair of nodes. An arc that cannot be taken costs infinity.
    pub costs: Vec<f64>,
    pub dimensions: Vec<Dimension>,
}

/// A quantity that grows along a route: at an arc's head it is at least that at the tail, plus the lag.
pub(super) struct Dimension {
    /// The variable at each node, where there is one. Elsewhere the quantity is 0.
    pub variables: Vec<Option<Operand>>,
    /// -1 if the variables fall instead.
    pub sign: i64,
    /// Whether its values are set by where a route ends, and so are the latest instead of the earliest.
    pub is_pulled: bool,
    pub windows: Vec<(i64, i64)>,
    pub lags: Vec<i64>,
}

/// If the arc is taken, `constant` plus at most two integers, each times 1 or -1, is at most 0, or exactly 0.
struct Link {
    arc: [usize; 2],
    terms: [Option<(i64, Operand)>; 2],
    constant: i64,
    is_equation: bool,
}

impl Network {
    /// Its costs are not yet known, but for those of arcs that break a row.
    pub fn new(arcs: Arcs, parts: &Parts, control: &Control) -> Result<Self> {
        let nodes = arcs.nodes();
        control.require_memory(32 * (nodes as u64).pow(2), "a cost for each pair of nodes")?;
        let mut network = Self { arcs, nodes, costs: vec![0.0; nodes * nodes], dimensions: Vec::new() };
        let (mut links, mut costs) = (Vec::new(), std::mem::take(&mut network.costs));
        network.for_each_row(parts, control, |arc, sum, sense| match sum.terms[..] {
            [] if sum.constant > 0 || sum.constant < 0 && sense == Sense::Exactly => {
                costs[arc[0] * nodes + arc[1]] = f64::INFINITY
            }
            [_] | [_, _] if sum.terms.iter().all(|term| matches!(term, (1 | -1, Operand::Int(_)))) => {
                let terms = [0, 1].map(|at| sum.terms.get(at).copied());
                links.push(Link { arc, terms, constant: sum.constant, is_equation: sense == Sense::Exactly });
            }
            _ => {}
        })?;
        network.costs = costs;
        network.add_dimensions(&links, parts);
        Ok(network)
    }

    /// Shows `visit` the rows that depend on an arc, as they are when it is taken.
    fn for_each_row(
        &self,
        parts: &Parts,
        control: &Control,
        mut visit: impl FnMut([usize; 2], Sum, Sense),
    ) -> Result<()> {
        let consequences = parts.consequences();
        let successors = if let Arcs::Successors(successors) = &self.arcs { &successors[..] } else { &[] };
        let owners: FxHashMap<Operand, usize> = successors
            .iter()
            .enumerate()
            .filter_map(|(node, sum)| Some((sum.terms.first()?.1, node)))
            .collect();
        // The literals that say where a successor is.
        let mut atoms = FxHashMap::<(Operand, i64), Lit>::default();
        for row in parts.linears().filter(|row| row.sense == Sense::Exactly) {
            if let (&[(factor @ (1 | -1), operand)], Some(when)) = (&row.sum.terms[..], row.when) {
                atoms.extend(
                    owners.contains_key(&operand).then_some(((operand, -factor * row.sum.constant), when)),
                );
            }
        }
        let (items, mut rows) = (Items::of(parts, &owners), vec![Vec::new(); self.nodes]);
        for row in parts
            .linears()
            .filter(|row| row.when.is_none() && !items.links.contains(&std::ptr::from_ref(*row).addr()))
        {
            if let Some(item) = row
                .sum
                .terms
                .iter()
                .find_map(|term| items.results.get(&term.1))
                .filter(|_| row.sum.terms.len() <= 6)
            {
                rows[item.node].push((None, row));
            }
        }
        for (&(operand, value), &lit) in atoms.iter().sorted() {
            rows[owners[&operand]].extend(
                consequences
                    .get(&!lit)
                    .into_iter()
                    .flatten()
                    .filter(|row| row.sense != Sense::Differs)
                    .map(|&row| (Some(value), row)),
            );
        }
        for (from, rows) in rows.iter().enumerate() {
            control.proceed()?;
            for to in (0..self.nodes).filter(|&to| to != from) {
                let Some((Sum { terms, constant }, taken)) = self.arcs.taking(from, to) else { continue };
                let Some(&(factor, operand)) = terms.first() else { continue };
                let value = (taken - constant) / factor;
                let lit = if let Operand::Lit(lit) = operand {
                    Some(lit.signed(value == 1))
                } else {
                    atoms.get(&(operand, value)).copied()
                };
                let own = lit.and_then(|lit| consequences.get(&lit)).into_iter().flatten();
                let shared = rows.iter().filter(|row| row.0 != Some(value)).map(|row| &row.1);
                for row in own.chain(shared).filter(|row| row.sense != Sense::Differs) {
                    items
                        .specialised(row, operand, value)
                        .into_iter()
                        .for_each(|sum| visit([from, to], sum, row.sense));
                }
            }
        }
        Ok(())
    }

    /// A variable belongs to the node that is an end of all its arcs, and to the dimension of those that it is linked to.
    fn add_dimensions(&mut self, links: &[Link], parts: &Parts) {
        let mut homes = FxHashMap::<Operand, [Option<usize>; 2]>::default();
        for link in links {
            for (_, operand) in link.terms.into_iter().flatten() {
                let ends = homes.entry(operand).or_insert(link.arc.map(Some));
                *ends = ends.map(|end| end.filter(|end| link.arc.contains(end)));
            }
        }
        let pairs = links.iter().filter_map(|link| Some([link.terms[0]?.1, link.terms[1]?.1]));
        let components = super::components(pairs);
        let by_component = links
            .iter()
            .filter_map(|link| Some((*components.get(&link.terms[0]?.1)?, link)))
            .into_group_map();
        for (_, links) in by_component
            .into_iter()
            .sorted_by_key(|entry| entry.0)
            .filter(|entry| entry.1.len() >= self.nodes)
            .take(8)
        {
            let home = |operand: Operand| homes[&operand].into_iter().flatten().next();
            // 1 if a term has the sign that it has where the quantity grows.
            let way = |link: &Link, (factor, operand): (i64, Operand)| {
                Some(if home(operand)? == link.arc[0] { factor } else { -factor })
            };
            let ways =
                links.iter().filter(|link| !link.is_equation).filter_map(|link| way(link, link.terms[0]?));
            let growth = links
                .iter()
                .filter(|link| link.is_equation && link.terms[1].is_some())
                .filter_map(|link| Some(way(link, link.terms[0]?)? * link.constant.signum()));
            let sign = if ways.chain(growth).sum::<i64>() < 0 { -1 } else { 1 };
            let (mut variables, mut lags) = (vec![None; self.nodes], vec![NO_LAG; self.nodes * self.nodes]);
            for (_, operand) in links.iter().flat_map(|link| link.terms).flatten() {
                home(operand).into_iter().for_each(|node| variables[node] = Some(operand));
            }
            for link in &links {
                let terms = || link.terms.into_iter().flatten();
                let is_whole =
                    terms().count() == link.arc.iter().filter(|&&end| variables[end].is_some()).count();
                if let Ok(Some(way)) = terms().map(|term| way(link, term)).all_equal_value()
                    && is_whole
                    && (link.is_equation || way == sign)
                {
                    let lag = &mut lags[link.arc[0] * self.nodes + link.arc[1]];
                    *lag = (*lag).max(way * sign * link.constant);
                }
            }
            let window = |variable: &Option<Operand>| {
                let (min, max) =
                    variable.map_or((0, 0), |operand| parts.domains[parts.var(operand)].bounds());
                if sign > 0 { (min, max) } else { (-max, -min) }
            };
            let is_tied =
                |end: usize| links.iter().any(|link| link.is_equation && variables[link.arc[end]].is_none());
            self.dimensions.push(Dimension {
                is_pulled: is_tied(1) && !is_tied(0),
                windows: variables.iter().map(window).collect(),
                variables,
                sign,
                lags,
            });
        }
    }

    /// The variables that the search sets.
    pub fn variables(&self, parts: &Parts) -> Vec<Var> {
        let arcs = self.arcs.sums().flat_map(|sum| &sum.terms).map(|term| term.1);
        let quantities =
            self.dimensions.iter().flat_map(|dimension| dimension.variables.iter().flatten().copied());
        arcs.chain(quantities).map(|operand| parts.var(operand)).sorted().dedup().collect()
    }

    /// Takes an arc or, if it is listed, leaves it. It tells whether that can be done.
    pub fn set(&self, graph: &mut Graph, from: usize, to: usize, is_taken: bool) -> bool {
        let Some((sum, value)) = self.arcs.taking(from, to) else { return false };
        let view = sum
            .terms
            .first()
            .map_or(Default::default(), |term| graph.image(term.1).scaled(term.0, 0))
            .scaled(1, sum.constant);
        if is_taken || matches!(self.arcs, Arcs::Listed { .. }) {
            graph.suggest(view, if is_taken { value } else { 0 });
        }
        view.at(graph.state.nodes[view.node].total) == value
    }

    /// Finds the cost of each arc by trying it. If they cost nothing, their lags are a guide.
    pub fn price(&mut self, graph: &mut Graph, control: &Control) -> Result<()> {
        let pairs = (0..self.nodes).cartesian_product(0..self.nodes);
        pairs.for_each(|(from, to)| _ = self.set(graph, from, to, false));
        graph.commit();
        graph.watching(&[graph.cost.node], |graph| self.probe(graph, control))
    }

    fn probe(&mut self, graph: &mut Graph, control: &Control) -> Result<()> {
        let (pairs, before) = ((0..self.nodes).cartesian_product(0..self.nodes), graph.cost());
        for (position, (from, to)) in pairs.enumerate() {
            if to == 0 {
                control.proceed()?;
            }
            let is_open = self.set(graph, from, to, true);
            graph.propagate();
            self.costs[position] += if is_open { (graph.cost() - before) as f64 } else { f64::INFINITY };
            graph.undo(Mark::default());
        }
        let is_flat = self.costs.iter().all(|&cost| cost == 0.0 || cost.is_infinite());
        for row in self.costs.chunks_mut(self.nodes).take(if let Arcs::Successors(_) = self.arcs {
            usize::MAX
        } else {
            0
        }) {
            let least = row.iter().copied().fold(f64::INFINITY, f64::min);
            row.iter_mut().filter(|cost| cost.is_finite()).for_each(|cost| *cost -= least);
        }
        for dimension in self.dimensions.iter().filter(|_| is_flat) {
            self.costs
                .iter_mut()
                .zip(&dimension.lags)
                .filter(|entry| *entry.1 != NO_LAG)
                .for_each(|(cost, &lag)| *cost += lag.abs() as f64);
        }
        Ok(())
    }
}

/// The integers that are an array's item for a successor.
struct Items<'p> {
    results: FxHashMap<Operand, Item<'p>>,
    /// The addresses of the rows that only name them.
    links: FxHashSet<usize>,
}

#[derive(Clone, Copy)]
struct Item<'p> {
    node: usize,
    function: &'p Function,
    /// The integer is `factor * item + offset`.
    factor: i64,
    offset: i64,
}

impl<'p> Items<'p> {
    fn of(parts: &'p Parts, owners: &FxHashMap<Operand, usize>) -> Self {
        let (mut results, mut links, mut listed) =
            (FxHashMap::default(), FxHashSet::default(), FxHashSet::default());
        for part in &parts.parts {
            if let Part::Function(result, function) = part
                && let Function::Element { subscripts, .. } | Function::Lookup { subscripts, .. } =
                    &**function
                && let [only] = &subscripts[..]
                && let [(_, index)] = only.index.terms[..]
                && let Some(&node) = owners.get(&index)
            {
                results.insert(
                    Int((result - parts.booleans) as u32).into(),
                    Item { node, function, factor: 1, offset: 0 },
                );
                listed.extend(parts.inputs(part));
            }
        }
        for row in parts.linears() {
            if let [(factor @ (1 | -1), name), (1, result)] = row.sum.terms[..]
                && let Some(&item) = results.get(&result).filter(|_| parts.is_result(parts.var(result)))
                && !listed.contains(&parts.var(name))
                && !results.contains_key(&name)
            {
                results.insert(name, Item { factor: -factor, offset: -factor * row.sum.constant, ..item });
                links.insert(std::ptr::from_ref(row).addr());
            }
        }
        Self { results, links }
    }

    /// The sum of `row` where the `successor` has this `value`.
    fn specialised(&self, row: &Linear, successor: Operand, value: i64) -> Option<Sum> {
        let mut sum = Sum::constant(row.sum.constant);
        for &(factor, operand) in &row.sum.terms {
            let Some(item) = self.results.get(&operand) else {
                sum = sum
                    .plus(factor, &if operand == successor { Sum::constant(value) } else { Sum::of(operand) })
                    .ok()?;
                continue;
            };
            let (Function::Element { subscripts, .. } | Function::Lookup { subscripts, .. }) = item.function
            else {
                return None;
            };
            let (weight, _) = *subscripts[0].index.terms.first().filter(|term| term.1 == successor)?;
            let position =
                usize::try_from(weight * value + subscripts[0].index.constant - subscripts[0].first).ok()?;
            let chosen = match item.function {
                Function::Element { items, .. } => items.get(position)?.clone(),
                Function::Lookup { items, .. } => Sum::constant(*items.get(position)?),
                _ => return None,
            };
            sum = sum.plus(factor, &Sum::constant(item.offset).plus(item.factor, &chosen).ok()?).ok()?;
        }
        sum.merged().ok().filter(|sum| sum.constant.abs() < HUGE)
    }
}
