//! The literals that were in conflicts, the most active first.

const DECAY: f64 = 0.95;
const ABSENT: u32 = u32::MAX;

/// A binary heap of variable numbers, in which an activity can grow.
#[derive(Clone)]
pub(crate) struct Order {
    heap: Vec<(f64, u32)>,
    /// By variable, its activity and its place in the heap.
    entries: Vec<(f64, u32)>,
    increment: f64,
}

impl Order {
    pub fn new() -> Self {
        Self { heap: Vec::new(), entries: Vec::new(), increment: 1.0 }
    }

    /// In units of what a conflict adds now.
    pub fn activity(&self, variable: usize) -> f64 {
        self.entries.get(variable).map_or(0.0, |entry| entry.0 / self.increment)
    }

    /// For a variable that is set, so that it need not enter the heap yet.
    #[inline]
    pub fn bump(&mut self, variable: usize) {
        if variable >= self.entries.len() {
            self.entries.resize(variable + 1, (0.0, ABSENT));
        }
        self.entries[variable].0 += self.increment;
        let (activity, place) = self.entries[variable];
        if place != ABSENT {
            self.rise(place as usize, (activity, variable as u32));
        }
    }

    pub fn decay(&mut self) {
        self.increment /= DECAY;
        if self.increment > 1e100 {
            self.heap.iter_mut().chain(&mut self.entries).for_each(|entry| entry.0 /= self.increment);
            self.increment = 1.0;
        }
    }

    #[inline]
    pub fn insert(&mut self, variable: usize) {
        if let Some(&(activity, ABSENT)) = self.entries.get(variable)
            && activity > 0.0
        {
            self.heap.push((activity, variable as u32));
            self.rise(self.heap.len() - 1, (activity, variable as u32));
        }
    }

    pub fn peek(&self) -> Option<usize> {
        self.heap.first().map(|top| top.1 as usize)
    }

    pub fn pop(&mut self) {
        let (_, top) = self.heap.swap_remove(0);
        self.entries[top as usize].1 = ABSENT;
        let (Some(&sinking), mut place) = (self.heap.first(), 0) else { return };
        while let Some(&left) = self.heap.get(2 * place + 1) {
            let is_right = self.heap.get(2 * place + 2).is_some_and(|right| right.0 > left.0);
            let child = 2 * place + 1 + usize::from(is_right);
            if self.heap[child].0 <= sinking.0 {
                break;
            }
            self.put(place, self.heap[child]);
            place = child;
        }
        self.put(place, sinking);
    }

    #[inline]
    fn rise(&mut self, mut place: usize, rising: (f64, u32)) {
        while place > 0 && self.heap[(place - 1) / 2].0 < rising.0 {
            self.put(place, self.heap[(place - 1) / 2]);
            place = (place - 1) / 2;
        }
        self.put(place, rising);
    }

    #[inline]
    fn put(&mut self, place: usize, item: (f64, u32)) {
        self.heap[place] = item;
        self.entries[item.1 as usize].1 = place as u32;
    }
}
