//! The front end for boards: presolve, and the row, column and diagonal constraints.

mod constraints;
mod frame;
mod presolve;
mod tight;

use std::sync::Arc;

use itertools::Itertools;

pub(crate) use constraints::whole_model;
use constraints::{reduced_model, refuted_model};
pub(crate) use frame::{Contradiction, Frame};
pub(crate) use presolve::Reduced;
pub(crate) use tight::TightLines;

use crate::board::{Numbering, Picture, Placement, Problem, Square, Symmetry};
use crate::check::{Solution, verify};
use crate::control::Control;
use crate::error::{Error, Result};
use crate::front_end::{FrontEnd, Ground, Wishes};
use crate::model::Array;

impl Reduced {
    pub fn ground(self) -> Result<Ground<'static>> {
        Ok(Ground { fixed: self.fixed.clone(), ..reduced_model(Arc::new(self))?.into() })
    }
}

impl FrontEnd for Problem {
    fn title(&self) -> String {
        let count = if self.is_maximizing() { "most".to_owned() } else { self.n().to_string() };
        format!("{count} queens on a board of {}", self.n())
    }

    fn model(&self, wishes: Wishes, _: &Control) -> Result<Ground<'_>> {
        if !wishes.presolve {
            return whole_model(self, wishes.numbering).map(Ground::from);
        }
        match Reduced::new(self)? {
            Ok(mut reduced) => {
                if wishes.numbering == Numbering::Column {
                    reduced.squares.sort_by_key(|square| square.col);
                }
                reduced.ground()
            }
            Err(contradiction) => {
                let (model, fixed) = refuted_model(self)?;
                Ok(Ground { fixed, contradiction: Some(contradiction.describe(self)), ..model.into() })
            }
        }
    }

    fn check(&self, fixed: &[Square], arrays: Vec<Array>) -> Result<Solution> {
        let mut queens = fixed.to_vec();
        for array in &arrays {
            for position in array.values.iter().positions(|&value| value == 1) {
                let queen = self.square(&array.indices.tuple(position as u32));
                queens.push(
                    queen.ok_or_else(|| {
                        Error::solver(format!("`{}` is not indexed by squares", array.name))
                    })?,
                );
            }
        }
        verify(self, Placement::new(self.n(), queens)?).map_err(|faults| Error::solver(faults.describe(self)))
    }

    fn has_objective(&self) -> bool {
        self.is_maximizing()
    }

    fn presolves(&self) -> bool {
        true
    }

    fn is_packing(&self) -> bool {
        true
    }

    fn clash(&self) -> Option<String> {
        Frame::new(self).err().map(|clash| clash.describe(self))
    }

    fn symmetries(&self) -> Vec<Symmetry> {
        Symmetry::of(self)
    }

    fn board(&self) -> Option<&Problem> {
        Some(self)
    }

    fn square(&self, index: &[i64]) -> Option<Square> {
        let &[row, col] = index else { return None };
        Some(Square::new(row.try_into().ok()?, col.try_into().ok()?))
    }

    fn has_drawing(&self) -> bool {
        true
    }

    fn pictures(&self, solution: Option<&Solution>) -> Result<Vec<Picture>> {
        if solution.is_some_and(|solution| solution.placement().map(Placement::n) != Some(self.n())) {
            return Err(Error::input("the solution is of another problem"));
        }
        Ok(vec![Picture::of(self, solution.into_iter().flat_map(Solution::queens))])
    }
}
