//! Parameters of packages, of projects, and of the connections in a project's manifest.

use bscript_model::Word;
use bscript_source::{Code, Fault};

use crate::element::Element;
use crate::id::Guid;
use crate::options::Options;
use crate::scope::Variable;
use crate::secret;
use crate::value::{Value, ValueType};
use crate::xml::Xml;

#[derive(Clone)]
pub struct Parameter {
    pub name: String,
    /// `None` for a connection's property.
    pub id: Option<Guid>,
    pub description: String,
    pub data_type: &'static ValueType,
    pub is_required: bool,
    pub is_sensitive: bool,
    pub is_in_dump: bool,
    pub value: Option<Value>,
}

impl Parameter {
    /// Reads a `Parameter` of the package or project whose id is `owner`.
    pub fn read(element: Element, owner: Guid, options: &Options) -> Option<Self> {
        let (name, text) = (element.name(), element.content());
        let type_name = element.text(Word::DataType);
        let Some(data_type) =
            ValueType::named(type_name).filter(|known| known.in_project.is_some())
        else {
            element.skip();
            element.report_at(
                Word::DataType,
                Fault::new(
                    Code::InvalidPackage,
                    format!("a parameter cannot be of type {type_name}"),
                ),
            );
            return None;
        };
        let is_sensitive = element.flag(Word::IsSensitive);
        let value = if is_sensitive {
            if !text.trim().is_empty() {
                let fault = Fault::new(
                    Code::SecretLeftOut,
                    format!("the value of the sensitive parameter `{name}` was left out"),
                );
                element.warn(fault.hint("on the server, set the parameter in the catalog, or bind it to an environment variable there"));
            }
            None
        } else {
            let is_declared_public = element.given(Word::IsSensitive).is_some();
            let text =
                secret::plain_text(options.keep_passwords || is_declared_public, element, text);
            data_type
                .parse(&text)
                .map_err(|fault| element.report(fault))
                .ok()
        };
        Some(Self {
            name: name.to_owned(),
            id: Some(element.guid_within(owner, "parameter", name)),
            description: element.description().unwrap_or_default().to_owned(),
            data_type,
            is_required: element.flag(Word::IsRequired),
            is_sensitive,
            is_in_dump: element.text(Word::IncludeInDebugDump) == "Include",
            value,
        })
    }

    /// A property of a connection, which the catalog lets an operator set.
    pub fn of_connection(connection: &str, property: &str, value: Option<Value>) -> Self {
        Self {
            name: format!("CM.{connection}.{property}"),
            id: None,
            description: String::new(),
            data_type: if let Some(Value::Boolean(_)) = value {
                ValueType::BOOLEAN
            } else {
                ValueType::STRING
            },
            is_required: false,
            is_sensitive: property.ends_with("Password"),
            is_in_dump: false,
            value,
        }
    }

    /// Whether the two mean the same to a package.
    pub fn is_like(&self, other: &Self) -> bool {
        (
            self.data_type.name,
            self.is_required,
            self.is_sensitive,
            &self.value,
        ) == (
            other.data_type.name,
            other.is_required,
            other.is_sensitive,
            &other.value,
        )
    }

    pub fn as_variable(&self, namespace: &str) -> Variable<'static> {
        Variable {
            qualified: format!("{namespace}::{}", self.name),
            id: self.id.unwrap_or(Guid::ROOT),
            data_type: self.data_type.name,
            value: self.value.as_ref().map(Value::in_expression),
        }
    }

    pub fn write_in_package(&self, xml: &mut Xml) {
        xml.open("DTS:PackageParameter")
            .attr("DTS:CreationName", "")
            .attr("DTS:DataType", self.data_type.in_package)
            .attr("DTS:Description", &self.description)
            .attr_opt("DTS:DTSID", self.id)
            .attr("DTS:ObjectName", &self.name)
            .attr_if(self.is_in_dump, "DTS:IncludeInDebugDump", "True")
            .attr("DTS:Required", if self.is_required { "True" } else { "0" })
            .attr(
                "DTS:Sensitive",
                if self.is_sensitive { "True" } else { "0" },
            );
        xml.open("DTS:Property")
            .attr("DTS:DataType", self.data_type.in_package)
            .attr("DTS:Name", "ParameterValue");
        self.value
            .clone()
            .unwrap_or_else(|| self.data_type.zero())
            .write_as(Value::in_package_parameter, xml);
        xml.close().close();
    }

    pub fn write_in_project(&self, xml: &mut Xml) {
        xml.open("SSIS:Parameter")
            .attr("SSIS:Name", &self.name)
            .open("SSIS:Properties");
        property(
            xml,
            "ID",
            self.id.map(|id| id.to_string()).unwrap_or_default(),
        );
        property(xml, "CreationName", "");
        property(xml, "Description", &self.description);
        property(xml, "IncludeInDebugDump", u8::from(self.is_in_dump));
        property(xml, "Required", u8::from(self.is_required));
        property(xml, "Sensitive", u8::from(self.is_sensitive));
        if let Some(value) = &self.value {
            property(xml, "Value", value.in_project());
        }
        property(
            xml,
            "DataType",
            self.data_type.in_project.unwrap_or_default(),
        );
        xml.close().close();
    }
}

/// A property in `Project.params` or a manifest.
pub fn property(xml: &mut Xml, name: &str, value: impl crate::xml::Value) {
    xml.open("SSIS:Property")
        .attr("SSIS:Name", name)
        .text(value)
        .close();
}
