//! Spawning nodes, and changing them without tripping change detection for nothing.

use std::{
    fmt::{Display, Write},
    hash::Hash,
};

use bevy::{platform::collections::HashMap, prelude::*};
use ui::{Colour, Icon};

use crate::icon_sheet::IconSheet;

pub(super) struct Art {
    /// Medium and heavy.
    pub fonts: [Handle<Font>; 2],
    pub sheet: IconSheet,
    pub icons: Handle<Image>,
}

pub(super) struct Kit<'a> {
    pub world: &'a mut World,
    pub art: &'a Art,
    pub scratch: String,
}

pub(super) fn tint(Colour([red, green, blue, alpha]): Colour) -> Color {
    Color::srgba_u8(red, green, blue, alpha)
}

/// Out of its parent's flow, from that one's top left corner.
pub(super) fn boxed(left: f32, top: f32, width: f32, height: f32) -> Node {
    let position_type = PositionType::Absolute;
    Node {
        position_type,
        left: px(left),
        top: px(top),
        width: px(width),
        height: px(height),
        ..default()
    }
}

pub(super) fn centred(x: f32, y: f32, side: f32) -> Node {
    boxed(x - side / 2.0, y - side / 2.0, side, side)
}

pub(super) fn rounded(node: Node, radius: f32) -> Node {
    Node { border_radius: BorderRadius::all(px(radius)), ..node }
}

impl Kit<'_> {
    pub(super) fn spawn(&mut self, parent: Entity, bundle: impl Bundle) -> Entity {
        self.world.spawn((bundle, ChildOf(parent))).id()
    }

    pub(super) fn panel(&mut self, parent: Entity, node: Node, colour: Colour) -> Entity {
        self.spawn(parent, (node, BackgroundColor(tint(colour))))
    }

    pub(super) fn icon(&mut self, parent: Entity, node: Node) -> Entity {
        self.spawn(parent, (node, ImageNode::new(self.art.icons.clone())))
    }

    pub(super) fn text(
        &mut self,
        parent: Entity,
        node: Node,
        size: f32,
        justify: Justify,
    ) -> Entity {
        let font =
            TextFont::from_font_size(FontSize::Px(size)).with_font(self.art.fonts[0].clone());
        let layout = TextLayout { justify, linebreak: LineBreak::WordBoundary };
        self.spawn(parent, (node, Text::default(), font, layout))
    }

    /// bevy_ui has no outlines, so text over the scene has one shadow.
    pub(super) fn label(
        &mut self,
        parent: Entity,
        node: Node,
        justify: Justify,
        has_shadow: bool,
    ) -> Entity {
        let (label, font) = (self.text(parent, node, 12.0, justify), self.art.fonts[1].clone());
        self.change(label, |it: &mut TextFont| it.font = font.into());
        if has_shadow {
            self.world
                .entity_mut(label)
                .insert(TextShadow { offset: Vec2::ONE, color: Color::BLACK });
        }
        label
    }

    pub(super) fn change<C>(&mut self, entity: Entity, change: impl FnOnce(&mut C))
    where
        C: Component<Mutability = bevy::ecs::component::Mutable> + Clone + PartialEq,
    {
        if let Some(mut known) = self.world.get_mut::<C>(entity) {
            let mut changed = known.clone();
            change(&mut changed);
            known.set_if_neq(changed);
        }
    }

    /// By its transform, which needs no layout.
    pub(super) fn shift(&mut self, entity: Entity, by: Vec2) {
        self.change(entity, |it: &mut UiTransform| {
            it.translation = Val2::px(by.x.round(), by.y.round())
        });
    }

    pub(super) fn turn(&mut self, entity: Entity, radians: f32) {
        self.change(entity, |it: &mut UiTransform| it.rotation = Rot2::radians(radians));
    }

    pub(super) fn zoom(&mut self, entity: Entity, zoom: f32) {
        self.change(entity, |it: &mut UiTransform| it.scale = Vec2::splat(zoom));
    }

    pub(super) fn show(&mut self, entity: Entity, is_shown: bool) {
        let wanted = if is_shown { Visibility::Inherited } else { Visibility::Hidden };
        self.change(entity, |it: &mut Visibility| *it = wanted);
    }

    pub(super) fn fill(&mut self, entity: Entity, colour: Colour) {
        self.change(entity, |it: &mut BackgroundColor| it.0 = tint(colour));
    }

    pub(super) fn write(&mut self, entity: Entity, text: impl Display, colour: Colour) {
        self.scratch.clear();
        let _ = write!(self.scratch, "{text}");
        if let Some(mut known) =
            self.world.get_mut::<Text>(entity).filter(|it| it.0 != self.scratch)
        {
            known.0.clone_from(&self.scratch);
        }
        self.change(entity, |it: &mut TextColor| it.0 = tint(colour));
    }

    pub(super) fn draw(&mut self, entity: Entity, icon: Icon, colour: Colour, has_halo: bool) {
        let wanted = (Some(self.art.sheet.cell(icon, has_halo)), tint(colour));
        if let Some(mut known) =
            self.world.get_mut::<ImageNode>(entity).filter(|it| (it.rect, it.color) != wanted)
        {
            (known.rect, known.color) = wanted;
        }
    }
}

/// Entities for each item of a list. bevy_ui pays for every node on every frame, hidden or not, so
/// those of an item that has gone are despawned.
pub(super) struct Rows<K, I, const N: usize> {
    pub parent: Entity,
    pub items: Vec<I>,
    /// The first entity holds the rest.
    known: HashMap<K, (I, [Entity; N], bool)>,
    order: Vec<Entity>,
}

impl<K: Hash + Eq, I: PartialEq + Clone, const N: usize> Rows<K, I, N> {
    pub(super) fn new(parent: Entity) -> Self {
        Self { parent, items: Vec::new(), known: HashMap::new(), order: Vec::new() }
    }

    /// Shows `items`, and empties that list. Only an item that has changed is shown again.
    pub(super) fn sync(
        &mut self,
        kit: &mut Kit,
        key: impl Fn(&I) -> K,
        spawn: impl Fn(&mut Kit, Entity) -> [Entity; N],
        show: impl Fn(&mut Kit, [Entity; N], &I),
    ) {
        self.order.clear();
        for item in self.items.drain(..) {
            let (known, entities, is_listed) = self.known.entry(key(&item)).or_insert_with(|| {
                let entities = spawn(kit, self.parent);
                show(kit, entities, &item);
                (item.clone(), entities, true)
            });
            if *known != item {
                show(kit, *entities, &item);
                *known = item;
            }
            *is_listed = true;
            self.order.push(entities[0]);
        }
        self.known.retain(|_, (_, entities, is_listed)| {
            if !*is_listed {
                kit.world.despawn(entities[0]);
            }
            std::mem::take(is_listed)
        });
    }

    /// For rows that flow.
    pub(super) fn put_in_order(&self, kit: &mut Kit) {
        if kit.world.get::<Children>(self.parent).is_some_and(|children| **children != self.order) {
            kit.world.entity_mut(self.parent).replace_children(&self.order);
        }
    }
}
