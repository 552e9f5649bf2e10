//! Saves in `localStorage`, a character for each byte.

use grapnel_runtime::Storage;

const REFUSED: &str = "this browser does not let the page keep data";

pub struct LocalStorage;

fn open() -> Result<web_sys::Storage, &'static str> {
    web_sys::window().and_then(|window| window.local_storage().ok()?).ok_or(REFUSED)
}

fn key(name: &str) -> String {
    format!("grapnel/{name}")
}

impl Storage for LocalStorage {
    fn read(&mut self, name: &str) -> Result<Option<Vec<u8>>, String> {
        let text = open()?.get_item(&key(name)).map_err(|_| REFUSED)?;
        // A character that we did not write fails the save's checksum.
        Ok(text.map(|text| text.chars().map(|character| character as u8).collect()))
    }

    fn write(&mut self, name: &str, bytes: &[u8]) -> Result<(), String> {
        let text: String = bytes.iter().copied().map(char::from).collect();
        Ok(open()?.set_item(&key(name), &text).map_err(|_| "the browser's storage is full")?)
    }
}
