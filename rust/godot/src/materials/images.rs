//! Makes textures from pictures. Those that Godot has not imported are decoded on all cores.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use godot::classes::file_access::ModeFlags;
use godot::classes::image::{Format, Interpolation};
use godot::classes::{
    AnimatedTexture, CompressedTexture2D, FileAccess, Image, ImageTexture, ResourceLoader, Texture2D,
};
use godot::global::Error;
use godot::prelude::*;
use hammerite_map::files::{self, Files};
use hammerite_map::texture::{MISSING_SIZE, Picture, Raster};
use hammerite_map::{Budget, Cost, Message, limits};
use imagesize::ImageType;
use rayon::prelude::*;

pub use super::treatment::Treatment;
use crate::disk::{GameFiles, PROJECT};
use crate::engine::scheduler::Scheduler;

pub struct Job {
    pub picture: Picture,
    pub treatment: Treatment,
}

impl Job {
    /// Jobs with the same key have the same result.
    fn key(&self) -> Option<(String, Treatment)> {
        if let Picture::File(path) = &self.picture { Some((path.clone(), self.treatment)) } else { None }
    }
}

#[derive(Clone)]
pub struct Loaded {
    pub texture: Gd<Texture2D>,
    /// The texels that glow, such as a Quake texture's fullbrights.
    pub glow: Option<Gd<Texture2D>>,
}

/// An image, and that of its texels that glow if it has any.
struct Decoded(Gd<Image>, Option<Gd<Image>>);

// SAFETY: a worker makes both images and gives up its only references to them. An `Image` is plain memory, with an
// atomic reference count.
#[allow(unsafe_code)]
unsafe impl Send for Decoded {}

fn from_rgba([width, height]: [u32; 2], rgba: &[u8]) -> Option<Gd<Image>> {
    Image::create_from_data(width as i32, height as i32, false, Format::RGBA8, &rgba.into())
}

const UNREADABLE: &str = "is not a PNG, JPEG, WebP, TGA or BMP image that can be read";

/// An image's format and size, from its header. A format that Godot cannot decode is `None`.
fn identify(bytes: &[u8], path: &str) -> Result<(Option<ImageType>, [usize; 2]), String> {
    if let Some(size) = Raster::size_of(path, bytes) {
        return Ok((None, size?.map(|side| side as usize)));
    }
    // The contents decide, because many `.png` files are really JPEGs. Only a TGA, which has no signature, is known by
    // its extension.
    Ok(match (imagesize::image_type(bytes), files::extension(path).as_str(), bytes) {
        (Ok(ImageType::Tga) | Err(_), "tga", [_, _, _, _, _, _, _, _, _, _, _, _, a, b, c, d, ..]) => {
            (Some(ImageType::Tga), [[*a, *b], [*c, *d]].map(|side| u16::from_le_bytes(side).into()))
        }
        (Ok(format), ..) => {
            (Some(format), imagesize::blob_size(bytes).map(|s| [s.width, s.height]).map_err(|_| UNREADABLE)?)
        }
        _ => return Err(UNREADABLE.to_owned()),
    })
}

/// Charges `budget` for the image files that `jobs` would decode, by their headers. The search has already charged for
/// the paletted images.
pub async fn count_pixels(jobs: &[Job], budget: &mut Budget, scheduler: &Scheduler) -> Result<(), Message> {
    /// Nearly every image has its size within this many bytes.
    const HEADER_BYTES: u64 = 32 << 10;
    let mut seen = HashSet::new();
    let keys = jobs.iter().filter(|_| budget.is_limited()).filter_map(Job::key).filter(|key| seen.insert(key.clone()));
    let paths = keys.map(|(path, _)| path).filter(|path| !is_imported(path));
    let (paths, mut own_budget, cancelled): (Vec<String>, _, _) =
        (paths.collect(), budget.clone(), scheduler.cancelled.clone());
    if paths.is_empty() {
        return Ok(());
    }
    let count = move || {
        for path in paths.iter().take_while(|_| !cancelled.load(Ordering::Relaxed)) {
            let length = GameFiles.stamp(path).map_or(0, |stamp| stamp.size);
            let spent = own_budget.reach(Cost::FileBytes, length).and_then(|()| {
                let read = |length: u64| GameFiles.read_part(path, 0, length.min(limits::FILE_BYTES) as usize).ok();
                // An image that cannot be read gets its warning when it is decoded.
                let size = [HEADER_BYTES, length].into_iter().find_map(|length| identify(&read(length)?, path).ok());
                // An image that is too large for any map is skipped, and so costs nothing.
                let is_decoded = |size: &[usize; 2]| size.iter().all(|&side| side <= limits::IMAGE_SIDE as usize);
                let [width, height] = size.map(|(_, size)| size).filter(is_decoded).unwrap_or_default();
                own_budget.reach(Cost::ImageSide, width.max(height) as u64)?;
                own_budget.add(Cost::Pixels, width.saturating_mul(height))
            });
            spent.map_err(|text| Message::new(path, 0, text))?;
        }
        Ok::<_, Message>(own_budget)
    };
    *budget = scheduler.work(count).await?;
    Ok(())
}

fn read_file(path: &str, pixels: &AtomicU64) -> Result<Gd<Image>, String> {
    let bytes = GameFiles.read(path, limits::FILE_BYTES).map_err(|error| error.to_string())?;
    let (format, size) = identify(&bytes, path)?;
    if size.iter().any(|&side| side > limits::IMAGE_SIDE as usize) {
        return Err(format!("is {} by {}, and the limit is {} a side", size[0], size[1], limits::IMAGE_SIDE));
    }
    let count = (size[0] * size[1]) as u64;
    if pixels.fetch_add(count, Ordering::Relaxed) + count > limits::IMAGE_PIXELS {
        return Err(format!("is skipped: the map's images are over the limit of {} pixels", limits::IMAGE_PIXELS));
    }
    let Some(format) = format else {
        return Raster::decode(path, &bytes).and_then(|it| from_rgba(it.size, &it.rgba).ok_or(UNREADABLE.to_owned()));
    };
    let (mut image, bytes) = (Image::new_gd(), PackedByteArray::from(bytes));
    let outcome = match format {
        ImageType::Png => image.load_png_from_buffer(&bytes),
        ImageType::Jpeg => image.load_jpg_from_buffer(&bytes),
        ImageType::Webp => image.load_webp_from_buffer(&bytes),
        ImageType::Tga => image.load_tga_from_buffer(&bytes),
        ImageType::Bmp => image.load_bmp_from_buffer(&bytes),
        _ => Error::FAILED,
    };
    if outcome == Error::OK && !image.is_empty() { Ok(image) } else { Err(UNREADABLE.to_owned()) }
}

fn decode(job: &Job, pixels: &AtomicU64) -> Result<Option<Decoded>, Message> {
    let cut_out = job.treatment == Treatment::CutOut;
    let (image, glow) = match &job.picture {
        Picture::File(path) => (Some(read_file(path, pixels).map_err(|error| Message::new(path, 0, error))?), None),
        Picture::Indexed(indexed) => (
            from_rgba(indexed.size, &indexed.rgba(cut_out)),
            indexed.fullbright_rgba(cut_out).and_then(|rgba| from_rgba(indexed.size, &rgba)),
        ),
    };
    Ok(image.map(|image| finish(image, glow, job.treatment)))
}

fn finish(mut image: Gd<Image>, glow: Option<Gd<Image>>, treatment: Treatment) -> Decoded {
    let mut glow = treatment.apply(&mut image).or(glow);
    for image in glow.iter_mut().chain([&mut image]) {
        image.generate_mipmaps();
    }
    Decoded(image, glow)
}

fn upload(image: &Gd<Image>) -> Option<Gd<Texture2D>> {
    ImageTexture::create_from_image(image).map(Gd::upcast)
}

fn is_imported(path: &str) -> bool {
    path.starts_with(PROJECT) && ResourceLoader::singleton().exists(path)
}

fn imported(job: &Job) -> Option<Gd<Texture2D>> {
    let Picture::File(path) = &job.picture else { return None };
    if !is_imported(path) {
        return None;
    }
    ResourceLoader::singleton().load(path)?.try_cast().ok()
}

/// Reads the header of the imported file, because asking for the image would fetch it back from the graphics card.
fn lacks_mipmaps(texture: &Gd<Texture2D>) -> bool {
    const FLAGS_OFFSET: u64 = 16;
    const HAS_MIPMAPS: u32 = 1 << 23;
    let Ok(texture) = texture.clone().try_cast::<CompressedTexture2D>() else { return false };
    FileAccess::open(&texture.get_load_path(), ModeFlags::READ).is_some_and(|mut file| {
        file.seek(FLAGS_OFFSET);
        file.get_32() & HAS_MIPMAPS == 0
    })
}

/// What a worker makes an image from.
enum Input {
    Job(Job),
    Imported(ImportedImage, Treatment),
}

/// The image of an imported texture that has no mipmaps, or that needs a treatment.
struct ImportedImage(Gd<Image>);

// SAFETY: the worker only copies the image, and nothing writes to an imported texture's image.
#[allow(unsafe_code)]
unsafe impl Send for ImportedImage {}

impl Input {
    fn decode(self, pixels: &AtomicU64) -> Result<Option<Decoded>, Message> {
        match self {
            Self::Job(job) => decode(&job, pixels),
            Self::Imported(ImportedImage(image), treatment) => {
                let mut image = image.duplicate_resource();
                let is_plain = !image.is_compressed() || image.decompress() == Error::OK;
                Ok(is_plain.then(|| finish(image, None, treatment)))
            }
        }
    }
}

/// Returns one result for each job. `pixels` counts the pixels that have been decoded so far.
///
/// Godot imports an image without mipmaps until its editor sees it drawn in 3D. So with `mipmaps`, a game adds any that
/// are missing. The editor keeps the imported texture, because it will import that again.
pub async fn load(
    jobs: Vec<Job>,
    mipmaps: bool,
    pixels: &Arc<AtomicU64>,
    scheduler: &Scheduler,
    mut warn: impl FnMut(Message),
) -> Vec<Option<Loaded>> {
    // This limits how many decoded images wait for their upload.
    const BATCH: usize = 32;
    let adds_mipmaps = mipmaps && !godot::init::is_editor_hint();
    let (mut loaded, mut jobs) = (Vec::new(), jobs.into_iter());
    // The index of each job's result, which several jobs may share.
    let (mut results, mut firsts) = (Vec::new(), HashMap::new());
    while jobs.len() > 0 {
        let mut batch = Vec::new();
        while batch.len() < BATCH
            && let Some(job) = jobs.next()
        {
            scheduler.yield_if_due().await;
            let first = job.key().map_or(loaded.len(), |key| *firsts.entry(key).or_insert(loaded.len()));
            results.push(first);
            if first < loaded.len() {
                continue;
            }
            // Godot's importer has seen to the edges of holes.
            let treatment = if job.treatment == Treatment::CutOut { Treatment::Plain } else { job.treatment };
            let texture = imported(&job);
            let input = match &texture {
                None => Some(Input::Job(job)),
                Some(texture) if treatment != Treatment::Plain || (adds_mipmaps && lacks_mipmaps(texture)) => {
                    texture.get_image().map(|image| Input::Imported(ImportedImage(image), treatment))
                }
                Some(_) => None,
            };
            batch.extend(input.map(|input| (loaded.len(), input)));
            loaded.push(texture.map(|texture| Loaded { texture, glow: None }));
        }
        let (pixels, cancelled) = (pixels.clone(), scheduler.cancelled.clone());
        let decode = move || {
            let wanted = batch.into_par_iter().filter(|_| !cancelled.load(Ordering::Relaxed));
            wanted.map(|(index, input)| (index, input.decode(&pixels))).collect::<Vec<_>>()
        };
        for (index, decoded) in scheduler.work(decode).await {
            scheduler.yield_if_due().await;
            match decoded {
                Ok(Some(Decoded(image, glow))) => {
                    loaded[index] =
                        upload(&image).map(|texture| Loaded { texture, glow: glow.as_ref().and_then(upload) });
                }
                Ok(None) => {}
                Err(message) => warn(message),
            }
        }
    }
    results.into_iter().map(|index| loaded[index].clone()).collect()
}

/// Returns the checkerboard that replaces a missing texture.
pub fn checker() -> Option<Gd<Texture2D>> {
    const SQUARE: u32 = 16;
    let texel = |index: u32| match (index % MISSING_SIZE / SQUARE + index / MISSING_SIZE / SQUARE) % 2 {
        0 => [176, 168, 180, 255],
        _ => [128, 112, 136, 255],
    };
    let rgba: Vec<u8> = (0..MISSING_SIZE * MISSING_SIZE).flat_map(texel).collect();
    let mut image = from_rgba([MISSING_SIZE; 2], &rgba)?;
    image.generate_mipmaps();
    upload(&image)
}

pub fn grey(level: u8) -> Option<Gd<Texture2D>> {
    upload(&from_rgba([1, 1], &[level, level, level, u8::MAX])?)
}

/// Returns a copy of the texture's image as RGBA8, in the size that `choose` gives for its own.
pub fn resized(texture: Gd<Texture2D>, choose: impl Fn(Vector2i) -> Vector2i) -> Option<Gd<Image>> {
    let still = texture.try_cast::<AnimatedTexture>().map_or_else(Some, |animated| animated.get_frame_texture(0))?;
    let mut image = still.get_image().filter(|image| !image.is_empty())?.duplicate_resource();
    if image.is_compressed() && image.decompress() != Error::OK {
        return None;
    }
    let size = choose(image.get_size());
    image.convert(Format::RGBA8);
    image.resize_ex(size.x, size.y).interpolation(Interpolation::TRILINEAR).done();
    image.clear_mipmaps();
    Some(image)
}
