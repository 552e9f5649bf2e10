//! The least game, so that what `main!` expands to is checked.

use grapnel_runtime::prelude::*;

struct Blank;

impl App for Blank {
    const INFO: Info = Info::new("blank", "Blank");

    fn new(_: &mut Host) -> Result<Self> {
        Ok(Self)
    }

    fn tick(&mut self, _: &mut Host, _: &Input) {}

    fn draw(&mut self, _: &mut Host, _: &mut CommandList, _: f32) -> Result<()> {
        Ok(())
    }
}

grapnel_vita::main!(Blank);
