//! Keeps a web site's links right. `docs/architecture.md` maps the modules.

pub mod cli;
pub mod config;
pub mod export;
pub mod language;
pub mod lsp;
pub mod progress;
pub mod project;
pub mod refactor;
pub mod rules;
pub mod site;
pub mod source;
pub mod text;

#[cfg(test)]
mod fixture;
