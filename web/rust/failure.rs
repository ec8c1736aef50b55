//! An error as the page shows it.

use queenc::error::Hint;
use queenc::{Error, ErrorKind};
use serde::Serialize;
use tsify::Tsify;

#[derive(Serialize, Tsify)]
pub struct Failure {
    message: String,
    /// The setting for reading a file that would mend it.
    #[tsify(type = r#""fromZero" | "byColumn" | "xMeans" | null"#)]
    setting: Option<&'static str>,
    /// Where it is in the model's source, in UTF-16 units as the editor counts.
    span: Option<(usize, usize)>,
}

impl Failure {
    /// With its place, if that is in the `source` of this `name`.
    pub fn located(error: Error, name: &str, source: &str) -> Self {
        let units = |byte| Some(source.get(..byte)?.encode_utf16().count());
        let location = error.location().filter(|location| location.name == name);
        let span = location.and_then(|location| units(location.span.start).zip(units(location.span.end)));
        Self { span, ..error.into() }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let setting = match error.hint() {
            Some(Hint::CountFromZero) => Some("fromZero"),
            Some(Hint::ByColumn) => Some("byColumn"),
            Some(Hint::XMeans) => Some("xMeans"),
            _ => None,
        };
        Self { message: error.to_string(), setting, span: None }
    }
}

impl From<serde_json::Error> for Failure {
    fn from(error: serde_json::Error) -> Self {
        Error::new(ErrorKind::Input, error).into()
    }
}

/// For work that the library could do, but a page cannot hold.
pub fn too_large(what: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::TooLarge, format!("{what}; the command line can do it"))
}
