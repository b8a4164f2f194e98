//! A pass means that the site was looked at, and no job leaks or destroys what it was not asked to.

mod catch_alls;
mod outages;
mod outputs;
mod passwords;
#[path = "../web/server.rs"]
pub mod server;
mod sign_outs;
mod summary;
#[path = "../support/mod.rs"]
pub mod support;
mod unlisted;
