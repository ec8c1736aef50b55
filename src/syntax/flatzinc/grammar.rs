//! The text of FlatZinc, one item at a time.
//!
//! The FlatZinc crates each refuse or drop something that MiniZinc writes, such as a parameter, a
//! variable with a value, the ranges of an output array or a nested annotation. docs/minizinc.md has more.

use std::ops::RangeInclusive;

use winnow::Parser;
use winnow::ascii::digit1;
use winnow::combinator::{
    alt, cut_err, delimited, empty, eof, fail, opt, peek, preceded, repeat, separated, terminated,
};
use winnow::error::{ContextError, ErrMode};
use winnow::stream::Stream;
use winnow::token::{any, none_of, one_of, take_till, take_until, take_while};

use super::INFINITY;
use crate::limits;
use crate::model::IntSet;
use crate::syntax::{Located, NESTING, Span};

/// An error's context says what was expected.
type Parsed<T> = winnow::ModalResult<T, ContextError<&'static str>>;
type Failure = ErrMode<ContextError<&'static str>>;

pub(super) enum Item<'t> {
    Predicate,
    Declaration(Declaration<'t>),
    Constraint {
        name: &'t str,
        arguments: Vec<Expr<'t>>,
        annotations: Vec<Expr<'t>>,
    },
    /// The goal is whether to maximise, and what.
    Solve {
        annotations: Vec<Expr<'t>>,
        goal: Option<(bool, Expr<'t>)>,
    },
}

pub(super) struct Declaration<'t> {
    /// The index set, for an array.
    pub indices: Option<IntSet>,
    pub is_variable: bool,
    pub element: Type,
    pub name: &'t str,
    pub annotations: Vec<Expr<'t>>,
    pub value: Option<Expr<'t>>,
}

#[derive(Clone)]
pub(super) enum Type {
    Bool(IntSet),
    Int(IntSet),
    Float,
    Set,
}

#[derive(Clone)]
pub(super) enum Expr<'t> {
    /// Also a Boolean, as 0 or 1.
    Int(i64),
    Set(IntSet),
    /// Also a set of them.
    Float,
    /// With its escapes.
    Text(&'t str),
    Name(&'t str),
    Call(&'t str, Vec<Expr<'t>>),
    Array(Vec<Expr<'t>>),
}

/// Gives `take` each item with its place.
pub(super) fn items<'t>(text: &'t str, mut take: impl FnMut(Item<'t>, Span) -> Located<()>) -> Located<()> {
    let here = |rest: &str| Span::within(text, &rest[..rest.ceil_char_boundary(1)]);
    let flaw = |failure: Failure, rest: &str| {
        let wanted = failure.into_inner().ok().and_then(|error| error.context().next().copied());
        let ending = if rest.is_empty() { ", but the file ends; was it cut short?" } else { "" };
        here(rest).flaw(format!("expected {}{ending}", wanted.unwrap_or("FlatZinc")))
    };
    let mut rest = text;
    blank(&mut rest).map_err(|failure| flaw(failure, rest))?;
    while !rest.is_empty() {
        let start = here(rest);
        take(item(&mut rest).map_err(|failure| flaw(failure, rest))?, start)?;
    }
    Ok(())
}

fn item<'t>(input: &mut &'t str) -> Parsed<Item<'t>> {
    let item = if has(input, keyword("constraint"))? {
        let name = expect("the name of a predicate", word).parse_next(input)?;
        expect("`(`", symbol("(")).parse_next(input)?;
        let arguments = list(input, 0, ")", "`,` or `)`")?;
        Item::Constraint { name, arguments, annotations: annotations(input)? }
    } else if has(input, keyword("predicate"))? {
        take_till(0.., ';').parse_next(input)?;
        Item::Predicate
    } else if has(input, keyword("solve"))? {
        let annotations = annotations(input)?;
        let goal = alt((
            keyword("satisfy").value(None),
            keyword("minimize").value(Some(false)),
            keyword("maximize").value(Some(true)),
        ));
        let maximize = expect("`satisfy`, `minimize` or `maximize`", goal).parse_next(input)?;
        let objective = maximize.map(|_| expr(input, 0)).transpose()?;
        Item::Solve { annotations, goal: maximize.zip(objective) }
    } else {
        Item::Declaration(declaration(input)?)
    };
    expect("`;`", symbol(";")).parse_next(input)?;
    Ok(item)
}

fn declaration<'t>(input: &mut &'t str) -> Parsed<Declaration<'t>> {
    let indices = (symbol("["), set, symbol("]"), keyword("of")).map(|(_, indices, ..)| indices);
    let indices = opt(preceded(keyword("array"), expect("`[1..N] of`", indices))).parse_next(input)?;
    let is_variable = has(input, keyword("var"))?;
    let wanted =
        if is_variable || indices.is_some() { "a type" } else { "a declaration, `constraint` or `solve`" };
    let set_type = (keyword("set"), keyword("of"), plain_type).value(Type::Set);
    let element = expect(wanted, alt((plain_type, set_type))).parse_next(input)?;
    let name = preceded(expect("`:`", symbol(":")), expect("a name", word)).parse_next(input)?;
    let annotations = annotations(input)?;
    let value = skip(input, "=")?.then(|| expr(input, 0)).transpose()?;
    Ok(Declaration { indices, is_variable, element, name, annotations, value })
}

fn plain_type(input: &mut &str) -> Parsed<Type> {
    alt((
        keyword("bool").map(|()| Type::Bool(IntSet::range(0, 1))),
        keyword("int").map(|()| Type::Int(IntSet::range(-INFINITY, INFINITY))),
        alt((keyword("float"), floats)).value(Type::Float),
        set.map(Type::Int),
    ))
    .parse_next(input)
}

fn annotations<'t>(input: &mut &'t str) -> Parsed<Vec<Expr<'t>>> {
    let mut annotations = Vec::new();
    while skip(input, "::")? {
        annotations.push(expr(input, 0)?);
    }
    Ok(annotations)
}

fn expr<'t>(input: &mut &'t str, depth: u8) -> Parsed<Expr<'t>> {
    if depth > NESTING {
        return expect("less nesting", fail).parse_next(input);
    }
    match input.as_bytes().first() {
        Some(b'[') => {
            symbol("[").parse_next(input)?;
            list(input, depth + 1, "]", "`,` or `]`").map(Expr::Array)
        }
        Some(b'"') => {
            let letter = alt((preceded('\\', any), none_of('"')));
            let text = delimited('"', repeat::<_, _, (), _, _>(0.., letter).take(), symbol("\""));
            expect("the `\"` that ends a string", text).map(Expr::Text).parse_next(input)
        }
        Some(b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'\'') => {
            Ok(match expect("a name", word).parse_next(input)? {
                "false" => Expr::Int(0),
                "true" => Expr::Int(1),
                name if skip(input, "(")? => Expr::Call(name, list(input, depth + 1, ")", "`,` or `)`")?),
                name => Expr::Name(name),
            })
        }
        _ => {
            let alone = terminated(integer, peek(alt((none_of(['.', 'e', 'E']).void(), eof.void()))));
            let literal = alt((alone.map(Expr::Int), floats.value(Expr::Float), set.map(Expr::Set)));
            expect("a value", literal).parse_next(input)
        }
    }
}

/// Expressions between commas, with the symbol that closes them.
fn list<'t>(
    input: &mut &'t str,
    depth: u8,
    close: &'static str,
    wanted: &'static str,
) -> Parsed<Vec<Expr<'t>>> {
    let mut items = Vec::new();
    while !skip(input, close)? {
        items.push(expr(input, depth)?);
        if !skip(input, ",")? && !input.starts_with(close) {
            return expect(wanted, fail).parse_next(input);
        }
    }
    Ok(items)
}

fn set(input: &mut &str) -> Parsed<IntSet> {
    let members = (symbol("{"), separated(0.., integer.map(|value| value..=value), symbol(",")), symbol("}"));
    let end =
        || alt((integer, keyword("infinity").value(INFINITY), ('-', keyword("infinity")).value(-INFINITY)));
    let range = (end(), symbol(".."), end()).map(|(min, (), max)| vec![min..=max]);
    separated(1.., alt((range, members.map(|((), runs, ())| runs))), keyword("union"))
        .map(|parts: Vec<Vec<RangeInclusive<i64>>>| {
            IntSet::of_runs(parts.into_iter().flatten().filter(|run| !run.is_empty()))
        })
        .parse_next(input)
}

fn integer(input: &mut &str) -> Parsed<i64> {
    let start = *input;
    let is_negative = has(input, '-')?;
    let radix = if input.starts_with('0') {
        alt(("0x".value(16), "0o".value(8), empty.value(10))).parse_next(input)?
    } else {
        10
    };
    let digits = take_while(1.., |letter: char| letter.is_digit(radix)).parse_next(input)?;
    let Some(size) = i64::from_str_radix(digits, radix).ok().filter(|&size| size <= limits::MAGNITUDE) else {
        *input = start;
        return expect("a number of at most 2^60", fail).parse_next(input);
    };
    blank(input)?;
    Ok(if is_negative { -size } else { size })
}

/// A float, or a range or a set of them.
fn floats(input: &mut &str) -> Parsed<()> {
    let float = || {
        let exponent = || (one_of(['e', 'E']), opt(one_of(['-', '+'])), digit1).void();
        (opt('-'), digit1, alt((('.', digit1, opt(exponent())).void(), exponent())), blank).void()
    };
    let members = (symbol("{"), separated::<_, _, (), _, _, _, _>(1.., float(), symbol(",")), symbol("}"));
    alt(((float(), opt((symbol(".."), float()))).void(), members.void())).parse_next(input)
}

fn word<'t>(input: &mut &'t str) -> Parsed<&'t str> {
    let word = match input.as_bytes() {
        [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => {
            let length =
                input.bytes().take_while(|&byte| byte.is_ascii_alphanumeric() || byte == b'_').count();
            input.next_slice(length)
        }
        _ => ('\'', take_till(1.., ['\'', '\n']), '\'').take().parse_next(input)?,
    };
    blank(input).map(|()| word)
}

/// Whether `text` came next. Most of a file is read through this, so it does without combinators.
fn skip(input: &mut &str, text: &str) -> Parsed<bool> {
    let Some(rest) = input.strip_prefix(text) else { return Ok(false) };
    *input = rest;
    blank(input).map(|()| true)
}

fn keyword<'t>(text: &'static str) -> impl Parser<&'t str, (), Failure> {
    word.verify(move |word: &str| word == text).void()
}

fn symbol<'t>(text: &'static str) -> impl Parser<&'t str, (), Failure> {
    (text, blank).void()
}

/// White space and comments.
fn blank(input: &mut &str) -> Parsed<()> {
    loop {
        *input = input.trim_ascii_start();
        match input.as_bytes() {
            [b'%', ..] => take_till(0.., '\n').void().parse_next(input)?,
            [b'/', b'*', ..] => expect("the `*/` that ends a comment", ("/*", take_until(0.., "*/"), "*/"))
                .void()
                .parse_next(input)?,
            _ => return Ok(()),
        }
    }
}

fn has<'t, T>(input: &mut &'t str, parser: impl Parser<&'t str, T, Failure>) -> Parsed<bool> {
    Ok(opt(parser).parse_next(input)?.is_some())
}

/// Fails for good if `parser` does, and leaves the input at the place to blame.
fn expect<'t, T>(
    wanted: &'static str,
    parser: impl Parser<&'t str, T, Failure>,
) -> impl Parser<&'t str, T, Failure> {
    cut_err(alt((parser, fail))).context(wanted)
}
