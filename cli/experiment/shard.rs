//! One machine's share of the runs, and putting the shares together.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use siphasher::sip::SipHasher13;

use super::design::{Cell, Design, Tallies};
use super::limits::MAX_SHARDS;
use crate::files;
use crate::output::write_json;
use crate::pack::lookup;
use crate::runner::Detail;
use crate::tally::{Merge, Tally};

/// The version of the shard format.
const FORMAT: u32 = 1;

/// `I/N`.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Share {
    pub number: u64,
    pub count: u64,
}

impl FromStr for Share {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let numbers = text.split_once('/').and_then(|(i, n)| i.trim().parse().ok().zip(n.trim().parse().ok()));
        let (number, count) = numbers.context("expected I/N, as in 2/8")?;
        ensure!((1..=MAX_SHARDS).contains(&count), "there can be from 1 to {MAX_SHARDS} shards");
        ensure!((1..=count).contains(&number), "shards are numbered from 1 to {count}");
        Ok(Self { number, count })
    }
}

#[derive(Serialize, Deserialize)]
struct Envelope<'a> {
    tiltyard_shard: u32,
    /// Of the text of `body`, which is trusted once it matches.
    checksum: String,
    #[serde(borrow)]
    body: &'a RawValue,
}

/// What a shard is a share of.
#[derive(Serialize, Deserialize)]
pub struct Header {
    pub share: Share,
    pub version: String,
    /// The runner's [`Detail::NAME`].
    pub runner: String,
    pub options: String,
    /// A fingerprint of the game.
    pub content: String,
    pub design: Design,
    pub partial: bool,
}

#[derive(Serialize, Deserialize)]
struct Body<T> {
    header: Header,
    tallies: T,
}

/// Stored shards have these, so it must never change.
pub fn fingerprint(text: impl AsRef<[u8]>) -> String {
    format!("{:016x}", SipHasher13::new().hash(text.as_ref()))
}

pub fn write<D: Detail>(header: Header, tallies: &Tallies<D>, out: &mut impl Write) -> Result<()> {
    let body = serde_json::to_string(&Body { header, tallies: Vec::from_iter(tallies) })?;
    let body = RawValue::from_string(in_ascii(body))?;
    Ok(write_json(out, &Envelope { tiltyard_shard: FORMAT, checksum: fingerprint(body.get()), body: &body })?)
}

/// The `>` of Windows PowerShell garbles all other letters.
fn in_ascii(json: String) -> String {
    let escape = |unit: u16| if unit < 0x80 { char::from(unit as u8).to_string() } else { format!("\\u{unit:04x}") };
    if json.is_ascii() { json } else { json.encode_utf16().map(escape).collect() }
}

/// Undoes an editor's indenting. A parser would round the largest sums.
fn without_spacing(json: &str) -> Vec<u8> {
    let (mut is_quoted, mut is_escaped) = (false, false);
    let is_kept = |&byte: &u8| {
        is_quoted ^= byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        is_quoted || !byte.is_ascii_whitespace()
    };
    json.bytes().filter(is_kept).collect()
}

fn read<T: serde::de::DeserializeOwned>(path: &Path) -> Result<Body<T>> {
    let name = path.display();
    let source = files::read_needed(path)?;
    let envelope: Envelope = match serde_json::from_str(&source.text) {
        Ok(envelope) => envelope,
        Err(error) if error.is_eof() => bail!("{name} is cut short; run that shard again"),
        Err(error) => bail!("{name} is not what `--shard` writes: {error}"),
    };
    ensure!(envelope.tiltyard_shard == FORMAT, "{name} was written by another version of tiltyard");
    let Envelope { checksum, body, .. } = envelope;
    let is_whole = checksum == fingerprint(body.get()) || checksum == fingerprint(without_spacing(body.get()));
    ensure!(is_whole, "{name} has changed since `--shard` wrote it");
    serde_json::from_str(body.get()).with_context(|| format!("{name} was written by another command or version"))
}

/// The name of the runner that wrote a shard.
pub fn runner_of(path: &Path) -> Result<String> {
    Ok(read::<serde::de::IgnoredAny>(path)?.header.runner)
}

/// Sums up all the shards of one experiment, one file at a time.
pub fn merge<D: Detail>(paths: &[PathBuf]) -> Result<(Design, Tallies<D>)> {
    let (mut first, mut seen, mut merged) = (None::<Header>, BTreeMap::new(), Tallies::new());
    for path in paths {
        let Body::<Vec<(Cell, Tally<D>)>> { header, tallies } = read(path)?;
        let (name, Share { number, count }) = (path.display(), header.share);
        ensure!(!header.partial, "{name} was cut short by Ctrl-C; run shard {number}/{count} again");
        if let Some(difference) = first.as_ref().and_then(|first| first.difference(&header)) {
            bail!("{name} and {} do not belong together: they differ in {difference}", paths[0].display());
        }
        if let Some(earlier) = seen.insert(number, path) {
            bail!("shard {number}/{count} is repeated: {} and {name}", earlier.display());
        }
        merged.absorb(tallies.into_iter().collect());
        first.get_or_insert(header);
    }
    let Header { share: Share { count, .. }, design, .. } = first.context("there are no shards")?;
    let missing = (1..=count).filter(|number| !seen.contains_key(number)).map(|number| format!("{number}/{count}"));
    let missing = Vec::from_iter(missing);
    ensure!(
        missing.is_empty(),
        "shards are missing: {}",
        lookup::listed(&Vec::from_iter(missing.iter().map(String::as_str)))
    );
    Ok((design, merged))
}

impl Header {
    fn difference(&self, other: &Self) -> Option<&'static str> {
        let (one, two) = (&self.design, &other.design);
        let differences = [
            (self.version != other.version, "the version of tiltyard"),
            (self.content != other.content, "their content"),
            (self.share.count != other.share.count, "the number of shards"),
            (one.seed != two.seed, "--seed"),
            (one.ids != two.ids, "what they play"),
            (one.players != two.players, "--player"),
            (one.runs != two.runs, "--runs"),
            (one != two, "their variants"),
            ((&self.runner, &self.options) != (&other.runner, &other.options), "their options"),
        ];
        differences.into_iter().find_map(|(differs, what)| differs.then_some(what))
    }
}
