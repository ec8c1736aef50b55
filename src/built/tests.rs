//! Random expressions against brute force, and the ways in which a model can be misused.

use itertools::{Itertools, iproduct};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Rng;

use crate::check::check_built;
use crate::model::Assignment;
use crate::{Condition, Export, Expr, Format, Int, Lit, Model, Options, Solver, count, solve};

const SPARSE: [i64; 3] = [-1, 1, 4];

/// An expression, with its value at each point.
type Number = (Expr, Vec<Option<i64>>);
type Truth = (Condition, Vec<bool>);

struct Draft {
    rng: Rng,
    lit: Lit,
    ints: [Int; 3],
    /// Every assignment: the integers, then the literal.
    points: Vec<[i64; 4]>,
}

impl Draft {
    fn new(seed: u64) -> (Self, Model) {
        let mut model = Model::new();
        let lit = model.boolean("b").unwrap();
        let ints = [model.integer("x", 0..=2), model.integer("y", -2..=2), model.integer_among("z", SPARSE)];
        let points = iproduct!(0..=2, -2..=2, SPARSE, 0..=1).map(<[i64; 4]>::from).collect();
        (Self { rng: Rng::seed_from_u64(seed), lit, ints: ints.map(Result::unwrap), points }, model)
    }

    fn each<T>(&self, value: impl Fn(usize) -> T) -> Vec<T> {
        (0..self.points.len()).map(value).collect()
    }

    /// Some expressions, with their values at each point if they all have one.
    fn numbers(&mut self, count: usize, depth: u32) -> (Vec<Expr>, Vec<Option<Vec<i64>>>) {
        let (exprs, values): (_, Vec<_>) = (0..count).map(|_| self.number(depth)).unzip();
        (exprs, self.each(|at| values.iter().map(|values| values[at]).collect()))
    }

    fn number(&mut self, depth: u32) -> Number {
        if depth == 0 || self.rng.random_bool(0.3) {
            let constant = self.rng.random_range(-1..=3);
            return match self.rng.random_range(0..5) {
                which @ ..3 => (self.ints[which].into(), self.each(|at| Some(self.points[at][which]))),
                3 => ((!self.lit).into(), self.each(|at| Some(1 - self.points[at][3]))),
                _ => (constant.into(), self.each(|_| Some(constant))),
            };
        }
        let ((a, left), (b, right)) = (self.number(depth - 1), self.number(depth - 1));
        type Operation = fn(i64, i64) -> Option<i64>;
        let (expr, apply): (Expr, Operation) = match self.rng.random_range(0..14) {
            0 => (a + b, i64::checked_add),
            1 => (a - b, i64::checked_sub),
            2 => (a * b, i64::checked_mul),
            3 => (a / b, i64::checked_div),
            4 => (a % b, i64::checked_rem),
            5 => (a.div_euclid(b), i64::checked_div_euclid),
            6 => (a.rem_euclid(b), i64::checked_rem_euclid),
            7 => (Expr::min_of([a, b]), |a, b| Some(a.min(b))),
            8 => (Expr::max_of([a, b, 1.into()]), |a, b| Some(a.max(b).max(1))),
            9 => ((a - b).abs(), |a, b| Some((a - b).abs())),
            10 => ([&a, &b, &(3 * &a)].into_iter().sum::<Expr>() + -b, |a, _| Some(4 * a)),
            11 => {
                let (test, holds) = self.truth(depth - 1);
                return (
                    Expr::if_then_else(test, a, b),
                    self.each(|at| if holds[at] { left[at] } else { right[at] }),
                );
            }
            12 => {
                let (index, indices) = self.number(depth - 1);
                let item =
                    |at: usize| *[left[at], Some(2), right[at]].get(usize::try_from(indices[at]?).ok()?)?;
                return (Expr::element([a, 2.into(), b], index), self.each(item));
            }
            _ => {
                let (test, holds) = self.truth(depth - 1);
                return (test.into(), self.each(|at| Some(holds[at].into())));
            }
        };
        (expr, self.each(|at| apply(left[at]?, right[at]?)))
    }

    fn truth(&mut self, depth: u32) -> Truth {
        match self.rng.random_range(0..if depth == 0 { 2 } else { 4 }) {
            0 => self.comparison(depth),
            1 => self.global(depth.min(1)),
            _ => {
                let ((a, left), (b, right)) = (self.truth(depth - 1), self.truth(depth - 1));
                let (condition, apply): (_, fn(bool, bool, bool) -> bool) = match self.rng.random_range(0..6)
                {
                    0 => (a & b, |a, b, _| a && b),
                    1 => (a | b, |a, b, _| a || b),
                    2 => (a.implies(b), |a, b, _| !a || b),
                    3 => (a.iff(b), |a, b, _| a == b),
                    4 => (self.lit.iff(!a), |a, _, lit| lit != a),
                    _ => (!Condition::any([a, self.lit & b]), |a, b, lit| !(a || lit && b)),
                };
                (condition, self.each(|at| apply(left[at], right[at], self.points[at][3] == 1)))
            }
        }
    }

    fn comparison(&mut self, depth: u32) -> Truth {
        let (exprs, values) = self.numbers(2, depth);
        let (a, b) = (&exprs[0], &exprs[1]);
        let (condition, test): (_, fn(&i64, &i64) -> bool) = match self.rng.random_range(0..7) {
            0 => (a.equals(b), i64::eq),
            1 => (a.differs_from(b), i64::ne),
            2 => (a.less_than(b), i64::lt),
            3 => (a.at_most(b), i64::le),
            4 => (a.greater_than(b), i64::gt),
            5 => (a.at_least(b), i64::ge),
            _ => ((a + b).one_of([0, 1, 3]), |a, b| matches!(a + b, 0 | 1 | 3)),
        };
        (condition, self.each(|at| values[at].as_ref().is_some_and(|pair| test(&pair[0], &pair[1]))))
    }

    fn global(&mut self, depth: u32) -> Truth {
        fn load(tasks: [(i64, i64, i64); 2], time: i64) -> i64 {
            tasks.iter().filter(|task| task.0 <= time && time < task.0 + task.1).map(|task| task.2).sum()
        }
        let (exprs, values) = self.numbers(4, depth);
        let (e, one) = (&exprs, &Expr::from(1));
        let (condition, used, test): (_, _, fn(&[i64]) -> bool) = match self.rng.random_range(0..15) {
            0 => (Condition::all_different(&e[..3]), 3, |v| v[0] != v[1] && v[0] != v[2] && v[1] != v[2]),
            1 => (Condition::circuit(&e[..3]), 3, |v| matches!(v[..3], [1, 2, 0] | [2, 0, 1])),
            2 => (Condition::circuit(&e[..2]), 2, |v| v[..2] == [1, 0]),
            3 => (Condition::cumulative([(&e[0], &e[1], one), (one, one, &e[2])], &e[3]), 4, |v| {
                v[1] >= 0
                    && v[2] >= 0
                    && (-50..50).all(|time| load([(v[0], v[1], 1), (1, 1, v[2])], time) <= v[3])
            }),
            4 => (Condition::disjunctive([(&e[0], &e[1]), (&e[2], &e[3])]), 4, |v| {
                v[1].min(v[3]) == 0 || v[1].min(v[3]) > 0 && (v[0] + v[1] <= v[2] || v[2] + v[3] <= v[0])
            }),
            5 => (Condition::inverse(&e[..2], &e[2..]), 4, |v| matches!(v, [0, 1, 0, 1] | [1, 0, 1, 0])),
            6 => (Condition::lex_less(&e[..2], &e[2..]), 4, |v| (v[0], v[1]) < (v[2], v[3])),
            7 => (Condition::lex_lesseq(&e[..2], &e[2..3]), 3, |v| v[0] < v[2]),
            9 => (Condition::subcircuit(&e[..3]), 3, |v| {
                v[..3].iter().all_unique() && v[..3].iter().all(|next| (0..3).contains(next))
            }),
            10 => (Condition::bin_packing([(&e[0], 1), (&e[1], 2)], &e[2..]), 4, |v| {
                let fits = |bin| i64::from(v[0] == bin) + 2 * i64::from(v[1] == bin) <= v[2 + bin as usize];
                matches!(v[..2], [0 | 1, 0 | 1]) && fits(0) && fits(1)
            }),
            11 => (Condition::cardinality(&e[..2], [(1, &e[2]), (0, &e[3])]), 4, |v| {
                [(1, v[2]), (0, v[3])]
                    .iter()
                    .all(|&(value, count)| i64::from(v[0] == value) + i64::from(v[1] == value) == count)
            }),
            12 => (Condition::no_overlap([(&e[0], &e[1], 2, 1), (&e[2], &e[3], 1, 1)]), 4, |v| {
                v[1] != v[3] || !(v[0]..v[0] + 2).contains(&v[2])
            }),
            13 => {
                let arcs = [(0, 1), (1, 0), (1, 1), (1, 0)].into_iter().zip(e);
                (Condition::routes(arcs.map(|((from, to), e)| (from, to, e.at_least(1)))), 0, |v| {
                    let taken = [0, 1, 2, 3].map(|arc| v[arc] >= 1);
                    matches!(
                        taken,
                        [true, true, false, false] | [true, false, false, true] | [false, false, true, false]
                    )
                })
            }
            // Words of 0 and 1 whose last letter but one is 1.
            8 => {
                let steps = [(0, 0, 0), (0, 1, 0), (0, 1, 1), (1, 0, 2), (1, 1, 2)];
                (Condition::regular(&e[..3], steps, 0, [2]), 3, |v| matches!(v[..3], [0 | 1, 1, 0 | 1]))
            }
            _ => (Condition::table(&e[..3], [[0, 1, 1], [1, 1, 0], [2, 0, 1], [1, 1, 1]]), 3, |v| {
                matches!(v[..3], [0, 1, 1] | [1, 1, 0 | 1] | [2, 0, 1])
            }),
        };
        // The expressions that it does not use must have values too.
        let rest = Condition::all(e[used..].iter().map(|expr| expr.equals(expr)));
        (condition & rest, self.each(|at| values[at].as_deref().is_some_and(test)))
    }
}

#[test]
fn conditions_have_the_solutions_of_brute_force() {
    for seed in 0..400 {
        let (mut draft, mut model) = Draft::new(seed);
        let (condition, holds) = draft.truth(seed as u32 % 4);
        model.require("drawn", condition).unwrap();
        for (point, &holds) in draft.points.iter().zip(&holds) {
            let assignment = Assignment { booleans: vec![point[3] == 1], integers: point[..3].to_vec() };
            assert_eq!(check_built(&model, assignment).is_ok(), holds, "seed {seed} at {point:?}");
        }
        let counted = count(&model, &Options::new().solver(Solver::Cadical));
        let expected = holds.iter().filter(|&&holds| holds).count() as u128;
        assert_eq!(
            counted.map(|count| count.exact()).map_err(|error| error.to_string()),
            Ok(Some(expected)),
            "seed {seed}"
        );
    }
}

#[test]
fn objectives_have_the_optimum_of_brute_force() {
    for seed in 0..150 {
        let (mut draft, mut model) = Draft::new(seed);
        let ((condition, holds), (goal, values)) = (draft.comparison(1), draft.number(2));
        let reached = values.iter().zip(holds).filter_map(|(value, holds)| value.filter(|_| holds));
        model.require("drawn", condition).unwrap();
        model.minimize_expr(draft.lit).unwrap();
        let expected = match seed % 2 {
            0 => model.minimize_expr(&goal).map(|()| reached.min()),
            _ => model.maximize_expr(&goal).map(|()| reached.max()),
        };
        let solver = *[Solver::Auto, Solver::Varisat, Solver::Microlp].choose(&mut draft.rng).unwrap();
        let answer = solve(&model, &Options::new().solver(solver)).unwrap();
        let found = answer.solution().map(|best| (best.objective(), best.evaluate(&goal)));
        assert_eq!(found, expected.unwrap().map(|best| (Some(best), Some(best))), "seed {seed}, {solver}");
    }
}

#[test]
fn soft_constraints_and_objectives_rank_as_in_brute_force() {
    for seed in 0..60 {
        let (mut draft, mut model) = Draft::new(seed);
        let ((one, ones), (other, others)) = (draft.comparison(1), draft.comparison(0));
        let ((first, firsts), (second, seconds)) = (draft.number(1), draft.number(1));
        model.prefer("wish", one, 2).and(model.prefer("wish", other, 3)).unwrap();
        model.maximize_expr(first).and(model.then_minimize(second)).unwrap();
        model.prefer("whim", draft.lit, 9).and(model.remove("whim")).unwrap();
        model.hint([(!draft.lit, 1)]).unwrap();
        let cost = |at: usize| 2 * i64::from(!ones[at]) + 3 * i64::from(!others[at]);
        let best = draft.each(|at| Some((cost(at), -firsts[at]?, seconds[at]?))).into_iter().flatten().min();
        let answer = solve(&model, &Options::new()).unwrap();
        let expected = best.map(|(cost, first, second)| [cost, -first, second].map(Into::into).to_vec());
        assert_eq!(answer.solution().map(|found| found.objectives()), expected, "seed {seed}");
    }
}

#[test]
fn a_variable_belongs_to_its_model_and_to_later_clones() {
    let (mut model, mut twin) = (Model::new(), Model::new());
    let (shared, foreign) = (model.boolean("x").unwrap(), twin.boolean("x").unwrap());
    let mut clone = model.clone();
    let (own, cloned) = (model.integer("k", 3..=3).unwrap(), clone.integer("k", 3..=3).unwrap());
    clone.require("both", shared & cloned.equals(3)).unwrap();
    model.require("on", shared).unwrap();
    let refusals = [
        model.require("c", shared | !foreign),
        model.require("c", Condition::all_different([own, cloned])),
        model.require("c", (own + cloned).at_most(9)),
        clone.maximize_expr(2 * own),
    ];
    assert!(refusals.into_iter().all(|refusal| refusal.unwrap_err().to_string().contains("another model")));
    let answer = solve(&model, &Options::new()).unwrap();
    let found = answer.solution().unwrap();
    assert_eq!([found.value(shared), found.value(own), found.evaluate(own - shared)], [1, 3, 2].map(Some));
    assert_eq!([found.value(foreign), found.value(cloned), found.evaluate(own + cloned)], [None; 3]);
}

#[test]
fn literals_keep_their_numbers_beside_expressions() {
    let mut model = Model::new();
    let k = model.integer("k", 0..=5).unwrap();
    let first = model.boolean("first").unwrap();
    model.require("tied", first.iff((k * k).one_of([1, 9]))).unwrap();
    let (helper, later) = (model.helper().unwrap(), model.booleans("later", 2).unwrap());
    let clause = [first, !helper, later[1]];
    model.require("marked", Condition::any(clause)).unwrap();
    let mut text = Vec::new();
    Export::new(Format::Dimacs).write(&model, &mut text).unwrap();
    assert_eq!(clause.map(Lit::to_dimacs), [1, -2, 4]);
    assert!(String::from_utf8(text).unwrap().lines().contains(&"1 -2 4 0"));
}

#[test]
fn deep_and_shared_expressions_neither_recurse_nor_explode() {
    let mut model = Model::new();
    let (x, lits) = (model.integer("x", 0..=3).unwrap(), model.booleans("b", 2).unwrap());
    let (mut deep, mut doubled, mut nested) = (Expr::from(x), Expr::from(x), x.at_least(1));
    for _ in 0..30_000 {
        deep = 1 + &deep;
    }
    for _ in 0..40 {
        doubled = &doubled + &doubled;
    }
    for _ in 0..100 {
        nested = (&nested & lits[0]) | (&nested & lits[1]);
    }
    model.require("all", deep.at_most(30_002) & doubled.differs_from(1 << 41) & nested).unwrap();
    assert_eq!(count(&model, &Options::new()).unwrap().exact(), Some(3));
}

#[test]
fn misuse_names_its_cause() {
    fn is_shareable<T: Clone + Send + Sync + std::panic::UnwindSafe>(_: &T) {}
    let mut model = Model::new();
    let x = model.integer("x", 0..=1 << 40).unwrap();
    let message = |result: crate::Result<()>| result.unwrap_err().to_string();
    assert!(message(model.require("", true)).contains("needs a name"));
    assert!(message(model.require("t", Condition::table([x, x], [[1]]))).contains("`t`: a row of its table"));
    assert!(message(model.minimize_expr(Expr::max_of(&[x][..0]))).contains("at least one item"));
    assert!(message(model.integer_among("none", []).map(drop)).contains("`none` has no value"));
    model.require("vast", (x * x).equals(4)).unwrap();
    assert!(message(solve(&model, &Options::new()).map(drop)).contains("`vast`: a product"));
    is_shareable(&model.integers("y", 1, 0..=1).unwrap()[0].abs().equals(0));
}
