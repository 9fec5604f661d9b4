//! A number as decimal digits. .NET rounds these, not the binary value, so 2.675 prints as 2.68.

use rust_decimal::Decimal;

/// The value `0.d₁d₂… × 10^scale`. Zero has no digits.
pub struct Digits {
    pub negative: bool,
    digits: Vec<u8>,
    pub scale: i32,
}

impl Digits {
    pub fn of_integer(value: i128) -> Self {
        Self::scaled(value, 0)
    }

    /// Keeps the trailing zeros, which a decimal prints.
    pub fn of_decimal(value: Decimal) -> Self {
        Self::scaled(value.mantissa(), value.scale() as i32)
    }

    /// The first `precision` significant digits of a finite value.
    pub fn of_float(value: f64, precision: usize) -> Self {
        // .NET rounds an exact half up and Rust rounds it to even, so ask for digits to spare.
        let text = format!("{:.*e}", precision + 24, value.abs());
        let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, "0"));
        let mut number = Self {
            negative: value < 0.0,
            digits: mantissa.bytes().filter(u8::is_ascii_digit).collect(),
            scale: exponent.parse().map_or(0, |exponent: i32| exponent + 1),
        };
        number.round(precision as i32);
        number
    }

    fn scaled(mantissa: i128, decimals: i32) -> Self {
        if mantissa == 0 {
            return Self {
                negative: false,
                digits: Vec::new(),
                scale: 0,
            };
        }
        let digits = mantissa.unsigned_abs().to_string().into_bytes();
        Self {
            negative: mantissa < 0,
            scale: digits.len() as i32 - decimals,
            digits,
        }
    }

    pub fn is_zero(&self) -> bool {
        self.digits.is_empty()
    }

    pub fn count(&self) -> i32 {
        self.digits.len() as i32
    }

    /// The digit at a position counted from the first significant one; zero on either side.
    pub fn at(&self, position: i32) -> char {
        let digit = usize::try_from(position)
            .ok()
            .and_then(|position| self.digits.get(position));
        digit.map_or('0', |&digit| char::from(digit))
    }

    /// Keeps `count` digits, rounding a half away from zero, and drops trailing zeros.
    pub fn round(&mut self, count: i32) {
        let carry = self.at(count) >= '5';
        self.digits.truncate(count.max(0) as usize);
        let dropped = if carry { b'9' } else { b'0' };
        while self.digits.pop_if(|digit| *digit == dropped).is_some() {}
        match self.digits.last_mut() {
            Some(last) => *last += u8::from(carry),
            None if carry => {
                self.digits.push(b'1');
                self.scale += 1;
            }
            None => (self.negative, self.scale) = (false, 0),
        }
    }
}
