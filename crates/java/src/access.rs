//! The JVM's access flags, for what is read from class files and from sources alike.

pub(crate) const PUBLIC: u16 = 0x0001;
pub(crate) const PRIVATE: u16 = 0x0002;
pub(crate) const PROTECTED: u16 = 0x0004;
pub(crate) const STATIC: u16 = 0x0008;
pub(crate) const FINAL: u16 = 0x0010;
pub(crate) const SUPER: u16 = 0x0020;
pub(crate) const SYNCHRONIZED: u16 = 0x0020;
pub(crate) const VOLATILE: u16 = 0x0040;
pub(crate) const TRANSIENT: u16 = 0x0080;
pub(crate) const BRIDGE: u16 = 0x0040;
pub(crate) const VARARGS: u16 = 0x0080;
pub(crate) const INTERFACE: u16 = 0x0200;
pub(crate) const ABSTRACT: u16 = 0x0400;
pub(crate) const SYNTHETIC: u16 = 0x1000;
pub(crate) const ENUM: u16 = 0x4000;

/// For a nested class they are those of its `InnerClasses` entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Access(pub u16);

impl Access {
    pub fn is_public(self) -> bool {
        self.0 & PUBLIC != 0
    }

    pub fn is_private(self) -> bool {
        self.0 & PRIVATE != 0
    }

    pub fn is_protected(self) -> bool {
        self.0 & PROTECTED != 0
    }

    pub fn is_static(self) -> bool {
        self.0 & STATIC != 0
    }

    pub fn is_final(self) -> bool {
        self.0 & FINAL != 0
    }

    /// For methods only.
    pub fn is_bridge(self) -> bool {
        self.0 & BRIDGE != 0
    }

    /// For methods only.
    pub fn is_varargs(self) -> bool {
        self.0 & VARARGS != 0
    }

    pub fn is_interface(self) -> bool {
        self.0 & INTERFACE != 0
    }

    pub fn is_abstract(self) -> bool {
        self.0 & ABSTRACT != 0
    }

    pub fn is_synthetic(self) -> bool {
        self.0 & SYNTHETIC != 0
    }

    pub fn is_enum(self) -> bool {
        self.0 & ENUM != 0
    }
}
