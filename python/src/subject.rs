//! What can be solved.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use pyo3::prelude::*;
use queenc::board::{Notation, Placement};
use queenc::present::Drawing;
use queenc::read::Input;
use queenc::{Data, Error, ErrorKind, FlatZinc, Instance, Loaded, Problem, Program};

use crate::answer::svg;
use crate::job::Job;
use crate::{OrRaise, wording};

#[pyclass(frozen, from_py_object, module = "queenc._core")]
#[derive(Clone)]
pub struct Subject(Held);

#[derive(Clone)]
enum Held {
    Loaded(Arc<Loaded>),
    Built(Arc<queenc::Model>),
}

/// A file, or a name whose extension tells the format, with the text.
#[derive(FromPyObject)]
pub enum Source {
    Text(String, String),
    File(PathBuf),
}

impl Source {
    pub fn input(self) -> Input {
        match self {
            Self::Text(name, text) => Input::text(name, text),
            Self::File(path) => Input::file(path),
        }
    }
}

impl From<Loaded> for Subject {
    fn from(loaded: Loaded) -> Self {
        Self(Held::Loaded(Arc::new(loaded)))
    }
}

impl Subject {
    pub fn built(model: Arc<queenc::Model>) -> Self {
        Self(Held::Built(model))
    }

    pub fn get(&self) -> queenc::Subject<'_> {
        match &self.0 {
            Held::Loaded(loaded) => loaded.subject(),
            Held::Built(model) => (&**model).into(),
        }
    }
}

fn refusal(message: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Input, message)
}

/// With the reader's notes.
fn load(source: Source, data: Vec<(Option<String>, Source)>) -> queenc::Result<(Subject, Vec<String>)> {
    let input = source.input();
    let name = input.name();
    let extension = Path::new(&name).extension().map(|extension| extension.to_string_lossy().to_lowercase());
    let mut notes = Vec::new();
    let program = match (Program::builtin(&name), extension.as_deref()) {
        (Some(program), _) => program,
        (_, Some("qc")) => Program::parse(&name, &input.into_string()?)?,
        (_, None) if !Path::new(&name).exists() => {
            let near = wording::suggestion(&name, Program::builtins().map(|(name, _)| name));
            return Err(refusal(format!("`{name}` is not a built-in model or a file{near}")));
        }
        _ if !data.is_empty() => {
            return Err(refusal(format!("`{name}` is no .qc model, so it takes no data")));
        }
        (_, Some("fzn")) => {
            return Ok((Loaded::FlatZinc(FlatZinc::parse(&name, input.into_string()?)?).into(), notes));
        }
        (_, Some("cnf")) => {
            return Ok((
                Loaded::Dimacs(queenc::check::Dimacs::parse(&name, input.into_string()?)?).into(),
                notes,
            ));
        }
        _ => {
            let mut reader = queenc::format::Reader::new();
            let board = Loaded::Board(reader.problem(input)?);
            return Ok((board.into(), reader.take_notes().iter().map(ToString::to_string).collect()));
        }
    };
    let mut values = Data::new();
    for (parameter, source) in data {
        let noted = match parameter {
            Some(parameter) => values.load_value(&program, &parameter, None, source.input())?,
            None => values.load(&program, source.input())?,
        };
        notes.extend(noted.iter().map(ToString::to_string));
    }
    Ok((Loaded::Instance(Instance::new(program, values)?).into(), notes))
}

#[pymethods]
impl Subject {
    #[staticmethod]
    fn board(n: i128, maximize: bool) -> PyResult<Self> {
        let board = Problem::of_size(n).or_raise()?;
        Ok(Loaded::Board(if maximize { board.maximizing() } else { board }).into())
    }

    #[staticmethod]
    fn load(source: Source, data: Vec<(Option<String>, Source)>) -> PyResult<Job> {
        Job::start(queenc::Control::new(), move |_| load(source, data))
    }

    #[staticmethod]
    fn generate(n: u32, pins: Option<u32>, seed: u64) -> PyResult<Job> {
        Job::start(queenc::Control::new(), move |_| {
            let unique = || queenc::generate::unique_completion(n, seed);
            let board = pins.map_or_else(unique, |pins| queenc::generate::completion(n, pins, seed))?;
            Ok(Self::from(Loaded::Board(board)))
        })
    }

    fn with_squares(&self, pins: Vec<String>, blocked: Vec<String>) -> PyResult<Self> {
        let add = |board: Problem| {
            board.with_written_pins(&pins, Notation::Pair)?.with_written_blocked(&blocked, Notation::Pair)
        };
        let loaded = || match (self.get(), self.get().board_size()) {
            (queenc::Subject::Board(board), _) => add(board.clone()).map(Loaded::Board),
            (queenc::Subject::Instance(instance), Some(n)) => {
                let board = add(Problem::new(n)?)?;
                let instance = instance.clone().with_pins(board.pins().to_vec())?;
                instance.with_blocked(board.blocked().to_vec()).map(Loaded::Instance)
            }
            _ => Err(refusal(
                "this model is not drawn on one square board, so it takes no pins or blocked squares",
            )),
        };
        loaded().map(Self::from).or_raise()
    }

    #[getter]
    fn n(&self) -> Option<u32> {
        self.get().board_size()
    }

    /// A board's pins and blocked squares.
    fn squares(&self) -> [Vec<(u32, u32)>; 2] {
        let queenc::Subject::Board(board) = self.get() else { return Default::default() };
        [board.pins(), board.blocked()].map(|squares| squares.iter().map(|&square| square.into()).collect())
    }

    fn svg(&self) -> Option<String> {
        svg(Drawing::of_problem(self.get()))
    }

    fn faults(&self, queens: Vec<(u32, u32)>) -> PyResult<Job> {
        let this = self.clone();
        Job::start(queenc::Control::new(), move |_| {
            let n = this.get().board_size().ok_or_else(|| refusal("this model has no board"))?;
            let findings = queenc::present::Findings::of(this.get(), &Placement::new(n, queens)?)?;
            Ok(findings.first().iter().map(ToString::to_string).collect::<Vec<_>>())
        })
    }
}
