//! Sends a report by mail.

use std::time::{Duration, UNIX_EPOCH};

use anyhow::{Context, Result, anyhow, bail, ensure};
use lettre::message::header::ContentType;
use lettre::message::{Mailbox, MultiPart};
use lettre::{Message, SmtpTransport, Transport};
use percent_encoding::percent_decode_str;
use url::{Host, Url};

use crate::config::ReportOptions;
use crate::text::{fold_space, quoted};

const VARIABLE: &str = "LINKWRIGHT_SMTP";
const EXAMPLE: &str = "smtps://user:password@mail.example.com";
const TIMEOUT: Duration = Duration::from_secs(60);

/// All that a mail needs but its content. It is made first, so that a slip costs no crawl.
pub struct Envelope {
    transport: SmtpTransport,
    from: Mailbox,
    to: Vec<Mailbox>,
    subject: Option<String>,
}

pub enum MailBody {
    /// With a summary for programs that show no HTML.
    Page {
        html: String,
        summary: String,
    },
    Text(String),
}

impl Envelope {
    /// `None` if there are no recipients.
    pub fn new(options: &ReportOptions) -> Result<Option<Self>> {
        let to =
            options.mail_to.iter().map(|address| mailbox(address)).collect::<Result<Vec<_>>>()?;
        let Some(first) = to.first() else { return Ok(None) };
        let written = std::env::var(VARIABLE).ok().filter(|written| !written.trim().is_empty());
        let url = secured(&written.with_context(|| {
            format!("to send mail, set {VARIABLE} to a URL such as {EXAMPLE}")
        })?)?;
        let user = percent_decode_str(url.username()).decode_utf8_lossy();
        let from = match &options.mail_from {
            Some(address) => mailbox(address)?,
            None => user.parse().unwrap_or_else(|_| first.clone()),
        };
        let transport = SmtpTransport::from_url(url.as_str())
            .map_err(|error| anyhow!("cannot use {VARIABLE}: {error}"))?;
        Ok(Some(Self {
            transport: transport.timeout(Some(TIMEOUT)).build(),
            from,
            to,
            subject: options.subject.clone(),
        }))
    }

    pub fn send(&self, usual_subject: &str, body: MailBody) -> Result<()> {
        let subject =
            self.subject.as_deref().unwrap_or(usual_subject).replace(char::is_control, " ");
        let message = Message::builder()
            .message_id(Some(self.new_message_id()))
            .from(self.from.clone())
            .subject(fold_space(&subject));
        let message = self.to.iter().cloned().fold(message, |message, to| message.to(to));
        let message = match body {
            MailBody::Page { html, summary } => {
                message.multipart(MultiPart::alternative_plain_html(summary, html))
            }
            MailBody::Text(text) => message.header(ContentType::TEXT_PLAIN).body(text),
        };
        let sent = self.transport.send(&message?);
        sent.map(drop)
            .map_err(|error| anyhow!("cannot send the report to {}: {error}", self.recipients()))
    }

    /// Not every relay adds one, and Gmail refuses mail that has none.
    fn new_message_id(&self) -> String {
        let time = UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
        let domain = Host::parse(self.from.email.domain());
        let domain = domain.map_or("localhost".to_owned(), |domain| domain.to_string());
        format!("<{time:x}.{:x}.linkwright@{domain}>", std::process::id())
    }

    pub fn recipients(&self) -> String {
        self.to.iter().map(|to| to.email.to_string()).collect::<Vec<_>>().join(", ")
    }
}

fn mailbox(written: &str) -> Result<Mailbox> {
    let address = written.trim();
    let parsed = if address.contains(char::is_control) { None } else { address.parse().ok() };
    parsed.with_context(|| format!("{} is not one mail address", quoted(written)))
}

/// The server's URL, insisting on TLS unless the mail stays on this computer. The URL may hold a
/// password, so no message repeats it.
fn secured(written: &str) -> Result<Url> {
    let parsed = Url::parse(written.trim())
        .ok()
        .filter(|url| matches!(url.scheme(), "smtp" | "smtps") && url.has_host());
    let mut url = parsed.with_context(|| format!("{VARIABLE} is not a URL such as {EXAMPLE}"))?;
    ensure!(
        url.fragment().is_none() && !url.path().contains('@'),
        "{VARIABLE} is cut short by a `#` or `/`; percent-encode those in the password"
    );
    match url.query() {
        None if url.scheme() == "smtp" && !is_loopback(&url) => url.set_query(Some("tls=required")),
        None | Some("tls=required") => {}
        Some(_) => bail!("{VARIABLE} takes no parameter but `tls=required`"),
    }
    Ok(url)
}

fn is_loopback(url: &Url) -> bool {
    // The host of a scheme that browsers do not know is left as text.
    match url.host_str().and_then(|host| Host::parse(host).ok()) {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_mail_that_stays_here_goes_without_tls() {
        let query = |url| secured(url).unwrap().query().map(str::to_owned);
        for remote in ["smtp://mail.example", "smtp://u:p@localhost.example:25", "smtp://192.0.2.1"]
        {
            assert_eq!(query(remote).as_deref(), Some("tls=required"), "{remote}");
        }
        for direct in ["smtp://localhost", "smtp://127.0.0.1:2525", "smtps://mail.example"] {
            assert_eq!(query(direct), None, "{direct}");
        }
    }

    #[test]
    fn a_refusal_never_shows_the_password() {
        for url in [
            "smtp://u:secret@mail.example?tls=opportunistic",
            "http://u:secret@x",
            "smtp://u:1/secret@x",
        ] {
            assert!(!format!("{:#}", secured(url).unwrap_err()).contains("secret"));
        }
    }
}
