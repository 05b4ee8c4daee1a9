mod shelf;
mod watch;

pub use shelf::{Bookmark, EXTENSION, Notes, Shelf, ShelfError, safe_name};
pub use watch::{
    CameraPath, Keyframe, Shot, Transport, chase_shot, killcam_shot, reel, sniper_shot,
};
