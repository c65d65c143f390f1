//! The output does not depend on the number of threads.

use std::sync::Arc;

use hammerite_world::{Cache, HiddenFaces};

use crate::edits::{output, random_world};
use crate::level::Level;
use crate::piles::SeededRng;
use crate::shapes::*;

#[test]
fn any_number_of_threads_gives_the_same() {
    for (hidden_faces, walls) in
        [(HiddenFaces::Covered, 0), (HiddenFaces::Unreachable, 5), (HiddenFaces::Unreachable, 6)]
    {
        let mut document = random_world(&mut SeededRng(7));
        let more = [
            entity("func_group", &[("_phong", "1")], room(900).drain(..walls)),
            entity("light", &[("origin", "1 2 300")], []),
        ];
        document.entities.extend(more.map(Arc::new));
        let [one, two, five] = [1, 2, 5].map(|count| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(count).build().unwrap();
            let Level { models, context, points, warnings, .. } =
                pool.install(|| Level::hiding(&document, hidden_faces));
            let drawing = &models[0].drawing;
            assert_eq!([drawing.is_sealed(), !drawing.leak().is_empty()], [walls == 6, walls == 5]);
            (output(drawing, &context), drawing.leak().to_vec(), Cache::new(drawing, &points, &context), warnings)
        });
        assert!(one == two && one == five, "{hidden_faces:?}, {walls} walls");
    }
}
