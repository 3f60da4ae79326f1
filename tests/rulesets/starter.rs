//! A starter pack as `init` writes it, with one more file of content.

use serde_json::Value;
use tiltyard_sim::Pack;
use tiltyard_sim::load::json::{Dialect, parse};

use crate::support::Folder;

pub struct Starter(Folder);

impl Starter {
    pub fn new(rules: &str) -> Self {
        let folder = Folder::with(&[]);
        folder.run(&["init", "--rules", rules]).expect(0);
        Self(folder)
    }

    /// Replaces what was added before.
    pub fn add(&self, content: &Value) -> &Self {
        self.0.write("content/added.json", format!("{content:#}"));
        self
    }

    pub fn manifest(&self) -> Value {
        parse(&self.0.read("tiltyard.json"), Dialect::Comments).0.unwrap()
    }

    pub fn json(&self, args: &[impl AsRef<str>]) -> Result<Value, String> {
        let output = self.0.run(&Vec::from_iter(args.iter().map(AsRef::as_ref).chain(["--format", "json"])));
        if output.status == 0 { Ok(output.json()) } else { Err(output.transcript()) }
    }

    /// The exact odds of the added unit `attacker` on the added unit `defender`.
    pub fn odds(&self, options: Vec<String>) -> Result<Value, String> {
        let odds = self.json(&[["odds", "attacker", "defender"].map(String::from).to_vec(), options].concat())?;
        if odds["exact"] == true { Ok(odds) } else { Err("the odds were sampled".to_owned()) }
    }

    pub fn pack(&self) -> Pack {
        let content = std::fs::read_dir(self.0.path().join("content")).unwrap();
        let names = content.map(|entry| format!("content/{}", entry.unwrap().file_name().display()));
        let texts = Vec::from_iter(names.chain(["tiltyard.json".to_owned()]).map(|name| (self.0.read(&name), name)));
        let files = Vec::from_iter(texts.iter().map(|(text, name)| (name.as_str(), text.as_str())));
        tiltyard_sim::load::load(&files).unwrap_or_else(|errors| panic!("{errors}")).1
    }
}
