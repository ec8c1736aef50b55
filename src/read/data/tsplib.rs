//! TSPLIB's files of tours and vehicle routes, with the distances as its specification rounds them.

use std::collections::HashMap;
use std::iter::zip;

use itertools::{Itertools, iproduct};

use super::number::with_point;
use crate::error::{Error, Result};
use crate::limits;
use crate::read::source::{Source, head, offset, quoted};
use crate::read::tokens::name;
use crate::syntax::{Datum, Decimal};

pub(super) fn is_tsplib(text: &str) -> bool {
    let has = |keyword| text.lines().take(32).any(|line| name(head(line).trim_start()).0 == keyword);
    has("DIMENSION") && has("EDGE_WEIGHT_TYPE")
}

/// What the file gives, by name. The distances come first.
pub(super) fn read(source: &Source) -> Result<Vec<(&'static str, Datum)>> {
    let file = File::of(source)?;
    if let Ok(edges) = file.part("FIXED_EDGES_SECTION").or(file.part("EDGE_DATA_SECTION")) {
        return Err(source.error(edges, "these edges are no distances; state them in the model instead"));
    }
    let (n, kind) = (file.nodes, file.part("EDGE_WEIGHT_TYPE")?);
    let axes = match ["NODE_COORD_SECTION", "DISPLAY_DATA_SECTION"].map(|key| (key, file.part(key).is_ok())) {
        [(_, false), (_, false)] if kind == "EXPLICIT" => Vec::new(),
        [(_, false), (key, true)] | [(key, _), _] => {
            file.columns(key, 2 + usize::from(kind.ends_with("3D")))?
        }
    };
    let point = |node: usize| axes.iter().flat_map(|axis| axis[node].number()).map(Decimal::to_f64).collect();
    let points: Vec<Vec<f64>> = (0..n).map(point).collect();
    let rows = match metric(kind) {
        Some(metric) => {
            let distance =
                |a: usize, b: usize| if a == b { 0 } else { metric(&points[a], &points[b]) as i64 };
            (0..n).map(|a| Datum::list((0..n).map(|b| distance(a, b)))).collect()
        }
        None if kind == "EXPLICIT" => file.weights()?,
        None => return Err(file.unfit(kind, "a type of distance that queenc knows")),
    };
    let mut values = vec![("dist", Datum::List(rows)), ("n", Datum::Integer(n as i64))];
    values.extend(zip(["x", "y", "z"], axes.into_iter().map(Datum::List)));
    if file.part("DEMAND_SECTION").is_ok() {
        values.push(("demand", Datum::List(file.columns("DEMAND_SECTION", 1)?.concat())));
        values.push(("capacity", file.numbers("CAPACITY", 1)?.remove(0)));
        values.push(("depot", file.numbers("DEPOT_SECTION", 2)?.remove(0)));
    }
    Ok(values)
}

struct File<'s> {
    source: &'s Source,
    /// Each keyword, with the text up to the next.
    parts: HashMap<&'s str, &'s str>,
    nodes: usize,
}

impl<'s> File<'s> {
    fn of(source: &'s Source) -> Result<Self> {
        let text = source.text.as_str();
        let starts = text.lines().map(str::trim_start).filter(|line| line.starts_with(char::is_alphabetic));
        let starts = starts.map(|line| offset(text, line)).chain([text.len()]);
        let parts = starts.tuple_windows().map(|(start, end)| name(&text[start..end]));
        let parts =
            parts.map(|(key, part)| (key, part.trim_start_matches([' ', '\t', ':']).trim())).collect();
        let file = Self { source, parts, nodes: 0 };
        let nodes = file.part("DIMENSION")?;
        let nodes: u32 = nodes.parse().map_err(|_| file.unfit(nodes, "a number of nodes"))?;
        let bytes = u64::from(nodes).pow(2).saturating_mul(size_of::<Datum>() as u64);
        limits::require_memory(bytes, "its table of distances")?;
        Ok(Self { nodes: nodes as usize, ..file })
    }

    fn part(&self, key: &str) -> Result<&'s str> {
        self.parts.get(key).copied().ok_or_else(|| Error::input(format!("it has no {key}")))
    }

    fn unfit(&self, text: &str, wanted: &str) -> Error {
        self.source.error(text, format_args!("{} is not {wanted}", quoted(text)))
    }

    fn numbers(&self, key: &str, count: usize) -> Result<Vec<Datum>> {
        let number = |word| with_point(word, '.').ok_or_else(|| self.unfit(word, "a number"));
        let numbers: Vec<Datum> = self.part(key)?.split_whitespace().map(number).try_collect()?;
        let problem = format!("{key} calls for {count} numbers, and has {}", numbers.len());
        if numbers.len() == count { Ok(numbers) } else { Err(self.source.error(self.parts[key], problem)) }
    }

    /// The columns after the number of the node.
    fn columns(&self, key: &str, width: usize) -> Result<Vec<Vec<Datum>>> {
        let numbers = self.numbers(key, self.nodes * (width + 1))?;
        let column = |at| numbers.iter().skip(at).step_by(width + 1).cloned().collect();
        match Datum::List(column(0)) == Datum::list(1..=self.nodes as i64) {
            true => Ok((1..=width).map(column).collect()),
            false => Err(self.unfit(self.parts[key], "a list of the nodes from 1 on")),
        }
    }

    fn weights(&self) -> Result<Vec<Datum>> {
        // One triangle by columns is the other by rows.
        let is_listed: fn(&usize, &usize) -> bool = match self.part("EDGE_WEIGHT_FORMAT")? {
            "FULL_MATRIX" => |_, _| true,
            "UPPER_ROW" | "LOWER_COL" => usize::lt,
            "LOWER_ROW" | "UPPER_COL" => usize::gt,
            "UPPER_DIAG_ROW" | "LOWER_DIAG_COL" => usize::le,
            "LOWER_DIAG_ROW" | "UPPER_DIAG_COL" => usize::ge,
            format => return Err(self.unfit(format, "a format of TSPLIB")),
        };
        let listed = iproduct!(0..self.nodes, 0..self.nodes).filter(|(a, b)| is_listed(a, b));
        let weights = self.numbers("EDGE_WEIGHT_SECTION", listed.clone().count())?;
        let mut rows = vec![vec![Datum::Integer(0); self.nodes]; self.nodes];
        for ((a, b), weight) in listed.zip(weights) {
            rows[a][b] = weight.clone();
            if !is_listed(&b, &a) {
                rows[b][a] = weight;
            }
        }
        Ok(rows.into_iter().map(Datum::List).collect())
    }
}

type Metric = fn(&[f64], &[f64]) -> f64;

fn metric(kind: &str) -> Option<Metric> {
    fn squared(a: &[f64], b: &[f64]) -> f64 {
        zip(a, b).map(|(a, b)| (a - b).powi(2)).sum()
    }
    Some(match kind {
        "EUC_2D" | "EUC_3D" => |a, b| squared(a, b).sqrt().round(),
        "CEIL_2D" => |a, b| squared(a, b).sqrt().ceil(),
        "ATT" => |a, b| (squared(a, b) / 10.0).sqrt().ceil(),
        "MAN_2D" | "MAN_3D" => |a, b| zip(a, b).map(|(a, b)| (a - b).abs()).sum::<f64>().round(),
        "MAX_2D" | "MAX_3D" => |a, b| zip(a, b).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max).round(),
        "GEO" => |a, b| {
            // Degrees and minutes. The published optima rest on these two constants.
            #[allow(clippy::approx_constant)]
            let radians = |x: f64| 3.141592 * (x.trunc() + 5.0 * x.fract() / 3.0) / 180.0;
            let (north, other, east) = (radians(a[0]), radians(b[0]), (radians(a[1]) - radians(b[1])).cos());
            let cosine = ((1.0 + east) * (north - other).cos() - (1.0 - east) * (north + other).cos()) / 2.0;
            (6378.388 * cosine.min(1.0).acos() + 1.0).trunc()
        },
        _ => return None,
    })
}
