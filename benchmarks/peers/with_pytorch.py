import sys

import pandas as pd
import torch

frame = pd.read_csv(sys.argv[1], engine="pyarrow")
labels = torch.tensor(frame.pop("label").to_numpy())
scores = torch.tensor(frame.to_numpy()).contiguous()
print(torch.nn.functional.multi_margin_loss(scores, labels).item() * scores.shape[1])
