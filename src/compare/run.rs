//! One run: what it was to be, and what came of it. Its JSON is a line of a runs file, and must stay
//! readable in every release.

use std::time::Duration;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::Number;

use super::job::Message;
use crate::compile::Subject;
use crate::control::Stats;
use crate::encode::{Encoding, Used};
use crate::registry::registry;
use crate::solve::Strategy;

/// The version of this format. The first lacks some keys, all of which are optional.
pub(super) const VERSION: u32 = 2;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Run {
    pub version: u32,
    #[serde(flatten)]
    pub setup: Setup,
    #[serde(flatten)]
    pub ending: Ending,
    #[serde(flatten)]
    pub sizes: Sizes,
    #[serde(flatten)]
    pub origin: Origin,
}

/// All that makes two runs the same run.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Setup {
    #[serde(flatten)]
    pub case: Case,
    #[serde(flatten)]
    pub configuration: Configuration,
    /// From 1, or none if only the sizes were measured.
    pub repeat: Option<u32>,
    pub seed: Option<u64>,
    #[serde(flatten)]
    pub conditions: Conditions,
}

/// A problem of the experiment.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Case {
    pub problem: String,
    pub parameter: Option<String>,
    pub value: Option<i64>,
    pub n: Option<u32>,
    /// Whether it is someone's own formula.
    pub given: bool,
    /// Of its contents, so that an edited file is another problem.
    pub digest: String,
}

/// A solver, with an encoding if it takes clauses of ours.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Configuration {
    pub solver: String,
    pub amo: Option<String>,
    pub diagonal_amo: Option<String>,
    pub group_size: Option<u32>,
    pub card: Option<String>,
    pub pb: Option<String>,
    pub int: Option<String>,
}

/// What all the runs of an experiment share.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Conditions {
    pub release: String,
    pub presolve: bool,
    pub threads: usize,
    pub time_limit_seconds: f64,
    /// None for the default, which depends on the machine.
    pub memory_limit_bytes: Option<u64>,
    pub bound: Option<String>,
    pub strategy: Option<Strategy>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Ending {
    pub status: String,
    pub objective: Option<Number>,
    /// None without a verdict.
    pub seconds: Option<f64>,
    pub processor_seconds: Option<f64>,
    #[serde(flatten)]
    pub stats: Stats,
    pub peak_bytes: Option<u64>,
    pub mark: Option<Mark>,
    pub note: Option<String>,
    pub solver_version: Option<String>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Sizes {
    pub variables: Option<u64>,
    pub auxiliary: Option<u64>,
    pub clauses: Option<u64>,
    pub literals: Option<u64>,
    pub file_bytes: Option<u64>,
    pub encode_seconds: Option<f64>,
    /// A digest of the clauses.
    pub formula: Option<String>,
    pub used: Option<Used>,
    pub sizing_mark: Option<Mark>,
    pub sizing_note: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Origin {
    /// A digest of all the experiment's setups.
    pub experiment: String,
    /// The place of this run among them, from 1.
    pub run: usize,
    pub of: usize,
    pub command: Option<String>,
    pub processor: Option<String>,
}

registry! {
    /// Why a run has no verdict.
    pub enum Mark, called "mark" {
        /// It reached the time limit.
        Timeout = "timeout",
        /// It did not fit in memory.
        Memory = "memory",
        /// The solver ended without one.
        GaveUp = "gave-up",
        /// The solver crashed, or its answer was wrong.
        Failed = "failed",
    }
}

impl Run {
    /// Its seconds, or twice the limit without a verdict. None if nothing was to be solved.
    pub fn score(&self) -> Option<f64> {
        self.setup
            .repeat
            .map(|_| self.ending.seconds.unwrap_or(2.0 * self.setup.conditions.time_limit_seconds))
    }

    pub fn verdict(&self) -> Option<String> {
        let Ending { status, objective, seconds, .. } = &self.ending;
        seconds.map(|_| {
            objective.as_ref().map_or(status.clone(), |objective| format!("{status} at {objective}"))
        })
    }

    /// Whether its keys agree with each other, as they may not after an edit.
    pub fn is_consistent(&self) -> bool {
        let limit = self.setup.conditions.time_limit_seconds;
        limit >= 0.0
            && match (&*self.ending.status, self.ending.seconds) {
                ("solved" | "optimal" | "infeasible", Some(seconds)) => (0.0..=limit).contains(&seconds),
                (status, seconds) => status == "unknown" && seconds.is_none(),
            }
    }
}

impl Setup {
    pub fn key(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }

    /// A phrase for each key in which this differs from `wanted`.
    pub fn differences(&self, wanted: &Self) -> Vec<String> {
        let (own, wanted) = (serde_json::json!(self), serde_json::json!(wanted));
        let keys = own.as_object().into_iter().flatten().filter(|(key, value)| wanted[key] != **value);
        keys.map(|(key, value)| match &**key {
            "digest" => "the problem has other contents".to_owned(),
            _ => format!("its {key} is {:.80}, not {:.80}", value.to_string(), wanted[key].to_string()),
        })
        .collect()
    }
}

impl Case {
    pub fn new(name: &str, subject: Subject<'_>, swept: Option<(&str, i64)>) -> Self {
        Self {
            problem: name.to_owned(),
            parameter: swept.map(|(parameter, _)| parameter.to_owned()),
            value: swept.map(|(_, value)| value),
            n: subject.board_size(),
            given: matches!(subject, Subject::Dimacs(_)),
            digest: digest(serde_json::to_vec(&subject.statement()).unwrap_or_default()),
        }
    }

    pub fn name(&self) -> String {
        match (&self.parameter, self.value) {
            (Some(parameter), Some(value)) => format!("{} {parameter}={value}", self.problem),
            _ => self.problem.clone(),
        }
    }
}

impl Configuration {
    pub fn new(solver: String, encoding: Option<Encoding>) -> Self {
        let name = |name: fn(Encoding) -> Option<&'static str>| encoding.and_then(name).map(str::to_owned);
        Self {
            solver,
            amo: name(|encoding| Some(encoding.custom_amo.map_or(encoding.amo.name(), |custom| custom.name))),
            diagonal_amo: name(|encoding| Some(encoding.diagonal_amo?.name())),
            group_size: encoding.and_then(|encoding| encoding.group_size),
            card: name(|encoding| Some(encoding.card.name())),
            pb: name(|encoding| Some(encoding.pb.name())),
            int: name(|encoding| Some(encoding.int.name())),
        }
    }

    /// Without the choices that none of the formulas with these `sizes` used. What is not known stays.
    pub fn as_used<'s>(&self, sizes: impl Iterator<Item = &'s Sizes> + Clone) -> Self {
        let is_used = |choice: fn(Used) -> bool| sizes.clone().any(|sizes| sizes.used.is_none_or(choice));
        Self {
            solver: self.solver.clone(),
            amo: self.amo.clone().filter(|_| is_used(|used| used.amo)),
            diagonal_amo: self.diagonal_amo.clone().filter(|_| is_used(|used| used.diagonal_amo)),
            group_size: self.group_size.filter(|_| is_used(|used| used.group_size)),
            card: self.card.clone().filter(|_| is_used(|used| used.card)),
            pb: self.pb.clone().filter(|_| is_used(|used| used.pb)),
            int: self.int.clone().filter(|_| is_used(|used| used.int)),
        }
    }

    /// The choices that are not `auto`.
    pub fn encoding(&self) -> Option<String> {
        let size = self.group_size.map(|size| size.to_string());
        let choices = [
            ("", &self.amo),
            ("diagonals ", &self.diagonal_amo),
            ("groups ", &size),
            ("card ", &self.card),
            ("pb ", &self.pb),
            ("int ", &self.int),
        ];
        let has_any = choices.iter().any(|(_, name)| name.is_some());
        let chosen = choices.into_iter().filter_map(|(kind, name)| {
            name.as_ref()
                .filter(|name| *name != "auto" || kind == "diagonals ")
                .map(|name| format!("{kind}{name}"))
        });
        has_any.then(|| chosen.pad_using(1, |_| "auto".to_owned()).join(", "))
    }

    /// In words, with the solver called `solver`.
    pub fn name(&self, solver: &str) -> String {
        self.encoding().map_or(solver.to_owned(), |encoding| format!("{solver} with {encoding}"))
    }
}

impl Ending {
    pub fn new(messages: Vec<Message>, solver_version: Option<String>) -> Self {
        let mut ending = Self { status: "unknown".to_owned(), solver_version, ..Self::default() };
        for message in messages {
            match message {
                Message::Decided { status, objective, time, processor } => {
                    ending.processor_seconds = processor.map(seconds);
                    (ending.status, ending.objective, ending.seconds) =
                        (status, objective, Some(seconds(time)))
                }
                Message::Searched(stats) => ending.stats = stats,
                Message::Version(version) => ending.solver_version = Some(version),
                Message::PeakMemory(bytes) => ending.peak_bytes = Some(bytes),
                Message::Marked(mark, note) if ending.seconds.is_none() && ending.mark.is_none() => {
                    (ending.mark, ending.note) = (Some(mark), note)
                }
                _ => {}
            }
        }
        ending
    }
}

impl Sizes {
    pub fn new(messages: Vec<Message>) -> Self {
        let mut sizes = Self::default();
        for message in messages {
            match message {
                Message::Sized(size) => {
                    sizes.used = Some(size.used);
                    (sizes.variables, sizes.auxiliary) = (Some(size.variables), Some(size.auxiliary));
                    (sizes.clauses, sizes.literals) = (Some(size.clauses), Some(size.literals));
                }
                Message::Written { bytes, time, formula } => {
                    sizes.formula = formula;
                    (sizes.file_bytes, sizes.encode_seconds) = (Some(bytes), time.map(seconds))
                }
                Message::Marked(mark, note) => (sizes.sizing_mark, sizes.sizing_note) = (Some(mark), note),
                _ => {}
            }
        }
        sizes
    }
}

/// In whole microseconds, which JSON gives back exactly.
pub(super) fn seconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1e6
}

/// FNV-1a, which is the same on every machine and with every compiler.
pub(super) struct Digest(u64);

impl Default for Digest {
    fn default() -> Self {
        Self(0xcbf2_9ce4_8422_2325)
    }
}

impl Digest {
    pub fn extend(&mut self, bytes: impl IntoIterator<Item = u8>) {
        self.0 = bytes
            .into_iter()
            .fold(self.0, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
    }
}

impl std::fmt::Display for Digest {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

pub(super) fn digest(bytes: impl IntoIterator<Item = u8>) -> String {
    let mut digest = Digest::default();
    digest.extend(bytes);
    digest.to_string()
}
