//! Package configurations: settings that a package reads from outside when it starts.

use std::borrow::Cow;

use bscript_model::sql::literal;
use bscript_model::{NodeId, Word};
use bscript_source::{Code, Fault};

use crate::context::Context;
use crate::element::Element;
use crate::id::Guid;
use crate::secret;
use crate::xml::Xml;

/// An XML configuration file with the values that the Biml gives.
pub struct File {
    pub configuration: NodeId,
    pub name: String,
    pub text: String,
}

/// The numbers of `DTSConfigurationType`.
const PARENT_VARIABLE: u8 = 0;
const XML_FILE: u8 = 1;
const ENVIRONMENT_VARIABLE: u8 = 2;
const INDIRECT_XML_FILE: u8 = 5;
const SQL_SERVER: u8 = 7;
const INDIRECT_SQL_SERVER: u8 = 8;

pub fn write<'a>(cx: &Context<'a>, package: Element<'a>, xml: &mut Xml) -> Vec<File> {
    let mut files = Vec::new();
    xml.open("DTS:Configurations");
    for (variable, path) in cx.inherited.take() {
        let id = variable
            .guid(Word::InheritFromPackageParentConfigurationId)
            .unwrap_or_else(|| cx.id.derive("configuration", &path));
        let parent = variable.text(Word::InheritFromPackageParentConfigurationString);
        write_one(
            variable.name(),
            id,
            PARENT_VARIABLE,
            parent,
            Some(&path),
            xml,
        );
    }
    for configuration in package.items(Word::PackageConfigurations) {
        let name = configuration.name();
        let connection = cx.connection(configuration, Word::ConnectionName);
        let values: Vec<_> = configuration.items(Word::ConfigurationValues).collect();
        let invalid = |need: &str| {
            configuration.report(Fault::new(
                Code::InvalidPackage,
                format!("the configuration `{name}` needs {need}"),
            ))
        };
        let Some(input) = configuration.choice(Word::Input) else {
            invalid("an input, such as `ExternalFileInput` or `ExternalTableInput`");
            configuration.skip();
            continue;
        };
        let variable = || input.text(Word::EnvironmentVariable).to_owned();
        let (kind, string) = match input.kind() {
            Word::EnvironmentVariableInput => (ENVIRONMENT_VARIABLE, variable()),
            Word::IndirectFileInput => (INDIRECT_XML_FILE, variable()),
            Word::IndirectSqlServerInput => (INDIRECT_SQL_SERVER, variable()),
            Word::FileInput | Word::ExternalFileInput => {
                (XML_FILE, input.file_path().unwrap_or_default().to_owned())
            }
            _ => {
                let connection =
                    connection
                        .map(|connection| connection.name)
                        .unwrap_or_else(|| {
                            invalid("a `ConnectionName` for its table");
                            "".into()
                        });
                (
                    SQL_SERVER,
                    format!(
                        "\"{connection}\";\"{}\";\"{name}\";",
                        input.table_name().unwrap_or_default()
                    ),
                )
            }
        };
        let target = values
            .first()
            .filter(|_| kind == ENVIRONMENT_VARIABLE)
            .map(|value| value.text(Word::PropertyPath));
        match (kind, &values[..]) {
            // The environment gives the value.
            (ENVIRONMENT_VARIABLE, [only]) => only.skip(),
            (ENVIRONMENT_VARIABLE, _) => {
                invalid("exactly one `ConfigurationValue`, for the property that it sets")
            }
            (_, []) => {}
            (XML_FILE | INDIRECT_XML_FILE, _) => {
                let own_name = string
                    .rsplit(['\\', '/'])
                    .next()
                    .filter(|_| kind == XML_FILE);
                let name = own_name.map_or_else(|| format!("{name}.dtsConfig"), str::to_owned);
                files.push(File {
                    configuration: configuration.id(),
                    name,
                    text: xml_file(cx, &values),
                });
            }
            _ => files.push(File {
                configuration: configuration.id(),
                name: format!("{name}.dtsConfig.sql"),
                text: sql_file(cx, name, input, &values),
            }),
        }
        write_one(
            name,
            cx.id.derive("configuration", name),
            kind,
            &string,
            target,
            xml,
        );
    }
    xml.close_or_omit();
    files
}

fn write_one(name: &str, id: Guid, kind: u8, string: &str, target: Option<&str>, xml: &mut Xml) {
    xml.open("DTS:Configuration")
        .attr("DTS:ConfigurationString", string)
        .attr_if(kind != PARENT_VARIABLE, "DTS:ConfigurationType", kind)
        .attr_opt("DTS:ConfigurationVariable", target)
        .attr("DTS:CreationName", "")
        .attr("DTS:DTSID", id)
        .attr("DTS:ObjectName", name)
        .close();
}

fn value_of<'a>(cx: &Context, value: Element<'a>) -> Cow<'a, str> {
    // A path ends in `.Properties[Password]`, or for a variable in `[User::Password].Properties[Value]`.
    let path = value.text(Word::PropertyPath);
    let property = path
        .trim_end_matches(".Properties[Value]")
        .trim_end_matches(".Value")
        .trim_end_matches(']');
    secret::setting(cx, value, property, value.text(Word::Value))
}

fn xml_file(cx: &Context, values: &[Element]) -> String {
    let mut xml = Xml::document();
    xml.open("DTSConfiguration");
    for &value in values {
        xml.open("Configuration")
            .attr("ConfiguredType", "Property")
            .attr("Path", value.text(Word::PropertyPath))
            .attr("ValueType", value.text(Word::DataType));
        xml.leaf("ConfiguredValue", value_of(cx, value)).close();
    }
    xml.close();
    xml.finish()
}

/// A build changes no database, so the rows of a configuration table are left as a script to run.
fn sql_file(cx: &Context, filter: &str, input: Element, values: &[Element]) -> String {
    let table = input
        .table_name()
        .unwrap_or_else(|| "[dbo].[SSIS Configurations]".to_owned());

    let mut sql = "\u{feff}".to_owned();
    for &value in values {
        let (filter, path) = (literal(filter), literal(value.text(Word::PropertyPath)));
        sql += &format!(
            "IF NOT EXISTS (SELECT * FROM {table} WHERE ConfigurationFilter = {filter} AND PackagePath = {path})\n\
             INSERT INTO {table} (ConfigurationFilter, PackagePath, ConfiguredValueType, ConfiguredValue)\n\
             VALUES ({filter}, {path}, {}, {});\n",
            literal(value.text(Word::DataType)),
            literal(&value_of(cx, value)),
        );
    }
    sql
}
