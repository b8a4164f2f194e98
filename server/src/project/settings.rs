//! Finds the options that apply to a path: the user's own, the site's file, then the job's.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use foldhash::HashSet;
use serde_json::{Value, json};

use super::{PathFault, Request, Source};
use crate::config::pattern::AnyCase;
use crate::config::{ConfigFile, Options, Pattern, Trust};
use crate::site::{Files, Kind, places_for, read_text};
use crate::source::{Disk, normalise, shown_name};

/// lychee's list of links to leave out, which a site that comes from there has already.
pub(super) const IGNORE_FILE: &str = ".lycheeignore";

pub struct Settings {
    /// The configuration file, unless only the user's own applies.
    pub file: Option<PathBuf>,
    pub trust: Trust,
    /// For whatever lies in none of the `sites`.
    pub general: Options,
    /// The `[[site]]` entries; without any, the top level if it names a root.
    pub sites: Vec<Options>,
    pub warnings: Vec<String>,
    /// The keys about the network that were ignored, and that the user has not set either.
    unheeded: Vec<&'static str>,
}

impl Settings {
    /// The file that applies to `path`.
    pub fn file_for(path: &Path, request: &Request) -> Option<PathBuf> {
        let named = request.config.as_ref().map(|named| normalise(&request.folder.join(named)));
        named.or_else(|| ConfigFile::find(path))
    }

    /// The configuration file and the ignore file. Paths that agree on these share their settings.
    pub(super) fn files_for(path: &Path, request: &Request) -> (Option<PathBuf>, Option<PathBuf>) {
        let nearest = |start: &Path| {
            places_for(IGNORE_FILE, start, &Disk).pop().filter(|file| Disk.kind(file) == Kind::File)
        };
        (Self::file_for(path, request), nearest(path).or_else(|| nearest(&request.folder)))
    }

    pub fn load(path: &Path, request: &Request) -> Result<Self> {
        // Making the schema and merging options take milliseconds, which most runs can spare.
        let schema = request.rules.schema;
        let own = ConfigFile::users_own().map(|own| ConfigFile::read(&own, Trust::Named, schema()));
        let mut own = own.transpose()?.map(|own| own.options);
        if let Some(own) = &mut own {
            own.site.root = None;
        }
        let merged = |of_file: Option<&Options>| {
            let mut beneath = of_file.into_iter().chain(&own);
            beneath.try_fold(request.overrides.clone(), |above, layer| layer.overridden_by(&above))
        };
        let (file, ignore_file) = Self::files_for(path, request);
        let ignored = ignore_file.as_deref().map(read_ignore_file).transpose()?.unwrap_or_default();
        let layered = |of_file: Option<&Options>| {
            let mut options = merged(of_file)?;
            options.site.root = options.site.root.map(|root| normalise(&root));
            options.site.sources = options.site.sources.map(|sources| normalise(&sources));
            options.check.baseline = options.check.baseline.map(|baseline| normalise(&baseline));
            for extra in &mut options.site.extra_root {
                extra.folder = normalise(&extra.folder);
            }
            options.filter.exclude.extend(ignored.iter().cloned());
            anyhow::Ok(options)
        };

        let trust =
            if request.config.is_some() || file.is_none() { Trust::Named } else { Trust::Found };
        let read = file.as_ref().map(|file| ConfigFile::read(file, trust, schema())).transpose()?;
        let mut general = layered(read.as_ref().map(|file| &file.options))?;
        let listed = match &read {
            Some(file) if request.overrides.site.root.is_none() => &file.sites[..],
            _ => &[],
        };
        let mut sites: Vec<_> = listed.iter().map(Some).map(layered).collect::<Result<_>>()?;
        leave_nested_sites_to_themselves(&mut sites);
        if sites.is_empty() && general.site.root.is_some() {
            sites.push(general.clone());
        }
        general.site.root = None;

        let warn = |file: &ConfigFile, key| {
            let path = file.path.display();
            format!(
                "{path}: `{key}` is ignored, as this file was only found; name it with --config to trust it"
            )
        };
        let warnings =
            read.iter().flat_map(|file| file.dropped.iter().map(|key| warn(file, key))).collect();
        let chosen = serde_json::to_value(merged(None)?.network)?;
        let mut unheeded = read.map(|file| file.dropped).unwrap_or_default();
        let is_unset = |value: &Value| [json!(null), json!([]), json!({})].contains(value);
        unheeded.retain(|key| chosen.get(key).is_some_and(is_unset));
        Ok(Self { file, trust, general, sites, warnings, unheeded })
    }

    /// Refuses to pass a job on `sources` that did less than a file which was only found asks for.
    pub fn require_heeded(sources: &[Source], request: &Request) -> Result<()> {
        let start = |source: &Source| match source {
            Source::Path(path) => normalise(&request.folder.join(path)),
            Source::Url(_) => request.folder.clone(),
        };
        let mut starts: Vec<PathBuf> = sources.iter().map(start).collect();
        if sources.is_empty() {
            starts.push(request.folder.clone());
        }
        let mut seen = HashSet::default();
        for start in starts {
            let Some(file) = Self::file_for(&start, request) else { continue };
            if seen.insert(file.clone())
                && let Some(what) = Self::load(&start, request)?.undone(sources)
            {
                let name = shown_name(&file, &request.folder);
                bail!("{name} was only found, so {what}; to trust it, add --config {name}");
            }
        }
        Ok(())
    }

    fn undone(&self, sources: &[Source]) -> Option<String> {
        let network = &self.general.network;
        let uses_network = network.checks_external()
            || sources.iter().any(|source| matches!(source, Source::Url(_)));
        let matters = |key: &&&str| match **key {
            "external" => true,
            "list" => sources.is_empty(),
            _ => uses_network,
        };
        if let Some(&key) = self.unheeded.iter().find(matters) {
            return Some(match key {
                "external" => {
                    "external links were not checked (--external=false accepts that)".into()
                }
                _ => format!("its `{key}` was ignored"),
            });
        }
        let is_uncrawled =
            self.trust == Trust::Found && sources.is_empty() && network.external.is_none();
        let crawled = self.sites.iter().find(|site| is_uncrawled && site.site.root.is_none())?;
        Some(format!("{} was not crawled", crawled.site.site_url.as_ref()?.0))
    }

    /// The innermost configured site that holds `path`, else the first whose extra root does.
    pub fn site_holding(&self, path: &Path) -> Option<&Options> {
        let rooted = self.sites.iter().filter_map(|site| Some((site, site.site.root.as_ref()?)));
        let holders = rooted.clone().filter(|(_, root)| path.starts_with(root));
        let innermost = holders.max_by_key(|(_, root)| root.as_os_str().len());
        let serves = |site: &&Options| {
            site.site.extra_root.iter().any(|extra| path.starts_with(&extra.folder))
        };
        innermost.map(|(site, _)| site).or_else(|| rooted.map(|(site, _)| site).find(serves))
    }

    pub fn folder(&self) -> Option<&Path> {
        self.file.as_deref().and_then(Path::parent)
    }
}

/// A regular expression on each line, in which case counts.
fn read_ignore_file(path: &Path) -> Result<Vec<Pattern<AnyCase>>> {
    let text = read_text(&Disk, path)
        .with_context(|| PathFault::new(path, format!("cannot read {}", path.display())))?;
    let lines =
        text.split('\n').flat_map(|line| line.trim_end().split('\r')).map(str::trim).enumerate();
    let pattern = |(index, line): (usize, &str)| {
        let fault =
            |why| anyhow!(PathFault::new(path, format!("{}:{}: {why}", path.display(), index + 1)));
        format!("(?-i){line}").parse().map_err(fault)
    };
    lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#')).map(pattern).collect()
}

/// Where one site is served below another, the outer one does not have those pages, and must not
/// call its links to them broken.
fn leave_nested_sites_to_themselves(sites: &mut [Options]) {
    let served = |site: &Options| site.site.site_url.clone().zip(site.site.root.clone());
    let all: Vec<_> = sites.iter().filter_map(served).collect();
    for site in sites {
        let Some((outer, outer_root)) = served(site) else { continue };
        for (inner, inner_root) in &all {
            let below =
                inner.0.as_str().strip_prefix(outer.0.as_str()).filter(|below| !below.is_empty());
            if below.is_some_and(|below| outer_root.join(below) != *inner_root) {
                let pattern =
                    format!("^{}([/?#]|$)", regex::escape(inner.0.as_str().trim_end_matches('/')));
                site.filter.exclude.extend(pattern.parse());
            }
        }
    }
}
