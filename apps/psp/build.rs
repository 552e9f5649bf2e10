//! Lets this crate's panic handler replace the one in `psp`.

fn main() {
    println!("cargo::rustc-link-arg=--allow-multiple-definition");
}
