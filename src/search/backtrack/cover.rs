//! The problem that the search sees: variables, and lines that hold at most one true variable.

/// Many short lists in one allocation.
#[derive(Debug, Clone)]
pub(super) struct Lists {
    /// List `i` is `items[bounds[i]..bounds[i + 1]]`.
    bounds: Vec<usize>,
    items: Vec<u32>,
}

impl Lists {
    pub fn with_capacity(lists: usize, items: usize) -> Self {
        let mut bounds = Vec::with_capacity(lists + 1);
        bounds.push(0);
        Self { bounds, items: Vec::with_capacity(items) }
    }

    pub fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    #[inline]
    pub fn get(&self, index: usize) -> &[u32] {
        &self.items[self.bounds[index]..self.bounds[index + 1]]
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u32]> {
        self.bounds.windows(2).map(|ends| &self.items[ends[0]..ends[1]])
    }

    pub fn push(&mut self, list: impl IntoIterator<Item = u32>) {
        self.items.extend(list);
        self.bounds.push(self.items.len());
    }

    /// For each item below `count`, the lists that hold it, in order.
    pub fn transposed(&self, count: usize) -> Self {
        let mut bounds = vec![0; count + 2];
        for &item in &self.items {
            bounds[item as usize + 2] += 1;
        }
        for index in 2..bounds.len() {
            bounds[index] += bounds[index - 1];
        }
        let mut items = vec![0; self.items.len()];
        for (index, list) in (0..).zip(self.iter()) {
            for &item in list {
                let next = &mut bounds[item as usize + 1];
                items[*next] = index;
                *next += 1;
            }
        }
        bounds.pop();
        Self { bounds, items }
    }
}

/// An exact cover problem with optional lines, which Knuth calls secondary items.
///
/// A solution is a set of variables with exactly one on each required line and at most one on each
/// other line. Every variable is on a required line, and on no line twice.
#[derive(Debug, Clone)]
pub(super) struct Cover {
    /// The lines below this number are required.
    pub required: usize,
    /// The variables of each line.
    pub members: Lists,
    /// The lines of each variable, in order, so that the first is required.
    pub lines: Lists,
}

impl Cover {
    pub fn from_members(members: Lists, required: usize, variables: usize) -> Self {
        Self { required, lines: members.transposed(variables), members }
    }

    pub fn from_lines(lines: Lists, required: usize, line_count: usize) -> Self {
        Self { required, members: lines.transposed(line_count), lines }
    }

    pub fn variable_count(&self) -> usize {
        self.lines.len()
    }

    /// The same problem with only the solutions that are unions of `groups`, which become its
    /// variables. A group with two variables on one line is left out.
    pub fn grouped(&self, groups: impl Iterator<Item = Vec<u32>>) -> Self {
        let mut lines = Lists::with_capacity(0, 0);
        for group in groups {
            let mut all: Vec<u32> =
                group.iter().flat_map(|&member| self.lines.get(member as usize)).copied().collect();
            all.sort_unstable();
            if all.is_sorted_by(|a, b| a < b) {
                lines.push(all);
            }
        }
        Self::from_lines(lines, self.required, self.members.len())
    }
}
