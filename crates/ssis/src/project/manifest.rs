//! The manifest, which both a `.dtproj` and an `.ispac` hold, and `Project.params`.

use super::{Home, Member, Protection};
use crate::options::Target;
use crate::package::{FORMAT_VERSION, Summary};
use crate::parameter::{Parameter, property};
use crate::xml::Xml;

pub const NAMESPACE: &str = "www.microsoft.com/SqlServer/SSIS";

/// A manifest needs a date, and the true one would make each build differ.
const CREATED: &str = "2000-01-01T00:00:00.0000000+00:00";

/// What a project holds.
pub struct Contents<'a> {
    pub home: &'a Home,
    pub target: Target,
    pub packages: Vec<(&'a Member, &'a Summary)>,
    pub connections: Vec<SharedConnection>,
}

pub struct SharedConnection {
    pub file: String,
    pub text: String,
    pub parameters: Vec<Parameter>,
}

pub fn write(name: &str, description: &str, contents: &Contents, xml: &mut Xml) {
    let home = contents.home;
    xml.open("SSIS:Project")
        .attr(
            "SSIS:ProtectionLevel",
            home.protection.unwrap_or(Protection::NONE).name,
        )
        .attr("xmlns:SSIS", NAMESPACE);
    xml.open("SSIS:Properties");
    property(xml, "ID", home.id);
    property(xml, "Name", name);
    property(xml, "VersionMajor", 1);
    property(xml, "VersionMinor", 0);
    property(xml, "VersionBuild", 0);
    property(xml, "VersionComments", "");
    property(xml, "CreationDate", CREATED);
    property(xml, "CreatorName", "");
    property(xml, "CreatorComputerName", "");
    property(xml, "Description", description);
    property(
        xml,
        "TargetServerVersion",
        contents.target.major_version() * 10,
    );
    property(xml, "FormatVersion", 1);
    xml.close().open("SSIS:Packages");
    contents
        .packages
        .iter()
        .for_each(|(member, _)| write_package(member, xml));
    xml.close().open("SSIS:ConnectionManagers");
    contents
        .connections
        .iter()
        .for_each(|connection| write_connection(connection, xml));
    xml.close()
        .open("SSIS:DeploymentInfo")
        .open("SSIS:ProjectConnectionParameters");
    contents
        .connections
        .iter()
        .flat_map(|connection| &connection.parameters)
        .for_each(|parameter| parameter.write_in_project(xml));
    xml.close().open("SSIS:PackageInfo");
    contents
        .packages
        .iter()
        .for_each(|(member, summary)| write_metadata(member, summary, xml));
    xml.close().close().close();
}

pub fn write_package(member: &Member, xml: &mut Xml) {
    xml.open("SSIS:Package")
        .attr("SSIS:Name", &member.file)
        .attr("SSIS:EntryPoint", u8::from(member.is_entry_point))
        .close();
}

pub fn write_connection(connection: &SharedConnection, xml: &mut Xml) {
    xml.open("SSIS:ConnectionManager")
        .attr("SSIS:Name", &connection.file)
        .close();
}

pub fn write_metadata(member: &Member, summary: &Summary, xml: &mut Xml) {
    xml.open("SSIS:PackageMetaData")
        .attr("SSIS:Name", &member.file)
        .open("SSIS:Properties");
    property(xml, "ID", summary.id);
    property(xml, "Name", &summary.name);
    for (part, number) in ["VersionMajor", "VersionMinor", "VersionBuild"]
        .into_iter()
        .zip(summary.version)
    {
        property(xml, part, number);
    }
    property(xml, "VersionComments", &summary.comments);
    property(xml, "VersionGUID", summary.version_id);
    property(xml, "PackageFormatVersion", FORMAT_VERSION);
    property(xml, "Description", &summary.description);
    property(xml, "ProtectionLevel", summary.protection.code);
    xml.close().open("SSIS:Parameters");
    summary
        .parameters
        .iter()
        .for_each(|parameter| parameter.write_in_project(xml));
    xml.close().close();
}

pub fn parameters_file(home: &Home) -> String {
    let mut xml = Xml::document();
    xml.open("SSIS:Parameters").attr("xmlns:SSIS", NAMESPACE);
    home.parameters
        .iter()
        .flat_map(|parameters| parameters.values())
        .for_each(|parameter| parameter.write_in_project(&mut xml));
    xml.close();
    xml.finish()
}
