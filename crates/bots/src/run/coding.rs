//! Undoes the compression of a reply. One that stayed packed would make every condition on it false.

use super::Stop;
use flate2::read::{DeflateDecoder, MultiGzDecoder, ZlibDecoder};
use std::io::{self, Read};
use web::ureq::http::HeaderMap;
use web::ureq::http::header::CONTENT_ENCODING;

pub const LARGEST_REPLY_MB: u64 = 64;

pub fn unpacked(mut body: Vec<u8>, headers: &HeaderMap) -> Result<Vec<u8>, Stop> {
    let stated = headers.get_all(CONTENT_ENCODING).into_iter().map(|it| String::from_utf8_lossy(it.as_bytes()));
    let stated = stated.collect::<Vec<_>>().join(",").to_lowercase();
    for coding in stated.rsplit(',').map(str::trim) {
        let packed = body.as_slice();
        let damaged = |error: io::Error| Stop::Failed(format!("a reply cannot be unpacked as {coding}: {error}"));
        let reader: Box<dyn Read> = match (coding, packed) {
            // Some servers put a charset here, which browsers pass over.
            (_, []) | ("" | "identity" | "none" | "utf-8", _) => continue,
            ("gzip" | "x-gzip", _) => Box::new(MultiGzDecoder::new(packed)),
            // Servers differ in whether it has zlib's header, which is a multiple of 31.
            ("deflate", &[a, b, ..]) if a & 0x0F == 8 && u16::from_be_bytes([a, b]) % 31 == 0 => {
                Box::new(ZlibDecoder::new(packed))
            }
            ("deflate", _) => Box::new(DeflateDecoder::new(packed)),
            ("zstd", _) => Box::new(zstd::Decoder::new(packed).map_err(damaged)?),
            _ => {
                return Err(Stop::Inexpressible(format!(
                    "a reply is packed as {coding:?}, which bots cannot read. Set headers.Accept-Encoding = \"gzip\""
                )));
            }
        };
        body = text::read_at_most(reader, LARGEST_REPLY_MB).map_err(damaged)?;
    }
    Ok(body)
}
