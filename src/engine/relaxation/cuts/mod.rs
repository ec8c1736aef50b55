//! Rows that every solution meets, and the linear program's solution does not.

mod cliques;
mod rounding;
mod subtours;

use itertools::Itertools;

use super::program::Program;
use super::row::Row;
pub(super) use cliques::Cliques;
use rounding::Rounder;
pub(super) use subtours::Tour;

/// A cut must be this far from the solution,
const EFFICACY: f64 = 1e-4;
/// and the cosine of its angle with a better one at most this.
const PARALLEL: f64 = 0.9;
/// A round adds no more terms than this, beside half as many as the rows have.
const TERMS: usize = 3_000;

/// Adds the best cuts of one round that takes about `budget`.
pub(super) fn separate(program: &mut Program, cliques: &Cliques, round: usize, budget: u64) {
    let mut cuts = Vec::new();
    cliques.separate(program, budget / 3, &mut cuts);
    Rounder::new(program).tableau_cuts(budget / 3, &mut cuts);
    for row in std::mem::take(&mut program.pool) {
        match rounding::opening_of(&row, program).filter(|_| !row.is_cut) {
            Some(_) => program.add(row),
            None => program.pool.push(row),
        }
    }
    Rounder::new(program).path_cuts(budget / 3, round, &mut cuts);
    cuts.retain(|cut| cut.terms.len() <= longest(program));
    select(program, cuts);
}

/// The most terms that a cut may have.
fn longest(program: &Program) -> usize {
    150 + program.variables.len() / 8
}

/// Long cuts slow every later pivot, so they come after short ones that are nearly as deep.
pub(super) fn select(program: &mut Program, cuts: Vec<Row>) -> bool {
    let before = program.rows.len();
    let mut room =
        TERMS + program.rows.iter().filter(|row| !row.is_cut).map(|row| row.terms.len()).sum::<usize>() / 2;
    let measured = cuts.into_iter().map(|cut| (cut.efficacy(&program.values), cut));
    let deep = measured.filter(|cut| cut.0 > EFFICACY);
    let scored = deep.map(|(efficacy, cut)| (efficacy / (10.0 + cut.terms.len() as f64).sqrt().sqrt(), cut));
    // By column, the chosen cuts that have it, with their coefficients as parts of their norms.
    let mut chosen = vec![Vec::<(usize, f64)>::new(); program.variables.len()];
    let mut cosines = Vec::new();
    for (_, cut) in scored.sorted_by(|a, b| b.0.total_cmp(&a.0)) {
        let norm = cut.norm();
        let unit = cut
            .terms
            .iter()
            .filter_map(|term| Some((program.column(term.0)?, term.1 as f64 / norm)))
            .collect_vec();
        cosines.fill(0.0f64);
        for &(column, own) in &unit {
            chosen[column].iter().for_each(|&(other, value)| cosines[other] += own * value);
            program.ticks += 10 + chosen[column].len() as u64;
        }
        if unit.len() <= room && cosines.iter().all(|cosine| cosine.abs() <= PARALLEL) {
            unit.iter().for_each(|&(column, own)| chosen[column].push((cosines.len(), own)));
            cosines.push(0.0);
            room -= unit.len();
            program.add(Row { is_cut: true, ..cut });
        }
    }
    program.rows.len() > before
}
