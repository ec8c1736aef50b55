//! What outside solvers print about themselves and their search.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use crate::control::{Control, Event, Stats};

/// Tells the listeners what a solver's standard output says. Statistics are never worth a failure.
pub(super) fn report(output: &Path, control: &Control) {
    if control.has_listeners()
        && let Ok(file) = File::open(output)
    {
        let (stats, version) = read(BufReader::new(file));
        control.send(Event::Stats(stats));
        version.iter().for_each(|version| control.send(Event::Version(version)));
    }
}

/// Of a figure that is printed several times, the last is the total.
fn read(mut output: impl BufRead) -> (Stats, Option<String>) {
    /// A `v` line can be gigabytes, and is read in pieces of this many bytes.
    const LONGEST: u64 = 4096;
    let (mut stats, mut version, mut bytes) = (Stats::default(), None, Vec::new());
    while output.by_ref().take(LONGEST).read_until(b'\n', &mut bytes).is_ok_and(|length| length > 0) {
        let line = String::from_utf8_lossy(&bytes).to_lowercase();
        let line = line.strip_prefix("c o ").or(line.strip_prefix("c ")).unwrap_or(&line).trim();
        version = version.or_else(|| version_in(line));
        // A rounded figure, such as CryptoMiniSat's `12K`, is left unknown.
        match figure_in(line) {
            Some(("conflicts", number)) => stats.conflicts = number.parse().ok(),
            Some(("decisions" | "choices", number)) => stats.decisions = number.parse().ok(),
            Some(("propagations", number)) => stats.propagations = number.parse().ok(),
            // CaDiCaL leaves out of this section what it never did.
            _ if line.contains("[ statistics ]") => {
                (stats.conflicts, stats.decisions, stats.propagations) = (Some(0), Some(0), Some(0))
            }
            _ => {}
        }
        bytes.clear();
    }
    (stats, version)
}

/// The name and the number in `conflicts: 8 ...`, or in PicoSAT's `8 conflicts`.
fn figure_in(line: &str) -> Option<(&str, &str)> {
    match line.split_once(':') {
        Some((name, rest)) => Some((name.trim(), rest.split_whitespace().next()?)),
        None => line.split_once(' ').map(|(number, name)| (name, number)),
    }
}

fn version_in(line: &str) -> Option<String> {
    let (_, rest) =
        ["version", "lp/mip solver", "running highs"].iter().find_map(|lead| line.split_once(lead))?;
    let word = rest.trim_start_matches(':').split_whitespace().next()?;
    (word.len() <= 32 && word.contains(|letter: char| letter.is_ascii_digit())).then(|| word.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_solvers_layout_is_read() {
        let cases = [
            (
                "c Version 1.7.4\nc  level conflicts glue\nc conflicts:   8  37914.69 per second\n\
                 c decisions: 7 3.3 per second\nc learned: 7 87.50 % per conflict\nc propagations: 98 0.46 M\n",
                [Some(8), Some(7), Some(98)],
                Some("1.7.4"),
            ),
            (
                "| Conflicts | ORIGINAL |\nconflicts    : 6 (2561 /sec)\ndecisions  : 5 (0.00 % random)\n\
                 propagations : 90 (38412 /sec)\nconflict literals : 11 (0.00 % deleted)\n",
                [Some(6), Some(5), Some(90)],
                None,
            ),
            (
                "c PicoSAT SAT Solver Version 965\nc 7 conflicts\nc 0 decisions\n",
                [Some(7), Some(0), None],
                Some("965"),
            ),
            (
                "c CryptoMiniSat version 5.11.4\nc CMS compiled with gcc version 12.2.0\nc propagations : 67\n\
                 c conflicts : 2\nc propagations : 120K\nc decisions/conflicts : 1.38\nc conflicts : 8\n",
                [Some(8), None, None],
                Some("5.11.4"),
            ),
            (
                "c Choices : 16\nc Conflicts : 11 (Analyzed: 10)\nc   Conflict : 10\n",
                [Some(11), Some(16), None],
                None,
            ),
            ("c --- [ statistics ] ---\nc lucky: 1\nc propagations: 4\n", [Some(0), Some(0), Some(4)], None),
            ("s SATISFIABLE\nv 1 -2 0\n", [None; 3], None),
        ];
        for (output, figures, version) in cases {
            let (stats, read_version) = read(output.as_bytes());
            assert_eq!(
                ([stats.conflicts, stats.decisions, stats.propagations], read_version.as_deref()),
                (figures, version)
            );
        }
    }
}
