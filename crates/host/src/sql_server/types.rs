//! SQL Server's types in Biml's terms.

use bscript_metadata::{Column, DataType};

/// Takes the sizes of `sys.columns`, where `length` counts bytes, and keeps those that the type has.
pub(super) fn complete(column: &mut Column) {
    let characters = column
        .length
        .map(|bytes| if bytes > 0 { bytes / 2 } else { bytes });
    let unlimited = Some(-1);
    (column.data_type, column.length) = match column.native_type.as_str() {
        "bit" => (DataType::Boolean, None),
        "tinyint" => (DataType::Byte, None),
        "smallint" => (DataType::Int16, None),
        "int" => (DataType::Int32, None),
        "bigint" => (DataType::Int64, None),
        "decimal" | "numeric" => (DataType::Decimal, None),
        "money" | "smallmoney" => (DataType::Currency, None),
        "real" => (DataType::Single, None),
        "float" => (DataType::Double, None),
        "char" => (DataType::AnsiStringFixedLength, column.length),
        "varchar" => (DataType::AnsiString, column.length),
        "text" => (DataType::AnsiString, unlimited),
        "nchar" => (DataType::StringFixedLength, characters),
        "nvarchar" | "sysname" => (DataType::String, characters),
        "ntext" => (DataType::String, unlimited),
        "xml" => (DataType::Xml, None),
        "binary" | "varbinary" | "timestamp" => (DataType::Binary, column.length),
        "image" => (DataType::Binary, unlimited),
        "date" => (DataType::Date, None),
        "time" => (DataType::Time, None),
        "datetime" | "smalldatetime" => (DataType::DateTime, None),
        "datetime2" => (DataType::DateTime2, None),
        "datetimeoffset" => (DataType::DateTimeOffset, None),
        "uniqueidentifier" => (DataType::Guid, None),
        _ => (DataType::Object, None),
    };
    let is = |types: &[DataType]| types.contains(&column.data_type);
    column.precision.take_if(|_| !is(&[DataType::Decimal]));
    column.scale.take_if(|_| {
        !is(&[
            DataType::Decimal,
            DataType::Time,
            DataType::DateTime2,
            DataType::DateTimeOffset,
        ])
    });
    column.code_page.take_if(|page| {
        *page == 0 || !is(&[DataType::AnsiString, DataType::AnsiStringFixedLength])
    });
}
