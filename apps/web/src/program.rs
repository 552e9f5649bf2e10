//! How a game joins the shell.

use std::sync::OnceLock;

use grapnel_runtime::Program;
use wasm_bindgen::prelude::*;

static PROGRAM: OnceLock<Program> = OnceLock::new();

/// Makes a wasm module of an [`App`](grapnel_runtime::App), given its type. The crate must be a `cdylib`.
#[macro_export]
macro_rules! main {
    ($app:ty) => {
        #[unsafe(no_mangle)]
        extern "C" fn grapnel_start() {
            $crate::start($crate::Program::of::<$app>());
        }
    };
}

#[wasm_bindgen]
extern "C" {
    /// `reportError`, whose `error` event brings up the page's failure screen.
    #[wasm_bindgen(js_name = reportError)]
    fn report_error(error: JsValue);
}

/// Chooses the game. The page calls it, through what [`main!`] defines, before anything else in the module.
#[doc(hidden)]
pub fn start(program: Program) {
    std::panic::set_hook(Box::new(|panic| report_error(JsError::new(&panic.to_string()).into())));
    PROGRAM.get_or_init(|| program);
}

/// The game that [`start`] was given.
pub(crate) fn chosen() -> Result<Program, JsError> {
    PROGRAM.get().copied().ok_or_else(|| JsError::new("the page has not called grapnel_start"))
}
