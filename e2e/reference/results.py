"""Prints, as JSON, what TensorBoard reads in a log folder and NumPy in a file of vectors."""

import json
import sys

import numpy as np
from tensorboard.backend.event_processing.event_multiplexer import EventMultiplexer

logs, vectors = sys.argv[1:]
runs = EventMultiplexer().AddRunsFromDirectory(logs).Reload()
scalars = [
    {"run": run, "tag": tag, "step": event.step, "value": event.value}
    for run, tags in runs.Runs().items()
    for tag in tags["scalars"]
    for event in runs.Scalars(run, tag)
]
matrix = np.load(vectors)
print(json.dumps({"scalars": scalars, "dtype": str(matrix.dtype), "vectors": matrix.tolist()}))
