//! `DateTime`, `DateTimeOffset`, `TimeSpan` and `Guid` as values.

use jiff::tz::{Offset, TimeZone};

use crate::notation::calendar::{self, LAST_TICK, MINUTE};
use crate::notation::date_format::Zone;
use crate::notation::date_parse::Parts;
use crate::notation::duration;
use crate::prelude::*;

/// A `DateTime` or a `DateTimeOffset`. A `DateTime` whose zone is an offset is a local time.
#[derive(Clone, Copy)]
pub struct Moment {
    pub ticks: i64,
    pub zone: Zone,
    pub shows_offset: bool,
}

fn minutes(offset: Offset) -> i32 {
    offset.seconds() / 60
}

fn local_zone(call: &Call) -> TimeZone {
    call.session().now().time_zone().clone()
}

impl Moment {
    pub fn unzoned(ticks: i64) -> Self {
        Self {
            ticks,
            zone: Zone::Unspecified,
            shows_offset: false,
        }
    }

    pub fn with_offset(ticks: i64, minutes: i32) -> Self {
        Self {
            ticks,
            zone: Zone::Offset(minutes),
            shows_offset: true,
        }
    }

    pub fn now(call: &Call) -> Self {
        let now = call.session().now();
        Self {
            zone: Zone::Offset(minutes(now.offset())),
            ..Self::unzoned(calendar::ticks(now.datetime()))
        }
    }

    /// The date that was read, in the zone that its text gave.
    pub fn from_parts(call: &Call, parts: &Parts) -> Option<Self> {
        let (ticks, zone) = parts.resolve(if parts.needs_today() {
            Self::now(call).ticks
        } else {
            0
        })?;
        Some(Self {
            zone,
            ..Self::unzoned(ticks)
        })
    }

    pub fn offset(self) -> i64 {
        if let Zone::Offset(minutes) = self.zone {
            i64::from(minutes) * MINUTE
        } else {
            0
        }
    }

    /// What comparisons go by. A `DateTime` ignores its zone.
    pub fn instant(self) -> i64 {
        self.ticks - if self.shows_offset { self.offset() } else { 0 }
    }

    pub fn at(self, ticks: i64) -> Result<Self> {
        match (0..=LAST_TICK).contains(&ticks) {
            true => Ok(Self { ticks, ..self }),
            false => Err(throw(
                "ArgumentOutOfRangeException",
                "The value results in an un-representable DateTime.",
            )),
        }
    }

    pub fn plus(self, ticks: i64) -> Result<Self> {
        self.at(self.ticks.saturating_add(ticks))
    }

    /// The same reading of the clock, taken as local time.
    pub fn in_local_zone(self, call: &Call) -> Self {
        let offset = calendar::civil(self.ticks)
            .to_zoned_datetime(local_zone(call))
            .map_or(0, |at| minutes(at.offset()));
        Self {
            zone: Zone::Offset(offset),
            ..self
        }
    }

    /// The same instant in another zone.
    pub fn moved_to(self, zone: Zone) -> Self {
        let moved = Self { zone, ..self };
        Self {
            ticks: (self.ticks - self.offset() + moved.offset()).clamp(0, LAST_TICK),
            ..moved
        }
    }

    pub fn to_local(self, call: &Call) -> Self {
        let instant = Offset::UTC.to_timestamp(calendar::civil(self.moved_to(Zone::Utc).ticks));
        self.moved_to(Zone::Offset(
            instant.map_or(0, |instant| minutes(local_zone(call).to_offset(instant))),
        ))
    }

    pub fn to_universal(self, call: &Call) -> Self {
        let zoned = if self.zone == Zone::Unspecified {
            self.in_local_zone(call)
        } else {
            self
        };
        zoned.moved_to(if self.shows_offset {
            Zone::Offset(0)
        } else {
            Zone::Utc
        })
    }
}

impl Object for Moment {
    fn type_name(&self) -> &str {
        if self.shows_offset {
            "DateTimeOffset"
        } else {
            "DateTime"
        }
    }

    fn plain(&self) -> Option<Value> {
        Some(calendar::civil(self.ticks).to_string().into())
    }
}

/// A `TimeSpan`, in ticks.
#[derive(Clone, Copy)]
pub struct Duration(pub i64);

impl Duration {
    pub fn checked(ticks: Option<i64>) -> Result {
        let overflow = || {
            throw(
                "OverflowException",
                "TimeSpan overflowed because the duration is too long.",
            )
        };
        ticks.map(|ticks| handle(Self(ticks))).ok_or_else(overflow)
    }
}

impl Object for Duration {
    fn type_name(&self) -> &str {
        "TimeSpan"
    }

    fn plain(&self) -> Option<Value> {
        let mut text = String::new();
        duration::write(&mut text, self.0, "").map(|()| text.into())
    }
}

#[derive(Clone, Copy, Default)]
pub struct Guid(pub uuid::Uuid);

impl Guid {
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        let bare = text
            .strip_prefix('(')
            .and_then(|text| text.strip_suffix(')'))
            .unwrap_or(text);
        uuid::Uuid::try_parse(bare)
            .ok()
            .filter(|_| !bare.starts_with("urn"))
            .map(Self)
    }

    pub fn format(self, format: &str) -> Option<String> {
        Some(match format {
            "" | "D" | "d" => self.0.to_string(),
            "N" | "n" => self.0.simple().to_string(),
            "B" | "b" => self.0.braced().to_string(),
            "P" | "p" => format!("({})", self.0),
            "X" | "x" => {
                let (first, second, third, rest) = self.0.as_fields();
                let rest = rest.map(|byte| format!("{byte:#04x}")).join(",");
                format!("{{{first:#010x},{second:#06x},{third:#06x},{{{rest}}}}}")
            }
            _ => return None,
        })
    }
}

impl Object for Guid {
    fn type_name(&self) -> &str {
        "Guid"
    }

    fn plain(&self) -> Option<Value> {
        Some(self.0.to_string().into())
    }
}

/// What a date, duration, GUID, version or enumeration value is compared by, beside its type.
pub fn magnitude(value: &Value) -> Option<i128> {
    let object = value.object()?;
    let moment = || {
        object
            .downcast_ref::<Moment>()
            .map(|moment| moment.instant().into())
    };
    let duration = || {
        object
            .downcast_ref::<Duration>()
            .map(|duration| duration.0.into())
    };
    let guid = || {
        object
            .downcast_ref::<Guid>()
            .map(|guid| guid.0.as_u128() as i128 ^ i128::MIN)
    };
    let constant = || super::enumeration::Constant::of(value).map(|constant| constant.value.into());
    let version = || object.downcast_ref().map(crate::system::Version::magnitude);
    moment()
        .or_else(duration)
        .or_else(guid)
        .or_else(version)
        .or_else(constant)
}
