//! SVG to PNG, for word processors. This alone reads the machine's fonts.

use std::sync::{Arc, OnceLock};

use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::fontdb::{Database, FaceInfo, Family, Query, Source};
use resvg::usvg::{FontResolver, Options, Tree};

use crate::Error;
use crate::plot::{DOTS_PER_INCH, FONT_FAMILIES};

pub(crate) struct Rasteriser {
    fonts: Arc<Database>,
}

impl Rasteriser {
    pub(crate) fn with_system_fonts() -> Self {
        let mut installed = Database::new();
        installed.load_system_fonts();
        // A missing character is taken from the first font that has it, so the preferred ones go first.
        let find = |name| installed.query(&Query { families: &[Family::Name(name)], ..Query::default() });
        let preferred = FONT_FAMILIES.into_iter().filter_map(find).filter_map(|id| installed.face(id));
        let mut fonts = Database::new();
        for face in preferred {
            // Held in memory, or the file would be read again for each character.
            if let Some(data) = installed.with_face_data(face.id, |data, _| data.to_vec()) {
                fonts.push_face_info(FaceInfo { source: Source::Binary(Arc::new(data)), ..face.clone() });
            }
        }
        for face in installed.faces() {
            fonts.push_face_info(face.clone());
        }
        Self { fonts: Arc::new(fonts) }
    }

    pub(crate) fn png(&self, svg: &str) -> Result<Vec<u8>, Error> {
        let tree = self.lay_out(svg)?;
        let (width, height) = (tree.size().width().round() as u32, tree.size().height().round() as u32);
        let mut pixmap = Pixmap::new(width, height).ok_or_else(|| drawing("it has no area"))?;
        pixmap.fill(resvg::tiny_skia::Color::WHITE);
        resvg::render(&tree, Transform::identity(), &mut pixmap.as_mut());
        encode(&pixmap).map_err(drawing)
    }

    fn lay_out(&self, svg: &str) -> Result<Tree, Error> {
        let first = self.fonts.faces().next().ok_or(Error::NoFont('A'))?.id;
        let missing = OnceLock::new();
        let fallback = FontResolver::default_fallback_selector();
        let font_resolver = FontResolver {
            select_font: Box::new(move |_, _| Some(first)),
            select_fallback: Box::new(|character, tried, fonts| {
                fallback(character, tried, fonts).or_else(|| {
                    missing.get_or_init(|| character);
                    None
                })
            }),
        };
        let fontdb = Arc::clone(&self.fonts);
        let options = Options { dpi: DOTS_PER_INCH as f32, fontdb, font_resolver, ..Options::default() };
        let tree = Tree::from_str(svg, &options).map_err(drawing)?;
        missing.get().map_or(Ok(tree), |&character| Err(Error::NoFont(character)))
    }
}

fn drawing(cause: impl ToString) -> Error {
    Error::Drawing(cause.to_string())
}

/// Records the resolution, from which Word takes the picture's size on the page.
fn encode(pixmap: &Pixmap) -> Result<Vec<u8>, png::EncodingError> {
    let per_metre = (f64::from(DOTS_PER_INCH) / 0.0254).round() as u32;
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, pixmap.width(), pixmap.height());
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::Fast);
    encoder.set_filter(png::Filter::Up);
    encoder.set_pixel_dims(Some(png::PixelDimensions {
        xppu: per_metre,
        yppu: per_metre,
        unit: png::Unit::Meter,
    }));
    let opaque: Vec<u8> =
        pixmap.data().chunks_exact(4).flat_map(|pixel| [pixel[0], pixel[1], pixel[2]]).collect();
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&opaque)?;
    writer.finish()?;
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Scale, line_figure};

    fn figure(title: &str) -> String {
        line_figure(title, "x", "y", &[("line".into(), vec![(0.0, 1.0), (1.0, 2.0)])], Scale::Linear).unwrap()
    }

    #[test]
    fn a_machine_without_fonts_gets_an_error_and_no_blank_labels() {
        let rasteriser = Rasteriser { fonts: Arc::default() };
        assert!(matches!(rasteriser.png(&figure("Title")), Err(Error::NoFont(_))));
    }

    #[test]
    fn a_character_that_no_font_has_is_an_error() {
        let unassigned = "\u{e0fff}\u{50000}";
        assert!(matches!(Rasteriser::with_system_fonts().png(&figure(unassigned)), Err(Error::NoFont(_))));
    }

    #[test]
    fn a_png_records_300_dots_per_inch() {
        let bytes = encode(&Pixmap::new(3, 2).unwrap()).unwrap();
        let reader = png::Decoder::new(std::io::Cursor::new(bytes)).read_info().unwrap();
        assert_eq!(
            reader.info().pixel_dims.map(|dims| (dims.xppu, dims.unit)),
            Some((11_811, png::Unit::Meter))
        );
    }
}
