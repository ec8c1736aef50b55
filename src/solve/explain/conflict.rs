//! Shrinks an unsolvable set of parts until each one is needed.

use super::oracle::Oracle;
use crate::error::Result;

/// `members` is sorted and unsolvable before, after and, should this be stopped, in between.
///
/// It tries to drop a run of parts, which grows while that works and shrinks when it does not.
/// Progress is reported as `step`.
pub(super) fn shrink(
    oracle: &Oracle<'_>,
    members: &mut Vec<usize>,
    step: &'static str,
    so_far: &dyn Fn(&[usize]),
) -> Result<()> {
    if let Some(core) = oracle.plain_core(members) {
        *members = core;
        so_far(members);
    }
    let total = members.len() as u64;
    // Those from `undecided` on are needed. Starting at the end keeps pins rather than other parts.
    let mut undecided = members.len();
    let mut run = 1;
    while undecided > 0 {
        oracle.options.control.report(step, total - undecided as u64, total);
        let dropped = undecided.saturating_sub(run)..undecided;
        let rest = [&members[..dropped.start], &members[dropped.end..]].concat();
        if !oracle.is_solvable(&rest)? {
            *members = rest;
            so_far(members);
            undecided = dropped.start;
            run *= 2;
        } else if dropped.len() == 1 {
            undecided -= 1;
            run = 1;
        } else {
            run = dropped.len() / 2;
        }
    }
    Ok(())
}
