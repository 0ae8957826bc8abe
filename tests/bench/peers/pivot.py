"""Loads one CSV file per run with pandas, pivots them, and prints the 200 largest changes from the first."""
import json
import sys
import time

import pandas

start = time.perf_counter()
runs = [pandas.read_csv(path, usecols=["name", "module", "time_s"]).assign(run=i) for i, path in enumerate(sys.argv[1:])]
grid = pandas.concat(runs).pivot(index=["name", "module"], columns="run", values="time_s").fillna(0)
changes = grid.sub(grid[0], axis=0).abs().max(axis=1).nlargest(200)
print(json.dumps({"ms": 1000 * (time.perf_counter() - start), "answer": changes.tolist()}))
