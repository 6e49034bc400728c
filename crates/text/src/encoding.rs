//! The one place where bytes become text.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use std::borrow::Cow;

/// As a browser reads a page: by its byte-order mark, else by the encoding that `label` names, else by its content.
pub fn decode<'a>(bytes: &'a [u8], label: Option<&str>) -> Cow<'a, str> {
    let declared = label.and_then(|label| Encoding::for_label(label.as_bytes()));
    let encoding = declared.unwrap_or_else(|| {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(bytes, true);
        // A Western country's domain makes it prefer Windows-1252 where a short text could be several things.
        detector.guess(Some(b"fr"), Utf8Detection::Allow)
    });
    encoding.decode(bytes).0
}

/// The text of a file that names no encoding, with `\n` at the end of each line.
pub fn decoded(bytes: &[u8]) -> String {
    with_unix_lines(&decode(bytes, None))
}

pub fn with_unix_lines(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_reads_the_same_in_each_usual_encoding() {
        let (saved, text) = ("größe = \"5 €\"\r\n# vidéo\r", "größe = \"5 €\"\n# vidéo\n");
        let marked = format!("\u{FEFF}{saved}");
        let utf16 = Vec::from_iter(marked.encode_utf16().flat_map(u16::to_le_bytes));
        for bytes in [saved.as_bytes(), marked.as_bytes(), &utf16, &encoding_rs::WINDOWS_1252.encode(saved).0] {
            assert_eq!(decoded(bytes), text);
        }
        assert_eq!(decode(b"\xB5s", Some("ISO-8859-1")), "µs");
    }
}
