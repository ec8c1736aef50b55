//! Runs several methods on one question, until the first has an answer.
//!
//! Each member is a thread with plain, blocking code. There may be more members than cores: a member gives up
//! its core when [`Control::pace`] has counted a turn's work, to the one that has had the least. Work is counted
//! and not timed, so on one core the whole run is repeatable.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use itertools::Itertools;
use web_time::Instant;

use super::tuning::{BACKGROUND_HEAD_START, BACKGROUND_REST, HEAD_START, TURN};
use crate::control::Control;
use crate::error::{Error, ErrorKind, Result};

pub(super) struct Member<'m, T> {
    pub name: &'static str,
    pub share: Share,
    /// An error leaves the question to the others, unless it tells of a wrong answer.
    pub run: Box<dyn FnOnce(Control) -> Result<T> + Send + 'm>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Share {
    /// It takes turns, and its work counts this many times.
    Turns { handicap: u64 },
    /// It takes a small part of one core, by the clock, beside a member that has threads of its own. That is not
    /// repeatable, so with one core it is left out.
    Background,
}

/// The first answer. If there is none, the error is the first member's.
pub(super) fn run<T: Send>(mut members: Vec<Member<'_, T>>, cores: usize, control: &Control) -> Result<T> {
    members.retain(|member| cores > 1 || member.share != Share::Background);
    control.note(|| format!("trying {}", members.iter().map(|member| member.name).join(", ")));
    let control = control.child();
    let table = Arc::new(Table::new(members.iter().map(|member| member.share), cores));
    let decided = Mutex::new(None);
    let take_part = |(position, member): (usize, Member<'_, T>)| {
        let _seat = Leaving(&table, position, &control);
        let pacer = table.sit_down(position, member.share);
        control.proceed()?;
        match (member.run)(control.clone().with_pacer(pacer)) {
            Err(error) if error.kind() != ErrorKind::Solver => {
                if error.kind() != ErrorKind::Stopped {
                    control.note(|| format!("{} left: {error}", member.name));
                }
                Err(error)
            }
            result => {
                decided.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert((member.name, result));
                control.cancel();
                Ok(())
            }
        }
    };
    let mut members = members.into_iter().enumerate();
    let first = members.next().ok_or_else(Error::stopped)?;
    let failure = thread::scope(|scope| {
        for (position, member) in members {
            // Where the system has no thread to give, the others do without this member.
            if thread::Builder::new().spawn_scoped(scope, move || take_part((position, member))).is_err() {
                drop(Leaving(&table, position, &control));
            }
        }
        take_part(first).err()
    });
    let Some((name, result)) = decided.into_inner().unwrap_or_else(PoisonError::into_inner) else {
        control.proceed()?;
        return Err(failure.unwrap_or_else(Error::stopped));
    };
    control.note(|| format!("{name} won"));
    result
}

struct Table {
    seats: Mutex<Vec<Seat>>,
    changed: Condvar,
    cores: usize,
}

#[derive(Debug, Clone, Copy)]
struct Seat {
    /// The work that it has had, with its handicap.
    clock: u64,
    state: State,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum State {
    Running,
    Waiting,
    /// It takes no turns.
    Aside,
    /// It left after the question was closed, so nobody need wait any more.
    Done,
}

/// Frees a member's core when it ends, even by a panic.
struct Leaving<'t>(&'t Table, usize, &'t Control);

impl Drop for Leaving<'_> {
    fn drop(&mut self) {
        let Self(table, position, control) = *self;
        if thread::panicking() {
            control.cancel();
        }
        drop(table.set(position, if control.is_due() { State::Done } else { State::Aside }, 0));
    }
}

impl Table {
    fn new(shares: impl Iterator<Item = Share>, cores: usize) -> Self {
        let seat = |share| Seat {
            clock: 0,
            state: if share == Share::Background { State::Aside } else { State::Waiting },
        };
        let table = Self { seats: Mutex::new(shares.map(seat).collect()), changed: Condvar::new(), cores };
        drop(table.set(0, State::Running, 0));
        table
    }

    /// Waits for the member's first turn, and returns its pacer.
    fn sit_down(self: &Arc<Self>, position: usize, share: Share) -> impl Fn(u64) + Send + Sync + use<> {
        match share {
            Share::Background => self.rest(BACKGROUND_HEAD_START),
            Share::Turns { .. } if position > 0 && self.cores > 1 => self.rest(HEAD_START),
            Share::Turns { .. } => {}
        }
        self.wait(self.seats.lock().unwrap_or_else(PoisonError::into_inner), position);
        let (table, woken) = (Arc::clone(self), Mutex::new(Instant::now()));
        let (total, settled) = (AtomicU64::new(0), AtomicU64::new(0));
        move |work| {
            let (total, before) =
                (total.fetch_add(work, Ordering::Relaxed) + work, settled.load(Ordering::Relaxed));
            if total - before < (total / 8).clamp(*TURN.start(), *TURN.end()) {
                return;
            }
            settled.store(total, Ordering::Relaxed);
            match share {
                Share::Turns { handicap } => {
                    table.wait(table.set(position, State::Waiting, handicap * (total - before)), position)
                }
                Share::Background => {
                    let mut woken = woken.lock().unwrap_or_else(PoisonError::into_inner);
                    table.rest(woken.elapsed() * BACKGROUND_REST);
                    *woken = Instant::now();
                }
            }
        }
    }

    /// Changes a seat, and gives the free cores to those who have had the least.
    fn set(&self, position: usize, state: State, work: u64) -> MutexGuard<'_, Vec<Seat>> {
        let mut seats = self.seats.lock().unwrap_or_else(PoisonError::into_inner);
        seats[position] = Seat { clock: seats[position].clock + work, state };
        let free =
            self.cores.saturating_sub(seats.iter().filter(|seat| seat.state == State::Running).count());
        let waiting = seats.iter_mut().filter(|seat| seat.state == State::Waiting);
        waiting.sorted_by_key(|seat| seat.clock).take(free).for_each(|seat| seat.state = State::Running);
        self.changed.notify_all();
        seats
    }

    fn wait(&self, seats: MutexGuard<'_, Vec<Seat>>, position: usize) {
        drop(
            self.changed
                .wait_while(seats, |seats| seats[position].state == State::Waiting && !is_over(seats)),
        );
    }

    fn rest(&self, time: Duration) {
        let seats = self.seats.lock().unwrap_or_else(PoisonError::into_inner);
        drop(self.changed.wait_timeout_while(seats, time, |seats| !is_over(seats)));
    }
}

fn is_over(seats: &[Seat]) -> bool {
    seats.iter().any(|seat| seat.state == State::Done)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::Error;

    /// A member that logs each of its steps, and answers after the last.
    fn counting<'m>(
        name: &'static str,
        share: Share,
        steps: u64,
        log: &'m Mutex<String>,
    ) -> Member<'m, &'static str> {
        let run = move |control: Control| {
            for _ in 0..steps {
                control.proceed()?;
                log.lock().unwrap().push_str(name);
                control.pace(*TURN.end());
            }
            control.proceed()?;
            Ok(name)
        };
        Member { name, share, run: Box::new(run) }
    }

    #[test]
    fn one_core_is_shared_by_work_done() {
        let log = Mutex::default();
        let members = vec![
            counting("a", Share::Turns { handicap: 1 }, 6, &log),
            counting("b", Share::Turns { handicap: 3 }, 100, &log),
            counting("c", Share::Background, 1, &log),
        ];
        assert_eq!(run(members, 1, &Control::new()).unwrap(), "a");
        assert_eq!(*log.lock().unwrap(), "abaaabaa");
    }

    #[test]
    fn a_background_member_can_win_and_the_loser_then_stops() {
        let log = Mutex::default();
        let endless = |control: Control| {
            while !control.is_due() {
                thread::sleep(Duration::from_millis(1));
            }
            Err(Error::stopped())
        };
        let loser = Member { name: "a", share: Share::Turns { handicap: 1 }, run: Box::new(endless) };
        assert_eq!(
            run(vec![loser, counting("b", Share::Background, 2, &log)], 2, &Control::new()).unwrap(),
            "b"
        );
    }

    #[test]
    fn a_member_that_is_refused_leaves_the_question_to_the_others() {
        let (log, share) = (Mutex::default(), Share::Turns { handicap: 1 });
        let failing =
            |error: fn() -> Error| Member { name: "a", share, run: Box::new(move |_| Err(error())) };
        let after = |error| run(vec![failing(error), counting("b", share, 3, &log)], 1, &Control::new());
        assert_eq!(after(|| Error::too_large("no room")).unwrap(), "b");
        assert_eq!(after(|| Error::solver("a wrong answer")).unwrap_err().kind(), ErrorKind::Solver);
    }
}
