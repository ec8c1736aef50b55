//! Each strategy by itself against brute force. Together they close a small model before most get a turn.

use super::*;
use crate::backend::SatBackend;
use crate::check::Outcome;
use crate::model::{Model, random};
use crate::simplify;
use crate::solve::Solver;
use crate::solve::sat::Counted;

/// Holds the optimum that `close` proves against brute force, on the random models that have one.
fn assert_closes(close: impl for<'c> Fn(&'c Scoreboard<'c>, &'c Options) -> Result<()>) {
    let options = Options::new().solver(Solver::Cadical);
    for seed in random::seeds(250) {
        let model = random::model(seed, false);
        let Some(sign) = model.objective().map(|objective| objective.sign()) else { continue };
        let optimum = random::solutions(&model).into_values().flatten().min_by_key(|value| sign * value);
        let model = crate::built::Model::of(model);
        let compiled = options.compile_for_one((&model).into()).unwrap();
        let scoreboard = Scoreboard::new(&compiled, &options).unwrap();
        close(&scoreboard, &options).unwrap();
        match scoreboard.answer(Ok(())).unwrap().outcome {
            Outcome::Optimal(best) => assert_eq!(best.objective(), optimum, "seed {seed}"),
            outcome => assert!(matches!(outcome, Outcome::Infeasible) && optimum.is_none(), "seed {seed}"),
        }
    }
}

fn start<'c>(model: &Model, scoreboard: &'c Scoreboard<'c>, options: &'c Options) -> Result<Search<'c>> {
    let counted = Counted::new(SatBackend::DEFAULT, scoreboard.compiled, model, options)?;
    Ok(Search::new(
        counted.load(SatBackend::DEFAULT.start_resumable.unwrap(), options)?,
        scoreboard.clone(),
        options,
    ))
}

fn assert_closed_by(strategies: &[Strategy]) {
    assert_closes(|scoreboard, options| {
        let mut search = start(scoreboard.model(), scoreboard, options)?;
        let mut turns = strategies.iter().cycle().take(100_000).take_while(|_| !scoreboard.is_closed());
        turns.try_for_each(|&strategy| search.apply(strategy))
    });
}

#[test]
fn cores_reach_the_optimum() {
    assert_closed_by(&[Strategy::Cores]);
}

#[test]
fn probes_from_below_reach_the_optimum() {
    assert_closed_by(&[Strategy::Ascent]);
}

#[test]
fn a_model_narrowed_after_each_step_keeps_its_optimum() {
    assert_closes(|scoreboard, options| {
        while !scoreboard.is_closed() {
            let most = scoreboard.best_cost().map(|best| best - 1);
            let model = simplify::narrowed(scoreboard.model(), scoreboard.bound(), most, &options.control)?;
            start(&model, scoreboard, options)?.apply(Strategy::Descent)?;
        }
        Ok(())
    });
}
