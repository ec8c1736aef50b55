//! The constraints that are neither clauses nor sums. Each adds a method to [`Solver`](crate::Solver).

mod all_different;
mod circuit;
mod cumulative;
mod disjunctive;
mod energy;
mod gaps;
mod product;
mod support;

pub use cumulative::Task;

use crate::trail::Trail;

/// What a propagator must remember of each inference, to explain it later. The hint is its place here.
#[derive(Clone)]
struct Notes<T>(Vec<(usize, T)>);

impl<T: Copy> Notes<T> {
    fn add(&mut self, note: T, trail: &Trail) -> u32 {
        if trail.level() == 0 {
            self.0.clear();
        }
        self.0.push((trail.level(), note));
        self.0.len() as u32 - 1
    }

    fn get(&self, hint: u32) -> T {
        self.0[hint as usize].1
    }

    fn backjump(&mut self, trail: &Trail) {
        while self.0.pop_if(|note| note.0 > trail.level()).is_some() {}
    }
}
