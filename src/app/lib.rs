//! What the window and the command line share: the assets and their baking, the data folder,
//! settings, and the step from a player's choices to a running session.

mod archive;
mod art;
mod assets;
mod choices;
mod clock;
mod coach;
mod data_dir;
mod downloads;
mod echoes;
mod error;
mod film;
mod frame_trial;
mod hud_trial;
mod lan;
mod library;
mod logbook;
mod origin;
mod package;
mod portal;
mod replays;
mod samples;
mod settings;
mod skins;
mod soil;
mod stage_watch;
mod streaming_lab;
mod venue;
mod watch;
mod web;
mod wording;

pub use art::{
    Bulletin, Catalogue, Coating, Feed, Lender, Loan, Outlook, Saying, hub_url, is_a_skin, skin_id,
};
pub use assets::Assets;
pub use choices::{Choices, DURATION_S, MAX_BOTS, MENU_MINUTES, clean_name};
pub use clock::{clock, exact_clock};
pub use coach::{Coach, Lesson};
pub use data_dir::DataDir;
pub use downloads::{Downloads, MB};
pub use echoes::{MatchEchoes, pace_by_match};
pub use error::Error;
pub use film::{
    Encoder, Export, ExportChoices, ExportPlan, Exposure, FilmError, Soundtrack, Video,
};
pub use frame_trial::{FrameRun, FrameRuns, FrameTrial};
pub use hud_trial::{Contender, HudRun, HudTrial};
pub use lan::{Connection, Guest, UPLINK_KBIT, split_address};
pub use library::Library;
pub use logbook::Logbook;
pub use origin::Origin;
pub use package::{Kit, Package};
pub use portal::{Entrance, Portal, page_link};
pub use replays::{local_date, local_time_now, open_in_browser, show_in_folder};
pub use settings::{
    Action, Bindings, Button, Device, Graphics, Handling, Palette, Scope, Settings, VideoSettings,
};
pub use skins::{is_a_picture, pictures_folder, pictures_in};
pub use soil::{cover, layers_at};
pub use stage_watch::{Edit, StageWatch};
pub use streaming_lab::StreamingLab;
pub use venue::{Gathering, Programme, Venue, seat_url};
pub use watch::{CameraMode, Watch, match_span_s, match_time_s, tank_named};
pub use web::HubLink;
pub use wording::{flag_for, sentence, state_of, waiting_for};

use session::{Outcome, Session};

/// All that the command line hands to the window.
pub struct Launch {
    pub library: Library,
    pub settings: Settings,
    /// What the player is to be told at the start.
    pub warnings: Vec<String>,
    pub opening: Opening,
    /// What the flags said, for hosting and joining from the menus too.
    pub connection: Connection,
    pub on_outcome: OnOutcome,
}

/// What the window opens on.
pub enum Opening {
    Title,
    Solo(Box<Session>, StageWatch),
    /// A match that has been hosted or joined already.
    Lan(Gathering),
    Watch(Box<Watch>),
    /// The window closes when it is done.
    Export(Box<Export>),
}

/// Called as each match ends.
pub type OnOutcome = Box<dyn FnMut(&Outcome) + Send + Sync>;
