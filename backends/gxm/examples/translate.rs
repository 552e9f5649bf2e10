//! Prints the backend's Cg programs as Rust, for the model to run. It needs glslang and SPIRV-Tools.
//!
//! glslang reads the Cg as HLSL, `spirv-opt` flattens it to straight-line code, and each instruction becomes a
//! `let`. It refuses what it does not know, and any texture coordinate that is not a plain input.

use std::collections::BTreeMap;
use std::error::Error;
use std::fmt::Write as _;
use std::io::Write as _;
use std::process::{Command, Stdio};

use grapnel_gxm::api::Stage;
use grapnel_gxm::programs::{SOURCES, Source};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    println!("// Written by `cargo run -p grapnel-gxm --example translate`. Do not edit.\n&[");
    for source in &SOURCES {
        let assembly = assemble(source)?;
        let mut translation = Translation::default();
        for line in assembly.lines() {
            translation
                .instruction(line)
                .map_err(|cause| format!("{}: {cause}: {}", source.name, line.trim()))?;
        }
        let Translation { inputs, outputs, uniforms, units, body, .. } = translation;
        println!("Translated {{\n    name: {:?},\n    hash: {:#010x},", source.name, source.hash());
        println!("    inputs: &{inputs:?},\n    outputs: &{outputs:?},\n    uniforms: &{uniforms:?},");
        println!("    units: {units},");
        println!("    run: |input, uniform, sample, output| {{\n{body}        true\n    }},\n}},");
    }
    println!("]");
    Ok(())
}

fn assemble(source: &Source) -> Result<String> {
    let file = std::env::temp_dir().join(format!("grapnel-{}.spv", std::process::id()));
    let stage = if source.stage == Stage::Vertex { "vert" } else { "frag" };
    let arguments = [
        "--stdin",
        "-S",
        stage,
        "-D",
        "--hlsl-dx9-compatible",
        "-fhlsl_functionality1",
        "-e",
        "main",
        "-V",
        "-o",
    ];
    // Cg divides by the third of three parts, and takes a fourth for a shadow map. HLSL needs four.
    let text = source.text.replace("tex2Dproj(picture, vAffine)", "tex2Dproj(picture, vAffine.xyzz)");
    pipe(Command::new("glslangValidator").args(arguments).arg(&file), text.as_bytes())?;
    let module = std::fs::read(&file)?;
    std::fs::remove_file(file)?;
    let module = pipe(Command::new("spirv-opt").args(["-O", "-", "-o", "-"]), &module)?;
    Ok(String::from_utf8(pipe(Command::new("spirv-dis").args(["--no-header", "--raw-id"]), &module)?)?)
}

fn pipe(command: &mut Command, input: &[u8]) -> Result<Vec<u8>> {
    let name = command.get_program().display().to_string();
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .map_err(|error| format!("{name}: {error}"))?;
    child.stdin.take().ok_or("no input")?.write_all(input)?;
    let output = child.wait_with_output()?;
    if !output.status.success() {
        return Err(format!("{name}: {}", String::from_utf8_lossy(&output.stdout)).into());
    }
    Ok(output.stdout)
}

/// What a pointer points to.
#[derive(Clone)]
enum Place {
    Input(usize),
    /// An input on its way to a projective read.
    Projected(usize),
    Output(usize),
    Texture(String),
    /// An expression.
    Uniform(String),
}

#[derive(Default)]
struct Translation<'a> {
    /// Each one's semantic if it has one, else its name, with its components.
    inputs: Vec<(&'a str, usize)>,
    outputs: Vec<(&'a str, usize)>,
    /// Each with its length in `float4`s.
    uniforms: Vec<(&'a str, usize)>,
    units: usize,
    body: String,
    labels: BTreeMap<&'a str, &'a str>,
    members: Vec<&'a str>,
    /// The components of each type and value, or the length of an array.
    widths: BTreeMap<&'a str, usize>,
    arrays: BTreeMap<&'a str, usize>,
    integers: Vec<&'a str>,
    values: BTreeMap<&'a str, String>,
    places: BTreeMap<&'a str, Place>,
    condition: Option<String>,
}

const AXES: [&str; 4] = ["x", "y", "z", "w"];

impl<'a> Translation<'a> {
    fn instruction(&mut self, line: &'a str) -> Result<()> {
        let words: Vec<_> = line.split_whitespace().map(|word| word.trim_matches('"')).collect();
        match words[..] {
            ["OpName", id, name] | ["OpDecorateString", id, "UserSemantic", name] => _ = self.labels.insert(id, name),
            ["OpMemberName", _, _, name] => self.members.push(name),
            ["OpStore", place, value] => {
                let Some(Place::Output(n)) = self.places.get(place) else { return Err("not an output".into()) };
                let padded = self.components(value).chain(std::iter::repeat("0.0".into())).take(4).collect::<Vec<_>>();
                writeln!(self.body, "        output[{n}] = vec4({});", padded.join(", "))?;
            }
            // The only branch that is known is one around a discard.
            ["OpBranchConditional", condition, ..] if self.condition.is_none() => self.condition = Some(self.values[condition].clone()),
            ["OpKill"] => writeln!(self.body, "        if {} {{ return false; }}", self.condition.take().ok_or("no condition")?)?,
            ["OpReturn"] if self.condition.is_none() => {}
            [id, "=", op, ref operands @ ..] => self.definition(id, op, operands)?,
            [op, ..] if "OpCapability OpExtension OpMemoryModel OpEntryPoint OpExecutionMode OpSource OpDecorate OpMemberDecorate OpSelectionMerge OpFunctionEnd".split(' ').any(|quiet| quiet == op) => {}
            _ => return Err("unknown instruction".into()),
        }
        Ok(())
    }

    fn definition(&mut self, id: &'a str, op: &str, operands: &[&'a str]) -> Result<()> {
        let width = operands.first().and_then(|kind| self.widths.get(kind)).copied().unwrap_or(1);
        self.widths.insert(id, width);
        match (op, operands) {
            ("OpTypeVector", [_, count]) => _ = self.widths.insert(id, count.parse()?),
            ("OpTypePointer", [_, kind]) => _ = self.widths.insert(id, self.widths[kind]),
            ("OpTypeInt", _) => self.integers.push(id),
            ("OpTypeArray", [_, len]) => _ = self.arrays.insert(id, self.values[len].parse()?),
            ("OpTypeStruct", kinds) => {
                let len = |kind| {
                    self.arrays
                        .get(kind)
                        .copied()
                        .or((self.widths[kind] == 4).then_some(1))
                        .ok_or("a uniform is not a float4")
                };
                self.uniforms = self
                    .members
                    .iter()
                    .zip(kinds)
                    .map(|(&name, kind)| Ok((name, len(kind)?)))
                    .collect::<Result<_>>()?;
            }
            ("OpConstant", [kind, number]) => {
                let suffix = if self.integers.contains(kind) { "" } else { "f32" };
                self.values.insert(
                    id,
                    if number.starts_with('-') {
                        format!("({number}{suffix})")
                    } else {
                        format!("{number}{suffix}")
                    },
                );
            }
            ("OpVariable", [_, class]) => {
                let label = self.labels[id];
                let next = |list: &mut Vec<_>| (list.len(), list.push((label, width))).0;
                let place = match *class {
                    "Input" => Place::Input(next(&mut self.inputs)),
                    "Output" => Place::Output(next(&mut self.outputs)),
                    "UniformConstant" => {
                        Place::Texture(label.strip_prefix("TEXUNIT").ok_or("a sampler has no unit")?.into())
                    }
                    _ => return Ok(()),
                };
                self.units += usize::from(matches!(place, Place::Texture(_)));
                self.places.insert(id, place);
            }
            ("OpAccessChain", [_, _, member, indices @ ..]) => {
                let member: usize = self.values[member].parse()?;
                let first: usize = self.uniforms[..member].iter().map(|(_, len)| len).sum();
                let mut indices = indices.iter().map(|index| &self.values[index]);
                let row = if self.uniforms[member].1 > 1 {
                    format!(" + {} as usize", indices.next().ok_or("a whole array")?)
                } else {
                    String::new()
                };
                let part = indices.next().map(|index| format!("[{index}]")).unwrap_or_default();
                self.places.insert(id, Place::Uniform(format!("uniform[{first}{row}]{part}")));
            }
            ("OpLoad", [_, from]) => {
                let place = self.places[from].clone();
                match &place {
                    Place::Input(n) => {
                        _ = self
                            .values
                            .insert(id, format!("input[{n}]{}", [".x", ".xy()", ".xyz()", ""][width - 1]))
                    }
                    Place::Uniform(expression) => _ = self.values.insert(id, expression.clone()),
                    _ => {}
                }
                self.places.insert(id, place);
            }
            ("OpCompositeInsert", [_, _, into, "2"])
                if let Some(&Place::Projected(n)) = self.places.get(into) =>
            {
                self.places.insert(id, Place::Projected(n));
            }
            ("OpExtInstImport" | "OpFunction" | "OpLabel", _) => {}
            _ if op.starts_with("OpType") => {}
            _ => {
                let expression = self.expression(op, &operands[1..], width)?;
                let name = format!("v{}", self.body.lines().count());
                writeln!(self.body, "        let {name} = {expression};")?;
                self.values.insert(id, name);
                if let ("OpVectorShuffle", [_, from, _, "0", "1", "2", "2"]) = (op, operands)
                    && let Some(&Place::Input(n)) = self.places.get(from)
                {
                    self.places.insert(id, Place::Projected(n));
                }
            }
        }
        Ok(())
    }

    fn expression(&self, op: &str, operands: &[&'a str], width: usize) -> Result<String> {
        let value = |id: &str| &self.values[id];
        let vector = |parts: Vec<String>| format!("vec{width}({})", parts.join(", "));
        Ok(match (op, operands) {
            ("OpFAdd" | "OpIAdd", [a, b]) => format!("{} + {}", value(a), value(b)),
            ("OpFSub", [a, b]) => format!("{} - {}", value(a), value(b)),
            ("OpFMul" | "OpIMul" | "OpVectorTimesScalar", [a, b]) => format!("{} * {}", value(a), value(b)),
            ("OpFDiv", [a, b]) => format!("{} / {}", value(a), value(b)),
            ("OpFOrdLessThan", [a, b]) => format!("{} < {}", value(a), value(b)),
            ("OpFNegate", [a]) => format!("-{}", value(a)),
            ("OpConvertFToS", [a]) => format!("{} as i32", value(a)),
            ("OpDot", [a, b]) => format!("{}.dot({})", value(a), value(b)),
            ("OpCompositeExtract", [a, index]) => format!("{}.{}", value(a), AXES[index.parse::<usize>()?]),
            ("OpCompositeConstruct" | "OpConstantComposite", parts) => {
                vector(parts.iter().flat_map(|part| self.components(part)).collect())
            }
            ("OpVectorShuffle", [a, b, picks @ ..]) => {
                let all: Vec<_> = self.components(a).chain(self.components(b)).collect();
                vector(
                    picks
                        .iter()
                        .map(|pick| Ok(all[pick.parse::<usize>()?].clone()))
                        .collect::<Result<_>>()?,
                )
            }
            ("OpImageSampleImplicitLod" | "OpImageSampleProjImplicitLod", [texture, at]) => {
                match (self.places.get(texture), self.places.get(at)) {
                    (Some(Place::Texture(unit)), Some(Place::Input(n))) => {
                        format!("sample({unit}, {n}, false)")
                    }
                    (Some(Place::Texture(unit)), Some(Place::Projected(n))) => {
                        format!("sample({unit}, {n}, true)")
                    }
                    _ => return Err("a texture coordinate is computed in a fragment program".into()),
                }
            }
            ("OpExtInst", [_, "Exp2", a]) => format!("libm::exp2f({})", value(a)),
            ("OpExtInst", [_, "InverseSqrt", a]) => format!("{}.sqrt().recip()", value(a)),
            ("OpExtInst", [_, "Floor", a]) => format!("{}.floor()", value(a)),
            ("OpExtInst", [_, "Step", edge, a]) => format!("f32::from({} >= {})", value(a), value(edge)),
            ("OpExtInst", [_, "FMax", a, b]) => format!("{}.max({})", value(a), value(b)),
            ("OpExtInst", [_, "FClamp", a, low, high]) => {
                format!("{}.clamp({}, {})", value(a), value(low), value(high))
            }
            ("OpExtInst", [_, "FMix", a, b, t]) => {
                format!("{a} + ({} - {a}) * {}", value(b), value(t), a = value(a))
            }
            ("OpExtInst", [_, "Fma", a, b, c]) => format!("{} * {} + {}", value(a), value(b), value(c)),
            _ => return Err("unknown instruction".into()),
        })
    }

    fn components(&self, id: &str) -> impl Iterator<Item = String> + use<> {
        let (value, width) = (self.values[id].clone(), self.widths[id]);
        AXES[..width]
            .iter()
            .map(move |axis| if width == 1 { value.clone() } else { format!("{value}.{axis}") })
    }
}
