//! Facts of answer-set programs, such as `block(1,2).`, and the atoms of clingo's answers.

use itertools::Itertools;

use super::minizinc::assignment;
use super::source::{Source, head, push, quoted};
use super::tokens::{bracketed, name, skip_comments};
use super::value::Entry;
use crate::error::Result;

/// Whether `line` starts a list of facts, or clingo's output.
pub(super) fn starts_at(line: &str) -> bool {
    let (word, rest) = name(line);
    let arguments = rest.strip_prefix('(').and_then(|rest| rest.split_once(')'));
    let is_fact = arguments.is_some_and(|(inside, after)| {
        inside.starts_with(|c: char| c.is_ascii_digit()) && (inside.contains(',') || after.starts_with('.'))
    });
    (is_fact && word.starts_with(char::is_lowercase))
        || constant(line).is_some()
        || (matches!(word, "clingo" | "pyclingo" | "clasp") && rest.starts_with(" version"))
}

fn constant(line: &str) -> Option<Entry<'_>> {
    let (key, value) = assignment(line.trim_start().strip_prefix("#const ")?)?;
    Some(Entry::new(key, value.split('.').next()?.trim()))
}

/// An entry for each constant, and one for each fact, whose value is its arguments in their parentheses.
pub(super) fn entries<'a>(source: &Source, body: &'a str) -> Result<Vec<Entry<'a>>> {
    let mut entries: Vec<Entry> = body.lines().filter_map(constant).collect();
    let mut rest =
        skip_comments(if name(body).1.starts_with(" version") { answer(source, body)? } else { body });
    while !matches!(name(rest), ("", "") | ("SATISFIABLE", _)) {
        let (key, after) = name(rest);
        if key.is_empty() || !after.starts_with('(') {
            let fix = "only facts such as block(1,2). are read, and no rules";
            return Err(source.error(rest, format_args!("{} is not a fact; {fix}", quoted(rest))));
        }
        let arguments = bracketed(source, after)?;
        push(&mut entries, Entry::new(key, arguments))?;
        rest = skip_comments(after[arguments.len()..].trim_start().trim_start_matches('.'));
    }
    Ok(entries)
}

/// The atoms of the one answer in clingo's output, or of the last if each improves on the one before.
fn answer<'a>(source: &Source, output: &'a str) -> Result<&'a str> {
    let answers = output.lines().tuple_windows().filter(|(above, _)| above.starts_with("Answer:"));
    let answers: Vec<&str> = answers.map(|(_, atoms)| atoms).collect();
    match answers[..] {
        [] => Err(source.error(head(output), "this output of a solver holds no answer")),
        [_, second, ..] if !output.contains("\nOptimization:") => Err(source.several_boards(second)),
        [.., last] => Ok(last),
    }
}
