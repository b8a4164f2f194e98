//! What one stylesheet asks of another.

/// The at-rules that a whole stylesheet stands in, the outermost first: `@media print`.
pub type Conditions = Vec<String>;

pub struct Import {
    pub url: String,
    pub conditions: Conditions,
}
