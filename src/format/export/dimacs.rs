//! DIMACS CNF.

use itertools::Itertools;

use super::legend::{Legend, Told, caption};
use super::stream::Stream;
use crate::encode::{Formula, Size};
use crate::error::Result;
use crate::lower::Cnf;
use crate::model::Lit;

/// The comments among the clauses.
#[derive(Clone, Copy)]
pub(super) struct Comments<'a> {
    pub legend: &'a Legend<'a>,
    /// Whether each clause and auxiliary variable has one, and not only each constraint.
    pub has_names: bool,
}

pub(super) fn write(
    cnf: &Cnf<'_>,
    mut shown: impl Iterator<Item = Lit>,
    comments: Option<Comments<'_>>,
    stream: &mut Stream<'_>,
) -> Result<Size> {
    // It makes a model counter leave the other variables out. CryptoMiniSat and Ganak refuse a second such line,
    // and Sat4j reads no comment after the `p` line.
    write!(stream, "c p show ")?;
    shown.try_for_each(|lit| stream.make_room().map(|()| stream.push_literals(&[lit])))?;
    writeln!(stream, "0\np cnf {} {}", cnf.size.variables, cnf.size.clauses)?;
    write_lines::<false>(cnf, "", comments, stream)?;
    Ok(cnf.size)
}

pub(super) fn write_lines<const HARD: bool>(
    cnf: &Cnf<'_>,
    mark: &str,
    comments: Option<Comments<'_>>,
    stream: &mut Stream<'_>,
) -> Result<()> {
    let control = stream.control.clone();
    let mut lines = ClauseLines::<HARD> { stream, mark, variables: cnf.layout.variables() };
    let Some(Comments { legend, has_names }) = comments else {
        return cnf.write(&mut lines, &control).map(drop);
    };
    legend.tell(cnf, true, &control, &mut |told| match told {
        Told::Constraint(name) => writeln!(lines.stream, "c {}", caption(name)),
        Told::Auxiliary(lit, meaning) if has_names => {
            writeln!(lines.stream, "c {}: {}", legend.name(lit), meaning.escape_default())
        }
        Told::Auxiliary(..) => Ok(()),
        Told::Clause(lits) => {
            if has_names {
                let spelled = lits.iter().map(|&lit| legend.literal(lit)).join(" or ");
                writeln!(lines.stream, "c ({})", spelled.escape_default())?;
            }
            lines.add(lits)
        }
    })
}

/// Writes each clause as a line, after a `mark` for WCNF if `HARD`.
struct ClauseLines<'a, 'w, const HARD: bool> {
    stream: &'a mut Stream<'w>,
    mark: &'a str,
    variables: u32,
}

impl<const HARD: bool> ClauseLines<'_, '_, HARD> {
    #[inline(never)]
    fn long_literals(&mut self, clause: &[Lit]) -> Result<()> {
        clause
            .chunks(16)
            .try_for_each(|lits| self.stream.make_room().map(|()| self.stream.push_literals(lits)))
    }

    #[inline(always)]
    fn start_line(&mut self) -> Result<()> {
        self.stream.make_room()?;
        self.stream.push(if HARD { self.mark } else { "" });
        Ok(())
    }
}

impl<const HARD: bool> Formula for ClauseLines<'_, '_, HARD> {
    #[inline(always)]
    fn add(&mut self, clause: &[Lit]) -> Result<()> {
        self.start_line()?;
        if clause.len() <= 16 {
            self.stream.push_literals(clause);
        } else {
            self.long_literals(clause)?;
        }
        self.stream.push("0\n");
        Ok(())
    }

    #[inline]
    fn fresh(&mut self) -> Lit {
        self.variables += 1;
        Lit::positive(self.variables - 1)
    }

    /// In a long list, each literal is spelled once and then only copied.
    fn forbid_pairs(&mut self, lits: &[Lit]) -> Result<()> {
        if lits.len() <= 6 {
            for (position, &a) in lits.iter().enumerate() {
                lits[position + 1..].iter().try_for_each(|&b| self.add(&[!a, !b]))?;
            }
            return Ok(());
        }
        let spelled = lits.iter().map(|&lit| spell(!lit)).collect_vec();
        for (position, (first, first_len)) in spelled.iter().enumerate() {
            for (second, second_len) in &spelled[position + 1..] {
                self.start_line()?;
                self.stream.push_prefix(first, *first_len);
                self.stream.push_prefix(second, second_len + 2);
            }
        }
        Ok(())
    }
}

/// A literal, a space and the end of a clause, with the length of the first two.
fn spell(lit: Lit) -> ([u8; 16], usize) {
    let mut number = itoa::Buffer::new();
    let number = number.format(lit.to_dimacs()).as_bytes();
    let mut text = [0; 16];
    text[..number.len()].copy_from_slice(number);
    text[number.len()..][..3].copy_from_slice(b" 0\n");
    (text, number.len() + 1)
}
