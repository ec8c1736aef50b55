//! Fits a solver's values to the variables of an export, and refuses those that do not fit.

use std::collections::HashMap;
use std::io::BufRead;

use super::Values;
use crate::error::{Error, ErrorKind, Result};
use crate::format::export::{Format, Manifest, StoredBlock, column_order};
use crate::model::Array;

/// How far from a whole number a solver's arithmetic may stray.
const TOLERANCE: f64 = 1e-4;

impl Values {
    pub(super) fn arrays(&self, manifest: &Manifest<'_>, body: impl BufRead) -> Result<Vec<Array>> {
        match self {
            Self::Literals(literals) => from_literals(literals, manifest, body),
            Self::Named(named) => {
                from_columns(named.iter().map(|(name, value)| (&name[..], *value)), manifest)
            }
            Self::Ordered(values) => {
                let columns = columns(manifest);
                let names = column_order(manifest.format, body, |word| columns.contains_key(word))?;
                if names.len() != values.len() {
                    return Err(Error::input(format!(
                        "it has {} columns, and the export has {}",
                        values.len(),
                        names.len()
                    )));
                }
                from_columns(names.iter().map(String::as_str).zip(values.iter().copied()), manifest)
            }
        }
    }
}

fn array(block: &StoredBlock, values: Vec<i64>) -> Array {
    Array {
        name: block.name.clone().unwrap_or_default(),
        domain: block.domain,
        indices: block.indices.clone(),
        values,
    }
}

/// Each column's block and position in it, by name.
fn columns(manifest: &Manifest<'_>) -> HashMap<String, (usize, usize)> {
    let blocks = manifest.blocks.iter().enumerate();
    blocks
        .flat_map(|(at, block)| {
            (0..block.indices.len() as u32)
                .map(move |position| (block.column_name(position), (at, position as usize)))
        })
        .collect()
}

fn from_columns<'a>(
    named: impl Iterator<Item = (&'a str, f64)>,
    manifest: &Manifest<'_>,
) -> Result<Vec<Array>> {
    let mut unread = columns(manifest);
    let mut arrays: Vec<Array> =
        manifest.blocks.iter().map(|block| array(block, vec![0; block.indices.len() as usize])).collect();
    for (name, value) in named {
        let Some((block, position)) = unread.remove(name) else {
            return Err(Error::input(format!(
                "`{}` is repeated or is not in the export",
                name.escape_debug()
            )));
        };
        let (min, max) = arrays[block].domain.bounds();
        let is_whole = (value - value.round()).abs() <= TOLERANCE;
        if !is_whole || !(min..=max).contains(&(value.round() as i64)) {
            return Err(Error::input(format!("`{name}` is {value}, not a whole number from {min} to {max}")));
        }
        arrays[block].values[position] = value.round() as i64;
    }
    Ok(arrays)
}

fn from_literals(literals: &[i64], manifest: &Manifest<'_>, body: impl BufRead) -> Result<Vec<Array>> {
    let end = |block: &StoredBlock| u64::from(block.first) + block.indices.len() * block.width();
    let own = manifest.blocks.iter().map(end).max().unwrap_or(0) as usize;
    let mut given = vec![None; own];
    for &literal in literals {
        if let Some(value) = given.get_mut(literal.unsigned_abs() as usize - 1)
            && value.replace(literal > 0) == Some(literal < 0)
        {
            return Err(Error::input(format!("variable {} is both true and false", literal.abs())));
        }
    }
    let truth: Vec<bool> = given.into_iter().map(|value| value == Some(true)).collect();
    let (variables, broken) = scan(manifest.format, body, &truth)?;
    let variables = variables.max(own as u64);
    if let Some(stray) = literals.iter().find(|literal| literal.unsigned_abs() > variables) {
        return Err(Error::input(format!(
            "it sets variable {}, and the export has only {variables}",
            stray.abs()
        )));
    }
    let read = |block: &StoredBlock| {
        let value = |position: u32| match block.integer(position) {
            Some(integer) => integer.read(&truth),
            None => truth[(block.first + position) as usize].into(),
        };
        array(block, (0..block.indices.len() as u32).map(value).collect())
    };
    let arrays: Vec<Array> = manifest.blocks.iter().map(read).collect();
    match broken {
        None => Ok(arrays),
        Some(clause) => {
            // The checker's account is clearer, unless the clause is one that the user added.
            let declared = arrays.into_iter().filter(|array| !array.name.is_empty()).collect();
            let fault = manifest
                .problem
                .load()
                .ok()
                .and_then(|loaded| loaded.subject().check(&manifest.fixed, declared).err());
            let fault = fault.map_or(format!("the export's clause `{clause:.80}`"), |fault| {
                format!("the problem: {fault}")
            });
            Err(Error::new(ErrorKind::Invalid, format!("it breaks {fault}")))
        }
    }
}

/// The number of variables in the file as it is now, since users add clauses and variables, and the
/// first clause over the model's own variables that `truth` breaks.
fn scan(format: Format, mut body: impl BufRead, truth: &[bool]) -> Result<(u64, Option<String>)> {
    let (mut variables, mut broken) = (0, None);
    let (mut line, mut is_met) = (String::new(), false);
    while body.read_line(&mut line).map_err(Error::input)? > 0 {
        let mut words = line.split_ascii_whitespace().peekable();
        let is_clause = match (format, words.peek().copied().unwrap_or("c")) {
            (Format::Opb, _) => {
                let numbers = words.by_ref().filter_map(|word| word.strip_prefix('x')?.parse().ok());
                variables = numbers.fold(variables, u64::max);
                false
            }
            (_, "p") => {
                variables = words.nth(2).and_then(|count| count.parse().ok()).unwrap_or(0);
                false
            }
            (Format::Wcnf, _) => words.next() == Some("h"),
            (_, first) => !first.starts_with('c'),
        };
        for literal in words.take_while(|_| is_clause).map_while(|word| word.parse::<i64>().ok()) {
            if literal == 0 {
                if !std::mem::take(&mut is_met) && broken.is_none() {
                    broken = Some(line.trim().to_owned());
                }
                continue;
            }
            variables = variables.max(literal.unsigned_abs());
            is_met |=
                truth.get(literal.unsigned_abs() as usize - 1).is_none_or(|&value| value == (literal > 0));
        }
        line.clear();
    }
    Ok((variables, broken))
}
