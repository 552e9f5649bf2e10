//! The small pictures that the cooker draws and the game shows.

/// A picture on the sheet of signs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is named for what it shows")]
pub enum Sign {
    Heart,
    Snore,
    Note,
    Drop,
    Puff,
    Ring,
    Blot,
    Spark,
    Glove,
    Paw,
    Bolt,
    Ball,
    Rope,
    Bowl,
    Bed,
    Wing,
}

impl Sign {
    /// The sheet, row by row, with four in each.
    pub const ALL: [Self; 16] = {
        use Sign::*;
        [Heart, Snore, Note, Drop, Puff, Ring, Blot, Spark, Glove, Paw, Bolt, Ball, Rope, Bowl, Bed, Wing]
    };
}
