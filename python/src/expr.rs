//! Python's operators on expressions and conditions.

#![allow(
    unsafe_op_in_unsafe_fn,
    reason = "what pyo3 generates counts as this file's where a macro names the method"
)]

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::pyclass::CompareOp;
use pyo3::types::{PyFloat, PyInt, PyString};
use pyo3::{IntoPyObjectExt, intern};
use queenc::Condition;
use queenc::built::Operand;

/// A variable, an integer expression or a condition of a `Model`.
#[pyclass(frozen, module = "queenc")]
pub struct Expr {
    value: Value,
    pub variable: Option<Operand>,
}

enum Value {
    Number(queenc::Expr),
    Truth(Condition),
}

/// Whatever can stand for an integer.
#[derive(Clone)]
pub struct Number(pub queenc::Expr);

/// Whatever can stand for a condition.
pub struct Truth(pub Condition);

type Object<'py> = Bound<'py, PyAny>;

impl From<queenc::Expr> for Expr {
    fn from(expr: queenc::Expr) -> Self {
        Self { value: Value::Number(expr), variable: None }
    }
}

impl From<Condition> for Expr {
    fn from(condition: Condition) -> Self {
        Self { value: Value::Truth(condition), variable: None }
    }
}

impl From<queenc::Int> for Expr {
    fn from(int: queenc::Int) -> Self {
        Self { value: Value::Number(int.into()), variable: Some(int.into()) }
    }
}

impl From<queenc::Lit> for Expr {
    fn from(lit: queenc::Lit) -> Self {
        Self { value: Value::Truth(lit.into()), variable: Some(lit.into()) }
    }
}

impl From<Number> for queenc::Expr {
    fn from(number: Number) -> Self {
        number.0
    }
}

impl From<Truth> for Condition {
    fn from(truth: Truth) -> Self {
        truth.0
    }
}

impl FromPyObject<'_, '_> for Number {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        match object.cast::<Expr>() {
            Ok(expr) => Ok(Self(expr.get().number())),
            Err(_) => Ok(Self(constant(&object)?.into())),
        }
    }
}

impl FromPyObject<'_, '_> for Truth {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        match object.cast::<Expr>() {
            Ok(expr) => expr.get().truth().map(Self),
            _ => match object.extract::<bool>() {
                Ok(holds) => Ok(Self(holds.into())),
                Err(_) => Err(no_condition(object.repr()?)),
            },
        }
    }
}

fn no_condition(what: impl std::fmt::Display) -> PyErr {
    let advice = "compare it, and put brackets around each comparison, as in (x > 0) & (y > 0)";
    PyTypeError::new_err(format!("{what} is not a condition; {advice}"))
}

/// An integer of Python's or numpy's, or a float that is exactly one, as pandas makes them.
fn constant(object: &Object<'_>) -> PyResult<i64> {
    const EXACT: f64 = (1u64 << 53) as f64;
    object.extract::<i64>().or_else(|cause| match (object.extract::<bool>(), object.cast::<PyFloat>()) {
        (Ok(holds), _) => Ok(holds.into()),
        (_, Ok(float)) if float.value().fract() == 0.0 && float.value().abs() < EXACT => {
            Ok(float.value() as i64)
        }
        (_, Ok(float)) => Err(PyTypeError::new_err(format!(
            "{float} is not an integer; multiply the whole constraint so that its numbers are"
        ))),
        _ if !cause.is_instance_of::<PyTypeError>(object.py()) => Err(cause),
        _ => Err(PyTypeError::new_err(format!("{} is not an integer or an expression", object.repr()?))),
    })
}

impl Expr {
    fn number(&self) -> queenc::Expr {
        match &self.value {
            Value::Number(expr) => expr.clone(),
            Value::Truth(condition) => condition.into(),
        }
    }

    fn truth(&self) -> PyResult<Condition> {
        match &self.value {
            Value::Truth(condition) => Ok(condition.clone()),
            Value::Number(_) => Err(no_condition("an integer expression")),
        }
    }
}

/// `apply`, unless `other` is an array, in which case it is the `method` of each item.
fn operate<'py, T: Into<Expr>>(
    this: &Bound<'py, Expr>,
    method: &str,
    other: &Object<'py>,
    apply: impl FnOnce(&Expr) -> PyResult<T>,
) -> PyResult<Object<'py>> {
    let py = this.py();
    let is_plain = other.is_instance_of::<Expr>()
        || other.is_instance_of::<PyInt>()
        || other.is_instance_of::<PyString>();
    if !is_plain && other.hasattr(intern!(py, "__len__"))? {
        return py.import("queenc._array")?.call_method1("array", (this,))?.call_method1(method, (other,));
    }
    apply(this.get())?.into().into_bound_py_any(py)
}

fn number(object: &Object<'_>) -> PyResult<queenc::Expr> {
    Ok(object.extract::<Number>()?.0)
}

fn truth(object: &Object<'_>) -> PyResult<Condition> {
    Ok(object.extract::<Truth>()?.0)
}

/// Python rounds a quotient down, which is Euclid's way once the divisor is positive.
fn floored(
    divisor: &Object<'_>,
    dividend: queenc::Expr,
    positive: fn(queenc::Expr, queenc::Expr) -> queenc::Expr,
    sign: i64,
) -> PyResult<queenc::Expr> {
    let by = number(divisor)?;
    let (plain, negated) = (positive(dividend.clone(), by.clone()), sign * positive(-dividend, -&by));
    Ok(match constant(divisor) {
        Ok(0..) => plain,
        Ok(_) => negated,
        Err(_) => queenc::Expr::if_then_else(by.at_least(0), plain, negated),
    })
}

fn floor_quotient(dividend: &Object<'_>, divisor: &Object<'_>) -> PyResult<queenc::Expr> {
    floored(divisor, number(dividend)?, |a, b| a.div_euclid(b), 1)
}

fn floor_remainder(dividend: &Object<'_>, divisor: &Object<'_>) -> PyResult<queenc::Expr> {
    floored(divisor, number(dividend)?, |a, b| a.rem_euclid(b), -1)
}

macro_rules! operators {
    (|$slf:ident, $this:ident, $other:ident| { $($method:ident => $body:expr,)* } $($rest:tt)*) => {
        #[pymethods]
        impl Expr {
            $(fn $method<'py>($slf: &Bound<'py, Self>, $other: &Object<'py>) -> PyResult<Object<'py>> {
                #[allow(unused_variables)]
                operate($slf, stringify!($method), $other, |$this| Ok($body))
            })*

            $($rest)*
        }
    };
}

operators! {
    |slf, this, other| {
        __add__ => this.number() + number(other)?,
        __radd__ => number(other)? + this.number(),
        __sub__ => this.number() - number(other)?,
        __rsub__ => number(other)? - this.number(),
        __mul__ => this.number() * number(other)?,
        __rmul__ => number(other)? * this.number(),
        __floordiv__ => floor_quotient(slf, other)?,
        __rfloordiv__ => floor_quotient(other, slf)?,
        __mod__ => floor_remainder(slf, other)?,
        __rmod__ => floor_remainder(other, slf)?,
        __and__ => this.truth()? & truth(other)?,
        __rand__ => truth(other)? & this.truth()?,
        __or__ => this.truth()? | truth(other)?,
        __ror__ => truth(other)? | this.truth()?,
        __xor__ => !this.truth()?.iff(truth(other)?),
        __rxor__ => !this.truth()?.iff(truth(other)?),
        implies => this.truth()?.implies(truth(other)?),
    }

    /// Makes numpy leave its operators to this class.
    #[classattr]
    fn __array_ufunc__() -> Option<bool> {
        None
    }

    fn __richcmp__<'py>(slf: &Bound<'py, Self>, other: &Object<'py>, op: CompareOp) -> PyResult<Object<'py>> {
        type Compare = fn(&queenc::Expr, queenc::Expr) -> Condition;
        let (method, compare): (_, Compare) = match op {
            CompareOp::Eq => ("__eq__", |a, b| a.equals(b)),
            CompareOp::Ne => ("__ne__", |a, b| a.differs_from(b)),
            CompareOp::Lt => ("__lt__", |a, b| a.less_than(b)),
            CompareOp::Le => ("__le__", |a, b| a.at_most(b)),
            CompareOp::Gt => ("__gt__", |a, b| a.greater_than(b)),
            CompareOp::Ge => ("__ge__", |a, b| a.at_least(b)),
        };
        operate(slf, method, other, |this| {
            let values = other.cast::<Self>().map(|other| (&this.value, &other.get().value));
            Ok(match (op, values) {
                (CompareOp::Eq, Ok((Value::Truth(a), Value::Truth(b)))) => a.iff(b),
                (CompareOp::Ne, Ok((Value::Truth(a), Value::Truth(b)))) => a.iff(!b),
                _ => compare(&this.number(), number(other)?),
            })
        })
    }

    fn __pow__(&self, exponent: &Object<'_>, modulus: Option<i64>) -> PyResult<Self> {
        match (constant(exponent), modulus) {
            (Ok(exponent @ 0..=64), None) => {
                let factors = std::iter::repeat_n(self.number(), exponent as usize);
                Ok(factors.reduce(|power, factor| power * factor).unwrap_or(1.into()).into())
            }
            _ => Err(PyValueError::new_err("an exponent must be a constant from 0 to 64")),
        }
    }

    fn __truediv__(&self, _divisor: &Object<'_>) -> PyResult<Self> {
        Err(PyTypeError::new_err("expressions are integers; write x // y, or multiply the other side"))
    }

    fn __neg__(&self) -> Self {
        (-self.number()).into()
    }

    fn __abs__(&self) -> Self {
        self.number().abs().into()
    }

    fn __invert__(&self) -> PyResult<Self> {
        Ok(match self.variable {
            Some(Operand::Lit(lit)) => (!lit).into(),
            _ => (!self.truth()?).into(),
        })
    }

    /// Whether it is among `values`.
    fn one_of(&self, values: &Object<'_>) -> PyResult<Self> {
        let values = values.try_iter()?.map(|value| constant(&value?)).collect::<PyResult<Vec<_>>>()?;
        Ok(self.number().one_of(values).into())
    }

    /// Whether it is true or false, rather than any integer.
    #[getter]
    fn is_condition(&self) -> bool {
        matches!(self.value, Value::Truth(_))
    }

    fn __bool__(&self) -> PyResult<bool> {
        Err(PyTypeError::new_err(
            "an expression is neither true nor false until the model is solved. Write a & b, a | b and ~a for \
             and, or and not; a.implies(b) for if; (0 <= x) & (x <= 9) for a chain; queenc.maximum, minimum, \
             all_of and any_of for max, min, all and any; and answer[x] for a value",
        ))
    }

    fn __index__(&self) -> PyResult<i64> {
        Err(PyTypeError::new_err(
            "an expression has no value until the model is solved. Write queenc.array(items)[x] to index by it, \
             and answer[x] for its value",
        ))
    }

    fn __hash__(slf: &Bound<'_, Self>) -> usize {
        slf.as_ptr().addr() >> 4
    }

    fn __repr__(&self) -> String {
        let kind = if self.is_condition() { "Boolean" } else { "integer" };
        format!("<{kind} {}>", if self.variable.is_some() { "variable" } else { "expression" })
    }
}

macro_rules! functions {
    ($($name:ident($($argument:ident: $type:ty),*) => $body:expr,)*) => {
        $(#[pyfunction]
        fn $name($($argument: $type),*) -> Expr {
            Expr::from($body)
        })*

        pub fn add_functions(module: &Bound<'_, PyModule>) -> PyResult<()> {
            $(module.add_function(wrap_pyfunction!($name, module)?)?;)*
            Ok(())
        }
    };
}

functions! {
    total(items: Vec<Number>) => items.into_iter().sum::<queenc::Expr>(),
    minimum(items: Vec<Number>) => queenc::Expr::min_of(items),
    maximum(items: Vec<Number>) => queenc::Expr::max_of(items),
    element(items: Vec<Number>, index: Number) => queenc::Expr::element(items, index),
    if_then_else(test: Truth, then: Number, otherwise: Number) => queenc::Expr::if_then_else(test, then, otherwise),
    truncated_quotient(dividend: Number, divisor: Number) => dividend.0 / divisor,
    truncated_remainder(dividend: Number, divisor: Number) => dividend.0 % divisor,
    all_of(parts: Vec<Truth>) => Condition::all(parts),
    any_of(parts: Vec<Truth>) => Condition::any(parts),
    all_different(items: Vec<Number>) => Condition::all_different(items),
    bin_packing(items: Vec<(Number, i64)>, capacities: Vec<Number>) => Condition::bin_packing(items, capacities),
    cardinality(items: Vec<Number>, counts: Vec<(i64, Number)>) => Condition::cardinality(items, counts),
    circuit(successors: Vec<Number>) => Condition::circuit(successors),
    subcircuit(successors: Vec<Number>) => Condition::subcircuit(successors),
    cumulative(tasks: Vec<(Number, Number, Number)>, capacity: Number) => Condition::cumulative(tasks, capacity),
    disjunctive(tasks: Vec<(Number, Number)>) => Condition::disjunctive(tasks),
    inverse(forward: Vec<Number>, backward: Vec<Number>) => Condition::inverse(forward, backward),
    lex_less(left: Vec<Number>, right: Vec<Number>) => Condition::lex_less(left, right),
    lex_lesseq(left: Vec<Number>, right: Vec<Number>) => Condition::lex_lesseq(left, right),
    no_overlap(rectangles: Vec<(Number, Number, Number, Number)>) => Condition::no_overlap(rectangles),
    regular(word: Vec<Number>, steps: Vec<(i64, i64, i64)>, start: i64, accepting: Vec<i64>) =>
        Condition::regular(word, steps, start, accepting),
    routes(arcs: Vec<(usize, usize, Truth)>) => Condition::routes(arcs),
    table(tuple: Vec<Number>, rows: Vec<Vec<i64>>) => Condition::table(tuple, rows),
}
