//! How a file was saved, so that its formatted text can be saved in the same way.

#[derive(Clone, Copy)]
enum Encoding {
    Utf8,
    Utf16(fn(u16) -> [u8; 2]),
    Utf32(fn(u32) -> [u8; 4]),
}

/// An encoding, a byte-order mark or none, and a line end.
#[derive(Clone, Copy)]
pub(crate) struct Saved {
    encoding: Encoding,
    mark: &'static str,
    line_end: &'static str,
}

impl Saved {
    /// The way of saving that turns the first line of `text` into the start of `bytes`.
    pub fn detect(bytes: &[u8], text: &str) -> Self {
        let encodings = [
            Encoding::Utf8,
            Encoding::Utf16(u16::to_le_bytes),
            Encoding::Utf16(u16::to_be_bytes),
            Encoding::Utf32(u32::to_le_bytes),
            Encoding::Utf32(u32::to_be_bytes),
        ];
        let line = text.split_inclusive('\n').next().unwrap_or_default();
        let mut best = (
            0,
            Self {
                encoding: Encoding::Utf8,
                mark: "",
                line_end: "\n",
            },
        );
        for encoding in encodings {
            for mark in ["", "\u{FEFF}"] {
                for line_end in ["\n", "\r\n", "\r\r\n", "\r"] {
                    let saved = Self {
                        encoding,
                        mark,
                        line_end,
                    };
                    let start = saved.bytes(line);
                    if start.len() > best.0 && bytes.starts_with(&start) {
                        best = (start.len(), saved);
                    }
                }
            }
        }
        best.1
    }

    /// `text` with this mark and these line ends.
    pub fn text(self, text: &str) -> String {
        format!("{}{}", self.mark, text.replace('\n', self.line_end))
    }

    pub fn bytes(self, text: &str) -> Vec<u8> {
        let text = self.text(text);
        match self.encoding {
            Encoding::Utf8 => text.into_bytes(),
            Encoding::Utf16(bytes) => text.encode_utf16().flat_map(bytes).collect(),
            Encoding::Utf32(bytes) => text.chars().map(u32::from).flat_map(bytes).collect(),
        }
    }
}
