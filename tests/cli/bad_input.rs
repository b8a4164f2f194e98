use crate::support::Sandbox;

/// The message about the one bad file, having seen that the rest of the site was still checked.
fn complaint(prepare: impl FnOnce(&Sandbox)) -> String {
    let site = Sandbox::new("//- /index.html\n<a href=gone.html></a><a href=odd.html#part></a>");
    prepare(&site);
    let run = site.run(&["check", "--format", "json"]);
    assert_eq!(run.findings()[0], "index.html:1 missing-file");
    assert_eq!(run.findings().last().unwrap(), "odd.html:1 unreadable");
    run.json()["findings"].as_array().unwrap().last().unwrap()["message"]
        .as_str()
        .unwrap()
        .to_owned()
}

#[test]
fn a_page_past_the_size_limit_is_named() {
    let message = complaint(|site| {
        std::fs::File::create(site.path("odd.html")).unwrap().set_len((64 << 20) + 1).unwrap()
    });
    assert!(message.contains("64 MiB"), "{message}");
}

#[test]
fn binary_data_under_a_pages_name_is_named() {
    assert!(
        complaint(|site| site.write("odd.html", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"))
            .contains("binary")
    );
}

#[test]
fn bytes_that_are_not_utf8_are_named_where_they_break_a_link() {
    let site = Sandbox::new("//- /café.html");
    site.write("index.html", b"<a href='caf\xe9.html'></a>");
    assert!(site.run(&["check"]).stdout.contains("bytes that are not UTF-8"));
}

#[test]
fn a_wrong_path_or_a_folder_without_pages_is_refused() {
    let site = Sandbox::new("//- /assets/a.css");
    site.run(&["check", "pubilc"]).is_refused("pubilc does not exist");
    site.run(&["check", "assets"]).is_refused("no page");
}

#[cfg(unix)]
mod unix {
    use std::fs;
    use std::os::unix::fs::{PermissionsExt, symlink};
    use std::os::unix::process::CommandExt;

    use super::*;
    use crate::support::Run;

    #[test]
    fn a_pipe_is_never_opened() {
        let make = |site: &Sandbox| {
            assert!(
                std::process::Command::new("mkfifo")
                    .arg(site.path("odd.html"))
                    .status()
                    .unwrap()
                    .success()
            )
        };
        assert!(complaint(make).contains("pipe"));
    }

    #[test]
    fn a_link_to_itself_is_named_and_a_folder_loop_is_walked_once() {
        assert!(
            complaint(|site| symlink("odd.html", site.path("odd.html")).unwrap()).contains("loop")
        );
        let site = Sandbox::new("//- /a/index.html\n<a href=up/a/up/a/></a><a href=gone></a>");
        symlink("..", site.path("a/up")).unwrap();
        assert_eq!(site.findings(&["--root-dir", "."]), ["a/index.html:1 missing-file"]);
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn a_name_that_is_not_utf8_is_read_and_can_be_linked_to() {
        use std::os::unix::ffi::OsStrExt;
        let site = Sandbox::new("//- /index.html\n<a href=caf%E9.html#a></a>");
        site.write(std::ffi::OsStr::from_bytes(b"caf\xe9.html"), "<a id=a href=gone></a>");
        assert_eq!(site.findings(&[]), ["caf\u{fffd}.html:1 missing-file"]);
    }

    #[test]
    fn an_unreadable_folder_is_named_and_links_into_it_are_not_called_broken() {
        let site = Sandbox::new(
            "//- /index.html\n<a href=locked/a.html></a><a href=gone></a>\n//- /locked/a.html",
        );
        let set_mode = |path: &str, mode| {
            fs::set_permissions(site.path(path), fs::Permissions::from_mode(mode)).unwrap()
        };
        set_mode("locked", 0o000);
        let mut command = site.command(&["check", "--format", "json"]);
        // Nothing is closed to root, so then a copy of the binary runs as nobody.
        if fs::read_dir(site.path("locked")).is_ok() {
            set_mode("..", 0o755);
            assert!(
                std::process::Command::new("cp")
                    .arg(command.get_program())
                    .arg(site.path("../copy"))
                    .status()
                    .unwrap()
                    .success()
            );
            command = std::process::Command::new(site.path("../copy"));
            command
                .args(["check", "--format", "json"])
                .current_dir(site.root())
                .env_clear()
                .uid(65534);
        }
        let found = Run::of(&mut command, b"").findings();
        set_mode("locked", 0o755);
        assert_eq!(found, ["index.html:1 missing-file", "locked:1 unreadable"]);
    }
}

#[test]
fn a_missing_path_of_very_many_segments_is_only_one_fault() {
    let site = Sandbox::new("//- /b.html");
    site.write("index.html", format!("<a href={}x.html></a>", "a/".repeat(32_000)));
    assert_eq!(site.findings(&[]), ["index.html:1 missing-file"]);
    assert!(!site.run(&["fix", "index.html:1"]).succeeds().stdout.contains("Create"));
    site.run(&["mv", "b.html", "c.html"]).succeeds();
}
