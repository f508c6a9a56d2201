//! How two versions of some settings differ, in words.

use serde::Serialize;
use serde_json::Value;

use crate::text::excerpt;

const QUOTED_VALUE_CHARS: usize = 80;
/// How much of what two long values share is shown before the place where they part.
const CONTEXT_CHARS: usize = 30;

/// Both values, cut so that the place where they part is shown.
fn contrasted(values: [String; 2]) -> [String; 2] {
    let shared = values[0].chars().zip(values[1].chars()).take_while(|(a, b)| a == b).count();
    let are_short = values.iter().all(|value| value.chars().count() <= QUOTED_VALUE_CHARS);
    let skipped = if are_short { 0 } else { shared.saturating_sub(CONTEXT_CHARS) };
    values.map(|value| {
        let rest: String = value.chars().skip(skipped).collect();
        format!("{}{}", if skipped > 0 { "..." } else { "" }, excerpt(&rest, QUOTED_VALUE_CHARS))
    })
}

pub(crate) fn first_difference<T: Serialize>(versions: [T; 2]) -> Option<String> {
    let [old, new] = versions.map(|version| serde_json::to_value(version).unwrap_or_default());
    let key = [&old, &new]
        .into_iter()
        .filter_map(Value::as_object)
        .flat_map(|all| all.keys())
        .find(|&key| old[key] != new[key])?;
    let shown = |value: &Value| if value.is_null() { "not set".into() } else { value.to_string() };
    let [was, is] = contrasted([shown(&old[key]), shown(&new[key])]);
    Some(format!("{key} was {was}, and is now {is}"))
}
