//! Source text to tokens.

use super::{Decimal, Located, Span};

#[derive(Debug, Clone, Copy)]
pub(super) struct Token<'s> {
    pub class: Class,
    pub text: &'s str,
    pub span: Span,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Class {
    Name,
    Keyword,
    Number,
    /// A message or a name, with its quotes.
    Quoted,
    Symbol,
    End,
}

pub(super) const STATEMENTS: [&str; 10] =
    ["param", "let", "require", "var", "helper", "constraint", "minimize", "maximize", "symmetry", "draw"];

pub(super) const FOLDS: [&str; 8] =
    ["forall", "exists", "sum", "min", "max", "set", "union", "all_different"];

const OPERATORS: [&str; 14] = [
    "in", "where", "and", "or", "not", "implies", "iff", "div", "mod", "if", "then", "else", "true", "false",
];

/// Longer symbols come before their prefixes.
const SYMBOLS: [&str; 21] = [
    "..", "->", "==", "!=", "<=", ">=", "<", ">", "=", "+", "-", "*", "(", ")", "[", "]", "{", "}", ",", ":",
    ";",
];

/// What other languages write, and what this one does.
const FOREIGN: [(&str, &str); 15] = [
    ("<->", "write `iff`"),
    ("<=>", "write `iff`"),
    ("=>", "write `implies`"),
    ("<>", "write `!=`"),
    ("&", "write `and`"),
    ("/\\", "write `and`"),
    ("|", "write `or`, or `where` before a filter"),
    ("\\/", "write `or`"),
    ("//", "a comment starts with `#`"),
    ("/*", "a comment starts with `#`"),
    ("/", "write `div`"),
    ("%", "write `mod`, or `#` before a comment"),
    ("!", "write `not`"),
    ("'", "a name stands in double quotes"),
    (".", "a decimal is written `0.5`, and a column `t[r, \"header\"]`"),
];

impl<'s> Token<'s> {
    /// Without its quotes.
    pub fn name(self) -> &'s str {
        self.text.trim_matches('"')
    }

    pub fn number(self, sign: &str) -> Located<Decimal> {
        let digits = self.text.replace('_', "");
        if !digits.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.') {
            return Err(self.span.flaw(format!("`{}` is not a number; a product needs its `*`", self.text)));
        }
        format!("{sign}{digits}").parse().map_err(|_| self.span.flaw("this number overflows 64 bits"))
    }

    pub fn starts_statement(self) -> bool {
        STATEMENTS.contains(&self.text)
    }
}

/// All the tokens of `text`, the last of them [`Class::End`].
pub(super) fn tokenize(text: &str) -> Located<Vec<Token<'_>>> {
    let mut tokens: Vec<Token<'_>> = Vec::new();
    let mut rest = skip_blanks(crate::text::without_bom(text));
    while !rest.is_empty() {
        let start = text.len() - rest.len();
        let (class, length) = first_token(rest, start)?;
        tokens.push(Token { class, text: &rest[..length], span: Span { start, end: start + length } });
        rest = skip_blanks(&rest[length..]);
    }
    // What is missing at the end is missing after the last token, not after the last comment.
    let end = tokens.last().map_or(0, |token| token.span.end);
    tokens.push(Token { class: Class::End, text: "", span: Span { start: end, end } });
    Ok(tokens)
}

fn skip_blanks(mut text: &str) -> &str {
    while let Some(comment) = text.trim_start().strip_prefix('#') {
        text = comment.trim_start_matches(|c| c != '\n' && c != '\r');
    }
    text.trim_start()
}

fn first_word(text: &str) -> &str {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next().unwrap_or_default()
}

fn first_token(rest: &str, start: usize) -> Located<(Class, usize)> {
    let span = |length: usize| Span { start, end: start + length };
    let is_number = |text: &&str| text.starts_with(|c: char| c.is_ascii_digit());
    let word = first_word(rest);
    if is_number(&word) {
        let fraction = rest[word.len()..].strip_prefix('.').filter(is_number);
        return Ok((Class::Number, word.len() + fraction.map_or(0, |digits| 1 + first_word(digits).len())));
    }
    if !word.is_empty() {
        let is_keyword = STATEMENTS.contains(&word) || FOLDS.contains(&word) || OPERATORS.contains(&word);
        return Ok((if is_keyword { Class::Keyword } else { Class::Name }, word.len()));
    }
    if let Some(message) = rest.strip_prefix('"') {
        return match message.find(['"', '\n']) {
            Some(length) if message[length..].starts_with('"') => Ok((Class::Quoted, length + 2)),
            _ => Err(span(1).flaw("this quote is not closed on its line")),
        };
    }
    let symbol = SYMBOLS.iter().find(|symbol| rest.starts_with(**symbol)).map_or(0, |symbol| symbol.len());
    let foreign = FOREIGN.iter().find(|(foreign, _)| rest.starts_with(foreign) && foreign.len() > symbol);
    if let Some((foreign, advice)) = foreign {
        return Err(span(foreign.len()).flaw(format!("`{foreign}` means nothing here; {advice}")));
    }
    if symbol == 0 {
        let stray = rest.chars().next().unwrap_or_default();
        return Err(span(stray.len_utf8()).flaw(format!("`{}` means nothing here", stray.escape_debug())));
    }
    Ok((Class::Symbol, symbol))
}
