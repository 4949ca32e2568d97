import numpy as np
from hypothesis import strategies as st


def arrays(low, high, size=(3, 12)):
    return st.lists(st.integers(4 * low, 4 * high), min_size=size[0], max_size=size[1]).map(
        lambda v: np.array(v) / 4
    )


positive = st.fixed_dictionaries({"values": arrays(1, 50)})
negative = st.fixed_dictionaries({"values": arrays(-50, -1)})
weighted = st.fixed_dictionaries({"values": arrays(1, 50, (8, 8)), "weights": arrays(1, 9, (8, 8))})
