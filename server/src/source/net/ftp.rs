//! Asks an FTP server whether it has a path. No data connection is opened, so the server cannot
//! send the client anywhere else.

use std::net::{IpAddr, SocketAddr};

use percent_encoding::percent_decode_str;
use suppaftp::FtpError;
use suppaftp::tokio::AsyncFtpStream;
use suppaftp::types::FileType;
use url::Url;

use super::credentials::login;
use super::{Failure, Response, Zone};
use crate::site::Verdict;

const FOUND: u16 = 213;
const UNAVAILABLE: u32 = 550;

pub(super) async fn ask(url: &Url, addresses: &[IpAddr], zone: Zone) -> Result<Response, Failure> {
    let [user, password] = login(url).unwrap_or_else(|| ["anonymous".into(), "linkwright@".into()]);
    let path = url.path().split(";type=").next().unwrap_or_default().trim_start_matches('/');
    let path = percent_decode_str(path).decode_utf8_lossy();
    if [&*user, &password, &path].iter().any(|text| text.contains(char::is_control)) {
        return Err(Failure::Forbidden(
            "an FTP address with a control character, which is never requested".into(),
        ));
    }
    let port = url.port_or_known_default().unwrap_or_default();
    let sockets: Vec<_> = addresses.iter().map(|&address| SocketAddr::new(address, port)).collect();
    let session = async {
        let mut server = AsyncFtpStream::connect(&sockets[..]).await?;
        server.login(&user, &password).await?;
        let exists = has(&mut server, &path).await;
        // The answer stands however the goodbye goes.
        let _ = server.quit().await;
        exists
    };
    let answer =
        |status, verdict, why: &str| Ok(Response::plain(status, verdict, why.into(), zone));
    match session.await {
        Ok(true) => answer(FOUND, Verdict::Works, "the FTP server has it"),
        Ok(false) => answer(UNAVAILABLE as u16, Verdict::Dead, "550 No such file or folder"),
        Err(FtpError::Io(error)) => Err(Failure::of(&error)),
        Err(FtpError::UnexpectedResponse(reply)) => {
            let code = reply.status.code();
            let reason = format!("the FTP server says {code}, {}", reply.status.desc());
            let may_pass = (400..500).contains(&code);
            Err(if may_pass { Failure::Passing(reason) } else { Failure::Lasting(reason) })
        }
        Err(_) => Err(Failure::Lasting("the server does not speak FTP".into())),
    }
}

async fn has(server: &mut AsyncFtpStream, path: &str) -> Result<bool, FtpError> {
    // The same code also stands for "not for you", which proves nothing.
    let is_absent = |error: &FtpError| match error {
        FtpError::UnexpectedResponse(reply) => {
            let words = String::from_utf8_lossy(&reply.body).to_lowercase();
            reply.status.code() == UNAVAILABLE && !words.contains("denied")
        }
        _ => false,
    };
    if path.is_empty() {
        return Ok(true);
    }
    // Many servers give a size only in binary mode.
    server.transfer_type(FileType::Binary).await?;
    let Err(as_file) = server.size(path).await else { return Ok(true) };
    match server.cwd(path).await {
        Ok(()) => Ok(true),
        Err(as_folder) if !is_absent(&as_folder) => Err(as_folder),
        Err(_) if is_absent(&as_file) || path.ends_with('/') => Ok(false),
        Err(_) => Err(as_file),
    }
}
