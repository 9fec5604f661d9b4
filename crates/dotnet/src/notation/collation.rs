//! The order and letter case of strings.

use std::cmp::Ordering;

use smallvec::SmallVec;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// .NET changes case one character at a time, so `ß` stays `ß`.
fn one_for_one(character: char, mut mapped: impl ExactSizeIterator<Item = char>) -> char {
    match (mapped.len(), character) {
        (_, 'ı' | 'ſ' | 'µ' | '\u{212A}') | (2.., _) => character,
        _ => mapped.next().unwrap_or(character),
    }
}

pub fn upper(character: char) -> char {
    one_for_one(character, character.to_uppercase())
}

pub fn lower(character: char) -> char {
    one_for_one(character, character.to_lowercase())
}

pub fn to_upper(text: &str) -> String {
    if text.is_ascii() {
        text.to_ascii_uppercase()
    } else {
        text.chars().map(upper).collect()
    }
}

pub fn to_lower(text: &str) -> String {
    if text.is_ascii() {
        text.to_ascii_lowercase()
    } else {
        text.chars().map(lower).collect()
    }
}

pub fn same_ignoring_case(left: &str, right: &str) -> bool {
    left.chars().map(upper).eq(right.chars().map(upper))
}

/// The difference between the first UTF-16 units that differ, as `string.CompareOrdinal` gives it.
pub fn ordinal_difference(left: &str, right: &str) -> i64 {
    let mut pairs = left.encode_utf16().zip(right.encode_utf16());
    match pairs.find(|(left, right)| left != right) {
        Some((left, right)) => i64::from(left) - i64::from(right),
        None => super::utf16::length(left) as i64 - super::utf16::length(right) as i64,
    }
}

/// White space and punctuation in the order that Windows sorts them, ahead of digits and letters.
const PUNCTUATION: &str =
    " \u{a0}\t\n\u{b}\u{c}\r!\"#$%&()*,./:;?@[\\]^_`{|}~¡¦¨¯´¸¿‘’‚“”„+<=>±«»×÷¢£¤¥§©¬®°µ¶·€";

/// Accents in the order that Windows sorts them.
const ACCENTS: &str = "\u{301}\u{300}\u{307}\u{302}\u{308}\u{30c}\u{306}\u{304}\u{303}\u{30a}\u{328}\u{327}\u{30b}\u{338}";

/// A string's place in the invariant culture's order: letters decide first, then accents, then
/// case (lower first), and last the hyphens and apostrophes, so `co-op` stays beside `coop`.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SortKey {
    letters: SmallVec<[u32; 24]>,
    accents: Vec<(isize, u32)>,
    capitals: SmallVec<[bool; 24]>,
    joiners: Vec<(usize, char)>,
}

/// The least weights of the symbols that are not punctuation, and of digits and letters.
const SYMBOLS: u32 = 0x100;
const LETTERS: u32 = 0x20_0000;

impl SortKey {
    pub fn new(text: &str, ignore_case: bool) -> Self {
        let mut key = Self::default();
        if text.is_ascii() {
            for byte in text.bytes() {
                if byte.is_ascii_alphanumeric() {
                    key.letters
                        .push(LETTERS + u32::from(byte.to_ascii_lowercase()));
                    key.capitals.push(!ignore_case && byte.is_ascii_uppercase());
                } else {
                    key.push(byte.into(), ignore_case);
                }
            }
        } else {
            text.nfd()
                .for_each(|character| key.push(character, ignore_case));
        }
        key
    }

    fn push(&mut self, character: char, ignore_case: bool) {
        let rank = |order: &str| order.chars().position(|known| known == character);
        let small = lower(character);
        let spelling = match small {
            'ß' => "ss",
            'æ' => "ae",
            'œ' => "oe",
            'þ' => "th",
            'ø' => "o\u{338}",
            'đ' | 'ð' => "d\u{338}",
            'ł' => "l\u{338}",
            '\0' => return,
            '\''
            | '-'
            | '\u{1}'..='\u{8}'
            | '\u{e}'..='\u{1f}'
            | '\u{7f}'
            | '\u{2010}'..='\u{2015}' => {
                return self.joiners.push((self.letters.len(), character));
            }
            _ if !character.is_ascii() && is_combining_mark(character) => {
                // The later an accent comes, the earlier its string sorts.
                let weight = rank(ACCENTS).map_or(character.into(), |rank| rank as u32);
                return self.accents.push((-(self.letters.len() as isize), weight));
            }
            _ => {
                self.letters.push(match character.is_alphanumeric() {
                    true => LETTERS + u32::from(small),
                    false => {
                        rank(PUNCTUATION).map_or(SYMBOLS + u32::from(small), |rank| rank as u32)
                    }
                });
                return self.capitals.push(!ignore_case && small != character);
            }
        };
        for part in spelling.chars() {
            self.push(
                if small == character {
                    part
                } else {
                    upper(part)
                },
                ignore_case,
            );
        }
    }
}

pub fn compare(left: &str, right: &str, ignore_case: bool) -> Ordering {
    SortKey::new(left, ignore_case).cmp(&SortKey::new(right, ignore_case))
}
