//! A titled table that the terminal and the HTML page both show.

use std::io::{self, Write};

use comfy_table::{CellAlignment, presets};

/// Builds a row from anything that can be displayed.
macro_rules! row {
    ($($cell:expr),+ $(,)?) => { vec![$($cell.to_string()),+] };
}
pub(crate) use row;

pub struct Table {
    pub title: String,
    pub header: &'static [&'static str],
    /// How many of the leading columns hold numbers.
    pub numbers: usize,
    pub rows: Vec<Vec<String>>,
    /// Rows left out to keep the table short.
    pub more: usize,
}

impl Table {
    /// Keeps the first `top` rows.
    pub fn new(
        title: impl Into<String>,
        (header, numbers): (&'static [&'static str], usize),
        rows: impl ExactSizeIterator<Item = Vec<String>>,
        top: usize,
    ) -> Table {
        Table {
            title: title.into(),
            header,
            numbers,
            more: rows.len().saturating_sub(top),
            rows: rows.take(top).collect(),
        }
    }

    /// A title with nothing under it.
    pub fn note(title: impl Into<String>) -> Table {
        Table::new(title, (&[], 0), std::iter::empty(), 0)
    }

    pub fn footer(&self) -> Option<String> {
        (self.more > 0).then(|| format!("... and {} more (--top 0 shows all)", self.more))
    }

    pub fn print(&self, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "\n{}", self.title)?;
        if !self.rows.is_empty() {
            let mut table = comfy_table::Table::new();
            table.load_style(presets::NOTHING);
            table.set_header(self.header).add_rows(&self.rows);
            for column in table.column_iter_mut().take(self.numbers) {
                column.set_cell_alignment(CellAlignment::Right);
            }
            for line in table.lines() {
                writeln!(out, " {}", line.trim_end())?;
            }
        }
        self.footer()
            .map_or(Ok(()), |footer| writeln!(out, "  {footer}"))
    }
}

/// `1 trap`, `2 traps`.
pub fn count(n: impl TryInto<u64>, noun: &str) -> String {
    match n.try_into().unwrap_or(u64::MAX) {
        1 => format!("1 {noun}"),
        n => format!("{n} {noun}s"),
    }
}

/// `1,234,567`.
pub fn grouped(n: u64) -> String {
    match n {
        0..1000 => n.to_string(),
        _ => format!("{},{:03}", grouped(n / 1000), n % 1000),
    }
}
