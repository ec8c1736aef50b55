//! Job shops in the forms of OR-Library and of Taillard.

use itertools::Itertools;

use crate::error::Result;
use crate::read::source::Source;
use crate::syntax::Datum;

pub(super) const TABLES: [&str; 2] = ["machine", "time"];

/// The machines, counted from 1, and the times of each job's steps, if the source is a job shop.
pub(super) fn read(source: &Source) -> Result<Option<[Datum; 2]>> {
    let numbers =
        |line: &str| line.split_whitespace().map(|word| word.parse().ok()).collect::<Option<Vec<i64>>>();
    let lines =
        source.text.lines().filter_map(|line| Some((line, numbers(line).filter(|row| !row.is_empty())?)));
    let (lines, rows): (Vec<&str>, Vec<Vec<i64>>) = lines.unzip();
    // Taillard's first line goes on with seeds and bounds.
    let Some(&[jobs @ 1..=0xffff, machines @ 1..=0xffff, ..]) = rows.first().map(Vec::as_slice) else {
        return Ok(None);
    };
    let (jobs, width, body) = (jobs as usize, machines as usize, &rows[1..]);
    let all_have =
        |count, length| body.get(..count).is_some_and(|rows| rows.iter().all(|row| row.len() == length));
    let every_other =
        |first| body[..jobs].iter().map(|row| row.iter().skip(first).step_by(2).copied().collect()).collect();
    let (machine, time, used): (Vec<Vec<i64>>, Vec<Vec<i64>>, _) = if all_have(jobs, 2 * width) {
        (every_other(0), every_other(1), jobs)
    } else if all_have(2 * jobs, width) {
        let (above, below) = (body[..jobs].to_vec(), body[jobs..2 * jobs].to_vec());
        let heading =
            |word: &str| source.text.lines().position(|line| line.trim().eq_ignore_ascii_case(word));
        if heading("machines") < heading("times") {
            (above, below, 2 * jobs)
        } else {
            (below, above, 2 * jobs)
        }
    } else {
        return Ok(None);
    };
    let shift = i64::from(machine.iter().flatten().contains(&0));
    if !machine.iter().flatten().all(|machine| (1 - shift..=machines - shift).contains(machine)) {
        return Ok(None);
    }
    if let Some(next) = lines.get(1 + used) {
        return Err(source.error(next, "a job shop ends above this line; keep one to a file"));
    }
    let table = |rows: Vec<Vec<i64>>, shift| {
        rows.into_iter().map(|row| Datum::list(row.iter().map(|entry| entry + shift))).collect()
    };
    Ok(Some([Datum::List(table(machine, shift)), Datum::List(table(time, 0))]))
}
