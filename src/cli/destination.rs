//! Where output goes. A file appears whole or not at all.

use std::fs::{self, OpenOptions};
use std::io::ErrorKind::{BrokenPipe, Interrupted};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use queenc::format::PictureFormat;
use queenc::present::Drawing;
use queenc::process::PendingFile;
use queenc::{Error, ErrorKind, Result};

use super::bad_input;

/// Standard output, a device, a pipe, or a temporary file that [`Self::commit`] puts in place.
pub(super) struct Destination {
    out: BufWriter<Target>,
    name: String,
}

enum Target {
    Stream(Box<dyn Write + Send>),
    Pending(PendingFile),
    /// Another target until that fails, and then standard output.
    Guarded {
        target: Box<Target>,
        failure: Option<io::Error>,
    },
}

impl Destination {
    pub fn stdout() -> Self {
        Self::new(Target::Stream(raw_stdout()), "standard output".to_owned())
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
                return Ok(Target::Stream(Box::new(OpenOptions::new().append(true).open(path)?)));
            }
            let target = resolved(path)?;
            if others.iter().any(|other| is_same_file(other, &target)) {
                return Err(bad_input("the command already uses that file; choose another name"));
            }
            Ok(Target::Pending(PendingFile::create(&target)?))
        };
        let target = open().map_err(|error: Error| error.within(format!("cannot write {name}")))?;
        Ok(Self::new(target, name))
    }

    fn new(target: Target, name: String) -> Self {
        Self { out: BufWriter::with_capacity(32 << 10, target), name }
    }

    /// Writes with `fill`, then commits. A closed pipe is no error.
    pub fn write_all_with(mut self, fill: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        unless_closed(fill(&mut self).and_then(|()| self.commit()))
    }

    /// If a write fails, all the output goes to standard output instead, and the commit gives the error.
    pub fn or_stdout(mut self) -> Self {
        let target = Box::new(self.out.get_mut().take());
        *self.out.get_mut() = Target::Guarded { target, failure: None };
        self
    }

    pub fn commit(&mut self) -> Result<()> {
        self.flush()?;
        Ok(self.out.get_mut().commit().map_err(|cause| self.named(cause))?)
    }

    /// Commits a part of a result. Where that would replace a file, it gets a name of its own, which is given.
    pub fn commit_part(&mut self) -> Result<Option<PathBuf>> {
        let aside = self.out.get_mut().step_aside();
        self.commit().map(|()| aside)
    }

    pub fn picture_format(&self) -> PictureFormat {
        if self.name.to_lowercase().ends_with(".tex") { PictureFormat::Tikz } else { PictureFormat::Svg }
    }

    pub fn draw(&mut self, drawing: &Drawing) -> Result<()> {
        drawing.write(self.picture_format(), self)
    }

    /// Writes a line of JSON. It is streamed, since it is never abridged.
    pub fn write_json(&mut self, value: &impl serde::Serialize) -> Result<()> {
        serde_json::to_writer(&mut *self, value).map_err(io::Error::from)?;
        Ok(writeln!(self)?)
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

impl Target {
    fn take(&mut self) -> Self {
        std::mem::replace(self, Self::Stream(Box::new(io::sink())))
    }

    fn step_aside(&mut self) -> Option<PathBuf> {
        let path = match self {
            Self::Stream(_) => return None,
            Self::Guarded { target, .. } => return target.step_aside(),
            Self::Pending(file) => Some(file.target_mut()).filter(|path| path.exists())?,
        };
        let extension = path.extension().unwrap_or_default();
        let mut names =
            (1..).map(|part| path.with_extension(format!("part-{part}")).with_added_extension(extension));
        *path = names.find(|name| name.symlink_metadata().is_err())?;
        Some(path.clone())
    }

    fn commit(&mut self) -> io::Result<()> {
        match self.take() {
            Self::Stream(_) => Ok(()),
            Self::Pending(file) => file.commit().map_err(|(cause, file)| {
                *self = Self::Pending(file);
                cause
            }),
            Self::Guarded { failure: Some(failure), .. } => Err(failure),
            Self::Guarded { mut target, failure: None } => {
                target.commit().or_else(|failure| target.move_to_stdout().and(Err(failure)))
            }
        }
    }

    fn move_to_stdout(&mut self) -> io::Result<()> {
        if let Self::Pending(file) = std::mem::replace(self, Self::Stream(raw_stdout())) {
            io::copy(&mut file.into_contents()?, self)?;
        }
        Ok(())
    }
}

impl Write for Target {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Stream(stream) => stream.write(bytes),
            Self::Pending(file) => file.write(bytes),
            Self::Guarded { target, failure } => match target.write(bytes) {
                Err(cause) if failure.is_none() && !matches!(cause.kind(), Interrupted | BrokenPipe) => {
                    *failure = Some(cause);
                    target.move_to_stdout()?;
                    target.write(bytes)
                }
                written => written,
            },
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        match self {
            Self::Stream(stream) => stream.flush(),
            Self::Pending(file) => file.flush(),
            Self::Guarded { target, .. } => target.flush(),
        }
    }
}

/// Lets a command go on to its files and its exit code when nobody reads its output any more.
pub(super) fn unless_closed(written: Result<()>) -> Result<()> {
    match written {
        Err(error) if error.kind() == ErrorKind::Io(BrokenPipe) => Ok(()),
        written => written,
    }
}

pub(super) fn is_stdout(path: &Path) -> bool {
    path == Path::new("-") || path == Path::new("/dev/stdout")
}

/// Whether `input`, which may be `-`, is the file at the resolved path `target`.
fn is_same_file(input: &Path, target: &Path) -> bool {
    #[cfg(unix)]
    if input == Path::new("-") {
        use std::os::{fd::AsFd, unix::fs::MetadataExt};
        let identity = |file: fs::Metadata| (file.dev(), file.ino());
        let stdin =
            io::stdin().as_fd().try_clone_to_owned().and_then(|stdin| fs::File::from(stdin).metadata());
        return stdin.ok().zip(target.metadata().ok()).is_some_and(|(a, b)| identity(a) == identity(b));
    }
    resolved(input).is_ok_and(|input| input == target)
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
        return Box::new(fs::File::from(descriptor));
    }
    Box::new(io::stdout())
}
