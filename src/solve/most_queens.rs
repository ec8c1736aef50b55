//! As many queens as fit, by backtracking: fill every row, else all but one, and so on.

use std::ops::ControlFlow;

use itertools::Itertools;

use super::{Options, direct};
use crate::board::{Line, Problem};
use crate::check::{Answer, Outcome, Solution};
use crate::error::Result;
use crate::model::{Lit, Model};
use crate::queens::Reduced;
use crate::search::backtrack::Backtrack;

pub(super) fn backtrack(problem: &Problem, options: &Options) -> Result<Answer> {
    let reduced = match Reduced::new(problem)? {
        Ok(reduced) => reduced,
        Err(contradiction) => return Ok(direct::refuted(problem, &contradiction)),
    };
    for empty_rows in 0..=reduced.rows.len() {
        if let Some(on) = Backtrack::for_model(&leaving(&reduced, empty_rows)?)?.find(&options.run())? {
            return Ok(options.says(Outcome::Optimal(solution(problem, &reduced, &on)?)));
        }
    }
    Ok(options.says(Outcome::Infeasible))
}

/// Calls `each` with every placement of exactly `queens`.
pub(super) fn for_each(
    problem: &Problem,
    queens: usize,
    options: &Options,
    each: &mut dyn FnMut(Result<Solution>) -> ControlFlow<()>,
) -> Result<()> {
    let Ok(reduced) = Reduced::new(problem)? else { return Ok(()) };
    let search = Backtrack::for_model(&leaving(&reduced, problem.n() as usize - queens)?)?;
    Ok(search.for_each(&options.run(), &mut |on| each(solution(problem, &reduced, on)))?)
}

fn solution(problem: &Problem, reduced: &Reduced, on: &[u32]) -> Result<Solution> {
    let squares =
        on.iter().map(|&variable| variable as usize).filter(|&variable| variable < reduced.squares.len());
    direct::checked(problem, reduced.placement(squares)?)
}

/// Each row takes a queen or one of `empty_rows` tokens. The tokens go to rows in order, so that a
/// placement has one assignment.
fn leaving(reduced: &Reduced, empty_rows: usize) -> Result<Model> {
    let mut model = Model::new();
    let rows = reduced.rows.len();
    let squares = model.booleans("square", reduced.squares.len() as u32)?;
    let tokens = model.booleans("token", (empty_rows * rows) as u32)?;
    let token = |number: usize| &tokens[number * rows..][..rows];

    let mut lines = reduced
        .squares
        .iter()
        .zip(squares)
        .flat_map(|(&square, lit)| Line::through(square).map(|line| (line, lit)))
        .into_group_map();
    for (position, &row) in reduced.rows.iter().enumerate() {
        let mut choices: Vec<Lit> = lines.remove(&Line::Row(row)).unwrap_or_default();
        choices.extend((0..empty_rows).map(|number| token(number)[position]));
        model.exactly("row", &choices, 1)?;
    }
    for (_, lits) in lines.into_iter().sorted() {
        model.at_most("line", &lits, 1)?;
    }
    for number in 0..empty_rows {
        model.exactly("token", token(number), 1)?;
        for position in (0..rows).filter(|_| number > 0) {
            model.at_most(
                "order",
                &[&token(number - 1)[position..], &token(number)[..=position]].concat(),
                1,
            )?;
        }
    }
    Ok(model)
}
