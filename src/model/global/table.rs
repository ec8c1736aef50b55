//! A tuple among the rows of a table.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{Context, Decomposition, Map, each};
use crate::error::{Error, Result};
use crate::model::{Builder, Condition, IntSet, Label, Sum};

/// The most cells of a table.
const CELLS: u64 = 10_000_000;

pub(crate) fn require_cells(rows: u64, columns: usize) -> Result<()> {
    if rows.saturating_mul(columns as u64) > CELLS {
        return Err(Error::too_large(format!(
            "a table of {rows} by {columns} is past the limit of {CELLS} cells"
        )));
    }
    Ok(())
}

/// The tuple is one of the rows, each as long as it.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Table<T> {
    pub tuple: Vec<T>,
    pub rows: Arc<[Vec<i64>]>,
}

impl<T> Table<T> {
    pub(super) fn try_map<U, E>(&self, f: Map<'_, T, U, E>) -> Result<Table<U>, E> {
        Ok(Table { tuple: each(&self.tuple, f)?, rows: Arc::clone(&self.rows) })
    }
}

impl Table<i64> {
    pub(super) fn holds(&self) -> bool {
        self.rows.contains(&self.tuple)
    }
}

impl Decomposition for Table<Sum> {
    fn condition(&self, builder: &mut Builder, _: Context) -> Result<Condition> {
        let tuple = builder.shortened(&self.tuple)?;
        let rows = possible_rows(builder, &tuple, &self.rows)?;
        rows.iter().map(|row| builder.is_row(&tuple, row)).process_results(|rows| Condition::any(rows))
    }

    /// Bacchus, "GAC via unit propagation" (2007): a row implies its values, and a value one of its rows.
    /// With two columns, a value implies one of its partners, and rows need no variable. Nor do they
    /// where most tuples are allowed, and the others are ruled out one by one.
    fn require(&self, builder: &mut Builder, label: Label<'_>) -> Result<()> {
        let tuple = builder.shortened(&self.tuple)?;
        let rows = possible_rows(builder, &tuple, &self.rows)?;
        let varying = (0..tuple.len()).filter(|&column| !tuple[column].terms.is_empty()).collect_vec();
        builder.require(label, Condition::Constant(!rows.is_empty()))?;
        let reaches: Vec<IntSet> = tuple.iter().map(|sum| builder.reach(sum)).try_collect()?;
        if varying.len() > 2
            && reaches.iter().map(IntSet::len).fold(1, u64::saturating_mul) < 2 * rows.len() as u64
        {
            let allowed: FxHashSet<&Vec<i64>> = rows.into_iter().collect();
            let tuples = reaches.iter().map(|reach| reach.iter().collect_vec()).multi_cartesian_product();
            return tuples.filter(|row| !allowed.contains(row)).try_for_each(|row| {
                let is_row = builder.is_row(&tuple, &row)?;
                builder.require(label, !is_row)
            });
        }
        let mut chosen = Vec::new();
        for row in rows.iter().filter(|_| varying.len() > 2) {
            let (lit, is_row) = (builder.fresh()?, builder.is_row(&tuple, row)?);
            builder.post(Label::DEFINITION, &[!lit], is_row)?;
            chosen.push(Condition::Lit(lit));
        }
        if !chosen.is_empty() {
            builder.require(label, Condition::any(chosen.clone()))?;
        }
        for &column in &varying {
            let mut supports = BTreeMap::<i64, Vec<Condition>>::new();
            for (position, row) in rows.iter().enumerate() {
                supports.entry(row[column]).or_default().push(match varying[..] {
                    [_] => Condition::Constant(true),
                    [a, b] => builder.has_value(&tuple[a + b - column], row[a + b - column])?,
                    _ => chosen[position].clone(),
                });
            }
            let is_listed = builder.member(&tuple[column], &supports.keys().copied().collect())?;
            builder.require(label, is_listed)?;
            for (value, supports) in supports {
                let is_taken = builder.has_value(&tuple[column], value)?;
                builder.require(label, is_taken.implies(Condition::any(supports)))?;
            }
        }
        Ok(())
    }
}

fn possible_rows<'r>(
    builder: &mut Builder,
    tuple: &[Sum],
    rows: &'r [Vec<i64>],
) -> Result<Vec<&'r Vec<i64>>> {
    require_cells(rows.len() as u64, tuple.len())?;
    builder.budget.spend((rows.len() * tuple.len()) as u64)?;
    let reaches: Vec<IntSet> = tuple.iter().map(|sum| builder.reach(sum)).try_collect()?;
    let is_possible = |row: &&Vec<i64>| reaches.iter().zip(*row).all(|(reach, &value)| reach.contains(value));
    Ok(rows.iter().filter(is_possible).unique().collect())
}

impl Builder {
    pub(in crate::model) fn is_row(&mut self, tuple: &[Sum], row: &[i64]) -> Result<Condition> {
        let cells = tuple.iter().zip(row).map(|(sum, &value)| self.has_value(sum, value));
        cells.process_results(|cells| Condition::all(cells))
    }
}
