//! Enums whose variants users choose by name.

/// Declares an enum with a name for each variant. The one list drives parsing, `--help`,
/// `compare` and the tests.
macro_rules! registry {
    (
        $(#[$attribute:meta])*
        $visibility:vis enum $Enum:ident, called $noun:literal {
            $($(#[$variant_attribute:meta])* $Variant:ident = $name:literal,)+
        }
    ) => {
        $(#[$attribute])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
        #[non_exhaustive]
        $visibility enum $Enum {
            $($(#[$variant_attribute])* #[serde(rename = $name)] $Variant,)+
        }

        impl $Enum {
            /// Every variant.
            pub const ALL: &'static [Self] = &[$(Self::$Variant),+];

            /// The name on the command line and in JSON.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$Variant => $name,)+
                }
            }
        }

        impl std::fmt::Display for $Enum {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }

        impl std::str::FromStr for $Enum {
            type Err = $crate::Error;

            fn from_str(name: &str) -> $crate::Result<Self> {
                let named = |variant: &&Self| variant.name().eq_ignore_ascii_case(name);
                Self::ALL.iter().find(named).copied().ok_or_else(|| {
                    let names = [$($name),+].join(", ");
                    $crate::Error::input(format!("unknown {} `{name}`; choose from {names}", $noun))
                })
            }
        }
    };
}

pub(crate) use registry;
