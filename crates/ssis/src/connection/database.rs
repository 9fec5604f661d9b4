//! OLE DB, ADO.NET, ODBC and Excel connections.

use std::borrow::Cow;

use bscript_model::Word;

use super::{Connection, Manager, Properties, text};
use crate::context::Context;
use crate::element::Element;
use crate::secret;
use crate::value::Value;
use crate::xml::Xml;

pub const OLE_DB: Manager = Manager {
    elements: &[Word::OleDbConnection, Word::Connection],
    creation_name: |_| "OLEDB".into(),
    write,
};
pub const ODBC: Manager = Manager {
    elements: &[Word::OdbcConnection],
    creation_name: |_| "ODBC".into(),
    write,
};
pub const EXCEL: Manager = Manager {
    elements: &[Word::ExcelConnection],
    creation_name: |_| "EXCEL".into(),
    write,
};
pub const ADO_NET: Manager = Manager {
    elements: &[Word::AdoNetConnection],
    creation_name: ado_net_name,
    write,
};

/// The providers of the .NET Framework: SSIS's short name, the invariant name, the type and its assembly.
const PROVIDERS: &[[&str; 4]] = &[
    [
        "SQL",
        "System.Data.SqlClient",
        "SqlConnection",
        "System.Data",
    ],
    [
        "OLEDB",
        "System.Data.OleDb",
        "OleDbConnection",
        "System.Data",
    ],
    ["ODBC", "System.Data.Odbc", "OdbcConnection", "System.Data"],
    [
        "ORACLE",
        "System.Data.OracleClient",
        "OracleConnection",
        "System.Data.OracleClient",
    ],
];

/// Any other provider is written as it is given, for SSIS to find.
fn ado_net_name(element: Element<'_>) -> Cow<'_, str> {
    let (provider, is_looked_up) = (
        element.text(Word::Provider).trim(),
        element.flag(Word::LookupProviderFactory),
    );
    let known = PROVIDERS.iter().find(|[short, invariant, class, _]| {
        is_looked_up
            && [short, invariant, &format!("{invariant}.{class}").as_str()]
                .iter()
                .any(|name| name.eq_ignore_ascii_case(provider))
    });
    match known {
        Some([_, namespace, class, assembly]) => {
            format!("ADO.NET:{namespace}.{class}, {assembly}, Version=4.0.0.0, Culture=neutral, PublicKeyToken=b77a5c561934e089").into()
        }
        None => format!("ADO.NET:{provider}").into(),
    }
}

fn write<'a>(cx: &Context<'a>, connection: &Connection<'a>, xml: &mut Xml) -> Properties {
    let string = secret::address(cx, connection.element, Word::ConnectionString);
    let is_retained = connection.element.flag(Word::RetainSameConnection)
        | connection
            .adjustment
            .is_some_and(|own| own.flag(Word::RetainSameConnection));
    xml.open("DTS:ConnectionManager")
        .attr_if(is_retained, "DTS:Retain", "True")
        .attr("DTS:ConnectionString", &string)
        .close();

    let part = |keys: &[&str]| {
        let pair = super::string::pairs(&string)
            .filter(|pair| pair.is_one_of(keys))
            .last();
        pair.and_then(|pair| text(pair.value))
    };
    vec![
        ("ConnectionString", text(&string)),
        ("InitialCatalog", part(&["Initial Catalog", "Database"])),
        ("Password", None),
        ("RetainSameConnection", Some(Value::Boolean(is_retained))),
        ("ServerName", part(&["Data Source", "Server"])),
        ("UserName", part(&["User ID", "UID"])),
    ]
}
