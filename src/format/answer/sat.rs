//! The output of SAT, MaxSAT and pseudo-Boolean solvers, and MiniSat's result file.

use super::{Claim, Values, Verdict, cut_short};
use crate::error::{Error, Result};
use crate::format::export::Format;

pub(super) fn read(text: &str, format: Format) -> Option<Result<Claim>> {
    let lines = || text.lines().map(str::trim);
    let mut verdicts = lines().filter_map(verdict);
    let stated = verdicts.next();
    if verdicts.any(|other| Some(other) != stated) {
        return Some(Err(Error::input("it gives more than one verdict")));
    }
    let is_result_file = lines().next() == Some("SAT");
    let values = match models(text, format, is_result_file) {
        Ok(values) => values.map(Values::Literals),
        Err(error) => return Some(Err(error)),
    };
    let verdict = match (stated, &values) {
        (Some(Verdict::Infeasible), Some(_)) => {
            return Some(Err(Error::input("it claims there is no solution, yet gives values")));
        }
        (Some(verdict), _) => verdict,
        (None, Some(_)) => Verdict::Feasible,
        // CaDiCaL says so in a comment when it runs out of time.
        (None, None) => lines().any(|line| line == "c UNKNOWN").then_some(Verdict::Unknown)?,
    };
    let objective = lines().rev().find_map(|line| line.strip_prefix("o ")?.trim().parse().ok());
    Some(Ok(Claim {
        solver: if is_result_file { "minisat" } else { "an outside solver" },
        verdict,
        objective,
        values,
    }))
}

fn verdict(line: &str) -> Option<Verdict> {
    match line.strip_prefix("s ").unwrap_or(line).trim() {
        "SAT" | "SATISFIABLE" => Some(Verdict::Feasible),
        "UNSAT" | "UNSATISFIABLE" => Some(Verdict::Infeasible),
        "OPTIMUM FOUND" => Some(Verdict::Optimal),
        "UNKNOWN" | "INDETERMINATE" | "INDET" | "UNSUPPORTED" => Some(Verdict::Unknown),
        _ => None,
    }
}

/// The literals of the answer. An optimiser may print several, and the last is its best.
fn models(text: &str, format: Format, is_result_file: bool) -> Result<Option<Vec<i64>>> {
    let mut words: Option<Vec<&str>> = None;
    let mut is_closed = false;
    for line in text.lines().map(str::trim).skip(usize::from(is_result_file)) {
        let mut line_words = line.split_whitespace().peekable();
        if line_words.next_if(|&word| word == "v" || word == "V").is_none() && !is_result_file {
            is_closed |= format != Format::Dimacs && (line.starts_with("o ") || line.starts_with("c Answer"));
            continue;
        }
        if std::mem::take(&mut is_closed) {
            words = None;
        }
        words.get_or_insert_default().extend(line_words);
    }
    let Some(mut words) = words else { return Ok(None) };
    if let (Format::Wcnf, [bits]) = (format, &words[..])
        && bits.bytes().all(|bit| matches!(bit, b'0' | b'1'))
    {
        return Ok(Some(
            (1..)
                .zip(bits.bytes())
                .map(|(variable, bit)| if bit == b'1' { variable } else { -variable })
                .collect(),
        ));
    }
    if words.pop_if(|last| *last == "0").is_none() && format == Format::Dimacs {
        return Err(cut_short().within("its values do not end in 0"));
    }
    words.into_iter().map(literal).collect::<Result<_>>().map(Some)
}

fn literal(word: &str) -> Result<i64> {
    let (sign, variable) = word.strip_prefix(['-', '~']).map_or((1, word), |variable| (-1, variable));
    match variable.strip_prefix('x').unwrap_or(variable).parse::<u32>() {
        Ok(0) => Err(Error::input("it holds more than one answer; decode one at a time")),
        Ok(variable) => Ok(sign * i64::from(variable)),
        Err(_) => Err(Error::input(format!("`{:.40}` is not a literal", word.escape_debug().to_string()))),
    }
}
