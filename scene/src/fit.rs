//! The fallback for each thing that a backend may lack. `docs/scene.md` lists them.

use glam::Vec2;
use grapnel_hal::*;

/// Rewrites a list so that a backend with these capabilities can draw it.
pub fn fit(list: &mut CommandList, capabilities: &Capabilities) {
    let has = |feature| capabilities.features.contains(feature);
    if !has(Features::STEREO) {
        let mut screen = Screen::Main;
        list.commands.retain(|command| {
            if let Command::Target(target) = command {
                screen = target.screen;
            }
            screen != Screen::RightEye
        });
    }
    fit_canvases(list, capabilities);
    if !has(Features::SECOND_SCREEN) {
        stack_second_screen(list);
    }
    shrink_targets(list, capabilities.limits.target);
    if has(Features::MULTISAMPLE | Features::SQUARED_HAZE | Features::POST | Features::STYLE) {
        return;
    }
    for command in &mut list.commands {
        match command {
            Command::Target(target) => target.multisample &= has(Features::MULTISAMPLE),
            Command::View(View { haze: Some(haze), .. }) if !has(Features::SQUARED_HAZE) => {
                if let HazeCurve::Squared { density } = haze.curve {
                    // Within 0.06 of the curve at every depth.
                    let metres = 1.0 / density.max(2e-6);
                    haze.curve = HazeCurve::Linear { start: 0.18 * metres, end: 1.55 * metres };
                }
            }
            Command::Post(post) => {
                post.bloom *= f32::from(has(Features::BLOOM));
                post.speed_blur *= f32::from(has(Features::SPEED_BLUR));
                post.shafts = post.shafts.filter(|_| has(Features::SHAFTS));
                post.grade = post.grade.filter(|_| has(Features::GRADE));
            }
            Command::Style(style) => {
                style.snap *= u8::from(has(Features::SNAP));
                style.affine = style.affine.filter(|_| has(Features::AFFINE));
                style.swell *= f32::from(has(Features::SWELL));
                style.ramp &= has(Features::RAMP);
            }
            _ => {}
        }
    }
}

/// Has a canvas's views drawn straight on their target, if the backend lacks it or the target has to change.
fn fit_canvases(list: &mut CommandList, capabilities: &Capabilities) {
    let has = |feature| capabilities.features.contains(feature);
    let is_stacked = !has(Features::SECOND_SCREEN) && find(list, Screen::Second).is_some();
    for place in 0..list.commands.len() {
        let Command::Target(target) = &mut list.commands[place] else { continue };
        let Some(mut canvas) = target.canvas.take() else { continue };
        canvas.dither &= has(Features::CANVAS_DITHER);
        let size = target.size;
        let stays = size.fits(capabilities.limits.target) && !is_stacked;
        if stays && has(Features::CANVAS) && (canvas.dither || canvas.scale > 1) {
            target.canvas = Some(canvas);
            continue;
        }
        let (area, end) = (canvas.area(size), end_of_target(list, place));
        for command in &mut list.commands[place..end] {
            if let Command::View(View { viewport: Rect { x, y, width, height }, .. }) = command {
                for (start, len, corner, side) in
                    [(x, width, area.x, size.width), (y, height, area.y, size.height)]
                {
                    *start = corner + *start * canvas.scale;
                    *len = (*len * canvas.scale).min(side.saturating_sub(*start));
                }
            }
        }
    }
}

/// A texture that a backend with these capabilities can take.
pub(crate) fn texture(texture: &Texture, capabilities: &Capabilities) -> Result<Texture> {
    texture
        .shrunk_to(capabilities.limits.texture_side)
        .map_err(|rule| Error::Call { call: "create_texture", rule })
}

/// Where a screen's commands start, and its target.
pub(crate) fn find(list: &CommandList, screen: Screen) -> Option<(usize, Target)> {
    list.commands.iter().enumerate().find_map(|(place, command)| match command {
        Command::Target(target) if target.screen == screen => Some((place, *target)),
        _ => None,
    })
}

/// One past the last command of the target at `start`.
pub(crate) fn end_of_target(list: &CommandList, start: usize) -> usize {
    let later = list.commands[start + 1..].iter().position(|command| matches!(command, Command::Target(_)));
    later.map_or(list.commands.len(), |count| start + 1 + count)
}

/// Moves a second screen that holds only quads, and follows the main one, onto the main one's target.
fn stack_second_screen(list: &mut CommandList) {
    let (Some((lower_at, lower)), Some((main_at, main))) =
        (find(list, Screen::Second), find(list, Screen::Main))
    else {
        return;
    };
    let size = Size::new(main.size.width.max(lower.size.width), main.size.height + lower.size.height);
    let corner = |screen: Size, top: u32| Vec2::new(((size.width - screen.width) / 2) as f32, top as f32);
    move_picture(list, main_at, 1.0, corner(main.size, 0), size);
    move_picture(list, lower_at, 1.0, corner(lower.size, main.size.height), size);
    list.commands[main_at] = Command::Target(Target { size, ..main });

    let Vec2 { x: left, y: top } = corner(lower.size, main.size.height);
    let (right, bottom) = (left + lower.size.width as f32, size.height as f32);
    let border = Quad::filled([0.0, top, size.width as f32, bottom], Color::BLACK);
    let clear = Quad::filled([left, top, right, bottom], lower.clear.halved());
    list.label("second screen's background");
    let geometry = Geometry {
        vertices: Span::append(&mut list.vertices, border.0.into_iter().chain(clear.0)),
        indices: Span::append(
            &mut list.indices,
            Quad::INDICES.into_iter().chain(Quad::INDICES.map(|i| i + 4)),
        ),
    };
    list.label(DrawLabel::NONE);
    let material = Material { hazed: false, ..Material::default() };
    list.commands[lower_at] = Command::Quads(Quads { material, scissor: size.into(), geometry });
}

fn shrink_targets(list: &mut CommandList, largest: Size) {
    for screen in Screen::ALL {
        let Some((start, target)) = find(list, screen).filter(|(_, target)| !target.size.fits(largest))
        else {
            continue;
        };
        let scale = (largest.to_vec2() / target.size.to_vec2()).min_element();
        let side = |side: u32, most: u32| ((side as f32 * scale + 0.5) as u32).clamp(1, most);
        let size =
            Size::new(side(target.size.width, largest.width), side(target.size.height, largest.height));
        move_picture(list, start, scale, Vec2::ZERO, size);
        list.commands[start] = Command::Target(Target { size, ..target });
    }
}

/// Scales and then shifts all that is drawn on the target at `start`, which becomes of `size`.
fn move_picture(list: &mut CommandList, start: usize, scale: f32, shift: Vec2, size: Size) {
    let span = |from: u32, len: u32, shift: f32, side: u32| {
        let place = |pixel: u32| (pixel as f32 * scale + shift + 0.5) as u32;
        let first = place(from).min(side - 1);
        (first, place(from + len).clamp(first + 1, side) - first)
    };
    let moved = |rect: Rect| {
        let (x, width) = span(rect.x, rect.width, shift.x, size.width);
        let (y, height) = span(rect.y, rect.height, shift.y, size.height);
        Rect { x, y, width, height }
    };
    for place in start..end_of_target(list, start) {
        match &mut list.commands[place] {
            Command::View(view) => view.viewport = moved(view.viewport),
            Command::Quads(Quads { scissor, geometry, .. }) => {
                *scissor = moved(*scissor);
                // The two eyes share their quads, so this one moves a copy.
                let shared = geometry.vertices.range();
                geometry.vertices.first = list.vertices.len() as u32;
                list.vertices.extend_from_within(shared);
                for vertex in &mut list.vertices[geometry.vertices.range()] {
                    vertex.position = vertex.position * scale + shift.extend(0.0);
                }
            }
            _ => {}
        }
    }
}
