//! The flag for each of the library's hints.

use std::fmt::Display;

use queenc::error::Hint;

/// A message of the library's, with the flag that answers it.
pub(super) fn advised(message: impl Display, hint: Option<&Hint>) -> String {
    let message = message.to_string();
    match hint.and_then(flag) {
        Some(flag) if message.contains('\n') => format!("{}\nhelp: use {flag}", message.trim_end()),
        Some(flag) => format!("{message} ({flag})"),
        None => message,
    }
}

fn flag(hint: &Hint) -> Option<String> {
    Some(match hint {
        Hint::CountFromZero => "--base 0".into(),
        Hint::ByColumn => "--by column".into(),
        Hint::XMeans => "--x-means queen or --x-means blocked".into(),
        Hint::FirstDiagonals => "--diagonals D".into(),
        Hint::AsPins => "--pins".into(),
        Hint::AsBlocked => "--blocks".into(),
        Hint::Partial => "--partial allows that".into(),
        Hint::Bound => "--bound K".into(),
        Hint::Shard => "--shard I/N".into(),
        Hint::Define(name) => format!("`-D {name}=...`"),
        Hint::Amo(name) => format!("--amo {name}"),
        Hint::Pb(name) => format!("--pb {name}"),
        Hint::Int(name) => format!("--int {name}"),
        Hint::Solver(name) => format!("--solver {name}"),
        _ => return None,
    })
}
