//! Tells a file's form from its first line of data, past any titles and comments.

use super::contents::{Contents, push};
use super::reader::{Purpose, Reader, head, offset, onwards, quoted};
use super::statements::{assignment, name};
use super::table::Header;
use super::tokens::{Tokens, comment_length, skip_comments, whole_number};
use super::{fen, grid, json, list, row, statements, table, toml};
use crate::error::{Error, Result};

enum Form<'a> {
    Json,
    /// TOML, or statements without `letting`.
    Assignments,
    Statements,
    Fen,
    Table(Header<'a>),
    /// A grid or a list: it takes more than a line to tell.
    Bare,
}

/// What stands above the data.
#[derive(Default)]
struct Preamble<'a> {
    titles: Vec<&'a str>,
    /// A line such as `n = 8`, and its number.
    size: Option<(&'a str, i64)>,
}

pub(super) fn read(reader: &mut Reader) -> Result<Contents> {
    let contents = read_form(reader, without_closing_lines(reader.text))?;
    // The reader of a `diags` list takes the option.
    if reader.purpose == Purpose::Problem && reader.reading.diagonals.is_some() {
        return Err(Error::input("--diagonals needs a CSPLib file with a `diags` list, and this has none"));
    }
    Ok(contents)
}

fn read_form(reader: &mut Reader, text: &str) -> Result<Contents> {
    // A title may look like anything, but a frame is always a grid's.
    if grid::is_framed(text) {
        return grid::read(reader, text);
    }
    let (mut preamble, data) = find_data(text)?;
    let (form, body) = match (data, preamble.size) {
        (None | Some((Form::Assignments, _)), Some((line, _))) if assignment(line).is_some() => {
            preamble.titles.retain(|title| offset(text, title) < offset(text, line));
            preamble.size = None;
            (Form::Assignments, onwards(text, line))
        }
        (Some(data), _) => data,
        (None, _) => (Form::Bare, &text[text.len()..]),
    };
    let stated = preamble.size.map(|(line, n)| reader.checked_size(line, n.into())).transpose()?;
    reader.size = stated.or(reader.size);
    let titles_may_be_data = !matches!(form, Form::Fen);
    let contents = match form {
        Form::Json => json::read(reader, body),
        Form::Assignments if is_toml(body) => toml::read(reader, body),
        Form::Assignments | Form::Statements => statements::read(reader, body),
        Form::Fen => fen::read(reader, body),
        Form::Table(header) => table::read(reader, &header, body),
        // A grid gets the comments too, since a row may start with `#`.
        Form::Bare if grid::is_grid(reader, text) => {
            preamble.titles.clear();
            grid::read(reader, text)
        }
        Form::Bare if body.is_empty() && stated.is_none() => Err(nothing_to_read(reader, &preamble)),
        Form::Bare => list::read(reader, body, &preamble.titles),
    }?;
    if let Some((line, n)) = preamble.size.filter(|&(_, n)| n != i64::from(contents.n)) {
        return Err(reader.error(line, format_args!("the size is {n} here, but {} below", contents.n)));
    }
    if titles_may_be_data {
        list::refuse_squares_in_titles(reader, &preamble.titles, contents.n)?;
    }
    reader.note_skipped(&preamble.titles);
    Ok(contents)
}

/// The preamble, and the form and text of what follows it.
fn find_data(text: &str) -> Result<(Preamble<'_>, Option<(Form<'_>, &str)>)> {
    let mut preamble = Preamble::default();
    let mut rest = text;
    while let Some(line) = rest.split_inclusive('\n').next() {
        let (line, mut next) = (line.trim_end_matches('\n'), &rest[line.len()..]);
        let start = head(line).trim();
        let shows_no_form = |text| form_shown(text).is_none();
        let header =
            Header::of(line, next).filter(|header| shows_no_form(rest) && shows_no_form(header.first_record));
        if let Some(header) = header {
            return Ok((preamble, Some((Form::Table(header), rest))));
        } else if start.starts_with("/*") && !skip_comments(rest).starts_with("/*") {
            next = skip_comments(rest);
        } else if is_comment(start) || is_filler(start) {
            // Neither data nor worth a note.
        } else if let Some(n) = stated_size(start).filter(|_| preamble.size.is_none()) {
            preamble.size = Some((line, n));
        } else if let Some(data) = form_shown(rest) {
            return Ok((preamble, Some(data)));
        } else if is_prose(start) {
            push(&mut preamble.titles, line)?;
        } else {
            return Ok((preamble, Some((Form::Bare, rest))));
        }
        rest = next;
    }
    Ok((preamble, None))
}

/// The form that the first line of `text` shows by itself, and the text from where its data starts.
fn form_shown(text: &str) -> Option<(Form<'_>, &str)> {
    let line = head(text).lines().next()?.trim();
    let (word, after_word) = name(line);
    let word = word.to_lowercase();
    let labelled_list =
        after_word.strip_prefix(':').filter(|list| !list.trim().is_empty() && !is_prose(list));
    let in_braces = text.trim_start().strip_prefix('{').map(str::trim_start);
    if in_braces.is_some_and(|inside| inside.starts_with(['"', '\'', '}', '/', '#'])) {
        Some((Form::Json, text))
    } else if word == "letting" || (word == "language" && after_word.to_lowercase().contains("essence")) {
        Some((Form::Statements, text))
    } else if is_assignment(line) {
        Some((Form::Assignments, text))
    } else if let Some(position) = fen::position_in(line) {
        Some((Form::Fen, onwards(text, position)))
    } else if matches!(word.as_str(), "pins" | "queens" | "solution" | "squares") {
        labelled_list.map(|list| (Form::Bare, onwards(text, list)))
    } else {
        None
    }
}

/// Whether a line is blank, an empty row of a spreadsheet, or an underline.
fn is_filler(line: &str) -> bool {
    let is_dashes = line.len() > 2 && line.bytes().all(|byte| byte == b'-');
    is_dashes || is_fence(line) || row::is_rule(line) || line.bytes().all(|byte| b" \t,;\"".contains(&byte))
}

/// Whether a line opens or closes a block of code in Markdown.
fn is_fence(line: &str) -> bool {
    line.starts_with("```")
}

/// The number in a line such as `n = 8` or `Size: 8`.
pub(super) fn stated_size(line: &str) -> Option<i64> {
    let (word, rest) = name(line);
    let number = rest.split('#').next()?.trim_start_matches([' ', '=', ':']).trim_end();
    ["n", "size"].contains(&word.to_lowercase().as_str()).then(|| number.parse().ok())?
}

/// Whether a line sets a key. `N = 8 queens` is a title, and Excel's `sep=;` is nothing.
fn is_assignment(line: &str) -> bool {
    let is_table = line.strip_prefix("[[").is_some_and(|rest| name(rest).0 == "diagonals");
    is_table
        || assignment(line).is_some_and(|(key, value)| {
            let (number, after) = name(value);
            let is_title =
                whole_number(number).is_some() && after.trim_start().starts_with(char::is_alphabetic);
            key != "sep" && !is_title
        })
}

/// Assignments are TOML unless they show MiniZinc's punctuation or CSPLib's keys.
fn is_toml(body: &str) -> bool {
    let first = body.lines().next().unwrap_or(body);
    let code = |line| head(line).split('#').next().unwrap_or_default();
    let ends_statement = first.len() > head(first).len() && first.trim_end().ends_with(';');
    let shows_other = |line| {
        code(line).contains([';', '|', '%', '$'])
            || assignment(line)
                .is_some_and(|(key, _)| ["diags", "numdiags", "q"].contains(&&*key.to_lowercase()))
    };
    !ends_statement && !body.lines().take(64).any(shows_other)
}

pub(super) fn is_comment(line: &str) -> bool {
    let line = line.trim_start().trim_start_matches('"');
    comment_length(line.as_bytes()).is_some()
}

/// Whether a line has a word in it before any comment, and no list.
pub(super) fn is_prose(line: &str) -> bool {
    let line = head(line);
    let comment = [" #", "\t#", " //", " %"].iter().filter_map(|start| line.find(start)).min();
    let line = &line[..comment.unwrap_or(line.len())];
    let is_word = |word: &str| {
        word.chars().nth(1).is_some()
            && word.chars().all(char::is_alphabetic)
            && !word.chars().all(|c| "QqXx".contains(c))
            && !["true", "false", "null", "none"].iter().any(|value| word.eq_ignore_ascii_case(value))
    };
    let has_list = line.split('[').skip(1).any(|inside| {
        let mut values = Tokens::new(inside).map(|token| token.text);
        inside.starts_with(['[', '"']) || values.next().and_then(whole_number).and(values.next()).is_some()
    });
    let is_dimensions = |word: &str| {
        word.split_once('x').is_some_and(|(a, b)| a == b && a.parse::<u32>().is_ok_and(|n| n > 1))
    };
    line.split(|c: char| !c.is_alphanumeric()).any(|word| is_word(word) || is_dimensions(word))
        && !has_list
        && row::column_labels(line).is_none()
}

/// Whether queenc prints this line under a board.
pub(super) fn is_status(line: &str) -> bool {
    let (word, rest) = name(line);
    let is_known = matches!(word, "key" | "solved" | "optimal" | "unknown" | "valid" | "invalid");
    is_known && !rest.trim_start().starts_with('=')
}

/// `text` without the closing lines that are no part of any form.
fn without_closing_lines(mut text: &str) -> &str {
    while let Some((above, last)) = text.trim_end_matches('\n').rsplit_once('\n') {
        if !is_status(last) && !is_fence(last) {
            break;
        }
        text = above;
    }
    text
}

fn nothing_to_read(reader: &Reader, preamble: &Preamble) -> Error {
    let forms = "a grid, a list of squares or columns, FEN, TOML, JSON, .param or .dzn";
    match preamble.titles.first() {
        Some(title) => reader.error(title, format_args!("{} is no board; write {forms}", quoted(title))),
        None => Error::input(format!("it is empty; write {forms}")),
    }
}
