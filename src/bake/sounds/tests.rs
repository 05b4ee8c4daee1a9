use std::{io::Cursor, path::Path, sync::LazyLock, time::Instant};

use content::{Source, baked::Sound, codec};
use hound::{SampleFormat, WavSpec, WavWriter};
use sim::Random;

use super::{
    filters::high_pass,
    loudness::loudness,
    signal::{Span, peak, rms, sine},
    spectrogram::Analyser,
    *,
};

static SHIPPED: LazyLock<Vec<(String, Recipe, Sound)>> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../assets/sounds");
    let bake = |entry: std::io::Result<std::fs::DirEntry>| {
        let source = Source::read(&entry.unwrap().path()).unwrap();
        let recipe = Recipe::parse(&source).unwrap_or_else(|error| panic!("{error}"));
        let sound = synthesise(&recipe);
        (source.name().into(), recipe, sound)
    };
    let began = Instant::now();
    let shipped: Vec<_> = folder.read_dir().unwrap().map(bake).collect();
    println!("{} sounds baked in {:.1?}", shipped.len(), began.elapsed());
    shipped
});

fn parse(text: &str) -> Result<Recipe, String> {
    Recipe::parse(&Source::new("test.ron", text)).map_err(|error| error.to_string())
}

fn with_layer(settings: &str, layer: &str) -> String {
    format!("(length_s: 1, loudness_db: -20, {settings}\nlayers: [\n({layer}),\n])")
}

fn bake(settings: &str, layer: &str) -> Sound {
    synthesise(&parse(&with_layer(settings, layer)).unwrap())
}

fn samples(sound: &Sound, take: usize) -> Vec<f32> {
    sound.takes[take].iter().map(|&sample| f32::from(sample) / 32_767.0 * sound.gain).collect()
}

fn db(ratio: f32) -> f32 {
    20.0 * ratio.log10()
}

/// Each bin's frequency and level against the strongest, in the middle of the sound.
fn spectrum(sound: &Sound) -> Vec<(f32, f32)> {
    let (take, rate_hz) = (&sound.takes[0], sound.rate_hz as f32);
    let powers = Analyser::new(0.25, rate_hz).spectrum(take, take.len() / 2);
    let (strongest, bin_hz) = (peak(&powers), rate_hz / 2.0 / powers.len() as f32);
    let level = |(bin, power): (usize, &f32)| (bin as f32 * bin_hz, db(power / strongest) / 2.0);
    powers.iter().enumerate().map(level).collect()
}

fn strongest_hz(sound: &Sound) -> f32 {
    spectrum(sound).into_iter().find(|&(_, db)| db == 0.0).unwrap().0
}

#[test]
fn shipped_sounds_are_small_and_survive_the_codec() {
    for (name, recipe, sound) in SHIPPED.iter() {
        assert_eq!(codec::decode(&codec::encode(recipe)).as_ref(), Ok(recipe), "{name}");
        assert!(Sound::decode(&sound.to_bytes()).as_ref() == Some(sound), "{name}");
    }
    let bytes: usize = SHIPPED.iter().map(|(_, _, sound)| sound.to_bytes().len()).sum();
    println!("{bytes} bytes");
    assert!(bytes < 6_000_000);
}

#[test]
fn the_manuals_recipe_is_sound() {
    let (_, from_example) = include_str!("../../../docs/sound.md").split_once("```ron").unwrap();
    parse(from_example.split_once("```").unwrap().0).unwrap();
}

#[test]
fn shipped_sounds_are_as_loud_as_they_say_even_on_a_small_speaker() {
    for (name, recipe, sound) in SHIPPED.iter() {
        for take in 0..sound.takes.len() {
            let mut signal = samples(sound, take);
            let span =
                Span { rate_hz: sound.rate_hz as f32, count: signal.len(), looped: recipe.looped };
            assert!((db(loudness(&signal, span)) - recipe.loudness_db).abs() < 0.1, "{name}");
            (0..2).for_each(|_| high_pass(&mut signal, 250.0, span));
            let lost_db = recipe.loudness_db - db(loudness(&signal, span));
            assert!(lost_db < 5.0, "{name} loses {lost_db} dB with no bass");
        }
    }
}

#[test]
fn shipped_sounds_have_no_offset_and_no_click_at_either_end() {
    for (name, recipe, sound) in SHIPPED.iter() {
        for take in (0..sound.takes.len()).map(|take| samples(sound, take)) {
            let offset = take.iter().sum::<f32>() / take.len() as f32;
            assert!(offset.abs() < 0.002 * sound.gain, "{name} has an offset of {offset}");
            let (first, last) = (take[0], take[take.len() - 1]);
            if recipe.looped {
                let steps: Vec<f32> = take.windows(2).map(|pair| pair[1] - pair[0]).collect();
                let nearby = peak(&steps[..100]).max(peak(&steps[steps.len() - 100..]));
                assert!((first - last).abs() <= nearby, "{name} has a seam");
            } else {
                assert!(first.abs().max(last.abs()) < 0.001 * sound.gain, "{name} clicks");
            }
        }
    }
}

#[test]
fn takes_and_seeds_differ_and_a_second_bake_does_not() {
    let hiss = "voice: Noise(Pink), decay_s: 0.3";
    let sound = bake("takes: 2,", hiss);
    assert!(sound.takes[0] != sound.takes[1]);
    assert!(sound == bake("takes: 2,", hiss));
    assert!(sound != bake("takes: 2, seed: 1,", hiss));
}

#[test]
fn a_tone_has_its_pitch_and_is_transposed() {
    assert!((strongest_hz(&bake("", "voice: Tone(hz: [440])")) - 440.0).abs() < 3.0);
    let octave_up = bake("", "voice: Tone(hz: [440]), plays: [(0, 12)]");
    assert!((strongest_hz(&octave_up) - 880.0).abs() < 3.0);
    assert!((strongest_hz(&bake("", "voice: Modes([(700, 5, 0)])")) - 700.0).abs() < 3.0);
    let band = bake("", "voice: Noise(White), filters: [Band(hz: [2000], q: 100)]");
    assert!((strongest_hz(&band) - 2000.0).abs() < 30.0);
}

#[test]
fn neither_a_bright_wave_nor_drive_aliases() {
    for (hz, layer) in [
        (1700.0, "voice: Tone(hz: [1700], wave: Saw)"),
        (900.0, "voice: Tone(hz: [900]), drive_db: 12"),
    ] {
        for (at_hz, level_db) in spectrum(&bake("", layer)) {
            let off_hz = (at_hz - (at_hz / hz).round() * hz).abs();
            assert!(off_hz < 60.0 || level_db < -70.0, "{layer}: {level_db} dB at {at_hz} Hz");
        }
    }
}

#[test]
fn a_loop_is_seamless_whatever_its_pitch_and_reverb() {
    let settings = "looped: true, reverb: (decay_s: 2, db: -6, below_hz: 3000),";
    let layer = "voice: Tone(hz: [101.37]), wobble: (hz: 3, db: 3), filters: [Low(hz: [300, 900])]";
    let twice = samples(&bake(settings, layer), 0).repeat(2);
    let bends: Vec<f32> = twice.windows(3).map(|it| it[0] - 2.0 * it[1] + it[2]).collect();
    assert!(peak(&bends) < 0.002 * peak(&twice));
}

#[test]
fn a_fault_names_its_line_and_cause() {
    for (settings, layer, wanted) in [
        ("takes: 0,", "voice: Noise(Pink)", "line 1: `takes` is 0"),
        ("", "voice: Noise(Pink), db: NaN", "line 3: `layers[0].db` is NaN"),
        ("", "voice: Noise(Pink), volume: 3", "line 3"),
        ("", "voice: Noise(Mauve)", "Mauve"),
        ("", "voice: Tone(hz: [])", "line 3: `layers[0].voice.hz` has 0 entries"),
        ("", "voice: Tone(hz: [440, 0])", "`layers[0].voice.hz[1]` has a value of 0"),
        ("", "voice: Modes([])", "has 0 entries"),
        ("", "voice: Modes([(440, inf, 0)])", "a ringing time of inf"),
        ("", "voice: Plate(hz: (900, 300), modes: 4, ring_s: 1)", "a highest frequency of 300"),
        ("", "voice: Noise(Pink), plays: [(2, 0)]", "a time of 2; it must be a number from 0 to 1"),
        ("", "voice: Noise(Pink), filters: [Pipe(hz: 90, feedback: 1)]", "feedback` is 1"),
        ("takes: 8,", "voice: Grains(per_s: [5000], hz: (99, 999), ring_s: 1)", "as long to bake"),
    ] {
        let error = parse(&with_layer(settings, layer)).unwrap_err();
        assert!(error.contains(wanted), "{error}");
    }
}

#[test]
fn recipes_at_their_limits_are_playable() {
    let random = &mut Random::new(1, 0);
    let template = "(length_s: <0.02|0.1>, loudness_db: <-60|-6>, rate_hz: <8000|48000>,
        looped: <true|false>, vary_semitones: <0|12>, drive_db: <0|24>,
        echoes: [(after_s: <0.001|0.02>, db: <-80|20>, below_hz: <10|20000>)],
        reverb: (decay_s: <0.05|0.5>, db: <-80|20>, below_hz: <10|20000>),
        layers: [(voice: VOICE, db: <-80|20>, plays: [(<0|0.02>, <-48|0|48>)], drive_db: <0|24>,
            attack_s: <0|30>, decay_s: <None|0.001|30>, wobble: (hz: <0.05|500>, db: 30),
            filters: [<Low|High|Band>(hz: [<10|20000>, <10|20000>], over_s: <0.001|30>, q: <0.3|200>),
                Pipe(hz: <10|2000>, feedback: 0.95), Resonances([(<10|20000>, <0.3|200>, 20)])])])";
    let voices = [
        "Noise(<White|Pink|Brown>)",
        "Tone(hz: [<10|20000>, 10], wave: <Sine|Saw>, vibrato: (hz: <0.1|200>, semitones: 12))",
        "Blast(push_s: <0.0002|0.1>)",
        "Pulses(per_s: [<0.5|1000>], width_s: <0.0001|0.1>, pattern: [<0|1>], jitter: 1, rasp: 1)",
        "Modes([(<10|20000>, <0.001|30>, 20)])",
        "Plate(hz: (10, <10|20000>), modes: <1|128>, ring_s: <0.001|30>)",
        "Grains(per_s: [<0.1|5000>], hz: (10, 20000), ring_s: 0.001, rise_semitones: <-24|24>)",
    ];
    for voice in voices.iter().cycle().take(140) {
        let choose = |(index, part): (usize, &str)| {
            let choices: Vec<&str> = part.split('|').collect();
            choices[if index % 2 == 1 { random.index(choices.len()) } else { 0 }].to_owned()
        };
        let text: String =
            template.replace("VOICE", voice).split(['<', '>']).enumerate().map(choose).collect();
        let sound = synthesise(&parse(&text).unwrap());
        assert!(Sound::decode(&sound.to_bytes()).is_some(), "{text}");
    }
}

#[test]
fn a_spectrogram_puts_higher_notes_higher_and_draws_anything() {
    let brightest_row = |layer: &str| {
        let picture = spectrogram(&bake("", layer), 9, 125);
        (0..100).max_by_key(|y| picture.pixels[y * 9 + 4][1]).unwrap()
    };
    let [low, middle, high] =
        [100, 500, 2500].map(|hz| brightest_row(&format!("voice: Tone(hz: [{hz}])")));
    assert!((low - middle).abs_diff(25) <= 2 && (middle - high).abs_diff(25) <= 2);
    for takes in [vec![], vec![vec![]], vec![vec![7]]] {
        for (width, height) in [(0, 0), (1, 1), (5, 0), (30, 20)] {
            let sound = Sound { rate_hz: 0, takes: takes.clone(), gain: 1.0 };
            assert_eq!(spectrogram(&sound, width, height).pixels.len() as u32, width * height);
        }
    }
}

/// Half a second of 440 Hz at half of full scale.
fn recording(bits: u16, sample_format: SampleFormat, channels: u16, sample_rate: u32) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    let spec = WavSpec { channels, sample_rate, bits_per_sample: bits, sample_format };
    let mut writer = WavWriter::new(&mut file, spec).unwrap();
    for index in 0..sample_rate / 2 * u32::from(channels) {
        let value = 0.5 * sine(440.0 * (index / u32::from(channels)) as f32 / sample_rate as f32);
        match sample_format {
            SampleFormat::Float => writer.write_sample(value),
            SampleFormat::Int => writer.write_sample((value * (1_u32 << (bits - 1)) as f32) as i32),
        }
        .unwrap();
    }
    writer.finalize().unwrap();
    file.into_inner()
}

/// Its header is 44 bytes: the format's fields begin at 20, and the data's length lies at 40.
fn plain_recording() -> Vec<u8> {
    recording(16, SampleFormat::Int, 1, 8000)
}

fn patched(mut file: Vec<u8>, at: usize, bytes: &[u8]) -> Vec<u8> {
    file[at..at + bytes.len()].copy_from_slice(bytes);
    file
}

#[test]
fn a_wav_of_any_depth_channels_and_rate_keeps_its_pitch_length_and_level() {
    use SampleFormat::{Float, Int};
    for (bits, format, channels, rate_hz) in [
        (8, Int, 1, 11_025),
        (16, Int, 2, 44_100),
        (24, Int, 6, 48_000),
        (32, Int, 1, 96_000),
        (32, Float, 2, 192_000),
    ] {
        let sound = import_wav(&recording(bits, format, channels, rate_hz)).unwrap();
        assert_eq!(sound.rate_hz, rate_hz.min(48_000));
        assert_eq!(sound.takes[0].len() as u32, sound.rate_hz / 2);
        assert!((strongest_hz(&sound) - 440.0).abs() < 3.0);
        assert!((rms(&samples(&sound, 0)) - 0.354).abs() < 0.01, "{bits} bits");
    }
}

#[test]
fn extra_chunks_and_wrong_lengths_change_nothing() {
    let (file, wanted) = (plain_recording(), import_wav(&plain_recording()));
    for variant in [
        [&file[..12], b"JUNK\x03\0\0\0abc\0", &file[12..]].concat(),
        [&file[..36], b"bext\x03\0\0\0abc", &file[36..]].concat(),
        [&file[..], b"LIST\x04\0\0\0INFO"].concat(),
        patched(patched(file.clone(), 40, &[0; 4]), 4, &[0; 4]),
        patched(patched(file.clone(), 40, &[0xff; 4]), 4, &[0xff; 4]),
        [&patched(file.clone(), 40, &[0xff, 0xff, 0xff, 0x7f])[..], &[1]].concat(),
    ] {
        assert!(import_wav(&variant) == wanted);
    }
}

#[test]
fn floats_that_are_not_numbers_are_silence() {
    let file = recording(32, SampleFormat::Float, 1, 8000);
    let at = file.len() - 8;
    let wild = [f32::NAN, f32::INFINITY].map(f32::to_le_bytes);
    let sound = import_wav(&patched(file, at, wild.as_flattened())).unwrap();
    assert!((sound.gain - 0.5).abs() < 0.01 && sound.takes[0].ends_with(&[0, 0]));
}

#[test]
fn what_cannot_be_imported_is_told_why() {
    let file = plain_recording();
    let long = [&patched(file.clone(), 40, &[0; 4])[..44], &vec![0; 2 * 8000 * 121]].concat();
    for (bytes, wanted) in [
        (&b""[..], "is empty"),
        (b"ID3\x04\0\0", "an MP3"),
        (b"\xff\xfb\x90\x64", "an MP3"),
        (b"OggS\0\x02", "an Ogg"),
        (b"hello", "not a WAV"),
        (&file[..30], "no sound"),
        (&file[..44], "no sound"),
        (&file[..12], "damaged"),
        (&patched(file.clone(), 20, &[0x11]), "compressed"),
        (&patched(file.clone(), 22, &[0]), "damaged"),
        (&patched(file.clone(), 24, &[5, 0]), "5 samples a second"),
        (&patched(file.clone(), 24, &384_001_u32.to_le_bytes()), "384001 samples a second"),
        (&long, "lasts 121 seconds"),
    ] {
        let error = import_wav(bytes).unwrap_err();
        assert!(error.contains(wanted), "{error}");
    }
}

#[test]
fn a_damaged_wav_is_refused_or_playable() {
    let (file, mut random) = (recording(24, SampleFormat::Int, 2, 8000), Random::new(2, 0));
    for _ in 0..3000 {
        let mut bytes = file[..1 + random.index(200)].to_vec();
        for _ in 0..2 {
            let at = random.index(bytes.len());
            bytes[at] = [0, 1, 3, 0xff, random.index(256) as u8][random.index(5)];
        }
        if let Ok(sound) = import_wav(&bytes) {
            assert!(Sound::decode(&sound.to_bytes()).is_some());
        }
    }
}
