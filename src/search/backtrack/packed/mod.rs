//! The inner search, for problems small enough that a node fits a few vector registers.
//!
//! A node has a 16-bit lane for each required line, with a bit for each of the line's live
//! variables. Choosing a variable is one and-not, and the next line to branch on is a minimum over
//! the lanes. A plain depth-first loop would spend its time on mispredicted branches, so a round
//! takes a batch of nodes from the top of the stack and treats them all alike.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod layout;
mod portable;
#[cfg(target_feature = "simd128")]
mod simd128;

use std::ops::ControlFlow;

use super::cover::Cover;
use super::isa::Isa;
use layout::{FAILED_BELOW, LANES, Lanes, Layout, MEMBERS, Node, OPEN, SOLVED_FROM};

/// The nodes in a round: enough to hide each one's latency, few enough to stay in the first cache.
const BATCH: usize = 32;

/// The steps between two calls of [`Watcher::pause`], about a millisecond's worth.
const STEPS_PER_PAUSE: u64 = 1 << 16;

/// Follows a packed search, and may end it.
pub(super) trait Watcher {
    type Break;

    /// Takes a solution. Its variables are only worked out if they are read.
    fn solution(&mut self, variables: impl Iterator<Item = u32>) -> ControlFlow<Self::Break>;

    /// Called now and then, with the steps since the last call.
    fn pause(&mut self, steps: u64) -> ControlFlow<Self::Break>;
}

/// Whether required lines of these sizes fit a node.
pub(super) fn fits(sizes: impl Iterator<Item = usize>) -> bool {
    sizes.enumerate().all(|(line, size)| line < 16 * LANES && size <= MEMBERS)
}

/// Finds every solution of a cover that [`fits`] and has no empty required line, and returns the
/// number of steps that took.
pub(super) fn search<W: Watcher>(cover: &Cover, isa: Isa, watcher: &mut W) -> ControlFlow<W::Break, u64> {
    match cover.required.div_ceil(LANES) {
        1 => search_in::<1, W>(cover, isa, watcher),
        2 => search_in::<2, W>(cover, isa, watcher),
        3 => search_in::<3, W>(cover, isa, watcher),
        4 => search_in::<4, W>(cover, isa, watcher),
        5 => search_in::<5, W>(cover, isa, watcher),
        6 => search_in::<6, W>(cover, isa, watcher),
        7..=8 => search_in::<8, W>(cover, isa, watcher),
        9..=12 => search_in::<12, W>(cover, isa, watcher),
        _ => search_in::<16, W>(cover, isa, watcher),
    }
}

fn search_in<const K: usize, W: Watcher>(
    cover: &Cover,
    isa: Isa,
    watcher: &mut W,
) -> ControlFlow<W::Break, u64> {
    debug_assert!(fits(cover.members.iter().take(cover.required).map(<[u32]>::len)));
    debug_assert!(cover.capacities.iter().all(|&capacity| capacity == 1));
    let layout = Layout::<K>::new(cover);
    let mut stack = Stack::new(&layout);
    let mut next_pause = STEPS_PER_PAUSE;
    while stack.height > 0 {
        match isa {
            // A WebAssembly module has vectors or not as a whole, so there is no choice at run time.
            #[cfg(target_feature = "simd128")]
            Isa::Portable => stack.advance(&layout, next_pause, simd128::step),
            #[cfg(not(target_feature = "simd128"))]
            Isa::Portable => stack.advance(&layout, next_pause, portable::step),
            #[cfg(target_arch = "x86_64")]
            Isa::Avx2(proof) | Isa::Avx512(proof, _) => avx2::advance(proof, &mut stack, &layout, next_pause),
        }
        for slot in stack.solved.drain(..) {
            watcher.solution(layout.variables_of(&stack.nodes[slot as usize]))?;
        }
        if stack.steps >= next_pause {
            next_pause += STEPS_PER_PAUSE;
            watcher.pause(STEPS_PER_PAUSE)?;
        }
    }
    watcher.pause(stack.steps % STEPS_PER_PAUSE)?;
    ControlFlow::Continue(stack.steps)
}

/// A node, and the variables of its branching line that are still to try.
#[derive(Clone, Copy, Default)]
#[repr(C, align(8))]
struct Task {
    slot: u32,
    line: u16,
    untried: u16,
}

/// The open nodes. Each slot of `nodes` belongs to one of the tasks or is spare.
struct Stack<const K: usize> {
    nodes: Vec<Node<K>>,
    /// As long as `nodes`; the first `height` count.
    tasks: Vec<Task>,
    height: usize,
    /// As long as `nodes`; the first `nodes.len() - height` count.
    spare: Vec<u32>,
    /// The spare slots that the last round left a solution in.
    solved: Vec<u32>,
    steps: u64,
}

impl<const K: usize> Stack<K> {
    fn new(layout: &Layout<'_, K>) -> Self {
        let line = portable::least_key(&layout.root, &layout.ranks) & 0xff;
        let untried = layout::lane(&layout.root, line.into()) & !OPEN;
        Self {
            nodes: vec![layout.root],
            tasks: vec![Task { slot: 0, line, untried }],
            height: 1,
            spare: vec![0],
            solved: Vec::new(),
            steps: 0,
        }
    }

    /// Runs rounds until there are solutions to report, nothing is left or `until` steps are done.
    ///
    /// `step` takes a node, the bits to clear and the ranks. It writes the child and gives its least key.
    #[inline(always)]
    fn advance(
        &mut self,
        layout: &Layout<'_, K>,
        until: u64,
        step: impl Fn(&Node<K>, &Node<K>, &Node<K>, &mut Node<K>) -> u16,
    ) {
        while self.height > 0 && self.steps < until && self.solved.is_empty() {
            if self.nodes.len() - self.height < BATCH {
                self.grow();
            }
            let (nodes, tasks, spare) = (&mut self.nodes[..], &mut self.tasks[..], &mut self.spare[..]);
            let batch = self.height.min(BATCH);
            let first = self.height - batch;
            let mut spares = nodes.len() - self.height - batch;
            let mut slots = [0; BATCH];
            slots[..batch].copy_from_slice(&spare[spares..spares + batch]);

            // A task is written to both lists and counted in one, which takes no branch.
            let mut height = first;
            let mut file = |tasks: &mut [Task], task: Task, is_open: bool| {
                (tasks[height], spare[spares]) = (task, task.slot);
                height += usize::from(is_open);
                spares += usize::from(!is_open);
            };
            let mut keys = [0; BATCH];
            for index in 0..batch {
                let task = tasks[first + index];
                debug_assert!(task.untried != 0 && task.untried & OPEN == 0, "a task has a variable to try");
                let losses = layout.losses(task.line, task.untried.trailing_zeros());
                let pair = nodes.get_disjoint_mut([task.slot as usize, slots[index] as usize]);
                let [node, child] = pair.expect("a task's slot is not spare");
                keys[index] = step(node, losses, &layout.ranks, child);
                let untried = task.untried & (task.untried - 1);
                file(tasks, Task { untried, ..task }, untried != 0);
            }
            for (&slot, &key) in slots.iter().zip(&keys).take(batch) {
                if key >= SOLVED_FROM {
                    self.solved.push(slot);
                }
                let line = key & 0xff;
                let untried = layout::lane(&nodes[slot as usize], line.into()) & !OPEN;
                file(tasks, Task { slot, line, untried }, (FAILED_BELOW..SOLVED_FROM).contains(&key));
            }
            debug_assert_eq!(height + spares, nodes.len(), "each slot is a task's or spare");
            self.height = height;
            self.steps += batch as u64;
        }
    }

    #[cold]
    fn grow(&mut self) {
        let (old, new) = (self.nodes.len(), self.nodes.len() + 2 * BATCH);
        self.nodes.resize(new, [Lanes::default(); K]);
        self.tasks.resize(new, Task::default());
        self.spare.truncate(old - self.height);
        self.spare.extend(old as u32..new as u32);
        self.spare.resize(new, 0);
    }
}
