//! Unsigned binary numbers: adders and comparators, with constants folded and equal gates shared.
//!
//! Sums are compressed column by column, after Warners, "A linear-time transformation of linear inequalities
//! into conjunctive normal form" (1998). The full adder is the one of Brain, Hadarean, Kroening and Martins,
//! "Automatic generation of propagation complete SAT encodings" (2016).

use std::collections::VecDeque;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Formula, Meaning};
use crate::error::Result;
use crate::model::Bit;

/// Bits from the lowest up. Those past the end are 0.
pub(crate) type Word = Vec<Bit>;

#[derive(Debug, Default)]
pub(crate) struct Adders {
    /// The sum and the carry of each three inputs.
    built: FxHashMap<[Bit; 3], [Bit; 2]>,
}

/// The number of bits that `number` needs.
pub(crate) fn width(number: u128) -> usize {
    (u128::BITS - number.leading_zeros()) as usize
}

pub(crate) fn constant(number: u128) -> Word {
    (0..width(number)).map(|place| Bit::Constant(number >> place & 1 == 1)).collect()
}

impl Adders {
    /// The sum of each factor times its word, which is known to be at most `max`.
    pub fn sum(&mut self, formula: &mut dyn Formula, terms: &[(u128, Word)], max: u128) -> Result<Word> {
        let mut columns = vec![VecDeque::new(); width(max)];
        for (factor, word) in terms {
            for shift in (0..width(*factor)).filter(|shift| factor >> shift & 1 == 1) {
                for (place, &bit) in word.iter().enumerate() {
                    enter(formula, &mut columns, shift + place, bit)?;
                }
            }
        }
        for place in 0..columns.len() {
            while columns[place].len() > 1 {
                let inputs = [(); 3].map(|()| columns[place].pop_front().unwrap_or(Bit::FALSE));
                let [sum, carry] = self.add(formula, inputs)?;
                enter(formula, &mut columns, place, sum)?;
                enter(formula, &mut columns, place + 1, carry)?;
            }
        }
        Ok(columns.iter().map(|column| column.front().copied().unwrap_or(Bit::FALSE)).collect())
    }

    fn add(&mut self, formula: &mut dyn Formula, mut inputs: [Bit; 3]) -> Result<[Bit; 2]> {
        inputs.sort_unstable();
        let [a, b, c] = inputs;
        let rotations = [[a, b, c], [b, c, a], [c, a, b]];
        if let Some(&[x, y, z]) = rotations.iter().find(|&&[x, y, _]| x == y || x == !y) {
            return Ok(if x == y { [z, x] } else { [!z, z] });
        }
        if a == Bit::TRUE {
            return Ok(self.add(formula, inputs.map(|bit| !bit))?.map(|bit| !bit));
        }
        if let Some(&outputs) = self.built.get(&inputs) {
            return Ok(outputs);
        }
        let [sum, carry] = ["the sum bit of an adder", "the carry of an adder"]
            .map(|noun| Bit::Lit(formula.fresh_for(Meaning::Part(noun))));
        if a == Bit::FALSE {
            formula.define_all(carry, &[b, c])?;
            let clauses = [[!carry, !sum, a], [carry, sum, !b], [carry, sum, !c], [b, c, !sum]];
            clauses.iter().try_for_each(|clause| formula.require_any(clause))?;
        } else {
            // The adder is its own dual, so each clause holds with all its literals negated too.
            for keep in [true, false] {
                for [x, y, z] in rotations {
                    formula.require_any(&[!x, !y, carry].map(|bit| bit.signed(keep)))?;
                    formula.require_any(&[!carry, !sum, z].map(|bit| bit.signed(keep)))?;
                }
                formula.require_any(&[!a, !b, !c, sum].map(|bit| bit.signed(keep)))?;
            }
        }
        self.built.insert(inputs, [sum, carry]);
        Ok([sum, carry])
    }
}

/// A bit past the last column would make the sum too large, so it is 0.
fn enter(formula: &mut dyn Formula, columns: &mut [VecDeque<Bit>], place: usize, bit: Bit) -> Result<()> {
    match columns.get_mut(place) {
        Some(column) => column.extend((bit != Bit::FALSE).then_some(bit)),
        None => formula.require_any(&[!bit])?,
    }
    Ok(())
}

/// The bits of both words at each place, from the highest down.
fn places(left: &[Bit], right: &[Bit]) -> impl Iterator<Item = (Bit, Bit)> {
    left.iter().copied().zip_longest(right.iter().copied()).map(|pair| pair.or(Bit::FALSE, Bit::FALSE)).rev()
}

/// Requires `left <= right` `when` a bit is true. Against a constant it makes no new variable.
pub(crate) fn require_at_most(
    formula: &mut dyn Formula,
    left: &[Bit],
    right: &[Bit],
    when: Bit,
) -> Result<()> {
    // One of these is true if the higher places have settled the matter.
    let mut settled = vec![!when];
    let mut places = places(left, right).filter(|(own, other)| own != other).peekable();
    while let Some((own, other)) = places.next() {
        formula.require_any(&[&settled[..], &[!own, other]].concat())?;
        match (own, other) {
            (Bit::Constant(false), Bit::Constant(true)) => break,
            (Bit::Constant(true), _) | (_, Bit::Constant(false)) => {}
            (Bit::Constant(false), _) => settled.push(other),
            (_, Bit::Constant(true)) => settled.push(!own),
            _ if places.peek().is_none() => {}
            _ => {
                let tied =
                    Bit::Lit(formula.fresh_for(Meaning::Part("a tie in the higher bits of a comparison")));
                formula.require_any(&[&settled[..], &[!own, tied]].concat())?;
                formula.require_any(&[&settled[..], &[other, tied]].concat())?;
                settled = vec![!tied];
            }
        }
    }
    Ok(())
}

pub(crate) fn require_equal(formula: &mut dyn Formula, left: &[Bit], right: &[Bit], when: Bit) -> Result<()> {
    places(left, right).try_for_each(|(own, other)| formula.require_same(own, other, when))
}
