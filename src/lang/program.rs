//! A parsed model, without its data.

use std::fmt;
use std::sync::Arc;

use super::builtin::MODELS;
use crate::error::Result;
use crate::syntax::{self, Origin, Source, Tree};

/// A model in the language of `.qc` files, parsed and type-checked. Clones are cheap.
///
/// ```
/// use queenc::Program;
///
/// let source = "var x: 1..9  constraint double: 2 * x == 14";
/// assert_eq!(Program::parse("double.qc", source)?.name(), "double.qc");
///
/// let error = Program::parse("typo.qc", "var queen: bool  constraint on: quen").unwrap_err();
/// assert!(error.to_string().contains("did you mean `queen`?"));
/// assert!(error.to_string().contains("typo.qc:1:33"));
/// # Ok::<(), queenc::Error>(())
/// ```
#[derive(Clone)]
pub struct Program {
    name: Arc<str>,
    source: Arc<str>,
    tree: Arc<Tree>,
}

impl Program {
    /// Parses `source`. Errors call it `file_name`.
    pub fn parse(file_name: &str, source: &str) -> Result<Self> {
        let tree =
            syntax::parse(source).map_err(|flaw| Source { name: file_name, text: source }.report(flaw))?;
        Ok(Self { name: file_name.into(), source: source.into(), tree: Arc::new(tree) })
    }

    /// The built-in model of this name.
    ///
    /// ```
    /// # use queenc::Program;
    /// assert!(Program::builtins().all(|(name, _)| Program::builtin(name).is_some()));
    /// assert!(Program::builtin("kings").is_none());
    /// ```
    pub fn builtin(name: &str) -> Option<Self> {
        let (_, source) = MODELS.iter().find(|(builtin, _)| *builtin == name)?;
        Some(Self::parse(name, source).expect("the tests parse every built-in model"))
    }

    /// The name and a one-line summary of each built-in model.
    pub fn builtins() -> impl Iterator<Item = (&'static str, &'static str)> {
        let summary =
            |source: &'static str| source.lines().next().unwrap_or_default().trim_start_matches("# ");
        MODELS.iter().map(move |&(name, source)| (name, summary(source)))
    }

    /// Its file name, or its name if it is built in.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its text.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// The names of its parameters, in their order.
    ///
    /// ```
    /// let model = queenc::Program::builtin("star-battle").expect("it is built in");
    /// assert!(model.parameters().eq(["stars", "region"]));
    /// ```
    pub fn parameters(&self) -> impl Iterator<Item = &str> {
        let parameters = self.tree.constants.iter().filter(|constant| constant.origin == Origin::Parameter);
        parameters.map(|parameter| parameter.name.as_str())
    }

    pub(super) fn named_source(&self) -> Source<'_> {
        Source { name: &self.name, text: &self.source }
    }

    /// As it is without data: what it declares.
    pub(super) fn tree(&self) -> &Tree {
        &self.tree
    }
}

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Program").field("name", &self.name).finish_non_exhaustive()
    }
}
