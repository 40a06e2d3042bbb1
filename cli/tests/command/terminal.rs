//! The command on a terminal, with keys pressed.

#![cfg(unix)]

use std::{
    fs::File,
    io::{self, Read, Write},
    os::{
        fd::FromRawFd,
        unix::process::{CommandExt, ExitStatusExt},
    },
    process::{Child, Command, ExitStatus},
    ptr::null_mut,
    sync::mpsc::{self, RecvTimeoutError},
    thread,
    time::{Duration, Instant},
};

use crate::Folder;

const ENDLESS: &str = "run gosper-gun --engine sparse -n 1e15";
/// A test that waits in vain fails after this long.
const PATIENCE: Duration = Duration::from_secs(60);

/// A program on a terminal of 80×24, and all that it has printed.
pub struct OnTerminal {
    pub child: Child,
    terminal: File,
    output: mpsc::Receiver<Vec<u8>>,
    printed: Vec<u8>,
    started: Instant,
}

impl OnTerminal {
    #[expect(unsafe_code, reason = "the standard library has no terminals")]
    pub fn start(mut process: Command) -> Self {
        let (mut ours, mut theirs) = (0, 0);
        let mut size = libc::winsize { ws_row: 24, ws_col: 80, ws_xpixel: 0, ws_ypixel: 0 };
        // SAFETY: the pointers are valid or null, each new descriptor gets one owner, and `login_tty` makes only
        // system calls, which are allowed between fork and exec.
        let (terminal, _theirs) = unsafe {
            assert_eq!(libc::openpty(&mut ours, &mut theirs, null_mut(), null_mut(), &raw mut size), 0);
            for descriptor in [ours, theirs] {
                libc::fcntl(descriptor, libc::F_SETFD, libc::FD_CLOEXEC);
            }
            process.pre_exec(move || {
                if libc::login_tty(theirs) == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
            });
            (File::from_raw_fd(ours), File::from_raw_fd(theirs))
        };
        let (mut reader, (sender, output)) = (terminal.try_clone().unwrap(), mpsc::channel());
        thread::spawn(move || {
            let mut bytes = [0; 4096];
            while let Ok(length @ 1..) = reader.read(&mut bytes) {
                let _ = sender.send(bytes[..length].to_vec());
            }
        });
        let child = process.env("TERM", "xterm").spawn().unwrap();
        Self { child, terminal, output, printed: Vec::new(), started: Instant::now() }
    }

    /// Returns whether the terminal is still open.
    fn read(&mut self) -> bool {
        assert!(self.started.elapsed() < PATIENCE, "still waiting after {:?}", self.printed());
        let received = self.output.recv_timeout(PATIENCE);
        self.printed.extend(received.iter().flatten());
        received != Err(RecvTimeoutError::Disconnected)
    }

    fn printed(&self) -> String {
        String::from_utf8_lossy(&self.printed).into()
    }

    pub fn wait_for(&mut self, text: &str) -> &mut Self {
        while !self.printed().contains(text) {
            assert!(self.read(), "{text:?} never came: {:?}", self.printed());
        }
        self
    }

    pub fn press(&mut self, keys: &str) -> &mut Self {
        self.terminal.write_all(keys.as_bytes()).unwrap();
        self
    }

    pub fn end(&mut self) -> ExitStatus {
        while self.read() {}
        self.child.wait().unwrap()
    }

    /// What stays on the screen, where a carriage return lets later text cover earlier text and long lines wrap.
    fn screen(&self) -> String {
        let (mut lines, mut column) = (vec![[' '; 80]], 0);
        for character in self.printed().chars() {
            if character == '\n' || column == 80 && character != '\r' {
                lines.push([' '; 80]);
            }
            if matches!(character, '\r' | '\n') {
                column = 0;
            } else {
                lines.last_mut().unwrap()[column % 80] = character;
                column = column % 80 + 1;
            }
        }
        lines.iter().map(|line| String::from_iter(line).trim_end().to_owned() + "\n").collect()
    }
}

impl Drop for OnTerminal {
    fn drop(&mut self) {
        let _ = self.child.kill();
    }
}

#[test]
fn ctrl_c_saves_the_run_then_dies_by_the_signal_and_leaves_no_bar() {
    let folder = Folder::new();
    let mut terminal = OnTerminal::start(folder.process(&format!("{ENDLESS} -o gun.rle")));
    assert_eq!(terminal.wait_for("% generation").press("\x03").end().signal(), Some(libc::SIGINT));
    assert!(terminal.screen().starts_with("stopped at generation "), "{}", terminal.screen());
    assert!(folder.read("gun.rle").contains("Gen="));
}

#[test]
fn ctrl_c_ends_work_that_has_nothing_to_save_and_leaves_no_bar() {
    let folder = Folder::new();
    let mut terminal =
        OnTerminal::start(folder.process("render gosper-gun --engine sparse -n 1e15 -o gun.png"));
    assert_eq!(terminal.wait_for("% generation").press("\x03").end().signal(), Some(libc::SIGINT));
    assert!(!terminal.screen().contains('%'), "{}", terminal.screen());
    assert!(folder.names().is_empty());
}

#[test]
fn the_viewer_takes_a_paste_with_brackets_or_without_and_copies_to_the_terminal() {
    let rle = "#N Gosper glider gun\rx = 3, y = 1\r3o!\r";
    for text in [format!("\x1b[200~{rle}\x1b[201~"), rle.into()] {
        let folder = Folder::new();
        let mut terminal = OnTerminal::start(folder.process("view"));
        terminal.wait_for("\x1b[?2004h").wait_for("pop").press(&text).wait_for("paste");
        // This is "#CXRLE Pos=-1,0 Gen=0\nx = 3, y = 1, rule = B3/S23\n3o!\n" in base 64.
        terminal.press("\rc").wait_for(
            "\x1b]52;c;I0NYUkxFIFBvcz0tMSwwIEdlbj0wCnggPSAzLCB5ID0gMSwgcnVsZSA9IEIzL1MyMwozbyEK\x07",
        );
        assert!(terminal.press("qy").end().success());
        assert!(terminal.printed().contains("\x1b[?2004l") && folder.names().is_empty());
    }
}

#[test]
fn the_viewer_answers_keys_in_the_middle_of_a_step_that_would_never_end() {
    let folder = Folder::new();
    let mut terminal = OnTerminal::start(folder.process("view gosper-gun --engine sparse --paused"));
    assert!(terminal.wait_for("pop").press("g1e15\r").wait_for("working").press("q").end().success());
}

#[test]
fn ctrl_c_in_the_viewer_gives_the_terminal_back_and_dies_by_the_signal() {
    let folder = Folder::new();
    let mut terminal = OnTerminal::start(folder.process("view glider"));
    assert_eq!(terminal.wait_for("pop").press("\x03").end().signal(), Some(libc::SIGINT));
    assert!(terminal.printed().contains("\x1b[?1049l"));
}
