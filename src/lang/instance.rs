//! A model with its data: everything that makes one question.

use std::sync::Arc;

use itertools::Itertools;

use super::chart::Chart;
use super::ground::{Declarations, Grounder};
use super::symmetry::Group;
use super::{Data, Program};
use crate::board::{Mark, Picture, Problem, Square};
use crate::check::Solution;
use crate::check::source::{Question, Rows};
use crate::control::Control;
use crate::error::{Error, Result};
use crate::front_end::{FrontEnd, Ground, Wishes};
use crate::model::{Array, Model};
use crate::read::Shown;
use crate::syntax::{self, Field, Ink, Origin, Scale, Standing, Tree};
use crate::wording::suggestion;

/// A [`Program`] with values for its parameters and, if it is drawn on a board, pins.
///
/// ```
/// use queenc::{Data, Instance, Program};
///
/// let mut data = Data::new();
/// data.define("n=6")?;
/// let domination = Program::builtin("domination").expect("it is built in");
/// let instance = Instance::new(domination, data)?.with_pins([(1, 1)])?;
/// assert!(instance.with_blocked([(7, 1)]).is_err());
/// # Ok::<(), queenc::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Instance {
    program: Program,
    data: Arc<Data>,
    /// The program as it is with this data.
    tree: Arc<Tree>,
    scale: Scale,
    declarations: Arc<Declarations>,
    /// If the model draws queens on one square board, that with its pins and blocked squares.
    board: Option<Problem>,
    /// What a saved answer says of the solution.
    shown: Option<Arc<Shown>>,
}

impl Instance {
    /// Works out the constants and the variables. A parameter that the model lacks is an error.
    pub fn new(program: Program, data: Data) -> Result<Self> {
        require_known_parameters(&program, &data)?;
        let work_out = || {
            let tree = syntax::parse_with(program.source(), Some(&data.values))?;
            let declarations = Declarations::new(&tree, &data)?;
            let scale = Grounder::scale(&tree, &declarations)?;
            Ok((tree, declarations, scale))
        };
        let (tree, declarations, scale) = work_out().map_err(|flaw| program.named_source().report(flaw))?;
        let size = declarations.board.as_ref().filter(|(rows, columns)| rows.len() == columns.len());
        let has_queens = tree.drawing.as_ref().is_some_and(|drawing| drawing.mark(Ink::Queen).is_some());
        let board =
            size.filter(|_| has_queens).and_then(|(rows, _)| Problem::of_size(rows.len().into()).ok());
        Ok(Self {
            program,
            data: Arc::new(data),
            tree: Arc::new(tree),
            scale,
            declarations: Arc::new(declarations),
            board,
            shown: None,
        })
    }

    /// Adds squares on which the model must draw a queen.
    pub fn with_pins(self, pins: impl IntoIterator<Item = impl Into<Square>>) -> Result<Self> {
        self.with_squares("pin", pins.into_iter().map(Into::into).collect(), Problem::with_pins)
    }

    /// Adds squares on which the model must draw no queen, of either army.
    pub fn with_blocked(self, squares: impl IntoIterator<Item = impl Into<Square>>) -> Result<Self> {
        self.with_squares(
            "blocked square",
            squares.into_iter().map(Into::into).collect(),
            Problem::with_blocked,
        )
    }

    fn with_squares(
        self,
        role: &str,
        squares: Vec<Square>,
        add: fn(Problem, Vec<Square>) -> Result<Problem>,
    ) -> Result<Self> {
        if self.board.is_none() && !squares.is_empty() {
            let name = self.program.name();
            return Err(Error::input(format!(
                "`{name}` does not draw queens on one square board, so it takes no {role}"
            )));
        }
        Ok(Self { board: self.board.map(|board| add(board, squares)).transpose()?, ..self })
    }

    /// With the pins and blocked squares of `board`, which is of the size of its own.
    pub(crate) fn on_board(self, board: Problem) -> Self {
        Self { board: Some(board), ..self }
    }

    /// Keeps only the solutions that show this. Its values must have been [inspected](Self::inspect).
    pub(crate) fn showing(self, shown: Shown) -> Self {
        Self { shown: Some(Arc::new(shown)), ..self }
    }

    pub(crate) fn program(&self) -> &Program {
        &self.program
    }

    pub(crate) fn tree(&self) -> &Tree {
        &self.tree
    }

    pub(super) fn declarations(&self) -> &Declarations {
        &self.declarations
    }

    pub(crate) fn data(&self) -> &Data {
        &self.data
    }

    /// Sorted, without repeats.
    pub(crate) fn pins(&self) -> &[Square] {
        self.board.as_ref().map_or(&[], Problem::pins)
    }

    /// Sorted, without repeats.
    pub(crate) fn blocked(&self) -> &[Square] {
        self.board.as_ref().map_or(&[], Problem::blocked)
    }

    pub(crate) fn has_chart(&self) -> bool {
        self.tree.chart.is_some()
    }

    pub(crate) fn has_output(&self) -> bool {
        self.tree.output.is_some()
    }

    pub(crate) fn maximizes(&self) -> bool {
        self.tree.goals.first().is_some_and(|goal| goal.maximize)
    }

    /// Whether a solution alone does not settle the objective.
    pub(crate) fn has_free_objective(&self) -> bool {
        self.tree.goals.iter().any(|goal| goal.value.standing == Standing::Free)
    }

    pub(crate) fn has_helpers(&self) -> bool {
        self.tree.variables.iter().any(|variable| !variable.is_shown())
    }

    /// The constraint model. With `break_symmetry` it keeps one solution of each orbit, under the
    /// declared symmetries that keep the pins and blocked squares.
    pub(crate) fn ground(&self, break_symmetry: bool, control: &Control) -> Result<Model> {
        let ground = || {
            let mut grounder = Grounder::new(self.tree(), &self.declarations, control);
            grounder.ground_source(&self.scale)?;
            if let Some(shown) = &self.shown {
                grounder.ground_shown(shown)?;
            }
            let break_symmetry = break_symmetry && self.shown.is_none();
            let mut group = if break_symmetry { Group::declared(&mut grounder)? } else { Group::default() };
            if let Some(board) = self.board.as_ref().filter(|board| !board.is_empty_board()) {
                grounder.ground_squares(board.pins(), board.blocked())?;
                group.restrict(&mut grounder)?;
            }
            group.keep_leaders(&mut grounder)?;
            Ok(grounder.builder.finish()?)
        };
        let model = ground().map_err(|flaw| self.program.named_source().report(flaw))?;
        // A flaw in the drawing should not wait for the end of a long search.
        self.question().rehearse_drawing(&self.declarations.least_values(self.tree()))?;
        Ok(model)
    }

    /// Evaluates the source on the values of all declared variables.
    pub(crate) fn check(&self, arrays: Vec<Array>) -> Result<Solution> {
        self.question().check(arrays)
    }

    /// See [`Question::inspect`].
    pub(crate) fn inspect(
        &self,
        arrays: &[Array],
        broken: &mut dyn FnMut(&str, &[i64]),
    ) -> Result<Vec<Array>> {
        self.question().inspect(arrays, broken)
    }

    /// A picture for each layer of the model's drawing, for values that need be no solution.
    pub(crate) fn pictures_of(&self, arrays: &[Array]) -> Result<Vec<Picture>> {
        self.question().pictures(arrays)
    }

    pub(crate) fn chart(&self, solution: &Solution) -> Result<Option<Chart>> {
        let Some((kind, listing)) = &self.tree.chart else { return Ok(None) };
        let Rows { rows, .. } = self.question().rows(listing, solution.arrays().unwrap_or_default())?;
        Ok(Some(Chart::of(*kind, &rows)))
    }

    /// What the model's `output` says of `solution`, if it has one.
    pub(crate) fn output(&self, solution: &Solution) -> Result<Option<Rows>> {
        let arrays = solution.arrays().unwrap_or_default();
        self.tree.output.as_ref().map(|listing| self.question().rows(listing, arrays)).transpose()
    }

    /// The pictures without what depends on the solution.
    fn blank_pictures(&self) -> Result<Vec<Picture>> {
        let tree = self.tree();
        let varies =
            |ink| tree.drawing.as_ref().and_then(|drawing| drawing.mark(ink)).is_some_and(|mark| mark.varies);
        let question = Question { pins: &[], blocked: &[], ..self.question() };
        let mut pictures = question.pictures(&self.declarations.least_values(tree))?;
        for cell in pictures.iter_mut().flat_map(|picture| &mut picture.cells) {
            let ink = match cell.mark {
                Mark::Queen => Ink::Queen,
                Mark::Rival => Ink::Rival,
                _ => Ink::Number,
            };
            cell.mark = if varies(ink) { Mark::Empty } else { cell.mark };
            cell.pinned &= !varies(Ink::Given);
            cell.region = cell.region.filter(|_| !varies(Ink::Region));
        }
        if let Some(board) = pictures.first_mut() {
            self.blocked().iter().for_each(|&square| board[square].mark = Mark::Blocked);
            self.pins().iter().for_each(|&pin| (board[pin].mark, board[pin].pinned) = (Mark::Queen, true));
        }
        Ok(pictures)
    }

    fn question(&self) -> Question<'_> {
        let (source, tree) = (self.program.named_source(), self.tree());
        Question {
            source,
            tree,
            data: &self.data.values,
            scale: &self.scale,
            pins: self.pins(),
            blocked: self.blocked(),
        }
    }
}

impl FrontEnd for Instance {
    fn title(&self) -> String {
        format!("the model {}", self.program.name())
    }

    fn model(&self, wishes: Wishes, control: &Control) -> Result<Ground<'_>> {
        self.ground(wishes.break_symmetry, control).map(Ground::from)
    }

    fn check(&self, _: &[Square], arrays: Vec<Array>) -> Result<Solution> {
        self.check(arrays)
    }

    fn has_objective(&self) -> bool {
        !self.tree.goals.is_empty()
    }

    fn scale(&self) -> Scale {
        self.scale.clone()
    }

    fn instance_names(&self, name: &str, index: &[i64]) -> Vec<Field> {
        self.index_names(name, index)
    }

    fn board(&self) -> Option<&Problem> {
        self.board.as_ref()
    }

    fn has_drawing(&self) -> bool {
        self.tree.drawing.is_some()
    }

    fn has_placement(&self) -> bool {
        self.board.is_some() && self.tree.drawing.iter().all(|drawing| drawing.mark(Ink::Rival).is_none())
    }

    fn pictures(&self, solution: Option<&Solution>) -> Result<Vec<Picture>> {
        solution.map_or_else(
            || self.blank_pictures(),
            |solution| self.pictures_of(solution.arrays().unwrap_or_default()),
        )
    }
}

fn require_known_parameters(program: &Program, data: &Data) -> Result<()> {
    let constants = &program.tree().constants;
    let named = |origin| constants.iter().filter(move |c| c.origin == origin).map(|c| c.name.as_str());
    let Some(unknown) = data.values.keys().find(|name| !named(Origin::Parameter).contains(name.as_str()))
    else {
        return Ok(());
    };
    let known = match named(Origin::Parameter).map(|name| format!("`{name}`")).join(", ") {
        none if none.is_empty() => "it takes none".to_owned(),
        names => format!("it takes {names}"),
    };
    let advice = match named(Origin::Let).contains(unknown.as_str()) {
        true => format!(", and works `{unknown}` out by itself"),
        false => suggestion(unknown, named(Origin::Parameter)),
    };
    Err(Error::input(format!("`{}` has no parameter `{unknown}`: {known}{advice}", program.name())))
}
