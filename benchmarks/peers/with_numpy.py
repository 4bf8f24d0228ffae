import sys

import numpy as np
from hinge import summed_loss

arrays = np.load(sys.argv[1])
labels = arrays["labels"]
print(summed_loss(arrays["scores"], labels) / len(labels))
