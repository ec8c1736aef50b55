//! The tables for people, apart from their markup.

use itertools::{Itertools, iproduct};

use super::{Column, Names, printable};
use crate::compare::results::grouped;
use crate::compare::{Row, Score};
use crate::limits::show_bytes;

#[derive(Clone)]
pub(super) struct Table {
    pub columns: Vec<Heading>,
    /// How many of the first columns say what a line is about.
    pub keys: usize,
    pub lines: Vec<Line>,
}

#[derive(Clone)]
pub(super) struct Heading {
    pub title: String,
    pub is_number: bool,
}

#[derive(Clone)]
pub(super) struct Line {
    pub cells: Vec<Cell>,
    /// What went wrong, if anything did.
    pub trouble: Option<String>,
}

#[derive(Clone)]
pub(super) struct Cell {
    pub text: String,
    /// The figure, in seconds, bytes or as a count. Less is better.
    pub value: Option<f64>,
    pub is_best: bool,
}

const KEYS: [Column; 3] = [Column::Problem, Column::Solver, Column::Encoding];

impl Table {
    /// A line for each row, or with a `pivot`, a column for each of its values. What no row fills is left out.
    pub fn of_rows(rows: &[Row], wanted: &[Column], pivot: Option<Column>, names: &Names) -> Self {
        let cell = |column: Column, row: &Row| column.cell(row, names);
        let is_filled = |column: &Column| rows.iter().any(|row| cell(*column, row).is_some());
        let keys = KEYS.into_iter().filter(|&key| Some(key) != pivot).filter(is_filled).collect_vec();
        let shown = wanted.iter().copied().filter(|column| !KEYS.contains(column)).filter(is_filled);
        let shown = shown.unique().collect_vec();
        // Two problems or solvers never share a name.
        let name = |column: Column, row: &Row| cell(column, row).unwrap_or_default().text;
        let side = |row: &Row| pivot.map(|pivot| name(pivot, row));
        let figures = iproduct!(&shown, rows.iter().map(side).unique().collect_vec()).collect_vec();

        let mut lines = Vec::new();
        let about = |row: &&Row| keys.iter().map(|&key| name(key, row)).collect_vec();
        let groups = grouped(rows, about);
        for rows in &groups {
            let figure =
                |(column, own): &(&Column, _)| cell(**column, rows.iter().find(|row| side(row) == *own)?);
            let cells = keys.iter().map(|&key| cell(key, rows[0])).chain(figures.iter().map(figure));
            let trouble =
                rows.iter().find_map(|row| row.mark.map(|mark| row.note.clone().unwrap_or(mark.to_string())));
            lines.push(Line { cells: cells.map(Option::unwrap_or_default).collect(), trouble });
        }
        // Figures compete within one problem and, where rivals stand side by side, within one line.
        let contest = |&(line, at): &(usize, usize)| match pivot {
            None => (figures[at].0, Some(groups[line][0].case()), 0),
            Some(Column::Problem) => (figures[at].0, None, at),
            Some(_) => (figures[at].0, None, line),
        };
        for rivals in grouped(iproduct!(0..lines.len(), 0..figures.len()), contest) {
            let cells = rivals.iter().map(|&(line, at)| &lines[line].cells[keys.len() + at]);
            let best = cells
                .clone()
                .filter_map(|cell| Some((cell.value?, &cell.text)))
                .min_by(|a, b| a.0.total_cmp(&b.0));
            let best = best.filter(|_| !cells.map(|cell| &cell.text).all_equal()).map(|best| best.1.clone());
            for (line, at) in rivals {
                let cell = &mut lines[line].cells[keys.len() + at];
                cell.is_best = best.as_ref() == Some(&cell.text);
            }
        }

        let heading = |column: Column, side: &Option<String>| Heading {
            title: match side {
                Some(side) if shown.len() == 1 => side.clone(),
                Some(side) => format!("{column}: {side}"),
                None => column.to_string(),
            },
            is_number: !KEYS.contains(&column) && column != Column::Verdict,
        };
        let columns = keys.iter().map(|&key| heading(key, &None));
        let columns = columns.chain(figures.iter().map(|(column, side)| heading(**column, side))).collect();
        Self { columns, keys: keys.len(), lines }
    }

    pub fn of_scores(scores: &[Score]) -> Self {
        let titles = ["configuration", "problems", "runs solved", "PAR-2"].into_iter().enumerate();
        let columns =
            titles.map(|(at, title)| Heading { title: title.to_owned(), is_number: at > 0 }).collect();
        let line = |(at, score): (usize, &Score)| {
            let is_first = at == 0 || scores[at - 1].is_virtual_best;
            let cells = vec![
                Cell::text(&score.configuration),
                Cell::count(score.problems as u64),
                Cell::text(&format!("{}/{}", score.solved, score.runs)),
                Cell { is_best: is_first && scores.len() > 1, ..Cell::seconds(score.par2_seconds) },
            ];
            Line { cells, trouble: None }
        };
        Self { columns, keys: 1, lines: scores.iter().enumerate().map(line).collect() }
    }
}

impl Column {
    fn cell(self, row: &Row, names: &Names) -> Option<Cell> {
        let score = |seconds: f64| match seconds < 2.0 * row.time_limit_seconds {
            true => Cell::seconds(seconds),
            false => Cell::text("unsolved"),
        };
        let bytes = |bytes: u64| Cell { text: show_bytes(bytes), ..Cell::count(bytes) };
        match self {
            Self::Problem => Some(Cell::text(&row.case().name())),
            Self::Solver => Some(Cell::text(names.solver(&row.solver))),
            Self::Encoding => row.encoding().map(|encoding| Cell::text(&encoding)),
            Self::Variables => row.variables.map(Cell::count),
            Self::Auxiliary => row.auxiliary.map(Cell::count),
            Self::Clauses => row.clauses.map(Cell::count),
            Self::Literals => row.literals.map(Cell::count),
            Self::File => row.file_bytes.map(bytes),
            Self::Encode => row.encode_seconds.map(Cell::seconds),
            Self::Solve => row.solve_seconds.map(score),
            Self::Processor => row.processor_seconds.map(|seconds| match row.solve_seconds.map(score) {
                Some(unsolved) if unsolved.value.is_none() => unsolved,
                _ => Cell::seconds(seconds),
            }),
            Self::Spread => {
                let (least, most) = (score(row.solve_seconds_min?).text, score(row.solve_seconds_max?).text);
                (row.runs > 1 && row.unsolved < row.runs).then(|| Cell::text(&format!("{least} to {most}")))
            }
            Self::Par2 => row.par2_seconds.map(Cell::seconds),
            Self::Conflicts => {
                let (mark, count) =
                    (if row.conflicts_are_learned_clauses? { "~" } else { "" }, row.conflicts?);
                Some(Cell { text: format!("{mark}{count}"), ..Cell::count(count) })
            }
            Self::Decisions => row.decisions.map(Cell::count),
            Self::Propagations => row.propagations.map(Cell::count),
            Self::Memory => row.peak_bytes.map(bytes),
            Self::Verdict => {
                let mishap = row.mark.map(|mark| match row.unsolved {
                    0 => format!("{mark} in sizing"),
                    unsolved => format!("{mark} {unsolved}/{}", row.runs),
                });
                let said =
                    row.members.iter().filter_map(|run| run.verdict()).unique().chain(mishap).join(", ");
                (!said.is_empty()).then(|| Cell::text(&said))
            }
        }
    }
}

impl Cell {
    fn text(text: &str) -> Self {
        Self { text: printable(text), value: None, is_best: false }
    }

    fn count(count: u64) -> Self {
        Self { value: Some(count as f64), ..Self::text(&count.to_string()) }
    }

    fn seconds(seconds: f64) -> Self {
        let text = match seconds {
            ..0.01 => format!("{:.2} ms", seconds * 1e3),
            ..1.0 => format!("{:.0} ms", seconds * 1e3),
            _ => format!("{seconds:.2} s"),
        };
        Self { text, value: Some(seconds), is_best: false }
    }
}

impl Default for Cell {
    fn default() -> Self {
        Self::text("-")
    }
}
