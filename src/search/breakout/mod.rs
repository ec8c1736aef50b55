//! Min-conflicts for any model, with the breakout method of Morris (1993): at a local minimum, the broken
//! constraints get heavier. It soon solves loose puzzles of sums and permutations, which are hard as clauses.

mod violations;

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::control::Control;
use crate::error::Result;
use crate::model::{Assignment, Model};
use violations::{Variable, Violations};

/// The moves that are tried for one broken constraint.
const CANDIDATES: usize = 24;

/// One or two variables, each with a new value.
type Move = [Option<(Variable, i64)>; 2];

/// A solution, unless the model is of a kind that this cannot take, or `work` is not enough.
pub(crate) fn solve(model: &Model, work: u64, seed: u64, control: &Control) -> Result<Option<Assignment>> {
    let Some(state) = Violations::of(model)? else { return Ok(None) };
    let mut search = Search { state, rng: Xoshiro256PlusPlus::seed_from_u64(seed) };
    search.scatter();
    let mut done = 0;
    while let Some(&row) = search.state.broken().choose(&mut search.rng) {
        search.repair(row);
        let spent = 1 + search.state.take_updates() / 100;
        done += spent;
        control.proceed()?;
        if done > work {
            return Ok(None);
        }
    }
    debug_assert_eq!(search.state.penalty(), 0);
    Ok(Some(search.state.assignment()))
}

struct Search {
    state: Violations,
    rng: Xoshiro256PlusPlus,
}

impl Search {
    /// Gives each integer a random value, which no other has if one is soon found.
    fn scatter(&mut self) {
        let mut integers = self.state.integers();
        integers.shuffle(&mut self.rng);
        for variable in integers {
            let values = self.state.values(variable);
            let start = self.rng.random_range(0..values.len());
            let mut around = values[start..].iter().chain(&values[..start]).copied();
            let value =
                around.find(|&value| self.state.holder(variable, value).is_none()).unwrap_or(values[start]);
            self.state.set(variable, value);
        }
    }

    fn repair(&mut self, row: usize) {
        let (before, mut best) = (self.state.penalty(), None);
        for _ in 0..CANDIDATES {
            let Some(candidate) = self.propose(row) else { continue };
            let undo = self.apply(candidate);
            if best.is_none_or(|(penalty, _)| self.state.penalty() < penalty) {
                best = Some((self.state.penalty(), candidate));
            }
            self.apply(undo);
        }
        match best {
            Some((penalty, chosen)) if penalty < before || penalty == before && self.rng.random() => {
                _ = self.apply(chosen)
            }
            _ => self.state.weigh_more(row),
        }
    }

    /// A new value for one variable of `row`. If another variable has that value, or is the true one of its line,
    /// the two trade.
    fn propose(&mut self, row: usize) -> Option<Move> {
        let &(factor, mentioned) = self.state.terms(row).choose(&mut self.rng)?;
        let variable = self.state.source(mentioned);
        let (own, values) = (self.state.value(variable), self.state.values(variable));
        let mending = (variable == mentioned && self.rng.random_ratio(1, 3))
            .then(|| self.state.mending(row, factor, own));
        let value = match (mending.flatten(), values) {
            (_, &[a, b]) => a + b - own,
            (Some(wanted), _) => {
                values[values.partition_point(|&value| value < wanted).min(values.len() - 1)]
            }
            (None, _) => *values.choose(&mut self.rng)?,
        };
        (value != own).then(|| {
            [
                Some((variable, value)),
                self.state.trade(variable, value).filter(|_| self.rng.random_ratio(7, 8)),
            ]
        })
    }

    /// Returns the move that undoes it.
    fn apply(&mut self, changes: Move) -> Move {
        let [first, second] =
            changes.map(|change| change.map(|(variable, value)| (variable, self.state.set(variable, value))));
        [second, first]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::check_model;
    use crate::lang::{Data, Instance, Program};
    use crate::model::random;

    #[test]
    fn what_it_finds_is_a_solution_and_it_finds_most() {
        let (mut solvable, mut solved) = (0, 0);
        for seed in random::seeds(300) {
            let model = random::model(seed, true);
            if let Some(found) = solve(&model, 2_000, seed, &Control::new()).unwrap() {
                check_model(&model, found).unwrap();
                solved += 1;
            }
            solvable += usize::from(!random::solutions(&model).is_empty());
        }
        assert!(3 * solved > 2 * solvable, "{solved} of {solvable}");
    }

    #[test]
    fn it_fills_a_magic_square() {
        let source = "var x[1..5, 1..5]: 1..25
            constraint distinct: all_different(r, c in 1..5) x[r, c]
            constraint sums: forall(i in 1..5) sum(j in 1..5) x[i, j] == 65 and sum(j in 1..5) x[j, i] == 65";
        let instance = Instance::new(Program::parse("magic.qc", source).unwrap(), Data::new()).unwrap();
        let model =
            instance.ground(false, &Control::new()).unwrap().into_decomposed(&Control::new()).unwrap();
        check_model(&model, solve(&model, 1_000_000, 0, &Control::new()).unwrap().unwrap()).unwrap();
    }
}
