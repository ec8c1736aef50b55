//! Draws boards in TikZ. The queen is a path, so a document needs no package but `tikz`.

use std::io::{self, BufWriter, Write};

use super::{borders, column_label, is_dark, region_colour, regions, row_label, squares};
use crate::board::{Cell, Mark, Notation, Picture, Square};
use crate::error::Result;

/// The side of a square in millimetres, unless the board would then be wider than [`WIDEST`].
const SIDE: f64 = 6.0;
/// With its labels, such a board fits the line of an article.
const WIDEST: f64 = 108.0;

/// The origin is the centre of the square above and to the left of the board, and y runs down.
const STYLES: &str = r"  queen/.style={insert path={+(-.19,.2) -- +(-.3,-.17) -- +(-.14,.03) -- +(-.16,-.26) -- +(-.05,0) -- +(0,-.32)
    -- +(.05,0) -- +(.16,-.26) -- +(.14,.03) -- +(.3,-.17) -- +(.19,.2) -- +(.23,.33) -- +(-.23,.33) -- cycle}},
  cross/.style={insert path={+(-.12,-.12) -- +(.12,.12) +(-.12,.12) -- +(.12,-.12)}},
  square/.style={insert path={+(-#1,-#1) rectangle +(#1,#1)}}, line join=round, inner sep=0pt]";

/// One `tikzpicture` for each of `pictures`. LaTeX sets them side by side, as it does words.
pub(crate) fn tikz(pictures: &[Picture], notation: Notation, out: &mut dyn Write) -> Result<()> {
    let out = &mut BufWriter::new(out);
    writeln!(out, r"% For \input, in a document with \usepackage{{tikz}}.")?;
    for (position, picture) in pictures.iter().enumerate() {
        let side = SIDE.min(WIDEST / f64::from(picture.columns.max(picture.rows)));
        writeln!(out, "{}%", if position > 0 { r"\hfil\penalty0\hfilneg\quad" } else { r"\noindent" })?;
        writeln!(
            out,
            r"\begin{{tikzpicture}}[x={side:.3}mm, y=-{side:.3}mm, every node/.style={{scale={:.3}}},",
            side / SIDE
        )?;
        writeln!(out, "{STYLES}")?;
        board(picture, out)?;
        labels(picture, notation, out)?;
        writeln!(out, r"\end{{tikzpicture}}%")?;
    }
    Ok(out.flush()?)
}

fn at(Square { row, col }: Square) -> String {
    format!("({col},{row})")
}

fn board(picture: &Picture, out: &mut impl Write) -> io::Result<()> {
    let regions = regions(picture);
    for square in squares(picture) {
        let colour = match picture[square] {
            Cell { at_fault: true, .. } => "red!25".to_owned(),
            Cell { mark: Mark::Blocked, .. } => "black!65".to_owned(),
            Cell { region: Some(region), .. } => {
                let [_, red, green, blue] = region_colour(&regions, region).0.to_be_bytes();
                format!("{{rgb,255:red,{red};green,{green};blue,{blue}}}")
            }
            _ if is_dark(picture, square) => "black!15".to_owned(),
            _ => continue,
        };
        writeln!(out, r"\fill[fill={colour}] {} [square=.5];", at(square))?;
    }
    for &(from, to) in &picture.attacks {
        writeln!(out, r"\draw[red, very thick] {} -- {};", at(from), at(to))?;
    }
    squares(picture).try_for_each(|square| mark(picture[square], &at(square), out))?;
    for (square, is_above) in borders(picture) {
        writeln!(
            out,
            r"\draw[thick] {} ++(-.5,-.5) -- +({});",
            at(square),
            if is_above { "1,0" } else { "0,1" }
        )?;
    }
    writeln!(out, r"\draw[thick] (.5,.5) rectangle +({},{});", picture.columns, picture.rows)
}

fn mark(cell: Cell, at: &str, out: &mut impl Write) -> io::Result<()> {
    let ink = match cell {
        Cell { at_fault: true, .. } => "red!80!black",
        Cell { pinned: true, .. } => "blue!70!black",
        _ => "black",
    };
    if cell.pinned {
        writeln!(out, r"\draw[{ink}] {at} [square=.44];")?;
    }
    match cell.mark {
        Mark::Empty => Ok(()),
        Mark::Blocked => writeln!(out, r"\draw[white] {at} [cross];"),
        Mark::Attacked => writeln!(out, r"\draw[{ink}, opacity=.6] {at} [cross];"),
        Mark::Queen => writeln!(out, r"\filldraw[{ink}] {at} [queen];"),
        Mark::Rival => writeln!(out, r"\draw[{ink}, fill=white] {at} [queen];"),
        Mark::Possible => writeln!(out, r"\fill[{ink}, opacity=.55] {at} circle[radius=.13];"),
        Mark::Number(number) => writeln!(out, r"\node[{ink}] at {at} {{${number}$}};"),
        Mark::Step(step) => {
            writeln!(
                out,
                r"\filldraw[{ink}] {at} [queen] {at} +(0,.16) node[white, font=\tiny\bfseries] {{{step}}};"
            )
        }
    }
}

fn labels(picture: &Picture, notation: Notation, out: &mut impl Write) -> io::Result<()> {
    for row in 1..=picture.rows {
        writeln!(
            out,
            r"\node[left, font=\scriptsize] at (.3,{row}) {{{}}};",
            row_label(picture, row, notation)
        )?;
    }
    for col in 1..=picture.columns {
        let label = column_label(col, notation);
        writeln!(out, r"\node[font=\scriptsize] at ({col},{}) {{\strut {label}}};", picture.rows + 1)?;
    }
    let Some(title) = &picture.title else { return Ok(()) };
    writeln!(
        out,
        r"\node[font=\small] at ({},0) {{{}}};",
        f64::from(picture.columns + 1) / 2.0,
        tex_text(title)
    )
}

/// `text` for LaTeX, in which it then runs no command.
pub(crate) fn tex_text(text: &str) -> String {
    let escape = |letter: char| match letter {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!(r"\{letter}"),
        '\\' => r"\textbackslash{}".to_owned(),
        '~' | '^' => format!(r"\{letter}{{}}"),
        '<' | '>' | '|' => format!("${letter}$"),
        _ if letter.is_control() => " ".to_owned(),
        _ => letter.to_string(),
    };
    text.chars().map(escape).collect()
}
