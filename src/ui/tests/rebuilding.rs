//! After any sequence of changes, what the GPU holds draws the same as a canvas built from nothing.

use glam::{UVec2, Vec2};
use proptest::{prelude::*, sample::select, test_runner::RngSeed};
use ui::{Canvas, Colour, Icon, Id, Length, Limits, Paint, Style, TextStyle};

use crate::screen::{Screen, fonts};

const ICON: Icon = Icon { side: 12, path: "M3 0H12V9L9 12H0V3Z" };

/// All that there is to say of an element, kept apart from the canvas.
#[derive(Debug, Clone)]
struct Node {
    style: Style,
    paint: Paint,
    text: Option<(TextStyle, String)>,
    pose: Pose,
    is_shown: bool,
}

/// Shift, turn, zoom and opacity.
type Pose = (Vec2, f32, f32, f32);

#[derive(Debug, Clone)]
enum Change {
    Add(Node),
    Remove,
    Style(Style),
    Paint(Paint),
    Text(String),
    TextStyle(TextStyle),
    Pose(Pose),
    Toggle,
    BringFirst,
    Resize(UVec2, f32),
    LoseTheGpu,
    Frame,
}

fn style() -> impl Strategy<Value = Style> {
    let length = || {
        let points = (0..90).prop_map(|points| Length::Points(points as f32));
        prop_oneof![2 => Just(Length::Fit), 1 => Just(Length::Fill), 2 => points]
    };
    let place =
        (0..3, 0..3, -9..9).prop_map(|(x, y, by)| (Vec2::new(x as f32, y as f32) / 2.0, by as f32));
    (length(), length(), place, 0..3, 0..5, 0..8).prop_map(
        |(width, height, place, flow, gap, extra)| {
            let style =
                Style::sized(width, height).at(place.0, place.1, 1.0).padded(gap as f32, 1.0);
            let style = [style, style.row(gap as f32), style.column(gap as f32)][flow as usize];
            *[style.clipping(), style.moving(), style.no_wider_than(40.0)]
                .get(extra as usize)
                .unwrap_or(&style)
        },
    )
}

fn colour() -> impl Strategy<Value = Colour> {
    select(vec![Colour::hex(0xff0000), Colour::hex(0x00ff80).faded(0.5), Colour::CLEAR])
}

fn paint() -> impl Strategy<Value = Paint> {
    (colour(), 0..8_usize, -1.0_f32..1.0).prop_map(|(colour, kind, share)| match kind {
        0 => Paint::fill(colour, 4.0),
        1 => Paint::Bar { share, fill: colour, track: Colour::WHITE },
        2 => Paint::Arc { radius: 9.0, from: 0.0, to: share, width: 2.0, colour, halo: true },
        3 => Paint::haloed(ICON, colour),
        4 => Paint::NineSlice { icon: ICON, corner: 4.0, colour },
        _ => Paint::None,
    })
}

fn text_style() -> impl Strategy<Value = TextStyle> {
    (colour(), 0..5_usize).prop_map(|(colour, kind)| {
        let style = TextStyle::new(0, 12.0).coloured(colour);
        [style, style.haloed(), style.centred(), style.wrapped(50.0), TextStyle::new(0, 17.0)][kind]
    })
}

fn text() -> impl Strategy<Value = String> {
    prop_oneof![4 => "[0-9]{0,6}", 4 => "[a-e 0-9é]{0,20}", 1 => "[0-9]{100,300}"]
}

fn pose() -> impl Strategy<Value = Pose> {
    let (turn, zoom) = (select(vec![0.0, 0.0, 1.0]), select(vec![1.0, 1.0, 1.5]));
    ((-40.0_f32..40.0).prop_map(Vec2::splat), turn, zoom, select(vec![1.0, 1.0, 0.5, 0.0]))
}

fn change() -> impl Strategy<Value = Change> {
    let node = (style(), paint(), proptest::option::of((text_style(), text())));
    let node = node.prop_map(|(style, paint, text)| Node {
        style,
        paint,
        text,
        pose: (Vec2::ZERO, 0.0, 1.0, 1.0),
        is_shown: true,
    });
    let size = select(vec![UVec2::ZERO, UVec2::new(200, 120), UVec2::new(301, 173)]);
    prop_oneof![
        24 => node.prop_map(Change::Add),
        2 => Just(Change::Remove),
        6 => style().prop_map(Change::Style),
        6 => paint().prop_map(Change::Paint),
        12 => text().prop_map(Change::Text),
        3 => text_style().prop_map(Change::TextStyle),
        4 => pose().prop_map(Change::Pose),
        6 => Just(Change::Toggle),
        6 => Just(Change::BringFirst),
        1 => (size, select(vec![1.0, 1.25])).prop_map(|(size, scale)| Change::Resize(size, scale)),
        1 => Just(Change::LoseTheGpu),
        20 => Just(Change::Frame),
    ]
}

/// Parents come before their children, and siblings are in order.
type Tree = Vec<(Id, Id, Node)>;

fn add(canvas: &mut Canvas, parent: Id, node: &Node) -> Id {
    let id = match &node.text {
        Some((look, text)) => canvas.add_text(parent, node.style, *look, text),
        None => canvas.add(parent, node.style),
    };
    canvas.set_paint(id, node.paint.clone());
    set_pose(canvas, id, node.pose);
    canvas.set_shown(id, node.is_shown);
    id
}

fn set_pose(canvas: &mut Canvas, id: Id, (shift, turn, zoom, opacity): Pose) {
    canvas.set_shift(id, shift);
    canvas.set_turn(id, turn);
    canvas.set_zoom(id, zoom);
    canvas.set_opacity(id, opacity);
}

fn apply(canvas: &mut Canvas, tree: &mut Tree, pick: usize, change: Change) {
    if let Change::Add(node) = change {
        let parent = tree.get(pick % (tree.len() + 2)).map_or(canvas.root(), |it| it.0);
        return tree.push((add(canvas, parent, &node), parent, node));
    }
    let Some(index) = pick.checked_rem(tree.len()) else { return };
    let (id, parent, ref mut node) = tree[index];
    match (change, &mut node.text) {
        (Change::Style(style), _) => {
            canvas.set_style(id, style);
            node.style = style;
        }
        (Change::Paint(paint), _) => {
            canvas.set_paint(id, paint.clone());
            node.paint = paint;
        }
        (Change::Text(text), Some(known)) => {
            canvas.set_text(id, &text);
            known.1 = text;
        }
        (Change::TextStyle(style), Some(known)) => {
            canvas.set_text_style(id, style);
            known.0 = style;
        }
        (Change::Pose(pose), _) => {
            set_pose(canvas, id, pose);
            node.pose = pose;
        }
        (Change::Toggle, _) => {
            node.is_shown ^= true;
            canvas.set_shown(id, node.is_shown);
        }
        (Change::BringFirst, _) => {
            canvas.put_in_order(parent, [id]);
            let first = tree.iter().position(|it| it.1 == parent).unwrap();
            tree[first..=index].rotate_right(1);
        }
        (Change::Remove, _) => {
            canvas.remove(id);
            tree.retain(|it| canvas.bounds(it.0).is_some());
        }
        _ => {}
    }
}

fn from_nothing(tree: &Tree, old_root: Id, (size, scale): (UVec2, f32)) -> Screen<()> {
    let mut screen = Screen::<()>::new();
    screen.ui.resize(size, scale);
    let mut ids = std::collections::HashMap::from([(old_root, screen.ui.root())]);
    for (id, parent, node) in tree {
        ids.insert(*id, add(&mut screen.ui, ids[parent], node));
    }
    screen
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 120, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn the_cached_output_equals_a_rebuild(changes in prop::collection::vec((0..9999_usize, change()), 1..250)) {
        // An atlas small enough to fill now and then.
        let limits = Limits { atlas: UVec2::new(512, 1024), ..Limits::default() };
        let (mut screen, mut tree) = (Screen::<()>::with(fonts(), limits), Tree::new());
        let mut shape = (UVec2::new(200, 120), 1.0);
        screen.ui.resize(shape.0, shape.1);
        for (pick, change) in changes {
            match change {
                Change::Frame => _ = screen.frame(&()),
                Change::Resize(size, scale) => {
                    shape = (size, scale);
                    screen.ui.resize(size, scale);
                }
                Change::LoseTheGpu => {
                    screen.gpu = Default::default();
                    screen.ui.forget_the_gpu();
                }
                change => apply(&mut screen.ui, &mut tree, pick, change),
            }
        }
        // An atlas that could not hold everything at some point is tried again within this.
        (0..120).for_each(|_| screen.ui.update(&()));
        let cached = screen.settled(&());
        let rebuilt = from_nothing(&tree, screen.ui.root(), shape).settled(&());
        prop_assert_eq!(cached.len(), rebuilt.len());
        for (cached, rebuilt) in cached.iter().zip(&rebuilt) {
            prop_assert_eq!(cached, rebuilt);
        }
    }
}
