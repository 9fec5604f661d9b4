//! Positions in a string, which .NET counts in UTF-16 units and Rust in bytes.

pub fn length(text: &str) -> usize {
    if text.is_ascii() {
        text.len()
    } else {
        text.chars().map(char::len_utf16).sum()
    }
}

/// Why a position has no byte offset.
pub enum Miss {
    PastEnd,
    /// The position is between the halves of a surrogate pair, which UTF-8 cannot part.
    InsidePair,
}

/// The byte offset of a position, which may be the end.
pub fn offset(text: &str, position: usize) -> Result<usize, Miss> {
    if text
        .as_bytes()
        .get(..position)
        .is_some_and(<[u8]>::is_ascii)
    {
        return Ok(position);
    }
    let mut units = 0;
    for (offset, character) in text.char_indices() {
        if units == position {
            return Ok(offset);
        }
        units += character.len_utf16();
        if units > position {
            return Err(Miss::InsidePair);
        }
    }
    if units == position {
        Ok(text.len())
    } else {
        Err(Miss::PastEnd)
    }
}
