//! The position as a formula: its sizes, its lines, its file, and what others make of it.

use std::io::{self, Write};

use itertools::Itertools;
use queenc::check::Dimacs;
use queenc::encode::Size;
use queenc::format::Numbering;
use queenc::marking::{self, Convention, Verdict};
use queenc::present::Drawing;
use queenc::{Amo, Encoding, Export, Format, Outcome, Problem, Result, Square};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::board::Position;
use crate::failure::too_large;
use crate::{Seconds, reply, svg, text};

/// The most literals of a formula that is listed, which is done anew for each square that is pointed at,
const LISTED: u64 = 1_000_000;
/// and of one that is written: about 400 MB.
const WRITTEN: u64 = 50_000_000;
/// Counting the clauses of a larger board takes long, and none of its files could be written.
const LARGEST: u32 = 2_000;

#[derive(Deserialize, Tsify)]
pub struct Formula {
    position: Position,
    format: Format,
    amo: Amo,
    presolve: bool,
}

impl Formula {
    fn export(&self, format: Format, amo: Amo) -> Export {
        Export::new(format).encoding(Encoding::new().amo(amo)).presolve(self.presolve)
    }

    fn problem(&self) -> Result<Problem> {
        let open = self.position.problem()?;
        match open.n().saturating_sub(if self.presolve { open.pins().len() as u32 } else { 0 }) {
            ..=LARGEST => Ok(open),
            _ => Err(too_large(format!("a formula for more than {LARGEST} rows is too large for the page"))),
        }
    }

    /// The chosen export, unless it has more than `most` literals.
    fn within(&self, most: u64, verb: &str) -> Result<(Problem, Export)> {
        let (problem, export) = (self.problem()?, self.export(self.format, self.amo));
        match export.size(&problem)?.literals {
            literals if literals <= most => Ok((problem, export)),
            literals => Err(too_large(format!("with {literals} literals, this is too large to {verb} here"))),
        }
    }
}

#[derive(Serialize, Tsify)]
pub struct Sizes(Vec<Entry>);

#[derive(Serialize, Tsify)]
pub struct Entry {
    format: Format,
    amo: Amo,
    /// None if it is past a limit, or the format cannot hold the problem.
    size: Option<Size>,
}

pub fn sizes(formula: Formula) -> Result<Sizes> {
    let (problem, mut sizes) = (formula.problem()?, Sizes(Vec::new()));
    for (format, amo) in Amo::ALL.iter().map(|&amo| (Format::Dimacs, amo)).chain([(Format::Lp, Amo::Auto)]) {
        sizes.0.push(Entry { format, amo, size: formula.export(format, amo).size(&problem).ok() });
        if problem.n() > 100 {
            reply(&sizes);
        }
    }
    Ok(sizes)
}

#[derive(Deserialize, Tsify)]
pub struct Passage {
    formula: Formula,
    /// Only the lines that mention it.
    square: Option<Square>,
    skip: usize,
    take: usize,
}

#[derive(Serialize, Tsify)]
pub struct Page {
    total: usize,
    clauses: Vec<Clause>,
}

/// A clause, or a row of an integer program.
#[derive(Serialize, Tsify)]
pub struct Clause {
    constraint: String,
    /// As in the file.
    text: String,
    spelled: String,
    /// What its auxiliary variables stand for.
    meanings: Vec<String>,
    squares: Vec<Square>,
    /// Those of its whole constraint.
    around: Vec<Square>,
}

pub fn page(Passage { formula, square, skip, take }: Passage) -> Result<Page> {
    let (problem, export) = formula.within(LISTED, "list")?;
    let is_wanted = |squares: &[Square]| square.is_none_or(|square| squares.contains(&square));
    if formula.format == Format::Lp {
        let rows = rows(&text(&written(&problem, &export)?))
            .into_iter()
            .filter(|row| is_wanted(&row.squares))
            .collect_vec();
        return Ok(Page { total: rows.len(), clauses: rows.into_iter().skip(skip).take(take).collect() });
    }
    let listing = export.listing(&problem)?;
    let all = listing
        .constraints
        .iter()
        .flat_map(|encoded| encoded.clauses.iter().map(move |clause| (encoded, clause)));
    let wanted = all.filter(|(_, clause)| is_wanted(&listing.squares(clause))).collect_vec();
    let clauses = wanted.iter().skip(skip).take(take).map(|(encoded, clause)| {
        let variables = clause.iter().map(|lit| &listing.variables[lit.unsigned_abs() as usize - 1]);
        let auxiliary = variables.filter(|variable| variable.square.is_none());
        Clause {
            constraint: encoded.name.clone(),
            text: clause.iter().chain([&0]).join(" "),
            spelled: listing.spell(clause),
            meanings: auxiliary.map(|variable| format!("{}: {}", variable.name, variable.meaning)).collect(),
            squares: listing.squares(clause),
            around: encoded.clauses.iter().flat_map(|clause| listing.squares(clause)).unique().collect(),
        }
    });
    Ok(Page { total: wanted.len(), clauses: clauses.collect() })
}

/// The objective and the rows of an LP file, in which `q_ROW_COL` is a square and a long row is wrapped.
fn rows(file: &str) -> Vec<Clause> {
    let body = file.lines().take_while(|&line| line != "Binaries").filter(|line| line.starts_with(' '));
    let words = body.flat_map(str::split_whitespace).collect_vec();
    let square = |word: &str| {
        let (row, col) = word.strip_prefix("q_")?.split_once('_')?;
        Some(Square::new(row.parse().ok()?, col.parse().ok()?))
    };
    let row = |words: &[&str]| Clause {
        constraint: words[0].trim_end_matches(':').to_owned(),
        text: words[1..].join(" "),
        spelled: String::new(),
        meanings: Vec::new(),
        squares: words.windows(2).filter(|pair| pair[0] != "0").filter_map(|pair| square(pair[1])).collect(),
        around: Vec::new(),
    };
    words.chunk_by(|_, next| !next.ends_with(':')).map(row).collect()
}

fn written(problem: &Problem, export: &Export) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    export.write(problem, &mut bytes)?;
    Ok(bytes)
}

/// The name for the file.
#[derive(Serialize, Tsify)]
pub struct Exported(String);

pub fn export(formula: Formula) -> Result<Exported> {
    struct Download;
    impl Write for Download {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            crate::write(bytes);
            Ok(bytes.len())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    let (problem, export) = formula.within(WRITTEN, "save")?;
    export.write(&problem, Download)?;
    Ok(Exported(format!("queens-{}.{}", problem.n(), formula.format.extension())))
}

#[derive(Deserialize, Tsify)]
pub struct Answered {
    formula: Formula,
    answer: String,
}

#[derive(Serialize, Tsify)]
pub struct Judgement {
    /// None if it could not be checked.
    right: Option<bool>,
    verdict: String,
    details: Vec<String>,
    queens: Vec<Square>,
    svg: Option<String>,
}

pub fn decode(Answered { formula, answer }: Answered) -> Result<Judgement> {
    let (problem, export) = formula.within(WRITTEN, "decode")?;
    let answer = queenc::decode(&written(&problem, &export)?[..], &answer)?;
    let verdict = match answer.outcome() {
        Outcome::Optimal(_) => {
            "a solution, checked against the position; that it is the best is the solver's claim"
        }
        _ if answer.solution().is_some() => "a solution, checked against the position",
        Outcome::Infeasible => {
            "the solver says that there is no solution, which its answer alone cannot show"
        }
        _ => "the solver reached no verdict",
    };
    let draw = || {
        answer.solution().map_or(Ok(Drawing::default()), |solution| Drawing::of_solution(&problem, solution))
    };
    Ok(Judgement {
        right: answer.solution().map(|_| true),
        verdict: verdict.to_owned(),
        details: answer.reason().map(str::to_owned).into_iter().collect(),
        queens: answer.solution().iter().flat_map(|solution| solution.queens()).collect(),
        svg: svg((&problem).into(), draw)?,
    })
}

#[derive(Deserialize, Tsify)]
pub struct HandIn {
    position: Position,
    name: String,
    text: String,
    numbering: Option<Numbering>,
}

pub fn mark(HandIn { position, name, text, numbering }: HandIn) -> Result<Judgement> {
    let (problem, mut convention) = (position.problem()?, Convention::default());
    convention.numbering = numbering;
    let marking =
        marking::mark(&Dimacs::parse(&name, text)?, &problem, convention, &Seconds(Some(20.0)).control())?;
    let (verdict, right) = (marking.to_string(), marking.verdict == Verdict::Right);
    let wrong = marking.counterexample.unwrap_or_default();
    let blamed = wrong.clauses.iter().map(|clause| {
        format!("line {}: {} 0 ({})", clause.line, clause.literals.iter().join(" "), clause.text)
    });
    Ok(Judgement {
        right: (marking.verdict != Verdict::Unknown).then_some(right),
        verdict,
        details: wrong.faults.iter().cloned().chain(blamed).collect(),
        queens: wrong.queens.unwrap_or_default(),
        svg: svg((&problem).into(), || Ok(wrong.drawing))?,
    })
}
