//! The comments of an export: a few lines for people, and the manifest as JSON cut into short lines.

use std::collections::HashSet;
use std::io::BufRead;

use super::stream::Stream;
use super::{Format, Manifest};
use crate::compile::{Statement, Subject};
use crate::encode::Encoding;
use crate::error::{Error, Result};
use crate::model::Indices;
use crate::text::without_bom;

const VERSION: u32 = 3;
const VERSION_LINE: &str = "queenc export, format version ";
const DATA_LINE: &str = "queenc|";
/// Longer comments crash CBC.
const DATA_WIDTH: usize = 160;

impl Manifest<'_> {
    /// The comments at the top. People read an LP file, so there the data is left for the end.
    pub(super) fn write_header(&self, subject: Subject<'_>, stream: &mut Stream<'_>) -> Result<()> {
        let (mark, summary, scale) = (self.format.comment_mark(), subject.summary(), subject.scale());
        writeln!(stream, "{mark} {VERSION_LINE}{VERSION}")?;
        writeln!(stream, "{mark} problem: {:.DATA_WIDTH$}", summary.escape_default().to_string())?;
        if let Some(bound) = self.bound.map(|bound| scale.value(bound)) {
            writeln!(stream, "{mark} bound: the objective is {bound} or better")?;
        }
        if let Some(maximize) = self.maximize.filter(|_| self.bound.is_none()) {
            if scale.value(1000) != 1000.into() {
                writeln!(
                    stream,
                    "{mark} objective: made one whole number, with no decimal point and later objectives as lower digits"
                )?;
            }
            let is_negated = maximize && self.format != Format::Lp;
            let own = if self.format == Format::Wcnf {
                "the weight of the broken soft clauses"
            } else {
                "this file's"
            };
            match (is_negated, self.objective_offset) {
                (false, 0) => {}
                (false, offset) => {
                    writeln!(stream, "{mark} objective: the problem's is {offset} plus {own}")?
                }
                (true, 0) => {
                    writeln!(stream, "{mark} objective: the problem's is maximised, and is minus {own}")?
                }
                (true, offset) => writeln!(
                    stream,
                    "{mark} objective: the problem's is maximised, and is {offset} minus {own}"
                )?,
            }
        }
        if self.is_relaxed {
            writeln!(stream, "{mark} relaxed: no variable has to be whole")?;
        }
        if let Some(encoding) = self.encoding {
            let Encoding { amo, card, pb, int, .. } = encoding;
            let diagonals =
                encoding.diagonal_amo.map(|amo| format!(" ({amo} on diagonals)")).unwrap_or_default();
            let groups = encoding.group_size.map(|size| format!(" in groups of {size}")).unwrap_or_default();
            writeln!(
                stream,
                "{mark} encoding: amo {amo}{diagonals}{groups}, card {card}, pb {pb}, int {int}"
            )?;
        }
        if let (Statement::Board { n, .. }, [squares, ..]) = (&self.problem, &self.blocks[..]) {
            let numbering = match squares.indices {
                _ if self.format.names_columns() => {
                    "q_ROW_COL is a square, counted from 1 at the top left".to_owned()
                }
                _ if !self.order.is_empty() => {
                    format!("the first {} are squares, shuffled", squares.indices.len())
                }
                Indices::Grid(_) => format!("(row - 1) * {n} + col is a square; later ones are auxiliary"),
                Indices::ByColumn(_) => {
                    format!("(col - 1) * {n} + row is a square; later ones are auxiliary")
                }
                Indices::Listed { .. } => {
                    format!("the first {} are the squares that presolve left open", squares.indices.len())
                }
            };
            writeln!(stream, "{mark} variables: {numbering}")?;
        }
        if self.format == Format::Lp { Ok(()) } else { self.write_data(stream) }
    }

    pub(super) fn write_data(&self, stream: &mut Stream<'_>) -> Result<()> {
        let mark = self.format.comment_mark();
        writeln!(stream, "{mark} `queenc decode` reads the next lines; keep them as they are")?;
        let json = ascii(serde_json::to_string(self).map_err(Error::input)?);
        for start in (0..json.len()).step_by(DATA_WIDTH) {
            writeln!(stream, "{mark} {DATA_LINE}{}|", &json[start..json.len().min(start + DATA_WIDTH)])?;
        }
        Ok(())
    }
}

impl Manifest<'static> {
    /// Reads the manifest, and returns it with as much of the body read on the way as decoding needs.
    pub fn read(file: &mut impl BufRead) -> Result<(Self, Vec<u8>)> {
        let (mut version, mut json) = (None, String::new());
        let (mut body, mut words, mut line) = (Vec::new(), HashSet::new(), Vec::new());
        while file.read_until(b'\n', &mut line).map_err(Error::input)? > 0 {
            let text = String::from_utf8_lossy(without_bom(&line[..]));
            let text = text.trim();
            let is_in_lp = version.as_ref().is_some_and(|(is_lp, _)| *is_lp);
            let marks: &[char] = if is_in_lp { &['\\'] } else { &['c', '\\', '*'] };
            match text.strip_prefix(marks).map(str::trim_start) {
                Some(comment) if comment.starts_with(DATA_LINE) => {
                    json += comment[DATA_LINE.len()..].strip_suffix('|').unwrap_or_default();
                }
                Some(comment) if comment.starts_with(VERSION_LINE) => {
                    version = Some((text.starts_with('\\'), comment[VERSION_LINE.len()..].to_owned()));
                }
                Some(comment) if comment.starts_with("p show ") => body.append(&mut line),
                Some(_) => {}
                None if text.is_empty() => {}
                // Of an LP file, only the order in which it first names its columns matters.
                None if is_in_lp => {
                    for word in text.split_whitespace().filter(|word| !word.ends_with(':')) {
                        if !words.contains(word) {
                            words.insert(word.to_owned());
                            body.extend([word.as_bytes(), b"\n"].concat());
                        }
                    }
                }
                None => {
                    body.append(&mut line);
                    if version.is_some() || body.len() > 1 << 16 {
                        break;
                    }
                }
            }
            line.clear();
        }
        let Some((_, version)) = version else {
            return Err(Error::input(
                "it has no queenc header; give the file that `queenc export` wrote, then the answer",
            ));
        };
        Ok((Self::parse(&version, &json)?, body))
    }

    fn parse(version: &str, json: &str) -> Result<Self> {
        let damaged = |how: String| Error::input(format!("its header is damaged: {how}"));
        let version: u32 = version.parse().map_err(|_| damaged("were its line ends changed?".to_owned()))?;
        if version > VERSION {
            return Err(Error::input(format!(
                "its format version is {version}, and this queenc reads up to {VERSION}; use a newer queenc"
            )));
        }
        if json.is_empty() {
            return Err(Error::input("its `queenc|` comments are missing; is it cut short?"));
        }
        let manifest: Self = serde_json::from_str(json).map_err(|cause| damaged(cause.to_string()))?;
        manifest.validate()?;
        Ok(manifest)
    }
}

/// JSON with every other character escaped, so that it can be cut anywhere and survives any editor.
fn ascii(json: String) -> String {
    if json.is_ascii() {
        return json;
    }
    let escaped = |unit: u16| match u8::try_from(unit) {
        Ok(byte) if byte.is_ascii() => char::from(byte).to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    json.encode_utf16().map(escaped).collect()
}
