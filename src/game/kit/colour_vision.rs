//! The palettes for colour-blind players: what each puts in place of the HUD's colours, there and on
//! the tanks. Teams stay a blue and an orange, so that their names still fit.

use app::Palette;
use hud::theme::{ACCENT, BAD, GOOD, team_colour};
use sim::Team;
use ui::Colour;

/// Blue, orange, good, middling and bad.
pub(crate) fn signals(palette: Palette) -> [Colour; 5] {
    let [blue, orange] = Team::BOTH.map(|team| opaque(team_colour(Some(team))));
    match palette {
        Palette::Standard => [blue, orange, GOOD, ACCENT, BAD],
        Palette::RedGreen => [0x3f86ff, 0xffa51f, 0x8fe9ff, 0xfff04d, 0xd6286f].map(Colour::hex),
        Palette::BlueYellow => [0x1fb4f0, 0xff5e24, 0x35f0c4, 0xffd9c2, 0xe8143c].map(Colour::hex),
    }
}

pub(crate) fn substitutes(palette: Palette) -> Vec<[Colour; 2]> {
    let pairs = signals(Palette::Standard).into_iter().zip(signals(palette));
    pairs.filter(|(usual, new)| usual != new).map(<[Colour; 2]>::from).collect()
}

pub(crate) fn recoloured(palette: Palette, colour: content::Colour) -> content::Colour {
    let place = signals(Palette::Standard).iter().position(|&usual| usual == opaque(colour));
    let Colour([red, green, blue, _]) =
        place.map_or(opaque(colour), |place| signals(palette)[place]);
    content::Colour([red, green, blue])
}

fn opaque(content::Colour([red, green, blue]): content::Colour) -> Colour {
    Colour([red, green, blue, 255])
}

#[cfg(test)]
mod tests {
    use bevy::prelude::*;

    use super::*;

    /// From Machado, Oliveira and Fernandes (2009), at full severity, by rows.
    const PROTAN: [f32; 9] = [0.152, 1.053, -0.205, 0.115, 0.786, 0.099, -0.004, -0.048, 1.052];
    const DEUTAN: [f32; 9] = [0.367, 0.861, -0.228, 0.280, 0.673, 0.047, -0.012, 0.043, 0.969];
    const TRITAN: [f32; 9] = [1.256, -0.077, -0.179, -0.078, 0.931, 0.148, 0.005, 0.691, 0.304];

    /// In Oklab, of the two colours that must differ and are most alike.
    fn least_difference(palette: Palette, vision: [f32; 9]) -> f32 {
        let seen = signals(palette).map(|Colour([red, green, blue, _])| {
            let light = Color::srgb_u8(red, green, blue).to_linear().to_vec3();
            let light = Mat3::from_cols_array(&vision).transpose() * light;
            Oklaba::from(LinearRgba::from_vec3(light.clamp(Vec3::ZERO, Vec3::ONE))).to_vec3()
        });
        let pairs = [(0, 1), (2, 3), (2, 4), (3, 4)];
        pairs.map(|(one, other)| seen[one].distance(seen[other])).into_iter().fold(1.0, f32::min)
    }

    #[test]
    fn each_palette_keeps_teams_and_signals_apart_for_those_it_is_meant_for() {
        for (palette, vision) in [
            (Palette::RedGreen, PROTAN),
            (Palette::RedGreen, DEUTAN),
            (Palette::BlueYellow, TRITAN),
        ] {
            let least = least_difference(palette, vision);
            assert!(least > 0.15, "{palette:?}: {least}");
        }
        assert!(least_difference(Palette::Standard, PROTAN) < 0.1);
    }
}
