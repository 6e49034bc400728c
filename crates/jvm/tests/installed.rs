//! What an installation gives: the JDK's API, and workers.

use java::ClassPath;
use mantic_jvm::Installation;
use project::{Cache, Jdk, Toolchain};
use std::path::Path;

fn toolchain() -> Toolchain {
    let cache = Cache::at(&Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache")).unwrap();
    Toolchain::new(Jdk::find(None).unwrap(), cache)
}

#[test]
fn every_package_of_the_api_counts_as_the_jdks() {
    let path = ClassPath::open(&[], &[], &Installation::prepare(&toolchain()).unwrap().jdk_api()).unwrap();
    for class in ["java.util.List", "javax.xml.namespace.QName", "org.w3c.dom.Node", "org.xml.sax.InputSource"] {
        assert!(path.is_jdk(class), "{class}");
    }
    assert!(!path.is_jdk("org.w3c.css.sac.Parser"));
}
