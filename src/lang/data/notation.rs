//! Reads values as MiniZinc's `.dzn` files, Essence's `.param` files and `-D` write them.

use std::collections::BTreeMap;

use crate::error::Result;
use crate::syntax::{Datum, Flaw, Located, Source, Span};

/// How deep lists may nest.
const NESTING: usize = 16;

pub(super) fn file(source: Source<'_>) -> Result<BTreeMap<String, Datum>> {
    Reader::new(source.text, 0).assignments().map_err(|flaw| source.report(flaw))
}

/// The one value that fills `source` from byte `start` on.
pub(super) fn value(source: Source<'_>, start: usize) -> Result<Datum> {
    let mut reader = Reader::new(source.text, start);
    let read = reader.value(0).and_then(|datum| match reader.peek() {
        "" => Ok(datum),
        _ => Err(reader.unexpected("the end of the value")),
    });
    read.map_err(|flaw| source.report(flaw))
}

struct Reader<'s> {
    text: &'s str,
    /// Where the next token starts.
    position: usize,
}

impl<'s> Reader<'s> {
    fn new(text: &'s str, position: usize) -> Self {
        let mut reader = Self { text, position };
        reader.skip(0);
        reader
    }

    fn assignments(&mut self) -> Located<BTreeMap<String, Datum>> {
        if self.peek() == "language" {
            self.skip(self.text[self.position..].lines().next().map_or(0, str::len));
        }
        let mut values = BTreeMap::new();
        while !self.peek().is_empty() {
            self.eat("letting");
            let (name, span) = (self.peek(), self.span());
            if !name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') {
                return Err(self.unexpected("the name of a parameter"));
            }
            self.skip(name.len());
            if !self.eat("be") {
                self.expect("=")?;
            }
            if values.insert(name.to_owned(), self.value(0)?).is_some() {
                return Err(span.flaw(format!("`{name}` is given twice")));
            }
            self.eat(";");
        }
        Ok(values)
    }

    fn value(&mut self, depth: usize) -> Located<Datum> {
        if depth > NESTING {
            return Err(self.span().excess(format!("lists nest deeper than the limit of {NESTING}")));
        }
        let token = self.peek();
        if !matches!(token, "true" | "false" | "{" | "(" | "[" | "array1d" | "array2d" | "array3d") {
            let from = self.integer()?;
            return Ok(if self.eat("..") {
                Datum::Range { from, to: self.integer()? }
            } else {
                Datum::Integer(from)
            });
        }
        self.skip(token.len());
        let (datum, close) = match token {
            "true" | "false" => return Ok(Datum::Integer((token == "true").into())),
            "{" => (Datum::Set { set: self.items(depth)? }, "}"),
            "(" => (Datum::List(self.items(depth)?), ")"),
            "[" if self.eat("|") => (Datum::List(self.barred_rows(depth)?), "]"),
            "[" => (Datum::List(self.matrix(depth)?), "]"),
            _ => (self.reshaped(depth)?, ")"),
        };
        self.expect(close)?;
        Ok(datum)
    }

    fn items(&mut self, depth: usize) -> Located<Vec<Datum>> {
        let mut items = Vec::new();
        while !matches!(self.peek(), "]" | "}" | ")" | "|" | ";") {
            items.push(self.value(depth + 1)?);
            if !self.eat(",") {
                break;
            }
        }
        Ok(items)
    }

    /// The inside of MiniZinc's `[| 1, 2 | 3, 4 |]`.
    fn barred_rows(&mut self, depth: usize) -> Located<Vec<Datum>> {
        let mut rows = Vec::new();
        while self.peek() != "]" {
            let row = self.items(depth)?;
            self.expect("|")?;
            if !row.is_empty() || self.peek() != "]" {
                rows.push(Datum::List(row));
            }
        }
        Ok(rows)
    }

    /// The inside of `[1, 2]`, or of Essence's `[1, 2; int(1..2)]`.
    fn matrix(&mut self, depth: usize) -> Located<Vec<Datum>> {
        let items = self.items(depth)?;
        if self.eat(";") {
            self.expect("int")?;
            self.expect("(")?;
            let span = self.span();
            if self.extent()? != items.len() {
                return Err(span.flaw(format!("these indices do not fit the {} entries", items.len())));
            }
            self.expect(")")?;
        }
        Ok(items)
    }

    /// MiniZinc's `array2d(1..2, 1..2, [1, 2, 3, 4])`, from its opening parenthesis.
    fn reshaped(&mut self, depth: usize) -> Located<Datum> {
        self.expect("(")?;
        let mut extents = Vec::new();
        while self.peek() != "[" && extents.len() < 3 {
            extents.push(self.extent()?);
            self.expect(",")?;
        }
        let span = self.span();
        let count = extents.iter().copied().fold(1, usize::saturating_mul);
        let mut items = match self.value(depth + 1)? {
            Datum::List(items) if items.len() == count => items,
            _ => return Err(span.flaw(format!("the indices before this call for a list of {count} entries"))),
        };
        for &extent in extents.iter().skip(1).rev() {
            items = items.chunks(extent.max(1)).map(|row| Datum::List(row.to_vec())).collect();
        }
        Ok(Datum::List(items))
    }

    /// The length of the index range `1..n`.
    fn extent(&mut self) -> Located<usize> {
        let span = self.span();
        if self.integer()? != 1 {
            return Err(span.flaw("a table is indexed from 1"));
        }
        self.expect("..")?;
        Ok(self.integer()?.try_into().unwrap_or(0))
    }

    fn integer(&mut self) -> Located<i64> {
        let token = self.peek();
        match token.parse() {
            Ok(value) => {
                self.skip(token.len());
                Ok(value)
            }
            Err(cause)
                if matches!(
                    cause.kind(),
                    std::num::IntErrorKind::PosOverflow | std::num::IntErrorKind::NegOverflow
                ) =>
            {
                Err(self.span().flaw("this number overflows 64 bits"))
            }
            Err(_) => {
                Err(self.unexpected("an integer, a range, a set or a list (a grid file is NAME=@FILE)"))
            }
        }
    }

    /// A word, a signed number, `..` or any other one character; empty at the end.
    fn peek(&self) -> &'s str {
        let rest = &self.text[self.position..];
        let unsigned = rest.strip_prefix(['-', '+']).unwrap_or(rest);
        let after_word = unsigned.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
        match rest.len() - after_word.len() {
            0 if rest.starts_with("..") => &rest[..2],
            0 => &rest[..rest.chars().next().map_or(0, char::len_utf8)],
            length => &rest[..length],
        }
    }

    fn span(&self) -> Span {
        let start = self.position.min(self.text.trim_end().len());
        Span { start, end: start + self.peek().len() }
    }

    /// Moves on by `length` bytes, and then past blanks and comments.
    fn skip(&mut self, length: usize) {
        let mut rest = self.text[self.position + length..].trim_start();
        loop {
            rest = if rest.starts_with(['%', '$', '#']) {
                rest.trim_start_matches(|c| c != '\n').trim_start()
            } else if let Some((_, after)) =
                rest.strip_prefix("/*").and_then(|inside| inside.split_once("*/"))
            {
                after.trim_start()
            } else {
                break;
            };
        }
        self.position = self.text.len() - rest.len();
    }

    fn eat(&mut self, token: &str) -> bool {
        let is_next = self.peek() == token;
        if is_next {
            self.skip(token.len());
        }
        is_next
    }

    fn expect(&mut self, token: &str) -> Located<()> {
        if self.eat(token) { Ok(()) } else { Err(self.unexpected(&format!("`{token}`"))) }
    }

    fn unexpected(&self, wanted: &str) -> Flaw {
        self.span().flaw(match self.peek() {
            "" => format!("expected {wanted}, but the text ends here"),
            found => format!("expected {wanted}, found `{}`", found.escape_debug()),
        })
    }
}
