//! Figures that code draws.

use super::*;

/// Enemies whose words are picked at random from those in the guide.
fn crowd(seeds: std::ops::Range<u32>) -> String {
    let person = |seed: u32| {
        let mut look = format!("build {}", [0.8, 1.0, 1.25, 1.5][pick(seed, 4)]);
        for (salt, word) in
            (1..).zip(["woman", "glasses", "skirt #446", "mood", "hair", "beard", "hat", "wears"])
        {
            let row =
                GUIDE.lines().find(|line| line.starts_with(&format!("| `{word}` | `"))).unwrap_or_default();
            let choices: Vec<&str> = row.split('`').skip(3).step_by(2).collect();
            let choice = choices.get(pick(seed * 100 + salt, choices.len().max(1))).unwrap_or(&"");
            let color = if row.contains("colour") { "#806040" } else { "" };
            if word == "wears" || pick(seed * 100 + 50 + salt, 3) > 0 {
                look += &format!(" {word} {choice} {color}");
            }
        }
        format!("enemy e{seed}\n  look {look}\n")
    };
    seeds.map(person).collect()
}

#[test]
fn any_words_make_a_figure() {
    let count = std::env::var("PROPTEST_CASES").map_or(6, |count| count.parse().unwrap());
    let text = crowd(0..count);
    let outcome = cook(campaign("walls 0 0 4 0 4 4 0 4", &text).path()).map(|cooked| cooked.notes);
    assert_eq!(outcome, Ok(Vec::new()), "{text}");
}
