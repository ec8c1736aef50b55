//! What `compare` needs to know about a run, besides its answer.

use super::engine::{self, Engine};
use super::sat::Counted;
use super::{Method, Options, Task, dispatch, formula, unknown_if_stopped};
use crate::backend::SatBackend;
use crate::check::{Answer, Outcome};
use crate::compile::{Compiled, Recipe, Subject};
use crate::encode::Size;
use crate::error::{Error, Result};
use crate::format::export::{Export, Format, require_bound};
use crate::limits;
use crate::lower::{Cnf, Cost};
use crate::simplify::Keep;

impl Options {
    /// The format of what the solver is given, if it is given a formula at all.
    pub(crate) fn formula_format(&self, is_optimising: bool) -> Option<Format> {
        let clauses = if is_optimising { Format::Wcnf } else { Format::Dimacs };
        match &self.method {
            Method::Outside(program) if program.format != Format::Dimacs => Some(program.format),
            Method::Outside(_) | Method::Sat(_) => Some(clauses),
            Method::Ilp(_) | Method::Missing(_) => Some(Format::Lp),
            Method::Auto | Method::Direct(_) | Method::Backtrack | Method::Lcg => None,
        }
    }

    /// Refuses a solver that cannot be asked for one bound on the objective.
    pub(crate) fn require_taking_bounds(&self) -> Result<()> {
        match self.method {
            Method::Auto | Method::Direct(_) | Method::Backtrack => Err(Error::input(format!(
                "`{}` cannot be asked for a bound; name a solver that takes a formula, or lcg",
                self.method.name()
            ))),
            _ => Ok(()),
        }
    }

    /// The model that an export with the same settings has.
    fn compile_as_exported<'s>(&self, subject: Subject<'s>) -> Result<Compiled<'s>> {
        Compiled::new(subject, Recipe { keep: Keep::Declared, ..self.recipe_for_one(subject) }, &self.control)
    }
}

/// Solves, or with a `bound` asks for that objective or better. `start` is called once the formula, if there is
/// one, has been compiled and shuffled.
pub(crate) fn solve(
    subject: Subject<'_>,
    options: &Options,
    bound: Option<i64>,
    start: impl FnOnce(),
) -> Result<Answer> {
    let options = &options.started(subject, Task::Solve)?;
    let is_compiled = bound.is_some() || options.formula_format(false).is_some();
    let compiled = is_compiled.then(|| options.compile_as_exported(subject)).transpose()?;
    start();
    let answer = match (&compiled, bound) {
        (Some(compiled), Some(bound)) => decide(compiled, bound, options),
        (Some(compiled), None) => formula::solve(compiled, options),
        (None, _) => dispatch(subject, options),
    };
    Ok(unknown_if_stopped(answer, options)?.despite(subject.assumption()))
}

fn decide(compiled: &Compiled<'_>, bound: i64, options: &Options) -> Result<Answer> {
    let (model, objective) =
        (Export::new(Format::Dimacs).bound(bound).question(compiled)?, compiled.model().objective());
    let reply = match options.method {
        Method::Sat(backend) => Counted::new(backend, compiled, &model, options)?
            .load_for_one(backend.start, options)?
            .solve(&[])?,
        Method::Lcg => {
            let mut engine = engine::start(compiled, options)?;
            engine.hold(objective.map(|objective| (objective, bound)))?;
            engine.solve(&[])?
        }
        _ => engine::solve_once(compiled, &model, options)?,
    };
    let answer = options.passes_on(compiled, reply)?;
    let Some(solution) = answer.solution() else { return Ok(answer) };
    require_bound(solution, Some(bound), objective.map(|objective| objective.maximize))?;
    Ok(options.says(Outcome::Solved(solution.clone())))
}

/// What a SAT solver holds while it optimises: the constraints, and one bound on the objective. The
/// bounds that it will be asked are not known yet, so this is the middle of the objective's range.
/// `exported` is the size of the file, which has the objective as it is.
pub(crate) fn size_with_objective(subject: Subject<'_>, options: &Options, exported: Size) -> Result<Size> {
    let compiled = options.compile_as_exported(subject)?;
    let model = compiled.model();
    let cnf = Cnf::new(model, options.tuned_encoding(), &options.control, |_| Ok(()))?;
    let mut size = Size { used: exported.used, ..Size::over(cnf.layout.variables()) };
    let mut lowering = cnf.write(&mut size, &options.control)?;
    if let Some(objective) = model.objective() {
        let cost = Cost::new(Some(objective), &lowering)?;
        let halfway = objective.cost()?.bounds(&model.variables)?.1.midpoint(cost.least(&lowering));
        cost.require_at_most(&mut lowering, &mut size, halfway, None)?;
    }
    Ok(Size { auxiliary: size.variables - (exported.variables - exported.auxiliary), ..size })
}

/// Refuses a formula for an embedded SAT solver that would not fit in `memory` bytes.
pub(crate) fn require_fit(subject: Subject<'_>, options: &Options, memory: u64) -> Result<()> {
    let backend = if let Method::Sat(backend) = options.method { backend } else { SatBackend::DEFAULT };
    let fits = |size| limits::require_within((backend.memory)(size)?, memory, "the solver");
    Cnf::new(options.compile_as_exported(subject)?.model(), options.encoding, &options.control, fits)
        .map(drop)
}
