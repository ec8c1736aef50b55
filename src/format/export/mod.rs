//! Formulas and integer programs for outside solvers, streamed.

mod dimacs;
mod header;
mod indicators;
mod legend;
mod listing;
mod lp;
mod manifest;
mod map;
mod mps;
mod names;
mod opb;
mod sink;
mod stream;
mod wcnf;

use std::borrow::Cow;
use std::io::Write;
use std::path::Path;

pub use listing::{Encoded, Listing, Variable};
pub(crate) use manifest::{Manifest, StoredBlock};
#[cfg(feature = "compare")]
pub(crate) use map::spreadsheet_safe;
pub(crate) use names::column_order;

use itertools::Either;

use crate::board::Numbering;
use crate::check::Solution;
use crate::compile::{Compiled, Recipe, Subject};
use crate::control::Control;
use crate::encode::{Encoding, IntEncoding, Size};
use crate::error::{Error, ErrorKind, Hint, Result};
use crate::lower::{Cnf, Layout, Program, require_exportable};
use crate::model::{Constraint, Label, Lit, Model, Operand, Relation};
use crate::registry::registry;
use dimacs::Comments;
use legend::Legend;
use stream::Stream;

registry! {
    /// A file format for outside solvers.
    pub enum Format, called "format" {
        /// DIMACS CNF, for SAT solvers and model counters.
        Dimacs = "dimacs",
        /// CPLEX LP, for integer-programming solvers.
        Lp = "lp",
        /// Free MPS, for integer-programming solvers.
        Mps = "mps",
        /// The format of the pseudo-Boolean competition.
        Opb = "opb",
        /// The format of the MaxSAT Evaluation since 2022, or [before](Export::old_wcnf).
        Wcnf = "wcnf",
    }
}

impl Format {
    /// The usual extension of its files.
    pub fn extension(self) -> &'static str {
        if self == Self::Dimacs { "cnf" } else { self.name() }
    }

    /// The format that the extension of `path` names, before any `.gz`.
    pub fn of_path(path: &Path) -> Option<Self> {
        let path = if Self::is_compressed(path) { Path::new(path.file_stem()?) } else { path };
        let extension = path.extension()?.to_str()?.to_ascii_lowercase();
        Self::ALL.iter().copied().find(|format| [format.name(), format.extension()].contains(&&*extension))
    }

    /// Whether `path` ends in `.gz`.
    pub fn is_compressed(path: &Path) -> bool {
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
    }

    /// Whether its variables have names, where the others have numbers.
    pub(crate) fn names_columns(self) -> bool {
        matches!(self, Self::Lp | Self::Mps)
    }

    /// Whether it holds clauses, so that an [`Encoding`] matters.
    pub fn has_clauses(self) -> bool {
        matches!(self, Self::Dimacs | Self::Wcnf)
    }

    fn comment_mark(self) -> &'static str {
        match self {
            Self::Dimacs | Self::Wcnf => "c",
            Self::Lp => "\\",
            Self::Mps | Self::Opb => "*",
        }
    }
}

/// Writes a subject for an outside solver, in little memory, with the same bytes every time.
///
/// The file's comments hold all that [`decode`](crate::decode) needs.
///
/// ```
/// use queenc::{Amo, Encoding, Export, Format, Problem};
///
/// let mut file = Vec::new();
/// let export = Export::new(Format::Dimacs).encoding(Encoding::new().amo(Amo::Pairwise));
/// let size = export.write(&Problem::new(8)?, &mut file)?;
/// assert_eq!((size.variables, size.clauses), (64, 744));
/// # Ok::<(), queenc::Error>(())
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct Export {
    pub(crate) format: Format,
    encoding: Encoding,
    recipe: Recipe,
    bound: Option<i64>,
    is_relaxed: bool,
    is_annotated: bool,
    has_names: bool,
    has_short_header: bool,
    is_old_wcnf: bool,
    is_compressed: bool,
    control: Control,
}

/// A model made ready for one format.
enum Lowered<'m> {
    Clauses(Cnf<'m>),
    Rows(Program<'m>),
    /// Rows in which each integer is replaced by its bits.
    BitRows(Program<'m>, Layout),
}

impl Export {
    /// An export with the default encoding, row-major numbering and no presolve.
    pub fn new(format: Format) -> Self {
        Self {
            format,
            encoding: Encoding::new(),
            recipe: Recipe::default(),
            bound: None,
            is_relaxed: false,
            is_annotated: false,
            has_names: false,
            has_short_header: false,
            is_old_wcnf: false,
            is_compressed: false,
            control: Control::new(),
        }
    }

    /// How constraints become clauses, in DIMACS and WCNF.
    pub fn encoding(self, encoding: Encoding) -> Self {
        Self { encoding, ..self }
    }

    /// The order of a board's square variables.
    pub fn numbering(mut self, numbering: Numbering) -> Self {
        self.recipe.numbering = numbering;
        self
    }

    /// Whether a board's pinned and attacked squares are left without a variable.
    pub fn presolve(mut self, presolve: bool) -> Self {
        self.recipe.presolve = presolve;
        self
    }

    /// Whether to keep one solution of each class under a program's declared symmetries.
    pub fn break_symmetry(mut self, break_symmetry: bool) -> Self {
        self.recipe.break_symmetry = break_symmetry;
        self
    }

    /// Shuffles the variables and the constraints, as [`Options::seed`](crate::Options::seed) does.
    pub fn seed(mut self, seed: u64) -> Self {
        self.recipe.shuffle = Some(seed);
        self
    }

    /// Asks for an objective of `bound` or better, in place of the best one. For a model with decimals or several
    /// objectives, [`Scale::limit`](crate::lang::Scale::limit) gives that integer.
    pub fn bound(self, bound: i64) -> Self {
        Self { bound: Some(bound), ..self }
    }

    /// Whether LP and MPS hold the relaxation, in which no variable has to be whole.
    ///
    /// ```
    /// use queenc::{Export, Format, Problem};
    ///
    /// let mut file = Vec::new();
    /// Export::new(Format::Lp).relax(true).write(&Problem::new(2)?.maximizing(), &mut file)?;
    /// let halves = "Optimal - objective value 2\n0 q_1_1 0.5\n1 q_1_2 0.5\n2 q_2_1 0.5\n3 q_2_2 0.5";
    /// let answer = queenc::decode(&file[..], halves)?;
    /// assert!(answer.solution().is_none() && answer.relaxation().is_some());
    /// assert_eq!(answer.bound(), Some(2));
    /// # Ok::<(), queenc::Error>(())
    /// ```
    pub fn relax(self, is_relaxed: bool) -> Self {
        Self { is_relaxed, ..self }
    }

    /// Whether a comment names each constraint in DIMACS, WCNF and OPB. LP and MPS always name their rows.
    pub fn annotate(self, is_annotated: bool) -> Self {
        Self { is_annotated, ..self }
    }

    /// Whether annotated DIMACS and WCNF also say what each auxiliary variable means, and give each clause by the
    /// names of its variables.
    pub fn names(self, has_names: bool) -> Self {
        Self { has_names, ..self }
    }

    /// Whether WCNF has the form from before 2022, which clasp and Sat4j read.
    pub fn old_wcnf(self, is_old_wcnf: bool) -> Self {
        Self { is_old_wcnf, ..self }
    }

    /// Whether [`Self::write`] compresses the file with gzip.
    pub fn compress(self, is_compressed: bool) -> Self {
        Self { is_compressed, ..self }
    }

    /// Whether OPB's first line leaves out `#equal=` and `intsize=`, which clasp cannot read.
    pub fn short_header(self, has_short_header: bool) -> Self {
        Self { has_short_header, ..self }
    }

    /// Lets the export be stopped.
    pub fn control(self, control: Control) -> Self {
        Self { control, ..self }
    }

    /// The size of what [`Self::write`] would write, without writing it.
    pub fn size<'s>(&self, subject: impl Into<Subject<'s>>) -> Result<Size> {
        let compiled = self.compile(subject.into())?;
        let model = self.question(&compiled)?;
        let lowered = self.lower(&model)?;
        let size = match &lowered {
            Lowered::Clauses(cnf) => cnf.size,
            Lowered::Rows(program) => program.size()?,
            Lowered::BitRows(program, layout) => opb::size(program, layout)?,
        };
        Ok(Manifest::new(self, &compiled, &lowered).with_auxiliary(size))
    }

    /// Writes the file. `out` needs no buffer of its own.
    pub fn write<'s>(&self, subject: impl Into<Subject<'s>>, mut out: impl Write) -> Result<Size> {
        let compiled = self.compile(subject.into())?;
        let write =
            |out: &mut dyn Write| Ok(self.write_model(&compiled, &*self.question(&compiled)?, out)?.0);
        if !self.is_compressed {
            return write(&mut out);
        }
        let mut packed = flate2::write::GzEncoder::new(out, flate2::Compression::new(3));
        let size = write(&mut packed)?;
        packed.finish()?.flush()?;
        Ok(size)
    }

    /// Writes a CSV table of what each variable of the file means.
    pub fn write_map<'s>(&self, subject: impl Into<Subject<'s>>, mut out: impl Write) -> Result<()> {
        let compiled = self.compile(subject.into())?;
        let model = self.question(&compiled)?;
        let lowered = self.lower(&model)?;
        let manifest = Manifest::new(self, &compiled, &lowered);
        map::write(
            &Legend::new(&manifest, compiled.subject, lowered.model())?,
            &lowered,
            &self.control,
            &mut out,
        )
    }

    /// Writes `model`, which is that of `compiled` or extends it.
    pub(crate) fn write_model<'c>(
        &self,
        compiled: &'c Compiled<'_>,
        model: &Model,
        out: &mut dyn Write,
    ) -> Result<(Size, Manifest<'c>)> {
        let lowered = self.lower(model)?;
        let manifest = Manifest::new(self, compiled, &lowered);
        let legend = self
            .is_annotated
            .then(|| Legend::new(&manifest, compiled.subject, lowered.model()))
            .transpose()?;
        let comments = legend.as_ref().map(|legend| Comments { legend, has_names: self.has_names });
        let mut stream = Stream::new(out, self.control.clone());
        let header = |stream: &mut Stream<'_>| manifest.write_header(compiled.subject, stream);
        if self.format != Format::Opb {
            header(&mut stream)?;
        }
        let size = match (&lowered, self.format) {
            (Lowered::Clauses(cnf), Format::Wcnf) => {
                wcnf::write(cnf, self.is_old_wcnf, comments, &mut stream)
            }
            (Lowered::Clauses(cnf), _) => {
                dimacs::write(cnf, shown_variables(compiled, &manifest, cnf), comments, &mut stream)
            }
            (Lowered::Rows(program), Format::Mps) => mps::write(program, &manifest, &mut stream),
            (Lowered::Rows(program), _) => lp::write(program, &manifest, &mut stream),
            (Lowered::BitRows(program, layout), _) => {
                opb::write(program, layout, self, legend.as_ref(), header, &mut stream)
            }
        }?;
        stream.finish()?;
        Ok((manifest.with_auxiliary(size), manifest))
    }

    /// Why a solver could get the file wrong, if it could.
    pub fn warning<'s>(&self, subject: impl Into<Subject<'s>>) -> Result<Option<String>> {
        let subject = subject.into();
        if !self.format.names_columns() || subject.front_end().is_packing() {
            return Ok(None);
        }
        let doubt = require_exportable(&Program::new(&*self.question(&self.compile(subject)?)?)?).err();
        Ok(doubt.map(|doubt| doubt.to_string()))
    }

    fn compile<'s>(&self, subject: Subject<'s>) -> Result<Compiled<'s>> {
        Compiled::new(subject, self.recipe, &self.control)
    }

    /// The model, with the bound in place of its objective if there is one.
    pub(crate) fn question<'c>(&self, compiled: &'c Compiled<'_>) -> Result<Cow<'c, Model>> {
        let model = compiled.model();
        let Some(bound) = self.bound else { return Ok(Cow::Borrowed(model)) };
        let objective =
            model.objective().ok_or_else(|| Error::input("the problem has no objective to bound"))?;
        let relation = if objective.maximize { Relation::AtLeast } else { Relation::AtMost };
        let bound = bound.saturating_sub(objective.constant);
        let mut bounded = model.clone().without_objective();
        bounded.add(
            Label::named("objective"),
            Constraint::Linear { terms: &objective.terms, relation, bound, when: None },
        )?;
        Ok(Cow::Owned(bounded))
    }

    fn lower<'m>(&self, model: &'m Model) -> Result<Lowered<'m>> {
        match self.format {
            format if self.is_relaxed && !format.names_columns() => {
                Err(Error::input(format!("{format} cannot hold a relaxation; export to lp or mps")))
            }
            Format::Dimacs if model.objective().is_some() => Err(Error::input(
                "DIMACS cannot hold an objective; export to wcnf, opb, lp or mps, or bound it",
            )
            .with_hint(Hint::Bound)),
            Format::Dimacs | Format::Wcnf => {
                Ok(Lowered::Clauses(Cnf::new(model, self.encoding, &self.control, |_| Ok(()))?))
            }
            Format::Lp | Format::Mps => Ok(Lowered::Rows(Program::new(model)?)),
            Format::Opb => {
                let program = Program::new(model)?;
                let layout = Layout::new(&program.model, IntEncoding::Log)?;
                Ok(Lowered::BitRows(program, layout))
            }
        }
    }
}

impl Lowered<'_> {
    fn model(&self) -> &Model {
        match self {
            Self::Clauses(cnf) => &cnf.model,
            Self::Rows(program) | Self::BitRows(program, _) => &program.model,
        }
    }
}

/// The variables of `cnf` that make up a solution, in the order they were declared.
fn shown_variables(
    compiled: &Compiled<'_>,
    manifest: &Manifest<'_>,
    cnf: &Cnf<'_>,
) -> impl Iterator<Item = Lit> {
    compiled.declared().shown().flat_map(|operand| match operand {
        Operand::Lit(lit) => Either::Left(std::iter::once(
            manifest.order.get(lit.index()).map_or(lit, |&to| Lit::positive(to)),
        )),
        Operand::Int(int) => Either::Right(cnf.layout.integer(int).lits()),
    })
}

/// Refuses a solution whose objective falls short of the export's `bound`, if it has one.
pub(crate) fn require_bound(solution: &Solution, bound: Option<i64>, maximize: Option<bool>) -> Result<()> {
    match solution.objective().zip(bound) {
        Some((value, bound)) if value != bound && Some(value > bound) != maximize => {
            let [value, bound] = [value, bound].map(|integer| solution.scale().value(integer));
            let message = format!("its objective is {value}, and the export asks for {bound} or better");
            Err(Error::new(ErrorKind::Invalid, message))
        }
        _ => Ok(()),
    }
}
