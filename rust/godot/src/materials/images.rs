//! Makes textures from pictures. Those that Godot has not imported are decoded on all cores.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use godot::classes::file_access::ModeFlags;
use godot::classes::image::Format;
use godot::classes::{CompressedTexture2D, FileAccess, Image, ImageTexture, ResourceLoader, Texture2D};
use godot::global::Error;
use godot::prelude::*;
use hammerite_map::files::{self, FileError, Files};
use hammerite_map::texture::{MISSING_SIZE, Picture};
use hammerite_map::{Budget, Cost, Message, limits};
use imagesize::ImageType;
use rayon::prelude::*;

use crate::disk::{GameFiles, PROJECT};
use crate::engine::scheduler::Scheduler;

pub struct Job {
    pub picture: Picture,
    pub cut_out: bool,
}

pub struct Loaded {
    pub texture: Gd<Texture2D>,
    /// A Quake texture's fullbright texels.
    pub glow: Option<Gd<Texture2D>>,
}

/// An image, and that of its fullbright texels if it has any.
struct Decoded(Gd<Image>, Option<Gd<Image>>);

// SAFETY: a worker makes both images and gives up its only references to them. An `Image` is plain memory, with an
// atomic reference count.
#[allow(unsafe_code)]
unsafe impl Send for Decoded {}

fn from_rgba([width, height]: [u32; 2], rgba: &[u8]) -> Option<Gd<Image>> {
    Image::create_from_data(width as i32, height as i32, false, Format::RGBA8, &rgba.into())
}

const UNREADABLE: &str = "is not a PNG, JPEG, WebP, TGA or BMP image that can be read";

/// An image's format and size, from its header.
fn identify(bytes: &[u8], path: &str) -> Result<(ImageType, [usize; 2]), String> {
    // The contents decide, because many `.png` files are really JPEGs. Only a TGA, which has no signature, is known by
    // its extension.
    Ok(match (imagesize::image_type(bytes), files::extension(path).as_str(), bytes) {
        (Ok(ImageType::Tga) | Err(_), "tga", [_, _, _, _, _, _, _, _, _, _, _, _, a, b, c, d, ..]) => {
            (ImageType::Tga, [[*a, *b], [*c, *d]].map(|side| u16::from_le_bytes(side).into()))
        }
        (Ok(format), ..) => (format, imagesize::blob_size(bytes).map(|s| [s.width, s.height]).map_err(|_| UNREADABLE)?),
        _ => return Err(UNREADABLE.to_owned()),
    })
}

/// Charges `budget` for the image files that `jobs` would decode, by their headers. The search has already charged for
/// the paletted images.
pub async fn count_pixels(jobs: &[Job], budget: &mut Budget, scheduler: &Scheduler) -> Result<(), Message> {
    let paths = jobs.iter().filter(|_| budget.is_limited()).filter_map(|job| match &job.picture {
        Picture::File(path) if !is_imported(path) => Some(path.clone()),
        _ => None,
    });
    let (paths, mut own_budget, cancelled): (Vec<String>, _, _) =
        (paths.collect(), budget.clone(), scheduler.cancelled.clone());
    if paths.is_empty() {
        return Ok(());
    }
    let count = move || {
        for path in paths.iter().take_while(|_| !cancelled.load(Ordering::Relaxed)) {
            let bytes = GameFiles.read(path, own_budget.limit(Cost::FileBytes).min(limits::FILE_BYTES));
            let size = match bytes {
                Err(FileError::TooLarge { size, .. }) => own_budget.reach(Cost::FileBytes, size).map(|()| None),
                // An image that cannot be read gets its warning when it is decoded.
                bytes => Ok(bytes.ok().and_then(|bytes| identify(&bytes, path).ok())),
            };
            let spent = size.and_then(|size| {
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
    let (image, mut glow) = match &job.picture {
        Picture::File(path) => (Some(read_file(path, pixels).map_err(|error| Message::new(path, 0, error))?), None),
        Picture::Indexed(indexed) => (
            from_rgba(indexed.size, &indexed.rgba(job.cut_out)),
            indexed.fullbright_rgba(job.cut_out).and_then(|rgba| from_rgba(indexed.size, &rgba)),
        ),
    };
    let Some(mut image) = image else { return Ok(None) };
    if job.cut_out {
        // Without this, filtering would bleed the colour of the holes into their edges.
        image.fix_alpha_edges();
    }
    for image in glow.iter_mut().chain([&mut image]) {
        image.generate_mipmaps();
    }
    Ok(Some(Decoded(image, glow)))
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
    Imported(ImportedImage),
}

/// The image of an imported texture that has no mipmaps.
struct ImportedImage(Gd<Image>);

// SAFETY: the worker only copies the image, and nothing writes to an imported texture's image.
#[allow(unsafe_code)]
unsafe impl Send for ImportedImage {}

impl Input {
    fn decode(self, pixels: &AtomicU64) -> Result<Option<Decoded>, Message> {
        match self {
            Self::Job(job) => decode(&job, pixels),
            Self::Imported(ImportedImage(image)) => {
                let mut image = image.duplicate_resource();
                let is_plain = !image.is_compressed() || image.decompress() == Error::OK;
                Ok((is_plain && image.generate_mipmaps() == Error::OK).then_some(Decoded(image, None)))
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
    while jobs.len() > 0 {
        let mut batch = Vec::new();
        while batch.len() < BATCH
            && let Some(job) = jobs.next()
        {
            scheduler.yield_if_due().await;
            let texture = imported(&job);
            let input = match &texture {
                None => Some(Input::Job(job)),
                Some(texture) if adds_mipmaps && lacks_mipmaps(texture) => {
                    texture.get_image().map(|image| Input::Imported(ImportedImage(image)))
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
    loaded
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

pub fn black() -> Option<Gd<Texture2D>> {
    upload(&from_rgba([1, 1], &[0, 0, 0, 255])?)
}
