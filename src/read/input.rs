//! What is to be read: a file, standard input, or text in memory.

use std::path::{Path, PathBuf};

use crate::error::Result;
use crate::text;

/// A file or a text, for a [`Reader`](crate::format::Reader). Nothing is read until it is needed.
#[derive(Debug, Clone)]
pub struct Input(Origin);

#[derive(Debug, Clone)]
enum Origin {
    File(PathBuf),
    Memory { name: String, bytes: Vec<u8> },
}

impl Input {
    /// The file at `path`, or standard input if that is `-`.
    pub fn file(path: impl AsRef<Path>) -> Self {
        Self(Origin::File(path.as_ref().to_owned()))
    }

    /// Text in memory. Messages call it `name`.
    pub fn text(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self::bytes(name, text.into())
    }

    /// The contents of a file, in memory. Messages call it `name`.
    pub fn bytes(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self(Origin::Memory { name: name.into(), bytes: bytes.into() })
    }

    /// What messages call it.
    pub fn name(&self) -> String {
        match &self.0 {
            Origin::File(path) => text::name_of(path),
            Origin::Memory { name, .. } => name.clone(),
        }
    }

    /// Its text, decoded and with LF line ends.
    pub fn into_string(self) -> Result<String> {
        match self.0 {
            Origin::File(path) => text::load(&path),
            Origin::Memory { name, bytes } => text::decode(bytes).map_err(|error| error.within(name)),
        }
    }

    pub(crate) fn path(&self) -> Option<&Path> {
        match &self.0 {
            Origin::File(path) => Some(path),
            Origin::Memory { .. } => None,
        }
    }
}
