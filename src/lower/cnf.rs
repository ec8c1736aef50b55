//! A model as clauses.

use std::borrow::Cow;
use std::sync::Arc;

use super::survey::{Mix, Survey};
use super::{Layout, Lowering, cycle};
use crate::control::Control;
use crate::encode::{Amo, Encoding, Formula, IntEncoding, Size};
use crate::error::{Error, Hint, Result};
use crate::limits;
use crate::model::{Constraint, Model, Relation, require_variables};

/// A model, and all that is decided before its first clause is written.
#[derive(Debug)]
pub(crate) struct Cnf<'m> {
    pub model: Cow<'m, Model>,
    pub layout: Layout,
    pub encoding: Encoding,
    pub size: Size,
    survey: Arc<Survey>,
}

/// Where the clauses go.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Destination {
    /// They must say everything, and each integer must have consecutive variables that a header can point at.
    File,
    /// It can be given cuts later, and the [`Lowering`] is there to read its answer.
    Solver,
}

impl<'m> Cnf<'m> {
    /// Counts the formula without building it, and refuses one that is past the limits or that
    /// `fits` objects to.
    pub fn new(
        model: &'m Model,
        encoding: Encoding,
        control: &Control,
        fits: impl Fn(Size) -> Result<()>,
    ) -> Result<Self> {
        Self::bound_for(Destination::File, model, encoding, control, fits)
    }

    pub fn bound_for(
        destination: Destination,
        model: &'m Model,
        encoding: Encoding,
        control: &Control,
        fits: impl Fn(Size) -> Result<()>,
    ) -> Result<Self> {
        let admit = |size: Size| {
            if size.variables > limits::VARIABLES || size.clauses > limits::CLAUSES {
                return Err(Error::too_large(format!(
                    "it is past the limits of {} variables and {} clauses",
                    limits::VARIABLES,
                    limits::CLAUSES
                )));
            }
            fits(size)
        };
        // No encoding helps if the model's own variables are too many, and counting them takes long.
        let variables = model.variables.booleans();
        admit(Size::over(variables))
            .map_err(|error| error.within(format!("a formula of over {variables} variables is too large")))?;

        let cnf = Self::measured(destination, model, encoding, control)?;
        let Err(refusal) = admit(cnf.size) else { return Ok(cnf) };
        let smallest = Encoding::new().amo(Amo::Product);
        let Size { variables, clauses, .. } = cnf.size;
        let refusal =
            refusal.within(format!("a formula of {variables} variables and {clauses} clauses is too large"));
        Err(match Self::measured(destination, model, smallest, control) {
            Ok(Self { size, .. }) if admit(size).is_ok() => {
                let message =
                    format!("{refusal}; the product encoding would fit, with {} clauses", size.clauses);
                refusal.reworded(message).with_hint(Hint::Amo("product"))
            }
            _ => Error::too_large(format!("{refusal}; no other encoding would fit")),
        })
    }

    fn measured(
        destination: Destination,
        model: &'m Model,
        encoding: Encoding,
        control: &Control,
    ) -> Result<Self> {
        encoding.validate()?;
        let model = match destination {
            Destination::File => cycle::with_positions(model, Relation::Exactly)?,
            Destination::Solver => Cow::Borrowed(model),
        };
        let survey = Arc::new(Survey::of(&model, encoding, control)?);
        let layout = match destination {
            Destination::File => Layout::by_block(&model, |block, range| survey.pattern(block, range))?,
            Destination::Solver => Layout::of_booleans(&model),
        };
        if let IntEncoding::Direct | IntEncoding::Order = encoding.int {
            let values = survey
                .domains
                .integers()
                .map(|int| survey.domains.values(int).len())
                .fold(0, u64::saturating_add);
            require_variables(values)
                .and(limits::require_memory(values.saturating_mul(64), "a literal for each value"))
                .map_err(|error| {
                    error
                        .within(format!("the integers are too large for the {} encoding", encoding.int))
                        .with_hint(Hint::Int("log"))
                })?;
        }
        let mut size = Size::over(layout.variables());
        let mut cnf = Self { model, layout, encoding, size, survey };
        cnf.write(&mut size, control)?;
        cnf.size = size;
        Ok(cnf)
    }

    /// Sends every clause to `formula`, whose first fresh variable must follow the layout's.
    pub fn write(&self, formula: &mut impl Formula, control: &Control) -> Result<Lowering> {
        let mut lowering = Lowering::new(formula, Arc::clone(&self.survey), &self.layout, self.encoding)?;
        let mut sent = 0u64;
        self.model.replay(&mut |label, constraint| {
            if let Constraint::Atom(_) | Constraint::Within(..) = constraint {
                return Ok(());
            }
            // Reading the clock costs more than a short clause does.
            sent += 1;
            if sent.is_multiple_of(16) {
                control.proceed()?;
            }
            lowering.encoding = if label.is_diagonal { self.encoding.for_diagonals() } else { self.encoding };
            formula.begin(label);
            lowering.add(formula, constraint).map_err(|error| error.in_constraint(label.name))
        })?;
        lowering.encoding = self.encoding;
        Ok(lowering)
    }
}

impl std::fmt::Display for Cnf<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (Size { variables, clauses, .. }, Mix { unary, binary, .. }) = (self.size, self.survey.mix);
        write!(f, "{variables} variables and {clauses} clauses")?;
        if unary + binary > 0 {
            write!(f, ", with {unary} sums in unary and {binary} in binary")
        } else {
            Ok(())
        }
    }
}

impl Mix {
    pub fn of(model: &Model, encoding: Encoding, control: &Control) -> Result<Self> {
        Ok(Survey::of(model, encoding, control)?.mix)
    }
}
