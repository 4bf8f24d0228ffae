import sys

import numpy as np
import pandas as pd
from hinge import summed_loss

path = sys.argv[1]
if path.endswith(".jsonl"):
    frame = pd.read_json(path, lines=True, engine="pyarrow")
    scores = np.stack(frame["scores"].to_numpy())
else:
    frame = pd.read_csv(path, engine="pyarrow")
    scores = frame.drop(columns="label").to_numpy()
print(summed_loss(scores, frame["label"].to_numpy()) / len(frame))
