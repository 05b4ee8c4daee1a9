//! Everything that a button can do, and which buttons do it.

use super::{Button, Device};

/// Where an action works. Two of one scope cannot share a button, nor can a tool with any.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Battle,
    Replay,
    Tools,
}

struct About {
    id: &'static str,
    label: &'static str,
    scope: Scope,
    usual: [&'static [&'static str]; 2],
}

macro_rules! actions {
    ($($scope:ident { $($action:ident $id:literal $label:literal $keys:tt $pad:tt)+ })+) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum Action { $($($action,)+)+ }

        impl Action {
            pub const ALL: &[Self] = &[$($(Self::$action,)+)+];
            const ABOUT: &[About] = &[
                $($(About { id: $id, label: $label, scope: Scope::$scope, usual: [&$keys, &$pad] },)+)+
            ];
        }
    };
}

actions! {
    Battle {
        Forward "forward" "Forward" ["W", "Up"] []
        Reverse "reverse" "Reverse" ["S", "Down"] []
        Left "left" "Turn left" ["A", "Left"] []
        Right "right" "Turn right" ["D", "Right"] []
        Fire "fire" "Fire" ["Left click"] ["RT"]
        Snipe "snipe" "Sniper sight" ["Right click", "Shift"] ["LT"]
        Ability "ability" "Ability" ["Space"] ["RB", "A"]
        Ping "ping" "Ping" ["Q"] ["LB"]
        Chat "chat" "Chat" ["Enter"] []
        Nearer "camera_nearer" "Camera nearer" ["Equal"] ["D-pad up"]
        Farther "camera_farther" "Camera farther" ["Minus"] ["D-pad down"]
        Scout "scout" "Respawn as a Scout" ["1", "Numpad 1"] []
        Striker "striker" "Respawn as a Striker" ["2", "Numpad 2"] []
        Bulwark "bulwark" "Respawn as a Bulwark" ["3", "Numpad 3"] []
        PreviousClass "previous_class" "Previous class" [] ["D-pad left"]
        NextClass "next_class" "Next class" [] ["D-pad right"]
    }
    Replay {
        Pause "pause" "Pause" ["Space"] ["A"]
        Rewind "play_backwards" "Play backwards" ["R"] ["X"]
        Faster "faster" "Faster" ["Up"] ["D-pad up"]
        Slower "slower" "Slower" ["Down"] ["D-pad down"]
        JumpBack "jump_back" "Jump back" ["Left"] ["D-pad left"]
        JumpOn "jump_on" "Jump on" ["Right"] ["D-pad right"]
        Hurry "hurry" "Jump further, fly faster" ["Shift"] []
        StepBack "step_back" "One step back" ["Comma"] ["LS"]
        StepOn "step_on" "One step on" ["Period"] ["RS"]
        ToStart "to_start" "To the start" ["Home"] []
        ToEnd "to_end" "To the end" ["End"] []
        PreviousMark "previous_mark" "Previous highlight" ["Page Up"] []
        NextMark "next_mark" "Next highlight" ["Page Down"] []
        OnlyHighlights "only_highlights" "Only highlights" ["H"] []
        Loop "loop" "Loop from, to, off" ["L"] []
        Bookmark "bookmark" "Bookmark" ["B"] []
        NextCamera "next_camera" "Next camera" ["C"] ["Y"]
        DirectorCamera "director_camera" "Director" ["1"] []
        ChaseCamera "chase_camera" "Chase camera" ["2"] []
        OrbitCamera "orbit_camera" "Orbit camera" ["3"] []
        SniperCamera "sniper_camera" "Sniper camera" ["4"] []
        PlayerCamera "player_camera" "Player's camera" ["5"] []
        FreeCamera "free_camera" "Free camera" ["6"] []
        PathCamera "path_camera" "Camera path" ["7"] []
        PreviousTank "previous_tank" "Previous tank" ["Z"] ["LB"]
        NextTank "next_tank" "Next tank" ["X"] ["RB"]
        FlyForward "fly_forward" "Fly forward" ["W"] []
        FlyBack "fly_back" "Fly back" ["S"] []
        FlyLeft "fly_left" "Fly left" ["A"] []
        FlyRight "fly_right" "Fly right" ["D"] []
        FlyUp "fly_up" "Fly up" ["E"] ["RT"]
        FlyDown "fly_down" "Fly down" ["Q"] ["LT"]
        AddKeyframe "add_keyframe" "Add a keyframe" ["K"] []
        RemoveKeyframe "remove_keyframe" "Remove a keyframe" ["Backspace", "Delete"] []
        HideHud "hide_hud" "Hide the HUD" ["U"] ["B"]
        Screenshot "screenshot" "Screenshot" ["F12"] []
    }
    Tools {
        Scoreboard "scoreboard" "Scoreboard" ["Tab"] ["Select"]
        Fullscreen "full_screen" "Full screen" ["F11"] []
        Inspector "hud_inspector" "HUD inspector" ["F2"] []
        SwitchCaching "hud_caching" "HUD caching" ["F5"] []
        Netcode "netcode" "Netcode overlay" ["F3"] []
        SwitchSharing "focus_sets" "Focus sets, in the lab" ["F4"] []
        StreamingPanel "streaming_panel" "Streaming panel" ["F6"] []
        MipTint "mip_tint" "Tint by mips" ["F7"] []
    }
}

impl Action {
    pub fn id(self) -> &'static str {
        Self::ABOUT[self as usize].id
    }

    pub fn label(self) -> &'static str {
        Self::ABOUT[self as usize].label
    }

    pub fn scope(self) -> Scope {
        Self::ABOUT[self as usize].scope
    }

    fn clashes_with(self, other: Self) -> bool {
        let scopes = [self.scope(), other.scope()];
        self != other && (scopes[0] == scopes[1] || scopes.contains(&Scope::Tools))
    }
}

/// Each action's buttons on each device.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Bindings(Vec<[Vec<Button>; 2]>);

impl Default for Bindings {
    fn default() -> Self {
        let usual = |about: &About, device: Device| {
            let names = about.usual[device as usize].iter();
            names.filter_map(|name| Button::named(device, name)).collect()
        };
        Self(Action::ABOUT.iter().map(|it| Device::BOTH.map(|device| usual(it, device))).collect())
    }
}

impl Bindings {
    /// The most buttons of one device for one action.
    pub const SLOTS: usize = 2;

    pub fn of(&self, action: Action, device: Device) -> &[Button] {
        &self.0[action as usize][device as usize]
    }

    /// The name of its first button, to tell the player.
    pub fn name(&self, action: Action, device: Device) -> Option<&'static str> {
        self.of(action, device).first().map(|button| button.name())
    }

    pub fn actions_of(&self, button: Button) -> impl Iterator<Item = Action> {
        Action::ALL
            .iter()
            .copied()
            .filter(move |&it| self.of(it, button.device()).contains(&button))
    }

    /// Puts a button in a slot, or takes it out if it is there. Returns the actions that lost it.
    pub fn toggle(&mut self, action: Action, slot: usize, button: Button) -> Vec<Action> {
        let mut buttons = self.of(action, button.device()).to_vec();
        match (buttons.iter().position(|&it| it == button), buttons.get(slot).is_some()) {
            (Some(place), _) if place == slot => _ = buttons.remove(slot),
            (Some(place), true) => buttons.swap(place, slot),
            (Some(_), false) => {}
            (None, true) => buttons[slot] = button,
            (None, false) => buttons.push(button),
        }
        self.set(action, button.device(), buttons)
    }

    pub(super) fn set(&mut self, action: Action, device: Device, to: Vec<Button>) -> Vec<Action> {
        let loses = |other: &Action| {
            let theirs = &mut self.0[*other as usize][device as usize];
            theirs.extract_if(.., |it| action.clashes_with(*other) && to.contains(it)).count() > 0
        };
        let losers = Action::ALL.iter().copied().filter(loses).collect();
        self.0[action as usize][device as usize] = to;
        losers
    }
}
