use std::fs;

use bscript_host::{Disk, write_atomically};
use bscript_metadata::{Files, MemoryFiles};
use bscript_source::Code;
use tempfile::TempDir;

/// A folder that holds `granted/Parts/Load.biml` and `secret.txt`.
fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir_all(folder.path().join("granted/Parts")).unwrap();
    fs::write(
        folder.path().join("granted/Parts/Load.biml"),
        "\u{FEFF}load",
    )
    .unwrap();
    fs::write(folder.path().join("secret.txt"), "secret").unwrap();
    folder
}

#[test]
fn paths_written_for_windows_are_found() {
    let folder = folder();
    let granted = folder.path().join("granted");
    let disk = Disk::everywhere()
        .map_path(r"D:\", folder.path())
        .map_path(r"D:\Drop\", &granted)
        .map_path(r"\\nas\share", &granted);
    for written in [
        r"parts\\LOAD.biml",
        r".\nowhere\..\..\GRANTED/Parts\Load.biml",
        r"d:\drop\parts\load.biml",
        r"D:\granted\Parts\Load.biml",
        r"\\NAS\share\Parts\Load.biml",
    ] {
        assert_eq!(
            disk.read_text(&disk.resolve(&granted, written)).unwrap(),
            "load",
            "{written}"
        );
    }
    assert_eq!(
        disk.read(&disk.resolve(&granted, r"D:\Dropped\Parts\Load.biml"))
            .unwrap_err()
            .code,
        Code::MissingFile
    );
    assert_eq!(
        disk.read(&granted.join("Parts/Laod.biml"))
            .unwrap_err()
            .hints,
        ["did you mean `Load.biml`?"]
    );
}

#[test]
fn a_granted_folder_cannot_be_left() {
    let folder = folder();
    let granted = folder.path().join("granted");
    let disk = Disk::new().allow_write(&granted);
    let mut ways_out = vec![
        granted.join("../secret.txt"),
        granted.join("new/../../secret.txt"),
        folder.path().join("granted2/a"),
    ];
    ways_out.push(disk.resolve(&granted, r"..\secret.txt"));
    #[cfg(unix)]
    for (link, target, path) in [
        ("file", "../secret.txt", "file"),
        ("up", "..", "up/new.txt"),
        ("broken", "../new.txt", "broken"),
    ] {
        std::os::unix::fs::symlink(target, granted.join(link)).unwrap();
        ways_out.push(granted.join(path));
    }
    for path in ways_out {
        assert_eq!(
            disk.read(&path).unwrap_err().code,
            Code::NotGranted,
            "{path:?}"
        );
        assert_eq!(disk.entry(&path).unwrap_err().code, Code::NotGranted);
        assert_eq!(
            disk.write(&path, b"x").unwrap_err().code,
            Code::WriteRefused
        );
        assert_eq!(
            disk.create_folder(&path).unwrap_err().code,
            Code::WriteRefused
        );
        assert_eq!(disk.remove(&path).unwrap_err().code, Code::WriteRefused);
    }
    assert_eq!(
        disk.list(&granted)
            .unwrap()
            .iter()
            .map(|entry| &entry.name)
            .collect::<Vec<_>>(),
        ["Parts"]
    );
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[test]
fn writing_needs_its_own_grant() {
    let folder = folder();
    let path = folder.path().join("out/a.sql");
    assert_eq!(
        Disk::everywhere().write(&path, b"x").unwrap_err().code,
        Code::WriteRefused
    );
    let disk = Disk::new().allow_write(folder.path().join("out"));
    disk.write(&path, b"x").unwrap();
    assert_eq!(disk.read(&path).unwrap(), b"x");
    disk.remove(&path).unwrap();
    assert_eq!(disk.entry(&path).unwrap(), None);
}

#[test]
fn a_replaced_file_is_like_any_other_and_a_read_only_one_stays() {
    let folder = folder();
    let (path, ordinary) = (
        folder.path().join("new.txt"),
        folder.path().join("secret.txt"),
    );
    write_atomically(&path, |file| file.write_all(b"first")).unwrap();
    let mut permissions = fs::metadata(&path).unwrap().permissions();
    assert_eq!(permissions, fs::metadata(ordinary).unwrap().permissions());
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    assert_eq!(
        write_atomically(&path, |file| file.write_all(b"second"))
            .unwrap_err()
            .code,
        Code::Io
    );
    assert_eq!(fs::read(&path).unwrap(), b"first");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 3);
}

#[test]
fn a_file_past_the_limit_is_refused_unread() {
    let folder = folder();
    let path = folder.path().join("huge.csv");
    fs::File::create(&path)
        .unwrap()
        .set_len(bscript_source::limits::DATA_BYTES as u64 + 1)
        .unwrap();
    assert_eq!(
        Disk::everywhere().read(&path).unwrap_err().code,
        Code::Limit
    );
}

#[test]
fn unsaved_buffers_stand_in_front_of_the_disk() {
    let folder = folder();
    let parts = folder.path().join("granted/Parts");
    let files = MemoryFiles::over(std::sync::Arc::new(Disk::everywhere()))
        .with(parts.join("Load.biml"), "edited")
        .with(parts.join("New.biml"), "new");
    assert_eq!(
        files
            .read_text(&files.resolve(&parts, "load.biml"))
            .unwrap(),
        "edited"
    );
    assert_eq!(
        files
            .read_text(&files.resolve(&parts, r"..\parts\new.biml"))
            .unwrap(),
        "new"
    );
    assert_eq!(
        files
            .list(&parts)
            .unwrap()
            .iter()
            .map(|entry| &entry.name)
            .collect::<Vec<_>>(),
        ["Load.biml", "New.biml"]
    );
}
