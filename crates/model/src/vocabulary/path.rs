//! What an element is, going only by its name and the names of the elements around it.

use super::{Kind, Word};

/// What an element holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    /// Other elements, as `Columns` does.
    Elements,
    /// A text value, as `DirectInput` does.
    Text,
    /// The vocabulary cannot tell: the name is not in it, or is a `Column` with nothing around it.
    Unknown,
}

/// What the first of these elements holds. The rest are the elements around it, going outwards, as
/// far as they are known; they are read only when its own name does not decide.
pub fn content<'a>(open: impl IntoIterator<Item = &'a str>) -> Content {
    let mut open = open.into_iter();
    let Some(name) = open.next() else {
        return Content::Elements;
    };
    let by_name = common_content(Word::find(name).map_or(&[], Word::kinds));
    if by_name != Content::Unknown {
        return by_name;
    }
    // A wrapper and its owner decide, and two more tell apart owners that share a name.
    let mut path: Vec<&str> = [name].into_iter().chain(open.take(4)).collect();
    path.reverse();
    common_content(&kinds_at(path))
}

fn common_content(kinds: &[Kind]) -> Content {
    let mut contents = kinds.iter().map(|kind| match kind {
        _ if kind.is_later() => Content::Unknown,
        _ if kind.holds_text() => Content::Text,
        _ => Content::Elements,
    });
    let first = contents.next().unwrap_or(Content::Unknown);
    if contents.all(|other| other == first) {
        first
    } else {
        Content::Unknown
    }
}

/// The kinds that the last of these nested elements can be. The path need not start at the root,
/// and starts afresh at an element that is out of place.
pub fn kinds_at<'a>(path: impl IntoIterator<Item = &'a str>) -> Vec<Kind> {
    path.into_iter()
        .fold(Vec::new(), |parents: Vec<Kind>, name| {
            let Some(word) = Word::find(name) else {
                return Vec::new();
            };
            let mut kinds: Vec<Kind> = parents
                .iter()
                .filter_map(|parent| parent.child(word))
                .map(|def| def.kind)
                .collect();
            kinds.sort_unstable();
            kinds.dedup();
            if kinds.is_empty() {
                word.kinds().to_vec()
            } else {
                kinds
            }
        })
}
