//! The syntax tree, with names resolved and types checked.

pub(crate) use crate::model::Comparison;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use super::{Datum, Sort, Span, Unit};

/// A whole model.
#[derive(Debug, Default)]
pub(crate) struct Tree {
    /// Each uses only those before it.
    pub constants: Vec<Constant>,
    pub variables: Vec<Variable>,
    pub rules: Vec<Rule>,
    pub softs: Vec<Soft>,
    /// The first matters most. The cost of the soft constraints is in one of them.
    pub goals: Vec<Goal>,
    pub symmetries: Vec<Symmetry>,
    pub drawing: Option<Drawing>,
    pub chart: Option<(ChartKind, Listing)>,
    pub output: Option<Listing>,
}

#[derive(Debug)]
pub(crate) struct Constant {
    pub name: String,
    pub span: Span,
    pub origin: Origin,
    pub ty: Type,
    pub form: Form,
    pub unit: Unit,
    /// How it is worked out, unless there is data for it.
    pub value: Option<Expr>,
    /// Its data, where that is not just what was given: names are replaced by their positions.
    pub(super) given: Option<Datum>,
}

/// What the data for a parameter looks like, beyond its type.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    Plain,
    /// A number that is not a decimal.
    Whole,
    Name,
    /// Its rows may differ in length.
    Ragged,
    /// A puzzle's marks, one for each square.
    Grid,
    /// Rows of names and numbers under a header.
    Sheet,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    Parameter,
    Let,
    /// A nameless condition on the parameters, with what to say if it fails.
    Requirement(String),
    /// A column of the parameter that it is named after.
    Column,
    /// For each of some names its position among others, or else minus their number, minus its own position.
    Renaming,
}

#[derive(Debug)]
pub(crate) struct Variable {
    pub name: String,
    pub span: Span,
    pub standing: Standing,
    /// The sets whose product indexes it.
    pub indices: Vec<Expr>,
    /// The names of its indices, if it was declared with any.
    pub binders: Vec<Binder>,
    /// Its values, unless it is Boolean. They may depend on the binders.
    pub range: Option<Expr>,
    pub unit: Unit,
}

/// A `def`. Its parameters are the first slots of its body, which sees no others.
#[derive(Debug)]
pub(crate) struct Function {
    pub parameters: Vec<(String, Type)>,
    /// A bit for each parameter that stands where no variable may.
    pub(super) fixed: u64,
    pub body: Expr,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Standing {
    /// Part of a solution.
    Shown,
    /// A helper whose definition makes it a function of the solution.
    Defined,
    /// Any other helper.
    Free,
}

/// A `constraint` statement, or the definition of the helper of this name.
#[derive(Debug)]
pub(crate) struct Rule {
    pub name: String,
    pub is_definition: bool,
    pub condition: Expr,
}

/// A constraint with a weight: each choice of the binders that breaks the condition costs that much.
#[derive(Debug)]
pub(crate) struct Soft {
    pub name: String,
    pub binders: Vec<Binder>,
    pub condition: Expr,
    pub weight: Expr,
}

#[derive(Debug)]
pub(crate) struct Goal {
    pub maximize: bool,
    pub value: Expr,
}

#[derive(Debug)]
pub(crate) struct Symmetry {
    pub name: String,
    pub span: Span,
    pub binders: Vec<Binder>,
    pub moves: Vec<(Fact, Fact)>,
}

/// One side of a symmetry's arrow: `q[r, c]`, `not q[r, c]`, `x[r] == c` or `x[r]`.
#[derive(Debug)]
pub(crate) struct Fact {
    /// Always a [`Node::Variable`].
    pub subject: Expr,
    pub negated: bool,
    pub value: Option<Expr>,
}

#[derive(Debug)]
pub(crate) struct Drawing {
    pub span: Span,
    /// The indices before the last two. Each choice of them is a picture.
    pub layers: Vec<Binder>,
    pub row: Binder,
    pub column: Binder,
    pub marks: Vec<(Ink, Expr)>,
}

/// A row for each choice of the binders.
#[derive(Debug)]
pub(crate) struct Listing {
    pub binders: Vec<Binder>,
    pub columns: Vec<Column>,
    /// What the rows are sorted by.
    pub order: Vec<Expr>,
}

/// With binders, it is a column for each choice of them, under that choice.
#[derive(Debug)]
pub(crate) struct Column {
    pub header: String,
    pub binders: Vec<Binder>,
    pub value: Expr,
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum ChartKind {
    Gantt,
    Route,
    Grid,
}

/// What a drawing can put on a square.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ink {
    Queen,
    Rival,
    Number,
    Region,
    Given,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Type {
    /// Counts as 0 or 1 where an integer is wanted.
    Boolean,
    Integer,
    Tuple,
    Set,
    /// A list of integers, or of tables.
    Table,
}

#[derive(Debug, Clone)]
pub(crate) struct Expr {
    pub node: Node,
    pub span: Span,
    pub ty: Type,
    pub unit: Unit,
    /// It mentions a variable, or a global constraint.
    pub varies: bool,
    /// The last standing among the variables that it mentions.
    pub standing: Standing,
    /// A bit for each index that it mentions and does not bind.
    pub slots: u64,
    pub(super) depth: u8,
}

#[derive(Debug, Clone)]
pub(crate) enum Node {
    Literal(i64),
    /// An index, by its position among those in scope.
    Slot(usize),
    Constant(usize),
    /// An entry of the table that is this constant, or a row of it if the type is a table.
    Entry(usize, Vec<Expr>),
    /// Likewise for an array of variables.
    Variable(usize, Vec<Expr>),
    Unary(Unary, Box<Expr>),
    Binary(Binary, Box<Expr>, Box<Expr>),
    Compare(Comparison, Box<Expr>, Box<Expr>),
    /// A condition and its two branches.
    If(Box<[Expr; 3]>),
    Tuple(Vec<Expr>),
    Call(Arc<Function>, Vec<Expr>),
    Global(Global, Vec<Expr>),
    /// Combines the items, under every choice of the binders. Chains such as `a + b + c` and
    /// `a or b` are folds without binders.
    Fold(Fold, Vec<Binder>, Vec<Expr>),
    /// The sum, the least or the greatest of all that a table, an array or a set holds.
    Whole(Fold, Box<Expr>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Unary {
    Negate,
    Not,
    Abs,
    Floor,
    Size,
    Rows,
    Columns,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Binary {
    /// The left side may be a table, if the right is 1.
    Times,
    Div,
    Mod,
    Range,
    In,
    Iff,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fold {
    All,
    Any,
    Sum,
    Min,
    Max,
    Set,
    Union,
    AllDifferent,
    List,
}

/// A constraint on lists.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Global {
    AllDifferent,
    BinPacking,
    Cardinality,
    Circuit { may_skip: bool },
    Cumulative,
    Disjunctive,
    Inverse,
    Lex { is_strict: bool },
    Rectangles,
    Regular,
    Routes,
    Table,
}

/// Runs an index, or a tuple of them, through the members of a set that pass the filters.
#[derive(Debug, Clone)]
pub(crate) struct Binder {
    /// Tells it from every binder that is written elsewhere.
    pub id: usize,
    pub names: Vec<String>,
    pub slots: Range<usize>,
    /// Shared by the binders of `r, c in Line`.
    pub set: Arc<Expr>,
    pub filters: Vec<Expr>,
}

impl Tree {
    /// Those that are part of no other, but for the symmetries'.
    pub fn expressions(&self) -> impl Iterator<Item = &Expr> {
        let (mut exprs, mut binders): (Vec<&Expr>, Vec<&Binder>) = Default::default();
        exprs.extend(self.constants.iter().flat_map(|constant| &constant.value));
        exprs.extend(
            self.variables.iter().flat_map(|variable| variable.indices.iter().chain(&variable.range)),
        );
        exprs.extend(
            self.rules.iter().map(|rule| &rule.condition).chain(self.goals.iter().map(|goal| &goal.value)),
        );
        if let Some(drawing) = &self.drawing {
            binders.extend(drawing.layers.iter().chain([&drawing.row, &drawing.column]));
            exprs.extend(drawing.marks.iter().map(|(_, mark)| mark));
        }
        for Listing { binders: rows, columns, order } in self.listings() {
            binders.extend(columns.iter().flat_map(|column| &column.binders).chain(rows));
            exprs.extend(columns.iter().map(|column| &column.value).chain(order));
        }
        exprs
            .into_iter()
            .chain(binders.into_iter().flat_map(|binder| binder.filters.iter().chain([&*binder.set])))
    }

    pub fn listings(&self) -> impl Iterator<Item = &Listing> {
        self.chart.iter().map(|(_, listing)| listing).chain(&self.output)
    }
}

impl Binder {
    /// The names that each of its indices stands for.
    pub fn sorts(&self) -> impl Iterator<Item = Sort> {
        (0..self.slots.len()).map(|part| self.set.unit.axis(part))
    }

    /// Its own bits of [`Expr::slots`].
    pub fn mask(&self) -> u64 {
        self.slots.clone().map(|slot| 1 << slot).sum()
    }
}

impl Constant {
    pub(super) fn new(name: &str, span: Span, origin: Origin, ty: Type) -> Self {
        let (name, form, unit) = (name.to_owned(), Form::Plain, Unit::default());
        Self { name, span, origin, ty, form, unit, value: None, given: None }
    }

    /// Its value as numbers, if that comes from `data` or was written as data is.
    pub fn datum<'d>(&'d self, data: &'d BTreeMap<String, Datum>) -> Option<&'d Datum> {
        self.given.as_ref().or_else(|| data.get(&self.name).filter(|_| self.origin == Origin::Parameter))
    }

    /// Whether a word in its data is a name, rather than a label or a mistake.
    pub fn takes_names(&self) -> bool {
        self.ty == Type::Set || matches!(self.form, Form::Name | Form::Sheet)
    }
}

impl Variable {
    pub fn is_shown(&self) -> bool {
        self.standing == Standing::Shown
    }
}

impl Drawing {
    pub fn mark(&self, ink: Ink) -> Option<&Expr> {
        self.marks.iter().find(|(drawn, _)| *drawn == ink).map(|(_, expr)| expr)
    }
}

impl Expr {
    /// Whether a variable affects it, in a call that gives variables to the slots in `parameters`.
    #[inline]
    pub fn varies_with(&self, parameters: u64) -> bool {
        self.varies || self.slots & parameters != 0
    }

    /// The parts of a tuple, or else the expression itself.
    pub fn components(&self) -> &[Self] {
        match &self.node {
            Node::Tuple(parts) => parts,
            _ => std::slice::from_ref(self),
        }
    }
}

impl Type {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Boolean => "a condition",
            Self::Integer => "an integer",
            Self::Tuple => "a tuple",
            Self::Set => "a set",
            Self::Table => "a table",
        }
    }
}
