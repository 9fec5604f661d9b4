//! A `.dtsx` file.

use bscript_model::Word;
use bscript_source::{Code, Fault};

use crate::configuration;
use crate::context::Context;
use crate::control::{self, Executable, annotation, logging};
use crate::element::Element;
use crate::id::Guid;
use crate::parameter::Parameter;
use crate::project::Protection;
use crate::setting::{self, Setting, coded, flag, number, text};
use crate::task::Body;
use crate::xml::Xml;

pub const NAMESPACE: &str = "www.microsoft.com/SqlServer/Dts";
/// English (United States). Biml takes the locale of the machine that builds.
pub const DEFAULT_LOCALE: i64 = 1033;
pub const FORMAT_VERSION: u8 = 8;

/// Enough for a package that loads a table of some dozen columns.
const USUAL_BYTES: usize = 64 << 10;

const SETTINGS: &[Setting] = &[
    number(Word::VersionMajor, "DTS:VersionMajor").always(),
    number(Word::VersionMinor, "DTS:VersionMinor"),
    number(Word::VersionBuild, "DTS:VersionBuild").always(),
    text(Word::SsisVersionComments, "DTS:VersionComments"),
    text(Word::CreationDate, "DTS:CreationDate"),
    text(Word::CreatorName, "DTS:CreatorName"),
    text(Word::CreatorComputerName, "DTS:CreatorComputerName"),
    number(
        Word::MaxConcurrentExecutables,
        "DTS:MaxConcurrentExecutables",
    )
    .unless("-1"),
    flag(Word::SaveCheckpoints, "DTS:SaveCheckpoints"),
    text(Word::CheckpointFileName, "DTS:CheckpointFileName"),
    coded(
        Word::CheckpointUsage,
        "DTS:CheckpointUsage",
        &[("Never", "0"), ("IfExists", "1"), ("Always", "2")],
    ),
    flag(
        Word::SuppressConfigurationWarnings,
        "DTS:SuppressConfigurationWarnings",
    ),
    coded(
        Word::PriorityClass,
        "DTS:PackagePriorityClass",
        &[
            ("Default", "0"),
            ("AboveNormal", "1"),
            ("Normal", "2"),
            ("BelowNormal", "3"),
            ("Idle", "4"),
        ],
    ),
    coded(
        Word::SsisPackageType,
        "DTS:PackageType",
        &[
            ("Default", "0"),
            ("DTSWizard", "1"),
            ("DTSDesigner", "2"),
            ("SQLReplication", "3"),
            ("Unknown", "4"),
            ("DTSDesigner100", "5"),
            ("SQLDBMaint", "6"),
        ],
    ),
];

/// What a project's manifest repeats of a package.
pub struct Summary {
    pub name: String,
    pub id: Guid,
    pub version_id: Guid,
    /// Major, minor and build.
    pub version: [i64; 3],
    pub comments: String,
    pub description: String,
    pub protection: Protection,
    /// Its own, then those of its connections.
    pub parameters: Vec<Parameter>,
}

pub struct Package {
    pub text: String,
    pub summary: Summary,
    /// Files to write beside it.
    pub companions: Vec<configuration::File>,
}

pub fn write<'a>(cx: &Context<'a>, package: Element<'a>) -> Package {
    package.require_all_read();
    // A label for people, which BimlStudio also uses as a folder.
    package.ignore(Word::Type);
    // The home has decided where the file goes.
    package.ignore(Word::PackageSubpath);
    let this = Executable {
        element: package,
        ref_id: "Package",
    };
    let mut summary = summarize(cx, package);
    cx.list_connections(package);

    // The tasks come last, but decide which connections, configurations and log providers come first.
    let mut body = Xml::with_capacity(1, USUAL_BYTES);
    body.open("DTS:PackageParameters");
    summary
        .parameters
        .iter()
        .for_each(|parameter| parameter.write_in_package(&mut body));
    body.close_or_omit();
    control::write_content(cx, this, &Body::Tasks, &mut body);
    annotation::write(cx, &mut body);
    let mut configurations = Xml::fragment(1);
    let companions = configuration::write(cx, package, &mut configurations);
    let is_configured =
        !package.flag(Word::DisablePackageConfigurations) && !configurations.is_empty();
    logging::write_providers(cx, &mut configurations);

    let mut xml = Xml::document();
    xml.open("DTS:Executable").attr("xmlns:DTS", NAMESPACE);
    control::write_attributes(cx, this, "Microsoft.Package", DEFAULT_LOCALE, &mut xml);
    xml.attr("DTS:ExecutableType", "Microsoft.Package")
        .attr("DTS:ObjectName", &summary.name)
        .attr("DTS:LastModifiedProductVersion", "")
        .attr("DTS:ProtectionLevel", summary.protection.code)
        .attr("DTS:VersionGUID", summary.version_id)
        .attr_if(is_configured, "DTS:EnableConfig", "True");
    setting::write(cx, package, SETTINGS, &mut xml);
    xml.open("DTS:Property")
        .attr("DTS:Name", "PackageFormatVersion")
        .text(FORMAT_VERSION)
        .close();
    xml.open("DTS:ConnectionManagers");
    let connections = cx.connections.borrow().clone();
    for connection in connections
        .values()
        .filter(|connection| !connection.in_project)
    {
        summary.parameters.extend(connection.write(cx, &mut xml));
    }
    xml.close_or_omit()
        .append(configurations)
        .append(body)
        .close();
    Package {
        text: xml.finish(),
        summary,
        companions,
    }
}

/// Also brings the package's parameters into scope.
fn summarize<'a>(cx: &Context<'a>, package: Element<'a>) -> Summary {
    let mut parameters = Vec::new();
    for element in package.items(Word::Parameters) {
        if !cx.home.allows_parameters {
            let fault = Fault::new(
                Code::InvalidPackage,
                "the package deployment model has no parameters",
            );
            element.report(fault.hint("use a variable and a `PackageConfiguration`"));
        }
        if let Some(parameter) = Parameter::read(element, cx.id, cx.options) {
            cx.scopes.borrow_mut().declare(
                package,
                element.name(),
                parameter.as_variable("$Package"),
            );
            parameters.push(parameter);
        }
    }
    Summary {
        name: control::safe_name(package.name()),
        id: cx.id_of(package, "executable", "Package"),
        version_id: package
            .guid(Word::VersionGuid)
            .unwrap_or_else(|| cx.id.derive("version", "")),
        version: [Word::VersionMajor, Word::VersionMinor, Word::VersionBuild]
            .map(|part| package.number(part)),
        comments: package.text(Word::SsisVersionComments).to_owned(),
        description: package.description().unwrap_or_default().to_owned(),
        protection: Protection::of_package(package, cx.home.protection),
        parameters,
    }
}
