//! Runs the real binary on small sites in temporary folders.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub type Snapshot = std::collections::BTreeMap<PathBuf, Option<String>>;

pub struct Sandbox {
    home: TempDir,
}

#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    /// `files` is a site in one string, in which a line `//- /path` starts each file.
    pub fn new(files: &str) -> Self {
        let sandbox = Self { home: TempDir::new().unwrap() };
        fs::create_dir(sandbox.root()).unwrap();
        for file in files.split("//- /").skip(1) {
            let (path, text) = file.split_once('\n').unwrap_or((file, ""));
            sandbox.write(
                path.trim(),
                text.lines().map(str::trim_start).collect::<Vec<_>>().join("\n"),
            );
        }
        sandbox
    }

    /// A copy of a folder in this repository, as the top of a repository of its own.
    pub fn repository_from(folder: impl AsRef<Path>) -> Self {
        let sandbox = Self::new("");
        sandbox.copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join(folder), Path::new(""));
        git2::Repository::init(sandbox.root()).unwrap();
        sandbox
    }

    pub fn root(&self) -> PathBuf {
        dunce::canonicalize(self.home.path()).unwrap().join("site")
    }

    pub fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        self.root().join(path)
    }

    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    fn copy(&self, from: &Path, to: &Path) {
        for entry in fs::read_dir(from).unwrap().flatten() {
            if entry.path().is_dir() {
                self.copy(&entry.path(), &to.join(entry.file_name()));
            } else {
                self.write(to.join(entry.file_name()), fs::read(entry.path()).unwrap());
            }
        }
    }

    pub fn read(&self, path: impl AsRef<Path>) -> String {
        fs::read_to_string(self.path(path)).unwrap().trim_end().to_owned()
    }

    /// The binary in the site's folder, cut off from the user's own settings, cache and proxies.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_linkwright"));
        command.args(arguments).current_dir(self.root()).env("NO_COLOR", "1");
        command.env("HOME", self.home.path());
        command.env("XDG_CONFIG_HOME", self.home.path().join("config"));
        command.env("XDG_STATE_HOME", self.home.path().join("state"));
        command.env("XDG_CACHE_HOME", self.home.path().join("cache"));
        for proxy in ["http_proxy", "https_proxy", "all_proxy", "no_proxy"] {
            command.env_remove(proxy).env_remove(proxy.to_uppercase());
        }
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        Run::of(&mut self.command(arguments), b"")
    }

    pub fn run_in(&self, folder: &str, arguments: &[&str]) -> Run {
        Run::of(self.command(arguments).current_dir(self.path(folder)), b"")
    }

    /// Every file and folder, by its path from the root. A folder has no content.
    pub fn snapshot(&self) -> Snapshot {
        let mut all = Snapshot::new();
        let mut folders = vec![self.root()];
        while let Some(folder) = folders.pop() {
            for entry in fs::read_dir(folder).unwrap().flatten() {
                let path = entry.path();
                let name = path.strip_prefix(self.root()).unwrap().to_owned();
                all.insert(name, fs::read_to_string(&path).ok());
                if entry.file_type().unwrap().is_dir() {
                    folders.push(path);
                }
            }
        }
        all
    }

    /// What `check` finds, as `file:line rule`.
    pub fn findings(&self, arguments: &[&str]) -> Vec<String> {
        self.run(&[&["check", "--format", "json"], arguments].concat()).findings()
    }
}

impl Run {
    pub fn of(command: &mut Command, input: &[u8]) -> Self {
        let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = piped.spawn().unwrap();
        // A command that refuses its arguments ends without reading.
        let _ = child.stdin.take().unwrap().write_all(input);
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        Self {
            status: output.status.code().unwrap(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("not JSON: {self:?}"))
    }

    pub fn findings(&self) -> Vec<String> {
        let show = |f: &Value| {
            format!("{}:{} {}", f["file"].as_str().unwrap(), f["line"], f["rule"].as_str().unwrap())
        };
        self.json()["findings"].as_array().unwrap().iter().map(show).collect()
    }

    #[track_caller]
    pub fn succeeds(self) -> Self {
        assert_eq!(self.status, 0, "{self:?}");
        self
    }

    /// Asserts that the job was refused with a message that holds `words`.
    #[track_caller]
    pub fn is_refused(&self, words: &str) {
        assert!(self.status == 2 && self.stderr.contains(words), "{self:?}");
    }
}

/// Each case in a folder of the repository, with its broken links as `file:line rule`.
pub fn cases(folder: &str) -> Vec<(PathBuf, std::collections::BTreeSet<String>)> {
    let show = |link: &Value| {
        format!(
            "{}:{} {}",
            link["file"].as_str().unwrap(),
            link["line"],
            link["kind"].as_str().unwrap()
        )
    };
    let mut cases = Vec::new();
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap().flatten()
    {
        if entry.path().is_dir() {
            let expected = fs::read(entry.path().join("expected.json")).unwrap();
            let expected: Value = serde_json::from_slice(&expected).unwrap();
            cases.push((
                entry.path(),
                expected["broken"].as_array().unwrap().iter().map(show).collect(),
            ));
        }
    }
    cases
}

/// Asserts that each of the `count` cases in a folder, as a repository, gets the verdict it expects.
pub fn check_repositories(folder: &str, count: usize) {
    let cases = cases(folder);
    assert_eq!(cases.len(), count);
    for (folder, broken) in cases {
        let found = Sandbox::repository_from(folder.join("site")).findings(&[]);
        assert_eq!(std::collections::BTreeSet::from_iter(found), broken, "{}", folder.display());
    }
}
