//! A fix or a move that is killed, or finds the disk full, leaves the site whole.

use std::fs;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use crate::support::{Sandbox, Snapshot};
use crate::{Ending, cut_short, limited};

const FIX: &[&str] = &["fix"];
const MOVE: &[&str] = &["mv", "target.html", "sub/target.html"];
const LARGE: &str = "large.html";
/// Only that page has more bytes.
const LIMIT: usize = 200 << 10;

/// The journal gains a line before each step. With long names each line has over 512 bytes, so some
/// multiple of 512 falls within every one, and a limit of that size kills the move just there.
#[test]
fn a_move_that_is_killed_at_any_step_is_undone_by_the_next_run() {
    for seed in 0..2 {
        let deep = format!("{0}/{0}", "d".repeat(250));
        let job = ["mv", "old", "new/er", "--redirect"];
        let [site, twin] = [(); 2].map(|()| random_site(seed, &deep));
        let before = site.snapshot();
        twin.run_in(&deep, &job).succeeds();

        let mut states = Vec::new();
        for bytes in (0..).step_by(512) {
            if limited(&site, &deep, &job, bytes, Ending::Killed).status.success() {
                break;
            }
            states.push(site.snapshot());
            site.run_in(&deep, &["check"]).succeeds();
            assert_eq!(site.snapshot(), before, "seed {seed}, {bytes} bytes");
        }
        assert_eq!(site.snapshot(), twin.snapshot());
        assert_eq!(fs::read_dir(site.path("../state/linkwright/edits")).unwrap().count(), 0);
        // Five pages staged and replaced, two folders made, the move, and two stubs in a new folder.
        states.dedup();
        assert!(states.len() >= 17, "only {} steps were reached", states.len());
    }
}

#[test]
fn a_job_that_is_killed_can_simply_be_repeated() {
    for job in [FIX, MOVE] {
        let (site, before, after) = site_for(job);
        let mut child = start_changing(&site, job, &before);
        child.kill().unwrap();
        child.wait().unwrap();
        site.run(job);
        assert!(site.snapshot() == after, "{job:?}");

        let (site, ..) = site_for(job);
        cut_short(&site, job, LIMIT, Ending::Killed);
        site.run(job).succeeds();
        assert!(site.snapshot() == after, "{job:?}");
    }
}

#[test]
fn what_the_user_does_after_a_kill_is_not_undone() {
    let half_moved = || {
        let (site, before, after) = site_for(MOVE);
        site.write(LARGE, "");
        let is_half = |site: &Sandbox| site.read("0.html").contains("sub/");
        let mut limits = (16 << 10..).step_by(8 << 10);
        while !is_half(&site) {
            cut_short(&site, MOVE, limits.next().unwrap(), Ending::Killed);
        }
        (site, before, after)
    };
    let (site, before, _) = half_moved();
    site.write("0.html", "Mine");
    assert!(site.run(&["check"]).stderr.contains("0.html has changed since"));
    assert_eq!(site.read("0.html"), "Mine");
    assert_eq!(site.snapshot()[Path::new("1.html")], before[Path::new("1.html")]);

    let (site, _, after) = half_moved();
    fs::create_dir(site.path("sub")).unwrap();
    fs::rename(site.path("target.html"), site.path("sub/target.html")).unwrap();
    assert!(site.run(&["check"]).stderr.contains("moved by hand"));
    assert_eq!(site.snapshot()[Path::new("0.html")], after[Path::new("0.html")]);
    assert_eq!(site.snapshot().len(), after.len());
}

#[test]
fn a_signal_to_stop_lets_the_writing_finish() {
    for (job, signal) in [(MOVE, "TERM"), (MOVE, "HUP"), (MOVE, "INT"), (FIX, "TERM")] {
        let (site, before, after) = site_for(job);
        let mut child = start_changing(&site, job, &before);
        Command::new("sh")
            .args(["-c", &format!("kill -{signal} {}", child.id())])
            .status()
            .unwrap();
        assert!(child.wait().unwrap().success(), "{signal}");
        assert!(site.snapshot() == after, "{signal}");
    }
}

#[test]
fn two_moves_at_once_take_turns() {
    let (site, ..) = site_for(MOVE);
    site.run(FIX).succeeds();
    site.write("other.html", "");
    for number in 0..300 {
        site.write(format!("{number}.html"), "<a href=target.html></a><a href=other.html></a>");
    }
    let start = |job| site.command(job).stderr(Stdio::null()).spawn().unwrap();
    for mut child in [start(MOVE), start(&["mv", "other.html", "another.html"])] {
        assert!(child.wait().unwrap().success());
    }
    assert_eq!(site.findings(&[]), [""; 0]);
}

#[test]
fn on_a_full_disk_fix_names_the_file_and_makes_the_other_changes() {
    let (site, before, mut after) = site_for(FIX);
    assert!(cut_short(&site, FIX, LIMIT, Ending::DiskFull).contains("large.html was left alone"));
    after.insert(LARGE.into(), before[Path::new(LARGE)].clone());
    assert!(site.snapshot() == after);
}

#[test]
fn on_a_full_disk_a_move_changes_nothing() {
    let (site, before, _) = site_for(MOVE);
    // The smaller limits stop the journal, among the new contents or among the replacements.
    for bytes in [8 << 10, 32 << 10, LIMIT] {
        let said = cut_short(&site, MOVE, bytes, Ending::DiskFull);
        assert!(said.contains("nothing was changed") && !said.contains(".linkwright-"), "{said}");
        assert!(site.snapshot() == before);
    }
}

/// A site in which `job` changes every page, and its files before and after the whole job.
fn site_for(job: &[&str]) -> (Sandbox, Snapshot, Snapshot) {
    let [site, twin] = [(); 2].map(|()| {
        let site = Sandbox::new("//- /target.html\n<a href=0.html></a><a href=1.HTML></a>");
        let links = "<a href=target.html></a><a href=Target.html></a>";
        for number in 0..300 {
            site.write(format!("{number}.html"), format!("{links}{number}"));
        }
        site.write(LARGE, format!("{links}{}", "text\n".repeat(50_000)));
        site
    });
    twin.run(job).succeeds();
    let before = site.snapshot();
    (site, before, twin.snapshot())
}

/// Five pages in `folder`, each of which links to or from `old/`.
fn random_site(seed: u64, folder: &str) -> Sandbox {
    let mut random = fastrand::Rng::with_seed(seed);
    let (outside, inside) = (["index.html", "a.html", "b.html"], ["old/c.html", "old/d.html"]);
    let site = Sandbox::new("");
    for (pages, targets, up) in [(&outside[..], &inside[..], ""), (&inside, &outside, "../")] {
        for page in pages {
            let mut link = |_| format!("<a href={up}{}></a>", random.choice(targets).unwrap());
            site.write(format!("{folder}/{page}"), [0; 3].map(&mut link).concat());
        }
    }
    site
}

/// Returns once the job has replaced its first file.
fn start_changing(site: &Sandbox, job: &[&str], before: &Snapshot) -> Child {
    let mut child = site.command(job).stderr(Stdio::null()).spawn().unwrap();
    let first = Path::new("0.html");
    while fs::read_to_string(site.path(first)).ok() == before[first] {
        assert!(child.try_wait().unwrap().is_none() || site.snapshot() != *before);
    }
    child
}

#[test]
fn files_that_were_staged_go_even_if_the_journal_is_lost() {
    let (site, _, after) = site_for(MOVE);
    cut_short(&site, MOVE, 8 << 10, Ending::Killed);
    fs::remove_dir_all(site.path("../state")).unwrap();
    site.run(MOVE).succeeds();
    assert!(site.snapshot() == after);
}
