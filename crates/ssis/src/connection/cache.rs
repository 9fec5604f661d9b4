//! Cache connections, which hold rows for lookups.

use bscript_model::Word;

use super::{Connection, Manager, Properties, text};
use crate::context::Context;
use crate::dataflow::DataType;
use crate::element::Element;
use crate::xml::Xml;

pub const MANAGER: Manager = Manager {
    elements: &[Word::CacheConnection],
    creation_name: |_| "CACHE".into(),
    write,
};

fn write<'a>(_: &Context<'a>, connection: &Connection<'a>, xml: &mut Xml) -> Properties {
    let path = connection
        .element
        .reference(Word::PersistFileConnectionName)
        .map(|file| file.text(Word::FilePath));
    xml.open("DTS:ConnectionManager")
        .attr_if(path.is_some(), "DTS:UseFile", "True")
        .attr_opt("DTS:ConnectionString", path);
    let format = connection
        .element
        .reference(Word::RawFileFormatName)
        .inspect(|format| format.require_all_read());
    xml.open("DTS:CacheColumns");
    for column in format
        .into_iter()
        .flat_map(|format| format.items(Word::Columns))
    {
        write_column(connection, column, xml);
    }
    xml.close().close();
    vec![("ConnectionString", text(path.unwrap_or_default()))]
}

fn write_column(connection: &Connection, column: Element, xml: &mut Xml) {
    let Some(data_type) = DataType::of_column(column) else {
        return;
    };
    let index = column.number(Word::IndexPosition);
    xml.open("DTS:CacheColumn")
        .attr("DTS:DataType", data_type.kind.code())
        .attr_if(data_type.length != 0, "DTS:Length", data_type.length)
        .attr_if(
            data_type.precision != 0,
            "DTS:Precision",
            data_type.precision,
        )
        .attr_if(data_type.scale != 0, "DTS:Scale", data_type.scale)
        .attr_if(
            data_type.code_page != 0,
            "DTS:CodePage",
            data_type.code_page,
        )
        .attr_if(index != 0, "DTS:IndexPosition", index)
        .attr("DTS:ObjectName", column.name())
        .attr(
            "DTS:DTSID",
            column.guid_within(connection.id, "column", column.name()),
        )
        .attr("DTS:CreationName", "")
        .close();
}
