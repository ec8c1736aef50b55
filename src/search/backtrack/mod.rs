//! Complete bit-parallel search.
