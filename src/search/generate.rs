//! Seeded random instances.
