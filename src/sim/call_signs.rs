//! What bots are called.

use crate::Random;

#[rustfmt::skip]
const CALL_SIGNS: [&str; 64] = [
    "Anvil", "Badger", "Basalt", "Beacon", "Bishop", "Bramble", "Buckle", "Cinder",
    "Cobalt", "Comet", "Copper", "Cricket", "Dagger", "Domino", "Drizzle", "Ember",
    "Falcon", "Ferret", "Flint", "Gasket", "Gecko", "Gravel", "Grizzly", "Hammer",
    "Heron", "Hornet", "Ingot", "Jackal", "Juniper", "Kestrel", "Kettle", "Lantern",
    "Lynx", "Magpie", "Mallet", "Marten", "Mortar", "Nettle", "Nickel", "Onyx",
    "Otter", "Pebble", "Pepper", "Piston", "Quartz", "Ratchet", "Raven", "Rivet",
    "Rook", "Saffron", "Shrike", "Sprocket", "Stoat", "Talon", "Thistle", "Tinder",
    "Torque", "Umber", "Viper", "Walnut", "Wasp", "Weasel", "Winch", "Zephyr",
];

/// Shuffled, and then numbered, without end.
pub fn call_signs(random: &mut Random) -> impl Iterator<Item = String> + use<> {
    let mut names = CALL_SIGNS;
    for last in (1..names.len()).rev() {
        names.swap(last, random.index(last + 1));
    }
    (1..).flat_map(move |lap: u32| {
        names.map(|name| if lap == 1 { name.to_owned() } else { format!("{name} {lap}") })
    })
}
