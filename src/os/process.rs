//! For a program that owns its process: ending at once but cleanly, and leaving no half-written file.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU8, Ordering};
use std::time::Duration;

use super::Scratch;
use super::leftover::{Leftover, leftovers};

/// The exit code after an abort.
static ABORT_CODE: AtomicU8 = AtomicU8::new(4);

/// What to say before an abort ends the process, and memory to give up so that it can be said.
static LAST_WORDS: Mutex<Option<LastWords>> = Mutex::new(None);

type LastWords = (fn(), Vec<u8>);

/// A file that appears whole or not at all: without [`Self::commit`] it is removed, by
/// [`exit_now`] too. It has no buffer.
#[derive(Debug)]
pub struct PendingFile {
    file: File,
    hidden: Scratch,
    target: PathBuf,
}

impl PendingFile {
    /// Starts a file that will replace `target` and keep its permissions. A link is replaced, not followed.
    pub fn create(target: &Path) -> io::Result<Self> {
        let mut hidden = tempfile::Builder::new();
        hidden.prefix(".queenc-");
        let (hidden, file) = Scratch::made(|| {
            Ok(hidden.make_in(target.parent().unwrap_or(target), |path| File::create_new(path))?.keep()?)
        })?;
        if let Ok(existing) = fs::metadata(target) {
            // A file that could not be written to is not to be replaced either.
            OpenOptions::new().append(true).open(target)?;
            file.set_permissions(existing.permissions())?;
        }
        Ok(Self { file, hidden, target: target.to_owned() })
    }

    /// Where it will be put, which may change to another name in the same folder.
    pub fn target_mut(&mut self) -> &mut PathBuf {
        &mut self.target
    }

    /// Puts the file in place, in one step. A failure hands the file back.
    pub fn commit(self) -> Result<(), (io::Error, Self)> {
        fs::rename(self.hidden.path(), &self.target).map_err(|cause| (cause, self))
    }

    /// What was written so far, so that it can go elsewhere if the rest cannot be written.
    pub fn into_contents(mut self) -> io::Result<impl Read> {
        self.file.rewind()?;
        Ok(self.file)
    }
}

impl Write for PendingFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

/// Removes queenc's temporary files, kills its outside solvers, and ends the process, whatever its
/// other threads are doing.
pub fn exit_now(code: u8) -> ! {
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

/// Has `speak` tell what is known so far if memory runs out, once [`tame_fatal_signals`] has been called.
pub fn before_abort(speak: fn()) {
    if let Ok(mut words) = LAST_WORDS.lock() {
        words.get_or_insert_with(|| (speak, Vec::with_capacity(8 << 20)));
    }
}

/// Makes an abort, which is how CaDiCaL and Rust meet a lack of memory, a message and exit code 4,
/// and makes a file that grows past its limit a write error.
pub fn tame_fatal_signals() {
    #[cfg(unix)]
    {
        extern "C" fn on_abort(_: libc::c_int) {
            // It is a failed allocation's own thread that gets here, so the allocator is free. If the words wait
            // for another lock of that thread, the alarm ends the process.
            if let Some((speak, reserve)) = LAST_WORDS.try_lock().ok().and_then(|mut words| words.take()) {
                drop(reserve);
                // SAFETY: Both may be called in a signal handler, and this one ends the process.
                unsafe {
                    libc::signal(libc::SIGALRM, on_abort as *const () as libc::sighandler_t);
                    libc::alarm(2);
                }
                speak();
            }
            let message = b"error: the solver aborted, most likely for lack of memory\n";
            // Removing a file allocates nothing, and the lock is not waited for.
            for leftover in super::leftover::LEFTOVERS.try_lock().iter().flat_map(|all| all.iter()) {
                if let Leftover::Path(path) = leftover {
                    let _ = std::fs::remove_file(path);
                }
            }
            // SAFETY: `write` and `_exit` may be called in a signal handler, and the buffer is valid.
            unsafe {
                libc::write(libc::STDERR_FILENO, message.as_ptr().cast(), message.len());
                libc::_exit(ABORT_CODE.load(Ordering::Relaxed).into());
            }
        }
        // SAFETY: the handler does only what a handler may.
        unsafe {
            libc::signal(libc::SIGABRT, on_abort as *const () as libc::sighandler_t);
            libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
        }
    }
}

/// Caps the memory of this process and of those it starts. Running out is then the exit code `code`.
#[cfg(feature = "compare")]
pub(crate) fn limit_memory(bytes: u64, code: u8) {
    ABORT_CODE.store(code, Ordering::Relaxed);
    tame_fatal_signals();
    #[cfg(unix)]
    // SAFETY: the pointer is to a valid `rlimit`. If the call fails, a lower cap is already in force.
    unsafe {
        libc::setrlimit(libc::RLIMIT_DATA, &libc::rlimit { rlim_cur: bytes as _, rlim_max: bytes as _ });
    }
    #[cfg(not(unix))]
    let _ = bytes;
}

/// The most memory that this process, or any child it has waited for, held at once.
#[cfg(feature = "compare")]
pub(crate) fn peak_memory() -> Option<u64> {
    let [own, children] = usage()?;
    // On Linux a process inherits its parent's peak, save in this file. `sysinfo` tells no peak.
    let own = if cfg!(target_os = "linux") {
        let status = fs::read_to_string("/proc/self/status").ok()?;
        1024 * status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse::<u64>().ok()?
    } else {
        own.peak_memory
    };
    Some(own.max(children.peak_memory))
}

/// The processor time of this process, and of the children that it has waited for.
pub fn processor_time() -> Option<Duration> {
    usage().map(|[own, children]| own.time + children.time)
}

struct Usage {
    time: Duration,
    #[cfg_attr(not(feature = "compare"), expect(dead_code))]
    peak_memory: u64,
}

/// That of this process, and that of its children.
fn usage() -> Option<[Usage; 2]> {
    #[cfg(not(unix))]
    return None;
    #[cfg(unix)]
    Some([libc::RUSAGE_SELF, libc::RUSAGE_CHILDREN].map(|who| {
        // SAFETY: An `rusage` is plain numbers, and the pointer is to a valid one.
        let usage = unsafe {
            let mut usage: libc::rusage = std::mem::zeroed();
            libc::getrusage(who, &mut usage);
            usage
        };
        let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, 1000 * time.tv_usec as u32);
        let unit = if cfg!(target_os = "macos") { 1 } else { 1024 };
        Usage {
            time: time(usage.ru_utime) + time(usage.ru_stime),
            peak_memory: unit * usage.ru_maxrss as u64,
        }
    }))
}
