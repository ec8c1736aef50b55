//! Child processes and temporary files that are cleared away even if the program has to end abruptly.

#[cfg(feature = "cli")]
pub(crate) mod process;

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::control::Control;

/// What must be removed if the process has to exit without running destructors.
static LEFTOVERS: Mutex<Vec<Leftover>> = Mutex::new(Vec::new());

#[derive(Debug, PartialEq)]
enum Leftover {
    Path(PathBuf),
    Group(u32),
}

fn leftovers() -> MutexGuard<'static, Vec<Leftover>> {
    LEFTOVERS.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Leftover {
    fn remove(&self) {
        match self {
            Self::Path(path) => drop(std::fs::remove_file(path).or_else(|_| std::fs::remove_dir_all(path))),
            Self::Group(leader) => signal_group(*leader, true),
        }
    }

    #[cfg(all(unix, feature = "cli"))]
    fn remove_file(&self) {
        if let Self::Path(path) = self {
            let _ = std::fs::remove_file(path);
        }
    }

    fn release(self) {
        self.remove();
        leftovers().retain(|other| *other != self);
    }
}

/// Removes every leftover and ends the process, whatever its other threads are doing.
#[cfg(feature = "cli")]
pub(crate) fn exit_now(code: u8) -> ! {
    let leftovers = leftovers();
    leftovers.iter().rev().for_each(Leftover::remove);
    #[cfg(unix)]
    // SAFETY: `_exit` has no preconditions. `exit` would run C++ destructors under a running solver.
    unsafe {
        libc::_exit(code.into())
    }
    #[cfg(not(unix))]
    std::process::exit(code.into())
}

/// A temporary file or folder, removed when this is dropped.
#[derive(Debug)]
pub(crate) struct Scratch(PathBuf);

impl Scratch {
    pub fn folder() -> io::Result<Self> {
        let mut leftovers = leftovers();
        let path = tempfile::Builder::new().prefix("queenc-").tempdir()?.keep();
        leftovers.push(Leftover::Path(path.clone()));
        Ok(Self(path))
    }

    /// A new hidden file in `folder`, with the permissions of any new file.
    #[cfg(feature = "cli")]
    pub fn file_in(folder: &Path) -> io::Result<(Self, std::fs::File)> {
        let mut leftovers = leftovers();
        let file = tempfile::Builder::new()
            .prefix(".queenc-")
            .make_in(folder, |path| std::fs::File::create_new(path))?;
        let (file, path) = file.keep()?;
        leftovers.push(Leftover::Path(path.clone()));
        Ok((Self(path), file))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        Leftover::Path(std::mem::take(&mut self.0)).release();
    }
}

/// A child and all that it starts, killed when this is dropped.
#[derive(Debug)]
pub(crate) struct Group {
    leader: Child,
}

pub(crate) fn spawn_group(command: &mut Command) -> io::Result<Group> {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    #[cfg(target_os = "linux")]
    // SAFETY: `prctl` is safe between fork and exec. It ends the child even if this process is killed.
    unsafe {
        std::os::unix::process::CommandExt::pre_exec(command, || {
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
            Ok(())
        });
    }
    let mut leftovers = leftovers();
    let leader = command.spawn()?;
    leftovers.push(Leftover::Group(leader.id()));
    Ok(Group { leader })
}

impl Group {
    /// The leader's exit status, or `None` if `control` falls due first.
    pub fn wait(&mut self, control: &Control) -> io::Result<Option<ExitStatus>> {
        let started = Instant::now();
        loop {
            let status = self.leader.try_wait()?;
            if status.is_some() || control.is_due() {
                return Ok(status);
            }
            // Napping for a hundredth of the time so far keeps both the delay and the cost small.
            std::thread::sleep(
                (started.elapsed() / 100).clamp(Duration::from_micros(100), Duration::from_millis(10)),
            );
        }
    }

    /// Asks the group to end, so that it can clean up after itself.
    #[cfg(feature = "cli")]
    pub fn ask_to_end(&self) {
        signal_group(self.leader.id(), false);
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        Leftover::Group(self.leader.id()).release();
        // Both fail only if the child has already ended and been waited for.
        let _ = self.leader.kill();
        let _ = self.leader.wait();
    }
}

#[cfg(unix)]
fn signal_group(leader: u32, by_force: bool) {
    // SAFETY: `killpg` only sends a signal, here to a group that this process made.
    unsafe { libc::killpg(leader as libc::pid_t, if by_force { libc::SIGKILL } else { libc::SIGTERM }) };
}

#[cfg(not(unix))]
fn signal_group(_: u32, _: bool) {}
