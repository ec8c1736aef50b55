//! What a report says of the machine and the embedded solvers.

use sysinfo::{CpuRefreshKind, System};

use crate::solve::Solver;

/// The crates that do not tell their versions. A test holds these against `Cargo.lock`.
const VARISAT: &str = "0.2.2";
const MICROLP: &str = "0.9.0";

pub(super) fn processor() -> Option<String> {
    let mut system = System::new().ok()?;
    system.refresh_cpu_list(CpuRefreshKind::nothing());
    let brand = Some(system.cpus().first()?.brand().trim()).filter(|brand| !brand.is_empty());
    Some(format!(
        "{}, {}",
        brand.unwrap_or(std::env::consts::ARCH),
        crate::wording::counted(system.cpus().len(), "logical core")
    ))
}

/// None for queenc's own methods, and for HiGHS, whose binding does not tell.
pub(super) fn version(solver: Solver) -> Option<String> {
    match solver {
        Solver::Cadical => {
            let solver: cadical::Solver = cadical::Solver::new();
            Some(solver.signature().trim_start_matches("cadical-").to_owned())
        }
        Solver::Varisat => Some(VARISAT.to_owned()),
        Solver::Microlp => Some(MICROLP.to_owned()),
        Solver::Highs => None,
        Solver::Auto
        | Solver::Construct
        | Solver::MinConflicts
        | Solver::Tabu
        | Solver::Backtrack
        | Solver::Lcg => None,
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn versions_are_those_that_are_linked() {
        for (name, version) in [("varisat", super::VARISAT), ("microlp", super::MICROLP)] {
            assert!(
                include_str!("../../Cargo.lock")
                    .contains(&format!("name = \"{name}\"\nversion = \"{version}\""))
            );
        }
    }
}
