//! A text buffer that is quick at numbers, which are nearly all that an export writes.

use std::fmt;
use std::io::Write;

use crate::control::Control;
use crate::error::Result;
use crate::model::Lit;

/// Small enough to stay in the second-level cache.
const FULL: usize = 64 << 10;
/// How much may be pushed between two calls of [`Stream::make_room`].
const ROOM: usize = 1024;

/// Numbers below this fit a word.
const SHORT: u64 = 100_000_000;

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
        if number >= SHORT {
            return self.push_long(number);
        }
        let (text, len) = short_number(number as u32);
        self.push_prefix(&text, len);
    }

    /// Pushes up to 16 literals, each with a space after it.
    #[inline(always)]
    pub fn push_literals(&mut self, lits: &[Lit]) {
        if lits.iter().any(|lit| lit.index() + 1 >= SHORT as usize) {
            return self.push_long_literals(lits);
        }
        // With a length of its own, the compiler need not reload `self.len` after every store.
        let (window, mut len) = (&mut self.buffer[self.len..][..256], 0);
        for lit in lits {
            let (text, digits) = short_number(lit.index() as u32 + 1);
            window[len] = b'-';
            len += usize::from(!lit.is_positive());
            window[len..][..8].copy_from_slice(&text);
            window[len + digits] = b' ';
            len += digits + 1;
        }
        self.len += len;
    }

    #[inline(never)]
    fn push_long_literals(&mut self, lits: &[Lit]) {
        for lit in lits {
            self.push_signed(lit.to_dimacs().into());
            self.push(" ");
        }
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

/// Every number below 10,000 as four digits, the first in the lowest byte.
static FOUR_DIGITS: [u32; 10_000] = {
    let mut table = [0; 10_000];
    let mut number = 0;
    while number < 10_000 {
        table[number as usize] =
            (number / 1000) | (number / 100 % 10) << 8 | (number / 10 % 10) << 16 | (number % 10) << 24;
        number += 1;
    }
    table
};

/// The text of a number below [`SHORT`], and its length.
#[inline(always)]
fn short_number(number: u32) -> ([u8; 8], usize) {
    let [high, low] = [number / 10_000, number % 10_000].map(|half| u64::from(FOUR_DIGITS[half as usize]));
    let digits = high | low << 32;
    let leading_zeros = (digits | 1 << 56).trailing_zeros() / 8;
    let text = (digits | u64::from_le_bytes([b'0'; 8])) >> (8 * leading_zeros);
    (text.to_le_bytes(), 8 - leading_zeros as usize)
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
