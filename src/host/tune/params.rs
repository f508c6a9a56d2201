//! The options to tune, in OpenBench's form: `NAME, int or float, start, min, max, c_end, r_end`.

use std::fmt;
use std::path::Path;

use anyhow::ensure;
use serde::{Deserialize, Serialize};

use crate::host::files::LineErrors;
use crate::run::Options;
use crate::text::file::{TextFile, before_comment, meaningful_lines};
use crate::text::{self, quote};

const LARGEST_FILE_MIB: u64 = 1;
/// Whole numbers up to this are exact, and no product of the schedule overflows.
const LARGEST_NUMBER: f64 = 1e15;
const SMALLEST_RATE: f64 = 1e-15;
const SIGNIFICANT_DIGITS: usize = 6;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Param {
    pub name: String,
    pub is_whole: bool,
    pub start: f64,
    pub min: f64,
    pub max: f64,
    /// How far the last step tries the value each way.
    pub c_end: f64,
    /// In the last step, each game that is won moves the value by this share of `c_end`.
    pub r_end: f64,
}

impl fmt::Display for Param {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { name, is_whole, start, min, max, c_end, r_end } = self;
        write!(f, "{name}, {}, {start}, {min}, {max}, {c_end}, {r_end}", if *is_whole { "int" } else { "float" })
    }
}

impl Param {
    pub(crate) fn parse(line: &str) -> Result<Self, String> {
        // A spreadsheet may put each field in quotes.
        let fields = text::trim(before_comment(line)).trim_end_matches(',').split(',');
        let fields: Vec<&str> = fields.map(|field| text::trim(text::trim(field).trim_matches('"'))).collect();
        let &[name, kind, start, min, max, c_end, r_end] = &fields[..] else {
            let form = "NAME, int or float, start, min, max, c_end, r_end";
            let found = fields.len();
            return Err(format!("a line needs 7 fields with commas between them, and this has {found}: {form}"));
        };
        let number = |field: &str, word: &str| {
            let number = text::plain(word).parse().ok().filter(|number: &f64| number.is_finite());
            number.ok_or_else(|| format!("{field} must be a number such as 0.5, not {}", quote(word)))
        };
        let param = Self {
            name: text::join(text::words(name), " "),
            is_whole: match &*text::plain(kind) {
                "int" => true,
                "float" => false,
                _ => return Err(format!("the type must be int or float, not {}; begin a heading with #", quote(kind))),
            },
            start: number("start", start)?,
            min: number("min", min)?,
            max: number("max", max)?,
            c_end: number("c_end", c_end)?,
            r_end: number("r_end", r_end)?,
        };
        param.flaw().map_or(Ok(param), |flaw| Err(flaw.into()))
    }

    fn flaw(&self) -> Option<&'static str> {
        let &Self { start, min, max, c_end, r_end, .. } = self;
        let flaws = [
            (self.name.is_empty() || self.name != text::one_line(&self.name), "the name must be that of an option"),
            (Options::is_rule(&self.name), "the rules cannot be tuned; --game and --move-limit set them"),
            ([min, max, c_end, r_end].iter().any(|it| it.abs() > LARGEST_NUMBER), "no number may be beyond 1e15"),
            (min > max, "min is above max"),
            (!(min..=max).contains(&start), "start must be from min to max"),
            (self.is_whole && (min.fract(), max.fract()) != (0.0, 0.0), "an int's min and max must be whole numbers"),
            (c_end < SMALLEST_RATE || r_end < SMALLEST_RATE, "c_end and r_end must be above 0"),
        ];
        flaws.into_iter().find_map(|(holds, flaw)| holds.then_some(flaw))
    }

    /// A value as it is reported.
    pub(crate) fn rounded(&self, value: f64) -> f64 {
        let short = format!("{:.*e}", SIGNIFICANT_DIGITS - 1, value).parse().unwrap_or(value);
        // Adding zero turns -0 into 0.
        if self.is_whole { value.round() + 0.0 } else { short.clamp(self.min, self.max) + 0.0 }
    }
}

pub(crate) fn read(path: &Path) -> anyhow::Result<Vec<Param>> {
    let (mut params, mut errors) = (Vec::<Param>::new(), LineErrors::default());
    let file = TextFile::read(path, LARGEST_FILE_MIB, before_comment)?;
    for (number, line) in meaningful_lines(&file.text).filter(|(_, line)| !line.trim_matches(',').is_empty()) {
        match Param::parse(line) {
            Ok(param) if params.iter().any(|other| other.name.eq_ignore_ascii_case(&param.name)) => {
                errors.add(path, number, &format!("{} is listed twice", quote(&param.name)))?
            }
            Ok(param) => params.push(param),
            Err(why) => errors.add(path, number, &why)?,
        }
    }
    errors.finish()?;
    let name = path.display();
    ensure!(!params.is_empty(), "{name} lists no option; write a line such as C, float, 1, 0, 5, 0.2, 0.002");
    Ok(params)
}
