//! Real processes. Each test runs itself again as the other one.

use std::{
    env,
    io::{BufRead, BufReader},
    process::{Command, Stdio},
    thread,
};

use super::*;

const FOLDER_VARIABLE: &str = "STREAM_TEST_CACHE";

/// The parent's cache, if this process is the child.
fn cache_of_parent() -> Option<Cache> {
    env::var_os(FOLDER_VARIABLE).map(|folder| Cache::open(Path::new(&folder), LIMIT_BYTES))
}

/// `command` must start the test program.
fn as_child(mut command: Command, cache: &Cache) -> Command {
    command.args(["--exact", thread::current().name().unwrap(), "--nocapture"]);
    command.env(FOLDER_VARIABLE, cache.folder()).stdout(Stdio::piped());
    command
}

#[test]
fn a_writer_killed_beside_another_leaves_a_sound_cache_under_the_limit() {
    if let Some(cache) = cache_of_parent() {
        // Printing fails, and so ends this process, should the parent die first.
        for seed in 1000.. {
            Part::new(seed, USUAL_BYTES).put(&cache);
            println!("stored");
        }
    }
    let (_scratch, cache) = new_cache();
    let mut has_seen_child = false;
    for round in 0..8 {
        let program = Command::new(env::current_exe().unwrap());
        let mut child = as_child(program, &cache).spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let mut stored = lines.filter(|line| line.as_ref().unwrap().ends_with("stored"));
        for part in parts(round * 20..round * 21 + 12) {
            stored.next().expect("the child has failed").unwrap();
            part.put(&cache);
            part.is_in(&cache);
            assert!(cache.status().bytes <= LIMIT_BYTES);
        }
        child.kill().unwrap();
        child.wait().unwrap();
        let verified = cache.verify(|_, _| ());
        assert_eq!((verified.damaged, cache.status().read_errors), (0, 0));
        assert_eq!(cache.status().bytes, bytes_on_disk(cache.folder()));
        assert!(cache.status().bytes <= LIMIT_BYTES);
        let own = parts(0..200).iter().filter(|part| cache.has(part.blob)).count();
        has_seen_child |= verified.parts > own;
    }
    assert!(has_seen_child);
}

/// A limit on the length of files makes the kernel cut a write short, as a full disk does.
#[cfg(unix)]
#[test]
fn a_write_that_runs_out_of_space_names_the_cause_and_leaves_no_trace() {
    let large = Part::new(9, 100_000);
    if let Some(cache) = cache_of_parent() {
        let bytes = bytes_on_disk(cache.folder());
        let error = cache.insert(large.blob, &large.bytes).unwrap_err().to_string();
        assert!(error.contains("File too large"), "{error}");
        assert!(!cache.has(large.blob) && bytes_on_disk(cache.folder()) == bytes);
        return Part::new(1, USUAL_BYTES).put(&cache);
    }
    let (_scratch, cache) = new_cache();
    fill(&cache, 0..1);
    let mut shell = Command::new("sh");
    shell.args(["-c", r#"trap "" XFSZ; ulimit -f 40; exec "$0" "$@""#]);
    shell.arg(env::current_exe().unwrap());
    let output = as_child(shell, &cache).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    large.put(&cache);
    assert!(all_in(&cache, &parts(0..2)) && large.is_in(&cache));
    assert_eq!(cache.status().read_errors, 0);
}
