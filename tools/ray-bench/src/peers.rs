//! obvhs and parry3d at each setting that might be their fastest. They are asked for distances alone.

use std::rc::Rc;
use std::time::Duration;

use glam::Vec3A;
use obvhs::BvhBuildParams;
use obvhs::bvh2::builder::build_bvh2_from_tris;
use obvhs::cwbvh::builder::build_cwbvh_from_tris;
use obvhs::ray::{Ray, RayHit};
use obvhs::rt_triangle::RtTriangle;
use obvhs::triangle::Triangle;
use parry3d::partitioning::{Bvh, BvhBuildStrategy};
use parry3d::query::RayCast;
use parry3d::shape;

use crate::{Contender, Point, REACH, Search};

fn contender(
    library: &'static str,
    setting: String,
    cast: impl Fn(Point, Point) -> Option<f32> + 'static,
) -> Contender<'static> {
    let search = move |search: &Search| search.directions.map(|direction| cast(search.from, direction));
    Contender { library, setting, search: Box::new(search) }
}

/// Both kinds of tree from its best builders, with and without split triangles.
pub fn obvhs(triangles: &[[Point; 3]]) -> Vec<Contender<'static>> {
    let triangle = |corners: &[Point; 3]| {
        let [v0, v1, v2] = corners.map(Vec3A::from);
        Triangle { v0, v1, v2 }
    };
    let triangles: Vec<_> = triangles.iter().map(triangle).collect();
    // Laid out in the tree's order, with edges and normals worked out.
    let prepare = |order: &[u32]| -> Rc<[RtTriangle]> {
        order.iter().map(|&index| RtTriangle::from(&triangles[index as usize])).collect()
    };
    let builders = [
        ("medium_build", BvhBuildParams::medium_build()),
        ("slow_build", BvhBuildParams::slow_build()),
        ("very_slow_build", BvhBuildParams::very_slow_build()),
    ];
    let mut all = Vec::new();
    // The two trees have one method, but no trait for it.
    macro_rules! enter {
        ($setting:expr, $tree:expr) => {
            let tree = $tree;
            let prepared = prepare(&tree.primitive_indices);
            all.push(contender("obvhs", $setting, move |from, direction| {
                let (ray, mut hit) = (Ray::new(from.into(), direction.into(), 0.0, REACH), RayHit::none());
                tree.ray_traverse(ray, &mut hit, |ray, index| prepared[index].intersect(ray)).then_some(hit.t)
            }));
        };
    }
    for (name, builder) in builders {
        for pre_split in [false, true] {
            let setting = |tree: &str| format!("{tree}, {name}, pre_split {pre_split}");
            let (builder, spent) = (BvhBuildParams { pre_split, ..builder }, &mut Duration::default());
            enter!(setting("CwBvh"), build_cwbvh_from_tris(&triangles, builder, spent));
            enter!(setting("Bvh2"), build_bvh2_from_tris(&triangles, builder, spent));
        }
    }
    all
}

/// Its mesh, and a bare tree from each of its builders.
pub fn parry(triangles: &[[Point; 3]]) -> Vec<Contender<'static>> {
    let ray = |from: Point, direction: Point| parry3d::query::Ray::new(from.into(), direction.into());
    let corners = triangles.as_flattened().iter().map(|&corner| corner.into()).collect();
    let indices =
        (0..triangles.len() as u32).map(|index| [0, 1, 2].map(|corner| 3 * index + corner)).collect();
    let mesh = shape::TriMesh::new(corners, indices).expect("there are triangles");
    let shapes: Rc<[shape::Triangle]> = mesh.triangles().collect();
    let boxes: Vec<_> = shapes.iter().map(shape::Triangle::local_aabb).collect();
    let cast = move |from, direction| mesh.cast_local_ray(&ray(from, direction), REACH, false);
    let mut all = vec![contender("parry3d", "TriMesh".into(), cast)];
    for strategy in [BvhBuildStrategy::Binned, BvhBuildStrategy::Ploc] {
        let (tree, shapes) = (Bvh::from_leaves(strategy, &boxes), shapes.clone());
        all.push(contender("parry3d", format!("Bvh, {strategy:?}"), move |from, direction| {
            let ray = ray(from, direction);
            let test = |index: u32, reach| shapes[index as usize].cast_local_ray(&ray, reach, false);
            tree.cast_ray(&ray, REACH, test).map(|(_, distance)| distance)
        }));
    }
    all
}
