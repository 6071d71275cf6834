//! The files of a report, held in memory.

use crate::block::Caption;
use crate::raster::Rasteriser;
use crate::{Error, Table};

pub(crate) struct Files {
    pub(crate) written: Vec<(String, Vec<u8>)>,
    rasteriser: Option<Rasteriser>,
}

impl Files {
    pub(crate) fn new(png: bool) -> Self {
        Self { written: Vec::new(), rasteriser: png.then(Rasteriser::with_system_fonts) }
    }

    pub(crate) fn add_figure(&mut self, Caption { name, .. }: &Caption, svg: &str) -> Result<(), Error> {
        self.written.push((format!("figures/{name}.svg"), svg.into()));
        if let Some(rasteriser) = &self.rasteriser {
            self.written.push((format!("figures/{name}.png"), rasteriser.png(svg)?));
        }
        Ok(())
    }

    pub(crate) fn add_table(
        &mut self,
        Caption { name, title, .. }: &Caption,
        table: &Table,
    ) -> Result<(), Error> {
        self.written.extend([
            (format!("tables/{name}.md"), table.markdown().into()),
            (format!("tables/{name}.csv"), table.csv()?),
            (format!("tables/{name}.tex"), table.latex(title, name).into()),
        ]);
        Ok(())
    }
}
