//! Any other program that reads one of the export formats.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};

use itertools::Itertools;

use super::Reply;
use super::answer::{Claim, Verdict, advised, answer_in, refuse_parse_failure};
use crate::check::{Dimacs, Evidence, check_model};
use crate::compile::Compiled;
use crate::control::Control;
use crate::encode::Encoding;
use crate::error::{Error, ErrorKind, Result};
use crate::format::export::{Export, Format};
use crate::lower::{Program, require_exportable};
use crate::model::{Array, Assignment, Domain, Model};
use crate::{os, text};

const ANSWER: &str = "{answer}";
const OLD_WCNF: &str = "{old-wcnf}";
const PROOF: &str = "{proof}";

/// A command line for a solver that is not embedded. It is run without a shell.
///
/// One of `{cnf}`, `{lp}`, `{mps}`, `{opb}`, `{wcnf}` and `{old-wcnf}` stands for the exported file. The answer is
/// read from the file that `{answer}` stands for, or else from standard output. With `{proof}`, "no
/// solution" counts only if the DRAT or LRAT proof in that file passes its check.
///
/// ```
/// let kissat: queenc::backend::OutsideSolver = "kissat -q {cnf}".parse()?;
/// let cbc: queenc::backend::OutsideSolver = "cbc {lp} solve solution {answer}".parse()?;
/// # Ok::<(), queenc::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct OutsideSolver {
    words: Vec<String>,
    pub(crate) format: Format,
}

impl std::str::FromStr for OutsideSolver {
    type Err = Error;

    fn from_str(command: &str) -> Result<Self> {
        let words = shell_words::split(command)
            .map_err(|cause| Error::input(format!("cannot read the command `{command}`: {cause}")))?;
        let named = |format: &Format| {
            words.iter().skip(1).any(|word| word.replace(OLD_WCNF, "{wcnf}").contains(&placeholder(*format)))
        };
        match Format::ALL.iter().copied().filter(named).exactly_one().ok() {
            Some(format) if format != Format::Dimacs && command.contains(PROOF) => Err(Error::input(
                format!("the command `{command}` has {PROOF}, which only goes with {{cnf}}"),
            )),
            Some(format) => Ok(Self { words, format }),
            None => Err(Error::input(format!(
                "the command `{command}` must be a program, then arguments with exactly one of {}",
                Format::ALL.iter().copied().map(placeholder).join(", ")
            ))),
        }
    }
}

impl std::fmt::Display for OutsideSolver {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let quoted = |word: &String| {
            let is_bare = !word.is_empty()
                && !word.contains(|letter: char| letter.is_whitespace() || "'\"\\#".contains(letter));
            if is_bare { word.clone() } else { shell_words::quote(word).into_owned() }
        };
        f.write_str(&self.words.iter().map(quoted).join(" "))
    }
}

fn placeholder(format: Format) -> String {
    format!("{{{}}}", format.extension())
}

impl OutsideSolver {
    /// The program's name, without its folder.
    pub(crate) fn name(&self) -> &str {
        Path::new(&self.words[0]).file_name().and_then(|name| name.to_str()).unwrap_or(&self.words[0])
    }

    pub(crate) fn gives_proofs(&self) -> bool {
        self.words.iter().any(|word| word.contains(PROOF))
    }

    /// What its "no solution" rests on.
    pub(crate) fn evidence(&self) -> Evidence {
        if self.gives_proofs() { Evidence::Proof } else { Evidence::Claimed }
    }

    /// Refuses a program that is not there to run.
    pub(crate) fn require_present(&self) -> Result<()> {
        let program = Path::new(&self.words[0]);
        let on_path = std::env::var_os("PATH")
            .is_some_and(|path| std::env::split_paths(&path).any(|folder| folder.join(program).is_file()));
        if on_path || program.is_file() || cfg!(windows) {
            return Ok(());
        }
        Err(Error::input(format!("cannot run `{}`: no such program was found", program.display())))
    }

    /// Exports `model`, which is that of `compiled` or extends it, and runs the program on it.
    pub(crate) fn solve(
        &self,
        compiled: &Compiled<'_>,
        model: &Model,
        encoding: Encoding,
        control: &Control,
    ) -> Result<Reply> {
        let check = |formula: &Path, proof: &Path| {
            let formula = Dimacs::read(formula)?;
            formula
                .check_proof(BufReader::new(File::open(proof)?), control)
                .map_err(Error::of_a_solvers_proof)
        };
        Ok(self.solve_with_proof(compiled, model, encoding, control, check)?.0)
    }

    /// [`Self::solve`], with what `take` makes of the formula's file and the proof's, if there is a proof.
    pub(crate) fn solve_with_proof<T>(
        &self,
        compiled: &Compiled<'_>,
        model: &Model,
        encoding: Encoding,
        control: &Control,
        take: impl FnOnce(&Path, &Path) -> Result<T>,
    ) -> Result<(Reply, Option<T>)> {
        if self.format.names_columns() {
            require_exportable(&Program::new(model)?)?;
        }
        let folder = os::Scratch::folder()?;
        let mut input = folder.create(&format!("problem.{}", self.format.extension()))?;
        // Every solver reads the short header of OPB, and only some the long one.
        let export = Export::new(self.format).encoding(encoding).short_header(true).control(control.clone());
        let export = export.old_wcnf(self.words.iter().any(|word| word.contains(OLD_WCNF)));
        let (size, manifest) = export.write_model(compiled, model, &mut input)?;
        let run = self.run(&folder, &input.path, control)?;
        let (name, status) = (self.name(), run.status);

        let understood = || {
            let code = status.code().ok_or_else(|| Error::solver("it crashed"))?;
            let claim =
                Claim::parse(&answer_in(BufReader::new(run.answer()?), self.format, size)?, self.format)?;
            // These are the statuses of success, and of the competitions' three verdicts.
            let has_failed = !matches!((claim.solver, code), (_, 0 | 10 | 20 | 30) | ("lp_solve", 2));
            match claim.verdict {
                Verdict::Infeasible | Verdict::Optimal if has_failed => {
                    return Err(Error::solver("it failed, so its claim counts for nothing"));
                }
                Verdict::Unknown => {
                    let printed = run.last_lines().join("\n");
                    refuse_parse_failure(&printed, self.format)?;
                    // A time-out has a status of its own in some solvers, but is never called an error.
                    if has_failed && printed.to_ascii_lowercase().contains("error") {
                        return Err(advised(Error::solver("it failed"), self.format));
                    }
                }
                _ => {}
            }
            let found =
                claim.solution(&manifest, BufReader::new(File::open(&input.path)?), control, |arrays| {
                    let mut found = assignment(arrays);
                    manifest.shuffle(&mut found.booleans);
                    // The caller checks against the problem, which lacks what a search has added.
                    if claim.lost_digits().is_some() {
                        check_model(model, found.clone())?;
                    }
                    Ok((model.objective().map(|goal| goal.constant + found.sum(&goal.terms) as i64), found))
                })?;
            Ok(match (claim.verdict, found) {
                (Verdict::Infeasible, _) => Reply::Infeasible,
                (_, Some((found, Some(doubt)))) => Reply::GaveUp(doubt.reason, Some(found)),
                (Verdict::Optimal, Some((best, _))) => Reply::Solved(best),
                (Verdict::Feasible, Some((found, _))) if model.objective().is_none() => Reply::Solved(found),
                (_, found) => Reply::GaveUp(
                    format!("`{name}` ({status}) gave no verdict{}", run.last_words()),
                    found.map(|(found, _)| found),
                ),
            })
        };
        let reply = understood().map_err(|fault: Error| match fault.kind() {
            ErrorKind::Stopped => fault,
            ErrorKind::TooLarge => fault.within(format!("`{name}` gave no usable answer")),
            _ => Error::solver(format!(
                "`{name}` ({status}) gave no usable answer: {fault}{}",
                run.last_words()
            )),
        })?;
        let proof =
            (self.gives_proofs() && matches!(reply, Reply::Infeasible)).then(|| match run.proof.exists() {
                true => take(&input.path, &run.proof).map_err(|fault| fault.within(format!("`{name}`"))),
                false => Err(Error::solver(format!("`{name}` found no solution, but wrote no proof"))),
            });
        Ok((reply, proof.transpose()?))
    }

    fn run(&self, folder: &os::Scratch, input: &Path, control: &Control) -> Result<Run> {
        let (saved, proof) = (folder.path().join("answer"), folder.path().join("proof"));
        let filled = |word: &String| {
            word.replace(OLD_WCNF, "{wcnf}")
                .replace(&placeholder(self.format), &input.to_string_lossy())
                .replace(ANSWER, &saved.to_string_lossy())
                .replace(PROOF, &proof.to_string_lossy())
        };
        let (stdout, stderr) = (folder.create("stdout")?, folder.create("stderr")?);
        let mut command = Command::new(&self.words[0]);
        command.args(self.words[1..].iter().map(filled));
        command.stdin(Stdio::null()).stdout(stdout.file).stderr(stderr.file);
        let mut child = os::spawn_group(&mut command)
            .map_err(|cause| Error::input(format!("cannot run `{}`: {cause}", self.words[0])))?;
        let status = child.wait(control)?.ok_or_else(Error::stopped)?;
        super::statistics::report(&stdout.path, control);
        Ok(Run { status, saved, proof, stdout: stdout.path, stderr: stderr.path })
    }
}

/// The files that a solver has left.
struct Run {
    status: ExitStatus,
    saved: PathBuf,
    proof: PathBuf,
    stdout: PathBuf,
    stderr: PathBuf,
}

impl Run {
    fn answer(&self) -> io::Result<File> {
        let has_saved = end_of(&self.saved).is_ok_and(|end| !end.trim().is_empty());
        File::open(if has_saved { &self.saved } else { &self.stdout })
    }

    /// What the solver printed last, on standard output and on standard error.
    fn last_lines(&self) -> Vec<String> {
        let ends = [&self.stdout, &self.stderr].map(|path| text::plain(end_of(path).unwrap_or_default()));
        let lines = ends.iter().flat_map(|end| end.lines().filter(|line| !line.trim().is_empty()).tail(4));
        lines.map(str::to_owned).collect()
    }

    /// The end of a message, which quotes them.
    fn last_words(&self) -> String {
        let printable =
            |line: &String| line.chars().filter(|letter| !letter.is_control()).take(200).collect::<String>();
        match self.last_lines().iter().map(printable).join("\n  ") {
            lines if lines.is_empty() => "; it printed nothing".to_owned(),
            lines => format!("; its last lines were:\n  {lines}"),
        }
    }
}

fn end_of(path: &Path) -> io::Result<String> {
    const BYTES: u64 = 16 << 10;
    let (mut file, mut end) = (File::open(path)?, Vec::new());
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(BYTES)))?;
    file.take(BYTES).read_to_end(&mut end)?;
    Ok(String::from_utf8_lossy(&end).into_owned())
}

fn assignment(arrays: Vec<Array>) -> Assignment {
    let mut assignment = Assignment::default();
    for array in arrays {
        match array.domain {
            Domain::Boolean => assignment.booleans.extend(array.values.iter().map(|&value| value == 1)),
            Domain::Integer { .. } => assignment.integers.extend(array.values),
        }
    }
    assignment
}
