//! An optimum under assumed bounds, made a true one where its own value bounds all that could beat it.

use super::Options;
use crate::check::{Answer, Outcome};
use crate::compile::Subject;
use crate::error::Result;
use crate::flatzinc::Better;

/// What `answer` is worth without the bounds that `subject` assumed. `solve` searches what they left out.
pub(super) fn settled(
    subject: Subject<'_>,
    answer: Answer,
    options: &Options,
    solve: impl Fn(Subject<'_>, &Options) -> Result<Answer>,
) -> Result<Answer> {
    let better = match (subject, &answer.outcome) {
        (Subject::FlatZinc(model), Outcome::Optimal(best))
            if options.shard.is_none() && !options.lex_first =>
        {
            best.objective().map(|objective| model.better_than(objective))
        }
        _ => None,
    };
    match better {
        Some(Better::Searched) => Ok(answer),
        Some(Better::Among(rest)) => {
            let further = solve((&rest).into(), options)?;
            Ok(match further.outcome {
                Outcome::Infeasible => answer,
                Outcome::Unknown(None) => {
                    Answer { outcome: Outcome::Unknown(answer.solution().cloned()), bound: None, ..further }
                }
                _ => further,
            })
        }
        _ => Ok(answer.despite(subject.assumption())),
    }
}
