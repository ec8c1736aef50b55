//! A value in a file with keys, whichever language it is written in.

use std::borrow::Cow;

use itertools::Itertools;

use super::source::head;

#[derive(Debug, Clone)]
pub(super) struct Value<'a> {
    pub text: &'a str,
    pub shape: Shape<'a>,
}

#[derive(Debug, Clone)]
pub(super) enum Shape<'a> {
    /// A number, a name, `true` or `_`.
    Word,
    String(String),
    Range(i64, i64),
    List(Vec<Value<'a>>),
    Set(Vec<Value<'a>>),
    /// An object, or a list with indices other than 1, 2, 3 and so on.
    Record(Vec<(String, Value<'a>)>),
}

/// A key and its value. That stays text until it is asked for, since a long list is best streamed.
#[derive(Debug, Clone)]
pub(super) struct Entry<'a> {
    pub key: String,
    pub text: &'a str,
    /// The value, if it is not written in one piece.
    pub gathered: Option<Value<'a>>,
}

impl<'a> Entry<'a> {
    pub fn new(key: &str, text: &'a str) -> Self {
        Self { key: key.to_owned(), text, gathered: None }
    }

    /// Whether it is a list that spells out its indices, as `[0: 3, 1: 0]` does.
    pub fn is_indexed(&self) -> bool {
        let first_item = head(self.text).split([',', '#', '%', '$', '/', '"', '(', '{']).next();
        self.text.starts_with('[') && first_item.is_some_and(|item| item.contains(':'))
    }
}

impl Value<'_> {
    pub fn items(&self) -> &[Self] {
        if let Shape::List(items) = &self.shape { items } else { &[] }
    }

    pub fn field(&self, key: &str) -> Option<&Self> {
        let Shape::Record(fields) = &self.shape else { return None };
        fields.iter().find(|field| field.0 == key).map(|field| &field.1)
    }

    /// The value without escapes, indices or comments. A string is its contents, and a list is on one line.
    pub fn spelled_out(&self) -> Cow<'_, str> {
        let item = |item: &Self| match &item.shape {
            Shape::String(string) => format!("\"{string}\""),
            _ => item.spelled_out().into_owned(),
        };
        match &self.shape {
            Shape::String(string) => string.into(),
            Shape::List(items) | Shape::Set(items) => {
                format!("[{}]", items.iter().map(item).join(", ")).into()
            }
            Shape::Record(fields) if !self.text.starts_with('{') => {
                format!("[{}]", fields.iter().map(|(_, value)| item(value)).join(", ")).into()
            }
            Shape::Word | Shape::Range(..) | Shape::Record(_) => self.text.into(),
        }
    }
}
