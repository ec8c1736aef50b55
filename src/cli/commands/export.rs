//! `queenc export`

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use itertools::Itertools;
use queenc::format::Numbering;
use queenc::lang::Decimal;
use queenc::{Control, Encoding, Error, Format, Loaded, Result};

use crate::cli::args::{EncodingArgs, IfGiven, PresolveArgs, named, seconds};
use crate::cli::bad_input;
use crate::cli::destination::{Destination, is_stdout, unless_closed};
use crate::cli::problem::{PROBLEM_HELP, ProblemArgs};
use crate::cli::range::{self, Sweep};
use crate::cli::{Exit, note, session};
use crate::wording::counted;

/// Write a formula or an integer program for an outside solver
#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  queenc export 8 --pin b4 > queens.cnf
  queenc export 100 --amo product -o queens.cnf --map variables.csv
  queenc export 8 --maximize -o queens.lp
  queenc export peaceable -D n=6 -o armies.wcnf
  queenc export 4 --amo sequential --annotate=names
  queenc export 8..64:8 -o boards
  queenc export domination --sweep n=8..11 --bound 5 -o instances")]
pub(in crate::cli) struct Export {
    #[arg(help = format!("{PROBLEM_HELP}; or a range of sizes such as 8..64:8"), allow_negative_numbers = true)]
    problem: PathBuf,
    /// The format [default: from the extension of -o, else dimacs, or lp with --relax]
    #[arg(long, value_parser = named!(Format))]
    format: Option<Format>,
    /// The file to write, compressed if it ends in .gz, or the folder for a range or a sweep [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// A file for each value of a model's parameter: n=8..12, n=8..64:8 or n=8,10,16
    #[arg(long, value_name = "NAME=VALUES")]
    sweep: Option<Sweep>,
    /// Ask for an objective of K or better, in place of the best one
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    bound: Option<Decimal>,
    /// Write the LP relaxation, in which no variable has to be whole
    #[arg(long)]
    relax: bool,
    /// Name each constraint in a comment; with =names, also spell out each clause and auxiliary variable
    #[arg(long, value_name = "WHAT", value_parser = ["constraints", "names"])]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "constraints")]
    annotate: Option<String>,
    /// Write the shuffle that `compare` ran with this seed; like it, presolve, and break symmetries when optimising
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The order of the square variables
    #[arg(long, value_name = "ORDER", default_value = "row", value_parser = named!(Numbering))]
    numbering: Numbering,
    /// Also write a CSV of each variable's meaning
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    /// Keep one solution of each class under a model's declared symmetries
    #[arg(long)]
    break_symmetry: bool,
    /// Leave `#equal=` and `intsize=` out of OPB's first line, as clasp needs
    #[arg(long)]
    short_header: bool,
    /// Write WCNF as before 2022, with a `p wcnf` line, as clasp and Sat4j need
    #[arg(long)]
    old_wcnf: bool,
    /// Give up after this long, leaving no file
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time_limit: Option<Duration>,
    #[command(flatten)]
    presolve: PresolveArgs,
    #[command(flatten)]
    given: ProblemArgs,
    #[command(flatten)]
    encoding: EncodingArgs,
}

impl Export {
    pub fn run(self) -> Result<Exit> {
        let control = session::start(self.time_limit);
        let sizes = range::expand(&self.problem)?;
        let is_family = self.sweep.is_some() || sizes != [self.problem.as_path()];
        let format = self.format(self.output.as_deref().filter(|_| !is_family))?;
        if !format.has_clauses() && self.encoding.encoding() != Encoding::new() {
            note(format!("note: {format} has no clauses, so the choice of encoding changes nothing"));
        }
        if is_family {
            return self.write_family(&sizes, format, &control);
        }
        let loaded = self.given.load(&self.problem)?;
        let output = self.output.clone().unwrap_or("-".into());
        let export = self.export(&loaded, format, &control)?.compress(Format::is_compressed(&output));
        if is_stdout(&output) && self.map.as_deref().is_some_and(is_stdout) {
            return Err(bad_input("the export and its map cannot both go to standard output"));
        }
        let mut others = self.given.files(&self.problem);
        let mut out = Destination::create(&output, &others)?;
        others.push(&output);
        let mut map = self.map.as_deref().map(|path| Destination::create(path, &others)).transpose()?;
        map.iter_mut().try_for_each(|map| unless_closed(export.write_map(&loaded, map)))?;
        unless_closed(export.write(&loaded, &mut out).map(drop))?;
        session::finish();
        [out].iter_mut().chain(&mut map).try_for_each(|written| unless_closed(written.commit()))?;
        Ok(Exit::Done)
    }

    /// Writes a file for each of the `sizes` or for each value of the sweep.
    fn write_family(&self, sizes: &[PathBuf], format: Format, control: &Control) -> Result<Exit> {
        let is_folder = |path: &&Path| !is_stdout(path) && Format::of_path(path).is_none();
        let Some(folder) = self.output.as_deref().filter(is_folder) else {
            return Err(bad_input("a range or a sweep gives several files; name their folder with -o"));
        };
        if self.map.is_some() {
            return Err(bad_input("--map is for one problem, not for a range or a sweep"));
        }
        // All are loaded first, so that a bad value leaves no part of a family.
        let members: Vec<(String, Loaded)> = match &self.sweep {
            Some(sweep) => {
                let model = self.problem.file_stem().unwrap_or_default().to_string_lossy();
                let member = |(value, instance)| {
                    (format!("{model}-{}{value}", sweep.parameter), Loaded::Instance(instance))
                };
                self.given.sweep(&self.problem, sweep)?.into_iter().map(member).collect()
            }
            None => {
                let member = |size: &PathBuf| {
                    Ok::<_, Error>((format!("queens-{}", size.display()), self.given.load(size)?))
                };
                sizes.iter().map(member).try_collect()?
            }
        };
        std::fs::create_dir_all(folder)
            .map_err(|cause| Error::from(cause).within(format!("cannot write {}", folder.display())))?;
        for (name, loaded) in &members {
            let seed = self.seed.map(|seed| format!("-seed{seed}")).unwrap_or_default();
            let path = folder.join(format!("{name}{seed}.{}", format.extension()));
            let export = self.export(loaded, format, control)?;
            Destination::create(&path, &self.given.files(&self.problem))?.write_all_with(|out| {
                export.write(loaded, out).map(drop).map_err(|error| error.within(name))
            })?;
        }
        session::finish();
        note(format!("wrote {} to {}", counted(members.len(), "file"), folder.display()));
        Ok(Exit::Done)
    }

    fn export(&self, loaded: &Loaded, format: Format, control: &Control) -> Result<queenc::Export> {
        match loaded {
            Loaded::Board(_) if self.break_symmetry => {
                return Err(bad_input("--break-symmetry is for models; try the model `queens`"));
            }
            Loaded::Board(_) => {}
            _ if self.numbering != Numbering::Row => {
                return Err(bad_input(
                    "--numbering is for boards; a model's variables are numbered as they are declared",
                ));
            }
            _ => {}
        }
        let is_as_compared = self.seed.is_some();
        let export = queenc::Export::new(format)
            .encoding(self.encoding.encoding())
            .numbering(self.numbering)
            .presolve(self.presolve.or(is_as_compared))
            .break_symmetry(self.break_symmetry || is_as_compared && loaded.subject().has_objective())
            .if_given(self.seed, queenc::Export::seed)
            .if_given(
                self.bound.map(|bound| loaded.subject().scale().limit(bound)).transpose()?,
                queenc::Export::bound,
            )
            .relax(self.relax)
            .annotate(self.annotate.is_some())
            .names(self.annotate.as_deref() == Some("names"))
            .old_wcnf(self.old_wcnf)
            .short_header(self.short_header)
            .control(control.clone());
        export.warning(loaded)?.iter().for_each(|warning| note(format!("note: {warning}")));
        Ok(export)
    }

    fn format(&self, file: Option<&Path>) -> Result<Format> {
        let has_ending = |path: &&Path| match Format::is_compressed(path) {
            true => path.with_extension("").extension().is_some(),
            false => path.extension().is_some(),
        };
        match (self.format, file.filter(has_ending)) {
            (None, None) if self.old_wcnf => Ok(Format::Wcnf),
            (Some(format), _) => Ok(format),
            (None, None) if self.relax => Ok(Format::Lp),
            (None, None) => Ok(Format::Dimacs),
            (None, Some(path)) => Format::of_path(path).ok_or_else(|| {
                bad_input(format!(
                    "the name {} tells no format; end it in .cnf, .lp, .mps, .opb or .wcnf, or add --format",
                    path.display()
                ))
            }),
        }
    }
}
