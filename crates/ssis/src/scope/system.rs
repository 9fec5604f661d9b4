//! The variables that SSIS provides.

use bscript_model::Word;

use crate::element::Element;

/// Microsoft's "System Variables" page: each name, its type, and whether only event handlers have it.
const SYSTEM: &[(&str, &str, bool)] = &[
    ("CancelEvent", "Int32", false),
    ("ContainerStartTime", "DateTime", false),
    ("CreationDate", "DateTime", false),
    ("CreationName", "String", false),
    ("CreatorComputerName", "String", false),
    ("CreatorName", "String", false),
    ("ExecutionInstanceGUID", "String", false),
    ("FailedConfigurations", "String", false),
    ("IgnoreConfigurationsOnLoad", "Boolean", false),
    ("InteractiveMode", "Boolean", false),
    ("LastModifiedProductVersion", "String", false),
    ("LocaleID", "Int32", false),
    ("MachineName", "String", false),
    ("OfflineMode", "Boolean", false),
    ("PackageID", "String", false),
    ("PackageName", "String", false),
    ("ParentContainerGUID", "String", false),
    ("ProductVersion", "String", false),
    ("ServerExecutionID", "Int64", false),
    ("StartTime", "DateTime", false),
    ("TaskID", "String", false),
    ("TaskName", "String", false),
    ("TaskTransactionOption", "Int32", false),
    ("UserName", "String", false),
    ("VersionBuild", "Int32", false),
    ("VersionComments", "String", false),
    ("VersionGUID", "String", false),
    ("VersionMajor", "Int32", false),
    ("VersionMinor", "Int32", false),
    ("Cancel", "Boolean", true),
    ("ErrorCode", "Int32", true),
    ("ErrorDescription", "String", true),
    ("EventHandlerStartTime", "DateTime", true),
    ("ExecutionStatus", "Int32", true),
    ("ExecutionValue", "Object", true),
    ("PercentComplete", "Int32", true),
    ("ProgressCountHigh", "Int32", true),
    ("ProgressCountLow", "Int32", true),
    ("ProgressDescription", "String", true),
    ("ProgressEvent", "Object", true),
    ("Propagate", "Boolean", true),
    ("SourceDescription", "String", true),
    ("SourceID", "String", true),
    ("SourceName", "String", true),
    ("SourceParentGUID", "String", true),
    ("VariableDescription", "String", true),
    ("VariableID", "String", true),
    ("VariableName", "String", true),
    ("VariableValue", "Object", true),
];

/// The name and the type of each that an element can see.
pub fn seen_from(element: Element) -> impl Iterator<Item = (&'static str, &'static str)> + use<> {
    let in_handler = element.ancestry().any(|owner| owner.kind() == Word::Event);
    let seen = SYSTEM.iter().filter(move |known| in_handler || !known.2);
    seen.map(|&(name, data_type, _)| (name, data_type))
}
