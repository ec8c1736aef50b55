//! The embedded SAT solvers on empty boards, with the default encoding, against CP-SAT and Gecode.

mod common;

use std::process::Command;

use common::{measure, median, peer_file, python_peer, queenc, report, selected};

fn main() {
    let against = |n: &str, peer: &str, theirs| {
        for solver in ["varisat", "cadical"] {
            let ours = median(3, || measure(&mut queenc(["solve", n, "--solver", solver]), &[0]));
            report(&format!("empty {n} by {solver}"), &ours, peer, &theirs);
        }
    };
    if selected("empty 512") {
        against(
            "512",
            "CP-SAT",
            median(3, || measure(&mut python_peer("empty_board.py", ["512"]), &[0]).self_timed()),
        );
    }
    if selected("empty 1024") {
        let mut seeds = 1..;
        let gecode = median(3, || {
            let mut minizinc = Command::new("minizinc");
            minizinc
                .args(["--solver", "gecode", "-D", "n=1024", "--random-seed"])
                .args(seeds.next().map(|seed| seed.to_string()));
            let run = measure(minizinc.arg(peer_file("empty_board.mzn")), &[0]);
            assert!(run.stdout.contains("----------"), "Gecode found no board");
            run
        });
        against("1024", "Gecode", gecode);
    }
}
