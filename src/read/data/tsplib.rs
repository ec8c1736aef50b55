//! TSPLIB's files of tours and vehicle routes, with the distances as its specification rounds them.

use std::collections::HashMap;
use std::iter::zip;

use itertools::{Itertools, iproduct};

use super::number::with_point;
use crate::error::{Error, Result};
use crate::limits;
use crate::read::source::{Source, head, offset, quoted};
use crate::read::tokens::name;
use crate::syntax::Datum;

pub(super) fn is_tsplib(text: &str) -> bool {
    let has = |keyword| text.lines().take(32).any(|line| name(head(line).trim_start()).0 == keyword);
    has("DIMENSION") && has("EDGE_WEIGHT_TYPE")
}

/// What the file gives, by name. The distances come first.
pub(super) fn read(source: &Source) -> Result<Vec<(&'static str, Datum)>> {
    // Each keyword, with the text up to the next.
    let text = source.text.as_str();
    let keywords = text
        .lines()
        .map(|line| name(line.trim_start()).0)
        .filter(|word| word.starts_with(char::is_alphabetic));
    let part = |(key, next): (&str, &str)| (offset(text, key) + key.len(), offset(text, next));
    let parts: HashMap<&str, &str> = (keywords.chain([&text[text.len()..]]).tuple_windows())
        .map(|(key, next)| {
            (key, text[part((key, next)).0..part((key, next)).1].trim_start_matches([' ', '\t', ':']).trim())
        })
        .collect();
    let part = |key| parts.get(key).copied().ok_or_else(|| Error::input(format!("it has no {key}")));
    let unfit = |at: &str, what: &str| source.error(at, format_args!("{} is not {what}", quoted(at)));
    if let Some(edges) = parts.get("FIXED_EDGES_SECTION").or(parts.get("EDGE_DATA_SECTION")) {
        return Err(
            source.error(edges, "these edges are no distances; remove them, and state them in the model")
        );
    }
    let n: usize = part("DIMENSION")?
        .parse::<u32>()
        .map_err(|_| unfit(parts["DIMENSION"], "a number of nodes"))? as usize;
    limits::require_memory(
        (n as u64).pow(2).saturating_mul(size_of::<Datum>() as u64),
        "its table of distances",
    )?;
    let numbers =
        |key, count: usize| {
            let number = |word| with_point(word, '.').ok_or_else(|| unfit(word, "a number"));
            let numbers: Vec<Datum> = part(key)?.split_whitespace().map(number).try_collect()?;
            match numbers.len() {
                found if found == count => Ok(numbers),
                found => Err(source
                    .error(parts[key], format_args!("{key} calls for {count} numbers, and has {found}"))),
            }
        };
    // The columns after the node's number.
    let columns = |key, width: usize| {
        let numbers = numbers(key, n * (width + 1))?;
        let mut columns =
            (0..=width).map(|at| numbers.iter().skip(at).step_by(width + 1).cloned().collect_vec());
        match columns.next().is_some_and(|nodes| Datum::List(nodes) == Datum::list(1..=n as i64)) {
            true => Ok(columns.collect_vec()),
            false => {
                Err(source.error(parts[key], format_args!("the nodes of {key} are not 1 to {n} in order")))
            }
        }
    };
    let kind = part("EDGE_WEIGHT_TYPE")?;
    let places = ["NODE_COORD_SECTION", "DISPLAY_DATA_SECTION"]
        .into_iter()
        .find(|key| parts.contains_key(key) || kind != "EXPLICIT");
    let axes = places
        .map(|key| columns(key, 2 + usize::from(kind.ends_with("3D"))))
        .transpose()?
        .unwrap_or_default();
    let rows = if kind == "EXPLICIT" {
        let format = part("EDGE_WEIGHT_FORMAT")?;
        // One triangle by columns is the other by rows.
        let (is_listed, count): (fn(&usize, &usize) -> bool, _) = match format {
            "FULL_MATRIX" => (|_, _| true, n * n),
            "UPPER_ROW" | "LOWER_COL" => (usize::lt, (n * n - n) / 2),
            "LOWER_ROW" | "UPPER_COL" => (usize::gt, (n * n - n) / 2),
            "UPPER_DIAG_ROW" | "LOWER_DIAG_COL" => (usize::le, (n * n + n) / 2),
            "LOWER_DIAG_ROW" | "UPPER_DIAG_COL" => (usize::ge, (n * n + n) / 2),
            _ => return Err(unfit(format, "a format of TSPLIB")),
        };
        let (weights, mut rows) =
            (numbers("EDGE_WEIGHT_SECTION", count)?, vec![vec![Datum::Integer(0); n]; n]);
        for ((a, b), weight) in iproduct!(0..n, 0..n).filter(|(a, b)| is_listed(a, b)).zip(weights) {
            if !is_listed(&b, &a) {
                rows[b][a] = weight.clone();
            }
            rows[a][b] = weight;
        }
        rows.into_iter().map(Datum::List).collect()
    } else {
        let at = (0..n)
            .map(|node| axes.iter().flat_map(|axis| axis[node].number()).map(|x| x.to_f64()).collect_vec())
            .collect_vec();
        let metric = metric(kind).ok_or_else(|| unfit(kind, "a type of distance that queenc knows"))?;
        (0..n)
            .map(|a| Datum::list((0..n).map(|b| if a == b { 0 } else { metric(&at[a], &at[b]) as i64 })))
            .collect()
    };
    let mut values = vec![("dist", Datum::List(rows)), ("n", Datum::Integer(n as i64))];
    values.extend(zip(["x", "y", "z"], axes.into_iter().map(Datum::List)));
    if parts.contains_key("DEMAND_SECTION") {
        values.push(("demand", Datum::List(columns("DEMAND_SECTION", 1)?.concat())));
        values.push(("capacity", numbers("CAPACITY", 1)?.remove(0)));
        values.push(("depot", numbers("DEPOT_SECTION", 2)?.remove(0)));
    }
    Ok(values)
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
