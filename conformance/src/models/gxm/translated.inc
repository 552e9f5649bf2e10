// Written by `cargo run -p grapnel-gxm --example translate`. Do not edit.
&[
Translated {
    name: "world",
    hash: 0x701aebc0,
    inputs: &[("aPosition", 3), ("aUv", 2), ("aColor", 4)],
    outputs: &[("POSITION", 4), ("CLP0", 1), ("CLP1", 1), ("TEXCOORD0", 2), ("TEXCOORD1", 4), ("TEXCOORD2", 4)],
    uniforms: &[("toClip", 4), ("toDepth", 1), ("toUv", 1), ("hazeCurve", 1), ("hazeColor", 1)],
    units: 0,
    run: |input, uniform, sample, output| {
        let v0 = input[0].xyz().x;
        let v1 = input[0].xyz().y;
        let v2 = input[0].xyz().z;
        let v3 = vec4(v0, v1, v2, 1f32);
        let v4 = vec3(input[2].x, input[2].y, input[2].z);
        let v5 = uniform[0 + 0 as usize].dot(v3);
        let v6 = uniform[0 + 1 as usize].dot(v3);
        let v7 = uniform[0 + 2 as usize].dot(v3);
        let v8 = uniform[0 + 3 as usize].dot(v3);
        let v9 = vec4(v5, v6, v7, v8);
        let v10 = v8 - v7;
        let v11 = uniform[4].dot(v3);
        let v12 = v11 * uniform[6][0] + uniform[6][1];
        let v13 = v12.clamp(0f32, 1f32);
        let v14 = v13 + 1f32;
        let v15 = v11 * v11;
        let v16 = v15 * uniform[6][2];
        let v17 = libm::exp2f(v16);
        let v18 = v14 - v17;
        let v19 = vec2(uniform[5].x, uniform[5].y);
        let v20 = vec2(uniform[5].z, uniform[5].w);
        let v21 = input[1].xy() * v19 + v20;
        let v22 = v4 * 2f32;
        let v23 = input[2].w;
        let v24 = v22.x;
        let v25 = v22.y;
        let v26 = v22.z;
        let v27 = vec4(v24, v25, v26, v23);
        let v28 = vec3(uniform[7].x, uniform[7].y, uniform[7].z);
        let v29 = v28 * v18;
        let v30 = 1f32 - v18;
        let v31 = v29.x;
        let v32 = v29.y;
        let v33 = v29.z;
        let v34 = vec4(v31, v32, v33, v30);
        output[0] = vec4(v9.x, v9.y, v9.z, v9.w);
        output[1] = vec4(v7, 0.0, 0.0, 0.0);
        output[2] = vec4(v10, 0.0, 0.0, 0.0);
        output[3] = vec4(v21.x, v21.y, 0.0, 0.0);
        output[4] = vec4(v27.x, v27.y, v27.z, v27.w);
        output[5] = vec4(v34.x, v34.y, v34.z, v34.w);
        true
    },
},
Translated {
    name: "world_framed",
    hash: 0x6604e23f,
    inputs: &[("aPosition", 3), ("aUv", 2), ("aColor", 4)],
    outputs: &[("CLP2", 1), ("CLP3", 1), ("CLP4", 1), ("CLP5", 1), ("POSITION", 4), ("CLP0", 1), ("CLP1", 1), ("TEXCOORD0", 2), ("TEXCOORD1", 4), ("TEXCOORD2", 4)],
    uniforms: &[("toClip", 4), ("toDepth", 1), ("toUv", 1), ("hazeCurve", 1), ("hazeColor", 1), ("frame", 1)],
    units: 0,
    run: |input, uniform, sample, output| {
        let v0 = input[0].xyz().x;
        let v1 = input[0].xyz().y;
        let v2 = input[0].xyz().z;
        let v3 = vec4(v0, v1, v2, 1f32);
        let v4 = vec3(input[2].x, input[2].y, input[2].z);
        let v5 = uniform[0 + 0 as usize].dot(v3);
        let v6 = uniform[0 + 1 as usize].dot(v3);
        let v7 = uniform[0 + 2 as usize].dot(v3);
        let v8 = uniform[0 + 3 as usize].dot(v3);
        let v9 = vec4(v5, v6, v7, v8);
        let v10 = v8 - v7;
        let v11 = -uniform[8][0];
        let v12 = v11 * v8 + v5;
        let v13 = -v5;
        let v14 = uniform[8][1] * v8 + v13;
        let v15 = -uniform[8][2];
        let v16 = v15 * v8 + v6;
        let v17 = -v6;
        let v18 = uniform[8][3] * v8 + v17;
        let v19 = uniform[4].dot(v3);
        let v20 = v19 * uniform[6][0] + uniform[6][1];
        let v21 = v20.clamp(0f32, 1f32);
        let v22 = v21 + 1f32;
        let v23 = v19 * v19;
        let v24 = v23 * uniform[6][2];
        let v25 = libm::exp2f(v24);
        let v26 = v22 - v25;
        let v27 = vec2(uniform[5].x, uniform[5].y);
        let v28 = vec2(uniform[5].z, uniform[5].w);
        let v29 = input[1].xy() * v27 + v28;
        let v30 = v4 * 2f32;
        let v31 = input[2].w;
        let v32 = v30.x;
        let v33 = v30.y;
        let v34 = v30.z;
        let v35 = vec4(v32, v33, v34, v31);
        let v36 = vec3(uniform[7].x, uniform[7].y, uniform[7].z);
        let v37 = v36 * v26;
        let v38 = 1f32 - v26;
        let v39 = v37.x;
        let v40 = v37.y;
        let v41 = v37.z;
        let v42 = vec4(v39, v40, v41, v38);
        output[0] = vec4(v12, 0.0, 0.0, 0.0);
        output[1] = vec4(v14, 0.0, 0.0, 0.0);
        output[2] = vec4(v16, 0.0, 0.0, 0.0);
        output[3] = vec4(v18, 0.0, 0.0, 0.0);
        output[4] = vec4(v9.x, v9.y, v9.z, v9.w);
        output[5] = vec4(v7, 0.0, 0.0, 0.0);
        output[6] = vec4(v10, 0.0, 0.0, 0.0);
        output[7] = vec4(v29.x, v29.y, 0.0, 0.0);
        output[8] = vec4(v35.x, v35.y, v35.z, v35.w);
        output[9] = vec4(v42.x, v42.y, v42.z, v42.w);
        true
    },
},
Translated {
    name: "skin",
    hash: 0x82ba23b0,
    inputs: &[("aPosition", 3), ("aUv", 2), ("aColor", 4), ("aBones", 2), ("aNormal", 3), ("aWeight", 1)],
    outputs: &[("POSITION", 4), ("CLP0", 1), ("CLP1", 1), ("TEXCOORD0", 2), ("TEXCOORD1", 4), ("TEXCOORD2", 4)],
    uniforms: &[("toClip", 4), ("toDepth", 1), ("toUv", 1), ("hazeCurve", 1), ("hazeColor", 1), ("bones", 96), ("light", 5)],
    units: 0,
    run: |input, uniform, sample, output| {
        let v0 = vec3(0f32, 0f32, 0f32);
        let v1 = vec3(1f32, 1f32, 1f32);
        let v2 = input[0].xyz().x;
        let v3 = input[0].xyz().y;
        let v4 = input[0].xyz().z;
        let v5 = vec4(v2, v3, v4, 1f32);
        let v6 = vec3(input[2].x, input[2].y, input[2].z);
        let v7 = input[3].xy().x;
        let v8 = v7 as i32;
        let v9 = v8 * 3;
        let v10 = input[3].xy().y;
        let v11 = v10 as i32;
        let v12 = v11 * 3;
        let v13 = input[5].x * 0.0078125f32;
        let v14 = vec4(v13, v13, v13, v13);
        let v15 = uniform[8 + v12 as usize] + (uniform[8 + v9 as usize] - uniform[8 + v12 as usize]) * v14;
        let v16 = v12 + 1;
        let v17 = v9 + 1;
        let v18 = uniform[8 + v16 as usize] + (uniform[8 + v17 as usize] - uniform[8 + v16 as usize]) * v14;
        let v19 = v12 + 2;
        let v20 = v9 + 2;
        let v21 = uniform[8 + v19 as usize] + (uniform[8 + v20 as usize] - uniform[8 + v19 as usize]) * v14;
        let v22 = v15.dot(v5);
        let v23 = v18.dot(v5);
        let v24 = v21.dot(v5);
        let v25 = vec4(v22, v23, v24, 1f32);
        let v26 = vec3(v15.x, v15.y, v15.z);
        let v27 = v26.dot(input[4].xyz());
        let v28 = vec3(v18.x, v18.y, v18.z);
        let v29 = v28.dot(input[4].xyz());
        let v30 = vec3(v21.x, v21.y, v21.z);
        let v31 = v30.dot(input[4].xyz());
        let v32 = vec3(v27, v29, v31);
        let v33 = v32.dot(v32);
        let v34 = v33.max(1e-30f32);
        let v35 = v34.sqrt().recip();
        let v36 = v32 * v35;
        let v37 = vec3(uniform[104 + 0 as usize].x, uniform[104 + 0 as usize].y, uniform[104 + 0 as usize].z);
        let v38 = vec3(uniform[104 + 2 as usize].x, uniform[104 + 2 as usize].y, uniform[104 + 2 as usize].z);
        let v39 = vec3(uniform[104 + 1 as usize].x, uniform[104 + 1 as usize].y, uniform[104 + 1 as usize].z);
        let v40 = v36.dot(v39);
        let v41 = v40.max(0f32);
        let v42 = v38 * v41;
        let v43 = v37 + v42;
        let v44 = vec3(uniform[104 + 4 as usize].x, uniform[104 + 4 as usize].y, uniform[104 + 4 as usize].z);
        let v45 = vec3(uniform[104 + 3 as usize].x, uniform[104 + 3 as usize].y, uniform[104 + 3 as usize].z);
        let v46 = v36.dot(v45);
        let v47 = v46.max(0f32);
        let v48 = v44 * v47;
        let v49 = v43 + v48;
        let v50 = v6 * v49;
        let v51 = v50.clamp(v0, v1);
        let v52 = uniform[0 + 0 as usize].dot(v25);
        let v53 = uniform[0 + 1 as usize].dot(v25);
        let v54 = uniform[0 + 2 as usize].dot(v25);
        let v55 = uniform[0 + 3 as usize].dot(v25);
        let v56 = vec4(v52, v53, v54, v55);
        let v57 = v55 - v54;
        let v58 = uniform[4].dot(v25);
        let v59 = v58 * uniform[6][0] + uniform[6][1];
        let v60 = v59.clamp(0f32, 1f32);
        let v61 = v60 + 1f32;
        let v62 = v58 * v58;
        let v63 = v62 * uniform[6][2];
        let v64 = libm::exp2f(v63);
        let v65 = v61 - v64;
        let v66 = vec2(uniform[5].x, uniform[5].y);
        let v67 = vec2(uniform[5].z, uniform[5].w);
        let v68 = input[1].xy() * v66 + v67;
        let v69 = v51 * 2f32;
        let v70 = input[2].w;
        let v71 = v69.x;
        let v72 = v69.y;
        let v73 = v69.z;
        let v74 = vec4(v71, v72, v73, v70);
        let v75 = vec3(uniform[7].x, uniform[7].y, uniform[7].z);
        let v76 = v75 * v65;
        let v77 = 1f32 - v65;
        let v78 = v76.x;
        let v79 = v76.y;
        let v80 = v76.z;
        let v81 = vec4(v78, v79, v80, v77);
        output[0] = vec4(v56.x, v56.y, v56.z, v56.w);
        output[1] = vec4(v54, 0.0, 0.0, 0.0);
        output[2] = vec4(v57, 0.0, 0.0, 0.0);
        output[3] = vec4(v68.x, v68.y, 0.0, 0.0);
        output[4] = vec4(v74.x, v74.y, v74.z, v74.w);
        output[5] = vec4(v81.x, v81.y, v81.z, v81.w);
        true
    },
},
Translated {
    name: "skin_framed",
    hash: 0x94a42a4f,
    inputs: &[("aPosition", 3), ("aUv", 2), ("aColor", 4), ("aBones", 2), ("aNormal", 3), ("aWeight", 1)],
    outputs: &[("CLP2", 1), ("CLP3", 1), ("CLP4", 1), ("CLP5", 1), ("POSITION", 4), ("CLP0", 1), ("CLP1", 1), ("TEXCOORD0", 2), ("TEXCOORD1", 4), ("TEXCOORD2", 4)],
    uniforms: &[("toClip", 4), ("toDepth", 1), ("toUv", 1), ("hazeCurve", 1), ("hazeColor", 1), ("frame", 1), ("bones", 96), ("light", 5)],
    units: 0,
    run: |input, uniform, sample, output| {
        let v0 = vec3(0f32, 0f32, 0f32);
        let v1 = vec3(1f32, 1f32, 1f32);
        let v2 = input[0].xyz().x;
        let v3 = input[0].xyz().y;
        let v4 = input[0].xyz().z;
        let v5 = vec4(v2, v3, v4, 1f32);
        let v6 = vec3(input[2].x, input[2].y, input[2].z);
        let v7 = input[3].xy().x;
        let v8 = v7 as i32;
        let v9 = v8 * 3;
        let v10 = input[3].xy().y;
        let v11 = v10 as i32;
        let v12 = v11 * 3;
        let v13 = input[5].x * 0.0078125f32;
        let v14 = vec4(v13, v13, v13, v13);
        let v15 = uniform[9 + v12 as usize] + (uniform[9 + v9 as usize] - uniform[9 + v12 as usize]) * v14;
        let v16 = v12 + 1;
        let v17 = v9 + 1;
        let v18 = uniform[9 + v16 as usize] + (uniform[9 + v17 as usize] - uniform[9 + v16 as usize]) * v14;
        let v19 = v12 + 2;
        let v20 = v9 + 2;
        let v21 = uniform[9 + v19 as usize] + (uniform[9 + v20 as usize] - uniform[9 + v19 as usize]) * v14;
        let v22 = v15.dot(v5);
        let v23 = v18.dot(v5);
        let v24 = v21.dot(v5);
        let v25 = vec4(v22, v23, v24, 1f32);
        let v26 = vec3(v15.x, v15.y, v15.z);
        let v27 = v26.dot(input[4].xyz());
        let v28 = vec3(v18.x, v18.y, v18.z);
        let v29 = v28.dot(input[4].xyz());
        let v30 = vec3(v21.x, v21.y, v21.z);
        let v31 = v30.dot(input[4].xyz());
        let v32 = vec3(v27, v29, v31);
        let v33 = v32.dot(v32);
        let v34 = v33.max(1e-30f32);
        let v35 = v34.sqrt().recip();
        let v36 = v32 * v35;
        let v37 = vec3(uniform[105 + 0 as usize].x, uniform[105 + 0 as usize].y, uniform[105 + 0 as usize].z);
        let v38 = vec3(uniform[105 + 2 as usize].x, uniform[105 + 2 as usize].y, uniform[105 + 2 as usize].z);
        let v39 = vec3(uniform[105 + 1 as usize].x, uniform[105 + 1 as usize].y, uniform[105 + 1 as usize].z);
        let v40 = v36.dot(v39);
        let v41 = v40.max(0f32);
        let v42 = v38 * v41;
        let v43 = v37 + v42;
        let v44 = vec3(uniform[105 + 4 as usize].x, uniform[105 + 4 as usize].y, uniform[105 + 4 as usize].z);
        let v45 = vec3(uniform[105 + 3 as usize].x, uniform[105 + 3 as usize].y, uniform[105 + 3 as usize].z);
        let v46 = v36.dot(v45);
        let v47 = v46.max(0f32);
        let v48 = v44 * v47;
        let v49 = v43 + v48;
        let v50 = v6 * v49;
        let v51 = v50.clamp(v0, v1);
        let v52 = uniform[0 + 0 as usize].dot(v25);
        let v53 = uniform[0 + 1 as usize].dot(v25);
        let v54 = uniform[0 + 2 as usize].dot(v25);
        let v55 = uniform[0 + 3 as usize].dot(v25);
        let v56 = vec4(v52, v53, v54, v55);
        let v57 = v55 - v54;
        let v58 = -uniform[8][0];
        let v59 = v58 * v55 + v52;
        let v60 = -v52;
        let v61 = uniform[8][1] * v55 + v60;
        let v62 = -uniform[8][2];
        let v63 = v62 * v55 + v53;
        let v64 = -v53;
        let v65 = uniform[8][3] * v55 + v64;
        let v66 = uniform[4].dot(v25);
        let v67 = v66 * uniform[6][0] + uniform[6][1];
        let v68 = v67.clamp(0f32, 1f32);
        let v69 = v68 + 1f32;
        let v70 = v66 * v66;
        let v71 = v70 * uniform[6][2];
        let v72 = libm::exp2f(v71);
        let v73 = v69 - v72;
        let v74 = vec2(uniform[5].x, uniform[5].y);
        let v75 = vec2(uniform[5].z, uniform[5].w);
        let v76 = input[1].xy() * v74 + v75;
        let v77 = v51 * 2f32;
        let v78 = input[2].w;
        let v79 = v77.x;
        let v80 = v77.y;
        let v81 = v77.z;
        let v82 = vec4(v79, v80, v81, v78);
        let v83 = vec3(uniform[7].x, uniform[7].y, uniform[7].z);
        let v84 = v83 * v73;
        let v85 = 1f32 - v73;
        let v86 = v84.x;
        let v87 = v84.y;
        let v88 = v84.z;
        let v89 = vec4(v86, v87, v88, v85);
        output[0] = vec4(v59, 0.0, 0.0, 0.0);
        output[1] = vec4(v61, 0.0, 0.0, 0.0);
        output[2] = vec4(v63, 0.0, 0.0, 0.0);
        output[3] = vec4(v65, 0.0, 0.0, 0.0);
        output[4] = vec4(v56.x, v56.y, v56.z, v56.w);
        output[5] = vec4(v54, 0.0, 0.0, 0.0);
        output[6] = vec4(v57, 0.0, 0.0, 0.0);
        output[7] = vec4(v76.x, v76.y, 0.0, 0.0);
        output[8] = vec4(v82.x, v82.y, v82.z, v82.w);
        output[9] = vec4(v89.x, v89.y, v89.z, v89.w);
        true
    },
},
Translated {
    name: "taps",
    hash: 0xa57cc187,
    inputs: &[("aPosition", 3), ("aUv", 2)],
    outputs: &[("POSITION", 4), ("TEXCOORD0", 2), ("TEXCOORD1", 2), ("TEXCOORD2", 2), ("TEXCOORD3", 2), ("TEXCOORD4", 2), ("TEXCOORD5", 2), ("TEXCOORD6", 2), ("TEXCOORD7", 2)],
    uniforms: &[("taps", 8)],
    units: 0,
    run: |input, uniform, sample, output| {
        let v0 = input[0].xyz().x;
        let v1 = input[0].xyz().y;
        let v2 = input[0].xyz().z;
        let v3 = vec4(v0, v1, v2, 1f32);
        let v4 = vec2(uniform[0 + 0 as usize].x, uniform[0 + 0 as usize].y);
        let v5 = vec2(uniform[0 + 0 as usize].z, uniform[0 + 0 as usize].w);
        let v6 = input[1].xy() * v4 + v5;
        let v7 = vec2(uniform[0 + 1 as usize].x, uniform[0 + 1 as usize].y);
        let v8 = vec2(uniform[0 + 1 as usize].z, uniform[0 + 1 as usize].w);
        let v9 = input[1].xy() * v7 + v8;
        let v10 = vec2(uniform[0 + 2 as usize].x, uniform[0 + 2 as usize].y);
        let v11 = vec2(uniform[0 + 2 as usize].z, uniform[0 + 2 as usize].w);
        let v12 = input[1].xy() * v10 + v11;
        let v13 = vec2(uniform[0 + 3 as usize].x, uniform[0 + 3 as usize].y);
        let v14 = vec2(uniform[0 + 3 as usize].z, uniform[0 + 3 as usize].w);
        let v15 = input[1].xy() * v13 + v14;
        let v16 = vec2(uniform[0 + 4 as usize].x, uniform[0 + 4 as usize].y);
        let v17 = vec2(uniform[0 + 4 as usize].z, uniform[0 + 4 as usize].w);
        let v18 = input[1].xy() * v16 + v17;
        let v19 = vec2(uniform[0 + 5 as usize].x, uniform[0 + 5 as usize].y);
        let v20 = vec2(uniform[0 + 5 as usize].z, uniform[0 + 5 as usize].w);
        let v21 = input[1].xy() * v19 + v20;
        let v22 = vec2(uniform[0 + 6 as usize].x, uniform[0 + 6 as usize].y);
        let v23 = vec2(uniform[0 + 6 as usize].z, uniform[0 + 6 as usize].w);
        let v24 = input[1].xy() * v22 + v23;
        let v25 = vec2(uniform[0 + 7 as usize].x, uniform[0 + 7 as usize].y);
        let v26 = vec2(uniform[0 + 7 as usize].z, uniform[0 + 7 as usize].w);
        let v27 = input[1].xy() * v25 + v26;
        output[0] = vec4(v3.x, v3.y, v3.z, v3.w);
        output[1] = vec4(v6.x, v6.y, 0.0, 0.0);
        output[2] = vec4(v9.x, v9.y, 0.0, 0.0);
        output[3] = vec4(v12.x, v12.y, 0.0, 0.0);
        output[4] = vec4(v15.x, v15.y, 0.0, 0.0);
        output[5] = vec4(v18.x, v18.y, 0.0, 0.0);
        output[6] = vec4(v21.x, v21.y, 0.0, 0.0);
        output[7] = vec4(v24.x, v24.y, 0.0, 0.0);
        output[8] = vec4(v27.x, v27.y, 0.0, 0.0);
        true
    },
},
Translated {
    name: "surface",
    hash: 0xe8ee5cfd,
    inputs: &[("TEXCOORD0", 2), ("TEXCOORD1", 4), ("TEXCOORD2", 4)],
    outputs: &[("COLOR", 4)],
    uniforms: &[],
    units: 1,
    run: |input, uniform, sample, output| {
        let v0 = vec4(0f32, 0f32, 0f32, 0f32);
        let v1 = vec4(1f32, 1f32, 1f32, 1f32);
        let v2 = sample(0, 0);
        let v3 = v2 * input[1];
        let v4 = v3.clamp(v0, v1);
        let v5 = vec3(v4.x, v4.y, v4.z);
        let v6 = input[2].w;
        let v7 = v5 * v6;
        let v8 = vec3(input[2].x, input[2].y, input[2].z);
        let v9 = v7 + v8;
        let v10 = v4.w;
        let v11 = v9.x;
        let v12 = v9.y;
        let v13 = v9.z;
        let v14 = vec4(v11, v12, v13, v10);
        output[0] = vec4(v14.x, v14.y, v14.z, v14.w);
        true
    },
},
Translated {
    name: "cut_out",
    hash: 0x7edcac88,
    inputs: &[("TEXCOORD0", 2), ("TEXCOORD1", 4), ("TEXCOORD2", 4)],
    outputs: &[("COLOR", 4)],
    uniforms: &[],
    units: 1,
    run: |input, uniform, sample, output| {
        let v0 = vec4(0f32, 0f32, 0f32, 0f32);
        let v1 = vec4(1f32, 1f32, 1f32, 1f32);
        let v2 = sample(0, 0);
        let v3 = v2 * input[1];
        let v4 = v3.clamp(v0, v1);
        let v5 = v4.w;
        let v6 = v5 < 0.5f32;
        if v6 { return false; }
        let v8 = vec3(v4.x, v4.y, v4.z);
        let v9 = input[2].w;
        let v10 = v8 * v9;
        let v11 = vec3(input[2].x, input[2].y, input[2].z);
        let v12 = v10 + v11;
        let v13 = v12.x;
        let v14 = v12.y;
        let v15 = v12.z;
        let v16 = vec4(v13, v14, v15, v5);
        output[0] = vec4(v16.x, v16.y, v16.z, v16.w);
        true
    },
},
Translated {
    name: "filter",
    hash: 0xf6eba039,
    inputs: &[("TEXCOORD0", 2), ("TEXCOORD1", 2), ("TEXCOORD2", 2), ("TEXCOORD3", 2), ("TEXCOORD4", 2), ("TEXCOORD5", 2), ("TEXCOORD6", 2), ("TEXCOORD7", 2)],
    outputs: &[("COLOR", 4)],
    uniforms: &[("weights", 2), ("keep", 1)],
    units: 1,
    run: |input, uniform, sample, output| {
        let v0 = sample(0, 0);
        let v1 = vec3(v0.x, v0.y, v0.z);
        let v2 = v1 * uniform[0 + 0 as usize][0];
        let v3 = sample(0, 1);
        let v4 = vec3(v3.x, v3.y, v3.z);
        let v5 = v4 * uniform[0 + 0 as usize][1];
        let v6 = v2 + v5;
        let v7 = sample(0, 2);
        let v8 = vec3(v7.x, v7.y, v7.z);
        let v9 = v8 * uniform[0 + 0 as usize][2];
        let v10 = v6 + v9;
        let v11 = sample(0, 3);
        let v12 = vec3(v11.x, v11.y, v11.z);
        let v13 = v12 * uniform[0 + 0 as usize][3];
        let v14 = v10 + v13;
        let v15 = sample(0, 4);
        let v16 = vec3(v15.x, v15.y, v15.z);
        let v17 = v16 * uniform[0 + 1 as usize][0];
        let v18 = v14 + v17;
        let v19 = sample(0, 5);
        let v20 = vec3(v19.x, v19.y, v19.z);
        let v21 = v20 * uniform[0 + 1 as usize][1];
        let v22 = v18 + v21;
        let v23 = sample(0, 6);
        let v24 = vec3(v23.x, v23.y, v23.z);
        let v25 = v24 * uniform[0 + 1 as usize][2];
        let v26 = v22 + v25;
        let v27 = sample(0, 7);
        let v28 = vec3(v27.x, v27.y, v27.z);
        let v29 = v28 * uniform[0 + 1 as usize][3];
        let v30 = v26 + v29;
        let v31 = vec3(uniform[2].x, uniform[2].y, uniform[2].z);
        let v32 = v30.dot(v31);
        let v33 = v32 + uniform[2][3];
        let v34 = v33.clamp(0f32, 1f32);
        let v35 = v30 * v34;
        let v36 = v35.x;
        let v37 = v35.y;
        let v38 = v35.z;
        let v39 = vec4(v36, v37, v38, 1f32);
        output[0] = vec4(v39.x, v39.y, v39.z, v39.w);
        true
    },
},
Translated {
    name: "composite",
    hash: 0x6919949c,
    inputs: &[("TEXCOORD0", 2), ("TEXCOORD1", 2), ("TEXCOORD2", 2), ("TEXCOORD3", 2), ("TEXCOORD4", 2), ("TEXCOORD5", 2)],
    outputs: &[("COLOR", 4)],
    uniforms: &[("added", 1), ("grade", 1), ("shadows", 1), ("highlights", 1)],
    units: 3,
    run: |input, uniform, sample, output| {
        let v0 = vec3(0.298999995f32, 0.587000012f32, 0.114f32);
        let v1 = vec3(0f32, 0f32, 0f32);
        let v2 = vec3(1f32, 1f32, 1f32);
        let v3 = vec3(0.5f32, 0.5f32, 0.5f32);
        let v4 = sample(0, 0);
        let v5 = vec3(v4.x, v4.y, v4.z);
        let v6 = sample(0, 1);
        let v7 = vec3(v6.x, v6.y, v6.z);
        let v8 = v5 + v7;
        let v9 = sample(0, 2);
        let v10 = vec3(v9.x, v9.y, v9.z);
        let v11 = v8 + v10;
        let v12 = sample(0, 3);
        let v13 = vec3(v12.x, v12.y, v12.z);
        let v14 = v11 + v13;
        let v15 = v14 * 0.25f32;
        let v16 = sample(1, 4);
        let v17 = vec3(v16.x, v16.y, v16.z);
        let v18 = v17 * uniform[0][3];
        let v19 = sample(2, 4);
        let v20 = vec3(v19.x, v19.y, v19.z);
        let v21 = vec3(uniform[0].x, uniform[0].y, uniform[0].z);
        let v22 = v20 * v21 + v18;
        let v23 = v15 + v22;
        let v24 = v23.clamp(v1, v2);
        let v25 = v24 - v3;
        let v26 = v25 * uniform[1][0];
        let v27 = v26 + v3;
        let v28 = v27.dot(v0);
        let v29 = vec3(uniform[2].x, uniform[2].y, uniform[2].z);
        let v30 = vec3(uniform[3].x, uniform[3].y, uniform[3].z);
        let v31 = v28.clamp(0f32, 1f32);
        let v32 = vec3(v31, v31, v31);
        let v33 = v29 + (v30 - v29) * v32;
        let v34 = input[5].xy().dot(input[5].xy());
        let v35 = -uniform[1][2];
        let v36 = v35 * v34 + 1f32;
        let v37 = vec3(v28, v28, v28);
        let v38 = v27 - v37;
        let v39 = v38 * uniform[1][1];
        let v40 = v37 + v39;
        let v41 = v40 + v33;
        let v42 = v41 * v36;
        let v43 = v42.clamp(v1, v2);
        let v44 = v43.x;
        let v45 = v43.y;
        let v46 = v43.z;
        let v47 = vec4(v44, v45, v46, 1f32);
        output[0] = vec4(v47.x, v47.y, v47.z, v47.w);
        true
    },
},
]
