//! A temporary file that is renamed over the real one, with the same owner and rights.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
};

use tempfile::NamedTempFile;

/// The new contents of a file. Dropped before [`commit`](Self::commit), it leaves nothing behind.
///
/// The temporary file is made at the first write, so a long run leaves none even if it is killed outright.
pub(super) struct Replacement {
    path: PathBuf,
    temporary: Option<NamedTempFile>,
}

impl Replacement {
    /// Checks that `path`, which is no symbolic link, can be replaced.
    pub(super) fn new(path: PathBuf) -> io::Result<Self> {
        let trial = temporary_beside(&path)?;
        #[cfg(unix)]
        rights::check_sticky(&path, folder_of(&path), trial.as_file())?;
        drop(trial);
        Ok(Self { path, temporary: None })
    }

    fn take_temporary(&mut self) -> io::Result<NamedTempFile> {
        self.temporary.take().map_or_else(|| temporary_beside(&self.path), Ok)
    }

    /// Puts what was written in place, and on the disk.
    pub(super) fn commit(mut self) -> io::Result<()> {
        let temporary = self.take_temporary()?;
        if let Ok(old) = fs::metadata(&self.path) {
            rights::copy(&self.path, &old, temporary.as_file())?;
        }
        temporary.as_file().sync_all()?;
        {
            let _no_clean_up_meanwhile = temporaries();
            temporary.persist(&self.path)?;
        }
        // Some systems cannot open or sync a folder, and the file is in place all the same.
        let _ = fs::File::open(folder_of(&self.path)).and_then(|folder| folder.sync_all());
        Ok(())
    }
}

impl Write for Replacement {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let temporary = self.take_temporary()?;
        self.temporary.insert(temporary).as_file_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The temporary files that may still exist.
fn temporaries() -> MutexGuard<'static, Vec<PathBuf>> {
    static PATHS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    PATHS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes the temporary files, and keeps the lock on them.
pub(super) fn discard_all() -> impl Sized {
    let mut paths = temporaries();
    paths.drain(..).for_each(|path| drop(fs::remove_file(path)));
    paths
}

/// The name owes nothing to that of `path`, which may already be as long as a name can be.
fn temporary_beside(path: &Path) -> io::Result<NamedTempFile> {
    let mut options = fs::File::options();
    options.write(true).create_new(true);
    // The old file may be private, so the new one is until it gets the same rights.
    #[cfg(unix)]
    if path.exists() {
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    }
    let mut paths = temporaries();
    let file = tempfile::Builder::new()
        .prefix(".sparselife-")
        .make_in(folder_of(path), |path| options.open(path))?;
    paths.retain(|path| path.exists());
    paths.push(file.path().into());
    Ok(file)
}

#[cfg(unix)]
mod rights {
    use std::{
        fs, io,
        os::unix::fs::{MetadataExt, PermissionsExt, fchown},
        path::Path,
    };

    const GROUP_BITS: u32 = 0o070;

    /// In a sticky folder such as `/tmp`, a file can be replaced only by its owner, the folder's owner and root.
    pub(super) fn check_sticky(path: &Path, folder: &Path, ours: &fs::File) -> io::Result<()> {
        const STICKY: u32 = 0o1000;
        let Ok(old) = fs::metadata(path) else { return Ok(()) };
        let (folder, user) = (fs::metadata(folder)?, ours.metadata()?.uid());
        if folder.mode() & STICKY == 0 || [0, old.uid(), folder.uid()].contains(&user) {
            return Ok(());
        }
        Err(io::Error::new(
            io::ErrorKind::PermissionDenied,
            "it is another user's file, in a folder with the sticky bit",
        ))
    }

    /// Gives `new` the owner, group, access list and mode of the `old` file at `path`, as far as we may.
    pub(super) fn copy(path: &Path, old: &fs::Metadata, new: &fs::File) -> io::Result<()> {
        // Only root may give a file away, but any member may give it to a group.
        let same_group = fchown(new, Some(old.uid()), Some(old.gid()))
            .or_else(|_| fchown(new, None, Some(old.gid())))
            .is_ok();
        let mut mode = old.mode();
        // The group's bits were meant for the old group, or were the mask of the old access list. Without those,
        // the group gets no more than everybody does.
        if !(copy_access_list(path, new) && same_group) {
            mode &= !GROUP_BITS | mode << 3;
        }
        // A file system without modes, such as FAT, refuses any change and needs none.
        match new.metadata()?.mode() == mode {
            true => Ok(()),
            false => new.set_permissions(fs::Permissions::from_mode(mode)),
        }
    }

    /// Returns whether `new` now has the same list, which may be none: its folder may have given it one.
    #[cfg(target_os = "linux")]
    fn copy_access_list(path: &Path, new: &fs::File) -> bool {
        use rustix::{
            fs::{XattrFlags, fremovexattr, fsetxattr, getxattr},
            io::Errno,
        };

        const ATTRIBUTE: &str = "system.posix_acl_access";
        const LARGEST_ATTRIBUTE: usize = 1 << 16;
        let mut list = vec![0; LARGEST_ATTRIBUTE];
        match getxattr(path, ATTRIBUTE, &mut list[..]) {
            Ok(length) => fsetxattr(new, ATTRIBUTE, &list[..length], XattrFlags::empty()).is_ok(),
            Err(Errno::NODATA) => matches!(fremovexattr(new, ATTRIBUTE), Ok(()) | Err(Errno::NODATA)),
            Err(error) => error == Errno::OPNOTSUPP,
        }
    }

    /// Access lists are copied on Linux alone.
    #[cfg(not(target_os = "linux"))]
    fn copy_access_list(_: &Path, _: &fs::File) -> bool {
        true
    }
}

#[cfg(not(unix))]
mod rights {
    use std::{fs, io, path::Path};

    pub(super) fn copy(_: &Path, old: &fs::Metadata, new: &fs::File) -> io::Result<()> {
        new.set_permissions(old.permissions())
    }
}
