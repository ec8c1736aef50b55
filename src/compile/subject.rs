//! The things that can be solved, and the form in which files keep them.

use std::borrow::Cow;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::Recipe;
use crate::board::{Diagonal, Placement, Problem, Square};
use crate::built::Model;
use crate::check::{Solution, verify};
use crate::control::Control;
use crate::error::{Error, Result};
use crate::flatzinc::FlatZinc;
use crate::lang::{Data, Instance, Program};
use crate::model::{self, Array};
use crate::queens;

/// What to solve, count, explain or export. Functions take a reference to any of them.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub enum Subject<'s> {
    /// N-queens.
    Board(&'s Problem),
    /// A program in the modelling language, with its data.
    Instance(&'s Instance),
    /// A model built in code.
    Model(&'s Model),
    /// A flattened MiniZinc model.
    FlatZinc(&'s FlatZinc),
}

/// A subject that was read from a file, and so is owned. A reference to it is a [`Subject`].
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum Loaded {
    /// N-queens.
    Board(Problem),
    /// A program in the modelling language, with its data.
    Instance(Instance),
    /// A flattened MiniZinc model.
    FlatZinc(FlatZinc),
}

/// A subject as exports and shard results keep it. Its JSON must stay readable in every release.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Statement<'s> {
    Board {
        n: u32,
        pins: Cow<'s, [Square]>,
        blocked: Cow<'s, [Square]>,
        diagonals: Cow<'s, [Diagonal]>,
        maximize: bool,
    },
    Program {
        name: Cow<'s, str>,
        source: Cow<'s, str>,
        data: Cow<'s, Data>,
        pins: Cow<'s, [Square]>,
        blocked: Cow<'s, [Square]>,
    },
    FlatZinc {
        name: Cow<'s, str>,
        source: Cow<'s, str>,
        assumption: Option<Cow<'s, str>>,
    },
    /// A model built in code, which has no text to keep.
    Built,
}

impl<'s> Subject<'s> {
    /// The size of the board, if there is one.
    pub fn board_size(self) -> Option<u32> {
        match self {
            Self::Board(problem) => Some(problem.n()),
            Self::Instance(instance) => instance.board_size(),
            Self::Model(_) | Self::FlatZinc(_) => None,
        }
    }

    /// Whether a solution is one army of queens on one square board, and so has a [`Placement`].
    #[doc(hidden)]
    pub fn has_placement(self) -> bool {
        self.board_size().is_some() && !matches!(self, Self::Instance(instance) if instance.has_two_armies())
    }

    /// Whether its solutions can be drawn.
    #[doc(hidden)]
    pub fn has_drawing(self) -> bool {
        matches!(self, Self::Board(_)) || matches!(self, Self::Instance(instance) if instance.has_drawing())
    }

    /// Whether something is to be minimised or maximised.
    pub fn has_objective(self) -> bool {
        match self {
            Self::Board(problem) => problem.is_maximizing(),
            Self::Instance(instance) => instance.has_objective(),
            Self::FlatZinc(model) => model.has_objective(),
            Self::Model(model) => model.has_objective(),
        }
    }

    /// What a search takes for granted, so that its end proves nothing.
    pub(crate) fn assumption(self) -> Option<&'s str> {
        if let Self::FlatZinc(model) = self { model.assumption() } else { None }
    }

    /// One line that says what is asked.
    pub(crate) fn summary(self) -> String {
        let (head, counts) = match self {
            Self::Board(problem) => {
                let goal = if problem.is_maximizing() {
                    "most queens".to_owned()
                } else {
                    format!("{} queens", problem.n())
                };
                let counts =
                    [problem.pins().len(), problem.blocked().len(), problem.excluded_diagonals().len()];
                (format!("{goal} on a board of {}", problem.n()), counts)
            }
            Self::Instance(instance) => (
                format!("the model {}", instance.program().name()),
                [instance.pins().len(), instance.blocked().len(), 0],
            ),
            Self::FlatZinc(model) => (format!("the FlatZinc {}", model.source().name), [0; 3]),
            Self::Model(_) => ("a model built in code".to_owned(), [0; 3]),
        };
        let parts = counts
            .into_iter()
            .zip(["pin", "blocked square", "excluded diagonal"])
            .filter(|&(count, _)| count > 0);
        [head].into_iter().chain(parts.map(|(count, noun)| crate::error::counted(count, noun))).join(", ")
    }

    /// Its model, with nothing presolved or simplified.
    pub(crate) fn ground(self, recipe: Recipe, control: &Control) -> Result<Cow<'s, model::Model>> {
        Ok(Cow::Owned(match self {
            Self::Board(problem) => queens::whole_model(problem, recipe.numbering)?,
            Self::Instance(instance) => instance.ground(recipe.break_symmetry, control)?,
            Self::FlatZinc(model) => model.translate(control)?,
            Self::Model(model) => return model.ground(control),
        }))
    }

    /// Checks the values of the declared variables, with the queens that were `fixed` beforehand.
    pub(crate) fn check(self, fixed: &[Square], arrays: Vec<Array>) -> Result<Solution> {
        let problem = match self {
            Self::Board(problem) => problem,
            Self::Instance(instance) => return instance.check(arrays),
            Self::FlatZinc(model) => return model.check(&arrays),
            Self::Model(_) => return Err(Error::input("a model built in code cannot be checked by name")),
        };
        let mut queens = fixed.to_vec();
        for array in &arrays {
            for position in array.values.iter().positions(|&value| value == 1) {
                let index = array.indices.tuple(position as u32).into_iter().map(u32::try_from);
                let Some((Ok(row), Ok(col))) = index.collect_tuple() else {
                    return Err(Error::solver(format!("`{}` is not indexed by squares", array.name)));
                };
                queens.push(Square::new(row, col));
            }
        }
        verify(problem, Placement::new(problem.n(), queens)?)
            .map_err(|faults| Error::solver(faults.describe(problem)))
    }

    pub(crate) fn statement(self) -> Statement<'s> {
        match self {
            Self::Board(problem) => Statement::Board {
                n: problem.n(),
                pins: problem.pins().into(),
                blocked: problem.blocked().into(),
                diagonals: problem.excluded_diagonals().into(),
                maximize: problem.is_maximizing(),
            },
            Self::Instance(instance) => Statement::Program {
                name: instance.program().name().into(),
                source: instance.program().source().into(),
                data: Cow::Borrowed(instance.data()),
                pins: instance.pins().into(),
                blocked: instance.blocked().into(),
            },
            Self::FlatZinc(model) => Statement::FlatZinc {
                name: model.source().name.into(),
                source: model.source().text.into(),
                assumption: model.assumption().map(Cow::from),
            },
            Self::Model(_) => Statement::Built,
        }
    }
}

impl Statement<'_> {
    pub fn load(&self) -> Result<Loaded> {
        match self {
            Self::Board { n, pins, blocked, diagonals, maximize } => {
                let problem = Problem::new(*n)?.with_pins(pins.to_vec())?.with_blocked(blocked.to_vec())?;
                let problem = problem.with_excluded_diagonals(diagonals.to_vec())?;
                Ok(Loaded::Board(if *maximize { problem.maximizing() } else { problem }))
            }
            Self::Program { name, source, data, pins, blocked } => {
                let instance = Instance::new(Program::parse(name, source)?, data.as_ref().clone())?;
                Ok(Loaded::Instance(instance.with_pins(pins.to_vec())?.with_blocked(blocked.to_vec())?))
            }
            Self::FlatZinc { name, source, assumption } => {
                Ok(Loaded::FlatZinc(FlatZinc::parse(name, source.as_ref())?.assuming(assumption.as_deref())))
            }
            Self::Built => Err(Error::input(
                "it holds a model that was built in code, so nothing can check an answer to it",
            )),
        }
    }
}

impl Loaded {
    /// The subject, borrowed.
    pub fn subject(&self) -> Subject<'_> {
        match self {
            Self::Board(problem) => problem.into(),
            Self::Instance(instance) => instance.into(),
            Self::FlatZinc(model) => model.into(),
        }
    }
}

impl<'s> From<&'s Loaded> for Subject<'s> {
    fn from(loaded: &'s Loaded) -> Self {
        loaded.subject()
    }
}

impl<'s> From<&'s Problem> for Subject<'s> {
    fn from(problem: &'s Problem) -> Self {
        Self::Board(problem)
    }
}

impl<'s> From<&'s Instance> for Subject<'s> {
    fn from(instance: &'s Instance) -> Self {
        Self::Instance(instance)
    }
}

impl<'s> From<&'s Model> for Subject<'s> {
    fn from(model: &'s Model) -> Self {
        Self::Model(model)
    }
}

impl<'s> From<&'s FlatZinc> for Subject<'s> {
    fn from(model: &'s FlatZinc) -> Self {
        Self::FlatZinc(model)
    }
}
