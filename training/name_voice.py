"""Makes the voice that says the players' names: `python -m training.name_voice`.

It is the voice of the English clips, Piper's `en_GB-cori-high`, shrunk from 114 MB. Each large
layer's weights are rounded to about four bits, and the file is compressed.
It fetches the model once.
"""

import shutil
import zlib

import numpy as np
import onnx
from huggingface_hub import hf_hub_download
from onnx import helper, numpy_helper

from cardref.voice.name_voice import CONFIG, MODEL

REPOSITORY, SOURCE = "rhasspy/piper-voices", "en/en_GB/cori/high/en_GB-cori-high.onnx"
STEP = 0.36
"""Between two rounded weights of a large layer, in standard deviations of their channel."""
LARGE, SMALLEST = 400_000, 2000
"""In weights. A smaller layer costs less, and so is rounded more finely, or not at all."""


def round_weights(graph: onnx.GraphProto) -> None:
    """Stores each convolution's weights as bytes, which the graph scales back when it is loaded."""
    scaling = []
    for tensor in list(graph.initializer):
        weights, name = numpy_helper.to_array(tensor), tensor.name
        if weights.ndim != 3 or weights.size < SMALLEST:
            continue
        step = STEP * min((weights.size / LARGE) ** 0.5, 1) * weights.std((1, 2), keepdims=True)
        step = np.maximum(step, np.abs(weights).max((1, 2), keepdims=True) / 127) + 1e-12
        graph.initializer.remove(tensor)
        graph.initializer.append(numpy_helper.from_array(step.astype(np.float32), f"{name}.step"))
        rounded = np.round(weights / step).astype(np.int8)
        graph.initializer.append(numpy_helper.from_array(rounded, f"{name}.bytes"))
        scaling += [
            helper.make_node("Cast", [f"{name}.bytes"], [f"{name}.steps"], to=tensor.data_type),
            helper.make_node("Mul", [f"{name}.steps", f"{name}.step"], [name]),
        ]
    nodes = [*scaling, *graph.node]
    del graph.node[:]
    graph.node.extend(nodes)


def main() -> None:
    model = onnx.load(hf_hub_download(REPOSITORY, SOURCE))
    (durations,) = (node.output[0] for node in model.graph.node if node.op_type == "Ceil")
    model.graph.output.append(onnx.ValueInfoProto(name=durations))  # where each phoneme lies
    round_weights(model.graph)
    # Among rounded weights, short repeats are only chance, and cost more than they save.
    packer = zlib.compressobj(9, wbits=16 + zlib.MAX_WBITS, memLevel=9, strategy=zlib.Z_FILTERED)
    MODEL.write_bytes(packer.compress(model.SerializeToString()) + packer.flush())
    shutil.copyfile(hf_hub_download(REPOSITORY, f"{SOURCE}.json"), CONFIG)
    print(f"{MODEL.name}: {MODEL.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
