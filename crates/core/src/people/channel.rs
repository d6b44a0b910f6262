//! The list of channels, and the types that have a variant or a field for each.

use serde::{Deserialize, Serialize};

pub const LONGEST_DELAY_MINUTES: u16 = 24 * 60;

/// Hands the list of channels to another macro. A line has the channel's variant, its name, which is
/// stored and is also its folder in `askback-channels`, its default delay in minutes, and
/// whether it waits for quiet hours to end, as one must that cannot arrive silently. A new one goes last.
#[doc(hidden)]
#[macro_export]
macro_rules! with_every_channel {
    ($define:ident) => {
        $define! {
            Telegram, telegram, 0, false;
            Email, email, 0, false;
            Sms, sms, 10, true;
            Slack, slack, 0, true;
        }
    };
}

macro_rules! define_types {
    ($($variant:ident, $name:ident, $delay:literal, $waits:literal;)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum Channel {
            $($variant,)+
        }

        impl Channel {
            /// Between equal delays, this is the order.
            pub const ALL: [Self; [$($delay),+].len()] = [$(Self::$variant),+];

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => stringify!($name),)+
                }
            }

            pub fn waits_for_quiet_hours(self) -> bool {
                match self {
                    $(Self::$variant => $waits,)+
                }
            }

            /// For an app, whose name is the same in every language.
            pub fn brand(self) -> &'static str {
                match self {
                    $(Self::$variant => stringify!($variant),)+
                }
            }
        }

        /// How an answer came.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum Via {
            // `Web` keeps its released number, so later channels step over it.
            $($variant = Channel::$variant as isize + (Channel::$variant as isize >= 3) as isize,)+
            /// In the inbox.
            Web = 3,
            /// With nobody asked, under a standing approval.
            Standing = -1,
        }

        impl From<Channel> for Via {
            fn from(channel: Channel) -> Self {
                match channel {
                    $(Channel::$variant => Self::$variant,)+
                }
            }
        }

        /// Minutes from the question to its message. `None` turns the channel off.
        #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(default)]
        pub struct Delays {
            $(pub $name: Option<u16>,)+
        }

        impl Default for Delays {
            fn default() -> Self {
                Self { $($name: Some($delay),)+ }
            }
        }

        impl Delays {
            pub fn of(&self, channel: Channel) -> Option<u16> {
                match channel {
                    $(Channel::$variant => self.$name,)+
                }
            }

            pub fn set(&mut self, channel: Channel, minutes: Option<u16>) {
                match channel {
                    $(Channel::$variant => self.$name = minutes,)+
                }
            }
        }
    };
}

with_every_channel!(define_types);

impl Channel {
    /// Whether every release can read its name.
    pub fn is_of_the_first_three(self) -> bool {
        matches!(self, Self::Telegram | Self::Email | Self::Sms)
    }
}

impl Via {
    pub fn channel(self) -> Option<Channel> {
        Channel::ALL.into_iter().find(|&channel| self == channel.into())
    }
}
