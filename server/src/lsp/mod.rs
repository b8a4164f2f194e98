//! The language server: a thin front, a file per request. Knows nothing of the command line.
//!
//! Handlers only record what changed. One thread turns that into diagnostics for the open
//! documents, another does whatever needs a whole site, and each request runs on a thread of its own.

mod background;
mod capabilities;
mod code_actions;
mod code_lens;
mod commands;
mod completion;
mod description;
mod diagnostics;
mod documents;
mod external;
mod foreground;
mod hover;
mod jobs;
mod lifecycle;
mod live_site;
mod moves;
mod navigation;
mod positions;
mod preferences;
mod queues;
mod rename;
mod server;
mod sites;
mod state;
mod subject;
mod symbols;
mod uri;
mod workspace_edit;

use std::process::ExitCode;

use anyhow::Result;
use tower_lsp::{LspService, Server};

/// Serves one client on standard input and output.
pub fn serve() -> Result<ExitCode> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    let was_shut_down = runtime.block_on(async {
        let (service, socket) = LspService::build(server::Backend::new)
            .custom_method("window/workDoneProgress/cancel", server::Backend::cancel_progress)
            .finish();
        let (service, ending) = lifecycle::Lifecycle::new(service);
        // Requests wait on their own threads, so a few slow ones must not hold up typing.
        let server =
            Server::new(tokio::io::stdin(), tokio::io::stdout(), socket).concurrency_level(256);
        tokio::select! {
            () = server.serve(service) => {}
            () = ending.exit.notified() => {}
        }
        ending.was_shut_down()
    });
    // A thread is still blocked on standard input, which may never close.
    runtime.shutdown_background();
    Ok(ExitCode::from(u8::from(!was_shut_down)))
}
