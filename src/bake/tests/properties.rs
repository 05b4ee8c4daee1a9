//! Whatever has been done before, a bake gives the bytes of a clean one.

use std::fs;

use proptest::{
    prelude::*,
    test_runner::{Config, RngSeed},
};

use crate::notes::*;

#[derive(Debug, Clone)]
enum Step {
    Write(usize, Vec<String>),
    Remove(usize),
    Rename(usize, usize),
    Bake,
    BakeOnly(usize),
    BakeRelaxed,
    BakeBase,
    Collect,
    /// Each of these takes one file of the cache or the output.
    Damage(prop::sample::Index),
    Lose(prop::sample::Index),
}

fn step() -> impl Strategy<Value = Step> {
    let id = || 0..5_usize;
    let line = prop_oneof![
        8 => "[abA]",
        3 => id().prop_map(|id| format!("needs n{id}")),
        1 => id().prop_map(|id| format!("see n{id}")),
        1 => "broken|odd|#comment",
    ];
    prop_oneof![
        8 => (id(), prop::collection::vec(line, 0..4)).prop_map(|(id, lines)| Step::Write(id, lines)),
        1 => id().prop_map(Step::Remove),
        1 => (id(), id()).prop_map(|(from, to)| Step::Rename(from, to)),
        3 => Just(Step::Bake),
        1 => id().prop_map(Step::BakeOnly),
        2 => Just(Step::BakeRelaxed),
        1 => Just(Step::BakeBase),
        1 => Just(Step::Collect),
        2 => any::<prop::sample::Index>().prop_map(Step::Damage),
        2 => any::<prop::sample::Index>().prop_map(Step::Lose),
    ]
}

fn take(step: Step, shop: &Workshop) {
    let source = |id: usize| shop.path(&format!("sources/n{id}.txt"));
    let pick = |index: prop::sample::Index| {
        let files = ["cache", "out/base", "out/cdn"].map(|it| shop.path(it));
        let files = Vec::from_iter(
            files.iter().flat_map(|root| files_under(root).into_keys().map(|it| root.join(it))),
        );
        index.get(&files).clone()
    };
    match step {
        Step::Write(id, lines) => fs::write(source(id), lines.join("\n")).unwrap(),
        Step::Remove(id) => drop(fs::remove_file(source(id))),
        Step::Rename(from, to) => drop(fs::rename(source(from), source(to))),
        Step::Bake => drop(shop.bake()),
        Step::BakeOnly(id) => {
            drop(shop.pipeline(|it| it.only = vec![format!("n{id}")]).bake(&|_| {}))
        }
        Step::BakeRelaxed => drop(shop.bake_with(|it| it.relaxed = vec!["count"])),
        Step::BakeBase => drop(shop.bake_with(|it| it.is_base_only = true)),
        Step::Collect => _ = shop.pipeline(|_| {}).collect(),
        Step::Damage(index) => {
            let path = pick(index);
            let bytes = Vec::from_iter(fs::read(&path).unwrap().iter().map(|byte| byte ^ 1));
            fs::write(path, bytes).unwrap();
        }
        Step::Lose(index) => fs::remove_file(pick(index)).unwrap(),
    }
}

proptest! {
    #![proptest_config(Config { cases: 96, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_sequence_of_edits_gives_the_same_bytes_as_a_clean_bake(steps in prop::collection::vec(step(), 1..30)) {
        let shop = Workshop::with(&[("n0", "a"), ("n1", "needs n0;b"), ("n2", "needs n1"), ("n3", "see n0"), ("kept", "")]);
        shop.bake();
        steps.into_iter().for_each(|step| take(step, &shop));
        shop.bake();
        shop.assert_as_clean();
    }
}
