//! FlatZinc as a problem, and queenc as a solver for MiniZinc.

mod cases;
#[path = "../common/mod.rs"]
mod common;
mod current;
mod driver;
mod gecode;
mod problem;

use common::Sandbox;

const DATA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/flatzinc");
const BEST_LOAD: &str = "load = 7;\ntake = array2d(0..1, 1..2, [false, true, false, true]);\n----------\n";

fn with_samples() -> Sandbox {
    let sandbox = Sandbox::new();
    for name in ["knapsack.fzn", "queens.fzn"] {
        std::fs::copy(format!("{DATA}/{name}"), sandbox.path(name)).unwrap();
    }
    sandbox
}

/// A sandbox in which `minizinc --solver queenc.msc` works.
fn installed() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run("minizinc install --dir .").exits(0);
    sandbox
}
