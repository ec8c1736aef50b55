//! An export's variables and constraints in words.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::indicators::Indicators;
use super::{Manifest, StoredBlock};
use crate::board::{Line, Part, Square};
use crate::compile::Subject;
use crate::control::Control;
use crate::encode::{Formula, Meaning};
use crate::error::Result;
use crate::lower::{Cnf, Integer};
use crate::model::{Atom, Claim, Constraint, Domain, Int, Label, Lit, Model};

/// The most literals that a meaning lists in full.
const LISTED: usize = 5;

pub(super) struct Legend<'a> {
    pub manifest: &'a Manifest<'a>,
    subject: Subject<'a>,
    unshuffled: Vec<u32>,
    /// Those that have a variable in the file.
    blocks: Vec<&'a StoredBlock>,
    /// The blocks of integers, each with the number of its first.
    integers: Vec<(u32, &'a StoredBlock)>,
    /// What the model's unnamed Booleans say about its integers.
    atoms: FxHashMap<usize, Atom>,
}

/// One of the variables that come before those of the encodings.
pub(super) struct Entry<'a> {
    pub block: &'a StoredBlock,
    pub position: u32,
    /// Which Boolean it is of an integer.
    part: u32,
}

/// A formula as it is made.
pub(super) enum Told<'a> {
    /// What follows belongs to this constraint, or else defines the model's own variables.
    Constraint(Option<&'a str>),
    Auxiliary(Lit, &'a str),
    Clause(&'a [Lit]),
}

impl<'a> Legend<'a> {
    pub fn new(manifest: &'a Manifest<'a>, subject: Subject<'a>, model: &Model) -> Result<Self> {
        let mut atoms = FxHashMap::default();
        if model.variables.integers() > 0 {
            model.replay(&mut |_, constraint| {
                if let Constraint::Atom(atom) = constraint {
                    atoms.insert(atom.lit.index(), atom);
                }
                Ok(())
            })?;
        }
        let blocks = manifest.blocks.iter().filter(|block| block.span() > 0).collect();
        let integers = manifest.blocks.iter().filter(|block| block.domain != Domain::Boolean);
        let integers = integers.scan(0, |next, block| {
            Some((std::mem::replace(next, *next + block.indices.len() as u32), block))
        });
        Ok(Self {
            manifest,
            subject,
            unshuffled: manifest.unshuffled(),
            blocks,
            integers: integers.collect(),
            atoms,
        })
    }

    /// The variables that have an [`Entry`].
    pub fn variables(&self) -> impl Iterator<Item = Lit> + use<> {
        (0..self.blocks.last().map_or(0, |last| last.first + last.span() as u32)).map(Lit::positive)
    }

    pub fn entry(&self, variable: Lit) -> Option<Entry<'a>> {
        let number = self.unshuffled.get(variable.index()).copied().unwrap_or(variable.index() as u32);
        let block = self.blocks[self.blocks.partition_point(|block| block.first <= number).checked_sub(1)?];
        let (offset, width) = (number - block.first, block.width() as u32);
        (u64::from(offset) < block.span()).then_some(Entry {
            block,
            position: offset / width,
            part: offset % width,
        })
    }

    pub fn square(&self, variable: Lit) -> Option<Square> {
        let Entry { block, position, .. } =
            self.entry(variable).filter(|entry| entry.block.name.is_some())?;
        self.subject.front_end().square(&block.indices.tuple(position))
    }

    /// Such as `q[1,2]`, `x[3] >= 5` or `aux17`.
    pub fn name(&self, variable: Lit) -> String {
        self.own_name(variable).unwrap_or_else(|| format!("aux{}", variable.index() + 1))
    }

    fn own_name(&self, variable: Lit) -> Option<String> {
        let Entry { block, position, part } = self.entry(variable)?;
        if let Some(integer) = block.integer(position) {
            return Some(integer.meaning(&block.written(position), part));
        }
        let column = block.first + position;
        match Indicators::holding(&self.manifest.indicators, column) {
            _ if block.name.is_some() => Some(block.written(position)),
            Some(run) => Some(run.meaning(column)),
            None => self
                .atoms
                .get(&variable.index())
                .map(|atom| self.claim(atom.int, atom.claim, atom.lit.is_positive())),
        }
    }

    /// For one of [`Self::variables`].
    pub fn meaning(&self, variable: Lit) -> String {
        match self.square(variable) {
            Some(Square { row, col }) => format!("a queen on row {row} column {col}"),
            None => self.own_name(variable).unwrap_or_else(|| "a part of a constraint".to_owned()),
        }
    }

    /// Such as `row 3` or `pin 4,2`. A definition has none.
    pub fn constraint(&self, label: Label<'_>) -> Option<String> {
        match self.subject.part(label)? {
            Part::Pin(square) | Part::Blocked(square) => Some(format!("{} {square}", label.name)),
            Part::Diagonal(diagonal) => Some(format!("{} {diagonal}", label.name)),
            Part::Constraint(_) => Some(label.to_string()),
        }
    }

    /// Encodes `cnf` for a `listener`, which is spared the pairwise clauses unless it `wants_clauses`.
    pub fn tell(
        &self,
        cnf: &Cnf<'_>,
        wants_clauses: bool,
        control: &Control,
        listener: &mut dyn FnMut(Told<'_>) -> Result<()>,
    ) -> Result<()> {
        let mut narrator = Narrator {
            legend: self,
            listener,
            wants_clauses,
            variables: cnf.layout.variables(),
            constraint: None,
            is_announced: false,
            failure: Ok(()),
        };
        cnf.write(&mut narrator, control)?;
        narrator.failure
    }

    fn explain(&self, meaning: Meaning<'_>, owner: &str) -> String {
        let among = |lits: &[Lit], on_a_line: String, elsewhere: String| match self.stretch(lits) {
            Some(stretch) => format!("{on_a_line} {stretch}"),
            None => format!("{elsewhere} of {}", self.list(lits, 1)),
        };
        match meaning {
            Meaning::AtLeast(1, &[lit]) => self.literal(lit),
            Meaning::NoneOf(&[lit]) => self.literal(!lit),
            Meaning::AtLeast(1, lits) => among(lits, "some queen".into(), "some".into()),
            Meaning::AtLeast(count, lits) => {
                among(lits, format!("{count} queens or more"), format!("{count} or more"))
            }
            Meaning::NoneOf(lits) => among(lits, "no queen".into(), "none".into()),
            Meaning::AllOf(lits) => format!("all of {}", self.list(lits, 1)),
            Meaning::AnyInSteps(lits, step) => format!("some of {}", self.list(lits, step)),
            Meaning::GroupBit { place, size: 1 } => {
                format!("bit {place} of the position, from 0, of what is true in {owner}")
            }
            Meaning::GroupBit { place, size } => {
                format!("bit {place} of the group of {size}, from 0, that holds what is true in {owner}")
            }
            Meaning::Claim(int, claim) => self.claim(int, claim, true),
            Meaning::Bit { place, int, base } => Integer::bit(place, &self.integer(int), base),
            Meaning::PartialSum(least) => format!("a partial sum of {owner} is {least} or more"),
            Meaning::Part(noun) => format!("{noun}, in {owner}"),
        }
    }

    /// Where the squares are, if they follow each other on a line. It looks at only a few.
    fn stretch(&self, lits: &[Lit]) -> Option<String> {
        let square = |lit: &Lit| self.square(*lit).filter(|_| lit.is_positive());
        let (first, second, last) = (square(lits.first()?)?, square(lits.get(1)?)?, square(lits.last()?)?);
        let line =
            Line::shared_by(first, last).filter(|&line| Line::shared_by(first, second) == Some(line))?;
        let range = |noun: &str, from: u32, to: u32| match from {
            1 => format!("up to {noun} {to}"),
            _ => format!("{noun}s {from} to {to}"),
        };
        Some(match line {
            Line::Row(row) => format!("in row {row}, {}", range("column", first.col, last.col)),
            Line::Column(col) => format!("in column {col}, {}", range("row", first.row, last.row)),
            Line::Diagonal(_) => format!("on the diagonal from {first} to {last}"),
        })
    }

    fn list(&self, lits: &[Lit], step: usize) -> String {
        let (count, nth) = (lits.len().div_ceil(step), |position: usize| self.literal(lits[position * step]));
        match count {
            ..=LISTED => (0..count).map(nth).join(", "),
            _ => format!("the {count} {}, {}, ..., {}", nth(0), nth(1), nth(count - 1)),
        }
    }

    pub fn literal(&self, lit: Lit) -> String {
        signed(lit.is_positive(), &self.name(lit))
    }

    fn claim(&self, int: Int, claim: Claim, holds: bool) -> String {
        let (signs, value) = match claim {
            Claim::Equals(value) => (["!=", "="], value),
            Claim::AtLeast(value) => (["<", ">="], value),
        };
        format!("{} {} {value}", self.integer(int), signs[usize::from(holds)])
    }

    fn integer(&self, Int(number): Int) -> String {
        let (first, block) = self.integers[self.integers.partition_point(|&(first, _)| first <= number) - 1];
        block.written(number - first)
    }
}

pub(super) fn signed(is_positive: bool, name: &str) -> String {
    format!("{}{name}", if is_positive { "" } else { "not " })
}

/// A comment for a constraint. No user's name comes first, since model counters take `c ind` and `c p` for orders.
pub(super) fn caption(constraint: Option<&str>) -> String {
    constraint.map_or("definitions".to_owned(), |name| {
        format!("constraint {:.200}", name.escape_default().to_string())
    })
}

impl StoredBlock {
    /// The variable at `position`, as a model writes it.
    fn written(&self, position: u32) -> String {
        match (&self.name, self.indices.tuple(position)) {
            (None, _) => self.indexed_name(position),
            (Some(name), index) if index.is_empty() => name.clone(),
            (Some(name), index) => format!("{name}[{}]", index.iter().join(",")),
        }
    }
}

struct Narrator<'a> {
    legend: &'a Legend<'a>,
    listener: &'a mut dyn FnMut(Told<'_>) -> Result<()>,
    wants_clauses: bool,
    variables: u32,
    constraint: Option<String>,
    /// A constraint that gives nothing is not told of.
    is_announced: bool,
    /// Kept for the next call that can fail.
    failure: Result<()>,
}

impl Narrator<'_> {
    fn tell(&mut self, told: Told<'_>) -> Result<()> {
        std::mem::replace(&mut self.failure, Ok(()))?;
        if !std::mem::replace(&mut self.is_announced, true) {
            (self.listener)(Told::Constraint(self.constraint.as_deref()))?;
        }
        (self.listener)(told)
    }
}

impl Formula for Narrator<'_> {
    fn add(&mut self, clause: &[Lit]) -> Result<()> {
        self.tell(Told::Clause(clause))
    }

    fn fresh(&mut self) -> Lit {
        self.fresh_for(Meaning::Part("a variable of the encoding"))
    }

    fn fresh_for(&mut self, meaning: Meaning<'_>) -> Lit {
        let variable = Lit::positive(self.variables);
        self.variables += 1;
        let meaning = self.legend.explain(meaning, self.constraint.as_deref().unwrap_or("a definition"));
        self.failure = self.tell(Told::Auxiliary(variable, &meaning));
        variable
    }

    fn begin(&mut self, label: Label<'_>) {
        let constraint = self.legend.constraint(label);
        self.is_announced &= constraint == self.constraint;
        self.constraint = constraint;
    }

    fn forbid_pairs(&mut self, lits: &[Lit]) -> Result<()> {
        let lits = if self.wants_clauses { lits } else { &[] };
        lits.iter().array_combinations().try_for_each(|[&a, &b]| self.add(&[!a, !b]))
    }
}
