//! Reading in two steps: the header, which settles the rule, and then the cells, into any sink.

use std::io::Read;

use super::{
    Format, Header, Options, apgcode, board,
    canvas::Canvas,
    detect::detect,
    drawing::Drawing,
    life, macrocell,
    options::{Declared, States},
    plaintext, rle,
    text::Input,
};
use crate::{budget::MemoryLimit, error::Result, rule::Edges, transfer::Sink};

/// A file whose header has been read.
pub(crate) struct Reader<'a> {
    input: Input<'a>,
    header: Header,
    body: Body,
    states: States,
    limit: MemoryLimit,
}

/// What each format needs to know to read its cells.
enum Body {
    Rle(rle::Frame),
    Macrocell,
    Life105(life::Block),
    Life106,
    Drawn(Drawing),
}

impl<'a> Reader<'a> {
    pub(crate) fn open(source: impl Read + 'a, options: &Options) -> Result<Self> {
        let (mut input, mut header, mut file) = (Input::new(source)?, Header::default(), Declared::default());
        let detected = detect(&mut input, options.format, &mut header)?;
        header.format = detected.format;
        let drawing = Drawing::new(options.memory);
        let body = match detected.format {
            Some(Format::Rle) => {
                Body::Rle(rle::read_header(&mut input, detected.line, &mut header, &mut file)?)
            }
            Some(Format::Macrocell) => {
                macrocell::read_header(&mut input, &mut header, &mut file)?;
                Body::Macrocell
            }
            Some(Format::Life105) => Body::Life105(life::read_header(&mut input, &mut header, &mut file)?),
            Some(Format::Life106) => {
                life::read_header(&mut input, &mut header, &mut file).map(|_| Body::Life106)?
            }
            Some(Format::Plaintext) => Body::Drawn(plaintext::read(&mut input, &mut header, drawing)?),
            Some(Format::Json) => Body::Drawn(board::read_lists(&mut input, &mut header, drawing)?),
            Some(Format::Csv) => Body::Drawn(board::read_table(&mut input, &mut header, drawing)?),
            None => Body::Drawn(apgcode::read(&mut input, &mut header, &mut file, drawing)?),
        };
        if let (Body::Drawn(drawing), Some(format)) = (&body, detected.format) {
            file.drawn = Some(drawing.size());
            file.edges = format.is_board().then_some(Edges::Dead);
        }
        header.rule = options.rule_for(&file)?;
        Ok(Self { input, header, body, states: file.states(), limit: options.memory })
    }

    /// All but the comments and warnings that come with or after the cells.
    pub(crate) fn header(&self) -> &Header {
        &self.header
    }

    /// Whether [`pour`](Self::pour) gives rows from the top, each from the left, through `Sink::row` and `run`.
    pub(crate) fn is_in_row_order(&self) -> bool {
        matches!(self.header.format, Some(Format::Rle | Format::Plaintext | Format::Json | Format::Csv))
    }

    /// Gives the cells to `sink` and reads to the end of the input, where a gzip stream has its checksum.
    pub(crate) fn pour(self, sink: &mut dyn Sink) -> Result<Header> {
        let Self { mut input, mut header, body, states, limit } = self;
        let mut canvas = Canvas::new(sink, header.rule.grid(), limit);
        match body {
            Body::Rle(frame) => rle::read_cells(&mut input, frame, states, &mut header, &mut canvas),
            Body::Macrocell => macrocell::read_cells(&mut input, states, &mut header, &mut canvas),
            Body::Life105(block) => life::read_blocks(&mut input, block, &mut header, &mut canvas),
            Body::Life106 => life::read_list(&mut input, &mut header, &mut canvas),
            Body::Drawn(drawing) => drawing.pour(&mut canvas),
        }?;
        Ok(header)
    }
}
