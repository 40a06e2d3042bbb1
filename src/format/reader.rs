//! Reading in two steps: the header, which settles the rule, and then the cells, into any sink.

use std::io::Read;

use super::{
    Format, Header, Options, apgcode,
    board::{self, Board, Rows},
    canvas::Canvas,
    dblife,
    detect::{Kind, detect},
    drawing::Drawing,
    life, macrocell, mcell,
    options::Declared,
    pairs::Pairs,
    plaintext, rle,
    states::States,
    text::Input,
};
use crate::{base::Result, rule::Edges, tree::Sink};

/// A file whose header has been read.
pub(crate) struct Reader<'a> {
    input: Input<'a>,
    header: Header,
    body: Body<'a>,
    states: States,
    options: Options<'a>,
}

/// What each format needs to know to read its cells.
enum Body<'a> {
    Rle(rle::Frame),
    Macrocell,
    Life105(life::NextRow),
    Life106,
    Drawn(Drawing<'a>),
    Listed(Pairs),
}

impl<'a> Reader<'a> {
    pub(crate) fn open(source: impl Read + 'a, options: &Options<'a>) -> Result<Self> {
        Self::new(Input::new(source, options.meter.clone())?, options)
    }

    pub(super) fn new(mut input: Input<'a>, options: &Options<'a>) -> Result<Self> {
        let (mut header, mut file) = (Header::default(), Declared::default());
        let detected = detect(&mut input, options.format, &mut header)?;
        if let Kind::Format(format) = detected.kind {
            header.format = Some(format);
            header.is_board = format.is_board() || format == Format::Plaintext && detected.size.is_some();
        }
        // A board has the true cells. It has no rule of its own, so the caller's decides the background.
        let background =
            header.is_board && options.rule.as_ref().is_some_and(|rule| rule.background_is_alive(false));
        let drawing = Drawing::new(options.meter.clone(), detected.size).against_background(background);
        let body = match detected.kind {
            Kind::Format(Format::Rle) => {
                Body::Rle(rle::read_header(&mut input, detected.line, &mut header, &mut file)?)
            }
            Kind::Format(Format::Macrocell) => {
                macrocell::read_header(&mut input, &mut header, &mut file)?;
                Body::Macrocell
            }
            Kind::Format(Format::Life105 | Format::Life106) => {
                let block = life::read_header(&mut input, &mut header, &mut file)?;
                if header.format == Some(Format::Life105) { Body::Life105(block) } else { Body::Life106 }
            }
            Kind::Format(Format::Plaintext) => {
                Body::Drawn(plaintext::read(&mut input, &mut header, detected.heading, drawing)?)
            }
            Kind::Format(format @ (Format::Json | Format::Csv)) => {
                let read = if format == Format::Json { board::read_lists } else { board::read_table };
                match read(&mut input, &mut header, Board::new(drawing, options.format))? {
                    Rows::Board(drawing) => Body::Drawn(drawing),
                    Rows::Cells(pairs) => {
                        (header.format, header.is_board) = (Some(Format::Life106), false);
                        Body::Listed(pairs)
                    }
                }
            }
            Kind::Dblife => Body::Drawn(dblife::read(&mut input, &mut header, drawing)?),
            Kind::MCell => Body::Drawn(mcell::read(&mut input, &mut header, &mut file, drawing)?),
            Kind::Apgcode => Body::Drawn(apgcode::read(&mut input, &mut header, &mut file, drawing)?),
        };
        if let Body::Drawn(drawing) = &body
            && !matches!(detected.kind, Kind::Apgcode | Kind::MCell)
        {
            file.drawn = Some(drawing.size());
            file.edges = header.is_board.then_some(Edges::Dead);
        }
        header.rule = options.rule_for(&file)?;
        if let Some(size) = file.drawn.filter(|_| header.is_board) {
            header.rule.check_board(size)?;
        }
        Ok(Self { input, header, body, states: file.states(), options: options.clone() })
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
        let Self { mut input, mut header, body, states, options } = self;
        let mut canvas = Canvas::new(sink, header.rule.grid(), options);
        match body {
            Body::Rle(frame) => rle::read_cells(&mut input, frame, states, &mut header, &mut canvas),
            Body::Macrocell => macrocell::read_cells(&mut input, states, &mut header, &mut canvas),
            Body::Life105(block) => life::read_blocks(&mut input, block, &mut header, &mut canvas),
            Body::Life106 => life::read_list(&mut input, &mut header, &mut canvas),
            Body::Drawn(drawing) => drawing.pour(&mut canvas),
            Body::Listed(mut pairs) => canvas.take_pairs(&mut pairs),
        }?;
        header.check_scripts();
        input.warnings().for_each(|warning| header.warn(warning));
        Ok(header)
    }
}
