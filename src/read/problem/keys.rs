//! What the keys of TOML, JSON, Essence and MiniZinc files mean for a board.

use itertools::Itertools;

use super::contents::{Contents, Role};
use super::context::{Context, Purpose};
use super::list::{self, Base, Written};
use super::row::{Cell, Row};
use super::{columns, grid};
use crate::board::{Diagonal, Notation};
use crate::error::{Error, Hint, Result};
use crate::read::source::{head, push, quoted};
use crate::read::tokens::{Token, Tokens, skip_comments, truth, whole_number};
use crate::read::value::{Entry, Shape};
use crate::wording::suggestion;

/// The newest version of problem files, and the one that is written.
pub(crate) const VERSION: i64 = 1;

/// The keys of problem files, a MiniZinc answer's `q`, and CSPLib's.
const KEYS: [&str; 12] = [
    "n",
    "pins",
    "blocked",
    "diagonals",
    "maximize",
    "version",
    "queens",
    "q",
    "init",
    "blocks",
    "diags",
    "numdiags",
];

pub(super) fn find<'e, 'a>(entries: &'e [Entry<'a>], key: &str) -> Option<&'e Entry<'a>> {
    entries.iter().find(|entry| entry.key.eq_ignore_ascii_case(key))
}

pub(super) fn read(mut context: Context, mut entries: Vec<Entry>) -> Result<Contents> {
    entries.iter_mut().for_each(|entry| entry.key.make_ascii_lowercase());
    entries.retain(|entry| entry.text != "null" || !KEYS.contains(&entry.key.as_str()));
    let mut base = Base::Chosen;
    if let Some(status) = find(&entries, "status").map(|status| status.text) {
        if find(&entries, "queens").is_none() {
            let problem =
                format!("this answer has no `queens`; its status is {}", quoted(status.trim_matches('"')));
            return Err(context.error(status, problem));
        }
        // An answer's other keys tell how it was found, and releases add to them.
        entries.retain(|entry| matches!(entry.key.as_str(), "n" | "queens"));
        base = Base::Fixed(Notation::Pair);
    }
    // A later version may have other keys, so the version is judged first.
    if let Some(version) = find(&entries, "version") {
        require_known_version(context, version.text)?;
        base = Base::Fixed(Notation::Pair);
    }
    require_known_keys(context, &entries)?;
    if base != Base::Chosen && context.reading.from_zero {
        context.source.note("its squares always count from 1, whatever the setting", Hint::CountFromZero);
    }
    let stated = find(&entries, "n").map(|n| size(context, n)).transpose()?;
    context.size = stated.or(context.size);
    let mut board = stated.map(|n| Contents { n, ..Contents::default() });
    // The queens go first, since they may show the size.
    for entry in entries.iter().sorted_by_key(|entry| !matches!(entry.key.as_str(), "q" | "queens")) {
        context.size = board.as_ref().map(|board| board.n).or(context.size);
        let part = match entry.key.as_str() {
            "pins" | "queens" | "q" => squares(context, entry, Role::Pins, base),
            "blocked" => squares(context, entry, Role::Blocked, base),
            "init" => squares(context, entry, Role::Pins, Base::Fixed(Notation::PairFromZero)),
            "blocks" => squares(context, entry, Role::Blocked, Base::Fixed(Notation::Pair)),
            _ => continue,
        };
        let part = part.map_err(|error| context.source.locate(entry.text, error))?;
        match &mut board {
            Some(board) if board.n != part.n => {
                let problem = format!("`{}` is a board of {}, and n is {}", entry.key, part.n, board.n);
                return Err(context.error(entry.text, problem));
            }
            Some(board) => board.add(part),
            None => board = Some(part),
        }
    }
    let mut board =
        board.map_or_else(|| known_size(context).map(|n| Contents { n, ..Contents::default() }), Ok)?;
    if let Some(list) = find(&entries, "diags") {
        let count = find(&entries, "numdiags").map(|count| count.text);
        board.diagonals = csplib_diagonals(context, &list.plain(context.source)?, count, board.n)?;
    }
    if let Some(list) = find(&entries, "diagonals") {
        board.diagonals.extend(named_diagonals(context, list, board.n)?);
    }
    if let Some(&Entry { text, .. }) = find(&entries, "maximize") {
        let holds = truth(text).or(whole_number(text)).filter(|holds| matches!(holds, 0 | 1));
        let neither = || context.error(text, format_args!("{} is neither true nor false", quoted(text)));
        board.maximize = holds.ok_or_else(neither)? == 1;
    }
    Ok(board)
}

fn require_known_version(context: Context, version: &str) -> Result<()> {
    match whole_number(version) {
        Some(VERSION) => Ok(()),
        Some(newer) if newer > VERSION => Err(context.error(
            version,
            format_args!(
                "the file has version {newer}, and this queenc reads version {VERSION}; upgrade queenc"
            ),
        )),
        _ => {
            Err(context.error(version, format_args!("{} is not a version; write {VERSION}", quoted(version))))
        }
    }
}

fn require_known_keys(context: Context, entries: &[Entry]) -> Result<()> {
    if let Some(Entry { key, text, .. }) = entries.iter().find(|entry| !KEYS.contains(&entry.key.as_str())) {
        let mut hint = suggestion(key, KEYS);
        if hint.is_empty() {
            hint = format!("; the keys are {}", KEYS.join(", "));
        }
        return Err(context.error(text, format_args!("unknown key {}{hint}", quoted(key))));
    }
    match entries.iter().duplicates_by(|entry| &entry.key).next() {
        Some(Entry { key, text, .. }) if key == "q" || key == "queens" => {
            Err(context.source.several_boards(text))
        }
        Some(Entry { key, text, .. }) => {
            Err(context.error(text, format_args!("`{key}` is given twice; keep one")))
        }
        None => Ok(()),
    }
}

fn size(context: Context, entry: &Entry) -> Result<u32> {
    let (text, number) = (entry.text, entry.plain(context.source)?);
    let n = number.parse().ok().or_else(|| whole_number(&number).map(i128::from));
    let unfit =
        || context.error(text, format_args!("the size `n` is {}; write a whole number", quoted(text)));
    context.checked_size(text, n.ok_or_else(unfit)?)
}

fn known_size(context: Context) -> Result<u32> {
    context
        .size
        .ok_or_else(|| Error::input("the key `n` is missing; add the size of the board, such as n = 8"))
}

/// What a key's value holds: a grid, each row's column, or a list of squares.
fn squares(context: Context, entry: &Entry, role: Role, base: Base) -> Result<Contents> {
    let list = entry.plain(context.source)?;
    let for_role = Context { purpose: Purpose::Squares(role), ..context };
    let is_picture = entry.text.starts_with(['"', '\'']) && grid::is_grid(context, &list);
    if is_flat(&list) && (entry.key.starts_with('q') || entry.is_indexed()) {
        let (n, squares) = columns::read(Context { size: None, ..context }, &list)?;
        Ok(for_role.contents_of(n, squares))
    } else if is_picture || is_matrix(&list) {
        grid::read(for_role, &entry.value(context.source, &[])?.spelled_out())
    } else {
        let n = known_size(context)?;
        Ok(for_role.contents_of(n, list::squares(context, &list, n, base)?))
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

/// Whether a list starts with a row of cells that cannot be a square.
fn is_matrix(list: &str) -> bool {
    let is_cells = |token: &Token| {
        truth(token.text).is_some()
            || Row::parse(token.text).is_ok_and(|row| !row.cells.contains(&Cell::Label))
    };
    let start = Tokens::new(head(list)).take(3).collect_vec();
    match start[..] {
        [first, ..] if Written::chess(first.text).is_some() || !start.iter().all(is_cells) => false,
        [first, ..] if whole_number(first.text).is_none() => true,
        [_, second, third] => second.gap >= third.gap,
        _ => false,
    }
}

fn named_diagonals(context: Context, list: &Entry, n: u32) -> Result<Vec<Diagonal>> {
    let list = list.value(context.source, &[])?;
    let unfit = |text| {
        let fix = "write {sum = K} or {difference = K}, with a whole number";
        context.error(text, format_args!("{} is no diagonal; {fix}", quoted(text)))
    };
    let mut diagonals = Vec::new();
    for item in if let Shape::List(items) = &list.shape { &items[..] } else { std::slice::from_ref(&list) } {
        let Shape::Record(fields) = &item.shape else { return Err(unfit(item.text)) };
        for (key, field) in fields {
            let diagonal = match (key.to_lowercase().as_str(), whole_number(&field.spelled_out())) {
                ("sum", Some(k)) => Diagonal::Sum(k),
                ("difference", Some(k)) => Diagonal::Difference(k),
                _ => return Err(unfit(item.text)),
            };
            if diagonal.squares(n).next().is_none() {
                return Err(context
                    .error(field.text, format_args!("the diagonal {diagonal} is off the board of {n}")));
            }
            push(&mut diagonals, diagonal)?;
        }
    }
    Ok(diagonals)
}

/// CSPLib's `[k, t]`, on a board counted from 0: `r + c = k` if t is 1, and `r - c = k - (n - 1)` if it is 0.
fn csplib_diagonals(context: Context, list: &str, count: Option<&str>, n: u32) -> Result<Vec<Diagonal>> {
    let last = 2 * (i64::from(n) - 1);
    let mut diagonals = Vec::new();
    for item in list::items(context, list) {
        let diagonal = match item? {
            (Written::Pair(k, 1), _) if (0..=last).contains(&k) => Diagonal::Sum(k + 2),
            (Written::Pair(k, 0), _) if (0..=last).contains(&k) => Diagonal::Difference(k - last / 2),
            (_, at) => {
                let rule = format!("a diagonal is [k, t], with k from 0 to {last} and t either 0 or 1");
                return Err(context.error(at, rule));
            }
        };
        push(&mut diagonals, diagonal)?;
    }
    let held = diagonals.len();
    if let Some(count) = count.filter(|count| whole_number(count) != Some(held as i64)) {
        return Err(
            context.error(count, format_args!("`numdiags` is {}, but `diags` holds {held}", quoted(count)))
        );
    }
    match context.reading.diagonals {
        Some(wanted) if wanted > held => {
            return Err(context
                .error(list, format_args!("{wanted} diagonals are asked for, but `diags` holds {held}"))
                .with_hint(Hint::FirstDiagonals));
        }
        Some(wanted) => diagonals.truncate(wanted),
        None if context.purpose == Purpose::Problem => {
            context.source.note(
                format_args!("all {held} diagonals are excluded; the first few can be taken instead"),
                Hint::FirstDiagonals,
            );
        }
        None => {}
    }
    Ok(diagonals)
}
