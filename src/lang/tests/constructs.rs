//! Holds the solvers against the source checker on random programs that are not linear.
//!
//! Their internal variables are too many to try, so a SAT or ILP solver lists the solutions.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;

use itertools::Itertools;
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::exhaustive::Search;
use super::random::{NONLINEAR, program};
use super::{checked_solutions, random_instance};
use crate::control::Control;
use crate::encode::{Card, IntEncoding, Pb};
use crate::format::Reader;
use crate::front_end::FrontEnd;
use crate::lang::Instance;
use crate::model::Takes;
use crate::present::{Findings, Report};
use crate::read::Input;
use crate::{Amo, Encoding, ErrorKind, Export, Format, Options, Solution, Solver};

struct Case {
    /// The seed and the source.
    text: String,
    instance: Instance,
    /// The objective of each solution.
    solutions: BTreeMap<Vec<i64>, Option<i64>>,
    encoding: Encoding,
}

impl Case {
    /// `None` if the program has a fixed index out of range, or the like.
    fn new(seed: u64, more: &str) -> Option<Self> {
        let source = program(&NONLINEAR, seed) + more;
        let (text, instance) = (format!("seed {seed}:\n{source}"), random_instance(&source)?);
        let model = instance
            .ground(false, &Control::new())
            .inspect_err(|error| assert_eq!(error.kind(), ErrorKind::Input, "{text}"))
            .ok()?;
        let solutions = checked_solutions(&instance, &Search::new(&model, |_| true).template());
        let random = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let encoding = Encoding::new().amo(*Amo::ALL.choose(random)?).card(*Card::ALL.choose(random)?);
        let encoding = encoding.pb(*Pb::ALL.choose(random)?).int(*IntEncoding::ALL.choose(random)?);
        // Some encodings of wide integers take minutes.
        let model = model.decomposed(Takes::NOTHING, &Control::new()).unwrap().unwrap_or(model);
        let is_wide =
            model.variables.blocks().map(|block| block.domain.bounds()).any(|(min, max)| max - min > 40);
        let encoding = if is_wide { Encoding::new() } else { encoding };
        Some(Self { text, instance, solutions, encoding })
    }

    /// The solutions, or the optimal ones.
    fn best(&self) -> BTreeSet<Vec<i64>> {
        self.solutions
            .iter()
            .max_set_by_key(|(_, objective)| **objective)
            .into_iter()
            .map(|(values, _)| values.clone())
            .collect()
    }

    fn listed(&self, options: &Options) -> crate::Result<BTreeSet<Vec<i64>>> {
        let mut found = BTreeSet::new();
        let count = crate::for_each_solution(&self.instance, options, |answer| {
            assert!(found.insert(values(answer.solution().unwrap())), "{}", self.text);
            ControlFlow::Continue(())
        })?;
        assert!(count.is_complete(), "{}", self.text);
        Ok(found)
    }

    #[track_caller]
    fn assert_solved(&self, options: &Options, most_listed: usize) {
        let (best, text) = (self.best(), format!("{}\n{options:?}", self.text));
        if best.len() <= most_listed {
            return assert_eq!(self.listed(options).expect(&text), best, "{text}");
        }
        let answer = crate::solve(&self.instance, options).expect(&text);
        assert!(best.contains(&values(answer.solution().expect(&text))), "{text}");
    }
}

fn values(solution: &Solution) -> Vec<i64> {
    solution.arrays().unwrap().iter().flat_map(|array| array.values.clone()).collect()
}

fn random_cases(usual: u64) -> impl Iterator<Item = Case> {
    (crate::model::random::seeds(usual)).filter_map(|seed| Case::new(seed, ""))
}

#[test]
fn sat_agrees_with_the_checker() {
    let mut telling = 0;
    for case in random_cases(400) {
        case.assert_solved(&Options::new().solver(Solver::Cadical).encoding(case.encoding), usize::MAX);
        telling += u64::from((1..NONLINEAR.assignments).contains(&case.solutions.len()));
    }
    assert!(telling > crate::model::random::seeds(400).count() as u64 / 3, "{telling}");
}

#[test]
fn ilp_and_the_default_agree_with_the_checker() {
    for case in random_cases(150) {
        case.assert_solved(&Options::new().solver(Solver::Microlp), 3);
        case.assert_solved(&Options::new(), 10);
    }
}

#[test]
fn an_export_decodes_to_a_solution() {
    for case in random_cases(100).filter(|case| !case.instance.has_objective()) {
        let (mut file, mut solver) = (Vec::new(), varisat::Solver::new());
        Export::new(Format::Dimacs)
            .encoding(case.encoding)
            .write(&case.instance, &mut file)
            .expect(&case.text);
        solver.add_dimacs_cnf(&file[..]).unwrap();
        assert_eq!(solver.solve().unwrap(), !case.solutions.is_empty(), "{}", case.text);
        if let Some(model) = solver.model() {
            let answer =
                format!("s SATISFIABLE\nv {} 0", model.iter().map(|lit| lit.to_dimacs()).format(" "));
            let decoded = crate::decode(&file[..], &answer).expect(&case.text);
            assert!(case.solutions.contains_key(&values(decoded.solution().unwrap())), "{}", case.text);
        }
    }
}

#[test]
#[ignore = "needs cadical, glpsol, cbc and clasp"]
fn outside_solvers_agree_with_the_checker() {
    let commands = [
        "cadical -q {cnf}",
        "glpsol --lp {lp} -w {answer}",
        "cbc {mps} solve solution {answer}",
        "clasp {opb}",
    ];
    for (case, command) in random_cases(200).zip(commands.iter().cycle()) {
        case.assert_solved(&Options::new().outside_solver(command.parse().unwrap()), 2);
    }
}

#[test]
fn a_printed_answer_is_verified() {
    for case in random_cases(60) {
        let answer = crate::solve(&case.instance, &Options::new().solver(Solver::Cadical)).expect(&case.text);
        let Some(solution) = answer.solution() else { continue };
        let json = serde_json::to_string(&Report::of_answer(&case.instance, &answer)).unwrap();
        for printed in [json, solution.to_string()] {
            let saved = Reader::new().answer(Input::text("answer", &printed)).expect(&printed);
            let findings = Findings::of_answer(&case.instance, &saved).expect(&case.text);
            assert_eq!((findings.total(), findings.objective()), (0, solution.objective()), "{}", case.text);
        }
    }
}

#[test]
fn a_symmetry_that_is_accepted_is_true() {
    let symmetry = "\nsymmetry s: b[1, 2] -> b[2, 1], b[2, 1] -> b[1, 2], x[0] -> x[2], x[2] -> x[0]";
    let (mut accepted, mut refused) = (0, 0);
    for case in (crate::model::random::seeds(200)).filter_map(|seed| Case::new(seed, symmetry)) {
        match case.listed(&Options::new().solver(Solver::Cadical).up_to_symmetry(true)) {
            Ok(leaders) => {
                let orbit =
                    |own: Vec<i64>| [[1, 0, 4, 3, 2].map(|at| own[at]).to_vec(), own].into_iter().dedup();
                let orbits = leaders.into_iter().flat_map(orbit).sorted().collect_vec();
                assert_eq!(orbits, Vec::from_iter(case.best()), "{}", case.text);
                accepted += 1;
            }
            Err(error) => {
                assert!(error.to_string().contains("not a symmetry"), "{error}\n{}", case.text);
                refused += 1;
            }
        }
    }
    assert!(accepted > 10 && refused > 10, "{accepted} accepted, {refused} refused");
}
