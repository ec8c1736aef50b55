//! Models with their data: checked, solved, counted and explained.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use itertools::Itertools;
use queenc::board::Notation;
use queenc::check::Dimacs;
use queenc::control::Event;
use queenc::explanation::{self, Conflict, Explanation};
use queenc::present::{Drawing, Table};
use queenc::read::Input;
use queenc::{Data, FlatZinc, Instance, Loaded, Options, Outcome, Program, Result, Solution, Solver};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::failure::Failure;
use crate::{control, is_news_due, reply, svg, text};

/// The rows of a table that are sent to be shown. Its CSV has them all.
const SHOWN_ROWS: usize = 200;

#[derive(Deserialize, Tsify)]
pub struct Nothing {}

#[derive(Serialize, Tsify)]
pub struct Builtins(Vec<Builtin>);

#[derive(Serialize, Tsify)]
pub struct Builtin {
    name: String,
    summary: String,
    source: String,
}

pub fn builtins(_: Nothing) -> Result<Builtins> {
    let builtin = |(name, summary): (&str, &str)| {
        Some(Builtin {
            name: name.into(),
            summary: summary.into(),
            source: Program::builtin(name)?.source().into(),
        })
    };
    Ok(Builtins(Program::builtins().filter_map(builtin).collect()))
}

#[derive(Deserialize, Tsify)]
pub struct Source(String);

/// There are none while the source has an error.
#[derive(Serialize, Tsify)]
pub struct Parameters(Vec<String>);

pub fn parameters(Source(source): Source) -> Result<Parameters> {
    Ok(Parameters(
        Program::parse("", &source).iter().flat_map(Program::parameters).map(str::to_owned).collect(),
    ))
}

#[derive(Deserialize, Tsify)]
pub struct Run {
    /// Its ending tells FlatZinc and DIMACS from the language.
    name: String,
    source: String,
    /// A line for each `-D NAME=VALUE`.
    values: String,
    files: Vec<DataFile>,
    solver: Solver,
    task: Task,
}

#[derive(Deserialize, Tsify)]
pub struct DataFile {
    name: String,
    text: String,
    /// `NAME` or `NAME:PART`, as in `-D NAME=@FILE:PART`. If it is empty, the file names its parameters.
    parameter: String,
}

#[derive(Clone, Copy, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Task {
    Solve,
    Count,
    Explain,
}

pub fn is_flatzinc(name: &str) -> bool {
    [".fzn", ".fzn.json"].iter().any(|ending| name.to_lowercase().ends_with(ending))
}

impl Run {
    fn load(&self, notes: &mut Vec<String>) -> Result<Loaded> {
        if is_flatzinc(&self.name) {
            let model = FlatZinc::parse(&self.name, &self.source)?;
            notes.extend(model.assumption().map(str::to_owned));
            return Ok(Loaded::FlatZinc(model));
        } else if Dimacs::is_named(Path::new(&self.name)) {
            return Dimacs::parse(&self.name, &self.source).map(Loaded::Dimacs);
        }
        let (program, mut data) = (Program::parse(&self.name, &self.source)?, Data::new());
        for DataFile { name, text, parameter } in &self.files {
            let input = Input::text(name, text);
            let remarks = match (parameter.trim(), parameter.split_once(':')) {
                ("", _) => data.load(&program, input),
                (_, Some((parameter, part))) => {
                    data.load_value(&program, parameter.trim(), Some(part.trim()), input)
                }
                (parameter, None) => data.load_value(&program, parameter, None, input),
            };
            notes.extend(remarks?.into_iter().map(|note| note.text));
        }
        for definition in self.values.lines().filter(|line| !line.trim().is_empty()) {
            data.define(definition)?;
        }
        Instance::new(program, data).map(Loaded::Instance)
    }

    fn placed<T>(&self, result: Result<T>) -> Result<T, Failure> {
        result.map_err(|error| Failure::located(error, &self.name, &self.source))
    }
}

/// Notes on how the data was read.
#[derive(Serialize, Tsify)]
pub struct Checked(Vec<String>);

pub fn check(run: Run) -> Result<Checked, Failure> {
    let mut notes = Vec::new();
    run.placed(run.load(&mut notes))?;
    Ok(Checked(notes))
}

#[derive(Clone, Default, Serialize, Tsify)]
pub struct Finding {
    /// None while it is open.
    solvable: Option<bool>,
    headline: String,
    /// Each with what it is.
    facts: Vec<(String, String)>,
    svg: Option<String>,
    tables: Vec<Sheet>,
}

#[derive(Clone, Serialize, Tsify)]
pub struct Sheet {
    title: String,
    header: Vec<String>,
    rows: Vec<Vec<String>>,
    total: usize,
    csv: String,
}

pub fn run(run: Run) -> Result<Finding, Failure> {
    let task = match run.task {
        Task::Solve => solve,
        Task::Count => count,
        Task::Explain => explain,
    };
    run.placed(run.load(&mut Vec::new()).and_then(|loaded| task(loaded, Options::new().solver(run.solver))))
}

fn solve(loaded: Loaded, options: Options) -> Result<Finding> {
    let (loaded, best) = (Arc::new(loaded), Arc::new(Mutex::new(Finding::new(None, "No solution so far"))));
    let (scale, bounded) = (loaded.subject().scale(), Arc::clone(&best));
    let control = control().with_listener(move |event| {
        if let (Event::Bound(bound), Ok(mut best)) = (event, bounded.lock()) {
            best.facts.retain(|(name, _)| name != "Bound");
            best.note("Bound", [scale.value(bound)]);
            if is_news_due() {
                reply(&*best);
            }
        }
    });
    let subject = Arc::clone(&loaded);
    let options = options.control(control).on_improvement(move |solution| {
        // An answer that cannot be drawn fails again at the end, where that is reported.
        if let (Ok(mut found), Ok(mut best)) =
            (Finding::of(&subject, solution, "The best so far"), best.lock())
        {
            found.facts.extend(best.facts.drain(..).filter(|(name, _)| name == "Bound"));
            reply(&found);
            *best = found;
        }
    });
    let answer = queenc::solve(&*loaded, &options)?;
    let mut finding = match answer.outcome() {
        Outcome::Solved(solution) => Finding::of(&loaded, solution, "Solved, and checked")?,
        Outcome::Optimal(solution) => Finding::of(&loaded, solution, "Optimal")?,
        Outcome::Unknown(Some(solution)) => Finding::of(&loaded, solution, "The best so far")?,
        Outcome::Infeasible => Finding::new(Some(false), "No solution"),
        _ => Finding::new(None, "No verdict"),
    };
    finding.note("Bound", answer.bound().map(|bound| loaded.subject().scale().value(bound)));
    finding.note("Solver", [answer.solver()]);
    finding.note("Reason", answer.reason());
    Ok(finding)
}

fn count(loaded: Loaded, options: Options) -> Result<Finding> {
    let noun = if loaded.subject().has_objective() { "optimal solution" } else { "solution" };
    let tally = |start: &str, count: u128| {
        Finding::new(Some(count > 0), format!("{start}{count} {noun}{}", if count == 1 { "" } else { "s" }))
    };
    // Counting is faster than listing, but only a list has a number to keep at a stop.
    let mut count = queenc::count(&loaded, &options.clone().time_limit(Duration::from_secs(1)))?;
    if !count.is_complete() {
        let (known, mut found) = (count.at_least(), 0);
        if known > 0 {
            reply(&tally("At least ", known));
        }
        let listed = queenc::for_each_solution(&loaded, &options.control(control()), |_| {
            found += 1;
            if found > known && is_news_due() {
                reply(&tally("At least ", found));
            }
            ControlFlow::Continue(())
        })?;
        count = std::cmp::max_by_key(count, listed, queenc::Count::at_least);
    }
    let mut finding = match (count.exact(), count.at_least()) {
        (Some(exact), _) => tally("", exact),
        (None, 0) => Finding::new(None, "No verdict"),
        (None, found) => tally("At least ", found),
    };
    finding.note("Solver", [count.solver()]);
    finding.note("Reason", count.reason());
    Ok(finding)
}

fn explain(loaded: Loaded, options: Options) -> Result<Finding> {
    let tell = |so_far| Finding::of_explanation(&loaded, &so_far).iter().for_each(reply);
    Finding::of_explanation(
        &loaded,
        &explanation::explain_with_progress(&loaded, &options.control(control()), tell)?,
    )
}

impl Finding {
    fn new(solvable: Option<bool>, headline: impl Into<String>) -> Self {
        Self { solvable, headline: headline.into(), ..Self::default() }
    }

    /// Adds a fact, unless there are no `values`.
    fn note(&mut self, name: &str, values: impl IntoIterator<Item: std::fmt::Display>) {
        let values = values.into_iter().join(", ");
        self.facts.extend((!values.is_empty()).then(|| (name.to_owned(), values)));
    }

    fn of(loaded: &Loaded, solution: &Solution, headline: &str) -> Result<Self> {
        let mut finding = Self::new(Some(true), headline);
        finding.note("Objective", solution.objectives());
        finding.svg = svg(loaded.subject(), || Drawing::of_solution(loaded, solution))?;
        finding.tables.push(Sheet::of("Answer", Table::of(loaded, solution)?)?);
        finding.tables.extend(
            Table::of_broken(solution)
                .map(|table| Sheet::of("Broken soft constraints", table))
                .transpose()?,
        );
        Ok(finding)
    }

    fn of_explanation(loaded: &Loaded, explanation: &Explanation) -> Result<Self> {
        let mut finding = match explanation {
            Explanation::Solvable(freedom) => {
                let best = if loaded.subject().has_objective() { "optimal " } else { "" };
                let headline = match freedom.is_unique {
                    Some(true) => format!("There is exactly one {best}solution"),
                    Some(false) => format!("There is more than one {best}solution"),
                    None => "There is a solution".to_owned(),
                };
                let mut finding = Self::of(loaded, &freedom.solution, &headline)?;
                finding.note("Squares with a queen in every one", freedom.always.as_ref().map(Vec::len));
                finding.note("In only some", freedom.sometimes.as_ref().map(Vec::len));
                finding
            }
            Explanation::Conflict(conflict) => Self::of_conflict(loaded, conflict),
            _ => Self::new(None, "No verdict"),
        };
        finding.svg = svg(loaded.subject(), || Drawing::of_explanation(loaded, explanation))?;
        Ok(finding)
    }

    fn of_conflict(loaded: &Loaded, conflict: &Conflict) -> Self {
        let caveat = |is_minimal| if is_minimal { "" } else { ", though fewer may do" };
        let mut finding = Self::new(Some(false), "No solution");
        let parts = conflict.parts.iter().map(|part| part.describe(loaded, Notation::Pair));
        finding.note(&format!("These cannot hold together{}", caveat(conflict.is_minimal)), parts);
        if conflict.instances.iter().any(|instance| !instance.index.is_empty()) {
            finding.note(
                &format!("It comes down to{}", caveat(conflict.are_instances_minimal)),
                &conflict.instances,
            );
        }
        for members in &conflict.members {
            finding.note(&format!("In {}, it takes only", members.instance), &members.members);
        }
        finding.note("Why", &conflict.reason);
        finding
    }
}

impl Sheet {
    fn of(title: &str, table: Table) -> Result<Self> {
        let mut csv = Vec::new();
        table.write_csv(&mut csv)?;
        let rows =
            table.rows.iter().take(SHOWN_ROWS).map(|row| row.iter().map(ToString::to_string).collect());
        Ok(Self {
            title: title.into(),
            rows: rows.collect(),
            total: table.rows.len(),
            header: table.header,
            csv: text(&csv),
        })
    }
}
