//! The cache of shaped strings.
//!
//! Numbers are what changes most, so each digit is a piece of its own: "Back in 3" is two pieces, and
//! a counter that runs never calls the shaper.

use std::{
    collections::{HashMap, VecDeque},
    sync::Arc,
};

use super::{
    Cut, Fonts, Piece, TextStyle,
    fallback::{Fallback, Gone},
    shaper::Shaper,
};
use crate::{output::Atlas, paint::halo_px};

/// Beyond this many in one style, those that no element shows are dropped.
const MOST_PIECES: usize = 2048;
/// Longer text is cut short. parley counts the bytes of a run in 16 bits.
const MOST_CHARS: usize = 4096;
const LARGEST_PX: f32 = 512.0;
/// In the units of [`Limits::budget`](crate::Limits::budget).
const COST_OF_SHAPING: u32 = 150;
const COST_OF_A_GLYPH: u32 = 40;

struct Case {
    cut: Cut,
    digits: [Option<Arc<Piece>>; 10],
    /// `None` is one that the fallback thread has been asked for.
    pieces: HashMap<Box<str>, Option<Arc<Piece>>>,
}

pub(crate) struct Typesetter {
    fonts: Fonts,
    shaper: Box<Shaper>,
    /// Started when it is first needed.
    fallback: Option<Fallback>,
    asked: VecDeque<(Cut, Box<str>)>,
    cases: Vec<Case>,
    /// Strings shaped, and what that cost, since these were last taken.
    pub shaped: u32,
    pub cost: u32,
}

impl Typesetter {
    pub(crate) fn new(fonts: Fonts) -> Self {
        Self {
            shaper: Box::new(Shaper::new(&fonts, false)),
            fonts,
            fallback: None,
            asked: VecDeque::new(),
            cases: Vec::new(),
            shaped: 0,
            cost: 0,
        }
    }

    pub(crate) fn clear(&mut self) {
        self.cases.clear();
    }

    pub(crate) fn is_waiting(&self) -> bool {
        !self.asked.is_empty()
    }

    pub(super) fn cut(&self, style: &TextStyle, scale: f32) -> Cut {
        Cut {
            face: style.face.min(self.fonts.faces.len() - 1),
            size_px: f32::max(style.size * scale, 1.0).min(LARGEST_PX),
            halo_px: if style.has_halo { halo_px(scale) } else { 0.0 },
            wrap_px: style.wrap.map(|width| (width * scale).round().max(1.0)),
        }
    }

    fn case(&mut self, cut: Cut) -> usize {
        self.cases.iter().position(|case| case.cut == cut).unwrap_or_else(|| {
            self.cases.push(Case { cut, digits: Default::default(), pieces: HashMap::new() });
            self.cases.len() - 1
        })
    }

    /// Adds the pieces of `text` to `pieces`, and says whether none is still to come.
    pub(super) fn compose(&mut self, cut: Cut, text: &str, pieces: &mut Vec<Arc<Piece>>) -> bool {
        let text = text.char_indices().nth(MOST_CHARS).map_or(text, |(end, _)| &text[..end]);
        let (case, mut rest, mut is_whole) = (self.case(cut), text, true);
        // Anything else may be reordered or wrapped, which takes the whole string.
        let can_be_split = text.is_ascii() && cut.wrap_px.is_none();
        while !rest.is_empty() {
            let digit =
                rest.bytes().position(|byte| byte.is_ascii_digit()).filter(|_| can_be_split);
            let (part, after) = rest.split_at(digit.map_or(rest.len(), |at| at.max(1)));
            let piece = match digit {
                Some(0) => Some(self.digit(case, part)),
                _ => self.piece(case, part),
            };
            is_whole &= piece.is_some();
            pieces.extend(piece);
            rest = after;
        }
        is_whole
    }

    fn digit(&mut self, case: usize, digit: &str) -> Arc<Piece> {
        let value = usize::from(digit.as_bytes()[0] - b'0');
        self.cases[case].digits[value].clone().unwrap_or_else(|| {
            let piece = self.shape_here(self.cases[case].cut, digit);
            self.cases[case].digits[value].insert(piece).clone()
        })
    }

    pub(super) fn ellipsis(&mut self, cut: Cut) -> Option<Arc<Piece>> {
        let case = self.case(cut);
        self.piece(case, if self.fonts.covers(cut.face, "…") { "…" } else { "..." })
    }

    fn piece(&mut self, case: usize, text: &str) -> Option<Arc<Piece>> {
        let Case { cut, ref mut pieces, .. } = self.cases[case];
        if let Some(piece) = pieces.get(text) {
            return piece.clone();
        }
        if pieces.len() >= MOST_PIECES && pieces.len().is_multiple_of(MOST_PIECES) {
            pieces.retain(|_, piece| piece.as_ref().is_none_or(|it| Arc::strong_count(it) > 1));
        }
        let piece = (!self.ask(cut, text)).then(|| self.shape_here(cut, text));
        self.cases[case].pieces.insert(text.into(), piece.clone());
        piece
    }

    /// Says whether it is the fallback thread's to shape.
    fn ask(&mut self, cut: Cut, text: &str) -> bool {
        if !self.fonts.has_fallback || self.fonts.covers(cut.face, text) {
            return false;
        }
        self.fallback = self.fallback.take().or_else(|| Fallback::start(self.fonts.clone()));
        let Some(fallback) = &self.fallback else { return false };
        fallback.ask(cut, text);
        self.asked.push_back((cut, text.into()));
        self.shaped += 1;
        true
    }

    fn shape_here(&mut self, cut: Cut, text: &str) -> Arc<Piece> {
        let before = self.shaper.glyph_count();
        let piece = Arc::new(self.shaper.shape(cut, text));
        let rasterised = self.shaper.glyph_count().saturating_sub(before) as u32;
        self.shaped += 1;
        self.cost += COST_OF_SHAPING + COST_OF_A_GLYPH * rasterised;
        piece
    }

    /// Takes in what the fallback thread has finished, and says whether there was any.
    pub(crate) fn collect(&mut self, waits: bool, atlas: &mut Atlas) -> bool {
        let before = self.asked.len();
        while let Some((cut, text)) = self.asked.pop_front() {
            let piece = match self.fallback.as_mut().map_or(Err(Gone), |it| it.answer(waits)) {
                Ok(Some(piece)) => Arc::new(piece),
                Ok(None) => {
                    self.asked.push_front((cut, text));
                    break;
                }
                // A damaged system font has brought it down. Boxes are better than no name.
                Err(Gone) => {
                    (self.fallback, self.fonts.has_fallback) = (None, false);
                    self.shape_here(cut, &text)
                }
            };
            if let Some(case) = self.cases.iter_mut().find(|case| case.cut == cut) {
                stock(&piece, atlas);
                case.pieces.insert(text, Some(piece));
            }
        }
        self.asked.len() < before
    }

    /// Has a string ready to be shown at no cost.
    pub(crate) fn prime(&mut self, style: &TextStyle, scale: f32, text: &str, atlas: &mut Atlas) {
        let mut pieces = Vec::new();
        self.compose(self.cut(style, scale), text, &mut pieces);
        pieces.iter().for_each(|piece| stock(piece, atlas));
    }
}

fn stock(piece: &Piece, atlas: &mut Atlas) {
    // What nobody shows yet is no reason to empty the atlas.
    let had_overflowed = atlas.has_overflowed;
    for bitmap in piece.glyphs.iter().flat_map(|glyph| glyph.halo.iter().chain([&glyph.ink])) {
        atlas.place(bitmap);
    }
    atlas.has_overflowed = had_overflowed;
}
