//! The bscript language server.
