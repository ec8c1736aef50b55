use itertools::Itertools;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Rng;

use super::*;

const ALL_FOUR: &str = "p cnf 2 4\n1 2 1 0\n1 -2 0\n-1 2 0\n-1 -2 0";

fn check(formula: &str, proof: impl AsRef<[u8]>) -> Result<ProofFormat, ErrorKind> {
    let formula = Dimacs::parse("formula", formula).unwrap();
    formula.check_proof(proof.as_ref(), &Control::new()).map_err(|error| error.kind())
}

#[test]
fn all_four_forms_are_read() {
    assert_eq!(check(ALL_FOUR, "\u{feff}c note\r\n\r\n1 1 0\r\nd 1 2 0\r\n0"), Ok(ProofFormat::Drat));
    assert_eq!(check(ALL_FOUR, b"a\x02\0d\x02\x04\0a\0"), Ok(ProofFormat::Drat));
    assert_eq!(check(ALL_FOUR, "4 d 0\n5 1 0 1 2 0\n5 d 1 2 0\n9 0 5 3 4 0"), Ok(ProofFormat::Lrat));
    assert_eq!(
        check(ALL_FOUR, b"a\x0a\x02\0\x02\x04\0d\x02\0a\x80\x01\0\x0a\x06\x08\0"),
        Ok(ProofFormat::Lrat)
    );
}

#[test]
fn only_a_whole_and_sound_proof_passes() {
    let unsound =
        ["", "0", "d 1 2 0\nd -1 2 0\n1 0\n0", "5 1 0 1 0\n6 0 5 3 4 0", "5 1 0 1 2 0\n5 d 3 0\n6 0 5 3 4 0"];
    for proof in unsound {
        assert_eq!(check(ALL_FOUR, proof), Err(ErrorKind::Invalid), "{proof:?}");
    }
    for proof in ["1\n0", "s UNSATISFIABLE", "a\x02\x04", "5 1 0 1 2 0\n6 0 5 3", "x\0"] {
        assert_eq!(check(ALL_FOUR, proof), Err(ErrorKind::Input), "{proof:?}");
    }
}

#[test]
fn a_literal_outlives_its_reason_in_rat_steps_too() {
    assert_eq!(check("p cnf 2 2\n1 0\n-1 2 0", "d -1 2 0\n-2 0\n0"), Err(ErrorKind::Invalid));
}

#[test]
fn a_proof_may_define_variables() {
    let (formula, mut lrat) = (Dimacs::parse("formula", ALL_FOUR).unwrap(), Vec::new());
    let proof = "4000000000 -1 0\n-4000000000 1 0\n4000000000 0\n0";
    formula.elaborate(proof.as_bytes(), Some(&mut lrat), &Control::new()).unwrap();
    assert_eq!(check(ALL_FOUR, lrat), Ok(ProofFormat::Lrat));
}

/// Random steps are kept while they pass, so each run goes as far as the checker lets it.
#[test]
fn no_steps_refute_a_satisfiable_formula() {
    let mut refuted = 0;
    for seed in 0..150 {
        let rng = &mut Rng::seed_from_u64(seed);
        let clause = |rng: &mut Rng, variables: i32, least| {
            let lit = |rng: &mut Rng| rng.random_range(1..=variables) * [1, -1][rng.random_range(0..2)];
            (0..rng.random_range(least..4)).map(|_| lit(rng)).collect_vec()
        };
        let mut clauses = (0..12).map(|_| clause(rng, 4, 2)).collect_vec();
        let holds = |set: i32, lit: i32| (set >> lit.abs() & 1 == 1) == (lit > 0);
        let is_satisfiable =
            (0..32).any(|set| clauses.iter().all(|own| own.iter().any(|&lit| holds(set, lit))));
        let line = |clause: &Vec<i32>| format!("{} 0\n", clause.iter().join(" "));
        let formula =
            Dimacs::parse("random", format!("p cnf 4 12\n{}", clauses.iter().map(line).join(""))).unwrap();
        let mut proof = String::new();
        for _ in 0..40 {
            let (added, mut lrat) = (clause(rng, 5, 1), Vec::new());
            let deleted = format!("d {}", line(&clauses[rng.random_range(0..clauses.len())]));
            let longer = proof.clone() + &if rng.random_bool(0.15) { deleted } else { line(&added) };
            match formula.elaborate(longer.as_bytes(), Some(&mut lrat), &Control::new()) {
                Ok(_) => {
                    assert!(
                        !is_satisfiable && formula.check_proof(&lrat[..], &Control::new()).is_ok(),
                        "seed {seed}"
                    );
                    refuted += 1;
                    break;
                }
                Err(error) if error.to_string().contains("ends before") => {
                    (proof, _) = (longer, clauses.push(added))
                }
                Err(_) => {}
            }
        }
    }
    assert!(refuted > 20, "{refuted}");
}
