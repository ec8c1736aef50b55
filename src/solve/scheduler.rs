//! Shares any number of threads among any number of workers, in favour of those that make progress.
//!
//! A free thread goes to the worker whose account is least. Work is counted and not timed, and one thread starts no
//! other, so on one thread a whole run is repeatable.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use itertools::Itertools;
use web_time::Instant;

use super::tuning::{BACKGROUND_HEAD_START, BACKGROUND_REST, HEAD_START, LAST_CHANCE, PATIENCE, TURN};
use crate::control::Control;
use crate::error::{Error, ErrorKind, Result};

pub(crate) trait Worker: Send {
    /// Does about `budget` units of work, each about a microsecond, and returns so that it can go on later.
    ///
    /// An error leaves the question to the others, unless it is of the kind `Solver`.
    fn step(&mut self, budget: u64) -> Result<Turn>;

    /// How many times its work now counts, by what it knows of its own prospects.
    fn weight(&self) -> f64 {
        1.0
    }
}

impl<F: FnMut(u64) -> Result<Turn> + Send> Worker for F {
    fn step(&mut self, budget: u64) -> Result<Turn> {
        self(budget)
    }
}

/// How a step ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Turn {
    /// It did this much work. It may also pay ahead for a piece that cannot be cut short, and so let the others
    /// go first.
    Worked(u64),
    /// Likewise, and it had news for the others.
    Gained(u64),
    /// It has nothing to do until another has news.
    Waiting,
    /// It has nothing more to give.
    Left,
    /// The question is answered.
    Decided,
}

pub(super) struct Member<'m> {
    pub name: &'static str,
    pub share: Share,
    pub worker: Box<dyn Worker + 'm>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Share {
    /// It reaches a verdict in the end.
    Complete(Handicap),
    /// It does not, so it leaves once it gains nothing and only its like are left.
    Heuristic(Handicap),
    /// It takes a small part of one core, by the clock, beside a member that has threads of its own. That is not
    /// repeatable, so with one thread it is left out.
    Background,
}

/// Work counts the first number of times while it gains, and in the end the second while it does not.
pub(super) type Handicap = (u64, u64);

/// What someone has had of the work, and what came of it.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Account {
    /// The work, with its handicaps.
    pub clock: u64,
    /// The work up to the last gain, and since.
    fruitful: u64,
    fruitless: u64,
}

impl Account {
    /// The handicap grows once a gain has been awaited for about as long as all earlier ones took.
    pub fn charge(&mut self, work: u64, weight: f64, has_gained: bool, (least, most): Handicap) {
        self.fruitless += work;
        if has_gained {
            self.fruitful += std::mem::take(&mut self.fruitless);
        }
        let handicap = most.min(least * (1 + 2 * self.fruitless / self.fruitful.max(PATIENCE)));
        self.clock += (1 + (weight * work as f64) as u64) * handicap;
    }

    fn work(&self) -> u64 {
        self.fruitful + self.fruitless
    }
}

struct Seat<'m> {
    name: &'static str,
    share: Share,
    /// It is away while it works, and after it has left.
    worker: Option<Box<dyn Worker + 'm>>,
    has_left: bool,
    account: Account,
    rests_until: Option<Instant>,
}

struct Table<'m> {
    seats: Vec<Seat<'m>>,
    /// Who decided the question, or found a fault.
    ending: Option<(&'static str, Result<()>)>,
    /// The error of the first member that left with one.
    failure: Option<(usize, Error)>,
}

struct Scheduler<'m> {
    table: Mutex<Table<'m>>,
    changed: Condvar,
    has_threads: bool,
    control: &'m Control,
}

/// Runs the members until one decides the question, and then cancels `control`, which is theirs alone.
pub(super) fn run(mut members: Vec<Member<'_>>, threads: usize, control: &Control) -> Result<()> {
    members.retain(|member| threads > 1 || member.share != Share::Background);
    control.note(|| format!("trying {}", members.iter().map(|member| member.name).join(", ")));
    let threads = threads.min(members.len());
    let seat = |Member { name, share, worker }| {
        let rests_until = (share == Share::Background).then(|| Instant::now() + BACKGROUND_HEAD_START);
        Seat { name, share, worker: Some(worker), has_left: false, account: Account::default(), rests_until }
    };
    let table =
        Mutex::new(Table { seats: members.into_iter().map(seat).collect(), ending: None, failure: None });
    let scheduler = Scheduler { table, changed: Condvar::new(), has_threads: threads > 1, control };
    thread::scope(|scope| {
        for _ in 1..threads {
            // Where the system has no thread to give, the others do without.
            _ = thread::Builder::new()
                .spawn_scoped(scope, || scheduler.serve(scheduler.wait(scheduler.table(), HEAD_START)));
        }
        scheduler.serve(scheduler.table());
    });
    let Table { seats, ending, failure } =
        scheduler.table.into_inner().unwrap_or_else(PoisonError::into_inner);
    control.note(|| {
        let shares = seats.iter().map(|seat| format!("{} {}", seat.name, seat.account.work() / 1000));
        format!("work in thousands: {}", shares.format(", "))
    });
    let Some((name, result)) = ending else {
        control.proceed()?;
        return Err(failure.map_or_else(Error::stopped, |(_, error)| error));
    };
    control.note(|| format!("{name} won"));
    result
}

/// Runs methods that cannot be resumed, a thread for each as far as they go, and gives the first result.
pub(super) fn race<'m, T: Send>(
    entrants: Vec<Entrant<'m, T>>,
    threads: usize,
    control: &Control,
) -> Result<T> {
    let (control, first) = (&control.child(), &Mutex::new(None));
    let member = |(name, entrant): Entrant<'m, T>| {
        let worker = move |_| {
            let result = entrant(control)?;
            first.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(result);
            Ok(Turn::Decided)
        };
        Member { name, share: Share::Complete((1, 1)), worker: Box::new(worker) }
    };
    run(entrants.into_iter().map(member).collect(), threads, control)?;
    first.lock().unwrap_or_else(PoisonError::into_inner).take().ok_or_else(Error::stopped)
}

pub(super) type Entrant<'m, T> = (&'static str, &'m (dyn Fn(&Control) -> Result<T> + Sync));

impl<'m> Scheduler<'m> {
    fn table(&self) -> MutexGuard<'_, Table<'m>> {
        self.table.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn wait<'t>(&self, table: MutexGuard<'t, Table<'m>>, time: Duration) -> MutexGuard<'t, Table<'m>> {
        let waited = self.changed.wait_timeout_while(table, time, |_| !self.control.is_due());
        waited.unwrap_or_else(PoisonError::into_inner).0
    }

    fn serve<'t>(&'t self, mut table: MutexGuard<'t, Table<'m>>) {
        let _stop = StopOnPanic(self.control);
        while !self.control.is_due() && table.seats.iter().any(|seat| !seat.has_left) {
            let is_ready = |seat: &Seat<'_>| {
                seat.worker.is_some() && seat.rests_until.is_none_or(|time| time <= Instant::now())
            };
            let ready = table.seats.iter_mut().enumerate().filter(|(_, seat)| is_ready(seat));
            let next = ready.min_by_key(|(_, seat)| seat.account.clock);
            let Some((position, work, Some(mut worker))) =
                next.map(|(at, seat)| (at, seat.account.work(), seat.worker.take()))
            else {
                table = self.wait(table, HEAD_START);
                continue;
            };
            drop(table);
            let start = self.has_threads.then(Instant::now);
            // Turns grow, since each switch empties the caches.
            let budget = (work / 8).clamp(*TURN.start(), *TURN.end());
            let turn = worker.step(budget);
            // The memory of one that has left is the others' at once.
            let worker =
                matches!(turn, Ok(Turn::Worked(_) | Turn::Gained(_) | Turn::Waiting | Turn::Decided))
                    .then_some(worker);
            table = self.table();
            table.seats[position].worker = worker;
            self.settle(&mut table, position, turn, budget, start);
        }
        self.changed.notify_all();
    }

    fn settle(
        &self,
        table: &mut Table<'m>,
        position: usize,
        turn: Result<Turn>,
        budget: u64,
        start: Option<Instant>,
    ) {
        let can_finish =
            table.seats.iter().any(|seat| matches!(seat.share, Share::Complete(_)) && !seat.has_left);
        let seat = &mut table.seats[position];
        let (work, has_gained) = match turn {
            Ok(Turn::Worked(work)) => (work, false),
            Ok(Turn::Gained(work)) => (work, true),
            Ok(Turn::Waiting) => {
                // It is to come back on equal terms, neither owed the time that it waited nor blamed for it.
                seat.account.clock += budget;
                seat.rests_until = start.map(|start| start + HEAD_START);
                seat.has_left = !can_finish;
                seat.worker.take_if(|_| !can_finish);
                return;
            }
            Ok(Turn::Left) => return seat.has_left = true,
            Err(error) if error.kind() != ErrorKind::Solver => {
                seat.has_left = true;
                if !error.is_stop() {
                    self.control.note(|| format!("{} left: {error}", seat.name));
                    table.failure = table
                        .failure
                        .take()
                        .into_iter()
                        .chain([(position, error)])
                        .min_by_key(|failure| failure.0);
                }
                return;
            }
            Ok(Turn::Decided) | Err(_) => {
                table.ending.get_or_insert((seat.name, turn.map(drop)));
                return self.control.cancel();
            }
        };
        match seat.share {
            Share::Complete(handicap) | Share::Heuristic(handicap) => {
                let weight = seat.worker.as_ref().map_or(1.0, |worker| worker.weight());
                seat.account.charge(work, weight, has_gained, handicap)
            }
            Share::Background => {
                seat.rests_until = start.map(|start| start + start.elapsed() * (1 + BACKGROUND_REST))
            }
        }
        if !can_finish && seat.account.fruitless > seat.account.fruitful.max(LAST_CHANCE) {
            (seat.worker, seat.has_left) = (None, true);
        }
    }
}

/// So that the other threads end, and the panic comes out.
struct StopOnPanic<'c>(&'c Control);

impl Drop for StopOnPanic<'_> {
    fn drop(&mut self) {
        if thread::panicking() {
            self.0.cancel();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A member that logs each of its steps, and decides after the last.
    fn counting<'m>(
        name: &'static str,
        share: Share,
        mut steps: u64,
        turn: Turn,
        log: &'m Mutex<String>,
    ) -> Member<'m> {
        let worker = move |_| {
            log.lock().unwrap().push_str(name);
            steps -= 1;
            Ok(if steps == 0 { Turn::Decided } else { turn })
        };
        Member { name, share, worker: Box::new(worker) }
    }

    fn failing(error: fn() -> Error) -> Member<'static> {
        Member { name: "a", share: Share::Complete((1, 1)), worker: Box::new(move |_| Err(error())) }
    }

    #[test]
    fn one_thread_is_shared_by_work_done_and_starts_no_other() {
        let (log, own) = (Mutex::default(), thread::current().id());
        let here = move |_| {
            if thread::current().id() == own { Ok(Turn::Left) } else { Err(Error::solver("another thread")) }
        };
        let members = vec![
            counting("a", Share::Complete((1, 1)), 6, Turn::Worked(100), &log),
            counting("b", Share::Complete((3, 3)), 100, Turn::Worked(100), &log),
            counting("c", Share::Background, 1, Turn::Waiting, &log),
            Member { name: "d", share: Share::Heuristic((1, 1)), worker: Box::new(here) },
        ];
        run(members, 1, &Control::new()).unwrap();
        assert_eq!(*log.lock().unwrap(), "abaaabaa");
    }

    #[test]
    fn a_worker_that_gains_gets_more_than_one_that_does_not() {
        let (log, share) = (Mutex::<String>::default(), Share::Complete((1, 8)));
        let members = vec![
            counting("a", share, 400, Turn::Gained(PATIENCE), &log),
            counting("b", share, 400, Turn::Worked(PATIENCE), &log),
        ];
        run(members, 1, &Control::new()).unwrap();
        assert!((50..55).contains(&log.lock().unwrap().matches('b').count()));
    }

    #[test]
    fn a_worker_that_weighs_its_work_twice_gets_half_as_much() {
        struct Doubtful<'m>(Box<dyn Worker + 'm>);
        impl Worker for Doubtful<'_> {
            fn step(&mut self, budget: u64) -> Result<Turn> {
                self.0.step(budget)
            }

            fn weight(&self) -> f64 {
                2.0
            }
        }
        let (log, share) = (Mutex::<String>::default(), Share::Complete((1, 1)));
        let [plain, other] = ["a", "b"].map(|name| counting(name, share, 100, Turn::Worked(1_000), &log));
        run(vec![plain, Member { worker: Box::new(Doubtful(other.worker)), ..other }], 1, &Control::new())
            .unwrap();
        assert_eq!(log.lock().unwrap().matches('b').count(), 50);
    }

    #[test]
    fn a_background_member_can_win_and_the_loser_then_stops() {
        let (log, control) = (Mutex::default(), &Control::new());
        let endless = |_| loop {
            control.proceed()?;
            thread::sleep(Duration::from_millis(1));
        };
        let loser = Member { name: "a", share: Share::Complete((1, 1)), worker: Box::new(endless) };
        run(vec![loser, counting("b", Share::Background, 2, Turn::Worked(1), &log)], 2, control).unwrap();
        assert_eq!(*log.lock().unwrap(), "bb");
    }

    #[test]
    fn a_member_that_is_refused_leaves_the_question_to_the_others() {
        let log = Mutex::default();
        let after = |error, share, turn| {
            run(vec![failing(error), counting("b", share, 999, turn, &log)], 1, &Control::new())
                .map_err(|error| error.kind())
        };
        let (complete, heuristic, no_room) =
            (Share::Complete((1, 1)), Share::Heuristic((1, 1)), || Error::too_large("no room"));
        assert_eq!(after(no_room, complete, Turn::Worked(PATIENCE)), Ok(()));
        assert_eq!(after(no_room, heuristic, Turn::Gained(PATIENCE)), Ok(()));
        assert_eq!(after(no_room, heuristic, Turn::Worked(PATIENCE)), Err(ErrorKind::TooLarge));
        assert_eq!(after(no_room, heuristic, Turn::Waiting), Err(ErrorKind::TooLarge));
        assert_eq!(
            after(|| Error::solver("a wrong answer"), complete, Turn::Worked(1)),
            Err(ErrorKind::Solver)
        );
    }
}
