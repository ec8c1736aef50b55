//! Which plots the results call for.
//!
//! Problems that grow with a parameter get lines against it. Otherwise each configuration gets a strip
//! of dots. Many runs add a cactus plot, and two configurations a scatter plot.

use itertools::Itertools;

use super::Names;
use super::axis::{Axis, Unit};
use super::plot::{Pen, Plot, Point, Series};
use crate::compare::results::grouped;
use crate::compare::row::median;
use crate::compare::run::Run;
use crate::compare::{Row, summary};
use crate::error::Result;

/// The ends of any axis.
const ENDS: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];

/// One plot.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Figure {
    /// A name for its file: `time`, `conflicts`, `clauses`, `variables`, `cactus` or `scatter`.
    pub name: &'static str,
    /// How to read it.
    pub caption: String,
    /// An SVG file, with the title and the legend.
    pub svg: String,
}

/// Something to plot.
struct Measure {
    name: &'static str,
    title: &'static str,
    unit: Unit,
    /// Whether it belongs to the formula, and so is the same in every run.
    is_size: bool,
    /// An unsolved run's time is infinite.
    of: fn(&Run) -> Option<f64>,
}

const TIME: Measure = Measure {
    name: "time",
    title: "Solve time",
    unit: Unit::Seconds,
    is_size: false,
    of: |run| run.setup.repeat.map(|_| run.ending.seconds.unwrap_or(f64::INFINITY)),
};

const MEASURES: [Measure; 4] = [
    TIME,
    Measure {
        name: "conflicts",
        title: "Conflicts",
        unit: Unit::Count,
        is_size: false,
        of: |run| run.ending.seconds.and(run.ending.stats.conflicts).map(|count| count as f64),
    },
    Measure {
        name: "clauses",
        title: "Clauses",
        unit: Unit::Count,
        is_size: true,
        of: |run| Some(run.sizes.clauses? as f64),
    },
    Measure {
        name: "variables",
        title: "Variables",
        unit: Unit::Count,
        is_size: true,
        of: |run| Some(run.sizes.variables? as f64),
    },
];

/// The rows of one line or strip.
#[derive(Clone)]
struct Group<'r> {
    label: String,
    /// The label without the solver.
    formula: String,
    pen: Pen,
    rows: Vec<&'r Row>,
}

pub(super) fn all(runs: &[&Run], names: &Names) -> Result<Vec<Figure>> {
    let (rows, comparable) = (&Row::all_of(runs.iter().copied()), summary::comparable(runs));
    let Some(limit) = rows.first().map(|row| row.time_limit_seconds) else { return Ok(Vec::new()) };
    let configurations = groups(rows.iter(), names, false);
    let growth = growth(rows);
    let measured = MEASURES.iter().map(|measure| match &growth {
        Some((parameter, growing)) => {
            (measure.name, lines(measure, parameter, &groups(growing.iter().copied(), names, true), limit))
        }
        None => (measure.name, strips(measure, &configurations, limit)),
    });
    let mut plots = measured.collect_vec();
    let rivals = groups(comparable.iter(), names, false);
    plots.splice(1..1, [("cactus", cactus(&rivals)), ("scatter", scatter(&rivals, limit))]);
    let drawn = plots.into_iter().filter_map(|(name, plot)| Some((name, plot?)));
    drawn.map(|(name, (plot, caption))| Ok(Figure { name, caption, svg: plot.svg()? })).collect()
}

/// The parameter that the problems grow with, if each has a value of its own, and the rows that have one.
fn growth(rows: &[Row]) -> Option<(&str, Vec<&Row>)> {
    let parameter = rows.iter().find_map(|row| row.parameter.as_deref());
    let growing = rows
        .iter()
        .filter(|row| row.parameter.as_deref() == parameter && abscissa(row).is_some())
        .collect_vec();
    let problems = growing.iter().unique_by(|row| row.case());
    let is_function = parameter.is_some() || problems.map(|row| row.n).all_unique();
    let varies = !growing.iter().map(|row| abscissa(row)).all_equal();
    (is_function && varies).then_some((parameter.unwrap_or("n"), growing))
}

fn abscissa(row: &Row) -> Option<f64> {
    row.value.or(row.n.map(i64::from)).map(|value| value as f64)
}

/// A colour for each encoding and a style for each solver, or with one encoding, a colour for each solver.
fn groups<'r>(rows: impl Iterator<Item = &'r Row> + Clone, names: &Names, by_model: bool) -> Vec<Group<'r>> {
    let by_model =
        by_model && !rows.clone().filter(|row| row.value.is_some()).map(|row| &row.problem).all_equal();
    let one_given = rows.clone().filter(|row| row.case().given).map(|row| &row.problem).all_equal();
    let formula = |row: &Row| {
        let source = match row.case().given {
            true if !one_given => Some("given formulas".to_owned()),
            given => (given || by_model).then(|| row.problem.clone()),
        };
        source.into_iter().chain(row.encoding()).join(", ")
    };
    let groups = grouped(rows, |row| (formula(row), &row.solver));
    let formulas =
        groups.iter().map(|rows| formula(rows[0])).filter(|name| !name.is_empty()).unique().collect_vec();
    let is_varied = |row: &Row| formulas.len() > 1 && !formula(row).is_empty();
    let solvers =
        groups.iter().filter(|rows| is_varied(rows[0])).map(|rows| &rows[0].solver).unique().collect_vec();
    let mut colours = Vec::new();
    let group = |rows: &Vec<&'r Row>| {
        let (solver, formula) = (names.solver(&rows[0].solver), formula(rows[0]));
        let (label, colour) = match is_varied(rows[0]) {
            true => (format!("{solver}, {formula}"), formula.clone()),
            false => (solver.to_owned(), solver.to_owned()),
        };
        if !colours.contains(&colour) {
            colours.push(colour.clone());
        }
        let colour = colours.iter().position(|known| *known == colour).unwrap_or(0);
        let style = solvers.iter().position(|solver| **solver == rows[0].solver).unwrap_or(0);
        Group { label, formula, pen: Pen::new(colour, style, solvers.len().max(1)), rows: rows.clone() }
    };
    groups.iter().map(group).collect()
}

impl Measure {
    /// A row's values, sorted.
    fn values(&self, row: &Row) -> Vec<f64> {
        let values = row.members.iter().filter_map(self.of).take(if self.is_size { 1 } else { usize::MAX });
        values.sorted_by(f64::total_cmp).collect()
    }

    /// The groups that have values. Solvers that got the same formulas share one size.
    fn groups<'r>(&self, groups: &[Group<'r>]) -> Vec<Group<'r>> {
        let values = |group: &Group<'_>| {
            group.rows.iter().flat_map(|row| self.values(row)).map(f64::to_bits).collect_vec()
        };
        let mut groups = groups.iter().filter(|group| !values(group).is_empty()).cloned().collect_vec();
        if self.is_size {
            let alike = grouped(groups, |group| (group.formula.clone(), values(group)));
            let formulas = alike.iter().map(|groups| groups[0].formula.clone()).counts();
            let merged = alike.into_iter().flat_map(|mut groups| {
                if formulas[&groups[0].formula] == 1 && !groups[0].formula.is_empty() {
                    groups.truncate(1);
                    groups[0].label = groups[0].formula.clone();
                }
                groups
            });
            groups = merged.collect();
        }
        for group in groups.iter_mut().filter(|_| self.name == "conflicts") {
            if group.rows.iter().any(|row| row.conflicts_are_learned_clauses == Some(true)) {
                group.label += " (learned)";
            }
        }
        groups
    }

    fn caption(&self, marks: &str, groups: &[Group<'_>], has_unsolved: bool) -> String {
        let remarks = [
            (true, marks),
            (has_unsolved, "A cross on the dashed time limit is unsolved."),
            (self.name == "conflicts", "Only runs with a verdict count."),
            (
                groups.iter().any(|group| group.label.ends_with("(learned)")),
                "Where it says so, learned clauses stand in for conflicts.",
            ),
        ];
        remarks.iter().filter(|(applies, _)| *applies).map(|(_, remark)| remark).join(" ")
    }
}

fn lines(measure: &Measure, parameter: &str, groups: &[Group<'_>], limit: f64) -> Option<(Plot, String)> {
    let shown = |value: f64| if value.is_finite() { value } else { limit };
    let point = |row: &&Row| {
        let values = measure.values(row);
        let middle = median(&values)?;
        let spread = (values.len() > 1).then(|| (shown(values[0]), shown(values[values.len() - 1])));
        Some(Point { at: (abscissa(row)?, shown(middle)), spread, is_unsolved: middle.is_infinite() })
    };
    let groups = measure.groups(groups);
    let line = |group: &Group<'_>| Series {
        label: Some(group.label.clone()),
        pen: group.pen,
        is_joined: true,
        points: group.rows.iter().filter_map(point).sorted_by(|a, b| a.at.0.total_cmp(&b.at.0)).collect(),
    };
    let series = groups.iter().map(line).collect_vec();
    let values =
        groups.iter().flat_map(|group| &group.rows).flat_map(|row| measure.values(row)).collect_vec();
    let has_unsolved = values.iter().any(|value| value.is_infinite());
    let plot = Plot {
        title: format!("{} against {parameter}", measure.title),
        x: Axis::of_integers(
            parameter,
            series.iter().flat_map(|series| &series.points).map(|point| point.at.0),
        ),
        y: Axis::logarithmic(measure.name, measure.unit, values.iter().copied().map(shown)),
        series,
        guides: has_unsolved.then(|| ENDS.map(|x| (x, limit))).into_iter().collect(),
        bars: Vec::new(),
    };
    let marks = match measure.is_size {
        true => "The size of what the solver is given.",
        false => "Each point is the median of its runs, with a whisker from the least to the greatest.",
    };
    (!groups.is_empty()).then(|| (plot, measure.caption(marks, &groups, has_unsolved)))
}

fn strips(measure: &Measure, groups: &[Group<'_>], limit: f64) -> Option<(Plot, String)> {
    let shown = |value: f64| if value.is_finite() { value } else { limit };
    let groups = measure.groups(groups);
    let (mut series, mut bars) = (Vec::new(), Vec::new());
    for (place, group) in groups.iter().enumerate() {
        let values =
            group.rows.iter().flat_map(|row| measure.values(row)).sorted_by(f64::total_cmp).collect_vec();
        let y = -(place as f64);
        // Neighbours take turns among three lanes, so that equal values can be counted.
        let dot = |(&value, lane): (&f64, &f64)| Point {
            is_unsolved: value.is_infinite(),
            ..Point::new(shown(value), y + lane)
        };
        let points = values.iter().zip([0.0, 0.2, -0.2].iter().cycle()).map(dot).collect();
        series.push(Series { label: None, pen: group.pen, is_joined: false, points });
        bars.extend(
            median(&values)
                .filter(|middle| values.len() > 1 && middle.is_finite())
                .map(|x| [(x, y - 0.4), (x, y + 0.4)]),
        );
    }
    let points = || series.iter().flat_map(|series| &series.points);
    let has_unsolved = points().any(|point| point.is_unsolved);
    let dot = if measure.is_size { "problem" } else { "run" };
    let marks =
        format!("Each dot is a {dot}{}.", if bars.is_empty() { "" } else { ", and the bar is their median" });
    let plot = Plot {
        title: measure.title.to_owned(),
        x: Axis::logarithmic(measure.name, measure.unit, points().map(|point| point.at.0)),
        y: Axis::categorical(&groups.iter().map(|group| group.label.clone()).collect_vec()),
        series,
        guides: has_unsolved.then(|| ENDS.map(|y| (limit, y))).into_iter().collect(),
        bars,
    };
    (!groups.is_empty()).then(|| (plot, measure.caption(&marks, &groups, has_unsolved)))
}

fn cactus(groups: &[Group<'_>]) -> Option<(Plot, String)> {
    let line = |label: &str, pen, rows: &[&Row]| {
        let times = rows
            .iter()
            .flat_map(|row| TIME.values(row))
            .filter(|time| time.is_finite())
            .sorted_by(f64::total_cmp);
        let points = (1..).zip(times).map(|(solved, time)| Point::new(f64::from(solved), time)).collect();
        Series { label: Some(label.to_owned()), pen, is_joined: true, points }
    };
    let mut series = groups.iter().map(|group| line(&group.label, group.pen, &group.rows)).collect_vec();
    let rivals = rivals(groups);
    if rivals.len() > 1 && rivals[0].rows.len() > 1 {
        let best = summary::virtual_best(rivals.iter().flat_map(|group| group.rows.iter().copied()));
        series.push(line("virtual best", Pen::BLACK, &best));
    }
    let most = series.iter().map(|series| series.points.len()).max().filter(|&most| most > 1)?;
    let plot = Plot {
        title: "Cactus plot".to_owned(),
        x: Axis::of_integers("runs solved", (0..=most).map(|solved| solved as f64)),
        y: Axis::logarithmic(
            "time for each",
            Unit::Seconds,
            series.iter().flat_map(|series| &series.points).map(|point| point.at.1),
        ),
        series,
        guides: Vec::new(),
        bars: Vec::new(),
    };
    let is_telling = most >= 5 || groups.iter().any(|group| group.rows.len() > 1);
    is_telling
        .then(|| (plot, "The solved runs, from the quickest. Lower and further right is better.".to_owned()))
}

/// Run against run, for the only two configurations or, over several problems, the best two.
fn scatter(groups: &[Group<'_>], limit: f64) -> Option<(Plot, String)> {
    let mut rivals = rivals(groups);
    let are_best = rivals.len() > 2;
    if are_best {
        rivals.retain(|group| group.rows.len() > 1);
        rivals.sort_by(|a, b| summary::par2(&a.rows).total_cmp(&summary::par2(&b.rows)));
    }
    let [first, second, ..] = rivals[..] else { return None };
    let runs = [first, second].into_iter().flat_map(|group| &group.rows).flat_map(|row| &row.members);
    let pairs = grouped(runs, |run| (&run.setup.case, run.setup.repeat, run.setup.seed));
    let point = |pair: &Vec<&Run>| {
        let (x, y) = pair.iter().filter_map(|run| (TIME.of)(run)).collect_tuple::<(f64, f64)>()?;
        Some(Point { is_unsolved: x.max(y).is_infinite(), ..Point::new(x.min(limit), y.min(limit)) })
    };
    let points = pairs.iter().filter_map(point).collect_vec();
    let has_unsolved = points.iter().any(|point| point.is_unsolved);
    let axis = |title| {
        Axis::logarithmic(title, Unit::Seconds, points.iter().flat_map(|point| [point.at.0, point.at.1]))
    };
    let limits = [ENDS.map(|x| (x, limit)), ENDS.map(|y| (limit, y))].into_iter().filter(|_| has_unsolved);
    let marks =
        format!("Each dot is one problem and seed. Below the diagonal, “{}” is the faster.", second.label);
    let plot = Plot {
        title: if are_best { "The best two, run by run" } else { "Run by run" }.to_owned(),
        x: axis(&first.label),
        y: axis(&second.label),
        guides: limits.chain([ENDS.map(|end| (end, end))]).collect(),
        bars: Vec::new(),
        series: vec![Series { label: None, pen: Pen::new(0, 0, 1), is_joined: false, points }],
    };
    (!plot.series[0].points.is_empty()).then(|| (plot, TIME.caption(&marks, &[], has_unsolved)))
}

/// The groups that solved the same problems: ours or, if there are none, the given formulas.
fn rivals<'g, 'r>(groups: &'g [Group<'r>]) -> Vec<&'g Group<'r>> {
    let timed = groups.iter().filter(|group| group.rows[0].runs > 0);
    timed.min_set_by_key(|group| group.rows[0].case().given)
}
