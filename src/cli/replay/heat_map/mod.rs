//! A picture of where a match was fought.

mod canvas;
mod heat;
mod land;
mod legend;
mod symbols;

use app::Assets;
use bake::Picture;
use glam::Vec2;
use replay::{About, Stats};
use sim::{Mode, Stage, Team};

use canvas::{Canvas, rgb};
use heat::Heat;
use legend::Legend;
use symbols::Symbol;

const MAP_PX: f32 = 960.0;
const LEGEND_PX: f32 = 320.0;
const INK: u32 = 0x11151b;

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

pub(super) fn draw(stats: &Stats, about: &About, stage: &Stage, assets: Assets) -> Option<Picture> {
    let (arena, lattice) = (&*stage.arena, stage.arena.terrain.lattice);
    let sheet =
        Sheet { corner: Vec2::ZERO, side_px: MAP_PX, px_per_m: MAP_PX / 2.0 / lattice.half_m() };
    let heat = Heat::new(lattice, &stats.presence_s);
    let mut canvas = Canvas::new(Vec2::new(MAP_PX + LEGEND_PX, MAP_PX), rgb(INK));
    Legend::new(&mut canvas, assets)?.draw(stats, about, arena, &heat, sheet);

    canvas.clip.1.x = MAP_PX;
    land::draw_ground(&mut canvas, sheet, arena);
    canvas.paint(Vec2::ZERO, Vec2::splat(MAP_PX), |pixel, under| {
        Heat::over(under, heat.share_of(land::sample(lattice, &heat.seconds, sheet.place(pixel))))
    });
    land::draw_solids(&mut canvas, sheet, arena);
    for wreck in &stats.wrecks {
        Symbol::Wreck(wreck.team).draw(&mut canvas, sheet.pixel(wreck.at));
    }
    let radius_px = stage.specs.modes.point_radius_m * sheet.px_per_m;
    let sites = match about.rules.mode {
        Mode::Control => arena.sites.points.map(|at| (Symbol::Point { radius_px }, at)).to_vec(),
        Mode::Ctf => {
            Team::BOTH.map(|it| (Symbol::Flag(it), arena.sites.flags[it as usize])).to_vec()
        }
        Mode::Tdm | Mode::Ffa => Vec::new(),
    };
    sites.into_iter().for_each(|(symbol, at)| symbol.draw(&mut canvas, sheet.pixel(at)));
    Some(canvas.into_picture())
}
