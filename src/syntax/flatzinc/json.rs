//! FlatZinc in JSON, as the items of its text form.
//!
//! Values are kept as slices of the file until they are needed, which gives errors their place.

use std::fmt;

use itertools::Itertools;
use rustc_hash::FxHashSet;
use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::INFINITY;
use super::grammar::{Declaration, Expr, Item, Type};
use crate::limits::MAGNITUDE;
use crate::model::IntSet;
use crate::syntax::{Located, NESTING, Span};

type Raw<'t> = &'t RawValue;

#[derive(Deserialize)]
#[serde(bound = "'de: 't")]
struct File<'t> {
    #[serde(default, deserialize_with = "in_order")]
    variables: Vec<(Raw<'t>, Raw<'t>)>,
    #[serde(default, deserialize_with = "in_order")]
    arrays: Vec<(Raw<'t>, Raw<'t>)>,
    constraints: Vec<Raw<'t>>,
    #[serde(default)]
    output: Vec<Raw<'t>>,
    solve: Raw<'t>,
    version: Option<Raw<'t>>,
}

#[derive(Deserialize)]
#[serde(bound = "'de: 't")]
struct Variable<'t> {
    r#type: Kind,
    domain: Option<Raw<'t>>,
    rhs: Option<Raw<'t>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Bool,
    Int,
    Float,
    #[serde(rename = "set of int")]
    Set,
}

#[derive(Deserialize)]
#[serde(bound = "'de: 't")]
struct Array<'t> {
    a: Vec<Raw<'t>>,
}

#[derive(Deserialize)]
#[serde(bound = "'de: 't")]
struct Call<'t> {
    id: Raw<'t>,
    args: Vec<Raw<'t>>,
    #[serde(default)]
    ann: Vec<Raw<'t>>,
    defines: Option<Raw<'t>>,
}

/// A value that is an object: one of these, or else a [`Call`].
#[derive(Deserialize)]
#[serde(bound = "'de: 't")]
struct Literal<'t> {
    set: Option<Raw<'t>>,
    string: Option<Raw<'t>>,
}

#[derive(Deserialize)]
#[serde(bound = "'de: 't")]
struct Solve<'t> {
    method: Method,
    objective: Option<Raw<'t>>,
    #[serde(default)]
    ann: Vec<Raw<'t>>,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Method {
    Satisfy,
    Minimize,
    Maximize,
}

/// The whole file.
#[derive(Clone, Copy)]
struct Json<'t>(&'t str);

/// Gives `take` each item with its place.
pub(super) fn items<'t>(text: &'t str, mut take: impl FnMut(Item<'t>, Span) -> Located<()>) -> Located<()> {
    let json = Json(text);
    let file: File<'t> = json.parse(text)?;
    if let Some(version) = file.version.filter(|version| !version.get().starts_with("\"1.")) {
        return Err(json.span(version).flaw("only version 1 of FlatZinc in JSON is read"));
    }
    let mut outputs: FxHashSet<&str> = file.output.iter().map(|&name| json.name(name)).try_collect()?;
    let mut booleans = FxHashSet::default();
    for (key, raw) in file.variables {
        let (name, Variable { r#type, domain, rhs }) = (json.name(key)?, json.parse(raw.get())?);
        let element = match (r#type, domain.map(|domain| json.set(domain)).transpose()?) {
            (Kind::Bool, Some(Expr::Set(truths))) => Type::Bool(truths.intersection(&IntSet::range(0, 1))),
            (Kind::Bool, _) => Type::Bool(IntSet::range(0, 1)),
            (Kind::Int, Some(Expr::Set(domain))) => Type::Int(domain),
            (Kind::Int, None) => Type::Int(IntSet::range(-INFINITY, INFINITY)),
            (Kind::Int | Kind::Float, _) => Type::Float,
            (Kind::Set, _) => Type::Set,
        };
        booleans.extend(matches!(element, Type::Bool(_)).then_some(name));
        let annotations = Vec::from_iter(outputs.remove(name).then_some(Expr::Name("output_var")));
        let value = rhs.map(|value| json.expr(value, 0)).transpose()?;
        let declaration = Declaration { indices: None, is_variable: true, element, name, annotations, value };
        take(Item::Declaration(declaration), json.span(key))?;
    }
    for (key, raw) in file.arrays {
        let (name, Array { a }) = (json.name(key)?, json.parse(raw.get())?);
        let (items, indices) = (json.exprs(&a, 0)?, IntSet::range(1, a.len() as i64));
        // An array states no type, and has one dimension.
        let element = match items.first() {
            Some(Expr::Float) => Type::Float,
            Some(Expr::Set(_)) => Type::Set,
            Some(Expr::Name(first)) if booleans.contains(first) => Type::Bool(IntSet::range(0, 1)),
            Some(_) if a[0].get().starts_with(['t', 'f']) => Type::Bool(IntSet::range(0, 1)),
            _ => Type::Int(IntSet::range(-INFINITY, INFINITY)),
        };
        let output = || Expr::Call("output_array", vec![Expr::Array(vec![Expr::Set(indices.clone())])]);
        let annotations = Vec::from_iter(outputs.remove(name).then(output));
        let (indices, value) = (Some(indices), Some(Expr::Array(items)));
        let declaration = Declaration { indices, is_variable: false, element, name, annotations, value };
        take(Item::Declaration(declaration), json.span(key))?;
    }
    if let Some(name) = outputs.into_iter().min() {
        return Err(Span::within(text, name).flaw(format!("`{name}` is not declared")));
    }
    for raw in file.constraints {
        let Call { id, args, ann, defines } = json.parse(raw.get())?;
        let mut annotations = json.exprs(&ann, 0)?;
        if let Some(defined) = defines {
            annotations.push(Expr::Call("defines_var", vec![json.expr(defined, 0)?]));
        }
        let (name, arguments) = (json.name(id)?, json.exprs(&args, 0)?);
        take(Item::Constraint { name, arguments, annotations }, json.span(id))?;
    }
    let (place, Solve { method, objective, ann }) = (json.span(file.solve), json.parse(file.solve.get())?);
    let goal = match objective {
        _ if method == Method::Satisfy => None,
        Some(objective) => Some((method == Method::Maximize, json.expr(objective, 0)?)),
        None => return Err(place.flaw("missing field `objective`")),
    };
    take(Item::Solve { annotations: json.exprs(&ann, 0)?, goal }, place)
}

impl<'t> Json<'t> {
    fn span(self, raw: Raw<'t>) -> Span {
        Span::within(self.0, raw.get())
    }

    fn parse<T: Deserialize<'t>>(self, part: &'t str) -> Located<T> {
        serde_json::from_str(part).map_err(|error| {
            let lines: usize =
                part.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
            let rest = &part[part.floor_char_boundary((lines + error.column()).saturating_sub(1))..];
            let message = error.to_string();
            let message = message.rsplit_once(" at line ").map_or(&*message, |(message, _)| message);
            let ending = if error.is_eof() { "; was the file cut short?" } else { "" };
            Span::within(self.0, &rest[..rest.ceil_char_boundary(1)]).flaw(format!("{message}{ending}"))
        })
    }

    /// What is between the quotes, with its escapes.
    fn quoted(self, raw: Raw<'t>) -> Located<&'t str> {
        let text = raw.get().strip_prefix('"').and_then(|text| text.strip_suffix('"'));
        text.ok_or_else(|| self.span(raw).flaw("expected a string"))
    }

    fn name(self, raw: Raw<'t>) -> Located<&'t str> {
        let name = Some(self.quoted(raw)?).filter(|name| !name.contains('\\'));
        name.ok_or_else(|| self.span(raw).flaw("a name cannot have an escape; write the character itself"))
    }

    fn exprs(self, raws: &[Raw<'t>], depth: u8) -> Located<Vec<Expr<'t>>> {
        raws.iter().map(|&raw| self.expr(raw, depth)).collect()
    }

    fn expr(self, raw: Raw<'t>, depth: u8) -> Located<Expr<'t>> {
        let text = raw.get();
        match text.as_bytes() {
            _ if depth > NESTING => Err(self.span(raw).flaw("expected less nesting")),
            [b'"', ..] => self.name(raw).map(Expr::Name),
            [b'[', ..] => self.exprs(&self.parse::<Vec<_>>(text)?, depth + 1).map(Expr::Array),
            [b'{', ..] => match self.parse(text)? {
                Literal { set: Some(runs), .. } => self.set(runs),
                Literal { string: Some(text), .. } => self.quoted(text).map(Expr::Text),
                _ => {
                    let Call { id, args, .. } = self.parse(text)?;
                    Ok(Expr::Call(self.name(id)?, self.exprs(&args, depth + 1)?))
                }
            },
            _ => self.number(raw).map(|number| number.map_or(Expr::Float, Expr::Int)),
        }
    }

    /// None for a float.
    fn number(self, raw: Raw<'t>) -> Located<Option<i64>> {
        match raw.get() {
            "false" => Ok(Some(0)),
            "true" => Ok(Some(1)),
            text if text.contains(['.', 'e', 'E']) && text.parse::<f64>().is_ok() => Ok(None),
            text => {
                let number = text.parse().ok().filter(|number| (-MAGNITUDE..=MAGNITUDE).contains(number));
                number.map(Some).ok_or_else(|| self.span(raw).flaw("expected a number of at most 2^60"))
            }
        }
    }

    fn set(self, raw: Raw<'t>) -> Located<Expr<'t>> {
        let runs = self.parse::<Vec<(Raw<'t>, Raw<'t>)>>(raw.get())?.into_iter();
        let runs =
            runs.map(|(min, max)| Ok(self.number(min)?.zip(self.number(max)?).map(|(min, max)| min..=max)));
        let runs: Option<Vec<_>> = runs.collect::<Located<_>>()?;
        let set = |runs: Vec<_>| {
            IntSet::of_runs(runs.into_iter().filter(|run| !std::ops::RangeInclusive::is_empty(run)))
        };
        Ok(runs.map(set).map_or(Expr::Float, Expr::Set))
    }
}

/// The members of an object. Their order is that of the variables.
fn in_order<'de: 't, 't, D: Deserializer<'de>>(object: D) -> Result<Vec<(Raw<'t>, Raw<'t>)>, D::Error> {
    struct Members;
    impl<'de> Visitor<'de> for Members {
        type Value = Vec<(Raw<'de>, Raw<'de>)>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("an object")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
            std::iter::from_fn(|| map.next_entry().transpose()).collect()
        }
    }
    object.deserialize_map(Members)
}
