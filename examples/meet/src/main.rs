//! Meet on the desktop, with the options that name a server and a lobby.

fn main() -> std::process::ExitCode {
    grapnel_desktop::game!(meet::Meet).without_manifest().options::<grapnel_online::Options>().main()
}
