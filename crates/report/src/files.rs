//! The files of a report, held in memory.

use crate::block::Caption;
use crate::raster::Rasteriser;
use crate::{Error, Study, Table, page};

pub(crate) struct Files {
    written: Vec<(String, Vec<u8>)>,
    rasteriser: Option<Rasteriser>,
}

impl Files {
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

/// `report.html`, `figures/*` and `tables/*`: each file's path, with `/` between folders, and its bytes.
///
/// # Panics
/// If a [`Detail`](crate::Detail) contradicts itself, as with a fold or forecast beyond the end of its series.
pub fn render(study: &Study) -> Result<Vec<(String, Vec<u8>)>, Error> {
    let mut files = Files { written: Vec::new(), rasteriser: study.png.then(Rasteriser::with_system_fonts) };
    let page = page::write(study, &mut files)?;
    files.written.insert(0, ("report.html".to_owned(), page.into()));
    Ok(files.written)
}
