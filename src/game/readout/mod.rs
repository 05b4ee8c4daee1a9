//! Gives the HUD its model: the frame, the camera, and what the player is doing.

mod inspector;

use app::{Bindings, Device};
use bevy::{camera::CameraUpdateSystems, core_pipeline::Core3d, prelude::*, render::RenderApp};
use hud::{KeyNames, Lens, Model, Parts, Player, Presence};
use sim::Phase;
use ui_bevy::{Retained, RetainedUiPlugin, RetainedUiSystems, ShowsRetainedUi};

pub(crate) use inspector::{Inspecting, Inspector};

use crate::{
    Overlay, Screen,
    battle::{Battle, Inspected, Shown, Staged, Viewpoint},
    camera::View,
    input::{Action, Actions},
    kit::{MapPicture, substitutes},
    preferences::Preferences,
    streaming::Insight,
};

pub(crate) type Readout = Retained<Model>;

/// Whether the setting that is being changed is one of the HUD's.
#[derive(Resource, Default)]
pub(crate) struct Preview(pub bool);

pub(crate) fn build(fonts: ui::Fonts) -> Readout {
    Retained::new(hud::build(fonts, Parts::All), hud::LEAST_SIZE)
}

/// Pixels to the point, before the player's own scale.
pub(crate) fn usual_scale(size: UVec2) -> f32 {
    ui_bevy::scale_for(size, hud::LEAST_SIZE)
}

fn key_names(bindings: &Bindings, device: Device) -> KeyNames {
    let name = |action| bindings.name(action, device);
    let classes = match [Action::Scout, Action::Striker, Action::Bulwark].map(name) {
        [None, None, None] => ["←", "", "→"],
        names => names.map(Option::unwrap_or_default),
    };
    let [fire, ability] = [Action::Fire, Action::Ability].map(|it| name(it).unwrap_or("No key"));
    KeyNames { fire, ability, classes }
}

pub(crate) fn plugin(app: &mut App) {
    let bind = bind.after(CameraUpdateSystems).before(RetainedUiSystems::Update);
    app.add_plugins((RetainedUiPlugin::<Model>::default(), inspector::plugin))
        .init_resource::<Preview>()
        .add_systems(PostUpdate, bind.run_if(resource_exists::<Shown>));
    let under_the_menus = RetainedUiSystems::Draw.before(bevy_egui::render::egui_pass);
    app.sub_app_mut(RenderApp).configure_sets(Core3d, under_the_menus);
}

fn bind(
    mut readout: ResMut<Readout>,
    (shown, staged, picture): (Res<Shown>, Res<Staged>, Res<MapPicture>),
    (screen, overlay): (Res<State<Screen>>, Res<State<Overlay>>),
    (battle, inspected, preferences): (Res<Battle>, Res<Inspected>, Res<Preferences>),
    (view, viewpoint, actions): (Res<View>, Res<Viewpoint>, Res<Actions>),
    (camera, preview, insight): (
        Single<&Camera, With<ShowsRetainedUi>>,
        Res<Preview>,
        Res<Insight>,
    ),
) {
    let presence = match (**screen, **overlay) {
        (Screen::Loading, _) => Presence::Preparing,
        _ if viewpoint.hides_hud => Presence::Hidden,
        _ if viewpoint.is_filmed => Presence::Shown,
        (Screen::Battle, Overlay::None | Overlay::Chat) if viewpoint.live.is_some() => {
            Presence::Killcam
        }
        (Screen::Battle | Screen::Replay, Overlay::None | Overlay::Chat) => Presence::Shown,
        (Screen::Battle, Overlay::Lab) => Presence::Outline,
        (Screen::Battle, Overlay::Settings) if preview.0 => Presence::Shown,
        _ => Presence::Hidden,
    };
    let is_in_battle =
        *screen != Screen::Loading && *overlay == Overlay::None && !viewpoint.is_filmed;
    let player = Player {
        presence,
        wants_scoreboard: is_in_battle && actions.is_held(Action::Scoreboard),
        is_typing: *overlay == Overlay::Chat,
        is_spectating: viewpoint.is_onlooker,
        hides_sights: viewpoint.hides_sights,
        hides_keys: viewpoint.is_recorded,
        keys: key_names(&preferences.bindings, actions.device()),
        hides_the_right: inspected.netcode.is_some() || insight.has_panel && !viewpoint.is_filmed,
        next_class: battle.next_class,
    };
    let View { transform, half_height, is_sniping, aim } = *view;
    let (eye, rotation) = (transform.translation, transform.rotation);
    // The results line up with their menu. The scoreboard and a replay's bar have no room to grow.
    let scale = match preferences.video.hud_scale {
        _ if matches!(shown.phase, Phase::Results { .. }) || viewpoint.is_filmed => 1.0,
        scale if player.wants_scoreboard || viewpoint.is_recorded => scale.min(1.0),
        scale => scale,
    };
    readout.least_size = hud::LEAST_SIZE / scale;
    readout.ui.substitute(&substitutes(preferences.video.palette));
    readout.fit(camera.physical_viewport_size().unwrap_or_default());
    readout.settles = presence == Presence::Preparing || viewpoint.is_filmed;
    readout.model = Some(Model {
        frame: viewpoint.live.as_ref().unwrap_or(&shown).clone(),
        stage: staged.0.clone(),
        map: picture.for_the_hud.clone(),
        lens: Lens { eye, rotation, half_height, is_sniping, aim },
        screen: readout.ui.size(),
        player,
    });
}
