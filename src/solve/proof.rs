//! "No solution" and "optimal", backed by a checked proof.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Seek, SeekFrom, Write};

use super::method::Method;
use super::plan::{Prover, Task};
use super::scheduler::{self, Entrant};
use super::{Options, sat, search_proof, unknown_if_stopped};
use crate::backend::{Reply, SatBackend, Setup, Verdict};
use crate::check::{Answer, Dimacs, Evidence, Outcome, ProofFormat};
use crate::compile::{Compiled, Recipe, Subject};
use crate::control::Control;
use crate::error::{Error, ErrorKind, Result};
use crate::format::export::{Export, Format};
use crate::lower::{Destination, Layout};
use crate::model::{Assignment, Model};
use crate::os::ScratchFile;
use crate::search::Run;

/// Like [`solve`](crate::solve), but "infeasible" and "optimal" come with a DRAT proof.
///
/// The proof refutes a DIMACS [`Export`]: the problem, or the problem with an objective one better than
/// the optimum. Both are written only once an independent checker has accepted them, and then the
/// answer's evidence is [`Evidence::Proof`]. The solver must be `Auto`, an embedded SAT solver, or an
/// outside one whose command has `{proof}`.
///
/// ```
/// use queenc::{Evidence, Options, Problem};
///
/// let (mut formula, mut proof) = (Vec::new(), Vec::new());
/// let corner = Problem::new(6)?.with_pins([(1, 1)])?;
/// let answer = queenc::solve_with_proof(&corner, &Options::new(), &mut formula, &mut proof)?;
/// assert_eq!(answer.evidence(), Evidence::Proof);
/// # Ok::<(), queenc::Error>(())
/// ```
pub fn solve_with_proof<'s>(
    subject: impl Into<Subject<'s>>,
    options: &Options,
    formula: impl Write,
    proof: impl Write,
) -> Result<Answer> {
    prove(subject, options, ProofFormat::Drat, formula, proof)
}

/// [`solve_with_proof`] in either format.
pub fn prove<'s>(
    subject: impl Into<Subject<'s>>,
    options: &Options,
    format: ProofFormat,
    mut formula: impl Write,
    mut proof: impl Write,
) -> Result<Answer> {
    if options.lex_first {
        return Err(Error::input("a proof cannot cover the lexicographic order; ask for one or the other"));
    }
    let subject = subject.into();
    if let Some(assumption) = subject.assumption() {
        return Err(Error::input(format!("a proof would prove nothing, since {assumption}; give it bounds")));
    }
    let (options, prover) = &match &options.method {
        Method::Outside(program) if program.gives_proofs() => (
            options.started(subject, Task::Solve)?,
            Prover { backend: SatBackend::DEFAULT, may_search: false },
        ),
        _ => options.started_for_proof(subject)?,
    };
    unknown_if_stopped(refute(prover, subject, options, format, [&mut formula, &mut proof]), options)
}

fn refute(
    prover: &Prover,
    subject: Subject<'_>,
    options: &Options,
    format: ProofFormat,
    [formula_out, proof_out]: [&mut dyn Write; 2],
) -> Result<Answer> {
    let optimal = subject.has_objective().then(|| super::dispatch(subject, options)).transpose()?;
    let best = match optimal {
        Some(answer @ Answer { outcome: Outcome::Unknown(_), .. }) => return Ok(answer),
        optimal => optimal.and_then(|answer| answer.solution().cloned()),
    };
    // Symmetries are left unbroken and a model unsimplified, so that the proof does not rest on either.
    let presolve = options.presolve && subject.front_end().presolves();
    let recipe = Recipe { break_symmetry: false, presolve, ..options.recipe() };
    let compiled = Compiled::new(subject, recipe, &options.control)?;
    let bound = bound_beating(compiled.model(), best.as_ref().and_then(|best| best.objective()));
    let export = Export::new(Format::Dimacs).encoding(options.encoding).control(options.control.clone());
    let export = bound.into_iter().fold(export, Export::bound);
    let (question, mut text) = (export.question(&compiled)?, Vec::new());
    let layout =
        sat::fitting(prover.backend, Destination::File, &question, options.encoding, &options.control)?
            .layout;
    export.write_model(&compiled, &question, &mut text)?;
    let formula = Dimacs::parse("the formula", String::from_utf8(text).map_err(Error::input)?)?;

    let attempt = match &options.method {
        Method::Outside(program) => program
            .solve_with_proof(&compiled, &question, options.encoding, &options.control, |_, proof| {
                Ok(File::open(proof)?)
            })
            .map(|(reply, proof)| {
                (proof.map_or(Attempt::Reply(reply), Attempt::Proof), options.method.clone())
            }),
        _ => {
            let model =
                (prover.may_search && compiled.ground.contradiction.is_none()).then(|| compiled.model());
            race(prover.backend, model, &formula, &layout, options)
        }
    };
    let checked = attempt.and_then(|(attempt, method)| match attempt {
        Attempt::Proof(proof) => {
            Ok((Attempt::Proof(checked(proof, &formula, format, &options.control)?), method))
        }
        reply => Ok((reply, method)),
    });
    match (checked, best) {
        (Err(error), best) if error.is_stop() => Ok(options.stopped(Outcome::Unknown(best))),
        // A full disk costs the proof, but not the verdict.
        (Err(error), best) if matches!(error.kind(), ErrorKind::Io(_)) => {
            Err(error.with_partial_result(match best {
                Some(best) => options.says(Outcome::Optimal(best)),
                None => unknown_if_stopped(super::dispatch(subject, options), options)?,
            }))
        }
        (Err(error), _) => Err(error),
        (Ok((Attempt::Reply(Reply::GaveUp(why, _)), _)), best) => {
            Ok(options.says(Outcome::Unknown(best)).because(why))
        }
        (Ok((Attempt::Reply(_), _)), Some(_)) => {
            Err(Error::solver("the optimum was beaten while its proof was sought"))
        }
        (Ok((Attempt::Reply(reply), method)), None) => {
            Options { method, ..options.clone() }.passes_on(&compiled, reply)
        }
        (Ok((Attempt::Proof(mut proof), method)), best) => {
            let answer = Answer::new(
                best.map_or(Outcome::Infeasible, Outcome::Optimal),
                method.name(),
                Evidence::Proof,
            );
            let answer = Answer { reason: compiled.ground.contradiction.clone(), ..answer };
            let written = formula_out.write_all(formula.text().as_bytes()).and_then(|()| formula_out.flush());
            match written.and_then(|()| io::copy(&mut proof, proof_out)).and_then(|_| proof_out.flush()) {
                Ok(()) => Ok(answer),
                Err(cause) => Err(Error::from(cause).with_partial_result(answer)),
            }
        }
    }
}

/// The objective that is one better than the `optimum`, or with none, one that every solution would reach.
fn bound_beating(model: &Model, optimum: Option<i64>) -> Option<i64> {
    let objective = model.objective()?;
    let (least, most) = model.variables.range(&objective.terms);
    let worst = objective.constant + if objective.maximize { least } else { most } as i64;
    Some(optimum.map_or(worst, |optimum| optimum - objective.sign()))
}

/// How the search for a refutation ends.
enum Attempt {
    Proof(File),
    Reply(Reply),
}

/// The proof in `format`, from its start, once it has passed its check.
fn checked(mut proof: File, formula: &Dimacs, format: ProofFormat, control: &Control) -> Result<File> {
    let mut lrat = (format == ProofFormat::Lrat).then(ScratchFile::unnamed).transpose()?.map(BufWriter::new);
    proof.rewind()?;
    let found = formula.elaborate(BufReader::new(&proof), lrat.as_mut().map(|lrat| lrat as _), control);
    let found = found.map_err(Error::of_a_solvers_proof)?;
    let mut proof = match lrat {
        Some(lrat) => lrat.into_inner().map_err(io::IntoInnerError::into_error)?.file,
        None if found == format => proof,
        None => return Err(Error::input("the solver wrote LRAT; end the proof's name in .lrat")),
    };
    proof.rewind()?;
    Ok(proof)
}

/// By the SAT solver, or by backtracking over the `model` of the formula if that is given and is faster.
fn race(
    backend: &SatBackend,
    model: Option<&Model>,
    formula: &Dimacs,
    layout: &Layout,
    options: &Options,
) -> Result<(Attempt, Method)> {
    let sat = |control: &Control| Ok((by_sat(backend, formula, layout, control)?, options.method.clone()));
    let search = model.map(|model| {
        move |control: &Control| {
            Ok((by_search(model, &Run { control: control.clone(), ..options.run() })?, Method::Backtrack))
        }
    });
    let entrants = search.iter().map(|search| ("backtrack", search as _)).chain([(backend.name, &sat as _)]);
    scheduler::race(entrants.collect::<Vec<Entrant<'_, _>>>(), options.run().threads, &options.control)
}

fn by_search(model: &Model, run: &Run) -> Result<Attempt> {
    let mut proof = ScratchFile::unnamed()?;
    Ok(match search_proof::refute(model, run, &mut proof)? {
        Some(on) => Attempt::Reply(Reply::Solved(Assignment::with_only(model, &on))),
        None => Attempt::Proof(proof.file),
    })
}

fn by_sat(backend: &SatBackend, formula: &Dimacs, layout: &Layout, control: &Control) -> Result<Attempt> {
    let mut proof = ScratchFile::unnamed()?;
    let setup = Setup { proof: Some(proof.try_clone()?), ..Setup::over(formula.variables()) };
    let mut solver = (backend.start)(setup, control)?;
    formula.clauses().try_for_each(|clause| solver.add(clause))?;
    let verdict = solver.solve(&[], None)?;
    solver.finish_proof()?;
    if let Verdict::Satisfiable(values) = verdict {
        return Ok(Attempt::Reply(Reply::Solved(layout.decode(values))));
    }
    end_with_empty_clause(&mut proof)?;
    Ok(Attempt::Proof(proof.file))
}

/// A solver may leave that clause out when it meets the contradiction while loading the formula.
fn end_with_empty_clause(proof: &mut ScratchFile) -> io::Result<()> {
    let mut tail = Vec::new();
    proof.file.seek(SeekFrom::Start(proof.file.metadata()?.len().saturating_sub(3)))?;
    proof.file.read_to_end(&mut tail)?;
    if tail.strip_prefix(b"\n").unwrap_or(&tail) == b"0\n" { Ok(()) } else { proof.write_all(b"0\n") }
}
