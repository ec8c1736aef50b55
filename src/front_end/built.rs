//! A model built in code.

use super::{FrontEnd, Ground, Wishes};
use crate::board::Square;
use crate::built::Model;
use crate::check::{Solution, check_built};
use crate::control::Control;
use crate::error::{Error, Result};
use crate::model::{Array, Assignment};
use crate::syntax::Scale;

impl FrontEnd for Model {
    fn title(&self) -> String {
        "a model built in code".to_owned()
    }

    fn model(&self, _: Wishes, control: &Control) -> Result<Ground<'_>> {
        Ok(Ground { model: self.ground(control)?, fixed: Vec::new(), contradiction: None })
    }

    fn check(&self, _: &[Square], _: Vec<Array>) -> Result<Solution> {
        Err(Error::input("a model built in code cannot be checked by name"))
    }

    fn check_assignment(&self, _: &Ground<'_>, assignment: Assignment) -> Result<Solution> {
        check_built(self, assignment)
    }

    fn has_objective(&self) -> bool {
        self.has_objective()
    }

    /// One that has no scale is refused when it is ground.
    fn scale(&self) -> Scale {
        self.scale().unwrap_or_default()
    }
}
