//! What a pasted or dropped file holds.

use std::collections::HashMap;
use std::path::Path;

use queenc::check::Dimacs;
use queenc::error::Note;
use queenc::format::Reader;
use queenc::read::{Input, XMeans};
use queenc::{Data, Error, ErrorKind, Problem, Result};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::board::Position;
use crate::model::is_flatzinc;
use crate::puzzle::{self, Riddle};

#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Reading {
    name: String,
    /// What it is taken as, unless it is plainly a model or a formula.
    role: Role,
    /// What pins and blocked squares are added to.
    position: Position,
    from_zero: bool,
    by_column: bool,
    x_means: Option<XMeans>,
}

#[derive(Clone, Copy, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Board,
    Pins,
    Blocked,
    Regions,
    Formula,
    Answer,
    Model,
    Data,
}

#[derive(Serialize, Tsify)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Contents {
    Board { position: Position, notes: Vec<String> },
    Puzzle { riddle: Riddle, notes: Vec<String> },
    Formula { text: String },
    Answer { text: String },
    Model { text: String },
    Data { text: String },
}

pub fn read(reading: Reading) -> Result<Contents> {
    let Reading { name, role, position, from_zero, by_column, x_means } = reading;
    let text = Input::bytes(&name, crate::read()).into_string()?;
    let mut reader = Reader::new().zero_based(from_zero).by_column(by_column).x_means(x_means);
    let input = |text| Input::text(&name, text);
    let problem: Problem = match role {
        Role::Model => return Ok(Contents::Model { text }),
        _ if is_flatzinc(&name) || name.to_lowercase().ends_with(".qc") => {
            return Ok(Contents::Model { text });
        }
        _ if Dimacs::is_named(Path::new(&name)) || Dimacs::starts(&text) => {
            return Ok(Contents::Formula { text });
        }
        Role::Formula => return Ok(Contents::Formula { text }),
        Role::Answer => return Ok(Contents::Answer { text }),
        Role::Data => return Ok(Contents::Data { text }),
        Role::Regions => return regions(input(text)),
        Role::Board => reader.problem(input(text))?,
        Role::Pins => reader.pins(position.problem()?, input(text))?,
        Role::Blocked => reader.blocked(position.problem()?, input(text))?,
    };
    Ok(Contents::Board { position: Position::of(&problem), notes: texts(reader.take_notes()) })
}

fn regions(input: Input) -> Result<Contents> {
    let mut data = Data::new();
    let notes = texts(data.load_value(&puzzle::rules(), "region", None, input)?);
    let grids = serde_json::to_value(data).and_then(serde_json::from_value::<HashMap<String, Vec<Vec<i64>>>>);
    let mut grid = grids.ok().and_then(|mut grids| grids.remove("region"));
    let grid = grid.as_mut().ok_or_else(|| Error::new(ErrorKind::Input, "this is no grid of regions"))?;
    // A file may number its regions from 0, or leave gaps.
    let mut labels = grid.concat();
    labels.sort_unstable();
    labels.dedup();
    grid.iter_mut()
        .flatten()
        .for_each(|label| *label = labels.partition_point(|other| other <= label) as i64);
    Ok(Contents::Puzzle { riddle: Riddle::of_regions(grid.clone())?, notes })
}

fn texts(notes: Vec<Note>) -> Vec<String> {
    notes.into_iter().map(|note| note.text).collect()
}
