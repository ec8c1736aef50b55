//! The relaxations of 32 nodes side by side, one in each 16-bit lane of a vector.
//!
//! The method is the augmented Lagrangian. A sweep moves each variable's value against the prices of
//! its lines, and then each line's price by its overload. Where no fractional solution exists the
//! prices grow into a proof. All of it is integer arithmetic on arrays, which the compiler turns into
//! whatever vectors it may use, so every processor gets the same results.

use std::array::from_fn;

use super::node::{Decision, LineState, Node};
use crate::search::backtrack::cover::{Cover, Lists};

pub(super) const LANES: usize = 32;

/// The most lines of a variable.
pub(super) const ARITY: usize = 4;

/// A value of 1, in fixed point.
pub(super) const ONE: i16 = 1 << 11;

/// The value of a variable that is not live. It is negative, and no other value is.
const DEAD: i16 = -1;

/// Optional lines are priced as if they were this much smaller. So the prices of a node that is only
/// just feasible do not fade, and its children start with most of their proof.
const MARGIN: i16 = ONE / 32;

/// The dearest price in a proof, at which a variable's cost still fits a lane.
const DEAREST: i16 = i16::MAX / ARITY as i16 - 1;

/// A bit for each lane.
pub(super) type LaneSet = u32;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Vector([i16; LANES]);

impl Vector {
    #[inline(always)]
    fn splat(value: i16) -> Self {
        Self([value; LANES])
    }

    #[inline(always)]
    fn mask(lanes: LaneSet) -> Self {
        Self(from_fn(|lane| -((lanes >> lane & 1) as i16)))
    }

    #[inline(always)]
    fn zip(mut self, other: Self, operation: impl Fn(i16, i16) -> i16) -> Self {
        for lane in 0..LANES {
            self.0[lane] = operation(self.0[lane], other.0[lane]);
        }
        self
    }

    #[inline(always)]
    fn map(self, operation: impl Fn(i16) -> i16) -> Self {
        self.zip(self, |value, _| operation(value))
    }

    #[inline(always)]
    fn set(&mut self, mask: Self, value: i16) {
        *self = self.zip(mask, |old, mask| old & !mask | value & mask);
    }

    #[inline(always)]
    fn add(&mut self, other: Self) {
        *self = self.zip(other, i16::saturating_add);
    }
}

/// A variable that is live in some lane.
#[derive(Clone, Copy)]
struct Active {
    variable: u16,
    lines: [u16; ARITY],
    /// The least price of each line.
    floors: [i16; ARITY],
}

pub(super) struct Batch {
    /// The lines of each variable. A spare line with no price stands in for those that it lacks.
    pub lines: Vec<[u16; ARITY]>,
    /// Every variable, in an order in which neighbours seldom share a line and wait for each other.
    all: Vec<Active>,
    active: Vec<Active>,
    /// The lines that have room in some lane, each with its least price.
    active_lines: Vec<(u16, i16)>,
    /// The active variables of each required line among them.
    active_members: Lists,
    is_active: Vec<bool>,

    values: Vec<Vector>,
    costs: Vec<Vector>,
    rooms: Vec<Vector>,
    prices: Vec<Vector>,
    /// Each line's price plus its overload.
    pressures: Vec<Vector>,
}

fn floor(cover: &Cover, line: usize) -> i16 {
    if line < cover.required { i16::MIN } else { 0 }
}

/// A greedy colouring, in which variables that share a line differ until the colours run out.
fn colours(cover: &Cover) -> Vec<u32> {
    let mut taken = vec![0u128; cover.members.len()];
    let colour = |lines: &[u32]| {
        let colour = lines.iter().fold(0, |all, &line| all | taken[line as usize]).trailing_ones();
        lines.iter().for_each(|&line| taken[line as usize] |= 1u128.wrapping_shl(colour));
        colour
    };
    cover.lines.iter().map(colour).collect()
}

impl Batch {
    pub fn new(cover: &Cover) -> Self {
        let (variables, spare) = (cover.variable_count(), cover.members.len());
        let padded = |own: &[u32]| from_fn(|at| own.get(at).map_or(spare as u16, |&line| line as u16));
        let lines: Vec<[u16; ARITY]> = cover.lines.iter().map(padded).collect();
        let entry = |(variable, &lines): (u16, &[u16; ARITY])| Active {
            variable,
            lines,
            floors: lines.map(|line| floor(cover, line.into())),
        };
        let mut all: Vec<Active> = (0..).zip(&lines).map(entry).collect();
        let colours = colours(cover);
        all.sort_by_key(|entry| colours[usize::from(entry.variable)]);
        let (by_variable, by_line) =
            (vec![Vector::splat(DEAD); variables], vec![Vector::splat(0); spare + 1]);
        Self {
            lines,
            all,
            active: Vec::new(),
            active_lines: Vec::new(),
            active_members: Lists::with_capacity(0, 0),
            is_active: vec![false; variables],
            values: by_variable.clone(),
            costs: by_variable,
            rooms: by_line.clone(),
            prices: by_line.clone(),
            pressures: by_line,
        }
    }

    #[inline(always)]
    pub fn clear(&mut self, lanes: LaneSet) {
        let mask = Vector::mask(lanes);
        for entry in &self.active {
            self.values[usize::from(entry.variable)].set(mask, DEAD);
        }
        for &(line, _) in &self.active_lines {
            self.rooms[usize::from(line)].set(mask, 0);
            self.prices[usize::from(line)].set(mask, 0);
        }
    }

    /// Copies a node into clear lanes.
    #[inline(always)]
    pub fn load(&mut self, lanes: LaneSet, node: &Node) {
        let mask = Vector::mask(lanes);
        for &(variable, value) in &node.values {
            self.values[usize::from(variable)].set(mask, value);
        }
        for &LineState { line, room, price } in &node.lines {
            self.rooms[usize::from(line)].set(mask, room);
            // A child's best prices are only like its parent's.
            self.prices[usize::from(line)].set(mask, price - price / 4);
        }
    }

    pub fn decide(&mut self, cover: &Cover, lane: usize, decision: Decision) {
        let mut take_room = |line: usize| {
            debug_assert!(self.rooms[line].0[lane] > 0);
            self.rooms[line].0[lane] -= 1;
            if self.rooms[line].0[lane] == 0 {
                self.prices[line].0[lane] = 0;
                cover
                    .members
                    .get(line)
                    .iter()
                    .for_each(|&member| self.values[member as usize].0[lane] = DEAD);
            }
        };
        match decision {
            Decision::Start => {}
            Decision::Choose(variable) => {
                cover.lines.get(variable.into()).iter().for_each(|&line| take_room(line as usize));
            }
            Decision::LeaveEmpty(line) => take_room(line.into()),
        }
    }

    /// What is left of a lane's node.
    pub fn unload(&self, lane: usize, chosen: Vec<u32>) -> Node {
        // Written always and kept sometimes, which takes no branch.
        let (mut values, mut kept) = (vec![(0, 0); self.active.len()], 0);
        for &Active { variable, .. } in &self.active {
            values[kept] = (variable, self.values[usize::from(variable)].0[lane]);
            kept += usize::from(values[kept].1 != DEAD);
        }
        values.truncate(kept);
        let (mut lines, mut kept) = (vec![LineState::default(); self.active_lines.len()], 0);
        for &(line, _) in &self.active_lines {
            let [room, price] = [&self.rooms, &self.prices].map(|of| of[usize::from(line)].0[lane]);
            lines[kept] = LineState { line, room, price };
            kept += usize::from(room > 0);
        }
        lines.truncate(kept);
        Node { chosen, values, lines }
    }

    /// Improves every lane's relaxation, and returns the lanes that it has refuted.
    #[inline(always)]
    pub fn relax(&mut self, cover: &Cover, sweeps: u32) -> LaneSet {
        self.gather(cover);
        for _ in 0..sweeps {
            self.sweep();
        }
        self.refute()
    }

    /// Lists what is live in any lane, and sums the loads.
    #[inline(always)]
    fn gather(&mut self, cover: &Cover) {
        self.active_lines.clear();
        for (line, room) in self.rooms.iter().enumerate() {
            if room.0.iter().fold(0, |any, room| any | room) != 0 {
                self.active_lines.push((line as u16, floor(cover, line)));
                let unit = if line < cover.required { ONE } else { ONE - MARGIN };
                self.pressures[line] =
                    self.prices[line].zip(*room, |price, room| price.saturating_sub(room * unit));
            }
        }
        self.active.clear();
        for &entry in &self.all {
            let values = self.values[usize::from(entry.variable)];
            let is_active = values.0.iter().fold(DEAD, |all, value| all & value) != DEAD;
            self.is_active[usize::from(entry.variable)] = is_active;
            if is_active {
                self.active.push(entry);
                for line in entry.lines {
                    self.pressures[usize::from(line)].add(values.map(|value| value.max(0)));
                }
            }
        }
        self.active_members.clear();
        for &(line, _) in self.active_lines.iter().take_while(|(line, _)| usize::from(*line) < cover.required)
        {
            let members = cover.members.get(line.into()).iter().copied();
            self.active_members.push(members.filter(|&member| self.is_active[member as usize]));
        }
    }

    #[inline(always)]
    fn sweep(&mut self) {
        let (values, pressures) = (&mut self.values[..], &mut self.pressures[..]);
        *pressures.last_mut().expect("the spare line") = Vector::splat(i16::MIN);
        for Active { variable, lines, floors } in &self.active {
            let before = lines.map(|line| pressures[usize::from(line)]);
            // The 2 rounds the division.
            let mut cost = Vector::splat(2);
            for at in 0..ARITY {
                cost.add(before[at].map(|pressure| pressure.max(floors[at])));
            }
            let value = &mut values[usize::from(*variable)];
            let fall = value.zip(cost, |value, cost| if value < 0 { 0 } else { (cost >> 2).min(value) });
            *value = value.zip(fall, i16::wrapping_sub);
            for at in 0..ARITY {
                pressures[usize::from(lines[at])] = before[at].zip(fall, i16::saturating_sub);
            }
        }
        for &(line, floor) in &self.active_lines {
            let (pressure, price) = (&mut pressures[usize::from(line)], &mut self.prices[usize::from(line)]);
            let raised = pressure.map(|pressure| pressure.max(floor).clamp(-DEAREST, DEAREST));
            pressure.add(raised.zip(*price, i16::wrapping_sub));
            *price = raised;
        }
    }

    /// Farkas's lemma as the guided search applies it: exact, and so sound whatever the prices are.
    /// In the lanes that stand, it drops each variable that costs more than a solution has to spare.
    #[inline(always)]
    fn refute(&mut self) -> LaneSet {
        const NEVER: i16 = i16::MAX;
        let mut budgets = [0; LANES];
        let mut credit = |amounts: Vector, rooms: &Vector, sign: i32| {
            for (budget, amount, room) in itertools::izip!(&mut budgets, amounts.0, rooms.0) {
                *budget += sign * i32::from(amount) * i32::from(room);
            }
        };
        for &(line, _) in &self.active_lines {
            credit(self.prices[usize::from(line)], &self.rooms[usize::from(line)], 1);
        }
        for &Active { variable, lines, .. } in &self.active {
            let mut cost = Vector::splat(0);
            for line in lines {
                cost.add(self.prices[usize::from(line)]);
            }
            let value = self.values[usize::from(variable)];
            self.costs[usize::from(variable)] =
                cost.zip(value, |cost, value| if value < 0 { NEVER } else { cost });
        }
        for (members, &(line, _)) in self.active_members.iter().zip(&self.active_lines) {
            let mut cheapest = Vector::splat(NEVER);
            for &member in members {
                cheapest = cheapest.zip(self.costs[member as usize], i16::min);
            }
            credit(cheapest, &self.rooms[usize::from(line)], -1);
            for &member in members {
                // A cost that is cut off is too low, which is safe.
                let cost = &mut self.costs[member as usize];
                *cost = cost.zip(cheapest, |cost, cheapest| {
                    if cost == NEVER { NEVER } else { cost.saturating_sub(cheapest).min(NEVER - 1) }
                });
            }
        }
        let spare = Vector(budgets.map(|budget| budget.clamp(0, NEVER.into()) as i16));
        for &Active { variable, .. } in &self.active {
            let too_dear =
                self.costs[usize::from(variable)].zip(spare, |cost, spare| -i16::from(cost > spare));
            self.values[usize::from(variable)].set(too_dear, DEAD);
        }
        (0..LANES).fold(0, |refuted, lane| refuted | LaneSet::from(budgets[lane] < 0) << lane)
    }
}
