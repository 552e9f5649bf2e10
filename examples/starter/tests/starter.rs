//! The game through its own program.

use std::process::Command;

#[test]
fn the_autopilot_collects_every_coin_within_half_a_minute() {
    let report = |ticks| {
        let output = Command::new(env!("CARGO_BIN_EXE_starter"))
            .args(["sim", "--json", "--ticks", ticks])
            .output()
            .unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    };
    assert!(report("60").contains(r#""finished":false"#));
    assert!(report("1800").contains(r#""finished":true"#));
}
