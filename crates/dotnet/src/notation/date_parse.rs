//! Dates as `DateTime.Parse` and `DateTime.ParseExact` read them.

use super::calendar::{self, MONTHS, WEEKDAYS};
use super::cursor::Cursor;
use super::date_format::{self, Token, Zone};

/// The parts of a date that a text has given.
#[derive(Default)]
pub struct Parts {
    year: Option<i64>,
    month: Option<i64>,
    day: Option<i64>,
    weekday: Option<usize>,
    time: [i64; 3],
    fraction: i64,
    afternoon: Option<bool>,
    zone: Option<Zone>,
}

impl Parts {
    /// Whether the meaning depends on today's date.
    pub fn needs_today(&self) -> bool {
        self.year.is_none()
    }

    /// The ticks, with missing parts taken from `today` as .NET takes them.
    pub fn resolve(&self, today: i64) -> Option<(i64, Zone)> {
        let today = calendar::civil(today);
        let (month, day) = match (self.year, self.month, self.day) {
            (None, None, None) => (today.month().into(), today.day().into()),
            _ => (self.month.unwrap_or(1), self.day.unwrap_or(1)),
        };
        let hour = match (self.afternoon, self.time[0]) {
            (Some(false), 13..) => return None,
            (Some(false), 12) => 0,
            (Some(true), hour @ ..12) => hour + 12,
            (_, hour) => hour,
        };
        let year = self.year.unwrap_or(today.year().into());
        let ticks = calendar::ticks_of_parts([year, month, day, hour, self.time[1], self.time[2]])?;
        let weekday = calendar::civil(ticks).weekday().to_sunday_zero_offset() as usize;
        (self.weekday.is_none_or(|given| given == weekday)).then(|| {
            (
                ticks + self.fraction,
                self.zone.unwrap_or(Zone::Unspecified),
            )
        })
    }
}

impl Cursor<'_> {
    /// A number of `least` to `most` digits, and how many it had.
    fn digits(&mut self, least: usize, most: usize) -> Option<(i64, usize)> {
        let count = self
            .0
            .bytes()
            .take(most)
            .take_while(u8::is_ascii_digit)
            .count();
        let (digits, rest) = self.0.split_at(count);
        self.0 = rest;
        (count >= least).then(|| (digits.parse().unwrap_or(0), count))
    }

    fn fraction(&mut self, least: usize, most: usize) -> Option<i64> {
        let (value, count) = self.digits(least, most.min(7))?;
        Some(value * 10_i64.pow(7 - count as u32))
    }

    fn name(&mut self, names: &[&str], short: bool) -> Option<usize> {
        names
            .iter()
            .position(|name| self.take(if short { &name[..3] } else { name }))
    }

    fn any_name(&mut self, names: &[&str]) -> Option<usize> {
        self.name(names, false).or_else(|| self.name(names, true))
    }

    fn zone(&mut self) -> Option<Zone> {
        if self.take("Z") || self.take("GMT") {
            return Some(Zone::Utc);
        }
        let sign = if self.take("-") {
            -1
        } else {
            self.take("+").then_some(1)?
        };
        let (hours, _) = self.digits(1, 2)?;
        self.take(":");
        let (minutes, _) = self.digits(0, 2)?;
        (hours <= 14 && minutes < 60).then(|| Zone::Offset(sign * (hours * 60 + minutes) as i32))
    }
}

fn full_year((year, digits): (i64, usize)) -> i64 {
    match (digits, year) {
        (3.., _) => year,
        (_, ..30) => 2000 + year,
        _ => 1900 + year,
    }
}

/// Reads a date in exactly the given format.
pub fn exact(text: &str, format: &str) -> Option<Parts> {
    let (mut parts, mut text) = (Parts::default(), Cursor(text));
    let tokens = date_format::tokens(format).filter(|_| !format.is_empty())?;
    for (index, &token) in tokens.iter().enumerate() {
        match token {
            Token::Literal(character) => {
                let optional =
                    character == '.' && matches!(tokens.get(index + 1), Some(Token::Field('F', _)));
                text.0 = text
                    .0
                    .strip_prefix(character)
                    .or(optional.then_some(text.0))?;
            }
            Token::Field('y', count @ 3..) => {
                parts.year = Some(text.digits(count, count.max(4))?.0)
            }
            Token::Field('y', count) => parts.year = Some(full_year(text.digits(count, 2)?)),
            Token::Field('M', count @ 3..) => {
                parts.month = Some(text.name(&MONTHS, count == 3)? as i64 + 1)
            }
            Token::Field('M', count) => parts.month = Some(text.digits(count, 2)?.0),
            Token::Field('d', count @ 3..) => {
                parts.weekday = Some(text.name(&WEEKDAYS, count == 3)?)
            }
            Token::Field('d', count) => parts.day = Some(text.digits(count, 2)?.0),
            Token::Field('h', count) => {
                parts.time[0] = text
                    .digits(count.min(2), 2)
                    .filter(|&(hour, _)| hour <= 12)?
                    .0;
                parts.afternoon.get_or_insert(false);
            }
            Token::Field('H', count) => parts.time[0] = text.digits(count.min(2), 2)?.0,
            Token::Field('m', count) => parts.time[1] = text.digits(count.min(2), 2)?.0,
            Token::Field('s', count) => parts.time[2] = text.digits(count.min(2), 2)?.0,
            Token::Field('f', count) => parts.fraction = text.fraction(count, count)?,
            Token::Field('F', count) => parts.fraction = text.fraction(0, count)?,
            Token::Field('t', count) => {
                let half = ["AM", "PM"]
                    .iter()
                    .position(|half| text.take(&half[..count.min(2)]))?;
                parts.afternoon = Some(half == 1);
            }
            Token::Field('g', _) => text.take("A.D.").then_some(())?,
            Token::Field('K', _) => parts.zone = text.zone(),
            Token::Field(..) => parts.zone = Some(text.zone()?),
        }
    }
    text.0.is_empty().then_some(parts)
}

/// Reads a date in any usual form: year first, month first, or with the month's name.
pub fn lenient(text: &str) -> Option<Parts> {
    let (mut parts, mut text) = (Parts::default(), Cursor(text.trim()));
    let (mut numbers, mut has_time) = (Vec::new(), false);
    while !text.0.is_empty() {
        if let Some(number) = text.digits(1, 8) {
            let half = text.0.trim_start().get(..2).map(str::to_ascii_uppercase);
            if !text.0.starts_with(':') && !matches!(half.as_deref(), Some("AM" | "PM")) {
                numbers.push(number);
            } else if std::mem::replace(&mut has_time, true) {
                return None;
            } else {
                time(&mut text, number.0, &mut parts)?;
            }
        } else if let Some(month) = text.any_name(&MONTHS) {
            parts
                .month
                .replace(month as i64 + 1)
                .is_none()
                .then_some(())?;
        } else if let Some(weekday) = text.any_name(&WEEKDAYS) {
            parts.weekday = Some(weekday);
        } else {
            text.0 = text.0.strip_prefix([' ', '-', '/', '.', ',', 'T'])?;
        }
    }
    let (year, month, day) = match (parts.month, numbers.as_slice()) {
        (None, []) if has_time => return Some(parts),
        (None, &[year @ (_, 3..), month, day]) => (Some(year), month.0, day.0),
        (None, &[month, day, year]) => (Some(year), month.0, day.0),
        (None, &[year @ (_, 3..), month] | &[month, year @ (_, 3..)]) => (Some(year), month.0, 1),
        (None, &[month, day]) => (None, month.0, day.0),
        (Some(month), &[year @ (_, 3..), day] | &[day, year]) => (Some(year), month, day.0),
        (Some(month), &[year @ (_, 3..)]) => (Some(year), month, 1),
        (Some(month), &[day]) => (None, month, day.0),
        _ => return None,
    };
    Some(Parts {
        year: year.map(full_year),
        month: Some(month),
        day: Some(day),
        ..parts
    })
}

fn time(text: &mut Cursor, hour: i64, parts: &mut Parts) -> Option<()> {
    parts.time[0] = hour;
    for part in &mut parts.time[1..] {
        if text.take(":") {
            *part = text.digits(1, 2)?.0;
        }
    }
    if text.take(".") {
        parts.fraction = text.fraction(1, 7)?;
        text.digits(0, usize::MAX);
    }
    text.0 = text.0.trim_start();
    parts.afternoon = ["AM", "PM"]
        .iter()
        .position(|half| text.take(half))
        .map(|half| half == 1);
    text.0 = text.0.trim_start();
    if text.0.starts_with(['Z', 'z', 'G', '+', '-']) {
        parts.zone = Some(text.zone()?);
    }
    Some(())
}
