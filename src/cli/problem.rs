//! From the command line's words to the subject that they mean.

use std::path::{Path, PathBuf};

use clap::Args;
use itertools::Itertools;
use queenc::board::Notation;
use queenc::check::Dimacs;
use queenc::error::Note;
use queenc::format::Reader;
use queenc::read::{Input, XMeans};
use queenc::{Data, Error, ErrorKind, FlatZinc, Instance, Loaded, Problem, Program, Result};

use super::args::named;
use super::bad_input;
use super::hint::advised;
use super::note;
use super::range::Sweep;
use crate::wording::suggestion;

pub(super) const PROBLEM_HELP: &str = "A board size, a built-in model, a problem file, a .qc model, FlatZinc (.fzn) or DIMACS (.cnf); - is standard input";

#[derive(Debug, Args)]
#[command(next_help_heading = "Problem")]
pub(super) struct ProblemArgs {
    /// A square that must hold a queen: ROW,COL from the top left, or as in chess (b4)
    #[arg(long, value_name = "SQUARE", allow_hyphen_values = true)]
    pin: Vec<String>,
    /// A square that must stay empty
    #[arg(long, value_name = "SQUARE", allow_hyphen_values = true)]
    block: Vec<String>,
    /// A file of squares that must hold a queen
    #[arg(long, value_name = "FILE")]
    pins: Vec<PathBuf>,
    /// A file of squares that must stay empty
    #[arg(long, value_name = "FILE")]
    blocks: Vec<PathBuf>,
    /// What rows and columns count from
    #[arg(long, value_name = "0|1", value_parser = clap::value_parser!(u8).range(0..=1))]
    base: Option<u8>,
    /// Whether a plain list gives each row's column, or each column's row
    #[arg(long, value_name = "LINE", default_value = "row", value_parser = ["row", "column"])]
    by: String,
    /// What X is in a grid
    #[arg(long, value_name = "MEANING", value_parser = named!(XMeans))]
    x_means: Option<XMeans>,
    /// Use the first D diagonals of a CSPLib `diags` file
    #[arg(long, value_name = "D")]
    diagonals: Option<usize>,
    /// Place as many queens as fit, instead of exactly n
    #[arg(long)]
    pub maximize: bool,
    /// Set a model's parameter: n=8, dist=@FILE, or hours=@FILE:COLUMN
    #[arg(short = 'D', long, value_name = "NAME=VALUE")]
    define: Vec<String>,
    /// Read a model's parameters from TOML, JSON, .dzn, the columns of a CSV, TSPLIB or a job shop
    #[arg(short, long, value_name = "FILE")]
    data: Vec<PathBuf>,
}

impl ProblemArgs {
    pub fn counts_from_zero(&self) -> bool {
        self.base == Some(0)
    }

    /// Runs a reader, and prints its notes on how it took the files.
    pub fn read<T>(&self, read: impl FnOnce(&mut Reader) -> Result<T>) -> Result<T> {
        let mut reader = Reader::new()
            .zero_based(self.counts_from_zero())
            .by_column(self.by == "column")
            .x_means(self.x_means)
            .diagonals(self.diagonals);
        let result = read(&mut reader);
        print_notes(reader.take_notes());
        result
    }

    /// Every file that loading `problem` may read.
    pub fn files<'a>(&'a self, problem: &'a Path) -> Vec<&'a Path> {
        let grids = self.define.iter().filter_map(|define| Some(from_file(define)?.1));
        let listed = self.pins.iter().chain(&self.blocks).chain(&self.data).map(PathBuf::as_path);
        listed.chain(grids).chain([problem]).collect()
    }

    /// Whether any option adds to what the problem's own file says.
    pub fn changes_the_problem(&self) -> bool {
        self.has_squares() || self.maximize || !self.define.is_empty() || !self.data.is_empty()
    }

    pub fn load(&self, problem: &Path) -> Result<Loaded> {
        if let Some(program) = self.program(problem)? {
            let data = self.data_for(&program)?;
            return self.instance(program, data).map(Loaded::Instance);
        }
        let word = problem.to_string_lossy();
        let has_extension = |wanted| problem.extension().is_some_and(|own| own.eq_ignore_ascii_case(wanted));
        if has_extension("fzn") || word.to_ascii_lowercase().ends_with(".fzn.json") {
            self.refuse_changes("FlatZinc")?;
            return read_flatzinc(problem).map(Loaded::FlatZinc);
        }
        if has_extension("mzn") {
            return Err(bad_input(format!(
                "`{word}` is MiniZinc; run `queenc minizinc install`, and give it to `minizinc --solver queenc`"
            )));
        }
        if is_size(&word) {
            self.refuse_diagonals()?;
            let size = word.parse().map_err(|_| {
                Error::new(ErrorKind::TooLarge, format!("a board of size {word} is past every limit"))
            })?;
            return self.board(Problem::of_size(size)?).map(Loaded::Board);
        }
        let (name, text) = (Input::file(problem).name(), Input::file(problem).into_string()?);
        if Dimacs::is_named(problem) || Dimacs::starts(&text) {
            self.refuse_changes("a formula")?;
            return Dimacs::parse(&name, text).map(Loaded::Dimacs);
        }
        self.board(self.read(|reader| reader.problem(Input::text(name, text)))?).map(Loaded::Board)
    }

    /// An instance of the model `problem` for each value of the sweep.
    pub fn sweep(&self, problem: &Path, Sweep { parameter, values }: &Sweep) -> Result<Vec<(i64, Instance)>> {
        let program = self.program(problem)?.ok_or_else(|| {
            bad_input(format!(
                "--sweep sets a model's parameter, and `{}` has no parameter `{parameter}`; for boards, give a range such as 8..12",
                problem.display()
            ))
        })?;
        if self.defined().contains(&parameter.as_str()) {
            return Err(bad_input(format!("both -D and --sweep give `{parameter}`; leave one out")));
        }
        let mut data = self.data_for(&program)?;
        let instance = |&value: &i64| {
            let instance = self.instance(program.clone(), data.set_integer(parameter, value).clone());
            Ok((value, instance.map_err(|error| error.within(format!("--sweep {parameter}={value}")))?))
        };
        values.iter().map(instance).collect()
    }

    /// `problem` with the squares and the goal that the options add.
    pub fn board(&self, problem: Problem) -> Result<Problem> {
        if !self.define.is_empty() || !self.data.is_empty() {
            return Err(bad_input(
                "-D and -d set a model's parameters, and this problem is a board; `queenc models` lists the models",
            ));
        }
        let problem = self.with_squares(problem)?;
        Ok(if self.maximize { problem.maximizing() } else { problem })
    }

    /// The model that `problem` names, if it is one.
    fn program(&self, problem: &Path) -> Result<Option<Program>> {
        if self.files(problem).iter().filter(|file| **file == Path::new("-")).count() > 1 {
            return Err(bad_input("standard input can be read only once"));
        }
        let word = problem.to_string_lossy();
        if let Some(program) = Program::builtin(&word) {
            return Ok(Some(program));
        }
        if word != "-" && !is_size(&word) && !problem.exists() {
            let near = suggestion(&word, Program::builtins().map(|(name, _)| name));
            return Err(bad_input(format!("`{word}` is not a board size, a built-in model or a file{near}")));
        }
        let is_model = problem.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("qc"));
        is_model.then(|| Program::parse(&word, &Input::file(problem).into_string()?)).transpose()
    }

    fn data_for(&self, program: &Program) -> Result<Data> {
        self.refuse_diagonals()?;
        if self.maximize {
            return Err(bad_input("--maximize is for boards; a model states its own objective"));
        }
        let mut data = Data::default();
        for file in &self.data {
            print_notes(data.load(program, Input::file(file))?);
        }
        for definition in &self.define {
            match from_file(definition) {
                Some((name, file, part)) => {
                    print_notes(data.load_value(program, name, part, Input::file(file))?)
                }
                None => _ = data.define(definition)?,
            }
        }
        for name in self.defined().duplicates() {
            note(format!("note: -D gives `{name}` more than once, and the last value counts"));
        }
        Ok(data)
    }

    /// The names that `-D` gives.
    fn defined(&self) -> impl Iterator<Item = &str> {
        self.define.iter().filter_map(|define| Some(define.split_once('=')?.0.trim()))
    }

    fn has_squares(&self) -> bool {
        !(self.pin.is_empty() && self.block.is_empty() && self.pins.is_empty() && self.blocks.is_empty())
    }

    fn refuse_changes(&self, what: &str) -> Result<()> {
        if self.changes_the_problem() {
            let options = "-D, -d, --maximize, pins or blocked squares";
            return Err(bad_input(format!(
                "{what} holds its data and its objective, so it takes no {options}"
            )));
        }
        self.refuse_diagonals()
    }

    fn instance(&self, program: Program, data: Data) -> Result<Instance> {
        let instance = Instance::new(program, data)?;
        if !self.has_squares() {
            return Ok(instance);
        }
        let n = queenc::Subject::from(&instance).board_size().ok_or_else(|| {
            bad_input("this model is not drawn on one square board, so it takes no pins or blocked squares")
        })?;
        let board = self.with_squares(Problem::new(n)?)?;
        instance.with_pins(board.pins().to_vec())?.with_blocked(board.blocked().to_vec())
    }

    /// The notation in which the options name their first square.
    pub fn notation(&self) -> Notation {
        let is_chess = |square: &String| square.starts_with(|first: char| first.is_ascii_alphabetic());
        match self.pin.iter().chain(&self.block).next() {
            Some(square) if is_chess(square) => Notation::Chess,
            _ => self.pairs(),
        }
    }

    fn pairs(&self) -> Notation {
        if self.counts_from_zero() { Notation::PairFromZero } else { Notation::Pair }
    }

    fn with_squares(&self, board: Problem) -> Result<Problem> {
        self.read(|reader| {
            let board =
                board.with_written_pins(&self.pin, self.pairs()).map_err(|error| error.within("--pin"))?;
            let board =
                self.pins.iter().try_fold(board, |board, file| reader.pins(board, Input::file(file)))?;
            let board = board
                .with_written_blocked(&self.block, self.pairs())
                .map_err(|error| error.within("--block"))?;
            self.blocks.iter().try_fold(board, |board, file| reader.blocked(board, Input::file(file)))
        })
    }

    fn refuse_diagonals(&self) -> Result<()> {
        self.diagonals.map_or(Ok(()), |_| {
            Err(bad_input("--diagonals picks from a CSPLib `diags` file, and this problem is not one"))
        })
    }
}

/// The name, the file and the part of it in `NAME=@FILE` or `NAME=@FILE:PART`.
fn from_file(definition: &str) -> Option<(&str, &Path, Option<&str>)> {
    let (name, value) = definition.split_once('=')?;
    let file = value.trim().strip_prefix('@')?;
    let is_there = |file: &str| file == "-" || Path::new(file).exists();
    let parted =
        file.match_indices(':').map(|(at, _)| (&file[..at], &file[at + 1..])).find(|(own, _)| is_there(own));
    let (file, part) =
        parted.filter(|_| !is_there(file)).map_or((file, None), |(file, part)| (file, Some(part)));
    Some((name.trim(), Path::new(file), part))
}

fn print_notes(notes: Vec<Note>) {
    notes.iter().for_each(|remark| note(format!("note: {}", advised(remark, remark.hint.as_ref()))));
}

fn is_size(word: &str) -> bool {
    let digits = word.strip_prefix(['-', '+']).unwrap_or(word);
    !digits.is_empty() && digits.bytes().all(|digit| digit.is_ascii_digit())
}

/// Also says what had to be assumed.
pub(super) fn read_flatzinc(file: &Path) -> Result<FlatZinc> {
    let input = Input::file(file);
    let model = FlatZinc::parse(&input.name(), input.into_string()?)?;
    if let Some(assumption) = model.assumption() {
        note(format!("note: {assumption}"));
    }
    Ok(model)
}
