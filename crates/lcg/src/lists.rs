//! Many growing lists in one allocation, so that a solver is quick to build, copy and drop.

use std::ops::{Index, Range};

#[derive(Clone)]
pub(crate) struct Lists<T> {
    spans: Vec<Span>,
    pub items: Vec<T>,
}

#[derive(Clone, Copy, Default)]
struct Span {
    start: u32,
    len: u32,
    room: u32,
}

impl<T: Copy> Lists<T> {
    /// Where a list is among the items, until it next grows.
    #[inline]
    pub fn range(&self, list: usize) -> Range<usize> {
        let Span { start, len, .. } = self.spans.get(list).copied().unwrap_or_default();
        start as usize..start as usize + len as usize
    }

    #[inline]
    pub fn push(&mut self, list: usize, item: T) {
        if self.spans.get(list).is_none_or(|span| span.len == span.room) {
            self.grow(list, item);
        }
        let span = &mut self.spans[list];
        self.items[(span.start + span.len) as usize] = item;
        span.len += 1;
    }

    #[cold]
    fn grow(&mut self, list: usize, filler: T) {
        if list >= self.spans.len() {
            self.spans.resize(list + 1, Span::default());
        }
        let (old, start) = (self.range(list), self.items.len());
        let room = (2 * old.len()).max(2);
        self.items.extend_from_within(old.clone());
        self.items.resize(start + room, filler);
        assert!(u32::try_from(self.items.len()).is_ok(), "the lists hold 2^32 items");
        self.spans[list] = Span { start: start as u32, len: old.len() as u32, room: room as u32 };
    }

    pub fn insert(&mut self, list: usize, position: usize, item: T) {
        self.push(list, item);
        let range = self.range(list);
        self.items[range][position..].rotate_right(1);
    }

    #[inline]
    pub fn truncate(&mut self, list: usize, len: usize) {
        self.spans[list].len = len as u32;
    }

    /// Keeps the items that `keep` accepts, which is also told their list.
    pub fn retain(&mut self, mut keep: impl FnMut(usize, T) -> bool) {
        for (list, span) in self.spans.iter_mut().enumerate() {
            let (items, mut kept) = (&mut self.items[span.start as usize..][..span.len as usize], 0);
            for position in 0..items.len() {
                items[kept] = items[position];
                kept += usize::from(keep(list, items[position]));
            }
            span.len = kept as u32;
        }
    }
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self { spans: Vec::new(), items: Vec::new() }
    }
}

impl<T: Copy> Index<usize> for Lists<T> {
    type Output = [T];

    #[inline]
    fn index(&self, list: usize) -> &[T] {
        &self.items[self.range(list)]
    }
}
