//! From a file's bytes to text with LF line ends, whatever program saved it.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::error::{Error, Result};
use crate::limits;

/// This much of a file shows its encoding, and whether it is text at all.
const HEAD_BYTES: usize = 4096;

/// What messages call the file at `path`.
pub(crate) fn name_of(path: &Path) -> String {
    if is_stdin(path) { "standard input".into() } else { path.display().to_string() }
}

fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// The text of a file, or of standard input for `-`. Errors name the file.
pub(crate) fn load(path: &Path) -> Result<String> {
    let bytes = if is_stdin(path) {
        read_whole(io::stdin().lock(), 0)
    } else {
        let file = File::open(path).map_err(|cause| Error::unreadable(path, cause))?;
        let size = file.metadata().map_or(0, |metadata| metadata.len());
        read_whole(file, size)
    };
    bytes.and_then(decode).map_err(|error| error.within(name_of(path)))
}

/// Reads to the end, asking for memory before each step, since a pipe may never end.
fn read_whole(mut source: impl Read, expected: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut capacity = HEAD_BYTES as u64;
    loop {
        let room = capacity - bytes.len() as u64;
        limits::require_memory(room, "reading it")?;
        bytes.try_reserve_exact(room as usize).map_err(|_| Error::too_large("it does not fit in memory"))?;
        let read = source.by_ref().take(room).read_to_end(&mut bytes).map_err(Error::input)?;
        if (read as u64) < room {
            return Ok(bytes);
        }
        if expected.max(capacity) > limits::FILE_BYTES {
            let limit = limits::show_bytes(limits::FILE_BYTES);
            return Err(Error::too_large(format!("it is past the limit of {limit} for one file")));
        }
        encoding_of(&bytes)?;
        // One byte to spare shows the end of the file without growing again.
        capacity = 1 + if expected >= capacity { expected } else { limits::FILE_BYTES.min(2 * capacity) };
    }
}

/// Decodes UTF-8, UTF-16 or Windows-1252, drops any byte-order mark, and ends lines with LF.
pub(crate) fn decode(bytes: Vec<u8>) -> Result<String> {
    let mut text = match encoding_of(&bytes)? {
        Some(encoding) if encoding != UTF_8 => transcode(&bytes, encoding)?,
        marked => match String::from_utf8(bytes) {
            Ok(text) => text,
            Err(error) => transcode(error.as_bytes(), marked.unwrap_or(WINDOWS_1252))?,
        },
    };
    // Old DOS programs end a file with Ctrl-Z.
    text.truncate(text.trim_end_matches('\x1a').len());
    if memchr::memchr(0, text.as_bytes()).is_some() {
        return Err(not_text(&[]));
    }
    // Joining files leaves marks in the middle too.
    if memchr::memmem::find(text.as_bytes(), "\u{feff}".as_bytes()).is_some() {
        text.retain(|c| c != '\u{feff}');
    }
    Ok(with_line_feeds(text))
}

/// The encoding that the start of a file shows, if it shows one.
fn encoding_of(bytes: &[u8]) -> Result<Option<&'static Encoding>> {
    if let Some((encoding, _)) = Encoding::for_bom(bytes) {
        return Ok(Some(encoding));
    }
    let head = &bytes[..bytes.len().min(HEAD_BYTES)];
    // In UTF-16 every other byte of ASCII text is zero.
    let zeros = |parity| head.iter().skip(parity).step_by(2).filter(|&&byte| byte == 0).count();
    let is_control = |byte: &&u8| matches!(byte, 1..=8 | 14..=25 | 28..=31);
    match (zeros(0), zeros(1)) {
        (0, 0) if head.iter().filter(is_control).count() <= head.len() / 32 => Ok(None),
        (even, odd) if odd > 8 * even + head.len() / 8 => Ok(Some(UTF_16LE)),
        (even, odd) if even > 8 * odd + head.len() / 8 => Ok(Some(UTF_16BE)),
        _ => Err(not_text(head)),
    }
}

fn transcode(bytes: &[u8], encoding: &'static Encoding) -> Result<String> {
    limits::require_memory(3 * bytes.len() as u64, "decoding it")?;
    match encoding.decode_without_bom_handling_and_without_replacement(bytes) {
        Some(text) => Ok(text.into_owned()),
        None => Err(Error::input(format!("it is not valid {}; save it again as UTF-8", encoding.name()))),
    }
}

fn not_text(head: &[u8]) -> Error {
    Error::input(match head {
        [b'P', b'K', 3, 4, ..] | [0xd0, 0xcf, 0x11, 0xe0, ..] => {
            "it is a spreadsheet or an archive, not text; save the sheet as CSV"
        }
        [0x1f, 0x8b, ..] => "it is compressed; unpack it first",
        _ => "it holds binary data, not text; save it as UTF-8 text",
    })
}

fn with_line_feeds(mut text: String) -> String {
    if memchr::memchr(b'\r', text.as_bytes()).is_none() {
        return text;
    }
    // The common case needs no copy. It also mends the CR CR LF of a file converted twice.
    if memchr::memchr(b'\n', text.as_bytes()).is_some() && !has_bare_return(&text) {
        text.retain(|c| c != '\r');
        return text;
    }
    text.replace("\r\n", "\n").replace('\r', "\n")
}

fn has_bare_return(text: &str) -> bool {
    let bytes = text.as_bytes();
    memchr::memchr_iter(b'\r', bytes).any(|at| !matches!(bytes.get(at + 1), Some(b'\r' | b'\n')))
}

/// Undoes what terminals and word processors do to text: colours, curly quotes and odd spaces.
pub(crate) fn plain(text: String) -> String {
    if text.is_ascii() && memchr::memchr(0x1b, text.as_bytes()).is_none() {
        return text;
    }
    let mut in_colour_code = false;
    let plain = text.chars().filter_map(|c| match c {
        _ if in_colour_code || c == '\x1b' => {
            in_colour_code = matches!(c, '\x1b' | '[' | ';' | '0'..='9');
            (!in_colour_code && c != 'm').then_some(c)
        }
        '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{fe0e}' | '\u{fe0f}' => None,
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
        let files: [Vec<u8>; 8] = [
            "· Q\nQ ·\n".into(),
            "\u{feff}· Q\r\nQ ·\r\n".into(),
            b"\xb7 Q\rQ \xb7\r".into(),
            b"\xb7 Q\r\r\nQ \xb7\n\x1a".into(),
            utf16("\u{feff}· Q\r\nQ ·\r\n", u16::to_le_bytes),
            utf16("\u{feff}· Q\nQ ·\n", u16::to_be_bytes),
            utf16("· Q\nQ ·\n", u16::to_le_bytes),
            utf16("· Q\nQ ·\n", u16::to_be_bytes),
        ];
        for bytes in files {
            assert_eq!(decode(bytes).unwrap(), "· Q\nQ ·\n");
        }
    }

    #[test]
    fn binary_data_is_refused_before_its_end() {
        assert!(read_whole(io::repeat(0), 0).unwrap_err().to_string().contains("binary"));
        assert!(decode(b"n = 8\npins = [\0]".into()).unwrap_err().to_string().contains("binary"));
        assert!(decode(b"PK\x03\x04\x14\0\0\0".into()).unwrap_err().to_string().contains("CSV"));
    }

    #[test]
    fn a_file_past_the_limit_is_refused_unread() {
        let error = read_whole(io::repeat(b'1'), limits::FILE_BYTES + 1).unwrap_err();
        assert_eq!(error.kind(), crate::ErrorKind::TooLarge);
    }

    #[test]
    fn any_length_is_read_whole() {
        for length in [0, 4095, 4096, 4097, 8193, 100_000] {
            for expected in [0, 5000, length] {
                assert_eq!(read_whole(io::repeat(b'1').take(length), expected).unwrap().len() as u64, length);
            }
        }
    }
}
