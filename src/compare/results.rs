//! The runs so far, in memory and perhaps in a file.

use std::collections::HashMap;
use std::hash::Hash;
use std::path::Path;

use itertools::Itertools;

use super::journal::{self, Contents, Journal};
use super::report::Names;
use super::run::{Case, Configuration, Ending, Run, Setup, Sizes};
use super::{Row, Score, View, summary};
use crate::error::{Error, Note, Result};
use crate::read::Input;
use crate::wording::counted;

/// The runs of an [`Experiment`](super::Experiment).
#[derive(Debug, Default)]
pub struct Results {
    pub(super) runs: Vec<Run>,
    /// Where each run that was read stands, for messages.
    places: Vec<String>,
    sizes: HashMap<(Case, Configuration), Sizes>,
    /// How each solver and seed did on each formula.
    attempts: HashMap<Attempt, Ending>,
    pub(super) view: View,
    journal: Option<Journal>,
    notes: Vec<Note>,
}

impl Results {
    /// No runs, and no file.
    pub fn new() -> Self {
        Self::default()
    }

    /// The runs in the file at `path`, if there is one. Each further run is appended to it as it ends,
    /// so an experiment that was killed goes on from there.
    pub fn kept_in(path: impl AsRef<Path>) -> Result<Self> {
        let (journal, contents) = Journal::open(path.as_ref())?;
        let mut results = Self::new();
        results.take(&journal.path.display().to_string(), contents);
        Ok(Self { journal: Some(journal), ..results.without_repeats() })
    }

    /// The runs in some files, such as those of an experiment's shards. They must be of one release, and
    /// have the same limits.
    pub fn read(files: impl IntoIterator<Item = Input>) -> Result<Self> {
        let mut results = Self::new();
        for file in files {
            results.take(&file.name(), journal::read(file)?);
        }
        results.require_comparable()?;
        let mut results = results.without_repeats();
        let experiments = results.runs.iter().unique_by(|run| &run.origin.experiment).count();
        let wanted = results.runs.iter().map(|run| run.origin.of).max().unwrap_or(0);
        if experiments > 1 {
            results.notes.push(Note::new(
                format!("these are runs of {experiments} experiments with the same limits"),
                None,
            ));
        }
        if wanted > results.runs.len() {
            let missing = counted(wanted - results.runs.len(), "run");
            results
                .notes
                .push(Note::new(format!("the report lacks {missing} of the experiment's {wanted}"), None));
        }
        Ok(results)
    }

    /// Has rows, summaries, reports and plots show only this part. It must hold a run.
    pub fn viewed(self, view: View) -> Result<Self> {
        let results = Self { view, ..self };
        match results.shown().is_empty() && !results.is_empty() {
            true => Err(Error::input("no run has the values that were chosen")),
            false => Ok(results),
        }
    }

    /// In the order of their experiment.
    pub(super) fn shown(&self) -> Vec<&Run> {
        let names = Names::new(&self.runs);
        self.runs
            .iter()
            .filter(|run| self.view.shows(run, &names))
            .sorted_by_key(|run| run.origin.run)
            .collect()
    }

    /// Whether there are no runs.
    pub fn is_empty(&self) -> bool {
        self.runs.is_empty()
    }

    /// What a reader should know: what the files lacked, and why runs failed.
    pub fn notes(&self) -> Vec<Note> {
        let failures = self.runs.iter().filter_map(|run| {
            Some((&run.setup, run.ending.note.as_ref().or(run.sizes.sizing_note.as_ref())?))
        });
        let failures =
            failures.unique_by(|&(setup, why)| (&setup.configuration.solver, why)).map(|(setup, why)| {
                Note::new(
                    format!(
                        "{} on {}: {why}",
                        setup.configuration.name(&setup.configuration.solver),
                        setup.case.name()
                    ),
                    None,
                )
            });
        self.notes.iter().cloned().chain(failures).collect()
    }

    /// A row for each problem, solver and formula.
    pub fn rows(&self) -> Vec<Row> {
        grouped(self.shown(), |run| &run.setup.case).into_iter().flat_map(Row::all_of).collect()
    }

    /// How each solver and encoding did on the runs that all of them have, the best first, and then the virtual best.
    pub fn summary(&self) -> Vec<Score> {
        summary::scores(&self.shown(), &Names::new(&self.runs))
    }

    /// Fails if two runs on one problem reached different verdicts or optima.
    pub fn require_agreement(&self) -> Result<()> {
        for runs in grouped(&self.runs, |run| &run.setup.case) {
            let verdicts = runs.iter().filter_map(|run| Some((run.verdict()?, &run.setup.configuration)));
            let verdicts = verdicts.unique_by(|(verdict, _)| verdict.clone()).collect_vec();
            if verdicts.len() > 1 {
                let said = verdicts
                    .iter()
                    .map(|(verdict, by)| format!("{} says {verdict}", by.name(&by.solver)))
                    .join(", but ");
                return Err(Error::solver(format!(
                    "THE VERDICTS DISAGREE on {}: {said}",
                    runs[0].setup.case.name()
                )));
            }
        }
        Ok(())
    }

    /// Which of the `plan` are done. Every run so far must be among them, and takes its place there.
    pub(super) fn adopt(&mut self, plan: &[&Setup]) -> Result<Vec<bool>> {
        let places: HashMap<String, usize> = plan.iter().map(|setup| setup.key()).zip(0..).collect();
        let mut is_done = vec![false; plan.len()];
        for (position, run) in self.runs.iter_mut().enumerate() {
            let Some(&place) = places.get(&run.setup.key()) else {
                let nearest = plan.iter().map(|setup| run.setup.differences(setup)).min_by_key(Vec::len);
                return Err(foreign(self.places.get(position), &nearest.unwrap_or_default()));
            };
            (run.origin.run, is_done[place]) = (place + 1, true);
        }
        Ok(is_done)
    }

    /// The sizes that an earlier run of the same row measured.
    pub(super) fn sizes_of(&self, setup: &Setup) -> Option<Sizes> {
        self.sizes.get(&(setup.case.clone(), setup.configuration.clone())).cloned()
    }

    /// How this very run ended under the name of another encoding that made the same formula.
    pub(super) fn ending_on(&self, setup: &Setup, sizes: &Sizes) -> Option<Ending> {
        self.attempts.get(&attempt(setup, sizes)?).cloned()
    }

    /// The run is kept even if it cannot be written.
    pub(super) fn record(&mut self, run: Run) -> Result<()> {
        let written = self.journal.as_ref().map_or(Ok(()), |journal| journal.append(&run));
        self.push(run);
        written
    }

    fn push(&mut self, run: Run) {
        self.sizes.insert((run.setup.case.clone(), run.setup.configuration.clone()), run.sizes.clone());
        self.attempts.extend(attempt(&run.setup, &run.sizes).map(|attempt| (attempt, run.ending.clone())));
        self.runs.push(run);
    }

    fn take(&mut self, file: &str, contents: Contents) {
        for (line, run) in contents.runs {
            self.places.push(format!("{file}: line {line}"));
            self.push(run);
        }
        if contents.is_cut_short {
            self.notes.push(Note::new(format!("{file}: its last line was cut short, and is dropped"), None));
        }
    }

    fn without_repeats(mut self) -> Self {
        let read = self.runs.len();
        (self.runs, self.places) =
            self.runs.into_iter().zip(self.places).unique_by(|(run, _)| run.setup.key()).unzip();
        if read > self.runs.len() {
            let repeated = counted(read - self.runs.len(), "repeated run");
            self.notes
                .push(Note::new(format!("the report leaves out {repeated}; the first of each counts"), None));
        }
        self
    }

    fn require_comparable(&self) -> Result<()> {
        let first = self.runs.first().ok_or_else(|| Error::input("there are no runs to report"))?;
        let mut cases = HashMap::new();
        for (run, place) in self.runs.iter().zip(&self.places) {
            let case = *cases.entry(run.setup.case.name()).or_insert(&run.setup.case);
            if *case != run.setup.case || first.setup.conditions != run.setup.conditions {
                let wanted = Setup {
                    case: case.clone(),
                    conditions: first.setup.conditions.clone(),
                    ..run.setup.clone()
                };
                return Err(foreign(Some(place), &run.setup.differences(&wanted)));
            }
        }
        Ok(())
    }
}

type Attempt = (Case, String, String, Option<u32>);

fn attempt(setup: &Setup, sizes: &Sizes) -> Option<Attempt> {
    Some((setup.case.clone(), setup.configuration.solver.clone(), sizes.formula.clone()?, setup.repeat))
}

fn foreign(place: Option<&String>, differences: &[String]) -> Error {
    let place = place.map_or("an earlier result", String::as_str);
    Error::input(format!(
        "{place} is a run of another experiment: {}; keep each in a file of its own",
        differences.join("; ")
    ))
}

/// The items with equal keys together, in the order in which the keys first come.
pub(super) fn grouped<T, K: Eq + Hash>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> Vec<Vec<T>> {
    let (mut groups, mut places) = (Vec::<Vec<T>>::new(), HashMap::new());
    for item in items {
        let place = *places.entry(key(&item)).or_insert(groups.len());
        groups.resize_with(groups.len().max(place + 1), Vec::new);
        groups[place].push(item);
    }
    groups
}
