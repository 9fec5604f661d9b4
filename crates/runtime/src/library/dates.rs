//! Dates, which scripts hold as ISO text so that they print, compare and sort as they are.

use bscript_source::{Code, Fault};
use jiff::civil::DateTime;
use jiff::fmt::strtime;
use uuid::Uuid;

use crate::{Error, Function, Result, Value, ValueExt};

const MOMENT: &str = "%Y-%m-%dT%H:%M:%S";
const DAY: &str = "%Y-%m-%d";

pub const FUNCTIONS: &[Function] = &[
    Function::new(
        &["now"],
        "",
        "The local time, as `2027-01-31T08:30:00`. `SOURCE_DATE_EPOCH` pins it.",
        |call, _| format(call.session().now().datetime(), MOMENT),
    ),
    Function::new(
        &["today"],
        "",
        "The local date, as `2027-01-31`.",
        |call, _| format(call.session().now().datetime(), DAY),
    ),
    Function::new(
        &["format_date"],
        "date, format",
        "The date in a `strftime` format, such as `%Y%m%d`.",
        |_, given| format(date(&given[0])?, &given[1].expect_text()?),
    ),
    Function::new(
        &["parse_date"],
        "text, format",
        "The ISO form of a date written in a `strftime` format.",
        |_, given| {
            let text = given[0].expect_text()?;
            let parts = strtime::parse(given[1].expect_text()?.as_str(), text.as_str())
                .map_err(|error| not_a_date(&text, error))?;
            format(
                parts
                    .to_datetime()
                    .map_err(|error| not_a_date(&text, error))?,
                if parts.hour().is_some() { MOMENT } else { DAY },
            )
        },
    ),
    Function::new(
        &["add_days"],
        "date, days",
        "The date so many days later.",
        |_, given| shifted(given, jiff::Span::try_days),
    ),
    Function::new(
        &["add_months"],
        "date, months",
        "The date so many months later, kept within its month.",
        |_, given| shifted(given, jiff::Span::try_months),
    ),
    Function::new(
        &["days_between"],
        "from, to",
        "The number of days from one date to another.",
        |_, given| {
            Ok(Value::from_int(
                (date(&given[1])?.date() - date(&given[0])?.date())
                    .get_days()
                    .into(),
            ))
        },
    ),
    Function::new(
        &["new_guid"],
        "",
        "A random GUID. `SOURCE_DATE_EPOCH` pins the series.",
        |call, _| Ok(call.session().new_guid().to_string().into()),
    ),
    Function::new(
        &["guid_from"],
        "text",
        "A GUID that is the same whenever the text is.",
        |_, given| {
            Ok(
                Uuid::new_v5(&Uuid::NAMESPACE_OID, given[0].to_text()?.as_bytes())
                    .to_string()
                    .into(),
            )
        },
    ),
];

fn date(value: &Value) -> Result<DateTime> {
    let text = value.expect_text()?;
    text.trim_end_matches('Z')
        .parse()
        .map_err(|error| not_a_date(&text, error))
}

fn not_a_date(text: &str, error: jiff::Error) -> Error {
    let fault = Fault::new(
        Code::BadArgument,
        format!("\"{text}\" is not a date: {error}"),
    );
    fault
        .hint("dates are ISO text, such as `2027-01-31`; `parse_date` reads other forms")
        .into()
}

fn format(moment: DateTime, format: &str) -> Result {
    let bad_format = |error| {
        Error::new(
            Code::BadArgument,
            format!("`{format}` is not a date format: {error}"),
        )
    };
    strtime::format(format, moment)
        .map(Value::from)
        .map_err(bad_format)
}

fn shifted(
    given: &[Value],
    with: fn(jiff::Span, i64) -> std::result::Result<jiff::Span, jiff::Error>,
) -> Result {
    let (start, amount) = (date(&given[0])?, given[1].expect_int()?);
    let moved = with(jiff::Span::new(), amount).and_then(|span| start.checked_add(span));
    let has_time = given[0].expect_text()?.contains(':');
    format(
        moved.map_err(|error| Error::new(Code::Arithmetic, error.to_string()))?,
        if has_time { MOMENT } else { DAY },
    )
}
