//! Runs bscript templates on Rhai, and holds their library.
