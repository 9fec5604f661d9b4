//! What a template's code can name without a qualifier.

use std::path::Path;

use bscript_runtime::{Arguments, Markup, Name, nodes};
use bscript_source::{Code, Fault, Severity};

use crate::notation::utf16;
use crate::prelude::*;
use crate::system::environment::written;
use crate::values::enumeration::Constant;
use crate::values::{Variable, show};

const NAMESPACE: &str = "Varigence.Flow.FlowFramework";

#[rustfmt::skip]
pub const TYPES: &[Type] = &[
    Type::new(NAMESPACE, "class Template", &[
        row("static AstRootNode RootNode;", |a| Ok(nodes::root(a.call))),
        row("static void Write(object value); static void Write(string format, params object[] args);", |a| write(a, "")),
        row("static void WriteLine(object value = null); static void WriteLine(string format, params object[] args);", |a| write(a, "\n")),
        row("static string CallBimlScript(string path, params object[] arguments); static string CallBimlScript(string path, out dynamic customOutput, params object[] arguments); static string CallBimlScriptWithOutput(string path, out dynamic customOutput, params object[] arguments);", |a| {
            call_template(a, |call, path, arguments| call.render(path, arguments))
        }),
        row("static string CallBimlScriptContent(string content, params object[] arguments); static string CallBimlScriptContentWithOutput(string content, out dynamic customOutput, params object[] arguments);", |a| {
            call_template(a, |call, content, arguments| call.render_text(content, arguments))
        }),
        row("static dynamic CustomOutput;", |a| Ok(handle(CustomOutput(a.call.output())))),
        row("static ValidationReporter ValidationReporter;", |_| Ok(stateless("ValidationReporter"))),
        row("static void Error(string message);", |a| message(a, Severity::Error)),
        row("static void Warning(string message);", |a| message(a, Severity::Warning)),
        row("static TemplateOutput GenerationEnvironment;", |_| Ok(stateless("TemplateOutput"))),
        row("static TemplateHost Host;", |_| Ok(stateless("TemplateHost"))),
        row("static bool IsBackgroundCompilation;", |_| ok(false)),
    ])
    .help("The members that every template has. `WriteLine` ends the line with LF."),
    Type::new(NAMESPACE, "class CustomOutput : IDictionary<string, object>", &[super::nodes::ENTRY])
        .help("What a callee fills and its caller reads. In Rhai it is `output`."),
    Type::new(NAMESPACE, "class TemplateOutput", &[
        row("string ToString();", |a| ok(a.call.written())),
        row("int Length;", |a| ok(utf16::length(&a.call.written()))),
        row("TemplateOutput Append(object value);", |a| write(a, "").and(a.chain())),
        row("TemplateOutput AppendLine(string value = null);", |a| write(a, "\n").and(a.chain())),
        row("TemplateOutput AppendFormat(string format, params object[] args);", |a| {
            let text = show::composite(a)?;
            a.call.write(&text).and(a.chain())
        }),
        row("TemplateOutput Clear();", |a| {
            a.call.clear_output();
            a.chain()
        }),
    ])
    .help("The text that the template has written so far."),
    Type::new(NAMESPACE, "class TemplateHost", &[
        row("string TemplateFile;", |a| ok(full_path(a.call, a.call.template_path()))),
        row("string ResolvePath(string path);", |a| ok(crate::io::full_path(a.call, &a.text(0)?))),
    ]),
    Type::new(NAMESPACE, "class ValidationReporter", &[row("void new();", |_| Ok(stateless("ValidationReporter"))), row(
        "void Report(Severity severity, string message, params object[] recommendationOrArgs); void Report(AstNode node, Severity severity, string message, params object[] recommendationOrArgs);",
        report,
    )])
    .help("The script goes on after a report, and an error then fails the run."),
    Type::enumeration(NAMESPACE, "enum Severity", "Debug Notification Message Alert Warning Error"),
];

fn stateless(type_name: &'static str) -> Value {
    Record::library(type_name, &[], [])
}

fn write(a: &mut Args, end: &str) -> Result {
    let text = written(a)?;
    a.call.write(&text)?;
    if !end.is_empty() {
        a.call.write(&handle(Markup::raw(end)))?;
    }
    ok(())
}

/// The path of a template's file, from the root if it is on a disk.
pub fn full_path(call: &Call, file: &Path) -> String {
    let on_disk = call.host().files().on_disk(file).ok();
    let absolute = on_disk.and_then(|path| std::path::absolute(path).ok());
    absolute.as_deref().unwrap_or(file).display().to_string()
}

fn call_template(a: &mut Args, render: fn(&mut Call, &str, Arguments) -> Result<Markup>) -> Result {
    let output = a.at(1).downcast::<Variable>();
    let is_rest = |list: &Rc<List>| {
        list.is_object_array() && list.element().is_some_and(|element| element == "Object")
    };
    let arguments = match a.from(1 + usize::from(output.is_some())) {
        [only] if let Some(all) = only.downcast().filter(is_rest) => all.to_vec(),
        arguments => arguments.to_vec(),
    };
    let template = a.text(0)?;
    let markup = render(a.call, &template, Arguments::Positional(arguments))?;
    if let Some((variable, map)) = output.zip(markup.output()) {
        *variable.0.borrow_mut() = handle(CustomOutput(map.into_shared()));
    }
    Ok(handle(markup))
}

fn message(a: &mut Args, severity: Severity) -> Result {
    let fault = Fault::new(Code::ScriptMessage, a.shown(0)?);
    a.call.report(severity, fault);
    ok(())
}

fn report(a: &mut Args) -> Result {
    let first = usize::from(Constant::of(a.at(0)).is_none());
    let severity = Constant::of(a.at(first)).ok_or_else(|| a.no_overload())?;
    let severity = match severity.name(false).as_str() {
        "Error" => Severity::Error,
        "Warning" | "Alert" => Severity::Warning,
        _ => Severity::Note,
    };
    // What follows the message fills its holes, if it has any, and is otherwise a recommendation.
    let (text, rest) = (a.shown(first + 1)?, a.from(first + 2));
    let mut fault = Fault::new(Code::ScriptMessage, text.as_str());
    if text.contains("{0") && !rest.is_empty() {
        let mut filled = show::Builder::default();
        filled.push_composite(a.call, &text, rest)?;
        fault.message = filled.ruler().text.into();
    } else {
        for recommendation in rest.iter().filter(|value| !value.is_unit()) {
            fault = fault.hint(show::text(a.call, recommendation)?);
        }
    }
    let mut diagnostic = fault.at(a.call.origin()).severity(severity);
    if let Some(node) = nodes::origin(a.at(0)) {
        diagnostic = diagnostic.label(node.span, "about this");
    }
    a.call.report_diagnostic(diagnostic);
    ok(())
}

/// A template's `output`, a shared map, as an object whose members are its keys.
struct CustomOutput(Value);

impl Object for CustomOutput {
    fn type_name(&self) -> &str {
        "CustomOutput"
    }

    fn get(&self, _: &mut Call, name: &Name) -> Result<Option<Value>> {
        let map = self.0.as_map_ref().ok();
        Ok(map.and_then(|map| map.get(name.as_str()).cloned()))
    }

    fn set(&self, _: &mut Call, name: &Name, value: Value) -> Result<bool> {
        let mut shared = self.0.clone();
        let map = shared.as_map_mut();
        Ok(map
            .map(|mut map| map.insert(name.as_str().into(), value))
            .is_ok())
    }

    fn index(&self, call: &mut Call, key: &Value) -> Result<Option<Value>> {
        call.index(&self.0, key).map(Some)
    }

    fn set_index(&self, call: &mut Call, key: &Value, value: &Value) -> Result<bool> {
        self.set(call, &Name::new(key.expect_text()?), value.clone())
    }

    fn member_names(&self) -> Vec<String> {
        let map = self.0.as_map_ref().into_iter();
        map.flat_map(|map| map.keys().map(ToString::to_string).collect::<Vec<_>>())
            .collect()
    }

    fn plain(&self) -> Option<Value> {
        Some(self.0.flatten_clone())
    }
}
