//! The sources that a command reads.

use std::ffi::OsString;

use anyhow::Result;

use super::common::Common;
use crate::config::Options;
use crate::project::{Request, Source};

#[derive(clap::Args)]
pub struct Inputs {
    /// Folders, files, URLs, or - for standard input [default: the configured sites, else .]
    #[arg(value_name = "SOURCE", help_heading = None)]
    pub sources: Vec<OsString>,

    #[command(flatten)]
    pub common: Common,
}

impl Inputs {
    /// `add` puts in the command's own options.
    pub fn read(&self, add: impl FnOnce(&mut Options)) -> Result<(Vec<Source>, Request)> {
        let request = self.common.request_with(add)?;
        Ok((self.common.sources(&self.sources, &request)?, request))
    }
}
