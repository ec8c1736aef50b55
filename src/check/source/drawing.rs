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

    /// Meets every flaw that [`Self::pictures`] would, and keeps nothing.
    pub fn rehearse_drawing(&mut self) -> Located<()> {
        let Some(drawing) = &self.tree.drawing else { return Ok(()) };
        let mut regions = Regions::new();
        self.all_choices(&drawing.layers, &mut |this| {
            if this.shape(drawing)?.is_some() {
                this.each_cell(drawing, &mut regions, drop)?;
            }
            Ok(true)
        })?;
        Ok(())
    }

    /// The current layer, unless it has no squares.
    fn picture(&mut self, drawing: &Drawing, regions: &mut Regions) -> Located<Option<Picture>> {
        let Some((rows, columns)) = self.shape(drawing)? else { return Ok(None) };
        let mut cells = Vec::with_capacity(rows * columns);
        self.each_cell(drawing, regions, |cell| cells.push(cell))?;
        let title = self.title(&drawing.layers);
        Ok(Some(Picture { title, rows: rows as u32, columns: columns as u32, cells, attacks: Vec::new() }))
    }

    /// The rows and columns of the current layer, unless it has no squares. One too large is refused.
    fn shape(&mut self, drawing: &Drawing) -> Located<Option<(usize, usize)>> {
        let rows = self.members(&drawing.row.set)?.count();
        let columns = self.members(&drawing.column.set)?.count();
        let squares = rows.saturating_mul(columns);
        self.take_steps(squares, drawing.span)?;
        limits::require_memory(squares as u64 * size_of::<Cell>() as u64, "the drawing")?;
        Ok((squares > 0).then_some((rows, columns)))
    }

    fn each_cell(
        &mut self,
        drawing: &Drawing,
        regions: &mut Regions,
        mut take: impl FnMut(Cell),
    ) -> Located<()> {
        self.all_choices(std::slice::from_ref(&drawing.row), &mut |this| {
            this.all_choices(std::slice::from_ref(&drawing.column), &mut |this| {
                take(this.cell(drawing, regions)?);
                Ok(true)
            })
        })?;
        Ok(())
    }

    fn title(&self, layers: &[Binder]) -> Option<String> {
        let indices = layers.iter().flat_map(|layer| &layer.names).zip(self.choice(layers));
        let title = indices.map(|(name, value)| format!("{name} {value}")).join(", ");
        (!title.is_empty()).then_some(title)
    }

    fn cell(&mut self, drawing: &Drawing, regions: &mut Regions) -> Located<Cell> {
        let mut cell = Cell::default();
        for (ink, expr) in &drawing.marks {
            let Some(value) = self.partial_number(expr)? else { continue };
            match (ink, value, cell.mark) {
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
