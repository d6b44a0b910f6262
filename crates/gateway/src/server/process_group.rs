//! Ends a server with all that it has started, even if the gateway is killed.

use std::io;

use tokio::process::{Child, Command};

/// A shell leads the group, and waits on a pipe that only the gateway holds. So however the gateway
/// ends, the shell wakes, asks the group to stop, and then kills it.
#[cfg(unix)]
pub(super) struct ProcessGroup(Child);

#[cfg(unix)]
impl ProcessGroup {
    const LEADER: &str =
        "trap '' TERM; read -r _; kill -TERM 0; read -r _ || sleep 1; kill -KILL 0";

    pub(super) fn around(server: &mut Command) -> io::Result<Self> {
        use std::process::Stdio;

        let mut leader = Command::new("/bin/sh");
        leader.args(["-c", Self::LEADER]).env_clear().process_group(0);
        let leader =
            leader.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        server.process_group(leader.id().ok_or(io::ErrorKind::NotFound)?.cast_signed());
        Ok(Self(leader))
    }

    /// Each line takes the leader one step on.
    pub(super) async fn end(mut self, server: &mut Child) {
        use tokio::io::AsyncWriteExt;

        if let Some(mut leader) = self.0.stdin.take() {
            _ = leader.write_all(b"\n").await;
            _ = tokio::time::timeout(std::time::Duration::from_secs(1), server.wait()).await;
            _ = leader.write_all(b"\n").await;
        }
        _ = self.0.wait().await;
        // It may have left the group.
        _ = server.kill().await;
    }
}

/// Windows has no such groups, so there only the server itself is ended.
#[cfg(windows)]
pub(super) struct ProcessGroup;

#[cfg(windows)]
impl ProcessGroup {
    pub(super) fn around(_: &mut Command) -> io::Result<Self> {
        Ok(Self)
    }

    pub(super) async fn end(self, server: &mut Child) {
        _ = server.kill().await;
    }
}
