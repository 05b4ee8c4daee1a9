//! Results go to standard output, as text or JSON. Everything else goes to standard error.

use std::{
    fmt::{self, Display},
    io::{self, Write},
};

use serde::Serialize;
use unicode_width::UnicodeWidthStr;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Output {
    pub json: bool,
}

impl Output {
    pub(crate) fn print(self, result: &impl Serialize, text: impl Display) -> io::Result<()> {
        let document =
            if self.json { serde_json::to_string_pretty(result)? } else { text.to_string() };
        write_out(&document)
    }

    /// For one result of many: its JSON is a single line.
    pub(crate) fn print_line(self, result: &impl Serialize, text: impl Display) -> io::Result<()> {
        write_out(&if self.json { serde_json::to_string(result)? } else { text.to_string() })
    }
}

fn write_out(document: &str) -> io::Result<()> {
    match writeln!(io::stdout(), "{}", document.trim_end()) {
        // The reader, such as `head`, has all that it wanted.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => {
            result.map_err(|error| io::Error::other(format!("cannot print the result: {error}")))
        }
    }
}

pub(crate) fn note(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
}

/// Columns of words, set to the left, and then of numbers, set to the right.
pub(crate) struct Table {
    word_columns: usize,
    has_remarks: bool,
    rows: Vec<Vec<String>>,
}

impl Table {
    pub(crate) fn new(words: &[&str], numbers: &[&str]) -> Self {
        let header = words.iter().chain(numbers).map(|&title| title.to_owned()).collect();
        Self { word_columns: words.len(), has_remarks: false, rows: vec![header] }
    }

    /// Adds a last column of sentences, which may run on.
    pub(crate) fn with_remarks(mut self, title: &str) -> Self {
        self.rows[0].push(title.into());
        Self { has_remarks: true, ..self }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.rows.len() == 1
    }

    pub(crate) fn row(&mut self, cells: &[&dyn Display]) {
        self.rows.push(cells.iter().map(ToString::to_string).collect());
    }
}

impl Display for Table {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let width =
            |column: usize| self.rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
        let widths: Vec<usize> = (0..self.rows[0].len()).map(width).collect();
        for row in &self.rows {
            let padded = row.iter().enumerate().map(|(column, cell)| {
                let gap = " ".repeat(widths[column] - cell.width());
                match column {
                    _ if self.has_remarks && column + 1 == row.len() => cell.clone(),
                    _ if column < self.word_columns => format!("{cell}{gap}"),
                    _ => gap + cell,
                }
            });
            writeln!(out, "{}", padded.collect::<Vec<_>>().join("  "))?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::Table;

    #[test]
    fn columns_line_up_in_any_script() {
        let mut table = Table::new(&["name"], &["kills"]);
        table.row(&[&"戦車兵", &12]);
        table.row(&[&"Zoe\u{308}", &3]);
        assert_eq!(table.to_string(), "name    kills\n戦車兵     12\nZoe\u{308}         3\n");
    }
}
