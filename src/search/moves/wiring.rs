//! Adds nodes to a graph, each with the value that its inputs give it.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::domain::Domain;
use super::formula::Formula;
use super::graph::{Edge, Family, Graph, Id, Kind, Node, Source, Tally, View};
use super::parts::{Linear, Part, Parts, Sense, Var};
use crate::model::global::AllDifferent;
use crate::model::{Function, Global, IntSet, Rounding, Sum};

/// Values that must differ are counted in cells if there are at most this many for each member.
const CELLS_PER_MEMBER: u64 = 64;

pub(super) struct Wiring<'p> {
    parts: &'p Parts,
    pub graph: Graph,
    /// The tally of a node alone, whose cells tell which value it has.
    atoms: FxHashMap<Id, usize>,
}

/// A sum of nodes, with its bounds.
#[derive(Clone, Default)]
struct Form {
    terms: Vec<(i64, Id)>,
    constant: i64,
    least: i64,
    most: i64,
}

/// A form that must not be above 0, nor below `low`, and the size of a typical term.
struct Check {
    form: Form,
    low: i64,
    scale: f64,
}

impl<'p> Wiring<'p> {
    pub fn new(parts: &'p Parts) -> Self {
        let images = vec![View::default(); parts.domains.len()];
        let graph = Graph { images, booleans: parts.booleans, ..Graph::default() };
        let mut wiring = Self { parts, graph, atoms: FxHashMap::default() };
        wiring.node(Kind::Sum, Source::Terms(Vec::new()), 0, (0, 0));
        wiring
    }

    pub fn finish(mut self) -> Graph {
        self.graph.cost = self.view(&self.parts.cost);
        self.graph.state.visits +=
            self.graph.edges.iter().map(|edges| 50 + 10 * edges.len() as u64).sum::<u64>();
        self.graph
    }

    fn node(&mut self, kind: Kind, source: Source, total: i64, (low, high): (i64, i64)) -> Id {
        let Graph { state, sources, edges, rows, .. } = &mut self.graph;
        let id = sources.len();
        let node = Node { kind, value: 0, total, low, high, weight: 1.0, is_queued: false };
        state.nodes.push(Node { value: node.output(), ..node });
        let mut listen = |factor, input: Id| {
            edges[input].extend((input > 0).then_some(Edge::Term { node: id as u32, factor }))
        };
        match &source {
            Source::Terms(terms) => terms.iter().for_each(|&(factor, input)| listen(factor, input)),
            Source::Formula(formula) => {
                formula.arguments.iter().for_each(|argument| listen(0, argument.node))
            }
            Source::Free(_) | Source::Cell(..) => {}
        }
        if kind == Kind::Row {
            rows.push((id, 1.0));
            state.file(id, node.output() > 0);
        }
        sources.push(source);
        edges.push(Vec::new());
        id
    }

    pub fn free(&mut self, values: &IntSet) -> View {
        if let Some(only) = values.single() {
            return View::constant(only);
        }
        let domain = Domain::of(values);
        let value = domain.nearest(0);
        let id = self.node(Kind::Free, Source::Free(domain), value, values.bounds());
        self.graph.free.push(id);
        View::of(id)
    }

    fn plus(&self, mut form: Form, factor: i64, view: View) -> Form {
        let (least, most) = self.graph.bounds(view);
        let ends = [least, most].map(|end| end * factor);
        form.least += ends[0].min(ends[1]);
        form.most += ends[0].max(ends[1]);
        if least == most {
            form.constant = form.constant.wrapping_add(ends[0]);
        } else if factor != 0 {
            form.constant = form.constant.wrapping_add(view.offset.wrapping_mul(factor));
            form.terms.push((factor * view.factor, view.node));
        }
        form
    }

    fn total(&self, terms: impl IntoIterator<Item = (i64, View)>, constant: i64) -> Form {
        let form = Form { terms: Vec::new(), constant, least: constant, most: constant };
        terms.into_iter().fold(form, |form, (factor, view)| self.plus(form, factor, view))
    }

    fn form(&self, sum: &Sum, sign: i64) -> Form {
        self.total(
            sum.terms.iter().map(|term| (sign * term.0, self.graph.image(term.1))),
            sign * sum.constant,
        )
    }

    fn summing(&mut self, kind: Kind, form: Form, window: (i64, i64)) -> Id {
        let parts = form
            .terms
            .iter()
            .map(|&(factor, input)| factor.wrapping_mul(self.graph.state.nodes[input].value));
        let total = parts.fold(form.constant, i64::wrapping_add);
        self.node(kind, Source::Terms(form.terms), total, window)
    }

    /// `form`, or the nearest value to it from `min` to `max`.
    fn clamped(&mut self, form: Form, (min, max): (i64, i64)) -> View {
        let window = (form.least.clamp(min, max), form.most.clamp(min, max));
        match form.terms[..] {
            _ if window.0 == window.1 => View::constant(window.0),
            [(factor, node)] if window == (form.least, form.most) => {
                View { node, factor, offset: form.constant }
            }
            _ => View::of(self.summing(Kind::Sum, form, window)),
        }
    }

    fn named(&mut self, form: Form) -> View {
        self.clamped(form, (i64::MIN, i64::MAX))
    }

    fn view(&mut self, sum: &Sum) -> View {
        self.named(self.form(sum, 1))
    }

    fn formula(&mut self, formula: Formula) -> View {
        let (total, bounds) = (formula.evaluate(&self.graph.state), formula.bounds(&self.graph));
        View::of(self.node(Kind::Formula, Source::Formula(formula.into()), total, bounds))
    }

    fn tally(&mut self, members: Vec<(View, i64)>) -> usize {
        let tally = self.graph.tallies.len() as u32;
        for (position, (member, _)) in (0..).zip(&members) {
            self.graph.edges[member.node].push(Edge::Member { tally, position });
        }
        self.graph.tallies.push(Tally { members, cells: FxHashMap::default() });
        tally as usize
    }

    fn cells(
        &mut self,
        tally: usize,
        values: impl IntoIterator<Item = i64>,
        kind: Kind,
        window: (i64, i64),
    ) -> Vec<View> {
        let members = self.graph.tallies[tally].members.iter();
        let totals =
            members.map(|&(member, amount)| (self.graph.value(member), amount)).into_grouping_map().sum();
        let cell = |value| {
            let known = self.graph.tallies[tally].cells.get(&value).copied();
            let total = totals.get(&value).copied().unwrap_or(0);
            let id = known.unwrap_or_else(|| self.node(kind, Source::Cell(tally, value), total, window));
            self.graph.tallies[tally].cells.insert(value, id);
            View::of(id)
        };
        values.into_iter().map(cell).collect()
    }

    /// 1 if `node` has `value`, else 0.
    pub fn equals(&mut self, node: Id, value: i64) -> View {
        let tally = self.atoms.get(&node).copied().unwrap_or_else(|| self.tally(vec![(View::of(node), 1)]));
        self.atoms.insert(node, tally);
        self.cells(tally, [value], Kind::Sum, (0, 1))[0]
    }

    /// 1 if `form` is from `low` to 0, else 0.
    fn test(&mut self, form: Form, low: i64) -> View {
        let Form { least, most, constant, .. } = form;
        match form.terms[..] {
            _ if low <= least && most <= 0 => View::constant(1),
            _ if most < low || least > 0 => View::constant(0),
            [(factor @ (1 | -1), node)] if most - least == 1 => {
                let excess = View { node, factor, offset: constant };
                if most == 1 { excess.scaled(-1, 1) } else { excess.scaled(1, 1) }
            }
            [(factor @ (1 | -1), node)] if low == 0 => self.equals(node, constant.wrapping_mul(-factor)),
            _ => View::of(self.summing(Kind::Test, form, (low.max(least), 0))),
        }
    }

    /// A condition becomes a term that is just large enough to switch its row off.
    fn checks(&mut self, linear: &Linear) -> Vec<Check> {
        let off = linear.when.map_or(View::constant(0), |when| self.graph.image((!when).into()));
        let form = self.form(&linear.sum, 1);
        let sizes = form.terms.iter().map(|term| term.0.abs() as f64);
        let mut scale = (sizes.sum::<f64>() / form.terms.len().max(1) as f64).max(1.0);
        let forms = match (linear.sense, self.graph.bounds(off)) {
            (_, (1, _)) => Vec::new(),
            (Sense::AtMost, _) => vec![form],
            (Sense::Exactly, (_, 0)) => return vec![Check { form, low: 0, scale }],
            (Sense::Exactly, _) => vec![form, self.form(&linear.sum, -1)],
            (Sense::Differs, _) => {
                let is_hit = self.test(form, 0);
                scale = 1.0;
                vec![self.total([(1, is_hit)], 0)]
            }
        };
        let check = |form: Form| {
            let most = form.most.max(0);
            Check { form: self.plus(form, -most, off), low: i64::MIN, scale }
        };
        forms.into_iter().map(check).collect()
    }

    fn row(&mut self, form: Form, (low, high): (i64, i64), scale: f64) {
        if form.least < low || form.most > high {
            let id = self.summing(Kind::Row, form, (low, high));
            self.graph.state.nodes[id].weight = scale.recip();
            self.graph.rows.last_mut().into_iter().for_each(|row| row.1 = scale.recip());
        }
    }

    fn require_linear(&mut self, linear: &Linear) {
        self.checks(linear).into_iter().for_each(|check| self.row(check.form, (check.low, 0), check.scale));
    }

    fn require_zero(&mut self, formula: Formula) {
        let violation = self.formula(formula);
        self.row(self.total([(1, violation)], 0), (0, 0), 1.0);
    }

    pub fn require(&mut self, part: &Part) {
        let global = match part {
            Part::Linear(linear) => return self.require_linear(linear),
            Part::Global(global) => global.map(|sum| self.view(sum)),
            Part::Function(..) | Part::Tally(..) => unreachable!("its results have been defined"),
        };
        match &global {
            Global::AllDifferent(AllDifferent(members)) => {
                self.family(members, None);
                let ends = members.iter().flat_map(|&member| <[i64; 2]>::from(self.graph.bounds(member)));
                let (min, max) = ends.minmax().into_option().unwrap_or_default();
                if max.abs_diff(min) <= CELLS_PER_MEMBER * members.len() as u64 {
                    let tally = self.tally(members.iter().map(|&member| (member, 1)).collect());
                    return drop(self.cells(tally, min..=max, Kind::Row, (i64::MIN, 1)));
                }
            }
            Global::Circuit(circuit) => self.family(&circuit.successors, Some(circuit.first)),
            _ => {}
        }
        self.require_zero(Formula::of_global(global));
    }

    /// A node's home is its cycle, or else the first of its largest families.
    fn family(&mut self, members: &[View], first: Option<i64>) {
        let Graph { families, homes, sources, .. } = &mut self.graph;
        let rank = |first: Option<i64>, members: &[View]| (first.is_some(), members.len());
        for (position, member) in members.iter().enumerate() {
            let home = homes.get(&member.node).map(|home| families.get(home.0));
            let is_better = |home: &Family| rank(first, members) > rank(home.first, &home.members);
            if matches!(sources[member.node], Source::Free(_))
                && home.is_none_or(|home| home.is_some_and(is_better))
            {
                homes.insert(member.node, (families.len(), position));
            }
        }
        families.push(Family { members: members.to_vec(), first });
    }

    /// The results of a function or a tally.
    pub fn results(&mut self, part: &Part) -> Vec<(Var, View)> {
        match part {
            Part::Function(result, function) => {
                let function = function.map(|sum| self.view(sum));
                vec![(*result, self.formula(Formula::of_function(function)))]
            }
            Part::Tally(members, cells) => {
                let amounts = || members.iter().map(|member| member.1);
                let window = (
                    amounts().filter(|&amount| amount < 0).sum(),
                    amounts().filter(|&amount| amount > 0).sum(),
                );
                let members = members.iter().map(|(member, amount)| (self.view(member), *amount)).collect();
                let tally = self.tally(members);
                let images = self.cells(tally, cells.iter().map(|cell| cell.0), Kind::Sum, window);
                cells.iter().map(|cell| cell.1).zip(images).collect()
            }
            Part::Linear(_) | Part::Global(_) => Vec::new(),
        }
    }

    /// The value of `var` that an equation asks for, within its bounds, and with rows that keep it in its domain.
    pub fn solved(&mut self, linear: &Linear, var: Var, factor: i64) -> View {
        self.graph.images[var] = View::constant(0);
        let mut value = self.named(self.form(&linear.sum, -factor.signum()));
        if factor.abs() > 1 {
            let (divisor, rounding) = (View::constant(factor.abs()), Rounding::Euclidean);
            let division = Function::Division { dividend: value, divisor, rounding, is_remainder: false };
            value = self.formula(Formula::of_function(division));
        }
        let (values, form) = (&self.parts.domains[var], self.total([(1, value)], 0));
        self.row(form.clone(), values.bounds(), 1.0);
        if values.has_gaps() {
            let domain = Domain::of(values);
            let is_sure = matches!(&self.graph.sources[value.node], Source::Formula(formula)
                if formula.constants(&self.graph).is_some_and(|items| items.into_iter().all(|item| domain.contains(value.at(item)))));
            if !is_sure {
                self.require_zero(Formula::outside(value, domain));
            }
        }
        self.clamped(form, values.bounds())
    }

    /// The least or the greatest value of `var` that the `rows` allow. They can then break only at its other end.
    pub fn settled(&mut self, var: Var, is_greatest: bool, rows: &[&Linear]) -> View {
        let (min, max) = self.parts.domains[var].bounds();
        let (rest, other_end, sign) = if is_greatest { (max, min, -1) } else { (min, max, 1) };
        self.graph.images[var] = View::constant(rest);
        let checks = rows.iter().flat_map(|row| self.checks(row)).collect_vec();
        let shift = if var < self.parts.booleans {
            let passes = checks.into_iter().map(|check| (-1, self.test(check.form, check.low))).collect_vec();
            let failures = self.total(passes.iter().copied(), passes.len() as i64);
            self.test(failures, i64::MIN).scaled(-1, 1)
        } else {
            let pressing = checks.into_iter().filter(|check| check.form.most > 0);
            let needs = pressing.map(|check| self.named(check.form)).collect_vec();
            let need = match needs[..] {
                [] => View::constant(0),
                [only] => only,
                _ => self.formula(Formula::of_function(Function::Maximum(needs))),
            };
            self.clamped(self.total([(1, need)], 0), (0, max - min))
        };
        self.graph.images[var] = View::constant(other_end);
        rows.iter().for_each(|row| self.require_linear(row));
        shift.scaled(sign, rest)
    }
}
