//! Log providers, and the events that each executable sends to them.

use bscript_model::Word;
use bscript_source::{Code, Fault};

use crate::context::Context;
use crate::element::Element;
use crate::id::Guid;
use crate::secret;
use crate::setting::{self, Setting, coded};
use crate::xml::Xml;

const PROVIDERS: &[(Word, &str)] = &[
    (Word::SqlServerLogProvider, "Microsoft.LogProviderSQLServer"),
    (Word::TextLogProvider, "Microsoft.LogProviderTextFile"),
    (Word::XmlLogProvider, "Microsoft.LogProviderXMLFile"),
    (
        Word::WindowsEventLogProvider,
        "Microsoft.LogProviderEventLog",
    ),
    (
        Word::ProfilerLogProvider,
        "Microsoft.LogProviderSQLProfiler",
    ),
];

const MODE: &[Setting] = &[coded(
    Word::LoggingMode,
    "DTS:LoggingMode",
    &[("Inherit", "0"), ("Enabled", "1"), ("Disabled", "2")],
)];

const COLUMNS: [&str; 7] = [
    "Computer",
    "Operator",
    "SourceName",
    "SourceID",
    "ExecutionID",
    "MessageText",
    "DataBytes",
];

pub fn write_options<'a>(cx: &Context<'a>, owner: Element<'a>, xml: &mut Xml) {
    let events: Vec<_> = owner.items(Word::LogEvents).collect();
    xml.open("DTS:LoggingOptions")
        .attr_if(!events.is_empty(), "DTS:FilterKind", 0);
    setting::write(cx, owner, MODE, xml);
    if !events.is_empty() || owner.text(Word::LoggingMode) != "Inherit" {
        let names = events.iter().map(|event| event.text(Word::EventName));
        let filter: String = names
            .map(|name| format!(",{},{name}", name.encode_utf16().count()))
            .collect();
        let count = if events.is_empty() {
            String::new()
        } else {
            events.len().to_string()
        };
        xml.open("DTS:Property")
            .attr("DTS:DataType", 8)
            .attr("DTS:Name", "EventFilter")
            .text((count, filter))
            .close();
    }
    for event in events {
        let chosen: Vec<_> = event
            .items(Word::EventColumns)
            .map(|column| column.content().trim())
            .collect();
        xml.open("DTS:Property")
            .attr("DTS:EventName", event.text(Word::EventName))
            .attr("DTS:Name", "ColumnFilter");
        for column in COLUMNS {
            let is_logged =
                chosen.is_empty() || chosen.iter().any(|name| name.eq_ignore_ascii_case(column));
            xml.open("DTS:Property")
                .attr("DTS:Name", column)
                .text(if is_logged { -1 } else { 0 })
                .close();
        }
        if let Some(wrong) = chosen.iter().find(|name| {
            !COLUMNS
                .iter()
                .chain(&["None"])
                .any(|known| known.eq_ignore_ascii_case(name))
        }) {
            event.report(
                Fault::new(
                    Code::InvalidPackage,
                    format!("a log has no column `{wrong}`"),
                )
                .suggest(wrong, COLUMNS),
            );
        }
        xml.close();
    }
    xml.open("DTS:SelectedLogProviders");
    for provider in owner.items(Word::LogProviders) {
        cx.log_providers.borrow_mut().push(provider);
        xml.open("DTS:SelectedLogProvider")
            .attr("DTS:InstanceID", id(cx, provider))
            .close();
    }
    xml.close_or_omit().close_or_omit();
}

fn id(cx: &Context, provider: Element) -> Guid {
    cx.id_of(provider, "log provider", provider.name())
}

/// Writes the providers of all the package's executables. Several may declare the same one.
pub fn write_providers(cx: &Context, xml: &mut Xml) {
    let mut written = Vec::new();
    xml.open("DTS:LogProviders");
    for provider in cx.log_providers.take() {
        let known = PROVIDERS.iter().find(|(kind, _)| *kind == provider.kind());
        let creation_name =
            known.map_or_else(|| provider.text(Word::CreationName), |known| known.1);
        let connection = cx.connection(provider, Word::ConnectionName);
        let destination = connection.map_or_else(
            || {
                secret::setting(
                    cx,
                    provider,
                    "ConnectionString",
                    provider.text(Word::ConfigurationString),
                )
                .into_owned()
            },
            |connection| connection.name.into_owned(),
        );
        let this = (
            provider.name(),
            (creation_name, id(cx, provider), destination),
        );
        match written.iter().find(|(name, _)| *name == this.0) {
            Some(same) if *same == this => continue,
            Some(_) => provider.report(Fault::new(
                Code::InvalidPackage,
                format!(
                    "the package has a different log provider named `{}`",
                    this.0
                ),
            )),
            None => {}
        }
        xml.open("DTS:LogProvider")
            .attr_if(!this.1.2.is_empty(), "DTS:ConfigString", &this.1.2)
            .attr("DTS:CreationName", creation_name)
            .attr_opt("DTS:Description", provider.description())
            .attr("DTS:DTSID", this.1.1)
            .attr("DTS:ObjectName", provider.name());
        xml.open("DTS:ObjectData")
            .open("InnerObject")
            .close()
            .close()
            .close();
        written.push(this);
    }
    xml.close_or_omit();
}
