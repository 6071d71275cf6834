"""Trains with the installed wheel, and prints what must be the same on every system."""

import hashlib

import numpy as np
import pandas as pd

import bpcast

prices = pd.DataFrame({"close": 100.0 + np.arange(200) % 17 + np.arange(200) % 5})
results = bpcast.run(data=prices)
print(results.verdict, hashlib.sha256(results.files["model.json"]).hexdigest())

x = np.arange(-20.0, 21.0).reshape(-1, 1)
print(bpcast.BPRegressor(hidden=5).fit(x, x[:, 0] * x[:, 0]).predict([[0.5], [7.5]]).tolist())
