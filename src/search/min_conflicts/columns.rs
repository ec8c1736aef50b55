//! Each row's column, in pages. A page that is one chain of knight's moves, as nearly all of an empty
//! board's are, takes no memory: fetching gigabytes from the system would cost more than the search.

use crate::board::{ColumnSource, Square};

/// The rows in a page.
const PAGE: u32 = 4096;

#[derive(Debug)]
pub(in crate::search) struct Columns {
    n: u32,
    pages: Vec<Page>,
}

#[derive(Debug, Clone)]
enum Page {
    Empty,
    /// Every second column from this one.
    Chain(u32),
    Listed(Vec<u32>),
}

impl Columns {
    pub(super) fn new(n: u32) -> Self {
        Self { n, pages: vec![Page::Empty; n.div_ceil(PAGE) as usize] }
    }

    /// The column of `row`, or 0 if it has no queen.
    #[inline]
    pub fn get(&self, row: u32) -> u32 {
        let (page, offset) = locate(row);
        match &self.pages[page] {
            Page::Empty => 0,
            Page::Chain(first) => first + 2 * offset,
            Page::Listed(columns) => columns[offset as usize],
        }
    }

    #[inline]
    pub(super) fn set(&mut self, row: u32, col: u32) {
        let (page, offset) = locate(row);
        self.list(page)[offset as usize] = col;
    }

    /// Sets `length` rows from `first` on, each two columns right of the last.
    pub(super) fn set_chain(&mut self, mut first: Square, mut length: u32) {
        while length > 0 {
            let (page, offset) = locate(first.row);
            let share = length.min(PAGE - offset);
            if share == PAGE {
                self.pages[page] = Page::Chain(first.col);
            } else {
                let entries = self.list(page)[offset as usize..].iter_mut();
                entries.zip(chain(first.col, share)).for_each(|(entry, col)| *entry = col);
            }
            (first, length) = (Square::new(first.row + share, first.col + 2 * share), length - share);
        }
    }

    /// The columns of a page, listed from now on.
    #[inline]
    fn list(&mut self, page: usize) -> &mut [u32] {
        if !matches!(self.pages[page], Page::Listed(_)) {
            self.pages[page] = Page::Listed(self.copy_of(page));
        }
        let Page::Listed(columns) = &mut self.pages[page] else { unreachable!("it was just listed") };
        columns
    }

    fn copy_of(&self, page: usize) -> Vec<u32> {
        match &self.pages[page] {
            Page::Empty => vec![0; PAGE.min(self.n - page as u32 * PAGE) as usize],
            Page::Chain(first) => chain(*first, PAGE).collect(),
            Page::Listed(columns) => columns.clone(),
        }
    }
}

impl ColumnSource for Columns {
    fn batches(&self) -> Box<dyn Iterator<Item = Vec<u32>> + Send + '_> {
        Box::new((0..self.pages.len()).map(|page| self.copy_of(page)))
    }
}

/// The page of `row`, and its place there.
#[inline]
fn locate(row: u32) -> (usize, u32) {
    (((row - 1) / PAGE) as usize, (row - 1) % PAGE)
}

fn chain(first: u32, length: u32) -> impl Iterator<Item = u32> {
    (0..length).map(move |moves| first + 2 * moves)
}
