//! The disk, file readers and database drivers of bscript.
