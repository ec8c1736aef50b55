//! The library's tasks, each as a [`Job`].

use std::io::{BufWriter, Write};
use std::ops::ControlFlow::{Break, Continue};
use std::path::{Path, PathBuf};

use pyo3::prelude::*;
use pyo3::types::{PyInt, PyList};
use queenc::check::ProofFormat;
use queenc::compare::{Experiment, ReportFormat, Results};
use queenc::control::Event;
use queenc::explanation::{Explanation, Part};
use queenc::present::Drawing;
use queenc::process::PendingFile;
use queenc::{Control, Error, ErrorKind, Evidence, Format, Options};
use serde_json::json;

use crate::answer::{Answer, Solution, svg};
use crate::job::{Job, News};
use crate::settings::{Named, Seconds, Settings};
use crate::subject::{Source, Subject};
use crate::{OrRaise, text};

/// Has the control pass its events on.
fn reporting(control: Control, news: &News, subject: &Subject) -> Control {
    let (news, scale) = (news.clone(), subject.get().scale());
    control.with_listener(move |event| {
        match event {
            Event::Progress { step, done, total, .. } => {
                news.send("progress", (step.to_owned(), done, total))
            }
            Event::Note(note) => news.send("note", note.to_owned()),
            Event::Bound(bound) => news.send("bound", scale.value(bound).to_string()),
            _ => true,
        };
    })
}

fn search<T>(
    subject: Subject,
    settings: Settings<'_>,
    work: impl FnOnce(Subject, Options, &News) -> queenc::Result<T> + Send + 'static,
) -> PyResult<Job>
where
    T: for<'py> IntoPyObject<'py> + Send + 'static,
{
    let hint = settings.apply("hint", None, |_, hint: Source| Some(hint))?;
    let (options, control) = settings.options()?;
    Job::start(control.clone(), move |news| {
        let (mut options, mut reader) =
            (options.control(reporting(control, news, &subject)), queenc::format::Reader::new());
        if let Some(hint) = hint {
            options = options.hint(reader.hint(subject.get(), hint.input())?);
        }
        reader.take_notes().iter().for_each(|note| _ = news.send("warning", note.to_string()));
        work(subject, options, news)
    })
}

fn create(path: &Path) -> queenc::Result<BufWriter<PendingFile>> {
    let file = PendingFile::create(path)
        .map_err(|cause| Error::from(cause).within(format!("cannot write {}", path.display())));
    file.map(BufWriter::new)
}

fn commit(mut file: BufWriter<PendingFile>) -> queenc::Result<()> {
    file.flush()?;
    Ok(file.into_parts().0.commit().map_err(|(cause, _)| cause)?)
}

fn completed(count: &queenc::Count) -> queenc::Result<u128> {
    count.exact().ok_or_else(|| {
        let (found, reason) = (count.at_least(), count.reason().unwrap_or("it was stopped"));
        Error::new(
            ErrorKind::Stopped,
            format!("{reason} after {}", crate::wording::counted(found, "solution")),
        )
    })
}

/// Literals with a 0 after each clause. They become lists in which equal literals are one object.
struct Clauses(Vec<i32>, usize);

impl<'py> IntoPyObject<'py> for Clauses {
    type Target = PyList;
    type Output = Bound<'py, PyList>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        let variables = self.1 as i32;
        let lits: Vec<_> = (-variables..=variables).map(|lit| PyInt::new(py, lit)).collect();
        // The collector would go through all the lists again and again, and they hold no cycle.
        let collector = py.import("gc")?;
        let was_enabled = collector.call_method0("isenabled")?.is_truthy()?;
        collector.call_method0("disable")?;
        let clauses = PyList::empty(py);
        let filled = self.0.split_inclusive(|&lit| lit == 0).try_for_each(|clause| {
            let clause = clause[..clause.len() - 1]
                .iter()
                .map(|&lit| &lits[(i64::from(lit) + i64::from(variables)) as usize]);
            clauses.append(PyList::new(py, clause)?)?;
            if clauses.len() % (1 << 16) == 0 { py.check_signals() } else { Ok(()) }
        });
        if was_enabled {
            collector.call_method0("enable")?;
        }
        filled.map(|()| clauses)
    }
}

fn described(subject: &Subject, explanation: &Explanation) -> (String, Option<String>, Option<Solution>) {
    let parts = |parts: &[Part]| -> Vec<_> {
        let describe = |part: &Part| match part {
            Part::Pin(square) => json!(["pin", square]),
            Part::Blocked(square) => json!(["blocked", square]),
            Part::Diagonal(diagonal) => json!(["diagonal", diagonal.to_string()]),
            Part::Constraint(name) => json!(["constraint", name]),
            other => json!(["other", format!("{other:?}")]),
        };
        parts.iter().map(describe).collect()
    };
    let (facts, solution) = match explanation {
        Explanation::Conflict(conflict) => (
            json!({
                "status": "infeasible",
                "conflict": parts(&conflict.parts),
                "instances": conflict.instances.iter().map(ToString::to_string).collect::<Vec<_>>(),
                "is_minimal": conflict.is_minimal,
                "reason": conflict.reason,
                "repair": conflict.repair.as_ref().map(|repair| parts(&repair.lifted)),
            }),
            conflict.repair.as_ref().map(|repair| &repair.solution),
        ),
        Explanation::Solvable(freedom) => (
            json!({"status": "solved", "is_unique": freedom.is_unique, "always": freedom.always, "sometimes": freedom.sometimes}),
            Some(&freedom.solution),
        ),
        _ => (json!({"status": "unknown"}), None),
    };
    let picture = svg(Drawing::of_explanation(subject.get(), explanation));
    (facts.to_string(), picture, solution.map(|solution| Solution(subject.clone(), solution.clone())))
}

#[pyfunction]
fn solve(subject: Subject, settings: Settings<'_>, proof: Option<PathBuf>) -> PyResult<Job> {
    search(subject, settings, move |subject, options, news| {
        let (news, of) = (news.clone(), subject.clone());
        let options = options
            .on_improvement(move |better| _ = news.send("solution", Solution(of.clone(), better.clone())));
        let Some(path) = proof else {
            return Ok(Answer(subject.clone(), queenc::solve(subject.get(), &options)?));
        };
        let (mut formula, mut proof) = (create(&path.with_added_extension("cnf"))?, create(&path)?);
        let format = ProofFormat::of_path(&path).unwrap_or(ProofFormat::Drat);
        let answer = queenc::prove(subject.get(), &options, format, &mut formula, &mut proof)?;
        if answer.evidence() == Evidence::Proof {
            [formula, proof].into_iter().try_for_each(commit)?;
        }
        Ok(Answer(subject, answer))
    })
}

#[pyfunction]
fn solutions(subject: Subject, settings: Settings<'_>) -> PyResult<Job> {
    search(subject, settings, |subject, options, news| {
        completed(&queenc::for_each_solution(subject.get(), &options, |answer| {
            let send =
                |found: &queenc::Solution| news.send("solution", Solution(subject.clone(), found.clone()));
            if answer.solution().is_none_or(send) { Continue(()) } else { Break(()) }
        })?)
    })
}

#[pyfunction]
fn count(subject: Subject, settings: Settings<'_>) -> PyResult<Job> {
    search(subject, settings, |subject, options, _| completed(&queenc::count(subject.get(), &options)?))
}

#[pyfunction]
fn explain(subject: Subject, settings: Settings<'_>) -> PyResult<Job> {
    search(subject, settings, |subject, options, _| {
        Ok(described(&subject, &queenc::explain(subject.get(), &options)?))
    })
}

/// Gives the size, and a warning if there is one.
#[pyfunction]
fn export(
    subject: Subject,
    settings: Settings<'_>,
    path: PathBuf,
    format: Option<Named<Format>>,
) -> PyResult<Job> {
    let format = format.map(|format| format.0).or_else(|| Format::of_path(&path));
    let unknown = || {
        Error::new(ErrorKind::Input, format!("the name {} tells no format; give `format`", path.display()))
    };
    let (export, control) = settings.export(format.ok_or_else(unknown).or_raise()?)?;
    Job::start(control, move |_| {
        let (export, mut file) = (export.compress(Format::is_compressed(&path)), create(&path)?);
        let size = export.write(subject.get(), &mut file)?;
        commit(file)?;
        Ok(((size.variables, size.auxiliary, size.clauses, size.literals), export.warning(subject.get())?))
    })
}

#[pyfunction]
fn clauses(subject: Subject, settings: Settings<'_>) -> PyResult<Job> {
    /// Python takes about this much for each literal of a short clause.
    const BYTES_PER_LITERAL: u64 = 40;
    let (export, control) = settings.export(Format::Dimacs)?;
    Job::start(control.clone(), move |_| {
        let mut lits = Vec::new();
        let size = export.for_each_clause(subject.get(), |clause| {
            if lits.len() + clause.len() >= lits.capacity() {
                control.require_memory(BYTES_PER_LITERAL * lits.len() as u64, "a list of the clauses")?;
                lits.reserve(clause.len() + 1);
            }
            lits.extend(clause.iter().chain(&[0]));
            Ok(())
        })?;
        control.require_memory(
            BYTES_PER_LITERAL * (lits.len() as u64 + 2 * size.variables),
            "a list of the clauses",
        )?;
        Ok(Clauses(lits, size.variables as usize))
    })
}

#[pyfunction]
fn decode(subject: Subject, settings: Settings<'_>, model: Vec<i32>) -> PyResult<Job> {
    let (export, control) = settings.export(Format::Dimacs)?;
    Job::start(control, move |_| Ok(Solution(subject.clone(), export.solution(subject.get(), &model)?)))
}

#[pyfunction]
fn decode_files(exported: PathBuf, answer: PathBuf) -> PyResult<Job> {
    Job::start(Control::new(), move |_| {
        queenc::backend::decode_files(exported, answer).map(|(loaded, answer)| Answer(loaded.into(), answer))
    })
}

/// Gives the report in each format, and the figures. Rows that were finished before a stop are kept.
#[pyfunction]
fn compare(
    problems: Vec<(String, Subject)>,
    encodings: Vec<Settings<'_>>,
    solvers: Vec<Named<queenc::Solver>>,
    commands: Vec<Named<queenc::backend::OutsideSolver>>,
    settings: Settings<'_>,
) -> PyResult<Job> {
    let encodings = encodings.into_iter().map(|it| it.encoding().and_then(|encoding| it.finish(encoding)));
    let mut it = Experiment::new().encodings(encodings.collect::<PyResult<Vec<_>>>()?);
    it = solvers.into_iter().fold(it, |it, Named(solver)| it.solver(solver));
    it = commands.into_iter().fold(it, |it, Named(command)| it.outside_solver(command));
    it = settings.apply("presolve", it, Experiment::presolve)?;
    it = settings.apply("repeats", it, Experiment::repeats)?;
    it = settings.apply("seed", it, Experiment::seed)?;
    it = settings.apply("shuffle", it, Experiment::shuffle)?;
    it = settings.apply("time_limit", it, |it, Seconds(limit)| it.time_limit(limit))?;
    it = settings.apply("memory_limit", it, Experiment::memory_limit)?;
    let (experiment, control) = (settings.finish(it)?, Control::new());
    Job::start(control.clone(), move |_| {
        let experiment =
            problems.iter().fold(experiment, |it, (name, subject)| it.problem(name, subject.get()));
        let mut results = Results::new();
        match experiment.run(&mut results, &control) {
            Err(error) if error.kind() != ErrorKind::Stopped => return Err(error),
            _ => results.require_agreement()?,
        }
        let report = |&format: &ReportFormat| Ok((format.name(), text(|out| results.write(format, out))?));
        let reports = ReportFormat::ALL.iter().map(report).collect::<queenc::Result<Vec<_>>>()?;
        Ok((reports, results.figures()?.into_iter().map(|figure| figure.svg).collect::<Vec<_>>()))
    })
}

pub fn add_functions(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(solve, module)?)?;
    module.add_function(wrap_pyfunction!(solutions, module)?)?;
    module.add_function(wrap_pyfunction!(count, module)?)?;
    module.add_function(wrap_pyfunction!(explain, module)?)?;
    module.add_function(wrap_pyfunction!(export, module)?)?;
    module.add_function(wrap_pyfunction!(clauses, module)?)?;
    module.add_function(wrap_pyfunction!(decode, module)?)?;
    module.add_function(wrap_pyfunction!(decode_files, module)?)?;
    module.add_function(wrap_pyfunction!(compare, module)?)
}
