//! A picture of where a match was fought.

mod canvas;
mod heat;
mod land;
mod legend;
mod symbols;

use glam::Vec2;
use replay::{About, Replay, Stats};
use sim::{Mode, Stage, Team};

use canvas::{Canvas, rgb};
use heat::Heat;
use legend::Legend;
use symbols::Symbol;

const MAP_PX: f32 = 960.0;
const LEGEND_PX: f32 = 320.0;
const INK: u32 = 0x11151b;
/// The latest are drawn. More would only hide one another.
const MOST_WRECKS: usize = 10_000;

/// Where the map lies on the picture. North is up.
#[derive(Clone, Copy)]
struct Sheet {
    corner: Vec2,
    side_px: f32,
    px_per_m: f32,
}

impl Sheet {
    fn pixel(self, at: Vec2) -> Vec2 {
        self.corner + self.side_px / 2.0 + at * self.px_per_m
    }

    fn place(self, pixel: Vec2) -> Vec2 {
        (pixel - self.pixel(Vec2::ZERO)) / self.px_per_m
    }
}

/// It draws itself as a PNG.
pub struct HeatMap<'a> {
    stats: &'a Stats,
    about: &'a About,
    stage: &'a Stage,
    heat: Heat,
    sheet: Sheet,
}

impl<'a> HeatMap<'a> {
    pub fn new(replay: &'a Replay, stats: &'a Stats) -> Self {
        let lattice = replay.stage().arena.terrain.lattice;
        let px_per_m = MAP_PX / 2.0 / lattice.half_m();
        let sheet = Sheet { corner: Vec2::ZERO, side_px: MAP_PX, px_per_m };
        let heat = Heat::new(lattice, &stats.presence_s);
        Self { stats, about: replay.about(), stage: replay.stage(), heat, sheet }
    }

    /// The time in a square of ten metres that has the hottest colour.
    pub fn hottest_s(&self) -> f32 {
        self.heat.seconds_at(1.0)
    }

    /// A square, for whoever has a legend of their own.
    pub fn bare(&self) -> Vec<u8> {
        self.finish(Canvas::new(Vec2::splat(MAP_PX), rgb(INK)))
    }

    /// `fonts` are a plain one and a bold one, and `None` means that one is not a font. `length` is the
    /// replay's, in words.
    pub fn with_legend(&self, fonts: [&'static [u8]; 2], length: &str) -> Option<Vec<u8>> {
        let mut canvas = Canvas::new(Vec2::new(MAP_PX + LEGEND_PX, MAP_PX), rgb(INK));
        Legend::new(&mut canvas, fonts)?.draw(self, length);
        canvas.clip.1.x = MAP_PX;
        Some(self.finish(canvas))
    }

    fn finish(&self, mut canvas: Canvas) -> Vec<u8> {
        let Self { stats, about, stage, ref heat, sheet } = *self;
        let (arena, lattice) = (&*stage.arena, stage.arena.terrain.lattice);
        land::draw_ground(&mut canvas, sheet, arena);
        canvas.paint(Vec2::ZERO, Vec2::splat(MAP_PX), |pixel, under| {
            Heat::over(
                under,
                heat.share_of(land::sample(lattice, &heat.seconds, sheet.place(pixel))),
            )
        });
        land::draw_solids(&mut canvas, sheet, arena);
        for wreck in &stats.wrecks[stats.wrecks.len().saturating_sub(MOST_WRECKS)..] {
            Symbol::Wreck(wreck.team).draw(&mut canvas, sheet.pixel(wreck.at));
        }
        let radius_px = stage.specs.modes.point_radius_m * sheet.px_per_m;
        let sites = match about.rules.mode {
            Mode::Control => {
                arena.sites.points.map(|at| (Symbol::Point { radius_px }, at)).to_vec()
            }
            Mode::Ctf => {
                Team::BOTH.map(|it| (Symbol::Flag(it), arena.sites.flags[it as usize])).to_vec()
            }
            Mode::Tdm | Mode::Ffa => Vec::new(),
        };
        sites.into_iter().for_each(|(symbol, at)| symbol.draw(&mut canvas, sheet.pixel(at)));
        canvas.into_png()
    }
}
