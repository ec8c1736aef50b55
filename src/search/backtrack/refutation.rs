//! A search that writes down why there is no solution, as clauses that unit propagation confirms.
//!
//! It is plain DPLL. Each dead end gives the clause "not all of these decisions", which makes the
//! clauses from deeper down redundant. So only those along one path are ever needed at once. It does
//! without the relaxation, whose refutations have no short form in clauses.

use super::cover::Cover;
use super::relaxation::exp2;
use super::state::{Mark, State, Status};
use crate::control::Control;
use crate::error::Result;

/// A line of a proof, about the clause "not all of these variables are true".
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Step<'s> {
    Derive(&'s [u32]),
    Delete(&'s [u32]),
}

/// Returns a solution, or else ends by deriving the empty clause.
pub(super) fn refute(
    cover: &Cover,
    control: &Control,
    write: &mut dyn FnMut(Step<'_>) -> Result<()>,
) -> Result<Option<Vec<u32>>> {
    debug_assert!(cover.capacities.iter().all(|&capacity| capacity == 1));
    let (mut state, mut lookahead) = (State::new(cover), Lookahead::new(cover));
    let mut decisions = Vec::new();
    // The variables that a clause rules out, each given the decisions that stood before it.
    let mut ruled_out = Vec::new();
    // For each decision, the state and the length of `ruled_out` before it.
    let mut levels: Vec<(Mark, usize)> = Vec::new();
    loop {
        control.proceed()?;
        match state.propagate() {
            Status::Solved => return Ok(Some(state.chosen().to_vec())),
            Status::Open(_) => {
                let variable = lookahead.decide(&state);
                levels.push((state.mark(), ruled_out.len()));
                decisions.push(variable);
                state.choose(variable);
            }
            Status::Failed => {
                write(Step::Derive(&decisions))?;
                let Some((mark, kept)) = levels.pop() else { return Ok(None) };
                for variable in ruled_out.drain(kept..) {
                    decisions.push(variable);
                    write(Step::Delete(&decisions))?;
                    decisions.pop();
                }
                let refuted = decisions.pop().expect("each level has a decision");
                state.undo(mark);
                state.exclude(refuted);
                ruled_out.push(refuted);
            }
        }
    }
}

/// Branches for few dead ends, since checking a clause costs more than choosing well does.
struct Lookahead<'a> {
    cover: &'a Cover,
    live: Vec<u32>,
    /// For each line, how much its live variables are worth to their required lines.
    worth: Vec<f32>,
    /// For each line, the work below its live variables.
    work: Vec<f32>,
}

impl<'a> Lookahead<'a> {
    fn new(cover: &'a Cover) -> Self {
        let by_line = vec![0.0; cover.members.len()];
        Self { cover, live: Vec::new(), worth: by_line.clone(), work: by_line }
    }

    /// A variable of the required line with the least work below it. That work falls steeply with the
    /// worth of the variables that a choice removes, and the last few of a line are worth the most.
    fn decide(&mut self, state: &State<'_>) -> u32 {
        const HALVINGS: f32 = 1.6;
        let Self { cover, live, worth, work } = self;
        let lines_of = |variable: u32| cover.lines.get(variable as usize).iter().map(|&line| line as usize);
        live.clear();
        live.extend(state.live());
        worth.fill(0.0);
        work.fill(0.0);
        for &variable in live.iter() {
            let required = lines_of(variable).take_while(|&line| line < cover.required);
            let own: f32 = required.map(|line| (state.size(line) as f32).powi(2).recip()).sum();
            lines_of(variable).for_each(|line| worth[line] += own);
        }
        for &variable in live.iter() {
            let below = exp2(-HALVINGS * lines_of(variable).map(|line| worth[line]).sum::<f32>());
            lines_of(variable).for_each(|line| work[line] += below);
        }
        let open = (0..cover.required).filter(|&line| state.size(line) > 0);
        let best = open.min_by(|&a, &b| work[a].total_cmp(&work[b]));
        best.and_then(|line| state.live_on(line).next()).expect("a required line is open")
    }
}
