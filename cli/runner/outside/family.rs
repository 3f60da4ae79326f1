//! A shell command with all that it starts. They end together when this is dropped, or when Tiltyard ends in any way.

pub use self::system::Family;

#[cfg(unix)]
mod system {
    use std::io;
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command, Stdio};

    /// Leads a process group, and kills it once its input closes. The system closes that even if we are killed.
    const GUARD: &str = "trap '' HUP INT TERM; read -r never; kill -s KILL 0";

    pub struct Family {
        guard: Child,
    }

    impl Family {
        /// The command's input and output are piped.
        pub fn start(command: &str) -> io::Result<(Self, Child)> {
            let shell = |script: &str, group: u32, output: Stdio| {
                let mut shell = Command::new("/bin/sh");
                shell.args(["-c", script]).process_group(group as i32).stdin(Stdio::piped()).stdout(output).spawn()
            };
            let family = Self { guard: shell(GUARD, 0, Stdio::null())? };
            let child = shell(command, family.guard.id(), Stdio::piped())?;
            Ok((family, child))
        }
    }

    impl Drop for Family {
        fn drop(&mut self) {
            // Waiting closes the guard's input first.
            _ = self.guard.wait();
        }
    }
}

#[cfg(windows)]
mod system {
    use std::io;
    use std::os::windows::io::AsRawHandle;
    use std::os::windows::process::CommandExt;
    use std::process::{Child, Command, Stdio};

    use win32job::{ExtendedLimitInfo, Job};

    /// Keeps Ctrl-C from the game, where it would look like a crash.
    const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;

    pub struct Family {
        _job: Job,
    }

    impl Family {
        /// The command's input and output are piped.
        pub fn start(command: &str) -> io::Result<(Self, Child)> {
            let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close());
            let job = job.map_err(io::Error::other)?;
            let mut shell = Command::new("cmd");
            shell.raw_arg(format!("/D /S /C \"{command}\"")).creation_flags(CREATE_NEW_PROCESS_GROUP);
            let mut child = shell.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
            if let Err(error) = job.assign_process(child.as_raw_handle() as isize) {
                _ = child.kill();
                return Err(io::Error::other(error));
            }
            Ok((Self { _job: job }, child))
        }
    }
}
