//! Spreads the filling of new textures over frames.

use std::{collections::VecDeque, ops::Range};

use bevy::{
    prelude::*,
    render::render_resource::{Texture, TextureView},
};
use stream::Resize;

use crate::loader::{Level, Staged};

/// For the render world, in order.
pub(crate) enum Order {
    Fill {
        texture: Texture,
        level: Level,
        rows: Range<u32>,
    },
    /// Copies the levels that the two share from the image's texture, and takes its place.
    Swap {
        image: AssetId<Image>,
        texture: Texture,
        view: TextureView,
    },
}

struct Upload {
    resize: Resize<AssetId<Image>>,
    staged: Staged,
    /// Of the last of its levels.
    rows_done: u32,
}

#[derive(Default)]
pub(crate) struct Uploads {
    waiting: VecDeque<Upload>,
    pub orders: Vec<Order>,
    pub total_bytes: u64,
}

impl Uploads {
    pub(crate) fn push(&mut self, resize: Resize<AssetId<Image>>, staged: Staged) {
        let upload = Upload { resize, staged, rows_done: 0 };
        // One that shrinks costs nothing, and others may be waiting for its room.
        if upload.staged.levels.is_empty() {
            self.waiting.push_front(upload);
        } else {
            self.waiting.push_back(upload);
        }
    }

    /// Orders about `allowance_bytes` of copies. Returns the resizes that they complete.
    pub(crate) fn advance(&mut self, mut allowance_bytes: u32) -> Vec<Resize<AssetId<Image>>> {
        let mut complete = Vec::new();
        while let Some(mut upload) = self.waiting.pop_front() {
            while let Some(level) = upload.staged.levels.last().filter(|_| allowance_bytes > 0) {
                let first = upload.rows_done;
                let count = allowance_bytes.div_ceil(level.row_bytes).min(level.rows - first);
                allowance_bytes = allowance_bytes.saturating_sub(count * level.row_bytes);
                self.total_bytes += u64::from(count * level.row_bytes);
                upload.rows_done = (first + count) % level.rows;
                let (texture, level) = (upload.staged.texture.clone(), level.clone());
                self.orders.push(Order::Fill { texture, level, rows: first..first + count });
                upload.staged.levels.pop_if(|_| upload.rows_done == 0);
            }
            if !upload.staged.levels.is_empty() {
                self.waiting.push_front(upload);
                break;
            }
            let Staged { texture, view, .. } = upload.staged;
            self.orders.push(Order::Swap { image: upload.resize.key, texture, view });
            complete.push(upload.resize);
        }
        complete
    }
}
