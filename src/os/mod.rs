//! Child processes and temporary files that are cleared away even if the program has to end abruptly.
//!
//! Without the feature `os`, asking for either is an error.

#[cfg(feature = "cadical")]
mod c_file;
mod child;
mod leftover;
#[cfg(feature = "os")]
pub mod process;
mod scratch;

#[cfg(feature = "cadical")]
pub(crate) use c_file::CFile;
pub(crate) use child::spawn_group;
pub(crate) use scratch::{Scratch, ScratchFile};

fn unsupported(what: &str) -> std::io::Error {
    let message = format!("this queenc has no {what}, since it was built without the Cargo feature `os`");
    std::io::Error::new(std::io::ErrorKind::Unsupported, message)
}
