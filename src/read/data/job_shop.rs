//! Job shops in the forms of OR-Library and of Taillard.

use itertools::Itertools;

use crate::error::Result;
use crate::read::source::Source;
use crate::syntax::Datum;

pub(super) const TABLES: [&str; 2] = ["machine", "time"];

/// The machines, counted from 1, and the times of each job's steps, if the source is a job shop.
pub(super) fn read(source: &Source) -> Result<Option<[Datum; 2]>> {
    let numbers = |line: &str| line.split_whitespace().map(str::parse).collect::<Result<Vec<i64>, _>>().ok();
    let lines = source.text.lines().filter(|line| !line.trim().is_empty());
    let (rows, places): (Vec<_>, Vec<_>) =
        lines.clone().filter_map(|line| Some((numbers(line)?, line))).unzip();
    // Taillard's first line goes on with seeds and bounds.
    let Some((size, body)) = rows.split_first() else { return Ok(None) };
    let [jobs @ 2..=0xffff, machines @ 1..=0xffff, ..] = size[..] else { return Ok(None) };
    // OR-Library has a line of pairs for each job. Taillard has a table of times, and then one of machines.
    let (jobs, steps) = (jobs as usize, machines as usize);
    let are_pairs = body.first().is_some_and(|row| row.len() == 2 * steps);
    let (height, width) = if are_pairs { (jobs, 2 * steps) } else { (2 * jobs, steps) };
    let Some(body) = body.get(..height).filter(|body| body.iter().all(|row| row.len() == width)) else {
        return Ok(None);
    };
    let heading = |word: &str| lines.clone().position(|line| line.trim().eq_ignore_ascii_case(word));
    let table = |part: usize| match are_pairs {
        true => body.iter().map(|row| row.iter().skip(part).step_by(2).copied().collect()).collect(),
        false if heading("machines") < heading("times") => body[part * jobs..][..jobs].to_vec(),
        false => body[(1 - part) * jobs..][..jobs].to_vec(),
    };
    let first = i64::from(!table(0).concat().contains(&0));
    if !table(0).concat().iter().all(|machine| (first..first + machines).contains(machine)) {
        return Ok(None);
    } else if let Some(next) = places.get(1 + height) {
        return Err(source.error(next, "a job shop ends above this line; keep one to a file"));
    }
    let shifted =
        |part, by| table(part).into_iter().map(|row| Datum::list(row.iter().map(|at| at + by))).collect_vec();
    Ok(Some([shifted(0, 1 - first), shifted(1, 0)].map(Datum::List)))
}
