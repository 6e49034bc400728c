//! Makes a POM's text fit for the XML parser.

/// The effective POM of a thousand modules has some tens of megabytes.
const LARGEST: usize = 256 << 20;

/// The parser recurses for each level.
const DEEPEST: usize = 100;

/// `xml` is what `text::decoded` gave. The error completes a sentence that starts with the file's name.
pub fn checked(xml: &str) -> Result<String, String> {
    if xml.len() > LARGEST {
        return Err(format!("is larger than {} MB, the most that mantic reads of a POM", LARGEST >> 20));
    } else if is_too_deep(xml) {
        return Err(format!("nests its elements more than {DEEPEST} deep, the most that mantic reads"));
    }
    Ok(without_html_entities(xml.trim_start()))
}

fn is_too_deep(xml: &str) -> bool {
    let (mut rest, mut depth) = (xml, 0_usize);
    while let Some((_, tag)) = rest.split_once('<').filter(|_| depth <= DEEPEST) {
        let verbatim = [("!--", "-->"), ("![CDATA[", "]]>")].into_iter().find(|(start, _)| tag.starts_with(start));
        let Some((inside, after)) = tag.split_once(verbatim.map_or(">", |(_, end)| end)) else { break };
        if inside.starts_with('/') {
            depth = depth.saturating_sub(1);
        } else if !inside.starts_with(['!', '?']) && !inside.ends_with('/') {
            depth += 1;
        }
        rest = after;
    }
    depth > DEEPEST
}

/// Maven accepts `&oslash;` in a developer's name, and an XML parser does not.
fn without_html_entities(xml: &str) -> String {
    let mut pieces = xml.split('&');
    let mut clean = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        if ["#", "amp;", "lt;", "gt;", "quot;", "apos;"].iter().any(|known| piece.starts_with(known)) {
            clean.push('&');
        }
        clean.push_str(piece);
    }
    clean
}
