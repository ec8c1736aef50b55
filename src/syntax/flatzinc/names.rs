//! What each name stands for.
//!
//! Nearly all the names in a large file are MiniZinc's own, `X_INTRODUCED_7_` and so on, and a constraint mostly
//! mentions near numbers. An array by number is then in the cache, where a hash table is not.

use rustc_hash::FxHashMap;

use super::Argument;

pub(super) struct Names<'t> {
    /// None for a parameter that no predicate takes, such as an array of sets.
    meanings: Vec<Option<Argument>>,
    /// Positions among the meanings from 1, and 0 for a name that is not declared.
    numbered: Vec<u32>,
    others: FxHashMap<&'t str, u32>,
    /// Greater numbers are hashed, so that the array is no larger than the file.
    most: usize,
}

impl<'t> Names<'t> {
    pub fn new(text: &str) -> Self {
        Self {
            meanings: Vec::new(),
            numbered: Vec::new(),
            others: FxHashMap::default(),
            most: text.len() / 4,
        }
    }

    fn number(&self, name: &str) -> Option<usize> {
        let digits = name.strip_prefix("X_INTRODUCED_")?.strip_suffix('_')?;
        digits.parse().ok().filter(|&number| number < self.most && digits.as_bytes()[0] > b'0')
    }

    pub fn get(&self, name: &str) -> Option<&Option<Argument>> {
        let position =
            self.number(name).map_or_else(|| self.others.get(name), |number| self.numbered.get(number));
        self.meanings.get(position?.checked_sub(1)? as usize)
    }

    /// Returns whether the name is new.
    pub fn insert(&mut self, name: &'t str, meaning: Option<Argument>) -> bool {
        self.meanings.push(meaning);
        let position = match self.number(name) {
            Some(number) => {
                self.numbered.resize(self.numbered.len().max(number + 1), 0);
                &mut self.numbered[number]
            }
            None => self.others.entry(name).or_default(),
        };
        std::mem::replace(position, self.meanings.len() as u32) == 0
    }
}
