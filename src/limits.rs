//! The sizes that queenc refuses, and the memory it may count on. `docs/limits.md` lists them.

use crate::error::{Error, Result};

/// The largest board. Twice this, the number of a diagonal, fits 32 bits.
pub(crate) const BOARD_SIZE: u32 = 2_000_000_000;

/// The most variables in a model or formula: DIMACS readers keep a literal in 32 signed bits.
pub(crate) const VARIABLES: u64 = i32::MAX as u64 - 1;

/// The most clauses in a formula, about 100 GB of DIMACS.
pub(crate) const CLAUSES: u64 = 4_000_000_000;

/// The largest file that is read into memory whole.
pub(crate) const FILE_BYTES: u64 = 1 << 30;

/// The largest magnitude of a linear sum, so that bounds can be moved about without overflow.
pub(crate) const MAGNITUDE: i64 = 1 << 60;

/// Refuses, before any of it is allocated, work that needs more memory than there is.
pub(crate) fn require_memory(bytes: u64, what: impl std::fmt::Display) -> Result<()> {
    // Asking the system costs more than a small job does.
    const ALWAYS_THERE: u64 = 16 << 20;
    if bytes <= ALWAYS_THERE {
        return Ok(());
    }
    require_within(bytes, available_memory().unwrap_or(u64::MAX), what)
}

pub(crate) fn require_within(bytes: u64, available: u64, what: impl std::fmt::Display) -> Result<()> {
    if bytes > available {
        let (needed, available) = (show_bytes(bytes), show_bytes(available));
        return Err(Error::too_large(format!(
            "{what} needs about {needed} of memory, and {available} is available"
        )));
    }
    Ok(())
}

pub(crate) fn available_memory() -> Option<u64> {
    memory().map(|memory| memory.available)
}

/// In bytes.
pub(crate) struct Memory {
    /// What this process holds.
    pub held: u64,
    /// What more it can have: the least of free memory, its control group's cap, and `ulimit -v` and `-d`.
    pub available: u64,
}

#[cfg(feature = "os")]
pub(crate) fn memory() -> Option<Memory> {
    use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};
    let (mut system, this) = (System::new().ok()?, sysinfo::get_current_pid().ok()?);
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let wanted = ProcessRefreshKind::nothing().with_memory().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[this]), false, wanted);
    let process = system.process(this)?;
    // A group's `free_memory` counts cached files as used, though the system gives them up when asked.
    let group = process.cgroup_limits().map(|group| group.total_memory.saturating_sub(group.rss));
    #[cfg(unix)]
    #[allow(clippy::unnecessary_cast, reason = "`rlim_t` differs among systems")]
    let caps = [(libc::RLIMIT_AS, process.virtual_memory()), (libc::RLIMIT_DATA, process.memory())].map(
        |(resource, used)| {
            let mut cap = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: libc::RLIM_INFINITY };
            // SAFETY: The pointer is to a valid `rlimit`, which a failure leaves as it is.
            unsafe { libc::getrlimit(resource, &mut cap) };
            (cap.rlim_cur as u64).saturating_sub(used)
        },
    );
    #[cfg(not(unix))]
    let caps = [];
    let available = caps.into_iter().chain(group).fold(system.available_memory(), u64::min);
    Some(Memory { held: process.memory(), available })
}

/// WebAssembly addresses 4 GiB, and one allocation takes at most half of that.
#[cfg(all(not(feature = "os"), target_arch = "wasm32"))]
pub(crate) fn memory() -> Option<Memory> {
    let held = (core::arch::wasm32::memory_size::<0>() as u64) << 16;
    Some(Memory { held, available: ((4 << 30) - held).min(2 << 30) })
}

#[cfg(not(any(feature = "os", target_arch = "wasm32")))]
pub(crate) fn memory() -> Option<Memory> {
    None
}

/// A number of bytes as people read it: "4.7 GiB".
pub(crate) fn show_bytes(bytes: u64) -> String {
    let units = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
    match bytes.max(1).ilog(1024) {
        0 => format!("{bytes} B"),
        power => {
            let scaled = bytes as f64 / 1024f64.powi(power as i32);
            format!("{scaled:.1} {}", units[power as usize])
        }
    }
}
