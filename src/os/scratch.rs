//! Temporary files and folders.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::leftover::{Leftover, leftovers};

/// A temporary file or folder, removed when this is dropped.
#[derive(Debug)]
pub(crate) struct Scratch(PathBuf);

impl Scratch {
    pub fn folder() -> io::Result<Self> {
        let parent = temp_dir()?;
        let made =
            Self::made(|| Ok(((), tempfile::Builder::new().prefix("queenc-").tempdir_in(&parent)?.keep())));
        Ok(made.map_err(|cause| failure_of(&parent, cause))?.0)
    }

    /// Takes charge of the path that `make` makes. The process cannot end in between.
    pub(super) fn made<T>(make: impl FnOnce() -> io::Result<(T, PathBuf)>) -> io::Result<(Self, T)> {
        let mut leftovers = leftovers();
        let (made, path) = make()?;
        leftovers.push(Leftover::Path(path.clone()));
        Ok((Self(path), made))
    }

    /// A new file in this folder, to write and read.
    pub fn create(&self, name: &str) -> io::Result<ScratchFile> {
        let path = self.0.join(name);
        let file = File::create_new(&path).map_err(|cause| failure_of(&path, cause))?;
        Ok(ScratchFile { file, path })
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        Leftover::Path(self.0.clone()).remove();
        leftovers().retain(|other| !matches!(other, Leftover::Path(path) if *path == self.0));
    }
}

/// A file whose write errors name it, since the user did not choose it and has to find the full disk.
#[derive(Debug)]
pub(crate) struct ScratchFile {
    pub file: File,
    pub path: PathBuf,
}

impl ScratchFile {
    /// A file that the system removes, however the process ends. Its path is that of its folder.
    pub fn unnamed() -> io::Result<Self> {
        let path = temp_dir()?;
        Ok(Self { file: tempfile::tempfile_in(&path).map_err(|cause| failure_of(&path, cause))?, path })
    }

    /// Another handle on the same file, which shares its position.
    pub fn try_clone(&self) -> io::Result<Self> {
        Ok(Self { file: self.file.try_clone()?, path: self.path.clone() })
    }
}

impl Write for ScratchFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes).map_err(|cause| failure_of(&self.path, cause))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

fn temp_dir() -> io::Result<PathBuf> {
    if cfg!(feature = "os") { Ok(std::env::temp_dir()) } else { Err(super::unsupported("temporary files")) }
}

pub(super) fn failure_of(path: &Path, cause: io::Error) -> io::Error {
    io::Error::new(cause.kind(), format!("cannot write a temporary file at {}: {cause}", path.display()))
}
