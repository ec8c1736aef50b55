//! Abío, Nieuwenhuis, Oliveras, Rodríguez-Carbonell and Mayer-Eichberger, "A new look at BDDs for
//! pseudo-Boolean constraints" (2012): two clauses for each node of the reduced diagram.

use itertools::Itertools;

use crate::encode::{Formula, Meaning};
use crate::error::{Error, Hint, Result};
use crate::model::Lit;

const MOST_NODES: usize = 10_000_000;

/// Whether the remaining terms exceed the room that is left.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Exceeds {
    Never,
    Always,
    If(Lit),
}

pub(super) fn encode(formula: &mut dyn Formula, terms: &[(u128, Lit)], bound: u128) -> Result<()> {
    let layers = undecided_rooms(terms, bound)?;
    let mut below: Vec<Exceeds> = Vec::new();
    for (depth, &(weight, lit)) in terms.iter().enumerate().rev() {
        let child = |room: Option<u128>| match room {
            None => Exceeds::Always,
            Some(room) => layers[depth + 1].binary_search(&room).map_or(Exceeds::Never, |at| below[at]),
        };
        let mut nodes = Vec::with_capacity(layers[depth].len());
        // Rooms that behave alike are neighbours, so one look back finds every equal node.
        let mut previous = None;
        for &room in &layers[depth] {
            let children = (child(Some(room)), child(room.checked_sub(weight)));
            let node = match previous {
                Some((same, node)) if same == children => node,
                _ => branch(formula, lit, children)?,
            };
            previous = Some((children, node));
            nodes.push(node);
        }
        below = nodes;
    }
    match below[..] {
        [Exceeds::If(root)] => formula.add(&[!root]),
        _ => Err(Error::solver("a decision diagram has no root")),
    }
}

/// Before each term and after the last, the sorted amounts of room that the rest may yet exceed.
fn undecided_rooms(terms: &[(u128, Lit)], bound: u128) -> Result<Vec<Vec<u128>>> {
    let mut rest: u128 = terms.iter().map(|&(weight, _)| weight).sum();
    let mut layers = vec![vec![bound]];
    let mut nodes = 0;
    for (depth, &(weight, _)) in terms.iter().enumerate() {
        rest -= weight;
        let taken = layers[depth].iter().filter_map(|room| room.checked_sub(weight));
        let rooms =
            taken.merge(layers[depth].iter().copied()).dedup().filter(|&room| room < rest).collect_vec();
        nodes += rooms.len();
        if nodes > MOST_NODES {
            return Err(Error::too_large(format!(
                "a BDD over {} terms is past the limit of {MOST_NODES} nodes; the adder would fit",
                terms.len()
            ))
            .with_hint(Hint::Pb("adder")));
        }
        layers.push(rooms);
    }
    Ok(layers)
}

fn branch(formula: &mut dyn Formula, lit: Lit, (without, with): (Exceeds, Exceeds)) -> Result<Exceeds> {
    if without == with {
        return Ok(with);
    }
    let node =
        formula.fresh_for(Meaning::Part("a node of the decision diagram, past which the sum is too large"));
    if let Exceeds::If(without) = without {
        formula.add(&[!without, node])?;
    }
    match with {
        Exceeds::If(with) => formula.add(&[!lit, !with, node])?,
        Exceeds::Always => formula.add(&[!lit, node])?,
        Exceeds::Never => {}
    }
    Ok(Exceeds::If(node))
}
