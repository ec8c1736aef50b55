//! The constructions of Hoffman, Loessi and Moore.
