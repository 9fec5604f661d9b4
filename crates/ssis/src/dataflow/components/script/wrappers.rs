//! The two generated files of a script component, through which its code reaches rows, variables
//! and connections. The designer writes them afresh whenever the script is opened.

use crate::dataflow::Kind;
use crate::dataflow::builder::Builder;
use crate::dataflow::pipeline::{Output, OutputColumn};
use crate::script::{Item, Project};

const HEADER: &str =
    "// Generated from the component's inputs and outputs. The designer replaces this file.

using System;
using System.Data;
using Microsoft.SqlServer.Dts.Pipeline;
using Microsoft.SqlServer.Dts.Pipeline.Wrapper;
using Microsoft.SqlServer.Dts.Runtime.Wrapper;
";

pub fn write(builder: &Builder, project: &Project) -> Vec<Item> {
    let extension = project.language.extension;
    let texts = match extension {
        "cs" => {
            [buffers(builder), component(builder, project)].map(|code| format!("{HEADER}{code}"))
        }
        _ => [(); 2]
            .map(|()| "' The designer fills this file when the script is opened.\n".to_owned()),
    };
    let names = ["BufferWrapper", "ComponentWrapper"].map(|name| format!("{name}.{extension}"));
    names
        .into_iter()
        .zip(texts)
        .map(|(name, text)| Item::code(name, text))
        .collect()
}

/// The designer makes an identifier of a name by dropping all but its letters and digits.
fn identifier(name: &str) -> String {
    let kept: String = name
        .chars()
        .filter(|character| character.is_alphanumeric())
        .collect();
    if kept.starts_with(char::is_alphabetic) {
        kept
    } else {
        format!("_{kept}")
    }
}

fn literal(text: &str) -> String {
    format!("@\"{}\"", text.replace('"', "\"\""))
}

/// The .NET type of a column, and the end of the name of `PipelineBuffer`'s method that reads it.
fn accessor(kind: Kind) -> (&'static str, &'static str) {
    let same = |name| (name, name);
    match kind {
        Kind::Bool => same("Boolean"),
        Kind::I1 => same("SByte"),
        Kind::I2 => same("Int16"),
        Kind::I4 => same("Int32"),
        Kind::I8 => same("Int64"),
        Kind::Ui1 => same("Byte"),
        Kind::Ui2 => same("UInt16"),
        Kind::Ui4 => same("UInt32"),
        Kind::Ui8 => same("UInt64"),
        Kind::R4 => same("Single"),
        Kind::R8 => same("Double"),
        Kind::Cy | Kind::Decimal | Kind::Numeric => same("Decimal"),
        Kind::Date | Kind::FileTime | Kind::DbTimeStamp | Kind::DbTimeStamp2 => same("DateTime"),
        Kind::DbDate => ("DateTime", "Date"),
        Kind::DbTime | Kind::DbTime2 => ("TimeSpan", "Time"),
        Kind::DbTimeStampOffset => same("DateTimeOffset"),
        Kind::Guid => same("Guid"),
        Kind::Bytes => ("Byte[]", "Bytes"),
        Kind::Str | Kind::WStr => same("String"),
        Kind::Image | Kind::Text | Kind::NText => ("BlobColumn", ""),
    }
}

fn column(position: usize, column: &OutputColumn, is_read: bool, is_written: bool) -> String {
    let (name, kind) = (identifier(&column.name), column.data_type.kind);
    let (type_name, getter) = accessor(kind);
    let when = |is_wanted: bool, code: String| if is_wanted { code } else { String::new() };
    let value = if kind.is_long() {
        format!("get {{ return (BlobColumn)Buffer[BufferColumnIndexes[{position}]]; }} ")
    } else {
        when(
            is_read,
            format!("get {{ return Buffer.Get{getter}(BufferColumnIndexes[{position}]); }} "),
        ) + &when(is_written, format!("set {{ this[{position}] = value; }} "))
    };
    let null = when(is_read, format!("get {{ return IsNull({position}); }} "))
        + &when(
            is_written,
            format!(
                "set {{ if (value) SetNull({position}); else throw new InvalidOperationException(\"Assign a value instead.\"); }} "
            ),
        );
    format!(
        "    public {type_name} {name} {{ {value}}}\n    public bool {name}_IsNull {{ {null}}}\n"
    )
}

fn buffer(name: &str, members: &str) -> String {
    let name = identifier(name);
    format!(
        "
public class {name}Buffer : ScriptBuffer
{{
    public {name}Buffer(PipelineBuffer Buffer, int[] BufferColumnIndexes, OutputNameMap OutputMap)
        : base(Buffer, BufferColumnIndexes, OutputMap) {{ }}

{members}    new public bool EndOfRowset() {{ return base.EndOfRowset(); }}
}}
"
    )
}

fn outputs<'b, 'a>(
    builder: &'b Builder<'_, 'a>,
    are_synchronous: bool,
) -> impl Iterator<Item = &'b Output<'a>> {
    builder
        .outputs
        .iter()
        .filter(move |output| output.synchronous_input.is_some() == are_synchronous)
}

fn buffers(builder: &Builder) -> String {
    let mut code = String::new();
    for input in &builder.inputs {
        let read = input
            .columns
            .iter()
            .map(|used| (&builder.pipeline[used.source], true, used.is_written));
        let added = outputs(builder, true)
            .flat_map(|output| &output.columns)
            .map(|added| (added, false, true));
        let mut members: String = (read.chain(added).enumerate())
            .map(|(position, (declared, is_read, is_written))| {
                column(position, declared, is_read, is_written)
            })
            .collect();
        for output in outputs(builder, true).filter(|output| output.exclusion_group != 0) {
            members += &format!(
                "    public void DirectRowTo{}() {{ base.DirectRow({}); }}\n",
                identifier(&output.name),
                literal(&output.name)
            );
        }
        code += &buffer(
            &input.name,
            &(members + "    new public bool NextRow() { return base.NextRow(); }\n"),
        );
    }
    for output in outputs(builder, false) {
        let columns = output
            .columns
            .iter()
            .enumerate()
            .map(|(position, added)| column(position, added, false, true));
        let members = columns.collect::<String>()
            + "    new public void AddRow() { base.AddRow(); }\n"
            + "    new public void SetEndOfRowset() { base.SetEndOfRowset(); }\n";
        code += &buffer(&output.name, &members);
    }
    code
}

fn component(builder: &Builder, project: &Project) -> String {
    let mut members = String::new();
    let made: Vec<_> = outputs(builder, false)
        .map(|output| (identifier(&output.name), literal(&output.name)))
        .collect();
    let each_made = |line: &dyn Fn(&str, &str) -> String| {
        made.iter()
            .map(|(name, spelt)| line(name, spelt))
            .collect::<String>()
    };
    for input in &builder.inputs {
        let name = identifier(&input.name);
        let finish = if made.is_empty() {
            ""
        } else {
            "        if (Buffer.EndOfRowset) { FinishOutputs(); MarkOutputsFinished(); }\n"
        };
        members += &format!(
            "
    public override void ProcessInput(int InputID, string InputName, PipelineBuffer Buffer, OutputNameMap OutputMap)
    {{
        {name}_ProcessInput(new {name}Buffer(Buffer, GetColumnIndexes(InputID), OutputMap));
{finish}    }}

    public virtual void {name}_ProcessInput({name}Buffer Buffer) {{ while (Buffer.NextRow()) {name}_ProcessInputRow(Buffer); }}
    public virtual void {name}_ProcessInputRow({name}Buffer Row) {{ }}
"
        );
    }
    if !made.is_empty() {
        let fields = each_made(&|name, _| format!("    public {name}Buffer {name}Buffer;\n"));
        let open = each_made(&|name, spelt| {
            format!(
                "            if (OutputIDs[i] == GetOutputID(OutputMap, {spelt})) {name}Buffer = new {name}Buffer(Buffers[i], GetColumnIndexes(OutputIDs[i]), OutputMap);\n"
            )
        });
        let close = each_made(&|name, _| {
            format!(
                "        if ({name}Buffer != null) {{ {name}Buffer.SetEndOfRowset(); {name}Buffer = null; }}\n"
            )
        });
        let finish = if builder.inputs.is_empty() {
            "        FinishOutputs();\n        MarkOutputsFinished();\n"
        } else {
            ""
        };
        members += &format!(
            "
{fields}
    public override void PrimeOutput(int Outputs, int[] OutputIDs, PipelineBuffer[] Buffers, OutputNameMap OutputMap)
    {{
        for (int i = 0; i < Outputs; i++)
        {{
{open}        }}
        CreateNewOutputRows();
{finish}    }}

    public virtual void CreateNewOutputRows() {{ }}
    public virtual void FinishOutputs() {{ }}

    private void MarkOutputsFinished()
    {{
{close}    }}
"
        );
    }
    let connections = builder.connections.iter().map(|(name, _)| {
        let manager = format!(
            "ParentComponent.ComponentMetaData.RuntimeConnectionCollection[{}].ConnectionManager",
            literal(name)
        );
        format!(
            "    public IDTSConnectionManager100 {} {{ get {{ return {manager}; }} }}\n",
            identifier(name)
        )
    });
    let variables = variables(builder, "ReadOnly", &project.read_only)
        + &variables(builder, "ReadWrite", &project.read_write);
    format!(
        "
public class UserComponent : ScriptComponent
{{
    public Connections Connections;
    public Variables Variables;

    public UserComponent()
    {{
        Connections = new Connections(this);
        Variables = new Variables(this);
    }}
{members}}}
{}{}",
        collection("Connections", &connections.collect::<String>()),
        collection("Variables", &variables)
    )
}

fn variables(builder: &Builder, access: &str, list: &str) -> String {
    let members = list.split(',').filter_map(|qualified| {
        let (namespace, name) = qualified.split_once("::")?;
        let variable = builder.cx.find_variable(builder.element, Some(namespace), name)?;
        let type_name = Some(variable.data_type).filter(|name| !["", "Empty", "DBNull"].contains(name)).unwrap_or("Object");
        let slot = format!("ParentComponent.{access}Variables[{}]", literal(name));
        let setter = if access == "ReadWrite" { format!("set {{ {slot}.Value = value; }} ") } else { String::new() };
        let getter = format!("get {{ return ({type_name}){slot}.GetValueWithContext(ScriptComponent.EvaluatorContext); }}");
        Some(format!("    public {type_name} {} {{ {getter} {setter}}}\n", identifier(name)))
    });
    members.collect()
}

fn collection(name: &str, members: &str) -> String {
    format!(
        "
public class {name}
{{
    ScriptComponent ParentComponent;

    public {name}(ScriptComponent Component) {{ ParentComponent = Component; }}
{members}}}
"
    )
}
