//! Reads the steps of a proof: DRAT or LRAT, as text or in binary.

use std::io::{self, BufRead, Cursor, Read};

use rustc_hash::FxHashMap;

use super::ProofFormat;
use crate::error::{Error, Result};
use crate::model::Lit;
use crate::text;

/// How much of the start tells the format.
const SAMPLE: u64 = 1 << 20;

pub(super) struct Steps<R> {
    pub format: ProofFormat,
    is_binary: bool,
    input: io::Chain<Cursor<Vec<u8>>, R>,
    /// The lines so far, or in binary the steps.
    count: u64,
    bytes: Vec<u8>,
    numbers: Vec<i64>,
    variables: u32,
    /// Those that the proof adds follow the formula's, however large their numbers are.
    added: FxHashMap<u64, u32>,
    step: Step,
}

#[derive(Default)]
pub(super) struct Step {
    pub is_deletion: bool,
    pub id: i64,
    pub clause: Vec<Lit>,
    /// In LRAT, the clauses that this one follows from, or those to delete.
    pub hints: Vec<i64>,
}

impl<R: BufRead> Steps<R> {
    pub fn new(mut input: R, variables: u32) -> Result<Self> {
        let mut start = Vec::new();
        input.by_ref().take(SAMPLE).read_to_end(&mut start).map_err(Error::input)?;
        let start = text::without_bom(&start[..]).to_vec();
        let is_binary = start.contains(&0);
        // Only LRAT has a number before a `d`, or anything but a new step after a 0.
        let is_lrat = if is_binary {
            start.windows(2).any(|pair| pair[0] == 0 && !b"ad".contains(&pair[1]))
        } else {
            let text = String::from_utf8_lossy(&start);
            let first = text.lines().find(|line| !is_comment(line)).unwrap_or_default();
            let words: Vec<&str> = first.split_ascii_whitespace().collect();
            words.get(1) == Some(&"d") || words.iter().filter(|&&word| word == "0").count() > 1
        };
        Ok(Self {
            format: if is_lrat { ProofFormat::Lrat } else { ProofFormat::Drat },
            is_binary,
            input: Cursor::new(start).chain(input),
            count: 0,
            bytes: Vec::new(),
            numbers: Vec::new(),
            variables,
            added: FxHashMap::default(),
            step: Step::default(),
        })
    }

    /// Where the last step is.
    pub fn place(&self) -> String {
        format!("{} {}", if self.is_binary { "step" } else { "line" }, self.count)
    }

    pub fn next(&mut self) -> Result<Option<&Step>> {
        self.numbers.clear();
        let read = if self.is_binary { self.read_binary() } else { self.read_line() };
        let Some(is_deletion) = read? else { return Ok(None) };
        let lists: Vec<&[i64]> = self.numbers.split(|&number| number == 0).collect();
        let (id, lits, hints): (i64, &[i64], &[i64]) = match (self.format, is_deletion, &lists[..]) {
            (ProofFormat::Drat, _, &[lits, []]) => (0, lits, &[]),
            (ProofFormat::Lrat, true, &[ids, []]) => (0, &[], ids),
            (ProofFormat::Lrat, false, &[&[id, ref lits @ ..], hints, []]) if id > 0 => (id, lits, hints),
            _ => return Err(self.malformed()),
        };
        let lit = |number: &i64| {
            let next = self.variables + self.added.len() as u32;
            let index = match number.unsigned_abs() {
                own if own <= self.variables.into() => own as u32 - 1,
                added => *self.added.entry(added).or_insert(next),
            };
            Lit::positive(index).signed(*number > 0)
        };
        self.step = Step { is_deletion, id, clause: lits.iter().map(lit).collect(), hints: hints.to_vec() };
        Ok(Some(&self.step))
    }

    /// Reads the numbers of a step, and says whether it is a deletion.
    fn read_line(&mut self) -> Result<Option<bool>> {
        loop {
            self.bytes.clear();
            if self.input.read_until(b'\n', &mut self.bytes).map_err(Error::input)? == 0 {
                return Ok(None);
            }
            self.count += 1;
            let line = String::from_utf8_lossy(&self.bytes);
            if !is_comment(&line) {
                let deleted = line.split_once('d').map(|(_, deleted)| deleted);
                for word in deleted.unwrap_or(&line).split_ascii_whitespace() {
                    self.numbers.push(word.parse().map_err(|_| self.malformed())?);
                }
                return Ok(Some(deleted.is_some()));
            }
        }
    }

    /// A number is twice its size, plus 1 if it is negative, in groups of seven bits from the lowest up.
    fn read_binary(&mut self) -> Result<Option<bool>> {
        self.bytes.clear();
        if self.input.read_until(0, &mut self.bytes).map_err(Error::input)? == 0 {
            return Ok(None);
        }
        self.count += 1;
        match (self.bytes[0], self.format) {
            (b'a', ProofFormat::Lrat) => {
                self.input.read_until(0, &mut self.bytes).map_err(Error::input)?;
            }
            (b'a' | b'd', _) => {}
            _ => return Err(self.malformed()),
        }
        for groups in self.bytes[1..].split_inclusive(|byte| byte & 0x80 == 0) {
            let code = groups.iter().rev().fold(0, |code, byte| code << 7 | i64::from(byte & 0x7f));
            if groups.len() > 8 {
                return Err(self.malformed());
            }
            self.numbers.push(if code & 1 == 1 { -(code >> 1) } else { code >> 1 });
        }
        Ok(Some(self.bytes[0] == b'd'))
    }

    fn malformed(&self) -> Error {
        Error::input(format!("{} is no step of a DRAT or LRAT proof; is the file cut short?", self.place()))
    }
}

fn is_comment(line: &str) -> bool {
    line.trim_start().chars().next().is_none_or(|first| first == 'c')
}
