//! The HUD's shapes. Friends are round and enemies pointed, for those who cannot tell the colours apart.

use content::{Ability, Class, PadKind};
use ui::Icon;

macro_rules! icon {
    ($($path:expr),+) => { Icon { side: 24, path: concat!($($path),+) } };
}
macro_rules! disc {
    () => {
        "M12 1.5A10.5 10.5 0 0 0 12 22.5A10.5 10.5 0 0 0 12 1.5Z"
    };
}
macro_rules! diamond {
    () => {
        "M12 0L24 12L12 24L0 12Z"
    };
}

pub const DISC: Icon = icon!(disc!());
pub const DIAMOND: Icon = icon!(diamond!());
pub const HEXAGON: Icon = icon!("M12 0L22.4 6V18L12 24L1.6 18V6Z");
/// Where an enemy was last seen.
pub const HOLLOW_DIAMOND: Icon = icon!(diamond!(), "M12 7L17 12L12 17L7 12Z");
pub const ARROW: Icon = icon!("M12 1L21 22L12 17L3 22Z");
pub const PING: Icon = icon!("M1 2H23L12 23Z", "M10.4 4.5H13.6L13 11H11ZM10.8 12.6H13.2V15H10.8Z");
pub const FLAG: Icon = icon!("M3 1H6V3H22L17 9L22 15H6V23H3Z");
pub const SHELL: Icon =
    icon!("M1 7.5H4V16.5H1Z", "M5.5 8H14C18 8 21.5 10 24 12C21.5 14 18 16 14 16H5.5Z");
pub const CHEVRON: Icon = icon!("M12 3L23 16L19.5 19.5L12 11L4.5 19.5L1 16Z");
pub(crate) const PLATE: Icon = icon!("M9 0H21A3 3 0 0 1 24 3V15L15 24H3A3 3 0 0 1 0 21V9Z");
pub(crate) const HIT: Icon = icon!(
    "M1 2.4L2.4 1L8 6.6L6.6 8ZM23 2.4L17.4 8L16 6.6L21.6 1Z",
    "M1 21.6L6.6 16L8 17.4L2.4 23ZM23 21.6L21.6 23L16 17.4L17.4 16Z"
);
pub(crate) const HULL: Icon = icon!("M9 1H15L17 5V23H7V5Z");
pub(crate) const TURRET: Icon = icon!("M11.2 0H12.8V8.8A3.3 3.3 0 1 1 11.2 8.8Z");
pub(crate) const SHIELD: Icon = icon!("M12 1L21 4V12C21 17 17 21 12 23C7 21 3 17 3 12V4Z");
pub(crate) const WARNING: Icon =
    icon!("M12 1L24 22H0Z", "M10.6 8H13.4L13 15H11ZM10.7 16.8H13.3V19.4H10.7Z");
pub(crate) const TRACK: Icon = icon!(
    "M6 6H18A6 6 0 0 1 18 18H6A6 6 0 0 1 6 6Z",
    "M6 9A3 3 0 0 0 6 15A3 3 0 0 0 6 9ZM18 9A3 3 0 0 0 18 15A3 3 0 0 0 18 9ZM10.5 10.5H13.5V13.5H10.5Z"
);
pub(crate) const ENGINE: Icon =
    icon!("M7 3H16V6H13V8H18L20 11H21V8H24V20H21V17H20L18 21H8L5 17H3V19H0V9H3V11H5V8H10V6H7Z");
pub(crate) const STAR: Icon =
    icon!("M12 1L15 8.8L23.4 9.3L16.9 14.6L19 22.7L12 18.1L5 22.7L7.1 14.6L0.6 9.3L9 8.8Z");
const CROSS: Icon = icon!("M8.5 1H15.5V8.5H23V15.5H15.5V23H8.5V15.5H1V8.5H8.5Z");
const BOLT: Icon = icon!("M15 0L3 14H10.5L8.5 24L21 9.5H13Z");
const CLOUD: Icon = icon!("M6 20A5.5 5.5 0 0 1 5 9.2A7 7 0 0 1 18.4 9A5.5 5.5 0 0 1 18 20Z");

/// With as many bars as the class has on its turret.
pub fn badge(class: Class, is_friend: bool) -> Icon {
    macro_rules! badges {
        ($shape:expr) => {
            [
                icon!($shape, "M10.5 7H13.5V17H10.5Z"),
                icon!($shape, "M7.5 7.5H10.5V16.5H7.5ZM13.5 7.5H16.5V16.5H13.5Z"),
                icon!($shape, "M5.6 8H8.2V16H5.6ZM10.7 8H13.3V16H10.7ZM15.8 8H18.4V16H15.8Z"),
            ]
        };
    }
    (if is_friend { badges!(disc!()) } else { badges!(diamond!()) })[class as usize]
}

pub(crate) fn dot(is_friend: bool) -> Icon {
    if is_friend { DISC } else { DIAMOND }
}

pub fn pad(kind: PadKind) -> Icon {
    match kind {
        PadKind::Repair => CROSS,
        PadKind::Speed => BOLT,
        PadKind::Reload => SHELL,
    }
}

pub(crate) fn ability(ability: Ability) -> Icon {
    match ability {
        Ability::Boost => BOLT,
        Ability::Smoke => CLOUD,
        Ability::Harden => SHIELD,
    }
}
