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
        match writeln!(io::stdout(), "{}", document.trim_end()) {
            // The reader, such as `head`, has all that it wanted.
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            result => result
                .map_err(|error| io::Error::other(format!("cannot print the result: {error}"))),
        }
    }
}

pub(crate) fn note(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
}

/// Columns of words, set to the left, and then of numbers, set to the right.
pub(crate) struct Table {
    word_columns: usize,
    rows: Vec<Vec<String>>,
}

impl Table {
    pub(crate) fn new(words: &[&str], numbers: &[&str]) -> Self {
        let header = words.iter().chain(numbers).map(|&title| title.to_owned()).collect();
        Self { word_columns: words.len(), rows: vec![header] }
    }

    pub(crate) fn row(&mut self, cells: &[&dyn Display]) {
        self.rows.push(cells.iter().map(ToString::to_string).collect());
    }
}

impl Display for Table {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let width =
            |column: usize| self.rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
        for row in &self.rows {
            let padded = row.iter().enumerate().map(|(column, cell)| {
                let gap = " ".repeat(width(column) - cell.width());
                if column < self.word_columns { format!("{cell}{gap}") } else { gap + cell }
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
