#!/usr/bin/env python3
"""Writes a tiny random network with POMO's tensor names, and its greedy tours. Requires PyTorch and NumPy."""

import os
from pathlib import Path

import numpy
import torch
from torch.nn import functional

DIRECTORY = Path(__file__).parent
WIDTH, HEAD_COUNT, HIDDEN_WIDTH, CITY_COUNT = 8, 2, 12, 9


class ShellCommand:
    """Unpickling it would create a file in the working directory."""

    def __reduce__(self):
        return os.system, ("touch unpickled",)


def make_weights():
    shapes = {"encoder.embedding.weight": (WIDTH, 2), "encoder.embedding.bias": (WIDTH,)}
    layer = "encoder.layers.0."
    for name in ("Wq", "Wk", "Wv", "multi_head_combine"):
        shapes[f"{layer}{name}.weight"] = (WIDTH, WIDTH)
    for name in ("Wq_first", "Wq_last", "Wk", "Wv", "multi_head_combine"):
        shapes[f"decoder.{name}.weight"] = (WIDTH, WIDTH)
    for name in ("multi_head_combine.bias", "feedForward.W2.bias", "addAndNormalization1.norm.weight",
                 "addAndNormalization1.norm.bias", "addAndNormalization2.norm.weight", "addAndNormalization2.norm.bias"):
        shapes[layer + name] = (WIDTH,)
    shapes |= {f"{layer}feedForward.W1.weight": (HIDDEN_WIDTH, WIDTH), f"{layer}feedForward.W1.bias": (HIDDEN_WIDTH,),
               f"{layer}feedForward.W2.weight": (WIDTH, HIDDEN_WIDTH), "decoder.multi_head_combine.bias": (WIDTH,)}
    weights = {name: torch.randn(shape) / 2 for name, shape in shapes.items()}
    # A transposed view has strides that a reader must follow.
    weights["decoder.Wk.weight"] = weights["decoder.Wk.weight"].t()
    return weights


def decode_greedily(weights, points):
    def project(name, values):
        return functional.linear(values, weights[f"{name}.weight"], weights.get(f"{name}.bias"))

    def attend(prefix, queries, cities):
        parts = (queries, project(f"{prefix}Wk", cities), project(f"{prefix}Wv", cities))
        heads = functional.scaled_dot_product_attention(*(part.unflatten(1, (HEAD_COUNT, -1)).transpose(0, 1) for part in parts))
        return project(f"{prefix}multi_head_combine", heads.transpose(0, 1).flatten(1))

    def normalise(name, values):
        return functional.instance_norm(values.t()[None], weight=weights[f"{name}.weight"], bias=weights[f"{name}.bias"])[0].t()

    layer = "encoder.layers.0."
    cities = project("encoder.embedding", points)
    cities = normalise(f"{layer}addAndNormalization1.norm", cities + attend(layer, project(f"{layer}Wq", cities), cities))
    hidden = project(f"{layer}feedForward.W1", cities).relu()
    cities = normalise(f"{layer}addAndNormalization2.norm", cities + project(f"{layer}feedForward.W2", hidden))
    tour = [0]
    while unvisited := [city for city in range(CITY_COUNT) if city not in tour]:
        query = project("decoder.Wq_first", cities[:1]) + project("decoder.Wq_last", cities[tour[-1:]])
        tour.append(unvisited[(attend("decoder.", query, cities[unvisited]) @ cities[unvisited].t()).argmax()])
    return tour


def main():
    torch.manual_seed(1)
    weights = make_weights()
    checkpoint = {"epoch": 3, "model_state_dict": weights, "hook": ShellCommand()}
    torch.save(checkpoint, DIRECTORY / "pomo.pt")
    torch.save(checkpoint, DIRECTORY / "pomo_legacy.pt", _use_new_zipfile_serialization=False)
    torch.save({"linear.weight": torch.ones(2, 2)}, DIRECTORY / "unknown.pt")
    points = torch.rand(20, CITY_COUNT, 2)
    numpy.save(DIRECTORY / "instances.npy", points.numpy())
    numpy.save(DIRECTORY / "tours.npy", numpy.array([decode_greedily(weights, instance) for instance in points]))


if __name__ == "__main__":
    main()
