//! Draws an answer as its model says.

use std::collections::HashMap;

use itertools::Itertools;

use super::evaluate::Interpreter;
use crate::board::{Cell, Mark, Picture};
use crate::limits;
use crate::syntax::{Binder, Drawing, Ink, Located};

/// The number of each region, in the order they are met.
type Regions = HashMap<i64, u32>;

impl Interpreter<'_> {
    pub fn pictures(&mut self) -> Located<Vec<Picture>> {
        let Some(drawing) = &self.tree.drawing else { return Ok(Vec::new()) };
        let (mut pictures, mut regions) = (Vec::new(), Regions::new());
        self.all_choices(&drawing.layers, &mut |this| {
            pictures.extend(this.picture(drawing, &mut regions)?);
            Ok(true)
        })?;
        Ok(pictures)
    }

    /// The current layer, unless it has no squares.
    fn picture(&mut self, drawing: &Drawing, regions: &mut Regions) -> Located<Option<Picture>> {
        let rows = self.members(&drawing.row.set)?.count();
        let columns = self.members(&drawing.column.set)?.count();
        let squares = rows.saturating_mul(columns);
        if squares == 0 {
            return Ok(None);
        }
        self.take_steps(squares, drawing.span)?;
        limits::require_memory(squares as u64 * size_of::<Cell>() as u64, "the drawing")?;
        let mut cells = Vec::with_capacity(squares);
        self.all_choices(std::slice::from_ref(&drawing.row), &mut |this| {
            this.all_choices(std::slice::from_ref(&drawing.column), &mut |this| {
                cells.push(this.cell(drawing, regions)?);
                Ok(true)
            })
        })?;
        Ok(Some(Picture {
            title: self.title(&drawing.layers),
            rows: rows as u32,
            columns: columns as u32,
            cells,
        }))
    }

    fn title(&self, layers: &[Binder]) -> Option<String> {
        let indices = layers.iter().flat_map(|layer| layer.names.iter().zip(layer.slots.clone()));
        let title = indices.map(|(name, slot)| format!("{name} {}", self.slots[slot])).join(", ");
        (!title.is_empty()).then_some(title)
    }

    fn cell(&mut self, drawing: &Drawing, regions: &mut Regions) -> Located<Cell> {
        let mut cell = Cell::default();
        for (ink, expr) in &drawing.marks {
            match (ink, self.number(expr)?, cell.mark) {
                (Ink::Queen, 1, _) => cell.mark = Mark::Queen,
                (Ink::Rival, 1, Mark::Empty | Mark::Number(_)) => cell.mark = Mark::Rival,
                (Ink::Number, number, Mark::Empty) => cell.mark = Mark::Number(number),
                (Ink::Given, 1, _) => cell.pinned = true,
                (Ink::Region, region, _) => {
                    let next = regions.len() as u32;
                    cell.region = Some(*regions.entry(region).or_insert(next));
                }
                _ => {}
            }
        }
        Ok(cell)
    }
}
