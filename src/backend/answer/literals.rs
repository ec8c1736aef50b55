//! Holds a list of literals against the clauses of an export, and works out those that it leaves open.

use std::io::BufRead;

use crate::backend::{SatBackend, Setup, Verdict};
use crate::control::Control;
use crate::error::{Error, ErrorKind, Result};
use crate::format::export::{Format, Manifest, StoredBlock};
use crate::model::{Array, Lit};

/// The values of each of the manifest's blocks. `body` is the export.
pub(super) fn arrays(
    literals: &[i64],
    manifest: &Manifest<'_>,
    body: impl BufRead,
    control: &Control,
) -> Result<Vec<Array>> {
    let span = |block: &StoredBlock| block.first as usize..block.first as usize + block.span() as usize;
    let own = manifest.blocks.iter().map(|block| span(block).end).max().unwrap_or(0);
    let mut given = vec![None; own];
    for &literal in literals {
        if let Some(value) = given.get_mut(literal.unsigned_abs() as usize - 1)
            && value.replace(literal > 0) == Some(literal < 0)
        {
            return Err(Error::input(format!("variable {} is both true and false", literal.abs())));
        }
    }
    let mut scan = Scan::new(given);
    scan.read(manifest.format, body)?;
    if let Some(stray) = literals.iter().find(|literal| literal.unsigned_abs() > scan.variables) {
        let (stray, variables) = (stray.abs(), scan.variables);
        return Err(Error::input(format!("it sets variable {stray}, and the export has only {variables}")));
    }
    let is_complete = scan.broken.is_none() && scan.complete(control)?;
    manifest.unshuffle(&mut scan.values);
    let truth: Vec<bool> = scan.values.iter().map(|&value| value == Some(true)).collect();
    let read = |block: &StoredBlock| {
        let value = |position: u32| match block.integer(position) {
            Some(integer) => integer.read(&truth),
            None => truth[(block.first + position) as usize].into(),
        };
        block.array((0..block.indices.len() as u32).map(value).collect())
    };
    if is_complete {
        return Ok(manifest.blocks.iter().map(read).collect());
    }
    // The checker's account is clearer, unless it would rest on helpers that have no values, or the
    // clause is one that the user added.
    let declared = || manifest.blocks.iter().filter(|block| block.name.is_some());
    let has_open_helpers = declared().any(|block| scan.values[span(block)].contains(&None));
    let loaded = manifest.problem.load().ok().filter(|_| !has_open_helpers);
    let fault = loaded.and_then(|loaded| {
        loaded.subject().front_end().check(&manifest.fixed, declared().map(read).collect()).err()
    });
    let broken = match (fault, scan.broken) {
        (Some(fault), _) => format!("the problem: {fault}"),
        (None, Some(clause)) => format!("the export's clause `{clause:.80}`"),
        (None, None) => "the export, whatever values are given to the helpers that it leaves out".to_owned(),
    };
    Err(Error::new(ErrorKind::Invalid, format!("it breaks {broken}")))
}

/// One pass over the export as it is now, since users add clauses and variables.
struct Scan {
    /// The values of the model's own variables. Once the clauses start, only helpers lack one.
    values: Vec<Option<bool>>,
    variables: u64,
    has_show_line: bool,
    /// The first clause that the values break.
    broken: Option<String>,
    /// What the values leave of the clauses, kept only if some helper has no value.
    remaining: Option<Vec<Vec<i64>>>,
}

impl Scan {
    fn new(values: Vec<Option<bool>>) -> Self {
        Self { variables: values.len() as u64, values, has_show_line: false, broken: None, remaining: None }
    }

    fn read(&mut self, format: Format, mut body: impl BufRead) -> Result<()> {
        let (mut line, mut is_met, mut open) = (String::new(), false, Vec::new());
        let (mut is_in_header, mut hard) = (true, "h".to_owned());
        while body.read_line(&mut line).map_err(Error::input)? > 0 {
            let mut words = line.split_ascii_whitespace().peekable();
            let first = words.peek().copied().unwrap_or("c");
            if let Some(shown) = line.strip_prefix("c p show ").filter(|_| is_in_header) {
                self.show(shown);
            } else if !first.starts_with('c') && std::mem::take(&mut is_in_header) {
                self.start_clauses();
            }
            let is_clause = match (format, first) {
                (Format::Opb, _) => {
                    let numbers = words.by_ref().filter_map(|word| word.strip_prefix('x')?.parse().ok());
                    self.variables = numbers.fold(self.variables, u64::max);
                    false
                }
                (_, "p") => {
                    let stated = words.nth(2).and_then(|count| count.parse().ok());
                    self.variables = self.variables.max(stated.unwrap_or(0));
                    words.nth(1).into_iter().for_each(|top| top.clone_into(&mut hard));
                    false
                }
                (Format::Wcnf, _) => words.next() == Some(&hard),
                _ => !first.starts_with('c'),
            };
            for literal in words.take_while(|_| is_clause).map_while(|word| word.parse::<i64>().ok()) {
                if literal != 0 {
                    self.variables = self.variables.max(literal.unsigned_abs());
                    match self.values.get(literal.unsigned_abs() as usize - 1).copied().flatten() {
                        Some(value) => is_met |= value == (literal > 0),
                        None => open.push(literal),
                    }
                    continue;
                }
                if !std::mem::take(&mut is_met) {
                    if open.is_empty() {
                        self.broken.get_or_insert_with(|| line.trim().to_owned());
                    }
                    self.remaining.iter_mut().for_each(|remaining| remaining.push(open.clone()));
                }
                open.clear();
            }
            line.clear();
        }
        Ok(())
    }

    /// A variable of a solution that the answer leaves out is false.
    fn show(&mut self, variables: &str) {
        self.has_show_line = true;
        for index in
            variables.split_ascii_whitespace().filter_map(|word| word.parse::<usize>().ok()?.checked_sub(1))
        {
            if let Some(value) = self.values.get_mut(index) {
                value.get_or_insert(false);
            }
        }
    }

    fn start_clauses(&mut self) {
        if !self.has_show_line {
            self.values.iter_mut().for_each(|value| *value = value.or(Some(false)));
        }
        self.remaining = self.values.contains(&None).then(Vec::new);
    }

    /// Finds values for the helpers, which CryptoMiniSat does not print, or says that there are none.
    fn complete(&mut self, control: &Control) -> Result<bool> {
        let Some(clauses) = self.remaining.take() else { return Ok(true) };
        let bytes = 300u64.saturating_mul(self.variables + clauses.len() as u64);
        crate::model::require_variables(self.variables)?;
        crate::limits::require_memory(bytes, "working out the helpers")?;
        let total = self.variables as u32;
        let mut solver = (SatBackend::DEFAULT.start)(Setup::over(total), control)?;
        let lit = |&literal: &i64| Lit::positive(literal.unsigned_abs() as u32 - 1).signed(literal > 0);
        clauses.iter().try_for_each(|clause| solver.add(&clause.iter().map(lit).collect::<Vec<_>>()))?;
        let Verdict::Satisfiable(found) = solver.solve(&[], None)? else { return Ok(false) };
        self.values.iter_mut().zip(found).for_each(|(value, found)| *value = value.or(Some(found)));
        Ok(true)
    }
}
