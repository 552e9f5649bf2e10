//! `grapnel-web-bind MODULE.wasm FOLDER`: the one job of `wasm-bindgen` that the site needs, without the
//! rest of its program to compile.

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [module, folder] = &arguments[..] else {
        return Err("usage: grapnel-web-bind MODULE.wasm FOLDER".into());
    };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).out_name("shell").web(true)?.typescript(false);
    Ok(bindgen.remove_name_section(true).remove_producers_section(true).generate(folder)?)
}
