//! A UI on a GPU in memory.

use glam::{UVec2, Vec2};
use ui::{
    Canvas, Colour, Drawn, Fonts, Id, Limits, Mirror, Paint, Row, Stats, Style, TextStyle, Ui,
};

pub(crate) const TEXT: TextStyle = TextStyle::new(0, 14.0);
pub(crate) const RED: Colour = Colour::hex(0xff0000);
pub(crate) const PANEL: Paint = Paint::fill(RED, 3.0);

pub(crate) fn fonts() -> Fonts {
    Fonts::new([include_bytes!("../../../assets/fonts/Inter-Medium.otf").as_slice()]).unwrap()
}

pub(crate) struct Screen<M> {
    pub ui: Ui<M>,
    pub gpu: Mirror,
}

impl<M: 'static> Screen<M> {
    pub(crate) fn new() -> Self {
        Self::with(fonts(), Limits::default())
    }

    pub(crate) fn with(fonts: Fonts, limits: Limits) -> Self {
        let mut ui = Ui::new(fonts, limits);
        ui.resize(UVec2::new(1280, 720), 1.0);
        Self { ui, gpu: Mirror::default() }
    }

    pub(crate) fn frame(&mut self, model: &M) -> Stats {
        self.ui.update(model);
        self.gpu.follow(&mut self.ui);
        self.ui.stats()
    }

    pub(crate) fn settled(&mut self, model: &M) -> Vec<Drawn> {
        self.ui.settle(model);
        self.gpu.follow(&mut self.ui);
        self.gpu.drawn()
    }

    /// Left, top, width and height.
    pub(crate) fn rect(&self, id: Id) -> [f32; 4] {
        let [min, max] = self.ui.bounds(id).unwrap();
        [min.x, min.y, max.x - min.x, max.y - min.y]
    }

    pub(crate) fn texts(&self) -> Vec<&str> {
        self.ui.visible_texts().into_iter().map(|(_, text)| text).collect()
    }
}

pub(crate) fn extent(drawn: &[Drawn]) -> [Vec2; 2] {
    let grow = |[min, max]: [Vec2; 2], it: &Drawn| [min.min(it.bounds[0]), max.max(it.bounds[1])];
    drawn.iter().fold([Vec2::INFINITY, Vec2::NEG_INFINITY], grow)
}

/// Shows a key and a number.
pub(crate) struct Line(pub Id);

impl Line {
    pub(crate) fn build(canvas: &mut Canvas, parent: Id) -> Self {
        Self(canvas.add_text(parent, Style::sized(120.0, 18.0), TEXT, ""))
    }
}

impl Row for Line {
    type Item = (u32, u32);
    type Key = u32;

    fn key(item: &(u32, u32)) -> u32 {
        item.0
    }

    fn root(&self) -> Id {
        self.0
    }

    fn show(&self, canvas: &mut Canvas, (key, number): &(u32, u32), _: Option<&(u32, u32)>) {
        canvas.set_text(self.0, format_args!("{key}: {number}"));
    }
}
