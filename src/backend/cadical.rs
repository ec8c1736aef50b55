//! CaDiCaL, through its C interface: the `cadical` crate builds it, but offers neither options nor proofs.
//!
//! It aborts the process on misuse. So this adapter sets options first, asks for values and failed assumptions
//! only right after the call that gives them, and has no literal that is 0.

use std::cell::{Cell, RefCell};
use std::ffi::{CStr, c_char, c_int, c_void};
use std::ptr::NonNull;
use std::rc::Rc;

use cadical as _;

use super::{SatBackend, SatSolver, Setup, Verdict};
use crate::control::{Control, Event, Stats};
use crate::encode::{Formula, Size, Tuning};
use crate::error::{Error, Result};
use crate::limits;
use crate::model::Lit;
use crate::os::CFile;

pub(crate) const BACKEND: SatBackend = SatBackend {
    name: "cadical",
    start: |setup, control| Ok(Box::new(Cadical::new(setup, control)?)),
    memory: |size| Ok(bytes(size)),
    tuning: Tuning::Cadical,
    start_resumable: Some(|setup, control| Ok(Box::new(Cadical::new(setup, control)?))),
};

/// How often the memory that is left is held against what the next garbage collection may take.
const CONFLICTS_BETWEEN_CHECKS: u64 = 1 << 13;

/// With room for its arrays to double, and for the copy of the clauses that collecting garbage makes.
fn bytes(size: Size) -> u64 {
    360 * size.variables + 100 * size.clauses + 8 * size.literals
}

type Handle = NonNull<c_void>;

#[expect(improper_ctypes, reason = "CaDiCaL only hands the monitor back, and never looks inside it")]
unsafe extern "C" {
    safe fn ccadical_init() -> Handle;
    fn ccadical_release(solver: Handle);
    fn ccadical_set_option(solver: Handle, name: *const c_char, value: c_int);
    fn ccadical_trace_proof(solver: Handle, file: *mut libc::FILE, name: *const c_char) -> c_int;
    fn ccadical_close_proof(solver: Handle);
    fn ccadical_set_terminate(solver: Handle, state: &Monitor, call: extern "C" fn(&Monitor) -> c_int);
    fn ccadical_set_learn(
        solver: Handle,
        state: &Monitor,
        longest: c_int,
        call: extern "C" fn(&Monitor, *mut c_int),
    );
    fn ccadical_reserve(solver: Handle, variables: c_int);
    fn ccadical_add(solver: Handle, lit: c_int);
    fn ccadical_assume(solver: Handle, lit: c_int);
    fn ccadical_freeze(solver: Handle, lit: c_int);
    fn ccadical_frozen(solver: Handle, lit: c_int) -> c_int;
    fn ccadical_limit(solver: Handle, name: *const c_char, limit: c_int);
    fn ccadical_solve(solver: Handle) -> c_int;
    fn ccadical_val(solver: Handle, lit: c_int) -> c_int;
    fn ccadical_failed(solver: Handle, lit: c_int) -> c_int;
}

struct Cadical {
    handle: Handle,
    /// CaDiCaL points at it, so it must not move.
    monitor: Rc<Monitor>,
    proof: Option<CFile>,
    /// CaDiCaL's literal for each of the first so many variables. The others keep their numbers.
    numbers: Vec<i32>,
    /// Of what has been added.
    size: Size,
    /// The bytes that were last found to be there for it.
    granted: u64,
}

/// What CaDiCaL calls while it searches.
struct Monitor {
    control: Control,
    /// CaDiCaL is built without statistics, so learned clauses stand in for conflicts.
    learned: Cell<u64>,
    work: Cell<u64>,
    work_per_conflict: Cell<u64>,
    spare_bytes: Cell<u64>,
    failure: RefCell<Option<Error>>,
}

impl Monitor {
    fn spend(&self, work: u64) {
        self.work.set(self.work.get() + work);
    }

    /// Called every ten decisions or so.
    extern "C" fn terminate(&self) -> c_int {
        self.spend(3);
        (self.control.is_due() || self.failure.borrow().is_some()).into()
    }

    extern "C" fn learn(&self, _clause: *mut c_int) {
        self.learned.set(self.learned.get() + 1);
        self.spend(self.work_per_conflict.get());
        if self.learned.get().is_multiple_of(CONFLICTS_BETWEEN_CHECKS) {
            self.failure.replace(limits::require_memory(self.spare_bytes.get(), "searching further").err());
        }
    }
}

impl Cadical {
    fn new(setup: Setup, control: &Control) -> Result<Self> {
        let monitor = Rc::new(Monitor {
            control: control.clone(),
            learned: Cell::new(0),
            work: Cell::new(0),
            work_per_conflict: Cell::new(0),
            spare_bytes: Cell::new(0),
            failure: RefCell::new(None),
        });
        let proof = setup.proof.as_ref().map(CFile::appending_to).transpose()?;
        let (numbers, size, granted) = (numbers(&setup), Size::over(setup.own), bytes(setup.size));
        let solver = Self { handle: ccadical_init(), monitor, proof, numbers, size, granted };
        // Before each question it would otherwise try eight trivial assignments on all the clauses.
        let options: [(&CStr, bool); 3] =
            [(c"phase", !setup.is_contrary), (c"lucky", !setup.is_incremental), (c"binary", false)];
        // SAFETY: The solver is new, as options and a proof require. The monitor and the file outlive it.
        unsafe {
            for (name, _) in options.into_iter().filter(|(_, is_kept)| !is_kept) {
                ccadical_set_option(solver.handle, name.as_ptr(), 0);
            }
            if let Some(file) = &solver.proof {
                ccadical_trace_proof(solver.handle, file.as_ptr(), c"proof".as_ptr());
            }
            ccadical_set_terminate(solver.handle, &solver.monitor, Monitor::terminate);
            ccadical_set_learn(solver.handle, &solver.monitor, c_int::MAX, Monitor::learn);
            ccadical_reserve(solver.handle, setup.size.variables as c_int);
        }
        Ok(solver)
    }

    #[inline]
    fn number(&self, lit: Lit) -> i32 {
        self.numbers.get(lit.index()).map_or(lit.to_dimacs(), |number| number * lit.to_dimacs().signum())
    }

    /// A formula grows after its estimate, by bounds, cuts and blocked solutions.
    #[cold]
    fn require_more_memory(&mut self) -> Result<()> {
        let more = bytes(self.size) / 2;
        self.granted = bytes(self.size) + more;
        limits::require_memory(more, "a longer formula")
    }
}

/// CaDiCaL starts by making its highest variable true, so a greedy start numbers them backwards.
fn numbers(setup: &Setup) -> Vec<i32> {
    let mut numbers = vec![0; if setup.greedy.is_empty() { 0 } else { setup.size.variables as usize }];
    let mut descending = (1..=numbers.len() as i32).rev();
    for (lit, number) in setup.greedy.iter().zip(&mut descending) {
        numbers[lit.index()] = number * lit.to_dimacs().signum();
    }
    numbers
        .iter_mut()
        .filter(|number| **number == 0)
        .zip(descending)
        .for_each(|(unset, number)| *unset = number);
    numbers
}

// SAFETY: CaDiCaL keeps nothing for each thread, and only this solver's own calls reach its monitor and its file.
unsafe impl Send for Cadical {}

impl Drop for Cadical {
    fn drop(&mut self) {
        // SAFETY: Nothing uses the handle after this, and the fields that it points at are dropped later.
        unsafe { ccadical_release(self.handle) }
    }
}

impl Formula for Cadical {
    fn add(&mut self, clause: &[Lit]) -> Result<()> {
        self.size.add(clause)?;
        if self.size.clauses.is_multiple_of(1024) {
            self.monitor.spend(250);
            if bytes(self.size) > self.granted {
                self.require_more_memory()?;
            }
        }
        for number in clause.iter().map(|&lit| self.number(lit)).chain([0]) {
            // SAFETY: The handle is live, and 0 comes only at the end.
            unsafe { ccadical_add(self.handle, number) }
        }
        Ok(())
    }

    fn fresh(&mut self) -> Lit {
        self.size.fresh()
    }
}

impl SatSolver for Cadical {
    fn solve(&mut self, assumptions: &[Lit], conflicts: Option<u32>) -> Result<Verdict> {
        let (handle, monitor) = (self.handle, &self.monitor);
        monitor.control.proceed()?;
        // Fitted to the time that it takes on problems of the MiniZinc Challenge, mostly within a factor of two.
        monitor.work_per_conflict.set(5 + self.size.variables.isqrt() * 6 / 5);
        monitor.spare_bytes.set((32 << 20) + bytes(self.size) / 3);
        monitor.spend(10 + self.size.literals / 100);
        let learned_before = monitor.learned.get();
        // SAFETY: The handle is live, no clause is half added, and no literal is 0.
        let status = unsafe {
            ccadical_reserve(handle, self.size.variables as c_int);
            for number in assumptions.iter().map(|&lit| self.number(lit)) {
                // What is assumed once will be again, and eliminating it meanwhile is wasted.
                if ccadical_frozen(handle, number) == 0 {
                    ccadical_freeze(handle, number);
                }
                ccadical_assume(handle, number);
            }
            ccadical_limit(
                handle,
                c"conflicts".as_ptr(),
                conflicts.and_then(|limit| limit.try_into().ok()).unwrap_or(-1),
            );
            ccadical_solve(handle)
        };
        let conflicts = Some(monitor.learned.get() - learned_before);
        monitor.control.send(Event::Stats(Stats {
            conflicts,
            conflicts_are_learned_clauses: true,
            ..Stats::default()
        }));
        Ok(match status {
            10 => {
                // SAFETY: The last call found a model, and every variable was reserved before it.
                let is_true = |lit: Lit| unsafe { ccadical_val(handle, self.number(lit).abs()) > 0 } == (self.number(lit) > 0);
                Verdict::Satisfiable(
                    (0..self.size.variables as u32).map(Lit::positive).map(is_true).collect(),
                )
            }
            20 => {
                // SAFETY: The last call refuted these assumptions.
                let has_failed = |&lit: &Lit| unsafe { ccadical_failed(handle, self.number(lit)) != 0 };
                Verdict::Unsatisfiable(assumptions.iter().copied().filter(has_failed).collect())
            }
            _ => {
                monitor.failure.take().map_or(Ok(()), Err)?;
                monitor.control.proceed()?;
                Verdict::Undecided
            }
        })
    }

    fn work(&self) -> u64 {
        self.monitor.work.get()
    }

    fn finish_proof(&mut self) -> Result<()> {
        let Some(file) = self.proof.take() else { return Ok(()) };
        // SAFETY: A proof is being traced. After this the solver no longer points at the file.
        unsafe { ccadical_close_proof(self.handle) }
        Ok(file.finish()?)
    }
}
