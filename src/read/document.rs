//! Tells a text's form from its first line of data, past any titles and comments.

use std::borrow::Cow;

use super::line::{is_comment, is_fence, is_prose, is_rule, is_status, stated_size};
use super::minizinc::assignment;
use super::source::{Source, head, offset, onwards, push};
use super::tokens::{name, skip_comments, whole_number};
use super::value::{Entry, Value};
use super::{facts, json, minizinc, toml};
use crate::error::Result;

/// How many lines of words a solver's output is looked for under. Each look may pass the whole text.
const TITLES_ABOVE_DIMACS: usize = 4;

const TOML_BYTES: usize = 1 << 18;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    Json,
    /// TOML, MiniZinc or Essence.
    Assignments,
    Facts,
    /// A graph, or a SAT solver's answer.
    Dimacs,
    /// A form that only one front end knows.
    Claimed,
    /// A grid or a list: it takes more than a line to tell.
    Bare,
}

impl Form {
    pub fn has_keys(self) -> bool {
        matches!(self, Self::Json | Self::Assignments | Self::Facts)
    }
}

pub(super) struct Document<'a> {
    /// All of it, but for the closing lines that are no part of any form.
    pub text: &'a str,
    pub titles: Vec<&'a str>,
    /// A line such as `n = 8` above the data, and its number.
    pub size: Option<(&'a str, i64)>,
    pub form: Form,
    /// The text from the first line of data on. It is empty if there are only titles.
    pub body: &'a str,
    /// Only `n = 8` shows the form. The words below it may be a slip, or a grid's rows of letters.
    pub is_size_above_words: bool,
}

impl<'a> Document<'a> {
    /// `claims` tells whether a form of the caller's own starts its argument.
    pub fn of(mut text: &'a str, claims: impl Fn(&'a str) -> bool) -> Result<Self> {
        while let Some((above, last)) = text.trim_end_matches('\n').rsplit_once('\n')
            && (is_status(last) || is_fence(last))
        {
            text = above;
        }
        let mut document = Self {
            text,
            titles: Vec::new(),
            size: None,
            form: Form::Bare,
            body: text,
            is_size_above_words: false,
        };
        while let Some(line) = document.body.split_inclusive('\n').next() {
            let rest = document.body;
            let (line, mut next) = (line.trim_end_matches('\n'), &rest[line.len()..]);
            let start = head(line).trim();
            let shown = form_shown(rest)
                .or_else(|| {
                    (document.titles.len() < TITLES_ABOVE_DIMACS && is_dimacs(rest)).then_some(Form::Dimacs)
                })
                .or_else(|| claims(rest).then_some(Form::Claimed));
            if let Some(n) = stated_size(start).filter(|_| document.size.is_none()) {
                document.size = Some((line, n));
            } else if let Some(form) = shown {
                document.form = form;
                break;
            } else if start.starts_with("/*") && !skip_comments(rest).starts_with("/*") {
                next = skip_comments(rest);
            } else if is_comment(start) || is_filler(start) {
                // Neither data nor worth a note.
            } else if is_prose(start) {
                push(&mut document.titles, line)?;
            } else {
                break;
            }
            document.body = next;
        }
        if let Some((line, _)) = document.size.filter(|(line, _)| assignment(line).is_some())
            && (document.form == Form::Assignments || document.body.is_empty())
        {
            let has_words_below =
                document.titles.last().is_some_and(|last| offset(text, last) > offset(text, line));
            document.is_size_above_words = document.body.is_empty() && has_words_below;
            document.start_assignments_at(line);
        }
        Ok(document)
    }

    /// Reads on from a title that may set a key, since a parameter that was passed over would keep its default.
    pub fn doubt_titles(&mut self) {
        let has_sign = |line: &str| !line.starts_with("sep=") && line.trim().trim_matches('=').contains('=');
        let may_assign = |line: &&str| line.starts_with('[') || has_sign(line);
        let body = Some(self.body)
            .filter(|body| self.form == Form::Bare && body.lines().take(2).any(|line| may_assign(&line)));
        if let Some(line) = self.titles.iter().copied().find(may_assign).or(body) {
            self.start_assignments_at(line);
        }
    }

    /// Takes `line`, and all below it, as assignments.
    fn start_assignments_at(&mut self, line: &str) {
        let is_above = |other: &str| offset(self.text, other) < offset(self.text, line);
        self.titles.retain(|title| is_above(title));
        self.size = self.size.filter(|(size, _)| is_above(size));
        (self.form, self.body) = (Form::Assignments, onwards(self.text, line));
    }

    /// The keys and values of a form that has them.
    pub fn entries(&self, source: &Source) -> Result<Vec<Entry<'a>>> {
        let body = self.body;
        let (as_toml, as_statements) = (|| toml::entries(source, body), || minizinc::entries(source, body));
        let mut entries = match self.form {
            Form::Json => json::entries(source, body),
            Form::Facts => facts::entries(source, body),
            // Where both read a text they agree, so the looks only choose which one explains an error.
            // The toml crate builds a tree, so the long lists of a large file are best passed over as statements.
            _ if looks_like_statements(body) || body.len() > TOML_BYTES => {
                as_statements().or_else(|error| as_toml().map_err(|_| error))
            }
            _ => as_toml().or_else(|error| as_statements().map_err(|_| error)),
        }?;
        // MiniZinc adds these to an answer.
        entries.retain(|entry| !["_objective", "_output", "_checker"].contains(&entry.key.as_str()));
        Ok(entries)
    }
}

impl<'a> Entry<'a> {
    /// The other `keys` of the file may name its index sets.
    pub fn value(&self, source: &Source, keys: &[Self]) -> Result<Value<'a>> {
        self.gathered.clone().map_or_else(|| value(source, self.text, keys), Ok)
    }

    /// The value as text whose tokens say all of it. Most are written so.
    pub fn plain(&self, source: &Source) -> Result<Cow<'a, str>> {
        let is_plain =
            !(self.is_indexed() || self.text.starts_with(['a', '"', '\'']) || self.text.contains('\\'));
        Ok(if is_plain {
            self.text.into()
        } else {
            self.value(source, &[])?.spelled_out().into_owned().into()
        })
    }
}

/// The value that is `text`, in any language with keys. Where two of them read it, they agree.
pub(super) fn value<'a>(source: &Source, text: &'a str, keys: &[Entry<'a>]) -> Result<Value<'a>> {
    let others = || minizinc::value(source, text, keys).or_else(|error| toml::value(text).ok_or(error));
    json::value(text, 0).map_or_else(others, Ok)
}

/// The form with keys that the first line of `text` shows by itself.
pub(super) fn form_shown(text: &str) -> Option<Form> {
    let line = head(text).lines().next()?.trim();
    let (word, after_word) = name(line);
    let word = word.to_lowercase();
    let in_braces = line.starts_with('{').then(|| text.trim_start()[1..].trim_start());
    let is_essence =
        word == "letting" || (word == "language" && after_word.to_lowercase().contains("essence"));
    if in_braces.is_some_and(|inside| inside.starts_with(['"', '\'', '}', '/', '#'])) {
        Some(Form::Json)
    } else if is_essence || is_assignment(line) {
        Some(Form::Assignments)
    } else {
        facts::starts_at(line).then_some(Form::Facts)
    }
}

/// The lines of a text in one of the DIMACS forms, without its comments.
pub(super) fn dimacs_lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().map(str::trim).filter(|line| !line.is_empty() && name(line).0 != "c" && !is_comment(line))
}

fn is_dimacs(text: &str) -> bool {
    let starts = ["p edge", "p col", "s SAT", "s UNSAT", "s UNKNOWN", "s INDET", "v 1 ", "v -1 "];
    let is_first = |line: &str| starts.iter().any(|start| line.starts_with(start));
    text.starts_with(['c', 'p', 's', 'v']) && dimacs_lines(text).next().is_some_and(is_first)
}

/// Whether a line is blank, an empty row of a spreadsheet, or an underline.
fn is_filler(line: &str) -> bool {
    let is_underline = line.len() > 2 && line.bytes().all(|byte| byte == b'-');
    is_underline || is_fence(line) || is_rule(line) || line.bytes().all(|byte| b" \t,;\"".contains(&byte))
}

/// Whether a line sets a key. `N = 8 queens` is a title, and Excel's `sep=;` is nothing.
fn is_assignment(line: &str) -> bool {
    let is_table = line.strip_prefix("[[").is_some_and(|rest| name(rest).0 == "diagonals");
    is_table
        || assignment(line).is_some_and(|(key, value)| {
            let (number, after) = name(value);
            let is_title =
                whole_number(number).is_some() && after.trim_start().starts_with(char::is_alphabetic);
            !(is_title || (key == "sep" && number.is_empty()))
        })
}

fn looks_like_statements(body: &str) -> bool {
    let shows = |line: &str| {
        let code = line.split(['#', '"']).next().unwrap_or_default();
        code.contains([';', '|', '%', '$'])
            || ["letting", "language"].contains(&&*name(code).0.to_lowercase())
    };
    head(body).lines().any(shows)
}
