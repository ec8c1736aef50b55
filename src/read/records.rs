//! Delimited text, through the `csv` crate.

use csv::StringRecord;

use super::source::Source;
use crate::error::{Error, Result};

/// Visits each record with its text, which starts with the empty lines above it.
pub(super) fn each<'a>(
    source: &Source,
    text: &'a str,
    delimiter: char,
    mut visit: impl FnMut(&'a str, &mut StringRecord) -> Result<()>,
) -> Result<()> {
    let mut builder = csv::ReaderBuilder::new();
    let mut csv =
        builder.delimiter(delimiter as u8).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let (mut fields, mut start) = (StringRecord::new(), 0);
    while csv.read_record(&mut fields).map_err(Error::input)? {
        let end = text.floor_char_boundary(csv.position().byte() as usize);
        let lines = &text[std::mem::replace(&mut start, end)..end];
        // The csv crate lets an open quotation swallow the rest of the file.
        if lines.trim_ascii().contains('\n') && lines.matches('"').count() % 2 == 1 {
            return Err(source.error(lines.trim_ascii(), "a quotation mark here is never closed"));
        }
        visit(lines, &mut fields)?;
    }
    Ok(())
}
