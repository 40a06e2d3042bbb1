//! A board with a row on each line, as spreadsheets, pandas and NumPy save it.

use std::ops::Range;

use super::{Board, Rows, is_digits};
use crate::{
    base::{Error, Result, quoted},
    format::{Header, pairs::Pairs, text::Input, tokens::number},
};

const QUOTES: [char; 4] = ['"', '\'', '“', '”'];

const REMOVE_LABELS: &str = "remove both, or in pandas save with index=False, header=False";

/// A line without its empty columns on either side.
struct Fields<'a> {
    text: &'a str,
    /// `None` stands for any run of spaces.
    separator: Option<char>,
    /// The empty columns on the left.
    margin: usize,
    /// Whether an empty column follows the last cell.
    ends_empty: bool,
}

impl<'a> Fields<'a> {
    fn of(line: &'a str) -> Self {
        let is_padding = |c: char| c.is_whitespace() || ",;|".contains(c) || QUOTES.contains(&c);
        let text = line.trim_matches(is_padding);
        // A comma comes last, since beside any other separator it is a decimal one.
        let separator = [';', '\t', '|', ','].into_iter().find(|&c| text.contains(c));
        let left = &line[..line.len() - line.trim_start_matches(is_padding).len()];
        let right = &line[line.trim_end_matches(is_padding).len()..];
        let margin = left.matches(|c| c == ',' || Some(c) == separator).count();
        Self {
            text,
            separator,
            margin,
            ends_empty: right.contains([',', ';']) || separator == Some('\t') && right.contains('\t'),
        }
    }

    /// The columns that a line of labels stands over, leaving out one that it calls an index.
    fn labelled(&self) -> Range<usize> {
        let is_index = |label: &str| ["id", "index", "row", "unnamed: 0"].contains(&&*label.to_lowercase());
        let skipped = usize::from(self.iter().next().is_some_and(is_index));
        self.margin + skipped..self.margin + self.iter().count()
    }

    fn iter(&self) -> impl Iterator<Item = &'a str> {
        let (separator, is_spaced) = (self.separator.unwrap_or(' '), self.separator.is_none());
        let fields = self.text.split(separator).filter(move |field| !(is_spaced && field.is_empty()));
        fields.map(|field| match field.as_bytes() {
            [b'0' | b'1'] => field,
            _ => field.trim_matches(|c: char| c.is_whitespace() || c == ',' || QUOTES.contains(&c)),
        })
    }

    /// Whether the cells are the numbers of their own columns, which is the header that pandas writes.
    fn may_be_header(&self) -> bool {
        self.text == "0" || self.separator.is_some() && self.iter().eq(["0", "1"])
    }

    /// `#DIV/0!` and `#N/A` are cells that a spreadsheet has lost.
    fn is_comment(&self) -> bool {
        let is_lost = |field: &str| !field.contains(' ') && (field.ends_with(['!', '?']) || field == "#N/A");
        self.text.starts_with("//") || self.text.starts_with('#') && !self.iter().next().is_some_and(is_lost)
    }

    /// Whether a title may instead be a damaged row of a board, or a damaged pair.
    fn has_a_cell(&self) -> bool {
        let is_pair = self.iter().count() == 2;
        self.iter().any(|field| matches!(field, "0" | "1") || is_pair && number(field).is_some())
    }

    /// A row with a slip in it must still count as a row, or it would be skipped as a title.
    fn is_row(&self) -> bool {
        let (all, numbers) = (self.iter().count(), self.iter().filter_map(number).count());
        let starts_with_number = self.iter().next().and_then(number).is_some();
        match all {
            1 => numbers == 1 || 2 * self.text.matches(['0', '1']).count() > self.text.len(),
            _ => 2 * numbers + usize::from(starts_with_number) > all,
        }
    }
}

pub(in crate::format) fn is_table_row(line: &str) -> bool {
    Fields::of(line).is_row()
}

pub(in crate::format) fn read_table<'a>(
    input: &mut Input<'_>,
    header: &mut Header,
    mut board: Board<'a>,
) -> Result<Rows<'a>> {
    board.with_pairs(|pairs| pairs.may_be_counted = true);
    // The line and columns of the latest title, and the line and margin of the first row.
    let (mut title, mut first_line, mut margin) = (None, 0, 0);
    let (mut may_have_header, mut starts_empty, mut ends_empty) = (false, false, true);
    // Below a header such as `x,y`, a slip in the first pair must not pass for a title.
    let mut has_axes = false;
    input.for_each_line(|number, line| {
        let fields = Fields::of(line);
        if line.trim().is_empty() {
            return Ok(());
        } else if board.y == 0 && board.pairs.as_mut().is_some_and(|pairs| pairs.take_header(line)) {
            (title, has_axes) = (Some((number, fields.margin..fields.margin + 2)), true);
            return header.count_line(line);
        } else if board.drawing.stated_size.is_some_and(|stated| stated.line == number) {
            return board.step(number, |_| Ok(()), |pairs| pairs.take_line(line, number));
        } else if fields.is_comment() {
            return header.take_comment(fields.text.trim_start_matches('/'));
        } else if fields.text.is_empty() {
            return header.count_line(line);
        } else if board.y == 0 && !fields.is_row() && !(has_axes && line.contains(char::is_alphanumeric)) {
            if fields.has_a_cell() {
                header.warn(format!("line {number}, {}, was skipped as a title", quoted(fields.text)));
            }
            title = Some((number, fields.labelled()));
            return header.count_line(line);
        }
        if board.y == 0 {
            (first_line, margin) = (number, fields.margin);
            // A Markdown table has a bar before its first column.
            starts_empty = margin > usize::from(fields.separator == Some('|'));
            may_have_header = fields.may_be_header() && title.is_none();
            let all_but_first = margin + 1..margin + fields.iter().count();
            if let Some((line, _)) = title.take().filter(|(_, labelled)| *labelled == all_but_first) {
                let message = format!("this line is a header over an index column: {REMOVE_LABELS}");
                return Err(Error::invalid(message).at(line, None));
            }
        } else if board.y == 1 && fields.margin + 1 == margin {
            let message =
                "row 1 of the board starts with an empty cell: if it is a header over an index column";
            return Err(Error::invalid(format!("{message}, {REMOVE_LABELS}")).at(first_line, None));
        } else if fields.margin != margin {
            let row = board.y + 1;
            return Err(Error::invalid(format!(
                "row {row} of the board starts in another column than row 1"
            )));
        }
        ends_empty &= fields.ends_empty;
        if is_digits(fields.text) {
            board.push_digits(fields.text, number)?;
        } else {
            fields.iter().try_for_each(|field| board.push(field, number))?;
        }
        board.end_row(number, Pairs::end_row)
    })?;
    if board.y == 0 {
        return Err(Error::invalid("the table has no row of 0s and 1s"));
    }
    let (has_rows, rows) = (board.y > 1, board.finish(header)?);
    if matches!(rows, Rows::Cells(_)) {
        return Ok(rows);
    }
    if ends_empty {
        header.warn("the last column is empty, and was left out: if it holds dead cells, write 0 in each");
    }
    if starts_empty {
        header.warn("the first column is empty, and was left out: if it holds dead cells, write 0 in each");
    }
    if may_have_header && has_rows {
        header.warn(format!(
            "line {first_line} was read as cells, but may number the columns: \
             if it is a header, remove it, or in pandas save with header=False"
        ));
    }
    Ok(rows)
}
