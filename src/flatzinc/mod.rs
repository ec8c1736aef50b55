//! The front end for FlatZinc, the language into which MiniZinc flattens its models.

mod bounds;
mod library;
mod plan;
mod predicates;
#[cfg(test)]
mod tests;
mod translate;

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

use crate::board::Square;
use crate::check::{self, Solution};
use crate::control::Control;
use crate::error::Result;
use crate::front_end::{FrontEnd, Ground, NamedValue, Wishes};
use crate::model::{Array, IntSet, Model};
use crate::syntax::Source;
use crate::syntax::flatzinc::{self, Flat};

/// A MiniZinc model with its data, flattened. It is cheap to clone.
///
/// ```
/// let text = "var 1..9: x :: output_var;
///             constraint int_times(x, x, 49);
///             solve satisfy;";
/// let model = queenc::FlatZinc::parse("root.fzn", text)?;
/// let answer = queenc::solve(&model, &queenc::Options::new())?;
/// assert_eq!(answer.solution().unwrap().to_dzn(), "x = 7;\n");
/// # Ok::<(), queenc::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct FlatZinc {
    file: Arc<File>,
    /// The domain of each variable, with the bounds that were inferred or assumed.
    domains: Arc<[IntSet]>,
    assumption: Option<String>,
}

#[derive(Debug)]
struct File {
    name: String,
    text: String,
    flat: Flat,
}

/// Where the solutions are that beat a given one.
pub(crate) enum Better {
    /// Within the bounds that were assumed, if there are any.
    Searched,
    /// They are those of this model, which assumes nothing.
    Among(FlatZinc),
    Unbounded,
}

impl FlatZinc {
    /// Reads FlatZinc of integers and Booleans, as text or as JSON. Messages call it `name`.
    pub fn parse(name: &str, text: impl Into<String>) -> Result<Self> {
        let text = text.into();
        let flat = flatzinc::read(&text).map_err(|flaw| Source { name, text: &text }.report(flaw))?;
        let (domains, assumption) = bounds::finite_domains(&flat, &text);
        Ok(Self {
            file: Arc::new(File { name: name.to_owned(), text, flat }),
            domains: domains.into(),
            assumption,
        })
    }

    /// The bounds that were assumed for integers that have none, in words. Under an assumption, no
    /// outcome is infeasible and no count is exact. An optimum stands only if its value bounds them all.
    pub fn assumption(&self) -> Option<&str> {
        self.assumption.as_deref()
    }

    pub(crate) fn better_than(&self, objective: i64) -> Better {
        if self.assumption.is_none() {
            return Better::Searched;
        }
        match bounds::domains_beating(&self.file.flat, objective) {
            Some(domains) if domains.iter().zip(&*self.domains).all(|(new, old)| new.is_subset(old)) => {
                Better::Searched
            }
            Some(domains) => Better::Among(Self {
                file: Arc::clone(&self.file),
                domains: domains.into(),
                assumption: None,
            }),
            None => Better::Unbounded,
        }
    }

    /// For answers to an export, which rest on what was assumed when it was written.
    pub(crate) fn assuming(self, assumption: Option<&str>) -> Self {
        Self { assumption: assumption.map(str::to_owned).or(self.assumption), ..self }
    }

    pub(crate) fn source(&self) -> Source<'_> {
        Source { name: &self.file.name, text: &self.file.text }
    }
}

impl FrontEnd for FlatZinc {
    fn title(&self) -> String {
        format!("the FlatZinc {}", self.file.name)
    }

    fn has_objective(&self) -> bool {
        self.file.flat.goal.is_some()
    }

    fn assumption(&self) -> Option<&str> {
        self.assumption()
    }

    fn model(&self, _: Wishes, control: &Control) -> Result<Ground<'_>> {
        let model = translate::translate(&self.file.flat, &self.domains, None, control);
        model.map(Ground::from).map_err(|flaw| self.source().report(flaw))
    }

    /// The declared domains always hold.
    fn model_for_explaining(&self, control: &Control) -> Result<Model> {
        let File { text, flat, .. } = &*self.file;
        let line_ends: Vec<usize> = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
        let label = |position| {
            let given = flat.origins.get(&position).map(|origin| origin.label(text));
            given.filter(|(name, _)| !name.is_empty()).unwrap_or_else(|| {
                let span = flat.calls[position].span;
                let line = 1 + line_ends.partition_point(|&end| end < span.start);
                (format!("{} on line {line}", &text[span.start..span.end]), Vec::new())
            })
        };
        translate::translate(flat, &self.domains, Some(&label), control)
            .map_err(|flaw| self.source().report(flaw))
    }

    fn declared_values<'v>(&self, named: &'v [NamedValue]) -> Cow<'v, [NamedValue]> {
        let outputs: HashMap<&str, _> =
            self.file.flat.outputs.iter().map(|output| (&*output.name, output)).collect();
        let declared = named.iter().filter_map(|(name, index, value)| {
            let output = outputs.get(&**name)?;
            let mut axes = (index.len() == output.ranges.len()).then(|| output.ranges.iter().zip(index))?;
            let position = axes.try_fold(0, |position, (&(first, last), &at)| {
                (first..=last).contains(&at).then(|| position * (last - first + 1) + at - first)
            })?;
            let variable = output.items[position as usize].variable()?;
            Some((translate::BLOCK.to_owned(), vec![variable as i64 + 1], *value))
        });
        declared.collect()
    }

    fn check(&self, _: &[Square], arrays: Vec<Array>) -> Result<Solution> {
        check::flatzinc::check(&self.file.flat, self.source(), &arrays)
    }
}
