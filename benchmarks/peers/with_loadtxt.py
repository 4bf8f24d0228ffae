import sys

import numpy as np
from hinge import summed_loss

table = np.loadtxt(sys.argv[1], delimiter=",", skiprows=1)
print(summed_loss(table[:, :-1], table[:, -1].astype(int)) / len(table))
