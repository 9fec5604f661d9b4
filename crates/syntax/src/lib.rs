//! Parses BimlScript templates into nuggets and directives.
