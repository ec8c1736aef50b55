//! Uses no thread, process or file. `.ci/portable` runs it as WebAssembly, where each of those would trap.

use std::time::Duration;

use queenc::{Export, Format, Model, Options, Outcome, Problem, Solver};

fn main() {
    // WebAssembly has no exit code, but a panic traps.
    solve().unwrap();
}

fn solve() -> queenc::Result<()> {
    let options = Options::new().threads(4).time_limit(Duration::from_secs(600));

    let nauck = Problem::new(8)?.with_pins([(4, 2), (5, 4)])?;
    assert!(queenc::solve(&Problem::new(1000)?.with_pins([(1, 1)])?, &options)?.solution().is_some());
    assert!(matches!(
        queenc::solve(&Problem::new(6)?.with_pins([(1, 1)])?, &options)?.outcome(),
        Outcome::Infeasible
    ));
    assert_eq!(queenc::count(&nauck, &options)?.exact(), Some(2));
    assert_eq!(queenc::count(&Problem::new(10)?, &options)?.exact(), Some(724));
    assert!(!Export::new(Format::Dimacs).clauses(&nauck)?.is_empty());
    queenc::explain(&Problem::new(6)?.with_pins([(1, 1)])?, &options)?;

    let mut model = Model::new();
    let [a, b, c] = [model.integer("a", 1..=20)?, model.integer("b", 1..=20)?, model.integer("c", 1..=20)?];
    model.require("right angle", (a * a + b * b).equals(c * c))?;
    model.maximize_expr(a + b + c)?;
    for solver in [Solver::Auto, Solver::Varisat, Solver::Lcg, Solver::Microlp] {
        let answer = queenc::solve(&model, &options.clone().solver(solver))?;
        assert!(matches!(answer.outcome(), Outcome::Optimal(best) if best.objective() == Some(12 + 16 + 20)));
    }
    Ok(())
}
