//! Has the rule that found a cause explain it, once for all its findings.

use std::sync::Arc;

use super::{Cause, Checker, Explanation, missing_file, missing_fragment};

impl Checker {
    pub fn explain(&self, cause: &Cause) -> Arc<Explanation> {
        if let Cause::Stated(message) = cause {
            return Arc::new(Explanation {
                message: message.to_string(),
                ..Explanation::default()
            });
        }
        if let Cause::Unpublished(message, suggestion) = cause {
            let suggestion = suggestion.as_deref().map(str::to_owned);
            return Arc::new(Explanation {
                message: message.to_string(),
                suggestion,
                candidates: Vec::new(),
            });
        }
        if let Some(known) = self.explanations.get(cause) {
            return known.clone();
        }
        let explanation = Arc::new(match cause {
            Cause::Anchor(page, name) => missing_fragment::explain(self, *page, name),
            _ => missing_file::explain(self, cause),
        });
        self.explanations.insert(cause.clone(), explanation.clone());
        explanation
    }
}
