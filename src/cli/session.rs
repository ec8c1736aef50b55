//! The time limit, Ctrl-C and the progress bar.
//!
//! Both first ask the work to stop. Some solvers cannot, so after a moment another thread says what
//! is known so far and ends the process.

use std::io::IsTerminal;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use queenc::control::Event;
use queenc::{Control, Error, ErrorKind, Result, process};

use super::{Exit, note};

/// How long the work gets to stop by itself.
const GRACE: Duration = Duration::from_millis(300);
/// Work that is shorter than this shows no progress.
const QUIET: Duration = Duration::from_millis(500);

type Fallback = Box<dyn FnOnce() -> Result<Exit> + Send>;

/// What to say if the work has to be abandoned. It is `None` once the work has ended by itself.
static FALLBACK: LazyLock<Mutex<Option<Fallback>>> = LazyLock::new(|| {
    Mutex::new(Some(Box::new(|| Err(Error::new(ErrorKind::Stopped, "stopped before the work was done")))))
});
static BAR: Mutex<Option<ProgressBar>> = Mutex::new(None);
pub(super) static VERBOSE: AtomicBool = AtomicBool::new(false);
static INTERRUPTED: AtomicBool = AtomicBool::new(false);

pub(super) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Starts the clock, and returns the control for the command's work.
pub(super) fn start(time_limit: Option<Duration>) -> Control {
    let mut control = Control::new();
    if let Some(limit) = time_limit {
        control = control.with_time_limit(limit);
        thread::spawn(move || {
            thread::sleep(limit.saturating_add(GRACE));
            abandon();
        });
    }
    let interruptible = control.clone();
    on_interrupt(move || {
        INTERRUPTED.store(true, Ordering::Relaxed);
        interruptible.cancel();
        exit_soon(3 * GRACE, Exit::Interrupted);
        thread::sleep(GRACE);
        abandon();
    });
    let started = Instant::now();
    if VERBOSE.load(Ordering::Relaxed) {
        control = control.with_listener(move |event| {
            if let Event::Note(text) = event {
                note(format!("[{:7.3} s] {text}", started.elapsed().as_secs_f64()));
            }
        });
    }
    if std::io::stderr().is_terminal() {
        control = control.with_listener(move |event| show_progress(event, started.elapsed() >= QUIET));
        thread::spawn(|| {
            thread::sleep(QUIET);
            locked(&BAR).iter().for_each(|bar| bar.set_draw_target(ProgressDrawTarget::stderr()));
        });
    }
    control
}

fn on_interrupt(handler: impl FnMut() + Send + 'static) {
    // Without a handler, Ctrl-C still ends the program, only less tidily.
    keeping_nohup(|| drop(ctrlc::set_handler(handler)));
}

/// Runs `install`, and then ignores a hang-up again if it was ignored before, as under `nohup`.
fn keeping_nohup(install: impl FnOnce()) {
    #[cfg(unix)]
    // SAFETY: ignoring a signal runs no code.
    let ignore = || unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) == libc::SIG_IGN };
    #[cfg(not(unix))]
    let ignore = || false;
    let was_ignored = ignore();
    install();
    if was_ignored {
        ignore();
    }
}

/// Ends the process after `delay`, even if every other thread is stuck writing to a pipe.
fn exit_soon(delay: Duration, exit: Exit) {
    // Without memory for a thread, it must do without.
    _ = thread::Builder::new().spawn(move || {
        thread::sleep(delay);
        process::exit_now(exit as u8)
    });
}

/// Replaces what is said if the work has to be abandoned.
pub(super) fn if_abandoned(words: impl FnOnce() -> Result<Exit> + Send + 'static) {
    if let Some(fallback) = &mut *locked(&FALLBACK) {
        *fallback = Box::new(words);
    }
}

/// The work has ended by itself, so the time limit no longer applies, and only its result is told.
pub(super) fn finish() {
    *locked(&FALLBACK) = None;
    clear_progress();
}

pub(super) fn final_code(exit: Exit) -> Exit {
    finish();
    if exit == Exit::Unknown && INTERRUPTED.load(Ordering::Relaxed) { Exit::Interrupted } else { exit }
}

/// From now on there is a result that a lack of memory must not cost.
pub(super) fn guard_result() {
    process::before_abort(abandon);
}

fn abandon() {
    // The lock is kept to the end, so that the work cannot also finish and speak.
    let mut fallback = locked(&FALLBACK);
    if let Some(words) = fallback.take() {
        exit_soon(2 * GRACE, Exit::Unknown);
        clear_progress();
        let exit = words().unwrap_or_else(Exit::report);
        process::exit_now(if INTERRUPTED.load(Ordering::Relaxed) { Exit::Interrupted } else { exit } as u8);
    }
}

fn show_progress(event: Event<'_>, is_visible: bool) {
    let Event::Progress { step, done, total, .. } = event else { return };
    let mut bar = locked(&BAR);
    let bar = bar.get_or_insert_with(|| {
        let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}% {elapsed}");
        let target = if is_visible { ProgressDrawTarget::stderr() } else { ProgressDrawTarget::hidden() };
        let bar = ProgressBar::with_draw_target(None, target)
            .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
        bar.enable_steady_tick(Duration::from_millis(250));
        bar
    });
    bar.update(|state| {
        state.set_len(total);
        state.set_pos(done);
    });
    bar.set_message(step.to_owned());
}

fn clear_progress() {
    if let Some(bar) = locked(&BAR).take() {
        bar.finish_and_clear();
    }
}

/// Keeps the bar out of the way while something is printed.
pub(super) fn without_progress<T>(print: impl FnOnce() -> T) -> T {
    let bar = locked(&BAR).clone();
    match bar {
        Some(bar) => bar.suspend(print),
        None => print(),
    }
}

/// For work that has nothing to say when it is interrupted, but may have something to clean up.
pub(super) fn exit_on_interrupt() {
    on_interrupt(|| process::exit_now(Exit::Interrupted as u8));
}
