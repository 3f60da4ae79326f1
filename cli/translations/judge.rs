//! The checks on one language's lines.

use std::ops::Range;
use std::sync::OnceLock;

use rayon::prelude::*;
use unicode_width::UnicodeWidthChar;

use super::coverage::Counts;
use super::formats::{Entry, State};
use super::lines::shown;
use super::near::Orphans;
use super::pairing::{Pairing, Slot, Status};
use super::plural::{self, Reach};
use super::syntax::{Model, Slip, listed};
use crate::diagnostics::{Diagnostic, Severity};

/// How many lines one thread takes at a time.
const BATCH: usize = 2048;

/// `gaps` is the severity of missing and empty lines.
pub fn judge(pairing: &Pairing, gaps: Severity) -> (Counts, Vec<Diagnostic>) {
    let judge = Judge { pairing, gaps, orphans: OnceLock::new() };
    let batches = pairing.slots.par_chunks(BATCH).map(|slots| {
        let (mut counts, mut faults) = (Counts::default(), Vec::new());
        for slot in slots {
            let status = pairing.status(slot);
            counts.add_slot(pairing, slot, status);
            if pairing.is_open(slot, status) {
                faults.extend(judge.gap(slot, status));
            }
            if let (Some(entry), Status::Stale | Status::Done) = (slot.entry, status) {
                judge.translation(slot, entry, &mut faults);
            }
        }
        (counts, faults)
    });
    let mut counts =
        Counts { unused: pairing.orphans.len(), duplicate_keys: pairing.duplicate_keys, ..Counts::default() };
    let mut faults = pairing.faults.clone();
    for (more, found) in batches.collect::<Vec<_>>() {
        counts += more;
        faults.extend(found);
    }
    faults.extend(judge.unused().chain(judge.missing_forms()));
    (counts, faults)
}

/// The errors of placeholders and markup in one form of a slot's translation, such as "lacks `%s`".
pub fn breakages(pairing: &Pairing, slot: &Slot, status: Status, form: usize) -> Vec<String> {
    let mut complaints = Vec::new();
    if let (Some(entry), Status::Stale | Status::Done) = (slot.entry, status) {
        let wanted = entry.texts().nth(form).map(|(_, span)| span);
        let judge = Judge { pairing, gaps: Severity::Error, orphans: OnceLock::new() };
        judge.slips(slot, entry, |span, slips| {
            let breaks = |slip: &Slip| slip.severity == Severity::Error && slip.code.starts_with("bad-");
            if wanted == Some(span) {
                complaints.extend(slips.into_iter().filter(breaks).map(|slip| slip.complaint));
            }
        });
    }
    complaints
}

struct Judge<'a> {
    pairing: &'a Pairing<'a>,
    gaps: Severity,
    orphans: OnceLock<Orphans<'a>>,
}

impl Judge<'_> {
    fn gap(&self, slot: &Slot, status: Status) -> Option<Diagnostic> {
        let Pairing { language, table, .. } = self.pairing;
        let key = || shown(&slot.key);
        let gap = |code, at, message| {
            let near = self.orphans.get_or_init(|| Orphans::of(self.pairing)).nearest(&slot.key);
            Diagnostic { severity: self.gaps, ..Diagnostic::error(code, at, message) }
                .help(near.map(|near| near.help()))
        };
        let Some(entry) = slot.entry else {
            let message = || format!("{language} lacks {}", key());
            return slot.is_in_source.then(|| gap("missing-line", slot.line.at.clone(), message()));
        };
        let at = || table.at(&entry.text_span);
        match status {
            Status::Empty => Some(gap("empty-line", at(), format!("{} is empty in {language}", key()))),
            Status::Fuzzy => {
                let message = format!("{} is marked fuzzy in {language}, so players do not see it", key());
                Some(Diagnostic::warning("fuzzy-line", at(), message))
            }
            Status::Stale => {
                let message = format!("the source of {} has changed since it was translated into {language}", key());
                Some(Diagnostic::warning("stale-line", at(), message).related(slot.line.at.clone(), "the source now"))
            }
            // A broken row has its own fault, and copies are only counted.
            Status::Missing | Status::Copied | Status::Done => None,
        }
    }

    fn translation(&self, slot: &Slot, entry: &Entry, faults: &mut Vec<Diagnostic>) {
        let Pairing { language, table, .. } = self.pairing;
        self.slips(slot, entry, |span, slips| {
            faults.extend(slips.into_iter().map(|Slip { code, severity, complaint }| {
                let message = format!("{} in {language} {complaint}", shown(&slot.key));
                Diagnostic { severity, ..Diagnostic::error(code, table.at(span), message) }
                    .related(slot.line.at.clone(), "the source")
            }));
        });
    }

    /// Reports what is wrong with each of an entry's texts, and where that text is.
    fn slips(&self, slot: &Slot, entry: &Entry, mut report: impl FnMut(&Range<usize>, Vec<Slip>)) {
        let Pairing { lines, gettext_forms, categories, .. } = self.pairing;
        let line = slot.line;
        if entry.text.trim().is_empty() && !line.text.trim().is_empty() {
            // Some languages have no word for "the" or "of", so this may be meant.
            report(&entry.text_span, vec![Slip::warning("empty-line", "holds nothing but spaces".to_owned())]);
        }
        let model = Model { text: &line.text, flag: line.flag, categories: categories.as_ref(), ..Model::default() };
        let is_comparable = line.has_text && !line.text.is_empty();
        if let Some(plural) = &line.plural {
            report(&entry.text_span, self.gettext_forms(entry).into_iter().collect());
            for (index, (text, span)) in
                entry.texts().enumerate().filter(|(_, (text, _))| is_comparable && !text.is_empty())
            {
                let reach = gettext_forms.get(index).map_or(Reach::Singular, |form| form.reach);
                report(span, self.form(model, plural, text, reach));
            }
        } else if let Some((family, _)) = slot.form.filter(|_| is_comparable) {
            let reach = self.pairing.reach(slot);
            let (one, other) = (&lines.by_key[family.one].text, &lines.by_key[family.other].text);
            let singular = if reach == Reach::Plural { one } else { &line.text };
            let slips = self.form(Model { text: singular, ..model }, other, &entry.text, reach);
            // The source's own `_few` or `_zero` may differ from its `_other`.
            if !slips.is_empty() && (reach != Reach::Plural || !lines.rules.compare(model, &entry.text).is_empty()) {
                report(&entry.text_span, slips);
            }
        } else if is_comparable {
            // The forms of older i18next do not say which counts they are for.
            let sibling = if slot.is_in_source { lines.older_plural(&slot.key) } else { Some(&*line.text) };
            let mut slips =
                lines.rules.compare(Model { sibling, may_omit_number: sibling.is_some(), ..model }, &entry.text);
            slips.extend(edges(&line.text, &entry.text));
            report(&entry.text_span, slips);
        }
    }

    /// One plural form, against the source's singular in `model` and its `plural`.
    fn form(&self, model: Model, plural: &str, text: &str, reach: Reach) -> Vec<Slip> {
        let rules = &self.pairing.lines.rules;
        let as_plural = Model { text: plural, sibling: Some(model.text), ..model };
        let strict = rules.compare(as_plural, text);
        if strict.is_empty() || reach == Reach::Plural {
            return strict
                .into_iter()
                .chain(edges(plural, text).filter(|_| edges(model.text, text).is_some()))
                .collect();
        }
        let slips = rules.compare(Model { sibling: Some(plural), may_omit_number: true, ..model }, text);
        if !slips.is_empty() && !rules.compare(Model { may_omit_number: true, ..as_plural }, text).is_empty() {
            return slips;
        }
        let lacks_number = reach == Reach::OneAndMore && strict.iter().any(|slip| slip.code == "bad-placeholder");
        let complaint = || "leaves out its number, though this form is also for counts such as 101".to_owned();
        lacks_number.then(|| Slip::warning("plural-forms", complaint())).into_iter().collect()
    }

    fn gettext_forms(&self, entry: &Entry) -> Option<Slip> {
        let forms = &self.pairing.gettext_forms;
        let texts: Vec<_> = entry.texts().map(|(text, _)| text).collect();
        let is_lacking =
            |&index: &usize| texts.get(index).is_none_or(|text| text.is_empty()) && !forms[index].examples.is_empty();
        let lacking = listed((0..forms.len()).filter(is_lacking).map(|index| format!("msgstr[{index}]")));
        if !lacking.is_empty() {
            return Some(Slip {
                severity: self.gaps,
                ..Slip::error("plural-forms", format!("lacks the plural forms {lacking}"))
            });
        }
        let complaint = || format!("has {} plural forms, but `nplurals` is {}", texts.len(), forms.len());
        (!forms.is_empty() && texts.len() != forms.len()).then(|| Slip::warning("plural-forms", complaint()))
    }

    /// Obsolete entries are kept on purpose, so they are only counted.
    fn unused(&self) -> impl Iterator<Item = Diagnostic> {
        let Pairing { language, table, orphans, .. } = self.pairing;
        orphans.iter().filter(|entry| entry.state != State::Obsolete).map(move |entry| {
            let message = format!("{language} has {}, which the source does not", shown(&entry.key));
            Diagnostic::warning("unused-line", table.at(&entry.key_span), message)
        })
    }

    /// One fault for each family that lacks forms which only this language needs.
    fn missing_forms(&self) -> Vec<Diagnostic> {
        let Pairing { language, table, slots, .. } = self.pairing;
        let own = &slots[slots.partition_point(|slot| slot.is_in_source)..];
        let families =
            own.chunk_by(|a, b| a.form.map(|(family, _)| family.other) == b.form.map(|(family, _)| family.other));
        let fault = |own: &[Slot]| {
            let (family, _) = own[0].form?;
            // A family with no form at all is plainly missing.
            let present =
                family.forms.iter().map(|&(_, index)| &slots[index]).chain(own).find_map(|slot| slot.entry)?;
            let lacking: Vec<_> = own.iter().filter(|slot| slot.entry.is_none()).collect();
            let names = listed(lacking.iter().filter_map(|slot| Some(plural::name(slot.form?.1))));
            let keys = lacking
                .iter()
                .filter_map(|slot| Some(format!("`{}` for {}", slot.key, self.pairing.form(slot)?.counts())));
            let message = format!("{} in {language} lacks the plural forms {names}", shown(family.name()));
            let fault = Diagnostic {
                severity: self.gaps,
                ..Diagnostic::error("plural-forms", table.at(&present.key_span), message)
            };
            (!lacking.is_empty()).then(|| fault.help(format!("add {}", keys.collect::<Vec<_>>().join(" and "))))
        };
        families.filter_map(fault).collect()
    }
}

/// Games join lines end to end, so the spaces and line breaks there matter.
fn edges(source: &str, text: &str) -> Option<Slip> {
    let ends = [
        ("starts", source.chars().next(), text.chars().next()),
        ("ends", source.chars().next_back(), text.chars().next_back()),
    ];
    let blank = |letter: Option<char>| match letter? {
        '\n' | '\r' => Some("a line break"),
        letter => letter.is_whitespace().then_some("a space"),
    };
    let (verb, wanted, found) =
        ends.into_iter().find(|&(verb, wanted, found)| match (blank(wanted), blank(found)) {
            // Chinese and Japanese have no spaces, and French puts one before some marks.
            (Some("a space"), None) => !text.chars().any(|letter| letter.width() == Some(2)),
            (None, Some("a space")) if verb == "starts" => !text.trim_start().starts_with([':', ';', '!', '?', '%']),
            (wanted, found) => wanted != found,
        })?;
    let complaint = match (blank(wanted), blank(found)) {
        _ if text.trim().is_empty() => return None,
        (_, Some(found)) => format!("{verb} with {found}, unlike the source"),
        (wanted, None) => format!("lacks the {} that the source {verb} with", wanted?.trim_start_matches("a ")),
    };
    Some(Slip::warning("edge-space", complaint))
}
