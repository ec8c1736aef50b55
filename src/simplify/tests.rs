//! Each pass keeps the solutions of random models, and does what it is for.

use itertools::Itertools;

use super::*;
use crate::check::check_model;
use crate::encode::Encoding;
use crate::lang::{Data, Instance, Program};
use crate::lower::{self, Destination};
use crate::model::random::{self, Solutions};
use crate::model::{Relation, Rule};

/// The solutions of `original`, by way of `simplified`.
fn solutions(original: &Model, simplified: &Simplified) -> Solutions {
    let mut found = Solutions::new();
    for assignment in lower::assignments(&simplified.model, Encoding::new(), Destination::Solver) {
        let restored = simplified.restore(&assignment);
        let value =
            simplified.model.objective().map(|goal| goal.constant + assignment.sum(&goal.terms) as i64);
        assert_eq!(check_model(original, restored.clone()).unwrap().objective(), value);
        random::record(&mut found, original, &restored);
    }
    found
}

#[test]
fn each_pass_keeps_the_solutions() {
    type Run = fn(&mut State<'_>) -> Pass;
    let passes: [(&str, Run); 11] = [
        ("all, cut short", |state| run_passes(state, Keep::Solutions, true, 1)),
        ("rewrite", |_| Ok(())),
        ("propagate", |state| {
            state.facts.news.extend(state.original.variables.shown());
            propagate::propagate(state)
        }),
        ("unify", unify::unify),
        ("share", share::share),
        ("substitute", |state| objective::substitute(state, Keep::Solutions)),
        ("shave", objective::shave),
        ("cliques", |state| {
            cliques::gather(state);
            Ok(())
        }),
        ("totals", totals::add_totals),
        ("products", |state| {
            products::find_groups(state);
            Ok(())
        }),
        ("dissolve", dissolve::dissolve),
    ];
    for (seed, (name, pass)) in random::seeds(900).zip(passes.into_iter().cycle()) {
        let (model, control) = (random::model(seed, false), Control::new());
        let run = || {
            let mut state = State::of(&model, &control)?;
            rewrite::rewrite(&mut state)?;
            rewrite::refresh(&mut state)?;
            pass(&mut state)?;
            rewrite::refresh(&mut state)?;
            emit::renumbered(state, Keep::Solutions)
        };
        let found = match run() {
            Err(Halt::Contradiction) => Solutions::new(),
            simplified => solutions(&model, &simplified.unwrap()),
        };
        assert_eq!(found, random::solutions(&model), "{name}, seed {seed}");
    }
}

#[test]
fn all_passes_keep_what_they_are_asked_to() {
    for (seed, keep) in
        random::seeds(900).zip([Keep::Declared, Keep::Solutions, Keep::Optimum].into_iter().cycle())
    {
        let model = random::model(seed, false);
        let simplified = simplify(&model, keep, true, &Control::new()).unwrap().unwrap();
        let (found, expected) = (solutions(&model, &simplified), random::solutions(&model));
        let sign = model.objective().map_or(1, |objective| objective.sign());
        let best = |solutions: &Solutions| solutions.values().map(|value| sign * value.unwrap_or(0)).min();
        assert_eq!(best(&found), best(&expected), "seed {seed}");
        assert!(keep == Keep::Optimum || found == expected, "seed {seed}");
    }
}

#[test]
fn narrowing_keeps_the_solutions_between_its_bounds() {
    for seed in random::seeds(300) {
        let model = random::model(seed, false);
        let expected = random::solutions(&model);
        let (Some(objective), Some(&Some(value))) = (model.objective(), expected.values().next()) else {
            continue;
        };
        let cost = objective.sign() * value;
        let narrowed = narrowed(
            &model,
            objective.cost().unwrap().bounds(&model.variables).unwrap().0,
            Some(cost),
            &Control::new(),
        );
        let mut found = Solutions::new();
        for assignment in lower::assignments(&narrowed.unwrap(), Encoding::new(), Destination::Solver) {
            check_model(&model, assignment.clone()).unwrap();
            random::record(&mut found, &model, &assignment);
        }
        let within = |solutions: Solutions| {
            solutions.into_iter().filter(|(_, own)| objective.sign() * own.unwrap() <= cost).collect_vec()
        };
        assert_eq!(within(found), within(expected), "seed {seed}");
    }
}

fn simplified(source: &str) -> (Model, Vec<Rule>) {
    let instance = Instance::new(Program::parse("test.qc", source).unwrap(), Data::new()).unwrap();
    let ground = instance.ground(false, &Control::new()).unwrap().into_decomposed(&Control::new()).unwrap();
    let model = simplify(&ground, Keep::Optimum, true, &Control::new()).unwrap().unwrap().model;
    let rules = random::rules_of(&model);
    (model, rules)
}

fn ranges(model: &Model) -> Vec<(i64, i64)> {
    (0..model.variables.integers()).map(|int| model.variables.bounds(crate::model::Int(int).into())).collect()
}

#[test]
fn bounds_reach_a_fixed_point_and_domains_keep_their_holes() {
    let (model, rules) = simplified(
        "var x[1..3]: 0..9  constraint c: x[1] < x[2] and x[2] < x[3] and x[1] >= 4 and x[3] != 8",
    );
    assert_eq!(ranges(&model), [(4, 7), (5, 8), (6, 9)]);
    assert!(matches!(&rules[0], Rule::Within(_, values) if values.iter().eq([6, 7, 9])));
}

#[test]
fn copies_and_equal_sums_become_one_variable() {
    let source = "var x[1..6]: 0..50  constraint c: x[2] == x[1] + 3 and x[3] == 2 * x[2]
        and x[1] + x[4] == x[5] and x[2] + x[4] == x[6]";
    assert_eq!(ranges(&simplified(source).0).len(), 3);
}

#[test]
fn pairs_become_cliques_and_a_clique_bounds_the_objective() {
    let (model, rules) = simplified(
        "var x[1..5]: 1..9  var most: 1..9  minimize most
        constraint c: forall(i in 1..5) x[i] <= most and forall(j in 1..i - 1) x[i] != x[j]",
    );
    assert!(rules.iter().any(|rule| matches!(rule, Rule::AllDifferent(shifted) if shifted.len() == 5)));
    assert_eq!(ranges(&model)[5], (5, 9));
    let (_, rules) = simplified("var b[1..5]: bool
        constraint c: exists(i in 1..5) b[i]  constraint d: forall(i, j in 1..5 where i < j) not (b[i] and b[j])");
    assert!(
        matches!(&rules[..], [Rule::Count { lits, relation: Relation::Exactly, bound: 1 }] if lits.len() == 5)
    );
}

#[test]
fn an_objective_shows_its_terms_and_their_groups() {
    let (model, rules) = simplified(
        "var x[1..2]: 1..5  var total: 0..999  minimize total
        constraint c: total == sum(a, b in 1..5) (a * b mod 7 + 1) * (x[1] == a and x[2] == b)",
    );
    assert_eq!(model.objective().unwrap().terms.len(), 25);
    assert!(rules.iter().any(|rule| matches!(rule, Rule::Count { lits, bound: 1, .. } if lits.len() == 25)));
}

#[test]
fn permutations_become_a_board() {
    let (model, rules) = simplified(
        "var x[1..6]: 1..6
        constraint c: all_different(r in 1..6) x[r]  constraint d: all_different(r in 1..6) x[r] + r",
    );
    assert!(model.is_propositional());
    assert_eq!((model.variables.booleans(), rules.len()), (36, 6 + 6 + 9));
}

#[test]
fn full_bins_add_up_to_a_bound_on_their_number() {
    let (_, rules) = simplified(
        "var x[1..7, 1..6]: bool  var used[1..6]: bool
        constraint placed: forall(i in 1..7) sum(b in 1..6) x[i, b] == 1
        constraint fits: forall(b in 1..6) sum(i in 1..7) (i + 1) * x[i, b] <= 16 * used[b]",
    );
    // The items weigh 35, so three bins are used.
    assert!(
        matches!(rules.last(), Some(Rule::Count { lits, bound: 3, .. }) if lits.len() == 6),
        "{:?}",
        rules.last()
    );
}

#[test]
fn a_total_holds_when_the_rounds_run_out() {
    // One link of the chain is found in each round, and the last leaves `x` with atoms for other values than its own.
    let source = "var y[1..7]: 1..5  var x: 1..6  var a: 0..9  var b: 0..9
        constraint s: y[1] == 2 or y[1] == 3 or y[1] == 4
        constraint t: forall(i in 2..7) y[i] == 2 or y[i] == 3 or y[i] == 4 or y[i - 1] == 1
        constraint u: x == 3 or x >= 5 or y[7] == 1
        constraint c: 2 * (x == 1) + (x == 2) + (x == 3) + a - b <= 0
        constraint c: (x == 1) + 2 * (x == 2) + 2 * (x == 3) - a + b <= 0";
    assert!(!simplified(source).1.contains(&Rule::Clause(Vec::new())));
}

#[test]
fn chains_of_definitions_stay_short() {
    let mentions = |source| simplified(source).0.mentions().unwrap();
    let recurrence = "var p[0..50]: -2000..2000  var a[2..50]: -1..1  maximize p[50]
        constraint c: forall(t in 2..50) p[t] == 2 * p[t - 1] - p[t - 2] + a[t]";
    assert!(mentions(recurrence) < 400);
    let running_total = "var x[1..2000]: bool  var s[0..2000]: 0..1000  maximize s[2000]
        constraint c: forall(i in 1..2000) s[i] == s[i - 1] + (1 + i mod 7) * x[i]";
    assert!(mentions(running_total) < 10_000);
    let copies = "var x[1..30000]: 0..9  constraint c: forall(i in 1..29999) x[30001 - i] == x[30000 - i]";
    assert_eq!(mentions(copies), 0);
}
