//! Who may do what. Every secret travels with its request and none in a cookie, so a page from another
//! site has nothing to borrow.

mod rate;
mod secret;

use std::{
    collections::HashSet,
    net::IpAddr,
    sync::{Arc, Mutex},
};

use axum::{
    extract::{Request, State},
    http::{HeaderMap, header},
    middleware::Next,
    response::Response,
};
use icu_normalizer::ComposingNormalizerBorrowed;
use serde::Serialize;

pub(crate) use self::rate::Rate;
use self::secret::is_same;
use crate::{Limits, listener::Ends, lock, reply::Refusal};

/// By default anyone may read, and nobody may change anything. Each but the password should be too
/// long to guess, and need no escaping in a URL.
#[derive(Clone, Default)]
pub struct Keys {
    pub organiser: Option<String>,
    /// For the members of the match, from their own addresses.
    pub seat: Option<String>,
    pub lock: Option<Lock>,
}

/// Reading needs one of the two.
#[derive(Clone)]
pub struct Lock {
    pub password: String,
    /// What the password is exchanged for, so that links need not have it in them.
    pub key: String,
}

/// Each may do all that those before it may.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Rank {
    Stranger,
    Guest,
    Player,
    Organiser,
}

/// What a route asks of its callers.
#[derive(Clone)]
pub(crate) struct Door {
    pub gate: Arc<Gate>,
    pub least: Rank,
    /// A game asks for parts in thousands of small ranges, which the pacer limits instead.
    pub is_counted: bool,
}

pub(crate) struct Gate {
    keys: Keys,
    seated: Mutex<HashSet<IpAddr>>,
    requests: Rate,
    guesses: Rate,
}

/// Tells the route the caller's [`Rank`].
pub(crate) async fn guard(
    State(Door { gate, least, is_counted }): State<Door>,
    mut request: Request,
    next: Next,
) -> Result<Response, Refusal> {
    let from = request.extensions().get::<Ends>().ok_or(Refusal::Busy)?.client;
    if is_counted {
        gate.requests.spend(from)?;
    }
    if !request.method().is_safe() && is_from_another_site(&request) {
        return Err(Refusal::OtherOrigin);
    }
    let rank = gate.rank(secret::shown_by(&request).as_deref(), from)?;
    match least {
        _ if rank >= least => {}
        Rank::Organiser => return Err(Refusal::NotTheOrganiser),
        Rank::Player => return Err(Refusal::NotAPlayer),
        _ => return Err(Refusal::Locked),
    }
    request.extensions_mut().insert(rank);
    Ok(next.run(request).await)
}

/// By a browser's own account, which no page can forge. Other clients say nothing of it.
fn is_from_another_site(request: &Request) -> bool {
    let headers: &HeaderMap = request.headers();
    let text = |name: &str| headers.get(name).map(|it| it.to_str().unwrap_or_default());
    let own = text(header::HOST.as_str()).or(request.uri().authority().map(|it| it.as_str()));
    let is_own = |origin: &str| {
        let host = origin.split_once("://").map(|(_, host)| host);
        host.zip(own).is_some_and(|(host, own)| host.eq_ignore_ascii_case(own))
    };
    text("sec-fetch-site").is_some_and(|site| !["same-origin", "none"].contains(&site))
        || text(header::ORIGIN.as_str()).is_some_and(|origin| !is_own(origin))
}

impl Gate {
    pub(crate) fn new(keys: Keys, limits: Limits) -> Self {
        Self {
            keys,
            seated: Mutex::default(),
            requests: Rate::new("requests", limits.requests_a_minute),
            guesses: Rate::new("wrong guesses", limits.wrong_passwords_a_minute),
        }
    }

    pub(crate) fn seat(&self, addresses: &HashSet<IpAddr>) {
        *lock(&self.seated) = addresses.iter().map(IpAddr::to_canonical).collect();
    }

    /// What is to be put in links, if reading needs a key.
    pub(crate) fn reading_key(&self) -> Option<&str> {
        self.keys.lock.as_ref().map(|lock| lock.key.as_str())
    }

    pub(crate) fn rank(&self, shown: Option<&str>, from: IpAddr) -> Result<Rank, Refusal> {
        let is = |key: Option<&str>| shown.zip(key).is_some_and(|(shown, key)| is_same(shown, key));
        if is(self.keys.organiser.as_deref()) {
            return Ok(Rank::Organiser);
        }
        if is(self.keys.seat.as_deref()) {
            let is_seated = lock(&self.seated).contains(&from);
            return Ok(if is_seated { Rank::Player } else { Rank::Guest });
        }
        match &self.keys.lock {
            Some(lock) if !is(Some(&lock.key)) => match shown {
                Some(guess) => self.weigh(guess, &lock.password, from),
                None => Ok(Rank::Stranger),
            },
            _ => Ok(Rank::Guest),
        }
    }

    /// An address that has no guesses left is refused the right one too, or it could go on guessing.
    fn weigh(&self, guess: &str, password: &str, from: IpAddr) -> Result<Rank, Refusal> {
        let composed = |text| ComposingNormalizerBorrowed::new_nfc().normalize(text);
        let is_right = is_same(&composed(guess), &composed(password));
        self.guesses.spend_if(!is_right, from)?;
        Ok(if is_right { Rank::Guest } else { Rank::Stranger })
    }
}
