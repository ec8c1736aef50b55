//! The parts that a model's variables play, and what it means to keep some of them as they are.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::engine::Lowering;
use crate::error::Result;
use crate::model::{
    Assignment, Claim, Constraint, Function, Global, Int, Lit, Model, Operand, Relation, Sum, Task,
};

/// An integer with more values than this is a quantity, unless it is used as a choice.
const FEW_VALUES: u64 = 12;
/// Fewer variables than this settle too little.
const FEWEST_LEADING: usize = 6;

/// How the variables outside a neighbourhood are kept.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Keeping {
    /// Each has its value.
    Values,
    /// Choices stay, and true Booleans. Quantities, such as times, keep only their order.
    Structure,
    /// Only the variables that the modeller's search begins with have their values. The later ones often follow
    /// from those, and would leave them no room.
    Leading,
}

pub(super) struct Shape {
    /// The variables that settle the others.
    pub decisions: Vec<Operand>,
    /// How many of them lead, if others follow.
    leading: Option<usize>,
    /// For each variable, the slot that stands for it: for an atom, that of its integer.
    slots: Vec<u32>,
    booleans: usize,
    is_quantity: Vec<bool>,
    /// Each condition under which quantities are compared, with those.
    orders: Vec<(Lit, Vec<Int>)>,
    /// The tasks of each resource, and its capacity.
    resources: Vec<(Vec<Task>, Sum)>,
}

impl Shape {
    pub fn of(model: &Model) -> Result<Self> {
        let (booleans, integers) = (model.variables.booleans() as usize, model.variables.integers() as usize);
        let width = |int: Int| {
            <[i64; 2]>::from(model.variables.bounds(int.into()))
                .into_iter()
                .reduce(|min, max| max - min)
                .unwrap_or(0) as u64
        };
        let (mut slots, mut equalities) =
            ((0..(booleans + integers) as u32).collect_vec(), vec![0u64; integers]);
        let (mut is_defined, mut orders, mut resources) = (vec![false; integers], Vec::new(), Vec::new());
        let ints = |terms: &[(i64, Operand)]| {
            terms
                .iter()
                .filter_map(|term| if let Operand::Int(int) = term.1 { Some(int) } else { None })
                .collect_vec()
        };
        model.replay(&mut |_, constraint| {
            let mut choose =
                |sum: &Sum| ints(&sum.terms).iter().for_each(|int| equalities[int.0 as usize] = u64::MAX / 4);
            match constraint {
                Constraint::Atom(atom) => {
                    slots[atom.lit.index()] = booleans as u32 + atom.int.0;
                    equalities[atom.int.0 as usize] += u64::from(matches!(atom.claim, Claim::Equals(_)));
                }
                Constraint::Linear { terms, relation, when: Some(when), .. }
                    if relation != Relation::Exactly && terms.len() <= 4 =>
                {
                    orders.push((when, ints(terms)));
                }
                Constraint::Defined(definition) => {
                    ints(&definition.result.terms).iter().for_each(|int| is_defined[int.0 as usize] = true);
                    if let Function::Element { subscripts, .. } | Function::Lookup { subscripts, .. } =
                        &*definition.function
                    {
                        subscripts.iter().for_each(|axis| choose(&axis.index));
                    }
                }
                Constraint::Global(Global::Circuit(circuit)) => circuit.successors.iter().for_each(choose),
                Constraint::Global(Global::Cumulative(all)) => {
                    resources.push((all.tasks.clone(), all.capacity.clone()))
                }
                Constraint::Global(Global::Disjunctive(all)) => {
                    let tasks = all.starts.iter().cloned().zip(all.durations.clone());
                    resources.push((
                        tasks
                            .map(|(start, duration)| Task { start, duration, demand: Sum::constant(1) })
                            .collect(),
                        Sum::constant(1),
                    ));
                }
                _ => {}
            }
            Ok(())
        })?;
        let mut is_quantity = (0..integers)
            .map(|int| width(Int(int as u32)) >= FEW_VALUES.max(2 * equalities[int]))
            .collect_vec();
        let starts = resources
            .iter()
            .flat_map(|(tasks, _)| tasks)
            .flat_map(|task| ints(&task.start.terms))
            .collect_vec();
        starts.iter().for_each(|int| is_quantity[int.0 as usize] = true);
        orders.retain(|(_, ints)| ints.len() > 1 && ints.iter().all(|int| is_quantity[int.0 as usize]));

        // What only sums up the others would keep the cost as it is.
        let cost = model.objective().map_or(&[][..], |objective| &objective.terms);
        let is_total = |decision: &Operand| match decision {
            Operand::Int(int) => {
                is_defined[int.0 as usize] || cost.len() <= 3 && cost.iter().any(|term| term.1 == *decision)
            }
            Operand::Lit(_) => false,
        };
        let decisions =
            model.decisions().into_iter().map(Operand::variable).filter(|decision| !is_total(decision));
        let decisions = decisions.chain(starts.into_iter().map(Operand::Int)).unique().collect_vec();
        for decision in &decisions {
            if let Operand::Lit(lit) = decision {
                slots[lit.index()] = lit.index() as u32;
            }
        }
        let (mut searched, mut leading) = (FxHashSet::default(), None);
        for phase in &model.search {
            searched.extend(phase.variables.iter().map(|variable| variable.terms[0].1.variable()));
            let count = decisions.iter().take_while(|decision| searched.contains(decision)).count();
            leading = leading.or((FEWEST_LEADING..decisions.len()).contains(&count).then_some(count));
        }
        Ok(Self { decisions, leading, slots, booleans, is_quantity, orders, resources })
    }

    pub fn slots(&self) -> usize {
        self.slots.len()
    }

    pub fn slot(&self, operand: Operand) -> usize {
        match operand {
            Operand::Lit(lit) => self.slots[lit.index()] as usize,
            Operand::Int(int) => self.booleans + int.0 as usize,
        }
    }

    pub fn is_quantity(&self, operand: Operand) -> bool {
        matches!(operand, Operand::Int(int) if self.is_quantity[int.0 as usize])
    }

    /// The ways of keeping that differ, and that keep something.
    pub fn keepings(&self) -> Vec<Keeping> {
        let is_choice =
            |decision: &Operand| matches!(decision, Operand::Int(_)) && !self.is_quantity(*decision);
        let has_structure =
            self.has_orders() || !self.decisions.iter().all(|&decision| self.is_quantity(decision));
        let differs = has_structure && !self.decisions.iter().all(is_choice);
        differs
            .then_some(Keeping::Structure)
            .into_iter()
            .chain([Keeping::Values])
            .chain(self.leading.map(|_| Keeping::Leading))
            .collect()
    }

    fn has_orders(&self) -> bool {
        !self.orders.is_empty() || !self.resources.is_empty()
    }

    /// The decisions that would be kept, and so are worth freeing.
    pub fn candidates(&self, keeping: Keeping, solution: &Assignment) -> Vec<Operand> {
        let is_kept = |&decision: &Operand| match decision {
            _ if keeping != Keeping::Structure => true,
            Operand::Lit(lit) => lit.holds_in(&solution.booleans),
            int => !self.is_quantity(int) || self.has_orders(),
        };
        let count = self.leading.filter(|_| keeping == Keeping::Leading).unwrap_or(self.decisions.len());
        self.decisions[..count].iter().copied().filter(is_kept).collect()
    }

    /// Holds a solver to `solution`, but for the variables whose slots are free.
    pub fn keep(
        &self,
        keeping: Keeping,
        solution: &Assignment,
        mut is_free: Vec<bool>,
        lowering: &mut Lowering,
    ) -> Result<()> {
        let has_free = |sum: &Sum, is_free: &[bool]| sum.terms.iter().any(|term| is_free[self.slot(term.1)]);
        // A task that is free may take another mode or machine, and a free quantity another place in its order.
        for task in self.resources.iter().flat_map(|(tasks, _)| tasks) {
            if has_free(&task.start, &is_free) {
                task.duration
                    .terms
                    .iter()
                    .chain(&task.demand.terms)
                    .for_each(|term| is_free[self.slot(term.1)] = true);
            }
        }
        for (when, ints) in self.orders.iter().filter(|_| keeping == Keeping::Structure) {
            is_free[self.slot((*when).into())] |= ints.iter().any(|&int| is_free[self.slot(int.into())]);
        }
        for decision in
            self.candidates(keeping, solution).into_iter().filter(|&decision| !is_free[self.slot(decision)])
        {
            if keeping != Keeping::Structure || !self.is_quantity(decision) {
                having(lowering, decision, solution.value(decision))
                    .into_iter()
                    .for_each(|bound| lowering.solver.clause(&[bound]));
            }
        }
        if keeping != Keeping::Structure {
            return Ok(());
        }
        for &(when, _) in &self.orders {
            if when.holds_in(&solution.booleans) && !is_free[self.slot(when.into())] {
                lowering.add(Constraint::Clause(&[when]))?;
            }
        }
        for (tasks, capacity) in &self.resources {
            let kept = tasks.iter().filter(|task| !has_free(&task.start, &is_free));
            for [before, after] in chains(kept, solution.of(capacity), solution) {
                let Sum { terms, constant } =
                    before.start.clone().plus(1, &before.duration)?.plus(-1, &after.start)?.merged()?;
                lowering.add(Constraint::Linear {
                    terms: &terms,
                    relation: Relation::AtMost,
                    bound: -constant,
                    when: None,
                })?;
            }
        }
        Ok(())
    }
}

/// The bounds that give a variable its value.
pub(super) fn having(lowering: &mut Lowering, variable: Operand, value: i64) -> [lcg::Bound; 2] {
    match variable {
        Operand::Lit(lit) => [lowering.bound(lit.signed(value == 1)), lcg::Bound::TRUE],
        int => {
            let of = lowering.signed(int);
            [of.at_least(value), of.at_most(value)]
        }
    }
}

/// Precedences that keep the tasks within the capacity wherever they are moved: each takes its demand from those
/// that ended last before it (Policella, Cesta, Oddi and Smith, 2007).
fn chains<'t>(
    tasks: impl Iterator<Item = &'t Task>,
    capacity: i64,
    solution: &Assignment,
) -> Vec<[&'t Task; 2]> {
    // What is given back at a time, and by which task, in order of time.
    let (mut returns, mut pairs) = (vec![(i64::MIN, capacity, None)], Vec::new());
    let timed =
        tasks.map(|task| ([&task.start, &task.duration, &task.demand].map(|sum| solution.of(sum)), task));
    for ([start, duration, demand], task) in
        timed.filter(|(values, _)| values[1] > 0 && values[2] > 0).sorted_by_key(|task| task.0)
    {
        let (mut lacking, mut before) = (demand, returns.partition_point(|given| given.0 <= start));
        while lacking > 0 && before > 0 {
            before -= 1;
            let (_, amount, giver) = &mut returns[before];
            pairs.extend(giver.map(|giver| [giver, task]));
            (*amount, lacking) = (*amount - lacking.min(*amount), lacking - lacking.min(*amount));
            if *amount == 0 {
                returns.remove(before);
            }
        }
        let end = start + duration;
        returns.insert(returns.partition_point(|given| given.0 <= end), (end, demand, Some(task)));
    }
    pairs
}
