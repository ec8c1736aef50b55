//! Experiments: problems crossed with encodings and solvers, and their tables and plots.
//!
//! ```
//! use queenc::compare::{Experiment, ReportFormat, Results};
//! use queenc::{Amo, Control, Encoding, Problem, Solver};
//!
//! let board = Problem::new(8)?;
//! let experiment = Experiment::new()
//!     .problem("eight", &board)
//!     .encodings([Amo::Pairwise, Amo::Ladder].map(|amo| Encoding::new().amo(amo)))
//!     .solver(Solver::Cadical);
//! let mut results = Results::new();
//! experiment.run(&mut results, &Control::new())?;
//! assert_eq!(results.rows()[0].clauses, Some(744));
//! results.write(ReportFormat::Markdown, std::io::stdout())?;
//! # Ok::<(), queenc::Error>(())
//! ```

mod experiment;
mod isolate;
mod job;
mod journal;
mod report;
mod results;
mod row;
mod run;
mod summary;
mod system;

pub use experiment::Experiment;
pub use isolate::{WORKER_COMMAND, work};
pub use report::{Column, Figure, ReportFormat, View};
pub use results::Results;
pub use row::Row;
pub use run::Mark;
pub use summary::Score;
