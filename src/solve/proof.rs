//! "No solution" and "optimal", backed by a checked DRAT proof.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};

use super::method::Method;
use super::plan::Prover;
use super::scheduler::{self, Entrant};
use super::{Options, formula, sat, search_proof, unknown_if_stopped};
use crate::backend::{Reply, SatBackend, Setup, Verdict};
use crate::check::{Answer, Deletions, Evidence, Outcome, check_proof};
use crate::compile::{Compiled, Recipe, Subject};
use crate::control::Control;
use crate::encode::{Clauses, Formula};
use crate::error::{Error, ErrorKind, Result};
use crate::format::export::write_clauses;
use crate::lower::{Cost, Destination, Lowering};
use crate::model::Model;
use crate::os::ScratchFile;
use crate::search::Run;

/// Like [`solve`](crate::solve), but "infeasible" and "optimal" come with a DRAT proof.
///
/// The proof refutes a DIMACS formula: the problem, or the problem with an objective one better than
/// the optimum. Both are written only once an independent checker has accepted them, and then the
/// answer's evidence is [`Evidence::Proof`]. The solver must be `Auto` or an embedded SAT solver.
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
    let (options, prover) = &options.started_for_proof(subject)?;
    unknown_if_stopped(prove(prover, subject, options, &mut formula, &mut proof), options)
}

fn prove(
    &Prover { backend, may_search }: &Prover,
    subject: Subject<'_>,
    options: &Options,
    formula_out: &mut dyn Write,
    proof_out: &mut dyn Write,
) -> Result<Answer> {
    let optimal = subject.has_objective().then(|| super::dispatch(subject, options)).transpose()?;
    let best = match optimal {
        Some(answer @ Answer { outcome: Outcome::Unknown(_), .. }) => return Ok(answer),
        optimal => optimal.and_then(|answer| answer.solution().cloned()),
    };
    // Symmetries are left unbroken and a model unsimplified, so that the proof does not rest on either.
    let presolve = options.presolve && matches!(subject, Subject::Board(_));
    let compiled = Compiled::new(
        subject,
        Recipe { break_symmetry: false, presolve, ..options.recipe() },
        &options.control,
    )?;
    let optimum = best.as_ref().and_then(|best| best.objective());
    let (clauses, lowering) = clauses_beating(backend, &compiled, optimum, options)?;

    let model = (may_search && compiled.contradiction.is_none()).then(|| compiled.model());
    match (checked_proof(backend, model, &clauses, options), best) {
        (Err(error), best) if error.is_stop() => Ok(options.stopped(Outcome::Unknown(best))),
        // A full disk costs the proof, but not the verdict.
        (Err(error), best) if matches!(error.kind(), ErrorKind::Io(_)) => {
            Err(error.with_partial_result(match best {
                Some(best) => options.says(Outcome::Optimal(best)),
                None => unknown_if_stopped(super::dispatch(subject, options), options)?,
            }))
        }
        (Err(error), _) => Err(error),
        (Ok((Attempt::Model(_), _)), Some(_)) => {
            Err(Error::solver("the optimum was beaten while its proof was sought"))
        }
        (Ok((Attempt::Model(values), method)), None) => formula::judge(
            &compiled,
            Reply::Solved(lowering.decode(&values)),
            &Options { method, ..options.clone() },
        ),
        (Ok((Attempt::Proof(mut proof), method)), best) => {
            let bound = optimum
                .map(|optimum| format!(", with an objective better than {optimum}"))
                .unwrap_or_default();
            let mut answer = Answer::new(
                best.map_or(Outcome::Infeasible, Outcome::Optimal),
                method.name(),
                Evidence::Proof,
            );
            if let (Subject::Board(problem), Some(contradiction)) = (subject, &compiled.contradiction) {
                answer = answer.because(contradiction.describe(problem));
            }
            let written = write_clauses(&clauses, &format!("{}{bound}", subject.summary()), formula_out)
                .and_then(|()| Ok(io::copy(&mut proof, proof_out).and_then(|_| proof_out.flush())?));
            match written {
                Ok(()) => Ok(answer),
                Err(error) => Err(error.with_partial_result(answer)),
            }
        }
    }
}

/// How the search for a refutation ends.
enum Attempt {
    Proof(File),
    Model(Vec<bool>),
}

/// By the SAT solver, or by backtracking over the `model` of the clauses if that is given and is faster.
fn checked_proof(
    backend: &SatBackend,
    model: Option<&Model>,
    clauses: &Clauses,
    options: &Options,
) -> Result<(Attempt, Method)> {
    let sat = |control: &Control| Ok((by_sat(backend, clauses, control)?, options.method.clone()));
    let search = model.map(|model| {
        move |control: &Control| {
            Ok((
                by_search(model, clauses, &Run { control: control.clone(), ..options.run() })?,
                Method::Backtrack,
            ))
        }
    });
    let entrants = search.iter().map(|search| ("backtrack", search as _)).chain([(backend.name, &sat as _)]);
    let (mut attempt, method) =
        scheduler::race(entrants.collect::<Vec<Entrant<'_, _>>>(), options.run().threads, &options.control)?;
    if let Attempt::Proof(proof) = &mut attempt {
        let deletions =
            if matches!(method, Method::Backtrack) { Deletions::Final } else { Deletions::KeepUnits };
        proof.rewind()?;
        check_proof(
            clauses.variables,
            &clauses.clauses,
            BufReader::new(&*proof),
            deletions,
            &options.control,
        )?;
        proof.rewind()?;
    }
    Ok((attempt, method))
}

fn by_search(model: &Model, clauses: &Clauses, run: &Run) -> Result<Attempt> {
    let mut proof = ScratchFile::unnamed()?;
    let Some(on) = search_proof::refute(model, run, &mut proof)? else {
        return Ok(Attempt::Proof(proof.file));
    };
    Ok(Attempt::Model((0..clauses.variables).map(|variable| on.binary_search(&variable).is_ok()).collect()))
}

fn by_sat(backend: &SatBackend, clauses: &Clauses, control: &Control) -> Result<Attempt> {
    let mut proof = ScratchFile::unnamed()?;
    let setup = Setup { proof: Some(proof.try_clone()?), ..Setup::over(clauses.variables) };
    let mut solver = (backend.start)(setup, control)?;
    clauses.clauses.iter().try_for_each(|clause| solver.add(clause))?;
    let verdict = solver.solve(&[], None)?;
    solver.finish_proof()?;
    if let Verdict::Satisfiable(model) = verdict {
        return Ok(Attempt::Model(model));
    }
    end_with_empty_clause(&mut proof)?;
    Ok(Attempt::Proof(proof.file))
}

fn clauses_beating(
    backend: &SatBackend,
    compiled: &Compiled<'_>,
    optimum: Option<i64>,
    options: &Options,
) -> Result<(Clauses, Lowering)> {
    let model = compiled.model();
    // Not tuned for the solver, so that the formula is the one that an export has.
    let cnf = sat::fitting(backend, Destination::File, model, options.encoding, &options.control)?;
    crate::limits::require_memory(200 * cnf.size.clauses, "checking a proof")?;
    let mut clauses = Clauses::over(cnf.layout.variables());
    let mut lowering = cnf.write(&mut clauses, &options.control)?;
    if let Some((objective, optimum)) = model.objective().zip(optimum) {
        Cost::new(Some(objective), &lowering)?.require_at_most(
            &mut lowering,
            &mut clauses,
            objective.sign() * optimum - 1,
            None,
        )?;
    }
    // The checker rate crashes on an empty clause in the formula, so two units stand in for it.
    if clauses.clauses.extract_if(.., |clause| clause.is_empty()).count() > 0 {
        let falsehood = clauses.fresh();
        clauses.clauses.extend([vec![falsehood], vec![!falsehood]]);
    }
    Ok((clauses, lowering))
}

/// A solver may leave that clause out when it meets the contradiction while loading the formula.
fn end_with_empty_clause(proof: &mut ScratchFile) -> io::Result<()> {
    let mut tail = Vec::new();
    proof.file.seek(SeekFrom::Start(proof.file.metadata()?.len().saturating_sub(3)))?;
    proof.file.read_to_end(&mut tail)?;
    if tail.strip_prefix(b"\n").unwrap_or(&tail) == b"0\n" { Ok(()) } else { proof.write_all(b"0\n") }
}
