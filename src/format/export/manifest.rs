//! All that is needed to read an answer to an export back and check it.
//!
//! It says outright where each variable is, so reading it does not depend on how a later release
//! would compile the same problem.

use std::borrow::Cow;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::indicators::Indicators;
use super::names::{MADE_UP, can_spell, prefix_for};
use super::{Export, Format, Lowered, opb, wcnf};
use crate::board::Square;
use crate::compile::{Compiled, Statement};
use crate::encode::{Encoding, IntEncoding, Size};
use crate::error::{Error, Result};
use crate::lower::{Integer, Program, require_exportable};
use crate::model::{Atom, Domain, Indices, Int, Role, Variables};

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Manifest<'s> {
    pub format: Format,
    pub problem: Statement<'s>,
    /// The queens that presolve placed, the pins among them.
    pub fixed: Cow<'s, [Square]>,
    /// For people and other programs. Decoding does not depend on it.
    #[serde(skip_deserializing)]
    pub encoding: Option<Encoding>,
    /// The size of the file's objective is that of the problem's, less this.
    pub objective_offset: i128,
    /// Whether the problem's objective is maximised. Release 0.1.0 did not say.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub maximize: Option<bool>,
    /// The file asks for this objective or a better one, and has no objective itself.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bound: Option<i64>,
    #[serde(default, rename = "relaxed", skip_serializing_if = "std::ops::Not::not")]
    pub is_relaxed: bool,
    /// Whether the numbers of an integer program are within the limits of floating point. Versions 1 and 2 did not say.
    #[serde(default, rename = "modest", skip_serializing_if = "Option::is_none")]
    pub is_modest: Option<bool>,
    /// How many clauses were written, since users add their own. Versions 1 and 2 did not say.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub clauses: Option<u64>,
    pub blocks: Vec<StoredBlock>,
    /// Where a shuffle has put each of the first Booleans of the blocks, counted from 0.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub order: Vec<u32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub indicators: Vec<Indicators>,
}

/// Where a block of the model's variables is in the file.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct StoredBlock {
    /// None for variables that queenc made up.
    pub name: Option<String>,
    pub domain: Domain,
    pub indices: Indices,
    /// The file's first variable or column for it, counted from 0.
    pub first: u32,
    /// How each integer became Booleans, where it had to.
    pub encoding: Option<IntEncoding>,
    /// The start of its columns' names.
    pub prefix: String,
    /// Whether the names go on with the index, or with the position in the block.
    pub spelled: bool,
}

impl<'s> Manifest<'s> {
    pub(super) fn new(export: &Export, compiled: &'s Compiled<'_>, lowered: &Lowered<'_>) -> Self {
        let (model, layout, objective_offset) = match lowered {
            Lowered::Clauses(cnf) => {
                let offset = cnf.model.objective().map_or(0, |objective| {
                    let least = wcnf::penalties(objective, &cnf.layout).constant;
                    if objective.maximize { -least } else { least }
                });
                (&*cnf.model, Some(&cnf.layout), offset)
            }
            Lowered::Rows(program) => {
                (&*program.model, None, program.objective().map_or(0, |(_, sum)| sum.constant.into()))
            }
            Lowered::BitRows(program, layout) => {
                (&*program.model, Some(layout), opb::objective_offset(program, layout))
            }
        };
        let booleans = model.variables.booleans();
        let mut blocks = Vec::new();
        let order = compiled.shuffled_booleans();
        let declared = order.is_some().then(|| compiled.declared());
        // A shuffle keeps no names, so they come from before it. Lowering may have added blocks since.
        let own = |is_boolean: bool, count: fn(&Variables) -> u32| {
            let added = model.variables.blocks().filter(move |block| {
                declared.is_none_or(|declared| block.len() > 0 && block.first >= count(declared))
            });
            let blocks = declared.into_iter().flat_map(Variables::blocks).chain(added);
            blocks.filter(move |block| (block.domain == Domain::Boolean) == is_boolean)
        };
        for (position, block) in
            own(true, Variables::booleans).chain(own(false, Variables::integers)).enumerate()
        {
            let name = (block.role != Role::Internal).then(|| block.name.clone());
            let (first, encoding) = match (block.domain, layout) {
                (Domain::Boolean, _) => (block.first, None),
                (_, Some(layout)) if block.len() > 0 => {
                    let integer = layout.integer(Int(block.first));
                    (integer.first, Some(integer.encoding))
                }
                _ => (booleans + block.first, None),
            };
            blocks.push(StoredBlock {
                prefix: name.as_deref().and_then(prefix_for).unwrap_or(format!("{MADE_UP}{position}")),
                spelled: can_spell(&block.indices),
                indices: block.indices.clone(),
                domain: block.domain,
                name,
                first,
                encoding,
            });
        }
        if let Lowered::Rows(program) = lowered {
            // The one column that a file needs when the model has none.
            let first = booleans + model.variables.integers();
            let extra = program.columns.max(1) - first;
            blocks.extend((extra > 0).then(|| StoredBlock {
                name: None,
                domain: Domain::Boolean,
                indices: Indices::Grid(vec![(1, extra.into())]),
                first,
                encoding: None,
                prefix: MADE_UP.to_owned(),
                spelled: true,
            }));
        }
        let (clauses, is_modest) = match lowered {
            Lowered::Clauses(cnf) => (Some(cnf.size.clauses), None),
            Lowered::Rows(program) | Lowered::BitRows(program, _) => {
                (None, Some(compiled.subject.front_end().is_packing() || require_exportable(program).is_ok()))
            }
        };
        let mut manifest = Self {
            format: export.format,
            problem: compiled.subject.statement(),
            fixed: Cow::Borrowed(&compiled.ground.fixed),
            encoding: export.format.has_clauses().then_some(export.encoding),
            objective_offset,
            maximize: compiled.model().objective().map(|objective| objective.maximize),
            bound: export.bound,
            is_relaxed: export.is_relaxed,
            is_modest,
            clauses,
            blocks,
            order: order.unwrap_or_default(),
            indicators: Vec::new(),
        };
        if let Lowered::Rows(program) = lowered {
            manifest.indicators = manifest.indicators_of(program);
        }
        manifest
    }

    fn indicators_of(&self, program: &Program<'_>) -> Vec<Indicators> {
        let (booleans, unshuffled) = (program.model.variables.booleans(), self.unshuffled());
        let placed = |atom: &Atom| {
            let column = unshuffled.get(atom.lit.index()).copied().unwrap_or(atom.lit.index() as u32);
            let (integer, position) = self.place(booleans + atom.int.0);
            self.place(column).0.name.is_none().then(|| (column, integer.indexed_name(position), *atom))
        };
        Indicators::gather(program.atoms.iter().filter_map(placed))
    }

    /// `size`, in which every variable that has no name of the problem's counts as auxiliary.
    pub(super) fn with_auxiliary(&self, size: Size) -> Size {
        let named: u64 = self.blocks.iter().filter(|block| block.name.is_some()).map(StoredBlock::span).sum();
        Size { auxiliary: size.variables - named, ..size }
    }

    /// The block that holds a column of an integer program, and the position in it.
    #[inline]
    pub(super) fn place(&self, column: u32) -> (&StoredBlock, u32) {
        let block = &self.blocks[self.blocks.partition_point(|block| block.first <= column) - 1];
        (block, column - block.first)
    }

    pub fn column_name(&self, block: &StoredBlock, position: u32) -> String {
        let column = block.first + position;
        Indicators::holding(&self.indicators, column)
            .map_or_else(|| block.indexed_name(position), |run| run.name(column))
    }

    /// The inverse of [`Self::order`].
    pub(super) fn unshuffled(&self) -> Vec<u32> {
        (0..self.order.len() as u32).sorted_unstable_by_key(|&boolean| self.order[boolean as usize]).collect()
    }

    /// Puts the values of the file's variables in the order of the blocks.
    pub fn unshuffle<T: Copy>(&self, values: &mut [T]) {
        let moved = self.order.iter().map(|&variable| values[variable as usize]).collect_vec();
        values[..moved.len()].copy_from_slice(&moved);
    }

    /// Puts the values of the blocks' Booleans in the order of the file.
    pub fn shuffle(&self, values: &mut [bool]) {
        let before = values[..self.order.len()].to_vec();
        self.order.iter().zip(before).for_each(|(&variable, value)| values[variable as usize] = value);
    }

    pub(super) fn validate(&self) -> Result<()> {
        let booleans = self.blocks.iter().filter(|block| block.domain == Domain::Boolean);
        let booleans =
            booleans.map(|block| block.indices.len().saturating_add(block.first.into())).max().unwrap_or(0);
        let count = self.order.len() as u64;
        if count > booleans
            || !self.order.iter().map(|&variable| u64::from(variable)).sorted_unstable().eq(0..count)
        {
            return Err(Error::input("its header is damaged: its shuffle does not fit its variables"));
        }
        let limit = crate::limits::MAGNITUDE;
        for block in &self.blocks {
            let (min, max) = block.domain.bounds();
            let end =
                block.indices.len().saturating_mul(block.width().max(1)).saturating_add(block.first.into());
            if min > max || min < -limit || max > limit || end > crate::limits::VARIABLES {
                return Err(Error::input("its header is damaged: a block of variables is out of range"));
            }
            crate::limits::require_memory(
                end * if self.format.names_columns() { 100 } else { 12 },
                "decoding",
            )?;
        }
        Ok(())
    }
}

impl StoredBlock {
    /// How many of the file's variables each of its own takes.
    pub fn width(&self) -> u64 {
        let (min, max) = self.domain.bounds();
        self.encoding.map_or(1, |encoding| Integer::width(encoding, min, max))
    }

    /// How many of the file's variables it takes.
    pub fn span(&self) -> u64 {
        self.indices.len() * self.width()
    }

    /// The Booleans of the integer at `position`, if it was encoded.
    pub fn integer(&self, position: u32) -> Option<Integer> {
        let (min, max) = self.domain.bounds();
        Some(Integer {
            encoding: self.encoding?,
            min,
            max,
            first: self.first + position * self.width() as u32,
        })
    }
}
