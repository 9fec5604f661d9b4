//! The files that let Visual Studio open a project.

use super::Member;
use super::manifest::Contents;
use crate::package::FORMAT_VERSION;
use crate::xml::Xml;

const SCHEMA: &str = "http://www.w3.org/2001/XMLSchema";

/// The `.dtproj`. A project for the package deployment model has no `manifest`.
pub fn project_file(name: &str, contents: &Contents, manifest: Option<&str>) -> String {
    let target = contents.target;
    let mut xml = Xml::document();
    xml.open("Project")
        .attr("xmlns:xsd", SCHEMA)
        .attr("xmlns:xsi", (SCHEMA, "-instance"));
    xml.leaf(
        "DeploymentModel",
        if manifest.is_some() {
            "Project"
        } else {
            "Package"
        },
    )
    .leaf("ProductVersion", (target.major_version().min(16), ".0.0.0"))
    .leaf("SchemaVersion", "9.0.1.0");
    xml.open("Database")
        .leaf("Name", (name, ".database"))
        .leaf("FullPath", (name, ".database"))
        .close();
    xml.open("DataSources")
        .close()
        .open("DataSourceViews")
        .close();
    xml.open("DeploymentModelSpecificContent").open("Manifest");
    if let Some(manifest) = manifest {
        xml.raw(manifest);
    } else {
        xml.open("DTSPackages");
        contents
            .packages
            .iter()
            .for_each(|(member, _)| write_package(member, &mut xml));
        xml.close();
    }
    xml.close()
        .close()
        .open("ControlFlowParts")
        .close()
        .open("Miscellaneous")
        .close();
    xml.open("Configurations")
        .open("Configuration")
        .leaf("Name", "Development")
        .open("Options")
        .leaf("OutputPath", "bin");
    for empty in [
        "ConnectionMappings",
        "ConnectionProviderMappings",
        "ConnectionSecurityMappings",
        "DatabaseStorageLocations",
    ] {
        xml.open(empty).close();
    }
    if let Some((startup, _)) = contents
        .packages
        .iter()
        .find(|(member, _)| member.is_startup)
    {
        xml.leaf("StartObjectId", &startup.file);
    }
    xml.leaf("TargetServerVersion", target.to_string())
        .open("ParameterConfigurationValues")
        .close();
    xml.close().close().close().close();
    xml.finish()
}

/// A package's entry in the package deployment model.
pub fn write_package(member: &Member, xml: &mut Xml) {
    xml.open("DtsPackage")
        .attr("FormatVersion", FORMAT_VERSION)
        .leaf("Name", &member.file)
        .leaf("FullPath", &member.file);
    xml.open("References").close().close();
}

/// The empty Analysis Services database that every such project names, since the two share a project system.
pub fn database_file(name: &str) -> String {
    const NEVER: &str = "0001-01-01T00:00:00Z";
    let mut xml = Xml::document();
    xml.open("Database").attr(
        "xmlns",
        "http://schemas.microsoft.com/analysisservices/2003/engine",
    );
    xml.leaf("ID", name)
        .leaf("Name", name)
        .leaf("CreatedTimestamp", NEVER)
        .leaf("LastSchemaUpdate", NEVER)
        .leaf("LastProcessed", NEVER);
    xml.leaf("State", "Unprocessed").leaf("LastUpdate", NEVER);
    xml.open("DataSourceImpersonationInfo")
        .leaf("ImpersonationMode", "Default")
        .leaf("ImpersonationInfoSecurity", "Unchanged");
    xml.close().close();
    xml.finish()
}
