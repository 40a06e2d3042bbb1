//! A board with a row on each line, as spreadsheets, pandas and NumPy save it.

use super::{Board, is_digits};
use crate::{
    base::{Error, Result, quoted},
    format::{
        Header,
        settings::Meaning,
        text::Input,
        tokens::{is_y, is_y_first, number},
    },
};

const QUOTES: [char; 4] = ['"', '\'', '“', '”'];

const REMOVE_LABELS: &str = "remove both, or in pandas save with index=False, header=False";

/// A line without its empty columns on either side.
struct Fields<'a> {
    text: &'a str,
    /// A space stands for any run of spaces.
    separator: char,
    /// The empty columns on the left.
    margin: usize,
    /// Whether there is an empty column on either side.
    is_padded: bool,
}

impl<'a> Fields<'a> {
    fn of(line: &'a str) -> Self {
        let is_padding = |c: char| c.is_whitespace() || ",;|".contains(c) || QUOTES.contains(&c);
        let text = line.trim_matches(is_padding);
        // A comma comes last, since beside any other separator it is a decimal one.
        let separator = [';', '\t', '|', ','].into_iter().find(|&c| text.contains(c)).unwrap_or(' ');
        let left = &line[..line.len() - line.trim_start_matches(is_padding).len()];
        let right = &line[line.trim_end_matches(is_padding).len()..];
        let margin = left.matches(|c| c == ',' || c == separator && c != ' ').count();
        // A Markdown table has a bar on either side.
        let is_padded = separator != '|'
            && (margin > 0 || right.contains(|c| ",;".contains(c) || c == separator && c != ' '));
        Self { text, separator, margin, is_padded }
    }

    fn iter(&self) -> impl Iterator<Item = &'a str> {
        let fields =
            self.text.split(self.separator).filter(|field| self.separator != ' ' || !field.is_empty());
        fields.map(|field| match field.as_bytes() {
            [b'0' | b'1'] => field,
            _ => field.trim_matches(|c: char| c.is_whitespace() || c == ',' || QUOTES.contains(&c)),
        })
    }

    /// `#DIV/0!` and `#N/A` are cells that a spreadsheet has lost.
    fn is_comment(&self) -> bool {
        let is_lost = |field: &str| !field.contains(' ') && (field.ends_with(['!', '?']) || field == "#N/A");
        self.text.starts_with(['!', '#', '/']) && !self.iter().next().is_some_and(is_lost)
    }

    /// A row with a typing mistake in it must still count as a row, or it would be skipped as a title.
    fn is_row(&self) -> bool {
        let (all, numbers) = (self.iter().count(), self.iter().filter_map(number).count());
        let starts_with_number = self.iter().next().and_then(number).is_some();
        match all {
            1 => numbers == 1 || 2 * self.text.matches(['0', '1']).count() > self.text.len(),
            _ => 2 * numbers + usize::from(starts_with_number) > all,
        }
    }

    /// Refuses the line above the first `row`, if it is a damaged row or shows that some column is not cells.
    fn check_as_title(&self, row: &Self) -> Result<()> {
        let (labels, columns) = (self.iter().count(), row.iter().count());
        let is_index = |label: &str| ["id", "index", "row", "unnamed: 0"].contains(&&*label.to_lowercase());
        let has_axes = [false, true].iter().all(|&axis| self.iter().any(|label| is_y(label) == Some(axis)));
        let skipped = usize::from(!has_axes && self.iter().next().is_some_and(is_index));
        let is_cell = |field: &str| matches!(field, "0" | "1") || columns == 2 && number(field).is_some();
        let (key, value) = self.text.split_once(": ").unwrap_or_default();
        let has_row =
            is_digits(value) && value.len() == row.text.len() && Meaning::of(key) != Meaning::Harmless;
        let is_like_row = labels == columns && self.separator == row.separator && self.iter().any(is_cell);
        let why = if (self.margin + skipped, labels - skipped) == (row.margin + 1, columns - 1) {
            format!("is a header over an index column: {REMOVE_LABELS}")
        } else if has_axes && columns > 2 {
            "stands over more than two columns: keep only the columns of x and y, for the live cells".into()
        } else if has_row || is_like_row {
            "may be a title or a damaged row: mend it, or start it with #".into()
        } else {
            return Ok(());
        };
        Err(Error::invalid(format!("{} {why}", quoted(self.text))))
    }
}

pub(in crate::format) fn is_table_row(line: &str) -> bool {
    Fields::of(line).is_row()
}

pub(in crate::format) fn read_table(
    input: &mut Input<'_>,
    header: &mut Header,
    board: &mut Board<'_>,
) -> Result<()> {
    // The latest title, and the line and the margin of the first row.
    let (mut title, mut first_line, mut margin) = (None::<(u64, String)>, 0, 0);
    let (mut may_have_header, mut has_one_field, mut is_padded, mut has_dead) = (false, false, true, false);
    input.for_each_line(|number, line| {
        let (fields, row) = (Fields::of(line), board.y + 1);
        let length = fields.text.len() as u64;
        let refused = |why: &str| Err(Error::invalid(format!("row {row}, {}, {why}", quoted(line))));
        // Under a header such as `x,y`, what looked like a size is the first pair.
        let size = &mut board.drawing.stated_size;
        size.take_if(|size| size.line == number && size.sides.1 > 0 && board.is_y_first.is_some());
        if line.trim().is_empty() || size.is_some_and(|size| size.line == number) {
            return Ok(());
        } else if fields.text.is_empty() {
            return header.count_line(line);
        } else if fields.is_comment() || row == 1 && !fields.is_row() {
            let is_title = !fields.is_comment() && line.contains(char::is_alphanumeric);
            if row == 1 && (is_title || is_y_first(line).is_some()) {
                title = Some((number, line.trim_start_matches(['#', ' ']).into()));
                board.take_header(line);
            }
            return header.take_remark(number, fields.text);
        } else if row == 1 {
            (first_line, margin, has_one_field) = (number, fields.margin, fields.iter().count() == 1);
            // pandas numbers the columns.
            may_have_header = title.is_none()
                && (fields.text == "0" || fields.separator != ' ' && fields.iter().eq(["0", "1"]));
            if let Some((number, title)) = &title {
                Fields::of(title).check_as_title(&fields).map_err(|error| error.at(*number, None))?;
            }
        } else if fields.text.parse::<u16>().is_ok() && !(has_one_field && length == board.width) {
            return refused("is a lone number: remove it, or complete the row");
        } else if fields.text.starts_with(char::is_alphabetic) && !fields.is_row() {
            return refused("is not cells: if another board starts here, put it in a file of its own");
        } else if row == 2 && fields.margin + 1 == margin {
            let message = "row 1 starts with an empty cell: if it is a header over an index column";
            return Err(Error::invalid(format!("{message}, {REMOVE_LABELS}")).at(first_line, None));
        } else if fields.margin != margin {
            return refused("starts in another column than row 1");
        }
        is_padded &= fields.is_padded;
        has_dead |= fields.text.contains(['0', 'f', 'F']);
        if is_digits(fields.text) {
            board.push_digits(fields.text, number)?;
        } else {
            fields.iter().try_for_each(|field| board.push(field, number))?;
        }
        board.stack.take_row(number);
        board.end_row()
    })?;
    if board.y == 0 {
        return Err(Error::invalid("the table has no row of 0s and 1s"));
    }
    board.finish(header)?;
    if header.is_board && is_padded && !has_dead {
        return Err(Error::invalid("an empty column may or may not be dead cells: write 0 in each"));
    } else if header.is_board && is_padded {
        header.warn("an empty column was left out, since the table writes its dead cells as 0");
    } else if header.is_board && may_have_header && board.y > 1 {
        let advice = "if it is a header, remove it, or in pandas save with header=False";
        header.warn(format!("line {first_line} was read as cells, but may number the columns: {advice}"));
    }
    Ok(())
}
