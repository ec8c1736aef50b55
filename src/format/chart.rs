//! Draws a plan as SVG: a Gantt chart, a route or a roster.

use std::collections::HashMap;
use std::fmt::Write;

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use super::draw::xml_text;
use crate::lang::chart::{Bar, Chart, Entry, Stop};

/// Strong enough for a line. As a fill they are paler, to show dark text.
const COLOURS: [u32; 16] = [
    0x2f6fc4, 0xe8820c, 0x2e9e4f, 0xd63a3a, 0x8a5cc7, 0x12a5b0, 0xc9a800, 0xde5fae, 0x8c5a3c, 0x7fb512,
    0x5b6270, 0x283593, 0xff7f6b, 0x00695c, 0x9c1458, 0x62b9e0,
];
const INK: &str = "#22262e";
const FAINT: &str = "#dde0e5";

const MARGIN: f64 = 24.0;
/// The height of a bar or a cell, and the width of a letter.
const LINE: f64 = 26.0;
const LETTER: f64 = 7.2;
/// The length of the time axis, and of a map's longer side.
const SPAN: f64 = 900.0;
/// More names than this would hide a map, or swamp a legend.
const NAMED: usize = 80;

pub(crate) fn svg(chart: &Chart) -> String {
    let mut canvas = Canvas(String::new());
    let (width, height) = match chart {
        Chart::Gantt(bars) => canvas.gantt(bars),
        Chart::Route(stops, legs) => canvas.route(stops, legs),
        Chart::Roster(entries) => canvas.roster(entries),
    };
    let (width, height) = ((width + 2.0 * MARGIN).ceil(), (height + 2.0 * MARGIN).ceil());
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="Helvetica, Arial, sans-serif" font-size="12">
<rect width="{width}" height="{height}" fill="white"/>
<g transform="translate({MARGIN} {MARGIN})" fill="{INK}">
{}</g>
</svg>
"#,
        canvas.0
    )
}

/// Each name once, in the order of its first appearance, and its place in that order.
fn ranked<'n>(names: impl Iterator<Item = &'n String>) -> (Vec<&'n str>, HashMap<&'n str, usize>) {
    let names = names.map(String::as_str).unique().collect_vec();
    let places = names.iter().copied().zip(0..).collect();
    (names, places)
}

fn room<'n>(names: impl IntoIterator<Item = &'n str>) -> f64 {
    LETTER * names.into_iter().map(UnicodeWidthStr::width).max().unwrap_or(0) as f64 + 8.0
}

fn colour(number: usize) -> String {
    format!("#{:06x}", COLOURS[number % COLOURS.len()])
}

fn extent(values: impl Iterator<Item = f64>) -> (f64, f64) {
    values.minmax().into_option().unwrap_or_default()
}

/// Each method draws at the origin, and gives the width and the height that it took.
struct Canvas(String);

impl Canvas {
    fn gantt(&mut self, bars: &[Bar]) -> (f64, f64) {
        let ((lanes, _), (labels, shades)) =
            (ranked(bars.iter().map(|bar| &bar.lane)), ranked(bars.iter().map(|bar| &bar.label)));
        let (first, last) = extent(bars.iter().flat_map(|bar| [bar.start, bar.end]));
        let length = if last > first { last - first } else { 1.0 };
        let left = room(lanes.iter().copied());
        let x = |time: f64| left + SPAN * (time - first) / length;
        let (mut above, mut bottom, mut is_named) = (Canvas(String::new()), 0.0, true);
        let mut by_lane = bars.iter().into_group_map_by(|bar| bar.lane.as_str());
        for lane in lanes {
            // Bars that overlap go on tracks of their own. These are the ends of the tracks.
            let mut tracks: Vec<f64> = Vec::new();
            for bar in
                by_lane.remove(lane).into_iter().flatten().sorted_by(|a, b| a.start.total_cmp(&b.start))
            {
                let track = tracks.iter().position(|&end| end <= bar.start).unwrap_or(tracks.len());
                tracks.resize(tracks.len().max(track + 1), 0.0);
                tracks[track] = bar.end;
                let (width, tip) = (
                    (x(bar.end) - x(bar.start)).max(1.0),
                    format!("{}: {} to {}", bar.label, bar.start, bar.end),
                );
                let fits = room([&*bar.label]) <= width + 4.0;
                is_named &= fits;
                let corner = (x(bar.start), bottom + 4.0 + LINE * track as f64);
                above.cell(corner, width, shades[&*bar.label], if fits { &bar.label } else { "" }, &tip);
            }
            let height = LINE * tracks.len() as f64 + 6.0;
            self.text((left - 8.0, bottom + height / 2.0), "end", lane);
            bottom += height;
            self.line((left, bottom), (left + SPAN, bottom), FAINT);
        }
        let power = 10f64.powf((length / 12.0).log10().floor());
        let step = [1.0, 2.0, 5.0, 10.0]
            .map(|factor| factor * power)
            .into_iter()
            .find(|step| length / step <= 12.0)
            .unwrap_or(length);
        let are_whole = bars.iter().all(|bar| bar.start.fract() == 0.0 && bar.end.fract() == 0.0);
        let step = if are_whole { step.max(1.0) } else { step };
        for time in
            (0..=12).map(|tick| ((first / step).ceil() + f64::from(tick)) * step).filter(|&time| time <= last)
        {
            self.line((x(time), 0.0), (x(time), bottom + 4.0), FAINT);
            self.text(
                (x(time), bottom + 14.0),
                "middle",
                &format!("{time:.*}", (-step.log10().floor()) as usize),
            );
        }
        self.0 += &above.0;
        let legend =
            if is_named || labels.len() > NAMED { 0.0 } else { self.legend((left, bottom + 34.0), &labels) };
        (left + SPAN, bottom + 24.0 + legend)
    }

    fn legend(&mut self, (left, top): (f64, f64), labels: &[&str]) -> f64 {
        let width = room(labels.iter().copied()) + 8.0;
        let across = ((SPAN / width) as usize).max(1);
        for (shade, label) in labels.iter().enumerate() {
            let corner = (left + width * (shade % across) as f64, top + LINE * (shade / across) as f64);
            self.cell(corner, width - 4.0, shade, label, label);
        }
        10.0 + LINE * labels.len().div_ceil(across) as f64
    }

    fn route(&mut self, stops: &[Stop], legs: &[(usize, usize)]) -> (f64, f64) {
        let ((west, east), (south, north)) =
            (extent(stops.iter().map(|stop| stop.x)), extent(stops.iter().map(|stop| stop.y)));
        let scale = SPAN / (east - west).max(north - south).max(f64::EPSILON);
        let is_named = stops.len() <= NAMED;
        let side = if is_named { room(stops.iter().map(|stop| &*stop.label)) / 2.0 } else { 0.0 };
        let at =
            |stop: usize| (side + scale * (stops[stop].x - west), 12.0 + scale * (north - stops[stop].y));
        // A tour has one colour, up to a depot: a stop that several legs leave.
        let leaving = (0..legs.len()).into_group_map_by(|&leg| legs[leg].0);
        let is_depot = |stop| leaving.get(&stop).is_some_and(|legs| legs.len() > 1);
        let (mut is_drawn, mut tours) = (vec![false; legs.len()], 0);
        for first in (0..legs.len()).sorted_by_key(|&leg| !is_depot(legs[leg].0)) {
            let (mut next, ink) = (Some(first), colour(tours));
            tours += usize::from(!is_drawn[first]);
            while let Some(leg) = next.filter(|&leg| !std::mem::replace(&mut is_drawn[leg], true)) {
                self.arrow(at(legs[leg].0), at(legs[leg].1), &ink);
                next = leaving.get(&legs[leg].1).filter(|legs| legs.len() == 1).map(|legs| legs[0]);
            }
        }
        for (stop, Stop { label, .. }) in stops.iter().enumerate() {
            let ((x, y), radius) = (at(stop), if is_depot(stop) { 7 } else { 2 + 2 * u8::from(is_named) });
            self.add(format_args!(
                r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius}"><title>{}</title></circle>"#,
                xml_text(label)
            ));
            if is_named {
                self.add(format_args!(
                    r#"<g stroke="white" stroke-width="3" stroke-linejoin="round" paint-order="stroke">"#
                ));
                self.text((x, y - 14.0), "middle", label);
                self.add(format_args!("</g>"));
            }
        }
        (scale * (east - west) + 2.0 * side, scale * (north - south) + 12.0)
    }

    fn roster(&mut self, entries: &[Entry]) -> (f64, f64) {
        let (rows, row_of) = ranked(entries.iter().map(|entry| &entry.row));
        let (columns, column_of) = ranked(entries.iter().map(|entry| &entry.column));
        let taken = entries.iter().filter(|entry| !entry.label.is_empty());
        let cells = taken
            .map(|entry| ((row_of[&*entry.row], column_of[&*entry.column]), &entry.label))
            .into_group_map();
        let cells =
            cells.into_iter().map(|(cell, labels)| (cell, labels.iter().join(", "))).sorted().collect_vec();
        let (labels, shades) = ranked(cells.iter().map(|(_, label)| label));
        let (left, width) =
            (room(rows.iter().copied()), room(columns.iter().chain(&labels).copied()).max(LINE) + 2.0);
        let corner = |row: usize, column: usize| (left + width * column as f64, LINE * (row + 1) as f64);
        let (right, bottom) = corner(rows.len(), columns.len());
        for (column, name) in columns.iter().enumerate() {
            let (x, top) = corner(0, column);
            self.text((x + width / 2.0, LINE / 2.0), "middle", name);
            self.line((x + width, top), (x + width, bottom), FAINT);
        }
        for (row, name) in rows.iter().enumerate() {
            let (_, y) = corner(row, 0);
            self.text((left - 8.0, y + LINE / 2.0), "end", name);
            self.line((0.0, y), (right, y), FAINT);
        }
        self.line((0.0, bottom), (right, bottom), FAINT);
        self.line((left, LINE), (left, bottom), FAINT);
        for &((row, column), ref label) in &cells {
            let ((x, y), tip) = (corner(row, column), format!("{}, {}", rows[row], columns[column]));
            self.cell((x + 1.5, y + 1.5), width - 3.0, shades[&**label], label, &tip);
        }
        (right, bottom)
    }

    fn cell(&mut self, (x, y): (f64, f64), width: f64, shade: usize, label: &str, tip: &str) {
        let (ink, height, tip) = (colour(shade), LINE - 3.0, xml_text(tip));
        self.add(format_args!(
            r#"<rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height}" rx="3" fill="{ink}" fill-opacity=".4" stroke="{ink}"><title>{tip}</title></rect>"#
        ));
        self.text((x + width / 2.0, y + height / 2.0), "middle", label);
    }

    fn arrow(&mut self, from: (f64, f64), to: (f64, f64), ink: &str) {
        let (dx, dy) = (to.0 - from.0, to.1 - from.1);
        let (x, y, angle) = (from.0 + 0.55 * dx, from.1 + 0.55 * dy, dy.atan2(dx).to_degrees());
        self.add(format_args!(r#"<g stroke-width="2">"#));
        self.line(from, to, ink);
        if dx.hypot(dy) > 30.0 {
            self.add(format_args!(r#"<path d="M6 0-5 5V-5Z" fill="{ink}" transform="translate({x:.1} {y:.1}) rotate({angle:.0})"/>"#));
        }
        self.add(format_args!("</g>"));
    }

    fn line(&mut self, (x, y): (f64, f64), (to_x, to_y): (f64, f64), ink: &str) {
        self.add(format_args!(r#"<path d="M{x:.1} {y:.1} {to_x:.1} {to_y:.1}" stroke="{ink}"/>"#));
    }

    /// `y` is the middle of the letters.
    fn text(&mut self, (x, y): (f64, f64), anchor: &str, text: &str) {
        if !text.is_empty() {
            self.add(format_args!(
                r#"<text x="{x:.1}" y="{:.1}" text-anchor="{anchor}">{}</text>"#,
                y + 4.0,
                xml_text(text)
            ));
        }
    }

    fn add(&mut self, element: std::fmt::Arguments) {
        writeln!(self.0, "{element}").expect("a string grows");
    }
}
