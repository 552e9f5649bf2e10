//! Saves in `localStorage`, a character for each byte.

use grapnel_runtime::Storage;

const REFUSED: &str = "this browser does not let the page keep data";

/// One game's saves. Every game on an origin shares the browser's storage, so each key starts with the game's id.
pub struct LocalStorage {
    pub game_id: &'static str,
}

fn open() -> Result<web_sys::Storage, &'static str> {
    web_sys::window().and_then(|window| window.local_storage().ok()?).ok_or(REFUSED)
}

impl LocalStorage {
    fn key(&self, name: &str) -> String {
        format!("{}/{name}", self.game_id)
    }
}

impl Storage for LocalStorage {
    fn read(&mut self, name: &str) -> Result<Option<Vec<u8>>, String> {
        let text = open()?.get_item(&self.key(name)).map_err(|_| REFUSED)?;
        // A character that we did not write fails the save's checksum.
        Ok(text.map(|text| text.chars().map(|character| character as u8).collect()))
    }

    fn write(&mut self, name: &str, bytes: &[u8]) -> Result<(), String> {
        let text: String = bytes.iter().copied().map(char::from).collect();
        Ok(open()?.set_item(&self.key(name), &text).map_err(|_| "the browser's storage is full")?)
    }
}
