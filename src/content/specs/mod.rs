//! The tunable numbers of the game. `assets/tanks.ron` says what each one means.

mod limits;

use serde::{Deserialize, Serialize};

use crate::{FileError, Source};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Class {
    Scout,
    #[default]
    Striker,
    Bulwark,
}

impl Class {
    pub const ALL: [Self; 3] = [Self::Scout, Self::Striker, Self::Bulwark];

    pub fn id(self) -> &'static str {
        ["scout", "striker", "bulwark"][self as usize]
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Skill {
    Easy,
    #[default]
    Normal,
    Hard,
}

impl Skill {
    pub const ALL: [Self; 3] = [Self::Easy, Self::Normal, Self::Hard];

    pub fn id(self) -> &'static str {
        ["easy", "normal", "hard"][self as usize]
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Specs {
    scout: TankSpec,
    striker: TankSpec,
    bulwark: TankSpec,
    pub guns: Guns,
    pub armour: Armour,
    pub abilities: Abilities,
    pub pads: Pads,
    pub modes: Modes,
    easy: SkillSpec,
    normal: SkillSpec,
    hard: SkillSpec,
}

impl Specs {
    pub fn parse(source: &Source) -> Result<Self, FileError> {
        let specs = source.parse()?;
        limits::check(&specs, source)?;
        Ok(specs)
    }

    /// Text that parses to the same specs.
    pub fn to_text(&self) -> String {
        ron::to_string(self).expect("specs are plain numbers and names")
    }

    pub fn tank(&self, class: Class) -> &TankSpec {
        match class {
            Class::Scout => &self.scout,
            Class::Striker => &self.striker,
            Class::Bulwark => &self.bulwark,
        }
    }

    pub fn skill(&self, skill: Skill) -> &SkillSpec {
        match skill {
            Skill::Easy => &self.easy,
            Skill::Normal => &self.normal,
            Skill::Hard => &self.hard,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TankSpec {
    pub health: u32,
    pub forward_m_s: f32,
    pub reverse_m_s: f32,
    pub to_top_speed_s: f32,
    pub hull_turn_deg_s: f32,
    pub turret_turn_deg_s: f32,
    pub damage: u32,
    pub reload_s: f32,
    pub shell_m_s: f32,
    pub spots_at_m: f32,
    pub ability: Ability,
    pub hull: Dimensions,
    pub turret: Dimensions,
    pub barrel_m: f32,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Dimensions {
    pub length_m: f32,
    pub width_m: f32,
    pub height_m: f32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ability {
    Boost,
    Smoke,
    Harden,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Guns {
    pub depression_deg: f32,
    pub elevation_deg: f32,
    pub spread_at_rest_deg: f32,
    pub spread_moving_deg: f32,
    pub settle_s: f32,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Armour {
    pub front_factor: f32,
    pub side_factor: f32,
    pub rear_factor: f32,
    pub ricochet_past_deg: f32,
    pub ricochet_factor: f32,
    pub track_speed_factor: f32,
    pub track_repair_s: f32,
    pub engine_power_factor: f32,
    pub engine_repair_s: f32,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Abilities {
    pub cooldown_s: f32,
    pub boost_s: f32,
    pub boost_speed_factor: f32,
    pub smoke_s: f32,
    pub smoke_radius_m: f32,
    pub harden_s: f32,
    pub harden_damage_factor: f32,
}

impl Abilities {
    pub fn duration_s(&self, ability: Ability) -> f32 {
        match ability {
            Ability::Boost => self.boost_s,
            Ability::Smoke => self.smoke_s,
            Ability::Harden => self.harden_s,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pads {
    pub refill_s: f32,
    pub repair_share: f32,
    pub speed_s: f32,
    pub speed_factor: f32,
    pub reload_s: f32,
    pub reload_factor: f32,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Modes {
    pub countdown_s: f32,
    pub results_s: f32,
    pub respawn_s: f32,
    pub protection_s: f32,
    pub spotted_s: f32,
    pub flag_return_s: f32,
    pub point_radius_m: f32,
    pub point_capture_s: f32,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SkillSpec {
    pub reaction_s: f32,
    pub miss_deg: f32,
    pub cunning: f32,
}
