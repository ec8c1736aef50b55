//! A model's variables, in named blocks that map between numbers and meanings.

use std::collections::HashSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Int, Lit, Operand, Term};
use crate::error::{Error, Result};
use crate::limits;

/// The variables of a model. Booleans and integers are numbered apart, each from 0.
#[derive(Debug, Clone, Default)]
pub(crate) struct Variables {
    booleans: Vec<Block>,
    integers: Vec<Block>,
    names: HashSet<String>,
}

/// Variables with consecutive numbers, one name and one domain.
#[derive(Debug, Clone)]
pub(crate) struct Block {
    pub name: String,
    pub role: Role,
    pub domain: Domain,
    pub indices: Indices,
    pub first: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// Part of a solution: two answers differ when these do.
    Shown,
    /// Declared by the user, but no part of a solution.
    Helper,
    /// Made up by a front end.
    Internal,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Domain {
    Boolean,
    Integer { min: i64, max: i64 },
}

/// The index tuples of a block, in order. Exports store this, so its JSON must stay readable.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Indices {
    /// Every tuple within these inclusive ranges, the last index running fastest. No ranges
    /// make a single variable.
    Grid(Vec<(i64, i64)>),
    /// The squares of a board of this size, column by column.
    ByColumn(u32),
    /// The tuples laid end to end. `arity` is at least 1.
    Listed { arity: usize, tuples: Arc<Vec<i64>> },
}

impl Variables {
    /// Adds a block and returns the number of its first variable.
    pub fn declare(&mut self, name: &str, role: Role, domain: Domain, indices: Indices) -> Result<u32> {
        let (min, max) = domain.bounds();
        if min > max {
            return Err(Error::input(format!("`{name}` has the empty range {min}..{max}")));
        }
        if min < -limits::MAGNITUDE || max > limits::MAGNITUDE {
            return Err(Error::too_large(format!("the range of `{name}` is past the limit of 2^60")));
        }
        let blocks = self.blocks_of(domain);
        let first = count(blocks);
        require_variables(u64::from(first).saturating_add(indices.len()))?;
        blocks.push(Block { name: name.to_owned(), role, domain, indices, first });
        self.names.insert(name.to_owned());
        Ok(first)
    }

    pub fn is_declared(&self, name: &str) -> bool {
        self.names.contains(name)
    }

    /// One more internal Boolean.
    pub fn fresh(&mut self) -> Result<Lit> {
        self.one_more(Domain::Boolean).map(Lit::positive)
    }

    /// One more internal integer.
    pub fn fresh_integer(&mut self, min: i64, max: i64) -> Result<Int> {
        self.one_more(Domain::Integer { min, max }).map(Int)
    }

    /// The number of a new internal variable. It joins the last block if it can.
    #[inline]
    fn one_more(&mut self, domain: Domain) -> Result<u32> {
        let (number, blocks) = match domain {
            Domain::Boolean => (self.booleans(), &mut self.booleans),
            Domain::Integer { .. } => (self.integers(), &mut self.integers),
        };
        require_variables(u64::from(number) + 1)?;
        if let Some(block) =
            blocks.last_mut().filter(|block| block.role == Role::Internal && block.domain == domain)
            && let Indices::Grid(ranges) = &mut block.indices
            && let [(_, last)] = ranges.as_mut_slice()
        {
            *last += 1;
        } else {
            let index = i64::from(number) + 1;
            self.declare("", Role::Internal, domain, Indices::Grid(vec![(index, index)]))?;
        }
        Ok(number)
    }

    /// Drops the internal integers that are not `kept`, and gives each integer its new number.
    pub(super) fn retain_integers(&mut self, kept: &[bool]) -> Result<Vec<Int>> {
        let mut numbers = Vec::new();
        for block in std::mem::take(&mut self.integers) {
            let ((min, max), first) = (block.domain.bounds(), self.integers());
            if block.role != Role::Internal {
                numbers.extend((first..first + block.len()).map(Int));
                self.integers.push(Block { first, ..block });
                continue;
            }
            for old in block.first..block.first + block.len() {
                numbers.push(if kept[old as usize] { self.fresh_integer(min, max)? } else { Int(u32::MAX) });
            }
        }
        Ok(numbers)
    }

    fn blocks_of(&mut self, domain: Domain) -> &mut Vec<Block> {
        match domain {
            Domain::Boolean => &mut self.booleans,
            Domain::Integer { .. } => &mut self.integers,
        }
    }

    pub fn booleans(&self) -> u32 {
        count(&self.booleans)
    }

    pub fn integers(&self) -> u32 {
        count(&self.integers)
    }

    /// The Boolean blocks, then the integer ones.
    pub fn blocks(&self) -> impl Iterator<Item = &Block> {
        self.booleans.iter().chain(&self.integers)
    }

    /// The variables that make up a solution.
    pub fn shown(&self) -> impl Iterator<Item = Operand> {
        self.blocks().filter(|block| block.role == Role::Shown).flat_map(Block::operands)
    }

    /// Bounds on a sum, from those of its operands.
    pub fn range(&self, terms: &[Term]) -> (i128, i128) {
        terms.iter().fold((0, 0), |(least, most): (i128, i128), &(coefficient, operand)| {
            let (min, max) = self.bounds(operand);
            let [a, b] = [min, max].map(|end| i128::from(coefficient) * i128::from(end));
            (least.saturating_add(a.min(b)), most.saturating_add(a.max(b)))
        })
    }

    /// The least and greatest value of an operand.
    #[inline]
    pub fn bounds(&self, operand: Operand) -> (i64, i64) {
        match operand {
            Operand::Lit(_) => (0, 1),
            Operand::Int(Int(number)) => {
                let after = self.integers.partition_point(|block| block.first <= number);
                self.integers[after - 1].domain.bounds()
            }
        }
    }
}

fn count(blocks: &[Block]) -> u32 {
    blocks.last().map_or(0, |block| block.first + block.len())
}

pub(crate) fn require_variables(count: u64) -> Result<()> {
    if count > limits::VARIABLES {
        let limit = limits::VARIABLES;
        return Err(Error::too_large(format!("{count} variables are past the limit of {limit}")));
    }
    Ok(())
}

impl Block {
    pub fn len(&self) -> u32 {
        self.indices.len() as u32
    }

    pub fn operands(&self) -> impl Iterator<Item = Operand> + use<> {
        let domain = self.domain;
        (self.first..self.first + self.len()).map(move |number| match domain {
            Domain::Boolean => Operand::Lit(Lit::positive(number)),
            Domain::Integer { .. } => Operand::Int(Int(number)),
        })
    }
}

impl Domain {
    pub fn bounds(self) -> (i64, i64) {
        match self {
            Self::Boolean => (0, 1),
            Self::Integer { min, max } => (min, max),
        }
    }
}

impl Indices {
    /// The number of tuples, or `u64::MAX` if it is more.
    pub fn len(&self) -> u64 {
        match self {
            Self::Grid(ranges) => ranges.iter().map(width).fold(1, u64::saturating_mul),
            Self::ByColumn(n) => u64::from(*n).pow(2),
            Self::Listed { arity, tuples } => tuples.len().checked_div(*arity).unwrap_or(0) as u64,
        }
    }

    /// Writes the tuple at `position` over `tuple`.
    #[inline]
    pub fn read(&self, position: u32, tuple: &mut Vec<i64>) {
        tuple.clear();
        match self {
            Self::Grid(ranges) => {
                tuple.resize(ranges.len(), 0);
                let mut rest = position;
                for (index, range) in tuple.iter_mut().zip(ranges).rev() {
                    let width = width(range) as u32;
                    *index = range.0 + i64::from(rest % width);
                    rest /= width;
                }
            }
            Self::ByColumn(n) => tuple.extend([position % n + 1, position / n + 1].map(i64::from)),
            Self::Listed { arity, tuples } => tuple.extend(&tuples[position as usize * arity..][..*arity]),
        }
    }

    pub fn tuple(&self, position: u32) -> Vec<i64> {
        let mut tuple = Vec::new();
        self.read(position, &mut tuple);
        tuple
    }
}

#[inline]
fn width(&(first, last): &(i64, i64)) -> u64 {
    if last < first { 0 } else { last.abs_diff(first).saturating_add(1) }
}
