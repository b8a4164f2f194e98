//! Finds the other documents that the configuration names, and reads their maps.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use url::Url;

use super::Sources;
use crate::config::{Lookup, OtherDocument};
use crate::export::pack::{Neighbour, Neighbours, TargetMap};
use crate::site::bare;
use crate::text::quoted;

/// `folder` is the output's, from which the documents' names lead.
pub fn load(sources: &Sources, folder: &Path) -> Result<Neighbours> {
    let neighbour = |rule: &OtherDocument| {
        let prefix = quoted(&rule.prefix);
        let names = rule.name.as_slice();
        let existing =
            names.iter().find(|name| name.contains("://") || folder.join(name).is_file());
        let name = existing.or(names.first()).filter(|name| !name.is_empty());
        let Some(name) = name.cloned() else {
            bail!("the document for the prefix {prefix} needs a name")
        };
        ensure!(
            rule.prefix.contains(|c| !"./\\".contains(c)),
            "the prefix {prefix} would match every link"
        );
        ensure!(
            rule.lookup == Lookup::Name || rule.map.is_some(),
            "the document for the prefix {prefix} needs a `map`, unless its `lookup` is \"name\""
        );
        let map =
            rule.map.as_deref().map(|map| read_map(sources, map, &name)).transpose()?.flatten();
        Ok(Neighbour { rule: rule.clone(), name, map })
    };
    let rules = &sources.options.documents.pack.document;
    Ok(Neighbours(rules.iter().map(neighbour).collect::<Result<_>>()?))
}

/// `None` if it is not there, as on the first of two passes.
fn read_map(sources: &Sources, location: &str, document: &str) -> Result<Option<TargetMap>> {
    let progress = sources.progress;
    let url = if location.contains("://") { Url::parse(location).ok() } else { None };
    let shown = url.as_ref().map_or_else(|| location.to_owned(), |url| bare(url).into());
    let cannot = || format!("cannot read the map {shown}");
    let bytes = match &url {
        Some(url) => match sources.permit(url) {
            Some(url) => match sources.client.download(&url, progress) {
                Ok(map) => Ok(map.bytes),
                Err(why) => Err(why.to_string()),
            },
            None => {
                Err("a configuration file that was only found needs --external to fetch it"
                    .to_owned())
            }
        },
        None if Path::new(location).is_file() => Ok(std::fs::read(location).with_context(cannot)?),
        None => Err(format!("pack {document} with --write-map, and then this document again")),
    };
    progress.proceed()?;
    match bytes {
        Ok(bytes) => TargetMap::parse(&bytes).with_context(cannot).map(Some),
        Err(why) => {
            progress.warn(format!("the map {shown} is not at hand: {why}"));
            Ok(None)
        }
    }
}
