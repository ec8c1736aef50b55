//! Small models through the real MiniZinc: queenc must list the solutions that Gecode does.
//!
//! Gecode gets the standard decompositions, so these also test the solver library.

use itertools::Itertools;

use crate::cases::{BUILT_INS, GLOBALS, REIFIABLE, for_gecode, lines, model};
use crate::common::Sandbox;
use crate::installed;

/// Returns queenc's FlatZinc.
fn agree(sandbox: &Sandbox, constraint: &str) -> String {
    let solutions = |solver: &str, constraint: &str| {
        sandbox.write("model.mzn", &model(constraint));
        let ran = sandbox
            .outside(&format!("minizinc --solver {solver} -a --non-unique --output-mode dzn model.mzn"));
        assert!(ran.stdout.ends_with("----------\n==========\n"), "{solver} on {constraint}: {ran:#?}");
        ran.stdout.split("----------\n").map(str::to_owned).sorted().collect_vec()
    };
    let expected = solutions("gecode -G std", &for_gecode(constraint)).into_iter().dedup().collect_vec();
    assert_eq!(solutions("queenc.msc --fzn model.fzn", constraint), expected, "{constraint}");
    sandbox.read("model.fzn")
}

#[test]
#[ignore = "needs minizinc"]
fn built_ins_when_required() {
    let sandbox = installed();
    lines(BUILT_INS).for_each(|case| drop(agree(&sandbox, case)));
}

#[test]
#[ignore = "needs minizinc"]
fn built_ins_when_reified() {
    let sandbox = installed();
    lines(BUILT_INS).for_each(|case| drop(agree(&sandbox, &format!("flag <-> ({case})"))));
}

#[test]
#[ignore = "needs minizinc"]
fn built_ins_when_half_reified() {
    let sandbox = installed();
    let flattened: String =
        lines(BUILT_INS).map(|case| agree(&sandbox, &format!("flag -> ({case})"))).collect();
    assert!(flattened.contains("constraint int_lin_le_imp("));
}

#[test]
#[ignore = "needs minizinc"]
fn every_global_that_is_kept() {
    let sandbox = installed();
    let flattened: String =
        lines(GLOBALS).chain(lines(REIFIABLE)).map(|case| agree(&sandbox, case)).collect();
    let declared = include_str!("../../minizinc/redefinitions.mzn").split("predicate queenc_").skip(1);
    let names = declared.map(|rest| rest.split('(').next().unwrap());
    let missed =
        names.filter(|name| !flattened.contains(&format!("constraint queenc_{name}("))).collect_vec();
    assert!(missed.is_empty(), "no case reaches {missed:?}");
}
