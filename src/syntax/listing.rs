//! Reads what a model says of its answer: `output`, and the charts of `draw`.

use itertools::Itertools;

use super::parser::Parser;
use super::token::Class;
use super::{ChartKind, Column, Listing, Located, Span, Type};

/// In the order in which they are kept, each with whether it holds numbers.
type Columns = &'static [(&'static str, bool)];

const CHARTS: [(&str, (ChartKind, Columns)); 3] = [
    ("gantt", (ChartKind::Gantt, &[("lane", false), ("label", false), ("start", true), ("end", true)])),
    ("route", (ChartKind::Route, &[("from", false), ("to", false), ("x", true), ("y", true)])),
    ("grid", (ChartKind::Grid, &[("row", false), ("column", false), ("label", false)])),
];

impl Parser<'_> {
    pub fn output(&mut self, span: Span) -> Located<()> {
        let listing = self.listing()?;
        self.tree
            .output
            .replace(listing)
            .map_or(Ok(()), |_| Err(span.flaw("a model has at most one `output`")))
    }

    pub fn chart(&mut self, span: Span) -> Located<()> {
        let name = self.peek();
        let (kind, wanted) = self.choice(&CHARTS)?;
        let mut listing = self.listing()?;
        let place = |column: &Column| wanted.iter().position(|(header, _)| *header == column.header);
        listing.columns.sort_by_key(place);
        if !listing.columns.iter().map(place).eq((0..wanted.len()).map(Some)) {
            let form = wanted.iter().map(|(header, _)| format!("{header} = ...")).join(", ");
            return Err(name.span.flaw(format!("write `draw {}(BINDERS): {form}`", name.text)));
        }
        for (column, _) in listing.columns.iter().zip(wanted).filter(|(_, (_, is_number))| *is_number) {
            column.value.expect_number()?;
        }
        match (self.tree.chart.replace((kind, listing)), &self.tree.drawing) {
            (None, None) => Ok(()),
            _ => Err(span.flaw("a model has at most one drawing")),
        }
    }

    /// It is worked out from a solution, so its filters may hold variables.
    fn listing(&mut self) -> Located<Listing> {
        self.is_after_solving = true;
        let body = |parser: &mut Self| {
            parser.expect(":")?;
            let (rows, mut columns, mut order) = (parser.indices.len(), Vec::new(), Vec::new());
            while columns.is_empty() || parser.eat(",") {
                columns.push(parser.listed_column(rows)?);
            }
            if parser.eat("order") {
                parser.expect("by")?;
                while order.is_empty() || parser.eat(",") {
                    order.push(parser.field()?);
                }
            }
            Ok((columns, order))
        };
        let (binders, (columns, order)) =
            if self.eat("(") { self.bound(")", body)? } else { (Vec::new(), body(self)?) };
        self.is_after_solving = false;
        Ok(Listing { binders, columns, order })
    }

    /// `HEADER = X`, or `(BINDERS) = X` for a column under each choice. The first `rows` slots tell the row.
    fn listed_column(&mut self, rows: usize) -> Located<Column> {
        let value = |parser: &mut Self| parser.expect("=").and_then(|()| parser.field());
        let start = self.peek();
        if self.eat("(") {
            let (binders, value) = self.bound(")", value)?;
            let parts = binders.iter().flat_map(|binder| binder.filters.iter().chain([&*binder.set]));
            if let Some(part) = parts.into_iter().find(|part| part.slots.trailing_zeros() < rows as u32) {
                return Err(part.span.flaw("the columns cannot depend on the row"));
            }
            return Ok(Column { header: String::new(), binders, value });
        }
        if !matches!(start.class, Class::Name | Class::Quoted) || self.ahead()[1].text != "=" {
            return Err(start.span.flaw("a column is written `header = VALUE`, or `\"any header\" = VALUE`"));
        }
        Ok(Column { header: self.advance().name().to_owned(), binders: Vec::new(), value: value(self)? })
    }

    fn field(&mut self) -> Located<super::Expr> {
        let value = self.expression()?;
        value.expect_type(Type::Integer).map(|_| value)
    }
}
