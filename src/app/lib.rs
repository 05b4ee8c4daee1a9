//! What the window and the command line share: the built-in assets, the data folder, settings,
//! and the step from a player's choices to a running session.

mod assets;
mod choices;
mod clock;
mod data_dir;
mod error;
mod library;
mod settings;

pub use assets::Assets;
pub use choices::{Choices, MAX_BOTS, MAX_NAME_CHARS, clean_name};
pub use clock::clock;
pub use data_dir::DataDir;
pub use error::Error;
pub use library::Library;
pub use settings::{Graphics, Settings};

use session::{Outcome, Session};

/// All that the command line hands to the window.
pub struct Launch {
    pub library: Library,
    pub settings: Settings,
    /// A match to go straight into, in place of the main menu.
    pub session: Option<Session>,
    pub on_outcome: OnOutcome,
}

/// Called as each match ends.
pub type OnOutcome = Box<dyn FnMut(&Outcome) + Send + Sync>;
