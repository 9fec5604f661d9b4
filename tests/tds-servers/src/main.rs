//! `tds-servers FOLDER` starts servers on loopback, prints their ports as shell assignments, and
//! serves until it is stopped. `FOLDER` holds `server.crt` and `server.key`, and takes the data.

use std::error::Error;
use std::path::PathBuf;

use iridium_server::{ServerConfig, TdsServer};
use mssql_mock_tds::{MockTdsServer, create_test_identity};

const ANY_PORT: &str = "127.0.0.1:0";

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn Error>> {
    let folder = PathBuf::from(std::env::args_os().nth(1).ok_or("name a folder")?);
    let certificate = std::fs::read(folder.join("server.crt"))?;
    let key = std::fs::read(folder.join("server.key"))?;
    let identity = || create_test_identity(&certificate, &key);

    // Microsoft's mock: canned answers, but TLS, tokens and redirects.
    let plain = MockTdsServer::new(ANY_PORT).await?;
    let plain_port = plain.local_addr().port();
    for (name, server) in [
        ("PLAIN", plain),
        (
            "TLS",
            MockTdsServer::new_with_tls(ANY_PORT, Some(identity()?)).await?,
        ),
        (
            "STRICT",
            MockTdsServer::new_with_strict_tls(ANY_PORT, identity()?).await?,
        ),
        (
            "REDIRECT",
            MockTdsServer::new_with_redirection(ANY_PORT, "127.0.0.1", plain_port).await?,
        ),
    ] {
        println!("BSCRIPT_TEST_MOCK_{name}={}", server.local_addr().port());
        tokio::spawn(server.run());
    }

    // Iridium: a small T-SQL engine.
    let config = ServerConfig::with_auth("loader", "Sesame-4-tests")
        .port(0)
        .disable_tls();
    let mut engine = TdsServer::new(config.data_dir(folder.join("iridium")));
    println!("BSCRIPT_TEST_IRIDIUM={}", engine.bind().await?.port());
    engine.run().await
}
