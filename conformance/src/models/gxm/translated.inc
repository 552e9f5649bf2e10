// Written by `cargo run -p grapnel-gxm --example translate`. Do not edit.
&[
Translated {
    name: "world",
    hash: 0xac87ed48,
    inputs: &[("aPosition", 3), ("aUv", 2), ("aColor", 4)],
    outputs: &[("POSITION", 4), ("CLP0", 1), ("CLP1", 1), ("TEXCOORD0", 2), ("TEXCOORD1", 4), ("TEXCOORD2", 4)],
    uniforms: &[("call", 8)],
    units: 0,
    run: |input, uniform, sample, output| {
        let v0 = input[0].xyz().x;
        let v1 = input[0].xyz().y;
        let v2 = input[0].xyz().z;
        let v3 = vec4(v0, v1, v2, 1f32);
        let v4 = vec3(input[2].x, input[2].y, input[2].z);
        let v5 = vec2(uniform[0 + 4 as usize].x, uniform[0 + 4 as usize].y);
        let v6 = vec2(uniform[0 + 4 as usize].z, uniform[0 + 4 as usize].w);
        let v7 = input[1].xy() * v5 + v6;
        let v8 = uniform[0 + 0 as usize] * v0;
        let v9 = uniform[0 + 1 as usize] * v1;
        let v10 = v8 + v9;
        let v11 = uniform[0 + 2 as usize] * v2;
        let v12 = v10 + v11;
        let v13 = v12 + uniform[0 + 3 as usize];
        let v14 = v13.z;
        let v15 = v13.w;
        let v16 = v15 - v14;
        let v17 = uniform[0 + 5 as usize].dot(v3);
        let v18 = v17 * uniform[0 + 7 as usize][0] + uniform[0 + 7 as usize][1];
        let v19 = v18.clamp(0f32, 1f32);
        let v20 = v19 + 1f32;
        let v21 = v17 * v17;
        let v22 = v21 * uniform[0 + 7 as usize][2];
        let v23 = libm::exp2f(v22);
        let v24 = v20 - v23;
        let v25 = v4 * 2f32;
        let v26 = input[2].w;
        let v27 = v25.x;
        let v28 = v25.y;
        let v29 = v25.z;
        let v30 = vec4(v27, v28, v29, v26);
        let v31 = vec3(uniform[0 + 6 as usize].x, uniform[0 + 6 as usize].y, uniform[0 + 6 as usize].z);
        let v32 = v31 * v24;
        let v33 = 1f32 - v24;
        let v34 = v32.x;
        let v35 = v32.y;
        let v36 = v32.z;
        let v37 = vec4(v34, v35, v36, v33);
        output[0] = vec4(v13.x, v13.y, v13.z, v13.w);
        output[1] = vec4(v14, 0.0, 0.0, 0.0);
        output[2] = vec4(v16, 0.0, 0.0, 0.0);
        output[3] = vec4(v7.x, v7.y, 0.0, 0.0);
        output[4] = vec4(v30.x, v30.y, v30.z, v30.w);
        output[5] = vec4(v37.x, v37.y, v37.z, v37.w);
        true
    },
},
Translated {
    name: "world_general",
    hash: 0x81a0b5e8,
    inputs: &[("aPosition", 3), ("aUv", 2), ("aColor", 4)],
    outputs: &[("TEXCOORD3", 3), ("CLP2", 1), ("CLP3", 1), ("CLP4", 1), ("CLP5", 1), ("POSITION", 4), ("CLP0", 1), ("CLP1", 1), ("TEXCOORD0", 2), ("TEXCOORD1", 4), ("TEXCOORD2", 4)],
    uniforms: &[("call", 8), ("general", 3)],
    units: 0,
    run: |input, uniform, sample, output| {
        let v0 = vec2((-1f32), 1f32);
        let v1 = vec2(1f32, (-1f32));
        let v2 = vec2(0.5f32, 0.5f32);
        let v3 = input[0].xyz().x;
        let v4 = input[0].xyz().y;
        let v5 = input[0].xyz().z;
        let v6 = vec4(v3, v4, v5, 1f32);
        let v7 = vec3(input[2].x, input[2].y, input[2].z);
        let v8 = vec2(uniform[0 + 4 as usize].x, uniform[0 + 4 as usize].y);
        let v9 = vec2(uniform[0 + 4 as usize].z, uniform[0 + 4 as usize].w);
        let v10 = input[1].xy() * v8 + v9;
        let v11 = uniform[0 + 0 as usize] * v3;
        let v12 = uniform[0 + 1 as usize] * v4;
        let v13 = v11 + v12;
        let v14 = uniform[0 + 2 as usize] * v5;
        let v15 = v13 + v14;
        let v16 = v15 + uniform[0 + 3 as usize];
        let v17 = vec2(uniform[8 + 0 as usize].x, uniform[8 + 0 as usize].y);
        let v18 = v17 * v1;
        let v19 = vec2(v16.x, v16.y);
        let v20 = v16.w;
        let v21 = v20.max(0.00999999978f32);
        let v22 = vec2(v21, v21);
        let v23 = v19 / v22;
        let v24 = v23 - v0;
        let v25 = v24 * v18 + v2;
        let v26 = v25.floor();
        let v27 = f32::from(v20 >= 0.00999999978f32);
        let v28 = uniform[8 + 2 as usize][0] * v27;
        let v29 = -uniform[8 + 2 as usize][0];
        let v30 = v29 * v27 + 1f32;
        let v31 = v19 * v30;
        let v32 = v26 / v18;
        let v33 = v32 + v0;
        let v34 = v20 * v28;
        let v35 = v33 * v34;
        let v36 = v31 + v35;
        let v37 = v36.x;
        let v38 = v36.y;
        let v39 = v16.z;
        let v40 = vec4(v37, v38, v39, v20);
        let v41 = v10.x;
        let v42 = v10.y;
        let v43 = vec3(v41, v42, 1f32);
        let v44 = v20.max(uniform[8 + 0 as usize][2]);
        let v45 = v43 * v44;
        let v46 = v20 - v39;
        let v47 = -uniform[8 + 1 as usize][0];
        let v48 = v47 * v20 + v37;
        let v49 = -v37;
        let v50 = uniform[8 + 1 as usize][1] * v20 + v49;
        let v51 = -uniform[8 + 1 as usize][2];
        let v52 = v51 * v20 + v38;
        let v53 = -v38;
        let v54 = uniform[8 + 1 as usize][3] * v20 + v53;
        let v55 = uniform[0 + 5 as usize].dot(v6);
        let v56 = v55 * uniform[0 + 7 as usize][0] + uniform[0 + 7 as usize][1];
        let v57 = v56.clamp(0f32, 1f32);
        let v58 = v57 + 1f32;
        let v59 = v55 * v55;
        let v60 = v59 * uniform[0 + 7 as usize][2];
        let v61 = libm::exp2f(v60);
        let v62 = v58 - v61;
        let v63 = v7 * 2f32;
        let v64 = input[2].w;
        let v65 = v63.x;
        let v66 = v63.y;
        let v67 = v63.z;
        let v68 = vec4(v65, v66, v67, v64);
        let v69 = vec3(uniform[0 + 6 as usize].x, uniform[0 + 6 as usize].y, uniform[0 + 6 as usize].z);
        let v70 = v69 * v62;
        let v71 = 1f32 - v62;
        let v72 = v70.x;
        let v73 = v70.y;
        let v74 = v70.z;
        let v75 = vec4(v72, v73, v74, v71);
        output[0] = vec4(v45.x, v45.y, v45.z, 0.0);
        output[1] = vec4(v48, 0.0, 0.0, 0.0);
        output[2] = vec4(v50, 0.0, 0.0, 0.0);
        output[3] = vec4(v52, 0.0, 0.0, 0.0);
        output[4] = vec4(v54, 0.0, 0.0, 0.0);
        output[5] = vec4(v40.x, v40.y, v40.z, v40.w);
        output[6] = vec4(v39, 0.0, 0.0, 0.0);
        output[7] = vec4(v46, 0.0, 0.0, 0.0);
        output[8] = vec4(v10.x, v10.y, 0.0, 0.0);
        output[9] = vec4(v68.x, v68.y, v68.z, v68.w);
        output[10] = vec4(v75.x, v75.y, v75.z, v75.w);
        true
    },
},
Translated {
    name: "skin",
    hash: 0x6da0cf74,
    inputs: &[("aPosition", 3), ("aUv", 2), ("aColor", 4), ("aBones", 2), ("aNormal", 3), ("aWeight", 1)],
    outputs: &[("POSITION", 4), ("CLP0", 1), ("CLP1", 1), ("TEXCOORD0", 2), ("TEXCOORD1", 4), ("TEXCOORD2", 4)],
    uniforms: &[("call", 8), ("bones", 96), ("light", 5)],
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
        let v37 = vec3(uniform[104 + 1 as usize].x, uniform[104 + 1 as usize].y, uniform[104 + 1 as usize].z);
        let v38 = v36.dot(v37);
        let v39 = vec3(uniform[104 + 3 as usize].x, uniform[104 + 3 as usize].y, uniform[104 + 3 as usize].z);
        let v40 = v36.dot(v39);
        let v41 = vec3(uniform[104 + 0 as usize].x, uniform[104 + 0 as usize].y, uniform[104 + 0 as usize].z);
        let v42 = vec3(uniform[104 + 2 as usize].x, uniform[104 + 2 as usize].y, uniform[104 + 2 as usize].z);
        let v43 = v38.max(0f32);
        let v44 = v42 * v43;
        let v45 = v41 + v44;
        let v46 = vec3(uniform[104 + 4 as usize].x, uniform[104 + 4 as usize].y, uniform[104 + 4 as usize].z);
        let v47 = v40.max(0f32);
        let v48 = v46 * v47;
        let v49 = v45 + v48;
        let v50 = v6 * v49;
        let v51 = v50.clamp(v0, v1);
        let v52 = vec2(uniform[0 + 4 as usize].x, uniform[0 + 4 as usize].y);
        let v53 = vec2(uniform[0 + 4 as usize].z, uniform[0 + 4 as usize].w);
        let v54 = input[1].xy() * v52 + v53;
        let v55 = uniform[0 + 0 as usize] * v22;
        let v56 = uniform[0 + 1 as usize] * v23;
        let v57 = v55 + v56;
        let v58 = uniform[0 + 2 as usize] * v24;
        let v59 = v57 + v58;
        let v60 = v59 + uniform[0 + 3 as usize];
        let v61 = v60.z;
        let v62 = v60.w;
        let v63 = v62 - v61;
        let v64 = uniform[0 + 5 as usize].dot(v25);
        let v65 = v64 * uniform[0 + 7 as usize][0] + uniform[0 + 7 as usize][1];
        let v66 = v65.clamp(0f32, 1f32);
        let v67 = v66 + 1f32;
        let v68 = v64 * v64;
        let v69 = v68 * uniform[0 + 7 as usize][2];
        let v70 = libm::exp2f(v69);
        let v71 = v67 - v70;
        let v72 = v51 * 2f32;
        let v73 = input[2].w;
        let v74 = v72.x;
        let v75 = v72.y;
        let v76 = v72.z;
        let v77 = vec4(v74, v75, v76, v73);
        let v78 = vec3(uniform[0 + 6 as usize].x, uniform[0 + 6 as usize].y, uniform[0 + 6 as usize].z);
        let v79 = v78 * v71;
        let v80 = 1f32 - v71;
        let v81 = v79.x;
        let v82 = v79.y;
        let v83 = v79.z;
        let v84 = vec4(v81, v82, v83, v80);
        output[0] = vec4(v60.x, v60.y, v60.z, v60.w);
        output[1] = vec4(v61, 0.0, 0.0, 0.0);
        output[2] = vec4(v63, 0.0, 0.0, 0.0);
        output[3] = vec4(v54.x, v54.y, 0.0, 0.0);
        output[4] = vec4(v77.x, v77.y, v77.z, v77.w);
        output[5] = vec4(v84.x, v84.y, v84.z, v84.w);
        true
    },
},
Translated {
    name: "skin_general",
    hash: 0x408797d4,
    inputs: &[("aPosition", 3), ("aUv", 2), ("aColor", 4), ("aBones", 2), ("aNormal", 3), ("aWeight", 1)],
    outputs: &[("TEXCOORD3", 3), ("CLP2", 1), ("CLP3", 1), ("CLP4", 1), ("CLP5", 1), ("POSITION", 4), ("CLP0", 1), ("CLP1", 1), ("TEXCOORD0", 2), ("TEXCOORD1", 4), ("TEXCOORD2", 4)],
    uniforms: &[("call", 8), ("general", 3), ("bones", 96), ("light", 5)],
    units: 0,
    run: |input, uniform, sample, output| {
        let v0 = vec2((-1f32), 1f32);
        let v1 = vec2(1f32, (-1f32));
        let v2 = vec3(0f32, 0f32, 0f32);
        let v3 = vec3(1f32, 1f32, 1f32);
        let v4 = vec2(0.5f32, 0.5f32);
        let v5 = vec3(input[2].x, input[2].y, input[2].z);
        let v6 = input[4].xyz() * uniform[8 + 0 as usize][3];
        let v7 = input[0].xyz() + v6;
        let v8 = v7.x;
        let v9 = v7.y;
        let v10 = v7.z;
        let v11 = vec4(v8, v9, v10, 1f32);
        let v12 = input[3].xy().x;
        let v13 = v12 as i32;
        let v14 = v13 * 3;
        let v15 = input[3].xy().y;
        let v16 = v15 as i32;
        let v17 = v16 * 3;
        let v18 = input[5].x * 0.0078125f32;
        let v19 = vec4(v18, v18, v18, v18);
        let v20 = uniform[11 + v17 as usize] + (uniform[11 + v14 as usize] - uniform[11 + v17 as usize]) * v19;
        let v21 = v17 + 1;
        let v22 = v14 + 1;
        let v23 = uniform[11 + v21 as usize] + (uniform[11 + v22 as usize] - uniform[11 + v21 as usize]) * v19;
        let v24 = v17 + 2;
        let v25 = v14 + 2;
        let v26 = uniform[11 + v24 as usize] + (uniform[11 + v25 as usize] - uniform[11 + v24 as usize]) * v19;
        let v27 = v20.dot(v11);
        let v28 = v23.dot(v11);
        let v29 = v26.dot(v11);
        let v30 = vec4(v27, v28, v29, 1f32);
        let v31 = vec3(v20.x, v20.y, v20.z);
        let v32 = v31.dot(input[4].xyz());
        let v33 = vec3(v23.x, v23.y, v23.z);
        let v34 = v33.dot(input[4].xyz());
        let v35 = vec3(v26.x, v26.y, v26.z);
        let v36 = v35.dot(input[4].xyz());
        let v37 = vec3(v32, v34, v36);
        let v38 = v37.dot(v37);
        let v39 = v38.max(1e-30f32);
        let v40 = v39.sqrt().recip();
        let v41 = v37 * v40;
        let v42 = vec3(uniform[107 + 1 as usize].x, uniform[107 + 1 as usize].y, uniform[107 + 1 as usize].z);
        let v43 = v41.dot(v42);
        let v44 = vec3(uniform[107 + 3 as usize].x, uniform[107 + 3 as usize].y, uniform[107 + 3 as usize].z);
        let v45 = v41.dot(v44);
        let v46 = vec2(v43, v45);
        let v47 = vec3(uniform[107 + 0 as usize].x, uniform[107 + 0 as usize].y, uniform[107 + 0 as usize].z);
        let v48 = vec3(uniform[107 + 2 as usize].x, uniform[107 + 2 as usize].y, uniform[107 + 2 as usize].z);
        let v49 = v43.max(0f32);
        let v50 = v48 * v49;
        let v51 = v47 + v50;
        let v52 = vec3(uniform[107 + 4 as usize].x, uniform[107 + 4 as usize].y, uniform[107 + 4 as usize].z);
        let v53 = v45.max(0f32);
        let v54 = v52 * v53;
        let v55 = v51 + v54;
        let v56 = v5 * v55;
        let v57 = v56.clamp(v2, v3);
        let v58 = 1f32 - uniform[8 + 2 as usize][1];
        let v59 = input[1].xy() * v58;
        let v60 = v46 * uniform[8 + 2 as usize][1];
        let v61 = v59 + v60;
        let v62 = vec2(uniform[0 + 4 as usize].x, uniform[0 + 4 as usize].y);
        let v63 = vec2(uniform[0 + 4 as usize].z, uniform[0 + 4 as usize].w);
        let v64 = v61 * v62 + v63;
        let v65 = uniform[0 + 0 as usize] * v27;
        let v66 = uniform[0 + 1 as usize] * v28;
        let v67 = v65 + v66;
        let v68 = uniform[0 + 2 as usize] * v29;
        let v69 = v67 + v68;
        let v70 = v69 + uniform[0 + 3 as usize];
        let v71 = vec2(uniform[8 + 0 as usize].x, uniform[8 + 0 as usize].y);
        let v72 = v71 * v1;
        let v73 = vec2(v70.x, v70.y);
        let v74 = v70.w;
        let v75 = v74.max(0.00999999978f32);
        let v76 = vec2(v75, v75);
        let v77 = v73 / v76;
        let v78 = v77 - v0;
        let v79 = v78 * v72 + v4;
        let v80 = v79.floor();
        let v81 = f32::from(v74 >= 0.00999999978f32);
        let v82 = uniform[8 + 2 as usize][0] * v81;
        let v83 = -uniform[8 + 2 as usize][0];
        let v84 = v83 * v81 + 1f32;
        let v85 = v73 * v84;
        let v86 = v80 / v72;
        let v87 = v86 + v0;
        let v88 = v74 * v82;
        let v89 = v87 * v88;
        let v90 = v85 + v89;
        let v91 = v90.x;
        let v92 = v90.y;
        let v93 = v70.z;
        let v94 = vec4(v91, v92, v93, v74);
        let v95 = v64.x;
        let v96 = v64.y;
        let v97 = vec3(v95, v96, 1f32);
        let v98 = v74.max(uniform[8 + 0 as usize][2]);
        let v99 = v97 * v98;
        let v100 = v74 - v93;
        let v101 = -uniform[8 + 1 as usize][0];
        let v102 = v101 * v74 + v91;
        let v103 = -v91;
        let v104 = uniform[8 + 1 as usize][1] * v74 + v103;
        let v105 = -uniform[8 + 1 as usize][2];
        let v106 = v105 * v74 + v92;
        let v107 = -v92;
        let v108 = uniform[8 + 1 as usize][3] * v74 + v107;
        let v109 = uniform[0 + 5 as usize].dot(v30);
        let v110 = v109 * uniform[0 + 7 as usize][0] + uniform[0 + 7 as usize][1];
        let v111 = v110.clamp(0f32, 1f32);
        let v112 = v111 + 1f32;
        let v113 = v109 * v109;
        let v114 = v113 * uniform[0 + 7 as usize][2];
        let v115 = libm::exp2f(v114);
        let v116 = v112 - v115;
        let v117 = v57 * 2f32;
        let v118 = input[2].w;
        let v119 = v117.x;
        let v120 = v117.y;
        let v121 = v117.z;
        let v122 = vec4(v119, v120, v121, v118);
        let v123 = vec3(uniform[0 + 6 as usize].x, uniform[0 + 6 as usize].y, uniform[0 + 6 as usize].z);
        let v124 = v123 * v116;
        let v125 = 1f32 - v116;
        let v126 = v124.x;
        let v127 = v124.y;
        let v128 = v124.z;
        let v129 = vec4(v126, v127, v128, v125);
        output[0] = vec4(v99.x, v99.y, v99.z, 0.0);
        output[1] = vec4(v102, 0.0, 0.0, 0.0);
        output[2] = vec4(v104, 0.0, 0.0, 0.0);
        output[3] = vec4(v106, 0.0, 0.0, 0.0);
        output[4] = vec4(v108, 0.0, 0.0, 0.0);
        output[5] = vec4(v94.x, v94.y, v94.z, v94.w);
        output[6] = vec4(v93, 0.0, 0.0, 0.0);
        output[7] = vec4(v100, 0.0, 0.0, 0.0);
        output[8] = vec4(v64.x, v64.y, 0.0, 0.0);
        output[9] = vec4(v122.x, v122.y, v122.z, v122.w);
        output[10] = vec4(v129.x, v129.y, v129.z, v129.w);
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
    hash: 0xa2d2d4b9,
    inputs: &[("TEXCOORD0", 2), ("TEXCOORD1", 4), ("TEXCOORD2", 4)],
    outputs: &[("COLOR", 4)],
    uniforms: &[],
    units: 1,
    run: |input, uniform, sample, output| {
        let v0 = vec4(0f32, 0f32, 0f32, 0f32);
        let v1 = vec4(1f32, 1f32, 1f32, 1f32);
        let v2 = sample(0, 0, false);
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
    name: "surface_affine",
    hash: 0xd4f81403,
    inputs: &[("TEXCOORD3", 3), ("TEXCOORD1", 4), ("TEXCOORD2", 4)],
    outputs: &[("COLOR", 4)],
    uniforms: &[],
    units: 1,
    run: |input, uniform, sample, output| {
        let v0 = vec4(0f32, 0f32, 0f32, 0f32);
        let v1 = vec4(1f32, 1f32, 1f32, 1f32);
        let v2 = vec4(input[0].xyz().x, input[0].xyz().y, input[0].xyz().z, input[0].xyz().z);
        let v3 = input[0].xyz().z;
        let v4 = sample(0, 0, true);
        let v5 = v4 * input[1];
        let v6 = v5.clamp(v0, v1);
        let v7 = vec3(v6.x, v6.y, v6.z);
        let v8 = input[2].w;
        let v9 = v7 * v8;
        let v10 = vec3(input[2].x, input[2].y, input[2].z);
        let v11 = v9 + v10;
        let v12 = v6.w;
        let v13 = v11.x;
        let v14 = v11.y;
        let v15 = v11.z;
        let v16 = vec4(v13, v14, v15, v12);
        output[0] = vec4(v16.x, v16.y, v16.z, v16.w);
        true
    },
},
Translated {
    name: "cut_out",
    hash: 0x9c64cbfa,
    inputs: &[("TEXCOORD0", 2), ("TEXCOORD1", 4), ("TEXCOORD2", 4)],
    outputs: &[("COLOR", 4)],
    uniforms: &[],
    units: 1,
    run: |input, uniform, sample, output| {
        let v0 = vec4(0f32, 0f32, 0f32, 0f32);
        let v1 = vec4(1f32, 1f32, 1f32, 1f32);
        let v2 = sample(0, 0, false);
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
    name: "cut_out_affine",
    hash: 0xea4e0b40,
    inputs: &[("TEXCOORD3", 3), ("TEXCOORD1", 4), ("TEXCOORD2", 4)],
    outputs: &[("COLOR", 4)],
    uniforms: &[],
    units: 1,
    run: |input, uniform, sample, output| {
        let v0 = vec4(0f32, 0f32, 0f32, 0f32);
        let v1 = vec4(1f32, 1f32, 1f32, 1f32);
        let v2 = vec4(input[0].xyz().x, input[0].xyz().y, input[0].xyz().z, input[0].xyz().z);
        let v3 = input[0].xyz().z;
        let v4 = sample(0, 0, true);
        let v5 = v4 * input[1];
        let v6 = v5.clamp(v0, v1);
        let v7 = v6.w;
        let v8 = v7 < 0.5f32;
        if v8 { return false; }
        let v10 = vec3(v6.x, v6.y, v6.z);
        let v11 = input[2].w;
        let v12 = v10 * v11;
        let v13 = vec3(input[2].x, input[2].y, input[2].z);
        let v14 = v12 + v13;
        let v15 = v14.x;
        let v16 = v14.y;
        let v17 = v14.z;
        let v18 = vec4(v15, v16, v17, v7);
        output[0] = vec4(v18.x, v18.y, v18.z, v18.w);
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
        let v0 = sample(0, 0, false);
        let v1 = vec3(v0.x, v0.y, v0.z);
        let v2 = v1 * uniform[0 + 0 as usize][0];
        let v3 = sample(0, 1, false);
        let v4 = vec3(v3.x, v3.y, v3.z);
        let v5 = v4 * uniform[0 + 0 as usize][1];
        let v6 = v2 + v5;
        let v7 = sample(0, 2, false);
        let v8 = vec3(v7.x, v7.y, v7.z);
        let v9 = v8 * uniform[0 + 0 as usize][2];
        let v10 = v6 + v9;
        let v11 = sample(0, 3, false);
        let v12 = vec3(v11.x, v11.y, v11.z);
        let v13 = v12 * uniform[0 + 0 as usize][3];
        let v14 = v10 + v13;
        let v15 = sample(0, 4, false);
        let v16 = vec3(v15.x, v15.y, v15.z);
        let v17 = v16 * uniform[0 + 1 as usize][0];
        let v18 = v14 + v17;
        let v19 = sample(0, 5, false);
        let v20 = vec3(v19.x, v19.y, v19.z);
        let v21 = v20 * uniform[0 + 1 as usize][1];
        let v22 = v18 + v21;
        let v23 = sample(0, 6, false);
        let v24 = vec3(v23.x, v23.y, v23.z);
        let v25 = v24 * uniform[0 + 1 as usize][2];
        let v26 = v22 + v25;
        let v27 = sample(0, 7, false);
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
    hash: 0x5f331412,
    inputs: &[("TEXCOORD0", 2), ("TEXCOORD1", 2), ("TEXCOORD2", 2), ("TEXCOORD3", 2), ("TEXCOORD4", 2), ("TEXCOORD5", 2)],
    outputs: &[("COLOR", 4)],
    uniforms: &[("settings", 4)],
    units: 3,
    run: |input, uniform, sample, output| {
        let v0 = vec3(0.298999995f32, 0.587000012f32, 0.114f32);
        let v1 = vec3(0f32, 0f32, 0f32);
        let v2 = vec3(1f32, 1f32, 1f32);
        let v3 = vec3(0.5f32, 0.5f32, 0.5f32);
        let v4 = sample(0, 0, false);
        let v5 = vec3(v4.x, v4.y, v4.z);
        let v6 = sample(0, 1, false);
        let v7 = vec3(v6.x, v6.y, v6.z);
        let v8 = v5 + v7;
        let v9 = sample(0, 2, false);
        let v10 = vec3(v9.x, v9.y, v9.z);
        let v11 = v8 + v10;
        let v12 = sample(0, 3, false);
        let v13 = vec3(v12.x, v12.y, v12.z);
        let v14 = v11 + v13;
        let v15 = v14 * 0.25f32;
        let v16 = sample(1, 4, false);
        let v17 = vec3(v16.x, v16.y, v16.z);
        let v18 = v17 * uniform[0 + 1 as usize][3];
        let v19 = sample(2, 4, false);
        let v20 = vec3(v19.x, v19.y, v19.z);
        let v21 = vec3(uniform[0 + 1 as usize].x, uniform[0 + 1 as usize].y, uniform[0 + 1 as usize].z);
        let v22 = v20 * v21 + v18;
        let v23 = v15 + v22;
        let v24 = v23.clamp(v1, v2);
        let v25 = v24 - v3;
        let v26 = v25 * uniform[0 + 2 as usize][3];
        let v27 = v26 + v3;
        let v28 = v27.dot(v0);
        let v29 = vec3(uniform[0 + 2 as usize].x, uniform[0 + 2 as usize].y, uniform[0 + 2 as usize].z);
        let v30 = vec3(uniform[0 + 3 as usize].x, uniform[0 + 3 as usize].y, uniform[0 + 3 as usize].z);
        let v31 = v28.clamp(0f32, 1f32);
        let v32 = vec3(v31, v31, v31);
        let v33 = v29 + (v30 - v29) * v32;
        let v34 = input[5].xy().dot(input[5].xy());
        let v35 = -uniform[0 + 0 as usize][2];
        let v36 = v35 * v34 + 1f32;
        let v37 = vec3(v28, v28, v28);
        let v38 = v27 - v37;
        let v39 = v38 * uniform[0 + 3 as usize][3];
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
Translated {
    name: "copy",
    hash: 0x541fca29,
    inputs: &[("TEXCOORD0", 2)],
    outputs: &[("COLOR", 4)],
    uniforms: &[],
    units: 1,
    run: |input, uniform, sample, output| {
        let v0 = sample(0, 0, false);
        let v1 = v0.x;
        let v2 = v0.y;
        let v3 = v0.z;
        let v4 = vec4(v1, v2, v3, 1f32);
        output[0] = vec4(v4.x, v4.y, v4.z, v4.w);
        true
    },
},
Translated {
    name: "dither",
    hash: 0x52cfe709,
    inputs: &[("TEXCOORD1", 2), ("TEXCOORD0", 2)],
    outputs: &[("COLOR", 4)],
    uniforms: &[],
    units: 2,
    run: |input, uniform, sample, output| {
        let v0 = vec3(0.0137254903f32, 0.0137254903f32, 0.0137254903f32);
        let v1 = vec3(0f32, 0f32, 0f32);
        let v2 = vec3(1f32, 1f32, 1f32);
        let v3 = sample(0, 1, false);
        let v4 = vec3(v3.x, v3.y, v3.z);
        let v5 = sample(1, 0, false);
        let v6 = vec3(v5.x, v5.y, v5.z);
        let v7 = v4 + v6;
        let v8 = v7 - v0;
        let v9 = v8.clamp(v1, v2);
        let v10 = v9 * 31.875f32;
        let v11 = v10.floor();
        let v12 = v11 * 8f32;
        let v13 = v11 * 0.25f32;
        let v14 = v13.floor();
        let v15 = v12 + v14;
        let v16 = v15 * 0.00392156886f32;
        let v17 = v16.x;
        let v18 = v16.y;
        let v19 = v16.z;
        let v20 = vec4(v17, v18, v19, 1f32);
        output[0] = vec4(v20.x, v20.y, v20.z, v20.w);
        true
    },
},
]
