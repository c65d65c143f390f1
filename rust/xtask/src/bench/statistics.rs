//! Summaries of measurements. Each returns NaN if there are no values.

pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut sorted: Vec<f64> = values.into_iter().collect();
    sorted.sort_by(f64::total_cmp);
    match sorted.len() {
        0 => f64::NAN,
        count => sorted[(count - 1) / 2].midpoint(sorted[count / 2]),
    }
}

pub fn geometric_mean(values: &[f64]) -> f64 {
    (values.iter().map(|value| value.ln()).sum::<f64>() / values.len() as f64).exp()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_median_ignores_order_and_outliers() {
        assert_eq!(median([90.0, 1.0, 2.0]), 2.0);
        assert_eq!(median([4.0, 90.0, 1.0, 2.0]), 3.0);
    }

    #[test]
    fn the_mean_is_geometric() {
        assert!((geometric_mean(&[2.0, 50.0]) - 10.0).abs() < 1e-9);
    }
}
