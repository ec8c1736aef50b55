//! Running the constraints to their common fixed point, the cheapest first.

use std::collections::VecDeque;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::bound::{Bound, Signed};
use crate::propagator::{Priority, Propagator, SILENT};
use crate::solver::Solver;
use crate::trail::{Conflict, Event, Reason, Trail};

/// After this many events in one propagation, and each time that doubles, it looks for a cycle of differences.
const CYCLE_PATIENCE: usize = 512;
/// Round any other cycle, bounds can creep for as many events as they are wide. It allows so many, and a few for
/// each variable.
const MOST_EVENTS: usize = 1 << 22;

/// After each so many calls that find nothing, a redundant propagator runs half as often, down to once in so many.
const IDLE_PATIENCE: u32 = 32;
const LONGEST_REST: u32 = 32;

/// How a propagation ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    /// Every constraint is at rest, perhaps at a lower level than before.
    Stable,
    /// There is no solution.
    Refuted,
    /// The budget is spent. The next call goes on from here.
    Paused,
    /// Bounds narrow in so many small steps that it gives up.
    Overwhelmed,
}

/// What waits for a lower bound to rise.
#[derive(Clone, Copy)]
pub(crate) enum Listener {
    /// An arc under that condition, by its tail and its place there.
    Arc(Signed, u32),
    /// A channel on that variable.
    Channel(u32),
    /// A case that is now true gives a variable this value.
    Taken(Signed, i64),
    /// A channel's case with this value is now false.
    Dropped(u32, i64),
    /// With its tag.
    Propagator(u32, u32),
}

#[derive(Clone, Default)]
pub(crate) struct Propagators {
    pub all: Vec<Box<dyn Propagator>>,
    states: Vec<State>,
    queues: [VecDeque<u32>; 3],
    /// Those that were called under a decision, each with its state's level before that.
    touched: Vec<(u32, u32)>,
}

#[derive(Clone)]
struct State {
    priority: Priority,
    is_queued: bool,
    /// The highest that stands at which it was called.
    level: u32,
    /// If it is redundant, for how many calls it has found nothing.
    idle: Option<u32>,
}

impl Propagators {
    pub fn add(&mut self, propagator: Box<dyn Propagator>) {
        let idle = propagator.is_redundant().then_some(0);
        self.states.push(State { priority: propagator.priority(), is_queued: false, level: 0, idle });
        self.all.push(propagator);
        self.enqueue(self.all.len() - 1);
    }

    #[inline]
    pub fn enqueue(&mut self, number: usize) {
        let state = &mut self.states[number];
        if !std::mem::replace(&mut state.is_queued, true) {
            self.queues[state.priority as usize].push_back(number as u32);
        }
    }

    #[inline]
    fn call(&mut self, number: u32, trail: &Trail) -> &mut dyn Propagator {
        let level = &mut self.states[number as usize].level;
        if *level < trail.level() as u32 {
            self.touched.push((number, std::mem::replace(level, trail.level() as u32)));
        }
        &mut *self.all[number as usize]
    }

    #[inline]
    fn propagate_next(&mut self, priority: Priority, trail: &mut Trail) -> Option<Result<(), Conflict>> {
        let number = self.queues[priority as usize].pop_front()?;
        (self.states[number as usize].is_queued, trail.author) = (false, number);
        trail.spend(35);
        if let Some(idle) = &mut self.states[number as usize].idle {
            *idle = idle.wrapping_add(1);
            if trail.level() > 0
                && !idle.is_multiple_of(1 << (*idle / IDLE_PATIENCE).min(LONGEST_REST.ilog2()))
            {
                return Some(Ok(()));
            }
        }
        let events = trail.events.len();
        let result = self.call(number, trail).propagate(trail);
        if let Some(idle) = &mut self.states[number as usize].idle
            && (result.is_err() || trail.events.len() > events)
        {
            *idle = 0;
        }
        Some(result)
    }

    /// After the trail has.
    fn backjump(&mut self, trail: &Trail) {
        for number in self.queues.iter_mut().flat_map(|queue| queue.drain(..)) {
            self.states[number as usize].is_queued = false;
        }
        let level = trail.level() as u32;
        while let Some((number, before)) =
            self.touched.pop_if(|last| self.states[last.0 as usize].level > level)
        {
            self.states[number as usize].level = before;
            if before <= level {
                self.all[number as usize].backjump(trail);
            }
        }
    }
}

impl Solver {
    /// Propagates, and learns from any conflicts, for about `budget` units of work at most.
    pub fn propagate(&mut self, budget: u64) -> Status {
        let deadline = self.deadline(budget);
        loop {
            match self.settle(deadline) {
                Ok(status) => return status,
                Err(_) => self.learn(),
            }
        }
    }

    /// Undoes all decisions but the first so many.
    pub fn backjump(&mut self, level: usize) {
        if level < self.trail.level() {
            let kept = self.trail.events_at(level);
            self.rows.backjump(kept, &self.trail);
            self.branching.backjump(level, &mut self.trail);
            self.propagators.backjump(&self.trail);
            self.heard = kept;
            if level == 0 {
                self.search.assumed = 0;
            }
        }
    }

    pub(crate) fn deadline(&self, budget: u64) -> u64 {
        self.trail.nanoseconds.saturating_add(budget.saturating_mul(1000))
    }

    /// Propagates up to the first conflict.
    pub(crate) fn settle(&mut self, deadline: u64) -> Result<Status, Conflict> {
        if self.is_refuted {
            return Ok(Status::Refuted);
        } else if self.trail.level() == 0 {
            self.propagate_new()?;
        }
        let (start, mut patience) = (self.trail.events.len(), CYCLE_PATIENCE);
        loop {
            let mut next = 0;
            while let Some(&lit) = self.trail.fresh.get(next) {
                self.clauses.propagate(lit, &mut self.trail)?;
                next += 1;
            }
            self.trail.fresh.clear();
            if self.trail.events.len() > start + patience {
                patience *= 2;
                if let Some(bounds) = self.rising_cycle(start) {
                    self.trail.fail(bounds)?;
                }
            }
            if let Some(&event) = self.trail.events.get(self.heard) {
                self.heard += 1;
                self.announce(event)?;
            } else if let Some(result) = self.propagate_next() {
                result?;
            } else {
                break;
            }
            if self.trail.events.len() > MOST_EVENTS + 4 * self.trail.variables() {
                return Ok(Status::Overwhelmed);
            } else if self.trail.nanoseconds > deadline {
                return Ok(Status::Paused);
            }
        }
        if self.trail.level() == 0 {
            self.trail.settle_root();
            (self.heard, self.rows.heard) = (0, 0);
        }
        Ok(Status::Stable)
    }

    fn propagate_new(&mut self) -> Result<(), Conflict> {
        while let Some(number) = self.new_channels.pop() {
            let channel = &self.channels[number as usize];
            channel.skip(number, channel.of, &mut self.trail)?;
            channel.skip(number, -channel.of, &mut self.trail)?;
        }
        self.differences.propagate_new(&mut self.trail)
    }

    #[inline]
    fn announce(&mut self, Event { of, least, previous, .. }: Event) -> Result<(), Conflict> {
        let trail = &mut self.trail;
        // A later event on the same variable does that work better.
        let is_latest = trail.lower(of) == least;
        if is_latest {
            self.differences.propagate(of, trail)?;
        }
        let listeners = &self.listeners[of.index()];
        trail.spend(20 + 10 * listeners.len());
        for &listener in listeners {
            match listener {
                Listener::Arc(tail, place) => {
                    self.differences.arc(tail, place).relax(tail, place, trail.lower(tail), trail)?;
                }
                Listener::Channel(number) => {
                    self.channels[number as usize].pass(number, of, previous, trail)?
                }
                Listener::Taken(integer, value) => {
                    trail.push(integer.at_least(value), Reason::Lit(of))?;
                    trail.push(integer.at_most(value), Reason::Lit(of))?;
                }
                Listener::Dropped(number, value) => {
                    let channel = &self.channels[number as usize];
                    if value == trail.lower(channel.of) {
                        channel.skip(number, channel.of, trail)?;
                    } else if value == trail.upper(channel.of) {
                        channel.skip(number, -channel.of, trail)?;
                    }
                }
                Listener::Propagator(number, SILENT) => self.propagators.enqueue(number as usize),
                Listener::Propagator(number, tag) => {
                    if is_latest && self.propagators.call(number, trail).notify(tag, trail) {
                        self.propagators.enqueue(number as usize);
                    }
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn propagate_next(&mut self) -> Option<Result<(), Conflict>> {
        let Self { trail, rows, propagators, .. } = self;
        rows.hear(trail);
        (rows.propagate_next(false, trail))
            .or_else(|| propagators.propagate_next(Priority::Quick, trail))
            .or_else(|| rows.propagate_next(true, trail))
            .or_else(|| propagators.propagate_next(Priority::Slow, trail))
            .or_else(|| propagators.propagate_next(Priority::Last, trail))
    }

    /// Follows the last event of a sum back, as far as the one at `start`, through inequalities that say
    /// `y >= x + gain` while their other terms stay as they are. If they come round with a gain, it returns the
    /// bounds that this rests on.
    fn rising_cycle(&mut self, start: usize) -> Option<Vec<Bound>> {
        let (trail, mut seen, mut links) = (&self.trail, FxHashMap::default(), Vec::new());
        let is_linear = |event: &Event| matches!(event.reason, Reason::Arc(..) | Reason::Row(_));
        let mut position = start + trail.events[start..].iter().rposition(is_linear)?;
        let first = loop {
            let Event { of: raised, reason, .. } = trail.events[position];
            if let Some(first) = seen.insert(raised, links.len()) {
                break first;
            }
            let past = trail.before(position);
            let latest =
                |of| trail.cause(Bound { of, least: past.lower(of) }).filter(|&cause| cause >= start);
            links.push(match reason {
                Reason::Arc(tail, place) => {
                    let arc = self.differences.arc(tail, place);
                    position = latest(tail)?;
                    (arc.gain, vec![arc.when])
                }
                Reason::Row(number) => {
                    let (row, terms) = self.rows.row(number);
                    let factor = terms.iter().find(|term| term.of == -raised)?.factor;
                    let alike = terms.iter().filter(|term| term.factor == factor && term.of != -raised);
                    position = alike.filter_map(|term| latest(term.of)).max()?;
                    let trigger = trail.events[position].of;
                    let others = terms.iter().filter(|term| term.of != -raised && term.of != trigger);
                    let least: i64 = others.clone().map(|term| term.factor * trail.lower(term.of)).sum();
                    let bounds = others.map(|term| trail.bound(term.of)).chain([row.when]);
                    (-(row.most - least).div_euclid(factor), bounds.collect_vec())
                }
                _ => return None,
            });
        };
        let gain: i128 = links[first..].iter().map(|link| i128::from(link.0)).sum();
        (gain > 0).then(|| links.drain(first..).flat_map(|link| link.1).collect())
    }
}
