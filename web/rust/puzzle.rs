//! Puzzles with one solution: made, judged and hinted at.

use itertools::Itertools;
use queenc::board::Placement;
use queenc::generate::{self, Hint, Puzzle};
use queenc::present::{Drawing, Findings};
use queenc::{Data, Instance, Loaded, Problem, Program, Result, Square};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

pub use crate::board::Picture;
use crate::svg;

#[derive(Deserialize, Tsify)]
pub struct Order {
    n: u32,
    regions: bool,
    seed: u32,
}

/// A link holds this and not its seed, from which another release may make another puzzle.
#[derive(Serialize, Deserialize, Tsify)]
pub struct Riddle {
    n: u32,
    given: Vec<Square>,
    regions: Option<Vec<Vec<i64>>>,
}

pub fn generate(Order { n, regions, seed }: Order) -> Result<Riddle> {
    if regions {
        return Riddle::of_regions(generate::regions(n, seed.into())?);
    }
    Ok(Riddle { n, given: generate::unique_completion(n, seed.into())?.pins().to_vec(), regions: None })
}

impl Riddle {
    pub fn of_regions(grid: Vec<Vec<i64>>) -> Result<Self> {
        let riddle = Self { n: grid.len() as u32, given: Vec::new(), regions: Some(grid) };
        riddle.puzzle().map(|_| riddle)
    }

    fn puzzle(&self) -> Result<Puzzle> {
        self.regions.clone().map_or_else(|| Puzzle::of_board(self.n, &self.given), Puzzle::of_regions)
    }

    fn subject(&self) -> Result<Loaded> {
        Ok(match &self.regions {
            Some(grid) => Loaded::Instance(Instance::new(
                rules(),
                Data::new().set_table("region", grid.clone()).clone(),
            )?),
            None => Loaded::Board(Problem::new(self.n)?.with_pins(self.given.clone())?),
        })
    }
}

pub fn rules() -> Program {
    Program::builtin("regions").expect("it is built in")
}

#[derive(Deserialize, Tsify)]
pub struct Game {
    riddle: Riddle,
    queens: Vec<Square>,
    crossed: Vec<Square>,
}

impl Game {
    fn placement(&self) -> Result<Placement> {
        Placement::new(self.riddle.n, self.queens.iter().chain(&self.riddle.given).copied())
    }
}

#[derive(Serialize, Tsify)]
pub struct Standing {
    solved: bool,
    clashes: Vec<(Square, Square)>,
    /// The squares that a queen rules out.
    attacked: Vec<Square>,
}

pub fn judge(game: Game) -> Result<Standing> {
    let (n, puzzle, placement) = (game.riddle.n, game.riddle.puzzle()?, game.placement()?);
    let queens = placement.queens().collect_vec();
    let squares = (1..=n).cartesian_product(1..=n).map(Square::from);
    Ok(Standing {
        solved: queens.len() == n as usize && Findings::of(&game.riddle.subject()?, &placement)?.total() == 0,
        clashes: queens
            .iter()
            .copied()
            .array_combinations()
            .map(|[a, b]| (a, b))
            .filter(|&(a, b)| puzzle.clash(a, b))
            .collect(),
        attacked: squares.filter(|&square| queens.iter().any(|&queen| puzzle.clash(queen, square))).collect(),
    })
}

/// None once the puzzle is solved.
#[derive(Serialize, Tsify)]
pub struct Advice(Option<Hint>);

pub fn hint(game: Game) -> Result<Advice> {
    Ok(Advice(game.riddle.puzzle()?.hint(&game.queens, &game.crossed)))
}

pub fn snapshot(game: Game) -> Result<Picture> {
    let (subject, placement) = (game.riddle.subject()?, game.placement()?);
    svg(subject.subject(), || Drawing::of_findings(&subject, &placement, &Findings::default())).map(Picture)
}
