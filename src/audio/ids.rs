//! The id of every sound.

macro_rules! sounds {
    ($($visibility:vis $constant:ident = $name:literal,)+) => {
        $($visibility const $constant: &str = concat!("sounds/", $name);)+

        /// Every id that the mixer can ask for, with the ambiences of the game's own maps.
        pub const SOUNDS: &[&str] = &[
            $($constant,)+
            "sounds/ambience_quarry",
            "sounds/ambience_tundra",
            "sounds/ambience_village",
        ];
    };
}

sounds! {
    pub MUSIC_MENU = "music_menu",
    pub MUSIC_RESULTS = "music_results",
    pub UI_ACCEPT = "ui_accept",
    pub UI_BACK = "ui_back",
    pub UI_MOVE = "ui_move",
    pub(crate) ABILITY_BOOST = "ability_boost",
    pub(crate) ABILITY_HARDEN = "ability_harden",
    pub(crate) ABILITY_SMOKE = "ability_smoke",
    pub(crate) BURNING = "burning",
    pub(crate) CAPTURE_BAD = "capture_bad",
    pub(crate) CAPTURE_GOOD = "capture_good",
    pub(crate) COUNTDOWN = "countdown",
    pub(crate) CRATE_BREAK = "crate_break",
    pub(crate) DEFEAT = "defeat",
    pub(crate) ENGINE_BULWARK_IDLE = "engine_bulwark_idle",
    pub(crate) ENGINE_BULWARK_LOAD = "engine_bulwark_load",
    pub(crate) ENGINE_SCOUT_IDLE = "engine_scout_idle",
    pub(crate) ENGINE_SCOUT_LOAD = "engine_scout_load",
    pub(crate) ENGINE_STRIKER_IDLE = "engine_striker_idle",
    pub(crate) ENGINE_STRIKER_LOAD = "engine_striker_load",
    pub(crate) EXPLOSION = "explosion",
    pub(crate) FENCE_BREAK = "fence_break",
    pub(crate) FLAG_BAD = "flag_bad",
    pub(crate) FLAG_GOOD = "flag_good",
    pub(crate) FLY_BY = "fly_by",
    pub(crate) GATE = "gate",
    pub(crate) GUN_BULWARK = "gun_bulwark",
    pub(crate) GUN_SCOUT = "gun_scout",
    pub(crate) GUN_STRIKER = "gun_striker",
    pub(crate) HIT_CONFIRMED = "hit_confirmed",
    pub(crate) HIT_TAKEN = "hit_taken",
    pub(crate) IMPACT_ARMOUR = "impact_armour",
    pub(crate) IMPACT_GROUND = "impact_ground",
    pub(crate) IMPACT_STONE = "impact_stone",
    pub(crate) IMPACT_WATER = "impact_water",
    pub(crate) IMPACT_WOOD = "impact_wood",
    pub(crate) KILL_CONFIRMED = "kill_confirmed",
    pub(crate) PICKUP_RELOAD = "pickup_reload",
    pub(crate) PICKUP_REPAIR = "pickup_repair",
    pub(crate) PICKUP_SPEED = "pickup_speed",
    pub(crate) PING = "ping",
    pub(crate) POINT_BAD = "point_bad",
    pub(crate) POINT_GOOD = "point_good",
    pub(crate) RELOADED = "reloaded",
    pub(crate) RICOCHET = "ricochet",
    pub(crate) SPAWN = "spawn",
    pub(crate) START = "start",
    pub(crate) TRACKS = "tracks",
    pub(crate) TREE_FALL = "tree_fall",
    pub(crate) TURRET = "turret",
    pub(crate) VICTORY = "victory",
}
