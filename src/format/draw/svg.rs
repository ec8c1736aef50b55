//! Draws boards as SVG. The queen is a path, so the picture needs no chess font.

use std::io::{self, BufWriter, Write};

use super::{borders, column_label, is_dark, region_colour, regions, row_label, squares, xml_text};
use crate::board::{Cell, Mark, Notation, Picture, Square};
use crate::error::Result;

/// The side of a square. The shapes in [`SHAPES`] are drawn to this scale.
const SIDE: u64 = 60;

/// The room around each board, for its labels and title.
const MARGIN: u64 = 48;

/// The longest side that a viewer is asked for. A larger picture is scaled down.
const LARGEST_VIEW: u64 = 2400;

const LIGHT_SQUARE: &str = "#f3e9d7";
const DARK_SQUARE: &str = "#c9ad87";
const INK: &str = "#22262e";
const LABEL_INK: &str = "#5b6270";
const PIN_INK: &str = "#1c56b8";
const FAULT_INK: &str = "#cf222e";

const SHAPES: &str = r##"<g id="queen" stroke-width="1.6" stroke-linejoin="round">
<path d="M18.5 42 12 21 21.5 32 20.5 15.5 27 30 30 13 33 30 39.5 15.5 38.5 32 48 21 41.5 42Z"/>
<circle cx="11.5" cy="19.5" r="2.6"/><circle cx="20.3" cy="14" r="2.6"/><circle cx="30" cy="11.5" r="2.6"/>
<circle cx="39.7" cy="14" r="2.6"/><circle cx="48.5" cy="19.5" r="2.6"/>
<rect x="16" y="45" width="28" height="5" rx="2.5"/>
</g>
<g id="blocked"><rect width="60" height="60" fill="#4a4f59" opacity=".85"/>
<path d="M21 21 39 39M39 21 21 39" stroke="#c4c8d0" stroke-width="3" stroke-linecap="round"/></g>
<path id="attacked" d="M24 24 36 36M36 24 24 36" stroke-width="2.5" stroke-linecap="round" opacity=".6"/>
<rect id="pin" x="3.5" y="3.5" width="53" height="53" rx="7" fill="none" stroke-width="3"/>
<circle id="fault" cx="30" cy="30" r="27" fill="#ffd9d6" stroke-width="2.5" stroke-dasharray="6 4"/>"##;

/// Draws `pictures` side by side, in as many rows as keep the whole wider than it is tall.
pub(crate) fn svg(pictures: &[Picture], notation: Notation, out: &mut dyn Write) -> Result<()> {
    let out = &mut BufWriter::with_capacity(1 << 16, out);
    let longest = |side: fn(&Picture) -> u32| pictures.iter().map(side).max().map_or(0, u64::from) * SIDE;
    let panel = (longest(|p| p.columns) + 2 * MARGIN, longest(|p| p.rows) + 2 * MARGIN);
    let count = pictures.len().max(1) as u64;
    let across = count.div_ceil((count * 3 / 4).isqrt().max(1));
    let down = count.div_ceil(across);
    let (width, height) = (across * panel.0, down * panel.1);
    let shown = |length: u64| length * LARGEST_VIEW / width.max(height).max(LARGEST_VIEW);
    writeln!(
        out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="{}" height="{}" viewBox="0 0 {width} {height}" font-family="Helvetica, Arial, sans-serif" text-anchor="middle">"#,
        shown(width),
        shown(height)
    )?;
    writeln!(out, "<defs>\n{SHAPES}\n</defs>")?;
    writeln!(out, r#"<rect width="{width}" height="{height}" fill="white"/>"#)?;
    for (index, picture) in (0..).zip(pictures) {
        let (x, y) = (index % across * panel.0 + MARGIN, index / across * panel.1 + MARGIN);
        writeln!(out, r#"<g transform="translate({x} {y})">"#)?;
        ground(picture, out)?;
        attacks(picture, out)?;
        squares(picture).try_for_each(|square| mark(picture[square], corner(square), out))?;
        outlines(picture, out)?;
        labels(picture, notation, out)?;
        writeln!(out, "</g>")?;
    }
    writeln!(out, "</svg>")?;
    Ok(out.flush()?)
}

/// The top left corner of a square.
fn corner(square: Square) -> (u64, u64) {
    (u64::from(square.col - 1) * SIDE, u64::from(square.row - 1) * SIDE)
}

fn size(picture: &Picture) -> (u64, u64) {
    corner(Square::new(picture.rows + 1, picture.columns + 1))
}

fn ground(picture: &Picture, out: &mut impl Write) -> io::Result<()> {
    let (width, height) = size(picture);
    writeln!(out, r#"<rect width="{width}" height="{height}" fill="{LIGHT_SQUARE}"/>"#)?;
    let regions = regions(picture);
    if regions.is_empty() {
        // A dashed line for each row keeps the file linear in the board's side.
        write!(out, r#"<path stroke="{DARK_SQUARE}" stroke-width="{SIDE}" stroke-dasharray="{SIDE}" d=""#)?;
        for row in 1..=picture.rows {
            let (x, y) = corner(Square::new(row, if is_dark(picture, Square::new(row, 1)) { 1 } else { 2 }));
            write!(out, "M{x} {}H{width}", y + SIDE / 2)?;
        }
        return writeln!(out, r#""/>"#);
    }
    for (square, region) in squares(picture).filter_map(|square| Some((square, picture[square].region?))) {
        let ((x, y), (rgb, _)) = (corner(square), region_colour(&regions, region));
        writeln!(
            out,
            r##"<rect x="{x}" y="{y}" width="{SIDE}" height="{SIDE}" fill="#{rgb:06x}" stroke="{INK}" stroke-opacity=".25"/>"##
        )?;
    }
    Ok(())
}

/// Lines from centre to centre. The queens are drawn over their ends.
fn attacks(picture: &Picture, out: &mut impl Write) -> io::Result<()> {
    picture.attacks.iter().try_for_each(|&(from, to)| {
        let [(x1, y1), (x2, y2)] = [from, to].map(corner).map(|(x, y)| (x + SIDE / 2, y + SIDE / 2));
        writeln!(
            out,
            r#"<line x1="{x1}" y1="{y1}" x2="{x2}" y2="{y2}" stroke="{FAULT_INK}" stroke-width="5"/>"#
        )
    })
}

fn mark(cell: Cell, (x, y): (u64, u64), out: &mut impl Write) -> io::Result<()> {
    let mut place = |shape: &str, fill: &str, stroke: &str| {
        writeln!(out, r##"<use xlink:href="#{shape}" x="{x}" y="{y}" fill="{fill}" stroke="{stroke}"/>"##)
    };
    let ink = match cell {
        Cell { at_fault: true, .. } => FAULT_INK,
        Cell { pinned: true, .. } => PIN_INK,
        _ => INK,
    };
    if cell.at_fault {
        place("fault", "none", ink)?;
    }
    if cell.pinned {
        place("pin", "none", ink)?;
    }
    let (x_middle, y_middle) = (x + SIDE / 2, y + SIDE / 2);
    match cell.mark {
        Mark::Empty => Ok(()),
        Mark::Blocked => place("blocked", "none", "none"),
        Mark::Queen => place("queen", ink, ink),
        Mark::Attacked => place("attacked", "none", ink),
        Mark::Step(step) => {
            place("queen", ink, ink)?;
            writeln!(
                out,
                r#"<text x="{x_middle}" y="{}" font-size="15" font-weight="bold" fill="white">{step}</text>"#,
                y + 42
            )
        }
        Mark::Rival => place("queen", "white", ink),
        Mark::Possible => {
            writeln!(out, r#"<circle cx="{x_middle}" cy="{y_middle}" r="8" fill="{ink}" opacity=".55"/>"#)
        }
        Mark::Number(number) => {
            let font = (84 / number.to_string().len() as u64).min(32);
            let baseline = y_middle + font * 7 / 20;
            writeln!(
                out,
                r#"<text x="{x_middle}" y="{baseline}" font-size="{font}" fill="{ink}">{number}</text>"#
            )
        }
    }
}

/// The board's frame, and the borders between regions.
fn outlines(picture: &Picture, out: &mut impl Write) -> io::Result<()> {
    let (width, height) = size(picture);
    write!(
        out,
        r#"<path fill="none" stroke="{INK}" stroke-width="3" stroke-linecap="square" d="M0 0H{width}V{height}H0Z"#
    )?;
    for (square, is_above) in borders(picture) {
        let (x, y) = corner(square);
        write!(out, "M{x} {y}{}{SIDE}", if is_above { 'h' } else { 'v' })?;
    }
    writeln!(out, r#""/>"#)
}

fn labels(picture: &Picture, notation: Notation, out: &mut impl Write) -> io::Result<()> {
    let (width, height) = size(picture);
    writeln!(out, r#"<g font-size="19" fill="{LABEL_INK}">"#)?;
    for row in 1..=picture.rows {
        let (y, label) = (corner(Square::new(row, 1)).1 + SIDE / 2 + 7, row_label(picture, row, notation));
        writeln!(out, r#"<text x="-11" y="{y}" text-anchor="end">{label}</text>"#)?;
    }
    for col in 1..=picture.columns {
        let (x, label) = (corner(Square::new(1, col)).0 + SIDE / 2, column_label(col, notation));
        writeln!(out, r#"<text x="{x}" y="{}">{label}</text>"#, height + 26)?;
    }
    writeln!(out, "</g>")?;
    let Some(title) = &picture.title else { return Ok(()) };
    // A letter is about 0.6 of the font's size wide, and a long title shrinks to fit its panel.
    let font = ((width + MARGIN) * 10 / (6 * title.chars().count().max(1) as u64)).clamp(6, 22);
    let (x, title) = (width / 2, xml_text(title));
    writeln!(
        out,
        r#"<text x="{x}" y="-15" font-size="{font}" font-weight="bold" fill="{INK}">{title}</text>"#
    )
}
