//! Warners, "A linear-time transformation of linear inequalities into conjunctive normal form"
//! (1998), with the buckets of Eén and Sörensson. RustSAT's needs memory in proportion to the bound.

use std::collections::VecDeque;

use crate::encode::Formula;
use crate::error::Result;
use crate::model::Lit;

pub(super) fn encode(formula: &mut dyn Formula, terms: &[(u128, Lit)], bound: u128) -> Result<()> {
    let mut bits: Vec<Option<Lit>> = Vec::new();
    let mut bucket = VecDeque::new();
    for place in 0..u128::BITS {
        bucket.extend(terms.iter().filter(|&&(weight, _)| weight >> place & 1 == 1).map(|&(_, lit)| lit));
        let mut carries = VecDeque::new();
        while bucket.len() > 1 {
            let inputs: Vec<Lit> = bucket.drain(..bucket.len().min(3)).collect();
            let (sum, carry) = add_bits(formula, &inputs)?;
            bucket.push_back(sum);
            carries.push_back(carry);
        }
        bits.push(bucket.pop_front());
        bucket = carries;
    }
    at_most(formula, &bits, bound)
}

/// A half or full adder.
fn add_bits(formula: &mut dyn Formula, inputs: &[Lit]) -> Result<(Lit, Lit)> {
    let (sum, carry) = (formula.fresh(), formula.fresh());
    for pattern in 0..1u32 << inputs.len() {
        let chosen = |position: usize| pattern >> position & 1 == 1;
        let unless = || inputs.iter().enumerate().map(|(position, lit)| lit.signed(!chosen(position)));
        let ones = pattern.count_ones();
        formula.add(&unless().chain([sum.signed(ones % 2 == 1)]).collect::<Vec<_>>())?;
        // The carry is settled by two true inputs, or by all but one being false.
        if let 1 | 2 = ones {
            let deciding = unless().enumerate().filter(|&(position, _)| chosen(position) == (ones == 2));
            formula
                .add(&deciding.map(|(_, lit)| lit).chain([carry.signed(ones == 2)]).collect::<Vec<_>>())?;
        }
    }
    Ok((sum, carry))
}

/// The number exceeds `bound` if it has a 1 where `bound` has a 0, and every higher 1 of `bound`.
fn at_most(formula: &mut dyn Formula, bits: &[Option<Lit>], bound: u128) -> Result<()> {
    let mut clause = Vec::new();
    for (place, &bit) in bits.iter().enumerate().rev() {
        match (bit, bound >> place & 1 == 1) {
            (Some(bit), true) => clause.push(!bit),
            (Some(bit), false) => formula.add(&[&clause[..], &[!bit]].concat())?,
            (None, true) => break,
            (None, false) => {}
        }
    }
    Ok(())
}
