use grapnel_sim::math::{self, Level};

/// The greatest error of `kernel` between `from` and `to`.
fn worst(from: f32, to: f32, error: impl Fn(f32) -> f64) -> f64 {
    (0..=50_000).map(|step| error(math::lerp(from, to, step as f32 / 50_000.0)).abs()).fold(0.0, f64::max)
}

#[test]
fn kernels_are_as_close_to_double_precision_as_they_say() {
    assert!(worst(-3000.0, 3000.0, |x| f64::from(math::sin(x)) - f64::from(x).sin()) < 3e-7);
    assert!(worst(-3000.0, 3000.0, |x| f64::from(math::cos(x)) - f64::from(x).cos()) < 3e-7);
    assert!(worst(-80.0, 80.0, |x| f64::from(math::exp(x)) / f64::from(x).exp() - 1.0) < 5e-7);
    assert!(worst(-1.0, 1.0, |x| f64::from(math::acos(x)) - f64::from(x).acos()) < 1e-6);
    assert!(
        worst(-3.1, 3.1, |angle| f64::from(math::atan2(7.0 * angle.sin(), 7.0 * angle.cos()) - angle)) < 1e-6
    );
    assert!(worst(-3.1, 3.1, |yaw| f64::from(math::facing(yaw).yaw() - yaw)) < 1e-6);
    assert_eq!(worst(-1e4, 1e4, |x| f64::from(math::floor(x) - x.floor())), 0.0);
    assert_eq!(worst(0.0, 1e6, |x| f64::from(math::sqrt(x) - x.sqrt())), 0.0);
}
