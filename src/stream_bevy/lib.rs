//! Streams textures into Bevy by what the cameras see.
