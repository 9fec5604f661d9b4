//! The little that bscript must know of the SQL that it passes on.

mod effect;
mod tokens;

pub use effect::Effect;
pub(crate) use effect::Guard;
pub use tokens::{Dialect, Token, TokenKind, tokens};
