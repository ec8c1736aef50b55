//! A text buffer that is quick at numbers, which are nearly all that an export writes.

use std::fmt;
use std::io::Write;

use crate::control::Control;
use crate::error::Result;

/// Small enough to stay in the second-level cache.
const FULL: usize = 64 << 10;
/// How much may be pushed between two calls of [`Stream::make_room`].
const ROOM: usize = 1024;

pub(super) struct Stream<'w> {
    buffer: Box<[u8; FULL + ROOM]>,
    len: usize,
    written: u64,
    out: &'w mut dyn Write,
    pub control: Control,
}

impl<'w> Stream<'w> {
    pub fn new(out: &'w mut dyn Write, control: Control) -> Self {
        Self { buffer: Box::new([0; FULL + ROOM]), len: 0, written: 0, out, control }
    }

    #[inline(always)]
    pub fn make_room(&mut self) -> Result<()> {
        if self.len >= FULL { self.drain() } else { Ok(()) }
    }

    /// The number of bytes so far.
    pub fn position(&self) -> u64 {
        self.written + self.len as u64
    }

    #[inline(always)]
    pub fn push(&mut self, text: &str) {
        self.buffer[self.len..][..text.len()].copy_from_slice(text.as_bytes());
        self.len += text.len();
    }

    /// Pushes the first `len` of `bytes`. Copying all of them is one instruction.
    #[inline(always)]
    pub fn push_prefix<const N: usize>(&mut self, bytes: &[u8; N], len: usize) {
        self.buffer[self.len..][..N].copy_from_slice(bytes);
        self.len += len;
    }

    #[inline(always)]
    pub fn push_signed(&mut self, number: i64) {
        self.push_prefix(b"-", usize::from(number < 0));
        self.push_number(number.unsigned_abs());
    }

    #[inline(always)]
    pub fn push_number(&mut self, number: u64) {
        if number >= 100_000_000 {
            return self.push_long(number);
        }
        let digits = eight_digits(number);
        let leading_zeros = (digits | 1 << 56).trailing_zeros() / 8;
        let text = (digits | 0x3030_3030_3030_3030) >> (8 * leading_zeros);
        self.push_prefix(&text.to_le_bytes(), 8 - leading_zeros as usize);
    }

    #[inline(never)]
    fn push_long(&mut self, number: u64) {
        self.push(itoa::Buffer::new().format(number));
    }

    /// Lets `write!` be used, for text of any length.
    pub fn write_fmt(&mut self, text: fmt::Arguments<'_>) -> Result<()> {
        for piece in fmt::format(text).as_bytes().chunks(ROOM / 2) {
            self.make_room()?;
            self.buffer[self.len..][..piece.len()].copy_from_slice(piece);
            self.len += piece.len();
        }
        self.make_room()
    }

    pub fn finish(mut self) -> Result<()> {
        self.drain()?;
        Ok(self.out.flush()?)
    }

    #[cold]
    fn drain(&mut self) -> Result<()> {
        self.control.proceed()?;
        self.out.write_all(&self.buffer[..self.len])?;
        self.written += std::mem::take(&mut self.len) as u64;
        Ok(())
    }
}

/// The decimal digits of a number below 10⁸, one in each byte, the first in the lowest.
///
/// Each step halves every lane of the word at once, dividing by a multiplication and a shift.
#[inline(always)]
fn eight_digits(number: u64) -> u64 {
    let high = u64::from(number as u32 / 10_000);
    let fours = high | (number - high * 10_000) << 32;
    let high = (fours * 5243) >> 19 & 0x0000_007f_0000_007f;
    let twos = high | (fours - high * 100) << 16;
    let high = (twos * 103) >> 10 & 0x000f_000f_000f_000f;
    high | (twos - high * 10) << 8
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_match_the_standard_library() {
        let near_powers = (0..19).flat_map(|power| [-1, 0, 1].map(|step| 10i64.pow(power) + step));
        let numbers =
            (0..10_000).map(|low| low * 10_001).chain(-1000..20_000).chain(near_powers).chain([i64::MIN]);
        let (mut written, mut expected) = (Vec::new(), String::new());
        let mut stream = Stream::new(&mut written, Control::new());
        for number in numbers {
            stream.make_room().unwrap();
            stream.push_signed(number);
            stream.push(" ");
            expected += &format!("{number} ");
        }
        stream.finish().unwrap();
        assert_eq!(String::from_utf8(written).unwrap(), expected);
    }
}
