//! While the viewer's tank is a wreck: who did it, how long to wait, and what to come back as.

use content::Class;
use glam::Vec2;
use sim::What;
use ui::{Colour, Id, Length, Paint, Style, anchor};

use super::square;
use crate::{
    Hud, Model, Presence, icons,
    theme::{ACCENT, BAD, BODY, INK, LABEL, MUTED, PAPER, PLATE, SMALL, STRONG, TRACK},
    words,
};

pub(crate) fn respawn(hud: &mut Hud, parent: Id) {
    let style = Style::sized(400.0, Length::Fit).column(8.0).padded(14.0, 12.0);
    let panel = hud.add(parent, style.at(anchor::BOTTOM, 0.0, -140.0));
    hud.show_when(panel, "respawn", |model| model.viewer().is_some_and(|tank| !tank.is_alive()));
    hud.build_on_first_use(panel, "respawn", move |hud| {
        hud.set_paint(panel, PLATE);
        killcam(hud, panel);
        let head = hud.add(panel, Style::sized(Length::Fill, 42.0).row(12.0));
        timer(hud, head);
        cause(hud, head);
        let cards = hud.add(panel, Style::sized(Length::Fill, 46.0).row(6.0));
        hud.show_when(cards, "classes", |model| {
            !model.player.is_spectating && !model.player.hides_keys
        });
        Class::ALL.into_iter().for_each(|class| card(hud, cards, class));
    });
    for class in Class::ALL {
        hud.prime(BODY, words::class(class));
    }
    Class::ALL
        .into_iter()
        .for_each(|class| hud.prime(SMALL, &format!("Destroyed by a {}", words::class(class))));
}

/// A line on how to skip it. The panel moves down, out of its way.
fn killcam(hud: &mut Hud, panel: Id) {
    let line = hud.add_text(panel, Style::FIT, LABEL.coloured(ACCENT), "");
    let read = |model: &Model| {
        (model.player.presence == Presence::Killcam).then_some(model.player.keys.ability)
    };
    hud.bind(panel, "killcam", read, move |canvas, key| {
        canvas.set_shown(line, key.is_some());
        canvas.set_shift(panel, Vec2::Y * if key.is_some() { 128.0 } else { 0.0 });
        canvas.set_text(line, format_args!("Killcam. {} skips it.", key.unwrap_or_default()));
    });
}

fn timer(hud: &mut Hud, head: Id) {
    let ring = |to: f32, colour: Colour| Paint::Arc {
        radius: 21.0,
        from: 0.0,
        to,
        width: 4.0,
        colour,
        halo: false,
    };
    let dial = hud.add_painted(head, square(42.0), ring(1.0, TRACK));
    let hand = hud.add_text(dial, Style::FILL, STRONG.centred(), "");
    let read = |model: &Model| {
        let (died, wait_s) = (model.viewer()?.timers.destroyed?, model.stage.specs.modes.respawn_s);
        let age_s = model.frame.age_s(died);
        Some(((wait_s - age_s).ceil().max(1.0) as u32, (age_s / wait_s.max(0.01)).clamp(0.0, 1.0)))
    };
    hud.bind(dial, "respawn", read, move |canvas, wait| {
        let Some((left_s, done)) = *wait else { return };
        canvas.set_text(hand, left_s);
        canvas.set_paint(hand, ring(done, ACCENT));
    });
}

fn cause(hud: &mut Hud, head: Id) {
    let lines = hud.add(head, Style::FILL.column(0.0));
    let words = hud.add_text(lines, Style::sized(Length::Fill, 17.0), SMALL.coloured(MUTED), "");
    let name =
        hud.add_text(lines, Style::sized(Length::Fill, 24.0), STRONG.coloured(BAD).haloed(), "");
    let read = |model: &Model| {
        let killer = model.frame.events.iter().rev().find_map(|event| match event.what {
            What::Destroyed { victim, killer } if model.frame.viewer == Some(victim) => {
                Some(killer)
            }
            _ => None,
        });
        model.frame.tank(killer?).map(|tank| (tank.name.clone(), tank.class))
    };
    hud.bind(lines, "killer", read, move |canvas, killer| match killer {
        Some((killer, class)) => {
            canvas.set_text(words, format_args!("Destroyed by a {}", words::class(*class)));
            canvas.set_text(name, killer);
        }
        None => {
            canvas.set_text(words, "");
            canvas.set_text(name, "Destroyed");
        }
    });
}

fn card(hud: &mut Hud, cards: Id, class: Class) {
    let card = hud.add(cards, Style::FILL.padded(8.0, 5.0));
    let icon = hud.add(card, square(14.0).at(anchor::TOP_LEFT, 0.0, 2.0));
    let name =
        hud.add_text(card, Style::FIT.at(anchor::TOP_LEFT, 19.0, 0.0), BODY, words::class(class));
    let traits = hud.add_text(
        card,
        Style::sized(Length::Fill, 15.0).at(anchor::BOTTOM, 0.0, 0.0),
        SMALL,
        "",
    );
    let key = hud.add_text(card, Style::FIT.at(anchor::TOP_RIGHT, 0.0, 1.0), LABEL, "");
    let read = move |model: &Model| {
        let chosen = model.player.next_class.or(model.viewer().map(|tank| tank.class));
        let spec = model.stage.specs.tank(class);
        (
            chosen == Some(class),
            model.player.keys.classes[class as usize],
            spec.health,
            spec.ability,
        )
    };
    hud.bind(card, "class", read, move |canvas, &(is_chosen, button, health, ability)| {
        let (fill, loud, quiet) =
            if is_chosen { (ACCENT, INK, INK) } else { (TRACK, PAPER, MUTED) };
        canvas.set_paint(card, Paint::fill(fill, 5.0));
        canvas.set_paint(icon, Paint::icon(icons::badge(class, true), loud));
        canvas.set_text(traits, format_args!("{health} HP, {}", words::ability(ability).0));
        canvas.set_text(key, button);
        [(name, loud), (traits, quiet), (key, quiet)]
            .into_iter()
            .for_each(|(id, it)| canvas.set_colour(id, it));
    });
}
