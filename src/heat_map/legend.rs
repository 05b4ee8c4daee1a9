//! The panel beside the map, which says what match it is and what each colour and mark means.

use glam::Vec2;
use sim::{Mode, Team};
use swash::FontRef;

use crate::{
    HeatMap, LEGEND_PX, MAP_PX, Sheet,
    canvas::{Canvas, Type, rgb},
    heat::{Heat, SQUARE_M, round_number},
    land,
    symbols::Symbol,
};

const MARGIN_PX: f32 = 32.0;
const WIDTH_PX: f32 = LEGEND_PX - 2.0 * MARGIN_PX;
const LINE_PX: f32 = 28.0;
const PAPER: u32 = 0xf4f1e8;
const MUTED: u32 = 0xa9b1bc;

pub(crate) struct Legend<'a> {
    canvas: &'a mut Canvas,
    /// The left end of the last line's baseline.
    pen: Vec2,
    bold: Type<'static>,
    plain: Type<'static>,
}

impl<'a> Legend<'a> {
    pub(crate) fn new(canvas: &'a mut Canvas, [plain, bold]: [&'static [u8]; 2]) -> Option<Self> {
        let style = |font: &'static [u8], colour: u32| {
            let font = FontRef::from_index(font, 0)?;
            Some(Type { font, size_px: 17.0, colour: rgb(colour) })
        };
        let pen = Vec2::new(MAP_PX + MARGIN_PX, 40.0);
        Some(Self { canvas, pen, bold: style(bold, PAPER)?, plain: style(plain, MUTED)? })
    }

    pub(crate) fn draw(mut self, map: &HeatMap, length: &str) {
        let HeatMap { stats, about, stage, ref heat, sheet } = *map;
        let arena = &*stage.arena;
        let mode = about.rules.mode;
        self.line(Type { size_px: 38.0, ..self.bold }, arena.map.name.trim());
        self.pen.y += 6.0;
        self.line(self.plain, mode.name());
        self.line(self.plain, &format!("{} tanks · {length}", about.seats.len()));

        self.heading("Where tanks were");
        self.line(self.plain, &format!("Time in a {SQUARE_M} m square"));
        self.heat_scale(heat);

        self.heading("Where they were lost");
        let teams = if mode.has_teams() { &Team::BOTH.map(Some)[..] } else { &[None] };
        for &team in teams {
            let count = stats.wrecks.iter().filter(|wreck| wreck.team == team).count();
            let whose = team.map_or(String::new(), |team| format!("{} ", team.id()));
            self.key(
                Symbol::Wreck(team),
                &format!("{count} {whose}tank{}", if count == 1 { "" } else { "s" }),
            );
        }

        self.heading("The map");
        match mode {
            Mode::Control => self.key(Symbol::Point { radius_px: 7.0 }, "control point"),
            Mode::Ctf => Team::BOTH
                .into_iter()
                .for_each(|it| self.key(Symbol::Flag(it), &format!("{} base", it.id()))),
            Mode::Tdm | Mode::Ffa => {}
        }
        self.key(Symbol::Swatch(land::BUILDING), "building or wall");
        self.key(Symbol::Swatch(land::ROCK), "rock");
        self.key(Symbol::Swatch(land::ROAD), "road");
        self.key(Symbol::Swatch(land::TREE), "tree or hedge");
        if arena.terrain.water_level_m.is_some() {
            self.key(Symbol::Swatch(land::WATER), "water");
        }
        self.line(self.plain, &format!("Contours every {} m", land::CONTOUR_M));
        self.distance_scale(sheet);
    }

    /// In smaller letters if it would not fit.
    fn line(&mut self, style: Type, text: &str) {
        self.pen.y += LINE_PX;
        let size_px = style.size_px * (WIDTH_PX / style.width_px(text)).clamp(0.3, 1.0);
        self.canvas.write(self.pen, Type { size_px, ..style }, text);
    }

    fn heading(&mut self, text: &str) {
        self.pen.y += LINE_PX;
        self.line(Type { size_px: 19.0, ..self.bold }, text);
    }

    fn key(&mut self, symbol: Symbol, text: &str) {
        self.pen.y += LINE_PX;
        symbol.draw(self.canvas, self.pen + Vec2::new(9.0, -6.0));
        self.canvas.write(self.pen + Vec2::X * 30.0, self.plain, text);
    }

    fn heat_scale(&mut self, heat: &Heat) {
        let corner = self.pen + Vec2::Y * 14.0;
        self.canvas.paint(corner, corner + Vec2::new(WIDTH_PX, 18.0), |pixel, _| {
            Heat::over(rgb(land::HIGHLAND), (pixel.x - corner.x) / WIDTH_PX)
        });
        self.pen.y += 54.0;
        let style = Type { size_px: 15.0, ..self.plain };
        for share in [0.0, 0.5, 1.0] {
            let seconds = (heat.seconds_at(share) * 100.0).round() / 100.0;
            let text = format!("{seconds}{} s", if share == 1.0 { "+" } else { "" });
            self.canvas.write(
                self.pen + Vec2::X * (WIDTH_PX - style.width_px(&text)) * share,
                style,
                &text,
            );
        }
    }

    fn distance_scale(&mut self, sheet: Sheet) {
        let length_m = round_number(WIDTH_PX * 0.6 / sheet.px_per_m);
        self.pen.y = MAP_PX - MARGIN_PX - LINE_PX - 14.0;
        self.line(self.plain, &format!("{length_m} m · north is up"));
        let (corner, size) = (self.pen + Vec2::Y * 10.0, Vec2::new(length_m * sheet.px_per_m, 4.0));
        self.canvas.paint(corner, corner + size, |_, _| rgb(PAPER));
    }
}
