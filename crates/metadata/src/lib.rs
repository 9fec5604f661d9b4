//! Rows, schemas, connection strings and snapshots for bscript.
