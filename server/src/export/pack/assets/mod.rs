//! Images, fonts and stylesheets. Each is prepared once, and stored once under its content's hash.

mod dither;
pub mod loader;
mod picture;
mod sheets;

use std::hash::Hash;
use std::num::NonZeroU32;
use std::sync::{Arc, OnceLock};

use base64::prelude::{BASE64_STANDARD, Engine};
use dashmap::DashMap;

use super::library::SiteFile;
use super::names::digest;
use super::style::{Conditions, Import};
use crate::config::{Bits, PackOptions};

#[derive(Default)]
pub struct Assets {
    stored: DashMap<u64, Arc<Asset>>,
    images: OnceMap<(SiteFile, ImageRules), Result<Prepared, String>>,
    fonts: OnceMap<SiteFile, Result<Prepared, String>>,
    sheets: OnceMap<(SiteFile, ImageRules, Conditions), Result<Arc<Sheet>, String>>,
}

pub struct Asset {
    pub key: u64,
    pub kind: AssetKind,
    pub bytes: Vec<u8>,
}

/// An asset, and what went wrong within it, which concerns every page that uses it.
#[derive(Clone)]
struct Prepared {
    asset: Arc<Asset>,
    warnings: Vec<String>,
}

struct Sheet {
    /// `None` if it has no rules of its own.
    asset: Option<Arc<Asset>>,
    imports: Vec<Import>,
    warnings: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AssetKind {
    pub media_type: &'static str,
    extension: &'static str,
}

/// What is done to a page's images.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ImageRules {
    /// Zero for no images.
    pub bits: Option<Bits>,
    pub max_width: Option<NonZeroU32>,
    pub max_height: Option<NonZeroU32>,
}

struct OnceMap<K, V>(DashMap<K, Arc<OnceLock<V>>>);

impl Assets {
    /// In an order that does not depend on which thread came first.
    pub fn all(&self) -> Vec<Arc<Asset>> {
        let mut all: Vec<_> = self.stored.iter().map(|asset| asset.clone()).collect();
        all.sort_unstable_by_key(|asset| asset.key);
        all
    }

    pub fn get(&self, key: u64) -> Option<Arc<Asset>> {
        self.stored.get(&key).map(|asset| asset.clone())
    }

    fn store(&self, asset: &Arc<Asset>) -> Arc<Asset> {
        self.stored.entry(asset.key).or_insert_with(|| asset.clone()).clone()
    }
}

impl Asset {
    pub fn new(kind: AssetKind, bytes: Vec<u8>) -> Arc<Self> {
        Arc::new(Self { key: digest(&bytes), kind, bytes })
    }

    pub fn file_name(&self) -> String {
        format!("{:016x}.{}", self.key, self.kind.extension)
    }

    pub fn data_url(&self) -> String {
        let mut url = format!("data:{};base64,", self.kind.media_type);
        BASE64_STANDARD.encode_string(&self.bytes, &mut url);
        url
    }

    /// Only for a stylesheet.
    pub fn text(&self) -> &str {
        str::from_utf8(&self.bytes).unwrap_or_default()
    }
}

impl AssetKind {
    pub const CSS: Self = Self::new("text/css", "css");
    pub const SVG: Self = Self::new("image/svg+xml", "svg");
    const PNG: Self = Self::new("image/png", "png");
    const JPEG: Self = Self::new("image/jpeg", "jpg");
    const GIF: Self = Self::new("image/gif", "gif");
    const WEBP: Self = Self::new("image/webp", "webp");
    const AVIF: Self = Self::new("image/avif", "avif");

    const fn new(media_type: &'static str, extension: &'static str) -> Self {
        Self { media_type, extension }
    }

    fn of_font(bytes: &[u8]) -> Option<Self> {
        Some(match bytes.first_chunk()? {
            b"wOF2" => Self::new("font/woff2", "woff2"),
            b"wOFF" => Self::new("font/woff", "woff"),
            b"OTTO" => Self::new("font/otf", "otf"),
            b"\0\x01\0\0" | b"true" => Self::new("font/ttf", "ttf"),
            _ => return None,
        })
    }

    pub fn is_compressed(self) -> bool {
        !matches!(self.extension, "css" | "svg" | "otf" | "ttf")
    }
}

impl ImageRules {
    pub fn new(options: &PackOptions) -> Self {
        Self { bits: options.bits(), max_width: options.max_width, max_height: options.max_height }
    }

    pub fn keeps_images(self) -> bool {
        self.bits != Some(Bits(0))
    }

    /// A size within the limits, of the same shape and never larger.
    pub fn fit(self, (width, height): (u32, u32)) -> (u32, u32) {
        let ratio = |most: Option<NonZeroU32>, size| {
            most.map_or(1.0, |most| f64::from(most.get()) / f64::from(size))
        };
        let scale = ratio(self.max_width, width).min(ratio(self.max_height, height)).min(1.0);
        let scaled = |size: u32| ((f64::from(size) * scale).round() as u32).max(size.min(1));
        (scaled(width), scaled(height))
    }
}

impl<K: Eq + Hash, V: Clone> OnceMap<K, V> {
    /// A second thread waits for the first one's result, so `make` must not ask for its own key.
    fn get(&self, key: K, make: impl FnOnce() -> V) -> V {
        let cell = self.0.entry(key).or_default().clone();
        cell.get_or_init(make).clone()
    }
}

impl<K: Eq + Hash, V> Default for OnceMap<K, V> {
    fn default() -> Self {
        Self(DashMap::new())
    }
}
