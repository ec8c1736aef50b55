//! Random FlatZinc: what the translation finds, against the checker on every assignment.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use itertools::Itertools;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::FlatZinc;
use crate::control::Control;
use crate::front_end::FrontEnd;
use crate::model::{Array, Constraint, Domain, Indices, Int, IntSet, Label, ValueChoice, VariableChoice};
use crate::solve::{Options, for_each_solution};

/// In each call, `I` becomes an integer, `B` a Boolean, `K` a small constant and `S` a set.
const BUILT_INS: &str = "int_eq(I,I) int_ne(I,I) int_le(I,I) int_lt(I,I) int_ge(I,I) int_gt(I,I) int_eq(I,K)
    int_lin_eq([K,K,-1],[I,I,I],K) int_lin_eq([K,1],[I,I],K) int_lin_le([K,K],[I,I],K) int_lin_ne([K,K],[I,I],K)
    bool_lin_eq([K,K],[B,B],I) bool_lin_le([K,K,K],[B,B,B],K) bool2int(B,I) bool2int(B,I) bool_eq(B,B) bool_not(B,B)
    bool_le(B,B) bool_lt(B,B) bool_xor(B,B) bool_and(B,B) bool_or(B,B) array_bool_and([B,B,B]) array_bool_or([B,B])
    bool_clause([B],[B]) bool_clause([B,B],[B]) bool_clause([],[B,B]) array_bool_xor([B,B,B]) set_in(I,S)
    int_plus(I,I,I) int_times(I,I,I) int_div(I,I,I) int_mod(I,I,I) int_pow(I,I,I) int_abs(I,I) int_max(I,I,I)
    int_min(I,I,I) array_int_maximum(I,[I,I,I]) array_int_minimum(I,[I]) array_int_element(I,[K,K,K],I)
    array_var_int_element(I,[I,I],I) array_var_bool_element(I,[B,B],B) queenc_int_element2d(I,I,0..1,-1..0,[K,K,K,K],I)
    queenc_int_element2d(I,I,1..2,0..1,[I,K,I,K],I) queenc_count_eq([I,I,I],K,I) queenc_count_le([I,I],I,I)
    queenc_load_eq([I,I],[K,K],K,I) queenc_choice(B,I,I,I)";
const GLOBALS: &str = "queenc_all_different([I,I,I]) queenc_circuit([I,I,I],0) queenc_subcircuit([I,I,I],-1)
    queenc_inverse([I,I],0,[I,I],1) queenc_lex_less([I,I],[I,I]) queenc_lex_lesseq([I,I],[I])
    queenc_disjunctive([I,I],[I,I]) queenc_disjunctive_strict([I,I],[I,I]) queenc_cumulative([I,I],[I,2],[1,I],I)
    queenc_table([I,I],[K,K,K,K,K,K]) queenc_table([I,I,I],[K,K,K,0,1,1,1,0,K])
    queenc_regular([I,I],0..1,[K,2,1,K],1,S) queenc_bin_packing_capa([I,2],0,[I,I],[1,2])
    queenc_bin_packing_load([I,I],0,[I,I],[1,K]) queenc_cardinality([I,I],[K,K],[I,I])
    queenc_diffn([I,0],[I,0],[I,2],[1,I]) queenc_diffn_nonstrict([I,0],[I,0],[I,2],[1,I])";

const INTEGERS: [&str; 4] = ["w", "x", "y", "z"];
const BOOLEANS: [&str; 4] = ["p", "q", "r", "s"];

fn random_set(rng: &mut impl RngExt) -> String {
    let min = rng.random_range(-2..=1);
    match rng.random_range(0..5) {
        0 => format!("{{{}}}", (-3..=4).filter(|_| rng.random_ratio(2, 5)).join(",")),
        1 => "0..1".to_owned(),
        _ => format!("{min}..{}", min + rng.random_range(1..=3)),
    }
}

fn random_constraint(rng: &mut impl RngExt) -> String {
    let is_global = rng.random_ratio(1, 10);
    let patterns = if is_global { GLOBALS } else { BUILT_INS }.split_whitespace().collect_vec();
    let (name, arguments) = patterns.choose(rng).unwrap().trim_end_matches(')').split_once('(').unwrap();
    let ending = if is_global { "" } else { ["", "", "_reif", "_imp"].choose(rng).unwrap() };
    let arguments = format!("{arguments}{}", if ending.is_empty() { "" } else { ",B" });
    let mut mentioned = Vec::new();
    let fill = |letter: char| match letter {
        'I' | 'B' if rng.random_ratio(9, 10) => {
            mentioned.push(*if letter == 'I' { INTEGERS } else { BOOLEANS }.choose(rng).unwrap());
            mentioned[mentioned.len() - 1].to_owned()
        }
        'I' | 'K' => rng.random_range(-2..=3).to_string(),
        'B' => rng.random::<bool>().to_string(),
        'S' => random_set(rng),
        _ => letter.to_string(),
    };
    let arguments: String = arguments.chars().map(fill).collect();
    // The annotation is sometimes false, and must then be ignored.
    let defined = if rng.random_ratio(3, 4) { mentioned.last() } else { mentioned.choose(rng) };
    let annotation =
        defined.filter(|_| rng.random_ratio(3, 4)).map(|name| format!(" :: defines_var({name})"));
    format!("constraint {name}{ending}({arguments}){};\n", annotation.unwrap_or_default())
}

fn random_flatzinc(rng: &mut impl RngExt) -> String {
    let mut text = String::new();
    for name in INTEGERS.into_iter().chain(BOOLEANS) {
        let domain = if BOOLEANS.contains(&name) { "bool".to_owned() } else { random_set(rng) };
        text +=
            &format!("var {domain}: {name}{};\n", if rng.random_ratio(1, 3) { " :: output_var" } else { "" });
    }
    text.extend((0..rng.random_range(1..=5)).map(|_| random_constraint(rng)));
    text + ["solve satisfy;", "solve satisfy;", "solve minimize z;", "solve maximize y;"].choose(rng).unwrap()
}

/// The outputs of every solution, or of every optimal one, when each variable is tried over `domains`.
fn brute_force(model: &FlatZinc, domains: &[IntSet]) -> BTreeSet<String> {
    let assignments = domains.iter().map(|domain| domain.iter().collect_vec()).multi_cartesian_product();
    let solutions = assignments.filter_map(|values| {
        let indices = Indices::Grid(vec![(1, values.len() as i64)]);
        model.check(&[], vec![Array { name: String::new(), domain: Domain::Boolean, indices, values }]).ok()
    });
    let sign = model.file.flat.goal.map_or(0, |goal| if goal.maximize { -1 } else { 1 });
    let best = solutions.min_set_by_key(|solution| sign * solution.objective().unwrap_or(0));
    best.iter().map(|solution| solution.to_dzn()).collect()
}

#[test]
fn every_solution_is_listed_once() {
    for seed in crate::model::random::seeds(500) {
        let text = random_flatzinc(&mut Xoshiro256PlusPlus::seed_from_u64(seed));
        let model = FlatZinc::parse("random.fzn", &text).unwrap();
        let mut listed = Vec::new();
        let count = for_each_solution(&model, &Options::new().threads(1), |answer| {
            listed.push(answer.solution().unwrap().to_dzn());
            ControlFlow::Continue(())
        });
        assert!(count.unwrap_or_else(|error| panic!("seed {seed}: {error}\n{text}")).is_complete());
        listed.sort();
        assert_eq!(listed, Vec::from_iter(brute_force(&model, &model.domains)), "seed {seed}:\n{text}");
    }
}

#[test]
fn inferred_bounds_lose_no_solution() {
    let mut inferred = 0;
    for seed in crate::model::random::seeds(300) {
        let text = random_flatzinc(&mut Xoshiro256PlusPlus::seed_from_u64(seed));
        let text = format!("var int: w :: output_var;\n{}", text.split_once('\n').unwrap().1);
        let model = FlatZinc::parse("random.fzn", &text).unwrap();
        let mut domains = model.domains.to_vec();
        if model.assumption().is_none() && domains[0].len() < 30 {
            let within = brute_force(&model, &domains);
            domains[0] = IntSet::range(-30, 30);
            assert_eq!(within, brute_force(&model, &domains), "seed {seed}:\n{text}");
            inferred += 1;
        }
    }
    assert!(inferred > 0);
}

#[test]
fn a_long_chain_of_definitions_needs_no_deep_stack() {
    let length = 20_000;
    let mut text: String = (0..=length).map(|at| format!("var int: x{at};\n")).collect();
    text.extend((0..length).map(|at| {
        format!("constraint int_lin_eq([1, -1], [x{at}, x{}], 1) :: defines_var(x{at});\n", at + 1)
    }));
    text += &format!("constraint set_in(x{length}, 1..5);\nsolve maximize x0;");
    let answer = crate::solve(&FlatZinc::parse("chain.fzn", text).unwrap(), &Options::new()).unwrap();
    assert_eq!(
        (answer.outcome().name(), answer.solution().unwrap().objective()),
        ("optimal", Some(length + 5))
    );
}

#[test]
fn annotations_become_phases_and_labels() {
    let text = r#"var 1..5: a; var 1..5: b; var bool: p; var 2..9: c;
        constraint int_lt(a, b) :: mzn_constraint_name("a \"rule\"");
        constraint int_ne(a, b) :: mzn_path("/m/x.mzn|7|1|7|9|ac;/m/x.mzn|7|3|7|3|i=4;/std/y.mzn|2|1|2|1|j=1;");
        constraint int_plus(a, b, c) :: defines_var(c);
        solve :: seq_search([warm_start([a, 2], [4, 2]), int_search([b, 3, a], first_fail, indomain_split, complete),
            bool_search([p], input_order, indomain_max, complete)]) satisfy;"#;
    let model = FlatZinc::parse("m.fzn", text).unwrap().model_for_explaining(&Control::new()).unwrap();
    let phases = model.search.iter().map(|phase| (phase.variables.len(), phase.next, phase.value));
    let wanted = [
        (2, VariableChoice::FirstFail, ValueChoice::LowerHalf),
        (1, VariableChoice::InOrder, ValueChoice::Max),
    ];
    assert_eq!(phases.collect_vec(), wanted);
    assert_eq!(model.hint, [(Int(0).into(), 4)]);
    let mut labels = BTreeSet::new();
    let mut keep = |label: Label<'_>, _: Constraint<'_>| {
        labels.extend((!label.name.is_empty()).then(|| format!("{} {:?}", label.name, label.index)));
        Ok(())
    };
    model.replay(&mut keep).unwrap();
    assert_eq!(Vec::from_iter(labels), ["a \"rule\" []", "int_plus on line 4 []", "x.mzn:7 [4]"]);
}
