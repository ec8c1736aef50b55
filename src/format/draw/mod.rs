//! Writes boards and problems. All but the pictures read back with a [`Reader`](crate::format::Reader).

mod board;
mod problem;
mod svg;
mod text;
mod tikz;

pub use board::BoardFormat;
pub(crate) use board::board;
pub use problem::ProblemFormat;
pub(crate) use problem::problem;
pub(crate) use svg::svg;
pub(crate) use text::{legend, text};
#[cfg(feature = "compare")]
pub(crate) use tikz::tex_text;
pub(crate) use tikz::tikz;

use itertools::iproduct;

use crate::board::{Notation, Picture, Square};
use crate::registry::registry;

registry! {
    /// A format for a [`Drawing`](crate::present::Drawing). Its name is its file extension.
    pub enum PictureFormat, called "picture format" {
        /// SVG.
        Svg = "svg",
        /// TikZ, for a LaTeX document to `\input`.
        Tikz = "tex",
    }
}

/// The colours of regions, light enough to show a dark queen: as RGB, and as the nearest of a
/// terminal's 256 colours.
const REGION_COLOURS: [(u32, u8); 16] = [
    (0xbfa8e6, 183),
    (0xffc98f, 216),
    (0x9cc3ff, 111),
    (0xb2e0a0, 151),
    (0xe2e2e2, 254),
    (0xff8f7a, 209),
    (0xebf28a, 228),
    (0xbcb39d, 144),
    (0xeba6c9, 218),
    (0x9fe3de, 123),
    (0x6fbf9a, 72),
    (0xe3b23c, 178),
    (0x8fa3b8, 103),
    (0xd98cf0, 177),
    (0xa6d94f, 149),
    (0x62b9e0, 74),
];

/// `text` for XML or HTML, which have no way to write most control characters.
pub(crate) fn xml_text(text: &str) -> String {
    let text = text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ");
    html_escape::encode_double_quoted_attribute(&text).into_owned()
}

fn squares(picture: &Picture) -> impl Iterator<Item = Square> + use<> {
    iproduct!(1..=picture.rows, 1..=picture.columns).map(Square::from)
}

/// The sides that part regions: each a square, and whether the side is above it or else to its left.
fn borders(picture: &Picture) -> impl Iterator<Item = (Square, bool)> {
    iproduct!(squares(picture), [true, false]).filter(|&(square, is_above)| {
        let next = Square::new(square.row - u32::from(is_above), square.col - u32::from(!is_above));
        next.row > 0 && next.col > 0 && picture[next].region != picture[square].region
    })
}

/// The numbers of a picture's regions, sorted. A region's place here picks its colour.
fn regions(picture: &Picture) -> Vec<u32> {
    let mut regions: Vec<u32> = picture.cells.iter().filter_map(|cell| cell.region).collect();
    regions.sort_unstable();
    regions.dedup();
    regions
}

fn region_colour(regions: &[u32], region: u32) -> (u32, u8) {
    REGION_COLOURS[regions.partition_point(|&other| other < region) % REGION_COLOURS.len()]
}

/// As on a chessboard, the bottom left square is dark.
fn is_dark(picture: &Picture, square: Square) -> bool {
    (picture.rows - square.row) % 2 != square.col % 2
}

fn row_label(picture: &Picture, row: u32, notation: Notation) -> String {
    match notation {
        Notation::Pair => row,
        Notation::PairFromZero => row - 1,
        Notation::Chess => picture.rows + 1 - row,
    }
    .to_string()
}

fn column_label(col: u32, notation: Notation) -> String {
    match notation {
        Notation::Pair => col.to_string(),
        Notation::PairFromZero => (col - 1).to_string(),
        Notation::Chess => Square::file_letters(col),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::{Mark, Problem};

    fn every_mark() -> Picture {
        let problem = Problem::new(3).and_then(|p| p.with_pins([(1, 1), (3, 2)])?.with_blocked([(1, 3)]));
        let mut picture = Picture::of(&problem.unwrap(), [Square::new(2, 3)]);
        picture[Square::new(2, 3)].at_fault = true;
        picture[Square::new(3, 2)].at_fault = true;
        picture[Square::new(2, 1)].mark = Mark::Rival;
        picture[Square::new(3, 3)].mark = Mark::Possible;
        picture
    }

    #[test]
    fn marks_are_told_apart_without_colour() {
        let expected = [
            "  +---------+",
            "3 |[Q] .  # |",
            "2 | q  . !Q!|",
            "1 | . {Q} ? |",
            "  +---------+",
            "    a  b  c",
        ];
        assert_eq!(text(&every_mark(), Notation::Chess, false).lines().collect::<Vec<_>>(), expected);
        assert_eq!(legend(&every_mark()).unwrap().split(", ").count(), 6);
        assert_eq!(legend(&Picture::blank(2, 2)), None);
    }

    #[test]
    fn regions_are_walled_without_colour() {
        let mut picture = Picture::blank(2, 3);
        for (cell, region) in picture.cells.iter_mut().zip([0, 0, 7, 0, 7, 7]) {
            cell.region = Some(region);
        }
        picture[Square::new(2, 3)].mark = Mark::Number(12);
        let expected = [
            "     1    2    3",
            "  +--------------+",
            "1 |  .    . |  . |",
            "  +    +----+    +",
            "2 |  . |  .   12 |",
            "  +--------------+",
        ];
        assert_eq!(text(&picture, Notation::Pair, false).lines().collect::<Vec<_>>(), expected);
    }

    #[test]
    fn a_title_stays_text() {
        let picture = Picture { title: Some("<b> & \x1b[2J".into()), ..every_mark() };
        assert!(!text(&picture, Notation::Pair, false).contains('\x1b'));
        let mut bytes = Vec::new();
        svg(&[picture], Notation::Pair, &mut bytes).unwrap();
        assert!(String::from_utf8(bytes).unwrap().contains(">&lt;b&gt; &amp;  [2J</text>"));
    }
}
