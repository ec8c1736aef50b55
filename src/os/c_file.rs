//! A file as C code writes it.

use std::io;
use std::path::PathBuf;
use std::ptr::NonNull;

use super::ScratchFile;
use super::scratch::failure_of;

#[derive(Debug)]
pub(crate) struct CFile {
    stream: NonNull<libc::FILE>,
    path: PathBuf,
}

impl CFile {
    pub fn appending_to(scratch: &ScratchFile) -> io::Result<Self> {
        let file = scratch.file.try_clone()?;
        #[cfg(unix)]
        let descriptor = std::os::fd::IntoRawFd::into_raw_fd(file);
        #[cfg(windows)]
        // SAFETY: The handle is open, and nothing else owns it.
        let descriptor = unsafe {
            libc::open_osfhandle(std::os::windows::io::IntoRawHandle::into_raw_handle(file) as _, 0)
        };
        // SAFETY: Nothing else owns the descriptor, and the mode is a C string.
        let stream = NonNull::new(unsafe { libc::fdopen(descriptor, c"wb".as_ptr()) });
        let stream = stream.ok_or_else(io::Error::last_os_error)?;
        Ok(Self { stream, path: scratch.path.clone() })
    }

    pub fn as_ptr(&self) -> *mut libc::FILE {
        self.stream.as_ptr()
    }

    /// Tells whether every write got through.
    pub fn finish(self) -> io::Result<()> {
        // SAFETY: The stream is open until it is dropped.
        let has_failed = unsafe { libc::fflush(self.as_ptr()) != 0 || libc::ferror(self.as_ptr()) != 0 };
        if has_failed { Err(failure_of(&self.path, io::Error::last_os_error())) } else { Ok(()) }
    }
}

impl Drop for CFile {
    fn drop(&mut self) {
        // SAFETY: The stream is open, and nothing uses it after this.
        unsafe { libc::fclose(self.as_ptr()) };
    }
}
