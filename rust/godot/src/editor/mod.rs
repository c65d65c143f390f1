//! The in-game editor's commands and queries. Its panels are scenes in the addon's `editor` folder.
//!
//! The class `HammeriteEditor` only converts arguments. A [`controller::Controller`] runs each command and tells of the
//! outcome, a [`session::Session`] holds one map's selection and history, and `hammerite_edit` makes the edits.

mod api;
mod autosave;
mod clipboard;
mod controller;
mod entity_types;
mod gizmos;
mod keys;
mod leak_search;
mod links;
mod map_files;
mod notifier;
mod open_file;
mod problems;
mod session;
mod texture_browser;
mod units;
mod view;
mod wireframe;
