//! Decodes a tile layer's cells.

use std::io::{self, Read as _};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::read::{GzDecoder, ZlibDecoder};
use ruzstd::decoding::StreamingDecoder;

use super::element::{Data, Element};
use crate::convert::maps::model::Grid;
use crate::convert::maps::reading::{Budget, Read, expect_cells, fault};
use crate::diagnostics::Location;

/// The cells of a layer or of a chunk, placed at the origin.
pub fn grid(element: &mut Element, compression: &str, budget: &mut Budget) -> Read<Grid> {
    let (width, height) = (element.whole("width")?, element.whole("height")?);
    let count = budget.spend(&element.at, width, height)?;
    let (at, data) = element.data.take().ok_or_else(|| fault(&element.at, "this has no `data`"))?;
    let cells = match data {
        Data::Cells(cells) => cells,
        Data::Base64(text) => unpack(&at, text, compression, count)?,
    };
    expect_cells(&at, cells.len(), width, height)?;
    Ok(Grid { x: 0, y: 0, width, height, cells })
}

/// Inflates at most one byte more than `count` cells take.
fn unpack(at: &Location, mut text: String, compression: &str, count: usize) -> Read<Vec<u32>> {
    text.retain(|letter| !letter.is_ascii_whitespace());
    let packed = STANDARD.decode(text).map_err(|_| fault(at, "the cells are not valid base64"))?;
    let damaged = |cause: &dyn std::fmt::Display| fault(at, format!("the {compression} data is damaged: {cause}"));
    let reader: Box<dyn io::Read> = match compression {
        "" => Box::new(packed.as_slice()),
        "zlib" => Box::new(ZlibDecoder::new(packed.as_slice())),
        "gzip" => Box::new(GzDecoder::new(packed.as_slice())),
        "zstd" => Box::new(StreamingDecoder::new(packed.as_slice()).map_err(|cause| damaged(&cause))?),
        other => return Err(fault(at, format!("the compression must be `zlib`, `gzip` or `zstd`, not `{other}`"))),
    };
    let mut bytes = Vec::new();
    reader.take(count as u64 * 4 + 1).read_to_end(&mut bytes).map_err(|cause| damaged(&cause))?;
    if bytes.len() > count * 4 {
        return Err(fault(at, format!("this holds more than the {count} cells that its width and height allow")));
    }
    Ok(bytes.as_chunks().0.iter().map(|&cell| u32::from_le_bytes(cell)).collect())
}
