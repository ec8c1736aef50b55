//! From a file's bytes to text with LF line ends, whatever program saved it.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::ops::{Index, RangeFrom};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};
use flate2::bufread::MultiGzDecoder;

use crate::error::{Error, Result};
use crate::limits;

/// What messages call the file at `path`.
pub(crate) fn name_of(path: &Path) -> String {
    if is_stdin(path) { "standard input".into() } else { path.display().to_string() }
}

pub(crate) fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// The bytes of a file, unpacked if its name ends in `.gz`, or of standard input for `-`.
pub(crate) fn open(path: &Path) -> Result<Box<dyn BufRead>> {
    if is_stdin(path) {
        return Ok(Box::new(io::stdin().lock()));
    }
    let file = BufReader::new(File::open(path).map_err(|cause| Error::unreadable(path, cause))?);
    let is_packed = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"));
    Ok(if is_packed { Box::new(BufReader::new(MultiGzDecoder::new(file))) } else { Box::new(file) })
}

/// The text of what [`open`] gives. Errors name the file.
pub(crate) fn load(path: &Path) -> Result<String> {
    let size = path.metadata().map_or(0, |metadata| metadata.len());
    read_whole(open(path)?, size).and_then(decode).map_err(|error| error.within(name_of(path)))
}

/// Reads to the end or to the limit, since a pipe may never end.
fn read_whole(source: impl Read, expected: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if expected <= limits::FILE_BYTES {
        limits::require_memory(expected, "reading it")?;
        bytes.reserve_exact(expected as usize);
        source.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes).map_err(|cause| match cause.kind() {
            io::ErrorKind::OutOfMemory => Error::too_large("it does not fit in memory"),
            _ => Error::input(cause),
        })?;
    }
    if expected.max(bytes.len() as u64) > limits::FILE_BYTES {
        let limit = limits::show_bytes(limits::FILE_BYTES);
        return Err(Error::too_large(format!("it is past the limit of {limit} for one file")));
    }
    Ok(bytes)
}

/// The text of `bytes`, with LF line ends. It is UTF-8, unless a byte-order mark says UTF-16.
pub(crate) fn decode(bytes: Vec<u8>) -> Result<String> {
    let (text, _, is_malformed) = UTF_8.decode(&bytes);
    let holds = |byte| memchr::memchr(byte, text.as_bytes()).is_some();
    if is_malformed || holds(0) {
        let line = 1 + text
            .split(['\0', char::REPLACEMENT_CHARACTER])
            .take(1)
            .flat_map(|good| good.matches('\n'))
            .count();
        return Err(Error::input(format!(
            "line {line}: this is not text in UTF-8; save it as that, or as \"CSV UTF-8\""
        )));
    }
    let has_returns = holds(b'\r');
    Ok(match text {
        // Python's csv module writes the first of these on Windows.
        text if has_returns => text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n"),
        Cow::Borrowed(text) if text.len() == bytes.len() => String::from_utf8(bytes).map_err(Error::input)?,
        text => text.into_owned(),
    })
}

/// For text or bytes that do not pass through [`decode`].
pub(crate) fn without_bom<T>(text: &T) -> &T
where
    T: AsRef<[u8]> + Index<RangeFrom<usize>, Output = T> + ?Sized,
{
    let mark = Encoding::for_bom(text.as_ref()).filter(|&(encoding, _)| encoding == UTF_8);
    &text[mark.map_or(0, |(_, length)| length)..]
}

/// Undoes what terminals and word processors do to text: colours, curly quotes and odd spaces.
pub(crate) fn plain<'t>(text: impl Into<Cow<'t, str>>) -> Cow<'t, str> {
    let mut text = text.into();
    if memchr::memchr(0x1b, text.as_bytes()).is_some() {
        // By line, so that an escape that never ends cannot swallow the rest.
        text = Cow::Owned(text.split_inclusive('\n').flat_map(anstream::adapter::strip_str).collect());
    }
    if text.is_ascii() {
        return text;
    }
    let mut in_string = false;
    let plain = text.chars().filter_map(|c| match c {
        '"' | '\n' => {
            in_string = c == '"' && !in_string;
            Some(c)
        }
        // These would end a string that TOML and JSON leave open.
        '\u{85}' | '\u{2028}' | '\u{2029}' | '“' | '”' | '„' if in_string => Some(c),
        '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{fe0e}' | '\u{fe0f}' | '\u{feff}' => None,
        '\u{85}' | '\u{2028}' | '\u{2029}' => Some('\n'),
        '“' | '”' | '„' => Some('"'),
        '‘' | '’' => Some('\''),
        '–' | '—' | '−' => Some('-'),
        // Full-width ASCII.
        '！'..='～' => char::from_u32(c as u32 - 0xfee0),
        _ if c.is_whitespace() && !c.is_ascii() => Some(' '),
        _ => Some(c),
    });
    plain.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text() {
        let utf16 = |text: &str, order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect();
        let files: [Vec<u8>; 5] = [
            "· Q\nQ ·\n".into(),
            "\u{feff}· Q\r\nQ ·\r\n".into(),
            "· Q\rQ ·\r".into(),
            utf16("\u{feff}· Q\r\nQ ·\r\n", u16::to_le_bytes),
            utf16("\u{feff}· Q\nQ ·\n", u16::to_be_bytes),
        ];
        for bytes in files {
            assert_eq!(decode(bytes).unwrap(), "· Q\nQ ·\n");
        }
    }

    #[test]
    fn colours_are_stripped() {
        assert_eq!(plain("\x1b[1;32ms SATISFIABLE\x1b[0m\n\x1b[31m♛\x1b[m\t·\n"), "s SATISFIABLE\n♛\t·\n");
    }

    #[test]
    fn other_bytes_are_refused() {
        for bytes in [&b"PK\x03\x04\x14\0\0\0"[..], b"\x1f\x8b\x08\0\0\0\0\0", b"n\0=\08\0", b"Jos\xe9"] {
            assert!(decode(bytes.into()).unwrap_err().to_string().contains("not text"));
        }
    }

    #[test]
    fn a_file_past_the_limit_is_refused_unread() {
        let error = read_whole(io::repeat(b'1'), limits::FILE_BYTES + 1).unwrap_err();
        assert_eq!(error.kind(), crate::ErrorKind::TooLarge);
    }
}
