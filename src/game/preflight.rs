//! Finds out whether a window can open, so that the answer is a sentence and not a backtrace.

use std::{
    env,
    panic::{self, AssertUnwindSafe},
};

use bevy::tasks::block_on;

const WITHOUT_A_WINDOW: &str = "`hulldown-headless play` needs neither a display nor a GPU";

pub(crate) fn check_display() -> Result<(), String> {
    let is_set = |name: &&str| env::var_os(name).is_some_and(|value| !value.is_empty());
    let needs_one = cfg!(all(unix, not(target_os = "macos")));
    if needs_one && !["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].iter().any(is_set) {
        return Err(format!(
            "there is no display to open a window on; run this from a desktop, or set DISPLAY or \
             WAYLAND_DISPLAY. An export can run under `xvfb-run`, and {WITHOUT_A_WINDOW}"
        ));
    }
    Ok(())
}

/// Or a sentence on why nothing can be drawn on this machine.
pub fn find_adapter() -> Result<wgpu::AdapterInfo, String> {
    let backends = wgpu::Backends::from_env().unwrap_or(wgpu::Backends::PRIMARY);
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
        backends,
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    });
    let options = wgpu::RequestAdapterOptions {
        power_preference: wgpu::PowerPreference::HighPerformance,
        ..Default::default()
    };
    block_on(instance.request_adapter(&options)).map(|adapter| adapter.get_info()).map_err(|_| {
        format!(
            "there is no GPU with a Vulkan, Metal or DirectX 12 driver; install your card's \
             driver, or on Debian and Ubuntu libvulkan1 and mesa-vulkan-drivers, which also draw \
             in software. {WITHOUT_A_WINDOW}"
        )
    })
}

/// Bevy panics when it cannot reach the display that is named, and only trying can tell.
pub(crate) fn explaining_panic(open_display: impl FnOnce()) -> Result<(), String> {
    let usual_hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let result = panic::catch_unwind(AssertUnwindSafe(open_display));
    panic::set_hook(usual_hook);
    result.map_err(|payload| {
        let message = payload.downcast_ref::<String>().map_or("", String::as_str);
        let display = ["WAYLAND_DISPLAY", "DISPLAY"]
            .into_iter()
            .find_map(|name| Some(format!("{name}={}", env::var(name).ok()?)));
        match display.filter(|_| message.contains("event loop")) {
            Some(display) => format!(
                "the display at {display} cannot be opened; check that it is running and that you \
                 may use it, and that its libraries are installed (`./x play` does that). \
                 {WITHOUT_A_WINDOW}"
            ),
            None => format!(
                "the window cannot be opened ({}); `./x play` installs the libraries that it needs",
                message.lines().next().unwrap_or("no reason was given")
            ),
        }
    })
}
