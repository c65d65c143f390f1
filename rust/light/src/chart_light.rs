//! The baked light of one chart, or of all the probes, laid out so that eight texels are mixed at once.

use glam::{IVec2, UVec2};
use serde::{Deserialize, Serialize};

use crate::layer::Layer;
use crate::sample::{Packed, Sample, SampleRef};

/// Texels in a bundle.
pub const LANES: usize = 8;
/// The colour of a texel that the chart's face never shows. It is black, and packing never gives it.
const UNUSED: u32 = 1 << 27;

/// Where a flat chart lies among the luxels of its plane.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Site {
    /// A hash of the plane and of the size of its luxels.
    pub plane: u64,
    pub first: IVec2,
}

/// One layer's light on one bundle.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Term {
    pub bundle: u32,
    pub layer: Layer,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ChartLight {
    pub size: UVec2,
    pub site: Option<Site>,
    /// Sorted by bundle, and then by layer.
    pub terms: Vec<Term>,
    /// The steady light of each bundle, row by row, followed by the light of each term.
    #[serde(with = "as_bytes")]
    colours: Vec<[u32; LANES]>,
    /// One for each of `colours`, or none if the light has no direction.
    #[serde(with = "as_bytes")]
    slopes: Vec<[u32; LANES]>,
}

/// The light of one layer on one bundle.
pub struct Lanes<'a> {
    pub layer: Layer,
    pub colours: &'a [u32; LANES],
    pub slopes: Option<&'a [u32; LANES]>,
}

impl ChartLight {
    /// `texel` gives the light of each texel by its index, or `None` for one that is never shown.
    pub fn new<'a>(size: UVec2, site: Option<Site>, texel: impl Fn(usize) -> Option<SampleRef<'a>>) -> Self {
        let (count, bundles) = (size.element_product() as usize, (size.element_product() as usize).div_ceil(LANES));
        let (mut light, mut terms) = (vec![[Packed::default(); LANES]; bundles], Vec::<Term>::new());
        for bundle in 0..bundles {
            let first = terms.len();
            for (lane, index) in (bundle * LANES..count).take(LANES).enumerate() {
                let sample = texel(index);
                light[bundle][lane] = sample.map_or(Packed { colour: UNUSED, slope: 0 }, |it| it.steady);
                for &(layer, packed) in sample.unwrap_or_default().layers {
                    let found = terms[first..].binary_search_by_key(&layer, |term| term.layer).unwrap_or_else(|at| {
                        terms.insert(first + at, Term { bundle: bundle as u32, layer });
                        light.insert(bundles + first + at, [Packed::default(); LANES]);
                        at
                    });
                    light[bundles + first + found][lane] = packed;
                }
            }
        }
        let has_slopes = light.as_flattened().iter().any(|packed| packed.slope != 0);
        let slopes = light.iter().take_while(|_| has_slopes).map(|lanes| lanes.map(|it| it.slope)).collect();
        Self { size, site, terms, colours: light.iter().map(|lanes| lanes.map(|it| it.colour)).collect(), slopes }
    }

    pub fn bundles(&self) -> usize {
        self.colours.len() - self.terms.len()
    }

    /// Returns the indices of a bundle's terms.
    pub fn terms_of(&self, bundle: usize) -> std::ops::Range<usize> {
        self.terms_from(self.terms.partition_point(|term| (term.bundle as usize) < bundle), bundle)
    }

    /// The same, if they are known to start at `first`.
    #[inline]
    pub fn terms_from(&self, first: usize, bundle: usize) -> std::ops::Range<usize> {
        first..first + self.terms[first..].iter().take_while(|term| term.bundle as usize == bundle).count()
    }

    /// Returns the steady light of a bundle, and then that of its `terms`.
    #[inline]
    pub fn lanes(&self, bundle: usize, terms: std::ops::Range<usize>) -> impl Iterator<Item = Lanes<'_>> {
        let of_terms = terms.map(|term| (self.terms[term].layer, self.bundles() + term));
        let lanes = |(layer, index)| Lanes { layer, colours: &self.colours[index], slopes: self.slopes.get(index) };
        std::iter::once((Layer::STEADY, bundle)).chain(of_terms).map(lanes)
    }

    pub fn is_used(&self, texel: usize) -> bool {
        self.colours.as_flattened()[texel] != UNUSED
    }

    pub fn texel(&self, index: usize) -> Sample {
        let (bundle, lane) = (index / LANES, index % LANES);
        let mut all = self.lanes(bundle, self.terms_of(bundle)).map(|Lanes { layer, colours, slopes }| {
            (layer, Packed { colour: colours[lane], slope: slopes.map_or(0, |slopes| slopes[lane]) })
        });
        let steady = all.next().unwrap_or_default().1;
        Sample { steady, layers: all.filter(|(_, packed)| packed.colour != 0).collect() }
    }

    /// Checks what was read from a file. `is_known` tells whether a layer's switch and doors exist.
    pub fn is_valid(&self, is_known: impl Fn(Layer) -> bool) -> bool {
        let bundles = self.size.as_u64vec2().element_product().div_ceil(LANES as u64);
        self.colours.len() as u64 == bundles + self.terms.len() as u64
            && (self.slopes.is_empty() || self.slopes.len() == self.colours.len())
            && self.terms.is_sorted_by_key(|term| (term.bundle, term.layer))
            && self.terms.iter().all(|term| u64::from(term.bundle) < bundles && is_known(term.layer))
    }
}

/// Little-endian bytes are quicker to read and write than numbers of variable length, and compress better.
mod as_bytes {
    use serde::{Deserialize, Deserializer, Serializer};

    use super::LANES;

    pub fn serialize<S: Serializer>(bundles: &[[u32; LANES]], serializer: S) -> Result<S::Ok, S::Error> {
        let bytes: Vec<[u8; 4]> = bundles.as_flattened().iter().map(|number| number.to_le_bytes()).collect();
        serializer.serialize_bytes(bytes.as_flattened())
    }

    pub fn deserialize<'a, D: Deserializer<'a>>(deserializer: D) -> Result<Vec<[u32; LANES]>, D::Error> {
        let numbers = <&[u8]>::deserialize(deserializer)?.as_chunks::<4>().0;
        Ok(numbers.as_chunks::<LANES>().0.iter().map(|lanes| lanes.map(u32::from_le_bytes)).collect())
    }
}
