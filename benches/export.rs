//! Exports against RustSAT and highspy, each side in a process of its own, writing to /dev/null.

mod common;

use std::fs::File;
use std::io::BufWriter;
use std::process::Command;

use common::{measure, median, python_peer, queenc, report, selected};
use rustsat::encodings::am1::{self, Encode};
use rustsat::instances::{BasicVarManager, Cnf, ManageVars};
use rustsat::types::{Lit, Var};

const AS_PEER: &str = "--as-rustsat";

fn main() {
    if let [_, flag, amo, n] = &std::env::args().collect::<Vec<_>>()[..]
        && flag == AS_PEER
    {
        let n = n.parse().expect("a board size");
        // RustSAT's "ladder" has the sequential counter's clauses, 3n - 4 of them.
        return if amo == "pairwise" {
            rustsat_export::<am1::Pairwise>(n)
        } else {
            rustsat_export::<am1::Ladder>(n)
        };
    }
    let ours = |arguments: &str| {
        median(5, || measure(&mut queenc(format!("export {arguments} -o /dev/null").split(' ')), &[0]))
    };
    for (amo, n) in [("sequential", "1000"), ("pairwise", "200")] {
        let case = format!("dimacs {amo} {n}");
        if selected(&case) {
            let this_program = std::env::current_exe().expect("the benchmark's own path");
            let theirs = median(3, || measure(Command::new(&this_program).args([AS_PEER, amo, n]), &[0]));
            report(&case, &ours(&format!("{n} --amo {amo}")), "RustSAT", &theirs);
        }
    }
    if selected("lp 1000") {
        let theirs = median(3, || measure(&mut python_peer("export_lp.py", ["1000"]), &[0]).self_timed());
        report("lp 1000", &ours("1000 --format lp"), "highspy", &theirs);
    }
    if selected("every encoding") {
        for amo in queenc::Amo::ALL {
            let n = if *amo == queenc::Amo::Pairwise { 200 } else { 1000 };
            let export =
                queenc::Export::new(queenc::Format::Dimacs).encoding(queenc::Encoding::new().amo(*amo));
            let size = queenc::Problem::new(n).and_then(|board| export.size(&board)).expect("a size");
            let run = ours(&format!("{n} --amo {amo}"));
            println!(
                "every encoding, {amo} {n}: {:.0} million clauses a second, {:.0} MiB",
                size.clauses as f64 / run.seconds / 1e6,
                run.peak_mib
            );
        }
    }
    if selected("completion") {
        let folder = tempfile::tempdir().expect("a temporary folder");
        let file = folder.path().join("pins.toml").display().to_string();
        measure(&mut queenc(["generate", "completion", "5493", "--queens", "5472", "-o", &file]), &[0]);
        println!(
            "completion 5493, 21 open rows: read, presolved and encoded in {:.1} ms",
            ours(&format!("{file} --presolve")).seconds * 1e3
        );
    }
}

fn rustsat_export<Amo: Encode + From<Vec<Lit>>>(n: u32) {
    let mut lines = vec![Vec::new(); 6 * n as usize];
    for (row, col) in itertools::iproduct!(0..n, 0..n) {
        for line in [row, n + col, 2 * n + row + col, 5 * n + row - col] {
            lines[line as usize].push(Lit::positive(row * n + col));
        }
    }
    let mut variables = BasicVarManager::from_next_free(Var::new(n * n));
    let mut cnf = Cnf::new();
    for (number, line) in lines.into_iter().enumerate() {
        if number < 2 * n as usize {
            cnf.add_nary(&line);
        }
        Amo::from(line).encode(&mut cnf, &mut variables).expect("enough memory");
    }
    let mut out = BufWriter::with_capacity(1 << 16, File::create("/dev/null").expect("/dev/null"));
    cnf.write_dimacs(&mut out, variables.n_used()).expect("a write to /dev/null");
    // Freeing the clauses is no part of the job.
    std::mem::forget(cnf);
}
