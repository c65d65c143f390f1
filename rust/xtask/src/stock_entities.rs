//! `cargo xtask stock-entities` writes the manual's reference from the scripts. An in-engine test fails while that page
//! is stale.

use anyhow::Result;

use crate::godot::Godot;
use crate::package::{Addon, Profile};
use crate::project::{self, Scratch};
use crate::{files, repo};

const PAGE: &str = "docs/stock-entities.md";
const WRITER: &str = "tests/docs/stock_page.gd";

pub fn run() -> Result<()> {
    let (godot, scratch, root) = (Godot::find()?, Scratch::new()?, repo::root());
    Addon::build(Profile::Debug)?.install(&scratch.project())?;
    for file in [PAGE, WRITER] {
        files::copy(&root.join(file), &scratch.project().join(file))?;
    }
    scratch.import(&godot)?;
    project::run_cleanly(scratch.script(&godot, include_str!("../scripts/stock_entities.gd"))?)?;
    // The page is copied back only after a clean run, because a script error would leave half a page.
    files::copy(&scratch.project().join(PAGE), &root.join(PAGE))?;
    println!("Wrote {PAGE}");
    Ok(())
}
