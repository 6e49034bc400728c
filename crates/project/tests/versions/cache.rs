use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;
use std::{fs, thread};

use mantic_project::Cache;

type Failure = Box<dyn std::error::Error + Send + Sync>;

#[test]
fn an_entry_is_filled_once_however_many_ask() {
    let folder = tempfile::tempdir().unwrap();
    let fills = AtomicUsize::new(0);
    let ask = || {
        let entry = Cache::at(folder.path()).unwrap().entry("kind", "any / text", |entry| {
            fills.fetch_add(1, Ordering::SeqCst);
            thread::sleep(Duration::from_millis(50));
            fs::write(entry.join("file"), "whole").map_err(Failure::from)
        });
        assert_eq!(fs::read_to_string(entry.unwrap().join("file")).unwrap(), "whole");
    };
    thread::scope(|scope| (0..4).for_each(|_| drop(scope.spawn(ask))));
    assert_eq!(fills.into_inner(), 1);
}

#[test]
fn a_failed_fill_leaves_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let cache = Cache::at(folder.path()).unwrap();
    let failed = cache.entry("kind", "key", |entry| {
        fs::write(entry.join("half"), "")?;
        Err(Failure::from("stopped"))
    });
    assert!(failed.is_err());
    let entry = cache.entry("kind", "key", |_| Ok::<(), Failure>(())).unwrap();
    assert_eq!(entry.read_dir().unwrap().count(), 0);
}

#[test]
fn scratch_is_removed_on_drop() {
    let folder = tempfile::tempdir().unwrap();
    let scratch = Cache::at(folder.path()).unwrap().scratch().unwrap();
    let path = scratch.path().to_owned();
    fs::write(path.join("file"), "").unwrap();
    drop(scratch);
    assert!(!path.exists());
}
