//! The two files that make a script's sources a project that Visual Studio can open.

use bscript_model::Word;

use super::{Item, Kind, Project};
use crate::options::Target;
use crate::setting::Codes;
use crate::xml::Xml;

pub const ACTIONS: Codes = &[
    ("Compile", "Compile"),
    ("None", "None"),
    ("Content", "Content"),
    ("EmbeddedResource", "EmbeddedResource"),
];

const MSBUILD: &str = "http://schemas.microsoft.com/developer/msbuild/2003";
/// Visual Studio's id for the projects of Tools for Applications.
const VSTA: &str = "{30D016F9-3734-4E33-A861-5E7D899E18F3}";

pub fn project_files(project: &Project) -> [Item; 2] {
    let name = format!("{}.{}proj", project.name, project.language.extension);
    let index = Item {
        encoding: "UTF16LE",
        ..Item::code("Project".to_owned(), index(project, &name))
    };
    [Item::code(name, build_file(project)), index]
}

fn build_file(project: &Project) -> String {
    let mut xml = Xml::fragment(0);
    xml.open("Project")
        .attr("ToolsVersion", "4.0")
        .attr("DefaultTargets", "Build")
        .attr("xmlns", MSBUILD);
    xml.open("PropertyGroup").leaf(
        "ProjectTypeGuids",
        (VSTA, ";", project.language.project_type),
    );
    xml.open("Configuration")
        .attr("Condition", " '$(Configuration)' == '' ")
        .text("Debug")
        .close();
    xml.open("Platform")
        .attr("Condition", " '$(Platform)' == '' ")
        .text("AnyCPU")
        .close();
    xml.leaf("ProjectGuid", project.id)
        .leaf("OutputType", "Library")
        .leaf("RootNamespace", &project.name)
        .leaf("AssemblyName", &project.name)
        .leaf("TargetFrameworkVersion", framework(project))
        .close();
    for (configuration, constants) in [("Debug", "DEBUG;TRACE"), ("Release", "TRACE")] {
        xml.open("PropertyGroup").attr(
            "Condition",
            (
                " '$(Configuration)|$(Platform)' == '",
                configuration,
                "|AnyCPU' ",
            ),
        );
        xml.leaf("DebugSymbols", configuration == "Debug")
            .leaf("Optimize", configuration == "Release");
        xml.leaf("OutputPath", (".\\bin\\", configuration, "\\"));
        if project.language.extension == "cs" {
            xml.leaf("DefineConstants", constants);
        }
        xml.close();
    }
    xml.open("ItemGroup");
    for reference in project.element.items(Word::AssemblyReferences) {
        write_reference(reference.text(Word::AssemblyPath), project.target, &mut xml);
    }
    xml.close().open("ItemGroup");
    for file in &project.files {
        xml.open(file.action).attr("Include", &file.name).close();
    }
    xml.close();
    xml.open("Import")
        .attr(
            "Project",
            (
                "$(MSBuildToolsPath)\\Microsoft.",
                project.language.name,
                ".targets",
            ),
        )
        .close();

    let (host, code) = if project.kind == Kind::Task {
        ("ScriptTask", "SSIS_ST")
    } else {
        ("ScriptComponent", "SSIS_SC")
    };
    xml.open("ProjectExtensions")
        .open("VisualStudio")
        .open("FlavorProperties")
        .attr("GUID", VSTA);
    xml.open("ProjectProperties")
        .attr("HostName", "VSTAHostName")
        .attr("HostPackage", "{B3A685AA-7EAF-4BC6-9940-57959FA5AC07}")
        .attr("ApplicationType", "usd")
        .attr("Language", project.language.extension)
        .attr("TemplatesPath", "")
        .close();
    xml.open("Host").attr("Name", ("SSIS_", host)).close();
    xml.open("ProjectClient")
        .leaf(
            "HostIdentifier",
            (code, project.target.major_version() * 10),
        )
        .close();
    xml.close().close().close().close();
    format!("<?xml version=\"1.0\" encoding=\"utf-8\"?>{}", xml.finish())
}

/// `NetFX452` is `v4.5.2`. By default, the version that the target's own assemblies need.
fn framework(project: &Project) -> String {
    let usual = if project.target >= Target::Sql2022 {
        "47"
    } else {
        "45"
    };
    let digits = project
        .element
        .text(Word::TargetFrameworkVersion)
        .strip_prefix("NetFX")
        .unwrap_or(usual);
    format!(
        "v{}",
        digits
            .chars()
            .map(String::from)
            .collect::<Vec<_>>()
            .join(".")
    )
}

fn write_reference(path: &str, target: Target, xml: &mut Xml) {
    let file = path.rsplit(['\\', '/']).next().unwrap_or(path);
    let name = file.strip_suffix(".dll").unwrap_or(file);
    xml.open("Reference");
    if name.starts_with("Microsoft.SqlServer.") && file == path && !name.contains(',') {
        xml.attr(
            "Include",
            (
                name,
                ", Version=",
                target.major_version(),
                ".0.0.0, Culture=neutral, PublicKeyToken=89845dcd8080cc91",
            ),
        );
    } else {
        xml.attr("Include", name);
    }
    if file != path {
        xml.leaf("HintPath", path);
    }
    xml.close();
}

fn index(project: &Project, build_file: &str) -> String {
    let mut xml = Xml::fragment(0);
    xml.open("c:Project")
        .attr(
            "xmlns:c",
            "http://schemas.microsoft.com/codeprojectml/2010/08/main",
        )
        .attr("xmlns:msb", MSBUILD)
        .attr("runtimeVersion", "4.0")
        .attr("schemaVersion", "1.0");
    xml.open("msb:PropertyGroup")
        .leaf("msb:CodeName", &project.name)
        .leaf("msb:Language", "msBuild")
        .leaf("msb:DisplayName", &project.name)
        .leaf("msb:ProjectId", project.id.derive("index", ""))
        .leaf("msb:NoContent", "Reference;Import;Folder")
        .close();
    xml.open("msb:ItemGroup")
        .open("msb:Project")
        .attr("Include", build_file)
        .close();
    for file in &project.files {
        xml.open("msb:File").attr("Include", &file.name).close();
    }
    xml.close().close();
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-16\" standalone=\"yes\"?>{}",
        xml.finish()
    )
}
