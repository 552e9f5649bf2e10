// Opens a backend. A canvas keeps its first kind of context for good, so each attempt gets a new one.
import { Gpu } from './shell.js';

// The backend draws into textures of its own, and only copies them to the canvas.
const PLAIN = { alpha: false, antialias: false, depth: false, powerPreference: 'high-performance' };

async function webgpu(canvas) {
  if (!(await navigator.gpu?.requestAdapter())) throw new Error('this browser has none');
  return { gpu: await Gpu.webgpu(canvas), label: 'WebGPU', isLost: () => false };
}

function webgl(canvas, kind, label) {
  const context = canvas.getContext(kind, PLAIN);
  if (!context || context.isContextLost()) throw new Error('this browser has none');
  return { gpu: Gpu.webgl(context), label, isLost: () => context.isContextLost() };
}

const APIS = {
  webgpu,
  webgl: (canvas) => webgl(canvas, 'webgl2', 'WebGL 2'),
  webgl1: (canvas) => webgl(canvas, 'webgl', 'WebGL 1'),
};

// Gives { gpu, canvas, api, label, isLost } for the first API that works, from `best` down.
export async function openGpu(best = 'webgpu') {
  const names = Object.keys(APIS);
  const reasons = [];
  for (const api of names.slice(names.indexOf(best))) {
    const canvas = document.createElement('canvas');
    try {
      return { ...(await APIS[api](canvas)), canvas, api };
    } catch (error) {
      reasons.push(`${api}: ${error.message}`);
    }
  }
  throw new Error(`The game needs WebGPU or WebGL (${reasons.join('; ')}).`);
}
