//! Line plots as SVG, with a logarithmic vertical axis.

use itertools::{Itertools, MinMaxResult};
use plotters::prelude::*;

use crate::error::{Error, Result};

/// Colours that stay apart for most colour-blind readers.
const COLOURS: [RGBColor; 10] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(51, 34, 136),
    RGBColor(136, 34, 85),
    RGBColor(153, 153, 51),
    RGBColor(60, 60, 60),
];

/// The lengths of a dash and of the gap after it.
const DASHES: [(u32, u32); 4] = [(1, 0), (8, 5), (2, 4), (14, 8)];

/// How a series is drawn: a colour for its encoding and a dash for its solver.
#[derive(Debug, Clone, Copy)]
pub(super) struct Pen {
    colour: RGBColor,
    dash: (u32, u32),
}

pub(super) struct Series {
    pub pen: Pen,
    pub points: Vec<(f64, f64)>,
}

impl Pen {
    pub fn new(colour: usize, dash: usize) -> Self {
        Self { colour: COLOURS[colour % COLOURS.len()], dash: DASHES[dash % DASHES.len()] }
    }

    /// A short stroke for a legend.
    pub fn sample(self) -> String {
        let (RGBColor(red, green, blue), (dash, gap)) = (self.colour, self.dash);
        format!(
            r#"<svg width="36" height="10"><line x2="36" y1="5" y2="5" stroke="rgb({red},{green},{blue})" stroke-width="3" stroke-dasharray="{dash} {gap}"/></svg>"#
        )
    }
}

/// The plot, or `None` if there is no point to draw.
pub(super) fn lines(x_title: &str, y_title: &str, all: &[Series]) -> Result<Option<String>> {
    let points = || all.iter().flat_map(|series| &series.points);
    let (Some((left, right)), Some((bottom, top))) =
        (extent(points().map(|point| point.0)), extent(points().map(|point| point.1)))
    else {
        return Ok(None);
    };
    let margin = ((right - left) * 0.03).max(0.5);
    let mut svg = String::new();
    let mut draw = || -> Result<(), Box<dyn std::error::Error + '_>> {
        let area = SVGBackend::with_string(&mut svg, (560, 400)).into_drawing_area();
        let mut chart = ChartBuilder::on(&area)
            .margin(12)
            .x_label_area_size(42)
            .y_label_area_size(70)
            .build_cartesian_2d(left - margin..right + margin, (bottom / 2.0..top * 2.0).log_scale())?;
        chart
            .configure_mesh()
            .light_line_style(TRANSPARENT)
            .bold_line_style(RGBColor(228, 228, 228))
            .label_style(("sans-serif", 15))
            .x_label_formatter(&|x| if x.fract() == 0.0 { format!("{x}") } else { String::new() })
            .y_label_formatter(&|&y| short(y))
            .x_desc(x_title)
            .y_desc(y_title)
            .draw()?;
        for Series { pen, points } in all {
            let stroke = pen.colour.stroke_width(2);
            match pen.dash {
                (_, 0) => chart.draw_series(LineSeries::new(points.iter().copied(), stroke))?,
                (dash, gap) => {
                    chart.draw_series(DashedLineSeries::new(points.iter().copied(), dash, gap, stroke))?
                }
            };
            let dot = if pen.dash.1 == 0 { pen.colour.filled() } else { pen.colour.stroke_width(1) };
            chart.draw_series(points.iter().map(|&point| Circle::new(point, 3, dot)))?;
        }
        Ok(area.present()?)
    };
    draw().map_err(|failure| Error::from(std::io::Error::other(format!("cannot draw a plot: {failure}"))))?;
    Ok(Some(svg))
}

fn extent(values: impl Iterator<Item = f64>) -> Option<(f64, f64)> {
    MinMaxResult::into_option(values.minmax())
}

fn short(value: f64) -> String {
    let (scaled, unit) = match value {
        1e9.. => (value / 1e9, "G"),
        1e6.. => (value / 1e6, "M"),
        1e3.. => (value / 1e3, "k"),
        _ => (value, ""),
    };
    format!("{}{unit}", scaled as f32)
}
