//! The grammars and the Biml vocabulary of bscript, as text.
