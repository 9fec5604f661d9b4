//! `TimeSpan`s as text.

use super::calendar::{DAY, HOUR, MINUTE, SECOND};
use super::date_format::{Token, custom_tokens, fraction};

/// Writes a duration; `None` if the format is malformed.
pub fn write(out: &mut String, ticks: i64, format: &str) -> Option<()> {
    let (days, fractions) = (ticks / DAY != 0, ticks % SECOND != 0);
    let when = |condition: bool, part: &'static str| if condition { part } else { "" };
    let sign = when(ticks < 0, r"\-");
    let custom = match format {
        "" | "c" | "t" | "T" => [
            sign,
            when(days, r"d\."),
            r"hh\:mm\:ss",
            when(fractions, r"\.fffffff"),
        ]
        .concat(),
        "g" => [
            sign,
            when(days, r"d\:"),
            r"h\:mm\:ss",
            when(fractions, r"\.FFFFFFF"),
        ]
        .concat(),
        "G" => [sign, r"d\:hh\:mm\:ss\.fffffff"].concat(),
        _ if format.len() == 1 => return None,
        custom => custom.to_owned(),
    };
    for token in custom_tokens(&custom, "dhmsfF", false)? {
        let (part, width) = match token {
            Token::Literal(character) => {
                out.push(character);
                continue;
            }
            Token::Field(letter @ ('f' | 'F'), count) => {
                out.push_str(&fraction(ticks, letter, count)?);
                continue;
            }
            Token::Field('d', count @ ..=8) => (ticks / DAY, count),
            Token::Field('h', count @ ..=2) => (ticks / HOUR % 24, count),
            Token::Field('m', count @ ..=2) => (ticks / MINUTE % 60, count),
            Token::Field('s', count @ ..=2) => (ticks / SECOND % 60, count),
            Token::Field(..) => return None,
        };
        out.push_str(&format!("{:0width$}", part.abs()));
    }
    Some(())
}

/// Reads `[-]days` or `[-][days.]hours:minutes[:seconds[.fraction]]`.
pub fn parse(text: &str) -> Option<i64> {
    let text = text.trim();
    let (sign, text) = text.strip_prefix('-').map_or((1, text), |rest| (-1, rest));
    let number = |digits: &str, limit: i64| {
        let plain = digits.bytes().all(|byte| byte.is_ascii_digit());
        digits
            .parse::<i64>()
            .ok()
            .filter(|&number| plain && number < limit)
    };
    let (days, hours, minutes, seconds) = match *text.split(':').collect::<Vec<_>>() {
        [days] => (days, "0", "0", "0"),
        [days, hours, minutes, seconds] => (days, hours, minutes, seconds),
        [days, hours, minutes] if number(days, i64::MAX).is_some_and(|hours| hours > 23) => {
            (days, hours, minutes, "0")
        }
        [first, minutes, ref rest @ ..] if rest.len() <= 1 => {
            let (days, hours) = first.split_once('.').unwrap_or(("0", first));
            (days, hours, minutes, rest.first().copied().unwrap_or("0"))
        }
        _ => return None,
    };
    let (seconds, fraction) = seconds.split_once('.').unwrap_or((seconds, "0"));
    let ticks = number(days, i64::MAX / DAY)? * DAY
        + number(hours, 24)? * HOUR
        + number(minutes, 60)? * MINUTE
        + number(seconds, 60)? * SECOND
        + number(&format!("{fraction:0<7}"), SECOND).filter(|_| fraction.len() <= 7)?;
    Some(sign * ticks)
}
