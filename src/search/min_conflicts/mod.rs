//! Min-conflicts with a row queue.
