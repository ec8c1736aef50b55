//! Each row's column, one a line, streamed. An empty row is a `.`.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use crate::board::{ColumnSource, Placement, Problem};
use crate::error::{Error, Result};
use crate::{check, limits};

/// The bytes read or written at a time.
const BLOCK: usize = 1 << 16;

/// Ten digits, CR and LF.
const LONGEST_LINE: usize = 12;

/// Numbers are read and written eight digits at a time, in the bytes of a word.
const HUNDRED_MILLION: u32 = 100_000_000;
const EACH_BYTE: u64 = u64::MAX / 0xff;
const ZEROS: u64 = EACH_BYTE * b'0' as u64;

/// Writes a line for each row. It fails if a row has two queens.
pub(crate) fn write(placement: &Placement, out: &mut dyn Write) -> Result<()> {
    let mut writer = Writer { out, block: vec![0; BLOCK + 2 * LONGEST_LINE], filled: 0 };
    let mut rows_written = 0;
    for queen in placement.queens() {
        if queen.row == rows_written {
            return Err(Error::input(format!("row {} has two queens, so it has no one column", queen.row)));
        }
        if queen.col == Placement::UNREADABLE {
            return Err(Error::input(format!("the board could not be read from row {} on", queen.row)));
        }
        (rows_written + 1..queen.row).try_for_each(|_| writer.line(0))?;
        writer.line(queen.col)?;
        rows_written = queen.row;
    }
    (rows_written..placement.n()).try_for_each(|_| writer.line(0))?;
    Ok(writer.flush()?)
}

struct Writer<'o> {
    out: &'o mut dyn Write,
    block: Vec<u8>,
    filled: usize,
}

impl Writer<'_> {
    /// Adds the line of a column, or of an empty row for 0.
    #[inline(always)]
    fn line(&mut self, column: u32) -> io::Result<()> {
        match column {
            0 => self.put(b'.'.into(), 1),
            1..HUNDRED_MILLION => self.put_number(column),
            _ => {
                self.put_number(column / HUNDRED_MILLION);
                self.put(split_digits(column % HUNDRED_MILLION) | ZEROS, 8);
            }
        }
        self.put(b'\n'.into(), 1);
        if self.filled >= BLOCK { self.flush() } else { Ok(()) }
    }

    #[inline]
    fn put_number(&mut self, number: u32) {
        let digits = split_digits(number);
        let leading_zeros = digits.trailing_zeros() / 8;
        self.put((digits | ZEROS) >> (8 * leading_zeros), 8 - leading_zeros as usize);
    }

    /// Adds the first `length` bytes of `text`. Storing all eight is several times faster than a copy
    /// of varying length.
    #[inline]
    fn put(&mut self, text: u64, length: usize) {
        self.block[self.filled..][..8].copy_from_slice(&text.to_le_bytes());
        self.filled += length;
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.write_all(&self.block[..std::mem::take(&mut self.filled)])
    }
}

/// The eight digits of `number`, one a byte, by splitting it into fours, pairs and then digits.
#[inline]
fn split_digits(number: u32) -> u64 {
    let fours = u64::from(number / 10_000) | u64::from(number % 10_000) << 32;
    // In this range, the two multiplications and shifts divide exactly by 100 and by 10.
    let hundreds = (fours * 10_486) >> 20 & 0x7f_0000_007f;
    let pairs = hundreds | (fours - hundreds * 100) << 16;
    let tens = (pairs * 103) >> 10 & 0x000f_000f_000f_000f;
    tens | (pairs - tens * 10) << 8
}

/// A placement that streams from `path`, or `None` unless that is a regular file of just this form.
pub(crate) fn open(path: &Path) -> Result<Option<Placement>> {
    let unreadable = |cause| Error::unreadable(path, cause);
    let metadata = path.metadata().map_err(unreadable)?;
    // A pipe can be read only once, so it is left untouched.
    if !metadata.is_file() {
        return Ok(None);
    }
    let file = Mutex::new(File::open(path).map_err(unreadable)?);
    let (mut reader, mut rows, mut widest) = (Reader::new(&file), 0, 0);
    loop {
        match reader.next_batch() {
            Ok(batch) if batch.is_empty() => break,
            Ok(batch) => {
                rows += batch.len() as u64;
                widest = batch.into_iter().fold(widest, u32::max);
            }
            Err(Failure::OtherForm) => return Ok(None),
            Err(Failure::Io(cause)) => return Err(unreadable(cause)),
        }
    }
    // Numbers past the edge may mean something else, which a reader of the whole file can tell. In
    // a file too large for that, they are queens for the checker to name.
    if rows == 0 || (u64::from(widest) > rows && metadata.len() <= limits::FILE_BYTES) {
        return Ok(None);
    }
    let n = Problem::of_size(rows.into()).map_err(|error| error.within(path.display()))?.n();
    limits::require_memory(check::bytes_to_verify(n), format_args!("checking a board of {n}"))?;
    Ok(Some(Placement::streamed(n, ColumnFile { file, n })))
}

/// A file that held `n` well-formed lines when it was opened.
#[derive(Debug)]
struct ColumnFile {
    file: Mutex<File>,
    n: u32,
}

impl ColumnSource for ColumnFile {
    fn batches(&self) -> Box<dyn Iterator<Item = Vec<u32>> + Send + '_> {
        let mut reader = Reader::new(&self.file);
        let mut rows_left = Some(self.n as usize);
        Box::new(std::iter::from_fn(move || {
            let expected = rows_left.take()?;
            match reader.next_batch() {
                Ok(batch) if batch.is_empty() && expected == 0 => None,
                Ok(batch) if (1..=expected).contains(&batch.len()) => {
                    rows_left = Some(expected - batch.len());
                    Some(batch)
                }
                _ => Some(vec![Placement::UNREADABLE]),
            }
        }))
    }
}

enum Failure {
    OtherForm,
    Io(io::Error),
}

/// One pass over a file, which other passes may be reading too.
struct Reader<'f> {
    file: &'f Mutex<File>,
    /// Where the next line starts.
    offset: u64,
    block: Vec<u8>,
}

impl<'f> Reader<'f> {
    fn new(file: &'f Mutex<File>) -> Self {
        Self { file, offset: 0, block: Vec::with_capacity(BLOCK + 1) }
    }

    /// The columns on the whole lines of the next block; none at the end of the file.
    fn next_batch(&mut self) -> Result<Vec<u32>, Failure> {
        self.read_block().map_err(Failure::Io)?;
        if self.block.is_empty() {
            return Ok(Vec::new());
        }
        if self.block.len() < BLOCK && !self.block.ends_with(b"\n") {
            self.block.push(b'\n');
        }
        let length = memchr::memrchr(b'\n', &self.block).ok_or(Failure::OtherForm)? + 1;
        self.offset += length as u64;
        let mut columns = Vec::with_capacity(length / 2);
        let mut rest = &self.block[..length];
        while !rest.is_empty() {
            columns.push(take_line(&mut rest).ok_or(Failure::OtherForm)?);
        }
        Ok(columns)
    }

    fn read_block(&mut self) -> io::Result<()> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(self.offset))?;
        self.block.clear();
        Read::take(&mut *file, BLOCK as u64).read_to_end(&mut self.block).map(drop)
    }
}

/// Takes the first line off `text`, and gives its column, or 0 for an empty row.
#[inline]
fn take_line(text: &mut &[u8]) -> Option<u32> {
    let (column, length) = match text.first()? {
        b'.' => (0, 1),
        b'1'..=b'9' => leading_number(text)?,
        _ => return None,
    };
    let ([b'\n', rest @ ..] | [b'\r', b'\n', rest @ ..]) = &text[length..] else {
        return None;
    };
    *text = rest;
    Some(column)
}

/// The number that starts `text` and its length, unless it is past every board.
#[inline]
fn leading_number(text: &[u8]) -> Option<(u32, usize)> {
    let (mut value, mut length) =
        text.first_chunk().and_then(eight_digits).map_or((0, 0), |value| (value, 8));
    while let Some(digit @ b'0'..=b'9') = text.get(length)
        && length < LONGEST_LINE
    {
        value = value * 10 + u64::from(digit - b'0');
        length += 1;
    }
    (value <= limits::BOARD_SIZE.into()).then_some((value as u32, length))
}

/// Reads eight digits in one word, by joining neighbours into pairs, fours and then all eight.
#[inline]
fn eight_digits(text: &[u8; 8]) -> Option<u64> {
    let digits = u64::from_le_bytes(*text) ^ ZEROS;
    if (digits | digits.wrapping_add(EACH_BYTE * 6)) & (EACH_BYTE * 0xf0) != 0 {
        return None;
    }
    let pairs = (digits * 10 + (digits >> 8)) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs * 100 + (pairs >> 16)) & 0x0000_ffff_0000_ffff;
    Some((fours * 10_000 + (fours >> 32)) & 0xffff_ffff)
}

#[cfg(test)]
mod tests {
    use tempfile::NamedTempFile;

    use super::*;
    use crate::check::{Fault, verify_partial};

    fn file_of(text: impl AsRef<[u8]>) -> NamedTempFile {
        let mut file = NamedTempFile::new().unwrap();
        file.write_all(text.as_ref()).unwrap();
        file
    }

    fn text_of(placement: &Placement) -> String {
        let mut text = Vec::new();
        write(placement, &mut text).unwrap();
        String::from_utf8(text).unwrap()
    }

    #[test]
    fn writes_a_dot_for_an_empty_row_and_refuses_a_crowded_one() {
        assert_eq!(text_of(&Placement::new(5, [(2, 4), (4, 1)]).unwrap()), ".\n4\n.\n1\n.\n");
        assert!(write(&Placement::new(5, [(2, 4), (2, 1)]).unwrap(), &mut Vec::new()).is_err());
    }

    #[test]
    fn reads_back_what_it_wrote_with_any_line_ends() {
        for n in [1, 9, 12_773, 50_000] {
            let placement =
                Placement::from_columns((1..=n).map(|row| row * 7919 % (n + 1) / 3 * 3).collect());
            let text = text_of(&placement);
            for text in [&text, text.trim_end(), &text.replace('\n', "\r\n")] {
                let read = open(file_of(text).path()).unwrap().unwrap();
                assert_eq!(read.n(), n);
                assert!(read.queens().eq(placement.queens()));
            }
        }
    }

    #[test]
    fn writes_numbers_as_the_standard_library_does() {
        let round = (0..10).flat_map(|power| [10u32.pow(power), 10u32.pow(power) * 2 - 1]);
        let columns: Vec<u32> = (1..10_000).flat_map(|k| [k, k * 10_001, k * 199_999]).chain(round).collect();
        let expected: String = columns.iter().map(|column| format!("{column}\n")).collect();
        assert_eq!(text_of(&Placement::from_columns(columns)), expected);
    }

    #[test]
    fn reads_numbers_as_the_standard_library_does() {
        for digits in (1..=14).flat_map(|length| [&"19283746509182"[..length], &"99999999999999"[..length]]) {
            let expected = digits.parse().ok().filter(|&column| column <= limits::BOARD_SIZE);
            assert_eq!(take_line(&mut format!("{digits}\n12345678\n").as_bytes()), expected);
        }
        for byte in (0..=u8::MAX).filter(|byte| !byte.is_ascii_digit()) {
            for position in 0..8 {
                let mut text = *b"90909090";
                text[position] = byte;
                assert_eq!(eight_digits(&text), None);
            }
        }
    }

    #[test]
    fn leaves_other_content_alone() {
        let endless = "1".repeat(2 * BLOCK);
        for text in ["", "\n", "2 4 1 3\n", "1\n3\n0\n2\n", "1\n\n2\n", "01\n", "8\n", "..\n..\n", &endless] {
            assert!(open(file_of(text).path()).unwrap().is_none(), "{text:?}");
        }
    }

    #[test]
    fn a_file_that_changes_is_no_partial_board() {
        for later in ["2\n4\n", "2\n4\nx\n3\n", "2\n4\n1\n3\n.\n", ""] {
            let file = file_of("2\n4\n1\n3\n");
            let placement = open(file.path()).unwrap().unwrap();
            std::fs::write(file.path(), later).unwrap();
            let faults = verify_partial(&Problem::new(4).unwrap(), &placement).unwrap_err();
            assert!(matches!(faults.first(), [Fault::Unreadable(_)]), "{later:?}");
            assert!(write(&placement, &mut Vec::new()).is_err());
        }
    }
}
