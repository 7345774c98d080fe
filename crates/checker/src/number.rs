//! Decimal tokens, and whether two of them are within a tolerance.

use num_bigint::BigInt;

/// Exact arithmetic is bounded by this many digits and this size of exponent.
const MAX_EXACT_DIGITS: usize = 5000;

#[derive(Debug, Clone, Copy, PartialEq, Default, serde::Serialize, serde::Deserialize)]
pub(crate) struct Tolerance {
    pub absolute: Option<f64>,
    pub relative: Option<f64>,
}

impl Tolerance {
    pub(crate) fn is_set(self) -> bool {
        self.absolute.is_some() || self.relative.is_some()
    }

    /// The largest error that is allowed around `expected`.
    pub(crate) fn around(self, expected: f64) -> f64 {
        let relative = self.relative.map_or(0.0, |share| share * expected.abs());
        self.absolute.unwrap_or(0.0).max(relative)
    }

    pub(crate) fn accepts(self, expected: &[u8], actual: &[u8]) -> bool {
        let (Some(wanted), Some(got)) = (parse(expected), parse(actual)) else { return false };
        let error = (wanted - got).abs();
        let allowed = self.around(wanted);
        // Binary rounding must not decide: 0.100001 is exactly 1e-6 from 0.1, but not as an f64.
        let rounding =
            4.0 * f64::EPSILON * (wanted.abs() + got.abs() + allowed) + f64::MIN_POSITIVE;
        if (error - allowed).abs() > rounding {
            return error < allowed;
        }
        self.accepts_exactly(expected, actual).unwrap_or(error.is_finite() && error < allowed)
    }

    fn accepts_exactly(self, expected: &[u8], actual: &[u8]) -> Option<bool> {
        let bound =
            |value: Option<f64>| Exact::parse(format!("{:e}", value.unwrap_or(0.0)).as_bytes());
        let expected = Exact::parse(expected)?;
        let actual = Exact::parse(actual)?;
        let absolute = bound(self.absolute)?;
        let share = bound(self.relative)?;
        let relative = Exact {
            digits: share.digits * &expected.digits,
            exponent: share.exponent + expected.exponent,
        };
        let all = [expected, actual, absolute, relative];
        let unit = all.iter().map(|number| number.exponent).min()?;
        let [expected, actual, absolute, relative] =
            all.map(|number| number.digits * BigInt::from(10).pow((number.exponent - unit) as u32));
        Some((expected - actual).magnitude() <= absolute.magnitude().max(relative.magnitude()))
    }
}

/// The value of a decimal token. `nan`, `inf` and hexadecimals are words, not numbers.
pub(crate) fn parse(token: &[u8]) -> Option<f64> {
    // The parser's words all end in a letter.
    if matches!(token.last()?, b'0'..=b'9' | b'.') { fast_float2::parse(token).ok() } else { None }
}

/// A number short enough to be read as one, unlike a row of digits in a grid.
pub(crate) fn is_quantity(token: &[u8]) -> bool {
    token.len() <= 40 && (token.len() <= 20 || !is_integer(token)) && parse(token).is_some()
}

/// Whether a number is written without a point or an exponent.
pub(crate) fn is_integer(token: &[u8]) -> bool {
    !token.iter().any(|byte| matches!(byte, b'.' | b'e' | b'E'))
}

/// `digits` × 10^`exponent`.
struct Exact {
    digits: BigInt,
    exponent: i64,
}

impl Exact {
    fn parse(token: &[u8]) -> Option<Self> {
        let text = str::from_utf8(token).ok().filter(|text| text.len() <= MAX_EXACT_DIGITS)?;
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let digits: BigInt = format!("{whole}{fraction}").parse().ok()?;
        if digits == BigInt::ZERO {
            return Some(Self { digits, exponent: 0 });
        }
        let exponent: i64 = exponent.parse().ok()?;
        (exponent.unsigned_abs() <= MAX_EXACT_DIGITS as u64)
            .then(|| Self { digits, exponent: exponent - fraction.len() as i64 })
    }
}
