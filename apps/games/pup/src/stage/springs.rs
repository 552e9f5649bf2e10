//! Springs and mixing for values that are nothing but `f32`s.

use bytemuck::Pod;
use grapnel_runtime::math::lerp;
use grapnel_runtime::prelude::*;

/// A value whose every number hangs on a spring.
pub struct Sprung<T> {
    pub value: T,
    speed: T,
}

impl<T: Pod> Sprung<T> {
    pub fn new(value: T) -> Self {
        Self { value, speed: T::zeroed() }
    }

    /// `frequency` is in radians a second. A `damping` under one overshoots.
    pub fn follow(&mut self, goal: &T, frequency: f32, damping: f32) {
        let speeds = numbers_mut(&mut self.speed).iter_mut();
        for ((value, speed), goal) in numbers_mut(&mut self.value).iter_mut().zip(speeds).zip(numbers(goal)) {
            *speed += ((goal - *value) * frequency - *speed * (2.0 * damping)) * (frequency * DT);
            // Numbers near zero are slow on some processors.
            if speed.abs() < 1e-6 {
                *speed = 0.0;
            }
            *value += *speed * DT;
        }
    }
}

fn numbers<T: Pod>(value: &T) -> &[f32] {
    bytemuck::cast_slice(core::slice::from_ref(value))
}

fn numbers_mut<T: Pod>(value: &mut T) -> &mut [f32] {
    bytemuck::cast_slice_mut(core::slice::from_mut(value))
}

/// Every number `share` of the way from one value to another.
pub fn mix<T: Pod>(mut from: T, to: &T, share: f32) -> T {
    for (from, to) in numbers_mut(&mut from).iter_mut().zip(numbers(to)) {
        *from = lerp(*from, *to, share);
    }
    from
}
