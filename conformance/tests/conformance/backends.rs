//! Every backend passes all that it declares. A missing driver is a failure, never a pass.

use grapnel_conformance::assert_conforms;

#[test]
fn soft() {
    assert_conforms(grapnel_soft::DRIVER);
}

#[test]
fn wgpu() {
    assert_conforms(grapnel_wgpu::DRIVER);
}

#[test]
fn gles2() {
    assert_conforms(grapnel_gles2::DRIVER);
}

#[test]
fn console_backends_in_their_models() {
    grapnel_conformance::models::CONSOLES.iter().for_each(|console| assert_conforms(console.driver));
}
