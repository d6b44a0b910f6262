//! Teams, and the votes on their questions.

mod calling;
mod changing;
mod reading;
mod votes;

pub(crate) use self::calling::PEOPLE_AT_ONCE;
pub(crate) use self::votes::while_open;
