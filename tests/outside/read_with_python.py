"""Loads a run's event files and a trace's arrays, and compares them with the CSV of the same data.

Usage: read_with_python.py RUN TRACE.npz TRACE.csv
"""

import csv
import sys
from pathlib import Path

import numpy
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator


def read_rows(path):
    return list(csv.DictReader(Path(path).read_text().splitlines()))


def check_events(run):
    events = EventAccumulator(f"{run}/tensorboard").Reload()
    rows = read_rows(f"{run}/metrics.csv")
    for column in ("train_length", "validation_length", "learning_rate"):
        expected = [(int(row["step"]), float(row[column])) for row in rows if row[column]]
        assert expected, column
        numpy.testing.assert_allclose([(event.step, event.value) for event in events.Scalars(column)], expected, rtol=1e-5)


def check_trace(array_path, table_path):
    arrays = numpy.load(array_path)
    assert sorted(arrays["tour"]) == list(range(len(arrays["coordinates"])))
    probabilities = numpy.exp(arrays["logits"])
    probabilities /= probabilities.sum(axis=1, keepdims=True)
    numpy.testing.assert_allclose(probabilities, arrays["attention_pointer"][:, 0], atol=1e-5)
    for row in read_rows(table_path):
        step, head, source, target = (int(row[key]) - 1 for key in ("step", "head", "from", "to"))
        index = (head, source, target) if row["view"].startswith("encoder") else (step, head, target)
        numpy.testing.assert_allclose(arrays[f"attention_{row['view']}"][index], float(row["weight"]), atol=1e-6)


if __name__ == "__main__":
    check_events(sys.argv[1])
    check_trace(*sys.argv[2:])
