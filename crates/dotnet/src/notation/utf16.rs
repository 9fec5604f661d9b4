//! Positions in a string, which .NET counts in UTF-16 units and Rust in bytes.

pub fn length(text: &str) -> usize {
    if text.is_ascii() {
        text.len()
    } else {
        text.chars().map(char::len_utf16).sum()
    }
}

/// A place in a text, counted both ways.
#[derive(Clone, Copy, Default)]
pub struct Mark {
    pub bytes: usize,
    pub units: usize,
}

impl Mark {
    /// The place after some more text.
    pub fn after(self, text: &str) -> Self {
        Self {
            bytes: self.bytes + text.len(),
            units: self.units + length(text),
        }
    }
}

/// Places along a text, up to its end, so near one another that any position is soon found.
pub fn marks(text: &str) -> Vec<Mark> {
    let step = if text.is_ascii() { text.len() } else { 64 };
    let next = |mark: &Mark| {
        (mark.bytes < text.len())
            .then(|| mark.after(&text[mark.bytes..text.ceil_char_boundary(mark.bytes + step)]))
    };
    std::iter::successors(Some(Mark::default()), next).collect()
}

/// The last place at or before a position, which lies between two marks. It is before the
/// position only where that is inside a surrogate pair.
pub fn locate(text: &str, (mut from, mut to): (Mark, Mark), position: usize) -> Mark {
    if to.bytes - from.bytes == to.units - from.units {
        return Mark {
            bytes: from.bytes + (position - from.units),
            units: position,
        };
    }
    let mut between = text[from.bytes..to.bytes].chars();
    if position - from.units > to.units - position {
        while to.units > position
            && let Some(last) = between.next_back()
        {
            to = Mark {
                bytes: to.bytes - last.len_utf8(),
                units: to.units - last.len_utf16(),
            };
        }
        return to;
    }
    while let Some(next) = between
        .next()
        .filter(|next| from.units + next.len_utf16() <= position)
    {
        from = Mark {
            bytes: from.bytes + next.len_utf8(),
            units: from.units + next.len_utf16(),
        };
    }
    from
}
