//! Random constraints, each with a meaning that owes nothing to the solver.

use itertools::Itertools;
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::{Bound, Shifted, Signed, Solver, Task};

/// By variable number.
pub type Values = [i64];
pub type Meaning = Box<dyn Fn(&Values) -> bool>;
pub const KINDS: usize = 13;

pub fn value(values: &Values, term: impl Into<Shifted>) -> i64 {
    let Shifted { of, offset } = term.into();
    of.sign() * values[of.variable()] + offset
}

pub fn holds(values: &Values, bound: Bound) -> bool {
    value(values, bound.of) >= bound.least
}

pub struct Maker {
    pub solver: Solver,
    pub random: Xoshiro256PlusPlus,
    /// Those that the brute force runs through, with their ranges.
    pub variables: Vec<(Signed, i64, i64)>,
    /// The Booleans for `x = v`.
    pub equalities: Vec<(Bound, Shifted, i64)>,
}

impl Maker {
    fn number(&mut self, min: i64, max: i64) -> i64 {
        self.random.random_range(min..=max)
    }

    fn some<T>(&mut self, min: i64, max: i64, mut make: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..self.number(min, max)).map(|_| make(self)).collect()
    }

    fn term(&mut self) -> Shifted {
        let of = self.variables.choose(&mut self.random).unwrap().0;
        (if self.number(0, 3) == 0 { -of } else { of }) + self.number(-1, 1)
    }

    /// A constant, or a variable that is shifted so as not to be negative.
    fn amount(&mut self) -> Shifted {
        let (of, min, _) = *self.variables.choose(&mut self.random).unwrap();
        if self.number(0, 3) == 0 { of + (self.number(0, 1) - min) } else { Signed::ZERO + self.number(1, 3) }
    }

    fn equals(&mut self, term: Shifted, value: i64) -> Bound {
        let is_new = self.solver.trail().variables();
        let bound = self.solver.equals(term, value);
        if bound.of.variable() >= is_new {
            self.equalities.push((bound, term, value));
        }
        bound
    }

    pub fn bound(&mut self) -> Bound {
        let (of, min, max) = *self.variables.choose(&mut self.random).unwrap();
        let value = self.number(min + 1, max);
        let bound = if self.number(0, 2) == 0 { self.equals(of.into(), value) } else { of.at_least(value) };
        if self.random.random() { bound } else { !bound }
    }

    fn condition(&mut self) -> Bound {
        if self.number(0, 2) == 0 { self.bound() } else { Bound::TRUE }
    }

    fn tasks(&mut self) -> Vec<Task> {
        let starts =
            self.variables.clone().into_iter().filter(|start| start.2 - start.1 > 1).take(5).collect_vec();
        let task = |(of, ..): (Signed, i64, i64)| Task {
            start: of + self.number(-2, 3),
            duration: self.amount(),
            demand: self.amount(),
            is_present: self.condition(),
        };
        starts.into_iter().map(task).collect()
    }

    /// Posts a constraint.
    pub fn post(&mut self, kind: usize) -> Meaning {
        match kind {
            0 => {
                let bounds = self.some(2, 5, Self::bound);
                self.solver.clause(&bounds);
                Box::new(move |values| bounds.iter().any(|&bound| holds(values, bound)))
            }
            1 => {
                let bounds = self.some(2, 6, Self::bound);
                self.solver.at_most_one(&bounds);
                Box::new(move |values| bounds.iter().filter(|&&bound| holds(values, bound)).count() <= 1)
            }
            2 | 3 => {
                let (most_terms, factor) = if kind == 2 { (3, 1) } else { (7, 4) };
                let terms =
                    self.some(2, most_terms, |maker| (maker.number(-factor, factor), maker.term().of));
                let (most, when) = (self.number(-2, 4), self.condition());
                self.solver.inequality(&terms, most, when);
                Box::new(move |values| {
                    !holds(values, when)
                        || terms.iter().map(|term| term.0 * value(values, term.1)).sum::<i64>() <= most
                })
            }
            4 => {
                let (result, items) = (self.term(), self.some(1, 4, Self::term));
                self.solver.maximum(result, &items);
                Box::new(move |values| {
                    items.iter().map(|&item| value(values, item)).max() == Some(value(values, result))
                })
            }
            5 => {
                let (result, cases) = (self.term(), self.some(2, 4, |maker| (maker.bound(), maker.term())));
                self.solver.element(result, &cases);
                Box::new(move |values| {
                    let taken = cases.iter().filter(|case| holds(values, case.0));
                    taken.map(|case| value(values, case.1)).all_equal_value().ok()
                        == Some(value(values, result))
                })
            }
            6 => {
                let (result, index) = (self.term(), self.term());
                let cases = (-3..6).map(|key| (self.number(-1, 4), self.equals(index, key))).collect_vec();
                self.solver.selection(result, &cases);
                self.equals(result, 1);
                self.solver.link_selections();
                Box::new(move |values| {
                    cases.iter().any(|case| holds(values, case.1) && case.0 == value(values, result))
                })
            }
            7 => {
                let [z, x, y] = [(); 3].map(|()| self.term());
                self.solver.product(z, [x, y]);
                Box::new(move |values| value(values, x) * value(values, y) == value(values, z))
            }
            8 => {
                let terms = self.some(3, 6, Self::term);
                self.solver.hall_intervals(&terms, false);
                Box::new(move |values| terms.iter().map(|&term| value(values, term)).all_unique())
            }
            9 => {
                let (tasks, capacity) = (self.tasks(), self.amount());
                let capacity = capacity.of + (capacity.offset + self.number(0, 2));
                self.solver.cumulative(&tasks, capacity);
                Box::new(move |values| {
                    peak(values, &tasks, |task| value(values, task.demand)) <= value(values, capacity)
                })
            }
            10 => {
                let (mut tasks, has_orders) = (self.tasks(), self.random.random());
                for task in tasks.iter_mut().filter(|task| has_orders && task.duration.of != Signed::ZERO) {
                    task.duration.offset += 1;
                }
                self.solver.disjunctive(&tasks, has_orders);
                Box::new(move |values| peak(values, &tasks, |_| 1) <= 1)
            }
            11 => {
                let (of, step) = (self.term().of, self.number(2, 4));
                let gaps = (-25 / step..self.number(0, 25))
                    .map(|at| (step * at, step * at + self.number(0, step - 2)))
                    .collect_vec();
                self.solver.gaps(of, gaps.clone());
                Box::new(move |values| gaps.iter().all(|gap| !(gap.0..=gap.1).contains(&value(values, of))))
            }
            _ => self.circuit(),
        }
    }

    fn circuit(&mut self) -> Meaning {
        let wide = self.variables.iter().filter(|next| next.2 - next.1 > 1);
        let successors = wide.map(|&(of, min, _)| of + -min).collect_vec();
        let (nodes, may_skip) = (successors.len(), self.random.random());
        let pairs =
            (0..nodes as u32).cartesian_product(0..nodes as u32).filter(|(from, to)| may_skip || from != to);
        let arcs = pairs
            .map(|(from, to)| (from, to, self.equals(successors[from as usize], to.into())))
            .collect_vec();
        for node in 0..nodes as u32 {
            self.solver.clause(&arcs.iter().filter(|arc| arc.0 == node).map(|arc| arc.2).collect_vec());
            self.solver.at_most_one(&arcs.iter().filter(|arc| arc.1 == node).map(|arc| arc.2).collect_vec());
        }
        self.solver.circuit(nodes, arcs);
        Box::new(move |values| {
            let next = successors.iter().map(|&next| value(values, next) as usize).collect_vec();
            let moving = (0..nodes).filter(|&node| next[node] != node).collect_vec();
            let tour =
                |&start: &usize| std::iter::successors(Some(start), |&node| Some(next[node])).take(nodes);
            next.iter().copied().sorted().eq(0..nodes)
                && (may_skip || moving.len() == nodes)
                && moving.first().is_none_or(|start| tour(start).unique().count() == moving.len())
        })
    }
}

fn peak(values: &Values, tasks: &[Task], demand: impl Fn(&Task) -> i64) -> i64 {
    let runs = |task: &Task, time: i64| {
        holds(values, task.is_present)
            && (0..value(values, task.duration)).contains(&(time - value(values, task.start)))
    };
    let load = |time| tasks.iter().filter(|task| runs(task, time)).map(&demand).sum();
    tasks.iter().map(|task| load(value(values, task.start))).max().unwrap_or(0)
}
