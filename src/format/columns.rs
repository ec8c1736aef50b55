//! Each row's column, one a line, streamed.
