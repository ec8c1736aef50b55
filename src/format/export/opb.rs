//! OPB, the linear format of the pseudo-Boolean competition.

use super::Export;
use super::legend::{Legend, caption};
use super::stream::Stream;
use crate::encode::Size;
use crate::error::Result;
use crate::lower::{Layout, Program};
use crate::model::{Label, Relation};

/// Coefficients with their variables, counted from 0.
type BitTerms = Vec<(i128, u32)>;

type RowSink<'s> = &'s mut dyn FnMut(Label<'_>, &BitTerms, Relation, i128) -> Result<()>;

pub(super) fn size(program: &Program<'_>, layout: &Layout) -> Result<Size> {
    Ok(Census::of(program, layout)?.size)
}

/// What the first line states.
struct Census {
    size: Size,
    equalities: u64,
    /// The largest sum of the magnitudes of all the numbers in one line.
    weight: u128,
}

impl Census {
    fn of(program: &Program<'_>, layout: &Layout) -> Result<Self> {
        let size = Size::over(layout.variables().max(1));
        let weight = |terms: &BitTerms| terms.iter().map(|term| term.0.unsigned_abs()).sum::<u128>();
        let objective = program.objective().map(|(_, sum)| in_bits(program, layout, &sum.terms, 1).0);
        let mut census = Self { size, equalities: 0, weight: objective.as_ref().map_or(0, weight) };
        rows(program, layout, &mut |_, terms, relation, bound| {
            census.size.clauses += 1;
            census.size.literals += terms.len() as u64;
            census.equalities += u64::from(relation == Relation::Exactly);
            census.weight = census.weight.max(weight(terms) + bound.unsigned_abs());
            Ok(())
        })?;
        Ok(census)
    }
}

/// The format wants its sizes on the very first line, so the `header` comes second.
pub(super) fn write(
    program: &Program<'_>,
    layout: &Layout,
    export: &Export,
    legend: Option<&Legend<'_>>,
    header: impl FnOnce(&mut Stream<'_>) -> Result<()>,
    stream: &mut Stream<'_>,
) -> Result<Size> {
    let Census { size, equalities, weight } = Census::of(program, layout)?;
    let (Size { variables, clauses, .. }, bits) = (size, u128::BITS - weight.leading_zeros());
    write!(stream, "* #variable= {variables} #constraint= {clauses}")?;
    if !export.has_short_header {
        writeln!(stream, " #equal= {equalities} intsize= {bits}")?;
        write!(stream, "* clasp cannot read the line above; export with --short-header for it")?;
    }
    writeln!(stream)?;
    header(stream)?;
    if let Some((objective, sum)) = program.objective() {
        let (terms, _) = in_bits(program, layout, &sum.terms, if objective.maximize { -1 } else { 1 });
        // A constant objective is written too, or no solver would call its answer optimal.
        write!(stream, "min: ")?;
        write_terms(&if terms.is_empty() { vec![(0, 0)] } else { terms }, stream)?;
        writeln!(stream, ";")?;
    }
    rows(program, layout, &mut |label, terms, relation, bound| {
        if let Some(legend) = legend {
            writeln!(stream, "* {}", caption(legend.constraint(label).as_deref()))?;
        }
        write_terms(terms, stream)?;
        writeln!(stream, "{} {bound} ;", if relation == Relation::Exactly { "=" } else { ">=" })
    })?;
    Ok(size)
}

/// What the file's objective leaves out of the model's.
pub(super) fn objective_offset(program: &Program<'_>, layout: &Layout) -> i128 {
    program
        .objective()
        .map_or(0, |(_, sum)| i128::from(sum.constant) + in_bits(program, layout, &sum.terms, 1).1)
}

/// The rows over Booleans, none of them empty or an "at most", which the format lacks.
fn rows(program: &Program<'_>, layout: &Layout, sink: RowSink<'_>) -> Result<()> {
    // Some readers refuse a file with no constraint, so a harmless one stands in.
    let mut is_empty = true;
    let mut send = |label: Label<'_>, terms: BitTerms, relation: Relation, bound: i128| {
        is_empty = false;
        // clasp takes an equality that is out of reach for a true one, so it is written as plainly false.
        let reach = |sign: i128| {
            terms.iter().map(|term| term.0).filter(|weight| weight.signum() == sign).sum::<i128>()
        };
        if bound > reach(1) || relation == Relation::Exactly && bound < reach(-1) {
            sink(label, &vec![(1, 0)], Relation::AtLeast, 2)
        } else if terms.is_empty() {
            sink(label, &vec![(1, 0)], Relation::AtLeast, 0)
        } else {
            sink(label, &terms, relation, bound)
        }
    };
    for integer in layout.integers().iter().filter(|integer| integer.min < integer.max) {
        let bits = integer.weighted_lits().map(|(weight, lit)| (-weight, lit.index() as u32));
        send(Label::DEFINITION, bits.collect(), Relation::AtLeast, (integer.min - integer.max).into())?;
    }
    program.rows(&mut |row| {
        let (sign, relation) =
            if row.relation == Relation::AtMost { (-1, Relation::AtLeast) } else { (1, row.relation) };
        let (terms, constant) = in_bits(program, layout, row.terms, sign);
        send(row.label, terms, relation, sign * i128::from(row.bound) - constant)
    })?;
    if is_empty { sink(Label::DEFINITION, &vec![(1, 0)], Relation::AtLeast, 0) } else { Ok(()) }
}

/// `sign` times a sum of columns, as terms over Booleans and a constant.
fn in_bits(program: &Program<'_>, layout: &Layout, terms: &[(i64, u32)], sign: i128) -> (BitTerms, i128) {
    let (mut bits, mut constant) = (Vec::with_capacity(terms.len()), 0);
    for &(coefficient, column) in terms {
        let coefficient = sign * i128::from(coefficient);
        match program.integer_at(column).map(|int| layout.integer(int)) {
            Some(integer) => {
                constant += coefficient * i128::from(integer.min);
                bits.extend(
                    integer.weighted_lits().map(|(weight, lit)| (coefficient * weight, lit.index() as u32)),
                );
            }
            None => bits.push((coefficient, column)),
        }
    }
    (bits, constant)
}

fn write_terms(terms: &BitTerms, stream: &mut Stream<'_>) -> Result<()> {
    for &(coefficient, variable) in terms {
        stream.make_room()?;
        stream.push(if coefficient < 0 { "-" } else { "+" });
        stream.push(itoa::Buffer::new().format(coefficient.unsigned_abs()));
        stream.push(" x");
        stream.push_number(u64::from(variable) + 1);
        stream.push(" ");
    }
    Ok(())
}
