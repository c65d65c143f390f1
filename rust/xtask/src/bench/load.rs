//! Times a load, from a file's path to a level in the physics world, and compares it with func_godot's.

use anyhow::{Context, Result, ensure};

use super::Bench;
use super::statistics::{geometric_mean, median};
use super::subject::Figure;
use super::table::{self, figure, verdict};
use crate::files;

/// Each map's folder, its name, and a point in map units from which a ray must hit the floor. No point is over water,
/// which func_godot makes solid.
const MAPS: [(&str, &str, [i32; 3]); 6] = [
    ("standard", "id_dm4", [384, -960, 40]),
    ("valve220", "lq_e0m1", [16, 640, 32]),
    ("valve220", "lq_e1m1", [720, 1360, 64]),
    ("valve220", "lq_e1m5", [-1216, -240, 64]),
    ("quake3", "unv_plat23", [-2256, 2296, 168]),
    ("quake3", "nexuiz_ons-reborn", [-3248, 3992, 3550]),
];

const MIN_MEAN_SPEED_UP: f64 = 20.0;
const MIN_FIRST_SPEED_UP: f64 = 12.0;
const MIN_SPEED_UP: f64 = 8.0;
const MEMORY_MAP: &str = "nexuiz_ons-reborn";
const MAX_MEMORY_SHARE: f64 = 0.5;

/// How far the two sides' floors may differ, in metres. A larger difference means that they built different levels.
const FLOOR_TOLERANCE: f64 = 0.1;

struct Sample {
    seconds: f64,
    /// The peak memory is known only on Linux.
    peak_megabytes: Option<f64>,
    floor_height: f64,
    /// The name of each stage and the seconds that it took, in order.
    stages: Vec<(String, f64)>,
}

impl Sample {
    /// The labels are those of `bench/load/timing.gd`.
    fn new(figures: Vec<Figure>) -> Result<Sample> {
        let value = |label| figures.iter().find(|figure| figure.label == label).map(|figure| figure.value);
        let stage = |figure: &Figure| Some((figure.label.strip_prefix("stage ")?.to_owned(), figure.value));
        Ok(Sample {
            seconds: value("seconds").context("no time was reported")?,
            peak_megabytes: value("peak megabytes"),
            floor_height: value("floor height").context("no floor was reported")?,
            stages: figures.iter().filter_map(stage).collect(),
        })
    }
}

struct Measurement {
    map: &'static str,
    ours: Vec<Sample>,
    /// These samples include the time that GDScript takes to compile the stock entities.
    first: Vec<Sample>,
    /// This is empty if there is no peer to compare with.
    theirs: Vec<Sample>,
}

impl Measurement {
    fn speed_up(&self) -> f64 {
        seconds(&self.theirs) / seconds(&self.ours)
    }

    fn first_speed_up(&self) -> f64 {
        seconds(&self.theirs) / seconds(&self.first)
    }

    fn memory_share(&self) -> f64 {
        megabytes(&self.ours) / megabytes(&self.theirs)
    }
}

fn seconds(samples: &[Sample]) -> f64 {
    median(samples.iter().map(|sample| sample.seconds))
}

fn megabytes(samples: &[Sample]) -> f64 {
    median(samples.iter().filter_map(|sample| sample.peak_megabytes))
}

pub fn run(bench: &Bench) -> Result<bool> {
    let chosen = MAPS.into_iter().filter(|(_, map, _)| map.contains(bench.options.map.as_deref().unwrap_or("")));
    let measurements =
        chosen.map(|(folder, map, point)| measure(bench, folder, map, point)).collect::<Result<Vec<_>>>()?;
    ensure!(!measurements.is_empty(), "no map has that name; they are {}", MAPS.map(|(_, map, _)| map).join(", "));
    print_totals(&measurements);
    print_first_loads(&measurements);
    print_stages(&measurements);
    Ok(bench.func_godot.is_none() || print_verdicts(&measurements))
}

/// The sides take turns, so that a drift in the machine's speed reaches both.
fn measure(bench: &Bench, folder: &str, map: &'static str, point: [i32; 3]) -> Result<Measurement> {
    let corpus = bench.corpus.as_ref().context("name the maps' folder with --corpus or HAMMERITE_CORPUS")?;
    eprintln!("Measuring {map}");
    let path = corpus.join(format!("maps/{folder}/{map}.map"));
    let mut arguments = vec![files::with_slashes(&path)];
    arguments.extend(point.map(|coordinate| coordinate.to_string()));
    let mut measurement = Measurement { map, ours: Vec::new(), first: Vec::new(), theirs: Vec::new() };
    for run in 0..=bench.options.runs {
        let ours = Sample::new(bench.hammerite.sample("load/hammerite.gd", &arguments)?)?;
        let first = Sample::new(bench.hammerite.sample("load/hammerite_first.gd", &arguments)?)?;
        let peer = bench.func_godot.as_ref();
        let theirs = peer.map(|peer| Sample::new(peer.sample("load/func_godot.gd", &arguments)?)).transpose()?;
        if let Some(theirs) = &theirs {
            let (ours, theirs) = (ours.floor_height, theirs.floor_height);
            ensure!(
                (ours - theirs).abs() <= FLOOR_TOLERANCE,
                "{map}: our floor is at {ours} m, func_godot's at {theirs} m"
            );
        }
        // The first run only warms the file cache, and lets func_godot save its materials.
        if run > 0 {
            measurement.ours.push(ours);
            measurement.first.push(first);
            measurement.theirs.extend(theirs);
        }
    }
    Ok(measurement)
}

fn print_totals(measurements: &[Measurement]) {
    let header =
        ["Map", "Hammerite, ms", "func_godot, ms", "Times as fast", "Hammerite, MB", "func_godot, MB", "Share"];
    let row = |measurement: &Measurement| {
        vec![
            measurement.map.to_owned(),
            figure(seconds(&measurement.ours) * 1e3, 0),
            figure(seconds(&measurement.theirs) * 1e3, 0),
            figure(measurement.speed_up(), 1),
            figure(megabytes(&measurement.ours), 0),
            figure(megabytes(&measurement.theirs), 0),
            figure(measurement.memory_share(), 2),
        ]
    };
    let rows: Vec<_> = measurements.iter().map(row).collect();
    table::print("From a path to a level in Godot Physics: time and peak memory", &header, &rows);
}

fn print_first_loads(measurements: &[Measurement]) {
    let row =
        |it: &Measurement| vec![it.map.to_owned(), figure(seconds(&it.first) * 1e3, 0), figure(it.first_speed_up(), 1)];
    let mean = geometric_mean(&measurements.iter().map(Measurement::first_speed_up).collect::<Vec<_>>());
    let last = vec!["Geometric mean".to_owned(), String::new(), figure(mean, 1)];
    let rows: Vec<_> = measurements.iter().map(row).chain([last]).collect();
    table::print(
        "The first load, which compiles the stock entities",
        &["Map", "Hammerite, ms", "Times as fast"],
        &rows,
    );
}

fn print_stages(measurements: &[Measurement]) {
    let mut header = vec!["Map"];
    for (stage, _) in measurements.iter().flat_map(|measurement| &measurement.ours).flat_map(|sample| &sample.stages) {
        if !header.contains(&stage.as_str()) {
            header.push(stage);
        }
    }
    let row = |measurement: &Measurement| {
        let cell = |stage: &&str| {
            let times = measurement.ours.iter().flat_map(|sample| &sample.stages).filter(|(name, _)| name == stage);
            figure(median(times.map(|(_, seconds)| seconds * 1e3)), 1)
        };
        [measurement.map.to_owned()].into_iter().chain(header[1..].iter().map(cell)).collect()
    };
    table::print("Hammerite's time by stage, ms", &header, &measurements.iter().map(row).collect::<Vec<_>>());
}

fn print_verdicts(measurements: &[Measurement]) -> bool {
    let speed_ups: Vec<_> = measurements.iter().map(Measurement::speed_up).collect();
    let (mean, least) = (geometric_mean(&speed_ups), speed_ups.iter().copied().fold(f64::INFINITY, f64::min));
    let maps = format!("{} of {} maps", measurements.len(), MAPS.len());
    let first = geometric_mean(&measurements.iter().map(Measurement::first_speed_up).collect::<Vec<_>>());
    let mut verdicts = vec![
        (
            format!("Geometric mean at least {MIN_MEAN_SPEED_UP} times as fast ({maps})"),
            mean,
            mean >= MIN_MEAN_SPEED_UP,
        ),
        (
            format!("At least {MIN_FIRST_SPEED_UP} times as fast in a first load ({maps})"),
            first,
            first >= MIN_FIRST_SPEED_UP,
        ),
        (format!("No map under {MIN_SPEED_UP} times as fast ({maps})"), least, least >= MIN_SPEED_UP),
    ];
    let share = measurements.iter().find(|measurement| measurement.map == MEMORY_MAP).map(Measurement::memory_share);
    if let Some(share) = share.filter(|share| !share.is_nan()) {
        let target = format!("Peak memory on {MEMORY_MAP} at most {MAX_MEMORY_SHARE:.2} of func_godot's");
        verdicts.push((target, share, share <= MAX_MEMORY_SHARE));
    }
    let rows: Vec<_> = verdicts
        .iter()
        .map(|(target, value, met)| vec![target.clone(), figure(*value, 2), verdict(*met).to_owned()])
        .collect();
    table::print("Targets", &["Target", "Measured", "Verdict"], &rows);
    verdicts.iter().all(|(_, _, met)| *met)
}
