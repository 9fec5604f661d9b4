//! Writes the Biml model as SSIS packages and projects.
