//! Settings and measures of the whole process, which a library has no business touching.

/// Makes an abort, which is how CaDiCaL and Rust meet a lack of memory, a message and exit code 4,
/// and makes a file that grows past its limit a write error.
pub(crate) fn tame_fatal_signals() {
    #[cfg(unix)]
    {
        extern "C" fn on_abort(_: libc::c_int) {
            let message = b"error: the solver aborted, most likely for lack of memory\n";
            // SAFETY: `write` and `_exit` may be called in a signal handler, and the buffer is valid.
            unsafe {
                libc::write(libc::STDERR_FILENO, message.as_ptr().cast(), message.len());
                libc::_exit(4);
            }
        }
        // SAFETY: the handler does only what a handler may.
        unsafe {
            libc::signal(libc::SIGABRT, on_abort as *const () as libc::sighandler_t);
            libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
        }
    }
}

/// Caps the memory of this process and of those it starts.
pub(crate) fn limit_memory(bytes: u64) {
    #[cfg(unix)]
    // SAFETY: the pointer is to a valid `rlimit`. If the call fails, a lower cap is already in force.
    unsafe {
        libc::setrlimit(libc::RLIMIT_DATA, &libc::rlimit { rlim_cur: bytes as _, rlim_max: bytes as _ });
    }
    #[cfg(not(unix))]
    let _ = bytes;
}

/// The most memory that this process, or any child it has waited for, held at once.
pub(crate) fn peak_memory() -> Option<u64> {
    #[cfg(unix)]
    {
        let unit = if cfg!(target_os = "macos") { 1 } else { 1024 };
        let peak = |who| {
            let mut usage = std::mem::MaybeUninit::<libc::rusage>::uninit();
            // SAFETY: `getrusage` fills in the whole structure when it returns 0.
            unsafe {
                (libc::getrusage(who, usage.as_mut_ptr()) == 0)
                    .then(|| usage.assume_init().ru_maxrss as u64 * unit)
            }
        };
        peak(libc::RUSAGE_SELF).max(peak(libc::RUSAGE_CHILDREN))
    }
    #[cfg(not(unix))]
    None
}
