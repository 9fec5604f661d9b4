//! Biml nodes, their vocabulary, references and DDL.
