//! A complete search for boards, and for any model of exactly-one and at-most-one constraints.
//!
//! Both become a [`Cover`]. Its search tree is cut into [`pieces`] for shards and threads. A
//! [`worker`] branches as a fractional [`relaxation`] advises until what is left is small, and the
//! [`packed`] search does the rest. `docs/backtracking.md` describes the methods.

mod board;
mod branch;
mod cover;
mod dive;
mod isa;
mod model;
mod packed;
mod pieces;
mod relaxation;
mod state;
#[cfg(test)]
pub(super) mod tests;
mod worker;

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::{OnceLock, mpsc};
use std::thread;

#[cfg(target_arch = "x86_64")]
pub(super) use isa::HasAvx2;
pub(super) use isa::Isa;
pub(super) use pieces::Piece;

use super::{Run, Search, shard};
use crate::control::Stopped;
use crate::error::{Error, Result};
use crate::limits;
use crate::model::Model;
use crate::queens::Reduced;
use cover::Cover;
use dive::Verdict;
use worker::{Halt, Worker};

/// A problem that is ready to search. A solution is its true variables, counted from 0 and sorted.
#[derive(Debug, Clone)]
pub(crate) struct Backtrack {
    cover: Cover,
    /// The cover's variables from this number on are its own, and no part of a solution.
    shown: u32,
    isa: Isa,
}

/// Receives solutions from any thread.
type SharedVisit<'v> = &'v (dyn Fn(&[u32]) -> ControlFlow<()> + Sync);

impl Backtrack {
    /// The variables are the positions in `board.squares`.
    pub fn for_board(board: &Reduced) -> Result<Self> {
        if board.maximize {
            return Err(Error::input("`backtrack` places a queen in every row, so it cannot maximise"));
        }
        let squares = board.squares.len() as u64;
        limits::require_memory(64 * squares, format_args!("backtracking over {squares} open squares"))?;
        Ok(Self { cover: board::cover(board), shown: squares as u32, isa: Isa::best() })
    }

    /// Solutions are those of all the model's variables, helpers too. An objective is ignored.
    pub fn for_model(model: &Model) -> Result<Self> {
        Ok(Self { cover: model::cover(model)?, shown: model.variables.booleans(), isa: Isa::best() })
    }

    /// Any solution in the run's shard.
    pub fn find(&self, run: &Run) -> Search<Option<Vec<u32>>> {
        // A dive could end in another shard.
        if run.shard.is_none() {
            match dive::dive(&self.cover, run)? {
                Verdict::Solved(mut solution) => return Ok(Some(self.tidy(&mut solution).to_vec())),
                Verdict::Infeasible => return Ok(None),
                Verdict::Undecided => {}
            }
        }
        let found = OnceLock::new();
        let keep = |solution: &[u32]| {
            found.get_or_init(|| solution.to_vec());
            Break(())
        };
        let pieces = pieces::plan(&self.cover, vec![Piece::whole()], run)?;
        let searched = self.share_out(&pieces, run, "searching", Some(&keep));
        found.into_inner().map_or(searched.map(|_| None), |solution| Ok(Some(solution)))
    }

    /// Shows `visit` each solution in the run's shard, on the calling thread, until it breaks.
    pub fn for_each(&self, run: &Run, visit: &mut dyn FnMut(&[u32]) -> ControlFlow<()>) -> Search<()> {
        let pieces = pieces::plan(&self.cover, vec![Piece::whole()], run)?;
        if self.threads_for(&pieces, run) > 1
            && let Some(searched) = self.relay(&pieces, run, visit)
        {
            return searched;
        }
        let mut worker = Worker::new(&self.cover, self.isa);
        for piece in &pieces {
            match worker.search(piece, &run.control, Some(&mut |solution| visit(self.tidy(solution)))) {
                Continue(_) => {}
                Break(Halt::Satisfied) => break,
                Break(Halt::Due) => return Err(Stopped),
            }
        }
        Ok(())
    }

    /// The number of solutions in the run's shard.
    pub fn count(&self, run: &Run) -> Search<u128> {
        self.count_pieces(vec![Piece::whole()], run)
    }

    /// The run's shard of the sum, over the pieces, of their solutions times their weight.
    pub(super) fn count_pieces(&self, pieces: Vec<Piece>, run: &Run) -> Search<u128> {
        self.share_out(&pieces::plan(&self.cover, pieces, run)?, run, "counting", None)
    }

    /// The problem whose solutions are those of this one that are unions of the disjoint `groups`.
    pub(super) fn grouped(&self, groups: impl Iterator<Item = Vec<u32>>) -> Self {
        let cover = self.cover.grouped(groups);
        Self { shown: cover.variable_count() as u32, cover, isa: self.isa }
    }

    fn threads_for(&self, pieces: &[Piece], run: &Run) -> usize {
        if self.cover.variable_count() <= worker::SMALL { 1 } else { run.threads.min(pieces.len()) }
    }

    fn tidy<'s>(&self, solution: &'s mut [u32]) -> &'s [u32] {
        solution.sort_unstable();
        &solution[..solution.partition_point(|&variable| variable < self.shown)]
    }

    /// Searches on other threads and visits on this one. Does nothing if no thread can be started.
    fn relay(
        &self,
        pieces: &[Piece],
        run: &Run,
        visit: &mut dyn FnMut(&[u32]) -> ControlFlow<()>,
    ) -> Option<Search<()>> {
        const WAITING_SOLUTIONS: usize = 256;
        let inner = &Run { control: run.control.child(), ..run.clone() };
        let (sender, receiver) = mpsc::sync_channel(WAITING_SOLUTIONS);
        thread::scope(|scope| {
            let search = move || {
                let send = |solution: &[u32]| sender.send(solution.to_vec()).map_or(Break(()), Continue);
                self.share_out(pieces, inner, "searching", Some(&send))
            };
            let searching = thread::Builder::new().spawn_scoped(scope, search).ok()?;
            let ended_early = receiver.into_iter().find_map(|solution| match visit(&solution) {
                Break(()) => Some(Ok(())),
                Continue(()) => run.control.is_due().then_some(Err(Stopped)),
            });
            inner.control.cancel();
            let searched = shard::joined(searching).map(|_| ());
            Some(ended_early.unwrap_or(searched))
        })
    }

    /// Has the run's threads take pieces in turn. Returns their weighted count, unless the run
    /// or `visit` stops them.
    fn share_out(
        &self,
        pieces: &[Piece],
        run: &Run,
        step: &'static str,
        visit: Option<SharedVisit<'_>>,
    ) -> Search<u128> {
        let mut worker = Worker::new(&self.cover, self.isa);
        shard::share_out(pieces, self.threads_for(pieces, run), &run.control, step, move |piece, control| {
            let searched = match visit {
                Some(visit) => {
                    worker.search(piece, control, Some(&mut |solution| visit(self.tidy(solution))))
                }
                None => worker.search(piece, control, None),
            };
            Ok(u128::from(searched.continue_value().ok_or(Stopped)?) * u128::from(piece.weight))
        })
    }
}
