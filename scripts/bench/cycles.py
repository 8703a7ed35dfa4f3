"""Renders room.scene with Cycles, inside Blender.

Arguments, after --: the scene, the output of probe --vertices on it, a seed, and the PFM to write.
Every four vertices are a quad, whose material is the first word of its name.
"""
import array
import math
import sys
from typing import Any

import bpy  # type: ignore

SIDE, SAMPLES, BOUNCES = 256, 64, 8


def read_keys(path: str) -> dict[str, dict[str, str]]:
    with open(path, encoding="utf-8") as file:
        records = [line.split() for line in file if not line.startswith("#")]
    return {words[1]: dict(word.split("=") for word in words[2:]) for words in records}


def triple(text: str) -> list[float]:
    return ([float(number) for number in text.split(",")] * 3)[:3]


def make_material(keys: dict[str, str]) -> Any:
    material = bpy.data.materials.new("paint")
    material.use_nodes = True
    nodes = material.node_tree.nodes
    shader = nodes.new("ShaderNodeEmission" if "emit" in keys else "ShaderNodeBsdfDiffuse")
    shader.inputs[0].default_value = triple(keys.get("emit", keys["color"])) + [1]
    material.node_tree.links.new(shader.outputs[0], nodes["Material Output"].inputs[0])
    return material


def add(data: Any) -> Any:
    thing = bpy.data.objects.new("thing", data)
    bpy.context.scene.collection.objects.link(thing)
    return thing


def build(records: dict[str, dict[str, str]], table: str) -> None:
    corners: dict[str, list[list[float]]] = {}
    with open(table, encoding="utf-8") as file:
        for row in [line.split() for line in file][1:]:
            corners.setdefault(row[1].split("-")[0], []).append([float(x) for x in row[3:]])
    for name, points in corners.items():
        mesh = bpy.data.meshes.new(name)
        mesh.from_pydata(points, [], [range(i, i + 4) for i in range(0, len(points), 4)])
        mesh.materials.append(make_material(records[name]))
        add(mesh)
    camera = bpy.context.scene.camera = add(bpy.data.cameras.new("eye"))
    camera.location = triple(records["eye"]["pos"])
    camera.data.angle = math.radians(float(records["eye"]["fov"]))


def render(seed: int, output: str) -> None:
    scene = bpy.context.scene
    scene.render.engine = "CYCLES"
    scene.render.resolution_x = scene.render.resolution_y = SIDE
    scene.render.image_settings.file_format = "OPEN_EXR"
    scene.render.filepath = output + ".exr"
    settings = {"samples": SAMPLES, "seed": seed, "max_bounces": BOUNCES,
                "diffuse_bounces": BOUNCES, "use_adaptive_sampling": False,
                "use_denoising": False, "sample_clamp_indirect": 0, "pixel_filter_type": "BOX"}
    for key, value in settings.items():
        setattr(scene.cycles, key, value)
    bpy.ops.render.render(write_still=True)
    pixels = array.array("f", bpy.data.images.load(scene.render.filepath).pixels[:])
    del pixels[3::4]
    with open(output, "wb") as file:
        file.write(f"PF\n{SIDE} {SIDE}\n-1.0\n".encode() + pixels.tobytes())


def main(scene: str, table: str, seed: str, output: str) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    build(read_keys(scene), table)
    render(int(seed), output)


main(*sys.argv[sys.argv.index("--") + 1:])
