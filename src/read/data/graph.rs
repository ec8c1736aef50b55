//! Graphs in the form of DIMACS.

use itertools::Itertools;

use super::Values;
use super::parameter::{Kind, Parameter};
use crate::error::Result;
use crate::read::document::dimacs_lines;
use crate::read::source::{Source, push, quoted};
use crate::read::tokens::whole_number;
use crate::syntax::Datum;

/// The edges as the parameter `name`, and the vertices if the model takes them.
pub(super) fn read(source: &Source, body: &str, name: &str, vertices: Option<Parameter>) -> Result<Values> {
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
    let all = match vertices.map(|vertices| vertices.kind) {
        Some(Kind::Number) => Some(Datum::Integer(order)),
        None => None,
        _ => Some(Datum::Range { from: 1, to: order }),
    };
    if all.is_none() && edges.iter().flatten().unique().count() as i64 != order {
        source.note("some vertices have no edge, and the model has no parameter `vertices` for them", None);
    }
    let edges = Datum::List(edges.into_iter().map(Datum::list).collect());
    Ok(all.map(|all| ("vertices".into(), all)).into_iter().chain([(name.into(), edges)]).collect())
}
