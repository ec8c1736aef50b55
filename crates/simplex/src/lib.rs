//! A sparse dual simplex method that counts its work.
