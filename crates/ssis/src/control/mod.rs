//! The control flow: what packages, containers, tasks and event handlers have in common.

pub mod annotation;
mod event;
pub mod formula;
pub mod logging;
pub mod precedence;
pub mod property;
mod variable;

use bscript_model::Word;
use bscript_source::{Code, Fault};
use rustc_hash::FxHashSet;

use crate::context::Context;
use crate::element::Element;
use crate::setting::{self, Setting, coded, flag, number};
use crate::task::{self, Body};
use crate::value::{Value, ValueType};
use crate::xml::Xml;

/// A package, container, task or event handler, and its path in the package.
#[derive(Clone, Copy)]
pub struct Executable<'a, 'r> {
    pub element: Element<'a>,
    pub ref_id: &'r str,
}

const SETTINGS: &[Setting] = &[
    flag(Word::DelayValidation, "DTS:DelayValidation"),
    flag(Word::Disabled, "DTS:Disabled"),
    flag(Word::DisableEventHandlers, "DTS:DisableEventHandlers"),
    flag(Word::FailPackageOnFailure, "DTS:FailPackageOnFailure"),
    flag(Word::FailParentOnFailure, "DTS:FailParentOnFailure"),
    flag(Word::ForceExecutionValue, "DTS:ForceExecValue"),
    number(Word::MaxErrorCount, "DTS:MaxErrorCount").unless("1"),
    coded(
        Word::ForceExecutionResult,
        "DTS:ForceExecutionResult",
        &[
            ("None", "-1"),
            ("Success", "0"),
            ("Failure", "1"),
            ("Completion", "2"),
        ],
    ),
    coded(
        Word::TransactionMode,
        "DTS:TransactionOption",
        &[("Join", "1"), ("NoTransaction", "0"), ("StartOrJoin", "2")],
    ),
    coded(
        Word::IsolationLevel,
        "DTS:ISOLevel",
        // The numbers of System.Data.IsolationLevel.
        &[
            ("Serializable", "1048576"),
            ("Unspecified", "-1"),
            ("Chaos", "16"),
            ("ReadUncommitted", "256"),
            ("ReadCommitted", "4096"),
            ("RepeatableRead", "65536"),
            ("Snapshot", "16777216"),
        ],
    ),
];

/// The name as SSIS allows it.
pub fn safe_name(name: &str) -> String {
    bscript_model::ssis_safe(name.trim())
}

/// Writes the attributes that every executable has. `locale` stands unless the element has a `Language`.
pub fn write_attributes<'a>(
    cx: &Context<'a>,
    this: Executable<'a, '_>,
    creation_name: &str,
    locale: i64,
    xml: &mut Xml,
) {
    let element = this.element;
    xml.attr("DTS:refId", this.ref_id)
        .attr("DTS:CreationName", creation_name)
        .attr_opt("DTS:Description", element.description())
        .attr("DTS:DTSID", cx.id_of(element, "executable", this.ref_id))
        .attr(
            "DTS:LocaleID",
            element.locale(Word::Language).map_or(locale, i64::from),
        );
    setting::write(cx, element, SETTINGS, xml);
    xml.attr_opt(
        "DTS:ExecValueType",
        forced_value(element).map(|(data_type, _)| data_type.in_package),
    );
}

/// The two attributes mean nothing unless `ForceExecutionValue` is set, and SSIS assumes a whole 0.
fn forced_value(element: Element<'_>) -> Option<(&'static ValueType, &str)> {
    let (data_type, text) = (
        element.text(Word::ForcedExecutionValueDataType),
        element.text(Word::ForcedExecutionValue),
    );
    ValueType::named(data_type)
        .filter(|_| element.flag(Word::ForceExecutionValue) && (data_type, text) != ("Int32", "0"))
        .map(|data_type| (data_type, text))
}

/// Writes the children that every executable has, around what is particular to its kind.
pub fn write_content<'a>(cx: &Context<'a>, this: Executable<'a, '_>, body: &Body, xml: &mut Xml) {
    let element = this.element;
    if let Some((data_type, text)) = forced_value(element) {
        xml.open("DTS:Property")
            .attr("DTS:DataType", data_type.in_package)
            .attr("DTS:Name", "ForcedExecValue");
        match data_type.parse(text) {
            Ok(value) => value.write_as(Value::in_variable, xml),
            Err(fault) => element.report_at(Word::ForcedExecutionValue, fault),
        }
        xml.close();
    }
    annotation::collect(cx, this);
    let variables = variable::declare(cx, this);
    let mut properties = property::read(cx, element, element.name());
    if let Body::ForEach(enumerator) = body {
        enumerator.write(cx, this, &mut properties, xml);
    }
    variable::write(cx, this, &variables, xml);
    logging::write_options(cx, element, xml);
    property::write(&properties, xml);

    if let Body::Tasks | Body::ForEach(_) = body {
        write_tasks(cx, this, xml);
        task::for_each::write_mappings(cx, this, xml);
    }
    event::write(cx, this, xml);
    xml.open("DTS:ObjectData");
    match body {
        Body::Data(write) => write(cx, element, xml),
        Body::Pipeline => crate::dataflow::write(cx, xml, element, this.ref_id),
        Body::Tasks | Body::ForEach(_) => {}
    }
    xml.close_or_omit();
}

fn write_tasks<'a>(cx: &Context<'a>, container: Executable<'a, '_>, xml: &mut Xml) {
    let mut names = FxHashSet::default();
    xml.open("DTS:Executables");
    for element in container.element.items(Word::Tasks) {
        let name = safe_name(element.name());
        if name.is_empty() || !names.insert(name.clone()) {
            let reason = if name.is_empty() {
                "a task needs a name".to_owned()
            } else {
                format!("two tasks of this container are both named `{name}` in SSIS")
            };
            let fault = Fault::new(Code::InvalidPackage, reason);
            element.report_at(
                Word::Name,
                fault.hint("SSIS allows none of `/ \\ : [ ] . =` in a name, so each becomes `_`"),
            );
        }
        let Some(task) = task::named(element.kind()) else {
            element.refuse();
            continue;
        };
        let ref_id = format!("{}\\{name}", container.ref_id);
        let this = Executable {
            element,
            ref_id: &ref_id,
        };
        let creation_name = task
            .creation_name
            .unwrap_or_else(|| element.text(Word::CreationName));
        write_attributes(cx, this, creation_name, -1, xml.open("DTS:Executable"));
        xml.attr("DTS:ExecutableType", creation_name)
            .attr("DTS:ObjectName", name);
        (task.attributes)(cx, element, xml);
        write_content(cx, this, &task.body, xml);
        xml.close();
    }
    xml.close_or_omit();
    precedence::write(cx, container, xml);
}
