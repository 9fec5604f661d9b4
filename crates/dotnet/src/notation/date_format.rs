//! Date and time format strings.

use std::fmt::Write;

use super::calendar::{self, MONTHS, SECOND, WEEKDAYS};

/// What a date knows of its time zone. Offsets are minutes east of Greenwich.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Zone {
    Unspecified,
    Utc,
    Offset(i32),
}

/// A part of a custom format.
#[derive(Clone, Copy)]
pub enum Token {
    /// A specifier's letter, and how often it is repeated.
    Field(char, usize),
    Literal(char),
}

/// The custom format that a standard one stands for.
fn expand(format: &str) -> Option<&str> {
    Some(match format {
        "" | "G" => "MM/dd/yyyy HH:mm:ss",
        "d" => "MM/dd/yyyy",
        "D" => "dddd, dd MMMM yyyy",
        "f" => "dddd, dd MMMM yyyy HH:mm",
        "F" | "U" => "dddd, dd MMMM yyyy HH:mm:ss",
        "g" => "MM/dd/yyyy HH:mm",
        "m" | "M" => "MMMM dd",
        "o" | "O" => "yyyy-MM-dd'T'HH:mm:ss.fffffffK",
        "r" | "R" => "ddd, dd MMM yyyy HH:mm:ss 'GMT'",
        "s" => "yyyy-MM-dd'T'HH:mm:ss",
        "t" => "HH:mm",
        "T" => "HH:mm:ss",
        "u" => "yyyy-MM-dd HH:mm:ss'Z'",
        "y" | "Y" => "yyyy MMMM",
        _ if format.chars().count() == 1 => return None,
        custom => custom,
    })
}

/// Reads a custom format in which `letters` are the specifiers. `unquoted` says whether other
/// characters may stand for themselves.
pub fn custom_tokens(format: &str, letters: &str, unquoted: bool) -> Option<Vec<Token>> {
    let mut tokens = Vec::new();
    let mut characters = format.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            '\\' => tokens.push(Token::Literal(characters.next()?)),
            '%' => match characters.next().filter(|&next| next != '%')? {
                next if letters.contains(next) => tokens.push(Token::Field(next, 1)),
                next => tokens.push(Token::Literal(next)),
            },
            '\'' | '"' => loop {
                match characters.next()? {
                    quoted if quoted == character => break,
                    '\\' => tokens.push(Token::Literal(characters.next()?)),
                    quoted => tokens.push(Token::Literal(quoted)),
                }
            },
            _ if letters.contains(character) => {
                let repeats = std::iter::from_fn(|| characters.next_if_eq(&character)).count();
                tokens.push(Token::Field(character, 1 + repeats));
            }
            _ if unquoted => tokens.push(Token::Literal(character)),
            _ => return None,
        }
    }
    Some(tokens)
}

/// Reads a standard or custom date format.
pub fn tokens(format: &str) -> Option<Vec<Token>> {
    custom_tokens(expand(format)?, "dfFghHKmMstyz", true)
}

/// Writes a date; `None` if the format is malformed.
pub fn write(out: &mut String, ticks: i64, zone: Zone, format: &str) -> Option<()> {
    let at = calendar::civil(ticks);
    let name = |names: &[&'static str], index: i8, count: usize| {
        let name = names[index as usize];
        if count == 3 { &name[..3] } else { name }
    };
    for token in tokens(format)? {
        let (letter, count) = match token {
            Token::Field(letter, count) => (letter, count),
            Token::Literal(character) => {
                out.push(character);
                continue;
            }
        };
        let width = count.min(2);
        match (letter, count, zone) {
            ('d', 3.., _) => {
                out.write_str(name(&WEEKDAYS, at.weekday().to_sunday_zero_offset(), count))
            }
            ('d', ..) => write!(out, "{:0width$}", at.day()),
            ('M', 3.., _) => out.write_str(name(&MONTHS, at.month() - 1, count)),
            ('M', ..) => write!(out, "{:0width$}", at.month()),
            ('y', 3.., _) => write!(out, "{:0count$}", at.year(), count = count.min(99)),
            ('y', ..) => write!(out, "{:0width$}", at.year() % 100),
            ('h', ..) => write!(out, "{:0width$}", (at.hour() + 11) % 12 + 1),
            ('H', ..) => write!(out, "{:0width$}", at.hour()),
            ('m', ..) => write!(out, "{:0width$}", at.minute()),
            ('s', ..) => write!(out, "{:0width$}", at.second()),
            ('t', ..) => out.write_str(&(if at.hour() < 12 { "AM" } else { "PM" })[..width]),
            ('g', ..) => out.write_str("A.D."),
            ('f' | 'F', ..) => {
                let fraction = fraction(ticks, letter, count)?;
                if fraction.is_empty() && out.ends_with('.') {
                    out.pop();
                }
                out.write_str(&fraction)
            }
            ('K', _, Zone::Unspecified) => Ok(()),
            ('K', _, Zone::Utc) => out.write_str("Z"),
            _ => {
                let minutes = if let Zone::Offset(minutes) = zone {
                    minutes
                } else {
                    0
                };
                let (sign, minutes) = (if minutes < 0 { '-' } else { '+' }, minutes.abs());
                match letter == 'K' || count > 2 {
                    true => write!(out, "{sign}{:02}:{:02}", minutes / 60, minutes % 60),
                    false => write!(out, "{sign}{:0width$}", minutes / 60),
                }
            }
        }
        .ok()?;
    }
    Some(())
}

/// The first `count` decimals of the seconds; `F` drops trailing zeros.
pub fn fraction(ticks: i64, letter: char, count: usize) -> Option<String> {
    let all = format!("{:07}", (ticks % SECOND).abs());
    let digits = all.get(..count)?;
    Some(
        if letter == 'F' {
            digits.trim_end_matches('0')
        } else {
            digits
        }
        .to_owned(),
    )
}
