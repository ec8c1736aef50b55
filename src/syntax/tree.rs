//! The syntax tree, with names resolved and types checked.

pub(crate) use crate::model::Comparison;
use std::ops::Range;
use std::sync::Arc;

use super::Span;

/// A whole model.
#[derive(Debug, Default)]
pub(crate) struct Tree {
    /// Each uses only those before it.
    pub constants: Vec<Constant>,
    pub variables: Vec<Variable>,
    pub rules: Vec<Rule>,
    pub goal: Option<Goal>,
    pub symmetries: Vec<Symmetry>,
    pub drawing: Option<Drawing>,
}

#[derive(Debug)]
pub(crate) struct Constant {
    pub name: String,
    pub span: Span,
    pub origin: Origin,
    pub ty: Type,
    pub form: Form,
    /// Only a parameter can be without one.
    pub value: Option<Expr>,
}

/// How a table is laid out in the data.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    Plain,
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
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Unary {
    Negate,
    Not,
    Abs,
    Size,
    Rows,
    Columns,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Binary {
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
    Circuit,
    Cumulative,
    Disjunctive,
    Inverse,
    Lex { is_strict: bool },
    Regular,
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

impl Binder {
    /// Its own bits of [`Expr::slots`].
    pub fn mask(&self) -> u64 {
        self.slots.clone().map(|slot| 1 << slot).sum()
    }
}

impl Constant {
    /// Whether a word in its data is a name, rather than a label or a mistake.
    pub fn takes_names(&self) -> bool {
        self.ty == Type::Set || self.form == Form::Sheet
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
