//! What a build may and may not do to its folder.

use std::fs::{self, File};
use std::path::Path;
use std::time::{Duration, SystemTime};

use bscript_source::{Code, Fault};
use bscript_ssis::{Changes, Folder, Output};
use tempfile::tempdir;

fn write(root: &Path, force: bool, files: &[(&str, &str)]) -> Result<Changes, Fault> {
    let folder = Folder::open(root, "", force)?;
    files
        .iter()
        .try_for_each(|(path, text)| folder.put(path, text.as_bytes()))?;
    folder.commit()
}

fn text(root: &Path, path: &str) -> Option<String> {
    fs::read_to_string(root.join(path)).ok()
}

#[test]
fn an_unchanged_file_is_not_touched() {
    let root = tempdir().unwrap();
    write(root.path(), false, &[("a", "1"), ("b", "1")]).unwrap();
    let long_ago = SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000);
    File::options()
        .write(true)
        .open(root.path().join("a"))
        .unwrap()
        .set_modified(long_ago)
        .unwrap();
    let changes = write(root.path(), false, &[("a", "1"), ("b", "2")]).unwrap();
    assert_eq!(
        (changes.unchanged, changes.written),
        (vec!["a".to_owned()], vec!["b".to_owned()])
    );
    assert_eq!(
        fs::metadata(root.path().join("a"))
            .unwrap()
            .modified()
            .unwrap(),
        long_ago
    );
}

#[test]
fn windows_line_ends_are_no_edit() {
    let root = tempdir().unwrap();
    write(root.path(), false, &[("a", "1\n2"), ("b", "1\n2")]).unwrap();
    for path in ["a", "b", ".bscript/manifest"] {
        fs::write(
            root.path().join(path),
            text(root.path(), path).unwrap().replace('\n', "\r\n"),
        )
        .unwrap();
    }
    let changes = write(root.path(), false, &[("a", "1\n2"), ("b", "3")]).unwrap();
    assert_eq!(
        (changes.unchanged, changes.written),
        (vec!["a".to_owned()], vec!["b".to_owned()])
    );
}

#[test]
fn a_conflict_changes_nothing_until_forced() {
    let root = tempdir().unwrap();
    write(
        root.path(),
        false,
        &[("a", "1"), ("edited", "1"), ("stale", "1")],
    )
    .unwrap();
    for path in ["edited", "foreign"] {
        fs::write(root.path().join(path), "mine").unwrap();
        assert_eq!(
            write(root.path(), false, &[("a", "2"), (path, "2")])
                .unwrap_err()
                .code,
            Code::OutputConflict
        );
        assert_eq!(
            ["a", path, "stale"].map(|path| text(root.path(), path).unwrap()),
            ["1", "mine", "1"]
        );
    }
    write(root.path(), true, &[("edited", "2"), ("foreign", "2")]).unwrap();
    assert_eq!(
        ["edited", "foreign"].map(|path| text(root.path(), path).unwrap()),
        ["2", "2"]
    );
}

#[test]
fn only_its_own_unedited_stale_files_are_removed() {
    let root = tempdir().unwrap();
    write(
        root.path(),
        false,
        &[("project/stale", "1"), ("edited", "1")],
    )
    .unwrap();
    fs::write(root.path().join("edited"), "mine").unwrap();
    fs::write(root.path().join("foreign"), "mine").unwrap();
    let changes = write(root.path(), false, &[]).unwrap();
    assert_eq!(
        (changes.removed, changes.kept),
        (vec!["project/stale".to_owned()], vec!["edited".to_owned()])
    );
    assert!(!root.path().join("project").exists());
    assert_eq!(write(root.path(), true, &[]).unwrap().removed, ["edited"]);
    assert_eq!(text(root.path(), "foreign").unwrap(), "mine");
}

#[test]
fn a_file_of_other_inputs_is_not_stale() {
    let root = tempdir().unwrap();
    write(root.path(), false, &[("a", "1")]).unwrap();
    assert!(
        Folder::open(root.path(), "other.biml", false)
            .unwrap()
            .commit()
            .unwrap()
            .removed
            .is_empty()
    );
    assert_eq!(write(root.path(), false, &[]).unwrap().removed, ["a"]);
}

#[test]
fn a_change_of_case_leaves_one_file() {
    let root = tempdir().unwrap();
    write(root.path(), false, &[("Project/load", "1")]).unwrap();
    write(root.path(), false, &[("PROJECT/load", "1")]).unwrap();
    assert_eq!(text(root.path(), "PROJECT/load").unwrap(), "1");
    assert_eq!(fs::read_dir(root.path()).unwrap().count(), 2);
}

#[test]
fn an_abandoned_build_leaves_no_trace() {
    let parent = tempdir().unwrap();
    let root = parent.path().join("new/out");
    Folder::open(&root, "", false)
        .unwrap()
        .put("a", b"1")
        .unwrap();
    assert_eq!(fs::read_dir(parent.path()).unwrap().count(), 0);
}

#[test]
fn a_build_that_stops_halfway_is_finished_by_the_next() {
    let root = tempdir().unwrap();
    write(root.path(), false, &[("a", "1"), ("z", "1")]).unwrap();
    let folder = Folder::open(root.path(), "", false).unwrap();
    ["a", "m", "z"]
        .iter()
        .for_each(|path| folder.put(path, b"2").unwrap());
    fs::create_dir(root.path().join("m")).unwrap();
    assert_eq!(folder.commit().unwrap_err().code, Code::Io);
    assert_eq!(
        ["a", "z"].map(|path| text(root.path(), path).unwrap()),
        ["2", "1"]
    );
    fs::remove_dir(root.path().join("m")).unwrap();
    assert_eq!(
        write(root.path(), false, &[("a", "3"), ("z", "3")])
            .unwrap()
            .written,
        ["a", "z"]
    );
}

#[test]
fn a_manifest_cannot_name_a_file_outside_the_folder() {
    let parent = tempdir().unwrap();
    let root = parent.path().join("out");
    write(&root, false, &[("a", "1")]).unwrap();
    fs::write(parent.path().join("a"), "1").unwrap();
    fs::write(
        root.join(".bscript/manifest"),
        text(&root, ".bscript/manifest")
            .unwrap()
            .replace("\ta", "\t../a"),
    )
    .unwrap();
    write(&root, true, &[]).unwrap();
    assert_eq!(text(parent.path(), "a").unwrap(), "1");
}
