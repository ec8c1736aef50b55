//! The things that can be solved, and the form in which files keep them.

use std::borrow::Cow;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::Recipe;
use crate::board::{Diagonal, Placement, Problem, Square};
use crate::built::Model;
use crate::check::{Dimacs, Solution, verify};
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
    /// A formula in DIMACS CNF.
    Dimacs(&'s Dimacs),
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
    /// A formula in DIMACS CNF.
    Dimacs(Dimacs),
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
    Dimacs {
        name: Cow<'s, str>,
        source: Cow<'s, str>,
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
            _ => None,
        }
    }

    /// Whether a solution is one army of queens on one square board, and so has a [`Placement`].
    pub fn has_placement(self) -> bool {
        self.board_size().is_some() && !matches!(self, Self::Instance(instance) if instance.has_two_armies())
    }

    /// Whether its solutions can be drawn.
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
            Self::Dimacs(_) => false,
        }
    }

    /// Its pins, and its blocked squares.
    pub(crate) fn squares(self) -> (&'s [Square], &'s [Square]) {
        match self {
            Self::Board(problem) => (problem.pins(), problem.blocked()),
            Self::Instance(instance) => (instance.pins(), instance.blocked()),
            _ => (&[], &[]),
        }
    }

    /// What a search takes for granted, so that its end proves nothing.
    pub(crate) fn assumption(self) -> Option<&'s str> {
        if let Self::FlatZinc(model) = self { model.assumption() } else { None }
    }

    /// One line that says what is asked.
    pub(crate) fn summary(self) -> String {
        let (head, diagonals) = match self {
            Self::Board(problem) => {
                let (n, diagonals) = (problem.n(), problem.excluded_diagonals().len());
                let count = if problem.is_maximizing() { "most".to_owned() } else { n.to_string() };
                (format!("{count} queens on a board of {n}"), diagonals)
            }
            Self::Instance(instance) => (format!("the model {}", instance.program().name()), 0),
            Self::FlatZinc(model) => (format!("the FlatZinc {}", model.source().name), 0),
            Self::Dimacs(formula) => (format!("the formula {}", formula.name()), 0),
            Self::Model(_) => ("a model built in code".to_owned(), 0),
        };
        let (pins, blocked) = self.squares();
        let counts =
            [(pins.len(), "pin"), (blocked.len(), "blocked square"), (diagonals, "excluded diagonal")];
        let parts = counts.into_iter().filter(|&(count, _)| count > 0);
        [head].into_iter().chain(parts.map(|(count, noun)| crate::error::counted(count, noun))).join(", ")
    }

    /// Its model, with nothing presolved or simplified.
    pub(crate) fn ground(self, recipe: Recipe, control: &Control) -> Result<Cow<'s, model::Model>> {
        Ok(Cow::Owned(match self {
            Self::Board(problem) => queens::whole_model(problem, recipe.numbering)?,
            Self::Instance(instance) => instance.ground(recipe.break_symmetry, control)?,
            Self::FlatZinc(model) => model.translate(control)?,
            Self::Dimacs(formula) => formula.ground()?,
            Self::Model(model) => return model.ground(control),
        }))
    }

    /// Checks the values of the declared variables, with the queens that were `fixed` beforehand.
    pub(crate) fn check(self, fixed: &[Square], arrays: Vec<Array>) -> Result<Solution> {
        let problem = match self {
            Self::Board(problem) => problem,
            Self::Instance(instance) => return instance.check(arrays),
            Self::FlatZinc(model) => return model.check(&arrays),
            Self::Dimacs(formula) => return formula.check(&arrays),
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

    /// The same problem with other pins and blocked squares. Only a board, or a model on one, takes any.
    pub(crate) fn with_squares(self, pins: Vec<Square>, blocked: Vec<Square>) -> Result<Loaded> {
        match self {
            Self::Board(problem) => {
                let bare = problem.with_only(Vec::new(), Vec::new(), problem.excluded_diagonals().to_vec());
                bare.with_pins(pins)?.with_blocked(blocked).map(Loaded::Board)
            }
            Self::Instance(instance) => {
                let bare = Instance::new(instance.program().clone(), instance.data().clone())?;
                bare.with_pins(pins)?.with_blocked(blocked).map(Loaded::Instance)
            }
            _ => Err(Error::input("this problem has no squares")),
        }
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
            Self::Dimacs(formula) => {
                Statement::Dimacs { name: formula.name().into(), source: formula.text().into() }
            }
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
            Self::Dimacs { name, source } => Dimacs::parse(name, source.as_ref()).map(Loaded::Dimacs),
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
            Self::Dimacs(formula) => formula.into(),
        }
    }
}

impl<'s> From<&'s Loaded> for Subject<'s> {
    fn from(loaded: &'s Loaded) -> Self {
        loaded.subject()
    }
}

macro_rules! subjects {
    ($($Variant:ident($Type:ty)),+) => {$(
        impl<'s> From<&'s $Type> for Subject<'s> {
            fn from(subject: &'s $Type) -> Self {
                Self::$Variant(subject)
            }
        }
    )+};
}

subjects!(Board(Problem), Instance(Instance), Model(Model), FlatZinc(FlatZinc), Dimacs(Dimacs));
