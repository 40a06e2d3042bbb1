//! Reading in two steps: the header, which settles the rule, and then the cells, into any sink.

use std::io::Read;

use super::{
    Format, Header, Options, apgcode,
    board::{Board, read_lists, read_table},
    canvas::Canvas,
    dblife,
    detect::{Kind, detect},
    life, macrocell, mcell, plaintext, rle,
    states::States,
    text::Input,
};
use crate::{
    base::{Error, Result},
    tree::Sink,
};

/// A file whose header has been read.
pub(crate) struct Reader<'a> {
    input: Input<'a>,
    /// All but the comments and warnings that come with or after the cells.
    pub(crate) header: Header,
    kind: Kind,
    /// The cells, if their place or the rule may depend on the whole file, so that they have been read already.
    board: Board<'a>,
    states: States,
    options: Options<'a>,
}

impl<'a> Reader<'a> {
    pub(crate) fn open(source: impl Read + 'a, options: &Options<'a>) -> Result<Self> {
        Self::new(Input::new(source, options.meter.clone())?, options)
    }

    pub(super) fn new(mut input: Input<'a>, options: &Options<'a>) -> Result<Self> {
        let mut header = Header::default();
        let (kind, stated_size) = detect(&mut input, options.format, &mut header)?;
        if let Kind::Format(format) = kind {
            header.format = Some(format);
            header.is_board = format.is_board() || format == Format::Plaintext && stated_size.is_some();
        }
        let (mut board, text, file) = (Board::new(options, stated_size), &mut input, &mut header);
        match kind {
            Kind::Format(Format::Rle) => rle::read_header(text, file),
            Kind::Format(Format::Macrocell) => macrocell::read_header(text, file),
            Kind::Format(Format::Life105 | Format::Life106) => life::read_header(text, file),
            Kind::Format(Format::Plaintext) => plaintext::read(text, file, &mut board.drawing),
            Kind::Format(Format::Json) => read_lists(text, file, &mut board),
            Kind::Format(Format::Csv) => read_table(text, file, &mut board),
            Kind::Dblife => dblife::read(text, file, &mut board.drawing),
            Kind::MCell => mcell::read(text, file, &mut board.drawing),
            Kind::Apgcode => apgcode::read(text, file, &mut board.drawing),
        }?;
        let is_drawn = header.is_board || kind == Kind::Dblife || header.format == Some(Format::Plaintext);
        let size = is_drawn.then_some(board.drawing.size);
        header.check_sides(size.unwrap_or(header.rle_size))?;
        let states;
        (header.rule, states) = options.rule_for(&header, size)?;
        if header.is_board {
            header.rule.check_board(board.drawing.size)?;
        }
        Ok(Self { input, header, kind, board, states, options: options.clone() })
    }

    /// Whether [`pour`](Self::pour) gives rows from the top, each from the left, through `Sink::row` and `run`.
    pub(crate) fn is_in_row_order(&self) -> bool {
        matches!(self.header.format, Some(Format::Rle | Format::Plaintext | Format::Json | Format::Csv))
    }

    /// Gives the cells to `sink` and reads to the end of the input, where a gzip stream has its checksum.
    pub(crate) fn pour(self, sink: &mut dyn Sink) -> Result<Header> {
        let Self { mut input, mut header, kind, board, states, options } = self;
        let (first_line, wrapped) = (input.line_number(), header.wraps);
        let is_placed = header.position.is_some_and(|(cell, _)| cell != (0, 0));
        let (canvas, text, file) =
            (&mut Canvas::new(sink, header.rule.grid(), options), &mut input, &mut header);
        match kind {
            Kind::Format(Format::Rle) => rle::read_cells(text, states, file, canvas),
            Kind::Format(Format::Macrocell) => macrocell::read_cells(text, states, file, canvas),
            Kind::Format(Format::Life105 | Format::Life106) => life::read_cells(text, file, canvas),
            _ => board.pour(file, canvas),
        }?;
        let is_late =
            |line, rule: &str| line > first_line && rule.parse().ok().as_ref() != Some(&header.rule);
        let late_rule = header.spelling().filter(|rule| is_late(rule.line, &rule.text)).map(|rule| rule.line);
        let late_edges = (header.wraps != wrapped).then_some(first_line);
        if let Some(line) = late_rule.or(late_edges).or(header.position.map(|(_, line)| line)) {
            let message = "a rule, edges or a position cannot come after the first cells, \
                           and macrocell and Life 1.06 take no position";
            return Err(Error::invalid(message).at(line, None));
        }
        if input.has_invalid_bytes() {
            header.warn("some bytes were read as \u{fffd}: to keep them, save the file as UTF-8");
            header.original.drops("the bytes that are not UTF-8");
        }
        if header.notes.has_script_that_pastes() {
            header.warn("a LifeViewer script in the comments adds cells with PASTE, and those were left out");
        }
        header.note_parts(is_placed);
        Ok(header)
    }
}
