//! Reports through pdflatex, which `.ci/latex` installs.

use crate::common::Sandbox;
use crate::tables::study;

#[test]
#[ignore = "needs pdflatex"]
fn every_table_fits_the_page_of_an_article() {
    let amos = ["pairwise", "nested", "sequential", "ladder", "commander", "product", "binary", "bimander"];
    let figure = |n, solver, amo| Some((u64::from(n) * 37 + solver as u64 * 11 + amo as u64).pow(4));
    let usual = study(6, &["cadical", "varisat"], &amos, figure);
    let awkward = usual
        .replace("domination", r"[MMMW]/a_long&50%\\input{x}$<i>/WWWWWWWWWWWWWWWWWWWWWWWWWWWWWW.qc")
        .replace("varisat", "*kissat --sat --time=100 {cnf}");
    let all = "--columns vars,aux,clauses,literals,file,encode,solve,PAR-2,conflicts,memory,verdict";
    let sandbox = Sandbox::new();
    sandbox.write("paper.tex", r"\documentclass{article}\begin{document}\input{table}\end{document}");
    for runs in [&usual, &awkward] {
        for view in ["", all, "--pivot encoding", "--pivot problem --columns solve,clauses"] {
            sandbox.feed(&format!("compare --runs - --latex table.tex {view}"), runs).exits(0);
            assert!(sandbox.read("table.tex").contains(r"\textbf"));
            let log =
                sandbox.outside("pdflatex -interaction=nonstopmode -halt-on-error paper").exits(0).stdout;
            assert!(!log.contains("Overfull"), "{view}: {log}");
        }
    }
}
