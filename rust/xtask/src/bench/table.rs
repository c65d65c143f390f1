//! Figures as Markdown.

/// The first column is text, and the others figures.
pub fn print(title: &str, header: &[&str], rows: &[Vec<String>]) {
    println!("\n### {title}\n\n| {} |\n| --- |{}", header.join(" | "), " ---: |".repeat(header.len() - 1));
    for row in rows {
        println!("| {} |", row.join(" | "));
    }
}

pub fn figure(value: f64, decimals: usize) -> String {
    if value.is_nan() { "-".to_owned() } else { format!("{value:.decimals$}") }
}

/// Formats a value with three significant digits, or with more if it is 1000 or over.
pub fn three_digits(value: f64) -> String {
    let decimals = if value == 0.0 { 0.0 } else { 2.0 - value.abs().log10().floor() };
    figure(value, decimals.max(0.0) as usize)
}

pub fn verdict(met: bool) -> &'static str {
    if met { "met" } else { "MISSED" }
}
