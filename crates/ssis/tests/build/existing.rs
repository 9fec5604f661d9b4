//! Adding to a Visual Studio project.

use std::fs;
use std::path::Path;

use bscript_source::Diagnostic;
use bscript_ssis::{ExistingProject, Folder};
use tempfile::{TempDir, tempdir};

use crate::{biml, build, build_to};

const OWN: &str = r#"
<Connections><OleDbConnection Name="Depot" ConnectionString="Server=live" /></Connections>
<Packages><Package Name="Own" /></Packages>
<Projects><PackageProject Name="P" ProtectionLevel="EncryptSensitiveWithUserKey">
  <Parameters><Parameter Name="Region" DataType="String">north</Parameter></Parameters>
  <Connections><Connection ConnectionName="Depot" Id="11111111-2222-3333-4444-555555555555" /></Connections>
  <Packages><Package PackageName="Own" /></Packages>
</PackageProject></Projects>"#;

const ADDED: &str = r#"
<Connections>
  <OleDbConnection Name="Depot" ConnectionString="Server=other" CreateInProject="true" />
  <OleDbConnection Name="New" ConnectionString="Server=new" CreateInProject="true" />
</Connections>
<Packages><Package Name="Added">
  <Variables><Variable Name="Where" DataType="String" EvaluateAsExpression="true">@[$Project::Region]</Variable></Variables>
  <Tasks>
    <BulkInsert Name="A" ConnectionName="Depot"><ExternalSourceFile ExternalFilePath="a" /><ExternalDestinationTable Table="a" /></BulkInsert>
    <ExecuteSQL Name="B" ConnectionName="New"><DirectInput>SELECT 1</DirectInput></ExecuteSQL>
  </Tasks>
</Package></Packages>"#;

/// A project as Visual Studio saves it, with Windows line ends.
fn own_project() -> TempDir {
    let folder = tempdir().unwrap();
    for (path, bytes) in build(&biml(OWN)) {
        if let Ok(text) = String::from_utf8(bytes) {
            fs::write(
                folder.path().join(path.trim_start_matches("P/")),
                text.replace('\n', "\r\n"),
            )
            .unwrap();
        }
    }
    folder
}

fn add(folder: &Path, content: &str) -> Vec<Diagnostic> {
    let project = ExistingProject::open(&folder.join("P.dtproj")).unwrap();
    let output = Folder::open(folder, "", false).unwrap();
    let diagnostics = build_to(&biml(content), Some(&project), &output);
    output.commit().unwrap();
    diagnostics
}

fn read(folder: &TempDir, file: &str) -> String {
    fs::read_to_string(folder.path().join(file)).unwrap()
}

#[test]
fn adds_lines_and_takes_the_same_lines_out_again() {
    let folder = own_project();
    let files = ["P.dtproj", "Project.params", "Depot.conmgr", "Own.dtsx"];
    let before = files.map(|file| read(&folder, file));
    assert_eq!(add(folder.path(), ADDED), []);
    let after = files.map(|file| read(&folder, file));
    assert_eq!(before[1..], after[1..]);
    let mut lines = after[0].split("\r\n");
    assert!(
        before[0]
            .split("\r\n")
            .all(|line| lines.any(|kept| kept == line))
    );
    for entry in [
        "Package SSIS:Name=\"Added.dtsx",
        "PackageMetaData SSIS:Name=\"Added.dtsx",
        "New.conmgr",
        "CM.New.ServerName",
    ] {
        assert_eq!(after[0].matches(entry).count(), 1, "{entry}");
    }

    add(folder.path(), ADDED);
    assert_eq!(read(&folder, "P.dtproj"), after[0]);
    add(folder.path(), "");
    assert_eq!(files.map(|file| read(&folder, file)), before);
    assert!(
        !folder.path().join("Added.dtsx").exists() && !folder.path().join("New.conmgr").exists()
    );
}

#[test]
fn packages_take_the_projects_level_connections_and_parameters() {
    let folder = own_project();
    add(folder.path(), ADDED);
    let package = read(&folder, "Added.dtsx");
    for part in [
        "ProtectionLevel=\"1\"",
        "{11111111-2222-3333-4444-555555555555}",
        ">north<",
    ] {
        assert!(package.contains(part), "{part}");
    }
}

#[test]
fn a_parameter_that_the_project_has_is_kept() {
    let folder = own_project();
    let diagnostics = add(
        folder.path(),
        r#"<Projects><PackageProject Name="Any"><Parameters>
             <Parameter Name="Region" DataType="String">south</Parameter>
             <Parameter Name="Rows" DataType="Int32">73</Parameter>
           </Parameters></PackageProject></Projects>"#,
    );
    assert_eq!(
        diagnostics[0].message,
        "the project has a different parameter `Region`, which was kept"
    );
    let parameters = read(&folder, "Project.params");
    assert!(
        parameters.contains(">north<")
            && parameters.contains(">73<")
            && !parameters.contains("south")
    );
}
