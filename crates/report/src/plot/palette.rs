//! Colours that readers with any common colour blindness can tell apart.

use plotters::style::RGBColor;

pub(crate) const INK: RGBColor = RGBColor(0x22, 0x26, 0x2b);
pub(crate) const GREY: RGBColor = RGBColor(0x7a, 0x80, 0x88);
pub(crate) const FAINT: RGBColor = RGBColor(0xe6, 0xe8, 0xeb);

// Okabe and Ito's palette.
pub(crate) const BLUE: RGBColor = RGBColor(0x00, 0x72, 0xb2);
pub(crate) const VERMILION: RGBColor = RGBColor(0xd5, 0x5e, 0x00);
pub(crate) const GREEN: RGBColor = RGBColor(0x00, 0x9e, 0x73);
pub(crate) const ORANGE: RGBColor = RGBColor(0xe6, 0x9f, 0x00);
pub(crate) const SKY: RGBColor = RGBColor(0x56, 0xb4, 0xe9);
const PINK: RGBColor = RGBColor(0xcc, 0x79, 0xa7);

/// For lines side by side. The last six are from Paul Tol's muted scheme.
pub(crate) const SERIES: [RGBColor; 12] = [
    BLUE,
    VERMILION,
    GREEN,
    PINK,
    ORANGE,
    SKY,
    RGBColor(0x33, 0x22, 0x88),
    RGBColor(0x99, 0x99, 0x33),
    RGBColor(0x88, 0x22, 0x55),
    RGBColor(0x11, 0x77, 0x33),
    RGBColor(0xaa, 0x44, 0x99),
    RGBColor(0x44, 0xaa, 0x99),
];

/// ColorBrewer's yellow-green-blue, dark first. Its lightness rises steadily, so it prints in grey.
const RAMP: [RGBColor; 6] = [
    RGBColor(0x25, 0x34, 0x94),
    RGBColor(0x2c, 0x7f, 0xb8),
    RGBColor(0x41, 0xb6, 0xc4),
    RGBColor(0x7f, 0xcd, 0xbb),
    RGBColor(0xc7, 0xe9, 0xb4),
    RGBColor(0xff, 0xff, 0xcc),
];

/// From dark at 0 to light at 1.
pub(crate) fn ramp(share: f64) -> RGBColor {
    let position = share.clamp(0.0, 1.0) * (RAMP.len() - 1) as f64;
    let below = (position as usize).min(RAMP.len() - 2);
    mix(RAMP[below], RAMP[below + 1], position - below as f64)
}

/// The colour at this strength on white. Unlike transparency, it survives every word processor.
pub(crate) fn tint(colour: RGBColor, strength: f64) -> RGBColor {
    mix(RGBColor(255, 255, 255), colour, strength)
}

fn mix(from: RGBColor, to: RGBColor, share: f64) -> RGBColor {
    let channel =
        |from: u8, to: u8| (f64::from(from) + (f64::from(to) - f64::from(from)) * share).round() as u8;
    RGBColor(channel(from.0, to.0), channel(from.1, to.1), channel(from.2, to.2))
}
