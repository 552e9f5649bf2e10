//! Drives the real program over loopback, on both databases.

/// Makes a test on SQLite and one on PostgreSQL of each `async fn NAME(Store)`.
macro_rules! on_both_databases {
    ($($name:ident),* $(,)?) => {
        mod sqlite {
            $(#[tokio::test]
            async fn $name() {
                super::$name($crate::harness::Store::sqlite()).await;
            })*
        }
        mod postgres {
            $(#[tokio::test]
            #[ignore = "needs PostgreSQL: run it through with-postgres"]
            async fn $name() {
                super::$name($crate::harness::Store::postgres().await).await;
            })*
        }
    };
}

mod accounts;
mod copies;
mod harness;
mod input;
mod limits;
mod lobbies;
mod outages;
mod saves;
mod site;
mod starting;
