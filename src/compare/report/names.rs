//! Short names for solvers, for tables and legends.

use std::path::Path;

use itertools::Itertools;

use crate::compare::Row;
use crate::compare::run::Run;

/// Each solver's name or command, with its short name.
pub(in crate::compare) struct Names(Vec<(String, String)>);

impl Names {
    pub fn new(runs: &[Run]) -> Self {
        let solvers = runs.iter().map(|run| &run.setup.configuration.solver).unique().collect_vec();
        let candidates = solvers.iter().map(|solver| candidates(solver)).collect_vec();
        let short = |place: usize| {
            let own = &candidates[place];
            let is_unique =
                |level: usize| candidates.iter().filter(|other| other[level] == own[level]).count() == 1;
            let level = (0..own.len()).find(|&level| is_unique(level) && own[level].chars().count() <= 32);
            level.map_or_else(|| format!("{:.28} #{}", own[0], place + 1), |level| own[level].clone())
        };
        Self(solvers.iter().enumerate().map(|(place, &solver)| (solver.clone(), short(place))).collect())
    }

    pub fn solver<'a>(&'a self, solver: &'a str) -> &'a str {
        self.0.iter().find(|(long, _)| long == solver).map_or(solver, |(_, short)| short)
    }

    pub fn configuration(&self, row: &Row) -> String {
        [self.solver(&row.solver).to_owned()].into_iter().chain(row.encoding()).join(" with ")
    }

    pub fn abbreviations(&self) -> impl Iterator<Item = String> {
        self.0
            .iter()
            .filter(|(long, short)| long != short)
            .map(|(long, short)| format!("{short} is the command {long}"))
    }
}

/// Ever longer names: the program, with its options, and set apart from an embedded namesake.
fn candidates(solver: &str) -> [String; 3] {
    let words = shell_words::split(solver).unwrap_or_default();
    let [program, arguments @ ..] = &words[..] else { return [(); 3].map(|()| solver.to_owned()) };
    let program =
        Path::new(program).file_name().map_or(program.clone(), |name| name.to_string_lossy().into_owned());
    if arguments.is_empty() {
        return [(); 3].map(|()| program.clone());
    }
    let with_options =
        [&program].into_iter().chain(arguments.iter().filter(|word| !word.contains('{'))).join(" ");
    [program.clone(), with_options, format!("outside {program}")]
}
