//! `bind FILE.wasm FOLDER` does the work of `wasm-bindgen --target web`.
//!
//! That command must have the very version of the `wasm-bindgen` crate. This one shares the crate's lock file, so
//! it always does, and there is nothing to install.

use std::{env, error::Error};

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    let [wasm, folder] = &arguments[..] else { return Err("usage: bind FILE.wasm FOLDER".into()) };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(wasm).out_name("engine").web(true)?.omit_default_module_path(false);
    Ok(bindgen.typescript(true).remove_name_section(true).generate(folder)?)
}
