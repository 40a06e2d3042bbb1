//! The signs by which a line is known for the cells of an RLE, or for an apgcode.

/// Whether `line` is the start of the cells of an RLE file that has no header.
pub(super) fn is_rle_body(line: &str) -> bool {
    let cells = line.split('!').next().unwrap_or_default();
    let has = |chars: &str| cells.contains(|c| chars.contains(c));
    let is_marked = has("$") || line.contains('!') && !has(" ") && !(has("BO") && has("bo"));
    let is_counted = has("0123456789") && has("bo") && !has(" ");
    (is_marked || is_counted || has("b") && has("o") && cells.len() > 8 && !has(" "))
        && has("boABO.")
        && cells.chars().all(|c| c.is_ascii_digit() || "boxyABOXY.$ \t".contains(c))
}

/// The prefixes of codes that name a class of objects, and do not hold cells.
const WITHOUT_CELLS: [&str; 3] = ["yl", "ov_", "zz_"];

/// The kind, its number and the rest of a code in lower case.
pub(super) fn apgcode_parts(code: &str) -> Option<(&str, &str, &str)> {
    let (prefix, rest) = code.split_once('_')?;
    let (kind, number) = prefix.split_at_checked(2)?;
    let is_number = !number.is_empty() && number.bytes().all(|byte| byte.is_ascii_digit());
    (["xs", "xp", "xq"].contains(&kind) && is_number).then_some((kind, number, rest))
}

pub(super) fn is_apgcode(line: &str) -> bool {
    let code = line.to_ascii_lowercase();
    let is_word = code.contains('_') && code.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    apgcode_parts(&code).is_some() || is_word && WITHOUT_CELLS.iter().any(|prefix| code.starts_with(prefix))
}
