//! Draco and meshopt.

use glam::{Vec3, vec3};
use meshopt::EncodeExpMode;

use super::*;

/// A grid of 4 × 4 squares of 1 m that faces +Z, red up to X = 1 and green from X = 2, as Draco 1.5.7 encodes it
/// by default: with Edgebreaker, 14-bit positions as attribute 0, and bytes of colour as attribute 1.
const DRACO_GRID: &str = "\
    RFJBQ08CAgEBAAAAGSABIAMACu/T6lOt6lPVqhr/ARH/AsxCAv8AAAAAAAEACQMAAAIBAgIEAAEBAQEBAA8DFS49CichBZECBqim\
    dOr/of///w8A/H//DwAAQP8HAECACAAARAAEBAIAAAAA/z8AAAAAAAAAAAAAAAAAAAAAgEAOAQEBAQED4To1A+0BCEDc9tQmZD2z\
    AAAAAP8AAAA=";

fn draco(stream: &[u8]) -> Value {
    let attributes = json!({"POSITION": 0, "COLOR_0": 1});
    let extension = json!({"KHR_draco_mesh_compression": {"bufferView": 0, "attributes": attributes}});
    let mut document = showing(json!({"attributes": attributes, "extensions": extension}));
    document["extensionsUsed"] = json!(["KHR_draco_mesh_compression"]);
    document["extensionsRequired"] = document["extensionsUsed"].clone();
    document["buffers"] = json!([{"uri": data_uri(stream), "byteLength": stream.len()}]);
    document["bufferViews"] = json!([{"buffer": 0, "byteLength": stream.len()}]);
    // Some exporters count the vertices before encoding, which may split them.
    document["accessors"] = json!([
        {"componentType": 5126, "count": 25, "type": "VEC3"},
        {"componentType": 5121, "count": 20, "type": "VEC4", "normalized": true},
    ]);
    document
}

/// A Draco stream of a triangle that is stored plainly, with the counts that its header gives.
fn plain_draco(faces: &[u8], points: &[u8]) -> Vec<u8> {
    let corners = [0.0f32, 0.0, 0.0, 4.0, 0.0, 0.0, 0.0, 4.0, 0.0];
    let (position, color) = ([0, 9, 3, 0, 0], [2, 2, 4, 0, 1]);
    let colors = [[0, 0, 55, 255]; 3];
    let header = b"DRACO\x02\x02\x01\x00\x00\x00";
    let values = [bytemuck::cast_slice(&corners), colors.as_flattened()].concat();
    [header, faces, points, &[1, 0, 1, 2], &[1, 2], &position, &color, &[0, 0], &values].concat()
}

/// The area that faces +Z.
fn area(world: &ir::World) -> f32 {
    world.collision.iter().map(|[a, b, c]| (b - a).cross(c - a).z / 2.0).sum()
}

#[test]
fn draco_gives_back_shape_and_colour() {
    let (world, notes) = read_document(&draco(&BASE64_STANDARD.decode(DRACO_GRID).unwrap())).unwrap();
    assert_eq!((world.collision.len(), &notes[..]), (32, ""));
    assert!((area(&world) - 16.0).abs() < 0.01);
    for ir::Vertex { position, color, .. } in vertices(&world) {
        assert!(position.x > 1.0 || color == [255, 0, 0, 255], "{position} {color:?}");
        assert!(position.x < 2.01 || color == [0, 255, 0, 255], "{position} {color:?}");
    }
}

#[test]
fn two_draco_streams_may_share_their_accessors() {
    let mut document = draco(&plain_draco(&[1], &[3]));
    let (world, _) = read_document(&document).unwrap();
    assert_eq!((area(&world), vertices(&world)[0].color), (8.0, [0, 0, 128, 255]));

    let grid = BASE64_STANDARD.decode(DRACO_GRID).unwrap();
    add_accessor(&mut document, &grid, 5121, 1, "SCALAR");
    let mut second = document["meshes"][0]["primitives"][0].clone();
    second["extensions"]["KHR_draco_mesh_compression"]["bufferView"] = json!(1);
    push(&mut document["meshes"][0]["primitives"], second);
    assert_eq!(read_document(&document).unwrap().0.collision.len(), 33);
}

#[test]
fn draco_that_claims_too_much_is_refused() {
    let huge = [0xFF, 0xFF, 0xFF, 0xFF, 0x07];
    for stream in [plain_draco(&huge, &[3]), plain_draco(&[1], &huge), b"DRACO".to_vec()] {
        let cause = read_document(&draco(&stream)).unwrap_err();
        assert!(cause.contains("the Draco data of mesh 0"), "{cause}");
    }
}

/// Builds a document whose buffer views are all compressed, and whose fallback buffer does not exist.
struct Meshopt {
    document: Value,
    extension: &'static str,
    /// Of the vertex codec.
    version: i32,
}

impl Meshopt {
    fn add(&mut self, encoded: &[u8], mut stream: Value, mut accessor: Value) -> usize {
        let buffer = json!({"uri": data_uri(encoded), "byteLength": encoded.len()});
        stream["buffer"] = json!(push(&mut self.document["buffers"], buffer));
        stream["byteLength"] = json!(encoded.len());
        accessor["count"] = stream["count"].clone();
        let mut view = json!({"buffer": 0, "byteLength": 1, "extensions": {self.extension: stream}});
        if accessor["type"] != "SCALAR" {
            view["byteStride"] = stream["byteStride"].clone();
        }
        accessor["bufferView"] = json!(push(&mut self.document["bufferViews"], view));
        push(&mut self.document["accessors"], accessor)
    }

    fn attribute<T>(&mut self, elements: &[T], filter: &str, component: u32, kind: &str) -> usize {
        let encoded = meshopt::encode_vertex_buffer_level(elements, 2, Some(self.version)).unwrap();
        let stream = json!({"mode": "ATTRIBUTES", "filter": filter, "count": elements.len(), "byteStride": size_of::<T>()});
        let accessor = json!({"componentType": component, "type": kind, "normalized": component != 5126});
        self.add(&encoded, stream, accessor)
    }

    /// An orange square with leaning normals, which a clip turns, in every filter.
    fn square(extension: &'static str, version: i32, index_mode: &str, index_size: u32) -> Value {
        let mut own = Self { document: showing(json!({})), extension, version };
        own.document["extensionsUsed"] = json!([extension]);
        own.document["extensionsRequired"] = json!([extension]);
        own.document["buffers"] =
            json!([{"uri": "gone.bin", "byteLength": 1, "extensions": {extension: {"fallback": true}}}]);

        let corners = [[0.0, 0.0, 0.0], [4.0, 0.0, 0.0], [0.0, 4.0, 0.0], [4.0, 4.0, 0.0]];
        let corners = meshopt::encode_filter_exp(&corners, 15, EncodeExpMode::SharedVector);
        let normals = meshopt::encode_filter_oct::<i16>(&[[0.6, 0.0, 0.8, 0.0]; 4], 12);
        let colors = meshopt::encode_filter_color::<u8>(&[[1.0, 0.216, 0.0, 1.0]; 4], 8);
        let attributes = json!({
            "POSITION": own.attribute(&corners, "EXPONENTIAL", 5126, "VEC3"),
            "NORMAL": own.attribute(&normals, "OCTAHEDRAL", 5122, "VEC3"),
            "COLOR_0": own.attribute(&colors, "COLOR", 5121, "VEC4"),
        });
        let encode = if index_mode == "TRIANGLES" {
            meshopt::encode_index_buffer
        } else {
            meshopt::encode_index_sequence
        };
        let indices = own.add(
            &encode(&[0, 1, 2, 2, 1, 3], 4).unwrap(),
            json!({"mode": index_mode, "count": 6, "byteStride": index_size}),
            json!({"componentType": 5121 + index_size, "type": "SCALAR"}),
        );
        own.document["meshes"][0]["primitives"][0] = json!({"attributes": attributes, "indices": indices});

        let turns = meshopt::encode_filter_quat(&[[0.0, 0.0, 0.0, 1.0], [0.0, 0.6, 0.0, 0.8]], 12);
        let sampler = json!({
            "input": own.attribute(&[0.0f32, 1.5], "NONE", 5126, "SCALAR"),
            "output": own.attribute(&turns, "QUATERNION", 5122, "VEC4"),
        });
        let channel = json!({"sampler": 0, "target": {"node": 0, "path": "rotation"}});
        own.document["animations"] = json!([{"samplers": [sampler], "channels": [channel]}]);
        own.document
    }
}

#[test]
fn meshopt_is_read_in_every_mode_and_filter() {
    for (extension, version) in [("EXT_meshopt_compression", 0), ("KHR_meshopt_compression", 1)] {
        for (mode, size) in [("TRIANGLES", 2), ("TRIANGLES", 4), ("INDICES", 2), ("INDICES", 4)] {
            let mut document = Meshopt::square(extension, version, mode, size);
            let clip = read_document(&document).unwrap().0.figure.unwrap().clips.remove(0);
            let (time, turn) = *clip.curves[0].keys.last().unwrap();
            assert!(time == 1.5 && turn.abs_diff_eq(glam::vec4(0.0, 0.6, 0.0, 0.8), 1e-3), "{time} {turn}");

            document["animations"] = json!([]);
            let (world, notes) = read_document(&document).unwrap();
            assert_eq!((area(&world), &notes[..]), (16.0, ""));
            for ir::Vertex { position, normal, color, .. } in vertices(&world) {
                assert!(position.cmpge(Vec3::ZERO).all() && normal.abs_diff_eq(vec3(0.6, 0.0, 0.8), 0.01));
                assert!(color[0] >= 254 && color[1].abs_diff(128) <= 2 && color[2] <= 13, "{color:?}");
            }
        }
    }
}

#[test]
fn faults_of_meshopt_are_named() {
    for (view, key, value, words) in [
        (0, "count", json!(1u64 << 40), "limit"),
        (0, "count", json!(u64::MAX), "limit"),
        (0, "count", json!(500), "damaged"),
        (0, "byteStride", json!(6), "do not go together"),
        (0, "filter", json!("QUATERNION"), "do not go together"),
        (3, "count", json!(5), "do not go together"),
        (0, "filter", json!("NEWER"), "NEWER"),
        (0, "byteOffset", json!(9), "past the end"),
        (0, "buffer", json!(90), "buffer 90"),
    ] {
        let mut document = Meshopt::square("KHR_meshopt_compression", 1, "TRIANGLES", 2);
        document["bufferViews"][view]["extensions"]["KHR_meshopt_compression"][key] = value;
        let cause = read_document(&document).unwrap_err();
        assert!(cause.contains(words) && cause.contains(&format!("buffer view {view}")), "{cause}");
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn damaged_geometry_gives_a_world_or_a_cause(is_draco: bool, buffer: Index, changes in changes()) {
        let mut document = match is_draco {
            true => draco(&BASE64_STANDARD.decode(DRACO_GRID).unwrap()),
            false => Meshopt::square("KHR_meshopt_compression", 1, "TRIANGLES", 2),
        };
        let buffers = &mut document["buffers"].as_array_mut().unwrap()[usize::from(!is_draco)..];
        let uri = &mut buffer.get_mut(buffers)["uri"];
        let bytes = BASE64_STANDARD.decode(uri.as_str().unwrap().split_once(',').unwrap().1).unwrap();
        *uri = json!(data_uri(&damaged(bytes, &changes)));
        match read_document(&document) {
            Ok((world, _)) => prop_assert!(vertices(&world).iter().all(|vertex| vertex.position.is_finite())),
            Err(cause) => prop_assert!(!cause.is_empty()),
        }
    }
}
