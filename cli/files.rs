//! Reading, finding and safely writing files.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::diagnostics::{Diagnostic, Source};
use crate::limits::MAX_FILE_BYTES;
use crate::paths;

/// Reads a file that a command cannot run without, such as its settings.
pub fn read_needed(path: &Path) -> Result<Arc<Source>> {
    read(path)?.map_err(|fault| anyhow!("{}: {}", fault.at, fault.message))
}

/// Reads a text file as UTF-8, or as its byte-order mark says.
///
/// The outer error is a file that cannot be opened; the inner one is a file whose content is at fault.
pub fn read(path: &Path) -> Result<Result<Arc<Source>, Diagnostic>> {
    read_within(path, MAX_FILE_BYTES)
}

/// As [`read`], with a lower limit on the file's size.
pub fn read_within(path: &Path, max_bytes: u64) -> Result<Result<Arc<Source>, Diagnostic>> {
    Ok(bytes_within(path, max_bytes)?.and_then(|bytes| decode(path, bytes, UTF_8)))
}

/// As [`read_within`], for the kinds of file that `--encoding` applies to. No syntax of theirs refuses a zero byte, so
/// that is done here.
pub fn read_as(
    path: &Path,
    encoding: Option<&'static Encoding>,
    max_bytes: u64,
) -> Result<Result<Arc<Source>, Diagnostic>> {
    let text = |bytes| {
        let source = decode(path, bytes, encoding.unwrap_or(UTF_8))?;
        let Some(at) = memchr::memchr(0, source.text.as_bytes()) else { return Ok(source) };
        Err(Diagnostic::error("bad-encoding", source.at(at..at + 1), "this is a zero byte, which text does not have"))
    };
    let help = "save the file as UTF-8, or name its encoding, as in --encoding windows-1252 or --encoding utf-16le";
    Ok(bytes_within(path, max_bytes)?.and_then(|bytes| text(bytes).map_err(|fault| fault.help(help.to_owned()))))
}

/// Excel for Mac still ends lines with a carriage return alone. Every byte keeps its place.
pub fn with_line_feeds(source: Arc<Source>) -> Arc<Source> {
    let has_returns_only = !source.text.contains('\n') && source.text.contains('\r');
    if has_returns_only { Source::new(&source.path, source.text.replace('\r', "\n")) } else { source }
}

/// The value of `--encoding`.
pub fn encoding_named(name: &str) -> Result<&'static Encoding, &'static str> {
    // Python and Java spell some names with other punctuation than the web does.
    let spellings = [name.to_owned(), name.replace(['-', '_'], ""), name.replace('_', "-")];
    let known = spellings.iter().find_map(|name| Encoding::for_label_no_replacement(name.as_bytes()));
    known.ok_or("not a known encoding; try windows-1252, windows-1251, shift_jis, gbk, euc-kr or utf-16le")
}

/// The encoding that a setting names, if it names one.
pub fn encoding_of_setting(name: Option<&str>) -> Result<Option<&'static Encoding>> {
    name.map(|name| encoding_named(name).map_err(|cause| anyhow!("`{name}` is {cause}"))).transpose()
}

/// Opens a plain file, or a stream that the shell hands over, such as `/dev/stdin` or `<(command)`.
pub fn open(path: &Path) -> io::Result<File> {
    if !is_stream(path) {
        ensure_plain(&fs::metadata(path)?)?;
    }
    File::open(path)
}

fn is_stream(path: &Path) -> bool {
    ["/dev/stdin", "/dev/null", "/dev/fd", "/proc/self/fd"].iter().any(|stream| path.starts_with(stream))
}

/// Opening a named pipe would wait for its other end, perhaps for ever.
fn ensure_plain(about: &fs::Metadata) -> io::Result<()> {
    match about.is_file() {
        true => Ok(()),
        false if about.is_dir() => Err(io::Error::other("it is a folder, not a file")),
        false => Err(io::Error::other("it is not a plain file")),
    }
}

pub fn bytes_within(path: &Path, max_bytes: u64) -> Result<Result<Vec<u8>, Diagnostic>> {
    let attempt = || -> io::Result<Option<Vec<u8>>> {
        let file = open(path)?;
        let size = file.metadata()?.len();
        if size > max_bytes {
            return Ok(None);
        }
        // A pipe has no size to go by.
        let mut bytes = Vec::with_capacity(size as usize + 1);
        file.take(max_bytes + 1).read_to_end(&mut bytes)?;
        Ok((bytes.len() as u64 <= max_bytes).then_some(bytes))
    };
    Ok(match attempt().with_context(|| format!("cannot read {}", path.display()))? {
        Some(bytes) => Ok(bytes),
        None => {
            let message = format!("the file is larger than the limit of {} MiB", max_bytes >> 20);
            Err(Diagnostic::error("too-large", Source::new(path, String::new()).at(0..0), message))
        }
    })
}

pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    bytes_within(path, MAX_FILE_BYTES)?.map_err(|fault| anyhow!("cannot read {}: {}", path.display(), fault.message))
}

/// Up to this many bytes from the start of a file.
pub fn head(path: &Path, length: usize) -> Result<Vec<u8>> {
    let mut head = Vec::with_capacity(length);
    let read = open(path).and_then(|file| file.take(length as u64).read_to_end(&mut head));
    read.map(|_| head).with_context(|| format!("cannot read {}", path.display()))
}

/// Turns bytes into text. A byte-order mark wins over `encoding`.
pub fn decode(path: &Path, bytes: Vec<u8>, encoding: &'static Encoding) -> Result<Arc<Source>, Diagnostic> {
    let (text, used, malformed) = encoding.decode(&bytes);
    let text = match text {
        // The bytes are the text already, and a large file is not worth a copy.
        Cow::Borrowed(text) if text.len() == bytes.len() => String::from_utf8(bytes).expect("just decoded"),
        text => text.into_owned(),
    };
    let source = Source::new(path, text);
    if !malformed {
        return Ok(source);
    }
    let start = source.text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
    let message = format!("these bytes are not {}", used.name());
    Err(Diagnostic::error("bad-encoding", source.at(start..start + 1), message)
        .help("save the file as UTF-8".to_owned()))
}

/// New text for the file at `path`, in `encoding`, or in that of the byte-order mark that the file has now.
pub fn encode_like(path: &Path, text: &str, encoding: &'static Encoding) -> Result<Vec<u8>> {
    let mut bytes = if path.exists() { head(path, 3)? } else { Vec::new() };
    let (encoding, mark) = Encoding::for_bom(&bytes).unwrap_or((encoding, 0));
    bytes.truncate(mark);
    // `encoding_rs` reads UTF-16 but does not write it.
    if encoding == UTF_16LE {
        bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes));
    } else if encoding == UTF_16BE {
        bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes));
    } else {
        let (encoded, _, has_lost) = encoding.encode(text);
        let (file, name) = (paths::shown(path), encoding.name());
        ensure!(!has_lost, "{} is in {name}, which lacks some of the new letters; convert it to UTF-8", file.display());
        bytes.extend_from_slice(&encoded);
    }
    Ok(bytes)
}

/// Every file under `folder` that `wanted` accepts, in sorted order. Hidden and git-ignored files are left out.
pub fn find(folder: &Path, wanted: impl Fn(&Path) -> bool) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for entry in ignore::WalkBuilder::new(folder).git_global(false).parents(false).build() {
        let entry = entry.with_context(|| format!("cannot search {}", folder.display()))?;
        // A broken link is kept, so that reading it says what is wrong.
        let is_file = entry.file_type().is_some_and(|kind| {
            kind.is_file() || kind.is_symlink() && fs::metadata(entry.path()).ok().is_none_or(|about| about.is_file())
        });
        if is_file && wanted(entry.path()) {
            found.push(entry.into_path());
        }
    }
    found.sort_unstable();
    Ok(found)
}

/// Replaces `path` with what `fill` writes, or leaves it untouched if anything fails.
pub fn write_atomically(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let attempt = || -> io::Result<()> {
        let old = replaceable(path)?;
        // Through a symbolic link, the file is replaced and the link stays.
        let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        let draft = tempfile::Builder::new().make_in(folder, |draft| File::create_new(draft))?;
        if let Some(old) = old {
            draft.as_file().set_permissions(old.permissions())?;
        }
        let mut out = BufWriter::new(draft.as_file());
        fill(&mut out)?;
        out.into_inner()?.sync_all()?;
        draft.persist(&path).map(drop).map_err(|failure| failure.error)
    };
    attempt().with_context(|| format!("cannot write {}", path.display()))
}

/// The file that is at `path`, if any. A rename would replace anything, so what must stay is refused here.
fn replaceable(path: &Path) -> io::Result<Option<fs::Metadata>> {
    match fs::metadata(path) {
        Ok(old) if old.is_file() && old.permissions().readonly() => Err(io::Error::other("it is read-only")),
        Ok(old) => ensure_plain(&old).map(|()| Some(old)),
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
        Err(_) if path.is_symlink() => Err(io::Error::other("it is a link to nothing")),
        Err(_) => Ok(None),
    }
}
