//! Any tree comes back from either encoding.

use hammerite_data::{Encoding, File, Graph, Node, REFERENCE};
use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::samples::*;

fn number() -> impl Strategy<Value = Node> + Clone {
    use proptest::num::f64::{NEGATIVE, NORMAL, POSITIVE, SUBNORMAL, ZERO};
    prop_oneof![
        (any::<i64>(), 0..64).prop_map(|(whole, shift)| Node::Int(whole >> shift)),
        (POSITIVE | NEGATIVE | NORMAL | SUBNORMAL | ZERO).prop_map(Node::Float),
        (any::<i64>(), 0..64).prop_map(|(whole, shift)| Node::Float((whole >> shift) as f64)),
    ]
}

fn tree() -> impl Strategy<Value = Node> {
    let text = || vec(any::<char>(), 0..6).prop_map(String::from_iter);
    let numbers = vec(number(), 0..30).prop_map(Node::List);
    let row = vec(prop_oneof![number(), text().prop_map(Node::Text), numbers.clone()], 0..4).prop_map(Node::List);
    let rows = vec(row, 0..4).prop_map(|rows| table([("faces", Node::List(rows))]));
    let leaf = prop_oneof![
        Just(Node::Null),
        any::<bool>().prop_map(Node::Bool),
        number(),
        numbers,
        text().prop_map(Node::Text),
        vec(any::<u8>(), 0..300).prop_map(Node::Bytes),
        vec(rows, 0..3).prop_map(|brushes| table([("brushes", Node::List(brushes))])),
    ];
    leaf.prop_recursive(5, 60, 6, move |inner| {
        let key = prop_oneof![text(), proptest::sample::select(&["faces", "brushes", "omit"][..]).prop_map_into()];
        prop_oneof![
            vec(inner.clone(), 0..6).prop_map(Node::List),
            btree_map(key, inner, 0..6).prop_map(|fields| Node::Table(fields.into_iter().collect())),
        ]
    })
}

/// Whether both trees hold the same values, bit for bit, whatever their representation.
fn is_same(written: &Node, read: &Node) -> bool {
    match (written, read) {
        (Node::Float(a), Node::Float(b)) => a.to_bits() == b.to_bits(),
        (Node::Bytes(bytes), _) => read.as_bytes().is_ok_and(|read| *read == **bytes),
        (Node::List(a), _) => {
            read.as_list().is_ok_and(|b| a.len() == b.len() && a.iter().zip(&*b).all(|(a, b)| is_same(a, b)))
        }
        (Node::Table(a), Node::Table(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.0 == b.0 && is_same(&a.1, &b.1))
        }
        _ => written == read,
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_tree_is_read_as_it_was_written(tree in tree()) {
        let file = file_of(tree);
        let text = file.clone().write(Encoding::Text).unwrap();
        for encoding in ENCODINGS {
            let read = File::read(&file.clone().write(encoding).unwrap(), "a").unwrap();
            prop_assert!(is_same(&file.root, &read.root), "{encoding:?}: {read:?}");
            prop_assert_eq!(&read.write(Encoding::Text).unwrap(), &text);
        }
    }

    #[test]
    fn a_single_keeps_its_bits(bits in vec(any::<u32>(), 0..40)) {
        let singles: Vec<f32> = bits.into_iter().map(f32::from_bits).filter(|it| !it.is_nan()).chain([-0.0, f32::INFINITY]).collect();
        for encoding in ENCODINGS {
            let read = File::read(&file_of(Node::singles(singles.clone())).write(encoding).unwrap(), "a").unwrap();
            let numbers = read.root.required("value", Node::as_numbers).unwrap();
            prop_assert!(numbers.iter().map(|&it| (it as f32).to_bits()).eq(singles.iter().map(|it| it.to_bits())));
        }
    }
}

#[test]
fn text_has_one_property_to_a_line() {
    let rows = Node::List(vec![Node::List(vec!["a".into(), Node::Float(1.0)])]);
    let root = table([("at", Node::mark("$Vector2", Node::singles([0.1, 2.0]))), ("keys", rows)]);
    let text = String::from_utf8(File { root, ..File::default() }.write(Encoding::Text).unwrap()).unwrap();
    let lines: Vec<_> = text.lines().skip(3).map(str::trim).collect();
    assert_eq!(
        lines,
        ["\"root\": {", r#""at": {"$Vector2": [0.1, 2]},"#, "\"keys\": [", r#"["a", 1.0]"#, "]", "}", "}"]
    );
}

#[test]
fn edited_text_reads_the_same() {
    let plain = text("\"a\": 1,\n\"b\": [1.0, \"é\"]", "");
    let reordered = r#"  { "root" : {"b":[1e0,"\u00e9"],"a":1},   "version":1.0,"format":"hammerite" }  "#;
    for edited in [&plain.replace('\n', "\r\n"), &format!("\u{feff}{plain}"), reordered] {
        assert_eq!(parse(edited), parse(&plain));
    }
    let wide: Vec<u8> = format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(File::read(&wide, "a").unwrap(), parse(&plain));
}

#[test]
fn only_what_is_used_twice_is_shared() {
    let mut graph = Graph::default();
    let [once, cycle] = [graph.reserve(), graph.reserve()];
    let within = Node::List(vec![graph.refer(cycle)]);
    graph.fill(once, "once".into());
    graph.fill(cycle, within);
    let root = table([("a", graph.refer(once)), ("b", graph.refer(cycle))]);
    assert_eq!(graph.finish(root), parse(&text(r#""a": "once", "b": {"$ref": "1"}"#, r#""1": [{"$ref": "1"}]"#)));
}

#[test]
fn a_chain_deeper_than_the_nesting_limit_is_written_in_pieces() {
    let mut graph = Graph::default();
    let chain = (0..400).fold(Node::Null, |inner, _| {
        let slot = graph.reserve();
        graph.fill(slot, Node::List(vec![inner]));
        graph.refer(slot)
    });
    let file = graph.finish(table([("value", chain)]));
    assert!(file.shared.values().any(|entry| format!("{entry:?}").contains(REFERENCE)));
    assert_eq!(File::read(&file.clone().write(Encoding::Text).unwrap(), "a").unwrap(), file);
}
