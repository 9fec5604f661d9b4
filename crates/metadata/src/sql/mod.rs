//! The little that bscript must know of the SQL that it passes on.

mod effect;
mod tokens;

pub(crate) use effect::Guard;
pub use effect::{Effect, write_refused};
pub use tokens::{Dialect, Token, TokenKind, replace_tokens, tokens};
