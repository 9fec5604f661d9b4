//! Numbers as `int.Parse` and its kin read them.

/// The bits of `NumberStyles`.
pub mod style {
    pub const LEADING_WHITE: i64 = 1;
    pub const TRAILING_WHITE: i64 = 2;
    pub const LEADING_SIGN: i64 = 4;
    pub const TRAILING_SIGN: i64 = 8;
    pub const PARENTHESES: i64 = 16;
    pub const POINT: i64 = 32;
    pub const THOUSANDS: i64 = 64;
    pub const EXPONENT: i64 = 128;
    pub const CURRENCY: i64 = 256;
    pub const HEX: i64 = 512;
    pub const INTEGER: i64 = LEADING_WHITE | TRAILING_WHITE | LEADING_SIGN;
    pub const NUMBER: i64 = INTEGER | TRAILING_SIGN | POINT | THOUSANDS;
    pub const FLOAT: i64 = INTEGER | POINT | EXPONENT;
}

/// A number that was read: `digits × 10^exponent`.
pub struct Scanned {
    pub negative: bool,
    pub digits: String,
    pub exponent: i32,
}

impl Scanned {
    /// `None` if it has a fraction or is too long for any integer type.
    pub fn integer(&self) -> Option<i128> {
        let significant = self.digits.trim_end_matches('0');
        if significant.is_empty() {
            return Some(0);
        }
        let zeros = self
            .exponent
            .saturating_add((self.digits.len() - significant.len()) as i32);
        let power = 10_i128.checked_pow(u32::try_from(zeros).ok()?)?;
        let value = significant.parse::<i128>().ok()?.checked_mul(power)?;
        Some(if self.negative { -value } else { value })
    }

    pub fn float(&self) -> f64 {
        let value: f64 = format!("0{}e{}", self.digits, self.exponent)
            .parse()
            .unwrap_or(f64::INFINITY);
        if self.negative && value != 0.0 {
            -value
        } else {
            value
        }
    }

    /// The number without an exponent; `None` if it is far out of a decimal's range.
    pub fn positional(&self) -> Option<String> {
        let sign = if self.negative { "-" } else { "" };
        let shift = self.exponent.unsigned_abs() as usize;
        if self.exponent >= 0 {
            return (shift < 100).then(|| format!("{sign}{}{}", self.digits, "0".repeat(shift)));
        }
        if shift > self.digits.len() + 100 {
            return Some("0".into());
        }
        let padded =
            "0".repeat((shift + 1).saturating_sub(self.digits.len())) + self.digits.as_str();
        let (whole, fraction) = padded.split_at(padded.len() - shift);
        Some(format!("{sign}{whole}.{fraction}"))
    }
}

/// Removes the white space that the styles allow around a number.
pub fn trim(mut text: &str, styles: i64) -> &str {
    let white = |character| matches!(character, ' ' | '\t'..='\r');
    if styles & style::LEADING_WHITE != 0 {
        text = text.trim_start_matches(white);
    }
    if styles & style::TRAILING_WHITE != 0 {
        text = text.trim_end_matches(white);
    }
    text
}

/// Reads a decimal number; `None` if the text holds anything that the styles do not allow.
pub fn scan(text: &str, styles: i64) -> Option<Scanned> {
    let allows = |style: i64| styles & style != 0;
    let mut text = trim(text, styles);
    let mut negative = false;
    if allows(style::PARENTHESES)
        && let Some(inner) = text.strip_prefix('(')
    {
        (text, negative) = (inner.strip_suffix(')')?, true);
    } else if allows(style::LEADING_SIGN)
        && let Some(rest) = text.strip_prefix(['-', '+'])
    {
        (text, negative) = (rest, text.starts_with('-'));
    } else if allows(style::TRAILING_SIGN)
        && let Some(rest) = text.strip_suffix(['-', '+'])
    {
        (text, negative) = (
            trim(rest, styles & style::TRAILING_WHITE),
            text.ends_with('-'),
        );
    }
    if allows(style::CURRENCY) {
        text = text
            .strip_prefix('¤')
            .or(text.strip_suffix('¤'))
            .unwrap_or(text);
    }
    let mut exponent = 0;
    if allows(style::EXPONENT)
        && let Some((mantissa, power)) = text.split_once(['e', 'E'])
    {
        let power = scan(power, style::LEADING_SIGN)?;
        (text, exponent) = (mantissa, power.float().clamp(-1e6, 1e6) as i32);
    }
    let (whole, fraction) = text
        .split_once('.')
        .filter(|_| allows(style::POINT))
        .unwrap_or((text, ""));
    let mut digits = match allows(style::THOUSANDS) && !whole.starts_with(',') {
        true => whole.replace(',', ""),
        false => whole.to_owned(),
    };
    digits.push_str(fraction);
    let valid = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    valid.then(|| Scanned {
        negative,
        digits,
        exponent: exponent.saturating_sub(fraction.len() as i32),
    })
}
