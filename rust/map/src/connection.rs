use crate::{Message, format_numbers};

/// Connects an entity's output to an input of its targets.
#[derive(Clone, Debug, PartialEq)]
pub struct Connection {
    pub output: String,
    pub target: String,
    pub input: String,
    pub parameter: String,
    /// Seconds.
    pub delay: f64,
    /// How many times it may fire. -1 and 0 both mean no limit.
    pub times: i64,
    pub line: u32,
}

impl Default for Connection {
    fn default() -> Self {
        let empty = String::new;
        Self { output: empty(), target: empty(), input: empty(), parameter: empty(), delay: 0.0, times: -1, line: 0 }
    }
}

/// Newer versions of Hammer separate the fields with this character, so that a field can contain a comma.
const ESCAPE: char = '\x1b';
const KEY_PREFIX: &str = "out.";

impl Connection {
    /// Reads `target,input,parameter,delay,times`, of which the last three may be left off.
    pub(crate) fn parse(output: &str, value: &str, line: u32) -> Result<Self, String> {
        let separator = if value.contains(ESCAPE) { ESCAPE } else { ',' };
        let mut head = value.splitn(3, separator);
        let (Some(target), Some(input)) = (head.next(), head.next()) else {
            return Err(format!("{} is not \"target,input,parameter,delay,times\"", Message::quote(value)));
        };
        let tail: Vec<&str> = head.next().unwrap_or_default().rsplitn(3, separator).collect();
        let (parameter, delay, times) = match tail[..] {
            [times, delay, parameter] => (parameter, delay, times),
            [delay, parameter] => (parameter, delay, ""),
            _ => (tail.first().copied().unwrap_or_default(), "", ""),
        };
        let number = |text: &str, default: f64, what: &str| match text.trim() {
            "" => Ok(default),
            text => (text.parse().ok().filter(|n: &f64| n.is_finite()))
                .ok_or_else(|| format!("its {what} {} is not a number", Message::quote(text))),
        };
        Ok(Self {
            output: output.trim().to_owned(),
            target: target.trim().to_owned(),
            input: input.trim().to_owned(),
            parameter: parameter.to_owned(),
            delay: number(delay, 0.0, "delay")?,
            times: number(times, -1.0, "count")? as i64,
            line,
        })
    }

    /// Reads the parameter of Source's `AddOutput`, which is `output target:input:parameter:delay:times`.
    pub fn parse_added(text: &str) -> Result<Self, String> {
        let (output, value) = text.trim().split_once(' ').unwrap_or((text, ""));
        Self::parse(output, &value.replace(':', ","), 0)
    }

    /// The output that a `.map` key such as `out.opened.2` names.
    pub(crate) fn output_of_key(key: &str) -> Option<&str> {
        key.get(..KEY_PREFIX.len()).filter(|prefix| prefix.eq_ignore_ascii_case(KEY_PREFIX))?;
        Some(without_ordinal(&key[KEY_PREFIX.len()..]))
    }

    /// The `.map` key for the entity's `ordinal`th connection from this output, counted from 1.
    pub fn key(&self, ordinal: usize) -> String {
        if ordinal == 1 && without_ordinal(&self.output) == self.output {
            format!("{KEY_PREFIX}{}", self.output)
        } else {
            format!("{KEY_PREFIX}{}.{ordinal}", self.output)
        }
    }

    pub(crate) fn value(&self) -> String {
        // Only the parameter can contain the separator without being ambiguous.
        let [target, input] = [&self.target, &self.input].map(|name| name.replace(ESCAPE, " "));
        let needs_escape = target.contains(',') || input.contains(',') || self.parameter.contains(ESCAPE);
        let delay = format_numbers(&[if self.delay.is_finite() { self.delay } else { 0.0 }]);
        let fields = [target, input, self.parameter.clone(), delay, self.times.to_string()];
        fields.join(&if needs_escape { ESCAPE } else { ',' }.to_string())
    }
}

fn without_ordinal(name: &str) -> &str {
    match name.rsplit_once('.') {
        Some((output, ordinal)) if !ordinal.is_empty() && ordinal.bytes().all(|b| b.is_ascii_digit()) => output,
        _ => name,
    }
}
