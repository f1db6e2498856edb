//! Runs the real model, which is downloaded on first use.

use std::sync::LazyLock;

use dowse_embed::{Embedder, Error, Kernel, MAX_TOKENS};
use dowse_model::{Files, REFERENCE_MODEL, Source};

static FILES: LazyLock<Files> =
    LazyLock::new(|| Source::from_env().unwrap().fetch(|_| {}).unwrap());
static EMBEDDER: LazyLock<Embedder> =
    LazyLock::new(|| Embedder::load(&FILES.model.bytes, &FILES.tokenizer.bytes).unwrap());
static REFERENCE: LazyLock<Embedder> = LazyLock::new(|| {
    let model = Source::from_env().unwrap().fetch_one(&REFERENCE_MODEL, |_| {}).unwrap();
    Embedder::load(model.bytes, &FILES.tokenizer.bytes).unwrap()
});

/// Cards, queries and code, one a line.
fn texts() -> Vec<&'static str> {
    include_str!("texts.txt").lines().collect()
}

fn cosine(a: &[f32], b: &[f32]) -> f32 {
    let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
    dot(a, b) / (dot(a, a) * dot(b, b)).sqrt()
}

fn cosines(a: &Embedder, b: &Embedder, texts: &[&str]) -> Vec<f32> {
    let (a, b) = (a.embed_floats(texts).unwrap(), b.embed_floats(texts).unwrap());
    a.iter().zip(&b).map(|(a, b)| cosine(a, b)).collect()
}

#[test]
fn the_built_in_model_runs_on_our_kernels_and_others_on_tract() {
    assert_eq!((EMBEDDER.kernel(), EMBEDDER.dimensions()), (Kernel::fastest().name(), 384));
    assert_eq!((REFERENCE.kernel(), REFERENCE.dimensions()), ("tract", 384));
}

#[test]
fn vectors_match_the_fp32_model() {
    let mut texts = texts();
    texts.extend(["", include_str!("main.rs")]);
    let cosines = cosines(&EMBEDDER, &REFERENCE, &texts);
    let mean = cosines.iter().sum::<f32>() / cosines.len() as f32;
    let worst = cosines.iter().copied().fold(1.0, f32::min);
    println!("mean cosine {mean}, worst {worst}");
    assert!(mean >= 0.99 && worst >= 0.98, "{cosines:?}");
}

#[test]
fn a_vector_does_not_depend_on_its_batch() {
    let texts = texts();
    let together = EMBEDDER.embed_floats(&texts).unwrap();
    let alone: Vec<_> =
        texts.iter().flat_map(|text| EMBEDDER.embed_floats(&[text]).unwrap()).collect();
    assert!(together == alone);
}

#[test]
fn padding_does_not_show_on_plain_tract() {
    let texts = &texts()[..6];
    for (text, together) in texts.iter().zip(REFERENCE.embed_floats(texts).unwrap()) {
        assert!(cosine(&together, &REFERENCE.embed_floats(&[text]).unwrap()[0]) > 0.99999);
    }
}

/// Stored vectors outlive a release. If this changes, so must `EmbedderId::built_in`.
#[test]
fn every_kernel_gives_the_same_bits() {
    for kernel in Kernel::available() {
        let embedder = Embedder::load_with(&FILES.model.bytes, &FILES.tokenizer.bytes, kernel);
        let floats = embedder.unwrap().embed_floats(&texts()[..2]).unwrap().concat();
        let bytes: Vec<u8> = floats.iter().flat_map(|value| value.to_le_bytes()).collect();
        assert_eq!(
            dowse_model::sha256(&bytes),
            include_str!("vectors.sha256").trim(),
            "{kernel:?}"
        );
    }
}

#[test]
fn a_graph_that_differs_in_one_number_is_not_mistaken_for_bert() {
    // GELU's square root of two becomes 1.5.
    let (old, new) = (std::f32::consts::SQRT_2.to_le_bytes(), 1.5f32.to_le_bytes());
    let mut model = FILES.model.bytes.clone();
    let at = model.windows(4).position(|bytes| bytes == old).unwrap();
    model[at..at + 4].copy_from_slice(&new);
    let changed = Embedder::load(model, &FILES.tokenizer.bytes).unwrap();
    assert_eq!(changed.kernel(), "tract");

    let texts = &texts()[..3];
    assert!(cosines(&changed, &EMBEDDER, texts).iter().all(|&cosine| cosine > 0.9));
    assert!(changed.embed(texts).unwrap()[..1] == changed.embed(&texts[..1]).unwrap());
}

#[test]
fn related_texts_are_closer_than_unrelated_ones() {
    let texts = ["remove a file", "Function delete path: Erases it from disk.", "draw a circle"];
    let vectors = EMBEDDER.embed_floats(&texts).unwrap();
    assert!(cosine(&vectors[0], &vectors[1]) > cosine(&vectors[0], &vectors[2]) + 0.2);
}

#[test]
fn a_long_text_is_cut_at_the_limit_and_no_sooner() {
    let text = |words: usize, last: &str| "word ".repeat(words) + last;
    let embed = |text: String| EMBEDDER.embed(&[text]).unwrap();
    // Two of the tokens mark the start and the end.
    assert!(embed(text(MAX_TOKENS - 3, "cat")) != embed(text(MAX_TOKENS - 3, "dog")));
    assert!(embed(text(MAX_TOKENS - 2, "cat")) == embed(text(1_000_000, "dog")));
}

#[test]
fn odd_texts_get_vectors() {
    let wide = "語".repeat(5000);
    let vectors = EMBEDDER.embed(&["", " \n", "\0\u{feff}", "🦀", "[SEP] [PAD]", &wide]).unwrap();
    assert!(vectors.len() == 6 && vectors.iter().all(|vector| vector.scale > 0.0));
    assert!(EMBEDDER.embed(&[""; 0]).unwrap().is_empty());
}

#[test]
fn broken_files_are_named() {
    let (model, tokenizer) = (&FILES.model.bytes[..], &FILES.tokenizer.bytes[..]);
    for broken in [&[][..], b"<html>", &model[..model.len() / 2], tokenizer] {
        assert!(matches!(Embedder::load(broken, tokenizer), Err(Error::Load(_))));
    }
    assert!(matches!(Embedder::load(model, "{}"), Err(Error::Tokenizer(_))));
}

#[test]
fn a_tokenizer_from_a_larger_model_is_an_error() {
    let json = String::from_utf8_lossy(&FILES.tokenizer.bytes);
    let json = json.replace(r#""[unused0]": 1,"#, r#""zzyzx": 99999,"#);
    let embedder = Embedder::load(&FILES.model.bytes, json).unwrap();
    let message = embedder.embed(&["zzyzx"]).unwrap_err().to_string();
    assert!(message.contains("no embedding number 99999"), "{message}");
}
