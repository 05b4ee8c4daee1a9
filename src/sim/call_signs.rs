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

/// In an order that follows from the seed, and then numbered, without end.
pub fn call_signs(seed: u64) -> impl Iterator<Item = String> {
    let (mut random, mut names) = (Random::new(seed, u64::MAX - 1), CALL_SIGNS);
    for last in (1..names.len()).rev() {
        names.swap(last, random.index(last + 1));
    }
    (1..).flat_map(move |lap: u32| {
        names.map(|name| if lap == 1 { name.to_owned() } else { format!("{name} {lap}") })
    })
}
