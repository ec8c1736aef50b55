//! The constants by which `auto` chooses among methods and shares the time between them.
//!
//! A unit of work is about a microsecond, but is counted rather than timed.

use std::time::Duration;

// Boards.

/// From this many open rows, local search takes long to give up, and a formula is large.
pub(super) const LARGE: u32 = 128;
/// Beyond this many, looking at every line costs more than local search does.
pub(super) const VAST: u32 = 100_000;
/// With more open rows than this, local search finds the first solutions sooner than any listing.
pub(super) const SAMPLED_ROWS: u32 = 40;
/// With more choices than this for each required line, solutions abound, and a greedy start nearly finds one.
pub(super) const ROOMY: usize = 30;

/// The stages before a search for the most queens. In each, the relaxation takes the second number of sweeps,
/// and then swaps go on until they have passed over the open squares the first number of times with no gain,
pub(super) const PACKING_STAGES: [(u64, u32); 3] = [(16, 0), (64, 64), (1024, 256)];
/// or have looked at this many.
pub(super) const SWAP_PATIENCE: u64 = 1 << 24;

// The portfolio.

/// Most problems fall to the first member sooner than this, and never pay for the others.
pub(super) const HEAD_START: Duration = Duration::from_millis(3);
/// The same for a member that runs beside the turns,
pub(super) const BACKGROUND_HEAD_START: Duration = Duration::from_millis(100);
/// which rests this many times as long as it works.
pub(super) const BACKGROUND_REST: u32 = 15;
/// The least and the most work of one turn. Turns grow, since each switch empties the caches.
pub(super) const TURN: std::ops::RangeInclusive<u64> = 2_000..=50_000;
/// Once no complete solver is left, a heuristic goes on for at least this much work without a gain.
pub(super) const LAST_CHANCE: u64 = 2_000_000;
/// A better bound is a gain if it closes one part in so many of the gap.
pub(super) const WORTHY_RISE: u64 = 10;
/// Listed values of a model that a worker may copy at once. Past them, the wait grows with their square.
pub(super) const CHEAP_COPY_VALUES: u64 = 200_000;
/// A SAT solver has the engine's share of the work if its formula has so many clauses for each mention of a variable in
/// the model as it was written, and the second number besides, which are few enough to be quick on any model.
pub(super) const BLOAT: (f64, f64) = (2.5, 60_000.0);
/// The least and the most weight of its work, which grows with the formula. The least gives it one of two threads.
pub(super) const SAT_WEIGHT: (f64, f64) = (0.25, 8.0);
/// With no objective it has no sum to tighten, and does well even on a large formula.
pub(super) const SAT_WEIGHT_WITHOUT_OBJECTIVE: f64 = 0.5;
/// A model of Booleans whose constraints mention more variables than this gets one SAT solver only.
pub(super) const SECOND_FORMULA_MENTIONS: u64 = 500_000;

// Neighbourhoods.

/// The least and the most work of searching one. It grows while the best solution stands.
pub(super) const NEIGHBOURHOOD_WORK: (u64, u64) = (1_500, 200_000);
/// After so many with no gain, some lead to a solution that is only as good.
pub(super) const STALLED: u32 = 20;

// Optimising with a SAT solver.

/// The conflicts for a question that is only a guess,
pub(super) const PROBE_CONFLICTS: u32 = 1_000;
/// and the most for any, so that news from other members is soon heard.
pub(super) const MOST_CONFLICTS: u32 = 32_000;
/// What a conflict usually takes.
pub(super) const WORK_PER_CONFLICT: u64 = 30;
/// For trying to drop one literal of a core.
pub(super) const SHRINK_CONFLICTS: u32 = 100;
/// An objective with fewer addends has no use for cores, and its bound is raised by probes.
pub(super) const CORE_ADDENDS: usize = 3;
/// A strategy that has gained nothing for this much work, or for as much as all its gains took, loses time,
pub(super) const PATIENCE: u64 = 30_000;
/// until its work counts this many times.
pub(super) const MOST_HANDICAP: u64 = 16;
/// Cores lead once they have closed this many times as much of the gap as is left.
pub(super) const CORES_LEAD: i64 = 4;
/// A stronger formula is worth loading once the solver has done one unit of work for so many of its clauses.
pub(super) const CLAUSES_PER_WORK: u64 = 2;
