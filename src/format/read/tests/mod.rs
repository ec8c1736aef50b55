//! Tests of the readers together, since a text that suits one form must not be taken for another.

mod examples;
mod properties;

use super::reader::Purpose;
use super::{Reading, Role, parse};
use crate::board::Square;
use crate::error::Result;

const PINS: Purpose = Purpose::Squares(Role::Pins);

/// A size, sorted queens and sorted blocked squares.
type Summary = (u32, Vec<Square>, Vec<Square>);

fn read(text: &str, purpose: Purpose, size: Option<u32>, reading: Reading) -> Result<Summary> {
    let problem = parse(text.into(), purpose, size, &reading)?.0.into_problem()?;
    Ok((problem.n(), problem.pins().to_vec(), problem.blocked().to_vec()))
}
