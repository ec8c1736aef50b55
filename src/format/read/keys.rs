//! The meaning of the keys in TOML, JSON, Essence and MiniZinc files.

use itertools::Itertools;

use super::columns;
use super::contents::{Contents, Squares, push};
use super::list::{self, Base, Written};
use super::reader::{Purpose, Reader, head, quoted};
use super::tokens::{Tokens, skip_comments, whole_number};
use crate::board::{Diagonal, Notation};
use crate::error::{Error, Result, suggestion};

/// The newest version of problem files, and the one that is written.
pub(crate) const VERSION: i64 = 1;

/// The keys of TOML and JSON problem files.
pub(super) const PROBLEM_KEYS: &[&str] =
    &["n", "pins", "blocked", "diagonals", "maximize", "version", "queens"];

/// A key in lower case, and its value as it stands in the text.
pub(super) struct Entry<'a> {
    pub key: String,
    pub value: &'a str,
}

impl<'a> Entry<'a> {
    pub fn new(key: &str, value: &'a str) -> Self {
        Self { key: key.to_lowercase(), value }
    }
}

pub(super) fn find<'a>(entries: &[Entry<'a>], key: &str) -> Option<&'a str> {
    entries.iter().find(|entry| entry.key == key).map(|entry| entry.value)
}

/// What `entries` say, if all their keys are `known`. `base` is for lists that have none of their own.
pub(super) fn read(
    reader: &mut Reader,
    entries: &[Entry],
    known: &[&str],
    mut base: Base,
) -> Result<Contents> {
    // A later version may have other keys, so the version is judged first.
    if let Some(version) = find(entries, "version") {
        require_known_version(reader, version)?;
        base = Base::Fixed(Notation::Pair);
    }
    require_known_keys(reader, entries, known)?;
    if base != Base::Chosen && reader.reading.from_zero {
        reader.note("--base 0 does not apply to it: its squares always count from 1");
    }
    let n = size(reader, entries)?;
    let mut contents = Contents { n, ..Contents::default() };
    for &Entry { ref key, value } in entries {
        let squares = |base| list::squares(reader, value, n, base);
        match key.as_str() {
            "pins" => append(&mut contents.queens, squares(base)?),
            "blocked" => append(&mut contents.blocked, squares(base)?),
            "init" => append(&mut contents.queens, squares(Base::Fixed(Notation::PairFromZero))?),
            "blocks" => append(&mut contents.blocked, squares(Base::Fixed(Notation::Pair))?),
            "queens" | "q" if is_flat(value) => {
                append(&mut contents.queens, queens_by_row(reader, value, n)?)
            }
            "queens" | "q" => append(&mut contents.queens, squares(base)?),
            "diagonals" => named_diagonals(reader, value, n, &mut contents.diagonals)?,
            "diags" => contents.diagonals = csplib_diagonals(reader, value, find(entries, "numdiags"), n)?,
            "maximize" => contents.maximize = truth(reader, value)?,
            _ => {}
        }
    }
    Ok(contents)
}

fn require_known_version(reader: &Reader, version: &str) -> Result<()> {
    match whole_number(version) {
        Some(VERSION) => Ok(()),
        Some(newer) if newer > VERSION => Err(reader.error(
            version,
            format_args!(
                "the file has version {newer}, and this queenc reads version {VERSION}; upgrade queenc"
            ),
        )),
        _ => {
            Err(reader.error(version, format_args!("{} is not a version; write {VERSION}", quoted(version))))
        }
    }
}

fn require_known_keys(reader: &Reader, entries: &[Entry], known: &[&str]) -> Result<()> {
    if let Some(Entry { key, value }) = entries.iter().find(|entry| !known.contains(&entry.key.as_str())) {
        let mut hint = suggestion(key, known.iter().copied());
        if hint.is_empty() {
            hint = format!("; the keys are {}", known.join(", "));
        }
        return Err(reader.error(value, format_args!("unknown key {}{hint}", quoted(key))));
    }
    // TOML's `[[diagonals]]` tables come as an entry each.
    match entries.iter().filter(|entry| entry.key != "diagonals").duplicates_by(|entry| &entry.key).next() {
        Some(Entry { key, value }) if key == "q" || key == "queens" => Err(reader.several_boards(value)),
        Some(Entry { key, value }) => {
            Err(reader.error(value, format_args!("`{key}` is given twice; keep one")))
        }
        None => Ok(()),
    }
}

fn size(reader: &Reader, entries: &[Entry]) -> Result<u32> {
    if let Some(value) = find(entries, "n") {
        let bare = value.trim_matches('"');
        let n = bare.parse().ok().or_else(|| whole_number(bare).map(i128::from)).ok_or_else(|| {
            reader.error(value, format_args!("the size `n` is {}; write a whole number", quoted(value)))
        })?;
        return reader.checked_size(value, n);
    }
    let columns = find(entries, "q").or(find(entries, "queens")).filter(|value| is_flat(value));
    match (columns, reader.size) {
        (Some(columns), _) => reader.checked_size(columns, Tokens::new(columns).count() as i128),
        (None, Some(n)) => Ok(n),
        (None, None) => Err(Error::input("the key `n` is missing; add the size of the board, such as n = 8")),
    }
}

/// Whether a list holds bare numbers, not squares.
fn is_flat(list: &str) -> bool {
    let inside = list.strip_prefix('[').map(skip_comments);
    inside.is_some_and(|inside| {
        Tokens::new(head(inside)).next().is_some_and(|first| {
            inside.starts_with(first.text)
                && (whole_number(first.text).is_some() || columns::is_empty_row(first.text))
        })
    })
}

fn queens_by_row(reader: &mut Reader, list: &str, n: u32) -> Result<Squares> {
    let (length, queens) = columns::read(reader, list)?;
    if length != n {
        return Err(
            reader.error(list, format_args!("this list of columns has length {length}, and n is {n}"))
        );
    }
    Ok(queens)
}

/// Moves the first list, which is usually the only one, without copying it.
fn append(squares: &mut Squares, more: Squares) {
    if squares.is_empty() {
        *squares = more;
    } else {
        squares.extend(more);
    }
}

fn truth(reader: &Reader, value: &str) -> Result<bool> {
    value
        .parse()
        .map_err(|_| reader.error(value, format_args!("{} is neither true nor false", quoted(value))))
}

fn named_diagonals(reader: &Reader, list: &str, n: u32, diagonals: &mut Vec<Diagonal>) -> Result<()> {
    let mut tokens = Tokens::new(list).map(|token| token.text);
    while let Some(name) = tokens.next() {
        let diagonal = match tokens.next().and_then(whole_number) {
            Some(k) if name.eq_ignore_ascii_case("sum") => Diagonal::Sum(k),
            Some(k) if name.eq_ignore_ascii_case("difference") => Diagonal::Difference(k),
            _ => {
                let fix = "write {sum = K} or {difference = K}, with a whole number";
                return Err(reader.error(name, format_args!("{} starts no diagonal; {fix}", quoted(name))));
            }
        };
        if diagonal.squares(n).next().is_none() {
            return Err(reader.error(name, format_args!("the diagonal {diagonal} is off the board of {n}")));
        }
        push(diagonals, diagonal)?;
    }
    Ok(())
}

/// CSPLib's `[k, t]`, on a board counted from 0: `r + c = k` if t is 1, and `r - c = k - (n - 1)` if it is 0.
fn csplib_diagonals(reader: &mut Reader, list: &str, count: Option<&str>, n: u32) -> Result<Vec<Diagonal>> {
    let last = 2 * (i64::from(n) - 1);
    let mut diagonals = Vec::new();
    for item in list::items(reader, list) {
        let diagonal = match item? {
            (Written::Pair(k, 1), _) if (0..=last).contains(&k) => Diagonal::Sum(k + 2),
            (Written::Pair(k, 0), _) if (0..=last).contains(&k) => Diagonal::Difference(k - last / 2),
            (_, at) => {
                let rule = format!("a diagonal is [k, t], with k from 0 to {last} and t either 0 or 1");
                return Err(reader.error(at, rule));
            }
        };
        push(&mut diagonals, diagonal)?;
    }
    let held = diagonals.len();
    if let Some(count) = count.filter(|count| whole_number(count) != Some(held as i64)) {
        return Err(
            reader.error(count, format_args!("`numdiags` is {}, but `diags` holds {held}", quoted(count)))
        );
    }
    match reader.reading.diagonals.take() {
        Some(wanted) if wanted > held => {
            return Err(reader.error(list, format_args!("--diagonals is {wanted}, but `diags` holds {held}")));
        }
        Some(wanted) => diagonals.truncate(wanted),
        None if reader.purpose == Purpose::Problem => {
            reader.note(format_args!("all {held} diagonals are excluded; --diagonals D uses the first D"));
        }
        None => {}
    }
    Ok(diagonals)
}
