//! File URIs and paths. Clients spell one file in several ways, so files are keyed by path.

use std::path::PathBuf;

use percent_encoding::percent_decode_str;
use tower_lsp::lsp_types::Url;

use crate::source::normalise;

pub fn to_path(uri: &Url) -> Option<PathBuf> {
    match uri.scheme() {
        "file" if cfg!(windows) => windows_path(uri).map(PathBuf::from),
        "file" => uri.to_file_path().ok().map(|path| normalise(&path)),
        _ => None,
    }
}

/// Works on text, so that it is tested on every system. VS Code writes `c%3A` where others write `C:`.
fn windows_path(uri: &Url) -> Option<String> {
    let path = percent_decode_str(uri.path()).decode_utf8().ok()?.replace('/', "\\");
    let path = path.trim_end_matches('\\');
    match (uri.host_str(), path.as_bytes()) {
        (Some(server), _) => Some(format!(r"\\{server}{path}")),
        (None, [b'\\', drive, b':', ..]) if drive.is_ascii_alphabetic() => Some(format!(
            r"{}:\{}",
            drive.to_ascii_uppercase() as char,
            path[3..].trim_start_matches('\\')
        )),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn on_windows(uri: &str) -> Option<String> {
        windows_path(&Url::parse(uri).unwrap())
    }

    #[test]
    fn every_spelling_of_a_drive_gives_one_path() {
        for uri in [
            "file:///c%3A/My%20Site/caf%C3%A9.html",
            "file:///C:/My Site/café.html",
            r"file:///c:\My Site\café.html",
        ] {
            assert_eq!(on_windows(uri).as_deref(), Some(r"C:\My Site\café.html"), "{uri}");
        }
        assert_eq!(on_windows("file:///d%3A/").as_deref(), Some(r"D:\"));
    }

    #[test]
    fn a_share_keeps_its_server_and_a_path_needs_its_drive() {
        assert_eq!(
            on_windows("file://server/share/a.html").as_deref(),
            Some(r"\\server\share\a.html")
        );
        assert_eq!(on_windows("file:///site/a.html"), None);
    }
}
