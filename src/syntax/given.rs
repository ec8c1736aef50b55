//! What the data says of a parameter: its decimal places, its names, and the columns that can be picked from it.

use std::borrow::Cow;
use std::sync::Arc;

use itertools::Itertools;

use super::parser::Parser;
use super::token::{Class, Token};
use super::{
    Binary, Constant, Datum, Expr, Form, Labelled, Located, Names, Node, Origin, Sort, Span, Type, Unary,
    Unit, spelled,
};
use crate::wording::suggestion;

impl<'s> Parser<'s> {
    /// Gives `constant`, which is about to be declared, the value `datum`.
    pub fn give(&mut self, constant: &mut Constant, datum: Cow<'s, Datum>) -> Located<()> {
        let fault =
            |fault: &str| constant.span.flaw(format!("the value given for `{}` {fault}", constant.name));
        let number = self.tree.constants.len();
        let (numbered, unit) = match (constant.ty, constant.form, &*datum) {
            (Type::Set, ..) => members(&datum).map_err(|fault_| fault(&fault_))?,
            (_, Form::Sheet, _) => {
                let sheet =
                    as_sheet(&datum).ok_or_else(|| fault("must be rows of one length, under a header"))?;
                let table = Datum::Labelled(without_labels(&sheet).into());
                self.sheets.insert(number, Cow::Owned(sheet));
                let (numbered, unit) = entries(&table);
                (numbered.or(Some(table)), unit)
            }
            (_, Form::Name, Datum::Name(_)) => entries(&datum),
            (_, Form::Name, other) => return Err(fault(&format!("must be a name, not {other}"))),
            (Type::Table, ..) | (Type::Integer, Form::Plain, Datum::Decimal(_)) => entries(&datum),
            _ => (None, Unit::default()),
        };
        if let Cow::Borrowed(Datum::Labelled(table)) = datum {
            self.sheets.entry(number).or_insert(Cow::Borrowed(table));
        }
        (constant.given, constant.unit) = (numbered, unit);
        Ok(())
    }

    /// A table of names and numbers that is written out.
    pub fn written(&mut self) -> Located<Datum> {
        if self.eat("[") {
            return self.nested(|parser| parser.list("]", Self::written)).map(Datum::List);
        }
        let sign = if self.eat("-") { "-" } else { "" };
        match self.peek().class {
            Class::Quoted if sign.is_empty() => Ok(Datum::Name(self.advance().name().to_owned())),
            Class::Number => self.advance().number(sign).map(Datum::from),
            _ => Err(self.unexpected("a number, a name in quotes or `[`", &[])),
        }
    }

    /// Adds a constant that the source does not declare.
    pub fn derive(&mut self, name: &str, origin: Origin, datum: Datum, unit: Unit, span: Span) -> usize {
        let constant = Constant::new(name, span, origin, Type::Table);
        self.tree.constants.push(Constant { given: Some(datum), unit, ..constant });
        self.tree.constants.len() - 1
    }

    /// The column under `header` as a constant of its own, since each column has its own unit.
    pub fn column(&mut self, table: usize, header: &Expr) -> Located<Option<usize>> {
        let (Some(sheet), Some(name)) = (self.sheets.get(&table), header.as_name()) else { return Ok(None) };
        let owner = self.tree.constants[table].name.clone();
        let alike = sheet.columns.iter().positions(|column| column.to_lowercase() == name.to_lowercase());
        let exact = sheet.columns.iter().positions(|column| column == name);
        let Some(position) = exact.exactly_one().ok().or(alike.exactly_one().ok()) else {
            let fault = match suggestion(name, sheet.columns.iter().map(String::as_str)) {
                _ if sheet.columns.is_empty() => "no header".to_owned(),
                _ if sheet.columns.iter().any(|column| column == name) => {
                    format!("several columns called `{name}`")
                }
                none if none.is_empty() => {
                    format!("no column `{name}`, only `{}`", sheet.columns.iter().take(12).format("`, `"))
                }
                near => format!("no column `{name}`{near}"),
            };
            return Err(header.span.flaw(format!("`{owner}` has {fault}")));
        };
        let cells = sheet.cells.iter().map(|row| row.items()?.get(position).cloned()).collect::<Option<_>>();
        let column = Datum::List(
            cells.ok_or_else(|| header.span.flaw(format!("a row of `{owner}` lacks this column")))?,
        );
        let (numbered, mut unit) = entries(&column);
        unit.axes = vec![self.tree.constants[table].unit.axis(0)];
        let word = (1..)
            .zip(column.items().unwrap_or_default())
            .find(|(_, cell)| text(cell).parse::<f64>().map_or(true, |number| !number.is_finite()));
        if let Some((names, (row, word))) = unit.names.as_mut().zip(word) {
            let word = if text(word).is_empty() {
                "an empty cell".to_owned()
            } else {
                format!("`{}`", text(word).escape_debug())
            };
            let row = spelled(&unit.axes[0], row);
            Arc::make_mut(names).first_word =
                Some(format!("`{owner}` has {word} under `{name}`, in its row {row}"));
        }
        Ok(Some(self.derive(&owner, Origin::Column, numbered.unwrap_or(column), unit, header.span)))
    }

    /// What follows `names`, `headers` or `column`.
    pub fn labels(&mut self, function: Token<'s>) -> Located<Expr> {
        self.expect("(")?;
        let table = self.expression()?.into_row()?;
        table.expect_fixed(Type::Table, &format!("the table of `{}`", function.text))?;
        let has_header = function.text == "column" || function.text == "names" && self.peek().text == ",";
        let header = has_header.then(|| self.expect(",").and_then(|()| self.header(&table))).transpose()?;
        self.expect(")")?;
        let span = self.since(function.span);
        let sort = match (function.text, header) {
            ("column", Some(Some(column))) => return self.constant_at(column, span),
            // Without data, it only shows that the table has two indices.
            ("column", _) if let Node::Constant(table) = table.node => {
                return Expr::typed(Node::Entry(table, vec![Expr::integer(1, span)]), Type::Table, span);
            }
            ("column", _) => return Err(table.span.flaw("expected the name of a parameter")),
            (_, Some(Some(column))) => match &self.tree.constants[column].unit.names {
                Some(words) => Some(Names::of(words.iter(), true)),
                None => {
                    return Err(
                        span.flaw("this column holds numbers; write `set(r in 1..rows(t)) t[r, \"header\"]`")
                    );
                }
            },
            ("names", _) => self.row_labels(&table)?,
            _ => table.unit.axis(1),
        };
        if let Some(names) = sort {
            return Expr::all_of(&names, span);
        }
        let count =
            Expr::unary(if function.text == "names" { Unary::Rows } else { Unary::Columns }, table, span)?;
        Expr::binary(Binary::Range, Expr::integer(1, span), count)
    }

    /// The column of `table` under the header that comes next, once there is data.
    fn header(&mut self, table: &Expr) -> Located<Option<usize>> {
        if self.peek().class != Class::Quoted {
            return Err(self.unexpected("a header in quotes", &[]));
        }
        let header = self.expression()?;
        let column = if let Node::Constant(table) = table.node { self.column(table, &header)? } else { None };
        match column {
            None if self.data.is_some() => {
                Err(table.span.flaw("expected a parameter whose data has a header"))
            }
            column => Ok(column),
        }
    }

    /// A table without labels has numbered rows. One whose labels cannot tell its rows apart is refused.
    fn row_labels(&self, table: &Expr) -> Located<Sort> {
        let (None, Node::Constant(number), Some(_)) = (table.unit.axis(0), &table.node, self.data) else {
            return Ok(table.unit.axis(0));
        };
        let Some(sheet) = self.sheets.get(number) else { return Ok(None) };
        let labels = match self.tree.constants[*number].form {
            Form::Sheet => first_column(sheet).cloned().collect_vec(),
            _ => sheet.rows.iter().cloned().map(Datum::Name).collect(),
        };
        let fault = match labels.iter().duplicates().next() {
            _ if labels.is_empty() => return Ok(None),
            Some(twice) => format!("has {twice} twice"),
            None if labels.iter().all(|label| label.number().is_some()) => "has only numbers".to_owned(),
            None => "has an empty cell".to_owned(),
        };
        Err(table.span.flaw(format!(
            "the first column of this table {fault}, so it does not name the rows; run through `1..rows(t)`"
        )))
    }
}

/// From a table with a header, or from lists of which the first is the header.
fn as_sheet(datum: &Datum) -> Option<Labelled> {
    let sheet = match datum {
        Datum::Labelled(sheet) if sheet.rows.is_empty() => (**sheet).clone(),
        Datum::List(rows) => {
            let (header, cells) = rows.split_first()?;
            Labelled {
                rows: Vec::new(),
                columns: header.items()?.iter().map(text).collect(),
                cells: cells.to_vec(),
            }
        }
        _ => return None,
    };
    let fits = |row: &Datum| {
        row.items().is_some_and(|cells| {
            cells.len() == sheet.columns.len() && cells.iter().all(|cell| cell.items().is_none())
        })
    };
    (!sheet.columns.is_empty() && sheet.cells.iter().all(fits)).then_some(sheet)
}

fn first_column(sheet: &Labelled) -> impl Iterator<Item = &Datum> {
    sheet.cells.iter().filter_map(|row| row.items()?.first())
}

/// The rest of `sheet`, if its first column names its rows.
fn without_labels(sheet: &Labelled) -> Labelled {
    let rows = first_column(sheet).map(text).collect_vec();
    let has_names = first_column(sheet).any(|cell| cell.number().is_none());
    if !has_names || !rows.iter().all_unique() || rows.iter().any(String::is_empty) {
        return sheet.clone();
    }
    let rest = |row: &Datum| Datum::List(row.items().unwrap_or_default()[1..].to_vec());
    Labelled { rows, columns: sheet.columns[1..].to_vec(), cells: sheet.cells.iter().map(rest).collect() }
}

fn text(cell: &Datum) -> String {
    if let Datum::Name(name) = cell { name.clone() } else { cell.to_string() }
}

fn leaves<'d>(datum: &'d Datum, visit: &mut impl FnMut(&'d Datum)) {
    match datum.items() {
        Some(items) => items.iter().for_each(|item| leaves(item, visit)),
        None => visit(datum),
    }
}

fn numbered(datum: &Datum, names: &Names) -> Datum {
    match datum.items() {
        Some(items) => Datum::List(items.iter().map(|item| numbered(item, names)).collect()),
        None => Datum::Integer(names.position(&text(datum)).unwrap_or_default()),
    }
}

/// The unit of a table or a single value, and its entries by position if they are names. One word makes them all so.
fn entries(datum: &Datum) -> (Option<Datum>, Unit) {
    let (mut places, mut has_words) = (0, false);
    leaves(datum, &mut |leaf| match leaf {
        Datum::Decimal(number) => places = places.max(number.places()),
        other => has_words |= matches!(other, Datum::Name(_)),
    });
    let axis = |labels: &[String]| {
        Some(Names::of(labels, true)).filter(|names| (1..=names.len()).contains(&labels.len()))
    };
    let axes = match datum {
        Datum::Labelled(table) if table.cells.is_empty() => vec![Names::none(), axis(&table.columns)],
        Datum::Labelled(table) if table.columns.is_empty() => vec![axis(&table.rows)],
        Datum::Labelled(table) => vec![axis(&table.rows), axis(&table.columns)],
        _ => Vec::new(),
    };
    if !has_words {
        let names = Names::none().filter(|_| datum.items().is_some_and(<[_]>::is_empty));
        return (None, Unit { places, names, axes });
    }
    let mut words = Vec::new();
    leaves(datum, &mut |leaf| words.push(text(leaf)));
    let names = Names::of(words, false);
    (Some(numbered(datum, &names)), Unit { places: 0, names: Some(names), axes })
}

/// Likewise for a set. The parts of its tuples share their names, as the two ends of an edge must.
fn members(datum: &Datum) -> Result<(Option<Datum>, Unit), String> {
    let Some(members) = datum.items() else { return Ok((None, Unit::over(vec![None]))) };
    let tuples =
        members.iter().map(|member| member.items().unwrap_or(std::slice::from_ref(member))).collect_vec();
    let Some(first) = tuples.first() else { return Ok((None, Unit::over(vec![Names::none()]))) };
    let is_name = |part: &Datum| matches!(part, Datum::Name(_));
    let parts = || tuples.iter().flat_map(|tuple| tuple.iter().zip(*first));
    if let Some((part, other)) = parts().find(|(part, other)| is_name(part) != is_name(other)) {
        return Err(format!("mixes names and numbers, as in {other} and {part}"));
    }
    let names =
        Names::of(parts().filter(|(part, _)| is_name(part)).map(|(part, _)| text(part)), first.len() == 1);
    let number = |part: &Datum| if is_name(part) { numbered(part, &names) } else { part.clone() };
    let listed =
        || Datum::List(tuples.iter().map(|tuple| Datum::List(tuple.iter().map(number).collect())).collect());
    let axes = first.iter().map(|part| is_name(part).then(|| names.clone())).collect();
    Ok(((names.len() > 0).then(listed), Unit::over(axes)))
}
