//! The literals of one integer: for its values, its thresholds and its bits. One view is primary. The others are
//! made when a constraint first needs them, and channelled to it.

use std::collections::BTreeMap;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Integer;
use crate::encode::binary::{self, Word};
use crate::encode::{Encoding, Formula, IntEncoding, Ladder, Meaning};
use crate::error::Result;
use crate::model::{Atom, Bit, Claim, Int, IntSet, Lit, Relation};

#[derive(Debug)]
pub(super) struct Views {
    int: Int,
    values: IntSet,
    primary: IntEncoding,
    ladder: Option<Ladder>,
    /// The value less `base`.
    word: Option<Word>,
    base: i64,
    equalities: FxHashMap<i64, Lit>,
    has_all_equalities: bool,
    /// Those that were defined on the bits, for want of a ladder.
    thresholds: BTreeMap<i64, Lit>,
    /// The model's own literals for claims that have no definition yet. Using them saves an equivalence.
    unclaimed: FxHashMap<Claim, Lit>,
}

impl Views {
    /// Defines the primary view, on `pattern` if a file has a place for it, and then the `atoms`.
    pub fn new(
        formula: &mut dyn Formula,
        encoding: &Encoding,
        (int, values): (Int, &IntSet),
        primary: IntEncoding,
        pattern: Option<Integer>,
        atoms: &[Atom],
    ) -> Result<Self> {
        let (min, max) = values.bounds();
        // Integers that all count from 0 can be compared without an adder, which is worth a bit.
        let base = if 0 <= min && min <= max - min { 0 } else { min };
        let mut views = Self {
            int,
            values: values.clone(),
            primary: pattern.map_or(primary, |pattern| pattern.encoding),
            ladder: None,
            word: None,
            base: pattern
                .filter(|pattern| pattern.encoding == IntEncoding::Log)
                .map_or(base, |pattern| pattern.min),
            equalities: FxHashMap::default(),
            has_all_equalities: false,
            thresholds: BTreeMap::new(),
            unclaimed: atoms.iter().map(|atom| (atom.claim, atom.lit)).collect(),
        };
        match views.primary {
            IntEncoding::Direct => views.define_direct(formula, encoding, pattern)?,
            IntEncoding::Order => views.define_order(formula, pattern)?,
            IntEncoding::Log | IntEncoding::Auto => {
                views.define_log(formula, pattern, primary != IntEncoding::Log)?
            }
        }
        if primary == IntEncoding::Order {
            views.ladder(formula)?;
        }
        atoms.iter().try_for_each(|&atom| views.define(formula, atom))?;
        Ok(views)
    }

    fn define_direct(
        &mut self,
        mut formula: &mut dyn Formula,
        encoding: &Encoding,
        pattern: Option<Integer>,
    ) -> Result<()> {
        for (value, lit) in pattern.iter().flat_map(|pattern| (pattern.min..).zip(pattern.lits())) {
            match self.values.contains(value) {
                true => drop(self.unclaimed.insert(Claim::Equals(value), lit)),
                false => formula.add(&[!lit])?,
            }
        }
        let lits = self
            .values
            .iter()
            .map(|value| name(&mut self.unclaimed, formula, self.int, Claim::Equals(value)))
            .collect_vec();
        (self.equalities, self.has_all_equalities) =
            (self.values.iter().zip(lits.iter().copied()).collect(), true);
        encoding.count(&mut formula, &lits, Relation::Exactly, 1, None)
    }

    fn define_order(&mut self, formula: &mut dyn Formula, pattern: Option<Integer>) -> Result<()> {
        // At either end, having the value is a step of the ladder.
        let (min, max) = self.values.bounds();
        for (end, step) in [(min, self.values.ceiling(min + 1).unwrap_or(max)), (max, max)] {
            if let Some(&lit) = self.unclaimed.get(&Claim::Equals(end)) {
                self.unclaimed.entry(Claim::AtLeast(step)).or_insert(lit.signed(end == max));
            }
        }
        let steps = || pattern.iter().flat_map(|pattern| (pattern.min + 1..).zip(pattern.lits()));
        self.unclaimed.extend(steps().map(|(value, lit)| (Claim::AtLeast(value), lit)));
        let ladder = self.fresh_ladder(formula)?;
        steps().try_for_each(|(value, lit)| {
            formula.require_same(lit.into(), ladder.at_least(value), Bit::TRUE)
        })?;
        self.ladder = Some(ladder);
        Ok(())
    }

    /// With `is_sparse`, a ladder rules out the patterns that are no value.
    fn define_log(
        &mut self,
        formula: &mut dyn Formula,
        pattern: Option<Integer>,
        is_sparse: bool,
    ) -> Result<()> {
        let word = pattern
            .map_or_else(|| self.fresh_word(formula), |pattern| pattern.lits().map(Bit::Lit).collect());
        self.word = Some(word.clone());
        if is_sparse && self.values.has_gaps() {
            return self.ladder(formula).map(drop);
        }
        let (min, max) = self.values.bounds();
        binary::require_at_most(formula, &self.constant(min), &word, Bit::TRUE)?;
        binary::require_at_most(formula, &word, &self.constant(max), Bit::TRUE)?;
        for (first, last) in self.values.clone().gaps().map(|gap| gap.into_inner()) {
            if first == last {
                formula.require_any(&self.spelling(&word, first).map(|bit| !bit).collect_vec())?;
            } else {
                let is_above = self.at_least(formula, last + 1)?;
                binary::require_at_most(formula, &word, &self.constant(first - 1), !is_above)?;
            }
        }
        Ok(())
    }

    pub fn define(&mut self, formula: &mut dyn Formula, atom: Atom) -> Result<()> {
        let bit = match atom.claim {
            Claim::Equals(value) => self.equals(formula, value)?,
            Claim::AtLeast(bound) => self.at_least(formula, bound)?,
        };
        formula.require_same(atom.lit.into(), bit, Bit::TRUE)
    }

    pub fn equals(&mut self, formula: &mut dyn Formula, value: i64) -> Result<Bit> {
        if let Some(&lit) = self.equalities.get(&value) {
            return Ok(lit.into());
        }
        if !self.values.contains(value) || self.values.single().is_some() {
            return Ok(Bit::Constant(self.values.contains(value)));
        }
        let parts = match (&self.ladder, &self.word) {
            (Some(ladder), _) => match [ladder.at_least(value), !ladder.at_least(value + 1)] {
                [Bit::TRUE, end] | [end, Bit::TRUE] => return Ok(end),
                sides => sides.to_vec(),
            },
            (None, word) => self.spelling(word.as_ref().expect("a direct view is complete"), value).collect(),
        };
        let lit = name(&mut self.unclaimed, formula, self.int, Claim::Equals(value));
        self.equalities.insert(value, lit);
        formula.define_all(lit.into(), &parts).map(|()| lit.into())
    }

    /// Each value, ascending, with the bit that says the integer has it.
    pub fn choices(&mut self, formula: &mut dyn Formula) -> Result<Vec<(i64, Bit)>> {
        let values = self.values.clone();
        let choices: Vec<_> =
            values.iter().map(|value| self.equals(formula, value).map(|bit| (value, bit))).try_collect()?;
        // A ladder propagates this by itself.
        if !std::mem::replace(&mut self.has_all_equalities, true) && self.ladder.is_none() {
            formula.require_any(&choices.iter().map(|choice| choice.1).collect_vec())?;
        }
        Ok(choices)
    }

    pub fn at_least(&mut self, formula: &mut dyn Formula, bound: i64) -> Result<Bit> {
        let (min, max) = self.values.bounds();
        if bound <= min || bound > max {
            return Ok(Bit::Constant(bound <= min));
        }
        let (None, IntEncoding::Log, Some(word)) = (&self.ladder, self.primary, &self.word) else {
            return Ok(self.ladder(formula)?.at_least(bound));
        };
        if let Some(&lit) = self.thresholds.get(&bound) {
            return Ok(lit.into());
        }
        let lit = name(&mut self.unclaimed, formula, self.int, Claim::AtLeast(bound));
        binary::require_at_most(formula, &self.constant(bound), word, lit.into())?;
        binary::require_at_most(formula, word, &self.constant(bound - 1), (!lit).into())?;
        self.thresholds
            .range(..bound)
            .next_back()
            .map_or(Ok(()), |(_, &lower)| formula.add(&[!lit, lower]))?;
        self.thresholds.range(bound..).next().map_or(Ok(()), |(_, &higher)| formula.add(&[!higher, lit]))?;
        self.thresholds.insert(bound, lit);
        Ok(lit.into())
    }

    pub fn ladder(&mut self, formula: &mut dyn Formula) -> Result<&Ladder> {
        let ladder = match (self.ladder.take(), self.primary) {
            (Some(ladder), _) => ladder,
            (None, IntEncoding::Direct) => {
                let classes =
                    self.values.iter().map(|value| (value, vec![self.equalities[&value]])).collect_vec();
                Ladder::of_classes(formula, &classes, |formula, value| {
                    name(&mut self.unclaimed, formula, self.int, Claim::AtLeast(value))
                })?
            }
            (None, _) => {
                self.unclaimed
                    .extend(self.thresholds.iter().map(|(&bound, &lit)| (Claim::AtLeast(bound), lit)));
                let ladder = self.fresh_ladder(formula)?;
                ladder.channel(formula, self.word.as_ref().expect("the primary view is there"), self.base)?;
                ladder
            }
        };
        Ok(self.ladder.insert(ladder))
    }

    /// The bits of the value less a base, and that base.
    pub fn word(&mut self, formula: &mut dyn Formula) -> Result<(Word, i64)> {
        if let Some(word) = &self.word {
            return Ok((word.clone(), self.base));
        }
        let word = self.fresh_word(formula);
        if let Some(ladder) = &self.ladder {
            ladder.channel(formula, &word, self.base)?;
        } else {
            for (place, &bit) in word.iter().enumerate() {
                let sides = self
                    .choices(formula)?
                    .into_iter()
                    .partition(|choice| choice.0.abs_diff(self.base) >> place & 1 == 1);
                for (side, bit) in <[Vec<_>; 2]>::from(sides).into_iter().zip([bit, !bit]) {
                    formula.define_all(!bit, &side.into_iter().map(|choice| !choice.1).collect_vec())?;
                }
            }
        }
        Ok((self.word.insert(word).clone(), self.base))
    }

    /// The value as a constant and weighted literals of the primary view.
    pub fn weighted(&self) -> (i64, Vec<(i64, Lit)>) {
        let min = self.values.bounds().0;
        match (self.primary, &self.ladder, &self.word) {
            (IntEncoding::Order, Some(Ladder { values, steps }), _) => {
                (min, values.windows(2).map(|pair| pair[1] - pair[0]).zip(steps.iter().copied()).collect())
            }
            (IntEncoding::Log, _, Some(word)) => {
                let weighted = |(place, &bit): (usize, &Bit)| {
                    if let Bit::Lit(lit) = bit { Some((1i64 << place, lit)) } else { None }
                };
                (self.base, word.iter().enumerate().filter_map(weighted).collect())
            }
            _ => (min, self.values.iter().map(|value| (value - min, self.equalities[&value])).collect()),
        }
    }

    pub fn read(&self, booleans: &[bool]) -> i64 {
        if let Some(Ladder { values, steps }) = &self.ladder {
            return values[steps.partition_point(|step| step.holds_in(booleans))];
        }
        let (constant, weighted) = self.weighted();
        constant + weighted.iter().filter(|term| term.1.holds_in(booleans)).map(|term| term.0).sum::<i64>()
    }

    /// The bits of the primary view that, all true, give the integer `value`.
    #[cfg(test)]
    pub fn fixing(&self, value: i64) -> Vec<Bit> {
        match (&self.ladder, self.equalities.get(&value), &self.word) {
            _ if !self.values.contains(value) => vec![Bit::FALSE],
            (_, Some(&lit), _) => vec![lit.into()],
            (Some(ladder), ..) => vec![ladder.at_least(value), !ladder.at_least(value + 1)],
            (None, None, word) => word.iter().flat_map(|word| self.spelling(word, value)).collect(),
        }
    }

    /// The bits that, all true, give an integer in the log encoding `value`.
    pub fn bits_of(&self, value: i64) -> Vec<Bit> {
        let word = self.word.as_ref().expect("the primary view is there");
        if self.values.contains(value) { self.spelling(word, value).collect() } else { vec![Bit::FALSE] }
    }

    fn fresh_ladder(&mut self, formula: &mut dyn Formula) -> Result<Ladder> {
        Ladder::new(formula, self.values.iter().collect(), |formula, value| {
            name(&mut self.unclaimed, formula, self.int, Claim::AtLeast(value))
        })
    }

    fn fresh_word(&self, formula: &mut dyn Formula) -> Word {
        let bit = |place| Bit::Lit(formula.fresh_for(Meaning::Bit { place, int: self.int, base: self.base }));
        (0..self.constant(self.values.bounds().1).len()).map(bit).collect()
    }

    fn constant(&self, value: i64) -> Word {
        binary::constant(value.abs_diff(self.base).into())
    }

    fn spelling(&self, word: &[Bit], value: i64) -> impl Iterator<Item = Bit> {
        word.iter()
            .enumerate()
            .map(move |(place, bit)| bit.signed(value.abs_diff(self.base) >> place & 1 == 1))
    }
}

fn name(unclaimed: &mut FxHashMap<Claim, Lit>, formula: &mut dyn Formula, int: Int, claim: Claim) -> Lit {
    unclaimed.remove(&claim).unwrap_or_else(|| formula.fresh_for(Meaning::Claim(int, claim)))
}
