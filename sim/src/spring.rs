//! A value that chases a goal.

use bytemuck::Pod;

use crate::DT;

/// A damped spring, which carries a value smoothly toward a goal that may jump. The value is an `f32`, a vector, or a
/// `#[repr(C)]` struct of nothing else, and each of its numbers moves by itself.
///
/// ```
/// use grapnel_sim::Spring;
///
/// let mut height = Spring::at(0.0f32);
/// let heights: Vec<f32> = (0..120).map(|_| height.follow(1.0, 12.0, 0.5)).collect();
/// assert!(heights.iter().any(|&height| height > 1.1));
/// assert!((height.value - 1.0).abs() < 1e-3);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Spring<T> {
    /// Where it is.
    pub value: T,
    /// How much the value changes in a second. Setting it gives the spring a kick.
    pub velocity: T,
}

impl<T: Pod> Spring<T> {
    /// At rest at `value`.
    pub fn at(value: T) -> Self {
        Self { value, velocity: T::zeroed() }
    }

    /// Advances a tick, and gives the new value. `frequency` is in radians a second, and should be under 50. A
    /// `damping` of one arrives soonest without overshooting, and less overshoots.
    pub fn follow(&mut self, mut goal: T, frequency: f32, damping: f32) -> T {
        let moving = numbers(&mut self.value).iter_mut().zip(numbers(&mut self.velocity));
        for ((value, velocity), goal) in moving.zip(numbers(&mut goal)) {
            *velocity += ((*goal - *value) * frequency - *velocity * (2.0 * damping)) * (frequency * DT);
            // Numbers near zero are slow on some processors.
            if velocity.abs() < 1e-6 {
                *velocity = 0.0;
            }
            *value += *velocity * DT;
        }
        self.value
    }
}

fn numbers<T: Pod>(value: &mut T) -> &mut [f32] {
    bytemuck::cast_slice_mut(core::slice::from_mut(value))
}
