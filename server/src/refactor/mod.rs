//! Edits that change links and anchors. Knows nothing of I/O or LSP.

mod markup;
pub mod moves;
mod pages;
mod place;
pub mod rename;
mod rewrite;
mod selectors;
pub mod spelling;

pub use markup::Markup;
pub use pages::{new_page, redirect_page};
pub use place::Place;
pub use rewrite::{escape_for, rewrite, rewrite_value};
