//! The choice of the entering variable: the bound-flipping ratio test, with Harris's tolerance.

/// A reduced cost may have the wrong sign by this much.
pub(crate) const DUAL_TOLERANCE: f64 = 1e-9;
/// An earlier group gives the pivot if the last has none above this part of the best.
const STABLE: f64 = 0.1;
/// More breakpoints than this are sorted, and then this many at a time are searched.
const WINDOW: usize = 32;

/// A nonbasic variable whose reduced cost falls to zero as the dual step grows.
#[derive(Clone, Copy)]
pub(crate) struct Breakpoint {
    pub variable: u32,
    /// The size of its entry in the pivot row.
    pub rate: f64,
    /// The step at which its reduced cost is zero, and that at which it is past the tolerance.
    pub step: f64,
    pub limit: f64,
    /// How much of the leaving variable's infeasibility its flip makes good.
    pub relief: f64,
}

/// Leaves the breakpoints to flip, and gives the one that enters. `None` if all flips together leave some infeasibility.
pub(crate) fn choose(
    points: &mut Vec<Breakpoint>,
    infeasibility: f64,
    ticks: &mut u64,
) -> Option<Breakpoint> {
    // Most lie far beyond the step, so a few wide strides leave them out first.
    let (mut near, mut relief) = (0, 0.0);
    let mut reach = least_limit(points);
    while relief < infeasibility {
        if near == points.len() {
            return None;
        }
        *ticks += 2 * (points.len() - near) as u64;
        let (count, more, next) = gather(&mut points[near..], 4.0 * reach.max(DUAL_TOLERANCE));
        (near, relief, reach) = (near + count, relief + more, next);
    }
    points.truncate(near);
    if near > WINDOW {
        points.sort_unstable_by(|a, b| a.step.total_cmp(&b.step));
        *ticks += 20 * near as u64;
    }
    // Each group holds those that can enter without pushing a later one past the tolerance.
    let (mut passed, mut relief, mut reach) = (0, 0.0, least_limit(points));
    let (mut chosen, mut greatest) = (None, 0.0f64);
    while relief < infeasibility && passed < near {
        let rest = &mut points[passed..];
        let within = (rest.iter().take_while(|point| point.step <= reach).count() + WINDOW).min(rest.len());
        let (count, more, next) = gather(&mut rest[..within], reach);
        let best = *rest[..count].iter().max_by(|a, b| a.rate.total_cmp(&b.rate))?;
        greatest = greatest.max(best.rate);
        if best.rate >= STABLE * greatest.min(1.0) {
            chosen = Some((passed, best));
        }
        (passed, relief, reach) = (passed + count, relief + more, next);
        *ticks += 10 + 2 * within as u64;
    }
    let (flipped, entering) = chosen?;
    points.truncate(flipped);
    Some(entering)
}

fn least_limit(points: &[Breakpoint]) -> f64 {
    points.iter().fold(f64::INFINITY, |least, point| if point.limit < least { point.limit } else { least })
}

/// Moves those within `reach` to the front, in order. Gives their number, their relief, and the least limit of the others.
fn gather(points: &mut [Breakpoint], reach: f64) -> (usize, f64, f64) {
    let (mut count, mut relief, mut next) = (0, 0.0, f64::INFINITY);
    for at in 0..points.len() {
        let Breakpoint { step, limit, relief: own, .. } = points[at];
        if step > reach {
            next = if limit < next { limit } else { next };
        } else {
            points.swap(count, at);
            (count, relief) = (count + 1, relief + own);
        }
    }
    (count, relief, next)
}
