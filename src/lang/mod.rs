//! The front end for the modelling language.
