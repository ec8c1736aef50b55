//! What a plan looks like, where it is no board.

use std::collections::HashMap;

use itertools::Itertools;

use crate::syntax::{ChartKind, Field};

/// Lanes, rows and columns come in the order in which they first appear. Equal labels share a colour.
#[derive(Debug, Clone)]
pub(crate) enum Chart {
    Gantt(Vec<Bar>),
    /// The stops, and the legs from one to another.
    Route(Vec<Stop>, Vec<(usize, usize)>),
    Roster(Vec<Entry>),
}

#[derive(Debug, Clone)]
pub(crate) struct Bar {
    pub lane: String,
    pub label: String,
    pub start: f64,
    pub end: f64,
}

#[derive(Debug, Clone)]
pub(crate) struct Stop {
    pub label: String,
    pub x: f64,
    pub y: f64,
}

/// A cell of a roster. It is free if the label is empty.
#[derive(Debug, Clone)]
pub(crate) struct Entry {
    pub row: String,
    pub column: String,
    pub label: String,
}

impl Chart {
    /// From rows with the columns of its `kind`. A row that lacks a number is not drawn.
    pub(super) fn of(kind: ChartKind, rows: &[Vec<Field>]) -> Self {
        let number =
            |field: &Field| if let Field::Number(number) = field { Some(number.to_f64()) } else { None };
        let text = Field::to_string;
        match kind {
            ChartKind::Gantt => {
                let bar = |row: &Vec<Field>| {
                    Some(Bar {
                        lane: text(&row[0]),
                        label: text(&row[1]),
                        start: number(&row[2])?,
                        end: number(&row[3])?,
                    })
                };
                Self::Gantt(rows.iter().filter_map(bar).collect())
            }
            ChartKind::Route => {
                let stop = |row: &Vec<Field>| {
                    Some(Stop { label: text(&row[0]), x: number(&row[2])?, y: number(&row[3])? })
                };
                let stops = rows.iter().filter_map(stop).unique_by(|stop| stop.label.clone()).collect_vec();
                let places: HashMap<&str, usize> =
                    stops.iter().map(|stop| stop.label.as_str()).zip(0..).collect();
                let place = |field| places.get(text(field).as_str()).copied();
                let legs = rows
                    .iter()
                    .filter_map(|row| place(&row[0]).zip(place(&row[1])))
                    .filter(|(from, to)| from != to)
                    .collect();
                Self::Route(stops, legs)
            }
            ChartKind::Grid => Self::Roster(
                rows.iter()
                    .map(|row| Entry { row: text(&row[0]), column: text(&row[1]), label: text(&row[2]) })
                    .collect(),
            ),
        }
    }
}
