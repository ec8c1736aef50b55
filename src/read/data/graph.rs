//! Graphs in the form of DIMACS.

use itertools::Itertools;

use super::parameter::{Kind, Parameter};
use crate::error::Result;
use crate::read::document::dimacs_lines;
use crate::read::source::{Source, push, quoted};
use crate::read::tokens::whole_number;
use crate::syntax::Datum;

/// The edges, and the vertices if the model takes them.
pub(super) fn read(
    source: &Source,
    body: &str,
    vertices: Option<&Parameter>,
) -> Result<(Datum, Option<Datum>)> {
    let numbers = |line: &str, words| line.split_whitespace().skip(words).map(whole_number).collect_tuple();
    let mut lines = dimacs_lines(body);
    let header = lines.next().unwrap_or(body);
    let Some((Some(order), Some(size))) = numbers(header, 2).filter(|_| header.starts_with('p')) else {
        return Err(source.error(header, "a graph starts with `p edge VERTICES EDGES`"));
    };
    let mut edges = Vec::new();
    for line in lines {
        match numbers(line, 1).filter(|_| line.starts_with('e')) {
            Some((Some(a), Some(b))) if 1 <= a.min(b) && a.max(b) <= order => push(&mut edges, [a, b])?,
            _ => {
                let fix = format!("write `e A B`, with vertices from 1 to {order}");
                return Err(source.error(line, format_args!("{} is no edge; {fix}", quoted(line))));
            }
        }
    }
    // Some public files list an edge in both directions, and count it once.
    let listed = edges.len();
    if size != listed as i64 && size != edges.iter().unique_by(|&&[a, b]| (a.min(b), a.max(b))).count() as i64
    {
        let fix = format!("if it is not cut short, write `p edge {order} {listed}`");
        return Err(source
            .error(header, format_args!("this line counts {size} edges, and the file has {listed}; {fix}")));
    }
    let isolated = order.saturating_sub(edges.iter().flatten().unique().count() as i64);
    if vertices.is_none() && isolated > 0 {
        source.note(
            format_args!("{isolated} vertices have no edge, and the model has no parameter `vertices`"),
            None,
        );
    }
    let all = |vertices: &Parameter| match vertices.kind {
        Kind::Number => Datum::Integer(order),
        _ => Datum::Range { from: 1, to: order },
    };
    Ok((Datum::List(edges.into_iter().map(Datum::list).collect()), vertices.map(all)))
}
