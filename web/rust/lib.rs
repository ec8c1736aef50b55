//! The library as the page's workers call it: a request in JSON, and replies that each replace the one before.
//!
//! A browser cannot interrupt a worker, only end it. So a job sends all that it knows as soon as it knows it.
//! `Tsify` writes the TypeScript for each message.

mod board;
mod failure;
mod files;
mod formula;
mod model;
mod puzzle;

use std::sync::Mutex;
use std::time::Duration;

use queenc::control::Event;
use queenc::present::Drawing;
use queenc::{Control, Options, Result, Subject};
use serde::{Deserialize, Serialize};
use tsify::Tsify;
use wasm_bindgen::prelude::*;

use crate::failure::Failure;

#[wasm_bindgen(typescript_custom_section)]
const LIBRARY_TYPES: &str = r#"
export type Square = [row: number, col: number];
export type Diagonal = { sum: number } | { difference: number };
export type Line = { row: number } | { column: number } | { diagonal: Diagonal };
export interface Size { variables: number; auxiliary: number; clauses: number; literals: number }
export interface Hint { action: "place" | "cross" | "clear"; squares: Square[]; reason: string; about: Square[] }
export type Amo = string;
export type Solver = string;
export type XMeans = "queen" | "blocked";
export type Numbering = "row" | "column";
export type Format = "dimacs" | "lp";
"#;

// What `src/engine/worker.ts` provides.
#[wasm_bindgen(js_namespace = host)]
extern "C" {
    /// `kind` is `reply`, `progress`, `failure` or `panic`.
    fn send(kind: &str, json: &str);
    /// The file that came with the request.
    fn read() -> Vec<u8>;
    /// Adds to the file that comes with the last reply.
    fn write(bytes: &[u8]);
}

/// How far a job has come.
#[derive(Serialize, Tsify)]
struct Progress {
    step: String,
    done: u64,
    total: u64,
}

/// Lists the jobs, for the dispatch here and for the page's type `Jobs`.
macro_rules! jobs {
    ($($name:ident: $module:ident::$Request:ident -> $Reply:ident,)+) => {
        #[wasm_bindgen(typescript_custom_section)]
        const JOBS: &str = concat!(
            "export interface Jobs {\n",
            $("  ", stringify!($name), ": { request: ", stringify!($Request), "; reply: ", stringify!($Reply), " };\n",)+
            "}"
        );

        fn dispatch(job: &str, request: &str) -> Result<(), Failure> {
            match job {
                $(stringify!($name) => {
                    let last: $module::$Reply = $module::$name(serde_json::from_str::<$module::$Request>(request)?)?;
                    reply(&last);
                })+
                _ => unreachable!("there is no job `{job}`"),
            }
            Ok(())
        }
    };
}

jobs! {
    analyse: board::Question -> Analysis,
    count: board::Question -> Tally,
    step: board::Step -> Queens,
    picture: board::View -> Picture,
    sizes: formula::Formula -> Sizes,
    page: formula::Passage -> Page,
    export: formula::Formula -> Exported,
    decode: formula::Answered -> Judgement,
    mark: formula::HandIn -> Judgement,
    generate: puzzle::Order -> Riddle,
    judge: puzzle::Game -> Standing,
    hint: puzzle::Game -> Advice,
    snapshot: puzzle::Game -> Picture,
    builtins: model::Nothing -> Builtins,
    parameters: model::Source -> Parameters,
    check: model::Run -> Checked,
    run: model::Run -> Finding,
    read: files::Reading -> Contents,
}

/// Runs a job to its end.
#[wasm_bindgen]
pub fn call(job: &str, request: &str) {
    std::panic::set_hook(Box::new(|panic| tell("panic", &panic.to_string())));
    if let Err(failure) = dispatch(job, request) {
        tell("failure", &failure);
    }
}

fn tell(kind: &str, message: &impl Serialize) {
    send(kind, &serde_json::to_string(message).expect("every message has strings for keys"));
}

fn reply(so_far: &impl Serialize) {
    tell("reply", so_far);
}

/// Tells the page of progress.
fn control() -> Control {
    Control::new().with_listener(|event| {
        if let Event::Progress { step, done, total, .. } = event
            && is_news_due()
        {
            tell("progress", &Progress { step: step.to_owned(), done, total });
        }
    })
}

/// True a few times a second.
fn is_news_due() -> bool {
    static LAST: Mutex<Option<web_time::Instant>> = Mutex::new(None);
    let mut last = LAST.lock().expect("there is one thread");
    let is_due = last.is_none_or(|last| last.elapsed() > Duration::from_millis(100));
    if is_due {
        *last = Some(web_time::Instant::now());
    }
    is_due
}

/// A time limit. With none, the job runs until its worker is ended.
#[derive(Clone, Copy, Deserialize, Tsify)]
struct Seconds(Option<f64>);

impl Seconds {
    fn control(self) -> Control {
        let limit = self.0.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        limit.into_iter().fold(control(), Control::with_time_limit)
    }

    fn options(self) -> Options {
        Options::new().control(self.control())
    }
}

/// The SVG of a drawing, unless `subject` has none or is too large for one.
fn svg(subject: Subject<'_>, draw: impl FnOnce() -> Result<Drawing>) -> Result<Option<String>> {
    let Some(drawing) = Drawing::require_fit(subject).is_ok().then(draw).transpose()? else {
        return Ok(None);
    };
    let mut bytes = Vec::new();
    (!drawing.is_empty()).then(|| drawing.write_svg(&mut bytes).map(|()| text(&bytes))).transpose()
}

fn text(written: &[u8]) -> String {
    String::from_utf8_lossy(written).into_owned()
}
