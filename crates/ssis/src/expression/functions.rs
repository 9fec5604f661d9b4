//! The functions of the expression language. `NULL(type)` is syntax.

use super::typing::Class::{self, Any, Date, Number, Text};
use crate::dataflow::Kind;

pub struct Function {
    pub name: &'static str,
    pub parameters: &'static [Class],
    pub result: Returns,
}

#[derive(Clone, Copy)]
pub enum Returns {
    Fixed(Kind),
    FirstArgument,
    EitherArgument,
}

const BOOLEAN: Returns = Returns::Fixed(Kind::Bool);
const INTEGER: Returns = Returns::Fixed(Kind::I4);
const REAL: Returns = Returns::Fixed(Kind::R8);
const STRING: Returns = Returns::Fixed(Kind::WStr);
const TIMESTAMP: Returns = Returns::Fixed(Kind::DbTimeStamp);
const FIRST: Returns = Returns::FirstArgument;

const fn function(name: &'static str, parameters: &'static [Class], result: Returns) -> Function {
    Function {
        name,
        parameters,
        result,
    }
}

pub static FUNCTIONS: &[Function] = &[
    function("ABS", &[Number], FIRST),
    function("CEILING", &[Number], FIRST),
    function("CODEPOINT", &[Text], INTEGER),
    function("DATEADD", &[Text, Number, Date], TIMESTAMP),
    function("DATEDIFF", &[Text, Date, Date], INTEGER),
    function("DATEPART", &[Text, Date], INTEGER),
    function("DAY", &[Date], INTEGER),
    function("EXP", &[Number], REAL),
    function("FINDSTRING", &[Text, Text, Number], INTEGER),
    function("FLOOR", &[Number], FIRST),
    function("GETDATE", &[], TIMESTAMP),
    function("GETUTCDATE", &[], TIMESTAMP),
    function("HEX", &[Number], STRING),
    function("ISNULL", &[Any], BOOLEAN),
    function("LEFT", &[Text, Number], STRING),
    function("LEN", &[Any], INTEGER),
    function("LN", &[Number], REAL),
    function("LOG", &[Number], REAL),
    function("LOWER", &[Text], FIRST),
    function("LTRIM", &[Text], FIRST),
    function("MONTH", &[Date], INTEGER),
    function("POWER", &[Number, Number], REAL),
    function("REPLACE", &[Text, Text, Text], STRING),
    function("REPLACENULL", &[Any, Any], Returns::EitherArgument),
    function("REPLICATE", &[Text, Number], STRING),
    function("REVERSE", &[Text], FIRST),
    function("RIGHT", &[Text, Number], STRING),
    function("ROUND", &[Number, Number], FIRST),
    function("RTRIM", &[Text], FIRST),
    function("SIGN", &[Number], INTEGER),
    function("SQRT", &[Number], REAL),
    function("SQUARE", &[Number], REAL),
    function("SUBSTRING", &[Text, Number, Number], STRING),
    function("TOKEN", &[Text, Text, Number], STRING),
    function("TOKENCOUNT", &[Text, Text], INTEGER),
    function("TRIM", &[Text], FIRST),
    function("UPPER", &[Text], FIRST),
    function("YEAR", &[Date], INTEGER),
];

/// Function names match in any letter case.
pub fn find(name: &str) -> Option<&'static Function> {
    FUNCTIONS
        .iter()
        .find(|function| function.name.eq_ignore_ascii_case(name))
}
