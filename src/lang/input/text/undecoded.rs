//! Bytes that were not text matter only where they are read.

use crate::diagnostic::{Code, Diagnostic, Sources};

/// Puts `error` down to the encoding, if the text that it is about could not be decoded.
pub(crate) fn blame(error: &mut Diagnostic, sources: &Sources) {
    let is_about_text = matches!(
        error.code,
        Code::UnknownSymbol | Code::UnexpectedInput | Code::LeftoverInput
    );
    let cause = error
        .span()
        .filter(|_| is_about_text)
        .and_then(|span| sources.undecoded(span));
    if let Some(cause) = cause {
        *error = cause;
    }
}
