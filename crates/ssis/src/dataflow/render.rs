//! Writes a pipeline as XML, with elements in the order that Biml gives them.

use rustc_hash::FxHashSet;

use super::DataType;
use super::pipeline::{ColumnId, Component, ExternalColumn, Handling, Input, Output, Pipeline};
use super::property::{Property, Value};
use crate::xml::{self, Escaped, Xml};

const TYPE_ATTRIBUTES: [&str; 5] = ["dataType", "length", "precision", "scale", "codePage"];
const CACHED_TYPE_ATTRIBUTES: [&str; 5] = [
    "cachedDataType",
    "cachedLength",
    "cachedPrecision",
    "cachedScale",
    "cachedCodepage",
];

impl Pipeline<'_> {
    pub fn lineage_id(&self, id: ColumnId) -> String {
        let component = &self.components[id.output.component].name;
        let (output, column) = (&self[id.output].name, &self[id].name);
        format!(
            "{}\\{component}.Outputs[{output}].Columns[{column}]",
            self.ref_id
        )
    }

    pub fn write(&self, xml: &mut Xml) {
        let ids = self.components.iter().map(|component| {
            let own = Escaped::new((&self.ref_id, "\\", &component.name));
            let port = |kind, name| Escaped::new((&own, kind, name, "]"));
            RefIds {
                inputs: component
                    .inputs
                    .iter()
                    .map(|input| port(".Inputs[", &input.name))
                    .collect(),
                outputs: component
                    .outputs
                    .iter()
                    .map(|output| port(".Outputs[", &output.name))
                    .collect(),
                own,
            }
        });
        let ids: Vec<_> = ids.collect();
        xml.open("components");
        for (component, own) in self.components.iter().zip(&ids) {
            Writer {
                pipeline: self,
                all: &ids,
                component,
                ids: own,
            }
            .component(xml);
        }
        xml.close_or_omit().open("paths");
        self.write_paths(&ids, xml);
        xml.close_or_omit();
    }

    fn write_paths(&self, ids: &[RefIds], xml: &mut Xml) {
        let mut names = FxHashSet::default();
        let inputs = self
            .components
            .iter()
            .zip(ids)
            .flat_map(|(component, ids)| component.inputs.iter().zip(&ids.inputs));
        for (number, (input, end)) in inputs.enumerate() {
            let Some(path) = &input.path else { continue };
            let namesake = if names.insert(&path.name) {
                String::new()
            } else {
                number.to_string()
            };
            xml.open("path")
                .attr(
                    "refId",
                    (&self.ref_id, ".Paths[", &path.name, namesake, "]"),
                )
                .attr("name", &path.name)
                .attr(
                    "startId",
                    &ids[path.from.component].outputs[path.from.index],
                )
                .attr("endId", end)
                .close();
        }
    }
}

/// Most of a package's bytes are these, so each is escaped once.
struct RefIds {
    own: Escaped,
    inputs: Vec<Escaped>,
    outputs: Vec<Escaped>,
}

struct Writer<'w, 'a> {
    pipeline: &'w Pipeline<'a>,
    all: &'w [RefIds],
    component: &'w Component<'a>,
    ids: &'w RefIds,
}

impl Writer<'_, '_> {
    fn lineage_id(&self, id: ColumnId) -> impl xml::Value {
        let output = &self.all[id.output.component].outputs[id.output.index];
        (output, ".Columns[", &self.pipeline[id].name, "]")
    }

    fn input_column_id(&self, input: usize, index: usize) -> impl xml::Value {
        let column = &self.component.inputs[input].columns[index];
        let name = if column.alias.is_empty() {
            &*self.pipeline[column.source].name
        } else {
            column.alias
        };
        let namesake = if column.is_hidden {
            (index + 1).to_string()
        } else {
            String::new()
        };
        (&self.ids.inputs[input], ".Columns[", name, namesake, "]")
    }

    fn component(&self, xml: &mut Xml) {
        let component = self.component;
        xml.open("component")
            .attr("refId", &self.ids.own)
            .attr("name", &component.name)
            .attr("componentClassID", &component.class_id)
            .attr_opt("contactInfo", given(&component.contact_info))
            .attr_opt("description", given(component.description))
            .attr_opt("localeId", component.locale)
            .attr_if(
                component.pipeline_version != 0,
                "pipelineVersion",
                component.pipeline_version,
            )
            .attr_if(component.uses_dispositions, "usesDispositions", true)
            .attr_if(
                component.skips_validation,
                "validateExternalMetadata",
                "False",
            )
            .attr_if(component.version != 0, "version", component.version);
        xml.open("connections");
        for (name, connection) in &component.connections {
            xml.open("connection")
                .attr("refId", (&self.ids.own, ".Connections[", name, "]"))
                .attr("name", name)
                .attr("connectionManagerID", connection.manager_id())
                .attr("connectionManagerRefId", &connection.ref_id)
                .close();
        }
        xml.close_or_omit().open("inputs");
        for (index, input) in component.inputs.iter().enumerate() {
            self.input(index, input, xml);
        }
        xml.close_or_omit().open("outputs");
        for (output, id) in component.outputs.iter().zip(&self.ids.outputs) {
            self.output(output, id, xml);
        }
        xml.close_or_omit();
        self.properties(&component.properties, xml);
        xml.close();
    }

    fn input(&self, number: usize, input: &Input, xml: &mut Xml) {
        let id = &self.ids.inputs[number];
        xml.open("input")
            .attr("refId", id)
            .attr("name", &input.name)
            .attr_opt("description", given(input.description))
            .attr_if(input.path.is_none(), "dangling", true)
            .attr_if(input.has_side_effects, "hasSideEffects", true);
        handling(input.handling, xml);
        self.external_columns(&input.external_columns, id, xml);
        xml.open("inputColumns");
        for (index, column) in input.columns.iter().enumerate() {
            let source = &self.pipeline[column.source];
            let external = column
                .external
                .map(|position| external_id(id, &input.external_columns[position]));
            xml.open("inputColumn")
                .attr("refId", self.input_column_id(number, index))
                .attr_opt("name", given(column.alias))
                .attr_opt("description", given(column.description))
                .attr("cachedName", &source.name);
            data_type(source.data_type, CACHED_TYPE_ATTRIBUTES, xml);
            xml.attr_if(
                source.sort_key != 0,
                "cachedSortKeyPosition",
                source.sort_key,
            )
            .attr_if(
                source.comparison_flags != 0,
                "cachedComparisonFlags",
                source.comparison_flags,
            )
            .attr("lineageId", self.lineage_id(column.source))
            .attr_opt("externalMetadataColumnId", external)
            .attr_if(column.is_written, "usageType", "readWrite");
            handling(column.handling, xml);
            self.properties(&column.properties, xml);
            xml.close();
        }
        xml.close_or_omit();
        self.properties(&input.properties, xml);
        xml.close();
    }

    fn output(&self, output: &Output, id: &Escaped, xml: &mut Xml) {
        xml.open("output")
            .attr("refId", id)
            .attr("name", &output.name)
            .attr_opt("description", given(output.description))
            .attr_if(output.is_spare, "dangling", true)
            .attr_if(
                output.is_deleted_with_path,
                "deleteOutputOnPathDetached",
                true,
            )
            .attr_if(
                output.exclusion_group != 0,
                "exclusionGroup",
                output.exclusion_group,
            )
            .attr_if(output.has_side_effects, "hasSideEffects", true)
            .attr_if(output.is_error, "isErrorOut", true)
            .attr_if(output.is_sorted, "isSorted", true)
            .attr_opt(
                "synchronousInputId",
                output
                    .synchronous_input
                    .map(|input| &self.ids.inputs[input]),
            );
        handling(output.handling, xml);
        self.external_columns(&output.external_columns, id, xml);
        xml.open("outputColumns");
        for column in &output.columns {
            let own = (id, ".Columns[", &column.name, "]");
            let external = column.external.map(|(owner, position)| {
                external_id(
                    &self.ids.outputs[owner],
                    &self.component.outputs[owner].external_columns[position],
                )
            });
            xml.open("outputColumn")
                .attr("refId", own)
                .attr("name", &column.name)
                .attr_opt("description", given(column.description));
            data_type(column.data_type, TYPE_ATTRIBUTES, xml);
            xml.attr_if(column.sort_key != 0, "sortKeyPosition", column.sort_key)
                .attr_if(
                    column.comparison_flags != 0,
                    "comparisonFlags",
                    column.comparison_flags,
                )
                .attr_if(
                    column.special_flags != 0,
                    "specialFlags",
                    column.special_flags,
                )
                .attr("lineageId", own)
                .attr_opt("externalMetadataColumnId", external);
            handling(column.handling, xml);
            self.properties(&column.properties, xml);
            xml.close();
        }
        xml.close_or_omit();
        self.properties(&output.properties, xml);
        xml.close();
    }

    fn external_columns(&self, columns: &[ExternalColumn], owner: &Escaped, xml: &mut Xml) {
        xml.open("externalMetadataColumns")
            .attr_if(!columns.is_empty(), "isUsed", "True");
        for column in columns {
            xml.open("externalMetadataColumn")
                .attr("refId", external_id(owner, column))
                .attr("name", &column.name);
            data_type(column.data_type, TYPE_ATTRIBUTES, xml);
            self.properties(&column.properties, xml);
            xml.close();
        }
        xml.close();
    }

    fn properties(&self, properties: &[Property], xml: &mut Xml) {
        if properties.is_empty() {
            return;
        }
        xml.open("properties");
        for property in properties {
            xml.open("property")
                .attr("name", property.name)
                .attr_opt("description", given(property.description))
                .attr_if(property.takes_expression, "expressionType", "Notify")
                .attr_opt("state", given(property.state))
                .attr_opt("typeConverter", given(property.type_converter))
                .attr_opt("UITypeEditor", given(property.editor));
            self.value(property, xml);
            xml.close();
        }
        xml.close();
    }

    fn value(&self, property: &Property, xml: &mut Xml) {
        fn typed<'x>(xml: &'x mut Xml, type_name: &str, has_ids: bool) -> &'x mut Xml {
            xml.attr("dataType", ("System.", type_name))
                .attr_if(has_ids, "containsID", true)
        }
        fn content<'x>(xml: &'x mut Xml, property: &Property, text: &str) -> &'x mut Xml {
            if property.state == "cdata" {
                xml.cdata(text)
            } else {
                xml.text(text)
            }
        }
        match &property.value {
            Value::Null => typed(xml, "Null", false),
            Value::Boolean(value) => typed(xml, "Boolean", false).text(value),
            Value::Integer(value) => typed(xml, "Int32", false).text(value),
            Value::Text(text) => typed(xml, "String", false).text(text),
            Value::Typed {
                type_name,
                text,
                has_ids,
            } => content(typed(xml, type_name, *has_ids), property, text),
            Value::Column(id) => typed(xml, "Int32", true).text(("#{", self.lineage_id(*id), "}")),
            Value::InputColumn { input, index } => {
                typed(xml, "Int32", true).text(("#{", self.input_column_id(*input, *index), "}"))
            }
            Value::NoColumn => {
                typed(xml, "Int32", true).text(("#{", &self.pipeline.ref_id, "\\0:invalid}"))
            }
            Value::Array { type_name, items } => {
                typed(xml, type_name, false).attr("isArray", true);
                xml.open("arrayElements")
                    .attr("arrayElementCount", items.len());
                for item in items {
                    content(
                        typed(xml.open("arrayElement"), type_name, false),
                        property,
                        item,
                    )
                    .close();
                }
                xml.close()
            }
        };
    }
}

fn given(text: &str) -> Option<&str> {
    (!text.is_empty()).then_some(text)
}

fn external_id(owner: &Escaped, column: &ExternalColumn) -> impl xml::Value {
    (owner, ".ExternalColumns[", &column.name, "]")
}

fn data_type(
    data_type: DataType,
    [kind, length, precision, scale, code_page]: [&str; 5],
    xml: &mut Xml,
) {
    xml.attr(kind, data_type.kind.name())
        .attr_if(data_type.length != 0, length, data_type.length)
        .attr_if(data_type.precision != 0, precision, data_type.precision)
        .attr_if(data_type.scale != 0, scale, data_type.scale)
        .attr_if(data_type.code_page != 0, code_page, data_type.code_page);
}

fn handling(handling: Handling, xml: &mut Xml) {
    let used = |disposition| given(disposition).filter(|&disposition| disposition != "NotUsed");
    xml.attr_opt("errorOrTruncationOperation", given(handling.operation))
        .attr_opt("errorRowDisposition", used(handling.error))
        .attr_opt("truncationRowDisposition", used(handling.truncation));
}
