//! Where output goes. A file appears whole or not at all.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use crate::error::{Error, ErrorKind, Result};
use crate::os::Scratch;

/// Standard output, a device, a pipe, or a temporary file that [`Self::commit`] puts in place.
pub(super) struct Destination {
    out: BufWriter<Box<dyn Write + Send>>,
    name: String,
    /// The temporary file, and the path that it will take.
    pending: Option<(Scratch, PathBuf)>,
}

impl Destination {
    pub fn stdout() -> Self {
        Self::new(raw_stdout(), "standard output".to_owned(), None)
    }

    /// Opens `path` now, so that a bad one is found before the work. It may not be among `others`,
    /// the files that the command also reads or writes.
    pub fn create(path: &Path, others: &[&Path]) -> Result<Self> {
        if is_stdout(path) {
            return Ok(Self::stdout());
        }
        let name = path.display().to_string();
        let open = || {
            // Renaming over a device, a pipe or a descriptor would replace it with a file.
            let existing = fs::metadata(path).ok();
            let is_descriptor =
                ["/dev/fd", "/dev/stderr", "/proc"].iter().any(|special| path.starts_with(special));
            if is_descriptor || existing.as_ref().is_some_and(|existing| !existing.is_file()) {
                return Ok(Self::new(
                    Box::new(OpenOptions::new().append(true).open(path)?),
                    name.clone(),
                    None,
                ));
            }
            let target = resolved(path)?;
            if others.iter().any(|other| resolved(other).is_ok_and(|other| other == target)) {
                return Err(Error::input("the command already uses that file; choose another name"));
            }
            let (scratch, file) = Scratch::file_in(target.parent().unwrap_or(Path::new(".")))?;
            if let Some(existing) = existing {
                // A file that could not be written to is not to be replaced either.
                OpenOptions::new().append(true).open(&target)?;
                file.set_permissions(existing.permissions())?;
            }
            Ok(Self::new(Box::new(file), name.clone(), Some((scratch, target))))
        };
        open().map_err(|error: Error| error.within(format!("cannot write {name}")))
    }

    fn new(out: Box<dyn Write + Send>, name: String, pending: Option<(Scratch, PathBuf)>) -> Self {
        Self { out: BufWriter::with_capacity(32 << 10, out), name, pending }
    }

    /// Writes with `fill`, then commits. A closed pipe is no error.
    pub fn write_all_with(mut self, fill: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        unless_closed(fill(&mut self).and_then(|()| self.commit()))
    }

    pub fn commit(&mut self) -> Result<()> {
        self.flush()?;
        match self.pending.take() {
            Some((scratch, target)) => {
                Ok(fs::rename(scratch.path(), target).map_err(|cause| self.named(cause))?)
            }
            None => Ok(()),
        }
    }

    fn named(&self, cause: io::Error) -> io::Error {
        io::Error::new(cause.kind(), format!("cannot write {}: {cause}", self.name))
    }
}

impl Write for Destination {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.out.write(bytes).map_err(|cause| self.named(cause))
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.out.write_all(bytes).map_err(|cause| self.named(cause))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush().map_err(|cause| self.named(cause))
    }
}

/// Lets a command go on to its files and its exit code when nobody reads its output any more.
pub(super) fn unless_closed(written: Result<()>) -> Result<()> {
    match written {
        Err(error) if error.kind() == ErrorKind::Io(io::ErrorKind::BrokenPipe) => Ok(()),
        written => written,
    }
}

pub(super) fn is_stdout(path: &Path) -> bool {
    path == Path::new("-") || path == Path::new("/dev/stdout")
}

/// The absolute path that a write to `path` would reach, through any links.
fn resolved(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..40 {
        let Ok(target) = fs::read_link(&path) else { break };
        path.pop();
        path.push(target);
    }
    match (path.parent(), path.file_name()) {
        (Some(folder), Some(name)) => Ok(folder.canonicalize()?.join(name)),
        _ => Err(io::ErrorKind::IsADirectory.into()),
    }
}

/// Standard output without its line buffer, which would search every block for a line end.
fn raw_stdout() -> Box<dyn Write + Send> {
    #[cfg(unix)]
    if let Ok(descriptor) = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned() {
        return Box::new(File::from(descriptor));
    }
    Box::new(io::stdout())
}
