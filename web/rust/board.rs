//! What follows from the position on the board.

use std::ops::ControlFlow;

use itertools::{Itertools, iproduct};
use queenc::board::{Diagonal, Line, Notation, Placement};
use queenc::explanation::{self, Explanation, Part};
use queenc::present::{Drawing, Findings};
use queenc::{Outcome, Problem, Result, Solution, Square};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::{Seconds, reply, svg};

/// With more open rows, a count is never quick, and takes much memory to start.
const COUNTED_ROWS: usize = 64;
/// On a larger board, the cases of an argument are only told.
const ILLUSTRATED: u32 = 200;

#[derive(Serialize, Deserialize, Tsify)]
pub struct Position {
    n: u32,
    pins: Vec<Square>,
    blocked: Vec<Square>,
    diagonals: Vec<Diagonal>,
    maximize: bool,
}

impl Position {
    pub fn of(problem: &Problem) -> Self {
        Self {
            n: problem.n(),
            pins: problem.pins().to_vec(),
            blocked: problem.blocked().to_vec(),
            diagonals: problem.excluded_diagonals().to_vec(),
            maximize: problem.is_maximizing(),
        }
    }

    pub fn problem(&self) -> Result<Problem> {
        let problem = Problem::new(self.n)?
            .with_pins(self.pins.clone())?
            .with_blocked(self.blocked.clone())?
            .with_excluded_diagonals(self.diagonals.clone())?;
        Ok(if self.maximize { problem.maximizing() } else { problem })
    }
}

#[derive(Deserialize, Tsify)]
pub struct Question {
    position: Position,
    seconds: Seconds,
}

#[derive(Serialize, Tsify)]
#[serde(tag = "status", rename_all = "lowercase")]
pub enum Analysis {
    Solvable(Freedom),
    Conflict(Box<Conflict>),
    Unknown,
}

#[derive(Serialize, Tsify)]
pub struct Freedom {
    queens: Vec<Square>,
    solver: String,
    unique: Option<bool>,
    always: Option<Vec<Square>>,
    sometimes: Option<Vec<Square>>,
    stopped: bool,
}

#[derive(Serialize, Tsify)]
pub struct Conflict {
    parts: Parts,
    minimal: bool,
    why: Option<String>,
    /// Two pins, if they attack each other.
    attack: Option<(Square, Square)>,
    cases: Vec<Case>,
    lift: Option<Parts>,
    /// Whether nothing less than `lift` will do.
    fewest: bool,
    /// The most queens that fit, once that is proved.
    most: Option<usize>,
    stopped: bool,
}

#[derive(Default, Serialize, Tsify)]
pub struct Parts {
    pins: Vec<Square>,
    blocked: Vec<Square>,
    diagonals: Vec<Diagonal>,
    names: Vec<String>,
}

/// A way in which an argument ends: these queens in turn leave the line `empty`.
#[derive(Serialize, Tsify)]
pub struct Case {
    queens: Vec<Square>,
    attacked: Vec<Square>,
    empty: Line,
}

pub fn analyse(Question { position, seconds }: Question) -> Result<Analysis> {
    let (problem, options) = (position.problem()?, seconds.options());
    let tell = |so_far| reply(&Analysis::of(&problem, so_far));
    let mut analysis = Analysis::of(&problem, explanation::explain_with_progress(&problem, &options, tell)?);
    reply(&analysis);
    // A board can be too large for this search, and the conflict stands without it.
    if let Analysis::Conflict(conflict) = &mut analysis
        && conflict.attack.is_none()
        && let Ok(answer) = queenc::solve(&problem.maximizing(), &options)
    {
        match answer.outcome() {
            Outcome::Optimal(best) => conflict.most = Some(best.queens().count()),
            outcome => conflict.stopped |= matches!(outcome, Outcome::Unknown(_)),
        }
    }
    Ok(analysis)
}

impl Analysis {
    fn of(problem: &Problem, explanation: Explanation) -> Self {
        match explanation {
            Explanation::Solvable(freedom) => Self::Solvable(Freedom {
                queens: freedom.solution.queens().collect(),
                solver: freedom.solver,
                unique: freedom.is_unique,
                always: freedom.always,
                sometimes: freedom.sometimes,
                stopped: freedom.was_stopped,
            }),
            Explanation::Conflict(conflict) => Self::Conflict(Box::new(Conflict::of(problem, conflict))),
            _ => Self::Unknown,
        }
    }
}

impl Conflict {
    fn of(problem: &Problem, conflict: explanation::Conflict) -> Self {
        let (n, parts) = (problem.n(), Parts::of(problem, &conflict.parts));
        let premises = if conflict.is_argued_on_all { problem.pins() } else { &parts.pins };
        let case = |(queens, empty): (Vec<Square>, Line)| {
            let is_attacked =
                |&square: &Square| premises.iter().chain(&queens).any(|&queen| attack(&(queen, square)));
            Case {
                attacked: iproduct!(1..=n, 1..=n).map(Square::from).filter(is_attacked).collect(),
                queens,
                empty,
            }
        };
        let illustrated = conflict.argument.iter().filter(|_| n <= ILLUSTRATED);
        let from = if conflict.is_argued_on_all { "with all that is on the board, " } else { "" };
        let argued =
            conflict.argument.as_ref().map(|argument| format!("{from}{}", argument.describe(problem)));
        Self {
            minimal: conflict.is_minimal,
            why: argued.or(conflict.reason.map(|reason| reason + ".")),
            attack: parts.pins.iter().copied().collect_tuple().filter(attack),
            cases: illustrated.flat_map(|argument| argument.endings()).map(case).collect(),
            fewest: conflict.repair.is_some(),
            lift: conflict.repair.or(conflict.repair_so_far).map(|repair| Parts::of(problem, &repair.lifted)),
            most: None,
            stopped: conflict.was_stopped,
            parts,
        }
    }
}

fn attack(&(a, b): &(Square, Square)) -> bool {
    Line::shared_by(a, b).is_some()
}

impl Parts {
    fn of(problem: &Problem, list: &[Part]) -> Self {
        let mut parts = Self::default();
        for part in list {
            let name = part.describe(problem, Notation::Pair);
            parts.names.push(match part {
                Part::Pin(_) => format!("the queen on {name}"),
                Part::Blocked(_) => format!("the block on {name}"),
                _ => name,
            });
            match *part {
                Part::Pin(square) => parts.pins.push(square),
                Part::Blocked(square) => parts.blocked.push(square),
                Part::Diagonal(diagonal) => parts.diagonals.push(diagonal),
                _ => {}
            }
        }
        parts
    }
}

/// The number of solutions in decimal, if there was time to count them.
#[derive(Serialize, Tsify)]
pub struct Tally(Option<String>);

pub fn count(Question { position, seconds }: Question) -> Result<Tally> {
    if position.n as usize > position.pins.len() + COUNTED_ROWS {
        return Ok(Tally(None));
    }
    Ok(Tally(queenc::count(&position.problem()?, &seconds.options())?.exact().map(|count| count.to_string())))
}

#[derive(Deserialize, Tsify)]
pub struct Step {
    position: Position,
    /// From 1.
    number: u32,
}

/// None if there are fewer solutions.
#[derive(Serialize, Tsify)]
pub struct Queens(Option<Vec<Square>>);

pub fn step(Step { position, number }: Step) -> Result<Queens> {
    let (mut seen, mut found) = (0, None);
    queenc::for_each_solution(&position.problem()?, &Seconds(None).options(), |answer| {
        seen += 1;
        if seen < number {
            return ControlFlow::Continue(());
        }
        found = answer.solution().map(Solution::queens).map(Vec::from_iter);
        ControlFlow::Break(())
    })?;
    Ok(Queens(found))
}

#[derive(Deserialize, Tsify)]
pub struct View {
    position: Position,
    /// The solution that is shown, or else the marks or the conflict are.
    queens: Option<Vec<Square>>,
}

/// SVG, unless the board is too large for it.
#[derive(Serialize, Tsify)]
pub struct Picture(pub Option<String>);

pub fn picture(View { position, queens }: View) -> Result<Picture> {
    let problem = &position.problem()?;
    let draw = || match queens {
        Some(queens) => {
            let placement = Placement::new(problem.n(), queens)?;
            Drawing::of_findings(problem, &placement, &Findings::of_partial(problem, &placement)?)
        }
        None => match queenc::explain(problem, &Seconds(Some(5.0)).options())? {
            Explanation::Unknown { .. } => Drawing::of_problem(problem),
            explanation => Drawing::of_explanation(problem, &explanation),
        },
    };
    svg(problem.into(), draw).map(Picture)
}
