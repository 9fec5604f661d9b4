//! Files, spans and diagnostics for bscript.
