//! The standings for a spreadsheet.

use std::path::Path;

use csv::{QuoteStyle, Terminator, WriterBuilder};
use serde_json::{Map, Value};

use super::Summary;
use crate::host::outputs::Kind;
use crate::text::{self, one_line};

/// Without it, Excel reads the file in a legacy encoding.
const BYTE_ORDER_MARK: &str = "\u{feff}";
/// What begins a formula, with the wide forms that East Asian spreadsheets take too.
const FORMULA_MARKS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(name) if text::trim(name).starts_with(FORMULA_MARKS) => format!("'{}", one_line(name)),
        Value::String(name) => one_line(name),
        // Equal figures may differ in their last bits, by which a spreadsheet would rank them.
        Value::Number(figure) if figure.is_f64() => {
            ((figure.as_f64().unwrap_or_default() * 100.0).round() / 100.0 + 0.0).to_string()
        }
        other => other.to_string(),
    }
}

pub(crate) fn write_csv(path: &Path, summary: &Summary) -> anyhow::Result<()> {
    let rows: Vec<Map<String, Value>> = serde_json::from_value(serde_json::to_value(&summary.standings)?)?;
    Kind::Standings.write(path, |out| {
        out.write_all(BYTE_ORDER_MARK.as_bytes())?;
        // Every name is quoted, since some spreadsheets would split one at a semicolon, and begin a formula there.
        let mut table =
            WriterBuilder::new().quote_style(QuoteStyle::NonNumeric).terminator(Terminator::CRLF).from_writer(out);
        table.write_record(rows.iter().take(1).flat_map(Map::keys))?;
        rows.iter().try_for_each(|row| table.write_record(row.values().map(cell)))?;
        Ok(table.flush()?)
    })
}
