//! Works out the rows of an `output` or a chart.

use itertools::Itertools;

use super::evaluate::Interpreter;
use crate::error::Error;
use crate::syntax::{Expr, Field, Listing, Located};

pub(crate) struct Rows {
    pub header: Vec<String>,
    pub rows: Vec<Vec<Field>>,
}

impl Interpreter<'_> {
    pub(super) fn rows(&mut self, listing: &Listing) -> Located<Rows> {
        let (mut header, mut rows) = (Vec::new(), Vec::new());
        for column in &listing.columns {
            self.all_choices(&column.binders, &mut |this| {
                let choice = this.choice(&column.binders).into_iter().map(Field::from).join(" ");
                header.push(column.header.clone() + &choice);
                require_room(header.len()).map(|()| true)
            })?;
        }
        self.all_choices(&listing.binders, &mut |this| {
            let key: Vec<Option<i64>> =
                listing.order.iter().map(|key| this.partial_number(key)).try_collect()?;
            let mut row = Vec::with_capacity(header.len());
            for column in &listing.columns {
                this.all_choices(&column.binders, &mut |this| {
                    this.field(&column.value).map(|field| row.push(field)).map(|()| true)
                })?;
            }
            rows.push((key, row));
            require_room(rows.len() * header.len()).map(|()| true)
        })?;
        rows.sort_by(|(key, _), (other, _)| key.cmp(other));
        Ok(Rows { header, rows: rows.into_iter().map(|(_, row)| row).collect() })
    }

    fn field(&mut self, value: &Expr) -> Located<Field> {
        Ok(self.partial_number(value)?.map_or(Field::Blank, |digits| value.unit.datum(digits).into()))
    }
}

fn require_room(fields: usize) -> Located<()> {
    const MOST: usize = 10_000_000;
    if fields > MOST {
        return Err(
            Error::too_large(format!("the answer's table has more cells than the limit of {MOST}")).into()
        );
    }
    Ok(())
}
