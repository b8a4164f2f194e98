//! Raster images: checked, and where asked or needed, shrunk, dithered or converted.

use std::io::Cursor;

use image::codecs::jpeg::JpegEncoder;
use image::imageops::FilterType;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, Limits};
use memchr::memmem;
use parking_lot::Mutex;

use super::{AssetKind, ImageRules, dither};
use crate::export::pack::Medium;

const MOST_MEGAPIXELS: u64 = 100;

/// Images that take more bytes than this are decoded one at a time.
const LARGE: u64 = 64 << 20;

pub fn prepare(
    bytes: Vec<u8>,
    rules: ImageRules,
    medium: Medium,
) -> Result<(AssetKind, Vec<u8>), String> {
    static TURN: Mutex<()> = Mutex::new(());
    let damaged = |_| "it is damaged".to_owned();
    let format = image::guess_format(&bytes).map_err(|_| "it is damaged, or not an image")?;
    let kind = match format {
        ImageFormat::Png => Some(AssetKind::PNG),
        ImageFormat::Jpeg => Some(AssetKind::JPEG),
        ImageFormat::Gif => Some(AssetKind::GIF),
        // Browsers show these, but reading systems need not.
        ImageFormat::WebP => (medium == Medium::Html).then_some(AssetKind::WEBP),
        ImageFormat::Avif if medium == Medium::Html && rules == ImageRules::default() => {
            return Ok((AssetKind::AVIF, bytes));
        }
        ImageFormat::Bmp | ImageFormat::Ico => None,
        other => {
            let name = format!("{other:?}").to_uppercase();
            return Err(format!("{name} images cannot be converted"));
        }
    };
    if format == ImageFormat::Jpeg && is_cut_short(&bytes) {
        return Err("it is damaged".to_owned());
    }

    let mut reader = ImageReader::with_format(Cursor::new(&bytes), format);
    let mut limits = Limits::default();
    limits.max_alloc = Some(MOST_MEGAPIXELS * 8_000_000);
    reader.limits(limits);
    let mut decoder = reader.into_decoder().map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    if u64::from(width) * u64::from(height) > MOST_MEGAPIXELS * 1_000_000 {
        return Err(format!(
            "at {width} × {height} it is over the limit of {MOST_MEGAPIXELS} megapixels"
        ));
    }
    let _turn = (decoder.total_bytes() > LARGE).then(|| TURN.lock());
    let orientation = decoder.orientation();
    let mut image = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    if let Ok(orientation) = orientation {
        image.apply_orientation(orientation);
    }

    let size = (image.width(), image.height());
    match (rules.fit(size), kind) {
        (fitted, _) if fitted != size => image = shrunk(&image, fitted),
        (_, Some(kind)) if rules.bits.is_none() => return Ok((kind, bytes)),
        _ => {}
    }
    let is_photograph =
        matches!(format, ImageFormat::Jpeg | ImageFormat::WebP) && !image.has_alpha();
    let mut encoded = Vec::new();
    let written = match rules.bits {
        Some(bits) => {
            dither::write_png(&image.into_rgba8(), bits, &mut encoded).map(|()| AssetKind::PNG).ok()
        }
        None if is_photograph => image
            .write_with_encoder(JpegEncoder::new_with_quality(&mut encoded, 88))
            .map(|()| AssetKind::JPEG)
            .ok(),
        None => image
            .write_to(Cursor::new(&mut encoded), ImageFormat::Png)
            .map(|()| AssetKind::PNG)
            .ok(),
    };
    Ok((written.ok_or("it cannot be converted")?, encoded))
}

fn shrunk(image: &DynamicImage, (width, height): (u32, u32)) -> DynamicImage {
    // Averaging is much faster than filtering, and as good once several pixels fall into one.
    if image.width() / width >= 3 && image.height() / height >= 3 {
        image.thumbnail_exact(width, height)
    } else {
        image.resize_exact(width, height, FilterType::CatmullRom)
    }
}

/// The decoder would fill the rest of such an image with grey.
fn is_cut_short(jpeg: &[u8]) -> bool {
    memmem::find(jpeg, b"\xff\xda")
        .is_none_or(|scan| memmem::find(&jpeg[scan..], b"\xff\xd9").is_none())
}
