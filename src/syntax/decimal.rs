//! Exact decimal numbers.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use serde::ser::{Error as _, Serialize, Serializer};
use serde_json::value::RawValue;

use crate::error::{Error, Result};

/// A number such as 12.75. Nothing here rounds: what does not fit 64 bits of digits has no value.
///
/// ```
/// use queenc::lang::Decimal;
///
/// let price: Decimal = "12.750".parse()?;
/// assert_eq!((price.to_string(), price.to_f64()), ("12.75".to_owned(), 12.75));
/// assert!(price < Decimal::from(13) && price.to_integer().is_none());
/// # Ok::<(), queenc::Error>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Decimal {
    /// They end in 0 only if there are no places.
    digits: i64,
    places: u8,
}

/// The most decimal places: 10 to this power fits 64 bits.
pub(crate) const PLACES: u8 = 18;

impl Decimal {
    /// `digits` divided by 10 to the power of `places`.
    fn new(mut digits: i128, mut places: u8) -> Option<Self> {
        while places > 0 && digits % 10 == 0 {
            (digits, places) = (digits / 10, places - 1);
        }
        Some(Self { digits: digits.try_into().ok().filter(|_| places <= PLACES)?, places })
    }

    pub(crate) fn of_digits(digits: i64, places: u8) -> Self {
        Self::new(digits.into(), places).expect("the parser limits the places")
    }

    /// Its value, if that is whole.
    pub fn to_integer(self) -> Option<i64> {
        (self.places == 0).then_some(self.digits)
    }

    /// The nearest floating-point number, or one beside it.
    pub fn to_f64(self) -> f64 {
        self.digits as f64 / 10f64.powi(self.places.into())
    }

    pub(crate) fn places(self) -> u8 {
        self.places
    }

    /// Its value times 10 to the power of `places`, rounded down.
    pub(crate) fn scaled(self, places: u8) -> i128 {
        match places.checked_sub(self.places) {
            Some(more) => i128::from(self.digits) * 10i128.pow(more.into()),
            None => i128::from(self.digits).div_euclid(10i128.pow((self.places - places).into())),
        }
    }

    pub(crate) fn plus(self, other: Self) -> Option<Self> {
        let places = self.places.max(other.places);
        Self::new(self.scaled(places) + other.scaled(places), places)
    }

    pub(crate) fn times(self, other: Self) -> Option<Self> {
        Self::new(i128::from(self.digits) * i128::from(other.digits), self.places + other.places)
    }
}

impl From<i64> for Decimal {
    fn from(digits: i64) -> Self {
        Self { digits, places: 0 }
    }
}

impl Ord for Decimal {
    fn cmp(&self, other: &Self) -> Ordering {
        let places = self.places.max(other.places);
        self.scaled(places).cmp(&other.scaled(places))
    }
}

impl PartialOrd for Decimal {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// From `2.5`, `-.5` or `1e-3`.
impl FromStr for Decimal {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let written = [whole.strip_prefix(['+', '-']).unwrap_or(whole), fraction].concat();
        let is_number = !written.is_empty() && written.bytes().all(|byte| byte.is_ascii_digit());
        let Some(exponent) = exponent.parse::<i16>().ok().filter(|_| is_number) else {
            return Err(Error::input(format!("`{}` is not a number", text.escape_debug())));
        };
        let fraction = fraction.trim_end_matches('0');
        let exact = || {
            let digits: i128 = format!("{whole}{fraction}0").parse().ok()?;
            let places = fraction.len() as i64 + 1 - i64::from(exponent);
            let zeros = 10i128.checked_pow((-places).max(0) as u32)?;
            Self::new(digits.checked_mul(zeros)?, places.max(0).try_into().ok()?)
        };
        exact().ok_or_else(|| Error::input(format!("`{text}` overflows 64 bits, or {PLACES} decimal places")))
    }
}

/// A precision adds zeros, and never rounds.
impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let zeros = f.precision().unwrap_or(0).saturating_sub(self.places.into());
        let mut text =
            format!("{:01$}", self.digits.unsigned_abs(), usize::from(self.places) + 1) + &"0".repeat(zeros);
        let places = usize::from(self.places) + zeros;
        if places > 0 {
            text.insert(text.len() - places, '.');
        }
        f.pad_integral(self.digits >= 0, "", &text)
    }
}

/// An integer, or else a JSON number with just its digits.
impl Serialize for Decimal {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.to_integer() {
            Some(integer) => serializer.serialize_i64(integer),
            None => RawValue::from_string(self.to_string()).map_err(S::Error::custom)?.serialize(serializer),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_read_and_written_exactly() {
        let read = |text: &str| text.parse::<Decimal>().map(|number| number.to_string()).ok();
        for (text, written) in [
            ("2.50", "2.5"),
            ("-.05", "-0.05"),
            ("+7.", "7"),
            ("-0.0", "0"),
            ("1e-3", "0.001"),
            ("1.25E2", "125"),
            ("0.30000000000000004", "0.30000000000000004"),
            ("-9223372036854775808", "-9223372036854775808"),
        ] {
            assert_eq!(read(text).as_deref(), Some(written));
        }
        for text in ["", ".", "-", "1.2.3", "1,5", "e5", "1e", "--1", "1.-2", "1e19", "1e-19", "1e999", "NaN"]
        {
            assert_eq!(read(text), None, "{text}");
        }
    }
}
