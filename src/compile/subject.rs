//! The things that can be solved, and the form in which files keep them.

use std::borrow::Cow;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::board::{Diagonal, Part, Problem, Square};
use crate::built::Model;
use crate::check::Dimacs;
use crate::error::{Error, Result};
use crate::flatzinc::FlatZinc;
use crate::front_end::FrontEnd;
use crate::lang::{Data, Instance, Program, Scale};
use crate::model::Label;
use crate::wording::counted;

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
    pub(crate) fn front_end(self) -> &'s dyn FrontEnd {
        match self {
            Self::Board(problem) => problem,
            Self::Instance(instance) => instance,
            Self::Model(model) => model,
            Self::FlatZinc(model) => model,
            Self::Dimacs(formula) => formula,
        }
    }

    /// The way to the methods that know the rules of N-queens. All else asks the [`FrontEnd`].
    pub(crate) fn queens(self) -> Option<&'s Problem> {
        if let Self::Board(problem) = self { Some(problem) } else { None }
    }

    /// The size of the board, if there is one.
    pub fn board_size(self) -> Option<u32> {
        self.front_end().board().map(Problem::n)
    }

    /// Whether a solution is one army of queens on one square board, and so has a [`Placement`](crate::board::Placement).
    pub fn has_placement(self) -> bool {
        self.front_end().has_placement()
    }

    /// Whether its solutions can be drawn.
    pub fn has_drawing(self) -> bool {
        self.front_end().has_drawing()
    }

    /// Whether something is to be minimised or maximised.
    pub fn has_objective(self) -> bool {
        self.front_end().has_objective()
    }

    /// What the integer that is optimised, and a bound on it, stand for.
    pub fn scale(self) -> Scale {
        self.front_end().scale()
    }

    pub(crate) fn assumption(self) -> Option<&'s str> {
        self.front_end().assumption()
    }

    /// One line that says what is asked.
    pub(crate) fn summary(self) -> String {
        let counts = self.front_end().board().into_iter().flat_map(|board| {
            [
                (board.pins().len(), "pin"),
                (board.blocked().len(), "blocked square"),
                (board.excluded_diagonals().len(), "excluded diagonal"),
            ]
        });
        let parts = counts.filter(|&(count, _)| count > 0).map(|(count, noun)| counted(count, noun));
        [self.front_end().title()].into_iter().chain(parts).join(", ")
    }

    /// The part that a constraint of its model belongs to. A definition belongs to none.
    pub(crate) fn part(self, label: Label<'_>) -> Option<Part> {
        let given = match (self.front_end().board(), label.name, label.index) {
            (_, "", _) => return None,
            (Some(board), Label::PIN, &[at]) => board.pins().get(at as usize).copied().map(Part::Pin),
            (Some(board), Label::BLOCKED, &[at]) => {
                board.blocked().get(at as usize).copied().map(Part::Blocked)
            }
            (Some(board), Label::EXCLUDED, &[at]) => {
                board.excluded_diagonals().get(at as usize).copied().map(Part::Diagonal)
            }
            _ => None,
        };
        given.or_else(|| Some(Part::Constraint(label.name.to_owned())))
    }

    /// The same rules on `board`, which stands for its [own](FrontEnd::board).
    pub(crate) fn on_board(self, board: Problem) -> Loaded {
        match self {
            Self::Instance(instance) => Loaded::Instance(instance.clone().on_board(board)),
            _ => Loaded::Board(board),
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
