//! The predicates: FlatZinc's built-ins, and those that `minizinc/redefinitions.mzn` declares.

use super::{Argument, Call, INFINITY, Scalar, Variable};
use crate::model::Comparison::{self, AtLeast, AtMost, Equal, Greater, Less, Unequal};
use crate::wording::counted;
use Kind::{Bool, Bools, Constant, Constants, Int, Ints, Range, Set};

/// What a call says. Booleans are 0 and 1, so one predicate serves both types.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Predicate {
    Compare(Comparison),
    Linear(Comparison),
    Clause,
    All,
    Any,
    Odd,
    Member,
    Power,
    Count(Comparison),
    /// A count with weights. Only the FlatZinc in stored exports has it.
    Load(Comparison),
    Function(Function),
    Global(Global),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Function {
    Plus,
    Times,
    Quotient,
    Remainder,
    Absolute,
    Maximum,
    Minimum,
    Element,
    Element2d,
    Choice,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Global {
    AllDifferent,
    BinPacking { is_exact: bool },
    Cardinality,
    Circuit { may_skip: bool },
    Cumulative,
    Disjunctive { is_strict: bool },
    Inverse,
    Lex { is_strict: bool },
    Rectangles { is_strict: bool },
    Regular,
    Table,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    /// The predicate holds.
    Required,
    /// It holds exactly when the Boolean is true.
    Reified(Scalar),
    /// It holds if the Boolean is true.
    Implied(Scalar),
}

/// What an argument must be.
#[derive(Debug, Clone, Copy)]
pub(super) enum Kind {
    Bool,
    Int,
    Constant,
    Bools,
    Ints,
    Constants,
    Set,
    Range,
}

pub(super) type Signature = (&'static str, Predicate, &'static [Kind]);

#[rustfmt::skip]
pub(super) const SIGNATURES: &[Signature] = &[
    ("int_eq", Predicate::Compare(Equal), &[Int, Int]),
    ("int_ne", Predicate::Compare(Unequal), &[Int, Int]),
    ("int_le", Predicate::Compare(AtMost), &[Int, Int]),
    ("int_lt", Predicate::Compare(Less), &[Int, Int]),
    ("int_ge", Predicate::Compare(AtLeast), &[Int, Int]),
    ("int_gt", Predicate::Compare(Greater), &[Int, Int]),
    ("bool2int", Predicate::Compare(Equal), &[Bool, Int]),
    ("bool_eq", Predicate::Compare(Equal), &[Bool, Bool]),
    ("bool_ne", Predicate::Compare(Unequal), &[Bool, Bool]),
    ("bool_not", Predicate::Compare(Unequal), &[Bool, Bool]),
    ("bool_xor", Predicate::Compare(Unequal), &[Bool, Bool]),
    ("bool_le", Predicate::Compare(AtMost), &[Bool, Bool]),
    ("bool_lt", Predicate::Compare(Less), &[Bool, Bool]),
    ("int_lin_eq", Predicate::Linear(Equal), &[Constants, Ints, Int]),
    ("int_lin_ne", Predicate::Linear(Unequal), &[Constants, Ints, Int]),
    ("int_lin_le", Predicate::Linear(AtMost), &[Constants, Ints, Int]),
    ("bool_lin_eq", Predicate::Linear(Equal), &[Constants, Bools, Int]),
    ("bool_lin_ne", Predicate::Linear(Unequal), &[Constants, Bools, Int]),
    ("bool_lin_le", Predicate::Linear(AtMost), &[Constants, Bools, Int]),
    ("bool_clause", Predicate::Clause, &[Bools, Bools]),
    ("bool_and", Predicate::All, &[Bool, Bool]),
    ("bool_or", Predicate::Any, &[Bool, Bool]),
    ("array_bool_and", Predicate::All, &[Bools]),
    ("array_bool_or", Predicate::Any, &[Bools]),
    ("array_bool_xor", Predicate::Odd, &[Bools]),
    ("set_in", Predicate::Member, &[Int, Set]),
    ("int_pow", Predicate::Power, &[Int, Int, Int]),
    ("int_pow_fixed", Predicate::Power, &[Int, Constant, Int]),
    ("int_plus", Predicate::Function(Function::Plus), &[Int, Int, Int]),
    ("int_times", Predicate::Function(Function::Times), &[Int, Int, Int]),
    ("int_div", Predicate::Function(Function::Quotient), &[Int, Int, Int]),
    ("int_mod", Predicate::Function(Function::Remainder), &[Int, Int, Int]),
    ("int_abs", Predicate::Function(Function::Absolute), &[Int, Int]),
    ("int_max", Predicate::Function(Function::Maximum), &[Int, Int, Int]),
    ("int_min", Predicate::Function(Function::Minimum), &[Int, Int, Int]),
    ("array_int_maximum", Predicate::Function(Function::Maximum), &[Int, Ints]),
    ("array_int_minimum", Predicate::Function(Function::Minimum), &[Int, Ints]),
    ("array_int_element", Predicate::Function(Function::Element), &[Int, Ints, Int]),
    ("array_bool_element", Predicate::Function(Function::Element), &[Int, Bools, Bool]),
    ("array_var_int_element", Predicate::Function(Function::Element), &[Int, Ints, Int]),
    ("array_var_bool_element", Predicate::Function(Function::Element), &[Int, Bools, Bool]),
    ("queenc_int_element2d", Predicate::Function(Function::Element2d), &[Int, Int, Range, Range, Ints, Int]),
    ("queenc_bool_element2d", Predicate::Function(Function::Element2d), &[Int, Int, Range, Range, Bools, Bool]),
    ("queenc_choice", Predicate::Function(Function::Choice), &[Bool, Int, Int, Int]),
    ("queenc_count_eq", Predicate::Count(Equal), &[Ints, Int, Int]),
    ("queenc_count_le", Predicate::Count(AtMost), &[Ints, Int, Int]),
    ("queenc_count_ge", Predicate::Count(AtLeast), &[Ints, Int, Int]),
    ("queenc_load_eq", Predicate::Load(Equal), &[Ints, Constants, Int, Int]),
    ("queenc_load_le", Predicate::Load(AtMost), &[Ints, Constants, Int, Int]),
    ("queenc_all_different", Predicate::Global(Global::AllDifferent), &[Ints]),
    ("queenc_bin_packing_capa", Predicate::Global(Global::BinPacking { is_exact: false }), &[Ints, Constant, Ints, Constants]),
    ("queenc_bin_packing_load", Predicate::Global(Global::BinPacking { is_exact: true }), &[Ints, Constant, Ints, Constants]),
    ("queenc_cardinality", Predicate::Global(Global::Cardinality), &[Ints, Constants, Ints]),
    ("queenc_circuit", Predicate::Global(Global::Circuit { may_skip: false }), &[Ints, Constant]),
    ("queenc_subcircuit", Predicate::Global(Global::Circuit { may_skip: true }), &[Ints, Constant]),
    ("queenc_cumulative", Predicate::Global(Global::Cumulative), &[Ints, Ints, Ints, Int]),
    ("queenc_diffn", Predicate::Global(Global::Rectangles { is_strict: true }), &[Ints, Ints, Ints, Ints]),
    ("queenc_diffn_nonstrict", Predicate::Global(Global::Rectangles { is_strict: false }), &[Ints, Ints, Ints, Ints]),
    ("queenc_disjunctive", Predicate::Global(Global::Disjunctive { is_strict: false }), &[Ints, Ints]),
    ("queenc_disjunctive_strict", Predicate::Global(Global::Disjunctive { is_strict: true }), &[Ints, Ints]),
    ("queenc_inverse", Predicate::Global(Global::Inverse), &[Ints, Constant, Ints, Constant]),
    ("queenc_lex_less", Predicate::Global(Global::Lex { is_strict: true }), &[Ints, Ints]),
    ("queenc_lex_lesseq", Predicate::Global(Global::Lex { is_strict: false }), &[Ints, Ints]),
    ("queenc_regular", Predicate::Global(Global::Regular), &[Ints, Range, Constants, Constant, Set]),
    ("queenc_table", Predicate::Global(Global::Table), &[Ints, Constants]),
];

impl Form {
    pub fn control(self) -> Option<Scalar> {
        match self {
            Self::Required => None,
            Self::Reified(control) | Self::Implied(control) => Some(control),
        }
    }
}

impl Kind {
    pub fn accepts(self, argument: &Argument, variables: &[Variable]) -> bool {
        let is_boolean = |scalar: &Scalar| match *scalar {
            Scalar::Constant(value) => matches!(value, 0 | 1),
            Scalar::Variable(variable) => variables[variable].is_boolean,
        };
        match (self, argument) {
            (Int, Argument::Scalar(_)) | (Ints, Argument::Array(_)) | (Set, Argument::Set(_)) => true,
            (Bool, Argument::Scalar(_)) | (Bools, Argument::Array(_)) => {
                argument.scalars().iter().all(is_boolean)
            }
            (Constant, Argument::Scalar(_)) | (Constants, Argument::Array(_)) => {
                argument.scalars().iter().all(|scalar| scalar.constant().is_some())
            }
            (Range, Argument::Set(set)) => !set.has_gaps(),
            _ => false,
        }
    }

    pub fn description(self) -> &'static str {
        match self {
            Bool => "a Boolean",
            Int => "an integer",
            Constant => "a fixed integer",
            Bools => "an array of Booleans",
            Ints => "an array of integers",
            Constants => "an array of fixed integers",
            Set => "a fixed set of integers",
            Range => "a range of integers",
        }
    }
}

impl Call {
    /// What is wrong with arguments that are each of the right kind.
    pub(super) fn misfit(&self) -> Option<String> {
        let len = |at: usize| self.array(at).len() as u64;
        let same = |a: usize, b: usize| {
            (len(a) != len(b)).then(|| format!("arrays of one length, not {} and {}", len(a), len(b)))
        };
        let rows = |at: usize, width: u64| {
            let (cells, row) = (counted(len(at), "cell"), counted(width, "cell"));
            (width == 0 || len(at) % width != 0).then(|| format!("whole rows of {row}, not {cells}"))
        };
        // Sums can then be checked in 128 bits.
        let modest = |at: usize| {
            let total = self.constants(at).map(i64::abs).fold(0, i64::saturating_add);
            (total > INFINITY).then(|| "coefficients whose sizes sum to at most 2^62".to_owned())
        };
        match self.predicate {
            Predicate::Linear(_) => same(0, 1).or_else(|| modest(0)),
            Predicate::Load(_) => same(0, 1).or_else(|| modest(1)),
            Predicate::Global(Global::Disjunctive { .. }) => same(0, 1),
            Predicate::Global(Global::Cumulative) => same(0, 1).or_else(|| same(0, 2)),
            Predicate::Global(Global::Rectangles { .. }) => (1..4).find_map(|at| same(0, at)),
            Predicate::Global(Global::BinPacking { .. }) => same(2, 3).or_else(|| modest(3)),
            Predicate::Global(Global::Cardinality) => same(1, 2),
            Predicate::Global(Global::Regular) => rows(2, self.set(1).len()),
            Predicate::Global(Global::Table) => rows(1, len(0)),
            Predicate::Function(Function::Element2d) => {
                let cells = self.set(2).len().saturating_mul(self.set(3).len());
                (cells != len(4)).then(|| format!("{}, not {}", counted(cells, "cell"), len(4)))
            }
            Predicate::Function(Function::Maximum | Function::Minimum) => {
                self.inputs().next().is_none().then(|| "an array that is not empty".to_owned())
            }
            _ => None,
        }
    }
}
