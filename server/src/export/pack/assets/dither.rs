//! Reduces an image to a few greys or colours, spreading each pixel's error over its neighbours
//! as Floyd and Steinberg do.

use image::{Pixel, Rgba, RgbaImage};
use png::{BitDepth, ColorType, Encoder, EncodingError};

use crate::config::Bits;

/// Shades of red, green and blue, which make 252 colours.
const SHADES: [i32; 3] = [6, 7, 6];

pub fn write_png(
    image: &RgbaImage,
    Bits(bits): Bits,
    out: &mut Vec<u8>,
) -> Result<(), EncodingError> {
    let mut encoder = Encoder::new(out, image.width(), image.height());
    encoder.set_depth(BitDepth::from_u8(bits).unwrap_or(BitDepth::Eight));
    let data = if bits == 8 {
        let [red, green, blue] = SHADES;
        let colour = |at| {
            [shade(at / blue / green, red), shade(at / blue % green, green), shade(at % blue, blue)]
        };
        encoder.set_color(ColorType::Indexed);
        encoder.set_palette(
            (0..red * green * blue).flat_map(colour).map(|c| c as u8).collect::<Vec<_>>(),
        );
        dither(image, SHADES, |pixel| on_white(pixel).to_rgb().0)
    } else {
        encoder.set_color(ColorType::Grayscale);
        let greys = dither(image, [1 << bits], |pixel| on_white(pixel).to_luma().0);
        let rows = greys.chunks(image.width().max(1) as usize);
        let byte = |greys: &[u8]| {
            (1..).zip(greys).map(|(place, grey)| grey << (8 - place * bits)).sum::<u8>()
        };
        rows.flat_map(|row| row.chunks(usize::from(8 / bits)).map(byte)).collect()
    };
    encoder.write_header()?.write_image_data(&data)
}

/// Each pixel as a number whose digits are the shades of its channels.
fn dither<const N: usize>(
    image: &RgbaImage,
    shades: [i32; N],
    channels: fn(&Rgba<u8>) -> [u8; N],
) -> Vec<u8> {
    let mut numbers = Vec::with_capacity(image.len() / 4);
    // In sixteenths, with a margin at either end.
    let mut below = vec![[0; N]; image.width() as usize + 2];
    for row in image.rows() {
        let mut errors = std::mem::replace(&mut below, vec![[0; N]; image.width() as usize + 2]);
        for (x, pixel) in row.enumerate() {
            let mut number = 0;
            for (channel, value) in channels(pixel).into_iter().enumerate() {
                let wanted = (i32::from(value) + errors[x + 1][channel] / 16).clamp(0, 255);
                let nearest = (wanted * (shades[channel] - 1) + 127) / 255;
                let error = wanted - shade(nearest, shades[channel]);
                errors[x + 2][channel] += 7 * error;
                for (step, share) in [3, 5, 1].into_iter().enumerate() {
                    below[x + step][channel] += share * error;
                }
                number = number * shades[channel] + nearest;
            }
            numbers.push(number as u8);
        }
    }
    numbers
}

fn shade(index: i32, shades: i32) -> i32 {
    index * 255 / (shades - 1)
}

fn on_white(pixel: &Rgba<u8>) -> Rgba<u8> {
    let alpha = u32::from(pixel[3]);
    pixel.map_without_alpha(|value| (255 - (255 - u32::from(value)) * alpha / 255) as u8)
}
