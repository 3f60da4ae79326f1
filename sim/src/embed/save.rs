//! A match as text. Its checksum catches accidents, and the audit a state that the engine could not go on from.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use twox_hash::XxHash64;

use super::audit::Audit;
use super::game::Subject;
use super::limits::SAVE_BYTES;
use super::{Error, Game, Match, SaveError, Setup, Status};
use crate::state::State;

/// It must go up whenever [`State`] or the numbering of compiled ids changes.
const FORMAT: u64 = 1;

/// What every format of save begins with.
#[derive(Deserialize)]
struct Label {
    tiltyard_save: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Save<'a> {
    tiltyard_save: u64,
    checksum: String,
    body: Body<'a>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Body<'a> {
    content: String,
    subject: Subject,
    setup: Setup,
    horizon: u64,
    fault: Option<String>,
    state: Cow<'a, State>,
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("every key is a string")
}

/// The same on every platform.
pub(super) fn digest(text: &str) -> String {
    format!("{:016x}", XxHash64::oneshot(0, text.as_bytes()))
}

impl Match {
    /// The whole match as one line of text, for [`Game::restore`]. Events that have not been taken are left out.
    pub fn save(&self) -> String {
        let body = Body {
            content: self.game().fingerprint().to_owned(),
            subject: self.subject.clone(),
            setup: self.setup.clone(),
            horizon: self.horizon,
            fault: if let Status::Fault { message } = &self.status { Some(message.clone()) } else { None },
            state: Cow::Borrowed(&self.world().state),
        };
        json(&Save { tiltyard_save: FORMAT, checksum: digest(&json(&body)), body })
    }
}

impl Game {
    /// The match that [`Match::save`] wrote. It goes on exactly as that one would have.
    ///
    /// # Errors
    /// [`Error::BadSave`] if the text is of another format or other content, or has been damaged or edited.
    pub fn restore(&self, save: &str) -> Result<Match, Error> {
        let Body { content, subject, setup, horizon, fault, state } = read(save.trim_start_matches('\u{FEFF}'))?;
        if content != self.fingerprint() {
            return Err(SaveError::OtherContent.into());
        }
        let mut restored = Match::unstarted(self, subject, setup)?;
        let audit = Audit::new(self.pack(), restored.world().encounter, &state);
        let is_over = fault.is_some() || state.outcome.is_some();
        if !(audit.can_be_shown() && (is_over || audit.can_go_on(horizon))) {
            return Err(SaveError::Damaged.into());
        }
        restored.horizon = horizon;
        restored.with_battle(|battle| battle.restore(&state));
        match fault {
            Some(message) => restored.status = Status::Fault { message },
            None => _ = restored.settle(),
        }
        Ok(restored)
    }
}

fn read(text: &str) -> Result<Body<'static>, SaveError> {
    if text.len() > SAVE_BYTES {
        return Err(SaveError::TooLarge);
    }
    if !text.contains("\"tiltyard_save\"") {
        return Err(SaveError::NotASave);
    }
    let Label { tiltyard_save: format } = serde_json::from_str(text).map_err(|_| SaveError::Damaged)?;
    if format != FORMAT {
        return Err(SaveError::OtherFormat(format));
    }
    let Save { checksum, body, .. } = serde_json::from_str(text).map_err(|_| SaveError::Damaged)?;
    // Written afresh, it has the same checksum whatever became of the text's white space.
    (checksum == digest(&json(&body))).then_some(body).ok_or(SaveError::Damaged)
}
