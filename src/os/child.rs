//! Child processes.

use std::io;
use std::process::{Command, ExitStatus};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use web_time::Instant;

use super::leftover::{Leftover, leftovers, locked};
use crate::control::Control;

#[cfg(feature = "os")]
pub(super) type Child = Box<dyn process_wrap::std::ChildWrapper>;
#[cfg(not(feature = "os"))]
pub(super) type Child = std::process::Child;

/// A child and all that it starts, killed when this is dropped.
#[derive(Debug)]
pub(crate) struct Group(Arc<Mutex<Child>>);

pub(crate) fn spawn_group(command: &mut Command) -> io::Result<Group> {
    let mut leftovers = leftovers();
    let child = Arc::new(Mutex::new(spawn(command)?));
    leftovers.push(Leftover::Child(Arc::clone(&child)));
    Ok(Group(child))
}

#[cfg(feature = "os")]
fn spawn(command: &mut Command) -> io::Result<Child> {
    use process_wrap::std as wrap;
    let mut command = wrap::CommandWrap::from(std::mem::replace(command, Command::new("")));
    #[cfg(unix)]
    command.wrap(wrap::ProcessGroup::leader());
    #[cfg(windows)]
    command.wrap(wrap::JobObject);
    // This ends the child even if queenc is killed.
    #[cfg(target_os = "linux")]
    command.wrap(wrap::PropagateThreadDeath::new(libc::SIGKILL)?);
    command.spawn()
}

#[cfg(not(feature = "os"))]
fn spawn(_: &mut Command) -> io::Result<Child> {
    Err(super::unsupported("child processes"))
}

impl Group {
    /// The child's exit status, or `None` if `control` falls due first.
    pub fn wait(&mut self, control: &Control) -> io::Result<Option<ExitStatus>> {
        let started = Instant::now();
        loop {
            let status = locked(&self.0).try_wait()?;
            if status.is_some() || control.is_due() {
                return Ok(status);
            }
            // Napping for a hundredth of the time so far keeps both the delay and the cost small.
            std::thread::sleep(
                (started.elapsed() / 100).clamp(Duration::from_micros(100), Duration::from_millis(10)),
            );
        }
    }

    /// Asks the group to end, so that it can clean up after itself. Windows has no way to ask.
    #[cfg(feature = "compare")]
    pub fn ask_to_end(&self) {
        #[cfg(unix)]
        let _ = locked(&self.0).signal(libc::SIGTERM);
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        Leftover::Child(Arc::clone(&self.0)).remove();
        leftovers().retain(|other| !matches!(other, Leftover::Child(child) if Arc::ptr_eq(child, &self.0)));
        // Killing waits too, unless the group had ended by itself.
        let _ = locked(&self.0).wait();
    }
}
