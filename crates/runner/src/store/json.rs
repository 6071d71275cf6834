//! Our JSON files, and their format versions.

use std::path::Path;

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::Value;

use crate::error::{Error, Result};

/// A JSON file's bytes.
pub(crate) fn json(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = serde_json::to_vec_pretty(value).expect("results have text keys only");
    bytes.push(b'\n');
    bytes
}

/// Reads the `bytes` of a JSON file of ours, a `what`, unless its `format_version` is past `newest`. An older one is first
/// given to `migrate`.
pub(crate) fn read_versioned<T: DeserializeOwned>(
    path: &Path,
    bytes: &[u8],
    what: &str,
    newest: u32,
    migrate: fn(&mut Value),
) -> Result<T> {
    #[derive(Deserialize)]
    struct Header {
        format_version: std::num::NonZeroU64,
    }
    let text = market::decode_text(bytes);
    let damaged = |error: serde_json::Error| {
        let help = format!("use a {what} as `bpcast run` wrote it, or run the experiment again");
        Error::input(path.display(), format!("this is not a bpcast {what}, or it is damaged: {error}"), help)
    };
    let Header { format_version } = serde_json::from_str(&text).map_err(damaged)?;
    if format_version.get() > u64::from(newest) {
        let cause = format!(
            "the {what} has format version {format_version}, and this bpcast reads versions 1 to {newest}"
        );
        return Err(Error::input(path.display(), cause, "install a newer bpcast"));
    }
    if format_version.get() == u64::from(newest) {
        return serde_json::from_str(&text).map_err(damaged);
    }
    let mut older: Value = serde_json::from_str(&text).map_err(damaged)?;
    migrate(&mut older);
    serde_json::from_value(older).map_err(damaged)
}
