//! `replay stats`.

use std::{error::Error, fs, path::Path};

use app::Assets;
use heat_map::HeatMap;
use replay::{ByZone, Replay, Stats};
use serde_json::{Value, json};
use sim::{Lattice, Team};

use super::{info::best_first, rounded, warn_of_gaps};
use crate::output::{Output, Table};

/// In the order of `sim::Zone`.
const ZONES: [&str; 3] = ["front", "side", "rear"];
/// Along each side of the heat map that is printed.
const CELLS: usize = 32;
const SHADES: [char; 8] = [' ', '.', ':', '-', '+', '*', '#', '@'];

pub(super) fn run(
    file: &Path,
    picture: Option<&Path>,
    assets: Assets,
    output: Output,
) -> Result<(), Box<dyn Error>> {
    let is_png = |path: &&Path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("png"));
    if let Some(path) = picture.filter(|path| !is_png(path)) {
        return Err(format!("the heat map is a PNG, so end {} with .png", path.display()).into());
    }
    let replay = Replay::open(file)?;
    let (about, stats) = (replay.about(), Stats::of(&replay));
    warn_of_gaps(file, about);
    if let Some(path) = picture {
        let fonts = ["Inter-Medium.otf", "Inter-ExtraBold.otf"];
        let fonts = fonts.map(|file| assets.font(file).unwrap_or_default());
        let drawn = HeatMap::new(&replay, &stats)
            .with_legend(fonts, &app::clock(about.duration_s() as f32))
            .ok_or("this build has no font")?;
        let write = || {
            path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(path, &drawn))
        };
        write().map_err(|error| format!("cannot write {}: {error}", path.display()))?;
    }

    let numbers = [
        "shots",
        "hits",
        "accuracy",
        "ricochets",
        "dealt",
        "front",
        "side",
        "rear",
        "taken",
        "longest",
    ];
    let (mut table, mut players, mut all) =
        (Table::new(&["name", "team"], &numbers), Vec::new(), ByZone::default());
    for seat in best_first(about) {
        let (tank, team) = (&stats.tanks[&seat.id], seat.side.team().map(Team::id));
        let ([front, side, rear], accuracy) = (tank.dealt.damage, tank.accuracy());
        table.row(&[
            &seat.name,
            &team.unwrap_or("-"),
            &tank.shots,
            &tank.hits(),
            &accuracy.map_or("-".into(), |share| format!("{:.0}%", share * 100.0)),
            &tank.ricochets,
            &total(tank.dealt.damage),
            &front,
            &side,
            &rear,
            &total(tank.taken.damage),
            &format!("{:.0} m", tank.longest_hit_m),
        ]);
        players.push(json!({
            "name": *seat.name, "id": seat.id.0, "team": team, "bot": seat.is_bot,
            "shots": tank.shots, "hits": tank.hits(), "accuracy": accuracy.map(rounded),
            "ricochets": tank.ricochets, "kills": tank.kills, "deaths": tank.deaths,
            "damage": total(tank.dealt.damage), "damage_by_zone": by_zone(tank.dealt.damage),
            "damage_taken_by_zone": by_zone(tank.taken.damage),
            "longest_hit_m": rounded(tank.longest_hit_m), "driven_m": tank.driven_m.round(),
        }));
        for zone in 0..ZONES.len() {
            all.hits[zone] += tank.dealt.hits[zone];
            all.damage[zone] = all.damage[zone].saturating_add(tank.dealt.damage[zone]);
        }
    }
    let mut zones = Table::new(&["armour"], &["hits", "damage"]);
    (0..ZONES.len())
        .for_each(|zone| zones.row(&[&ZONES[zone], &all.hits[zone], &all.damage[zone]]));

    let lattice = replay.stage().arena.terrain.lattice;
    let (cells, cell_m) = (cells_s(&stats, lattice), lattice.half_m() * 2.0 / CELLS as f32);
    let result = json!({
        "players": players,
        "hits_by_zone": by_zone(all.hits),
        "damage_by_zone": by_zone(all.damage),
        "heat_map": {
            "file": picture.map(Path::to_string_lossy),
            "cell_m": rounded(cell_m),
            "seconds": cells.map(|row| row.map(rounded)),
        },
    });
    let heat = match picture {
        Some(path) => format!("The heat map is in {}.", path.display()),
        None => format!(
            "Where tanks were, with north up; --heat-map FILE.png draws it on the map.\n{}",
            shaded(&cells)
        ),
    };
    Ok(output.print(&result, format!("{table}\n{zones}\n{heat}"))?)
}

fn total(counts: [u32; 3]) -> u64 {
    counts.into_iter().map(u64::from).sum()
}

fn by_zone(counts: [u32; 3]) -> Value {
    ZONES.into_iter().zip(counts).collect()
}

/// In rows from the north-west.
fn cells_s(stats: &Stats, lattice: Lattice) -> [[f32; CELLS]; CELLS] {
    let mut cells = [[0.0; CELLS]; CELLS];
    for (index, seconds) in stats.presence_s.iter().enumerate() {
        let scaled = (lattice.place(index) / lattice.half_m() + 1.0) / 2.0 * CELLS as f32;
        let [column, row] = scaled.to_array().map(|part| (part as usize).min(CELLS - 1));
        cells[row][column] += seconds;
    }
    cells
}

/// A letter is twice as tall as it is wide, so each cell has two.
fn shaded(cells: &[[f32; CELLS]; CELLS]) -> String {
    let most_s = cells.as_flattened().iter().copied().fold(f32::MIN_POSITIVE, f32::max);
    let shade = |seconds: f32| {
        SHADES[((seconds / most_s).sqrt() * (SHADES.len() - 1) as f32).round() as usize]
    };
    let rows = cells.iter().map(|row| String::from_iter(row.iter().flat_map(|&it| [shade(it); 2])));
    let edge = format!("+{}+\n", "-".repeat(CELLS * 2));
    format!("{edge}{}{edge}", String::from_iter(rows.map(|row| format!("|{row}|\n"))))
}
