//! The methods that need no formula.

pub(crate) mod backtrack;
pub(crate) mod construct;
pub(crate) mod count;
pub(crate) mod generate;
mod local;
pub(crate) mod min_conflicts;
pub(crate) mod moves;
pub(crate) mod packing;
mod shard;
pub(crate) mod tabu;

pub use shard::Shard;
pub use tabu::Settings as TabuSettings;

use crate::control::Control;

/// What every search is told.
#[derive(Debug, Clone)]
pub(crate) struct Run {
    /// At least 1.
    pub threads: usize,
    pub seed: u64,
    /// The piece of a complete search to do, or all of it.
    pub shard: Option<Shard>,
    pub control: Control,
}

impl Default for Run {
    fn default() -> Self {
        Self { threads: 1, seed: 0, shard: None, control: Control::new() }
    }
}
