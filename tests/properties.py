"""What the property-based tests share."""

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

# The same examples on every run. Those of one test share its fixtures.
seeded = settings(
    derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)


def json_values(leaves, keys):
    return st.recursive(
        st.none() | st.booleans() | leaves,
        lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3),
        max_leaves=8,
    )


any_json = json_values(st.integers() | st.text(max_size=8), st.text(max_size=4))
