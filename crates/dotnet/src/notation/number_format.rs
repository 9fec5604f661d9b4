//! Standard numeric format strings, such as `N2` and `X8`.

use std::fmt::Write;

use rust_decimal::Decimal;

use super::digits::Digits;
use super::number_picture;

/// A number, with as much of its type as its formats depend on.
#[derive(Clone, Copy)]
pub enum Numeral {
    Integer { value: i128, bits: u32 },
    Single(f32),
    Double(f64),
    Decimal(Decimal),
}

/// Writes a number in a standard or custom format. `None` if the format does not suit the type.
pub fn write(out: &mut String, number: Numeral, format: &str) -> Option<()> {
    let standard = standard(format);
    let mut digits = match number {
        Numeral::Integer { value, bits } => match standard {
            Some(('D' | 'd', width)) => {
                let (sign, width) = (
                    if value < 0 { "-" } else { "" },
                    width.unwrap_or(0) as usize,
                );
                return write!(out, "{sign}{:0width$}", value.unsigned_abs()).ok();
            }
            Some((letter @ ('X' | 'x'), width)) => {
                let (value, width) = (value & ((1 << bits) - 1), width.unwrap_or(0) as usize);
                return match letter {
                    'X' => write!(out, "{value:0width$X}").ok(),
                    _ => write!(out, "{value:0width$x}").ok(),
                };
            }
            Some(('G' | 'g', None | Some(0))) => return write!(out, "{value}").ok(),
            _ => Digits::of_integer(value),
        },
        Numeral::Decimal(value) => match standard {
            Some(('G' | 'g', None)) => {
                let value = if value.is_zero() { value.abs() } else { value };
                return write!(out, "{value}").ok();
            }
            _ => Digits::of_decimal(value),
        },
        Numeral::Single(value) => {
            let same = |text: &str| text.parse() == Ok(value);
            return write_float(out, value.into(), format, 7, same);
        }
        Numeral::Double(value) => {
            return write_float(out, value, format, 15, |text| text.parse() == Ok(value));
        }
    };
    write_digits(out, &mut digits, format, 29)
}

/// The letter and precision of a standard format.
fn standard(format: &str) -> Option<(char, Option<i32>)> {
    let mut characters = format.chars();
    let letter = characters.next().unwrap_or('G');
    let precision = characters.as_str();
    let digits = precision.len() <= 2 && precision.bytes().all(|byte| byte.is_ascii_digit());
    (letter.is_ascii_alphabetic() && digits).then(|| (letter, precision.parse().ok()))
}

fn write_float(
    out: &mut String,
    value: f64,
    format: &str,
    precision: i32,
    reads_back: impl Fn(&str) -> bool,
) -> Option<()> {
    if !value.is_finite() {
        out.push_str(match value {
            f64::INFINITY => "Infinity",
            f64::NEG_INFINITY => "-Infinity",
            _ => "NaN",
        });
        return Some(());
    }
    let exact = precision + 2;
    let wanted = match standard(format) {
        Some(('R' | 'r', _)) => {
            let mut text = String::new();
            general(
                &mut text,
                &mut Digits::of_float(value, precision as usize),
                precision,
                'E',
            );
            if reads_back(&text) {
                out.push_str(&text);
            } else {
                general(
                    out,
                    &mut Digits::of_float(value, exact as usize),
                    exact,
                    'E',
                );
            }
            return Some(());
        }
        Some(('E' | 'e', Some(decimals))) if decimals >= precision => exact,
        Some(('G' | 'g', Some(digits))) if digits > precision => exact,
        _ => precision,
    };
    write_digits(
        out,
        &mut Digits::of_float(value, wanted as usize),
        format,
        precision,
    )
}

fn write_digits(out: &mut String, number: &mut Digits, format: &str, usual: i32) -> Option<()> {
    let Some((letter, precision)) = standard(format) else {
        number_picture::write(out, number, format);
        return Some(());
    };
    let exponent = if letter.is_ascii_lowercase() {
        'e'
    } else {
        'E'
    };
    let decimals = precision.unwrap_or(2);
    match letter.to_ascii_uppercase() {
        'F' => fixed(out, number, decimals, false, ["", "-", ""]),
        'N' => fixed(out, number, decimals, true, ["", "-", ""]),
        'C' => {
            fixed(out, number, decimals, true, ["¤", "(¤", ")"]);
        }
        'P' => {
            number.scale += 2;
            fixed(out, number, decimals, true, ["", "-", ""]);
            out.push_str(" %");
        }
        'E' => {
            let decimals = precision.unwrap_or(6);
            number.round(decimals + 1);
            scientific(out, number, decimals, exponent, 3);
        }
        'G' => general(
            out,
            number,
            precision.filter(|&n| n > 0).unwrap_or(usual),
            exponent,
        ),
        _ => return None,
    }
    Some(())
}

/// `signs` is what precedes a positive number, and what precedes and follows a negative one.
fn fixed(out: &mut String, number: &mut Digits, decimals: i32, grouped: bool, signs: [&str; 3]) {
    number.round(number.scale + decimals);
    out.push_str(signs[usize::from(number.negative)]);
    if number.scale <= 0 {
        out.push('0');
    }
    for position in 0..number.scale {
        if grouped && position > 0 && (number.scale - position) % 3 == 0 {
            out.push(',');
        }
        out.push(number.at(position));
    }
    write_fraction(out, number, number.scale, decimals);
    if number.negative {
        out.push_str(signs[2]);
    }
}

fn write_fraction(out: &mut String, number: &Digits, first: i32, count: i32) {
    if count > 0 {
        out.push('.');
        out.extend((first..first + count).map(|position| number.at(position)));
    }
}

fn scientific(out: &mut String, number: &Digits, decimals: i32, letter: char, width: usize) {
    if number.negative {
        out.push('-');
    }
    out.push(number.at(0));
    write_fraction(out, number, 1, decimals);
    let exponent = if number.is_zero() {
        0
    } else {
        number.scale - 1
    };
    out.push_str(&format!("{letter}{exponent:+0width$}", width = width + 1));
}

fn general(out: &mut String, number: &mut Digits, precision: i32, letter: char) {
    number.round(precision);
    if number.scale > precision || number.scale < -3 {
        scientific(out, number, number.count() - 1, letter, 2);
    } else {
        fixed(
            out,
            number,
            (number.count() - number.scale).max(0),
            false,
            ["", "-", ""],
        );
    }
}
